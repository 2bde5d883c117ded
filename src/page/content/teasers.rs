//! Telling the cards that each lead to another page of the site.
//!
//! On a listing they are the content. Beside a story or a product they are not.

use foldhash::{HashMap, HashSet};

use super::links::Site;
use super::share::Share;
use super::{Content, links};
use crate::page::tree::ROOT;

/// Fewer cards than this may be parts of the page's own text.
const MIN_TEASERS_IN_GROUP: usize = 3;

pub(super) struct Teasers {
    /// By node.
    is_teaser: Vec<bool>,
}

impl Teasers {
    /// A teaser is one of several siblings with the same tag, each short and with a title
    /// that leads to a page of its own. Plans that all lead to one sign-up are none.
    pub(super) fn find(content: &Content<'_>, site: &Site<'_>) -> Self {
        let tree = content.tree;
        let present: Vec<usize> = content.present(ROOT).skip(1).collect();
        // By node, where the first title in it leads.
        let mut targets: Vec<Option<&str>> = vec![None; tree.len()];
        let mut groups: HashMap<(usize, &str), HashSet<&str>> = HashMap::default();
        let group = |node: usize| (tree[node].parent, tree[node].tag());
        let mut cards = Vec::new();
        for &node in present.iter().rev() {
            let Some(target) = targets[node].or_else(|| target_of_title(content, node, site))
            else {
                continue;
            };
            targets[tree[node].parent] = Some(target);
            if has_shape_of_card(content, node) {
                cards.push(node);
                groups
                    .entry(group(node))
                    .or_default()
                    .insert(links::page_of(target));
            }
        }
        let mut is_teaser = vec![false; tree.len()];
        for &card in &cards {
            is_teaser[card] = groups[&group(card)].len() >= MIN_TEASERS_IN_GROUP;
        }
        Self { is_teaser }
    }

    pub(super) fn is_teaser(&self, node: usize) -> bool {
        self.is_teaser[node]
    }

    /// The length of the text of the teasers in the element.
    pub(super) fn length_in(&self, content: &Content<'_>, element: usize) -> u32 {
        content
            .outermost(content.tree.span(element), |node| self.is_teaser[node])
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
fn target_of_title<'a>(content: &Content<'a>, link: usize, site: &Site<'_>) -> Option<&'a str> {
    let tree = content.tree;
    let own = &content.measures[link];
    if own.links == 0 || own.text < MIN_TITLE_LENGTH {
        return None;
    }
    let target = links::target(&tree[link])?;
    let block = &content.measures[links::line_of(tree, link)?];
    let is_between_blocks = block.blocks > 1;
    let stands_alone =
        is_between_blocks || Share::of(own.text, block.text) >= MIN_TITLE_SHARE_OF_LINE;
    if stands_alone && site.has(target) {
        return Some(target);
    }
    None
}
