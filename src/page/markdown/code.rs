//! The text and language of a block of code.

use crate::page::constructs::{Construct, is_line};
use crate::page::content::Content;
use crate::page::tree::{Node, Tree};

pub(super) fn text(content: &Content<'_>, block: usize) -> String {
    let tree = content.tree;
    let is_pre = tree[block].tag() == "pre";
    let mut code = String::new();
    let mut block_ends: Vec<usize> = Vec::new();
    let mut has_left_block = false;
    // Where the last row ends in the tree, and where it starts in the code.
    let mut last_row: Option<(usize, usize)> = None;
    // Skip "Copy" buttons: highlighters put them inside the block.
    let skip = |node: usize| content.omitted[node] || tree[node].tag() == "button";
    for index in tree.walk(block + 1..tree[block].end, skip) {
        let node = &tree[index];
        while block_ends.pop_if(|end| *end <= index).is_some() {
            has_left_block = true;
        }
        let mut text = node.text();
        if !is_pre || matches!(tree[node.parent].tag(), "table" | "tbody" | "tr") {
            text = without_layout(tree, index, has_left_block);
        }
        let is_new_row = is_row(tree, index) && last_row.is_none_or(|(end, _)| end <= index);
        let follows_block = has_left_block && !text.is_empty() && !text.starts_with('\n');
        let starts_line = is_new_row || node.is_block || is_line(node) || follows_block;
        let is_mid_line = !code.is_empty() && !code.ends_with('\n');
        let follows_empty_row = is_new_row && last_row.is_some_and(|(_, at)| at == code.len());
        if node.tag() == "br" || (starts_line && is_mid_line) || follows_empty_row {
            code.push('\n');
        }
        // Between two blocks, a break makes an empty line.
        if node.tag() == "br" && has_left_block && is_mid_line && !starts_line {
            code.push('\n');
        }
        if is_new_row {
            last_row = Some((node.end, code.len()));
        }
        if node.is_block {
            block_ends.push(node.end);
        }
        if node.is_block || !text.is_empty() {
            has_left_block = false;
        }
        code.push_str(text);
    }
    // Highlighters indent with spaces that do not break, which no compiler takes.
    code.trim_end()
        .trim_start_matches('\n')
        .replace('\u{a0}', " ")
}

/// An element that takes a line even if it is empty.
fn is_row(tree: &Tree<'_>, index: usize) -> bool {
    let node = &tree[index];
    let first = tree.first_content(index);
    let is_numbered =
        first.is_some_and(|first| tree[first].construct == Some(Construct::LineNumbers));
    matches!(node.tag(), "tr" | "li") || is_line(node) || (is_numbered && node.tag() != "code")
}

/// A node's text, less the white space that only lays out the page's source.
fn without_layout<'t>(tree: &'t Tree<'_>, index: usize, follows_block: bool) -> &'t str {
    let node = &tree[index];
    let precedes_block = index + 1 < tree[node.parent].end && tree[index + 1].is_block;
    if node.is_blank() && (follows_block || precedes_block) {
        return "";
    }
    match node.text().strip_prefix('\n') {
        Some(rest) if tree[index - 1].tag() == "br" => rest,
        _ => node.text(),
    }
}

/// Sphinx names the language two elements up from the `<pre>`.
const MAX_WRAPPER_LEVELS: usize = 2;
const MAX_LANGUAGE_BYTES: usize = 20;
const LANGUAGE_CLASS_PREFIXES: [&str; 5] = [
    "language-",
    "lang-",
    "highlight-source-",
    "highlight-",
    "enlighter-l-",
];
/// The language follows one of these among the classes.
const CLASSES_BEFORE_LANGUAGE: [&str; 3] = ["brush:", "syntaxhighlighter", "sourceCode"];
/// From the code to the table with its gutter: two wrappers, a cell, a row and a group of rows.
const MAX_LEVELS_TO_TABLE: usize = 6;

/// The language that the `<code>`, the `<pre>` or a wrapper names, in that order. Empty if none.
pub(super) fn language<'a>(content: &Content<'a>, pre: usize) -> &'a str {
    let tree = content.tree;
    let named_by = |node: usize| language_named_by(&tree[node]);
    let code = tree.children(pre).find(|&node| tree[node].tag() == "code");
    let mut ancestors = tree.ancestors(pre).take(MAX_LEVELS_TO_TABLE);
    let table = ancestors.find(|&node| tree[node].tag() == "table");
    let around = |node: usize| tree.ancestors(node).take(MAX_WRAPPER_LEVELS);
    let mut wrappers = around(pre).chain(table.into_iter().flat_map(around));
    let name = code
        .and_then(named_by)
        .or_else(|| named_by(pre))
        .or_else(|| wrappers.find_map(named_by));
    name.filter(|name| is_language(name)).unwrap_or_default()
}

fn language_named_by<'a>(node: &'a Node<'_>) -> Option<&'a str> {
    node.attr("data-language")
        .or_else(|| node.attr("data-lang"))
        .or_else(|| node.attr("data-enlighter-language"))
        .or_else(|| node.classes().find_map(language_in_class))
        .or_else(|| language_after_class(node))
}

fn language_after_class<'a>(node: &'a Node<'_>) -> Option<&'a str> {
    let mut classes = node.classes();
    classes.find(|class| CLASSES_BEFORE_LANGUAGE.contains(class))?;
    let name =
        classes.find(|class| !matches!(*class, "nogutter" | "collapsed" | "numberSource"))?;
    Some(name.trim_end_matches(';'))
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
        && !matches!(name, "default" | "none" | "plaintext" | "plain" | "generic")
}
