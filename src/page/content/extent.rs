//! Omits what is outside a story: all but its headline, its whole text and its appendices.

use std::iter::once;

use super::container::are_alike;
use super::share::Share;
use super::story::Story;
use super::{Content, Measure};
use crate::page::tree::ROOT;

pub(super) fn narrow(content: &mut Content<'_>, story: &Story) {
    let tree = content.tree;
    let text = whole_text(content, story);
    let start = story
        .headline
        .or_else(|| title_before(content, text))
        .unwrap_or(text);
    let end = tree[text].end;
    let outwards = || once(text).chain(tree.ancestors(text));
    let main = outwards().find(|&node| tree[node].is_main() && content.holds(node, start));
    let frame = main
        .or_else(|| outwards().find(|&node| content.holds(node, start)))
        .unwrap_or(ROOT);
    let is_outside = |node: usize| tree[node].end <= start || node >= end;
    content.omit(|content, node| {
        // Judge only the outermost elements, so that each stays or goes as a whole.
        if !is_outside(node) || is_outside(tree[node].parent) {
            return false;
        }
        let is_own = is_appendix(&content.measures[node]) || is_price_list(content, node);
        !(content.holds(frame, node) && is_own)
    });
}

/// A title is at most this far above its text. A date and an author fit in it.
const MAX_LENGTH_BELOW_TITLE: u32 = 200;

/// With no `<h1>`, take a subheading just above the text: many themes title a post with one.
fn title_before(content: &Content<'_>, text: usize) -> Option<usize> {
    let tree = content.tree;
    let mut between = 0;
    for node in (ROOT..text).rev() {
        let length = content.measures[node].text;
        if length > 0 && tree[node].heading_level().is_some_and(|level| level > 1) {
            return Some(node);
        }
        if tree[node].is_text() {
            between += length;
        }
        if between > MAX_LENGTH_BELOW_TITLE {
            break;
        }
    }
    None
}

const MAX_TEXT_LINK_SHARE: Share = Share::percent(30);
/// Prose beside the body goes on with the text if it has this much of the text's length.
const MIN_NEAR_SHARE_OF_TEXT: Share = Share::percent(30);
/// It takes more outside the element that has both the headline and the body.
const MIN_FAR_SHARE_OF_TEXT: Share = Share::percent(100);

/// The body, or the ancestor that has the rest of the text too: sites cut a story into sections,
/// and at each advertisement.
fn whole_text(content: &Content<'_>, story: &Story) -> usize {
    let tree = content.tree;
    let start = story.headline.unwrap_or(ROOT);
    let mut text = story.body;
    let mut inner = story.body;
    for outer in tree.ancestors(story.body) {
        let mut prose_beside = 0;
        let mut has_like_part = false;
        for sibling in content.children(outer) {
            let own = &content.measures[sibling];
            let is_text = own.text > 0 && own.link_share() < MAX_TEXT_LINK_SHARE;
            if sibling != inner && sibling > start && is_text {
                prose_beside += own.prose;
                has_like_part |= are_alike(&tree[sibling], &tree[inner]);
            }
        }
        let added = Share::of(prose_beside, content.measures[text].prose);
        let continues = if content.holds(inner, start) {
            added > MIN_FAR_SHARE_OF_TEXT
        } else {
            has_like_part || added > MIN_NEAR_SHARE_OF_TEXT
        };
        if continues {
            text = outer;
        }
        inner = outer;
    }
    text
}

const MAX_APPENDIX_LINK_SHARE: Share = Share::percent(20);
/// Three entries of two lines each, with the elements around them.
const MIN_BLOCKS_IN_FEED: u32 = 7;
const MAX_FEED_LINK_SHARE: Share = Share::percent(5);

/// Facts, a list, a headed text or a feed, with few links: a recipe's card, questions and answers,
/// or the updates of a live report.
fn is_appendix(own: &Measure) -> bool {
    let is_part = own.list_items > 1 || (own.headings > 0 && own.prose > 0);
    let is_feed = own.blocks >= MIN_BLOCKS_IN_FEED && own.link_share() < MAX_FEED_LINK_SHARE;
    own.states_facts() || is_feed || (is_part && own.link_share() < MAX_APPENDIX_LINK_SHARE)
}

/// Several headings and a price, though each plan has a long link to order it.
fn is_price_list(content: &Content<'_>, node: usize) -> bool {
    content.measures[node].headings > 1 && content.shows_price(node)
}
