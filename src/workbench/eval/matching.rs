//! Comparing a value with what a case expects of it.

use regex::Regex;
use serde_json::{Map, Value};

const OPERATORS: &str = "$pattern, $contains, $gt, $gte, $lt, $lte, $type and $any";
const TYPES: [&str; 7] = [
    "string", "number", "integer", "boolean", "array", "object", "null",
];
const LONGEST_QUOTE: usize = 120;

fn constraints(expected: &Value) -> Option<&Map<String, Value>> {
    expected
        .as_object()
        .filter(|fields| !fields.is_empty() && fields.keys().all(|key| key.starts_with('$')))
}

/// Finds a constraint that cannot be judged, which would otherwise pass or fail for no reason.
pub(super) fn check(expected: &Value, at: &str) -> Result<(), String> {
    if let Some(constraints) = constraints(expected) {
        let checked = constraints
            .iter()
            .try_for_each(|(operator, operand)| holds(operator, operand, &Value::Null).map(drop));
        return checked.map_err(|problem| format!("{at}: {problem}"));
    }
    match expected {
        Value::Object(fields) => fields
            .iter()
            .try_for_each(|(key, value)| check(value, &format!("{at}.{key}"))),
        Value::Array(values) => values
            .iter()
            .enumerate()
            .try_for_each(|(n, value)| check(value, &format!("{at}[{n}]"))),
        _ => Ok(()),
    }
}

/// Objects match as subsets, and arrays by position and length. The error is the first difference.
pub(super) fn compare(expected: &Value, actual: &Value, at: &str) -> Result<(), String> {
    let is_match = match (constraints(expected), expected, actual) {
        (Some(all), ..) => all
            .iter()
            .all(|(operator, operand)| holds(operator, operand, actual) == Ok(true)),
        (_, Value::Object(fields), Value::Object(found)) => {
            return fields
                .iter()
                .try_for_each(|(key, value)| match found.get(key) {
                    Some(found) => compare(value, found, &format!("{at}.{key}")),
                    None => Err(format!(
                        "{at}.{key}: expected {}, but it is missing",
                        quoted(value)
                    )),
                });
        }
        (_, Value::Array(values), Value::Array(found)) if values.len() != found.len() => {
            return Err(format!(
                "{at}: expected a list of {}, got one of {}",
                values.len(),
                found.len()
            ));
        }
        (_, Value::Array(values), Value::Array(found)) => {
            let mut pairs = values.iter().zip(found).enumerate();
            return pairs
                .try_for_each(|(n, (value, found))| compare(value, found, &format!("{at}[{n}]")));
        }
        (_, Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => {
            a.as_f64() == b.as_f64()
        }
        _ => expected == actual,
    };
    if is_match {
        Ok(())
    } else {
        Err(format!(
            "{at}: expected {}, got {}",
            quoted(expected),
            quoted(actual)
        ))
    }
}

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
        "$contains" => Ok(match actual {
            Value::String(whole) => operand.as_str().is_some_and(|part| whole.contains(part)),
            Value::Array(values) => values
                .iter()
                .any(|value| compare(operand, value, "").is_ok()),
            _ => false,
        }),
        "$type" if !TYPES.contains(&text()?) => Err(format!(
            "$type is one of {}, got {operand}",
            TYPES.join(", ")
        )),
        "$type" => Ok(match actual {
            Value::String(_) => operand == "string",
            Value::Number(number) => {
                operand == "number"
                    || (operand == "integer" && number.as_f64().is_some_and(|n| n.fract() == 0.0))
            }
            Value::Bool(_) => operand == "boolean",
            Value::Array(_) => operand == "array",
            Value::Object(_) => operand == "object",
            Value::Null => operand == "null",
        }),
        _ => Err(format!(
            "{operator} is not an operator; they are {OPERATORS}"
        )),
    }
}

/// A value that meets `expected`, for a call without a model. The argument's schema offers candidates too.
pub(super) fn example(expected: &Value, schema: &Value, at: &str) -> Result<Value, String> {
    if let Some(constraints) = constraints(expected) {
        let listed = ["enum", "examples"]
            .into_iter()
            .filter_map(|key| schema[key].as_array())
            .flatten();
        let offered = listed
            .chain(schema.get("default"))
            .chain(schema.get("minimum"))
            .cloned();
        let written = constraints
            .iter()
            .flat_map(|(operator, operand)| candidates(operator, operand, schema));
        let middle = constraints.values().filter_map(Value::as_f64).sum::<f64>() / 2.0;
        let mut values = offered.chain(written).chain([middle.into()]);
        return values.find(|value| compare(expected, value, "").is_ok()).ok_or_else(|| {
            format!("{at}: --smoke cannot make up a value for {}; write a plain value, or $contains", quoted(expected))
        });
    }
    match expected {
        Value::Object(fields) => {
            let field = |key: &String, value| {
                example(value, &schema["properties"][key], &format!("{at}.{key}"))
            };
            fields
                .iter()
                .map(|(key, value)| Ok((key.clone(), field(key, value)?)))
                .collect()
        }
        Value::Array(values) => values
            .iter()
            .map(|value| example(value, &schema["items"], at))
            .collect(),
        plain => Ok(plain.clone()),
    }
}

fn candidates(operator: &str, operand: &Value, schema: &Value) -> Vec<Value> {
    let of_type = |name: &Value| match name.as_str() {
        Some("number" | "integer") => 1.into(),
        Some("boolean") => true.into(),
        Some("array") => Value::Array(Vec::new()),
        Some("object") => Map::new().into(),
        Some("null") => Value::Null,
        _ => "test".into(),
    };
    match (operator, operand.as_f64()) {
        ("$gt", Some(bound)) => vec![(bound.floor() as i64).saturating_add(1).into()],
        ("$lt", Some(bound)) => vec![(bound.ceil() as i64).saturating_sub(1).into()],
        ("$type", _) => vec![of_type(operand)],
        ("$any", _) => vec![of_type(&schema["type"])],
        ("$contains", _) if schema["type"] == "array" => vec![vec![operand.clone()].into()],
        // Most patterns are a word or a choice of words.
        ("$pattern", _) => {
            let marks = ["(?i)", "(?:", ".*", "\\b", "(", ")", "^", "$", "?", "\\"];
            let words = marks.iter().fold(
                operand.as_str().unwrap_or_default().to_owned(),
                |text, mark| text.replace(mark, ""),
            );
            words.split('|').map(Value::from).collect()
        }
        _ => vec![operand.clone()],
    }
}

pub(super) fn quoted(value: &Value) -> String {
    let text = value.to_string();
    text.char_indices()
        .nth(LONGEST_QUOTE)
        .map_or_else(|| text.clone(), |(end, _)| format!("{}…", &text[..end]))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn objects_are_subsets_and_arrays_are_whole() {
        let actual = json!({"total": 2.0, "items": [{"title": "Rust", "tags": ["a"]}, {"title": "Go"}], "next": null});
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
            "sort": {"$pattern": "^sal"}, "query": {"$pattern": "(?i)^(rust|go)$"}, "pay": {"$gt": 5}, "part": {"$gt": 0, "$lt": 1},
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
