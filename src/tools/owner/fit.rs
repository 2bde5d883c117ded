//! Keeping an answer within the size that agents take whole, as `web/src/call/api/fit.ts` does.

use std::cmp::Reverse;

use serde_json::{Value, json};

use crate::tools::budget::{characters, shortened};

const MOST_CHARACTERS: usize = 7500;
/// The lengths to which a value's texts are cut, in turn, until it fits.
const TEXT_LENGTHS: [usize; 3] = [4000, 1000, 200];
const MOST_NAMED_ARGUMENTS: usize = 8;

fn size(value: &Value) -> usize {
    characters(&value.to_string())
}

pub(super) fn fits(content: &Value) -> bool {
    size(content) <= MOST_CHARACTERS
}

pub(super) fn text_content(text: &str) -> Value {
    let mut used = 0;
    for (position, character) in text.char_indices() {
        used += character.len_utf16();
        if used > MOST_CHARACTERS {
            return json!({"text": text[..position], "truncated": true});
        }
    }
    json!({"text": text})
}

/// How to get at the rows that were cut, for a tool with this `input` schema.
pub(super) fn how_to_narrow(input: &Value) -> String {
    let properties = input["properties"].as_object().into_iter().flatten();
    let names: Vec<&str> = properties
        .take(MOST_NAMED_ARGUMENTS)
        .map(|(name, _)| name.as_str())
        .collect();
    if names.is_empty() {
        return "this tool has no arguments to narrow the list with".into();
    }
    format!(
        "narrow the call, or ask for fewer rows at a time; the arguments include {}",
        names.join(", ")
    )
}

fn with_short_texts(value: &Value, most: usize) -> Value {
    match value {
        Value::String(text) => shortened(text, most).into(),
        Value::Array(rows) => rows.iter().map(|row| with_short_texts(row, most)).collect(),
        Value::Object(fields) => fields
            .iter()
            .map(|(key, inner)| (key, with_short_texts(inner, most)))
            .collect(),
        _ => value.clone(),
    }
}

fn shrunk(value: &Value, room: usize) -> Option<Value> {
    TEXT_LENGTHS
        .into_iter()
        .map(|most| with_short_texts(value, most))
        .find(|attempt| size(attempt) <= room)
}

/// The object `content` with its long texts cut, if that makes it fit.
pub(super) fn cut_texts(mut content: Value) -> Option<Value> {
    content["truncated"] = true.into();
    shrunk(&content, MOST_CHARACTERS)
}

/// The size and the JSON pointer of each list that is not inside another list.
fn lists_in(value: &Value, pointer: &str) -> Vec<(usize, String)> {
    match value {
        Value::Array(_) => vec![(size(value), pointer.to_owned())],
        Value::Object(fields) => fields
            .iter()
            .flat_map(|(key, inner)| {
                let step = key.replace('~', "~0").replace('/', "~1");
                lists_in(inner, &format!("{pointer}/{step}"))
            })
            .collect(),
        _ => Vec::new(),
    }
}

/// The leading rows that fit in `room`. A first row that is too long has its texts cut.
fn fitting_rows(rows: &[Value], room: usize) -> Vec<Value> {
    let mut used = 0;
    let mut kept = Vec::new();
    for row in rows {
        used += size(row) + ",".len();
        if used > room {
            break;
        }
        kept.push(row.clone());
    }
    if kept.is_empty()
        && let Some(first) = rows.first()
    {
        kept.extend(shrunk(first, room));
    }
    kept
}

/// The object `content` with its longest list cut at a whole row, if that makes it fit.
pub(super) fn cut_list(mut content: Value, advice: &str) -> Option<Value> {
    let lists = lists_in(&content, "").into_iter();
    let (_, longest) = lists.min_by_key(|(size, _)| Reverse(*size))?;
    let rows = std::mem::take(content.pointer_mut(&longest)?.as_array_mut()?);
    content["truncated"] = true.into();
    content["total_rows"] = rows.len().into();
    // Reserve room for `shown_rows` with the total, which it cannot exceed.
    content["shown_rows"] = rows.len().into();
    content["to_see_more"] = advice.into();
    let kept = fitting_rows(&rows, MOST_CHARACTERS.checked_sub(size(&content))?);
    if kept.is_empty() {
        return None;
    }
    content["shown_rows"] = kept.len().into();
    *content.pointer_mut(&longest)? = kept.into();
    Some(content)
}
