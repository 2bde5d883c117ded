//! The large parts of records.

use super::{Store, StoreError};
use crate::ingest::record::{Content, Links, Packed, Record, Served};
use crate::page::Page;

impl Store {
    pub(in crate::ingest) fn page(&self, record: &Record) -> Result<Page, StoreError> {
        let json = self.part("SELECT page FROM contents WHERE row = ?", record)?;
        Ok(serde_json::from_slice(&json)?)
    }

    pub(in crate::ingest) fn served(&self, record: &Record) -> Result<Served, StoreError> {
        let bytes = self.part("SELECT served FROM contents WHERE row = ?", record)?;
        Ok(Served::from_bytes(bytes)?)
    }

    pub(in crate::ingest) fn links(&self, record: &Record) -> Result<Links, StoreError> {
        if record.outline().is_none() {
            return Ok(Links::default());
        }
        let lines =
            String::from_utf8(self.part("SELECT links FROM contents WHERE row = ?", record)?);
        lines
            .map(Links)
            .map_err(|error| StoreError::Damaged(error.to_string()))
    }

    fn part(&self, query: &str, record: &Record) -> Result<Vec<u8>, StoreError> {
        let mut statement = self.connection.prepare_cached(query)?;
        let packed = Packed(statement.query_row([record.content], |row| row.get(0))?);
        packed
            .unpack()
            .ok_or_else(|| StoreError::Damaged("a page is not as it was written".into()))
    }

    pub(super) fn insert_content(&self, content: &Content) -> Result<i64, StoreError> {
        let mut statement = self
            .connection
            .prepare_cached("INSERT INTO contents VALUES (NULL, ?, ?, ?)")?;
        Ok(statement.insert((&content.links.0, &content.page.0, &content.served.0))?)
    }

    pub(super) fn delete_content(&self, row: i64) -> Result<(), StoreError> {
        self.connection
            .prepare_cached("DELETE FROM contents WHERE row = ?")?
            .execute([row])?;
        Ok(())
    }
}
