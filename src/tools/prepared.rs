//! What the tools know, as data for a static build, whose tools run in the browser
//! (`web/src/static`).

use serde_json::{Map, Value, json};

pub(crate) use super::pages::shown_title;
use super::{Kind, Tool, list, paging};
use crate::config::built_in_tools::{self, BuiltIn, Runs, list_name};
use crate::config::{Collection, Config, Field, FieldType, products};
use crate::index::Catalog;
use crate::index::entry::{PageRecord, Passage, Region, passages};
use crate::page::Page;

/// Has the tab run a public tool, without cookies. One with fixed headers stays the server's,
/// because `tools.json` would publish them.
pub(crate) fn move_to_tab(tool: &mut Tool, config: &Config) {
    let Kind::Owner(position) = tool.kind else {
        return;
    };
    let declared = &config.owner_tools[position];
    if let Some(fetch) = declared.public_fetch()
        && fetch.headers.is_empty()
    {
        tool.run = json!(declared.action);
        tool.run["anonymous"] = true.into();
        tool.accepted = None;
    }
}

/// Whether a site without a server can offer the tool.
pub(crate) fn works_without_server(tool: &Tool, config: &Config) -> bool {
    let runs_in_tab = tool.accepted.is_none();
    runs_in_tab || static_runner(tool, config).is_some()
}

/// The runner in `web/src/static/tools.ts` that stands in for the server.
fn static_runner(tool: &Tool, config: &Config) -> Option<&'static str> {
    let rows = built_in_tools::table(&config.collections);
    let row = rows.iter().find(|row| tool.kind == Kind::BuiltIn(row.id))?;
    match row.runs {
        Runs::OnServer {
            in_static_build, ..
        } => in_static_build,
        Runs::InTab(_) => None,
    }
}

/// By name, how each tool that a server would run is checked and run.
pub(crate) fn rules(tools: &[Tool], config: &Config, catalog: &Catalog) -> Map<String, Value> {
    let mut rules = Map::new();
    for tool in tools {
        let Some(runner) = static_runner(tool, config) else {
            continue;
        };
        let Some(accepted) = &tool.accepted else {
            continue;
        };
        let mut rule = json!({"kind": runner});
        if let Kind::BuiltIn(BuiltIn::List(position)) = tool.kind {
            describe_list(&mut rule, &config.collections[position], catalog);
        }
        if let Kind::BuiltIn(BuiltIn::CurrentItem(position)) = tool.kind {
            describe_item(&mut rule, &config.collections[position], config);
        }
        rule["schema"] = accepted.json.clone();
        rules.insert(tool.name.clone(), rule);
    }
    rules
}

fn describe_item(rule: &mut Value, collection: &Collection, config: &Config) {
    rule["collection"] = json!(collection.name);
    rule["singular"] = json!(collection.singular);
    rule["list"] = json!(config.built_in_name(&list_name(&collection.name)));
}

fn describe_list(rule: &mut Value, collection: &Collection, catalog: &Catalog) {
    let facts = catalog.collections.get(&collection.name);
    let describe = |field: &Field| {
        let filters = field.filters();
        let values = facts.and_then(|facts| facts.fields.get(&field.name));
        let listed = facts.and_then(|facts| list::listed_values(field, facts));
        json!({
            "name": field.name,
            "type": field.kind,
            "time": field.time,
            "start": field.start,
            "filters": filters,
            "sorts": field.sorts(),
            "values": values.cloned().unwrap_or_default(),
            "listed": listed,
            "varies": products::is_judged_by_variant(collection, &field.name),
            "regions": regions(field),
        })
    };
    rule["collection"] = json!(collection.name);
    rule["expires"] = json!(!collection.expires.is_empty());
    rule["fields"] = collection.fields.iter().map(describe).collect();
    let extras = [products::OPTIONS, products::ON_SALE].into_iter();
    rule["extras"] = extras
        .filter(|name| products::has_extra(collection, name))
        .collect();
    rule["hasVariants"] = json!(facts.is_some_and(|facts| facts.has_variants));
}

/// The names of the regions that a field's filter knows, each region's id first.
fn regions(field: &Field) -> Option<Vec<&'static [&'static str]>> {
    if field.kind != FieldType::Place {
        return None;
    }
    Some(Region::all().iter().map(|region| region.names).collect())
}

/// What a search result is made from: the plain text of each section, without its subsections.
pub(crate) fn searchable(record: &PageRecord) -> Value {
    let page = &record.page;
    let to_part = |passage: &Passage<'_>| match passage.anchor() {
        Some(anchor) => {
            json!({"text": passage.text(), "anchor": anchor, "heading": passage.heading()})
        }
        None => json!({"text": passage.text()}),
    };
    let parts: Vec<Value> = passages(&page.markdown, &page.sections)
        .iter()
        .map(to_part)
        .collect();
    // The description serves as the excerpt only for a page without text.
    let has_text = parts.iter().any(|part| part["text"] != "");
    let description = if has_text {
        None
    } else {
        page.description.as_ref()
    };
    json!({
        "path": record.path,
        "title": page.title,
        "description": description,
        "parts": parts,
    })
}

/// What `read_page` answers from: the Markdown, and where the parts of it and of each section lie.
pub(crate) fn readable(record: &PageRecord, config: &Config) -> Value {
    let page = &record.page;
    let sections = page.sections.iter().map(|section| {
        let parts = parts(page, Some(&section.anchor), section.range.start);
        json!({"anchor": section.anchor, "aliases": section.aliases, "parts": parts})
    });
    let items = page
        .items
        .iter()
        .filter(|item| item.main)
        .filter_map(|item| {
            let collection = config.collection(&item.collection)?;
            let fields = item.to_json(collection, record.path.as_str(), true);
            Some(json!({"collection": item.collection, "expires": item.expires, "fields": fields}))
        });
    json!({
        "markdown": page.markdown,
        "parts": parts(page, None, 0),
        "sections": sections.collect::<Vec<_>>(),
        "items": items.collect::<Vec<_>>(),
    })
}

/// Each part as `read_page` gives it, with its text replaced by its `bytes` in the page's Markdown.
fn parts(page: &Page, anchor: Option<&str>, mut position: usize) -> Vec<Value> {
    let mut parts = Vec::new();
    let mut offset: Option<String> = None;
    while let Ok(mut part) = paging::part(page, anchor, offset.as_deref()) {
        let text = part.shift_remove("markdown").unwrap_or_default();
        let text = text.as_str().unwrap_or_default();
        let rest = page.markdown.get(position..).unwrap_or_default();
        let start = position + rest.find(text).unwrap_or_default();
        position = start + text.len();
        part.insert("bytes".into(), json!([start, position]));
        offset = part
            .get("next_offset")
            .and_then(Value::as_str)
            .map(String::from);
        parts.push(part.into());
        if offset.is_none() {
            break;
        }
    }
    parts
}
