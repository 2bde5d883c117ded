//! Omits what a site sets around a story and between its paragraphs.
//!
//! A sort of insert that makes up much of the story stays: a photo essay is its captions.

use url::Url;

use super::kind::{PageKind, has_slug};
use super::links::Site;
use super::names::has_word;
use super::share::Share;
use super::story::Story;
use super::teasers::Teasers;
use super::{Content, MAX_SEARCHED_NODES, credits, links};
use crate::page::tree::ROOT;

const MAX_INSERTS_SHARE_OF_STORY: Share = Share::one_in(3);

pub(super) fn omit(content: &mut Content<'_>, story: &Story, kind: PageKind, url: &Url) {
    let site = Site::of(content.tree, url);
    let teasers = Teasers::find(content, &site);
    let mut is_unwanted = vec![false; content.tree.len()];
    // Keep the links and cards of a manual: its "See also" is its author's.
    let is_news = kind == PageKind::Article && content.measures[story.home].code_blocks == 0;
    let has_own_cards = !is_news || is_roundup(content, story, &teasers);
    for node in content.present(ROOT) {
        if teasers.is_teaser(node) && !story.needs(content, node) {
            is_unwanted[node] = !content.holds(story.home, node)
                || (!has_own_cards && is_in_widget(content, story, node));
        }
    }
    if is_news {
        let sorts: [&dyn Fn(usize) -> bool; 4] = [
            &|node| teasers.is_teaser(node) && is_card_of_story(content, node),
            &|node| is_show(content, node),
            &|node| credits::is_credited_photo(content, node),
            &|node| is_pointer(content, node, &site),
        ];
        for is_of_sort in sorts {
            for node in minor_inserts(content, story, is_of_sort) {
                is_unwanted[node] = true;
            }
        }
    }
    content.omit(|_, node| is_unwanted[node]);
}

/// The outermost elements of one sort, or none if those in the story are much of it.
fn minor_inserts(
    content: &Content<'_>,
    story: &Story,
    is_of_sort: &dyn Fn(usize) -> bool,
) -> Vec<usize> {
    let tree = content.tree;
    let mut inserts = Vec::new();
    let mut length = 0;
    let mut end = 0;
    for node in content.present(ROOT) {
        let own = &content.measures[node];
        if node < end || own.is_empty() || tree[node].is_text() || own.states_facts() {
            continue;
        }
        if !story.needs(content, node) && is_of_sort(node) {
            inserts.push(node);
            end = tree[node].end;
            if content.holds(story.home, node) {
                length += own.text;
            }
        }
    }
    if Share::of(length, content.measures[story.home].text) > MAX_INSERTS_SHARE_OF_STORY {
        inserts.retain(|&node| !content.holds(story.home, node));
    }
    inserts
}

/// Whether the story is about its cards, as "Our 10 best soups" is.
fn is_roundup(content: &Content<'_>, story: &Story, teasers: &Teasers) -> bool {
    let Some(headline) = story.headline.or(content.top_heading()) else {
        return false;
    };
    let text = content.text(headline).to_lowercase();
    let mut words = text.split_whitespace();
    words.any(|word| matches!(word, "best" | "top" | "ideas") || word.parse::<u8>().is_ok())
        || story.only_introduces(teasers.length_in(content, story.home))
}

/// How many elements up from a teaser its widget is looked for.
const MAX_WIDGET_LEVELS: usize = 3;

/// Whether the teaser is dated, or in a box with a heading of its own. An author's cards stand in
/// the flow of the text.
fn is_in_widget(content: &Content<'_>, story: &Story, teaser: usize) -> bool {
    let tree = content.tree;
    if !is_more_than_bullet(content, teaser) {
        return false;
    }
    let is_headed = |outer: usize| {
        let first = content.first_child_with_text(outer);
        first.is_some_and(|first| tree[first].heading_level().is_some())
    };
    let around = tree.ancestors(teaser).take(MAX_WIDGET_LEVELS);
    let mut boxes = around.take_while(|&outer| !story.needs(content, outer));
    content.has_tag(teaser, &["time"]) || boxes.any(is_headed)
}

/// A card whose address is made from a headline.
fn is_card_of_story(content: &Content<'_>, teaser: usize) -> bool {
    is_more_than_bullet(content, teaser) && targets(content, teaser).any(has_slug)
}

/// An author's own list of links has neither pictures nor headings.
fn is_more_than_bullet(content: &Content<'_>, teaser: usize) -> bool {
    let own = &content.measures[teaser];
    own.images > 0 || own.headings > 0 || (own.blocks > 1 && content.tree[teaser].tag() != "li")
}

fn targets<'a>(content: &'a Content<'_>, node: usize) -> impl Iterator<Item = &'a str> {
    let inside = content.present(node).take(MAX_SEARCHED_NODES);
    inside.filter_map(|inner| links::target(&content.tree[inner]))
}

const SHOW_WORDS: &[&str] = &[
    "gallery",
    "slideshow",
    "video",
    "promo",
    "cta",
    "tags",
    "recirculation",
];

/// Omit players, galleries, promotions and cards that open under the pointer. Keep a transcript,
/// and what quotes someone: sites name any embedded post a `video`.
fn is_show(content: &Content<'_>, node: usize) -> bool {
    let element = &content.tree[node];
    match element.tag() {
        "span" => {
            content.measures[node].images > 0 && has_word(element, &["rollover", "hovercard"])
        }
        "div" | "section" | "aside" | "figure" | "ul" => {
            has_word(element, SHOW_WORDS)
                && !has_word(element, &["transcript"])
                && !content.has_tag(node, &["blockquote"])
        }
        _ => false,
    }
}

const POINTER_LABELS: &[&str] = &[
    "related",
    "read more",
    "read also",
    "also read",
    "see more",
    "more:",
    "read:",
    "watch:",
    "read next",
    "don't miss",
];
const MAX_POINTER_LENGTH: u32 = 300;
const MIN_LABELLED_POINTER_LINK_SHARE: Share = Share::percent(40);
const MIN_BARE_POINTER_LINK_SHARE: Share = Share::percent(90);

/// Omit a line or a list that only points to the site's other stories: by a label such as "Read
/// more", or by being nothing but their linked headlines.
fn is_pointer(content: &Content<'_>, node: usize, site: &Site<'_>) -> bool {
    let tree = content.tree;
    let own = &content.measures[node];
    let is_line_or_list = matches!(
        tree[node].tag(),
        "p" | "div" | "ul" | "aside" | "blockquote"
    );
    let is_small = own.text <= MAX_POINTER_LENGTH && tree.span(node).len() <= MAX_SEARCHED_NODES;
    if !is_line_or_list || !is_small || own.link_share() <= MIN_LABELLED_POINTER_LINK_SHARE {
        return false;
    }
    if !targets(content, node).all(|href| site.has(href) && !links::is_file(href)) {
        return false;
    }
    let text = content.text(node).to_lowercase();
    if POINTER_LABELS.iter().any(|label| text.starts_with(label)) {
        return true;
    }
    own.link_share() >= MIN_BARE_POINTER_LINK_SHARE
        && targets(content, node).next().is_some()
        && targets(content, node).all(has_slug)
        && !is_introduced(content, node)
}

/// How many nodes before a pointer its introduction is looked for.
const MAX_GAP_NODES: usize = 8;

/// Keep links below a heading or a colon: the text is about them.
fn is_introduced(content: &Content<'_>, node: usize) -> bool {
    let tree = content.tree;
    let mut before = (node.saturating_sub(MAX_GAP_NODES)..node).rev();
    let Some(last) =
        before.find(|&other| tree[other].is_text() && content.measures[other].text > 0)
    else {
        return false;
    };
    tree[last].text().trim_end().ends_with(':') || tree[tree[last].parent].heading_level().is_some()
}
