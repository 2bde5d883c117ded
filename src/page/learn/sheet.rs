//! One page of a sample, ready to be compared with the others.

use foldhash::HashMap;
use url::Url;

use super::place;
use crate::address::{self, SitePath};
use crate::config::PathPatterns;
use crate::page::Page;
use crate::page::budget::Budget;
use crate::page::content::Zone;
use crate::page::items::PageInfo;
use crate::page::links::web_address;
use crate::page::tree::ROOT;
use crate::page::view::View;

/// A larger block is no card, whatever it links to.
const MAX_CARD_LENGTH: u32 = 500;

pub(super) struct Sheet<'a> {
    pub(super) path: &'a SitePath,
    pub(super) url: &'a Url,
    pub(super) base: Url,
    pub(super) budget: &'a Budget,
    pub(super) view: View<'a>,
    /// As it is read with nothing learned.
    pub(super) page: Page,
    pub(super) headline: Option<usize>,
    /// By node.
    pub(super) zones: Vec<Zone>,
    /// By node, whether it is in a card or a row, and so speaks of another item than the page's.
    pub(super) is_of_another: Vec<bool>,
    /// The text nodes that are seen.
    pub(super) texts: Vec<usize>,
    /// The elements that show text, by each of their [`place::names`].
    pub(super) by_name: HashMap<String, Vec<usize>>,
}

/// What describes one item: a whole page, or a row on it.
#[derive(Clone, Copy)]
pub(super) struct Unit<'a> {
    pub(super) sheet: &'a Sheet<'a>,
    pub(super) root: usize,
    /// The element that names the item, if that is known.
    pub(super) title: Option<usize>,
}

impl Sheet<'_> {
    pub(super) fn index(&mut self) {
        let view = &self.view;
        let tree = view.tree;
        self.texts = view.texts(tree.span(ROOT)).collect();
        self.is_of_another = vec![false; tree.len()];
        for node in view.walk(tree.span(ROOT)) {
            if !tree[node].is_text() && view.lengths[node] > 0 {
                for name in place::names(&tree[node]) {
                    self.by_name.entry(name).or_default().push(node);
                }
            }
        }
    }

    pub(super) fn info(&self) -> PageInfo<'_> {
        PageInfo {
            url: self.url,
            base: &self.base,
            canonical: None,
            title: &self.page.title,
            language: self.page.language.as_deref(),
            budget: self.budget,
        }
    }

    pub(super) fn named(&self, name: &str) -> &[usize] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub(super) fn text(&self, node: usize) -> String {
        self.view.lines(self.view.tree.span(node))
    }

    /// The seen text nodes inside `node`.
    pub(super) fn texts_in(&self, node: usize) -> &[usize] {
        let start = self.texts.partition_point(|&text| text < node);
        let end = self
            .texts
            .partition_point(|&text| text < self.view.tree[node].end);
        &self.texts[start..end]
    }

    /// Those that the rules for single pages take for content.
    pub(super) fn own_texts(&self) -> impl Iterator<Item = usize> {
        let texts = self.texts.iter().copied();
        texts.filter(|&text| self.zones[text] == Zone::Own)
    }

    /// Of the text in these nodes.
    pub(super) fn length_of(&self, nodes: impl Iterator<Item = usize>) -> usize {
        nodes.map(|node| self.view.lengths[node] as usize).sum()
    }

    pub(super) fn holds_headline(&self, node: usize) -> bool {
        self.headline
            .is_some_and(|headline| self.holds(node, headline))
    }

    pub(super) fn holds(&self, outer: usize, inner: usize) -> bool {
        self.view.tree.span(outer).contains(&inner)
    }

    /// The link that the node is or is in.
    pub(super) fn link_around(&self, node: usize) -> Option<usize> {
        let tree = self.view.tree;
        std::iter::once(node)
            .chain(tree.ancestors(node))
            .find(|&node| tree[node].is_link())
    }

    /// The other page of this site that `link` leads to.
    pub(super) fn target(&self, link: usize) -> Option<SitePath> {
        let url = web_address(&self.base, self.view.tree[link].attr("href")?)?;
        // Pass over the port and the scheme: behind a proxy, a site's links have the public ones.
        let is_local = url.host_str() == self.url.host_str()
            || self
                .page
                .canonical
                .as_ref()
                .is_some_and(|own| own.host_str() == url.host_str());
        let target = SitePath::of(&url)?;
        (is_local && !address::is_same_page(&target, self.path)).then_some(target)
    }

    pub(super) fn leads_into(&self, link: usize, group: &PathPatterns) -> bool {
        let is_other_page = |target: &SitePath| {
            address::stem(target) != address::stem(self.path) || self.path.query().is_some()
        };
        self.target(link)
            .is_some_and(|target| is_other_page(&target) && group.matches_page(&target))
    }

    /// Marks each link to another page of the `group`, with the card that it heads.
    pub(super) fn mark_cards(&mut self, group: &PathPatterns) {
        let tree = self.view.tree;
        let mut cards = Vec::new();
        for &link in self.named("a") {
            if !self.leads_into(link, group) {
                continue;
            }
            let is_card = |&outer: &usize| {
                let starts_with_link = self
                    .texts_in(outer)
                    .first()
                    .is_some_and(|&text| self.holds(link, text));
                starts_with_link
                    && self.view.lengths[outer] <= MAX_CARD_LENGTH
                    && !self.holds_headline(outer)
            };
            let card = tree.ancestors(link).take_while(is_card).last();
            cards.push(card.unwrap_or(link));
        }
        self.mark_as_of_others(&cards);
    }

    pub(super) fn mark_as_of_others(&mut self, nodes: &[usize]) {
        for &node in nodes {
            self.is_of_another[self.view.tree.span(node)].fill(true);
        }
    }
}

impl Unit<'_> {
    pub(super) fn is_page(&self) -> bool {
        self.root == ROOT
    }

    /// Empty if it has none.
    pub(super) fn title_text(&self) -> String {
        let title = self.title.map(|node| self.sheet.text(node));
        title.unwrap_or_default()
    }

    pub(super) fn is_in_title(&self, node: usize) -> bool {
        self.title
            .is_some_and(|title| self.sheet.holds(title, node))
    }

    pub(super) fn holds_title(&self, node: usize) -> bool {
        self.title
            .is_some_and(|title| self.sheet.holds(node, title))
    }

    /// The elements inside it that show some text, but no more than `length`.
    pub(super) fn elements_up_to(&self, length: u32) -> impl Iterator<Item = usize> {
        let view = &self.sheet.view;
        let inside = view.walk(view.tree.span(self.root)).skip(1);
        inside.filter(move |&node| {
            !view.tree[node].is_text() && (1..=length).contains(&view.lengths[node])
        })
    }

    /// The zone of a node as seen from this unit.
    pub(super) fn zone(&self, node: usize) -> Zone {
        if self.is_page() && self.sheet.is_of_another[node] {
            return Zone::Foreign;
        }
        self.sheet.zones[node]
    }

    /// Whether the node may state a fact about this unit's item.
    pub(super) fn owns(&self, node: usize) -> bool {
        self.zone(node) <= Zone::Aside
    }

    /// How many texts lie between the title and the node.
    pub(super) fn distance(&self, node: usize) -> usize {
        let position = |node: usize| self.sheet.texts.partition_point(|&text| text < node);
        position(node).abs_diff(position(self.title.unwrap_or(self.root)))
    }
}
