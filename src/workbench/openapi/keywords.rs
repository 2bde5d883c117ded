//! The constraints on one value, as far as they are sound.
//!
//! A doubtful constraint is left out: the API still checks the value, while a wrong constraint
//! would refuse every call.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value};

use super::shape::{Kind, Variant};
use super::text::is_writable;
use crate::json::members;

const MOST_ENUM_VALUES: usize = 100;
const LONGEST_VALUE: usize = 100;
const LONGEST_PATTERN: usize = 200;
/// JavaScript has no exact integers beyond this.
const LARGEST_NUMBER: f64 = 9_007_199_254_740_991.0;
/// The page enforces a format, and documents use the others loosely.
const FORMATS: [&str; 4] = ["date", "date-time", "email", "uuid"];

/// The syntax that means the same in Rust and in JavaScript with the `u` flag.
static PORTABLE_PATTERN: LazyLock<Regex> = LazyLock::new(|| {
    let escape = r"\\[dDwWsSnrt^$\\.*+?()\[\]{}|/]";
    let class = format!(r"\[(?:[^\[\]\\]|{escape}|\\-)+\]");
    let atom = format!(r"(?:[^^$\\*+?(\[\]{{}}|]|{escape}|{class})");
    let count = r"(?:[*+?]|\{[0-9]+(?:,[0-9]*)?\})\??";
    let whole = format!(r"^(?:{atom}(?:{count})?|\((?:\?:)?|[|^$])+$");
    Regex::new(&whole).expect("a valid pattern")
});

/// The `type` and constraints of a variant that is neither an array nor an object.
pub(super) fn of_scalar(variant: &Variant) -> Map<String, Value> {
    let mut schema = Map::new();
    if let Some(name) = variant.kind.type_name() {
        schema.insert("type".into(), name.into());
    }
    if let Some(values) = allowed_values(variant) {
        schema.insert("enum".into(), values.into());
        return schema;
    }
    match variant.kind {
        Kind::String => add_text_constraints(variant, &mut schema),
        Kind::Integer | Kind::Number => add_bounds(variant, &mut schema),
        _ => {}
    }
    schema
}

fn allowed_values(variant: &Variant) -> Option<Vec<Value>> {
    let listed = match variant.get("const") {
        Value::Null => members(variant.get("enum")),
        constant => std::slice::from_ref(constant),
    };
    // Leave a boolean's values out, since some providers refuse them.
    if listed.len() > MOST_ENUM_VALUES || variant.kind == Kind::Boolean {
        return None;
    }
    let mut values = Vec::new();
    for value in listed.iter().filter(|value| !value.is_null()) {
        let value = as_kind(value, variant.kind)?;
        if !values.contains(&value) {
            values.push(value);
        }
    }
    if values.is_empty() {
        return None;
    }
    Some(values)
}

/// `value` as the type that its schema states, since documents often quote wrongly.
fn as_kind(value: &Value, kind: Kind) -> Option<Value> {
    let text = match value {
        Value::String(text) if text.len() <= LONGEST_VALUE => text.clone(),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        _ => return None,
    };
    match kind {
        Kind::String if is_writable(&text) => Some(text.into()),
        Kind::Boolean => text.parse::<bool>().ok().map(Value::from),
        Kind::Integer => number(&text).filter(Value::is_i64),
        Kind::Number => number(&text),
        _ => None,
    }
}

fn number(text: &str) -> Option<Value> {
    let number: f64 = text.parse().ok()?;
    if number.is_nan() || number.abs() > LARGEST_NUMBER {
        None
    } else if number.fract() == 0.0 {
        Some((number as i64).into())
    } else {
        Some(number.into())
    }
}

fn add_text_constraints(variant: &Variant, schema: &mut Map<String, Value>) {
    if let Some(format) = variant.get("format").as_str()
        && FORMATS.contains(&format)
    {
        schema.insert("format".into(), format.into());
    }
    add_sizes(variant, ["minLength", "maxLength"], schema);
    if let Some(pattern) = variant.get("pattern").as_str()
        && is_sound_pattern(pattern)
    {
        schema.insert("pattern".into(), pattern.into());
    }
}

fn is_sound_pattern(pattern: &str) -> bool {
    let is_plain = pattern.len() <= LONGEST_PATTERN && pattern.is_ascii() && is_writable(pattern);
    let has_delimiters = pattern.starts_with('/') && pattern[1..].contains('/');
    let has_set_operation = ["&&", "--", "~~", "[^]"]
        .iter()
        .any(|it| pattern.contains(it));
    is_plain
        && !has_delimiters
        && !has_set_operation
        && PORTABLE_PATTERN.is_match(pattern)
        && regex::bytes::RegexBuilder::new(pattern)
            .unicode(false)
            .build()
            .is_ok()
}

/// Copies a least and a greatest size, unless they contradict each other.
pub(super) fn add_sizes(variant: &Variant, keywords: [&str; 2], schema: &mut Map<String, Value>) {
    let sizes = keywords.map(|keyword| as_kind(variant.get(keyword), Kind::Integer)?.as_u64());
    if matches!(sizes, [Some(least), Some(most)] if least > most) {
        return;
    }
    for (keyword, size) in keywords.into_iter().zip(sizes) {
        if let Some(size @ 1..) = size {
            schema.insert(keyword.into(), size.into());
        }
    }
}

fn add_bounds(variant: &Variant, schema: &mut Map<String, Value>) {
    let lower = bound(variant, "minimum", "exclusiveMinimum");
    let upper = bound(variant, "maximum", "exclusiveMaximum");
    if let (Some((_, least)), Some((_, most))) = (&lower, &upper)
        && least.as_f64() > most.as_f64()
    {
        return;
    }
    for (keyword, limit) in lower.into_iter().chain(upper) {
        schema.insert(keyword.into(), limit);
    }
}

/// Before 3.1, `exclusive` is a flag on the `inclusive` keyword.
fn bound<'k>(
    variant: &Variant,
    inclusive: &'k str,
    exclusive: &'k str,
) -> Option<(&'k str, Value)> {
    if let Some(limit) = as_kind(variant.get(exclusive), Kind::Number) {
        return Some((exclusive, limit));
    }
    let limit = as_kind(variant.get(inclusive), Kind::Number)?;
    if *variant.get(exclusive) == true {
        return Some((exclusive, limit));
    }
    Some((inclusive, limit))
}

/// The variant's default, if it is a single value that `schema` accepts.
pub(super) fn sound_default(variant: &Variant, schema: &Value) -> Option<Value> {
    let default = as_kind(variant.get("default"), variant.kind)?;
    if default == "" {
        return None;
    }
    let options = jsonschema::options().should_validate_formats(true);
    if !options.build(schema).ok()?.is_valid(&default) {
        return None;
    }
    Some(default)
}
