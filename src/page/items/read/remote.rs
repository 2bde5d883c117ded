//! Whether the places and the words of a job say that it is remote.

use std::sync::LazyLock;

use regex::Regex;

use super::text::{has_word, is_among, without_html, words};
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
/// After `hybrid` in a title, these name what the job works on.
const HYBRID_THINGS: &str = "cloud multicloud app apps application applications mobile vehicle \
                             vehicles car cars electric powertrain system systems infrastructure \
                             integration network networks identity search";
/// Beside `hybrid work`, these show that it is what the company sells to.
const WARES: &str = "software|tools?|platforms?|products?|solutions?|apps?|technology";
/// With one of these, remote work is one of several choices.
const ALTERNATIVES: &str = "or oder ou o lub eller";
const NEGATIONS: &str = "no not never cannot unable nicht kein keine";
const MAX_WORDS_FROM_NEGATION: usize = 5;
/// After a claim, these take it back or make it too rare to count.
#[rustfmt::skip]
const WAIVERS: [&str; 8] = [
    "is not required", "is not expected", "is not offered", "is not available", "a year",
    "per year", "a quarter", "per quarter",
];
/// A line break is among them, since a heading or a list's entry has no full stop.
const SENTENCE_ENDS: [char; 5] = ['.', '!', '?', '\n', '•'];
const MAX_CLAIMS: usize = 20;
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

/// Whether a title or the like calls the work hybrid or on-site: `Cook (Hybrid)` and
/// `Hybrid Cook` do, and `Hybrid Cloud Engineer` does not.
pub(in crate::page::items) fn heading_needs_presence(text: &str) -> bool {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        let ends_there = r"\s*(?:$|[^\w\s-])|\s+[-0-9]";
        let goes_on = format!(r"[ -](?:{ARRANGEMENTS}|remote|in|at|en|à|with|mit)\b");
        Regex::new(&format!(r"\b(?:{PRESENCE})(?:{ends_there}|{goes_on})"))
            .expect("the pattern is valid")
    });
    let text = text.to_lowercase();
    (TAG.is_match(&text) || is_hybrid_worker(&text)) && !offers_a_choice(&text)
}

/// Whether `hybrid` stands before a word that is no field of work.
fn is_hybrid_worker(text: &str) -> bool {
    let mut pairs = words(text).zip(words(text).skip(1));
    pairs.any(|(word, next)| word == "hybrid" && !is_among(next, HYBRID_THINGS))
}

/// Whether some place is hybrid or on-site, and none is remote.
pub(in crate::page::items) fn places_need_presence(labels: &[&str]) -> bool {
    labels.iter().any(|label| heading_needs_presence(label))
        && !labels.iter().any(|label| says_remote(label) == Some(true))
}

/// Whether a sentence says so, as `a hybrid role` and `two days a week in the office` do. `written`
/// may be HTML.
pub(in crate::page::items) fn prose_needs_presence(written: &str) -> bool {
    static OF_THIS_JOB: LazyLock<Regex> = LazyLock::new(|| {
        let job = "(?:role|position|job)";
        phrase(&format!("hybrid {job}|{job} is hybrid"))
    });
    static OF_THE_WORK: LazyLock<Regex> = LazyLock::new(|| {
        let named = format!("hybrid(?:e[sn]?)? (?:{ARRANGEMENTS})");
        let days = "(?:[1-4]|one|two|three|four) days?";
        let tagged = format!(r"hybrid\s*[:(,–-]\s*{days}");
        let weekly = "(?: (?:a|per|each) week)?";
        let there = r"(?:on[\s-]?site|in-office|(?:in|at) (?:[a-z]+ ){0,2}(?:office|studio))";
        phrase(&format!("{named}|{tagged}|{days}{weekly} {there}"))
    });
    static AS_A_MARKET: LazyLock<Regex> = LazyLock::new(|| {
        let work = "hybrid work(?:ing)?";
        phrase(&format!("(?:{WARES}) (?:for|of) {work}|{work} (?:{WARES})"))
    });
    let text = without_html(written).to_lowercase();
    let text = text.replace("n't", " not").replace("n’t", " not");
    let text = AS_A_MARKET.replace_all(&text, ",");
    // Let no assurance outweigh `a hybrid role`: such a job may be fully remote for some weeks.
    is_claimed(&OF_THIS_JOB, &text) || (is_claimed(&OF_THE_WORK, &text) && !is_assured(&text))
}

/// Matches whole words. A space stands for any white space, since lines may be wrapped.
fn phrase(pattern: &str) -> Regex {
    let pattern = pattern.replace(' ', r"\s+");
    Regex::new(&format!(r"(?-u:\b)(?:{pattern})(?-u:\b)")).expect("the pattern is valid")
}

fn is_assured(text: &str) -> bool {
    text.split(SENTENCE_ENDS).any(|sentence| {
        ASSURANCES.iter().any(|phrase| sentence.contains(phrase)) && !has_word(sentence, NEGATIONS)
    })
}

/// Whether `claim` is made somewhere, and neither denied nor offered as a choice.
fn is_claimed(claim: &Regex, text: &str) -> bool {
    claim.find_iter(text).take(MAX_CLAIMS).any(|found| {
        let mut earlier = text[..found.start()].rsplit(SENTENCE_ENDS);
        let before = earlier.next().unwrap_or_default();
        let mut later = text[found.end()..].split(SENTENCE_ENDS);
        let after = later.next().unwrap_or_default();
        let is_waived = WAIVERS
            .iter()
            .any(|waiver| after.trim_start().starts_with(waiver));
        !ends_in_negation(before) && !is_waived && !offers_a_choice(&format!("{before} {after}"))
    })
}

/// Looks only at the last words of the clause: `not remote but a hybrid role` denies no such role.
fn ends_in_negation(text: &str) -> bool {
    let clause = text.rsplit([',', ';', ':', '(', '–']).next();
    words(clause.unwrap_or_default())
        .rev()
        .take(MAX_WORDS_FROM_NEGATION)
        .take_while(|word| !is_among(word, "but and remote"))
        .any(|word| is_among(word, NEGATIONS))
}
