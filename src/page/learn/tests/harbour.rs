//! The pages of a small invented site.

use serde_json::json;

use super::values;
use crate::page::Page;

pub(super) const NAMES: [&str; 8] = [
    "Anchor", "Beacon", "Compass", "Dinghy", "Ensign", "Fender", "Galley", "Halyard",
];

pub(super) fn page(path: String, title: &str, body: &str) -> (String, String) {
    let html = format!(
        "<!doctype html><html lang=en><title>{title} | Harbour</title><body>\
         <nav><a href=/>Home</a></nav>{body}<footer>An invented site.</footer>"
    );
    (path, html)
}

/// A page for each of [`NAMES`] in the `folder`. `body` is given its number.
pub(super) fn pages(folder: &str, body: impl Fn(usize) -> String) -> Vec<(String, String)> {
    let one = |(number, name): (usize, &&str)| {
        let body = format!("<main><h1>{name}</h1>{}</main>", body(number));
        page(format!("{folder}/{}", name.to_lowercase()), name, &body)
    };
    NAMES.iter().enumerate().map(one).collect()
}

pub(super) fn prose(number: usize) -> String {
    let name = NAMES[number];
    let sentence = format!("The {name} was first described in a letter of {number} pages. ");
    format!("<p>{}</p>", sentence.repeat(5))
}

/// The collection and the values of its one item.
pub(super) fn item(page: &Page) -> serde_json::Value {
    match &page.items[..] {
        [item] => json!([item.collection, values(item)]),
        items => json!(items.len()),
    }
}
