//! A digest of each document that the index holds.
//!
//! The index and the store cannot change in one step. So documents are marked as in doubt before
//! they are sent, and confirmed afterwards. Whatever a crash leaves in doubt is sent again.

use foldhash::HashMap;
use rusqlite::OptionalExtension as _;

use super::{Store, StoreError};
use crate::index::{DocumentId, Summary};

/// Stands for a digest, and equals that of no document.
const IN_DOUBT: u64 = 0;

impl Store {
    pub(super) fn load_documents(&mut self) -> Result<(), StoreError> {
        let mut statement = self
            .connection
            .prepare("SELECT id, digest FROM documents")?;
        for row in statement.query_map([], |row| <(i64, i64)>::try_from(row))? {
            let (id, digest) = row?;
            self.memory
                .documents
                .insert(id.cast_unsigned(), digest.cast_unsigned());
        }
        Ok(())
    }

    pub(in crate::ingest) fn documents(&self) -> &HashMap<DocumentId, u64> {
        &self.memory.documents
    }

    /// Whether the digests are those of this index. The revision that is noted is the last that
    /// was attempted, so the one before it may still be in service.
    pub(in crate::ingest) fn knows(&self, index: &Summary) -> Result<bool, StoreError> {
        let noted: Option<(Option<String>, i64)> = self
            .connection
            .query_row("SELECT lineage, revision FROM published", [], |row| {
                row.try_into()
            })
            .optional()?;
        Ok(noted.is_some_and(|(lineage, revision)| {
            let attempts_since = revision.cast_unsigned().checked_sub(index.revision);
            lineage == index.lineage && matches!(attempts_since, Some(0 | 1))
        }))
    }

    /// Call this before they are sent, for the index's next `revision`.
    pub(in crate::ingest) fn doubt_documents(
        &self,
        ids: impl Iterator<Item = DocumentId>,
        revision: u64,
    ) -> Result<(), StoreError> {
        for id in ids {
            self.write_document(id, IN_DOUBT)?;
        }
        self.connection.execute(
            "UPDATE published SET revision = ?",
            [revision.cast_signed()],
        )?;
        self.save()
    }

    pub(in crate::ingest) fn confirm_documents(
        &mut self,
        mut put: Vec<(DocumentId, u64)>,
        deleted: &[DocumentId],
        index: &Summary,
    ) -> Result<(), StoreError> {
        let published = (&index.lineage, index.revision.cast_signed());
        self.connection
            .execute("REPLACE INTO published VALUES (1, ?, ?)", published)?;
        // Write in the table's order, which is several times as fast.
        put.sort_unstable_by_key(|(id, _)| id.cast_signed());
        for (id, digest) in put {
            self.write_document(id, digest)?;
            self.memory.documents.insert(id, digest);
        }
        for id in deleted {
            let mut statement = self
                .connection
                .prepare_cached("DELETE FROM documents WHERE id = ?")?;
            statement.execute([id.cast_signed()])?;
            self.memory.documents.remove(id);
        }
        Ok(())
    }

    /// The index then has to be made anew.
    pub(in crate::ingest) fn forget_documents(&mut self) -> Result<(), StoreError> {
        self.connection
            .execute_batch("DELETE FROM documents; DELETE FROM published")?;
        self.memory.documents.clear();
        Ok(())
    }

    fn write_document(&self, id: DocumentId, digest: u64) -> Result<(), StoreError> {
        let mut statement = self
            .connection
            .prepare_cached("REPLACE INTO documents VALUES (?, ?)")?;
        statement.execute((id.cast_signed(), digest.cast_signed()))?;
        Ok(())
    }
}
