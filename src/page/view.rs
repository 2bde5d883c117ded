//! A page as a visitor sees it: the whole tree, less what is hidden or what the owner drops.

use std::cell::OnceCell;
use std::ops::Range;

use dom_query::{Document, NodeId, NodeRef, Selection};
use foldhash::HashMap;

use super::tree::{ROOT, Tree, one_line};
use crate::config::Selector;

/// No value is longer, and a selector may match the whole page many times over.
const MAX_LINES_BYTES: usize = 20_000;

pub(super) struct View<'a> {
    pub(super) document: &'a Document,
    pub(super) tree: &'a Tree<'a>,
    /// By node, the bytes of seen text in it, without white space.
    pub(super) lengths: Vec<u32>,
    /// By node. The descendants of such a node are unseen too.
    is_unseen: Vec<bool>,
    positions: OnceCell<HashMap<NodeId, usize>>,
}

impl<'a> View<'a> {
    /// `omitted` and `lengths` are by node.
    pub(super) fn new(
        document: &'a Document,
        tree: &'a Tree<'a>,
        omitted: &[bool],
        lengths: Vec<u32>,
    ) -> Self {
        let mut is_unseen = omitted.to_vec();
        for node in 1..tree.len() {
            is_unseen[node] |= is_unseen[tree[node].parent];
        }
        Self {
            document,
            tree,
            lengths,
            is_unseen,
            positions: OnceCell::new(),
        }
    }

    pub(super) fn is_seen(&self, node: usize) -> bool {
        !self.is_unseen[node]
    }

    pub(super) fn element(&self, node: usize) -> NodeRef<'a> {
        NodeRef::new(self.tree[node].source, &self.document.tree)
    }

    /// The matches inside `scope`, seen or not, in reading order.
    pub(super) fn select(&self, selector: &Selector, scope: usize) -> Vec<usize> {
        let matcher = selector.matcher();
        let selection = if scope == ROOT {
            self.document.select_matcher(matcher)
        } else {
            Selection::from(self.element(scope)).select_matcher(matcher)
        };
        let positions = self.positions.get_or_init(|| {
            let sources = self.tree.nodes().map(|node| node.source);
            sources.zip(0..).collect()
        });
        let matches = selection.nodes().iter();
        matches
            .filter_map(|found| positions.get(&found.id).copied())
            .collect()
    }

    /// Whether the page has a match for what a rule `requires`, if it requires anything.
    pub(super) fn meets(&self, requires: Option<&Selector>) -> bool {
        requires.is_none_or(|selector| !self.select(selector, ROOT).is_empty())
    }

    /// The seen nodes among `nodes`.
    pub(super) fn walk(&self, nodes: Range<usize>) -> impl Iterator<Item = usize> {
        self.tree.walk(nodes, |node| self.is_unseen[node])
    }

    /// The seen text nodes among `nodes` that are more than white space, breaking or not.
    pub(super) fn texts(&self, nodes: Range<usize>) -> impl Iterator<Item = usize> {
        self.walk(nodes).filter(|&node| {
            let text = &self.tree[node];
            text.is_text() && self.lengths[node] > 0 && !text.text().trim().is_empty()
        })
    }

    /// The seen text of `nodes`, with a line for each block and no empty ones.
    pub(super) fn lines(&self, nodes: Range<usize>) -> String {
        self.lines_without(nodes, |_| false)
    }

    pub(super) fn lines_without(
        &self,
        nodes: Range<usize>,
        skip: impl Fn(usize) -> bool,
    ) -> String {
        let tree = self.tree;
        let mut lines = vec![String::new()];
        let mut block_ends: Vec<usize> = Vec::new();
        let mut bytes = 0;
        for index in tree.walk(nodes, |node| self.is_unseen[node] || skip(node)) {
            let node = &tree[index];
            let mut breaks = node.is_block || node.tag() == "br";
            while block_ends.pop_if(|end| *end <= index).is_some() {
                breaks = true;
            }
            if node.is_block {
                block_ends.push(node.end);
            }
            if breaks {
                lines.push(String::new());
            }
            let line = lines.last_mut().expect("there is always a line");
            if node.tag() == "sup" && is_raised_cents(&tree.text(index, |_| false), line) {
                line.push('.');
            }
            line.push_str(node.text());
            bytes += node.text().len() + 1;
            if bytes > MAX_LINES_BYTES {
                break;
            }
        }
        let mut lines: Vec<String> = lines.iter().map(|line| one_line(line)).collect();
        lines.retain(|line| !line.is_empty());
        lines.join("\n")
    }
}

/// Shops write 19.99 as `19<sup>99</sup>`, which must not be read as 1999.
pub(super) fn is_raised_cents(raised: &str, text_before: &str) -> bool {
    text_before.ends_with(|c: char| c.is_ascii_digit())
        && raised.len() == 2
        && raised.bytes().all(|byte| byte.is_ascii_digit())
}
