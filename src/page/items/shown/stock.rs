//! Whether a product can be bought, from the block that offers it.
//!
//! | The block has | The product is |
//! |---|---|
//! | A line or a button that says `In stock` or `Sold out` | As it says |
//! | `Sold out` only for one entry of a list, such as a size | As the rest of the block says |
//! | Such words within a longer line | In doubt |
//! | None of these, and a buy button that works | In stock |

use crate::config::{Field, FieldType};
use crate::page::items::markup::{is_buy_control, is_named_as_aside};
use crate::page::items::read::{is_in_stock, is_stock_line, last_key};
use crate::page::view::View;

/// A longer line is a part of the description.
const MAX_NOTICE_BYTES: usize = 100;

pub(super) fn is_asked_for(field: &Field) -> bool {
    let is_of_stock = |path: &String| last_key(path) == "availability";
    field.kind == FieldType::Boolean && field.from.iter().any(is_of_stock)
}

/// The words that tell.
pub(super) fn in_block(view: &View<'_>, block: usize) -> Option<String> {
    let tree = view.tree;
    let is_of_others = |node: usize| {
        node != block && !tree[node].is_text() && is_named_as_aside(&view.element(node))
    };
    let is_beside_the_point = |node: usize| {
        let is_choice = match tree[node].tag() {
            "li" | "tr" => !is_stock_line(&view.lines(tree.span(node)).replace('\n', " ")),
            tag => matches!(tag, "label" | "select"),
        };
        (node != block && is_choice) || is_of_others(node)
    };
    let text = view.lines_without(tree.span(block), is_beside_the_point);
    let controls: Vec<usize> = (tree.walk(tree.span(block), |node| {
        !view.is_seen(node) || is_of_others(node)
    }))
    .filter(|&node| matches!(tree[node].tag(), "button" | "input"))
    .collect();
    // Read each control by itself too, since it shares its line with a quantity or the like.
    let captions = controls.iter().map(|&node| match tree[node].attr("value") {
        Some(value) if tree[node].tag() == "input" => value.to_owned(),
        _ => view.lines(tree.span(node)),
    });
    let mut lines: Vec<String> = text.lines().map(String::from).chain(captions).collect();
    lines.retain(|line| line.len() <= MAX_NOTICE_BYTES);
    if let Some(line) = lines.iter().find(|line| is_stock_line(line)) {
        return Some(line.clone());
    }
    if let [only] = &lines[..]
        && controls.is_empty()
    {
        return Some(only.clone());
    }
    let is_in_doubt = lines.iter().any(|line| is_in_stock(line) == Some(false));
    let works = |&node: &usize| {
        tree[node].attr("disabled").is_none()
            && !tree[node].attr_has("class", "disabled")
            && is_buy_control(&view.element(node))
    };
    (!is_in_doubt && controls.iter().any(works)).then(|| "In stock".into())
}
