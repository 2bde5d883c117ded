//! A page, and each address that leads to it, as documents.

use foldhash::HashSet;

use super::page_wording::wording;
use super::{Location, PageRecord, stored};
use crate::address::{self, SitePath};
use crate::index::analysis::{Synonyms, document_words, fold, primary_language};
use crate::index::keys;
use crate::index::query::Document;
use crate::page::{Page, Section, plain_text};

/// A page with less text than this for each link is a listing.
const BYTES_PER_LINK_IN_A_LISTING: usize = 60;
/// Shorter words are never offered as the spelling of a mistyped one.
const SHORTEST_SPELLING_BYTES: usize = 3;
/// An item's page counts as this much deeper, so that an outline of the site shows listings first.
const DEPTH_PER_SUBJECT: usize = 2;

pub(crate) fn page_document(record: &PageRecord, synonyms: Synonyms<'_>) -> Document {
    let page = &record.page;
    let plain = plain_text(&page.markdown);
    let language = page
        .language
        .as_deref()
        .and_then(primary_language)
        .unwrap_or_default();
    Document {
        order: record.path.to_string(),
        wording: wording(page, is_listing(page, &plain), synonyms),
        spellings: spellings([&page.title, &plain]),
        keys: vec![
            keys::PAGE.into(),
            keys::page_at(&record.path),
            keys::language(&language),
        ],
        labels: vec![(keys::LANGUAGE_LABEL.into(), language)],
        stored: stored(record),
        ..Document::default()
    }
}

pub(in crate::index) fn page_wording(page: &Page, synonyms: Synonyms<'_>) -> String {
    wording(
        page,
        is_listing(page, &plain_text(&page.markdown)),
        synonyms,
    )
}

/// Whether the page is mostly cards or links. `plain` is its Markdown as plain text.
pub(crate) fn is_listing(page: &Page, plain: &str) -> bool {
    let is_card = |section: &&Section| leads_elsewhere(section, &page.markdown);
    let cards = page.sections.iter().filter(is_card).count();
    cards > page.sections.len() - cards || is_mostly_links(&page.markdown, plain)
}

/// Whether the heading is a link to another page, as on a card.
pub(super) fn leads_elsewhere(section: &Section, markdown: &str) -> bool {
    section.level > 1 && heading_link(section, markdown).is_some_and(|target| !target.contains('#'))
}

/// The target of a heading such as `## [text](target)`.
fn heading_link<'a>(section: &Section, markdown: &'a str) -> Option<&'a str> {
    let line = markdown.get(section.range.clone())?.lines().next()?;
    let heading = line.trim_start_matches(['#', '-', ' ']);
    let link = heading.strip_prefix('[')?.strip_suffix(')')?;
    let (_text, target) = link.rsplit_once("](")?;
    Some(target)
}

fn is_mostly_links(markdown: &str, plain: &str) -> bool {
    let links = markdown.matches("](").count();
    links * BYTES_PER_LINK_IN_A_LISTING > plain.len()
}

fn spellings(texts: [&str; 2]) -> String {
    let mut distinct = HashSet::default();
    for text in texts {
        for range in document_words(text) {
            let word = &text[range];
            if word.len() >= SHORTEST_SPELLING_BYTES && word.chars().all(char::is_alphabetic) {
                distinct.insert(word);
            }
        }
    }
    distinct.into_iter().map(|word| fold(word) + " ").collect()
}

pub(crate) fn address_document(address: &SitePath, location: &Location) -> Document {
    let mut document = Document {
        order: format!("{address} address"),
        keys: vec![keys::address(address)],
        stored: stored(location),
        ..Document::default()
    };
    // Give only the page's own address a depth, so that an outline of the site shows it once.
    if *address == location.path {
        let depth = depth(location) as f64;
        document.numbers.push((keys::DEPTH.into(), depth));
    }
    document
}

fn depth(location: &Location) -> usize {
    let mut depth = address::stem(&location.path).matches('/').count();
    if location.path.query().is_some() {
        depth += 1;
    }
    depth + DEPTH_PER_SUBJECT * location.subjects.len()
}
