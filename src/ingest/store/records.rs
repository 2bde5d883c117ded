//! The records in service, and those that a crawl has staged.

use super::{Store, StoreError};
use crate::address::SitePath;
use crate::ingest::record::{Content, Record};

pub(super) struct Row {
    number: i64,
    record: Record,
}

impl Store {
    pub(super) fn load_records(&mut self) -> Result<(), StoreError> {
        let mut statement = self.connection.prepare("SELECT * FROM records")?;
        let mut rows = statement.query([])?;
        let mut in_service = Vec::new();
        let mut staged = Vec::new();
        while let Some(row) = rows.next()? {
            let (number, is_staged, path, json): (i64, bool, String, String) = row.try_into()?;
            let record = serde_json::from_str(&json)?;
            let list = if is_staged {
                &mut staged
            } else {
                &mut in_service
            };
            list.push((SitePath::from_stored(path), Row { number, record }));
        }
        self.memory.in_service = in_service.into_iter().collect();
        self.memory.staged = staged.into_iter().collect();
        Ok(())
    }

    /// The number of records in service.
    pub(in crate::ingest) fn len(&self) -> usize {
        self.memory.in_service.len()
    }

    pub(in crate::ingest) fn staged_len(&self) -> usize {
        self.memory.staged.len()
    }

    pub(in crate::ingest) fn record(&self, path: &SitePath) -> Option<&Record> {
        Some(&self.memory.in_service.get(path)?.record)
    }

    pub(in crate::ingest) fn staged(&self, path: &SitePath) -> Option<&Record> {
        Some(&self.memory.staged.get(path)?.record)
    }

    /// What the crawl under way takes the address to have.
    pub(in crate::ingest) fn latest(&self, path: &SitePath) -> Option<&Record> {
        self.staged(path).or_else(|| self.record(path))
    }

    /// The records in service, in the order of their paths.
    pub(in crate::ingest) fn records(&self) -> impl Iterator<Item = (&SitePath, &Record)> {
        self.memory
            .in_service
            .iter()
            .map(|(path, row)| (path, &row.record))
    }

    pub(in crate::ingest) fn staged_records(&self) -> impl Iterator<Item = (&SitePath, &Record)> {
        self.memory
            .staged
            .iter()
            .map(|(path, row)| (path, &row.record))
    }

    /// Puts a record in service, in place of all others for its path. Without `content`, it keeps
    /// the one that it names.
    pub(in crate::ingest) fn put(
        &mut self,
        path: &SitePath,
        record: Record,
        content: Option<Content>,
    ) -> Result<(), StoreError> {
        let row = self.insert(path, record, content, false)?;
        let staged = self.memory.staged.remove(path);
        let replaced = self.memory.in_service.insert(path.clone(), row);
        self.delete(path, staged)?;
        self.delete(path, replaced)
    }

    pub(in crate::ingest) fn stage(
        &mut self,
        path: &SitePath,
        record: Record,
        content: Option<Content>,
    ) -> Result<(), StoreError> {
        let row = self.insert(path, record, content, true)?;
        let replaced = self.memory.staged.insert(path.clone(), row);
        self.delete(path, replaced)
    }

    /// Removes the records of `path`, staged or not.
    pub(in crate::ingest) fn forget(&mut self, path: &SitePath) -> Result<(), StoreError> {
        let staged = self.memory.staged.remove(path);
        let in_service = self.memory.in_service.remove(path);
        self.delete(path, staged)?;
        self.delete(path, in_service)
    }

    pub(in crate::ingest) fn discard_staged(&mut self) -> Result<(), StoreError> {
        self.notes.began_at = None;
        for (path, row) in std::mem::take(&mut self.memory.staged) {
            self.delete(&path, Some(row))?;
        }
        Ok(())
    }

    pub(in crate::ingest) fn put_staged_in_service(&mut self) -> Result<(), StoreError> {
        self.notes.began_at = None;
        for (path, row) in std::mem::take(&mut self.memory.staged) {
            let replaced = self.memory.in_service.insert(path.clone(), row);
            self.delete(&path, replaced)?;
        }
        self.connection
            .execute("UPDATE records SET is_staged = 0 WHERE is_staged", [])?;
        Ok(())
    }

    fn insert(
        &self,
        path: &SitePath,
        mut record: Record,
        content: Option<Content>,
        is_staged: bool,
    ) -> Result<Row, StoreError> {
        if let Some(content) = content {
            record.content = Some(self.insert_content(&content)?);
        }
        let number = self
            .connection
            .prepare_cached("INSERT INTO records VALUES (NULL, ?, ?, ?)")?
            .insert((is_staged, path.as_str(), serde_json::to_string(&record)?))?;
        Ok(Row { number, record })
    }

    /// Deletes a row that is no longer in memory, and its content unless another record shares it.
    fn delete(&self, path: &SitePath, row: Option<Row>) -> Result<(), StoreError> {
        let Some(Row { number, record }) = row else {
            return Ok(());
        };
        self.connection
            .prepare_cached("DELETE FROM records WHERE row = ?")?
            .execute([number])?;
        let mut others = self.record(path).into_iter().chain(self.staged(path));
        if let Some(content) = record.content
            && !others.any(|other| other.content == record.content)
        {
            self.delete_content(content)?;
        }
        Ok(())
    }
}
