//! Stored indexes. A writer fills or changes a generation out of sight, and one atomic step puts
//! it in service, so a crash or a full disk at any point leaves the last whole index as it was.

use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;

use super::embedded::Folders;
use super::opensearch::Cluster;
use super::query::{Backend, BackendWriter, Columns, Effort, Query, Writer};
use super::summary::FORMAT;
use super::{Catalog, Index, IndexError, Report, Summary, entry};
use crate::config::{Config, Learned};

/// Where a back end keeps its generations. Calls block.
pub(super) trait GenerationStorage: Send + Sync {
    /// The summary of the generation in service.
    fn summary(&self) -> Result<Option<Vec<u8>>, IndexError>;

    fn open(&self, generation: &str) -> Result<Arc<dyn Backend>, IndexError>;

    fn verify(&self, generation: &str) -> Result<(), IndexError>;

    /// Starts an empty generation. May remove any but the one `in_service`.
    fn create(&self, in_service: Option<&str>, columns: &Columns)
    -> Result<Generation, IndexError>;

    /// Starts from the documents of the generation `in_service`, perhaps under the same name.
    fn amend(&self, in_service: &str, effort: Effort) -> Result<Generation, IndexError>;

    fn put_in_service(&self, generation: &str, summary: &str) -> Result<(), IndexError>;

    /// Removes a generation that is not in service, if it can.
    fn discard(&self, generation: &str);
}

pub(super) struct Generation {
    pub(super) name: String,
    pub(super) writer: Box<dyn BackendWriter>,
}

/// A site's indexes. Whoever writes to them must hold the lock of the site's store.
#[derive(Clone)]
pub(crate) struct Generations {
    config: Arc<Config>,
    storage: Arc<dyn GenerationStorage>,
}

impl Generations {
    pub(crate) fn new(folder: &Path, config: Arc<Config>) -> Self {
        let storage: Arc<dyn GenerationStorage> = match &config.index.url {
            Some(url) => Arc::new(Cluster::new(url, &config.index, folder)),
            None => Arc::new(Folders(folder.into())),
        };
        Self { config, storage }
    }

    /// In `folder`, even if the site's own are in a cluster.
    pub(crate) fn embedded(folder: &Path, config: Arc<Config>) -> Self {
        let storage = Arc::new(Folders(folder.into()));
        Self { config, storage }
    }

    /// The index in service, unless it is the `known` one. The first that a process opens is
    /// checked for damage.
    pub(crate) fn open_unless(&self, known: Option<&Index>) -> Result<Option<Index>, IndexError> {
        let Some(summary) = self.summary()? else {
            return Ok(None);
        };
        if known.is_some_and(|known| known.summary.is_same_version(&summary)) {
            return Ok(None);
        }
        // Refuse an index that was made with other settings: it may hold pages now excluded.
        if summary.settings != self.config.index_settings {
            return Err(IndexError::OtherSettings);
        }
        let backend = match known {
            Some(known) if known.summary.generation == summary.generation => known.backend.clone(),
            Some(_) => self.storage.open(&summary.generation)?,
            None => {
                self.verify(&summary)?;
                self.storage.open(&summary.generation)?
            }
        };
        let config = self.config_with(&summary.learned, known);
        Ok(Some(Index {
            summary,
            config,
            is_unfinished: false,
            backend,
        }))
    }

    /// The index in service, if its settings differ from ours in `site.exclude` at most.
    pub(crate) fn open_whatever_it_excludes(&self) -> Result<Option<Index>, IndexError> {
        let summary = self.summary()?;
        let Some(summary) = summary.filter(|summary| self.config.reads_as(&summary.settings))
        else {
            return Ok(None);
        };
        self.verify(&summary)?;
        let backend = self.storage.open(&summary.generation)?;
        let config = self.config_with(&summary.learned, None);
        Ok(Some(Index {
            summary,
            config,
            is_unfinished: false,
            backend,
        }))
    }

    /// The owner's configuration with `learned`. That of a `known` index is used again if it fits.
    pub(crate) fn config_with(&self, learned: &Learned, known: Option<&Index>) -> Arc<Config> {
        match known {
            Some(known) if known.summary.learned == *learned => known.config.clone(),
            _ => Arc::new(self.config.with_learned(learned)),
        }
    }

    /// The summary of the index in service, whatever its settings.
    pub(crate) fn summary(&self) -> Result<Option<Summary>, IndexError> {
        let bytes = self.storage.summary()?;
        bytes.as_deref().map(Summary::parse).transpose()
    }

    pub(crate) fn verify(&self, summary: &Summary) -> Result<(), IndexError> {
        self.storage.verify(&summary.generation)
    }

    /// Starts a new lineage, with no documents.
    pub(crate) fn create(
        &self,
        in_service: Option<&Summary>,
        config: &Config,
    ) -> Result<Draft, IndexError> {
        let generation = self.storage.create(
            in_service.map(|summary| summary.generation.as_str()),
            &entry::columns(&config.collections),
        )?;
        let now = Timestamp::now();
        let summary = Summary {
            format: FORMAT,
            generation: generation.name.clone(),
            lineage: Some(generation.name.clone()),
            revision: 0,
            settings: String::new(),
            crawled_at: now,
            well_crawled_at: None,
            changed_at: Some(now),
            learned: Learned::default(),
            catalog: Catalog::default(),
            report: Report::default(),
            incident: None,
        };
        Ok(self.draft(summary, Some(generation)))
    }

    /// Starts a change to the documents of the index in service.
    pub(crate) fn amend(&self, in_service: &Summary, effort: Effort) -> Result<Draft, IndexError> {
        let generation = self.storage.amend(&in_service.generation, effort)?;
        let summary = Summary {
            generation: generation.name.clone(),
            changed_at: Some(Timestamp::now()),
            ..in_service.clone()
        };
        Ok(self.draft(summary, Some(generation)))
    }

    /// Starts a change to the summary alone.
    pub(crate) fn restate(&self, in_service: &Summary) -> Draft {
        self.draft(in_service.clone(), None)
    }

    fn draft(&self, mut summary: Summary, generation: Option<Generation>) -> Draft {
        summary.revision += 1;
        summary.settings.clone_from(&self.config.index_settings);
        let (name, writer) = generation
            .map(|generation| (generation.name, generation.writer))
            .unzip();
        Draft {
            generations: self.clone(),
            summary,
            writer,
            unpublished: Unpublished {
                storage: self.storage.clone(),
                generation: name,
            },
        }
    }
}

/// The next index. Dropping it removes it.
pub(crate) struct Draft {
    generations: Generations,
    /// The catalog is filled in when it is published.
    pub(crate) summary: Summary,
    // Keep this above `unpublished`: fields are dropped in order, and the writer must let go of
    // its files before they are removed.
    writer: Option<Box<dyn BackendWriter>>,
    unpublished: Unpublished,
}

/// Discards its generation when dropped, unless that was put in service.
struct Unpublished {
    storage: Arc<dyn GenerationStorage>,
    generation: Option<String>,
}

impl Drop for Unpublished {
    fn drop(&mut self) {
        if let Some(generation) = &self.generation {
            self.storage.discard(generation);
        }
    }
}

impl Draft {
    /// `None` if only the summary changes.
    pub(crate) fn writer(&mut self) -> Option<&mut dyn Writer> {
        Some(self.writer.as_deref_mut()?)
    }

    /// Puts the draft in service, if it holds exactly this many `documents`. `config` is the one
    /// that they were made with.
    pub(crate) fn publish(
        mut self,
        documents: usize,
        config: Arc<Config>,
    ) -> Result<Index, IndexError> {
        let storage = &self.generations.storage;
        let mut summary = self.summary.clone();
        let backend = match &mut self.writer {
            Some(writer) => writer.finish()?,
            None => storage.open(&summary.generation)?,
        };
        let held = backend.count(&Query::default())?;
        if held != documents {
            return Err(IndexError::Damaged(format!(
                "it holds {held} of the {documents} documents that were sent"
            )));
        }
        summary.catalog = Catalog::survey(&*backend, &config.collections)?;
        storage.put_in_service(
            &summary.generation,
            &serde_json::to_string_pretty(&summary)?,
        )?;
        self.unpublished.generation = None;
        Ok(Index {
            summary,
            config,
            is_unfinished: false,
            backend,
        })
    }
}
