//! Each description of an item that a page's markup has, before any are merged.

use super::graph::{Graph, MarkupKind, Placement, Thing, local_name};
use super::product::{Draft, marked_up};
use super::read::{FieldReader, is_list_price};
use super::{Item, PageInfo, workplace};
use crate::config::{Collection, products};

/// For each collection and page.
pub(super) const MAX_CANDIDATES: usize = 1_000;

/// An item, with how the page presents it.
pub(super) struct Candidate {
    pub(super) item: Item,
    pub(super) markup: MarkupKind,
    pub(super) placement: Placement,
    /// The page names it as its `mainEntity`, or the owner's selectors made it.
    pub(super) is_declared_main: bool,
    /// A product's, as its markup has them.
    pub(super) variants: Vec<Draft>,
    /// A product's price is one that its markup calls the list price.
    pub(super) has_only_list_price: bool,
    /// Whether a job's markup describes it as hybrid or on-site, if it has a description.
    pub(super) description_needs_presence: Option<bool>,
}

impl Candidate {
    /// An item that only the page's text describes.
    pub(super) fn shown(item: Item, placement: Placement) -> Self {
        Self {
            is_declared_main: item.main,
            item,
            markup: MarkupKind::PageLevel,
            placement,
            variants: Vec::new(),
            has_only_list_price: false,
            description_needs_presence: None,
        }
    }

    pub(super) fn is_standalone(&self) -> bool {
        self.placement == Placement::Standalone
    }

    /// Whether nothing speaks against its being the page's own: it is in no list or sidebar, and
    /// its address, if it has one, is not another page's.
    pub(super) fn is_eligible(&self, page: &PageInfo<'_>) -> bool {
        let link = self.item.url.as_ref();
        self.is_standalone() && !link.is_some_and(|link| page.is_other_than(link))
    }
}

pub(super) struct Gathered {
    pub(super) candidates: Vec<Candidate>,
    /// A limit was reached, so there may be more.
    pub(super) is_cut: bool,
}

/// The things that belong to `collection`, in the page's order.
pub(super) fn gather(
    graph: &Graph,
    collection: &Collection,
    reader: &mut FieldReader<'_>,
) -> Gathered {
    let types: Vec<String> = collection
        .types
        .iter()
        .map(|name| local_name(name))
        .collect();
    let mut candidates = Vec::new();
    let budget = reader.page.budget;
    // Count their size too: many items can refer to one long description, and each gets a copy.
    let mut room = budget.item_bytes();
    let mut is_cut = false;
    for thing in graph.things() {
        if is_cut || budget.is_out_of_time() {
            break;
        }
        if thing.placement() == Placement::Part || !types.iter().any(|name| thing.is_a(name)) {
            continue;
        }
        let mut item = reader.item(thing, collection);
        let mut variants = Vec::new();
        let mut has_only_list_price = false;
        if collection.name == products::NAME {
            variants = marked_up::read(thing, &mut item, collection, reader.page);
            has_only_list_price = item.price().is_some_and(|own| is_list_price(thing, own));
        }
        let candidate = Candidate {
            item,
            variants,
            has_only_list_price,
            description_needs_presence: workplace::description_needs_presence(thing, collection),
            markup: thing.markup(),
            placement: thing.placement(),
            is_declared_main: thing.placement() == Placement::Standalone && thing.is_main_entity(),
        };
        // Drop what was read as the budget ran out: it may lack its expiry or its lowest price.
        if is_mere_mention(&candidate, thing) || graph.is_exhausted() {
            continue;
        }
        room = room.saturating_sub(stored_bytes(&candidate.item));
        room = room.saturating_sub(candidate.variants.len() * size_of::<Draft>());
        candidates.push(candidate);
        is_cut = room == 0 || candidates.len() == MAX_CANDIDATES;
    }
    Gathered { candidates, is_cut }
}

fn stored_bytes(item: &Item) -> usize {
    serde_json::to_vec(item).map_or(0, |json| json.len())
}

/// Whether the thing has no details, and either has no name or is only named by another thing, as
/// a product is by its review.
fn is_mere_mention(candidate: &Candidate, thing: Thing<'_>) -> bool {
    let item = &candidate.item;
    if !item.values.is_empty() || !item.description.is_empty() {
        return false;
    }
    let is_held = thing.holder().is_some_and(Thing::has_type);
    item.title.is_empty() || (is_held && !candidate.is_declared_main)
}
