//! Removing what is inside the main content but no part of it, where no name gives it away.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::Content;
use super::kind::Kind;

/// How many of an element's children are looked at to judge one of them.
const NEIGHBOURS: usize = 20;

/// How headings over suggestions and invitations start, or what they have in them.
#[rustfmt::skip]
const OPENINGS: [&str; 24] = [
    "related", "similar ", "recommended for", "recommended products", "more from", "more like", "more articles",
    "more stories", "more posts", "read next", "keep reading", "continue reading", "recently viewed", "popular posts",
    "frequently bought", "share this", "subscribe", "sign up for", "join our newsletter", "leave a ", "about the author",
    "on this page", "table of contents", "join the conversation",
];
const PHRASES: [&str; 8] = [
    "may also",
    "might also",
    "might like",
    "may like",
    "also bought",
    "also viewed",
    "also like",
    "our newsletter",
];
const BESIDE_PRODUCTS: [&str; 5] = [
    "reviews",
    "customers",
    "accessories",
    "compare",
    "complete ",
];

/// Parts headed "Related articles", "You may also like" and so on.
pub(super) fn omit_suggestions(content: &mut Content<'_>, kind: Kind) {
    let (tree, measures) = (content.tree, &content.measures);
    let mut unwanted = vec![false; tree.len()];
    let headings = content.present(0).filter(|&node| {
        tree[node].heading_level() > Some(1) && (1..80).contains(&measures[node].text)
    });
    for heading in headings {
        let text = content.text(heading).to_lowercase();
        let suggests = OPENINGS.iter().any(|opening| text.starts_with(opening))
            || PHRASES.iter().any(|phrase| text.contains(phrase))
            || text.ends_with("customer reviews")
            || (kind == Kind::Product && BESIDE_PRODUCTS.iter().any(|word| text.contains(word)));
        if !suggests {
            continue;
        }
        // The part is the widest element that starts with this heading and has no other of its rank.
        let mut part = heading;
        for parent in tree.ancestors(heading).take(8) {
            let is_first = tree
                .children(parent)
                .take(NEIGHBOURS)
                .find(|&child| measures[child].text > 0)
                == Some(part);
            if !is_first
                || measures[parent].top_headings > 0
                || measures[parent].text * 10 > measures[0].text * 7
            {
                break;
            }
            part = parent;
            if measures[part].text > measures[heading].text * 3 {
                break;
            }
        }
        let (own, node) = (&measures[part], &tree[part]);
        // Documentation has real sections with such headings, and gives each an id.
        let is_chapter =
            node.attr("id").is_some() && node.attr("class").is_none_or(|class| class == "section");
        // "Related experience" over plain bullets suggests nothing.
        let leads_away = own.links > 0
            || text.contains("reviews")
            || tree
                .span(part)
                .take(200)
                .any(|inner| tree[inner].tag() == "form");
        unwanted[part] =
            own.text > measures[heading].text && own.listings == 0 && !is_chapter && leads_away;
    }

    // A page of nothing but suggestions is a list of them.
    let rest = tree.walk(0..tree.len(), |node| {
        content.omitted[node] || unwanted[node]
    });
    if rest
        .filter(|&node| tree[node].is_text())
        .map(|node| measures[node].text)
        .sum::<u32>()
        > 100
    {
        content.omit(|_, node| unwanted[node]);
    }
}

/// Menus that nothing marks as such on a page that is mostly prose, and other products beside a product.
pub(super) fn omit_link_lists(content: &mut Content<'_>, kind: Kind) {
    let (tree, page) = (content.tree, content.measures[0]);
    let is_prose = page.linked * 3 < page.text && page.prose > 1000;
    content.omit(|content, node| {
        let own = &content.measures[node];
        if !tree[node].is_block || own.top_headings > 0 {
            return false;
        }
        let in_text = || {
            let is_text = |sibling: usize| {
                tree[sibling].heading_level().is_some()
                    || (tree[sibling].tag() == "p" && content.measures[sibling].prose > 0)
            };
            let parent = tree[node].parent;
            matches!(tree[parent].tag(), "dd" | "td" | "li")
                || tree.children(parent).take(NEIGHBOURS).any(is_text)
        };
        let is_small = own.text * 5 < page.text;
        let is_links = own.links >= 3 && own.linked * 5 > own.text * 4;
        let is_menu = is_prose
            && is_small
            && is_links
            && matches!(tree[node].tag(), "div" | "section" | "ul")
            && !in_text();
        let is_cards = own.images >= 3
            && own.links >= 3
            && own.prose * 5 < own.text
            && own.linked * 4 > own.text;
        let is_shelf = kind == Kind::Product && is_cards && own.text * 5 < page.text * 4;
        let is_form =
            tree[node].tag() == "form" && is_small && own.text < 400 && kind != Kind::Product;
        let is_application = kind == Kind::Vacancy
            && tree[node].tag() == "form"
            && own.text + 300 < page.text
            && tree
                .span(node)
                .any(|field| tree[field].attr_has("type", "file"));
        is_menu || is_shelf || is_form || is_application
    });
}

/// Second copies of a whole block, made for another screen size or for an endless carousel.
pub(super) fn omit_copies(content: &mut Content<'_>) {
    let (tree, measures) = (content.tree, &content.measures);
    let mut digests = vec![0u64; tree.len()];
    let present: Vec<usize> = content.present(0).collect();
    for &node in present.iter().rev() {
        // A sum does not depend on how the copy is nested.
        for piece in [
            tree[node].text().trim(),
            tree[node].attr("href").unwrap_or_default(),
        ] {
            if !piece.is_empty() {
                let mut hasher = DefaultHasher::new();
                piece.hash(&mut hasher);
                digests[node] = digests[node].wrapping_add(hasher.finish());
            }
        }
        if node > 0 {
            digests[tree[node].parent] = digests[tree[node].parent].wrapping_add(digests[node]);
        }
    }
    let (mut seen, mut is_copy) = (HashSet::new(), vec![false; tree.len()]);
    for &node in present.iter().skip(1) {
        let (own, parent) = (&measures[node], tree[node].parent);
        if tree[node].is_block
            && own.text >= 30
            && own.blocks > 1
            && digests[node] != digests[parent]
            && own.listings == 0
            && !matches!(tree[node].tag(), "tr" | "td" | "th" | "dd" | "dt" | "p")
        {
            // Under different parents, the same words may be true of different things.

            is_copy[node] = !seen.insert((parent, digests[node]));
        }
    }
    content.omit(|_, node| is_copy[node]);
}
