//! Storing pages and items; one typed query in, rows out.

pub(crate) mod analysis;
mod catalog;
mod embedded;
pub(crate) mod entry;
pub(crate) mod keys;
mod opensearch;
mod query;
mod store;
mod validators;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::address::{self, SitePath};
pub(crate) use catalog::{Catalog, CollectionFacts, unexpired};
use entry::{Location, PageRecord};
use query::Backend;
#[cfg(feature = "cli")]
pub(crate) use query::TEXT_FIELDS;
pub(crate) use query::{Condition, Document, Order, Query, Word};
#[cfg(feature = "cli")]
pub(crate) use store::site_folder;
pub(crate) use store::{Draft, Store, create_site_folder};
pub(crate) use validators::Validators;

/// A shorter word is one edit away from too many others.
const SHORTEST_TO_RESPELL: usize = 4;
const SHORTEST_FOR_TWO_EDITS: usize = 8;

/// The index in service, if there is one yet.
pub(crate) type LiveIndex = tokio::sync::watch::Receiver<Option<Arc<Index>>>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum IndexError {
    #[error(
        "cannot use {}: {cause}; make it writable with room to spare, or choose another folder \
         with --state-dir",
        path.display()
    )]
    Folder {
        path: PathBuf,
        cause: std::io::Error,
    },
    #[error("the index failed: {0}")]
    Embedded(#[from] tantivy::TantivyError),
    #[error("the index is damaged ({0}); run `sitetools index` to make it anew")]
    Damaged(#[from] serde_json::Error),
    #[error(
        "the index has format {0}, which a newer sitetools wrote; upgrade, or choose another \
         folder with --state-dir"
    )]
    NewerFormat(u32),
    #[error(
        "it was made with another site.exclude, site.base_path, [content] or [[collection]], and \
         needs a new crawl"
    )]
    OtherSettings,
    #[error("{0}")]
    Cluster(String),
    #[error("another sitetools is indexing this site; wait for it to finish")]
    Busy,
}

/// What a crawl found, stored with its index.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Report {
    pub(crate) site_name: Option<String>,
    pub(crate) site_description: Option<String>,
    /// By reason, the pages that were left out.
    pub(crate) skipped: BTreeMap<String, Skipped>,
    pub(crate) warnings: Vec<String>,
    /// Warnings beyond those that are kept.
    pub(crate) more_warnings: usize,
    /// The release and limits that read the pages. Under others they are read anew.
    pub(crate) extractor: String,
    /// For a folder, a digest of its files' names, sizes and times.
    pub(crate) folder_stamp: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Skipped {
    pub(crate) count: usize,
    pub(crate) examples: Vec<String>,
}

/// One whole crawl. Its methods block.
pub(crate) struct Index {
    pub(crate) summary: store::Summary,
    backend: Box<dyn Backend>,
}

impl Index {
    pub(crate) fn catalog(&self) -> &Catalog {
        &self.summary.catalog
    }

    /// The number of matches, and those of them in `window`.
    pub(crate) fn rows<T: DeserializeOwned>(
        &self,
        query: &Query,
        order: &Order,
        window: Range<usize>,
    ) -> Result<(usize, Vec<T>), IndexError> {
        let rows = self.backend.rows(query, order, window)?;
        let mut records = Vec::with_capacity(rows.stored.len());
        for stored in &rows.stored {
            records.push(serde_json::from_str(stored)?);
        }
        Ok((rows.total, records))
    }

    pub(crate) fn count(&self, query: &Query) -> Result<usize, IndexError> {
        self.backend.count(query)
    }

    /// A label's values with their counts, largest first.
    pub(crate) fn groups(
        &self,
        query: &Query,
        label: &str,
    ) -> Result<Vec<(String, usize)>, IndexError> {
        catalog::groups(&*self.backend, query, label)
    }

    /// The site's likeliest word for a mistyped, folded one: the nearest, then the commonest.
    pub(crate) fn respell(&self, word: &str) -> Result<Option<String>, IndexError> {
        let length = word.chars().count();
        if length < SHORTEST_TO_RESPELL || !word.chars().all(char::is_alphabetic) {
            return Ok(None);
        }
        let edits = if length < SHORTEST_FOR_TWO_EDITS {
            1
        } else {
            2
        };
        let candidates = self.backend.spellings(word, edits)?.into_iter();
        let ranked = candidates.map(|(spelling, uses)| {
            let distance = strsim::osa_distance(word, &spelling);
            (distance, Reverse(uses), spelling)
        });
        Ok(ranked.min().map(|(_, _, spelling)| spelling))
    }

    /// The page that was crawled at exactly this path.
    pub(crate) fn record(&self, path: &SitePath) -> Result<Option<PageRecord>, IndexError> {
        self.first([keys::page_at(path)])
    }

    /// The indexed page that `path` names, in any spelling or through a known redirect. Of
    /// several, it is the one with the most usual spelling.
    pub(crate) fn locate(&self, path: &SitePath) -> Result<Option<Location>, IndexError> {
        if let Some(location) = self.first([keys::address(path)])? {
            return Ok(Some(location));
        }
        // Ask for all spellings at once first, so that an unknown path costs few queries.
        let keys: Vec<String> = address::spellings(path).iter().map(keys::address).collect();
        if self.first::<Location>(keys.clone())?.is_none() {
            return Ok(None);
        }
        for key in keys {
            if let Some(location) = self.first([key])? {
                return Ok(Some(location));
            }
        }
        Ok(None)
    }

    /// Whether a page has exactly this address, if that can be told without waiting.
    pub(crate) fn is_known_to_have(&self, path: &SitePath) -> bool {
        self.backend.is_known_to_have_key(&keys::address(path))
    }

    /// The pages that best outline the site: the shallowest, and lists before their items.
    pub(crate) fn top_pages(&self, most: usize) -> Result<Vec<Location>, IndexError> {
        let pages = Query::of([Condition::Range {
            number: keys::DEPTH.into(),
            min: Some(0.0),
            max: None,
        }]);
        let shallowest_first = Order::Number {
            name: keys::DEPTH.into(),
            descending: false,
        };
        let (_, locations) = self.rows(&pages, &shallowest_first, 0..most)?;
        Ok(locations)
    }

    /// The first record, by path, that has any of `keys`.
    fn first<T: DeserializeOwned>(
        &self,
        keys: impl IntoIterator<Item = String>,
    ) -> Result<Option<T>, IndexError> {
        let any_key = Condition::Any(keys.into_iter().map(Condition::Key).collect());
        let (_, mut records) = self.rows(&Query::of([any_key]), &Order::Path, 0..1)?;
        Ok(records.pop())
    }
}
