//! Omits blocks inside the content that are no part of it, and that only their shape gives away.

use super::kind::PageKind;
use super::share::Share;
use super::{Content, MAX_SEARCHED_SIBLINGS, Measure};

pub(super) fn omit(content: &mut Content<'_>, kind: PageKind) {
    content.omit(|content, node| {
        // Keep any block with an `<h1>`, whatever its shape: it holds the start of the content.
        if !content.tree[node].is_block || content.measures[node].top_headings > 0 {
            return false;
        }
        is_unmarked_menu(content, node)
            || is_small_form(content, node, kind)
            || is_application_form(content, node, kind)
    });
}

const MIN_MENU_LINKS: u32 = 3;
const MIN_MENU_LINK_SHARE: Share = Share::percent(80);
const MAX_MENU_PAGE_SHARE: Share = Share::percent(20);

/// On a page of prose, omit a small block of little but links that stands apart from the text: it
/// is a menu that nothing marks as one. On any other page the links may be the content.
fn is_unmarked_menu(content: &Content<'_>, node: usize) -> bool {
    let own = &content.measures[node];
    is_page_of_prose(content.page())
        && matches!(content.tree[node].tag(), "div" | "section" | "ul")
        && own.links >= MIN_MENU_LINKS
        && own.link_share() > MIN_MENU_LINK_SHARE
        && content.page_share(node) < MAX_MENU_PAGE_SHARE
        && !stands_in_text(content, node)
}

/// Of prose.
const MIN_PROSE_PAGE_LENGTH: u32 = 1000;
const MAX_PROSE_PAGE_LINK_SHARE: Share = Share::one_in(3);

fn is_page_of_prose(page: &Measure) -> bool {
    page.prose > MIN_PROSE_PAGE_LENGTH && page.link_share() < MAX_PROSE_PAGE_LINK_SHARE
}

/// Keep links in a definition, a cell or a list item, or beside a heading or a paragraph of prose:
/// the author put them there.
fn stands_in_text(content: &Content<'_>, node: usize) -> bool {
    let tree = content.tree;
    let parent = tree[node].parent;
    if matches!(tree[parent].tag(), "dd" | "td" | "li") {
        return true;
    }
    let mut siblings = tree.children(parent).take(MAX_SEARCHED_SIBLINGS);
    siblings.any(|sibling| {
        let is_prose = tree[sibling].tag() == "p" && content.measures[sibling].prose > 0;
        is_prose || tree[sibling].heading_level().is_some()
    })
}

const MAX_SMALL_FORM_LENGTH: u32 = 400;
const MAX_SMALL_FORM_PAGE_SHARE: Share = Share::percent(20);

/// Omit a small form: it is for searching or signing up. A large one may wrap the content, and on
/// a product's page a small one holds the price and the options.
fn is_small_form(content: &Content<'_>, node: usize, kind: PageKind) -> bool {
    kind != PageKind::Product
        && content.tree[node].tag() == "form"
        && content.measures[node].text < MAX_SMALL_FORM_LENGTH
        && content.page_share(node) < MAX_SMALL_FORM_PAGE_SHARE
}

/// With more text than this outside a form, the vacancy is described there.
const MIN_LENGTH_BESIDE_APPLICATION: u32 = 300;

/// On a vacancy, omit a form that takes a file, however long: it is the application, and its
/// questions can outweigh the description.
fn is_application_form(content: &Content<'_>, node: usize, kind: PageKind) -> bool {
    let tree = content.tree;
    kind == PageKind::Vacancy
        && tree[node].tag() == "form"
        && content.measures[node].text + MIN_LENGTH_BESIDE_APPLICATION < content.page().text
        && tree
            .span(node)
            .any(|field| tree[field].attr_has("type", "file"))
}
