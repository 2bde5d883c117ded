//! Reading what is stored with a document.
//!
//! That unpacks a whole block of documents, and smaller blocks would make the index a third larger.
//! So the rows that were read lately are kept: the first ones of a sorted list come up often.

use std::sync::Arc;

use quick_cache::Weighter;
use quick_cache::sync::Cache;
use tantivy::schema::Value as _;
use tantivy::{DocAddress, Searcher, TantivyDocument};

use super::STORED;

const CACHE_BYTES: u64 = 4 << 20;
/// How many rows the cache should expect to hold.
const CACHE_ENTRIES: usize = 1000;

#[derive(Clone)]
struct WeighByBytes;

impl Weighter<DocAddress, Arc<str>> for WeighByBytes {
    fn weight(&self, _: &DocAddress, row: &Arc<str>) -> u64 {
        row.len() as u64
    }
}

pub(super) struct StoredRows(Cache<DocAddress, Arc<str>, WeighByBytes>);

impl StoredRows {
    pub(super) fn new() -> Self {
        Self(Cache::with_weighter(
            CACHE_ENTRIES,
            CACHE_BYTES,
            WeighByBytes,
        ))
    }

    pub(super) fn get(
        &self,
        searcher: &Searcher,
        address: DocAddress,
    ) -> tantivy::Result<Option<String>> {
        if let Some(row) = self.0.get(&address) {
            return Ok(Some(row.to_string()));
        }
        let document: TantivyDocument = searcher.doc(address)?;
        let field = searcher.schema().get_field(STORED)?;
        let Some(row) = document.get_first(field).and_then(|value| value.as_str()) else {
            return Ok(None);
        };
        self.0.insert(address, row.into());
        Ok(Some(row.into()))
    }
}
