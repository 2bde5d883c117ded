//! The documents that the index should hold. Each has an id and a digest before it is made, so
//! that only those that differ from the index's need their page to be read from disk.

use super::items::{self, PlacedItem};
use super::joins::{self, Joined};
use super::pages::{IndexedPage, Pages};
use crate::address::SitePath;
use crate::config::Config;
use crate::digest::digest;
use crate::index::analysis::Synonyms;
use crate::index::entry::{self, ItemRow, Location, PageRecord, Position};
use crate::index::{Document, DocumentId};
use crate::page::Page;
use crate::page::items::{CountrySigns, settle_codes};

/// The documents that are made from one page.
pub(in crate::ingest) struct PagePlan<'a> {
    pub(in crate::ingest) page: IndexedPage<'a>,
    pub(in crate::ingest) documents: Vec<Planned<'a>>,
    joined: Joined<'a>,
    /// The codes in its items' places that the rest of the site shows to be countries.
    countries: Vec<&'static str>,
}

pub(in crate::ingest) struct Planned<'a> {
    pub(in crate::ingest) id: DocumentId,
    /// Changes when the document does.
    pub(in crate::ingest) digest: u64,
    kind: Kind<'a>,
}

enum Kind<'a> {
    Page,
    Address(&'a SitePath),
    Item(PlacedItem<'a>),
}

pub(in crate::ingest) fn plan<'a>(pages: &Pages<'a>) -> Vec<PagePlan<'a>> {
    let mut aliases = pages.aliases_by_page();
    let mut joined = joins::by_page(pages);
    let mut site_signs = CountrySigns::default();
    for signs in pages.list.iter().flat_map(|page| &page.outline.countries) {
        site_signs.add(signs);
    }
    let mut plans = Vec::with_capacity(pages.list.len());
    for (&page, items) in pages.list.iter().zip(items::place(pages)) {
        let aliases = aliases.remove(page.path).unwrap_or_default();
        let kinds = [Kind::Page, Kind::Address(page.path)]
            .into_iter()
            .chain(aliases.into_iter().map(Kind::Address))
            .chain(items.into_iter().map(Kind::Item));
        let joined = joined.remove(page.path).unwrap_or_default();
        let signs = page.outline.countries.as_ref();
        let countries = signs.map_or_else(Vec::new, |signs| signs.settled_by(&site_signs));
        let source = digest((
            page.path,
            page.outline.version,
            page.outline.as_served,
            &joined,
            &countries,
        ));
        let documents = kinds
            .map(|kind| Planned::of(kind, page.path, source))
            .collect();
        plans.push(PagePlan {
            page,
            documents,
            joined,
            countries,
        });
    }
    plans
}

impl<'a> Planned<'a> {
    /// `source` is a digest of the page at `path`.
    fn of(kind: Kind<'a>, path: &SitePath, source: u64) -> Self {
        let (id, digest) = match &kind {
            Kind::Page => (digest(("page", path)), source),
            Kind::Address(address) => (digest(("address", address)), source),
            Kind::Item(item) => (
                digest(("item", path, item.number)),
                digest((source, item.home, &item.translation)),
            ),
        };
        Self { id, digest, kind }
    }
}

impl PagePlan<'_> {
    /// Makes the documents from the whole `page`.
    pub(in crate::ingest) fn make(
        &self,
        mut page: Page,
        config: &Config,
    ) -> Vec<(DocumentId, Document)> {
        let path = self.page.path;
        let joined = self.joined.values();
        if let Some(main) = page.items.iter_mut().find(|item| item.main) {
            main.fill_from(&joined);
        }
        let elsewhere = self.joined.elsewhere();
        for item in page.items.iter_mut().filter(|item| item.main) {
            if let Some(collection) = config.collection(&item.collection) {
                elsewhere.add_to(item, collection);
            }
        }
        let location = Location {
            path: path.clone(),
            title: page.title.clone(),
            subjects: self
                .page
                .outline
                .main_items()
                .map(|item| item.collection.clone())
                .collect(),
            served: Some(self.page.outline.as_served),
            joined,
            elsewhere,
        };
        let record = PageRecord {
            path: path.clone(),
            page,
        };
        let synonyms = Synonyms(&config.search.synonyms);
        let mut page_document = entry::page_document(&record, synonyms);

        let mut documents = Vec::new();
        // Go backwards, so that the page's document is handed on after its items have used it.
        for Planned { id, kind, .. } in self.documents.iter().rev() {
            let document = match kind {
                Kind::Page => std::mem::take(&mut page_document),
                Kind::Address(address) => entry::address_document(address, &location),
                Kind::Item(placed) => {
                    let mut item = record.page.items[placed.number].clone();
                    settle_codes(&mut item, &self.countries);
                    let Some(collection) = config.collection(&item.collection) else {
                        continue;
                    };
                    let page_wording = if item.main {
                        &page_document.wording
                    } else {
                        ""
                    };
                    let position = Position {
                        page: path,
                        number: placed.number,
                    };
                    let language = if item.assortment.options.is_empty() {
                        None
                    } else {
                        placed.translation.language.clone()
                    };
                    let row = ItemRow {
                        path: placed.home.clone(),
                        language,
                        item,
                    };
                    entry::item_document(
                        &row,
                        position,
                        collection,
                        &placed.translation,
                        page_wording,
                        synonyms,
                    )
                }
            };
            documents.push((*id, document));
        }
        documents
    }
}
