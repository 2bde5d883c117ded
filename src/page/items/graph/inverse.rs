//! Relations that markup may state from either end. Each is added at the end that fields read.
//!
//! | The markup has | It is read as if |
//! |---|---|
//! | A product with `inProductGroupWithID` | That group had it under `hasVariant` |
//! | An offer with `itemOffered` | That item had it under `offers` |
//! | An event with `subEvent` | That part had it under `superEvent` |

use std::collections::{HashMap, HashSet};

use super::{Graph, Placement, Stored, Thing};

/// The node that gains a property, and the node that is its value.
type Edge = (usize, usize);

impl Graph {
    pub(super) fn add_inverses(&mut self) {
        for (group, variant) in self.variants_by_group_id() {
            self.add_variant(group, variant);
        }
        for (item, offer) in self.offers_that_hold_their_item() {
            self.push(item, "offers", Stored::Node(offer));
        }
        for (part, whole) in self.parts_of_events() {
            self.push(part, "superevent", Stored::Node(whole));
        }
    }

    fn variants_by_group_id(&self) -> Vec<Edge> {
        let id = |thing: Thing<'_>, key| Some(thing.first(key)?.label()?.trim().to_lowercase());
        // Pass over a group that a variant holds: it is no item, so its variants would be lost.
        let groups: HashMap<String, usize> = (self.things())
            .filter(|thing| thing.is_a("productgroup") && thing.placement() != Placement::Part)
            .filter_map(|group| Some((id(group, "productgroupid")?, group.index)))
            .collect();
        if groups.is_empty() {
            return Vec::new();
        }
        (self.things())
            .filter(|thing| {
                thing.placement() == Placement::Standalone && !thing.is_a("productgroup")
            })
            .filter_map(|thing| {
                let group = groups.get(&id(thing, "inproductgroupwithid")?)?;
                Some((*group, thing.index))
            })
            .collect()
    }

    fn offers_that_hold_their_item(&self) -> Vec<Edge> {
        let mut edges = Vec::new();
        for offer in self.things().filter(|thing| thing.is_a("offer")) {
            // Take no offer of several things: its price is that of them all.
            if let [item] = offer.things("itemoffered")[..]
                && item.first("offers").is_none()
            {
                edges.push((defined_at(item), offer.index));
            }
        }
        // Leave alone an offer that some item has: what it holds is a variant of that item.
        if !edges.is_empty() {
            let taken: HashSet<usize> = (self.things())
                .filter(|thing| !thing.is_a("webpage") && !thing.is_a("organization"))
                .flat_map(|thing| thing.things("offers"))
                .map(defined_at)
                .collect();
            edges.retain(|(_, offer)| !taken.contains(offer));
        }
        edges
    }

    fn parts_of_events(&self) -> Vec<Edge> {
        let mut edges = Vec::new();
        for whole in self.things().filter(|thing| thing.is_a("event")) {
            for part in [whole.things("subevent"), whole.things("subevents")].concat() {
                edges.push((defined_at(part), whole.index));
            }
        }
        edges
    }
}

fn defined_at(thing: Thing<'_>) -> usize {
    thing.node().definition.unwrap_or(thing.index)
}
