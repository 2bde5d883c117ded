//! Finds what a page draws as one thing and spells as another, such as a formula or a tick.
//!
//! This runs once, as the tree is made, so that every later pass measures and reads such a thing as
//! a visitor sees it. The document is left as it is: selectors must match it as they do in a tab.

mod code;
mod formula;
mod gutter;
mod icon;
mod mathml;
mod task;
pub(super) mod tex;

use super::tree::{Node, ROOT, Tree};
pub(super) use code::is_line;
pub(super) use icon::is_ligature;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Construct {
    /// Its text is TeX.
    Formula { is_displayed: bool },
    /// In a table's cell. Its text says what it means.
    Icon,
    /// Of a task. Its text is `[x]` or `[ ]`.
    Checkbox,
    /// Lines of code in something other than a `<pre>`.
    CodeBlock,
    /// One or all of those of a block of code.
    LineNumbers,
    /// Says again what a formula or a block of code beside it says.
    Twin,
}

pub(super) struct Found {
    pub(super) node: usize,
    pub(super) construct: Construct,
    /// Takes the place of all that is in the element.
    pub(super) text: Option<String>,
}

impl Found {
    fn mark(node: usize, construct: Construct) -> Self {
        Self {
            node,
            construct,
            text: None,
        }
    }

    fn with_text(node: usize, construct: Construct, text: String) -> Self {
        Self {
            node,
            construct,
            text: Some(text),
        }
    }
}

/// A rule judges an element by this many of its first nodes, so that nesting costs no more time.
const MAX_SAMPLED_NODES: usize = 40;

fn sample<'t, 'a>(tree: &'t Tree<'a>, node: usize) -> impl Iterator<Item = &'t Node<'a>> {
    let first_nodes = tree.span(node).take(MAX_SAMPLED_NODES);
    first_nodes.map(|inner| &tree[inner])
}

/// In no order.
pub(super) fn find(tree: &Tree<'_>) -> Vec<Found> {
    let mut found = Vec::new();
    let mut cells: Vec<icon::Cell> = Vec::new();
    let mut index = ROOT;
    while index < tree.len() {
        let node = &tree[index];
        if node.is_text() {
            index += 1;
            continue;
        }
        while cells.pop_if(|cell| cell.end <= index).is_some() {}
        let class = node.attr("class").unwrap_or_default();
        let whole = formula::at(tree, index, class)
            .or_else(|| task::at(tree, index))
            .or_else(|| icon::at(tree, index, cells.last()?));
        if let Some(whole) = whole {
            found.push(whole);
            index = node.end;
        } else if code::find(tree, index, class, &mut found) || node.tag() == "svg" {
            index = node.end;
        } else {
            if matches!(node.tag(), "td" | "th") {
                cells.push(icon::Cell::of(tree, index));
            }
            index += 1;
        }
    }
    found
}
