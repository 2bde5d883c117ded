//! Proposing which parts of an answer to keep, from its schema.

use serde_json::{Map, Value};

use super::document::{Document, allows_json, entries, essence, is_true};
use super::fields;
use super::operation::Operation;
use super::shape::{Kind, Property, Shape, Shapes};
use super::text::{is_writable, listed, squeezed};
use crate::json::members;

/// What APIs call the list in an answer.
#[rustfmt::skip]
const LIST_NAMES: [&str; 14] = [
    "data", "items", "results", "value", "values", "records", "rows", "entries", "content",
    "result", "list", "hits", "elements", "member",
];
/// Lists that come beside the one that was asked for.
const SIDE_LISTS: [&str; 7] = [
    "errors", "warnings", "messages", "links", "included", "facets", "sort",
];
/// How far down a list is looked for: `hits.hits` is at level 2.
const DEEPEST_LIST: usize = 2;
const CURSOR_SIGNS: [&str; 5] = ["cursor", "pagetoken", "nexttoken", "marker", "continuation"];
/// `paging.next.after` is at level 3.
const DEEPEST_CURSOR: usize = 3;

#[derive(Default)]
pub(super) struct Proposal {
    /// The `result` table. Empty if the whole answer is best.
    pub(super) result: Map<String, Value>,
    /// The fields that it leaves out.
    pub(super) other_fields: Vec<String>,
    pub(super) remarks: Vec<String>,
}

pub(super) fn propose<'a>(document: &'a Document, operation: &Operation<'a>) -> Proposal {
    let mut proposal = Proposal::default();
    let schema = match answer_schema(document, operation) {
        Ok(schema) => schema,
        Err(remark) => {
            proposal.remarks.push(remark);
            return proposal;
        }
    };
    let shapes = Shapes::new(document);
    let answer = shapes.of(schema);
    let selection = if answer.is(Kind::Array) {
        fields::of_row(&shapes, &shapes.items(&answer))
    } else if !answer.is(Kind::Object) {
        None
    } else if let Some((path, row)) = find_list(&shapes, &answer, 1) {
        let selection = fields::of_row(&shapes, &row);
        let cursors = cursors(&shapes, &answer, 1);
        if cursors.is_empty() {
            proposal.result.insert("items".into(), path.into());
            selection
        } else {
            // Name the rows' fields from the top, since `items` would drop the way to page 2.
            selection.map(|selection| selection.below(&path, cursors))
        }
    } else {
        fields::of_single(&shapes, &answer)
    };
    if shapes.is_exhausted() {
        let remark = "No result is proposed, because the answer's schema is too large.";
        return Proposal {
            remarks: vec![remark.into()],
            ..Proposal::default()
        };
    }
    for cause in shapes.broken_references() {
        let remark = format!("Part of the answer is unknown, because {cause}.");
        proposal.remarks.push(remark);
    }
    if let Some(selection) = selection {
        proposal
            .result
            .insert("fields".into(), selection.kept.into());
        proposal.other_fields = selection.others;
    }
    proposal
}

/// The schema of a successful JSON answer, which is null if there is none. Fails with a remark.
fn answer_schema<'a>(
    document: &'a Document,
    operation: &Operation<'a>,
) -> Result<&'a Value, String> {
    let responses = &operation.fields["responses"];
    let successes = entries(responses).filter(|(status, _)| status.starts_with('2'));
    let success = successes.min_by_key(|(status, _)| *status);
    // Use `default` only when it is alone, since beside others it describes an error.
    let response = match success {
        Some((_, response)) => response,
        None if entries(responses).count() == 1 => &responses["default"],
        None => &Value::Null,
    };
    let response = document
        .resolve(response)
        .map_err(|cause| format!("No result is proposed, because {cause}."))?;
    let content: Vec<(&str, &Value)> = if document.is_swagger {
        let own = operation.fields.get("produces");
        let produced = members(own.unwrap_or(&document.root()["produces"]));
        let media_types = produced.iter().filter_map(Value::as_str);
        media_types.map(|it| (it, response.target())).collect()
    } else {
        entries(response.get("content")).collect()
    };
    if content.is_empty() {
        return Ok(response.get("schema"));
    }
    if let Some((_, media)) = content.iter().find(|(it, _)| allows_json(it)) {
        return Ok(&media["schema"]);
    }
    let media_types: Vec<String> = content.iter().map(|(it, _)| essence(it)).collect();
    Err(format!(
        "It answers with {}, which an agent gets as text.",
        listed(&media_types)
    ))
}

/// The path of the list that `wrapper` exists to hold, and the shape of its rows.
fn find_list<'a>(
    shapes: &Shapes<'a>,
    wrapper: &Shape<'a>,
    level: usize,
) -> Option<(String, Shape<'a>)> {
    let mut properties = readable_properties(shapes, wrapper);
    // A thing with an identity of its own is the answer, whatever lists it has.
    if fields::has_identity(&properties) {
        return None;
    }
    properties.retain(|it| !SIDE_LISTS.contains(&squeezed(it.name).as_str()));
    let is_list =
        |it: &&Property| it.shape.is(Kind::Array) && shapes.items(&it.shape).is(Kind::Object);
    let has_list_name = |it: &&Property| LIST_NAMES.contains(&squeezed(it.name).as_str());
    let lists: Vec<&Property> = properties.iter().filter(is_list).collect();
    let named = lists.iter().copied().find(has_list_name);
    let content: Vec<&Property> = properties
        .iter()
        .filter(|it| !is_about_the_answer(it))
        .collect();
    let is_paged = properties
        .iter()
        .any(|it| squeezed(it.name).contains("page"));
    let list = match (named, content.as_slice()) {
        (Some(list), _) => list,
        (None, [only]) if is_list(only) => only,
        (None, _) if is_paged && lists.len() == 1 => lists[0],
        (None, [only]) if only.shape.is(Kind::Object) && level < DEEPEST_LIST => {
            let (path, row) = find_list(shapes, &only.shape, level + 1)?;
            return Some((format!("{}.{path}", only.name), row));
        }
        _ => return None,
    };
    Some((list.name.into(), shapes.items(&list.shape)))
}

/// The paths of the values that an agent must pass back to get the next page.
fn cursors<'a>(shapes: &Shapes<'a>, wrapper: &Shape<'a>, level: usize) -> Vec<String> {
    let mut paths = Vec::new();
    for property in readable_properties(shapes, wrapper) {
        let name = squeezed(property.name);
        let is_cursor = CURSOR_SIGNS.iter().any(|sign| name.contains(sign)) || name == "after";
        if is_cursor && !property.shape.may_be(Kind::Array) {
            paths.push(property.name.to_owned());
        } else if property.shape.is(Kind::Object) && level < DEEPEST_CURSOR {
            let inner = cursors(shapes, &property.shape, level + 1);
            paths.extend(inner.iter().map(|path| format!("{}.{path}", property.name)));
        }
    }
    paths
}

/// Whether a property only counts, pages or reports on the answer.
fn is_about_the_answer(property: &Property) -> bool {
    #[rustfmt::skip]
    const SIGNS: [&str; 27] = [
        "count", "total", "page", "paging", "pagination", "next", "prev", "cursor", "token",
        "marker", "offset", "limit", "size", "more", "meta", "link", "status", "success", "ok",
        "error", "message", "kind", "etag", "object", "request", "truncated", "timed",
    ];
    let name = super::text::words(property.name);
    let is_sign = |word: &String| SIGNS.iter().any(|sign| word.starts_with(sign));
    !property.shape.is(Kind::Array) && name.iter().any(is_sign)
}

/// The properties that an answer has, and that a dotted path can name.
pub(super) fn readable_properties<'a>(shapes: &Shapes<'a>, shape: &Shape<'a>) -> Vec<Property<'a>> {
    let mut properties = shapes.properties(shape);
    properties.retain(|it| {
        let can_be_named =
            !it.name.is_empty() && !it.name.contains(['.', '[']) && is_writable(it.name);
        can_be_named && !is_true(it.shape.get("writeOnly"))
    });
    properties
}
