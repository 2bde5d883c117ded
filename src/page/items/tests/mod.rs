//! Invented pages in, items out.

mod identity;
mod main_item;
mod money;
mod sources;
mod values;

use serde_json::{Value as Json, json};

use super::Item;
use crate::config::Config;
use crate::page::Page;

struct Read {
    items: Vec<Item>,
    rows: Vec<Json>,
    warnings: Vec<String>,
    config: Config,
}

impl Read {
    fn titles(&self) -> Vec<(&str, bool)> {
        self.items
            .iter()
            .map(|item| (item.title.as_str(), item.main))
            .collect()
    }
}

fn read_with(config: &str, path: &str, html: &str) -> Read {
    let config = Config::parse(config);
    let url = format!("https://example.com{path}").parse().unwrap();
    let Page {
        items, warnings, ..
    } = Page::parse(
        html.as_bytes(),
        Some("text/html; charset=utf-8"),
        &url,
        &config,
    )
    .unwrap();
    let row = |item: &Item| {
        let collection = config
            .collections
            .iter()
            .find(|collection| collection.name == item.collection)
            .unwrap();
        let mut row = item.to_json(collection, "", true);
        row.shift_remove("path");
        Json::Object(row)
    };
    Read {
        rows: items.iter().map(row).collect(),
        items,
        warnings,
        config,
    }
}

fn read(html: &str) -> Read {
    read_with("", "/here", html)
}

fn script(block: impl std::fmt::Display) -> String {
    format!(r#"<script type="application/ld+json">{block}</script>"#)
}

/// A page in `language` with one item that has `properties`.
fn item_in(language: &str, kind: &str, mut properties: Json) -> Read {
    properties["@type"] = json!(kind);
    properties["name"] = json!("Sample");
    read(&format!("<html lang='{language}'>{}", script(properties)))
}

fn item(kind: &str, properties: Json) -> Read {
    item_in("", kind, properties)
}
