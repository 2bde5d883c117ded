//! Choosing the part of a page that is its main content.
//!
//! The whole page is content at first. Each step omits some nodes, and the page is then measured
//! again (see [`measure`]), so "the page" in a rule means what the earlier steps left of it.
//!
//! 1. What the owner's `content.drop` selectors match is omitted.
//! 2. What a reader does not see is omitted: [`hidden`].
//! 3. If the owner's `content.keep` selectors match any text, the matches are the content.
//! 4. If the page has a template that was learned, that says what is content: [`learned`].
//! 5. Otherwise the content is detected, by the steps listed in [`detect`].
//! 6. After either of the last two, headings that have lost their parts are omitted: [`orphans`].

mod accordions;
mod clutter;
mod commands;
mod container;
mod copies;
mod credits;
mod css;
mod declutter;
mod detect;
mod discussion;
mod extent;
mod hidden;
mod inserts;
mod kind;
mod learned;
mod links;
mod main_element;
mod measure;
mod names;
mod orphans;
mod other_products;
mod overlays;
mod pictures;
mod runs;
mod share;
mod stamp;
mod story;
mod suggestions;
mod tabs;
mod teasers;
mod trim;
mod zones;

use std::collections::HashSet;
use std::ops::Range;

use dom_query::{Document, NodeId};
use url::Url;

use super::budget::Budget;
use super::tree::{ROOT, Tree};
use super::view::View;
use crate::config::{Config, Selector};
pub(super) use measure::{MIN_PROSE_LENGTH, Measure};
pub(super) use names::is_topic;
use share::Share;
pub(super) use stamp::stamp;
pub(super) use zones::{Zone, zones};

/// A search for a tag reads this many nodes of an element, so that no page takes quadratic time.
const MAX_SEARCHED_NODES: usize = 200;
/// For the same reason, a rule that judges a node by its siblings reads only the first of them.
const MAX_SEARCHED_SIBLINGS: usize = 20;

/// A text with one of these is taken to show a price.
const CURRENCY_SIGNS: [char; 5] = ['$', '€', '£', '¥', '₹'];

/// A tree with all but its main content marked as omitted.
pub(super) struct Content<'a> {
    pub(super) tree: &'a Tree<'a>,
    pub(super) budget: &'a Budget,
    /// By node. Omitting a node omits its descendants.
    pub(super) omitted: Vec<bool>,
    /// By node, of what is not omitted.
    pub(super) measures: Vec<Measure>,
    pub(super) tabs: tabs::Tabs,
    /// Comments and reviews are content, whatever the kind of page.
    keeps_comments: bool,
}

impl<'a> Content<'a> {
    /// All that a visitor sees, as content and as a view that stays whole.
    pub(super) fn seen(
        tree: &'a Tree<'a>,
        document: &'a Document,
        config: &Config,
        budget: &'a Budget,
    ) -> (Self, View<'a>) {
        let mut content = Self {
            tree,
            budget,
            omitted: matching(tree, document, &config.content.drop),
            measures: Vec::new(),
            tabs: tabs::Tabs::default(),
            keeps_comments: false,
        };
        hidden::omit(&mut content);
        let lengths = content.measures.iter().map(|own| own.text).collect();
        let view = View::new(document, tree, &content.omitted, lengths);
        (content, view)
    }

    /// Narrows what is seen to the main content.
    pub(super) fn narrow(&mut self, view: &View<'_>, url: &Url, config: &Config) {
        let kept = matching(self.tree, view.document, &config.content.keep);
        let owner_keeps_text = self
            .present(ROOT)
            .any(|node| kept[node] && self.measures[node].text > 0);
        if owner_keeps_text {
            return self.keep_only(&kept);
        }
        let layout = learned::fitting(&config.layouts, view, url);
        if !layout.is_some_and(|layout| learned::omit_surroundings(self, view, layout, url)) {
            detect::omit_surroundings(self, url);
        }
        orphans::omit(self, view);
    }

    /// The node and its descendants, less what is omitted.
    pub(super) fn present(&self, index: usize) -> impl Iterator<Item = usize> {
        self.tree
            .walk(self.tree.span(index), |node| self.omitted[node])
    }

    pub(super) fn children(&self, index: usize) -> impl Iterator<Item = usize> {
        self.tree
            .children(index)
            .filter(|&child| !self.omitted[child])
    }

    pub(super) fn text(&self, index: usize) -> String {
        self.tree.text(index, |node| self.omitted[node])
    }

    /// The totals of all that is not omitted.
    fn page(&self) -> &Measure {
        &self.measures[ROOT]
    }

    /// How much of the page's text is in the node.
    fn page_share(&self, node: usize) -> Share {
        Share::of(self.measures[node].text, self.page().text)
    }

    /// The first `<h1>` with text.
    fn top_heading(&self) -> Option<usize> {
        self.present(ROOT)
            .find(|&node| self.measures[node].top_headings > 0 && self.tree[node].tag() == "h1")
    }

    /// The top heading, unless it has a link or is in one: that is how sites mark up their logo.
    fn headline(&self) -> Option<usize> {
        let heading = self.top_heading()?;
        let parent = &self.tree[self.tree[heading].parent];
        let is_logo = self.measures[heading].links > 0 || parent.is_link();
        if is_logo { None } else { Some(heading) }
    }

    /// Whether one of `tags` is among the node's first descendants, omitted ones included.
    fn has_tag(&self, node: usize, tags: &[&str]) -> bool {
        self.tree
            .span(node)
            .take(MAX_SEARCHED_NODES)
            .any(|inner| tags.contains(&self.tree[inner].tag()))
    }

    fn shows_price(&self, node: usize) -> bool {
        let mut inside = self.present(node).take(MAX_SEARCHED_NODES);
        inside.any(|inner| self.tree[inner].text().contains(CURRENCY_SIGNS))
    }

    fn first_child_with_text(&self, parent: usize) -> Option<usize> {
        let mut children = self.tree.children(parent).take(MAX_SEARCHED_SIBLINGS);
        children.find(|&child| self.measures[child].text > 0)
    }

    /// The accepted nodes that are in no other one, whose measures would count them again.
    fn outermost(
        &self,
        range: Range<usize>,
        is_accepted: impl Fn(usize) -> bool + Copy,
    ) -> impl Iterator<Item = usize> {
        let skip = move |node: usize| self.omitted[node] || is_accepted(self.tree[node].parent);
        let nodes = self.tree.walk(range, skip);
        nodes.filter(move |&node| is_accepted(node))
    }

    /// The prose in the elements that `is_counted` accepts.
    fn prose_in(&self, is_counted: impl Fn(usize) -> bool + Copy) -> u32 {
        self.outermost(1..self.tree.len(), is_counted)
            .map(|node| self.measures[node].prose)
            .sum()
    }

    /// Whether `inner` is the node or one of its descendants.
    fn holds(&self, node: usize, inner: usize) -> bool {
        self.tree.span(node).contains(&inner)
    }

    /// Omits each outermost node that `is_unwanted` accepts. The measures change only at the end,
    /// so every node is judged against the same page.
    fn omit(&mut self, is_unwanted: impl Fn(&Self, usize) -> bool) {
        let mut gone = Vec::new();
        let mut index = ROOT;
        while index < self.tree.len() && !self.budget.is_out_of_time() {
            if !self.omitted[index] && is_unwanted(self, index) {
                self.omitted[index] = true;
                gone.push(index);
            }
            if self.omitted[index] {
                index = self.tree[index].end;
            } else {
                index += 1;
            }
        }
        measure::subtract(self.tree, &gone, &mut self.measures);
    }

    /// Omits all but the `kept` nodes, their descendants and the ancestors that hold them.
    fn keep_only(&mut self, kept: &[bool]) {
        let tree = self.tree;
        let mut holds_kept = kept.to_vec();
        for node in (1..tree.len()).rev() {
            holds_kept[tree[node].parent] |= holds_kept[node];
        }
        let mut is_in_kept = kept.to_vec();
        for node in 1..tree.len() {
            is_in_kept[node] |= is_in_kept[tree[node].parent];
        }
        self.omit(|_, node| !holds_kept[node] && !is_in_kept[node]);
    }
}

/// By node, whether any of the selectors matches it.
fn matching(tree: &Tree<'_>, document: &Document, selectors: &[Selector]) -> Vec<bool> {
    let mut matches: HashSet<NodeId> = HashSet::new();
    for selector in selectors {
        let selection = document.select_matcher(selector.matcher());
        matches.extend(selection.nodes().iter().map(|node| node.id));
    }
    tree.nodes()
        .map(|node| matches.contains(&node.source))
        .collect()
}
