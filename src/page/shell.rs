//! Recognising a page that only JavaScript fills.

use super::plain_text;
use super::tree::{Node, Tree};

/// A shell shows no more than a name and "Loading…".
const SHELL_LETTERS: usize = 40;

pub(super) fn needs_javascript(tree: &Tree<'_>, markdown: &str) -> bool {
    if markdown.len() > 1000 || !(0..tree.len()).any(|node| is_program(&tree[node])) {
        return false;
    }
    let text = plain_text(markdown).to_lowercase();
    let letters = text.chars().filter(|c| c.is_alphanumeric()).count();
    let asks_for_it = [
        "enable javascript",
        "javascript enabled",
        "requires javascript",
        "javascript is required",
    ];
    if letters < 4 * SHELL_LETTERS && asks_for_it.iter().any(|phrase| text.contains(phrase)) {
        return true;
    }
    if letters == 0 {
        // A picture, a frame or a form is a page, though it has no words.
        let mut shown = tree.walk(0..tree.len(), |node| {
            matches!(tree[node].tag(), "noscript" | "header" | "nav" | "footer")
        });
        if shown.any(|node| matches!(tree[node].tag(), "img" | "video" | "iframe" | "form")) {
            return (0..tree.len())
                .any(|node| is_app_root(&tree[node]) && tree.span(node).len() <= 2);
        }
        return true;
    }
    let is_waiting = |node: usize| {
        let text = tree
            .text(node, |inner| {
                matches!(tree[inner].tag(), "script" | "style" | "noscript")
            })
            .to_lowercase();
        !text.contains(char::is_alphanumeric) || text.starts_with("loading")
    };
    letters < SHELL_LETTERS
        && (0..tree.len())
            .filter(|&node| is_app_root(&tree[node]) || matches!(tree[node].tag(), "main" | "body"))
            .take(8)
            .any(is_waiting)
}

fn is_program(node: &Node<'_>) -> bool {
    node.tag() == "script"
        && !node
            .attr("type")
            .is_some_and(|kind| kind.to_ascii_lowercase().contains("json"))
}

fn is_app_root(node: &Node<'_>) -> bool {
    node.tag() == "app-root"
        || matches!(
            node.attr("id"),
            Some("root" | "app" | "__next" | "__nuxt" | "___gatsby" | "svelte" | "q-app")
        )
}
