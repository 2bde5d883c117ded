//! Stored indexes. Each crawl fills a generation of its own, and one atomic step puts it in
//! service, so a crash or a full disk at any point leaves the last whole index as it was.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::embedded::Folders;
use super::opensearch::Cluster;
use super::query::{Backend, Columns, Document, Writer};
use super::{Catalog, Index, IndexError, Report, entry};
use crate::config::Config;

/// The form of [`Summary`], of the stored records, and of the terms and keys.
const FORMAT: u32 = 1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Summary {
    format: u32,
    pub(crate) generation: String,
    /// [`Config::index_settings`] at the time.
    settings: String,
    pub(crate) crawled_at: Timestamp,
    pub(crate) catalog: Catalog,
    pub(crate) report: Report,
}

/// Where a back end keeps its generations. Calls block.
pub(super) trait GenerationStorage: Send + Sync {
    /// The summary of the generation in service. May be `None` if that is the `known` one.
    fn summary(&self, known: Option<&str>) -> Result<Option<Vec<u8>>, IndexError>;

    fn open(&self, generation: &str) -> Result<Box<dyn Backend>, IndexError>;

    fn create(&self, in_service: Option<&str>, columns: &Columns)
    -> Result<Generation, IndexError>;

    fn put_in_service(&self, generation: &str, summary: &str) -> Result<(), IndexError>;

    fn discard(&self, generation: &str);
}

pub(super) struct Generation {
    pub(super) name: String,
    pub(super) writer: Box<dyn Writer>,
}

/// The folder for the state of `site`, which is its origin or absolute path. `index.name` takes
/// its place where machines know one site under different addresses.
pub(crate) fn site_folder(config: &Config, site: &str) -> PathBuf {
    let last_part = site
        .trim_end_matches(['/', '\\'])
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or_default();
    let readable: String = last_part
        .chars()
        .map(|c| if c.is_ascii_alphanumeric() { c } else { '-' })
        .take(40)
        .collect();
    let digest: String = Sha256::digest(site)
        .iter()
        .take(6)
        .map(|byte| format!("{byte:02x}"))
        .collect();
    config.server.state_dir.join(
        config
            .index
            .name
            .clone()
            .unwrap_or_else(|| format!("{readable}-{digest}")),
    )
}

/// [`site_folder`], made if it is missing. A replica can do without.
pub(crate) fn create_site_folder(config: &Config, site: &str) -> Result<PathBuf, IndexError> {
    let (state_dir, folder) = (&config.server.state_dir, site_folder(config, site));
    let is_new = !state_dir.exists();
    match fs::create_dir_all(&folder).and_then(|()| {
        if is_new {
            fs::write(state_dir.join(".gitignore"), "*\n")
        } else {
            Ok(())
        }
    }) {
        Err(cause) if !config.index.read_only => Err(IndexError::Folder {
            path: state_dir.clone(),
            cause,
        }),
        _ => Ok(folder),
    }
}

#[derive(Clone)]
pub(crate) struct Store {
    folder: PathBuf,
    config: Arc<Config>,
    storage: Arc<dyn GenerationStorage>,
}

impl Store {
    pub(crate) fn new(folder: PathBuf, config: Arc<Config>) -> Self {
        let storage: Arc<dyn GenerationStorage> = match &config.index.url {
            Some(url) => Arc::new(Cluster::new(
                url,
                &config.index,
                &folder.file_name().unwrap_or_default().to_string_lossy(),
            )),
            None => Arc::new(Folders(folder.clone())),
        };
        Self {
            folder,
            config,
            storage,
        }
    }

    fn failure(&self, cause: io::Error) -> IndexError {
        IndexError::Folder {
            path: self.folder.clone(),
            cause,
        }
    }

    /// The latest whole index, unless it is the `known` generation.
    pub(crate) fn open_unless(&self, known: Option<&str>) -> Result<Option<Index>, IndexError> {
        let Some(summary) = self
            .summary(known)?
            .filter(|summary| known != Some(&summary.generation))
        else {
            return Ok(None);
        };
        // It may hold pages that are now excluded.
        if summary.settings != self.config.index_settings {
            return Err(IndexError::OtherSettings);
        }
        Ok(Some(Index {
            backend: self.storage.open(&summary.generation)?,
            summary,
        }))
    }

    fn summary(&self, known: Option<&str>) -> Result<Option<Summary>, IndexError> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let Some(bytes) = self.storage.summary(known)? else {
            return Ok(None);
        };
        match serde_json::from_slice::<Versioned>(&bytes)?.format {
            FORMAT => Ok(Some(serde_json::from_slice(&bytes)?)),
            other => Err(IndexError::NewerFormat(other)),
        }
    }

    /// Starts the next index.
    pub(crate) fn draft(&self) -> Result<Draft, IndexError> {
        let lock = fs::create_dir_all(&self.folder)
            .and_then(|()| File::create(self.folder.join("lock")))
            .map_err(|cause| self.failure(cause))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => IndexError::Busy,
            TryLockError::Error(cause) => self.failure(cause),
        })?;
        let in_service = match self.summary(None) {
            Err(IndexError::Damaged(_)) => None,
            summary => summary?.map(|summary| summary.generation),
        };
        let Generation { name, writer } = self.storage.create(
            in_service.as_deref(),
            &entry::columns(&self.config.collections),
        )?;
        let unpublished = Unpublished {
            storage: self.storage.clone(),
            generation: Some(name),
        };
        Ok(Draft {
            store: self.clone(),
            started_at: Timestamp::now(),
            writer,
            unpublished,
            _lock: lock,
        })
    }
}

/// An index in the making. Dropping it removes it.
pub(crate) struct Draft {
    store: Store,
    started_at: Timestamp,
    // Declared, and so dropped, before the generation that it writes in.
    writer: Box<dyn Writer>,
    unpublished: Unpublished,
    _lock: File,
}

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
    pub(crate) fn add(&mut self, document: Document) -> Result<(), IndexError> {
        self.writer.add(document)
    }

    /// A nameless file for what the crawl cannot decide until it ends.
    pub(crate) fn scratch_file(&self) -> Result<File, IndexError> {
        tempfile::tempfile_in(&self.store.folder).map_err(|cause| self.failure(cause))
    }

    pub(crate) fn failure(&self, cause: io::Error) -> IndexError {
        self.store.failure(cause)
    }

    pub(crate) fn publish(mut self, report: Report) -> Result<Index, IndexError> {
        let backend = self.writer.finish()?;
        let summary = Summary {
            format: FORMAT,
            generation: self.unpublished.generation.clone().unwrap_or_default(),
            settings: self.store.config.index_settings.clone(),
            crawled_at: self.started_at,
            catalog: Catalog::survey(&*backend, &self.store.config.collections)?,
            report,
        };
        self.store.storage.put_in_service(
            &summary.generation,
            &serde_json::to_string_pretty(&summary)?,
        )?;
        self.unpublished.generation = None;
        Ok(Index { summary, backend })
    }
}
