//! Reading the graph: a thing, its values, and those at the end of a path.

use super::{Graph, MarkupKind, Node, Placement, Stored, local_name};
use crate::page::items::types;

/// A node, read through to its definition if it is a reference.
#[derive(Clone, Copy)]
pub(in crate::page::items) struct Thing<'g> {
    pub(super) graph: &'g Graph,
    pub(super) index: usize,
}

/// A property's value.
#[derive(Clone, Copy)]
pub(in crate::page::items) enum Term<'g> {
    Text(&'g str),
    Number(f64),
    Thing(Thing<'g>),
}

/// A value at the end of a property path.
pub(in crate::page::items) struct Found<'g> {
    pub(in crate::page::items) term: Term<'g>,
    /// The things that the path went through, from the item to the value's holder.
    pub(in crate::page::items) trail: Vec<Thing<'g>>,
}

impl<'g> Found<'g> {
    /// The value if it is a thing, then what holds it, and so on out to the item.
    pub(in crate::page::items) fn outwards(&self) -> impl Iterator<Item = Thing<'g>> {
        self.term
            .thing()
            .into_iter()
            .chain(self.trail.iter().rev().copied())
    }

    /// The thing that holds the value, such as an offer, unless that is the item itself.
    pub(in crate::page::items) fn inner_holder(&self) -> Option<Thing<'g>> {
        match self.trail.as_slice() {
            [_item, .., holder] => Some(*holder),
            _ => None,
        }
    }

    /// The nearest text under one of `keys`: on the value itself, else on what holds it.
    pub(in crate::page::items) fn nearest(&self, keys: &[&str]) -> Option<&'g str> {
        self.outwards()
            .find_map(|thing| keys.iter().find_map(|key| thing.text(key)))
    }
}

impl<'g> Term<'g> {
    pub(in crate::page::items) fn thing(self) -> Option<Thing<'g>> {
        if let Self::Thing(thing) = self {
            Some(thing)
        } else {
            None
        }
    }

    /// A text, or the name of a thing. A term of some vocabulary may have only its code.
    pub(in crate::page::items) fn label(self) -> Option<String> {
        match self {
            Self::Text(text) => Some(text.into()),
            Self::Number(number) => Some(number.to_string()),
            Self::Thing(thing) => thing.name().map(String::from).or_else(|| thing.code()),
        }
    }

    /// The [`local_name`]s that may say which member of an enumeration this is. Sites write one as
    /// a text, or as the id, the name or the type of a thing.
    pub(in crate::page::items) fn member_names(self) -> Vec<String> {
        let Self::Thing(thing) = self else {
            return Vec::from_iter(self.label().as_deref().map(local_name));
        };
        let types = thing.node().types.iter().map(String::as_str);
        let names = thing.id().into_iter().chain(thing.name()).chain(types);
        names.map(local_name).collect()
    }
}

impl<'g> Thing<'g> {
    pub(super) fn node(self) -> &'g Node {
        &self.graph.nodes[self.index]
    }

    /// The node, then its definition if it has one.
    fn layers(self) -> impl Iterator<Item = &'g Node> {
        std::iter::once(self.node())
            .chain(self.node().definition.map(|index| &self.graph.nodes[index]))
    }

    pub(in crate::page::items) fn markup(self) -> MarkupKind {
        self.node().markup
    }

    pub(in crate::page::items) fn placement(self) -> Placement {
        self.node().placement
    }

    pub(in crate::page::items) fn id(self) -> Option<&'g str> {
        self.node().id.as_deref()
    }

    pub(in crate::page::items) fn holder(self) -> Option<Self> {
        self.node().holder.map(|index| self.graph.thing(index))
    }

    /// Whether this is the one `mainEntity` of what holds it.
    pub(in crate::page::items) fn is_main_entity(self) -> bool {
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

    pub(in crate::page::items) fn has_type(self) -> bool {
        self.layers().any(|node| !node.types.is_empty())
    }

    /// `wanted` is a [`local_name`]. Subtypes count.
    pub(in crate::page::items) fn is_a(self, wanted: &str) -> bool {
        self.layers()
            .flat_map(|node| &node.types)
            .any(|name| types::is_a(name, wanted))
    }

    /// The values of a property: the node's own, or else those of its definition.
    pub(in crate::page::items) fn all(self, key: &str) -> Vec<Term<'g>> {
        self.layers()
            .map(|node| self.graph.values(node, key))
            .find(|values| !values.is_empty())
            .unwrap_or_default()
    }

    pub(in crate::page::items) fn first(self, key: &str) -> Option<Term<'g>> {
        self.all(key).into_iter().next()
    }

    pub(in crate::page::items) fn text(self, key: &str) -> Option<&'g str> {
        self.all(key).into_iter().find_map(|term| {
            if let Term::Text(text) = term {
                Some(text.trim())
            } else {
                None
            }
        })
    }

    pub(in crate::page::items) fn name(self) -> Option<&'g str> {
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
    pub(in crate::page::items) fn states(self, key: &str, members: &[&str]) -> bool {
        let mut names = self.all(key).into_iter().flat_map(Term::member_names);
        names.any(|name| members.contains(&name.as_str()))
    }

    /// The values of a property that are things, or that name one by its id.
    pub(in crate::page::items) fn things(self, key: &str) -> Vec<Self> {
        let terms = self.all(key).into_iter();
        terms.filter_map(|term| self.graph.resolve(term)).collect()
    }

    /// How many values it has under all of its properties.
    pub(in crate::page::items) fn size(self) -> usize {
        self.layers().map(|node| node.properties.len()).sum()
    }

    /// Counts a reader's own work against the graph's budget, and says whether it may go on.
    pub(in crate::page::items) fn spend(self, steps: usize) -> bool {
        self.graph.spend(steps)
    }

    /// The values at a dotted path. A plain text stands for a thing of that name.
    pub(in crate::page::items) fn find(self, path: &str) -> Vec<Found<'g>> {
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
