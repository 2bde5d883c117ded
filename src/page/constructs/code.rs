//! Blocks of code that are not one plain `<pre>`: tables with a gutter, and styled elements.

use super::{Construct, Found, gutter, sample};
use crate::page::tree::{Node, Tree};

/// Adds what it finds at an element, whose attribute `class` is. True if that covers all of it.
pub(super) fn find(tree: &Tree<'_>, index: usize, class: &str, found: &mut Vec<Found>) -> bool {
    let tag = tree[index].tag();
    if tag == "table" {
        return find_listing(tree, index, found);
    }
    if is_twin(tree, index, class) {
        found.push(Found::mark(index, Construct::Twin));
        return true;
    }
    if is_block_without_pre(tree, index, class) {
        found.push(Found::mark(index, Construct::CodeBlock));
    } else if gutter::is_beside_code(tree, index) {
        found.push(Found::mark(index, Construct::LineNumbers));
        return true;
    } else if tag != "pre" {
        return false;
    }
    gutter::find_in_lines(tree, index, found);
    true
}

/// Enlighter keeps a plain copy of the code, and VitePress names its language in a corner.
fn is_twin(tree: &Tree<'_>, index: usize, class: &str) -> bool {
    match class {
        "enlighter-raw" => {
            let mut siblings = tree.children(tree[index].parent).take(gutter::MAX_SIBLINGS);
            siblings.any(|sibling| tree[sibling].classes().any(is_holder_of_lines))
        }
        "lang" => {
            let next = tree.next_beside(index);
            next.is_some_and(|next| tree[next].tag() == "pre")
        }
        _ => false,
    }
}

/// A table whose rows are each a gutter and code. One row has all lines, or each has one.
fn find_listing(tree: &Tree<'_>, table: usize, found: &mut Vec<Found>) -> bool {
    let is_row = |&node: &usize| tree[node].tag() == "tr";
    let mut rows = Vec::new();
    for row in tree
        .children(table)
        .flat_map(|group| tree.children(group))
        .filter(is_row)
    {
        let mut cells = tree.children(row).filter(|&cell| !tree[cell].is_text());
        match (cells.next(), cells.next(), cells.next()) {
            // The name of the file.
            (Some(_), None, _) if rows.is_empty() => {}
            (Some(numbers), Some(code), None) if gutter::has_only_numbers(tree, numbers) => {
                rows.push((numbers, code));
            }
            _ => return false,
        }
    }
    if !gutter::is_first_column(tree, &rows) {
        return false;
    }
    let block = match rows[..] {
        [] => return false,
        [(_, code)] => code,
        [(numbers, _), ..] => tree[tree[numbers].parent].parent,
    };
    let is_one_pre =
        rows.len() == 1 && tree.span(block).filter(|&n| tree[n].tag() == "pre").count() == 1;
    if !is_one_pre {
        found.push(Found::mark(block, Construct::CodeBlock));
    }
    for (numbers, _) in rows {
        found.push(Found::mark(numbers, Construct::LineNumbers));
    }
    true
}

pub(super) fn is_code_cell(tree: &Tree<'_>, cell: usize) -> bool {
    // Name each highlighter: a cell of data may be a `product-code`.
    let highlighters = [
        "blob-",
        "crayon-",
        "rouge-",
        "hljs-ln-",
        "highlighter-",
        "lines-",
    ];
    let is_named = |class: &str| {
        let prefix = class.strip_suffix("code");
        prefix.is_some_and(|p| p.is_empty() || highlighters.iter().any(|name| p.ends_with(name)))
    };
    tree[cell].classes().any(is_named) || starts_with_code(tree, cell)
}

/// Whether code comes before any text.
pub(super) fn starts_with_code(tree: &Tree<'_>, node: usize) -> bool {
    sample(tree, node)
        .take_while(|inner| !inner.is_text() || inner.is_blank())
        .any(|inner| matches!(inner.tag(), "pre" | "code"))
}

fn is_block_without_pre(tree: &Tree<'_>, index: usize, class: &str) -> bool {
    let node = &tree[index];
    match node.tag() {
        "code" | "samp" | "tt" => is_code_of_several_lines(tree, index),
        "span" => {
            is_styled_as_code(tree, index)
                && holds_only_lines(tree, index)
                && !is_in_cell(tree, index)
        }
        "div" | "ol" => {
            let mut may_be_code = is_styled_as_code(tree, index);
            for name in class.split_ascii_whitespace() {
                if is_holder_of_lines(name) {
                    return true;
                }
                may_be_code |= is_code_class(name) || (name == "font-mono" && keeps_spaces(node));
            }
            may_be_code && holds_only_lines(tree, index)
        }
        _ => false,
    }
}

/// What CodeMirror, Enlighter, Crayon and others put their lines in.
#[rustfmt::skip]
fn is_holder_of_lines(class: &str) -> bool {
    matches!(
        class,
        "CodeMirror-code" | "cm-content" | "enlighter" | "enlighter-code" | "crayon-pre"
            | "urvanov-syntax-highlighter-pre" | "w3-code"
    )
}

/// These may also name a wrapper, a coupon or a marked sentence.
#[rustfmt::skip]
fn is_code_class(class: &str) -> bool {
    matches!(
        class,
        "code" | "codeblock" | "code-block" | "code-snippet" | "sourceCode" | "hljs" | "prism-code"
            | "syntaxhighlighter" | "fragment"
    ) || is_also_prose_class(class)
}

/// A marked passage has these names too, and so has a text in `language-en`.
fn is_also_prose_class(class: &str) -> bool {
    class == "highlight" || class.starts_with("language-")
}

/// Under a name that prose has too, a plain `line` is not enough: poems and addresses have those.
fn has_lines_of_code(tree: &Tree<'_>, index: usize) -> bool {
    if !sample(tree, index).any(is_line) {
        return false;
    }
    let is_name_of_code = |class: &str| is_code_class(class) && !is_also_prose_class(class);
    let is_sign_of_code = |node: &Node<'_>| {
        let is_token = |class: &str| class == "token" || class.starts_with("hljs-");
        node.tag() == "code"
            || keeps_spaces(node)
            || node.classes().any(is_token)
            || (is_line(node) && !node.attr_has("class", "line"))
    };
    tree[index].classes().any(is_name_of_code) || sample(tree, index).any(is_sign_of_code)
}

/// Whether there are lines of code, and nothing that belongs to prose or is a block of code itself.
fn holds_only_lines(tree: &Tree<'_>, index: usize) -> bool {
    let is_of_code =
        |node: &Node<'_>| matches!(node.tag(), "" | "div" | "span" | "br" | "a" | "code");
    let node = &tree[index];
    // `highlight` and `fragment` are common words, so they need lines that are marked as such.
    let is_surely_code = node
        .classes()
        .any(|class| class.contains("code") || class == "hljs");
    let is_shaped = keeps_spaces(node) || (is_surely_code && sample(tree, index).any(is_break));
    let has_lines = has_lines_of_code(tree, index) || (is_shaped && has_several_lines(tree, index));
    has_lines && sample(tree, index).skip(1).all(is_of_code)
}

const MAX_LEVELS_IN_CELL: usize = 2;

/// Leave code in its line in a cell: a block would cost the table its grid.
fn is_in_cell(tree: &Tree<'_>, node: usize) -> bool {
    let mut holders = tree.ancestors(node).take(MAX_LEVELS_IN_CELL);
    holders.any(|holder| matches!(tree[holder].tag(), "td" | "th" | "dt"))
}

/// Take `<code>` for a block if its style says so, or if it stands alone: in a sentence, a line
/// break in it is only where the page's source was wrapped.
fn is_code_of_several_lines(tree: &Tree<'_>, code: usize) -> bool {
    let node = &tree[code];
    if sample(tree, code).any(|inner| inner.tag() == "pre") || !has_several_lines(tree, code) {
        return false;
    }
    if is_in_cell(tree, code) {
        return false;
    }
    let is_styled_as_block = keeps_spaces(node)
        || style(node, "display") == Some("block")
        || node.attr_has("class", "block");
    if is_styled_as_block {
        return true;
    }
    let parent = &tree[node.parent];
    if !parent.is_block {
        return false;
    }
    let mut siblings = tree.children(node.parent).take(gutter::MAX_SIBLINGS);
    let stands_alone = siblings.all(|other| {
        other == code
            || tree[other].is_blank()
            || tree[other].is_block
            || tree[other].tag() == "button"
    });
    let is_in_text = matches!(parent.tag(), "p" | "li" | "dd");
    stands_alone && (!is_in_text || sample(tree, code).any(is_break))
}

fn has_several_lines(tree: &Tree<'_>, node: usize) -> bool {
    let mut has_text = false;
    let mut has_ended_line = false;
    for inner in sample(tree, node).skip(1) {
        has_ended_line |= has_text && (is_break(inner) || inner.is_block || is_line(inner));
        for c in inner.text().chars() {
            if c == '\n' {
                has_ended_line |= has_text;
            } else if !c.is_whitespace() {
                if has_ended_line {
                    return true;
                }
                has_text = true;
            }
        }
    }
    // A first line of many tokens may fill the sample.
    tree.span(node).len() > super::MAX_SAMPLED_NODES && keeps_spaces(&tree[node])
}

fn is_break(node: &Node<'_>) -> bool {
    node.tag() == "br"
}

/// An element that a highlighter wraps one line in.
pub(in crate::page) fn is_line(node: &Node<'_>) -> bool {
    node.classes().any(|class| {
        matches!(
            class,
            "line" | "code-line" | "token-line" | "ec-line" | "cm-line" | "crayon-line"
        )
    })
}

fn keeps_spaces(node: &Node<'_>) -> bool {
    matches!(
        style(node, "white-space"),
        Some("pre" | "pre-wrap" | "break-spaces")
    ) || node
        .classes()
        .any(|class| matches!(class, "whitespace-pre" | "whitespace-pre-wrap"))
}

const MONOSPACED_FONTS: [&str; 4] = ["monospace", "Consolas", "Courier", "Menlo"];

/// `pre-wrap` needs a monospaced font, since it is also how visitors' comments keep their lines. A
/// `<div>` of plain text with `pre` does not: it is a `<pre>` in all but its name.
fn is_styled_as_code(tree: &Tree<'_>, index: usize) -> bool {
    let node = &tree[index];
    let Some(white_space) = style(node, "white-space") else {
        return false;
    };
    let is_monospaced = |fonts: &str| MONOSPACED_FONTS.iter().any(|font| fonts.contains(font));
    if style(node, "font-family").is_some_and(is_monospaced) {
        return keeps_spaces(node);
    }
    let is_plain = || {
        sample(tree, index)
            .skip(1)
            .all(|inner| matches!(inner.tag(), "" | "span"))
    };
    white_space == "pre" && node.is_block && is_plain() && !is_in_cell(tree, index)
}

/// The value of a property in the `style` attribute.
pub(super) fn style<'n>(node: &'n Node<'_>, property: &str) -> Option<&'n str> {
    node.attr("style")?.split(';').find_map(|declaration| {
        let (name, value) = declaration.split_once(':')?;
        let value = value.trim_end().trim_end_matches("!important");
        name.trim()
            .eq_ignore_ascii_case(property)
            .then(|| value.trim())
    })
}
