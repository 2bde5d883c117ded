//! A page's frame: the elements around its headline. Pages of one template have the same.

use super::tree::{Node, ROOT};
use super::view::View;

/// The headline and this many of its ancestors. Those further out are the same on the whole site.
const FRAME_ANCESTORS: usize = 3;
const MAX_HEADINGS: usize = 10;

/// The `<h1>` that names the page: the one that comes first in its `title`, or else the first.
pub(super) fn headline(view: &View<'_>, title: &str) -> Option<usize> {
    let tree = view.tree;
    let title = letters(title);
    let headings: Vec<usize> = (view.walk(tree.span(ROOT)))
        .filter(|&node| tree[node].tag() == "h1" && view.lengths[node] > 0)
        .take(MAX_HEADINGS)
        .collect();
    let place_in_title = |&heading: &usize| {
        let text = letters(&view.lines(tree.span(heading)));
        let is_logo = view
            .walk(tree.span(heading))
            .any(|node| tree[node].attr("href") == Some("/"));
        (is_logo, title.find(&text).unwrap_or(usize::MAX))
    };
    headings.into_iter().min_by_key(place_in_title)
}

/// The frame as a CSS selector, such as `main > article.post > h1`.
pub(super) fn selector(view: &View<'_>, headline: usize) -> String {
    let tree = view.tree;
    let ancestors = tree.ancestors(headline).take(FRAME_ANCESTORS);
    let mut steps = vec![step(&tree[headline])];
    for ancestor in ancestors.take_while(|&node| tree[node].tag() != "body") {
        steps.push(step(&tree[ancestor]));
    }
    steps.reverse();
    steps.join(" > ")
}

/// The tag and its first class, since the later ones tend to tell an item's state and topics.
fn step(node: &Node<'_>) -> String {
    let tag = if is_plain_name(node.tag()) {
        node.tag()
    } else {
        "*"
    };
    match node.classes().find(|class| is_lasting_name(class)) {
        Some(class) => format!("{tag}.{class}"),
        None => tag.into(),
    }
}

/// Whether a class or id can stand in a selector as it is.
pub(super) fn is_plain_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

/// Leaves out `post-12`, which is one page's, and `odd`, which is every other row's.
pub(super) fn is_lasting_name(name: &str) -> bool {
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    is_plain_name(name)
        && !name.split(['-', '_']).any(is_number)
        && !matches!(name, "odd" | "even" | "first" | "last" | "active")
}

/// Only the letters and digits, in lower case.
pub(super) fn letters(text: &str) -> String {
    text.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}
