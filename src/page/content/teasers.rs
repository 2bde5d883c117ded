//! Telling the cards that each lead to another page of the site.
//!
//! On a listing they are the content. Beside a story or a product they are not.

use foldhash::HashMap;
use url::Url;

use super::share::Share;
use super::{Content, links};
use crate::page::tree::ROOT;

/// Fewer cards than this may be parts of the page's own text.
const MIN_TEASERS_IN_GROUP: u32 = 3;

pub(super) struct Teasers {
    /// By node.
    is_teaser: Vec<bool>,
}

impl Teasers {
    /// A teaser is one of several siblings with the same tag, each short and with a title.
    pub(super) fn find(content: &Content<'_>, url: &Url) -> Self {
        let tree = content.tree;
        let present: Vec<usize> = content.present(ROOT).skip(1).collect();
        let mut has_title = vec![false; tree.len()];
        let mut cards = Vec::new();
        for &node in present.iter().rev() {
            if has_title[node] || is_title(content, node, url) {
                has_title[tree[node].parent] = true;
                if has_shape_of_card(content, node) {
                    cards.push(node);
                }
            }
        }
        let group = |node: usize| (tree[node].parent, tree[node].tag());
        let mut sizes: HashMap<(usize, &str), u32> = HashMap::default();
        for &card in &cards {
            *sizes.entry(group(card)).or_default() += 1;
        }
        let mut is_teaser = vec![false; tree.len()];
        for &card in &cards {
            is_teaser[card] = sizes[&group(card)] >= MIN_TEASERS_IN_GROUP;
        }
        Self { is_teaser }
    }

    pub(super) fn is_teaser(&self, node: usize) -> bool {
        self.is_teaser[node]
    }

    /// The length of the text of the teasers in the element.
    pub(super) fn length_in(&self, content: &Content<'_>, element: usize) -> u32 {
        let tree = content.tree;
        let skip = |node: usize| content.omitted[node] || self.is_teaser[tree[node].parent];
        tree.walk(tree.span(element), skip)
            .filter(|&node| self.is_teaser[node])
            .map(|node| content.measures[node].text)
            .sum()
    }
}

/// A title, a summary, a date and an author fit in this.
const MAX_TEASER_LENGTH: u32 = 500;

/// Take no paragraph, row or term for a card, and nothing with code: manuals are made of those.
fn has_shape_of_card(content: &Content<'_>, node: usize) -> bool {
    let own = &content.measures[node];
    let tag = content.tree[node].tag();
    let is_custom = tag.contains('-');
    let is_box = matches!(
        tag,
        "div" | "article" | "li" | "a" | "section" | "figure" | "aside"
    );
    (is_box || is_custom) && own.text <= MAX_TEASER_LENGTH && !own.states_facts()
}

/// A link with less text than this is a menu's, a name or a tag.
const MIN_TITLE_LENGTH: u32 = 12;
/// A link with less of its line than this is a part of a sentence.
const MIN_TITLE_SHARE_OF_LINE: Share = Share::percent(70);

/// A title is a link to another page of the site that stands on its own.
fn is_title(content: &Content<'_>, link: usize, url: &Url) -> bool {
    let tree = content.tree;
    let own = &content.measures[link];
    if own.links == 0 || own.text < MIN_TITLE_LENGTH {
        return false;
    }
    if !links::target(&tree[link]).is_some_and(|href| links::is_on_site(href, url)) {
        return false;
    }
    let Some(block) = links::line_of(tree, link) else {
        return false;
    };
    let block = &content.measures[block];
    let is_between_blocks = block.blocks > 1;
    is_between_blocks || Share::of(own.text, block.text) >= MIN_TITLE_SHARE_OF_LINE
}
