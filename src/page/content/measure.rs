//! How much of what each node holds.

use crate::page::tree::Tree;

/// Totals over a node and its descendants. Lengths are bytes other than white space.
#[derive(Clone, Copy, Default)]
pub(in crate::page) struct Measure {
    pub(in crate::page) text: u32,
    /// Text in links, other than the headings and blocks of cards.
    pub(in crate::page) linked: u32,
    /// Text outside links, in blocks long enough to be sentences.
    pub(in crate::page) prose: u32,
    pub(in crate::page) links: u32,
    pub(in crate::page) blocks: u32,
    pub(in crate::page) headings: u32,
    pub(in crate::page) top_headings: u32,
    pub(in crate::page) images: u32,
    pub(in crate::page) tables: u32,
    pub(in crate::page) listings: u32,
    pub(in crate::page) definitions: u32,
    pub(in crate::page) items: u32,
    pub(in crate::page) mains: u32,
}

/// A block's text counts as prose from this length on.
const SENTENCE: u32 = 50;

impl Measure {
    pub(in crate::page) fn unlinked(&self) -> u32 {
        self.text - self.linked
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
        self.listings += inner.listings;
        self.definitions += inner.definitions;
        self.items += inner.items;
        self.mains += inner.mains;
    }
}

/// Measures every node, counting nothing for those that are `omitted`.
pub(super) fn measure(tree: &Tree<'_>, omitted: &[bool]) -> Vec<Measure> {
    let mut measures = vec![Measure::default(); tree.len()];
    // Unlinked text that no block has claimed yet.
    let mut loose = vec![0; tree.len()];
    let present: Vec<usize> = tree.walk(0..tree.len(), |node| omitted[node]).collect();
    for &index in present.iter().rev() {
        let (node, own) = (&tree[index], &mut measures[index]);
        match node.tag() {
            "" => {
                own.text = node
                    .text()
                    .bytes()
                    .filter(|byte| !byte.is_ascii_whitespace())
                    .count() as u32;
                loose[index] = own.text;
            }
            "a" if node.is_link() => {
                own.links += 1;
                if own.headings == 0 && own.prose == 0 && own.blocks < 2 {
                    (own.linked, loose[index]) = (own.text, 0);
                }
            }
            "img" => own.images += 1,
            "table" => own.tables += 1,
            "pre" => own.listings += 1,
            "li" => own.items += u32::from(own.text > 0),
            "dd" => own.definitions += 1,
            _ => {}
        }
        if node.is_block {
            own.blocks += u32::from(own.text > 0);
            own.mains += u32::from(node.is_main());
            let text = std::mem::take(&mut loose[index]);
            own.prose += if text >= SENTENCE { text } else { 0 };
            if let Some(level) = node.heading_level().filter(|_| own.text > 0) {
                own.headings += 1;
                own.top_headings += u32::from(level == 1);
                own.linked = 0;
            }
        }
        if index > 0 {
            let own = *own;
            measures[node.parent].add(&own);
            loose[node.parent] += loose[index];
        }
    }
    measures
}
