//! Omits what [`super::clutter`] marked, unless what the element holds overrules the mark.
//!
//! Tags and names are only hints: a site may put its article in `<div class="sidebar-layout">`.

use std::collections::HashMap;

use super::clutter::Clutter;
use super::kind::PageKind;
use super::share::Share;
use super::{Content, Measure};
use crate::page::tree::{Node, ROOT, Tree};

pub(super) fn omit(content: &mut Content<'_>, clutter: &[Clutter], kind: PageKind) {
    let context = Context {
        kind,
        headline: content.headline(),
        is_in_content: is_in_content_by_node(content.tree),
        comments_are_content: comments_are_content(content, clutter, kind),
        groups: groups(content, clutter),
    };
    content.omit(|content, node| {
        clutter[node] != Clutter::No
            && !is_indispensable(content, node, &context)
            && !is_overruled(content, node, clutter[node], &context)
    });
}

/// What the rules need to know of the whole page, worked out once.
struct Context<'a> {
    kind: PageKind,
    headline: Option<usize>,
    /// By node.
    is_in_content: Vec<bool>,
    comments_are_content: bool,
    groups: HashMap<GroupKey<'a>, Group>,
}

/// Keep any element that holds `<main>`, the headline or all the text: it wraps the content.
fn is_indispensable(content: &Content<'_>, node: usize, context: &Context<'_>) -> bool {
    let own = &content.measures[node];
    let has_headline = context
        .headline
        .is_some_and(|headline| content.tree.span(node).contains(&headline));
    own.mains > 0 || has_headline || own.text == content.page().text
}

/// What it takes to keep each sort of clutter.
fn is_overruled(
    content: &Content<'_>,
    node: usize,
    clutter: Clutter,
    context: &Context<'_>,
) -> bool {
    let is_bulk = holds_most_prose(content, node) || is_card_of_listing(content, node, context);
    match clutter {
        // Certain clutter that is still here was kept on purpose by `overlays`.
        Clutter::No | Clutter::Certain => true,
        // Size saves only a `<div>`: a real `<footer>` may be longer than a short page's content.
        Clutter::HeaderOrFooter => {
            let is_of_part = context.is_in_content[node] && !is_site_footer(content, node);
            is_of_part || (is_bulk && content.tree[node].tag() == "div")
        }
        Clutter::TableOfContents => !is_links_beside_text(content, node),
        Clutter::Aside => {
            is_bulk
                || is_note(content, node, context)
                || is_box_of_points(content, node, context)
                || content.measures[node].states_facts()
                || is_box_of_vacancy(content, node, context)
        }
        Clutter::Comments => context.comments_are_content,
        // Outside a forum, names such as `actions` and `badges` may mean anything.
        Clutter::AroundPost => is_bulk || context.kind != PageKind::Discussion,
        Clutter::Controls => {
            is_bulk
                || is_own_table(content, node)
                || has_grid_of_cards(&content.measures[node])
                || is_box_of_vacancy(content, node, context)
        }
        Clutter::Likely => {
            is_bulk || is_own_table(content, node) || is_box_of_vacancy(content, node, context)
        }
        Clutter::Menu => is_bulk || is_box_of_vacancy(content, node, context),
        Clutter::Overlay => is_bulk,
    }
}

const MIN_BULK_SHARE_OF_ALL_PROSE: Share = Share::percent(50);
/// On a page with little prose, one sentence in a footer is most of it.
const MIN_BULK_PAGE_SHARE: Share = Share::one_in(3);

/// Keep an element with most of the prose and much of the text: it is what the page is about.
fn holds_most_prose(content: &Content<'_>, node: usize) -> bool {
    Share::of(content.measures[node].prose, content.page().prose) > MIN_BULK_SHARE_OF_ALL_PROSE
        && content.page_share(node) > MIN_BULK_PAGE_SHARE
}

const MIN_TABLE_PAGE_SHARE: Share = Share::percent(50);

/// Keep a table of facts, and one of links that is most of the page: a table is often named for its
/// tooltips or its filters.
fn is_own_table(content: &Content<'_>, node: usize) -> bool {
    let own = &content.measures[node];
    let is_table_of_facts = content.tree[node].tag() == "table" && own.states_facts();
    is_table_of_facts || (own.tables > 0 && content.page_share(node) > MIN_TABLE_PAGE_SHARE)
}

const MIN_CARDS_IN_GRID: u32 = 6;
/// For each image. A swatch has one word, and a card has a name and a price.
const MIN_CARD_LENGTH: u32 = 10;

/// Keep controls that have pictures, links and text for many cards: a listing's wrapper is often
/// named for its filters or its pagination.
fn has_grid_of_cards(own: &Measure) -> bool {
    let cards = own.images.min(own.links);
    cards >= MIN_CARDS_IN_GRID && own.text >= cards * MIN_CARD_LENGTH
}

const MIN_CARDS_SHARE_OF_ALL_UNLINKED: Share = Share::percent(50);

/// Keep like siblings that together are most of the page: a page of `job-ad`s is a listing, though
/// each card alone is small and has the name of an advertisement.
fn is_card_of_listing(content: &Content<'_>, node: usize, context: &Context<'_>) -> bool {
    let Some(group) = context.groups.get(&group_key(&content.tree[node])) else {
        return false;
    };
    group.members > 1
        && Share::of(group.unlinked, content.page().unlinked()) > MIN_CARDS_SHARE_OF_ALL_UNLINKED
}

/// The marked elements that have the same parent and the same first class.
#[derive(Default)]
struct Group {
    members: u32,
    unlinked: u32,
}

type GroupKey<'a> = (usize, Option<&'a str>);

fn group_key<'a>(node: &'a Node<'_>) -> GroupKey<'a> {
    (node.parent, node.classes().next())
}

fn groups<'a>(content: &Content<'a>, clutter: &[Clutter]) -> HashMap<GroupKey<'a>, Group> {
    let tree = content.tree;
    let mut groups: HashMap<GroupKey<'a>, Group> = HashMap::new();
    for node in content.present(ROOT) {
        if clutter[node] != Clutter::No {
            let group = groups.entry(group_key(&tree[node])).or_default();
            group.members += 1;
            group.unlinked += content.measures[node].unlinked();
        }
    }
    groups
}

/// Keep a header or footer inside one of these elements: it belongs to that part, not to the site.
fn is_in_content_by_node(tree: &Tree<'_>) -> Vec<bool> {
    let mut is_in_content = vec![false; tree.len()];
    for node in 1..tree.len() {
        let parent = tree[node].parent;
        let tag = tree[parent].tag();
        is_in_content[node] = is_in_content[parent]
            || matches!(tag, "article" | "section" | "blockquote" | "li" | "a")
            || tree[parent].is_main();
    }
    is_in_content
}

const MIN_SITE_FOOTER_LINKS: u32 = 8;

/// Take a `<footer>` with many links for the site's, if it ends `<main>` itself and no part of it.
fn is_site_footer(content: &Content<'_>, node: usize) -> bool {
    let tree = content.tree;
    tree[node].tag() == "footer"
        && tree[tree[node].parent].is_main()
        && content.measures[node].links >= MIN_SITE_FOOTER_LINKS
}

const MIN_CONTENTS_LINK_SHARE: Share = Share::percent(50);
const MAX_CONTENTS_PAGE_SHARE: Share = Share::percent(50);

/// Omit a table of contents only if it is mostly links and the lesser part of the page: on a
/// manual's front page it is the content.
fn is_links_beside_text(content: &Content<'_>, node: usize) -> bool {
    content.measures[node].link_share() > MIN_CONTENTS_LINK_SHARE
        && content.page_share(node) < MAX_CONTENTS_PAGE_SHARE
}

const MAX_NOTE_LENGTH: u32 = 400;
const MAX_NOTE_LINK_SHARE: Share = Share::percent(20);

/// Keep a short aside with few links inside the content: it is a note in the text, not a sidebar.
fn is_note(content: &Content<'_>, node: usize, context: &Context<'_>) -> bool {
    let own = &content.measures[node];
    context.is_in_content[node]
        && own.text < MAX_NOTE_LENGTH
        && own.link_share() < MAX_NOTE_LINK_SHARE
}

const MIN_POINTS_IN_BOX: u32 = 3;
const MAX_POINTS_LINK_SHARE: Share = Share::one_in(3);

/// Keep an aside inside the content that has a list with few links: a recipe's ingredients are set
/// beside its steps.
fn is_box_of_points(content: &Content<'_>, node: usize, context: &Context<'_>) -> bool {
    let own = &content.measures[node];
    context.is_in_content[node]
        && own.list_items >= MIN_POINTS_IN_BOX
        && own.link_share() < MAX_POINTS_LINK_SHARE
        && !content.has_tag(node, &["input"])
}

const MAX_VACANCY_BOX_LINK_SHARE: Share = Share::one_in(3);

/// On a vacancy, keep a box of several blocks with few links and no fields or menu: pay, place and
/// benefits stand in boxes of any name.
fn is_box_of_vacancy(content: &Content<'_>, node: usize, context: &Context<'_>) -> bool {
    let own = &content.measures[node];
    context.kind == PageKind::Vacancy
        && own.blocks > 1
        && own.link_share() < MAX_VACANCY_BOX_LINK_SHARE
        && !content.has_tag(node, &["input", "select", "nav"])
}

/// With this much prose beside its comments, a page has content of its own.
const MIN_LENGTH_BESIDE_COMMENTS: u32 = 100;

/// Keep comments on a discussion, and where they are nearly all the prose: then the page is a
/// discussion that does not say so.
fn comments_are_content(content: &Content<'_>, clutter: &[Clutter], kind: PageKind) -> bool {
    if kind == PageKind::Discussion || content.keeps_comments {
        return true;
    }
    let prose = content.page().prose;
    let half_of_prose = prose / 2;
    let prose_beside = prose - content.prose_in(|node| clutter[node] == Clutter::Comments);
    prose_beside < MIN_LENGTH_BESIDE_COMMENTS && prose_beside < half_of_prose
}
