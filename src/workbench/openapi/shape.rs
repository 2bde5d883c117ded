//! One level of a schema, with `$ref` and `allOf` merged and `oneOf` and `anyOf` spread out.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::Value;

use super::document::{Document, entries, is_true};
use crate::json::members;

/// The work that one reading may take. References can multiply without end.
const MOST_STEPS: usize = 20_000;
const MOST_PARTS: usize = 64;
const MOST_VARIANTS: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    String,
    Integer,
    Number,
    Boolean,
    Array,
    Object,
    File,
    Null,
    Unknown,
}

impl Kind {
    fn named(name: &str) -> Self {
        match name.to_ascii_lowercase().as_str() {
            "string" => Self::String,
            "integer" | "int" | "long" => Self::Integer,
            "number" | "float" | "double" => Self::Number,
            "boolean" | "bool" => Self::Boolean,
            "array" => Self::Array,
            "object" => Self::Object,
            "file" => Self::File,
            "null" => Self::Null,
            _ => Self::Unknown,
        }
    }

    fn of_value(value: &Value) -> Self {
        match value {
            Value::String(_) => Self::String,
            Value::Number(_) => Self::Number,
            Value::Bool(_) => Self::Boolean,
            _ => Self::Unknown,
        }
    }

    /// Its `type` in JSON Schema, for the kinds that an argument can have.
    pub(super) fn type_name(self) -> Option<&'static str> {
        match self {
            Self::String => Some("string"),
            Self::Integer => Some("integer"),
            Self::Number => Some("number"),
            Self::Boolean => Some("boolean"),
            Self::Array => Some("array"),
            Self::Object => Some("object"),
            Self::File | Self::Null | Self::Unknown => None,
        }
    }

    pub(super) fn is_nested(self) -> bool {
        matches!(self, Self::Array | Self::Object)
    }
}

/// One form that a value may take: schema objects that all apply, the nearest first.
#[derive(Clone)]
pub(super) struct Variant<'a> {
    pub(super) kind: Kind,
    parts: Vec<&'a Value>,
}

impl<'a> Variant<'a> {
    /// Null for a missing keyword.
    pub(super) fn get(&self, keyword: &str) -> &'a Value {
        self.all(keyword).next().unwrap_or(&Value::Null)
    }

    pub(super) fn all(&self, keyword: &str) -> impl Iterator<Item = &'a Value> {
        self.parts.iter().filter_map(move |part| part.get(keyword))
    }

    fn stated_kinds(&self) -> Vec<Kind> {
        let names = match self.get("type") {
            Value::Array(names) => names.as_slice(),
            name => std::slice::from_ref(name),
        };
        let names = names.iter().take(MOST_VARIANTS).filter_map(Value::as_str);
        names.map(Kind::named).collect()
    }

    fn implied_kind(&self) -> Kind {
        let has = |keyword| !self.get(keyword).is_null();
        if has("properties") || has("additionalProperties") {
            Kind::Object
        } else if has("items") || has("prefixItems") {
            Kind::Array
        } else {
            let listed = members(self.get("enum")).first();
            Kind::of_value(listed.unwrap_or(self.get("const")))
        }
    }

    fn holds_bytes(&self) -> bool {
        let media_type = self.get("contentMediaType").as_str();
        let is_text = |it: &str| it.starts_with("text/") || super::document::allows_json(it);
        matches!(self.get("format").as_str(), Some("binary" | "file"))
            || media_type.is_some_and(|it| it.starts_with("image/") || !is_text(it))
    }
}

/// The forms that a value may take. Null is not among them.
#[derive(Clone, Default)]
pub(super) struct Shape<'a> {
    pub(super) variants: Vec<Variant<'a>>,
    pub(super) is_nullable: bool,
}

impl<'a> Shape<'a> {
    /// The keyword of the first variant that has it, or null.
    pub(super) fn get(&self, keyword: &str) -> &'a Value {
        let mut values = self.variants.iter().map(|variant| variant.get(keyword));
        values
            .find(|value| !value.is_null())
            .unwrap_or(&Value::Null)
    }

    pub(super) fn is(&self, kind: Kind) -> bool {
        !self.variants.is_empty() && self.variants.iter().all(|variant| variant.kind == kind)
    }

    pub(super) fn may_be(&self, kind: Kind) -> bool {
        self.variants.iter().any(|variant| variant.kind == kind)
    }

    pub(super) fn is_nested(&self) -> bool {
        self.may_be(Kind::Array) || self.may_be(Kind::Object)
    }

    pub(super) fn only(&self, is_wanted: impl Fn(Kind) -> bool) -> Self {
        let mut narrowed = self.clone();
        narrowed.variants.retain(|variant| is_wanted(variant.kind));
        narrowed
    }

    /// The same for two shapes just if they have their properties and items from the same places.
    pub(super) fn identity(&self) -> Vec<*const Value> {
        let sources = self.variants.iter().flat_map(|variant| {
            let properties = variant.all("properties");
            properties
                .chain(variant.all("items"))
                .chain(variant.all("additionalProperties"))
        });
        sources.map(std::ptr::from_ref).collect()
    }
}

pub(super) struct Property<'a> {
    pub(super) name: &'a str,
    pub(super) shape: Shape<'a>,
    pub(super) is_required: bool,
}

/// Reads schemas within a budget. Once that is spent, every shape is unknown.
pub(super) struct Shapes<'a> {
    document: &'a Document,
    steps: Cell<usize>,
    broken_references: RefCell<BTreeSet<String>>,
}

impl<'a> Shapes<'a> {
    pub(super) fn new(document: &'a Document) -> Self {
        Self {
            document,
            steps: Cell::new(0),
            broken_references: RefCell::default(),
        }
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.steps.get() > MOST_STEPS
    }

    fn step(&self) -> bool {
        self.steps.set(self.steps.get() + 1);
        !self.is_exhausted()
    }

    /// A sentence for each `$ref` that could not be followed.
    pub(super) fn broken_references(&self) -> BTreeSet<String> {
        self.broken_references.borrow().clone()
    }

    pub(super) fn of(&self, schema: &'a Value) -> Shape<'a> {
        self.of_all(&[schema])
    }

    fn of_all(&self, schemas: &[&'a Value]) -> Shape<'a> {
        let mut parts = Vec::new();
        for schema in schemas {
            self.gather(schema, &mut parts);
        }
        let mut shape = Shape::default();
        self.spread(parts, 0, &mut shape);
        shape
    }

    /// Adds `schema` and all that it includes, each once, which also ends a circle.
    fn gather(&self, schema: &'a Value, parts: &mut Vec<&'a Value>) {
        let is_new = !parts.iter().any(|part| std::ptr::eq(*part, schema));
        if !self.step() || !schema.is_object() || !is_new {
            return;
        }
        if parts.len() >= MOST_PARTS {
            let cause = format!("its $ref and allOf lead to more than {MOST_PARTS} schemas");
            self.broken_references.borrow_mut().insert(cause);
            return;
        }
        parts.push(schema);
        if let Some(reference) = schema["$ref"].as_str() {
            match self.document.look_up(reference) {
                Ok(target) => self.gather(target, parts),
                Err(cause) => {
                    self.broken_references.borrow_mut().insert(cause);
                }
            }
        }
        for included in members(&schema["allOf"]).iter().take(MOST_PARTS) {
            self.gather(included, parts);
        }
    }

    /// Adds a variant for each way to choose among the alternatives of `parts[settled..]`.
    fn spread(&self, parts: Vec<&'a Value>, settled: usize, shape: &mut Shape<'a>) {
        let alternatives_of =
            |part: &'a Value| members(part.get("oneOf").unwrap_or(&part["anyOf"]));
        let open = (settled..parts.len()).find(|at| !alternatives_of(parts[*at]).is_empty());
        let Some(open) = open else {
            return add_variants(parts, shape);
        };
        for alternative in alternatives_of(parts[open]) {
            if shape.variants.len() >= MOST_VARIANTS || !self.step() {
                return;
            }
            let mut chosen = parts.clone();
            self.gather(alternative, &mut chosen);
            self.spread(chosen, open + 1, shape);
        }
    }

    /// What the arrays among the variants hold.
    pub(super) fn items(&self, shape: &Shape<'a>) -> Shape<'a> {
        let mut items = Shape::default();
        for variant in &shape.only(|kind| kind == Kind::Array).variants {
            // Take a tuple for a list of any of its members, since providers know no tuples.
            let tuple = members(variant.get("prefixItems")).iter();
            let first_members = tuple.chain(members(variant.get("items")));
            let mut choices: Vec<Vec<&Value>> = first_members
                .take(MOST_VARIANTS)
                .map(|it| vec![it])
                .collect();
            if choices.is_empty() {
                choices.push(variant.all("items").collect());
            }
            for schemas in choices {
                items.variants.extend(self.of_all(&schemas).variants);
            }
        }
        items.variants.truncate(MOST_VARIANTS);
        items
    }

    /// The properties of all the objects among the variants. One is required if all require it.
    pub(super) fn properties(&self, shape: &Shape<'a>) -> Vec<Property<'a>> {
        let objects = shape.only(|kind| kind == Kind::Object).variants;
        let mut properties: Vec<Property> = Vec::new();
        let mut positions = HashMap::new();
        let mut demands: HashMap<&str, usize> = HashMap::new();
        let mut read = HashSet::new();
        for object in &objects {
            let lists = object.all("required").flat_map(members);
            let names = lists.filter_map(Value::as_str).take_while(|_| self.step());
            for name in names.collect::<HashSet<_>>() {
                *demands.entry(name).or_default() += 1;
            }
            for (name, schemas) in self.declarations(object) {
                let places: Vec<_> = schemas.iter().map(|it| std::ptr::from_ref(*it)).collect();
                if !read.insert(places) {
                    continue;
                }
                let position = *positions.entry(name).or_insert(properties.len());
                let found = self.of_all(&schemas);
                if let Some(known) = properties.get_mut(position) {
                    known.shape.variants.extend(found.variants);
                    known.shape.variants.truncate(MOST_VARIANTS);
                } else {
                    properties.push(Property {
                        name,
                        shape: found,
                        is_required: false,
                    });
                }
            }
        }
        for property in &mut properties {
            property.is_required = demands.get(property.name) == Some(&objects.len());
        }
        properties
    }

    /// Each property's name, with every schema that the parts of `object` give it.
    fn declarations(&self, object: &Variant<'a>) -> Vec<(&'a str, Vec<&'a Value>)> {
        let mut declarations: Vec<(&str, Vec<&Value>)> = Vec::new();
        let mut positions = HashMap::new();
        for (name, schema) in object.all("properties").flat_map(entries) {
            if !self.step() {
                break;
            }
            // The schema `false` forbids its property.
            if *schema == false {
                continue;
            }
            let position = *positions.entry(name).or_insert(declarations.len());
            match declarations.get_mut(position) {
                Some((_, schemas)) => schemas.push(schema),
                None => declarations.push((name, vec![schema])),
            }
        }
        declarations
    }
}

/// Adds one variant for each type that `parts` allow.
fn add_variants<'a>(parts: Vec<&'a Value>, shape: &mut Shape<'a>) {
    let variant = Variant {
        kind: Kind::Unknown,
        parts,
    };
    shape.is_nullable |= is_true(variant.get("nullable")) || is_true(variant.get("x-nullable"));
    let mut kinds = variant.stated_kinds();
    if kinds.is_empty() {
        kinds.push(variant.implied_kind());
    }
    for mut kind in kinds {
        if matches!(kind, Kind::String | Kind::Unknown) && variant.holds_bytes() {
            kind = Kind::File;
        }
        if kind == Kind::Null {
            shape.is_nullable = true;
        } else {
            let parts = variant.parts.clone();
            shape.variants.push(Variant { kind, parts });
        }
    }
}
