//! Web addresses: an item's own, and those in its fields.

use url::Url;

use super::text::is_placeholder;
use crate::config::Field;
use crate::page::items::PageInfo;
use crate::page::items::graph::{Placement, Term, Thing};

const MAX_URL_BYTES: usize = 2_000;
const MAX_LINKS: usize = 20;

/// The absolute form of a written address, if it is a real one on the web.
pub(super) fn resolve(written: &str, page: &PageInfo<'_>) -> Option<Url> {
    if written.len() > MAX_URL_BYTES || is_placeholder(written) {
        return None;
    }
    let link = page.base.join(&written.replace("&amp;", "&")).ok()?;
    let is_on_the_web = matches!(link.scheme(), "http" | "https");
    // Allow for escapes, which make three bytes of one. More than that comes from a long `<base>`.
    let is_in_bounds = link.as_str().len() <= 3 * MAX_URL_BYTES;
    (is_on_the_web && is_in_bounds).then_some(link)
}

fn of_term(term: Term<'_>, page: &PageInfo<'_>) -> Option<Url> {
    match term {
        Term::Text(text) => resolve(text.trim(), page),
        Term::Thing(thing) => resolve(thing.text("url").or(thing.id())?, page),
        Term::Number(_) => None,
    }
}

fn first_at(thing: Thing<'_>, path: &str, page: &PageInfo<'_>) -> Option<Url> {
    thing
        .find(path)
        .iter()
        .find_map(|found| of_term(found.term, page))
}

/// The value of a `url` field.
pub(super) fn of_field(
    thing: Thing<'_>,
    path: &str,
    field: &Field,
    page: &PageInfo<'_>,
) -> Option<Vec<String>> {
    let wanted = if field.many { MAX_LINKS } else { 1 };
    let links: Vec<String> = thing
        .find(path)
        .iter()
        .filter_map(|found| of_term(found.term, page))
        .take(wanted)
        .map(String::from)
        .collect();
    (!links.is_empty()).then_some(links)
}

/// The address of the item's own page, from the surest property that has one.
pub(super) fn of_item(thing: Thing<'_>, page: &PageInfo<'_>) -> Option<Url> {
    first_at(thing, "url", page)
        .or_else(|| first_at(thing, "mainEntityOfPage", page))
        .or_else(|| of_list_entry(thing, page))
        .or_else(|| of_offer(thing, page))
        .or_else(|| of_id(thing, page))
}

fn of_list_entry(thing: Thing<'_>, page: &PageInfo<'_>) -> Option<Url> {
    let entry = thing.holder().filter(|holder| holder.is_a("listitem"))?;
    first_at(entry, "url", page)
}

fn of_offer(thing: Thing<'_>, page: &PageInfo<'_>) -> Option<Url> {
    let link = first_at(thing, "offers.url", page)?;
    // Ignore an event's offer unless it has this very address: most lead to a ticket shop.
    if thing.is_a("event") && !page.addresses().any(|own| *own == link) {
        return None;
    }
    Some(link)
}

/// Only a listed item's id is taken for its address, and not one with an anchor: that names a
/// node, which may be on any page.
fn of_id(thing: Thing<'_>, page: &PageInfo<'_>) -> Option<Url> {
    let id = thing.id()?;
    if thing.placement() == Placement::Standalone || id.contains('#') {
        return None;
    }
    resolve(id.trim(), page)
}
