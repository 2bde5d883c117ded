//! Blocks inside the content that only lead elsewhere, and differ from page to page: the
//! breadcrumb, and links to other pages of the group, such as "Next" and "Related".

use super::columns::trail_container;
use super::layout::Weighed;
use super::place::{self, PROPOSING_UNITS, Place};
use super::share::{MOST, share_of};
use crate::config::{PathPatterns, Selector};
use crate::page::tree::ROOT;

const MAX_MENUS: usize = 6;
/// One above the text, and one below it.
const MAX_COPIES: usize = 2;
/// Of a menu's texts. The rest are its heading and words such as "Next".
const MIN_SHARE_OF_OTHERS: f64 = 0.4;

/// A page with what is known of its parts.
struct Framed<'p, 'a> {
    page: &'p Weighed<'a>,
    root: usize,
    trail: Option<usize>,
    group: &'p PathPatterns,
}

pub(super) fn find(pages: &[Weighed<'_>], roots: &[usize], group: &PathPatterns) -> Vec<Selector> {
    let pages: Vec<Framed<'_, '_>> = (pages.iter().zip(roots))
        .map(|(page, &root)| Framed {
            page,
            root,
            trail: trail_container(&page.unit),
            group,
        })
        .collect();
    let mut menus = Vec::new();
    for framed in pages.iter().take(PROPOSING_UNITS) {
        let unit = &framed.page.unit;
        let view = &unit.sheet.view;
        let mut end_of_last = 0;
        // Look outside the root too: other pages may have the same block inside it.
        for node in view.walk(view.tree.span(ROOT)) {
            let element = &view.tree[node];
            let is_box = element.is_block && !matches!(element.tag(), "p" | "li");
            if node < end_of_last || !is_box || !framed.is_menu(node) {
                continue;
            }
            // Take only a name of its own: on other pages, the same position may hold text.
            let mut places = place::proposed([unit], |_| [node]);
            places.retain(|place| matches!(place, Place::Named(_)));
            let place = places.iter().find(|place| has_only_menus(place, &pages));
            if let Some(selector) = place.and_then(Place::selector) {
                end_of_last = element.end;
                if !menus.contains(&selector) {
                    menus.push(selector);
                }
            }
        }
    }
    menus.truncate(MAX_MENUS);
    menus
}

fn has_only_menus(place: &Place, pages: &[Framed<'_, '_>]) -> bool {
    let matches: Vec<Vec<usize>> = (pages.iter())
        .map(|framed| place.matches(&framed.page.unit))
        .collect();
    let are_menus = |(framed, nodes): (&Framed<'_, '_>, &Vec<usize>)| {
        nodes.len() <= MAX_COPIES && nodes.iter().all(|&node| framed.is_menu(node))
    };
    let is_in_content = |(framed, nodes): (&Framed<'_, '_>, &Vec<usize>)| {
        let sheet = framed.page.unit.sheet;
        nodes.iter().any(|&node| sheet.holds(framed.root, node))
    };
    share_of(&matches, |nodes| !nodes.is_empty()) >= MOST
        && pages.iter().zip(&matches).any(is_in_content)
        && pages.iter().zip(&matches).all(are_menus)
}

impl Framed<'_, '_> {
    fn is_menu(&self, node: usize) -> bool {
        let page = self.page;
        let sheet = page.unit.sheet;
        let mut kept = page.facts.iter().chain(&page.passages);
        if sheet.view.lengths[node] == 0
            || sheet.holds(node, self.root)
            || kept.any(|&kept| sheet.holds(node, kept))
        {
            return false;
        }
        if Some(node) == self.trail {
            return true;
        }
        let links = sheet.named("a").iter();
        let links = links.filter(|&&link| sheet.holds(node, link));
        share_of(sheet.texts_in(node), |&text| sheet.is_of_another[text]) >= MIN_SHARE_OF_OTHERS
            && page.own_weight_in(node) * 2 <= page.own_weight_in(self.root)
            && share_of(links, |&link| sheet.leads_into(link, self.group)) >= MOST
    }
}
