//! Kinds of employment, in their usual spelling.

use super::text::{has_word, is_among, words};

/// Words that say nothing of the kind.
const FILLERS: &str =
    "permanent regular employee salary salaried hourly exempt position role and or";

fn known(word: &str) -> Option<&'static str> {
    Some(
        match word
            .replace("permanent", "")
            .replace("regular", "")
            .as_str()
        {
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
        },
    )
}

/// The kinds that `text` names. If it says more than that, it stays, after the hours that it gives.
pub(super) fn kinds(text: String) -> Vec<String> {
    let lower = text.to_lowercase();
    // An employee's contract does not make a contractor.
    let is_employed = has_word(&lower, "permanent employee fixed");
    let is_filler = |word: &&str| is_among(word, FILLERS) || (is_employed && *word == "contract");
    let telling: Vec<&str> = words(&lower).filter(|word| !is_filler(word)).collect();
    let (mut kinds, mut rest, mut says_more) = (Vec::new(), telling.as_slice(), false);
    while !rest.is_empty() {
        let found = [2, 1]
            .into_iter()
            .find_map(|length| Some((length, known(&rest.get(..length)?.concat())?)));
        kinds.extend(found.map(|(_, kind)| kind.to_owned()));
        says_more |= found.is_none();
        rest = &rest[found.map_or(1, |(length, _)| length)..];
    }
    if says_more || kinds.is_empty() {
        kinds.retain(|kind| kind.ends_with("_TIME") && !has_word(&lower, "no not"));
        kinds.push(text);
    }
    kinds
}
