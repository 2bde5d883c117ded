//! Search by meaning, through the embeddings endpoint that the owner names.
//!
//! ```text
//! index ──► chunks ──► endpoint ──► vectors.sqlite ──► memory or OpenSearch ◄── a query's vector
//!           (pure)       (I/O)        (by model and text)
//! ```
//!
//! It follows the index and never holds it up. A vector gives only a place in a page, so what a
//! search shows, and whether it shows the page at all, is still up to the index.

mod backend;
mod batches;
mod chance;
mod chunks;
mod endpoint;
mod error;
mod fingerprint;
mod memory;
mod pass;
mod pause;
mod queries;
mod status;
mod store;
mod upkeep;
mod writer;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use arc_swap::ArcSwapOption;
use jiff::Timestamp;
use tokio::sync::{Notify, watch};

use crate::address::SitePath;
use crate::config::{Config, EmbeddingsConfig};
use crate::index::vectors::VectorSummary;
use crate::index::{ClusterVectors, Index, LiveIndex};
use backend::Backend;
use endpoint::Endpoint;
pub(crate) use error::MeaningError;
use fingerprint::Fingerprint;
use queries::Queries;
pub(crate) use queries::{NearPage, QueryVector};
use status::Problems;

pub(crate) struct Meaning {
    config: EmbeddingsConfig,
    folder: PathBuf,
    endpoint: Endpoint,
    fingerprint: Fingerprint,
    backend: Backend,
    index: LiveIndex,
    /// The last that this process has published. A replica has none.
    edition: watch::Sender<Option<Arc<Edition>>>,
    embedded_pages: watch::Sender<usize>,
    has_published: Notify,
    /// Of the vectors that searches use.
    summary: ArcSwapOption<VectorSummary>,
    queries: Queries,
    problems: Problems,
}

/// The pages of one version of the index, each with a digest that changes when it does.
struct Edition {
    changed_at: Timestamp,
    pages: Vec<(SitePath, u64)>,
}

impl Meaning {
    /// `None` if no endpoint is configured. It asks nothing of the endpoint until it is told to.
    pub(crate) fn new(config: &Config, folder: &Path, index: LiveIndex) -> Option<Arc<Self>> {
        let embeddings = &config.search.embeddings;
        let endpoint = Endpoint::new(embeddings.url.as_ref()?, embeddings);
        let backend = match ClusterVectors::of(config, folder) {
            Some(cluster) => Backend::Cluster(cluster),
            None => Backend::Memory(Box::default(), folder.into()),
        };
        Some(Arc::new(Self {
            config: embeddings.clone(),
            folder: folder.into(),
            endpoint,
            fingerprint: Fingerprint::default(),
            backend,
            index,
            edition: watch::Sender::new(None),
            embedded_pages: watch::Sender::new(0),
            has_published: Notify::new(),
            summary: ArcSwapOption::empty(),
            queries: Queries::default(),
            problems: Problems::default(),
        }))
    }

    /// Tells of the `pages` that `index` has, each with a digest that changes when it does.
    pub(crate) fn announce(&self, index: &Index, pages: Vec<(SitePath, u64)>) {
        let changed_at = index.summary.changed_at();
        self.edition
            .send_replace(Some(Arc::new(Edition { changed_at, pages })));
    }

    /// How many pages have their vectors, while this process embeds.
    #[cfg(feature = "cli")]
    pub(crate) fn embedded_pages(&self) -> watch::Receiver<usize> {
        self.embedded_pages.subscribe()
    }

    fn summary_of_our_model(&self) -> Option<Arc<VectorSummary>> {
        let summary = self.summary.load_full();
        summary.filter(|summary| summary.model.name == self.config.model)
    }
}
