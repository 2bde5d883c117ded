//! The packed parts of a segment's documents.

use tantivy::columnar::Column;
use tantivy::{DocId, SegmentReader};

use super::PARTS;
use crate::index::parts::{Block, PartTest};
use crate::index::query::Condition;

/// Finds the part of each document that meets one condition.
pub(super) struct PartFinder {
    column: Option<Column<u64>>,
    test: PartTest,
    /// Those of the last document. It is kept to save allocating it for each.
    words: Vec<u64>,
}

impl PartFinder {
    pub(super) fn new(reader: &SegmentReader, condition: &Condition) -> tantivy::Result<Self> {
        Ok(Self {
            column: reader.fast_fields().column_opt(PARTS)?,
            test: PartTest::of(condition),
            words: Vec::new(),
        })
    }

    pub(super) fn first_of(&mut self, doc: DocId) -> Option<Block<'_>> {
        self.words.clear();
        self.words.extend(self.column.as_ref()?.values_for_doc(doc));
        let (_, part) = self.test.first_in(&self.words)?;
        Some(part)
    }
}
