//! Plain text and keywords.

use std::collections::HashSet;
use std::sync::LazyLock;

use html_escape::decode_html_entities;
use regex::Regex;

pub(in crate::page::items) const MAX_TEXT: usize = 200;
const MAX_TEXTS: usize = 200;
const MAX_INPUT_BYTES: usize = 50_000;

/// Only HTML's own elements are taken for tags, so `Vec<T>` and `a < b` survive.
static TAG: LazyLock<Regex> = LazyLock::new(|| {
    let blocks = "p|div|br|hr|li|ul|ol|dl|dt|dd|h[1-6]|table|thead|tbody|tr|td|th|blockquote|pre|section|article|\
                  header|footer|figure|figcaption|html|body|center";
    let inline = "a|b|i|u|s|em|strong|span|font|small|big|sub|sup|code|mark|abbr|bdi|del|ins|img|wbr|time|meta|link|\
                  iframe|o:p";
    let pattern = format!(
        r"(?is)<script\b.*?</script>|<style\b.*?</style>|<!--.*?-->|<!\[CDATA\[|\]\]>|</?(?:({blocks})|{inline})(?:\s[^<>]*)?/?>"
    );
    Regex::new(&pattern.replace(r"\b", r"[\s>]")).expect("the pattern is valid")
});

/// `text` without tags and entities, even if it was escaped twice. Blocks end in a line break.
fn without_html(text: &str) -> String {
    let text = &text[..text.floor_char_boundary(MAX_INPUT_BYTES)];
    let once = decode_html_entities(text);
    let twice = decode_html_entities(&once);
    if !twice.contains('<') {
        return twice.into_owned();
    }
    let stripped = TAG.replace_all(
        &twice,
        |tag: &regex::Captures<'_>| if tag.get(1).is_some() { "\n" } else { "" },
    );
    stripped.into_owned()
}

/// One line of plain text, of at most `max_chars` characters.
pub(in crate::page::items) fn clean(text: &str, max_chars: usize) -> String {
    one_line(&without_html(text), max_chars)
}

fn one_line(text: &str, max_chars: usize) -> String {
    let words = text
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty());
    let mut line = words.collect::<Vec<_>>().join(" ");
    line.retain(
        |c| !matches!(c, '\u{AD}' | '\u{200B}' | '\u{202A}'..='\u{202E}' | '\u{FEFF}' | '\u{E0000}'..='\u{E007F}'),
    );
    if line.chars().nth(max_chars).is_some() {
        line = line
            .chars()
            .take(max_chars - 1)
            .collect::<String>()
            .trim_end()
            .to_owned()
            + "…";
    }
    line
}

/// What templates print when they have no value.
pub(super) fn is_placeholder(text: &str) -> bool {
    [
        "",
        "-",
        "null",
        "undefined",
        "n/a",
        "unavailable",
        "[object object]",
    ]
    .iter()
    .any(|word| text.eq_ignore_ascii_case(word))
        || text.starts_with("{{")
}

/// `list` has its words apart by spaces.
pub(super) fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|entry| entry == word)
}

pub(super) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
}

pub(super) fn has_word(text: &str, list: &str) -> bool {
    words(text).any(|word| is_among(word, list))
}

/// Empty unless a letter is the first thing after any spaces.
pub(super) fn leading_word(text: &str) -> &str {
    text.trim_start()
        .split(|c: char| !c.is_alphabetic())
        .next()
        .unwrap_or_default()
}

pub(super) fn is_address(text: &str) -> bool {
    text.starts_with("http://") || text.starts_with("https://")
}

/// The entries of a list written as one text. A sentence stays whole.
pub(super) fn split(text: &str) -> Vec<String> {
    let mut entries = Vec::new();
    for line in without_html(text).split(['\n', '•']) {
        let mut depth = 0_usize;
        let is_separator = |c: char| {
            depth = (depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
            depth == 0 && matches!(c, ',' | ';' | '|' | '、' | '，')
        };
        let line = line.trim().trim_start_matches("- ");
        let parts: Vec<&str> = line.split(is_separator).map(str::trim).collect();
        let words = |part: &&str| part.split_whitespace().count();
        let (longest, long) = (
            parts.iter().map(words).max(),
            parts.iter().filter(|part| words(part) > 5).count(),
        );
        let is_prose = long * 4 >= parts.len()
            || (line.ends_with('.') && longest > Some(2))
            || (parts
                .iter()
                .any(|part| part.starts_with("and ") || part.starts_with("or "))
                && longest > Some(3));
        entries.extend(
            if is_prose { vec![line] } else { parts }
                .iter()
                .map(|entry| one_line(entry, MAX_TEXT)),
        );
    }
    entries
}

/// The real values among `texts`, each once whatever its letter case.
pub(super) fn distinct(texts: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = HashSet::new();
    texts
        .filter(|text| !is_placeholder(text) && seen.insert(text.to_lowercase()))
        .take(MAX_TEXTS)
        .collect()
}

/// Letters and digits alone, in lower case, for looking a word up however it is spelled.
pub(super) fn squeezed(text: &str) -> String {
    text.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// A word for an event that does not take place as planned.
pub(super) fn event_status(text: &str) -> Option<String> {
    let text = squeezed(text).replace("canceled", "cancelled");
    ["cancelled", "postponed"]
        .into_iter()
        .find(|status| text.ends_with(status))
        .map(String::from)
}

/// Yes or no, in the words that markup uses for stock and for remote work too.
pub(super) fn boolean(text: &str) -> Option<bool> {
    let word = if text.contains("schema.org") {
        text.trim_end_matches('/').rsplit('/').next()?
    } else {
        text
    };
    match squeezed(word.trim_start_matches("schema:")).as_str() {
        "true"
        | "yes"
        | "1"
        | "instock"
        | "available"
        | "availablefororder"
        | "limitedavailability"
        | "instoreonly"
        | "onlineonly"
        | "telecommute"
        | "remote"
        | "fullyremote" => Some(true),
        "false" | "no" | "0" | "outofstock" | "oos" | "soldout" | "discontinued"
        | "unavailable" | "notavailable" | "notinstock" | "preorder" | "presale" | "backorder"
        | "reserved" | "onsite" | "hybrid" => Some(false),
        _ => None,
    }
}
