//! A tool's `input`: JSON Schema 2020-12 without references, small enough to send to a model.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::document::{Document, is_true};
use super::keywords;
use super::request::{Argument, Place};
use super::security::withheld;
use super::shape::{Kind, Property, Shape, Shapes};
use super::text::{self, is_writable, listed};
use crate::workbench::check::definition::LONGEST_PARAMETER_DESCRIPTION;

/// Levels of properties that are described, counting the arguments as the first.
pub(super) const DEEPEST: usize = 5;
/// Deeper levels are described only while the schema stays within this many bytes of JSON.
const LARGEST_SCHEMA: usize = 8000;
const DEEPEST_LIST_OF_LISTS: usize = 3;
/// A longer default is not mentioned, since it would crowd out the description.
const LONGEST_DEFAULT_NOTE: usize = 50;

pub(super) struct Input {
    pub(super) properties: Map<String, Value>,
    pub(super) required: Vec<String>,
    pub(super) remarks: Vec<String>,
}

/// Describes as many levels as fit.
pub(super) fn input(document: &Document, arguments: &[Argument]) -> Input {
    let mut best = Writer::new(document, 1).finish(arguments);
    for depth in 2..=DEEPEST {
        if !best.has_more_levels {
            break;
        }
        let deeper = Writer::new(document, depth).finish(arguments);
        if !deeper.fits {
            break;
        }
        best = deeper;
    }
    best.input
}

struct Attempt {
    input: Input,
    has_more_levels: bool,
    fits: bool,
}

struct Writer<'a> {
    shapes: Shapes<'a>,
    depth: usize,
    /// The names that lead to the value in hand.
    trail: Vec<String>,
    /// The identities of the objects around it.
    ancestors: Vec<Vec<*const Value>>,
    too_deep: BTreeSet<String>,
    recursive: BTreeSet<String>,
    withheld: BTreeSet<String>,
}

impl<'a> Writer<'a> {
    fn new(document: &'a Document, depth: usize) -> Self {
        Self {
            shapes: Shapes::new(document),
            depth,
            trail: Vec::new(),
            ancestors: Vec::new(),
            too_deep: BTreeSet::new(),
            recursive: BTreeSet::new(),
            withheld: BTreeSet::new(),
        }
    }

    fn finish(mut self, arguments: &[Argument<'a>]) -> Attempt {
        let mut properties = Map::new();
        let mut required = Vec::new();
        for argument in arguments {
            let schema = self.argument(argument);
            if argument.is_required && schema.get("default").is_none() {
                required.push(argument.name.clone());
            }
            properties.insert(argument.name.clone(), schema);
        }
        let size = json!(properties).to_string().len();
        Attempt {
            has_more_levels: !self.too_deep.is_empty(),
            fits: size <= LARGEST_SCHEMA && !self.shapes.is_exhausted(),
            input: Input {
                properties,
                required,
                remarks: self.remarks(),
            },
        }
    }

    fn remarks(&self) -> Vec<String> {
        let too_deep = format!("Too deep or large to describe below level {}", self.depth);
        let groups = [
            (too_deep.as_str(), &self.too_deep),
            (
                "Described only down to where it holds itself",
                &self.recursive,
            ),
            ("Not offered, as a secret or a file", &self.withheld),
        ];
        let mut remarks = Vec::new();
        for (what, names) in groups {
            if !names.is_empty() {
                remarks.push(format!("{what}: {}.", listed(&Vec::from_iter(names))));
            }
        }
        let broken = self.shapes.broken_references();
        remarks.extend(broken.iter().map(|cause| super::request::unchecked(cause)));
        remarks
    }

    fn argument(&mut self, argument: &Argument<'a>) -> Value {
        self.trail = vec![argument.name.clone()];
        let mut schema = self.value(&argument.shape, 0);
        let is_sent_as_text = argument.place != Place::Body;
        if is_sent_as_text {
            assume_text(&mut schema);
        }
        let mut note = argument.note.to_owned();
        let default = argument.shape.variants.first();
        let default = default.and_then(|variant| keywords::sound_default(variant, &schema));
        if argument.is_required {
            let only_value = match schema["enum"].as_array().map(Vec::as_slice) {
                Some([only]) => Some(only.clone()),
                _ => None,
            };
            if let Some(default) = default.or(only_value) {
                schema["default"] = default;
            } else if argument.shape.is_nullable && !is_sent_as_text {
                schema = json!({"anyOf": [schema, {"type": "null"}]});
            }
        } else if let Some(default) = default {
            // Only mention it: a tool sends every `default`, which in a PATCH would overwrite
            // what the agent meant to leave alone.
            let mention = format!("Default: {default}.");
            if mention.len() <= LONGEST_DEFAULT_NOTE {
                note = text::sentences(&note, &mention);
            }
        }
        describe(&mut schema, argument.description, &argument.shape, &note);
        schema
    }

    /// `lists` counts the arrays that lead here since the last object.
    fn value(&mut self, shape: &Shape<'a>, lists: usize) -> Value {
        let mut choices: Vec<Value> = Vec::new();
        let scalars = shape.only(|kind| !kind.is_nested() && kind != Kind::File);
        for variant in &scalars.variants {
            add_choice(keywords::of_scalar(variant).into(), &mut choices);
        }
        if shape.may_be(Kind::Array) {
            choices.push(self.array(shape, lists));
        }
        if shape.may_be(Kind::Object) {
            choices.push(self.object(shape));
        }
        // Drop a choice that says nothing: beside others, it is a remark or a way to allow null.
        choices.retain(|choice| choice.get("type").is_some());
        match choices.len() {
            0 => json!({}),
            1 => choices.remove(0),
            _ => json!({"anyOf": choices}),
        }
    }

    fn array(&mut self, shape: &Shape<'a>, lists: usize) -> Value {
        let items = if lists < DEEPEST_LIST_OF_LISTS {
            self.value(&self.shapes.items(shape), lists + 1)
        } else {
            json!({})
        };
        let mut schema = Map::from_iter([("type".into(), "array".into()), ("items".into(), items)]);
        if let [only] = shape.only(|kind| kind == Kind::Array).variants.as_slice() {
            keywords::add_sizes(only, ["minItems", "maxItems"], &mut schema);
        }
        schema.into()
    }

    fn object(&mut self, shape: &Shape<'a>) -> Value {
        let mut schema = json!({"type": "object"});
        let identity = shape.identity();
        let has_content =
            shape.get("properties").is_object() || shape.get("additionalProperties").is_object();
        if !has_content {
            return schema;
        }
        if self.ancestors.contains(&identity) {
            self.recursive.insert(self.trail.join("."));
        } else if self.trail.len() >= self.depth {
            self.too_deep.insert(self.trail.join("."));
        } else {
            self.ancestors.push(identity);
            self.add_properties(shape, &mut schema);
            self.ancestors.pop();
        }
        schema
    }

    fn add_properties(&mut self, shape: &Shape<'a>, schema: &mut Value) {
        let parent = self.trail.last().cloned().unwrap_or_default();
        let properties = sendable_properties(&self.shapes, shape);
        let mut required = Vec::new();
        for property in &properties {
            self.trail.push(property.name.into());
            if withheld(&self.shapes, &parent, property.name, &property.shape).is_some() {
                self.withheld.insert(self.trail.join("."));
                // Close the object, so that the secret cannot be passed as an extra property.
                schema["additionalProperties"] = false.into();
            } else {
                let mut described = self.value(&property.shape, 0);
                describe(&mut described, "", &property.shape, "");
                schema["properties"][property.name] = described;
                if property.is_required {
                    required.push(property.name);
                }
            }
            self.trail.pop();
        }
        if !required.is_empty() {
            schema["required"] = required.into();
        }
        let extra = shape.get("additionalProperties");
        if properties.is_empty() && extra.is_object() {
            self.trail.push("*".into());
            schema["additionalProperties"] = self.value(&self.shapes.of(extra), 0);
            self.trail.pop();
        }
    }
}

/// Without those that only the API sets.
pub(super) fn sendable_properties<'a>(shapes: &Shapes<'a>, shape: &Shape<'a>) -> Vec<Property<'a>> {
    let mut properties = shapes.properties(shape);
    properties.retain(|it| !is_true(it.shape.get("readOnly")) && is_writable(it.name));
    properties
}

/// Keeps one choice of each type: two lists of values are joined, and other constraints dropped.
fn add_choice(choice: Value, choices: &mut Vec<Value>) {
    let Some(known) = choices.iter_mut().find(|it| it["type"] == choice["type"]) else {
        return choices.push(choice);
    };
    if *known == choice {
        return;
    }
    let known_values = known.get_mut("enum").and_then(Value::as_array_mut);
    match (known_values, choice["enum"].as_array()) {
        (Some(values), Some(more)) => {
            for value in more {
                if !values.contains(value) {
                    values.push(value.clone());
                }
            }
        }
        _ => *known = json!({"type": choice["type"]}),
    }
}

/// Gives a type to a value of none, since an address or a header holds only text.
fn assume_text(schema: &mut Value) {
    if let Some(items) = schema.get_mut("items") {
        assume_text(items);
    } else if *schema == json!({}) {
        schema["type"] = "string".into();
    }
}

/// Sets the description: `own`, or else the shape's, and then our `note`.
fn describe(schema: &mut Value, own: &str, shape: &Shape, note: &str) {
    let mut markup = own;
    if markup.trim().is_empty() {
        markup = shape.get("description").as_str().unwrap_or_default();
    }
    let separators = ". ".len();
    let room = LONGEST_PARAMETER_DESCRIPTION - note.chars().count() - separators;
    let description = text::sentences(&text::plain(markup, room), note);
    if !description.is_empty() {
        schema["description"] = description.into();
    }
}
