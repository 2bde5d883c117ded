//! The one shape that JSON-LD, microdata, Open Graph and selectors are all brought to.

mod inverse;
mod thing;

use std::cell::Cell;
use std::collections::HashMap;

pub(super) use thing::{Found, Term, Thing};

const MAX_NODES: usize = 100_000;
/// For values and ids. A short id can resolve to a long address, and a two-byte value takes a whole
/// property.
const MAX_STORED_BYTES: usize = 48 << 20;
/// References let a small page describe a huge tree, so reading is metered: a step for each
/// property looked at and each byte of text handed out.
const MAX_STEPS: usize = 20_000_000;
const STEPS_PER_VALUE: usize = 32;
const MAX_TYPES: usize = 16;
const MAX_KEY_BYTES: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum MarkupKind {
    JsonLd,
    Microdata,
    /// What describes the page as a whole: Open Graph, the buy box and the owner's selectors.
    PageLevel,
}

/// How the page presents a node, from the most prominent to the least. A node is never more
/// prominent than the one that holds it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Placement {
    /// By itself, as the item that a page is about is.
    Standalone,
    /// In a list, or recommended beside something else.
    Listed,
    /// A detail of another item, such as one size of a shirt.
    Part,
}

impl Placement {
    /// The placement of a node that one with this placement holds under the property `key`.
    pub(super) fn under(self, key: &str) -> Self {
        self.max(match key {
            "hasvariant" | "isvariantof" | "model" | "addon" | "includesobject" | "citation"
            | "isbasedon" => Self::Part,
            "itemlistelement"
            | "isrelatedto"
            | "issimilarto"
            | "isaccessoryorsparepartfor"
            | "isconsumablefor"
            | "itemreviewed"
            | "blogpost"
            | "blogposts"
            | "haspart"
            | "subevent"
            | "subevents"
            | "superevent"
            | "event"
            | "events"
            | "makesoffer"
            | "hasoffercatalog"
            | "owns"
            | "mentions"
            | "subjectof"
            | "review"
            | "comment"
            | "relatedlink"
            | "workexample"
            | "liveblogupdate"
            | "performerin" => Self::Listed,
            _ => Self::Standalone,
        })
    }
}

/// A property's value as the graph keeps it. [`Term`] is the same as it is handed out.
pub(super) enum Stored {
    Text(String),
    Number(f64),
    Node(usize),
}

struct Node {
    markup: MarkupKind,
    placement: Placement,
    holder: Option<usize>,
    id: Option<String>,
    types: Vec<String>,
    properties: Vec<(String, Stored)>,
    /// The fullest node with the same id, if this one only refers to it.
    definition: Option<usize>,
}

#[derive(Default)]
pub(super) struct Graph {
    nodes: Vec<Node>,
    definitions: HashMap<String, usize>,
    steps: Cell<usize>,
    stored_bytes: usize,
    is_cut: bool,
}

/// A type or property without its vocabulary or letter case: `http://schema.org/Offer` is `offer`.
pub(super) fn local_name(name: &str) -> String {
    name.trim()
        .trim_end_matches('/')
        .rsplit(['/', ':', '#'])
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase()
}

impl Graph {
    pub(super) fn add(
        &mut self,
        markup: MarkupKind,
        placement: Placement,
        holder: Option<usize>,
    ) -> usize {
        self.nodes.push(Node {
            markup,
            placement,
            holder,
            id: None,
            types: Vec::new(),
            properties: Vec::new(),
            definition: None,
        });
        self.nodes.len() - 1
    }

    pub(super) fn is_full(&self) -> bool {
        self.is_cut || self.nodes.len() >= MAX_NODES
    }

    /// Records that a reader gave up before the end of the markup.
    pub(super) fn mark_cut(&mut self) {
        self.is_cut = true;
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.steps.get() > MAX_STEPS
    }

    pub(super) fn add_type(&mut self, node: usize, name: &str) {
        let types = &mut self.nodes[node].types;
        if types.len() < MAX_TYPES {
            types.push(local_name(name));
        }
    }

    pub(super) fn set_id(&mut self, node: usize, id: String) {
        if self.store(id.len()) {
            self.nodes[node].id = Some(id);
        }
    }

    /// `key` is a [`local_name`].
    pub(super) fn push(&mut self, node: usize, key: &str, value: Stored) {
        let is_blank = matches!(&value, Stored::Text(text) if text.trim().is_empty());
        if key.len() > MAX_KEY_BYTES || is_blank {
            return;
        }
        let text_bytes = match &value {
            Stored::Text(text) => text.len(),
            Stored::Number(_) | Stored::Node(_) => 0,
        };
        if self.store(size_of::<(String, Stored)>() + key.len() + text_bytes) {
            self.nodes[node].properties.push((key.into(), value));
        }
    }

    /// Counts `bytes` against the graph's size, and says whether they fit.
    fn store(&mut self, bytes: usize) -> bool {
        self.stored_bytes += bytes;
        let fits = self.stored_bytes <= MAX_STORED_BYTES;
        self.is_cut |= !fits;
        fits
    }

    /// Ties each reference to the node that defines its id.
    pub(super) fn link(&mut self) {
        for (index, node) in self.nodes.iter().enumerate() {
            let Some(id) = &node.id else { continue };
            let fullest = self.definitions.entry(id.clone()).or_insert(index);
            if node.properties.len() > self.nodes[*fullest].properties.len() {
                *fullest = index;
            }
        }
        for index in 0..self.nodes.len() {
            if let Some(definition) = self.definition_of(index) {
                self.nodes[index].definition = Some(definition);
                self.pass_on_placement(index, definition);
            }
        }
        self.add_inverses();
    }

    /// Reads a variant that points at its group as if the group held it.
    fn add_variant(&mut self, group: usize, variant: usize) {
        self.nodes[variant].placement = Placement::Part;
        self.push(group, "hasvariant", Stored::Node(variant));
    }

    /// The node that `index` refers to, if it is only a reference.
    fn definition_of(&self, index: usize) -> Option<usize> {
        let definition = *self.definitions.get(self.nodes[index].id.as_ref()?)?;
        // Let a node with a name stand for itself: templates repeat one id on different things.
        if definition == index || self.thing(index).name().is_some() {
            return None;
        }
        Some(definition)
    }

    /// Applies what the place of a reference says about the prominence of the nodes that it joins.
    /// Most references, such as a review's to its product, say nothing.
    fn pass_on_placement(&mut self, reference: usize, definition: usize) {
        let Some(holder) = self.nodes[reference].holder else {
            return;
        };
        let placement = self.nodes[reference].placement;
        let is_part = placement == Placement::Part;
        let is_group = self.thing(definition).is_a("productgroup");
        let is_variant_of_group = is_part && is_group && self.thing(holder).is_a("product");
        let is_in_a_list =
            self.thing(holder).is_a("listitem") || self.thing(holder).is_a("itemlist");
        if is_variant_of_group {
            self.add_variant(definition, holder);
        } else if is_in_a_list || (is_part && !is_group) {
            let defined = &mut self.nodes[definition];
            defined.placement = defined.placement.max(placement);
            defined.holder = defined.holder.or(Some(holder));
        }
    }

    pub(super) fn thing(&self, index: usize) -> Thing<'_> {
        Thing { graph: self, index }
    }

    /// Every node but the references, in the page's order.
    pub(super) fn things(&self) -> impl Iterator<Item = Thing<'_>> {
        (0..self.nodes.len())
            .filter(|&index| self.nodes[index].definition.is_none())
            .map(|index| self.thing(index))
    }

    /// As many of a property's values as the budget allows.
    fn values<'g>(&'g self, node: &'g Node, key: &str) -> Vec<Term<'g>> {
        let mut values = Vec::new();
        if !self.spend(node.properties.len()) {
            return values;
        }
        for (_, stored) in node.properties.iter().filter(|(name, _)| name == key) {
            let (term, text_bytes) = match stored {
                Stored::Text(text) => (Term::Text(text), text.len()),
                Stored::Number(number) => (Term::Number(*number), 0),
                Stored::Node(index) => (Term::Thing(self.thing(*index)), 0),
            };
            if !self.spend(STEPS_PER_VALUE + text_bytes) {
                break;
            }
            values.push(term);
        }
        values
    }

    /// The thing that a value is, or that it names by its id.
    fn resolve<'g>(&'g self, term: Term<'g>) -> Option<Thing<'g>> {
        match term {
            Term::Thing(thing) => Some(thing),
            Term::Text(id) => self.definitions.get(id).map(|&index| self.thing(index)),
            Term::Number(_) => None,
        }
    }

    /// Counts `steps` against the budget, and says whether reading may go on.
    fn spend(&self, steps: usize) -> bool {
        self.steps.set(self.steps.get().saturating_add(steps));
        !self.is_exhausted()
    }
}
