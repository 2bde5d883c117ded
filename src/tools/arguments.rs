//! Checking a call's arguments against its schema, with errors that say what to send instead.

use jsonschema::error::{TypeKind, ValidationErrorKind};
use jsonschema::{JsonType, ValidationError, Validator};
use serde_json::{Map, Value};

use super::error::{ToolError, quoted};
use crate::index::keys::comparable;

/// An error names at most this many, to stay short.
const MOST_PROBLEMS: usize = 3;
/// With any of these a schema may allow names that its `properties` do not list.
const OPENING_KEYWORDS: [&str; 9] = [
    "additionalProperties",
    "unevaluatedProperties",
    "patternProperties",
    "allOf",
    "anyOf",
    "oneOf",
    "if",
    "dependentSchemas",
    "$ref",
];

pub(crate) struct Schema {
    pub(super) json: Value,
    validator: Validator,
    /// The validator alone judges an argument that `properties` does not list.
    is_open: bool,
}

/// Arguments that have passed their schema.
#[derive(Debug, Clone)]
pub(crate) struct Arguments(pub(crate) Map<String, Value>);

impl Arguments {
    pub(super) fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str()
    }

    pub(super) fn number(&self, name: &str) -> Option<f64> {
        self.0.get(name)?.as_f64()
    }
}

impl Schema {
    pub(crate) fn new(json: Value) -> Result<Self, ValidationError<'static>> {
        Ok(Self {
            validator: jsonschema::validator_for(&json)?,
            json,
            is_open: false,
        })
    }

    /// Judges formats and unknown arguments as the tab does, where the owner's other tools run.
    pub(super) fn of_owner(json: Value) -> Result<Self, ValidationError<'static>> {
        let options = jsonschema::options().should_validate_formats(true);
        let opens = |keyword: &&str| json.get(keyword).is_some_and(|value| value != false);
        Ok(Self {
            validator: options.build(&json)?,
            is_open: OPENING_KEYWORDS.iter().any(opens),
            json,
        })
    }

    pub(crate) fn check(&self, arguments: Value) -> Result<Arguments, ToolError> {
        let mut given = match arguments {
            Value::Object(given) => given,
            other => {
                return Err(ToolError::invalid_argument(format!(
                    "the arguments must be a JSON object, got {}",
                    quoted(other)
                )));
            }
        };
        let no_properties = Map::new();
        let known = self.json["properties"]
            .as_object()
            .unwrap_or(&no_properties);
        if !self.is_open {
            refuse_unknown(&given, known)?;
        }
        // Take null as left out, since models send it for an argument that they do not want.
        given.retain(|_, value| !value.is_null());
        for (name, value) in &mut given {
            if let Some(choice) = respelled_choice(value, &self.json["properties"][name]) {
                *value = choice.clone();
            }
        }
        let whole = Value::Object(given);
        let problems: Vec<String> = self
            .validator
            .iter_errors(&whole)
            .take(MOST_PROBLEMS)
            .map(|error| describe(&error))
            .collect();
        match whole {
            Value::Object(given) if problems.is_empty() => Ok(Arguments(given)),
            _ => Err(ToolError::invalid_argument(problems.join("; "))),
        }
    }
}

fn refuse_unknown(given: &Map<String, Value>, known: &Map<String, Value>) -> Result<(), ToolError> {
    let Some(unknown) = given.keys().find(|name| !known.contains_key(*name)) else {
        return Ok(());
    };
    let names: Vec<&str> = known.keys().map(String::as_str).collect();
    let advice = if names.is_empty() {
        "this tool takes none".into()
    } else {
        format!("use {}", names.join(", "))
    };
    let message = format!("unknown argument {}; {advice}", quoted(unknown.as_str()));
    Err(ToolError::invalid_argument(message))
}

/// The choice in the schema's `enum` that `value` spells another way, as `full-time` does
/// `FULL_TIME`.
fn respelled_choice<'a>(value: &Value, schema: &'a Value) -> Option<&'a Value> {
    let choices = schema["enum"].as_array()?;
    if choices.contains(value) {
        return None;
    }
    let wanted = comparable(value.as_str()?);
    choices.iter().find(|choice| {
        choice
            .as_str()
            .is_some_and(|choice| comparable(choice) == wanted)
    })
}

fn describe(error: &ValidationError<'_>) -> String {
    let name = error
        .instance_path()
        .as_str()
        .trim_start_matches('/')
        .replace('/', ".");
    let expected = match error.kind() {
        ValidationErrorKind::Required { property } => {
            let dot = if name.is_empty() { "" } else { "." };
            return format!(
                "{name}{dot}{} is required",
                property.as_str().unwrap_or_default()
            );
        }
        ValidationErrorKind::Type {
            kind: TypeKind::Single(kind),
        } => match kind.to_string().as_str() {
            "boolean" => "true or false".into(),
            kind if kind.starts_with(['a', 'i', 'o']) => format!("an {kind}"),
            kind => format!("a {kind}"),
        },
        ValidationErrorKind::Type {
            kind: TypeKind::Multiple(kinds),
        } if kinds.iter().count() == 2
            && kinds.contains(JsonType::String)
            && kinds.contains(JsonType::Array) =>
        {
            "a string or an array".into()
        }
        ValidationErrorKind::Enum { options } => {
            one_of(options.as_array().into_iter().flatten().map(|option| {
                option
                    .as_str()
                    .map_or_else(|| option.to_string(), String::from)
            }))
        }
        ValidationErrorKind::Minimum { limit } => format!("at least {limit}"),
        ValidationErrorKind::Maximum { limit } => format!("at most {limit}"),
        ValidationErrorKind::MaxLength { limit } => format!("at most {limit} characters long"),
        _ => return format!("{name}: {}", error.masked()),
    };
    format!(
        "{name} must be {expected}, got {}",
        quoted(error.instance().clone().into_owned())
    )
}

pub(super) fn one_of(choices: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let choices: Vec<String> = choices
        .into_iter()
        .map(|choice| Value::from(choice.as_ref()).to_string())
        .collect();
    format!("one of {}", choices.join(", "))
}
