//! Line numbers. A number is taken for one only where the markup sets it apart from the code, since
//! lines of data start with numbers too.

use std::ops::Range;

use super::code::{is_code_cell, is_line, starts_with_code, style};
use super::{Construct, Found, MAX_SAMPLED_NODES, sample};
use crate::page::tree::{Node, Tree};

/// What stands beside code is looked for among this many children of their parent.
pub(super) const MAX_SIBLINGS: usize = 8;

const GUTTER_NAME_PARTS: [&str; 8] = [
    "gutter",
    "lineno",
    "linenum",
    "line-num",
    "line_num",
    "blob-num",
    "ln-numbers",
    "-nums",
];

/// A line may have the class `line-number` too, where a style sheet draws its number.
fn is_named(node: &Node<'_>) -> bool {
    !is_line(node)
        && node.classes().any(|class| {
            let class = class.to_ascii_lowercase();
            matches!(&*class, "ln" | "lnt" | "lnr" | "line-no")
                || GUTTER_NAME_PARTS.iter().any(|part| class.contains(part))
        })
}

/// Pages keep their line numbers from being selected, so that the code can be copied without them.
fn is_unselectable(node: &Node<'_>) -> bool {
    let properties = ["user-select", "-webkit-user-select"];
    properties
        .iter()
        .any(|name| style(node, name) == Some("none"))
        || node
            .classes()
            .any(|class| matches!(class, "select-none" | "unselectable"))
}

/// The numbers that an element starts with, if no other text is at its start or at its end.
fn numbers(tree: &Tree<'_>, node: usize) -> Option<Vec<u32>> {
    let read = |nodes: Range<usize>| -> Option<Vec<u32>> {
        nodes
            .flat_map(|inner| tree[inner].text().split_whitespace())
            .filter(|&word| word != "|")
            .map(|word| word.trim_end_matches([':', '.']).parse().ok())
            .collect()
    };
    let end = tree[node].end;
    let first_end = end.min(node + MAX_SAMPLED_NODES);
    let first = read(node..first_end)?;
    read(first_end.max(end.saturating_sub(MAX_SAMPLED_NODES))..end)?;
    Some(first)
}

fn count_up(numbers: &[u32]) -> bool {
    numbers.len() > 1
        && numbers
            .windows(2)
            .all(|pair| pair[0].checked_add(1) == Some(pair[1]))
}

/// True of an empty element too, in which a style sheet may draw a number.
pub(super) fn has_only_numbers(tree: &Tree<'_>, node: usize) -> bool {
    numbers(tree, node).is_some()
}

/// Whether the first of each row's two cells numbers the code in the second.
pub(super) fn is_first_column(tree: &Tree<'_>, rows: &[(usize, usize)]) -> bool {
    let is_marked =
        |cell: usize| sample(tree, cell).any(|node| is_named(node) || is_unselectable(node));
    if rows
        .iter()
        .all(|&(cell, code)| is_marked(cell) && is_code_cell(tree, code))
    {
        return true;
    }
    let all_numbers: Vec<u32> = rows
        .iter()
        .filter_map(|&(cell, _)| numbers(tree, cell))
        .flatten()
        .collect();
    if let [(cell, code)] = *rows {
        let is_one_line = all_numbers == [1] && starts_with_code(tree, cell);
        return (count_up(&all_numbers) || is_one_line)
            && (is_marked(cell) || is_code_cell(tree, code));
    }
    // Rows of a number and a `<code>` may be steps, and a `<pre>` of several lines is one too.
    let is_line_of_code = |code: usize| {
        let is_one_line = sample(tree, code).all(|node| !node.text().trim().contains('\n'));
        is_one_line
            && tree
                .first_content(code)
                .is_some_and(|first| tree[first].tag() == "pre")
    };
    count_up(&all_numbers) && rows.iter().all(|&(_, code)| is_line_of_code(code))
}

/// One of two `<pre>`s side by side, which counts the lines of the other.
fn counts_next_block(tree: &Tree<'_>, index: usize) -> bool {
    let Some(code) = tree.next_beside(index) else {
        return false;
    };
    let is_pair = tree[index].tag() == "pre"
        && tree[code].tag() == "pre"
        && tree.first_content(tree[index].parent) == Some(index)
        && tree.next_beside(code).is_none();
    if !is_pair {
        return false;
    }
    let Some(numbers) = numbers(tree, index) else {
        return false;
    };
    let text: String = tree.span(code).map(|node| tree[node].text()).collect();
    count_up(&numbers) && numbers[0] == 1 && numbers.len() == text.lines().count()
}

/// All the numbers of a block, in an element of their own before or after it.
pub(super) fn is_beside_code(tree: &Tree<'_>, index: usize) -> bool {
    let node = &tree[index];
    // Nearly every element is told apart by its first text, which costs less than its names do.
    let first_text = sample(tree, index)
        .take(MAX_SIBLINGS)
        .find(|inner| inner.is_text() && !inner.is_blank());
    let starts_with_digit = first_text.is_some_and(|text| {
        text.text()
            .trim_start()
            .starts_with(|c: char| c.is_ascii_digit())
    });
    if !starts_with_digit || matches!(node.tag(), "td" | "th") {
        return false;
    }
    if counts_next_block(tree, index) {
        return true;
    }
    // A block of code may be named `line-numbers` for having them, and its code may be a number.
    let is_only_gutter =
        |class: &str| matches!(class, "lineno" | "linenos" | "linenodiv" | "gutter");
    let is_code_itself = starts_with_code(tree, index)
        && !node.classes().any(is_only_gutter)
        && !is_unselectable(node);
    let mut siblings = tree.children(node.parent).take(MAX_SIBLINGS);
    (is_named(node) || is_unselectable(node))
        && !is_code_itself
        && numbers(tree, index).is_some_and(|numbers| numbers.len() == 1 || count_up(&numbers))
        && siblings.any(|sibling| sibling != index && starts_with_code(tree, sibling))
}

/// Adds the numbers inside a block of code, but never all its text: code may be only numbers.
pub(super) fn find_in_lines(tree: &Tree<'_>, block: usize, found: &mut Vec<Found>) {
    let mut gutter = Vec::new();
    let mut unnamed = Vec::new();
    let mut unnamed_numbers = Vec::new();
    let mut index = block + 1;
    while index < tree[block].end {
        let node = &tree[index];
        let is_all_of_block = node.tag() == "code" && tree.next_beside(index).is_none();
        if !node.is_text()
            && !is_all_of_block
            && let Some(numbers) = numbers(tree, index)
        {
            let is_marked = is_named(node) || (is_unselectable(node) && !numbers.is_empty());
            if is_marked && (numbers.is_empty() || has_code_outside(tree, block, index)) {
                gutter.push(index);
                index = node.end;
                continue;
            }
            if let [number] = numbers[..]
                && tree.span(index).len() == 2
                && is_set_apart(tree, index)
            {
                unnamed.push(index);
                unnamed_numbers.push(number);
            }
        }
        index += 1;
    }
    if count_up(&unnamed_numbers) {
        gutter.append(&mut unnamed);
        gutter.sort_unstable();
    }
    if gutter.is_empty() {
        return;
    }
    let is_gutter = |node: usize| gutter.binary_search(&node).is_ok();
    let mut rest = tree.walk(tree.span(block), is_gutter);
    if rest.any(|node| is_code_text(tree, node)) {
        found.extend(
            gutter
                .iter()
                .map(|&node| Found::mark(node, Construct::LineNumbers)),
        );
    }
}

/// False for a wrapper of all the lines, which may be named for having numbers, as `linenums` is.
fn has_code_outside(tree: &Tree<'_>, block: usize, inner: usize) -> bool {
    let mut outside = (block..inner).rev().chain(tree[inner].end..tree[block].end);
    outside.any(|node| is_code_text(tree, node))
}

fn is_code_text(tree: &Tree<'_>, index: usize) -> bool {
    let node = &tree[index];
    node.is_text() && !node.is_blank() && tree[node.parent].tag() != "button"
}

const SPACING_PROPERTIES: [&str; 4] = ["margin-right", "padding-right", "width", "min-width"];
const SPACING_CLASS_STARTS: [&str; 4] = ["mr-", "pr-", "text-right", "table-cell"];

/// Whether a number has room of its own, or is the first of two columns of its line.
fn is_set_apart(tree: &Tree<'_>, number: usize) -> bool {
    let node = &tree[number];
    let is_spacing = |class: &str| SPACING_CLASS_STARTS.iter().any(|s| class.starts_with(s));
    let is_own_column = tree.first_content(node.parent) == Some(number)
        && tree.next_beside(number).is_some_and(|code| {
            let is_last = tree[code].end == tree[node.parent].end;
            is_last && (tree[code].is_block || node.is_block)
        });
    let opens_line = is_line(&tree[node.parent]) && tree.first_content(node.parent) == Some(number);
    // A number in the code has a class of two words, such as `token number`, or a prefix.
    let is_named_in_line = opens_line && matches!(node.attr("class"), Some("number" | "num"));
    is_own_column
        || is_named_in_line
        || node.classes().any(is_spacing)
        || SPACING_PROPERTIES
            .iter()
            .any(|name| style(node, name).is_some())
}
