//! The content of a page whose template is known.
//!
//! What the template repeats is omitted, and so is what lies outside its root. The rules for single
//! pages then only clear the rest of controls and suggestions, and leave comments and side boxes.

use url::Url;

use super::clutter::{self, Clutter};
use super::kind::PageKind;
use super::share::Share;
use super::stamp::stamp;
use super::{Content, declutter, detect, main_element, matching, overlays, suggestions};
use crate::address::SitePath;
use crate::config::Layout;
use crate::page::tree::ROOT;
use crate::page::view::View;

pub(super) fn fitting<'l>(layouts: &'l [Layout], view: &View<'_>, url: &Url) -> Option<&'l Layout> {
    let path = SitePath::of(url)?;
    let fits =
        |layout: &&Layout| layout.when.matches_page(&path) && view.meets(layout.requires.as_ref());
    layouts.iter().find(fits)
}

/// False if the page does not have the layout's root, and so is not of that template after all.
pub(super) fn omit_surroundings(
    content: &mut Content<'_>,
    view: &View<'_>,
    layout: &Layout,
    url: &Url,
) -> bool {
    let root = match &layout.root {
        Some(selector) => match view.select(selector, ROOT)[..] {
            [root] if view.lengths[root] > 0 => Some(root),
            _ => return false,
        },
        None => None,
    };
    let kind = PageKind::of(content.tree, url);
    let mut clutter = clutter::by_node(content);
    omit_furniture(content, view, layout);
    overlays::omit(content, &clutter);
    match root {
        Some(root) => narrow(content, root, &clutter),
        None => main_element::narrow(content, &clutter),
    }
    for node in root.map_or(0..0, |root| content.tree.span(root)) {
        let states_facts =
            content.measures[node].states_facts() || content.tree[node].tag() == "td";
        let is_likely = matches!(
            clutter[node],
            Clutter::Controls | Clutter::Likely | Clutter::Menu
        );
        let is_side_box = clutter[node] == Clutter::Aside || (is_likely && states_facts);
        if is_side_box && !is_menu(content, node) {
            clutter[node] = Clutter::No;
        }
    }
    content.keeps_comments = true;
    declutter::omit(content, &clutter, kind);
    suggestions::omit(content, kind);
    detect::tidy(content, kind, url);
    true
}

fn omit_furniture(content: &mut Content<'_>, view: &View<'_>, layout: &Layout) {
    let tree = content.tree;
    let is_learned_menu = matching(tree, view.document, &layout.menus);
    content.omit(|content, index| {
        let node = &tree[index];
        if is_learned_menu[index] {
            return content.measures[index].top_headings == 0;
        }
        let class = node.attr("class").unwrap_or_default();
        let mut alike = layout
            .repeats
            .iter()
            .filter(|repeat| repeat.tag == node.tag() && repeat.class == class)
            .peekable();
        alike.peek().is_some()
            && stamp(tree, index).is_some_and(|text| alike.any(|repeat| repeat.text == text))
    });
}

/// With this much of the prose, a block outside the root is content that the sample did not show.
const MIN_STRAY_SHARE_OF_ALL_PROSE: Share = Share::percent(50);

/// Keeps what the sample may have had none of: comments wherever they stand, and prose beside the
/// root in the page's `<main>`.
fn narrow(content: &mut Content<'_>, root: usize, clutter: &[Clutter]) {
    let tree = content.tree;
    let main = tree.ancestors(root).find(|&node| tree[node].is_main());
    let mut kept = vec![false; tree.len()];
    kept[root] = true;
    for node in content.present(ROOT) {
        let prose = content.measures[node].prose;
        if prose == 0 || tree.span(node).contains(&root) {
            continue;
        }
        let parent = tree[node].parent;
        let is_beside_root = tree.span(parent).contains(&root)
            && main.is_some_and(|main| parent >= main)
            && clutter[node] == Clutter::No;
        let is_stray_text = Share::of(prose, content.page().prose) > MIN_STRAY_SHARE_OF_ALL_PROSE;
        let is_comments = clutter[node] == Clutter::Comments;
        kept[node] |= is_stray_text || ((is_beside_root || is_comments) && !is_menu(content, node));
    }
    content.keep_only(&kept);
}

/// Fewer links are an item's tags or its author.
const MIN_MENU_LINKS: u32 = 6;
const MIN_MENU_LINK_SHARE: Share = Share::percent(70);

fn is_menu(content: &Content<'_>, node: usize) -> bool {
    let own = &content.measures[node];
    own.links >= MIN_MENU_LINKS && own.link_share() > MIN_MENU_LINK_SHARE
}
