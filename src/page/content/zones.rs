//! What the rules for single pages say of each part, for those who learn from many pages.

use url::Url;

use super::clutter::{self, Clutter};
use super::kind::PageKind;
use super::share::Share;
use super::{Content, suggestions};
use crate::page::tree::Tree;

/// From the nearest to the page's subject to the furthest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::page) enum Zone {
    Own,
    /// A side box, which may state the subject's facts.
    Aside,
    /// What readers wrote.
    Comments,
    /// A menu, or the site's header or footer.
    Margin,
    /// A dialog, a control, or a suggestion of something else.
    Foreign,
}

/// By node. What holds the `headline` is the page's own, whatever its name.
pub(in crate::page) fn zones(
    content: &Content<'_>,
    headline: Option<usize>,
    url: &Url,
) -> Vec<Zone> {
    let tree = content.tree;
    let clutter = clutter::by_node(content);
    let is_suggestion = suggestions::by_node(content, PageKind::of(tree, url));
    let mut zones = vec![Zone::Own; tree.len()];
    // A header or a footer in such a part is that part's own, as in HTML, and not the site's.
    let mut is_in_part = vec![false; tree.len()];
    for node in 1..tree.len() {
        let parent = tree[node].parent;
        is_in_part[node] = is_in_part[parent]
            || matches!(tree[parent].tag(), "article" | "section")
            || tree[parent].is_main();
        let wraps_the_page = match headline {
            Some(headline) => tree.span(node).contains(&headline),
            None => content.measures[node].text * 2 > content.page().text,
        };
        let zone = match clutter[node] {
            _ if wraps_the_page => Zone::Own,
            _ if is_suggestion[node] || is_control(tree, node) => Zone::Foreign,
            Clutter::No | Clutter::AroundPost => Zone::Own,
            Clutter::HeaderOrFooter if is_in_part[node] => Zone::Own,
            Clutter::Aside => Zone::Aside,
            Clutter::Controls | Clutter::Likely | Clutter::Menu
                if is_mostly_text(content, node) =>
            {
                Zone::Aside
            }
            Clutter::Comments => Zone::Comments,
            Clutter::HeaderOrFooter
            | Clutter::Controls
            | Clutter::Likely
            | Clutter::Menu
            | Clutter::TableOfContents => Zone::Margin,
            Clutter::Overlay | Clutter::Certain => Zone::Foreign,
        };
        zones[node] = zone.max(zones[parent]);
    }
    zones
}

/// A `<label>` counts if it has an input in it or right before it. Others may label plain text.
fn is_control(tree: &Tree<'_>, node: usize) -> bool {
    // Allow for white space between the two.
    let mut near = node.saturating_sub(2)..tree[node].end;
    match tree[node].tag() {
        "button" => true,
        "label" => near.any(|other| tree[other].tag() == "input"),
        _ => false,
    }
}

const MAX_TEXT_LINK_SHARE: Share = Share::percent(40);

/// What has few links and no fields is no menu, though sites name any side column `nav`.
fn is_mostly_text(content: &Content<'_>, node: usize) -> bool {
    content.measures[node].link_share() < MAX_TEXT_LINK_SHARE && !content.has_tag(node, &["input"])
}
