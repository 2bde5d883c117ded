//! Omits what a reader of the page does not see as text.
//!
//! [`hiding`] tells how each element is hidden. One that is surely hidden is omitted. For each
//! other way of hiding, [`omit`] has a rule that says when the element is content all the same.

use std::collections::HashSet;

use super::css::{self, HiddenNames};
use super::share::Share;
use super::tabs::{self, Tab, Tabs};
use super::{Content, accordions, measure};
use crate::page::constructs::Construct;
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

/// Also takes the first measures of `content`, and reads its tabs.
pub(super) fn omit(content: &mut Content<'_>) {
    let tree = content.tree;
    let tabs = tabs::find(tree);
    let mut hiding = hiding_by_node(tree);
    show_what_a_click_opens(tree, &tabs, &mut hiding);
    for (node, &hiding) in hiding.iter().enumerate() {
        if hiding == Hiding::Hidden {
            content.omitted[node] = true;
        }
    }
    content.measures = measure::measure(tree, &content.omitted);

    let has_text_for_eyes = has_text_for_eyes_by_node(content, &hiding);
    let has_dialog_in_front = has_dialog_in_front(content, &hiding);
    content.omit(|content, node| match hiding[node] {
        Hiding::Shown => false,
        Hiding::FromScreenReaders => {
            let is_behind_dialog =
                has_dialog_in_front && content.page_share(node) > MIN_PART_PAGE_SHARE;
            !is_the_page(content, node) && !is_behind_dialog && !is_drawn_text(content, node)
        }
        Hiding::ByStyleSheet => !is_the_page(content, node),
        Hiding::Transparent => !is_about_to_fade_in(content, node),
        Hiding::FromSight => {
            !is_spoken_twin(content, node, &has_text_for_eyes) && !is_all_of_cell(content, node)
        }
        Hiding::WithJavascript => !is_page_without_javascript(content, node),
        Hiding::Hidden => true,
    });
    content.tabs = Tabs::of(content, &tabs);
}

/// Of a part of the page behind a dialog. A smaller element may be hidden for a reason of its own.
const MIN_PART_PAGE_SHARE: Share = Share::percent(10);

/// Whether the top heading is hidden from screen readers: a dialog that is open does that to each
/// part of the page. With a `<main>`, [`is_the_page`] is enough.
fn has_dialog_in_front(content: &Content<'_>, hiding: &[Hiding]) -> bool {
    let Some(heading) = content.top_heading() else {
        return false;
    };
    let is_heading_hidden = content.tree.ancestors(heading).any(|outer| {
        hiding[outer] == Hiding::FromScreenReaders
            && content.page_share(outer) > MIN_PART_PAGE_SHARE
    });
    let is_main = |node: usize| content.tree[node].is_main();
    is_heading_hidden && !content.present(ROOT).any(is_main)
}

/// Shows the panel of a tab and the answer to a question, unless their control is hidden too.
fn show_what_a_click_opens(tree: &Tree<'_>, tabs: &[Tab], hiding: &mut [Hiding]) {
    let panels = tabs.iter().filter_map(|tab| Some((tab.label, tab.panel?)));
    let answers = (0..tree.len()).filter_map(|node| Some((node, accordions::answer(tree, node)?)));
    for (control, panel) in panels.chain(answers) {
        let holders = std::iter::once(control).chain(tree.ancestors(control));
        // Stop at what holds the panel too, such as an outer tab: it hides both or neither.
        let is_shown = holders
            .take_while(|&holder| !tree.span(holder).contains(&panel))
            .all(|holder| hiding[holder] == Hiding::Shown);
        if is_shown && !is_never_read(&tree[panel]) && !is_text_editor(&tree[panel]) {
            hiding[panel] = Hiding::Shown;
        }
    }
}

/// An icon, a wrapper, and white space before each.
const MAX_NODES_TO_DRAWING: usize = 5;

/// Keep a formula, or the icon of a cell, that screen readers are spared: the eye reads it.
fn is_drawn_text(content: &Content<'_>, node: usize) -> bool {
    let measures = &content.measures;
    content
        .tree
        .span(node)
        .take(MAX_NODES_TO_DRAWING)
        .any(|inner| {
            let is_drawing = match content.tree[inner].construct {
                Some(Construct::Icon) => true,
                // Beside MathML, a picture of a formula is its twin.
                Some(Construct::Formula { .. }) => !follows_formula(content.tree, node),
                Some(_) | None => false,
            };
            is_drawing && measures[inner].text == measures[node].text
        })
}

fn follows_formula(tree: &Tree<'_>, node: usize) -> bool {
    let mut before = node.saturating_sub(MAX_NODES_TO_DRAWING)..node;
    before.any(|earlier| tree[earlier].tag() == "math")
}

/// A cell's text may be wrapped in this many elements.
const MAX_LEVELS_IN_CELL: usize = 3;

/// Keep a short text for screen readers that is all the text of a cell: it names the icon there.
fn is_all_of_cell(content: &Content<'_>, node: usize) -> bool {
    let length = content.measures[node].text;
    let mut ancestors = content.tree.ancestors(node).take(MAX_LEVELS_IN_CELL);
    let holder = ancestors.find(|&holder| matches!(content.tree[holder].tag(), "td" | "a"));
    length <= MAX_SPOKEN_TWIN_LENGTH
        && holder.is_some_and(|cell| {
            content.tree[cell].tag() == "td" && content.measures[cell].text == length
        })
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
    match node.construct {
        Some(Construct::LineNumbers | Construct::Twin) => return true,
        Some(Construct::Formula { .. } | Construct::Icon | Construct::Checkbox) => return false,
        Some(Construct::CodeBlock) | None => {}
    }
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

/// Omit a rich-text editor: it is a field too. One that cannot be edited only shows code.
fn is_text_editor(node: &Node<'_>) -> bool {
    node.attr("contenteditable")
        .is_some_and(|value| value != "false")
        && node.attr_has("role", "textbox")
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

/// Ignore `hidden` on an id such as `S:1`: React sends the late parts of a page like that. One is
/// still here if its place was not found.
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
        .filter(|node| node.attr("aria-controls").is_some() && accordions::expands(node))
        .filter_map(|node| node.attr("aria-controls"))
        .flat_map(str::split_ascii_whitespace)
        .collect()
}
