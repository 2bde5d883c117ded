//! Finds the innermost element that holds nearly all the text, and omits what is outside it.
//!
//! This catches the surroundings that have no telling name. What lies between the top heading and
//! the container stays, since that is where dates, authors and prices stand.

use super::kind::PageKind;
use super::share::Share;
use super::{Content, Measure};
use crate::page::tree::{Node, ROOT};

pub(super) fn narrow(content: &mut Content<'_>, kind: PageKind) {
    let tree = content.tree;
    let container = find_container(content, kind);
    let start = match content.top_heading() {
        Some(heading) => heading.min(container),
        None => container,
    };
    let end = tree[container].end;
    let is_before = |node: usize| tree[node].end <= start;
    let is_after = |node: usize| node >= end;

    content.omit(|content, node| {
        // Judge only the outermost elements, so that each stays or goes as a whole.
        let parent = tree[node].parent;
        if is_before(parent) || is_after(parent) {
            return false;
        }
        let own = &content.measures[node];
        if is_after(node) {
            let is_content = own.states_facts()
                || is_list_of_points(own)
                || is_listing(own, content.page())
                || is_side_column(content, node, kind);
            !is_content
        } else {
            is_before(node) && !own.states_facts()
        }
    });
}

/// Descends from the root into the heaviest child, for as long as that child passes every rule.
fn find_container(content: &Content<'_>, kind: PageKind) -> usize {
    let mut container = ROOT;
    while let Some(child) = heaviest_child(content, container)
        && is_wrapper(content, child)
        && has_nearly_all_weight(content, child, kind)
        && has_most_text(content, child)
        && !has_like_sibling(content, child)
    {
        container = child;
    }
    container
}

/// The last wins a tie.
fn heaviest_child(content: &Content<'_>, parent: usize) -> Option<usize> {
    content
        .children(parent)
        .max_by_key(|&child| weight(&content.measures[child]))
}

/// What a byte of prose weighs on top of the 1 that all unlinked text does.
const PROSE_BONUS: u64 = 3;

/// Prose weighs most and links nothing: content is mostly sentences, and menus are links.
fn weight(measure: &Measure) -> u64 {
    u64::from(measure.unlinked()) + PROSE_BONUS * u64::from(measure.prose)
}

/// The element itself counts as one.
const MIN_WRAPPER_BLOCKS: u32 = 4;

/// Enter only an element of several blocks, and never a list, a table, code or a quote: those are
/// pieces of a text, however long.
fn is_wrapper(content: &Content<'_>, node: usize) -> bool {
    let tag = content.tree[node].tag();
    content.measures[node].blocks >= MIN_WRAPPER_BLOCKS
        && !matches!(tag, "ul" | "ol" | "dl" | "table" | "blockquote")
        && !content.tree[node].is_code_block()
}

const MIN_CONTAINER_SHARE_OF_ALL_WEIGHT: Share = Share::percent(90);
const MIN_LONG_TEXT_SHARE_OF_ALL_WEIGHT: Share = Share::percent(65);
const MIN_LONG_TEXT_PROSE_LENGTH: u32 = 800;

/// Enter only an element with nearly all the weight. A long text needs less, since it is likely the
/// content even with much around it. That does not hold on a discussion or a vacancy, where the
/// replies and the boxes around the longest text are content too.
fn has_nearly_all_weight(content: &Content<'_>, node: usize, kind: PageKind) -> bool {
    let own = &content.measures[node];
    let share = Share::of(weight(own), weight(content.page()));
    let has_one_text = !matches!(kind, PageKind::Discussion | PageKind::Vacancy);
    if has_one_text && own.prose >= MIN_LONG_TEXT_PROSE_LENGTH {
        share >= MIN_LONG_TEXT_SHARE_OF_ALL_WEIGHT
    } else {
        share >= MIN_CONTAINER_SHARE_OF_ALL_WEIGHT
    }
}

const MIN_CONTAINER_PAGE_SHARE: Share = Share::percent(50);

/// Enter only an element with most of the text, links included: they weigh nothing, but a page that
/// is half links is a list of them.
fn has_most_text(content: &Content<'_>, node: usize) -> bool {
    content.page_share(node) > MIN_CONTAINER_PAGE_SHARE
}

/// Stop above an element that has a sibling like it: that is another part of the same text, however
/// short.
fn has_like_sibling(content: &Content<'_>, node: usize) -> bool {
    let tree = content.tree;
    content.children(tree[node].parent).any(|sibling| {
        sibling != node
            && content.measures[sibling].text > 0
            && are_alike(&tree[sibling], &tree[node])
    })
}

/// The same tag and classes. Two `<div>`s with no class are not alike: they could be anything.
pub(super) fn are_alike(one: &Node<'_>, other: &Node<'_>) -> bool {
    let is_bare_div = one.tag() == "div" && one.attr("class").is_none();
    one.tag() == other.tag() && one.attr("class") == other.attr("class") && !is_bare_div
}

const MAX_BUY_BOX_LENGTH: u32 = 600;

/// After the container, keep what has the headline, and on a product's page a box with a price:
/// in two columns, the name and the price come after the description.
fn is_side_column(content: &Content<'_>, node: usize, kind: PageKind) -> bool {
    let own = &content.measures[node];
    let has_only_top_heading =
        own.top_headings > 0 && own.top_headings == content.page().top_headings;
    let is_buy_box =
        kind == PageKind::Product && own.text <= MAX_BUY_BOX_LENGTH && content.shows_price(node);
    has_only_top_heading || is_buy_box
}

const MAX_POINTS_LINKS: u32 = 2;
const MAX_POINTS_LINK_SHARE: Share = Share::percent(10);
const MAX_POINTS_PROSE_SHARE: Share = Share::percent(50);

/// After the container, keep short bullets with next to no links: requirements, benefits and
/// features are content, but too short to weigh as prose.
fn is_list_of_points(own: &Measure) -> bool {
    own.list_items > 1
        && own.links <= MAX_POINTS_LINKS
        && own.link_share() < MAX_POINTS_LINK_SHARE
        && own.prose_share() < MAX_POINTS_PROSE_SHARE
}

const MIN_LISTING_LINKS: u32 = 5;
/// Of a link's text, on average. A menu's links are shorter.
const MIN_LISTING_LINK_LENGTH: u32 = 15;
/// Only the linked text counts towards this.
const MIN_LISTING_PAGE_SHARE: Share = Share::percent(20);

/// After the container, keep many long links that are much of the page: they are a listing, and the
/// container was only its introduction.
fn is_listing(own: &Measure, page: &Measure) -> bool {
    own.links >= MIN_LISTING_LINKS
        && own.linked >= MIN_LISTING_LINK_LENGTH * own.links
        && Share::of(own.linked, page.text) > MIN_LISTING_PAGE_SHARE
}
