//! Omits what is outside `<main>` or `role="main"`, if that element does hold the content.
//!
//! It is checked first, because some sites put only a banner in it and their text beside it.

use super::Content;
use super::clutter::Clutter;
use super::share::Share;
use crate::page::tree::ROOT;

pub(super) fn narrow(content: &mut Content<'_>, clutter: &[Clutter]) {
    let Some(main) = longest_main(content) else {
        return;
    };
    let holds_content =
        has_enough_prose(content, main) || has_heading_and_text(content, main, clutter);
    if content.measures[main].text == 0 || !holds_content {
        return;
    }
    let mut kept = vec![false; content.tree.len()];
    kept[main] = true;
    if let Some(headline) = headline_above(content, main) {
        kept[headline] = true;
    }
    content.keep_only(&kept);
}

/// Of several, take the one with the most unlinked text. The last wins a tie.
fn longest_main(content: &Content<'_>) -> Option<usize> {
    content
        .present(ROOT)
        .filter(|&node| content.measures[node].mains > 0 && content.tree[node].is_main())
        .max_by_key(|&node| content.measures[node].unlinked())
}

const MIN_MAIN_SHARE_OF_ALL_PROSE: Share = Share::percent(20);

/// Trust a `<main>` with a fair part of the prose, or on a page that has none. The part is small,
/// because comments and footers have not been omitted yet.
fn has_enough_prose(content: &Content<'_>, main: usize) -> bool {
    Share::of(content.measures[main].prose, content.page().prose) >= MIN_MAIN_SHARE_OF_ALL_PROSE
}

/// A `<main>` with more text than this is more than a banner.
const MAX_BANNER_LENGTH: u32 = 600;
/// A page with this much prose has a text to read somewhere.
const MIN_ARTICLE_LENGTH: u32 = 800;

/// Trust a `<main>` with an `<h1>`, unless it is a mere banner over a long text: listings and
/// product pages have little prose of their own.
fn has_heading_and_text(content: &Content<'_>, main: usize, clutter: &[Clutter]) -> bool {
    let own = &content.measures[main];
    let is_banner_over_article =
        own.text <= MAX_BANNER_LENGTH && prose_beside(content, main, clutter) >= MIN_ARTICLE_LENGTH;
    own.top_headings > 0 && !is_banner_over_article
}

/// The prose that is neither in `<main>` nor in clutter, such as a footer.
fn prose_beside(content: &Content<'_>, main: usize, clutter: &[Clutter]) -> u32 {
    let tree = content.tree;
    let is_set_aside = |node: usize| {
        node == main || (clutter[node] != Clutter::No && !tree.span(node).contains(&main))
    };
    content.page().prose - content.prose_in(is_set_aside)
}

/// Keep the headline above a `<main>` that has no `<h1>`: some layouts put it in a banner.
fn headline_above(content: &Content<'_>, main: usize) -> Option<usize> {
    if content.measures[main].top_headings > 0 {
        return None;
    }
    content.headline().filter(|&headline| headline < main)
}
