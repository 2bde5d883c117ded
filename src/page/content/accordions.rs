//! Buttons that open a part of the page, as the questions of an FAQ open their answers.

use crate::page::tree::{Node, Tree};

/// A button may be the last thing in a heading in a wrapper, which its panel then follows.
const MAX_WRAPPER_LEVELS: usize = 3;
/// A button is read this far. One with more nodes is a card.
const MAX_BUTTON_NODES: usize = 40;

/// The block that comes directly after a button.
pub(super) fn block_after(tree: &Tree<'_>, button: usize) -> Option<usize> {
    let holders = std::iter::once(button).chain(tree.ancestors(button));
    let next = holders
        .take(MAX_WRAPPER_LEVELS)
        .find_map(|holder| tree.next_beside(holder))?;
    tree[next].is_block.then_some(next)
}

pub(super) fn asks_question(tree: &Tree<'_>, button: usize) -> bool {
    let mut nodes = tree.span(button).take(MAX_BUTTON_NODES);
    nodes.any(|node| tree[node].text().trim_end().ends_with(['?', '？', '؟']))
}

/// A question that names an answer elsewhere, as where all questions stand in one column.
pub(super) fn is_parted_from_answer(tree: &Tree<'_>, button: usize) -> bool {
    let node = &tree[button];
    let Some(answer_id) = node.attr("aria-controls") else {
        return false;
    };
    let is_answer = |block: usize| {
        let mut nodes = tree.span(block).take(MAX_BUTTON_NODES);
        nodes.any(|inner| tree[inner].attr("id") == Some(answer_id))
    };
    expands(node)
        && asks_question(tree, button)
        && !block_after(tree, button).is_some_and(is_answer)
}

/// Whether it says that it opens something other than a pop-up menu.
pub(super) fn expands(node: &Node<'_>) -> bool {
    let collapses = |name: &str| node.attr(name) == Some("collapse");
    let is_toggle = node.attr("aria-expanded").is_some()
        || collapses("data-toggle")
        || collapses("data-bs-toggle");
    is_toggle && node.attr("aria-haspopup").is_none()
}

const ACCORDION_CLASS_PARTS: [&str; 4] = ["accordion", "faq", "collapsible", "question"];

fn has_accordion_name(node: &Node<'_>) -> bool {
    node.classes().any(|class| {
        ACCORDION_CLASS_PARTS
            .iter()
            .any(|part| class.contains(part))
    })
}

/// Whether the button or what holds it is named as part of an accordion.
pub(super) fn is_named(tree: &Tree<'_>, button: usize) -> bool {
    let holders = std::iter::once(button).chain(tree.ancestors(button));
    holders
        .take(MAX_WRAPPER_LEVELS)
        .any(|holder| has_accordion_name(&tree[holder]))
}

/// Text before a button is looked for among this many nodes.
const MAX_NODES_BEFORE_BUTTON: usize = 40;

/// Whether a button is the first content of an accordion's item. One that follows the item's text
/// asks about that text, as "Was this helpful?" does.
fn starts_item(tree: &Tree<'_>, button: usize) -> bool {
    if !is_named(tree, button) {
        return false;
    }
    let mut holders = tree.ancestors(button).take(MAX_WRAPPER_LEVELS - 1);
    let named = holders.find(|&holder| has_accordion_name(&tree[holder]));
    let item = named.unwrap_or(tree[button].parent);
    let mut before = (item..button).rev().take(MAX_NODES_BEFORE_BUTTON);
    before.all(|node| !tree[node].is_text() || tree[node].is_blank())
}

/// What a question or the title of an accordion opens. A question alone will not do: what is
/// hidden after "Forgot your password?" may be the message that a mail was sent.
pub(super) fn answer(tree: &Tree<'_>, button: usize) -> Option<usize> {
    let node = &tree[button];
    if node.tag() != "button" && node.attr("role") != Some("button") {
        return None;
    }
    let is_title = node.attr_has("class", "accordion") || node.attr_has("class", "collapsible");
    let is_named_question = node.classes().any(|class| class.ends_with("question"));
    let has_answer = expands(node) || is_named_question || starts_item(tree, button);
    if is_title || (has_answer && asks_question(tree, button)) {
        block_after(tree, button)
    } else {
        None
    }
}
