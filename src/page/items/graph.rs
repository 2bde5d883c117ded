//! The one shape that JSON-LD, microdata, Open Graph and selectors are all brought to.

use std::cell::Cell;
use std::collections::HashMap;

use super::types;

const MAX_NODES: usize = 100_000;
/// References let a small page describe a huge tree, so reading is metered: a step for each
/// property looked at and each byte of text handed out.
const MAX_STEPS: usize = 20_000_000;
const STEPS_PER_VALUE: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum MarkupKind {
    JsonLd,
    Microdata,
    /// Tags that describe the page as a whole, such as Open Graph's.
    PageLevel,
}

/// How the page presents a node. A node is never more prominent than the one that holds it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Placement {
    Standalone,
    /// In a list, or recommended beside something else.
    Listed,
    /// A detail of another item, such as one size of a shirt.
    Part,
}

impl Placement {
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
    cut: bool,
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
        let (types, properties) = (Vec::new(), Vec::new());
        self.nodes.push(Node {
            markup,
            placement,
            holder,
            id: None,
            types,
            properties,
            definition: None,
        });
        self.nodes.len() - 1
    }

    pub(super) fn is_full(&self) -> bool {
        self.cut || self.nodes.len() >= MAX_NODES
    }

    /// Records that a reader gave up before the end of the markup.
    pub(super) fn mark_cut(&mut self) {
        self.cut = true;
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.steps.get() > MAX_STEPS
    }

    pub(super) fn add_type(&mut self, node: usize, name: &str) {
        let types = &mut self.nodes[node].types;
        if types.len() < 16 {
            types.push(local_name(name));
        }
    }

    pub(super) fn set_id(&mut self, node: usize, id: String) {
        self.nodes[node].id = Some(id);
    }

    /// `key` is a [`local_name`].
    pub(super) fn push(&mut self, node: usize, key: &str, value: Stored) {
        if key.len() <= 64 && !matches!(&value, Stored::Text(text) if text.trim().is_empty()) {
            self.nodes[node].properties.push((key.into(), value));
        }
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
            let Some(&definition) = self.nodes[index]
                .id
                .as_ref()
                .and_then(|id| self.definitions.get(id))
            else {
                continue;
            };
            // Templates repeat one id on different things, which must not borrow from each other.
            if definition == index || self.thing(index).name().is_some() {
                continue;
            }
            self.nodes[index].definition = Some(definition);
            let (placement, holder) = (self.nodes[index].placement, self.nodes[index].holder);
            let is_group = self.thing(definition).is_a("productgroup");
            let holder_is = |kind: &str| holder.is_some_and(|holder| self.thing(holder).is_a(kind));
            match holder {
                // A variant that points at its group is read as if the group held it.
                Some(variant)
                    if placement == Placement::Part && is_group && holder_is("product") =>
                {
                    self.nodes[variant].placement = Placement::Part;
                    self.push(definition, "hasvariant", Stored::Node(variant));
                }
                // Other references, such as a review's to its product, say nothing of prominence.
                Some(_)
                    if holder_is("listitem")
                        || holder_is("itemlist")
                        || (placement == Placement::Part && !is_group) =>
                {
                    let defined = &mut self.nodes[definition];
                    defined.placement = defined.placement.max(placement);
                    defined.holder = defined.holder.or(holder);
                }
                _ => {}
            }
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

    fn spend(&self, steps: usize) -> bool {
        self.steps.set(self.steps.get().saturating_add(steps));
        !self.is_exhausted()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Thing<'g> {
    graph: &'g Graph,
    index: usize,
}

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
    /// The nearest text under one of `keys`: on the value itself, else on what holds it.
    pub(super) fn nearest(&self, keys: &[&str]) -> Option<&'g str> {
        let mut things = self
            .term
            .thing()
            .into_iter()
            .chain(self.trail.iter().rev().copied());
        things.find_map(|thing| keys.iter().find_map(|key| thing.text(key)))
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

    /// A text, or the name of a thing.
    pub(super) fn label(self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text.into()),
            Self::Number(number) => Some(number.to_string()),
            Self::Thing(thing) => thing.name().map(String::from),
        }
    }
}

impl<'g> Thing<'g> {
    fn node(self) -> &'g Node {
        &self.graph.nodes[self.index]
    }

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
        let mut entities = holder
            .properties
            .iter()
            .filter(|(key, _)| key == "mainentity");
        self.graph.spend(holder.properties.len())
            && matches!((entities.next(), entities.next()), (Some((_, Stored::Node(index))), None) if *index == self.index)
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

    pub(super) fn all(self, key: &str) -> Vec<Term<'g>> {
        let graph = self.graph;
        let own = |node: &'g Node| -> Vec<Term<'g>> {
            if !graph.spend(node.properties.len()) {
                return Vec::new();
            }
            let values = node.properties.iter().filter(|(name, _)| name == key).map(
                |(_, value)| match value {
                    Stored::Text(text) => Term::Text(text),
                    Stored::Number(number) => Term::Number(*number),
                    Stored::Node(index) => Term::Thing(graph.thing(*index)),
                },
            );
            let cost = |term: &Term<'_>| {
                STEPS_PER_VALUE
                    + if let Term::Text(text) = term {
                        text.len()
                    } else {
                        0
                    }
            };
            values.take_while(|term| graph.spend(cost(term))).collect()
        };
        self.layers()
            .map(own)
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
        // A posting's `name` is often its company, and an article's its site.
        let first = if self.is_a("jobposting") {
            "title"
        } else {
            "headline"
        };
        [first, "name", "title", "legalname"]
            .iter()
            .find_map(|key| self.text(key))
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
                let thing = match term {
                    Term::Text(text) => self
                        .graph
                        .definitions
                        .get(text)
                        .map(|&index| self.graph.thing(index)),
                    other => other.thing(),
                };
                if let Some(thing) = thing {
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
