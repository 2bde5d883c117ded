//! A document's Markdown and HTML as short, plain text.

use std::sync::LazyLock;

use heck::ToSnakeCase as _;
use regex::Regex;

use crate::page::plain_text;
use crate::workbench::eval::shortened;
use crate::workbench::init::syntax::one_line;

/// Markup may be this many times as long as its text. The rest is not looked at.
const MOST_MARKUP: usize = 8;
const LONGEST_QUOTATION: usize = 120;
const MOST_LISTED: usize = 12;

// Name the tags, so that a placeholder such as `<id>` stays.
static BLOCK_TAG: LazyLock<Regex> = LazyLock::new(|| {
    tag("p|br|hr|div|ul|ol|li|dl|dt|dd|h[1-6]|pre|table|thead|tbody|tr|td|th|note|important|img")
});
static INLINE_TAG: LazyLock<Regex> =
    LazyLock::new(|| tag("a|b|i|u|em|strong|code|tt|span|font|small|sup|sub|details|summary"));

fn tag(names: &str) -> Regex {
    Regex::new(&format!("(?i-u:</?(?:{names}))(?:[ \n/][^<>]*)?>")).expect("a valid pattern")
}

/// One line of at most `longest` characters, which ends with a whole sentence or word.
pub(super) fn plain(markup: &str, longest: usize) -> String {
    let markup = shortened(markup, longest * MOST_MARKUP);
    let markup = BLOCK_TAG.replace_all(&markup, " ");
    let markup = INLINE_TAG.replace_all(&markup, "");
    let text = one_line(&plain_text(markup.trim()));
    cut(
        &text.split_whitespace().collect::<Vec<_>>().join(" "),
        longest,
    )
}

/// Prefers the end of a sentence, unless that would waste most of the room.
pub(super) fn cut(text: &str, longest: usize) -> String {
    if text.chars().count() <= longest {
        return text.into();
    }
    let start: String = text.chars().take(longest.saturating_sub(1)).collect();
    let is_late_enough = |end: &usize| *end >= start.len() / 3;
    let mut sentence_ends = start.rmatch_indices(". ").map(|(end, _)| end);
    let is_abbreviation = |end: usize| ["e.g", "i.e"].iter().any(|it| start[..end].ends_with(it));
    let sentence_end = sentence_ends.find(|end| !is_abbreviation(*end));
    if let Some(end) = sentence_end.filter(is_late_enough) {
        return start[..=end].into();
    }
    let end = start.rfind(' ').filter(is_late_enough);
    format!("{}…", &start[..end.unwrap_or(start.len())])
}

/// Joins two texts as sentences. Either may be empty.
pub(super) fn sentences(first: &str, second: &str) -> String {
    if first.is_empty() || second.is_empty() {
        return format!("{first}{second}");
    }
    let is_closed = first.ends_with(['.', '!', '?', ':', '…', '。']);
    format!("{first}{} {second}", if is_closed { "" } else { "." })
}

/// A name from the document, fit for a message.
pub(super) fn quoted(name: &str) -> String {
    one_line(&shortened(name, LONGEST_QUOTATION))
}

/// `a, b and 3 more`.
pub(super) fn listed(names: &[impl AsRef<str>]) -> String {
    let shown = names.iter().take(MOST_LISTED);
    let shown: Vec<String> = shown.map(|name| quoted(name.as_ref())).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// Whether TOML can hold `text` on one line just as it is.
pub(super) fn is_writable(text: &str) -> bool {
    one_line(text) == text
}

/// The lower-case ASCII words of `listIssues`, `Issues_List` or `/issues/list`.
pub(super) fn words(name: &str) -> Vec<String> {
    let snake_case = shortened(name, LONGEST_QUOTATION * 2).to_snake_case();
    crate::page::items::fold(&snake_case)
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// `apikey` for `api_key`, `apiKey` and `API-Key`.
pub(super) fn squeezed(name: &str) -> String {
    let letters = name.chars().filter(char::is_ascii_alphanumeric);
    letters.map(|c| c.to_ascii_lowercase()).collect()
}
