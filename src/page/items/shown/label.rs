//! The value beside a label.
//!
//! | The page has | The value is |
//! |---|---|
//! | `Size: Large` or `<b>Size:</b> Large` | The rest of the line, up to the next label or `·` |
//! | `<th>Size</th><td>Large</td>` | The next cell |
//! | `<dt>Size</dt><dd>Large</dd>` | Each `<dd>` that follows |
//! | `<h3>Size</h3><p>Large</p>` | The next block |
//! | A row of `<th>` over one row of `<td>` | The cell below |
//! | A row of `<th>` over the row that is searched | That row's cell |

use std::ops::Range;

use crate::page::tree::{Node, Tree, one_line};
use crate::page::view::View;

/// These part the values on one line.
pub(in crate::page) const SEPARATORS: [char; 3] = ['·', '•', '|'];
const COLONS: [char; 2] = [':', '：'];
const MAX_LABEL_BYTES: usize = 60;
/// A text with more is prose, whatever colons it has.
const MAX_LINE_BYTES: usize = 400;
/// How many elements a label may be wrapped in.
const MAX_WRAPPERS: usize = 5;
/// An `and`, with a comma or two.
const MAX_BYTES_BETWEEN_ENTRIES: u32 = 5;

/// A run of sibling nodes that holds a value.
#[derive(Debug, Clone)]
pub(in crate::page) struct Spot {
    pub(in crate::page) nodes: Range<usize>,
    /// The run starts with text that comes before the value, and this is that text.
    before: String,
    /// The value shares its line with others.
    ends_at_separator: bool,
}

/// A text that may be a label.
pub(in crate::page) struct Label<'t> {
    pub(in crate::page) text: &'t str,
    pub(in crate::page) has_colon: bool,
    /// The bytes of its node's text up to the value.
    end: usize,
}

/// Equal for labels that differ only in letter case, a colon or the plural: shops write `Category`
/// over one value and `Categories` over two.
pub(in crate::page) fn key(label: &str) -> String {
    let label = one_line(label).to_lowercase();
    let label = label
        .trim_end_matches(COLONS)
        .trim_end()
        .trim_end_matches("(s)");
    match label.strip_suffix("ies") {
        Some(stem) => format!("{stem}y"),
        None => label.strip_suffix('s').unwrap_or(label).into(),
    }
}

/// The whole of a short text, or what stands before each colon.
pub(in crate::page) fn labels_in(text: &str) -> Vec<Label<'_>> {
    let mut labels = Vec::new();
    if text.trim().len() > MAX_LINE_BYTES {
        return labels;
    }
    let mut start = 0;
    for part in text.split_inclusive(SEPARATORS) {
        let colon = part.match_indices(COLONS).next();
        let (label, length) = match colon {
            Some((at, colon)) => (&part[..at], at + colon.len()),
            None => (part, part.len()),
        };
        let is_last = start + part.len() == text.len();
        let label = label.trim();
        if (colon.is_some() || is_last) && (1..=MAX_LABEL_BYTES).contains(&label.len()) {
            labels.push(Label {
                text: label,
                has_colon: colon.is_some(),
                end: start + length,
            });
        }
        start += part.len();
    }
    labels
}

/// Whether the markup sets the text off as a label.
pub(in crate::page) fn is_set_off(view: &View<'_>, text: usize) -> bool {
    let tree = view.tree;
    let is_labelling = |node: &Node<'_>| {
        let is_named = |class: &str| {
            ["label", "key", "term"]
                .iter()
                .any(|end| class.ends_with(end))
        };
        matches!(node.tag(), "th" | "dt" | "b" | "strong" | "label")
            || node.heading_level().is_some_and(|level| level > 1)
            || node.classes().any(is_named)
    };
    (tree.ancestors(text).take(MAX_WRAPPERS))
        .take_while(|&wrapper| view.lengths[wrapper] <= view.lengths[text] + 1)
        .any(|wrapper| is_labelling(&tree[wrapper]))
}

/// The value beside `wanted` inside `scope`. Prefers a text that is plainly a label, since a menu
/// or a tab may have the same word.
pub(in crate::page) fn find(view: &View<'_>, wanted: &str, scope: usize) -> Option<Spot> {
    let wanted = key(wanted);
    if let Some(cell) = cell_under(view, &wanted, scope) {
        return Some(Spot::of(view.tree.span(cell)));
    }
    let initial = wanted.chars().next()?;
    let mut second_best = None;
    for node in view.texts(view.tree.span(scope)) {
        for label in labels_in(view.tree[node].text()) {
            let starts_alike =
                label.text.chars().flat_map(char::to_lowercase).next() == Some(initial);
            if !starts_alike || key(label.text) != wanted {
                continue;
            }
            let spot = beside(view, node, &label, scope);
            if spot.is_some() && (label.has_colon || is_set_off(view, node)) {
                return spot;
            }
            if !view.tree[view.tree[node].parent].is_link() {
                second_best = second_best.or(spot);
            }
        }
    }
    second_best
}

/// The value of the `label` in the node `text`, if it has one inside `scope`.
pub(in crate::page) fn beside(
    view: &View<'_>,
    text: usize,
    label: &Label<'_>,
    scope: usize,
) -> Option<Spot> {
    let tree = view.tree;
    let (before, rest) = tree[text].text().split_at(label.end);
    if !rest.trim().is_empty() {
        return Some(Spot {
            nodes: text..end_of_line(view, text, text),
            before: one_line(before),
            ends_at_separator: true,
        });
    }
    let mut holder = text;
    for _ in 0..=MAX_WRAPPERS {
        if let Some(next) =
            later_siblings(view, holder).find(|&next| has_more_than_colon(view, next))
        {
            return starting_at(view, text, holder, next);
        }
        let parent = tree[holder].parent;
        let is_cell = matches!(tree[holder].tag(), "td" | "th" | "dt");
        if is_cell {
            return cell_below(view, holder);
        }
        if parent == scope || view.lengths[parent] > view.lengths[text] + 1 {
            return None;
        }
        holder = parent;
    }
    None
}

/// `holder` is the outermost element with only the label, and `next` its next sibling with text.
fn starting_at(view: &View<'_>, text: usize, holder: usize, next: usize) -> Option<Spot> {
    let tree = view.tree;
    if tree[holder].tag() == "th" && tree[next].tag() == "th" {
        return cell_below(view, holder);
    }
    if is_next_label(view, text, holder, next) {
        return None;
    }
    // Of a block that starts with a list, take only that: a box may go on with other things.
    let first = view.texts(tree.span(next)).next()?;
    let mut around = tree.ancestors(first).take_while(|&node| node > next);
    let list = around.find(|&node| matches!(tree[node].tag(), "ul" | "ol"));
    let mut spot = Spot::of(tree.span(list.unwrap_or(next)));
    if tree[next].tag() == "dd" {
        let values = later_siblings(view, next).filter(|&node| !tree[node].is_text());
        if let Some(last) = values.take_while(|&node| tree[node].tag() == "dd").last() {
            spot.nodes.end = tree[last].end;
        }
    } else if !tree[next].is_block {
        spot.nodes.end = end_of_line(view, next, holder);
        spot.ends_at_separator = true;
    }
    Some(spot)
}

/// Whether `next` starts with another label, as it does where this one's value is empty.
fn is_next_label(view: &View<'_>, text: usize, holder: usize, next: usize) -> bool {
    let tree = view.tree;
    let Some(first) = view.texts(tree.span(next)).next() else {
        return true;
    };
    let own = &tree[tree[text].parent];
    let other = &tree[tree[first].parent];
    let is_like_holder = tree[next].tag() == tree[holder].tag();
    let is_written_alike = own.tag() == other.tag() && own.attr("class") == other.attr("class");
    let has_colon = |node: usize| {
        let text = tree[node].text().trim_end();
        text.trim_start().len() > 1 && text.ends_with(COLONS)
    };
    let is_pair_on_a_line = tree[text].text().contains(COLONS) && tree[first].text().contains(": ");
    let leads_a_value = view.lengths[next] > view.lengths[first];
    has_colon(first)
        || matches!(tree[next].tag(), "dt" | "th")
        || tree[next].heading_level().is_some() && tree[holder].heading_level().is_some()
        || is_like_holder && is_written_alike && (leads_a_value || is_pair_on_a_line)
}

/// The index after the last inline sibling from `start` on that belongs to the value.
fn end_of_line(view: &View<'_>, start: usize, holder: usize) -> usize {
    let tree = view.tree;
    let is_bold = |node: usize| matches!(tree[node].tag(), "b" | "strong" | "label");
    let is_label = |node: usize| {
        let first = view.texts(tree.span(node)).next();
        first.is_some_and(|first| tree[first].text().trim_end().ends_with(COLONS))
            || (is_bold(holder) && tree[node].tag() == tree[holder].tag())
    };
    let ends_it = |node: usize| tree[node].is_block || tree[node].tag() == "br" || is_label(node);
    let last = later_siblings(view, start)
        .take_while(|&node| !ends_it(node))
        .last();
    tree[last.unwrap_or(start)].end
}

/// The first row of the `table`, if it has only headers.
pub(in crate::page) fn header_row(tree: &Tree<'_>, table: usize) -> Option<usize> {
    let row = tree.span(table).find(|&node| tree[node].tag() == "tr")?;
    cells(tree, row)
        .all(|cell| tree[cell].tag() == "th")
        .then_some(row)
}

pub(in crate::page) fn cells(tree: &Tree<'_>, row: usize) -> impl Iterator<Item = usize> {
    tree.children(row).filter(|&cell| !tree[cell].is_text())
}

fn table_around(tree: &Tree<'_>, row: usize) -> Option<usize> {
    tree.ancestors(row)
        .find(|&node| tree[node].tag() == "table")
}

/// The cell of `row` whose header has the key `wanted`.
fn cell_under(view: &View<'_>, wanted: &str, row: usize) -> Option<usize> {
    let tree = view.tree;
    if tree[row].tag() != "tr" {
        return None;
    }
    let headers = header_row(tree, table_around(tree, row)?)?;
    // Refuse a row with a joined cell, in which the others have moved.
    if row == headers || cells(tree, row).count() != cells(tree, headers).count() {
        return None;
    }
    let is_wanted = |header: usize| key(&view.lines(tree.span(header))) == wanted;
    cells(tree, row).nth(cells(tree, headers).position(is_wanted)?)
}

/// In a table of just two rows.
fn cell_below(view: &View<'_>, header: usize) -> Option<Spot> {
    let tree = view.tree;
    let row = tree[header].parent;
    let table = table_around(tree, row)?;
    let rows = tree.span(table).filter(|&node| tree[node].tag() == "tr");
    let [_, second] = rows.take(3).collect::<Vec<_>>()[..] else {
        return None;
    };
    if header_row(tree, table) != Some(row) {
        return None;
    }
    let cell = cells(tree, second).nth(cells(tree, row).position(|cell| cell == header)?)?;
    Some(Spot::of(tree.span(cell)))
}

fn later_siblings(view: &View<'_>, node: usize) -> impl Iterator<Item = usize> {
    let tree = view.tree;
    let end = tree[tree[node].parent].end;
    let after = move |&node: &usize| Some(tree[node].end).filter(|&next| next < end);
    std::iter::successors(after(&node), after).filter(|&node| view.is_seen(node))
}

fn has_more_than_colon(view: &View<'_>, node: usize) -> bool {
    let mut texts = view.texts(view.tree.span(node));
    texts.any(|text| {
        !view.tree[text]
            .text()
            .trim()
            .trim_matches(COLONS)
            .is_empty()
    })
}

impl Spot {
    pub(in crate::page) fn of(nodes: Range<usize>) -> Self {
        Self {
            nodes,
            before: String::new(),
            ends_at_separator: false,
        }
    }

    pub(in crate::page) fn text(&self, view: &View<'_>, skip: impl Fn(usize) -> bool) -> String {
        let lines = view.lines_without(self.nodes.clone(), skip);
        let mut text = lines.strip_prefix(&self.before).unwrap_or(&lines);
        if self.ends_at_separator {
            text = text.split(SEPARATORS).next().unwrap_or_default();
            text = text
                .trim_start_matches(COLONS)
                .trim()
                .trim_end_matches([',', ';']);
        }
        text.into()
    }

    /// The texts of the outermost elements with one of `tags`, if they are all that the value has.
    pub(super) fn entries(&self, view: &View<'_>, tags: &[&str]) -> Vec<String> {
        let tree = view.tree;
        let mut entries = Vec::new();
        let mut entry_end = 0;
        for node in view.walk(self.nodes.clone()) {
            if node < entry_end {
                continue;
            }
            let holds_a_list = || {
                tree.span(node)
                    .skip(1)
                    .any(|inner| tree[inner].tag() == "li")
            };
            let is_label = node == self.nodes.start && !self.before.is_empty();
            if tags.contains(&tree[node].tag())
                && !holds_a_list()
                && !self.has_links_in(view, node, tags)
            {
                entries.push(view.lines(tree.span(node)));
                entry_end = tree[node].end;
            } else if tree[node].is_text() && !is_label && !is_between_entries(view, node) {
                return Vec::new();
            }
        }
        entries.retain(|entry| !entry.is_empty());
        if entries.len() < 2 {
            entries.clear();
        }
        entries
    }

    /// Whether one `<dd>` holds several links, which are then the entries.
    fn has_links_in(&self, view: &View<'_>, node: usize, tags: &[&str]) -> bool {
        let links = view
            .tree
            .span(node)
            .filter(|&inner| view.tree[inner].is_link());
        tags.contains(&"a") && view.tree[node].tag() == "dd" && links.count() > 1
    }
}

fn is_between_entries(view: &View<'_>, text: usize) -> bool {
    let word = view.tree[text]
        .text()
        .trim_matches(|c: char| !c.is_alphanumeric());
    view.lengths[text] <= MAX_BYTES_BETWEEN_ENTRIES
        && matches!(word, "" | "and" | "und" | "et" | "y")
}
