//! Places on a page, each of which is a CSS selector.
//!
//! The places that lead to one element are proposed, and then tried on all units of the sample.
//! They are matched from a sheet's index, since there are too many to run as selectors.

use std::collections::BTreeSet;
use std::fmt;

use super::share::spread;
use super::sheet::{Sheet, Unit};
use super::words;
use crate::config::Selector;
use crate::page::content::is_topic;
use crate::page::frame::{is_lasting_name, is_plain_name};
use crate::page::tree::{Node, Tree};

const MAX_CLASSES: usize = 6;
/// How many named ancestors of an element are tried as anchors.
const MAX_ANCHORS: usize = 4;
const MAX_NAMES_OF_AN_ANCHOR: usize = 3;
const MAX_STEPS: usize = 6;
/// An element among more siblings of its kind is not found by counting.
const MAX_COUNTED_SIBLINGS: usize = 30;
/// So many units propose places. A field that a third of them have is then seldom missed.
const EXEMPLARS: usize = 8;
/// Enough to propose the place of what all units have.
pub(super) const PROPOSING_UNITS: usize = 3;
/// These say what an element is without a class.
const TELLING_TAGS: [&str; 9] = [
    "body", "main", "article", "header", "h1", "h2", "h3", "time", "address",
];

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Place {
    Named(String),
    Within {
        anchor: String,
        name: String,
    },
    /// The child that has this name.
    Below {
        anchor: String,
        name: String,
    },
    /// Found by counting children.
    Counted {
        anchor: String,
        steps: Vec<Step>,
    },
    /// The element with this tag right after the `<h1>`.
    AfterHeadline(String),
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Step {
    tag: String,
    /// Among the siblings with that tag, from 1.
    position: usize,
    /// The number of those siblings, where it must hold: without one, the rest would shift.
    count: Option<usize>,
}

/// The simple selectors that match the element, its tag first.
pub(super) fn names(node: &Node<'_>) -> Vec<String> {
    let mut names = Vec::new();
    if is_plain_name(node.tag()) {
        names.push(node.tag().to_owned());
    }
    if let Some(id) = node.attr("id").filter(|id| is_lasting_name(id)) {
        names.push(format!("#{id}"));
    }
    let classes = node.classes().filter(|class| is_lasting_name(class));
    let classes: BTreeSet<&str> = classes.take(MAX_CLASSES).collect();
    names.extend(classes.iter().map(|class| format!(".{class}")));
    if node.is_link() {
        names.extend(link_names(node.attr("href").unwrap_or_default()));
    }
    names
}

/// Such as `tags`, if it is a link to a tag, a category or the like.
pub(super) fn kinds_linked(node: &Node<'_>) -> Vec<String> {
    let Some(href) = node.attr("href") else {
        return Vec::new();
    };
    let names = link_names(href);
    names.iter().flat_map(|name| words::of_name(name)).collect()
}

/// A link to `/tags/rust` or `?tag=rust` is known by the word in its address.
fn link_names(href: &str) -> BTreeSet<String> {
    let (path, query) = href.split_once('?').unwrap_or((href, ""));
    let mut folders: Vec<&str> = path.trim_end_matches('/').split('/').skip(1).collect();
    folders.pop();
    folders.retain(|folder| is_plain_name(folder) && words::is_telling(folder));
    let parameters = query
        .split('&')
        .filter_map(|pair| Some(pair.split_once('=')?.0));
    let parameters = parameters.filter(|name| is_plain_name(name) && words::is_telling(name));
    let by_folder = folders.iter().map(|name| format!("a[href*='/{name}/']"));
    let by_parameter = parameters.map(|name| format!("a[href*='{name}=']"));
    by_folder.chain(by_parameter).collect()
}

/// The names by which an element can anchor a place.
pub(super) fn anchor_names(unit: &Unit<'_>, node: usize) -> Vec<String> {
    let element = &unit.sheet.view.tree[node];
    let mut names = names(element);
    let is_row = node == unit.root && !unit.is_page();
    if !is_row && !TELLING_TAGS.contains(&element.tag()) {
        names.retain(|name| name != element.tag());
    }
    // Leave out a class that names the item's topic: other items of the group lack it.
    let is_list = |name: &str| name.ends_with("list") || name.ends_with("links");
    names.retain(|name| !is_topic(name) || is_list(name));
    names.truncate(MAX_NAMES_OF_AN_ANCHOR);
    names
}

/// The places that lead to `node`, and perhaps to other elements too.
fn leading_to(unit: &Unit<'_>, node: usize) -> Vec<Place> {
    let sheet = unit.sheet;
    let tree = sheet.view.tree;
    let own = names(&tree[node]);
    let is_enough = |name: &&String| {
        *name != tree[node].tag() || !unit.is_page() || TELLING_TAGS.contains(&name.as_str())
    };
    let mut places: Vec<Place> = own
        .iter()
        .filter(is_enough)
        .cloned()
        .map(Place::Named)
        .collect();
    if unit.is_page()
        && sheet
            .headline
            .is_some_and(|headline| next_element(tree, headline) == Some(node))
    {
        places.extend(own.first().cloned().map(Place::AfterHeadline));
    }
    let mut steps = step_to(tree, node, true).map(|step| vec![step]);
    let mut anchors = 0;
    for ancestor in tree
        .ancestors(node)
        .take_while(|&ancestor| ancestor >= unit.root)
    {
        let names = anchor_names(unit, ancestor);
        anchors += usize::from(!names.is_empty());
        for anchor in names {
            for name in &own {
                places.push(Place::Within {
                    anchor: anchor.clone(),
                    name: name.clone(),
                });
                if ancestor == tree[node].parent {
                    places.push(Place::Below {
                        anchor: anchor.clone(),
                        name: name.clone(),
                    });
                }
            }
            if let Some(steps) = steps.clone() {
                places.push(Place::Counted { anchor, steps });
            }
        }
        if anchors == MAX_ANCHORS {
            break;
        }
        let is_entry = matches!(tree[ancestor].tag(), "li" | "tr" | "td" | "dd" | "span");
        steps = match (step_to(tree, ancestor, is_entry), steps) {
            (Some(step), Some(rest)) if rest.len() < MAX_STEPS => Some([vec![step], rest].concat()),
            _ => None,
        };
    }
    places
}

fn next_element(tree: &Tree<'_>, node: usize) -> Option<usize> {
    let mut siblings = tree.children(tree[node].parent);
    siblings.find(|&sibling| sibling > node && !tree[sibling].is_text())
}

/// The children with this tag, up to one more than are counted.
fn children_with(tree: &Tree<'_>, parent: usize, tag: &str) -> Vec<usize> {
    let alike = tree
        .children(parent)
        .filter(|&child| tree[child].tag() == tag);
    alike.take(MAX_COUNTED_SIBLINGS + 1).collect()
}

fn step_to(tree: &Tree<'_>, node: usize, is_strict: bool) -> Option<Step> {
    let tag = tree[node].tag();
    let alike = children_with(tree, tree[node].parent, tag);
    if alike.len() > MAX_COUNTED_SIBLINGS || !is_plain_name(tag) {
        return None;
    }
    Some(Step {
        tag: tag.into(),
        position: alike.iter().position(|&sibling| sibling == node)? + 1,
        count: is_strict.then_some(alike.len()),
    })
}

impl Step {
    fn from(&self, tree: &Tree<'_>, parent: usize) -> Option<usize> {
        let alike = children_with(tree, parent, &self.tag);
        if self.count.is_some_and(|count| count != alike.len()) {
            return None;
        }
        alike.get(self.position - 1).copied()
    }
}

impl Place {
    /// The elements inside the unit that are at this place and show text, in reading order.
    pub(super) fn matches(&self, unit: &Unit<'_>) -> Vec<usize> {
        let sheet = unit.sheet;
        let tree = sheet.view.tree;
        let anchors = |name: &str| among(sheet, name, unit.root, unit.root).iter().copied();
        let inside =
            |name: &str, outer: usize| among(sheet, name, outer + 1, outer).iter().copied();
        let mut found: Vec<usize> = match self {
            Self::Named(name) => inside(name, unit.root).collect(),
            Self::Within { anchor, name } => anchors(anchor)
                .flat_map(|outer| inside(name, outer))
                .collect(),
            Self::Below { anchor, name } => {
                let anchors = sheet.named(anchor);
                let is_below = |&node: &usize| anchors.binary_search(&tree[node].parent).is_ok();
                inside(name, unit.root).filter(is_below).collect()
            }
            Self::Counted { anchor, steps } => anchors(anchor)
                .filter_map(|outer| {
                    steps
                        .iter()
                        .try_fold(outer, |node, step| step.from(tree, node))
                })
                .collect(),
            Self::AfterHeadline(tag) => anchors("h1")
                .filter_map(|headline| next_element(tree, headline))
                .filter(|&node| tree[node].tag() == tag)
                .collect(),
        };
        found.retain(|&node| !sheet.texts_in(node).is_empty());
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The one match, if there is just one.
    pub(super) fn only_match(&self, unit: &Unit<'_>) -> Option<usize> {
        match self.matches(unit)[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    pub(super) fn is_by_position(&self) -> bool {
        matches!(self, Self::Counted { .. } | Self::AfterHeadline(_))
    }

    /// Of places with the same matches, the lowest is likeliest to hold on pages outside the
    /// sample: one that is named for what it shows, and tied to a part of the page.
    fn frailty(&self) -> impl Ord + use<> {
        let (anchor, name) = match self {
            Self::Named(name) | Self::AfterHeadline(name) => ("", name.as_str()),
            Self::Within { anchor, name } | Self::Below { anchor, name } => {
                (anchor.as_str(), name.as_str())
            }
            Self::Counted { anchor, .. } => (anchor.as_str(), ""),
        };
        let is_mute = |name: &str| words::of_name(name).is_empty();
        let is_of_a_state = words::names_a_state(anchor) || words::names_a_state(name);
        (
            self.is_by_position(),
            is_of_a_state,
            is_mute(name),
            is_mute(anchor),
            self.to_string().len(),
        )
    }

    pub(super) fn selector(&self) -> Option<Selector> {
        self.to_string().try_into().ok()
    }
}

/// The elements with `name` from the index `start` to the end of `outer`.
fn among<'s>(sheet: &'s Sheet<'_>, name: &str, start: usize, outer: usize) -> &'s [usize] {
    let all = sheet.named(name);
    let end = sheet.view.tree[outer].end;
    &all[all.partition_point(|&node| node < start)..all.partition_point(|&node| node < end)]
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(name) => write!(formatter, "{name}"),
            Self::Within { anchor, name } => write!(formatter, "{anchor} {name}"),
            Self::Below { anchor, name } => write!(formatter, "{anchor} > {name}"),
            Self::AfterHeadline(tag) => write!(formatter, "h1 + {tag}"),
            Self::Counted { anchor, steps } => {
                write!(formatter, "{anchor}")?;
                steps
                    .iter()
                    .try_for_each(|step| write!(formatter, " > {step}"))
            }
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            tag,
            position,
            count,
        } = self;
        match count {
            Some(1) => write!(formatter, "{tag}:only-of-type"),
            Some(count) => {
                let from_end = count + 1 - position;
                write!(
                    formatter,
                    "{tag}:nth-of-type({position}):nth-last-of-type({from_end})"
                )
            }
            None => write!(formatter, "{tag}:nth-of-type({position})"),
        }
    }
}

/// The places that lead to the node that `pick` takes from each unit, the sturdiest first.
pub(super) fn proposed<'u, 'a: 'u, Nodes: IntoIterator<Item = usize>>(
    units: impl IntoIterator<Item = &'u Unit<'a>>,
    pick: impl Fn(&Unit<'a>) -> Nodes,
) -> Vec<Place> {
    let mut places = BTreeSet::new();
    for unit in units {
        for node in pick(unit) {
            places.extend(leading_to(unit, node));
        }
    }
    let mut places: Vec<Place> = places.into_iter().collect();
    places.sort_by_cached_key(Place::frailty);
    places
}

/// A few units from all over the sample.
pub(super) fn exemplars<'u, 'a>(units: &'u [Unit<'a>]) -> impl Iterator<Item = &'u Unit<'a>> {
    spread(units, EXEMPLARS)
}
