//! The text and language of a `<pre>`.

use crate::page::content::Content;
use crate::page::tree::Node;

pub(super) fn text(content: &Content<'_>, pre: usize) -> String {
    let tree = content.tree;
    let mut code = String::new();
    // Skip "Copy" buttons and line numbers: highlighters put them inside the `<pre>`.
    let skip = |node: usize| {
        content.omitted[node] || tree[node].tag() == "button" || is_line_numbers(&tree[node])
    };
    for index in tree.walk(tree.span(pre), skip) {
        let node = &tree[index];
        let starts_line = node.is_block || node.attr_has("class", "line");
        let is_mid_line = !code.is_empty() && !code.ends_with('\n');
        if node.tag() == "br" || (starts_line && is_mid_line) {
            code.push('\n');
        }
        code.push_str(node.text());
    }
    code.trim_end().trim_start_matches('\n').to_owned()
}

pub(super) fn is_line_numbers(node: &Node<'_>) -> bool {
    node.classes().any(|class| {
        matches!(
            class,
            "linenos" | "lineno" | "linenodiv" | "line-number" | "rouge-gutter" | "lnt" | "ln"
        )
    })
}

/// Sphinx names the language two elements up from the `<pre>`.
const MAX_WRAPPER_LEVELS: usize = 2;
const MAX_LANGUAGE_BYTES: usize = 20;
const LANGUAGE_CLASS_PREFIXES: [&str; 4] =
    ["language-", "lang-", "highlight-source-", "highlight-"];

/// The language that the `<code>`, the `<pre>` or a wrapper names, in that order. Empty if none.
pub(super) fn language<'a>(content: &Content<'a>, pre: usize) -> &'a str {
    let tree = content.tree;
    let named_by = |node: usize| language_named_by(&tree[node]);
    let code = tree.children(pre).find(|&node| tree[node].tag() == "code");
    let mut wrappers = tree.ancestors(pre).take(MAX_WRAPPER_LEVELS);
    let name = code
        .and_then(named_by)
        .or_else(|| named_by(pre))
        .or_else(|| wrappers.find_map(named_by));
    name.filter(|name| is_language(name)).unwrap_or_default()
}

fn language_named_by<'a>(node: &'a Node<'_>) -> Option<&'a str> {
    node.attr("data-language")
        .or_else(|| node.attr("data-lang"))
        .or_else(|| node.classes().find_map(language_in_class))
}

fn language_in_class(class: &str) -> Option<&str> {
    LANGUAGE_CLASS_PREFIXES
        .iter()
        .find_map(|prefix| class.strip_prefix(prefix))
}

/// Accept only a plain name, since it is written after the fence without escaping.
fn is_language(name: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "+#-_.".contains(c);
    name.len() <= MAX_LANGUAGE_BYTES
        && name.chars().all(is_allowed)
        && !matches!(name, "default" | "none" | "plaintext")
}
