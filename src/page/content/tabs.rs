//! Pairs the labels of tabs with their panels, so that each label can be written above its own.
//!
//! A wrong label is worse than none. So labels are paired by their order only where there are as
//! many panels as labels.

use foldhash::{HashMap, HashMapExt, HashSet};

use super::{Content, accordions};
use crate::page::constructs::is_ligature;
use crate::page::tree::{Node, Tree};

#[derive(Default)]
pub(in crate::page) struct Tabs {
    /// By panel, the text of its label.
    pub(in crate::page) titles: HashMap<usize, String>,
    /// The labels that are not to be written where they stand.
    pub(in crate::page) moved_labels: HashSet<usize>,
}

pub(super) struct Tab {
    pub(super) label: usize,
    /// None if the page does not have it until the tab is opened.
    pub(super) panel: Option<usize>,
}

/// A label with more text than this is a card, and stays where it is.
const MAX_LABEL_LENGTH: u32 = 80;

impl Tabs {
    /// `content` must be all that is seen: later steps omit labels as controls.
    pub(super) fn of(content: &Content<'_>, tabs: &[Tab]) -> Self {
        let mut found = Self::default();
        for &Tab { label, panel } in tabs {
            // What is omitted, or inside something omitted, measures nothing.
            let own = &content.measures[label];
            if own.text == 0 || own.text > MAX_LABEL_LENGTH || own.headings > 0 {
                continue;
            }
            found.moved_labels.insert(label);
            if let Some(panel) = panel {
                let is_icon = |node: usize| is_ligature(&content.tree[node]);
                let title = || {
                    content
                        .tree
                        .text(label, |node| content.omitted[node] || is_icon(node))
                };
                found.titles.entry(panel).or_insert_with(title);
            }
        }
        found
    }
}

/// The tabs of each set in which any label has a panel.
pub(super) fn find(tree: &Tree<'_>) -> Vec<Tab> {
    let mut labels = Vec::new();
    let mut label_end = 0;
    for node in 0..tree.len() {
        if node >= label_end && is_label(tree, node) {
            labels.push(node);
            label_end = tree[node].end;
        }
    }
    if labels.is_empty() {
        return Vec::new();
    }
    let panels = Panels::of(tree);
    let mut tabs = Vec::new();
    for set in labels.chunk_by(|&a, &b| list_of(tree, a) == list_of(tree, b)) {
        let mut paired: Vec<_> = set.iter().map(|&label| panels.named_by(label)).collect();
        if paired.iter().all(Option::is_none) {
            let next_label =
                labels.get(labels.partition_point(|&label| label <= set[set.len() - 1]));
            paired = panels.in_order(set, next_label.copied().unwrap_or(tree.len()));
        } else if paired.len() > 1 && paired.iter().all(|&panel| panel == paired[0]) {
            paired = for_selected(tree, set, paired[0]);
        }
        if paired.iter().any(Option::is_some) {
            tabs.extend(
                set.iter()
                    .zip(paired)
                    .map(|(&label, panel)| Tab { label, panel }),
            );
        }
    }
    tabs
}

fn is_label(tree: &Tree<'_>, index: usize) -> bool {
    let node = &tree[index];
    let is_tab = node.attributes().any(|(name, value)| match name {
        "role" => value == "tab",
        "data-toggle" | "data-bs-toggle" => matches!(value, "tab" | "pill"),
        _ => false,
    });
    let is_tab = is_tab
        || match node.tag() {
            "label" => is_label_of_radio_tab(tree, index),
            "button" => {
                is_in_list_of_tabs(tree, index) || accordions::is_parted_from_answer(tree, index)
            }
            "a" => {
                node.attr("href").is_some_and(|href| href.starts_with('#'))
                    && is_in_list_of_tabs(tree, index)
            }
            _ => false,
        };
    if !is_tab {
        return false;
    }
    let leads_away = node
        .attr("href")
        .is_some_and(|href| href.contains('/') && !href.contains('#'));
    let is_heading = node
        .heading_level()
        .or(tree[node.parent].heading_level())
        .is_some();
    !leads_away && !is_heading && !is_of_slides(&tree[list_of(tree, index)])
}

/// Tabs that need no script are radio buttons, whose labels a style sheet draws as tabs.
fn is_label_of_radio_tab(tree: &Tree<'_>, index: usize) -> bool {
    let node = &tree[index];
    let is_named = |node: &Node<'_>| {
        let mut words = node.classes().flat_map(|class| class.split(['-', '_']));
        words.any(|word| matches!(word, "tab" | "tabs" | "tabbed" | "tabset"))
    };
    node.attr("for").is_some() && is_named(&tree[node.parent])
}

/// Tabs without roles are known by the name of their list, such as `tab-buttons`.
fn is_in_list_of_tabs(tree: &Tree<'_>, label: usize) -> bool {
    let is_list_name = |class: &str| {
        let Some(rest) = class.strip_prefix("tabs").or(class.strip_prefix("tab")) else {
            return class == "nav-tabs";
        };
        matches!(
            rest.trim_start_matches(['-', '_']),
            "" | "list" | "buttons" | "links" | "nav" | "bar" | "header" | "headers" | "titles"
        )
    };
    tree[list_of(tree, label)].classes().any(is_list_name)
}

/// A `tab-content` is a panel, except in Bootstrap, where it holds them all.
fn is_panel(tree: &Tree<'_>, index: usize) -> bool {
    let says_so = |node: &Node<'_>| {
        let is_named = |class: &str| matches!(class, "tab-pane" | "tab-panel" | "tabcontent");
        node.attr("role") == Some("tabpanel") || (node.is_block && node.classes().any(is_named))
    };
    let node = &tree[index];
    let holds_panels = || {
        tree.first_content(index)
            .is_some_and(|first| says_so(&tree[first]))
    };
    says_so(node) || (node.is_block && node.attr_has("class", "tab-content") && !holds_panels())
}

const SLIDE_CLASS_PARTS: [&str; 4] = ["dots", "pagination", "carousel", "indicators"];

/// The dots under a carousel have the role of tabs, and say only "1" or "Go to slide 2".
fn is_of_slides(list: &Node<'_>) -> bool {
    list.classes()
        .any(|class| SLIDE_CLASS_PARTS.iter().any(|part| class.contains(part)))
}

/// A label may be wrapped in this many elements inside its list.
const MAX_LEVELS_IN_LIST: usize = 3;

/// What holds the labels of a set.
fn list_of(tree: &Tree<'_>, label: usize) -> usize {
    let mut ancestors = tree.ancestors(label).take(MAX_LEVELS_IN_LIST);
    let parent = tree[label].parent;
    let nearest = if tree[parent].tag() == "li" {
        tree[parent].parent
    } else {
        parent
    };
    ancestors
        .find(|&node| tree[node].attr("role") == Some("tablist"))
        .unwrap_or(nearest)
}

/// Gives the one panel that a page has to the label that is selected.
fn for_selected(tree: &Tree<'_>, set: &[usize], panel: Option<usize>) -> Vec<Option<usize>> {
    let is_selected = |label: usize| tree[label].attr("aria-selected") == Some("true");
    set.iter()
        .map(|&label| if is_selected(label) { panel } else { None })
        .collect()
}

/// The list and its panels share an ancestor this many levels up at most.
const MAX_LEVELS_TO_PANELS: usize = 4;

struct Panels<'t, 'a> {
    tree: &'t Tree<'a>,
    /// Those that say what they are, in reading order.
    marked: Vec<usize>,
    /// In reading order: generators use the same ids for every set on a page.
    by_id: HashMap<&'t str, Vec<usize>>,
    by_id_of_label: HashMap<&'t str, Vec<usize>>,
}

impl<'t, 'a> Panels<'t, 'a> {
    fn of(tree: &'t Tree<'a>) -> Self {
        let mut panels = Self {
            tree,
            marked: Vec::new(),
            by_id: HashMap::new(),
            by_id_of_label: HashMap::new(),
        };
        for (index, node) in tree.nodes().enumerate() {
            let is_marked = is_panel(tree, index);
            if is_marked {
                panels.marked.push(index);
                if let Some(id) = node.attr("aria-labelledby") {
                    panels.by_id_of_label.entry(id).or_default().push(index);
                }
            }
            if (is_marked || node.is_block)
                && let Some(id) = node.attr("id")
            {
                panels.by_id.entry(id).or_default().push(index);
            }
        }
        panels
    }

    /// The next panel that the label names, or that names the label.
    fn named_by(&self, label: usize) -> Option<usize> {
        let node = &self.tree[label];
        let next = |panels: &Vec<usize>| {
            let later = panels.partition_point(|&panel| panel < node.end);
            panels.get(later).copied()
        };
        let by_own_id = || next(self.by_id_of_label.get(node.attr("id")?)?);
        [
            "aria-controls",
            "data-bs-target",
            "data-target",
            "data-tab",
            "href",
        ]
        .iter()
        .filter_map(|name| node.attr(name))
        .find_map(|target| next(self.by_id.get(target.trim_start_matches('#'))?))
        .or_else(by_own_id)
    }

    /// The panels must start before `next_label`, or they are those of another set.
    fn in_order(&self, set: &[usize], next_label: usize) -> Vec<Option<usize>> {
        let tree = self.tree;
        let list = list_of(tree, set[0]);
        if tree[set[0]].tag() == "label" {
            return of_radio_tabs(tree, set, list);
        }
        let after = |end: usize| {
            let later = self.marked.partition_point(|&panel| panel < end);
            self.marked.get(later).copied()
        };
        let Some(first) = after(tree[set[0]].end).filter(|&first| first < next_label) else {
            return Vec::new();
        };
        let mut holders = std::iter::once(list)
            .chain(tree.ancestors(list))
            .take(MAX_LEVELS_TO_PANELS);
        let Some(holder) = holders.find(|&holder| first < tree[holder].end) else {
            return Vec::new();
        };
        let panels: Vec<_> = std::iter::successors(Some(first), |&panel| after(tree[panel].end))
            .take_while(|&panel| panel < tree[holder].end)
            .take(set.len() + 1)
            .map(Some)
            .collect();
        match panels[..] {
            _ if panels.len() == set.len() => panels,
            [only] => for_selected(tree, set, only),
            _ => Vec::new(),
        }
    }
}

/// Each panel follows its label, or all are the children of what follows the labels.
fn of_radio_tabs(tree: &Tree<'_>, set: &[usize], list: usize) -> Vec<Option<usize>> {
    let block_after = |node: usize| tree.next_beside(node).filter(|&next| tree[next].is_block);
    let own: Vec<_> = set.iter().map(|&label| block_after(label)).collect();
    if own.iter().all(Option::is_some) {
        return own;
    }
    let Some(holder) = own[set.len() - 1].or_else(|| block_after(list)) else {
        return Vec::new();
    };
    let blocks = tree.children(holder).filter(|&child| tree[child].is_block);
    let panels: Vec<_> = blocks.take(set.len() + 1).map(Some).collect();
    if panels.len() == set.len() {
        panels
    } else {
        Vec::new()
    }
}
