//! The arguments that go in the path, the query and the headers.

use std::collections::HashMap;

use serde_json::Value;

use super::document::{Document, Resolved, entries, is_true};
use super::operation::Operation;
use super::path::{Template, bare_name};
use super::request::{Argument, Draft, Place};
use super::schema::sendable_properties;
use super::security::{Withheld, is_scheme_parameter};
use super::shape::{Kind, Shape};
use super::text::quoted;
use crate::config::{HeaderText, RequestHeader};
use crate::json::members;

const MOST_PARAMETERS: usize = 2000;
/// OpenAPI says to ignore a parameter for these.
const IGNORED_HEADERS: [&str; 2] = ["accept", "content-type"];

/// The path's parameters and the operation's, which replace those of the same name and place.
pub(super) fn declared<'a>(
    document: &'a Document,
    operation: &Operation<'a>,
) -> Result<Vec<Resolved<'a>>, String> {
    let shared = members(operation.path_item.get("parameters"));
    let own = members(&operation.fields["parameters"]);
    if shared.len() + own.len() > MOST_PARAMETERS {
        return Err(format!("it has more than {MOST_PARAMETERS} parameters"));
    }
    let mut parameters = Vec::new();
    let mut positions = HashMap::new();
    for parameter in shared.iter().chain(own) {
        let parameter = document.resolve(parameter)?;
        let location = parameter.text("in");
        let mut name = name_of(&parameter);
        if location == "header" {
            name.make_ascii_lowercase();
        }
        let position = *positions
            .entry((location, name))
            .or_insert(parameters.len());
        match parameters.get_mut(position) {
            Some(replaced) => *replaced = parameter,
            None => parameters.push(parameter),
        }
    }
    Ok(parameters)
}

fn name_of(parameter: &Resolved) -> String {
    match parameter.get("name") {
        Value::Number(number) => number.to_string(),
        name => name.as_str().unwrap_or_default().trim().into(),
    }
}

pub(super) fn add<'a>(
    draft: &mut Draft<'a>,
    declared: &[Resolved<'a>],
    template: &Template,
) -> Result<(), String> {
    let placeholders = template.placeholders();
    let find = |location: &str, name: &str| {
        let mut there = declared.iter().filter(|it| it.text("in") == location);
        there.find(|it| bare_name(&name_of(it)) == name)
    };
    for name in &placeholders {
        add_placeholder(draft, name, find("path", name).or(find("query", name)))?;
    }
    for parameter in declared {
        let name = name_of(parameter);
        let location = parameter.text("in");
        let is_placeholder = placeholders.contains(&name) && find("path", &name).is_none();
        match location {
            "cookie" => draft.do_without(&name, "a cookie, which only the browser sets"),
            _ if is_scheme_parameter(draft.document, location, &name) => {
                draft.do_without(&name, Withheld::Credential.noun());
            }
            "query" if !is_placeholder => add_field(draft, parameter, Place::Query)?,
            "header" => add_header(draft, parameter)?,
            _ => {}
        }
    }
    Ok(())
}

fn argument<'a>(draft: &Draft<'a>, parameter: &Resolved<'a>, place: Place) -> Argument<'a> {
    let content = entries(parameter.get("content")).next();
    let schema = match (parameter.get("schema"), content) {
        (Value::Null, Some((_, media))) => &media["schema"],
        // In 2.0 the parameter is its own schema.
        (Value::Null, None) => parameter.target(),
        (schema, _) => schema,
    };
    let shape = draft.shapes.of(schema);
    let is_required = is_true(parameter.get("required"));
    Argument {
        description: parameter.text("description"),
        ..Argument::new(&name_of(parameter), place, shape, is_required)
    }
}

/// A placeholder that the document does not declare is taken for text.
fn add_placeholder<'a>(
    draft: &mut Draft<'a>,
    name: &str,
    parameter: Option<&Resolved<'a>>,
) -> Result<(), String> {
    let mut placeholder = Argument::new(name, Place::Path, Shape::default(), true);
    if let Some(parameter) = parameter {
        if let style @ ("label" | "matrix") = parameter.text("style") {
            return Err(format!(
                "its path has {} in the {style} style",
                quoted(name)
            ));
        }
        let declared = argument(draft, parameter, Place::Path);
        placeholder.description = declared.description;
        placeholder.shape = flat(draft, &declared.shape);
        if placeholder.shape.may_be(Kind::Array) {
            placeholder.separator = Some(",");
        }
    }
    draft.offer(placeholder)
}

fn add_header<'a>(draft: &mut Draft<'a>, parameter: &Resolved<'a>) -> Result<(), String> {
    let mut header = argument(draft, parameter, Place::Header);
    let name = header.wire_name.to_ascii_lowercase();
    if IGNORED_HEADERS.contains(&name.as_str()) {
        return Ok(());
    }
    // Go on even if it is required, since the browser sets most such headers itself.
    if RequestHeader::try_from(name.clone()).is_err() {
        draft.do_without(&header.wire_name, "a header that a script cannot set");
        return Ok(());
    }
    // In a header, any token is a credential.
    if name.ends_with("token") {
        draft.do_without(&header.wire_name, Withheld::Credential.noun());
        return Ok(());
    }
    if let [Value::String(only)] = members(header.shape.get("enum"))
        && header.is_required
        && HeaderText::try_from(only.clone()).is_ok()
    {
        draft.request.headers.insert(header.wire_name, only.clone());
        return Ok(());
    }
    header.shape = flat(draft, &header.shape);
    if header.shape.may_be(Kind::Array) {
        header.separator = Some(",");
    }
    draft.offer(header)
}

/// Adds a parameter that is sent as `name=value`.
pub(super) fn add_field<'a>(
    draft: &mut Draft<'a>,
    parameter: &Resolved<'a>,
    place: Place,
) -> Result<(), String> {
    let mut field = argument(draft, parameter, place);
    if parameter.get("content").is_object() {
        // Ask for a list as text, since a tool would send each of its items apart.
        if field.shape.may_be(Kind::Array) {
            field.shape = Shape::default();
            field.note = "A JSON array, as text.";
        }
        return draft.offer(field);
    }
    let style = if draft.document.is_swagger {
        Style::of_swagger(parameter.text("collectionFormat"))
    } else {
        Style::of(parameter.text("style"), parameter.get("explode"))
    };
    add_styled(draft, field, style)
}

/// How a list or an object is written in a query or a form.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    /// `tag=a&tag=b`, and an object's properties under their own names.
    Exploded,
    /// `tag=a,b`.
    Joined(&'static str),
    /// `tag[]=a&tag[]=b`, and `filter[state]=open`.
    Bracketed,
}

impl Style {
    pub(super) fn of(style: &str, explode: &Value) -> Self {
        match style {
            "deepObject" => Self::Bracketed,
            _ if is_true(explode) => Self::Exploded,
            "spaceDelimited" => Self::Joined(" "),
            "pipeDelimited" => Self::Joined("|"),
            _ if *explode == false => Self::Joined(","),
            _ => Self::Exploded,
        }
    }

    fn of_swagger(collection_format: &str) -> Self {
        match collection_format {
            "multi" => Self::Exploded,
            "ssv" => Self::Joined(" "),
            "tsv" => Self::Joined("\t"),
            "pipes" => Self::Joined("|"),
            _ => Self::Joined(","),
        }
    }
}

/// Adds a field of a query or a form. An object becomes one argument for each property.
pub(super) fn add_styled<'a>(
    draft: &mut Draft<'a>,
    field: Argument<'a>,
    style: Style,
) -> Result<(), String> {
    if !field.shape.is(Kind::Object) {
        return add_flat(draft, field, style);
    }
    let properties = sendable_properties(&draft.shapes, &field.shape);
    match style {
        Style::Joined(_) => return draft.leave_out(&field, "an object written as a list"),
        Style::Bracketed if properties.is_empty() => {
            return draft.leave_out(&field, "a deepObject without named properties");
        }
        Style::Exploded if properties.is_empty() => {
            return draft.leave_out(&field, "an object without named properties");
        }
        _ => {}
    }
    for property in properties {
        let name = match style {
            Style::Bracketed => format!("{}[{}]", field.wire_name, property.name),
            _ => property.name.into(),
        };
        let is_required = field.is_required && property.is_required;
        let part = Argument::new(&name, field.place, property.shape, is_required);
        add_flat(draft, part, style)?;
    }
    Ok(())
}

/// The forms of a value that can be written as text: a single value, or a list of those.
fn flat<'a>(draft: &Draft<'a>, shape: &Shape<'a>) -> Shape<'a> {
    let has_flat_items = !draft.shapes.items(shape).is_nested();
    shape.only(|kind| match kind {
        Kind::Array => has_flat_items,
        _ => kind != Kind::Object,
    })
}

fn add_flat<'a>(
    draft: &mut Draft<'a>,
    mut field: Argument<'a>,
    style: Style,
) -> Result<(), String> {
    let flat = flat(draft, &field.shape);
    if flat.variants.is_empty() && field.shape.is_nested() {
        return draft.leave_out(&field, "nested too deeply for a query or form");
    }
    field.shape = flat;
    if field.shape.may_be(Kind::Array) {
        match style {
            Style::Joined(separator) => field.separator = Some(separator),
            Style::Bracketed if !field.wire_name.ends_with("[]") => field.wire_name += "[]",
            _ => {}
        }
    }
    // Keep the first of two fields of one name, as spread objects may give.
    let mut known = draft.request.arguments.iter();
    if known.any(|it| it.place == field.place && it.wire_name == field.wire_name) {
        return Ok(());
    }
    draft.offer(field)
}
