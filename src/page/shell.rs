//! Recognising a page that only JavaScript fills.

use super::plain_text;
use super::tree::{Node, ROOT, Tree};

/// A page with more Markdown than this is no shell, and is not looked at further.
const MAX_SHELL_BYTES: usize = 1000;
/// A shell shows no more than a name and "Loading…".
const MAX_SHELL_LETTERS: usize = 40;
/// One that asks for JavaScript may take a sentence or two to do so.
const MAX_NOTICE_LETTERS: usize = 160;

const NOTICE_PHRASES: [&str; 4] = [
    "enable javascript",
    "javascript enabled",
    "requires javascript",
    "javascript is required",
];

pub(super) fn needs_javascript(tree: &Tree<'_>, markdown: &str) -> bool {
    if markdown.len() > MAX_SHELL_BYTES || !tree.nodes().any(is_program) {
        return false;
    }
    let text = plain_text(markdown).to_lowercase();
    let letters = text.chars().filter(|c| c.is_alphanumeric()).count();
    let asks_for_javascript = NOTICE_PHRASES.iter().any(|phrase| text.contains(phrase));
    if asks_for_javascript && letters < MAX_NOTICE_LETTERS {
        return true;
    }
    if letters == 0 {
        return !has_wordless_content(tree) || has_empty_app_root(tree);
    }
    letters < MAX_SHELL_LETTERS && has_waiting_root(tree)
}

/// Count a picture, a video, a frame or a form as content, though it has no words.
fn has_wordless_content(tree: &Tree<'_>) -> bool {
    let skip = |node: usize| matches!(tree[node].tag(), "noscript" | "header" | "nav" | "footer");
    tree.walk(tree.span(ROOT), skip)
        .any(|node| matches!(tree[node].tag(), "img" | "video" | "iframe" | "form"))
}

/// The root itself, and a placeholder or white space.
const MAX_EMPTY_ROOT_NODES: usize = 2;

fn has_empty_app_root(tree: &Tree<'_>) -> bool {
    (0..tree.len())
        .any(|node| is_app_root(&tree[node]) && tree.span(node).len() <= MAX_EMPTY_ROOT_NODES)
}

/// Only this many are read, so that nested roots do not take quadratic time.
const MAX_ROOTS: usize = 8;

/// Whether an element that should hold the content has no words, or starts with "Loading".
fn has_waiting_root(tree: &Tree<'_>) -> bool {
    (0..tree.len())
        .filter(|&node| is_app_root(&tree[node]) || matches!(tree[node].tag(), "main" | "body"))
        .take(MAX_ROOTS)
        .any(|root| is_waiting(tree, root))
}

fn is_waiting(tree: &Tree<'_>, root: usize) -> bool {
    let skip = |node: usize| matches!(tree[node].tag(), "script" | "style" | "noscript");
    let text = tree.text(root, skip).to_lowercase();
    !text.contains(char::is_alphanumeric) || text.starts_with("loading")
}

/// A script that runs, as opposed to one that holds data.
fn is_program(node: &Node<'_>) -> bool {
    node.tag() == "script"
        && !node
            .attr("type")
            .is_some_and(|kind| kind.to_ascii_lowercase().contains("json"))
}

/// The element that a common framework fills.
fn is_app_root(node: &Node<'_>) -> bool {
    node.tag() == "app-root"
        || matches!(
            node.attr("id"),
            Some("root" | "app" | "__next" | "__nuxt" | "___gatsby" | "svelte" | "q-app")
        )
}
