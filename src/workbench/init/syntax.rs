//! Writing TOML with each value on one line, so that a `#` comments a whole setting out. The TOML
//! library would spread some values over several.

use serde_json::{Value, json};

/// Replaces the characters that would end a line, or make it read as something that it is not.
pub(crate) fn one_line(text: &str) -> String {
    let is_invisible =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(is_invisible, " ")
}

/// Quotes as JSON does: without control characters, a JSON string is a TOML string.
pub(crate) fn string(text: &str) -> String {
    json!(one_line(text)).to_string()
}

pub(crate) fn key(name: &str) -> String {
    let is_bare = name
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    if is_bare && !name.is_empty() {
        name.into()
    } else {
        string(name)
    }
}

pub(crate) fn list(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let strings: Vec<String> = texts
        .into_iter()
        .map(|text| string(text.as_ref()))
        .collect();
    format!("[{}]", strings.join(", "))
}

/// Writes objects as inline tables. A null is left out, since TOML has none.
pub(crate) fn value(data: &Value) -> String {
    match data {
        Value::String(text) => string(text),
        Value::Array(items) => {
            let items = items.iter().filter(|item| !item.is_null());
            format!("[{}]", items.map(value).collect::<Vec<_>>().join(", "))
        }
        Value::Object(table) if table.is_empty() => "{}".into(),
        Value::Object(table) => {
            let pairs: Vec<String> = table
                .iter()
                .filter(|(_, item)| !item.is_null())
                .map(|(name, item)| format!("{} = {}", key(name), value(item)))
                .collect();
            format!("{{ {} }}", pairs.join(", "))
        }
        _ => data.to_string(),
    }
}
