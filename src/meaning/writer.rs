//! Changing the stored vectors. Calls block.

use std::fs::File;
use std::path::Path;

use foldhash::HashMap;
use jiff::{SignedDuration, Timestamp};
use rusqlite::{OpenFlags, OptionalExtension as _};
use sha2::{Digest as _, Sha256};

use super::chunks::ChunkText;
use super::store::{FILE, Store, TABLES};
use super::{MeaningError, fingerprint};
use crate::address::SitePath;
use crate::index::vectors::{Model, VECTORS_FORMAT, Vector, VectorSummary};
use crate::sqlite;

const LOCK_FILE: &str = "vectors.lock";
const KEY_BYTES: usize = 16;
/// Stands for a page's version, and equals that of no page.
const UNFINISHED: u64 = 0;
/// Long enough for a page that was taken down by mistake to come back, or a trial of another model
/// to end, with nothing to embed again.
const UNUSED_ARE_KEPT: SignedDuration = SignedDuration::from_hours(7 * 24);

/// Dropping it undoes what is not saved.
pub(super) struct Writer {
    // Keep this above the lock: fields are dropped in order.
    pub(super) store: Store,
    pub(super) summary: VectorSummary,
    _lock: File,
}

impl Writer {
    /// Opens the vectors for the model of this `name` and `fingerprint`. The pages that another
    /// model has embedded are forgotten, but not their vectors.
    pub(super) fn open(
        folder: &Path,
        lock: File,
        name: &str,
        fingerprint: Vector,
    ) -> Result<Self, MeaningError> {
        let store = Store::open(folder, OpenFlags::default())?;
        if !store.has_tables()? {
            store.0.execute_batch(TABLES)?;
            store
                .0
                .pragma_update(None, "user_version", VECTORS_FORMAT)?;
        }
        let model = find_or_add_model(&store, name, fingerprint)?;
        let summary = match store.summary()? {
            Some(summary) if summary.model.id == model.id => summary,
            other => {
                store
                    .0
                    .execute_batch("DELETE FROM pages; DELETE FROM chunks")?;
                VectorSummary {
                    revision: other.map_or(0, |summary| summary.revision),
                    ..VectorSummary::empty(model)
                }
            }
        };
        Ok(Self {
            store,
            summary,
            _lock: lock,
        })
    }

    /// Removes a damaged file, so that the next writer starts empty.
    pub(super) fn remove(folder: &Path) -> Result<(), MeaningError> {
        let _lock = lock(folder)?;
        Ok(sqlite::remove(folder, FILE)?)
    }

    /// Makes all changes so far last, together.
    pub(super) fn save(&mut self) -> Result<(), MeaningError> {
        self.summary.revision += 1;
        let summary = serde_json::to_string(&self.summary)?;
        self.execute("REPLACE INTO summary VALUES (1, ?)", [summary])?;
        Ok(self.store.0.execute_batch("COMMIT; BEGIN")?)
    }

    /// The version of each page that is embedded.
    pub(super) fn pages(&self) -> Result<HashMap<SitePath, u64>, MeaningError> {
        let mut statement = self.store.0.prepare("SELECT path, version FROM pages")?;
        let mut pages = HashMap::default();
        for row in statement.query_map([], |row| <(String, i64)>::try_from(row))? {
            let (path, version) = row?;
            pages.insert(SitePath::from_stored(path), version.cast_unsigned());
        }
        Ok(pages)
    }

    pub(super) fn vector(&self, text: &str) -> Result<Option<Vector>, MeaningError> {
        let bytes: Option<Vec<u8>> = self
            .store
            .0
            .prepare_cached("SELECT vector FROM vectors WHERE key = ?")?
            .query_row([self.key(text)], |row| row.get(0))
            .optional()?;
        Ok(bytes.as_deref().map(Vector::from_bytes))
    }

    /// A blank is kept as no bytes, so that its text is not sent again and no chunk gets it.
    pub(super) fn put_vector(&self, text: &str, vector: &Vector) -> Result<(), MeaningError> {
        let bytes = if vector.is_blank() {
            Vec::new()
        } else {
            vector.to_bytes()
        };
        let row = (self.key(text), bytes);
        self.execute("INSERT OR IGNORE INTO vectors VALUES (NULL, ?, ?)", row)?;
        Ok(())
    }

    /// A page with a text that has no vector, not even a blank, is tried again by the next pass.
    pub(super) fn put_page(&mut self, page: &DividedPage<'_>) -> Result<(), MeaningError> {
        self.remove_page(page.path)?;
        let path = page.path.as_str();
        let mut version = page.version;
        for chunk in &page.chunks {
            if self.vector(&chunk.text)?.is_none() {
                version = UNFINISHED;
            }
        }
        self.summary.pages += self.execute(
            "INSERT INTO pages VALUES (?, ?)",
            (path, version.cast_signed()),
        )?;
        for ChunkText { spot, text } in &page.chunks {
            let added = self.execute(
                "INSERT INTO chunks SELECT NULL, ?, ?, ?, ?, id FROM vectors
                 WHERE key = ? AND length(vector) > 0",
                (
                    path,
                    &spot.anchor,
                    spot.start as i64,
                    &page.language,
                    self.key(text),
                ),
            )?;
            if added > 0 {
                self.summary.last_chunk = self.store.0.last_insert_rowid().cast_unsigned();
            }
        }
        Ok(())
    }

    pub(super) fn remove_page(&mut self, path: &SitePath) -> Result<(), MeaningError> {
        self.execute("DELETE FROM chunks WHERE path = ?", [path.as_str()])?;
        let removed = self.execute("DELETE FROM pages WHERE path = ?", [path.as_str()])?;
        self.summary.pages = self.summary.pages.saturating_sub(removed);
        Ok(())
    }

    /// Notes which vectors no chunk has, and drops those that none has had for long.
    pub(super) fn drop_unused(&self, now: Timestamp) -> Result<(), MeaningError> {
        let too_old = [(now - UNUSED_ARE_KEPT).as_second()];
        self.execute(
            "DELETE FROM unused WHERE vector IN (SELECT vector FROM chunks)",
            [],
        )?;
        self.execute(
            "INSERT OR IGNORE INTO unused
             SELECT id, ? FROM vectors WHERE id NOT IN (SELECT vector FROM chunks)",
            [now.as_second()],
        )?;
        self.execute(
            "DELETE FROM vectors WHERE id IN (SELECT vector FROM unused WHERE since < ?)",
            too_old,
        )?;
        self.execute("DELETE FROM unused WHERE since < ?", too_old)?;
        Ok(())
    }

    pub(super) fn execute(
        &self,
        statement: &str,
        values: impl rusqlite::Params,
    ) -> Result<usize, MeaningError> {
        Ok(self.store.0.prepare_cached(statement)?.execute(values)?)
    }

    fn key(&self, text: &str) -> Vec<u8> {
        let model = self.summary.model.id.to_le_bytes();
        Sha256::new_with_prefix(model).chain_update(text).finalize()[..KEY_BYTES].to_vec()
    }
}

pub(super) struct DividedPage<'a> {
    pub(super) path: &'a SitePath,
    pub(super) version: u64,
    pub(super) language: String,
    pub(super) chunks: Vec<ChunkText>,
}

pub(super) fn lock(folder: &Path) -> Result<File, MeaningError> {
    sqlite::lock(folder, LOCK_FILE)?.ok_or(MeaningError::Busy)
}

fn find_or_add_model(
    store: &Store,
    name: &str,
    fingerprint: Vector,
) -> Result<Model, MeaningError> {
    let mut statement = store.0.prepare("SELECT model FROM models ORDER BY id")?;
    for stored in statement.query_map([], |row| row.get::<_, String>(0))? {
        let model = serde_json::from_str(&stored?)?;
        if fingerprint::is_of(&model, name, &fingerprint) {
            return Ok(model);
        }
    }
    let model = Model {
        id: Timestamp::now().as_microsecond(),
        name: name.into(),
        fingerprint,
    };
    let row = (model.id, serde_json::to_string(&model)?);
    store.0.execute("INSERT INTO models VALUES (?, ?)", row)?;
    Ok(model)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::index::vectors::Spot;

    #[test]
    fn a_vector_is_dropped_once_no_chunk_has_had_it_for_a_week() {
        let folder = tempfile::tempdir().unwrap();
        let vector = Vector::new(vec![1.0, 0.0]);
        let lock = lock(folder.path()).unwrap();
        let mut writer = Writer::open(folder.path(), lock, "invented", vector.clone()).unwrap();
        let path = SitePath::parse("/kiln").unwrap();
        let spot = Spot {
            path: path.clone(),
            anchor: None,
            start: 0,
        };
        let text = "used".to_owned();
        writer.put_vector(&text, &vector).unwrap();
        writer.put_vector("unused", &vector).unwrap();
        let start = Timestamp::now();
        writer.drop_unused(start).unwrap();
        let page = DividedPage {
            path: &path,
            version: 1,
            language: String::new(),
            chunks: vec![ChunkText { spot, text }],
        };
        writer.put_page(&page).unwrap();

        writer.drop_unused(start + UNUSED_ARE_KEPT / 2).unwrap();
        assert_eq!(writer.vector("unused").unwrap(), Some(vector.clone()));
        writer.drop_unused(start + UNUSED_ARE_KEPT * 2).unwrap();
        assert_eq!(writer.vector("unused").unwrap(), None);
        assert_eq!(writer.vector("used").unwrap(), Some(vector));
    }
}
