//! Omits the parts that are headed "Related articles", "You may also like" and so on.
//!
//! They often stand inside the content and have no telling name, so only the heading shows them.

use super::Content;
use super::kind::PageKind;
use super::share::Share;
use crate::page::tree::{Node, ROOT};

pub(super) fn omit(content: &mut Content<'_>, kind: PageKind) {
    let unwanted = by_node(content, kind);
    if leaves_content(content, &unwanted) {
        content.omit(|_, node| unwanted[node]);
    }
}

/// By node, whether it is such a part.
pub(super) fn by_node(content: &Content<'_>, kind: PageKind) -> Vec<bool> {
    let mut unwanted = vec![false; content.tree.len()];
    for heading in content.present(ROOT) {
        if !is_short_subheading(content, heading) {
            continue;
        }
        let text = content.text(heading).to_lowercase();
        let heads_comments = content.keeps_comments && text.contains("reviews");
        if announces_suggestions(&text, kind) && !heads_comments {
            let part = part_under(content, heading);
            let own = &content.measures[part];
            let is_more_than_heading = own.text > content.measures[heading].text;
            unwanted[part] = is_more_than_heading
                && !is_documentation(content, part)
                && leads_away(content, part, &text);
        }
    }
    unwanted
}

const MAX_HEADING_LENGTH: u32 = 80;

/// Read only short headings below `<h1>`: any other is the title of a text, whatever its words.
fn is_short_subheading(content: &Content<'_>, node: usize) -> bool {
    let level = content.tree[node].heading_level();
    level.is_some_and(|level| level > 1)
        && (1..MAX_HEADING_LENGTH).contains(&content.measures[node].text)
}

const HEADING_STARTS: &[&str] = &[
    "related",
    "similar ",
    "recommended for",
    "recommended products",
    "more from",
    "more like",
    "more articles",
    "more stories",
    "more posts",
    "read next",
    "keep reading",
    "continue reading",
    "recently viewed",
    "popular posts",
    "frequently bought",
    "share this",
    "subscribe",
    "sign up for",
    "join our newsletter",
    "leave a ",
    "about the author",
    "on this page",
    "table of contents",
    "join the conversation",
];
const HEADING_ENDS: &[&str] = &["customer reviews"];
const HEADING_PHRASES: &[&str] = &[
    "may also",
    "might also",
    "might like",
    "may like",
    "also bought",
    "also viewed",
    "also like",
    "our newsletter",
];
/// These count only on a product's page. Elsewhere they may head real content.
const PRODUCT_HEADING_PHRASES: &[&str] = &[
    "reviews",
    "customers",
    "accessories",
    "compare",
    "complete ",
];

/// `heading` is in lower case.
fn announces_suggestions(heading: &str, kind: PageKind) -> bool {
    let has_any = |phrases: &[&str]| phrases.iter().any(|phrase| heading.contains(phrase));
    HEADING_STARTS.iter().any(|text| heading.starts_with(text))
        || HEADING_ENDS.iter().any(|text| heading.ends_with(text))
        || has_any(HEADING_PHRASES)
        || (kind == PageKind::Product && has_any(PRODUCT_HEADING_PHRASES))
}

/// How many elements up from its heading a part is looked for.
const MAX_PART_LEVELS: usize = 8;
/// An element with more than this is the content itself.
const MAX_PART_PAGE_SHARE: Share = Share::percent(70);
/// An element with more than this many times its heading's text has the suggestions in it.
const MIN_PART_TO_HEADING: u32 = 3;

/// The part is the nearest ancestor that starts with the heading and has much more text than it:
/// headings are often wrapped, alone or with a "See all" link. The climb stops early below an
/// ancestor that starts with something else, has an `<h1>`, or is most of the page.
fn part_under(content: &Content<'_>, heading: usize) -> usize {
    let measures = &content.measures;
    let mut part = heading;
    for parent in content.tree.ancestors(heading).take(MAX_PART_LEVELS) {
        if content.first_child_with_text(parent) != Some(part)
            || measures[parent].top_headings > 0
            || content.page_share(parent) > MAX_PART_PAGE_SHARE
        {
            break;
        }
        part = parent;
        if measures[part].text > measures[heading].text * MIN_PART_TO_HEADING {
            break;
        }
    }
    part
}

/// Keep a part that has code or is a chapter: manuals have real sections on "Related functions".
fn is_documentation(content: &Content<'_>, part: usize) -> bool {
    content.measures[part].code_blocks > 0 || is_chapter(&content.tree[part])
}

/// Take any element with an id, and no class other than `section`, for a chapter: documentation
/// generators write them so. A blog's `<section id="more">` is spared by this too.
fn is_chapter(node: &Node<'_>) -> bool {
    node.attr("id").is_some() && node.attr("class").is_none_or(|class| class == "section")
}

/// Omit a part only if it has links, reviews or a form: "Related experience" over plain bullets
/// suggests nothing.
fn leads_away(content: &Content<'_>, part: usize, heading: &str) -> bool {
    content.measures[part].links > 0
        || heading.contains("reviews")
        || content.has_tag(part, &["form"])
}

/// With more text than this beside its suggestions, a page has content of its own.
const MIN_LENGTH_BESIDE_SUGGESTIONS: u32 = 100;

/// Omit nothing if next to nothing would be left: a page of only suggestions is a list of them.
fn leaves_content(content: &Content<'_>, unwanted: &[bool]) -> bool {
    let tree = content.tree;
    let is_gone = |node: usize| content.omitted[node] || unwanted[node];
    let length_left: u32 = tree
        .walk(tree.span(ROOT), is_gone)
        .filter(|&node| tree[node].is_text())
        .map(|node| content.measures[node].text)
        .sum();
    length_left > MIN_LENGTH_BESIDE_SUGGESTIONS
}
