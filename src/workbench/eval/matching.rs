//! Comparing a value with what a case expects of it.

use regex::Regex;
use serde_json::{Map, Value};

const OPERATORS: &str = "$pattern, $contains, $gt, $gte, $lt, $lte, $type and $any";
const TYPES: [&str; 7] = [
    "string", "number", "integer", "boolean", "array", "object", "null",
];
const LONGEST_QUOTE: usize = 120;
/// Removing these, in this order, from a simple pattern leaves a word or a choice of words.
const PATTERN_SYNTAX: [&str; 10] = ["(?i)", "(?:", ".*", "\\b", "(", ")", "^", "$", "?", "\\"];

/// The operators and their operands, if `expected` is an object of nothing else.
fn constraints(expected: &Value) -> Option<&Map<String, Value>> {
    expected
        .as_object()
        .filter(|fields| !fields.is_empty() && fields.keys().all(|key| key.starts_with('$')))
}

/// Finds a constraint that cannot be judged, which would otherwise pass or fail for no reason.
pub(super) fn check(expected: &Value, at: &str) -> Result<(), String> {
    if let Some(constraints) = constraints(expected) {
        for (operator, operand) in constraints {
            holds(operator, operand, &Value::Null).map_err(|problem| format!("{at}: {problem}"))?;
        }
        return Ok(());
    }
    match expected {
        Value::Object(fields) => {
            for (key, value) in fields {
                check(value, &format!("{at}.{key}"))?;
            }
        }
        Value::Array(values) => {
            for (position, value) in values.iter().enumerate() {
                check(value, &format!("{at}[{position}]"))?;
            }
        }
        _ => {}
    }
    Ok(())
}

/// Objects match as subsets, and arrays by position and length. The error is the first difference.
pub(super) fn compare(expected: &Value, actual: &Value, at: &str) -> Result<(), String> {
    let is_match = if let Some(constraints) = constraints(expected) {
        constraints
            .iter()
            .all(|(operator, operand)| holds(operator, operand, actual) == Ok(true))
    } else {
        match (expected, actual) {
            (Value::Object(fields), Value::Object(found)) => {
                return compare_objects(fields, found, at);
            }
            (Value::Array(values), Value::Array(found)) => {
                return compare_arrays(values, found, at);
            }
            // Compare by value, so that 2 matches 2.0.
            (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => {
                a.as_f64() == b.as_f64()
            }
            _ => expected == actual,
        }
    };
    if !is_match {
        return Err(format!(
            "{at}: expected {}, got {}",
            quoted(expected),
            quoted(actual)
        ));
    }
    Ok(())
}

fn compare_objects(
    expected: &Map<String, Value>,
    actual: &Map<String, Value>,
    at: &str,
) -> Result<(), String> {
    for (key, value) in expected {
        let Some(found) = actual.get(key) else {
            let value = quoted(value);
            return Err(format!("{at}.{key}: expected {value}, but it is missing"));
        };
        compare(value, found, &format!("{at}.{key}"))?;
    }
    Ok(())
}

fn compare_arrays(expected: &[Value], actual: &[Value], at: &str) -> Result<(), String> {
    if expected.len() != actual.len() {
        return Err(format!(
            "{at}: expected a list of {}, got one of {}",
            expected.len(),
            actual.len()
        ));
    }
    for (position, (value, found)) in expected.iter().zip(actual).enumerate() {
        compare(value, found, &format!("{at}[{position}]"))?;
    }
    Ok(())
}

/// The error says why the constraint cannot be judged, whatever `actual` is.
fn holds(operator: &str, operand: &Value, actual: &Value) -> Result<bool, String> {
    let text = || {
        operand
            .as_str()
            .ok_or_else(|| format!("{operator} takes a string, got {operand}"))
    };
    let bounded = |test: fn(&f64, &f64) -> bool| {
        let bound = operand
            .as_f64()
            .ok_or_else(|| format!("{operator} takes a number, got {operand}"))?;
        Ok(actual.as_f64().is_some_and(|number| test(&number, &bound)))
    };
    match operator {
        "$gt" => bounded(f64::gt),
        "$gte" => bounded(f64::ge),
        "$lt" => bounded(f64::lt),
        "$lte" => bounded(f64::le),
        "$any" => Ok(true),
        "$pattern" => {
            let pattern = Regex::new(text()?).map_err(|error| {
                format!(
                    "$pattern {operand} cannot be used ({})",
                    error.to_string().lines().last().unwrap_or_default()
                )
            })?;
            Ok(actual
                .as_str()
                .is_some_and(|actual| pattern.is_match(actual)))
        }
        "$contains" => Ok(contains(actual, operand)),
        "$type" => {
            let name = text()?;
            if !TYPES.contains(&name) {
                let types = TYPES.join(", ");
                return Err(format!("$type is one of {types}, got {operand}"));
            }
            Ok(has_type(actual, name))
        }
        _ => Err(format!(
            "{operator} is not an operator; they are {OPERATORS}"
        )),
    }
}

fn contains(whole: &Value, part: &Value) -> bool {
    match whole {
        Value::String(whole) => part.as_str().is_some_and(|part| whole.contains(part)),
        Value::Array(values) => values.iter().any(|value| compare(part, value, "").is_ok()),
        _ => false,
    }
}

fn has_type(value: &Value, name: &str) -> bool {
    match name {
        "string" => value.is_string(),
        "number" => value.is_number(),
        "integer" => value.as_f64().is_some_and(|number| number.fract() == 0.0),
        "boolean" => value.is_boolean(),
        "array" => value.is_array(),
        "object" => value.is_object(),
        "null" => value.is_null(),
        _ => false,
    }
}

/// Writes an array of one text as that text where the `schema` takes either, as in a list.
pub(super) fn without_lone_arrays(arguments: &Value, schema: &Value) -> Value {
    let mut plain = arguments.clone();
    for (name, value) in plain.as_object_mut().into_iter().flatten() {
        let branches = &schema["properties"][name]["anyOf"];
        let takes_either = branches[0]["type"] == "string" && branches[1]["type"] == "array";
        if takes_either && let Some([only]) = value.as_array().map(Vec::as_slice) {
            *value = only.clone();
        }
    }
    plain
}

/// A value that meets `expected`, for a call without a model.
pub(super) fn example(expected: &Value, schema: &Value, at: &str) -> Result<Value, String> {
    if let Some(constraints) = constraints(expected) {
        let fitting = candidates(constraints, schema)
            .into_iter()
            .find(|value| compare(expected, value, "").is_ok());
        return fitting.ok_or_else(|| {
            format!(
                "{at}: --smoke cannot make up a value for {}; write a plain value, or $contains",
                quoted(expected)
            )
        });
    }
    match expected {
        Value::Object(fields) => {
            let mut examples = Map::new();
            for (key, value) in fields {
                let value = example(value, &schema["properties"][key], &format!("{at}.{key}"))?;
                examples.insert(key.clone(), value);
            }
            Ok(examples.into())
        }
        Value::Array(values) => values
            .iter()
            .map(|value| example(value, &schema["items"], at))
            .collect(),
        plain => Ok(plain.clone()),
    }
}

/// Values to try. Those that the schema names come first, since the tool is sure to take them.
fn candidates(constraints: &Map<String, Value>, schema: &Value) -> Vec<Value> {
    let mut candidates = Vec::new();
    for branch in schema["anyOf"].as_array().into_iter().flatten() {
        candidates.extend(self::candidates(constraints, branch));
    }
    for keyword in ["enum", "examples"] {
        if let Some(values) = schema[keyword].as_array() {
            candidates.extend_from_slice(values);
        }
    }
    for keyword in ["default", "minimum"] {
        if let Some(value) = schema.get(keyword) {
            candidates.push(value.clone());
        }
    }
    for (operator, operand) in constraints {
        candidates.extend(candidates_for(operator, operand, schema));
    }
    // Try the middle of two bounds last, for a range that holds no whole number.
    let middle = constraints.values().filter_map(Value::as_f64).sum::<f64>() / 2.0;
    candidates.push(middle.into());
    candidates
}

fn candidates_for(operator: &str, operand: &Value, schema: &Value) -> Vec<Value> {
    match (operator, operand.as_f64()) {
        ("$gt", Some(bound)) => vec![(bound.floor() as i64).saturating_add(1).into()],
        ("$lt", Some(bound)) => vec![(bound.ceil() as i64).saturating_sub(1).into()],
        ("$type", _) => vec![value_of_type(operand)],
        ("$any", _) => vec![value_of_type(&schema["type"])],
        ("$contains", _) if schema["type"] == "array" => vec![vec![operand.clone()].into()],
        ("$pattern", _) => {
            let mut words = operand.as_str().unwrap_or_default().to_owned();
            for syntax in PATTERN_SYNTAX {
                words = words.replace(syntax, "");
            }
            words.split('|').map(Value::from).collect()
        }
        _ => vec![operand.clone()],
    }
}

fn value_of_type(name: &Value) -> Value {
    match name.as_str() {
        Some("number" | "integer") => 1.into(),
        Some("boolean") => true.into(),
        Some("array") => Value::Array(Vec::new()),
        Some("object") => Map::new().into(),
        Some("null") => Value::Null,
        _ => "test".into(),
    }
}

pub(super) fn quoted(value: &Value) -> String {
    shortened(&value.to_string(), LONGEST_QUOTE)
}

/// The first `longest` characters of `text`, and `…` if there were more.
pub(crate) fn shortened(text: &str, longest: usize) -> String {
    match text.char_indices().nth(longest) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_filter_that_takes_a_text_or_an_array_is_both_judged_and_made_up() {
        let either = json!({"anyOf": [{"type": "string", "enum": ["Rust"]}, {"type": "array"}]});
        let schema =
            json!({"properties": {"one": either, "two": either, "tags": {"type": "array"}}});
        assert_eq!(
            without_lone_arrays(
                &json!({"one": ["a"], "two": ["a", "b"], "tags": ["a"]}),
                &schema
            ),
            json!({"one": "a", "two": ["a", "b"], "tags": ["a"]})
        );
        let made_up = example(&json!({"one": {"$any": true}}), &schema, "arguments");
        assert_eq!(made_up, Ok(json!({"one": "Rust"})));
    }

    #[test]
    fn objects_are_subsets_and_arrays_are_whole() {
        let actual = json!({
            "total": 2.0,
            "items": [{"title": "Rust", "tags": ["a"]}, {"title": "Go"}],
            "next": null,
        });
        for (expected, difference) in [
            (
                json!({"total": 2, "items": [{"title": "Rust"}, {}], "next": null}),
                None,
            ),
            (
                json!({"total": {"$gt": 1, "$lte": 2, "$type": "integer"}, "next": {"$any": true}}),
                None,
            ),
            (
                json!({"items": {"$contains": {"title": {"$pattern": "(?i)^go$"}}}}),
                None,
            ),
            (
                json!({"total": "2"}),
                Some(r#"result.total: expected "2", got 2.0"#),
            ),
            (
                json!({"total": {"$gte": 1, "$lt": 2}}),
                Some("result.total: expected"),
            ),
            (
                json!({"items": [{}]}),
                Some("result.items: expected a list of 1, got one of 2"),
            ),
            (
                json!({"items": [{}, {"title": {"$contains": "go"}}]}),
                Some("result.items[1].title"),
            ),
            (
                json!({"other": {"$any": true}}),
                Some("result.other: expected {\"$any\":true}, but it is missing"),
            ),
        ] {
            let found = compare(&expected, &actual, "result").err();
            assert_eq!(
                found.is_some(),
                difference.is_some(),
                "{expected}: {found:?}"
            );
            assert!(
                found
                    .unwrap_or_default()
                    .starts_with(difference.unwrap_or_default()),
                "{expected}"
            );
        }
    }

    #[test]
    fn constraints_that_cannot_be_judged_are_named() {
        for wrong in [
            json!({"$regex": "a"}),
            json!({"$gt": "1"}),
            json!({"$pattern": "("}),
            json!({"$type": "text"}),
        ] {
            let problem = check(&json!({"a": [wrong]}), "result").unwrap_err();
            assert!(problem.starts_with("result.a[0]: $"), "{problem}");
        }
    }

    #[test]
    fn examples_meet_their_constraints() {
        let schema = json!({"properties": {"sort": {"enum": ["newest", "salary"]}}});
        let expected = json!({
            "sort": {"$pattern": "^sal"},
            "query": {"$pattern": "(?i)^(rust|go)$"},
            "pay": {"$gt": 5},
            "part": {"$gt": 0, "$lt": 1},
        });
        assert_eq!(
            example(&expected, &schema, ""),
            Ok(json!({"sort": "salary", "query": "rust", "pay": 6, "part": 0.5}))
        );
        assert!(
            example(&json!({"$pattern": "^[a-f]{4}$"}), &schema, "")
                .unwrap_err()
                .contains("plain value")
        );
    }
}
