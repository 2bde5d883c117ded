//! Each kind of markup, read into the graph.

mod buy_box;
mod element;
mod json_ld;
pub(crate) mod mend;
mod microdata;
mod open_graph;

use dom_query::{Document, NodeRef};

use super::PageInfo;
use super::graph::{Graph, Placement, Thing};
use crate::page::budget::Budget;
pub(in crate::page) use buy_box::{is_buy_control, is_former_price};
pub(super) use element::{
    element_address, element_value, is_aside, is_crossed_out, is_named_as_aside, shown_text,
};
pub(super) use json_ld::is_json_ld;

pub(in crate::page) const PRICE_FROM_BUY_BOX: &str = "the markup has no price, so it was read from beside the buy \
                                  button; mark it up or set a selector";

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
    pub(super) fn of(document: &'d Document, budget: &Budget) -> Self {
        let mut elements = Self::default();
        for node in document.root().descendants_it().filter(NodeRef::is_element) {
            if budget.is_out_of_time() {
                break;
            }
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
        page: &PageInfo<'_>,
        warnings: &mut Vec<String>,
    ) -> Graph {
        let mut graph = Graph::default();
        json_ld::read(&self.scripts, page.base, &mut graph, warnings);
        microdata::read(document, &self.scopes, &mut graph, page.budget);
        open_graph::read(&self.metas, &mut graph);
        graph.link();
        if !self.buy_controls.is_empty()
            && !graph.things().any(has_own_price)
            && let Some(product) = buy_box::find(&self.buy_controls, &self.headings, page.title)
        {
            product.add_to(&mut graph);
            warnings.push(PRICE_FROM_BUY_BOX.into());
        }
        graph
    }
}

/// The price of a listed thing does not count, since it is not that of the page's product.
fn has_own_price(thing: Thing<'_>) -> bool {
    let has = |key| thing.first(key).is_some();
    // Count `minPrice` only on an offer: elsewhere it may be the least order for free delivery.
    thing.placement() != Placement::Listed
        && (has("price") || has("lowprice") || (thing.is_a("offer") && has("minprice")))
}
