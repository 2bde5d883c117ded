//! The text and language of a `<pre>`.

use crate::page::content::Content;
use crate::page::tree::Node;

pub(super) fn text(content: &Content<'_>, pre: usize) -> String {
    let tree = content.tree;
    let mut code = String::new();
    for index in tree.walk(tree.span(pre), |node| {
        content.omitted[node] || tree[node].tag() == "button" || is_line_numbers(&tree[node])
    }) {
        let node = &tree[index];
        let starts_line = node.is_block || node.attr_has("class", "line");
        if node.tag() == "br" || (starts_line && !code.is_empty() && !code.ends_with('\n')) {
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

/// Highlighters name the language on the `<code>`, on the `<pre>` or on a wrapper.
pub(super) fn language<'a>(content: &Content<'a>, pre: usize) -> &'a str {
    let tree = content.tree;
    let code = tree.children(pre).find(|&node| tree[node].tag() == "code");
    let mut candidates = code
        .into_iter()
        .chain([pre])
        .chain(tree.ancestors(pre).take(2))
        .map(|node| &tree[node]);
    let named = candidates.find_map(|node| {
        let prefixes = ["language-", "lang-", "highlight-source-", "highlight-"];
        let by_class = || {
            node.classes().find_map(|class| {
                prefixes
                    .iter()
                    .find_map(|prefix| class.strip_prefix(prefix))
            })
        };
        node.attr("data-language")
            .or_else(|| node.attr("data-lang"))
            .or_else(by_class)
    });
    let is_name = |name: &&str| {
        name.len() <= 20
            && name
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "+#-_.".contains(c))
    };
    named
        .filter(is_name)
        .filter(|name| !matches!(*name, "default" | "none" | "plaintext"))
        .unwrap_or_default()
}
