//! What was learned, as `[[collection]]` tables.

use serde_json::Value;

use super::syntax::{key, string};
use crate::config::learned::Table;

/// A remark on the table, and its lines.
pub(super) fn lines(table: &Table) -> (String, Vec<String>) {
    let name = &table.name;
    let remark = if table.link.is_some() {
        format!("Learned: what a listing adds to the {name} that it links to.")
    } else if table.rows.is_some() {
        format!("Learned: each row is one of the {name}.")
    } else if table.when.is_empty() {
        format!("Learned: fields that the markup of {name} lacks.")
    } else {
        format!("Learned: each of these pages is one of the {name}.")
    };
    let mut lines = vec!["[[collection]]".to_owned()];
    for (name, value) in table.as_written() {
        match value {
            Value::Object(fields) => {
                let line = |(field, value): (&String, &Value)| {
                    format!("{name}.{} = {}", key(field), inline(value))
                };
                lines.extend(fields.iter().map(line));
            }
            value => lines.push(format!("{name} = {}", inline(&value))),
        }
    }
    (remark, lines)
}

fn inline(value: &Value) -> String {
    match value {
        // Write a pattern between single quotes, where a backslash needs no second one.
        Value::String(text) if text.contains('\\') && !text.contains('\'') => {
            format!("'{}'", super::syntax::one_line(text))
        }
        Value::String(text) => string(text),
        Value::Array(values) => {
            format!(
                "[{}]",
                values.iter().map(inline).collect::<Vec<_>>().join(", ")
            )
        }
        Value::Object(entries) => {
            let entry =
                |(name, value): (&String, &Value)| format!("{} = {}", key(name), inline(value));
            format!(
                "{{ {} }}",
                entries.iter().map(entry).collect::<Vec<_>>().join(", ")
            )
        }
        plain => plain.to_string(),
    }
}
