//! How much of what each node holds: the figures that the rules for content compare.

use std::collections::BTreeSet;

use super::share::Share;
use crate::page::tree::{Node, ROOT, Tree};

/// Totals over a node and its descendants. Lengths are bytes other than white space.
#[derive(Clone, Copy, Default)]
pub(in crate::page) struct Measure {
    /// The length of all text.
    pub(in crate::page) text: u32,
    /// The length of the text in links. Headings and cards (see [`is_card`]) count as unlinked.
    pub(in crate::page) linked: u32,
    /// The length of the unlinked text, in blocks that have [`MIN_PROSE_LENGTH`] of their own.
    pub(in crate::page) prose: u32,
    /// `<a href>`.
    pub(in crate::page) links: u32,
    /// Block elements with text.
    pub(in crate::page) blocks: u32,
    /// `<h1>` to `<h6>` with text.
    pub(in crate::page) headings: u32,
    /// `<h1>` with text.
    pub(in crate::page) top_headings: u32,
    pub(in crate::page) images: u32,
    pub(in crate::page) tables: u32,
    /// `<pre>`.
    pub(in crate::page) code_blocks: u32,
    /// `<dd>`.
    pub(in crate::page) definitions: u32,
    /// `<li>` with text.
    pub(in crate::page) list_items: u32,
    /// `<main>`, and blocks with `role="main"`.
    pub(in crate::page) mains: u32,
    /// The length of the unlinked text that no block has counted yet.
    loose: u32,
}

/// A block's text counts as prose from this length on, which is about that of a sentence.
pub(in crate::page) const MIN_PROSE_LENGTH: u32 = 50;

/// A table with more links than this is a menu.
const MAX_FACTS_LINK_SHARE: Share = Share::percent(50);

impl Measure {
    /// Whether there is neither text nor an image.
    pub(in crate::page) fn is_empty(&self) -> bool {
        self.text == 0 && self.images == 0
    }

    pub(super) fn unlinked(&self) -> u32 {
        self.text - self.linked
    }

    /// How much of the text is linked.
    pub(super) fn link_share(&self) -> Share {
        Share::of(self.linked, self.text)
    }

    /// How much of the text is prose.
    pub(super) fn prose_share(&self) -> Share {
        Share::of(self.prose, self.text)
    }

    /// Whether there is a table, code or a definition list, and not mostly links. Rules keep such
    /// an element even beside the content: specifications and terms are set apart like that.
    pub(super) fn states_facts(&self) -> bool {
        let is_structured = self.tables > 0 || self.code_blocks > 0 || self.definitions > 0;
        is_structured && self.link_share() <= MAX_FACTS_LINK_SHARE
    }

    fn add(&mut self, inner: &Self) {
        self.text += inner.text;
        self.linked += inner.linked;
        self.prose += inner.prose;
        self.links += inner.links;
        self.blocks += inner.blocks;
        self.headings += inner.headings;
        self.top_headings += inner.top_headings;
        self.images += inner.images;
        self.tables += inner.tables;
        self.code_blocks += inner.code_blocks;
        self.definitions += inner.definitions;
        self.list_items += inner.list_items;
        self.mains += inner.mains;
        self.loose += inner.loose;
    }
}

/// Measures every node, counting nothing for those that are `omitted`.
pub(super) fn measure(tree: &Tree<'_>, omitted: &[bool]) -> Vec<Measure> {
    let mut measures = vec![Measure::default(); tree.len()];
    let present: Vec<usize> = tree.walk(tree.span(ROOT), |node| omitted[node]).collect();
    // Go backwards, so that a node's children are measured when its turn comes.
    for &index in present.iter().rev() {
        measures[index] = of_node(tree, index, &measures);
    }
    measures
}

/// Counts nothing more for the nodes that are `gone`. Only they and their ancestors are touched,
/// since a page is narrowed in some twenty steps.
pub(super) fn subtract(tree: &Tree<'_>, gone: &[usize], measures: &mut [Measure]) {
    let mut holders = BTreeSet::new();
    for &node in gone {
        measures[tree.span(node)].fill(Measure::default());
        for holder in tree.ancestors(node) {
            if !holders.insert(holder) {
                break;
            }
        }
    }
    for &holder in holders.iter().rev() {
        measures[holder] = of_node(tree, holder, measures);
    }
}

fn of_node(tree: &Tree<'_>, index: usize, measures: &[Measure]) -> Measure {
    let node = &tree[index];
    let mut own = Measure::default();
    for child in tree.children(index) {
        own.add(&measures[child]);
    }
    if node.is_text() {
        own.text = length(node.text());
        own.loose = own.text;
    } else if node.is_link() {
        own.links += 1;
        if !is_card(&own) {
            own.linked = own.text;
            own.loose = 0;
        }
    } else if node.is_block {
        count_block(node, &mut own);
    } else if node.tag() == "img" {
        own.images += 1;
    }
    own
}

fn length(text: &str) -> u32 {
    let visible = text.bytes().filter(|byte| !byte.is_ascii_whitespace());
    visible.count() as u32
}

/// Count a link around a heading, prose or several blocks as unlinked: it is a card in a listing,
/// and would otherwise look like a menu.
fn is_card(link: &Measure) -> bool {
    link.headings > 0 || link.prose > 0 || link.blocks > 1
}

/// Adds a block to `own`, the totals of its descendants.
fn count_block(node: &Node<'_>, own: &mut Measure) {
    let loose = std::mem::take(&mut own.loose);
    match node.tag() {
        "table" => own.tables += 1,
        _ if node.is_code_block() => own.code_blocks += 1,
        "dd" => own.definitions += 1,
        "li" if own.text > 0 => own.list_items += 1,
        _ => {}
    }
    if node.is_main() {
        own.mains += 1;
    }
    if own.text == 0 {
        return;
    }
    own.blocks += 1;
    if loose >= MIN_PROSE_LENGTH {
        own.prose += loose;
    }
    if let Some(level) = node.heading_level() {
        own.headings += 1;
        if level == 1 {
            own.top_headings += 1;
        }
        // Count a heading as unlinked: the titles in a listing are links, but they are no menu.
        own.linked = 0;
    }
}
