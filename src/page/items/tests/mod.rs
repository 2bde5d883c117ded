//! Invented pages in, items out.

mod cases;
mod embedded;
mod identity;
mod main_item;
mod money;
mod places;
mod properties;
mod reductions;
mod sources;
mod values;
mod variants;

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
    read_at(config, &format!("https://example.com{path}"), html)
}

fn read_at(config: &str, address: &str, html: &str) -> Read {
    let config = Config::parse(config);
    let url = address.parse().unwrap();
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

/// The item of a page that has a script, shows `body`, and marks up a Tee at $15 that is in stock.
fn tee(body: &str) -> Json {
    tee_without_scripts(&format!("<script src=/shop.js></script>{body}"))
}

fn tee_without_scripts(body: &str) -> Json {
    let offers = json!({"price": 15, "priceCurrency": "USD", "availability": "InStock"});
    let markup = script(json!({"@type": "Product", "name": "Tee", "offers": offers}));
    read(&format!(
        "<html lang=en>{markup}<main><h1>Tee</h1>{body}</main>"
    ))
    .rows
    .remove(0)
}

/// A form that buys, with these controls.
fn buy_form(attributes: &str, controls: &str) -> String {
    format!("<form {attributes}>{controls}<button>Add to cart</button></form>")
}

/// A labelled select. Each choice is sent in lower case.
fn select(label: &str, field: &str, choices: &[&str]) -> String {
    let option = |text: &&str| format!("<option value='{}'>{text}", text.to_lowercase());
    let options: String = choices.iter().map(option).collect();
    format!(
        "<p><label for={field}>{label}</label><select id={field} name={field}>\
         <option value=''>Choose{options}</select></p>"
    )
}

/// Each variant's values, price and stock, as `Green S 20 true`.
fn variants(item: &Json) -> Vec<String> {
    let line = |variant: &Json| {
        let values = variant["options"].as_object().unwrap().values();
        let values: Vec<&str> = values.filter_map(Json::as_str).collect();
        format!(
            "{} {} {}",
            values.join(" "),
            variant["price"],
            variant["in_stock"]
        )
    };
    item["variants"]
        .as_array()
        .into_iter()
        .flatten()
        .map(line)
        .collect()
}
