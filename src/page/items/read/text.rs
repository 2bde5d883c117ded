//! Plain text and keywords.

use std::collections::HashSet;
use std::sync::LazyLock;

use html_escape::decode_html_entities;
use regex::Regex;

use crate::page::ruby;

pub(in crate::page::items) const MAX_TEXT: usize = 200;
pub(in crate::page::items) const MAX_DESCRIPTION: usize = 2_000;
pub(super) const MAX_TEXTS: usize = 200;
const MAX_INPUT_BYTES: usize = 50_000;

/// An entry with more words reads as a clause.
const MAX_ENTRY_WORDS: usize = 5;
/// A line is prose if at least one in this many of its parts reads as a clause.
const PARTS_PER_CLAUSE: usize = 4;
/// Fewer words make a clause in a line that ends with a full stop, or that has `, and`.
const MAX_ENTRY_WORDS_BEFORE_FULL_STOP: usize = 2;
const MAX_ENTRY_WORDS_WITH_CONJUNCTION: usize = 3;

const BLOCK_TAGS: &str = "p|div|br|hr|li|ul|ol|dl|dt|dd|h[1-6]|table|thead|tbody|tr|td|th|\
                          blockquote|pre|section|article|header|footer|figure|figcaption|html|\
                          body|center";
const INLINE_TAGS: &str = "a|b|i|u|s|em|strong|span|font|small|big|sub|sup|code|mark|abbr|bdi|del|\
                           ins|img|wbr|time|meta|link|iframe|o:p";

/// Only HTML's own elements are taken for tags, so `Vec<T>` and `a < b` survive. The first group
/// matches in the tag of a block.
static TAG: LazyLock<Regex> = LazyLock::new(|| {
    let unseen = r"<script[\s>].*?</script>|<style[\s>].*?</style>|<!--.*?-->";
    let cdata_marks = r"<!\[CDATA\[|\]\]>";
    let tag = format!(r"</?(?:({BLOCK_TAGS})|{INLINE_TAGS})(?:\s[^<>]*)?/?>");
    Regex::new(&format!("(?is){unseen}|{cdata_marks}|{tag}")).expect("the pattern is valid")
});

/// `text` without tags and entities, even if it was escaped twice. Blocks end in a line break.
pub(super) fn without_html(text: &str) -> String {
    let text = &text[..text.floor_char_boundary(MAX_INPUT_BYTES)];
    let once = decode_html_entities(text);
    let twice = decode_html_entities(&once);
    if !twice.contains('<') {
        return twice.into_owned();
    }
    let bases = ruby::without_markup(&twice);
    let stripped = TAG.replace_all(
        &bases,
        |tag: &regex::Captures<'_>| if tag.get(1).is_some() { "\n" } else { "" },
    );
    stripped.into_owned()
}

/// One line of plain text, of at most `max_chars` characters.
pub(in crate::page::items) fn clean(text: &str, max_chars: usize) -> String {
    one_line(&without_html(text), max_chars)
}

pub(super) fn one_line(text: &str, max_chars: usize) -> String {
    let words = text
        .split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty());
    let mut line = words.collect::<Vec<_>>().join(" ");
    line.retain(|c| !is_invisible(c));
    if line.chars().nth(max_chars).is_none() {
        return line;
    }
    let start: String = line.chars().take(max_chars - 1).collect();
    format!("{}…", start.trim_end())
}

/// Soft hyphens, spaces without width, marks of direction and tag characters.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{AD}' | '\u{200B}' | '\u{FEFF}')
        || ('\u{202A}'..='\u{202E}').contains(&c)
        || ('\u{E0000}'..='\u{E007F}').contains(&c)
}

/// Whether `text` is what a template prints when it has no value.
pub(super) fn is_placeholder(text: &str) -> bool {
    const PLACEHOLDERS: [&str; 7] = [
        "",
        "-",
        "null",
        "undefined",
        "n/a",
        "unavailable",
        "[object object]",
    ];
    PLACEHOLDERS
        .iter()
        .any(|word| text.eq_ignore_ascii_case(word))
        || text.starts_with("{{")
}

pub(in crate::page) fn has_digits(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

/// Whether `word` is in `list`, whose words are separated by spaces.
pub(in crate::page) fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|entry| entry == word)
}

pub(super) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
}

pub(in crate::page::items) fn has_word(text: &str, list: &str) -> bool {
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
        let line = line.trim().trim_start_matches("- ");
        let parts = split_outside_brackets(line);
        if is_prose(line, &parts) {
            entries.push(one_line(line, MAX_TEXT));
        } else {
            entries.extend(parts.iter().map(|part| one_line(part, MAX_TEXT)));
        }
    }
    entries
}

/// Splits at commas and the like, but keeps `Cloud (AWS, GCP)` and `33,000` whole.
fn split_outside_brackets(line: &str) -> Vec<&str> {
    let mut depth = 0_usize;
    let mut end = 0;
    let is_separator = |c: char| {
        let before = &line[..end];
        end += c.len_utf8();
        match c {
            ',' if groups_thousands(before, &line[end..]) => return false,
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && matches!(c, ',' | ';' | '|' | '、' | '，')
    };
    line.split(is_separator).map(str::trim).collect()
}

/// `before` and `after` stand around a comma.
fn groups_thousands(before: &str, after: &str) -> bool {
    let digits_after = after.bytes().take_while(u8::is_ascii_digit).count();
    before.ends_with(|c: char| c.is_ascii_digit()) && digits_after == 3
}

/// Whether the `parts` of `line` are the clauses of a sentence, and not the entries of a list.
fn is_prose(line: &str, parts: &[&str]) -> bool {
    let parts_longer_than = |max_words: usize| {
        parts
            .iter()
            .filter(|part| part.split_whitespace().count() > max_words)
            .count()
    };
    let has_conjunction = parts
        .iter()
        .any(|part| part.starts_with("and ") || part.starts_with("or "));
    parts_longer_than(MAX_ENTRY_WORDS) * PARTS_PER_CLAUSE >= parts.len()
        || (line.ends_with('.') && parts_longer_than(MAX_ENTRY_WORDS_BEFORE_FULL_STOP) > 0)
        || (has_conjunction && parts_longer_than(MAX_ENTRY_WORDS_WITH_CONJUNCTION) > 0)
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
pub(in crate::page::items) fn squeezed(text: &str) -> String {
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
pub(in crate::page::items) fn boolean(text: &str) -> Option<bool> {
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
