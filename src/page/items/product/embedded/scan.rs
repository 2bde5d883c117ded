//! The JSON values within a script, whatever code stands around them.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize as _;
use serde_json::Value as Json;

use crate::page::budget::Budget;

/// What does not parse is searched again for values inside it, so bytes are read more than once.
/// This bounds how often.
const MAX_READINGS_OF_A_BYTE: usize = 4;

/// A quick test that saves parsing most scripts.
pub(super) fn may_have_variants(text: &str) -> bool {
    static WORDS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("[vV]aria[nt]|[cC]ombination|[aA]ttributes|[oO]ptions|[sS]kus")
            .expect("it is valid")
    });
    WORDS.is_match(text)
}

/// The outermost objects and lists of objects, in their order. Also lists such as `[1,"…"]`, in
/// which frameworks stream their data as text.
pub(super) fn values(text: &str, budget: &Budget) -> Vec<Json> {
    static START: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"\{\s*"|\[\s*\{\s*"|\[[0-9],""#).expect("it is valid"));
    let mut values = Vec::new();
    let mut position = 0;
    let mut allowance = text.len() * MAX_READINGS_OF_A_BYTE;
    while allowance > 0
        && !budget.is_out_of_time()
        && let Some(start) = START.find_at(text, position).map(|found| found.start())
    {
        // Parse from a reader, which shows how far a failure got.
        let mut rest = &text.as_bytes()[start..];
        let parsed = Json::deserialize(&mut serde_json::Deserializer::from_reader(&mut rest));
        let end = text.len() - rest.len();
        allowance = allowance.saturating_sub(end - start);
        match parsed {
            Ok(value) => {
                values.push(value);
                position = end;
            }
            Err(_) => position = start + 1,
        }
    }
    values
}
