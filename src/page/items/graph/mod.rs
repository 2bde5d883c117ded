//! The one shape that JSON-LD, microdata, Open Graph and selectors are all brought to.

mod inverse;

use std::cell::Cell;
use std::collections::HashMap;

use super::types;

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

/// A node, read through to its definition if it is a reference.
#[derive(Clone, Copy)]
pub(super) struct Thing<'g> {
    graph: &'g Graph,
    index: usize,
}

/// A property's value.
#[derive(Clone, Copy)]
pub(super) enum Term<'g> {
    Text(&'g str),
    Number(f64),
    Thing(Thing<'g>),
}

/// A value at the end of a property path.
pub(super) struct Found<'g> {
    pub(super) term: Term<'g>,
    /// The things that the path went through, from the item to the value's holder.
    pub(super) trail: Vec<Thing<'g>>,
}

impl<'g> Found<'g> {
    /// The value if it is a thing, then what holds it, and so on out to the item.
    pub(super) fn outwards(&self) -> impl Iterator<Item = Thing<'g>> {
        self.term
            .thing()
            .into_iter()
            .chain(self.trail.iter().rev().copied())
    }

    /// The thing that holds the value, such as an offer, unless that is the item itself.
    pub(super) fn inner_holder(&self) -> Option<Thing<'g>> {
        match self.trail.as_slice() {
            [_item, .., holder] => Some(*holder),
            _ => None,
        }
    }

    /// The nearest text under one of `keys`: on the value itself, else on what holds it.
    pub(super) fn nearest(&self, keys: &[&str]) -> Option<&'g str> {
        self.outwards()
            .find_map(|thing| keys.iter().find_map(|key| thing.text(key)))
    }
}

impl<'g> Term<'g> {
    pub(super) fn thing(self) -> Option<Thing<'g>> {
        if let Self::Thing(thing) = self {
            Some(thing)
        } else {
            None
        }
    }

    /// A text, or the name of a thing. A term of some vocabulary may have only its code.
    pub(super) fn label(self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text.into()),
            Self::Number(number) => Some(number.to_string()),
            Self::Thing(thing) => thing.name().map(String::from).or_else(|| thing.code()),
        }
    }

    /// The [`local_name`]s that may say which member of an enumeration this is. Sites write one as
    /// a text, or as the id, the name or the type of a thing.
    pub(super) fn member_names(self) -> Vec<String> {
        let Self::Thing(thing) = self else {
            return Vec::from_iter(self.label().as_deref().map(local_name));
        };
        let types = thing.node().types.iter().map(String::as_str);
        let names = thing.id().into_iter().chain(thing.name()).chain(types);
        names.map(local_name).collect()
    }
}

impl<'g> Thing<'g> {
    fn node(self) -> &'g Node {
        &self.graph.nodes[self.index]
    }

    /// The node, then its definition if it has one.
    fn layers(self) -> impl Iterator<Item = &'g Node> {
        std::iter::once(self.node())
            .chain(self.node().definition.map(|index| &self.graph.nodes[index]))
    }

    pub(super) fn markup(self) -> MarkupKind {
        self.node().markup
    }

    pub(super) fn placement(self) -> Placement {
        self.node().placement
    }

    pub(super) fn id(self) -> Option<&'g str> {
        self.node().id.as_deref()
    }

    pub(super) fn holder(self) -> Option<Self> {
        self.node().holder.map(|index| self.graph.thing(index))
    }

    /// Whether this is the one `mainEntity` of what holds it.
    pub(super) fn is_main_entity(self) -> bool {
        let Some(holder) = self.holder().map(Self::node) else {
            return false;
        };
        if !self.graph.spend(holder.properties.len()) {
            return false;
        }
        let mut entities = holder
            .properties
            .iter()
            .filter(|(key, _)| key == "mainentity");
        let is_first =
            matches!(entities.next(), Some((_, Stored::Node(index))) if *index == self.index);
        is_first && entities.next().is_none()
    }

    pub(super) fn has_type(self) -> bool {
        self.layers().any(|node| !node.types.is_empty())
    }

    /// `wanted` is a [`local_name`]. Subtypes count.
    pub(super) fn is_a(self, wanted: &str) -> bool {
        self.layers()
            .flat_map(|node| &node.types)
            .any(|name| types::is_a(name, wanted))
    }

    /// The values of a property: the node's own, or else those of its definition.
    pub(super) fn all(self, key: &str) -> Vec<Term<'g>> {
        self.layers()
            .map(|node| self.graph.values(node, key))
            .find(|values| !values.is_empty())
            .unwrap_or_default()
    }

    pub(super) fn first(self, key: &str) -> Option<Term<'g>> {
        self.all(key).into_iter().next()
    }

    pub(super) fn text(self, key: &str) -> Option<&'g str> {
        self.all(key).into_iter().find_map(|term| {
            if let Term::Text(text) = term {
                Some(text.trim())
            } else {
                None
            }
        })
    }

    pub(super) fn name(self) -> Option<&'g str> {
        // Try `name` second: a posting's is often its company, and an article's its site.
        let first = if self.is_a("jobposting") {
            "title"
        } else {
            "headline"
        };
        [first, "name", "title", "legalname"]
            .iter()
            .find_map(|key| self.text(key))
    }

    fn code(self) -> Option<String> {
        match self.first("codevalue").or_else(|| self.first("termcode"))? {
            Term::Thing(_) => None,
            plain => plain.label(),
        }
    }

    /// Whether the property `key` is one of these `members` of an enumeration, in lower case.
    pub(super) fn states(self, key: &str, members: &[&str]) -> bool {
        let mut names = self.all(key).into_iter().flat_map(Term::member_names);
        names.any(|name| members.contains(&name.as_str()))
    }

    /// The values of a property that are things, or that name one by its id.
    pub(super) fn things(self, key: &str) -> Vec<Self> {
        let terms = self.all(key).into_iter();
        terms.filter_map(|term| self.graph.resolve(term)).collect()
    }

    /// How many values it has under all of its properties.
    pub(super) fn size(self) -> usize {
        self.layers().map(|node| node.properties.len()).sum()
    }

    /// Counts a reader's own work against the graph's budget, and says whether it may go on.
    pub(super) fn spend(self, steps: usize) -> bool {
        self.graph.spend(steps)
    }

    /// The values at a dotted path. A plain text stands for a thing of that name.
    pub(super) fn find(self, path: &str) -> Vec<Found<'g>> {
        let mut found = vec![Found {
            term: Term::Thing(self),
            trail: Vec::new(),
        }];
        for key in path.split('.').map(local_name) {
            let mut next = Vec::new();
            for Found { term, mut trail } in found {
                if let Some(thing) = self.graph.resolve(term) {
                    trail.push(thing);
                    next.extend(thing.all(&key).into_iter().map(|term| Found {
                        term,
                        trail: trail.clone(),
                    }));
                } else if key == "name" {
                    next.push(Found { term, trail });
                }
            }
            found = next;
        }
        found
    }
}
