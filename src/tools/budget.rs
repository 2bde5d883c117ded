//! Keeping lists within the size that agents take whole.

use serde_json::{Map, Value};

use super::arguments::Arguments;

const DEFAULT_ROWS: usize = 5;
pub(super) const MOST_ROWS: usize = 100;
const DEFAULT_CHARACTERS: usize = 1500;
const CHARACTERS_WITH_LIMIT: usize = 7500;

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
    pub(super) rows: std::ops::Range<usize>,
    characters: usize,
}

impl Window {
    pub(super) fn of(arguments: &Arguments) -> Self {
        let whole = |name: &str| arguments.number(name).map(|number| number as usize);
        let (offset, limit) = (whole("offset").unwrap_or(0), whole("limit"));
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
        let mut result = Map::from_iter([
            ("total".into(), total.into()),
            (key.into(), Value::Array(Vec::new())),
        ]);
        result.insert("next_offset".into(), total.into());
        result.extend(notes);
        let mut room = self.characters.saturating_sub(size(&result));
        let mut kept = Vec::new();
        for mut row in rows {
            if kept.is_empty() {
                squeeze(&mut row, room);
            } else if size(&row) >= room {
                break;
            }
            room = room.saturating_sub(size(&row) + usize::from(!kept.is_empty()));
            kept.push(Value::Object(row));
        }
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

/// Paging must advance, so a row that does not fit even alone loses its longest fields.
fn squeeze(row: &mut Map<String, Value>, room: usize) {
    while size(row) > room {
        let optional = row
            .iter()
            .filter(|(key, _)| !["path", "title", "value", "count"].contains(&key.as_str()));
        let Some(longest) = optional
            .max_by_key(|(_, value)| size(value))
            .map(|(key, _)| key.clone())
        else {
            return;
        };
        row.shift_remove(&longest);
    }
}
