//! Finding and keeping parts of a JSON value by dotted paths, as `web/src/call/api/select.ts` does.

use serde_json::{Map, Value};

/// What is left of `path` below `key`, if it leads there. Comparing texts lets a key have dots of
/// its own, as `@odata.count` does.
fn below<'a>(path: &'a str, key: &str) -> Option<&'a str> {
    match path.strip_prefix(key)? {
        "" => Some(""),
        rest => rest.strip_prefix('.'),
    }
}

/// What `path` leads to. Through a list it gives a list of what the rows have.
pub(super) fn value_at(value: &Value, path: &str) -> Option<Value> {
    if path.is_empty() {
        return Some(value.clone());
    }
    match value {
        Value::Array(rows) => in_rows(rows, path),
        Value::Object(fields) => fields
            .iter()
            .find_map(|(key, inner)| value_at(inner, below(path, key)?)),
        _ => None,
    }
}

fn in_rows(rows: &[Value], path: &str) -> Option<Value> {
    let found: Vec<Value> = rows.iter().filter_map(|row| value_at(row, path)).collect();
    let is_in_no_row = found.is_empty() && !rows.is_empty();
    if is_in_no_row {
        return None;
    }
    let flattened = found.into_iter().flat_map(|part| match part {
        Value::Array(inner) => inner,
        single => vec![single],
    });
    Some(flattened.collect())
}

/// `value` in the same shape, with only what `paths` lead to.
pub(super) fn keep(value: &Value, paths: &[&str]) -> Value {
    if paths.contains(&"") {
        return value.clone();
    }
    match value {
        Value::Array(rows) => rows.iter().map(|row| keep(row, paths)).collect(),
        Value::Object(fields) => {
            let mut kept = Map::new();
            for (key, inner) in fields {
                let rests: Vec<&str> = paths.iter().filter_map(|path| below(path, key)).collect();
                if !rests.is_empty() {
                    kept.insert(key.clone(), keep(inner, &rests));
                }
            }
            kept.into()
        }
        _ => value.clone(),
    }
}
