//! `itemscope` and `itemprop` attributes.

use std::collections::{HashMap, HashSet};

use dom_query::{Document, NodeId, NodeRef};

use super::element::{Asides, element_address, element_value, is_crossed_out};
use crate::page::budget::Budget;
use crate::page::items::graph::{Graph, MarkupKind, Placement, Stored, local_name};

/// Reading is metered, since `itemref` and nested properties can make each element count many
/// times over.
const MAX_STEPS: usize = 2_000_000;
const STEPS_PER_TEXT: usize = 50;
const TEXT_BYTES_PER_STEP: usize = 10;
/// How many names in one `itemprop` are read.
const MAX_KEYS: usize = 8;
/// Properties that hold an address, besides those that end in `url`.
const ADDRESS_KEYS: [&str; 11] = [
    "image",
    "mainentityofpage",
    "availability",
    "item",
    "sameas",
    "businessfunction",
    "byday",
    "eventattendancemode",
    "eventstatus",
    "pricecomponenttype",
    "pricetype",
];

pub(super) fn is_scope(element: &NodeRef<'_>) -> bool {
    element.has_attr("itemscope") || element.has_attr("itemtype")
}

pub(super) fn read(
    document: &Document,
    scopes: &[NodeRef<'_>],
    graph: &mut Graph,
    budget: &Budget,
) {
    let mut walk = Walk {
        nodes: add_nodes(scopes, graph, budget),
        graph,
        budget,
        by_id: HashMap::new(),
        steps: 0,
    };
    if scopes.iter().any(|scope| scope.has_attr("itemref")) {
        walk.by_id = elements_by_id(document);
    }
    for scope in scopes {
        walk.read_properties(scope);
        if walk.is_exhausted() {
            walk.graph.mark_cut();
            return;
        }
    }
}

/// Adds an empty node for each scope that fits in the graph, and gives the node of each.
fn add_nodes(scopes: &[NodeRef<'_>], graph: &mut Graph, budget: &Budget) -> HashMap<NodeId, usize> {
    let mut asides = Asides::default();
    let mut nodes = HashMap::new();
    for scope in scopes {
        if graph.is_full() || budget.is_out_of_time() {
            break;
        }
        let holder = scope
            .ancestors_it(None)
            .find_map(|ancestor| nodes.get(&ancestor.id).copied());
        let mut placement =
            holder.map_or(Placement::Standalone, |node| graph.thing(node).placement());
        for key in keys(scope) {
            placement = placement.under(&key);
        }
        if asides.hold(scope) {
            placement = placement.max(Placement::Listed);
        }
        let node = graph.add(MarkupKind::Microdata, placement, holder);
        for name in scope.attr_or("itemtype", "").split_whitespace() {
            graph.add_type(node, name);
        }
        nodes.insert(scope.id, node);
    }
    nodes
}

fn elements_by_id(document: &Document) -> HashMap<String, NodeRef<'_>> {
    let mut by_id = HashMap::new();
    for element in document.root().descendants() {
        if let Some(id) = element.id_attr() {
            by_id.entry(id.to_string()).or_insert(element);
        }
    }
    by_id
}

/// Fills the nodes with their properties.
struct Walk<'a, 'd> {
    graph: &'a mut Graph,
    budget: &'a Budget,
    nodes: HashMap<NodeId, usize>,
    /// What `itemref` can point at.
    by_id: HashMap<String, NodeRef<'d>>,
    steps: usize,
}

impl<'d> Walk<'_, 'd> {
    fn is_exhausted(&self) -> bool {
        self.steps > MAX_STEPS || self.budget.is_out_of_time()
    }

    fn read_properties(&mut self, scope: &NodeRef<'d>) {
        let Some(&node) = self.nodes.get(&scope.id) else {
            return;
        };
        let mut pending: Vec<_> = scope
            .attr_or("itemref", "")
            .split_whitespace()
            .rev()
            .filter_map(|id| self.by_id.get(id).copied())
            .collect();
        pending.extend(scope.children_it(true));
        let mut seen = HashSet::from([scope.id]);
        while !self.is_exhausted()
            && let Some(element) = pending.pop()
        {
            if !element.is_element() || is_crossed_out(&element) || !seen.insert(element.id) {
                continue;
            }
            if let Some(&inner) = self.nodes.get(&element.id) {
                self.add_inner_scope(node, &element, inner);
                continue;
            }
            self.add_texts(node, &element);
            let before = pending.len();
            pending.extend(element.children_it(true));
            self.steps += pending.len() - before;
        }
    }

    fn metered_keys(&mut self, element: &NodeRef<'_>) -> Vec<String> {
        self.steps += element.attr_or("itemprop", "").len() / TEXT_BYTES_PER_STEP;
        keys(element)
    }

    fn add_texts(&mut self, node: usize, element: &NodeRef<'_>) {
        for key in self.metered_keys(element) {
            let text = if key.ends_with("url") || ADDRESS_KEYS.contains(&key.as_str()) {
                element_address(element)
            } else {
                element_value(element)
            };
            self.steps += STEPS_PER_TEXT + text.len() / TEXT_BYTES_PER_STEP;
            self.graph.push(node, &key, Stored::Text(text));
        }
    }

    fn add_inner_scope(&mut self, node: usize, element: &NodeRef<'_>, inner: usize) {
        for key in self.metered_keys(element) {
            self.steps += 1;
            self.graph.push(node, &key, Stored::Node(inner));
        }
        if element.has_attr("itemprop") {
            return;
        }
        // Tie an offer or a rating to the item around it: themes often forget the `itemprop`.
        if self.graph.thing(inner).is_a("offer") {
            self.graph.push(node, "offers", Stored::Node(inner));
        } else if self.graph.thing(inner).is_a("aggregaterating") {
            self.graph
                .push(node, "aggregaterating", Stored::Node(inner));
        }
    }
}

fn keys(element: &NodeRef<'_>) -> Vec<String> {
    element
        .attr("itemprop")
        .map(|keys| {
            keys.split_whitespace()
                .take(MAX_KEYS)
                .map(local_name)
                .collect()
        })
        .unwrap_or_default()
}
