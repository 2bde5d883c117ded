//! Whether the places and the words of a job say that it is remote.

use std::sync::LazyLock;

use regex::Regex;

use super::text::has_word;
use crate::page::items::Place;

const WORDS: &str =
    "remote remoto anywhere virtual telecommute télétravail teletrabajo homeoffice zdalnie zdalna";
const PHRASES: [&str; 2] = ["work from home", "home based"];
/// These name no place of work, yet do not say remote.
const NOWHERE: &str = "distributed worldwide flexible";
/// Whole phrases, since a bare `no` may be Norway, as in `Remote, NO`.
const DENIALS: [&str; 4] = ["no remote", "not remote", "non remote", "hybrid remote"];

/// Words for work that is done at the employer's, at least in part.
const PRESENCE: &str = "hybrid|hybride|h[ií]brid[oa]|ibrid[oa]|hybrydow[aoy]|on[ -]?site|\
                        in[ -]office|presencial|présentiel|vor ort|télétravail partiel|\
                        (?:partly|partially|teilweise) remote";
/// After one of those, these show that it describes the job, and not a cloud or a car.
const ARRANGEMENTS: &str = "work|working|role|position|job|schedule|arbeiten";
/// With one of these, remote work is one of several choices.
const ALTERNATIVES: &str = "or oder ou o lub eller";
const NEGATIONS: &str = "no not never nicht kein keine";
/// A posting that says one of these means it, whatever else it tells of the company.
const ASSURANCES: [&str; 3] = ["fully remote", "100% remote", "100 % remote"];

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

fn offers_a_choice(text: &str) -> bool {
    has_word(text, WORDS) && has_word(text, ALTERNATIVES)
}

/// Whether a title or the like calls the work hybrid or on-site: `Cook (Hybrid)` does, and
/// `Hybrid Cloud Engineer` does not.
pub(in crate::page::items) fn heading_needs_presence(text: &str) -> bool {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        let ends_there = r"\s*(?:$|[^\w\s-])|\s+[-0-9]";
        let goes_on = format!(r"[ -](?:{ARRANGEMENTS}|remote|in|at|en|à|with|mit)\b");
        Regex::new(&format!(r"\b(?:{PRESENCE})(?:{ends_there}|{goes_on})"))
            .expect("the pattern is valid")
    });
    let text = text.to_lowercase();
    TAG.is_match(&text) && !offers_a_choice(&text)
}

/// Whether some place is hybrid or on-site, and none is remote.
pub(in crate::page::items) fn places_need_presence(places: &[Place]) -> bool {
    let labels = || places.iter().map(|place| place.label.as_str());
    labels().any(heading_needs_presence) && !labels().any(|label| says_remote(label) == Some(true))
}

/// Whether a sentence says so, as `a hybrid role` and `two days a week in the office` do.
pub(in crate::page::items) fn prose_needs_presence(text: &str) -> bool {
    static CLAIM: LazyLock<Regex> = LazyLock::new(|| {
        let named = format!(r"hybrid(?:e[sn]?)? (?:{ARRANGEMENTS})");
        let days = r"(?:[1-4]|one|two|three|four) days? (?:a|per|each) week";
        let there = r"(?:on[ -]?site|(?:in|at) (?:[a-z]+ ){0,2}(?:office|studio))";
        Regex::new(&format!(r"(?-u:\b)(?:{named}|{days} {there})(?-u:\b)"))
            .expect("the pattern is valid")
    });
    let text = text.to_lowercase();
    if ASSURANCES.iter().any(|phrase| text.contains(phrase)) {
        return false;
    }
    text.split(['.', '!', '?']).any(|sentence| {
        CLAIM.is_match(sentence) && !has_word(sentence, NEGATIONS) && !offers_a_choice(sentence)
    })
}
