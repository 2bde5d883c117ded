//! Each kind of markup, read into the graph.

mod buy_box;
mod json_ld;
pub(crate) mod mend;
mod microdata;
mod open_graph;

use dom_query::{Document, NodeRef};
use url::Url;

use super::graph::{Graph, Placement, Thing};

/// The elements that carry markup, gathered in one walk over the page.
#[derive(Default)]
pub(super) struct Elements<'d> {
    scripts: Vec<NodeRef<'d>>,
    metas: Vec<NodeRef<'d>>,
    scopes: Vec<NodeRef<'d>>,
    buy_controls: Vec<NodeRef<'d>>,
    pub(super) headings: Vec<NodeRef<'d>>,
}

impl<'d> Elements<'d> {
    pub(super) fn of(document: &'d Document) -> Self {
        let mut elements = Self::default();
        for node in document.root().descendants_it().filter(NodeRef::is_element) {
            if node.has_name("script") {
                elements.scripts.push(node);
            } else if node.has_name("meta") {
                elements.metas.push(node);
            } else if node.has_name("h1") {
                elements.headings.push(node);
            } else if buy_box::is_buy_control(&node) {
                elements.buy_controls.push(node);
            }
            if microdata::is_scope(&node) {
                elements.scopes.push(node);
            }
        }
        elements
    }

    pub(super) fn read(
        &self,
        document: &Document,
        base: &Url,
        warnings: &mut Vec<String>,
    ) -> Graph {
        let mut graph = Graph::default();
        json_ld::read(&self.scripts, base, &mut graph, warnings);
        microdata::read(document, &self.scopes, &mut graph);
        open_graph::read(&self.metas, &mut graph);
        graph.link();
        let has_price = |thing: Thing<'_>| {
            thing.placement() != Placement::Listed
                && ["price", "lowprice"]
                    .iter()
                    .any(|key| thing.first(key).is_some())
        };
        if !self.buy_controls.is_empty()
            && !graph.things().any(has_price)
            && buy_box::read(&self.buy_controls, &self.headings, &mut graph).is_some()
        {
            warnings.push(
                "the markup has no price, so it was read from beside the buy button; mark it up or set a selector"
                    .into(),
            );
        }
        graph
    }
}

/// An element's text, with a break where a block ends and without scripts or styles.
pub(super) fn shown_text(element: &NodeRef<'_>) -> String {
    const MAX_BYTES: usize = 20_000;
    const MAX_NODES: usize = 2_000;
    const BLOCKS: [&str; 14] = [
        "br", "p", "div", "li", "dd", "dt", "tr", "td", "h1", "h2", "h3", "h4", "ul", "ol",
    ];
    let mut text = String::new();
    // `None` marks the end of a block.
    let mut pending = vec![Some(*element)];
    for _ in 0..MAX_NODES {
        match pending.pop() {
            None => break,
            Some(None) => text.push('\n'),
            Some(Some(node)) if node.is_text() => {
                let own = node.text();
                let room = own.floor_char_boundary(MAX_BYTES.saturating_sub(text.len()));
                text.extend(
                    own[..room]
                        .chars()
                        .map(|c| if c.is_whitespace() { ' ' } else { c }),
                );
            }
            Some(Some(node)) if node.has_name("script") || node.has_name("style") => {}
            Some(Some(node)) => {
                if BLOCKS.iter().any(|name| node.has_name(name)) {
                    text.push('\n');
                    pending.push(None);
                } else if node.has_name("sup") && text.ends_with(|c: char| c.is_ascii_digit()) {
                    // Shops raise the cents: 19<sup>99</sup> is not 1999.
                    let raised = node.immediate_text();
                    text.extend(
                        (raised.len() == 2 && raised.bytes().all(|b| b.is_ascii_digit()))
                            .then_some('.'),
                    );
                }
                let first_child = pending.len();
                pending.extend(
                    node.children_it(false)
                        .take(MAX_NODES.saturating_sub(first_child))
                        .map(Some),
                );
                pending[first_child..].reverse();
            }
        }
    }
    text.trim().into()
}

/// What an element says to machines if it has such an attribute, else what it shows.
pub(super) fn element_value(element: &NodeRef<'_>, wants_address: bool) -> String {
    let addresses: &[&str] = if wants_address || element.has_name("link") {
        &["href", "src"]
    } else {
        &[]
    };
    let has_value = ["data", "meter", "input", "meta"]
        .iter()
        .any(|name| element.has_name(name));
    let names = ["content", "datetime"]
        .iter()
        .chain(addresses)
        .chain(has_value.then_some(&"value"));
    let written = names
        .filter_map(|name| element.attr(name))
        .find(|value| !value.trim().is_empty());
    written.map_or_else(|| shown_text(element), |value| value.to_string())
}
