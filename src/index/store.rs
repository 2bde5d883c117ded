//! Stored indexes. Each crawl fills a generation of its own, and one atomic step puts it in
//! service, so a crash or a full disk at any point leaves the last whole index as it was.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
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
/// A site's folder is named for the end of its address, and a digest of the whole.
const READABLE_NAME_CHARACTERS: usize = 40;
const NAME_DIGEST_BYTES: usize = 6;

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

    /// Starts an empty generation. May remove any but the one `in_service`.
    fn create(&self, in_service: Option<&str>, columns: &Columns)
    -> Result<Generation, IndexError>;

    fn put_in_service(&self, generation: &str, summary: &str) -> Result<(), IndexError>;

    /// Removes a generation that was never put in service, if it can.
    fn discard(&self, generation: &str);
}

pub(super) struct Generation {
    pub(super) name: String,
    pub(super) writer: Box<dyn Writer>,
}

/// The folder for the state of `site`, which is its origin or absolute path. `index.name` takes
/// its place where machines know one site under different addresses.
pub(crate) fn site_folder(config: &Config, site: &str) -> PathBuf {
    let state_dir = &config.server.state_dir;
    match &config.index.name {
        Some(name) => state_dir.join(name),
        None => state_dir.join(folder_name(site)),
    }
}

fn folder_name(site: &str) -> String {
    let last_part = site
        .trim_end_matches(['/', '\\'])
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or_default();
    let readable: String = last_part
        .chars()
        .map(|c| if c.is_ascii_alphanumeric() { c } else { '-' })
        .take(READABLE_NAME_CHARACTERS)
        .collect();
    let digest: String = Sha256::digest(site)
        .iter()
        .take(NAME_DIGEST_BYTES)
        .map(|byte| format!("{byte:02x}"))
        .collect();
    format!("{readable}-{digest}")
}

/// [`site_folder`], made if it is missing. A replica only reads, so it can do without.
pub(crate) fn create_site_folder(config: &Config, site: &str) -> Result<PathBuf, IndexError> {
    let state_dir = &config.server.state_dir;
    let folder = site_folder(config, site);
    if let Err(cause) = create_in_state_dir(state_dir, &folder)
        && !config.index.read_only
    {
        return Err(IndexError::Folder {
            path: state_dir.clone(),
            cause,
        });
    }
    Ok(folder)
}

/// Hides the state folder from Git only if it is new: one that was there may hold other files.
fn create_in_state_dir(state_dir: &Path, folder: &Path) -> io::Result<()> {
    let is_new = !state_dir.exists();
    fs::create_dir_all(folder)?;
    if is_new {
        fs::write(state_dir.join(".gitignore"), "*\n")?;
    }
    Ok(())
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
            Some(url) => {
                let site = folder.file_name().unwrap_or_default().to_string_lossy();
                Arc::new(Cluster::new(url, &config.index, &site))
            }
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
        let Some(summary) = self.summary(known)? else {
            return Ok(None);
        };
        if known == Some(&summary.generation) {
            return Ok(None);
        }
        // Refuse an index that was made with other settings: it may hold pages now excluded.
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
    // Keep this above `unpublished`: fields are dropped in order, and the writer must let go of
    // its files before they are removed.
    writer: Box<dyn Writer>,
    unpublished: Unpublished,
    _lock: File,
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
        let json = serde_json::to_string_pretty(&summary)?;
        self.store
            .storage
            .put_in_service(&summary.generation, &json)?;
        self.unpublished.generation = None;
        Ok(Index { summary, backend })
    }
}
