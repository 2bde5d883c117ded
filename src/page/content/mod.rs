//! Choosing the part of a page that is its main content.

mod clutter;
mod detect;
mod hidden;
mod kind;
mod measure;
mod style;
mod trim;

use std::collections::HashSet;

use dom_query::{Document, NodeId};
use url::Url;

use super::tree::Tree;
use crate::config::{ContentConfig, Selector};
use hidden::Hiding;
pub(super) use measure::Measure;

/// A `<noscript>` with less text than this is a notice, not a version of the page.
const NOSCRIPT_PAGE: u32 = 250;

/// A tree with all but its main content marked as omitted.
pub(super) struct Content<'a> {
    pub(super) tree: &'a Tree<'a>,
    /// By node. Omitting a node omits its descendants.
    pub(super) omitted: Vec<bool>,
    /// By node, of what is not omitted.
    pub(super) measures: Vec<Measure>,
}

impl<'a> Content<'a> {
    pub(super) fn select(
        tree: &'a Tree<'a>,
        document: &Document,
        url: &Url,
        config: &ContentConfig,
    ) -> Self {
        let mut content = Self {
            tree,
            omitted: matching(tree, document, &config.drop),
            measures: Vec::new(),
        };
        content.omit_hidden();
        let kept = matching(tree, document, &config.keep);
        if content
            .present(0)
            .any(|node| kept[node] && content.measures[node].text > 0)
        {
            content.keep_only(&kept);
        } else {
            detect::omit_surroundings(&mut content, url);
        }
        content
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

    /// The first `<h1>` with text.
    fn title(&self) -> Option<usize> {
        self.present(0)
            .find(|&node| self.measures[node].top_headings > 0 && self.tree[node].tag() == "h1")
    }

    fn remeasure(&mut self) {
        self.measures = measure::measure(self.tree, &self.omitted);
    }

    /// Omits each outermost node that `is_unwanted` accepts.
    fn omit(&mut self, is_unwanted: impl Fn(&Self, usize) -> bool) {
        let (mut index, mut changed) = (0, false);
        while index < self.tree.len() {
            if !self.omitted[index] && is_unwanted(self, index) {
                (self.omitted[index], changed) = (true, true);
            }
            index = if self.omitted[index] {
                self.tree[index].end
            } else {
                index + 1
            };
        }
        if changed {
            self.remeasure();
        }
    }

    fn omit_hidden(&mut self) {
        let tree = self.tree;
        let hiding = hidden::by_node(tree);
        for (omitted, hiding) in self.omitted.iter_mut().zip(&hiding) {
            *omitted |= *hiding == Hiding::Hidden;
        }
        self.remeasure();
        // A price is often written twice, once for the eye and once for screen readers. One must stay.
        let mut has_twin = vec![false; tree.len()];
        for node in self
            .present(0)
            .filter(|&node| hiding[node] == Hiding::FromScreenReaders)
        {
            has_twin[tree[node].parent] |=
                self.measures[node].text > 1 && self.measures[node].blocks == 0;
        }
        self.omit(|content, node| {
            let (own, page) = (&content.measures[node], &content.measures[0]);
            match hiding[node] {
                Hiding::Shown | Hiding::Hidden => false,
                Hiding::FromScreenReaders | Hiding::ByStyleSheet => {
                    own.mains == 0 && (own.top_headings == 0 || own.text * 2 < page.text)
                }
                Hiding::Transparent => own.mains == 0 && own.headings + own.images == 0,
                Hiding::FromSight => !has_twin[tree[node].parent] || own.text > 80,
                Hiding::WithJavascript => own.text < NOSCRIPT_PAGE || own.text * 2 < page.text,
            }
        });
    }

    /// Omits all but the `kept` nodes, their descendants and the ancestors that hold them.
    fn keep_only(&mut self, kept: &[bool]) {
        let tree = self.tree;
        let (mut holds, mut inside) = (kept.to_vec(), kept.to_vec());
        for node in (1..tree.len()).rev() {
            holds[tree[node].parent] |= holds[node];
        }
        for node in 1..tree.len() {
            inside[node] |= inside[tree[node].parent];
        }
        self.omit(|_, node| !holds[node] && !inside[node]);
    }
}

/// By node, whether any of the owner's selectors matches it.
fn matching(tree: &Tree<'_>, document: &Document, selectors: &[Selector]) -> Vec<bool> {
    let selections = selectors
        .iter()
        .filter_map(|selector| document.try_select(selector.as_str()));
    let matches: HashSet<NodeId> = selections
        .flat_map(|found| found.into_iter())
        .flat_map(|one| one.nodes().first().map(|node| node.id))
        .collect();
    (0..tree.len())
        .map(|node| matches.contains(&tree[node].source))
        .collect()
}
