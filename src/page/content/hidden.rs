//! Omits what a reader of the page does not see as text.
//!
//! [`hiding`] tells how each element is hidden. One that is surely hidden is omitted. For each
//! other way of hiding, [`omit`] has a rule that says when the element is content all the same.

use std::collections::HashSet;

use super::Content;
use super::css::{self, HiddenNames};
use super::share::Share;
use crate::page::tree::{Node, ROOT, Tree};

/// How an element is kept from readers. Where several ways apply, the last of them counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Hiding {
    Shown,
    /// `aria-hidden`: decoration, a duplicate, or the page behind an open dialog.
    FromScreenReaders,
    /// By a `<style>` of the page, which a script or another sheet may override.
    ByStyleSheet,
    /// Invisible, or a part of the page that has yet to fade in.
    Transparent,
    /// For screen readers only.
    FromSight,
    /// `<noscript>`.
    WithJavascript,
    Hidden,
}

/// Also takes the first measures of `content`.
pub(super) fn omit(content: &mut Content<'_>) {
    let tree = content.tree;
    let hiding = hiding_by_node(tree);
    for (node, &hiding) in hiding.iter().enumerate() {
        if hiding == Hiding::Hidden {
            content.omitted[node] = true;
        }
    }
    content.remeasure();

    let has_text_for_eyes = has_text_for_eyes_by_node(content, &hiding);
    content.omit(|content, node| match hiding[node] {
        Hiding::Shown => false,
        Hiding::FromScreenReaders | Hiding::ByStyleSheet => !is_the_page(content, node),
        Hiding::Transparent => !is_about_to_fade_in(content, node),
        Hiding::FromSight => !is_spoken_twin(content, node, &has_text_for_eyes),
        Hiding::WithJavascript => !is_page_without_javascript(content, node),
        Hiding::Hidden => true,
    });
}

const MIN_HIDDEN_CONTENT_PAGE_SHARE: Share = Share::percent(50);

/// Keep an element that holds `<main>`, or an `<h1>` and half the text: the page was hidden behind
/// a dialog, or until a script shows it.
fn is_the_page(content: &Content<'_>, node: usize) -> bool {
    let own = &content.measures[node];
    own.mains > 0
        || (own.top_headings > 0 && content.page_share(node) >= MIN_HIDDEN_CONTENT_PAGE_SHARE)
}

/// Keep a transparent element that holds `<main>`, a heading or an image: it is a part of the page
/// that a script fades in, not text that was planted out of sight.
fn is_about_to_fade_in(content: &Content<'_>, node: usize) -> bool {
    let own = &content.measures[node];
    own.mains > 0 || own.headings > 0 || own.images > 0
}

const MAX_SPOKEN_TWIN_LENGTH: u32 = 80;

/// Keep a short text for screen readers beside one that is only for the eye: a price is often
/// written both ways, and the other is omitted.
fn is_spoken_twin(content: &Content<'_>, node: usize, has_text_for_eyes: &[bool]) -> bool {
    has_text_for_eyes[content.tree[node].parent]
        && content.measures[node].text <= MAX_SPOKEN_TWIN_LENGTH
}

/// A text this short is a separator or an icon.
const MAX_SYMBOL_LENGTH: u32 = 1;

/// By node, whether a child of it is inline text that is hidden from screen readers.
fn has_text_for_eyes_by_node(content: &Content<'_>, hiding: &[Hiding]) -> Vec<bool> {
    let mut has_text_for_eyes = vec![false; content.tree.len()];
    for node in content.present(ROOT) {
        let own = &content.measures[node];
        let is_inline_text = own.text > MAX_SYMBOL_LENGTH && own.blocks == 0;
        if hiding[node] == Hiding::FromScreenReaders && is_inline_text {
            has_text_for_eyes[content.tree[node].parent] = true;
        }
    }
    has_text_for_eyes
}

/// A `<noscript>` with less text than this is a notice.
const MIN_NOSCRIPT_LENGTH: u32 = 250;
const MIN_NOSCRIPT_PAGE_SHARE: Share = Share::percent(50);

/// Keep a long `<noscript>` that has half the text: some apps serve crawlers their content in it.
fn is_page_without_javascript(content: &Content<'_>, node: usize) -> bool {
    content.measures[node].text >= MIN_NOSCRIPT_LENGTH
        && content.page_share(node) >= MIN_NOSCRIPT_PAGE_SHARE
}

fn hiding_by_node(tree: &Tree<'_>) -> Vec<Hiding> {
    let hidden_names = HiddenNames::of(tree);
    let toggled_ids = toggled_ids(tree);
    let of_node = |node: &Node<'_>| {
        if is_closed_menu(node, &tree[node.parent]) {
            return Hiding::Hidden;
        }
        hiding(node, &hidden_names, &toggled_ids)
    };
    tree.nodes().map(of_node).collect()
}

/// Frameworks hide the menu of a dropdown by a linked style sheet, until it is opened.
fn is_closed_menu(node: &Node<'_>, parent: &Node<'_>) -> bool {
    node.is_block
        && node.classes().any(|class| {
            class == "dropdown-menu" || (class == "menu" && parent.attr_has("class", "dropdown"))
        })
}

fn hiding(node: &Node<'_>, hidden_names: &HiddenNames<'_>, toggled_ids: &HashSet<&str>) -> Hiding {
    if is_always_shown(node) {
        return Hiding::Shown;
    }
    if is_never_read(node) || is_text_editor(node) {
        return Hiding::Hidden;
    }
    if node.tag() == "noscript" {
        return Hiding::WithJavascript;
    }
    let hiding = by_attributes(node, hidden_names);
    if hiding != Hiding::Shown && is_panel(node, toggled_ids) {
        return Hiding::Shown;
    }
    hiding
}

/// Never count the whole page as hidden: sites hide it until their fonts or styles have loaded.
fn is_always_shown(node: &Node<'_>) -> bool {
    node.is_text() || matches!(node.tag(), "html" | "body")
}

fn is_never_read(node: &Node<'_>) -> bool {
    match node.tag() {
        // Not drawn.
        "head" | "title" | "script" | "style" | "template" | "noframes" | "noembed"
        | "annotation" | "annotation-xml" | "rp" => true,
        "dialog" => node.attr("open").is_none(),
        // Drawn, but not as text.
        "svg" | "canvas" | "iframe" | "object" | "embed" | "audio" | "video" | "map" => true,
        // Fields, whose values may be private.
        "input" | "select" | "textarea" | "datalist" | "option" | "output" => true,
        _ => false,
    }
}

/// Omit a rich-text editor: it is a field too.
fn is_text_editor(node: &Node<'_>) -> bool {
    node.attr("contenteditable").is_some() && node.attr_has("role", "textbox")
}

fn by_attributes(node: &Node<'_>, hidden_names: &HiddenNames<'_>) -> Hiding {
    let ways = node.attributes().map(|(name, value)| match name {
        "hidden" if !value.eq_ignore_ascii_case("until-found") && !is_streamed(node) => {
            Hiding::Hidden
        }
        "style" => css::hiding_by_declarations(value),
        "class" => css::hiding_by_classes(value, hidden_names),
        "id" if hidden_names.ids.contains(value) => Hiding::ByStyleSheet,
        "aria-hidden" if value.eq_ignore_ascii_case("true") => Hiding::FromScreenReaders,
        _ => Hiding::Shown,
    });
    ways.max().unwrap_or(Hiding::Shown)
}

/// Ignore `hidden` on an id such as `S:1`: React sends the late parts of a page like that, and
/// moves them into place as they arrive.
fn is_streamed(node: &Node<'_>) -> bool {
    node.attr("id").is_some_and(|id| id.starts_with("S:"))
}

const PANEL_CLASS_PARTS: [&str; 3] = ["accordion", "tab-pane", "faq"];

/// Count a closed tab or accordion as shown: it is one click from being read.
fn is_panel(node: &Node<'_>, toggled_ids: &HashSet<&str>) -> bool {
    let is_panel_class = |class: &str| PANEL_CLASS_PARTS.iter().any(|part| class.contains(part));
    node.attr_has("role", "tabpanel")
        || (node.attr_has("role", "region") && node.attr("aria-labelledby").is_some())
        || node.attr("id").is_some_and(|id| toggled_ids.contains(id))
        || (node.is_block && node.classes().any(is_panel_class))
}

/// The ids of the elements that a button expands, other than pop-up menus.
fn toggled_ids<'a>(tree: &'a Tree<'_>) -> HashSet<&'a str> {
    tree.nodes()
        .filter(|node| node.attr("aria-expanded").is_some() && node.attr("aria-haspopup").is_none())
        .filter_map(|node| node.attr("aria-controls"))
        .collect()
}
