//! A number that stands for an element's text. `web/src/markdown/layout.ts` makes the same in the
//! tab, so it goes by `textContent`, hidden parts included.

use crate::page::tree::Tree;

/// A longer block is judged by its parts.
const MAX_CHARACTERS: usize = 3000;
const MAX_NODES: usize = 2000;

pub(in crate::page) fn stamp(tree: &Tree<'_>, node: usize) -> Option<u32> {
    if tree.span(node).len() > MAX_NODES {
        return None;
    }
    let characters = tree.span(node).flat_map(|inner| tree[inner].text().chars());
    let mut stamp = 0_u32;
    for (count, character) in characters.filter(|&character| character > ' ').enumerate() {
        if count == MAX_CHARACTERS {
            return None;
        }
        stamp = stamp.wrapping_mul(31).wrapping_add(character.into());
    }
    Some(stamp)
}
