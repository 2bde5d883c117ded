//! A page's schema.org data as typed items.

mod graph;
pub(crate) mod markup;
mod read;
mod selectors;
mod subject;
#[cfg(test)]
mod tests;
mod types;
mod value;

use std::collections::HashSet;

use dom_query::Document;
use url::Url;

use crate::config::Collection;
use graph::{Graph, MarkupKind, Placement, Thing, local_name};
use read::FieldReader;
use read::text::{MAX_TEXT, clean};
use subject::{Candidate, Subject};
pub(crate) use value::{Item, Moment, Money, Period, Place, Value};

const MAX_ITEMS: usize = 1_000;
const MAX_WARNINGS: usize = 10;

/// What the page says about itself, for choosing and completing its main item.
pub(super) struct PageInfo<'a> {
    pub(super) url: &'a Url,
    /// What relative addresses resolve against.
    pub(super) base: &'a Url,
    pub(super) canonical: Option<&'a Url>,
    pub(super) title: &'a str,
    pub(super) language: Option<&'a str>,
}

/// The page's items, its main one first. `document` is whole and stays unchanged.
pub(super) fn extract(
    document: &Document,
    page: &PageInfo<'_>,
    collections: &[Collection],
    warnings: &mut Vec<String>,
) -> Vec<Item> {
    let mut problems = Vec::new();
    let elements = markup::Elements::of(document);
    let graph = elements.read(document, page.base, &mut problems);
    let headings = elements
        .headings
        .iter()
        .take(3)
        .map(|heading| clean(&markup::shown_text(heading), MAX_TEXT));
    let headings: Vec<String> = headings.filter(|heading| !heading.is_empty()).collect();
    let subject = Subject::new(page, &headings);
    let page_name = match headings.as_slice() {
        [only] => only.clone(),
        _ => clean(page.title, MAX_TEXT),
    };

    let mut reader = FieldReader {
        page,
        warnings: &mut problems,
    };
    let mut found = Vec::new();
    let mut is_cut = graph.is_full();
    for collection in collections {
        let candidates = candidates(&graph, collection, &mut reader);
        is_cut |= candidates.len() == MAX_ITEMS;
        let mut own = subject.settle(candidates);
        add_selected(document, collection, &mut reader, &mut own);
        found.extend(own.into_iter().map(|candidate| (collection, candidate)));
    }
    if is_cut || graph.is_exhausted() {
        warnings.push(
            "the page has more structured data than is read from one page, so some was left out"
                .into(),
        );
    }
    let mut seen = HashSet::new();
    warnings.extend(
        problems
            .into_iter()
            .filter(|problem| seen.insert(problem.clone()))
            .take(MAX_WARNINGS),
    );
    in_order(found, &page_name)
}

fn candidates(
    graph: &Graph,
    collection: &Collection,
    reader: &mut FieldReader<'_>,
) -> Vec<Candidate> {
    let types: Vec<String> = collection
        .types
        .iter()
        .map(|name| local_name(name))
        .collect();
    let belongs = |thing: &Thing<'_>| {
        thing.placement() != Placement::Part && types.iter().any(|name| thing.is_a(name))
    };
    let candidate = |thing: Thing<'_>| {
        let item = reader.item(thing, collection);
        let is_stub = item.values.is_empty() && item.description.is_empty();
        let declared = thing.placement() == Placement::Standalone && thing.is_main_entity();
        let is_mention = is_stub
            && (item.title.is_empty()
                || (!declared && thing.holder().is_some_and(Thing::has_type)));
        // An item that was read as the budget ran out may lack its expiry or its lowest price.
        (!is_mention && !graph.is_exhausted()).then(|| Candidate {
            item,
            markup: thing.markup(),
            placement: thing.placement(),
            declared,
        })
    };
    graph
        .things()
        .filter(belongs)
        .filter_map(candidate)
        .take(MAX_ITEMS)
        .collect()
}

/// Applies the owner's selectors to the main item. On a page named by `when` they can make one.
fn add_selected(
    document: &Document,
    collection: &Collection,
    reader: &mut FieldReader<'_>,
    found: &mut Vec<Candidate>,
) {
    let is_named = collection.when.matches(reader.page.url.path());
    if !is_named && !collection.when.is_empty() {
        return;
    }
    if let Some(main) = found.iter_mut().find(|candidate| candidate.item.main) {
        selectors::apply(document, collection, reader, &mut main.item);
    } else if is_named {
        let mut item = Item {
            collection: collection.name.clone(),
            title: String::new(),
            main: true,
            url: None,
            description: String::new(),
            expires: None,
            values: Default::default(),
        };
        if selectors::apply(document, collection, reader, &mut item) {
            found.push(Candidate {
                item,
                markup: MarkupKind::PageLevel,
                placement: Placement::Standalone,
                declared: true,
            });
        }
    }
}

/// Main items first. Publishing systems wrap recipes, jobs and products in an article, so that
/// comes after them, and is dropped if only Open Graph claims it.
fn in_order(mut found: Vec<(&Collection, Candidate)>, page_name: &str) -> Vec<Item> {
    let is_article =
        |collection: &Collection| collection.types.iter().any(|name| name == "Article");
    if found
        .iter()
        .any(|(collection, candidate)| candidate.item.main && !is_article(collection))
    {
        found.retain(|(collection, candidate)| {
            !is_article(collection)
                || candidate.markup != MarkupKind::PageLevel
                || candidate.declared
        });
    }
    found.sort_by_key(|(collection, candidate)| {
        (
            !candidate.item.main,
            candidate.item.main && is_article(collection),
        )
    });
    let named = |(_, Candidate { mut item, .. }): (&Collection, Candidate)| {
        if item.main && item.title.is_empty() {
            item.title = page_name.into();
        }
        (!item.title.is_empty()).then_some(item)
    };
    found.into_iter().filter_map(named).collect()
}
