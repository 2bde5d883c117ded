//! Keeping lists within the size that agents take whole.
//!
//! `web/src/static/budget.ts` does the same for a static build. Both are tested against
//! `tests/cases/paging.json`.

use std::ops::Range;

use serde_json::{Map, Value};

use super::arguments::Arguments;

const DEFAULT_ROWS: usize = 5;
pub(super) const MOST_ROWS: usize = 100;
const DEFAULT_CHARACTERS: usize = 1500;
const CHARACTERS_WITH_LIMIT: usize = 7500;
/// A row says nothing without these, so they stay however long it is.
const ESSENTIAL_FIELDS: [&str; 4] = ["path", "title", "value", "count"];

/// Length as JavaScript counts it.
pub(super) fn characters(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}

pub(super) fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.to_owned(),
    }
}

/// The rows that a call asks for.
pub(super) struct Window {
    pub(super) rows: Range<usize>,
    characters: usize,
}

impl Window {
    pub(super) fn of(arguments: &Arguments) -> Self {
        let whole = |name: &str| arguments.number(name).map(|number| number as usize);
        let offset = whole("offset").unwrap_or(0);
        let limit = whole("limit");
        Self {
            rows: offset..offset.saturating_add(limit.unwrap_or(DEFAULT_ROWS)),
            characters: if limit.is_some() {
                CHARACTERS_WITH_LIMIT
            } else {
                DEFAULT_CHARACTERS
            },
        }
    }

    /// `{total, <key>: rows, next_offset, ..notes}` with as many whole rows as fit.
    pub(super) fn result(
        &self,
        total: usize,
        key: &str,
        rows: impl Iterator<Item = Map<String, Value>>,
        notes: Map<String, Value>,
    ) -> Value {
        let mut result = Map::new();
        result.insert("total".into(), total.into());
        result.insert(key.into(), Value::Array(Vec::new()));
        // Reserve room for `next_offset` with the total, which it cannot exceed.
        result.insert("next_offset".into(), total.into());
        result.extend(notes);
        let kept = fitting_rows(rows, self.characters.saturating_sub(size(&result)));
        let next = self.rows.start.saturating_add(kept.len());
        if next < total && !kept.is_empty() {
            result["next_offset"] = next.into();
        } else {
            result.shift_remove("next_offset");
        }
        result[key] = kept.into();
        result.into()
    }
}

fn size(value: &impl serde::Serialize) -> usize {
    serde_json::to_string(value).map_or(0, |text| characters(&text))
}

/// The leading rows that fit in `room`. The first is always among them, so that paging advances.
fn fitting_rows(mut rows: impl Iterator<Item = Map<String, Value>>, room: usize) -> Vec<Value> {
    let Some(mut first) = rows.next() else {
        return Vec::new();
    };
    squeeze(&mut first, room);
    let mut used = size(&first);
    let mut kept = vec![Value::Object(first)];
    for row in rows {
        used += ",".len() + size(&row);
        if used > room {
            break;
        }
        kept.push(Value::Object(row));
    }
    kept
}

/// Removes the row's longest fields until it fits, or only essential ones are left.
fn squeeze(row: &mut Map<String, Value>, room: usize) {
    while size(row) > room {
        let optional = row
            .iter()
            .filter(|(key, _)| !ESSENTIAL_FIELDS.contains(&key.as_str()));
        let Some((longest, _)) = optional.max_by_key(|(_, value)| size(value)) else {
            return;
        };
        let longest = longest.clone();
        row.shift_remove(&longest);
    }
}
