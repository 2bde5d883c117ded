//! `itemscope` and `itemprop` attributes.

use std::collections::{HashMap, HashSet};

use dom_query::{Document, NodeId, NodeRef};

use super::element_value;
use crate::page::items::graph::{Graph, MarkupKind, Placement, Stored, local_name};

/// `itemref` and nested properties can make each element count many times over.
const MAX_STEPS: usize = 2_000_000;
const ADDRESS_KEYS: [&str; 5] = [
    "image",
    "mainentityofpage",
    "availability",
    "item",
    "sameas",
];
const ASIDE_WORDS: [&str; 8] = [
    "related",
    "recommend",
    "upsell",
    "up-sell",
    "crosssell",
    "cross-sell",
    "similar",
    "recently",
];

pub(super) fn is_scope(element: &NodeRef<'_>) -> bool {
    element.has_attr("itemscope") || element.has_attr("itemtype")
}

pub(super) fn read(document: &Document, scopes: &[NodeRef<'_>], graph: &mut Graph) {
    let mut nodes = HashMap::<NodeId, (usize, Placement)>::new();
    for scope in scopes {
        if graph.is_full() {
            break;
        }
        let holder = scope
            .ancestors_it(None)
            .find_map(|ancestor| nodes.get(&ancestor.id).copied());
        let inherited = holder.map_or(Placement::Standalone, |(_, placement)| placement);
        let placement = keys(scope)
            .iter()
            .fold(inherited, |placement, key| placement.under(key));
        let placement = if is_aside(scope) {
            placement.max(Placement::Listed)
        } else {
            placement
        };
        let node = graph.add(
            MarkupKind::Microdata,
            placement,
            holder.map(|(node, _)| node),
        );
        scope
            .attr_or("itemtype", "")
            .split_whitespace()
            .for_each(|name| graph.add_type(node, name));
        nodes.insert(scope.id, (node, placement));
    }
    let mut by_id = HashMap::new();
    if scopes.iter().any(|scope| scope.has_attr("itemref")) {
        for element in document.root().descendants() {
            if let Some(id) = element.id_attr() {
                by_id.entry(id.to_string()).or_insert(element);
            }
        }
    }
    let mut steps = 0;
    for scope in scopes {
        let Some(&(node, _)) = nodes.get(&scope.id) else {
            break;
        };
        let references = scope.attr_or("itemref", "");
        let mut pending: Vec<_> = references
            .split_whitespace()
            .rev()
            .filter_map(|id| by_id.get(id).copied())
            .collect();
        pending.extend(scope.children_it(true));
        let mut seen = HashSet::from([scope.id]);
        while let Some(element) = pending.pop() {
            let is_crossed_out = ["del", "s", "strike"]
                .iter()
                .any(|name| element.has_name(name));
            if !element.is_element() || is_crossed_out || !seen.insert(element.id) {
                continue;
            }
            let inner = nodes.get(&element.id).map(|(inner, _)| *inner);
            for key in keys(&element) {
                let value = inner.map_or_else(
                    || {
                        Stored::Text(element_value(
                            &element,
                            key.ends_with("url") || ADDRESS_KEYS.contains(&key.as_str()),
                        ))
                    },
                    Stored::Node,
                );
                steps += if let Stored::Text(text) = &value {
                    50 + text.len() / 10
                } else {
                    1
                };
                graph.push(node, &key, value);
            }
            match inner {
                // Themes often forget the `itemprop` that ties an offer or a rating to its product.
                Some(inner) if !element.has_attr("itemprop") => {
                    let implied = [("offer", "offers"), ("aggregaterating", "aggregaterating")];
                    if let Some((_, key)) = implied
                        .iter()
                        .find(|(kind, _)| graph.thing(inner).is_a(kind))
                    {
                        graph.push(node, key, Stored::Node(inner));
                    }
                }
                Some(_) => {}
                None => {
                    let before = pending.len();
                    pending.extend(element.children_it(true));
                    steps += pending.len() - before;
                }
            }
            if steps > MAX_STEPS {
                return graph.mark_cut();
            }
        }
    }
}

fn keys(element: &NodeRef<'_>) -> Vec<String> {
    element
        .attr("itemprop")
        .map(|keys| keys.split_whitespace().take(8).map(local_name).collect())
        .unwrap_or_default()
}

/// Whether the element stands in a sidebar or a strip of recommendations.
pub(super) fn is_aside(element: &NodeRef<'_>) -> bool {
    element
        .ancestors_it(Some(12))
        .take_while(|ancestor| !ancestor.has_name("body"))
        .any(|ancestor| {
            let names = format!(
                "{} {}",
                ancestor.attr_or("class", ""),
                ancestor.attr_or("id", "")
            )
            .to_ascii_lowercase();
            ancestor.has_name("aside") || ASIDE_WORDS.iter().any(|word| names.contains(word))
        })
}
