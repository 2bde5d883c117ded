//! Storing pages and items; typed queries in, rows out.

pub(crate) mod analysis;
mod catalog;
mod earlier;
mod embedded;
pub(crate) mod entry;
mod generations;
pub(crate) mod keys;
mod opensearch;
pub(crate) mod parts;
mod query;
pub(crate) mod search;
mod shop;
mod state_folder;
mod summary;
mod validators;
pub(crate) mod vectors;
pub(crate) mod wording;

use std::cmp::Reverse;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use crate::address::{self, SitePath};
use crate::config::Config;
use analysis::Synonyms;
pub(crate) use catalog::{Catalog, CollectionFacts, unexpired};
use entry::{Location, PageRecord};
pub(crate) use generations::{Draft, Generations};
pub(crate) use opensearch::ClusterVectors;
use query::Backend;
#[cfg(feature = "cli")]
pub(crate) use query::TEXT_FIELDS;
pub(crate) use query::{Condition, Document, DocumentId, Effort, Order, Query, Word, Writer};
use search::{Form, Found, Search};
pub(crate) use shop::{Certainty, Shop};
pub(crate) use state_folder::create_site_folder;
#[cfg(feature = "cli")]
pub(crate) use state_folder::site_folder;
pub(crate) use summary::{Incident, Report, Summary};
pub(crate) use validators::Validators;

/// A shorter word is one edit away from too many others.
const SHORTEST_TO_RESPELL: usize = 4;
const SHORTEST_FOR_TWO_EDITS: usize = 8;
const ROWS_AT_ONCE: usize = 1000;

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
    #[error("the index is damaged ({0})")]
    Damaged(String),
    #[error(
        "the index has format {0}, which a newer sitetools wrote; upgrade, or choose another \
         folder with --state-dir"
    )]
    NewerFormat(u32),
    #[error(
        "it was made with another site.exclude, site.base_path, [content] or [[collection]], and \
         has to be made anew"
    )]
    OtherSettings,
    #[error("{0}")]
    Cluster(String),
}

impl From<serde_json::Error> for IndexError {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

/// The site as of one moment. Its methods block.
#[derive(Clone)]
pub(crate) struct Index {
    pub(crate) summary: Summary,
    /// The owner's, with what was learned.
    pub(crate) config: Arc<Config>,
    /// It has only the pages that a first crawl has so far. Such an index is never stored as the
    /// site's.
    pub(crate) is_unfinished: bool,
    backend: Arc<dyn Backend>,
}

impl Index {
    pub(crate) fn catalog(&self) -> &Catalog {
        &self.summary.catalog
    }

    /// All that the owner is told to look at. The forms come first, so that no cut hides them.
    #[cfg(feature = "cli")]
    pub(crate) fn warnings(&self) -> Vec<String> {
        let mut warnings = self.form_warnings();
        warnings.extend_from_slice(&self.summary.report.warnings);
        warnings
    }

    /// Made from the present configuration, so that a selector that has been corrected since the
    /// index was stored gets no warning.
    #[cfg(feature = "cli")]
    pub(crate) fn form_warnings(&self) -> Vec<String> {
        let unmatched = &self.summary.report.unmatched_selectors;
        let mut warnings = Vec::new();
        for form in &self.config.forms {
            let name = form.name.as_str();
            let selector = form.selector.as_str();
            if self.config.is_enabled(name) && unmatched.iter().any(|other| other == selector) {
                warnings.push(format!(
                    "[[form]] {name}: the selector {selector:?} finds a form on no crawled page; \
                     it may still work if JavaScript draws the form, or only signed-in visitors \
                     see it"
                ));
            }
        }
        warnings
    }

    /// Whether the site has since closed its pages to anonymous visitors.
    pub(crate) fn is_suspended(&self) -> bool {
        self.summary
            .incident
            .as_ref()
            .is_some_and(|incident| incident.is_wall)
    }

    /// Hands `take` all that `query` matches, in the order of the paths.
    pub(crate) fn each_row<T: DeserializeOwned, E: From<IndexError>>(
        &self,
        query: &Query,
        mut take: impl FnMut(T) -> Result<(), E>,
    ) -> Result<(), E> {
        for start in (0..self.count(query)?).step_by(ROWS_AT_ONCE) {
            let (_, rows) = self.rows(query, &Order::Path, start..start + ROWS_AT_ONCE)?;
            rows.into_iter().try_for_each(&mut take)?;
        }
        Ok(())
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

    pub(crate) fn synonyms(&self) -> Synonyms<'_> {
        Synonyms(&self.config.search.synonyms)
    }

    /// How many pages have each of the `forms`.
    pub(crate) fn pages_with(&self, forms: &[Form]) -> Result<Vec<usize>, IndexError> {
        if !self.summary.has_wording() {
            let counts = forms.iter().map(|form| earlier::pages_with(self, form));
            return counts.collect();
        }
        self.backend.pages_with(forms)
    }

    /// The candidates are those in `window`, by their rough scores and then their paths.
    pub(crate) fn find_pages(
        &self,
        search: &Search,
        window: Range<usize>,
    ) -> Result<Found, IndexError> {
        if !self.summary.has_wording() {
            return earlier::find_pages(self, search, window);
        }
        self.backend.find_pages(search, window)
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
