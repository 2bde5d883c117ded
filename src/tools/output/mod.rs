//! The schemas of results, for MCP clients and the discovery files.
//!
//! A client throws on a result that does not match, and keeps a schema for as long as it is
//! connected. So a schema promises only what holds for every result, also after the next crawl.

mod declared;
mod item;
mod schema;

use serde_json::{Value, json};

use crate::config::built_in_tools::ResultShape;
use crate::config::{Config, Learned};
pub(super) use declared::{of_action, of_form};
use item::Shown;
use schema::{boolean, integer, list, map, number, object, text, untyped, url};

pub(super) fn of_built_in(shape: ResultShape, config: &Config, learned: &Learned) -> Value {
    let item = |position: usize, shown| item::schema(&config.collections[position], learned, shown);
    match shape {
        ResultShape::Hits => hits(),
        ResultShape::Page => page(any_item()),
        ResultShape::PageOfItem(position) => page(item(position, Shown::OnPage)),
        ResultShape::Rows(position) => rows(item(position, Shown::InList)),
        ResultShape::Opened => opened(),
        ResultShape::SiteAnswer => declared::site_answer(&[]),
        ResultShape::Cart => cart(),
        ResultShape::Sources => sources(),
        ResultShape::Document => document(),
    }
}

pub(super) fn any_object() -> Value {
    json!({"type": "object"})
}

/// In a page and over HTTP a failure is a result too. Only MCP keeps the two apart.
pub(super) fn or_failure(success: &Value) -> Value {
    let properties = json!({"isError": {"const": true}, "code": text(), "error": text()});
    let failure = object(&["isError", "code", "error"], properties);
    if success["type"] == "object" {
        json!({"type": "object", "anyOf": [success, failure]})
    } else {
        json!({"anyOf": [success, failure]})
    }
}

fn hits() -> Value {
    let hit = json!({"path": text(), "url": url(), "title": text(), "excerpt": text()});
    let properties = json!({
        "total": integer(),
        "items": list(object(&["path", "title"], hit)),
        "next_offset": integer(),
        "relaxed": boolean(),
        "searched": text(),
        "language": text(),
        "skipped": map(integer()),
        "partial": text(),
    });
    object(&["total", "items"], properties)
}

/// A page that is read in the tab may have no `title`, and its headings no `anchor`.
fn page(item: Value) -> Value {
    let section = json!({"heading": text(), "anchor": text()});
    let properties = json!({
        "path": text(),
        "url": url(),
        "title": text(),
        "item": item,
        "markdown": text(),
        "next_offset": text(),
        "outline": list(object(&["heading"], section)),
    });
    object(&["path", "markdown"], properties)
}

/// An item of any collection, even one that is yet to be learned.
fn any_item() -> Value {
    let properties = json!({
        "path": text(),
        "url": untyped("Only over MCP, unless the item has a field of this name."),
        "title": text(),
    });
    object(&["path", "title"], properties)
}

fn rows(item: Value) -> Value {
    let group = json!({"value": text(), "count": integer()});
    let properties = json!({
        "total": integer(),
        "items": list(item),
        "groups": list(object(&["value", "count"], group)),
        "matched": integer(),
        "next_offset": integer(),
        "currency": text(),
        "language": text(),
        "skipped": map(integer()),
        "partial": text(),
        "nearest": map(list(text())),
    });
    object(&["total"], properties)
}

fn opened() -> Value {
    let properties = json!({"opened": text(), "title": text(), "note": text()});
    object(&["opened"], properties)
}

/// As `web/src/cart/result.ts` makes it.
fn cart() -> Value {
    let line = json!({
        "line": integer(),
        "path": text(),
        "title": text(),
        "options": map(text()),
        "detail": text(),
        "quantity": number(),
        "price": number(),
    });
    let properties = json!({
        "lines": list(object(&["line", "title", "options", "quantity"], line)),
        "total": number(),
        "currency": text(),
        "messages": list(text()),
        "note": text(),
    });
    object(&["lines", "messages"], properties)
}

fn sources() -> Value {
    let source = json!({"id": text(), "title": text(), "url": text(), "text": text()});
    let results = list(object(&["id", "title", "url"], source));
    object(&["results"], json!({"results": results, "partial": text()}))
}

fn document() -> Value {
    let metadata = json!({"item": any_object(), "next_id": text(), "page_id": text()});
    let properties = json!({
        "id": text(),
        "title": text(),
        "text": text(),
        "url": text(),
        "metadata": object(&[], metadata),
    });
    object(&["id", "title", "text", "url"], properties)
}
