//! The rows of a table and the cards of a listing.

use super::{Extras, Reading};
use crate::config::Selector;
use crate::page::items::Card;
use crate::page::items::candidate::{Candidate, MAX_CANDIDATES};
use crate::page::items::graph::Placement;
use crate::page::items::read::text::{MAX_DESCRIPTION, clean};
use crate::page::links::web_address;
use crate::page::tree::ROOT;
use crate::page::view::View;

impl Reading<'_, '_> {
    pub(super) fn read_rows(
        &mut self,
        selector: &Selector,
        candidates: &mut Vec<Candidate>,
        extras: &mut Extras,
    ) {
        let view = self.view;
        let mut rows = view.select(selector, ROOT);
        rows.retain(|&row| view.is_seen(row));
        extras.is_cut |= rows.len() > MAX_CANDIDATES;
        // Let a row with a link only add to that page's item, unless the owner asks for more.
        let only_adds = self.source.is_fallback && self.source.link.is_some();
        let has_marked_up_list = candidates.iter().any(|known| !known.item.main);
        if self.source.is_fallback && !only_adds && has_marked_up_list {
            return;
        }
        for row in rows.into_iter().take(MAX_CANDIDATES) {
            let mut item = self.new_item();
            if self.reader.page.budget.is_out_of_time() || !self.set_fields(row, &mut item) {
                continue;
            }
            item.url = self.link_in(row);
            if only_adds {
                if let Some(url) = item.url
                    && !item.values.is_empty()
                {
                    extras.cards.push(Card {
                        collection: item.collection,
                        url,
                        values: item.values,
                    });
                }
                continue;
            }
            item.description = clean(&view.lines(view.tree.span(row)), MAX_DESCRIPTION);
            candidates.push(Candidate::shown(item, Placement::Listed));
        }
    }

    fn link_in(&self, row: usize) -> Option<url::Url> {
        let link = link_of_row(self.view, self.source.link.as_ref()?, row);
        web_address(self.reader.page.base, self.view.tree[link].attr("href")?)
    }
}

/// A card may itself be the link.
pub(in crate::page) fn link_of_row(view: &View<'_>, link: &Selector, row: usize) -> usize {
    view.select(link, row).first().copied().unwrap_or(row)
}
