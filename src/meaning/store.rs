//! The vectors of a site, in an SQLite file beside the store of its pages. Calls block.
//!
//! | Table | Holds |
//! |---|---|
//! | `models` | Each [`Model`] that has been met |
//! | `vectors` | A vector for each model and text, under a digest of the two |
//! | `unused` | Since when no chunk has had a vector |
//! | `pages` | The version of each page that is embedded |
//! | `chunks` | The places in those pages, each with its vector |
//! | `sent` | The chunks that a cluster may have |
//! | `summary` | The [`VectorSummary`] |
//!
//! The file has a lock of its own, so that embedding holds up no crawl. It has a plain journal and
//! no write-ahead log, so that replicas can read it from a folder that they cannot write to.

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, OptionalExtension as _, Row};

use super::MeaningError;
use crate::address::SitePath;
use crate::index::vectors::{Chunk, ChunkId, Spot, VECTORS_FORMAT, Vector, VectorSummary};

pub(super) const FILE: &str = "vectors.sqlite";
/// Long enough for a replica to read all the vectors of a large site.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const CHUNKS_AT_ONCE: u32 = 2000;

pub(super) const TABLES: &str = "
    CREATE TABLE models (id INTEGER PRIMARY KEY, model);
    CREATE TABLE vectors (id INTEGER PRIMARY KEY, key UNIQUE, vector);
    CREATE TABLE unused (vector INTEGER PRIMARY KEY, since);
    CREATE TABLE pages (path TEXT PRIMARY KEY, version) WITHOUT ROWID;
    CREATE TABLE chunks (
        id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT, anchor, start, language, vector INTEGER);
    CREATE INDEX chunks_by_path ON chunks (path);
    CREATE TABLE sent (chunk INTEGER PRIMARY KEY);
    CREATE TABLE summary (row INTEGER PRIMARY KEY, summary);";

/// Always has a transaction open, so all that is read is of one moment.
pub(super) struct Store(pub(super) Connection);

impl Store {
    pub(super) fn open(folder: &Path, flags: OpenFlags) -> Result<Self, MeaningError> {
        let connection = Connection::open_with_flags(folder.join(FILE), flags)?;
        connection.busy_timeout(LONGEST_WAIT)?;
        connection.execute_batch("BEGIN")?;
        Ok(Self(connection))
    }

    /// `None` if nothing has been written yet.
    pub(super) fn open_to_read(folder: &Path) -> Result<Option<Self>, MeaningError> {
        if !folder.join(FILE).exists() {
            return Ok(None);
        }
        let store = Self::open(folder, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        Ok(store.has_tables()?.then_some(store))
    }

    pub(super) fn has_tables(&self) -> Result<bool, MeaningError> {
        let format = self
            .0
            .pragma_query_value(None, "user_version", |row| row.get(0))?;
        if format > VECTORS_FORMAT {
            return Err(MeaningError::NewerFormat(format));
        }
        Ok(format > 0)
    }

    pub(super) fn summary(&self) -> Result<Option<VectorSummary>, MeaningError> {
        let text: Option<String> = self
            .0
            .query_row("SELECT summary FROM summary", [], |row| row.get(0))
            .optional()?;
        Ok(text.as_deref().map(serde_json::from_str).transpose()?)
    }

    /// The numbers that `query` selects.
    pub(super) fn ids(&self, query: &str) -> Result<Vec<ChunkId>, MeaningError> {
        let mut statement = self.0.prepare(query)?;
        let ids = statement.query_map([], |row| row.get(0).map(i64::cast_unsigned))?;
        Ok(ids.collect::<Result<_, _>>()?)
    }

    /// The next few chunks that were added after `last`, in order. Empty if there are no more.
    pub(super) fn chunks_after(&self, last: ChunkId) -> Result<Vec<Chunk>, MeaningError> {
        let mut statement = self.0.prepare_cached(
            "SELECT chunks.id, path, anchor, start, language, vectors.vector
             FROM chunks JOIN vectors ON vectors.id = chunks.vector
             WHERE chunks.id > ? ORDER BY chunks.id LIMIT ?",
        )?;
        let chunks = statement.query_map((last.cast_signed(), CHUNKS_AT_ONCE), to_chunk)?;
        Ok(chunks.collect::<Result<_, _>>()?)
    }
}

fn to_chunk(row: &Row<'_>) -> rusqlite::Result<Chunk> {
    Ok(Chunk {
        id: row.get::<_, i64>(0)?.cast_unsigned(),
        spot: Spot {
            path: SitePath::from_stored(row.get(1)?),
            anchor: row.get(2)?,
            start: row.get::<_, u32>(3)? as usize,
        },
        language: row.get(4)?,
        vector: Vector::from_bytes(&row.get::<_, Vec<u8>>(5)?),
    })
}
