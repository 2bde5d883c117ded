//! The durable store: one record for each address, in an SQLite file. Calls block.
//!
//! | Table | Holds |
//! |---|---|
//! | `records` | Each address's [`Record`]: the one in service, and any that a crawl has staged |
//! | `contents` | The large parts of those records |
//! | `documents` | A digest of each document in the index, to tell what has changed |
//! | `published` | Which index that is |
//! | `notes` | The [`Notes`] on the site as a whole |
//!
//! A crawl only stages records. They replace those in service in one transaction, once the crawl
//! has ended and been judged, so a bad crawl leaves no trace and a stopped one can resume.

mod contents;
mod documents;
mod error;
mod notes;
mod records;

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use foldhash::HashMap;
use rusqlite::{Connection, OptionalExtension as _};

use crate::address::SitePath;
use crate::index::DocumentId;
use crate::ingest::learning::Studies;
use crate::sqlite;
pub(crate) use error::StoreError;
pub(super) use notes::Notes;
use records::Row;

/// The form of the tables, of [`Record`] and of [`Notes`].
const FORMAT: u32 = 1;
const FILE: &str = "store.sqlite";

/// Only the holder of the lock opens the file, so SQLite needs no shared memory, which network
/// volumes lack. A crash of the machine may undo the last commits, but cannot damage the file.
const SETTINGS: &str = "
    PRAGMA page_size = 16384;
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    PRAGMA cache_size = -8000;";
const TABLES: &str = "
    CREATE TABLE records (row INTEGER PRIMARY KEY, is_staged, path, record);
    CREATE TABLE contents (row INTEGER PRIMARY KEY, links, page, served);
    CREATE TABLE documents (id INTEGER PRIMARY KEY, digest);
    CREATE TABLE published (row INTEGER PRIMARY KEY, lineage, revision);
    CREATE TABLE notes (row INTEGER PRIMARY KEY, opened_at, notes);";

/// Holds the site's lock, and always has a transaction open. Dropping it undoes what is not saved.
pub(super) struct Store {
    connection: Connection,
    memory: Memory,
    pub(super) notes: Notes,
    _lock: File,
}

/// The small parts of the store. They outlive it, so that the next job need not read them again.
#[derive(Default)]
pub(super) struct Memory {
    /// Tells whether another process has had the store since.
    opened_at: i64,
    in_service: BTreeMap<SitePath, Row>,
    staged: BTreeMap<SitePath, Row>,
    documents: HashMap<DocumentId, u64>,
    /// Never stored: they are made again from the records.
    studies: Studies,
}

impl Store {
    pub(super) fn open(folder: &Path, remembered: &mut Option<Memory>) -> Result<Self, StoreError> {
        let lock = lock(folder)?;
        let connection = Connection::open(folder.join(FILE))?;
        connection.execute_batch(SETTINGS)?;
        connection.execute_batch("BEGIN")?;
        match connection.pragma_query_value(None, "user_version", |row| row.get(0))? {
            0 => {
                connection.execute_batch(TABLES)?;
                connection.pragma_update(None, "user_version", FORMAT)?;
            }
            FORMAT => {}
            newer => return Err(StoreError::NewerFormat(newer)),
        }

        let stored: Option<(i64, String)> = connection
            .query_row("SELECT opened_at, notes FROM notes", [], |row| {
                row.try_into()
            })
            .optional()?;
        let (opened_at, notes) = match stored {
            Some((opened_at, notes)) => (opened_at, serde_json::from_str(&notes)?),
            None => (0, Notes::default()),
        };
        let mut store = Self {
            connection,
            memory: Memory::default(),
            notes,
            _lock: lock,
        };
        match remembered.take() {
            Some(memory) if memory.opened_at == opened_at => store.memory = memory,
            _ => {
                store.load_records()?;
                store.load_documents()?;
            }
        }
        store.memory.opened_at = jiff::Timestamp::now().as_microsecond();
        Ok(store)
    }

    /// Removes a damaged store, so that the next one starts empty.
    pub(super) fn remove(folder: &Path) -> Result<(), StoreError> {
        let _lock = lock(folder)?;
        Ok(sqlite::remove(folder, FILE)?)
    }

    pub(super) fn studies(&self) -> &Studies {
        &self.memory.studies
    }

    pub(super) fn studies_mut(&mut self) -> &mut Studies {
        &mut self.memory.studies
    }

    /// Makes all changes so far last, together.
    pub(super) fn save(&self) -> Result<(), StoreError> {
        self.connection
            .prepare_cached("REPLACE INTO notes VALUES (1, ?, ?)")?
            .execute((self.memory.opened_at, serde_json::to_string(&self.notes)?))?;
        Ok(self.connection.execute_batch("COMMIT; BEGIN")?)
    }

    pub(super) fn close(self) -> Result<Memory, StoreError> {
        self.save()?;
        let Self {
            connection,
            memory,
            _lock,
            ..
        } = self;
        // Close the file before the lock is let go.
        drop(connection);
        Ok(memory)
    }
}

fn lock(folder: &Path) -> Result<File, StoreError> {
    sqlite::lock(folder, "lock")?.ok_or(StoreError::Busy)
}
