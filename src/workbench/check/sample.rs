//! Making up arguments that fit a schema, and arguments that do not.

use serde_json::{Map, Value, json};
use url::Url;

const DEEPEST: usize = 6;

pub(super) struct Sample {
    pub(super) arguments: Map<String, Value>,
    /// Whether a value is our guess, such as an id, which the tool may rightly not know.
    pub(super) is_guess: bool,
}

struct Maker<'a> {
    root: &'a Value,
    page: Option<Url>,
    is_guess: bool,
}

/// The schema's own example, or else its required arguments. `None` if we cannot meet it.
pub(super) fn valid(schema: &Value, page: &str) -> Option<Sample> {
    let mut maker = Maker {
        root: schema,
        page: Url::parse(page).ok(),
        is_guess: false,
    };
    let value = maker.value("", schema, 0);
    let fits = jsonschema::validator_for(schema).ok()?.is_valid(&value);
    Some(Sample {
        arguments: value.as_object().filter(|_| fits)?.clone(),
        is_guess: maker.is_guess,
    })
}

/// `valid` with one argument of the wrong type, and with a required one left out.
pub(super) fn invalid(schema: &Value, valid: &Map<String, Value>) -> Vec<Map<String, Value>> {
    let Ok(validator) = jsonschema::validator_for(schema) else {
        return Vec::new();
    };
    let is_invalid =
        |arguments: &Map<String, Value>| !validator.is_valid(&arguments.clone().into());
    let mistyped =
        schema["properties"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, property)| {
                let wrong = if property["type"] == "object" {
                    json!("wrong")
                } else {
                    json!({"wrong": true})
                };
                valid
                    .clone()
                    .into_iter()
                    .chain([(name.clone(), wrong)])
                    .collect()
            });
    let lacking = valid.keys().map(|left_out| {
        valid
            .clone()
            .into_iter()
            .filter(|(name, _)| name != left_out)
            .collect()
    });
    mistyped
        .filter(is_invalid)
        .take(1)
        .chain(lacking.filter(is_invalid).take(1))
        .collect()
}

impl Maker<'_> {
    fn value(&mut self, name: &str, schema: &Value, depth: usize) -> Value {
        let given = [
            &schema["const"],
            &schema["examples"][0],
            &schema["default"],
            &schema["enum"][0],
        ];
        if let Some(given) = given.into_iter().find(|value| !value.is_null()) {
            return given.clone();
        }
        if depth > DEEPEST {
            return Value::Null;
        }
        let referred = schema["$ref"]
            .as_str()
            .and_then(|target| self.root.pointer(target.strip_prefix('#')?));
        let branch = ["anyOf", "oneOf", "allOf"]
            .into_iter()
            .find_map(|keyword| schema[keyword].get(0));
        if let Some(other) = referred.or(branch.filter(|_| schema["type"].is_null())) {
            return self.value(name, other, depth + 1);
        }
        match schema["type"].as_str().or(schema["type"][0].as_str()) {
            Some("object") => {
                let required = schema["required"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .filter_map(Value::as_str);
                required
                    .map(|name| {
                        (
                            name,
                            self.value(name, &schema["properties"][name], depth + 1),
                        )
                    })
                    .collect()
            }
            Some("array") => {
                let count = schema["minItems"].as_u64().unwrap_or(1).clamp(1, 3);
                (0..count)
                    .map(|_| self.value(name, &schema["items"], depth + 1))
                    .collect()
            }
            Some("boolean") => true.into(),
            Some("null") => Value::Null,
            Some("number" | "integer") => {
                self.is_guess = true;
                let above = schema["exclusiveMinimum"]
                    .as_f64()
                    .map(|bound| bound.floor() + 1.0);
                let number = schema["minimum"].as_f64().or(above).unwrap_or(1.0);
                let number = number.min(schema["maximum"].as_f64().unwrap_or(number));
                if number.fract() == 0.0 {
                    (number as i64).into()
                } else {
                    number.into()
                }
            }
            _ => self.text(name, schema).into(),
        }
    }

    fn text(&mut self, name: &str, schema: &Value) -> String {
        self.is_guess = true;
        match (schema["format"].as_str().unwrap_or(name), &self.page) {
            ("path", Some(page)) => page.path().into(),
            ("uri" | "url", Some(page)) => page.to_string(),
            ("email", _) => "someone@example.com".into(),
            ("date", _) => jiff::Timestamp::now()
                .to_string()
                .chars()
                .take("YYYY-MM-DD".len())
                .collect(),
            ("date-time", _) => jiff::Timestamp::now().to_string(),
            _ => {
                let length = schema["minLength"].as_u64().unwrap_or(0).clamp(4, 1000);
                let length = length.min(schema["maxLength"].as_u64().unwrap_or(length));
                "test".chars().cycle().take(length as usize).collect()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_meet_and_break_a_schema() {
        let schema = json!({
            "type": "object",
            "required": ["size", "tags", "path"],
            "properties": {
                "size": {"$ref": "#/$defs/size"},
                "tags": {"type": "array", "items": {"enum": ["a"]}},
                "path": {"type": "string"},
            },
            "$defs": {"size": {"type": "integer", "exclusiveMinimum": 4}},
        });
        let sample = valid(&schema, "https://site.example/here?x").unwrap();
        assert_eq!(
            Value::from(sample.arguments.clone()),
            json!({"size": 5, "tags": ["a"], "path": "/here"})
        );
        assert_eq!(invalid(&schema, &sample.arguments).len(), 2);
    }

    #[test]
    fn a_schema_that_cannot_be_met_gives_no_sample() {
        for property in [
            json!({"type": "string", "pattern": "^[0-9]{9}$"}),
            json!({"$ref": "#"}),
        ] {
            let schema =
                json!({"type": "object", "required": ["a"], "properties": {"a": property}});
            assert!(valid(&schema, "https://site.example/").is_none());
        }
    }
}
