//! A listing that is a category, and the pages that it puts in that category.

use pulldown_cmark::{Event, Parser, Tag};

use super::trail;
use crate::address::SitePath;
use crate::page::items::read::text::is_among;
use crate::page::{Page, Section};

/// One of these in an address, as a folder or a parameter, makes a listing a category. Searches,
/// brands and tags list products too.
const CATEGORY_WORDS: &str = "\
    cat catalogo categoria categorias categorie categories category collection collections cpath \
    department kategorie kategorien";
/// So does none of these, which hold for a whole shop or a search within a category.
const OTHER_PARAMETERS: &str = "keyword q query s search";
/// Parts of the heading of a block that shows products from the whole shop.
const SHOWCASES: [&str; 12] = [
    "also bought",
    "also like",
    "best seller",
    "best-seller",
    "bestseller",
    "featured",
    "popular",
    "recently viewed",
    "recommended",
    "related",
    "top seller",
    "trending",
];
const MAX_NAME_CHARS: usize = 60;
const MAX_LINKS: usize = 500;
const FEWEST_LINKS_OF_A_LISTING: usize = 2;

/// The category's name, and the targets of the links in the page's main content.
pub(crate) fn category_of(path: &SitePath, page: &Page) -> Option<(String, Vec<String>)> {
    if page.has_main_item() || !is_address_of_category(path) {
        return None;
    }
    let heading = page.sections.iter().find(|section| section.level == 1)?;
    let name = without_count(&heading.heading);
    if name.chars().count() > MAX_NAME_CHARS || !trail::is_category(name) {
        return None;
    }
    let mut links = Vec::new();
    let mut from = heading.range.start;
    for showcase in page
        .sections
        .iter()
        .filter(|section| is_showcase(section, page))
    {
        if !(from..heading.range.end).contains(&showcase.range.start) {
            continue;
        }
        links.extend(links_in(page.markdown.get(from..showcase.range.start)?));
        // End at one that follows the listing: its cards may have headings of its own level.
        from = if links.len() >= FEWEST_LINKS_OF_A_LISTING {
            heading.range.end
        } else {
            showcase.range.end
        };
    }
    links.extend(links_in(page.markdown.get(from..heading.range.end)?));
    links.dedup();
    links.truncate(MAX_LINKS);
    Some((name.into(), links))
}

/// Its heading is no link, as that of a product with such a name would be.
fn is_showcase(section: &Section, page: &Page) -> bool {
    let heading = section.heading.to_lowercase();
    let first_line = page.markdown[section.range.clone()].lines().next();
    section.level > 1
        && SHOWCASES.iter().any(|words| heading.contains(words))
        && first_line.is_some_and(|line| links_in(line).next().is_none())
}

fn links_in(markdown: &str) -> impl Iterator<Item = String> {
    Parser::new(markdown).filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. }) if dest_url.starts_with('/') => {
            Some(dest_url.into_string())
        }
        _ => None,
    })
}

fn is_address_of_category(path: &SitePath) -> bool {
    let address = path.as_str().to_lowercase();
    let (folders, query) = address.split_once('?').unwrap_or((&address, ""));
    let parameters = || {
        query
            .split('&')
            .filter_map(|pair| Some(pair.split_once('=')?.0))
    };
    // Leave out the last segment: `/categories` by itself lists categories.
    let (above, _) = folders
        .trim_end_matches('/')
        .rsplit_once('/')
        .unwrap_or_default();
    let script = if query.is_empty() { "" } else { folders };
    let names = above
        .split('/')
        .chain(script.rsplit('/').take(1))
        .chain(parameters());
    let mut words = names.flat_map(|name| name.split(['-', '_', '.']));
    words.any(|word| is_among(word, CATEGORY_WORDS))
        && !parameters().any(|name| is_among(name, OTHER_PARAMETERS))
}

/// `Mugs` in `Category: Mugs (12)` and in `Mugs – Page 2`.
fn without_count(heading: &str) -> &str {
    let name = match heading.split_once(": ") {
        Some((lead, name)) if is_among(&lead.to_lowercase(), CATEGORY_WORDS) => name,
        _ => heading,
    };
    let ending = [" (", " – ", " - ", ", "]
        .iter()
        .filter_map(|mark| name.rfind(mark))
        .max();
    match ending {
        Some(end) if name[end..].contains(|c: char| c.is_ascii_digit()) => &name[..end],
        _ => name,
    }
}
