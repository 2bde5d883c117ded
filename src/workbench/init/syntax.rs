//! Writing TOML with each value on one line, so that a `#` comments a whole setting out. The TOML
//! library would spread some values over several.

use serde_json::json;

/// Replaces the characters that would end a line, or make it read as something that it is not.
pub(super) fn one_line(text: &str) -> String {
    let is_invisible =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(is_invisible, " ")
}

/// Quotes as JSON does: without control characters, a JSON string is a TOML string.
pub(super) fn string(text: &str) -> String {
    json!(one_line(text)).to_string()
}

pub(super) fn key(name: &str) -> String {
    let is_bare = name
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    if is_bare { name.into() } else { string(name) }
}

pub(super) fn list(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let strings: Vec<String> = texts
        .into_iter()
        .map(|text| string(text.as_ref()))
        .collect();
    format!("[{}]", strings.join(", "))
}
