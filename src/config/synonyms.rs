//! `search.synonyms`, checked while it is read so that errors point at its line.

use serde::de::Error as _;
use serde::{Deserialize as _, Deserializer};

/// A word of a query asks for every member of its group, and OpenSearch takes 1,024 clauses.
const MOST_MEMBERS: usize = 20;

pub(super) fn groups<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<Vec<String>>, D::Error> {
    let groups = Vec::<Vec<String>>::deserialize(deserializer).map_err(|_| {
        D::Error::custom(r#"write groups of texts, as [["remote", "work from home"]]"#)
    })?;
    for group in &groups {
        check(group).map_err(D::Error::custom)?;
    }
    Ok(groups)
}

fn check(group: &[String]) -> Result<(), String> {
    if !(2..=MOST_MEMBERS).contains(&group.len()) {
        return Err(format!(
            "a group must have at least two synonyms and at most {MOST_MEMBERS}, got {group:?}"
        ));
    }
    match group
        .iter()
        .find(|text| !text.contains(char::is_alphanumeric))
    {
        Some(signs) => Err(format!(
            "the synonym {signs:?} has no word; search ignores signs"
        )),
        None => Ok(()),
    }
}
