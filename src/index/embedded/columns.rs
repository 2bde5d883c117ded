//! The columns of one segment, kept from their first use on.
//!
//! Opening one reads a table that grows with the segment, and tantivy unpacks each number anew
//! whenever it is read. Together that was a third of the time of a list.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use tantivy::columnar::StrColumn;
use tantivy::{DocId, SegmentReader};

use super::{ORDER, number_field};

pub(super) struct Columns {
    pub(super) paths: Option<StrColumn>,
    numbers: Mutex<HashMap<String, Numbers>>,
}

/// By document, with NaN for one that has none. It is empty if none has.
#[derive(Clone, Default)]
pub(super) struct Numbers(Arc<[f64]>);

impl Columns {
    pub(super) fn of(segment: &SegmentReader) -> tantivy::Result<Self> {
        Ok(Self {
            paths: segment.fast_fields().str(ORDER)?,
            numbers: Mutex::default(),
        })
    }

    pub(super) fn numbers(&self, segment: &SegmentReader, name: &str) -> tantivy::Result<Numbers> {
        let mut known = self.numbers.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(numbers) = known.get(name) {
            return Ok(numbers.clone());
        }
        let numbers = Numbers::read(segment, name)?;
        known.insert(name.into(), numbers.clone());
        Ok(numbers)
    }
}

impl Numbers {
    fn read(segment: &SegmentReader, name: &str) -> tantivy::Result<Self> {
        let column = segment.fast_fields().column_opt(&number_field(name))?;
        let Some(column) = column.filter(|column| column.values.num_vals() > 0) else {
            return Ok(Self::default());
        };
        let numbers = (0..segment.max_doc()).map(|doc| column.first(doc).unwrap_or(f64::NAN));
        Ok(Self(numbers.collect()))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn of(&self, doc: DocId) -> Option<f64> {
        let number = self.0.get(doc as usize).copied();
        number.filter(|number| !number.is_nan())
    }
}
