//! On a product's page, omits the other products: their prices would be taken for this one's.

use url::Url;

use super::kind::PageKind;
use super::links::Site;
use super::share::Share;
use super::teasers::Teasers;
use super::{CURRENCY_SIGNS, Content, MAX_SEARCHED_NODES};
use crate::page::tree::ROOT;

pub(super) fn omit(content: &mut Content<'_>, kind: PageKind, url: &Url) {
    if kind != PageKind::Product {
        return;
    }
    let teasers = Teasers::find(content, &Site::of(content.tree, url));
    if is_listing_after_all(content, &teasers) {
        return;
    }
    content.omit(|content, node| {
        let own = &content.measures[node];
        let is_card = teasers.is_teaser(node) && own.images > 0;
        own.top_headings == 0 && (is_card || is_row(content, node)) && has_figure(content, node)
    });
}

/// Keep a card with no digit, and so no price: it shows a feature or a service.
fn has_figure(content: &Content<'_>, card: usize) -> bool {
    let mut inside = content.present(card).take(MAX_SEARCHED_NODES);
    inside.any(|node| {
        content.tree[node]
            .text()
            .contains(|c: char| c.is_ascii_digit())
    })
}

const MIN_LISTING_PAGE_SHARE: Share = Share::percent(30);

/// Keep cards that are much of a page which shows no price but theirs: some shops declare every
/// page a product.
fn is_listing_after_all(content: &Content<'_>, teasers: &Teasers) -> bool {
    let tree = content.tree;
    let share = Share::of(teasers.length_in(content, ROOT), content.page().text);
    let skip = |node: usize| content.omitted[node] || teasers.is_teaser(node);
    let mut beside_teasers = tree.walk(tree.span(ROOT), skip);
    share > MIN_LISTING_PAGE_SHARE
        && !beside_teasers.any(|node| tree[node].text().contains(CURRENCY_SIGNS))
}

/// Of images, and of links.
const MIN_PRODUCTS_IN_ROW: u32 = 3;
const MIN_ROW_LINK_SHARE: Share = Share::percent(25);
const MAX_ROW_PAGE_SHARE: Share = Share::percent(80);

/// Omit a block of images and links with no prose, unless it is nearly the whole page: its cards'
/// names are too short for those of teasers.
fn is_row(content: &Content<'_>, node: usize) -> bool {
    let own = &content.measures[node];
    content.tree[node].is_block
        && own.images >= MIN_PRODUCTS_IN_ROW
        && own.links >= MIN_PRODUCTS_IN_ROW
        && own.link_share() > MIN_ROW_LINK_SHARE
        && own.prose == 0
        && content.page_share(node) < MAX_ROW_PAGE_SHARE
}
