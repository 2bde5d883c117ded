//! The checkboxes of a task list, which are part of its text. Those of a form are not.

use super::{Construct, Found};
use crate::page::tree::{Node, Tree};

/// A checkbox may be in a `<label>` in a `<p>`.
const MAX_LEVELS_IN_ITEM: usize = 3;

pub(super) fn at(tree: &Tree<'_>, index: usize) -> Option<Found> {
    let node = &tree[index];
    if !is_checkbox(node) {
        return None;
    }
    let mut ancestors = tree.ancestors(index).take(MAX_LEVELS_IN_ITEM);
    let item = ancestors.find(|&ancestor| tree[ancestor].tag() == "li")?;
    let opens_item = (item..index).rev().all(|before| {
        let is_wrapper = tree[before].end > index;
        is_wrapper || tree[before].is_blank()
    });
    let is_named = [index, item, tree[item].parent]
        .iter()
        .any(|&named| is_named_for_tasks(&tree[named]));
    // With no other attribute, it is not there for a form or a script to read.
    let is_bare = node
        .attributes()
        .all(|(name, _)| matches!(name, "type" | "checked"));
    let is_task = is_named || is_bare || shows_value(node);
    if !opens_item || !is_task {
        return None;
    }
    Some(Found::with_text(index, Construct::Checkbox, text(node)))
}

fn is_checkbox(node: &Node<'_>) -> bool {
    node.tag() == "input" && node.attr_has("type", "checkbox")
}

/// A checkbox that cannot be changed, and has no name to be sent under.
pub(super) fn shows_value(node: &Node<'_>) -> bool {
    is_checkbox(node) && node.attr("disabled").is_some() && node.attr("name").is_none()
}

pub(super) fn text(checkbox: &Node<'_>) -> String {
    let is_checked = checkbox.attr("checked").is_some();
    if is_checked { "[x]" } else { "[ ]" }.into()
}

fn is_named_for_tasks(node: &Node<'_>) -> bool {
    node.attr("data-type") == Some("taskItem")
        || node
            .classes()
            .any(|class| class.contains("task-list") || class == "checklist")
}
