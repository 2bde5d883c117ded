//! Kinds of employment, in their usual spelling.

use super::text::{has_word, is_among, words};

/// Words that say nothing of the kind.
const FILLERS: &str =
    "permanent regular employee salary salaried hourly exempt position role and or";

fn known(word: &str) -> Option<&'static str> {
    let bare = word.replace("permanent", "").replace("regular", "");
    Some(match bare.as_str() {
        "fulltime" | "vollzeit" | "tempsplein" | "tiempocompleto" | "jornadacompleta"
        | "voltijd" => "FULL_TIME",
        "parttime" | "teilzeit" | "tempspartiel" | "tiempoparcial" | "mediajornada"
        | "deeltijd" => "PART_TIME",
        "contractor" | "contract" | "freelance" | "freelancer" => "CONTRACTOR",
        "temporary" | "temp" | "seasonal" | "fixedterm" => "TEMPORARY",
        "intern" | "internship" | "praktikum" => "INTERN",
        "volunteer" | "voluntary" => "VOLUNTEER",
        "perdiem" => "PER_DIEM",
        "other" => "OTHER",
        _ => return None,
    })
}

/// The kind that the first two words name, or else the first alone, and how many words that took.
fn leading_kind(words: &[&str]) -> Option<(&'static str, usize)> {
    for length in [2, 1] {
        if let Some(leading) = words.get(..length)
            && let Some(kind) = known(&leading.concat())
        {
            return Some((kind, length));
        }
    }
    None
}

/// The kinds that `text` names. A text that says more is kept whole, after `FULL_TIME` or
/// `PART_TIME` if it gives those: `Part-time nights` is `PART_TIME` and itself.
pub(super) fn kinds(text: String) -> Vec<String> {
    let lower = text.to_lowercase();
    // Ignore `contract` beside these words: an employee's contract does not make a contractor.
    let is_employed = has_word(&lower, "permanent employee fixed");
    let is_filler = |word: &&str| is_among(word, FILLERS) || (is_employed && *word == "contract");
    let telling: Vec<&str> = words(&lower).filter(|word| !is_filler(word)).collect();

    let mut kinds = Vec::new();
    let mut says_more = false;
    let mut rest = telling.as_slice();
    while !rest.is_empty() {
        if let Some((kind, length)) = leading_kind(rest) {
            kinds.push(kind.to_owned());
            rest = &rest[length..];
        } else {
            says_more = true;
            rest = &rest[1..];
        }
    }
    if says_more || kinds.is_empty() {
        let is_denied = has_word(&lower, "no not");
        kinds.retain(|kind| kind.ends_with("_TIME") && !is_denied);
        kinds.push(text);
    }
    kinds
}

/// Whether `text` names at least one of the usual kinds.
pub(in crate::page) fn is_kind_of_employment(text: &str) -> bool {
    let is_usual =
        |kind: &String| kind != "OTHER" && known(&kind.to_lowercase().replace('_', "")).is_some();
    kinds(text.into()).iter().any(is_usual)
}
