//! What the tools know, as data for a static build, whose tools run in the browser (`web/src/static`).

use serde_json::{Map, Value, json};

use super::budget::shortened;
use super::definition::{Kind, Tool};
use super::{excerpt, paging};
use crate::config::{Collection, Config, Field};
use crate::index::Catalog;
use crate::index::entry::{PageRecord, PageText};
use crate::page::Page;

/// By name, how each tool that a server would run is checked and run.
pub(crate) fn rules(tools: &[Tool], config: &Config, catalog: &Catalog) -> Map<String, Value> {
    let rule = |tool: &Tool| {
        let mut rule = match tool.kind {
            Kind::Search => json!({"kind": "search"}),
            Kind::Read => json!({"kind": "read"}),
            Kind::Open => json!({"kind": "open"}),
            Kind::List(position) => list_rule(tool, &config.collections[position], catalog),
            Kind::CurrentItem(position) => {
                let Collection { name, singular, .. } = &config.collections[position];
                let list = config.generated_name(&format!("list_{name}"));
                json!({"kind": "item", "collection": name, "singular": singular, "list": list})
            }
            _ => return None,
        };
        rule["schema"] = tool.accepted.as_ref()?.json.clone();
        Some((tool.name.clone(), rule))
    };
    tools.iter().filter_map(rule).collect()
}

fn list_rule(tool: &Tool, collection: &Collection, catalog: &Catalog) -> Value {
    let facts = catalog.collections.get(&collection.name);
    let describe = |field: &Field| {
        let filters = field.filters();
        let listed = filters
            .first()
            .map(|(name, _)| &tool.input_schema["properties"][name]["enum"]);
        json!({
            "name": field.name,
            "type": field.kind,
            "time": field.time,
            "filters": filters,
            "sorts": field.sorts(),
            "values": facts.and_then(|facts| facts.fields.get(&field.name)).cloned().unwrap_or_default(),
            "listed": listed,
        })
    };
    let fields: Vec<Value> = collection.fields.iter().map(describe).collect();
    json!({"kind": "list", "collection": collection.name, "expires": !collection.expires.is_empty(), "fields": fields})
}

/// What a search result is made from: the plain text of each section, without its subsections.
pub(crate) fn searchable(record: &PageRecord) -> Value {
    let Page {
        title,
        description,
        language,
        markdown,
        sections,
        ..
    } = record.page.clone();
    let page = PageText {
        title,
        description,
        language,
        markdown,
        sections,
    };
    let parts: Vec<Value> = excerpt::parts(&page, |_| Vec::new())
        .into_iter()
        .map(|part| match part.anchor {
            Some(anchor) => json!({"text": part.text, "anchor": anchor, "heading": part.heading}),
            None => json!({"text": part.text}),
        })
        .collect();
    let description = page.description.as_ref().filter(|_| parts.is_empty());
    json!({"path": record.path, "title": page.title, "language": page.language, "description": description, "parts": parts})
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
            let collection = config
                .collections
                .iter()
                .find(|collection| collection.name == item.collection)?;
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

/// As `read_page` and `open_page` give it.
pub(crate) fn title(title: &str) -> String {
    shortened(title, 200)
}

/// Each part as `read_page` gives it, with its text replaced by its `bytes` in the page's Markdown.
fn parts(page: &Page, anchor: Option<&str>, mut position: usize) -> Vec<Value> {
    let (mut parts, mut offset) = (Vec::new(), None::<String>);
    while let Ok(mut part) = paging::part(page, anchor, offset.as_deref()) {
        let text = part.shift_remove("markdown").unwrap_or_default();
        let text = text.as_str().unwrap_or_default();
        let start = position
            + page
                .markdown
                .get(position..)
                .and_then(|rest| rest.find(text))
                .unwrap_or_default();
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
