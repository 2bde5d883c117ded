//! Omits a block that has the same text and links as an earlier sibling.
//!
//! Sites repeat blocks for another screen size or for an endless carousel. Only siblings are
//! compared, because under different parents the same words may be true of different things.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::Content;
use crate::page::tree::{ROOT, Tree};

pub(super) fn omit(content: &mut Content<'_>) {
    let tree = content.tree;
    let present: Vec<usize> = content.present(ROOT).collect();
    let digests = digests(tree, &present);
    let mut seen = HashSet::new();
    let mut is_copy = vec![false; tree.len()];
    for &node in &present {
        let parent = tree[node].parent;
        let is_all_of_parent = digests[node] == digests[parent];
        if !is_all_of_parent && can_be_copy(content, node) {
            is_copy[node] = !seen.insert((parent, digests[node]));
        }
    }
    content.omit(|_, node| is_copy[node]);
}

const MIN_COPY_LENGTH: u32 = 30;

/// Compare only a block with other blocks and some text in it, and no code: short texts, rows,
/// terms, paragraphs and examples are repeated on purpose.
fn can_be_copy(content: &Content<'_>, index: usize) -> bool {
    let node = &content.tree[index];
    let own = &content.measures[index];
    node.is_block
        && own.text >= MIN_COPY_LENGTH
        && own.blocks > 1
        && own.code_blocks == 0
        && !content.tabs.titles.contains_key(&index)
        && !matches!(node.tag(), "tr" | "td" | "th" | "dd" | "dt" | "p")
}

/// By node, the sum of the hashes of the texts and link targets in it. It is a sum so that it does
/// not depend on how a copy is nested.
fn digests(tree: &Tree<'_>, present: &[usize]) -> Vec<u64> {
    let mut digests = vec![0u64; tree.len()];
    for &index in present.iter().rev() {
        let node = &tree[index];
        let text = digest(node.text().trim());
        let target = digest(node.attr("href").unwrap_or_default());
        digests[index] = digests[index].wrapping_add(text).wrapping_add(target);
        if index != ROOT {
            digests[node.parent] = digests[node.parent].wrapping_add(digests[index]);
        }
    }
    digests
}

/// Zero for no text, so that empty elements add nothing to a sum.
fn digest(text: &str) -> u64 {
    if text.is_empty() {
        return 0;
    }
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}
