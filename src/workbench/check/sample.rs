//! Making up arguments that fit a schema, and arguments that do not.

use serde_json::{Map, Value, json};
use url::Url;

/// Ends the descent into a schema that refers to itself.
const DEEPEST: usize = 6;
const MOST_ITEMS: u64 = 3;
const FILLER: &str = "test";
const LONGEST_TEXT: u64 = 1000;

pub(super) struct Sample {
    pub(super) arguments: Map<String, Value>,
    /// Whether a value is our guess, such as an id, which the tool may rightly not know.
    pub(super) is_guess: bool,
}

struct Sampler<'a> {
    root: &'a Value,
    page: Option<Url>,
    is_guess: bool,
}

/// The schema's own example, or else its required arguments. `None` if we cannot meet it.
pub(super) fn valid(schema: &Value, page: &str) -> Option<Sample> {
    let mut sampler = Sampler {
        root: schema,
        page: Url::parse(page).ok(),
        is_guess: false,
    };
    let value = sampler.value("", schema, 0);
    if !jsonschema::validator_for(schema).ok()?.is_valid(&value) {
        return None;
    }
    Some(Sample {
        arguments: value.as_object()?.clone(),
        is_guess: sampler.is_guess,
    })
}

/// `valid` with one argument of the wrong type, and with a required one left out.
pub(super) fn invalid(schema: &Value, valid: &Map<String, Value>) -> Vec<Map<String, Value>> {
    let Ok(validator) = jsonschema::validator_for(schema) else {
        return Vec::new();
    };
    let is_invalid =
        |arguments: &Map<String, Value>| !validator.is_valid(&arguments.clone().into());
    let properties = schema["properties"].as_object().into_iter().flatten();
    let mistyped = properties
        .map(|(name, property)| with_wrong_type(valid, name, property))
        .find(is_invalid);
    let lacking = valid
        .keys()
        .map(|name| without(valid, name))
        .find(is_invalid);
    [mistyped, lacking].into_iter().flatten().collect()
}

fn with_wrong_type(valid: &Map<String, Value>, name: &str, property: &Value) -> Map<String, Value> {
    let wrong = if property["type"] == "object" {
        json!("wrong")
    } else {
        json!({"wrong": true})
    };
    let mut arguments = valid.clone();
    arguments.insert(name.into(), wrong);
    arguments
}

fn without(valid: &Map<String, Value>, name: &str) -> Map<String, Value> {
    let mut arguments = valid.clone();
    arguments.shift_remove(name);
    arguments
}

impl Sampler<'_> {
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
        if let Some(referred) = referred {
            return self.value(name, referred, depth + 1);
        }
        let first_branch = ["anyOf", "oneOf", "allOf"]
            .into_iter()
            .find_map(|keyword| schema[keyword].get(0));
        if schema["type"].is_null()
            && let Some(branch) = first_branch
        {
            return self.value(name, branch, depth + 1);
        }
        match schema["type"].as_str().or(schema["type"][0].as_str()) {
            Some("object") => self.object(schema, depth),
            Some("array") => {
                let count = schema["minItems"]
                    .as_u64()
                    .unwrap_or(1)
                    .clamp(1, MOST_ITEMS);
                (0..count)
                    .map(|_| self.value(name, &schema["items"], depth + 1))
                    .collect()
            }
            Some("boolean") => true.into(),
            Some("null") => Value::Null,
            Some("number" | "integer") => self.number(schema),
            _ => self.text(name, schema).into(),
        }
    }

    fn object(&mut self, schema: &Value, depth: usize) -> Value {
        let mut fields = Map::new();
        let required = schema["required"].as_array().into_iter().flatten();
        for name in required.filter_map(Value::as_str) {
            let value = self.value(name, &schema["properties"][name], depth + 1);
            fields.insert(name.into(), value);
        }
        fields.into()
    }

    fn number(&mut self, schema: &Value) -> Value {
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

    /// Without a `format`, the argument's name says what kind of text it takes.
    fn text(&mut self, name: &str, schema: &Value) -> String {
        self.is_guess = true;
        match (schema["format"].as_str().unwrap_or(name), &self.page) {
            ("path", Some(page)) => page.path().into(),
            ("uri" | "url", Some(page)) => page.to_string(),
            ("email", _) => "someone@example.com".into(),
            ("date", _) => jiff::Timestamp::now().strftime("%Y-%m-%d").to_string(),
            ("date-time", _) => jiff::Timestamp::now().to_string(),
            _ => {
                let length = schema["minLength"].as_u64().unwrap_or(0);
                let length = length.clamp(FILLER.len() as u64, LONGEST_TEXT);
                let length = length.min(schema["maxLength"].as_u64().unwrap_or(length));
                FILLER.chars().cycle().take(length as usize).collect()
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
