//! The arguments that go in the request's body.

use serde_json::Value;

use super::document::{Resolved, allows_json, entries, essence, is_true};
use super::operation::Operation;
use super::parameters::{Style, add_field, add_styled};
use super::request::{Argument, Draft, Place};
use super::schema::sendable_properties;
use super::shape::{Kind, Shape};
use super::text::listed;
use crate::config::HeaderText;
use crate::json::members;

const JSON: &str = "application/json";
const FORM: &str = "application/x-www-form-urlencoded";
const MULTIPART: &str = "multipart/form-data";

/// A body as either version of OpenAPI declares it.
struct Body<'a> {
    /// Each media type, with the object that has its `schema`.
    content: Vec<(&'a str, &'a Value)>,
    description: &'a str,
    is_required: bool,
}

pub(super) fn add<'a>(
    draft: &mut Draft<'a>,
    operation: &Operation<'a>,
    parameters: &[Resolved<'a>],
) -> Result<(), String> {
    let fields: Vec<_> = parameters
        .iter()
        .filter(|it| it.text("in") == "formData")
        .collect();
    let body = declared(draft, operation, parameters)?;
    if operation.is_get() {
        let needs_field = fields.iter().any(|field| is_true(field.get("required")));
        if needs_field || body.as_ref().is_some_and(|body| body.is_required) {
            return Err("it needs a body, which a browser cannot send with GET".into());
        }
        if body.is_some() || !fields.is_empty() {
            let remark = "Its optional body is left out: a browser cannot send one with GET.";
            draft.request.remarks.push(remark.into());
        }
        return Ok(());
    }
    if let Some(body) = body {
        return add_body(draft, &body);
    }
    if fields.is_empty() {
        return Ok(());
    }
    let accepted: Vec<String> = consumed(draft, operation)
        .into_iter()
        .map(essence)
        .collect();
    let accepts = |media_type: &str| accepted.iter().any(|it| it == media_type);
    let is_multipart = accepts(MULTIPART) && !accepts(FORM);
    draft.request.encoding = Some(if is_multipart { "multipart" } else { "form" });
    for field in fields {
        add_field(draft, field, Place::Body)?;
    }
    refuse_emptied(draft)
}

/// The media types of a 2.0 operation's body.
fn consumed<'a>(draft: &Draft<'a>, operation: &Operation<'a>) -> Vec<&'a str> {
    let own = operation.fields.get("consumes");
    let listed = members(own.unwrap_or(&draft.document.root()["consumes"]));
    listed.iter().filter_map(Value::as_str).collect()
}

fn declared<'a>(
    draft: &Draft<'a>,
    operation: &Operation<'a>,
    parameters: &[Resolved<'a>],
) -> Result<Option<Body<'a>>, String> {
    let (holder, content) = match parameters.iter().rfind(|it| it.text("in") == "body") {
        Some(parameter) => {
            let mut media_types = consumed(draft, operation);
            if media_types.is_empty() {
                media_types.push(JSON);
            }
            let content = media_types.into_iter().map(|it| (it, parameter.target()));
            (parameter.clone(), content.collect::<Vec<_>>())
        }
        None => {
            let body = draft.document.resolve(&operation.fields["requestBody"])?;
            let content = entries(body.get("content")).collect();
            (body, content)
        }
    };
    if content.is_empty() {
        return Ok(None);
    }
    Ok(Some(Body {
        content,
        description: holder.text("description"),
        is_required: is_true(holder.get("required")),
    }))
}

fn add_body<'a>(draft: &mut Draft<'a>, body: &Body<'a>) -> Result<(), String> {
    let find = |wanted: &str| body.content.iter().find(|(it, _)| essence(it) == wanted);
    let like_json = body.content.iter().find(|(it, _)| allows_json(it));
    if let Some((media_type, media)) = find(JSON).or(like_json) {
        let has_own_type = essence(media_type).ends_with("+json") && !media_type.contains('*');
        if has_own_type && HeaderText::try_from(media_type.to_string()).is_ok() {
            let headers = &mut draft.request.headers;
            headers.insert("Content-Type".into(), media_type.trim().into());
        }
        let shape = draft.shapes.of(&media["schema"]);
        return add_json(draft, body, shape);
    }
    if let Some((_, media)) = find(FORM) {
        return add_form(draft, media, "form");
    }
    if let Some((_, media)) = find(MULTIPART) {
        return add_form(draft, media, "multipart");
    }
    let media_types: Vec<&str> = body.content.iter().map(|(it, _)| *it).collect();
    Err(format!(
        "its body is {}, and a tool sends only JSON or a form without files",
        listed(&media_types)
    ))
}

fn add_json<'a>(draft: &mut Draft<'a>, body: &Body<'a>, shape: Shape<'a>) -> Result<(), String> {
    if shape.is(Kind::File) {
        return Err("its body is a file upload".into());
    }
    let objects = shape.only(|kind| kind == Kind::Object);
    if entries(objects.get("properties")).next().is_none() {
        return draft.offer(Argument {
            description: body.description,
            is_whole_body: true,
            ..Argument::new("body", Place::Body, shape, body.is_required)
        });
    }
    if objects.variants.len() > 1 {
        let remark = "The body has several forms, whose properties are offered together.";
        draft.request.remarks.push(remark.into());
    }
    let properties = sendable_properties(&draft.shapes, &objects);
    if properties.is_empty() {
        return Ok(());
    }
    for property in properties {
        let field = Argument::new(
            property.name,
            Place::Body,
            property.shape,
            property.is_required,
        );
        draft.offer(field)?;
    }
    refuse_emptied(draft)
}

fn add_form<'a>(
    draft: &mut Draft<'a>,
    media: &'a Value,
    encoding: &'static str,
) -> Result<(), String> {
    draft.request.encoding = Some(encoding);
    let shape = draft.shapes.of(&media["schema"]);
    let properties = sendable_properties(&draft.shapes, &shape);
    if properties.is_empty() {
        // An object that is closed and has no properties means that nothing is sent.
        if shape.is(Kind::Object) && shape.get("properties").is_object() {
            return Ok(());
        }
        return Err("its body is a form whose fields the document does not name".into());
    }
    for property in properties {
        let rules = &media["encoding"][property.name];
        let style = rules["style"].as_str();
        let field = Argument::new(
            property.name,
            Place::Body,
            property.shape,
            property.is_required,
        );
        // Without a style an object is sent as JSON, which is what a tool does with it.
        if field.shape.is(Kind::Object) && style.is_none() && rules["explode"].is_null() {
            draft.offer(field)?;
        } else {
            let style = Style::of(style.unwrap_or_default(), &rules["explode"]);
            add_styled(draft, field, style)?;
        }
    }
    refuse_emptied(draft)
}

/// Fails if no field of a body is left: documents often forget to call an upload required.
fn refuse_emptied(draft: &Draft) -> Result<(), String> {
    let mut arguments = draft.request.arguments.iter();
    if arguments.any(|argument| argument.place == Place::Body) {
        return Ok(());
    }
    Err("its body has only file uploads, secrets or values that a tool cannot send".into())
}
