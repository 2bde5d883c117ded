//! What one element says, and where on the page it stands.

use std::collections::HashMap;

use dom_query::{NodeId, NodeRef};

use crate::page::struck::is_struck;
use crate::page::view::is_raised_cents;

const MAX_SHOWN_BYTES: usize = 20_000;
const MAX_SHOWN_NODES: usize = 2_000;
/// No name that a rule looks for stands further into an id.
const MAX_ID_BYTES: usize = 1_000;
const BLOCKS: [&str; 14] = [
    "br", "p", "div", "li", "dd", "dt", "tr", "td", "h1", "h2", "h3", "h4", "ul", "ol",
];
/// How many levels above an element a sidebar is looked for.
const MAX_ASIDE_DISTANCE: usize = 12;
const ASIDE_WORDS: [&str; 8] = [
    "related",
    "recommend",
    "upsell",
    "up-sell",
    "crosssell",
    "cross-sell",
    "similar",
    "recently",
];

pub(super) fn is_one_of(element: &NodeRef<'_>, names: &[&str]) -> bool {
    names.iter().any(|name| element.has_name(name))
}

pub(in crate::page::items) fn is_crossed_out(element: &NodeRef<'_>) -> bool {
    let tag = element.node_name().unwrap_or_default();
    let class = element.attr("class");
    is_struck(&tag, class.as_deref(), element.attr("style").as_deref())
}

/// The element's classes and id, in lower case.
pub(super) fn class_and_id(element: &NodeRef<'_>) -> String {
    let id = element.attr_or("id", "");
    let id = &id[..id.floor_char_boundary(MAX_ID_BYTES)];
    format!("{} {id}", element.attr_or("class", "")).to_ascii_lowercase()
}

/// Whether the element stands in a sidebar or a strip of recommendations.
pub(in crate::page::items) fn is_aside(element: &NodeRef<'_>) -> bool {
    Asides::default().hold(element)
}

/// Remembers which elements are sidebars, so that one above many items is judged only once.
#[derive(Default)]
pub(super) struct Asides(HashMap<NodeId, bool>);

impl Asides {
    /// As [`is_aside`].
    pub(super) fn hold(&mut self, element: &NodeRef<'_>) -> bool {
        element
            .ancestors_it(Some(MAX_ASIDE_DISTANCE))
            .take_while(|ancestor| !ancestor.has_name("body"))
            .any(|ancestor| {
                let known = self.0.entry(ancestor.id);
                *known.or_insert_with(|| is_named_as_aside(&ancestor))
            })
    }
}

pub(in crate::page::items) fn is_named_as_aside(element: &NodeRef<'_>) -> bool {
    let names = class_and_id(element);
    element.has_name("aside") || ASIDE_WORDS.iter().any(|word| names.contains(word))
}

/// What an element says to machines if it has such an attribute, else what it shows.
pub(in crate::page::items) fn element_value(element: &NodeRef<'_>) -> String {
    if element.has_name("link") {
        return element_address(element);
    }
    attribute_or_text(element, &["content", "datetime"])
}

/// As [`element_value`], where an address is wanted.
pub(in crate::page::items) fn element_address(element: &NodeRef<'_>) -> String {
    attribute_or_text(element, &["content", "datetime", "href", "src"])
}

fn attribute_or_text(element: &NodeRef<'_>, attributes: &[&str]) -> String {
    let written = |name: &str| element.attr(name).filter(|value| !value.trim().is_empty());
    if let Some(value) = attributes.iter().find_map(|name| written(name)) {
        return value.to_string();
    }
    if is_one_of(element, &["data", "meter", "input", "meta"])
        && let Some(value) = written("value")
    {
        return value.to_string();
    }
    shown_text(element)
}

enum Step<'d> {
    Enter(NodeRef<'d>),
    EndBlock,
}

/// An element's text, with a break where a block ends and without scripts or styles.
pub(in crate::page::items) fn shown_text(element: &NodeRef<'_>) -> String {
    let mut text = String::new();
    let mut pending = vec![Step::Enter(*element)];
    for _ in 0..MAX_SHOWN_NODES {
        match pending.pop() {
            None => break,
            Some(Step::EndBlock) => text.push('\n'),
            Some(Step::Enter(node)) if node.is_text() => push_on_one_line(&node.text(), &mut text),
            Some(Step::Enter(node)) if is_one_of(&node, &["script", "style"]) => {}
            Some(Step::Enter(node)) => {
                if is_one_of(&node, &BLOCKS) {
                    text.push('\n');
                    pending.push(Step::EndBlock);
                } else if node.has_name("sup") && is_raised_cents(&node.immediate_text(), &text) {
                    text.push('.');
                }
                let first_child = pending.len();
                let room = MAX_SHOWN_NODES.saturating_sub(first_child);
                pending.extend(node.children_it(false).take(room).map(Step::Enter));
                pending[first_child..].reverse();
            }
        }
    }
    text.trim().into()
}

fn push_on_one_line(more: &str, text: &mut String) {
    let room = more.floor_char_boundary(MAX_SHOWN_BYTES.saturating_sub(text.len()));
    text.extend(
        more[..room]
            .chars()
            .map(|c| if c.is_whitespace() { ' ' } else { c }),
    );
}
