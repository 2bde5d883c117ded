//! Whether the places of a job say that it is remote.

use super::text::has_word;
use crate::page::items::Place;

const WORDS: &str =
    "remote remoto anywhere virtual telecommute télétravail teletrabajo homeoffice zdalnie zdalna";
const PHRASES: [&str; 2] = ["work from home", "home based"];
/// These name no place of work, yet do not say remote.
const NOWHERE: &str = "distributed worldwide flexible";
/// Whole phrases, since a bare `no` may be Norway, as in `Remote, NO`.
const DENIALS: [&str; 4] = ["no remote", "not remote", "non remote", "hybrid remote"];

/// True if a place says that it is remote, and false if all are physical. `None` without any, and
/// where a place or the item's `title` leaves it in doubt.
pub(super) fn is_remote(places: &[Place], title: &str) -> Option<bool> {
    let verdicts: Vec<Option<bool>> = places
        .iter()
        .map(|place| says_remote(&place.label))
        .collect();
    if verdicts.contains(&Some(true)) {
        return Some(true);
    }
    let is_physical =
        !places.is_empty() && !verdicts.contains(&None) && says_remote(title) != Some(true);
    if is_physical { Some(false) } else { None }
}

/// `None` where the text leaves it in doubt.
fn says_remote(text: &str) -> Option<bool> {
    let text = text
        .to_lowercase()
        .replace('-', " ")
        .replace("virtual reality", "");
    let mentions =
        |text: &str| has_word(text, WORDS) || PHRASES.iter().any(|phrase| text.contains(phrase));
    if !mentions(&text) {
        // Leave `Home Office` in doubt, since it may also be a headquarters.
        let is_in_doubt = text.contains("home office") || has_word(&text, NOWHERE);
        return if is_in_doubt { None } else { Some(false) };
    }
    if DENIALS.iter().any(|denial| text.contains(denial)) {
        return Some(false);
    }
    // Look for a denial only before the brackets, since they just narrow it: `Remote (non-US)`.
    let claim = text
        .split('(')
        .next()
        .filter(|lead| mentions(lead))
        .unwrap_or(&text);
    let is_qualified =
        has_word(claim, "not non") || (has_word(&text, "hybrid") && !has_word(&text, "or"));
    if is_qualified { None } else { Some(true) }
}
