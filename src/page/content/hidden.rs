//! What a reader of the page does not see as text.

use std::collections::HashSet;

use super::style::{self, HiddenNames};
use crate::page::tree::{Node, Tree};

/// How an element is kept from readers, the surest way last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Hiding {
    Shown,
    /// Decoration, a duplicate, or the page behind an open dialog.
    FromScreenReaders,
    /// Unless a script or another sheet shows it.
    ByStyleSheet,
    /// Invisible, or a part of the page that has yet to fade in.
    Transparent,
    FromSight,
    WithJavascript,
    Hidden,
}

pub(super) fn by_node(tree: &Tree<'_>) -> Vec<Hiding> {
    let nodes = || (0..tree.len()).map(|node| &tree[node]);
    let togglers = nodes().filter(|node| {
        node.attr("aria-expanded").is_some() && node.attr("aria-haspopup").is_none()
    });
    let toggled: HashSet<&str> = togglers
        .filter_map(|node| node.attr("aria-controls"))
        .collect();
    let is_panel = |node: &Node<'_>| {
        node.attr_has("role", "tabpanel")
            || (node.attr_has("role", "region") && node.attr("aria-labelledby").is_some())
            || node.attr("id").is_some_and(|id| toggled.contains(id))
            || (node.is_block
                && node.classes().any(|class| {
                    ["accordion", "tab-pane", "faq"]
                        .iter()
                        .any(|name| class.contains(name))
                }))
    };
    let names = HiddenNames::of(tree);
    nodes()
        .map(|node| hiding(node, &names, || is_panel(node)))
        .collect()
}

/// A closed tab or accordion, which `is_panel` recognises, is one click from being read and counts as shown.
fn hiding(node: &Node<'_>, names: &HiddenNames<'_>, is_panel: impl Fn() -> bool) -> Hiding {
    match node.tag() {
        // Pages hide their whole body until fonts or styles have loaded.
        "" | "html" | "body" => return Hiding::Shown,
        "head" | "title" | "script" | "style" | "template" | "svg" | "canvas" | "iframe"
        | "object" | "embed" | "audio" | "video" | "map" | "input" | "select" | "textarea"
        | "datalist" | "option" | "output" | "noframes" | "noembed" | "annotation"
        | "annotation-xml" | "rp" => return Hiding::Hidden,
        "dialog" if node.attr("open").is_none() => return Hiding::Hidden,
        _ => {}
    }
    if node.attr("contenteditable").is_some() && node.attr_has("role", "textbox") {
        return Hiding::Hidden;
    }
    let by_attribute = node.attributes().map(|(name, value)| match name {
        "hidden" if !value.eq_ignore_ascii_case("until-found") && !is_streamed(node) => {
            Hiding::Hidden
        }
        "style" => style::hiding(value),
        "class" if class_hides(value) => Hiding::Hidden,
        "class" if value.split_ascii_whitespace().any(is_for_screen_readers) => Hiding::FromSight,
        "class"
            if value
                .split_ascii_whitespace()
                .any(|class| names.classes.contains(class)) =>
        {
            Hiding::ByStyleSheet
        }
        "id" if names.ids.contains(value) => Hiding::ByStyleSheet,
        "aria-hidden" if value.eq_ignore_ascii_case("true") => Hiding::FromScreenReaders,
        _ => Hiding::Shown,
    });
    match by_attribute.max() {
        _ if node.tag() == "noscript" => Hiding::WithJavascript,
        Some(hiding) if hiding != Hiding::Shown && !is_panel() => hiding,
        _ => Hiding::Shown,
    }
}

/// React sends late parts of a page hidden, and moves them into place as they arrive.
fn is_streamed(node: &Node<'_>) -> bool {
    node.attr("id").is_some_and(|id| id.starts_with("S:"))
}

/// Utility classes, unless another shows the element on wider screens.
fn class_hides(classes: &str) -> bool {
    let classes = || classes.split_ascii_whitespace();
    let shows_when_wide = |class: &str| match class.rsplit_once(':') {
        Some((_, display)) => ["block", "flex", "grid", "inline", "table", "contents"]
            .iter()
            .any(|shown| display.trim_start_matches('!').starts_with(shown)),
        None => {
            class.starts_with("d-") && class.matches('-').count() > 1 && !class.ends_with("none")
        }
    };
    classes().any(|class| {
        matches!(
            class,
            "hidden"
                | "hide"
                | "d-none"
                | "is-hidden"
                | "u-hidden"
                | "invisible"
                | "w-condition-invisible"
                | "md:hidden"
                | "lg:hidden"
                | "d-md-none"
                | "d-lg-none"
        )
    }) && !classes().any(shows_when_wide)
}

fn is_for_screen_readers(class: &str) -> bool {
    let endings = [
        "sr-only",
        "visually-hidden",
        "visuallyhidden",
        "screen-reader-text",
        "screen-reader-only",
        "offscreen",
        "show-for-sr",
        "element-invisible",
    ];
    !class.contains(':') && endings.iter().any(|ending| class.ends_with(ending))
}
