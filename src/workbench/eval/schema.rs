//! A tool's schema in a form that model endpoints take. They refuse a whole request for one schema
//! that they dislike. A repair only loosens a schema, and the tool still checks its own arguments.

use serde_json::{Map, Value, json};

use crate::browser::as_parameters;
use crate::json::members;

/// Bounds the work, which references can double at each level.
const MOST_BRANCHES: usize = 200;
/// OpenAI refuses these at the top, and Anthropic the first three.
const REFUSED_AT_TOP: [&str; 7] = ["anyOf", "oneOf", "allOf", "not", "enum", "const", "$ref"];
const HOLDS_SCHEMAS_BY_NAME: [&str; 4] =
    ["properties", "patternProperties", "$defs", "definitions"];
/// Each holds one schema, or a list of them.
const HOLDS_SCHEMAS: [&str; 7] = [
    "items",
    "prefixItems",
    "additionalProperties",
    "anyOf",
    "oneOf",
    "allOf",
    "not",
];

pub(super) fn for_endpoint(schema: &Value) -> Value {
    let mut repaired = as_parameters(Some(schema));
    if REFUSED_AT_TOP.iter().any(|key| repaired.contains_key(*key)) {
        let mut branches_left = MOST_BRANCHES;
        let merged = Merged::of(schema, schema, &[], &mut branches_left);
        repaired.retain(|key, _| !REFUSED_AT_TOP.contains(&key.as_str()));
        merged.write_to(&mut repaired);
    }
    let mut repaired = Value::Object(repaired);
    give_arrays_items(&mut repaired);
    repaired
}

/// The arguments of a schema and of all its branches.
#[derive(Default)]
struct Merged {
    properties: Map<String, Value>,
    required: Vec<String>,
    /// What the merging loses, in words for the model.
    notes: Vec<String>,
}

impl Merged {
    /// `outer` has the schemas that led to this one, so that a circle of references ends.
    fn of(schema: &Value, root: &Value, outer: &[&Value], branches_left: &mut usize) -> Self {
        let is_circular = outer.iter().any(|each| std::ptr::eq(*each, schema));
        if is_circular || *branches_left == 0 {
            return Self::default();
        }
        *branches_left -= 1;
        let outer = [outer, &[schema]].concat();
        let own = as_parameters(Some(schema));
        let required = own.get("required").map_or(&[][..], members);
        let mut merged = Self {
            properties: own["properties"].as_object().cloned().unwrap_or_default(),
            required: required
                .iter()
                .filter_map(Value::as_str)
                .map(String::from)
                .collect(),
            notes: Vec::new(),
        };
        let referred = schema["$ref"]
            .as_str()
            .and_then(|address| root.pointer(address.strip_prefix('#')?));
        for part in referred.into_iter().chain(members(&schema["allOf"])) {
            merged.add(Self::of(part, root, &outer, branches_left));
        }
        for keyword in ["anyOf", "oneOf"] {
            let choices: Vec<Self> = members(&schema[keyword])
                .iter()
                .map(|choice| Self::of(choice, root, &outer, branches_left))
                .collect();
            merged.add(Self::either(&choices));
        }
        merged
    }

    /// Adds a part that must hold too. Of two values for one keyword, the earlier stays.
    fn add(&mut self, part: Self) {
        for (name, property) in part.properties {
            let known = self.properties.entry(name).or_insert_with(|| json!({}));
            if let (Value::Object(known), Value::Object(keywords)) = (known, property) {
                for (keyword, value) in keywords {
                    known.entry(keyword).or_insert(value);
                }
            }
        }
        for name in part.required {
            if !self.required.contains(&name) {
                self.required.push(name);
            }
        }
        self.notes.extend(part.notes);
    }

    /// Offers the arguments of every choice, and requires those that all of them require.
    fn either(choices: &[Self]) -> Self {
        let mut merged = Self::default();
        let Some(first) = choices.first() else {
            return merged;
        };
        for name in choices.iter().flat_map(|choice| choice.properties.keys()) {
            if !merged.properties.contains_key(name) {
                let property = property_of_any(name, choices);
                merged.properties.insert(name.clone(), property);
            }
        }
        merged.required.clone_from(&first.required);
        merged
            .required
            .retain(|name| choices.iter().all(|choice| choice.required.contains(name)));
        let each_needs_more = choices
            .iter()
            .all(|choice| choice.required.len() > merged.required.len());
        if each_needs_more {
            let sets: Vec<String> = choices
                .iter()
                .map(|choice| choice.required.join(" and "))
                .collect();
            merged.notes.push(format!("Give {}.", sets.join(", or ")));
        }
        merged
    }

    fn write_to(mut self, schema: &mut Map<String, Value>) {
        // Require only what is described: Gemini refuses any other name.
        self.required
            .retain(|name| self.properties.contains_key(name));
        schema.insert("properties".into(), self.properties.into());
        schema.insert("required".into(), self.required.into());
        if self.notes.is_empty() {
            return;
        }
        if let Some(Value::String(description)) = schema.get("description") {
            self.notes.insert(0, description.clone());
        }
        schema.insert("description".into(), self.notes.join(" ").into());
    }
}

/// Below the top, endpoints do take `anyOf`.
fn property_of_any(name: &str, choices: &[Merged]) -> Value {
    let mut forms: Vec<&Value> = Vec::new();
    for choice in choices {
        if let Some(form) = choice.properties.get(name)
            && !forms.contains(&form)
        {
            forms.push(form);
        }
    }
    match forms[..] {
        [only] => only.clone(),
        _ => json!({"anyOf": forms}),
    }
}

/// Follows only the keywords that hold schemas: a `default` or an `enum` may look like one.
fn give_arrays_items(schema: &mut Value) {
    if let Value::Array(schemas) = schema {
        schemas.iter_mut().for_each(give_arrays_items);
        return;
    }
    let is_array = schema["type"] == "array" || members(&schema["type"]).contains(&json!("array"));
    if is_array && !schema["items"].is_object() {
        schema["items"] = match members(&schema["items"]) {
            [] => json!({}),
            tuple => json!({"anyOf": tuple}),
        };
    }
    for keyword in HOLDS_SCHEMAS_BY_NAME {
        if let Some(Value::Object(schemas)) = schema.get_mut(keyword) {
            schemas.values_mut().for_each(give_arrays_items);
        }
    }
    for keyword in HOLDS_SCHEMAS {
        if let Some(inner) = schema.get_mut(keyword) {
            give_arrays_items(inner);
        }
    }
}
