//! The parts of a collection's documents, as an inverted index of their own.
//! `web/src/static/index-reader.ts` reads it.

use super::inverted_index::InvertedIndex;
use super::table::Table;
use crate::config::Collection;
use crate::export::ExportError;
use crate::index::Document;
use crate::index::entry::{ItemRow, variants_as_parts};
use crate::index::parts::Parts;

#[derive(Default)]
pub(super) struct PartsIndex {
    inverted: InvertedIndex,
    /// By document, the number after that of its last part.
    ends: Vec<usize>,
}

impl PartsIndex {
    /// Takes the parts of the next document.
    pub(super) fn add(&mut self, Parts { shared, each }: Parts) {
        for part in each {
            self.inverted.add(&Document {
                keys: [shared.clone(), part.keys].concat(),
                numbers: part.numbers,
                ..Document::default()
            });
        }
        self.ends.push(self.inverted.count);
    }

    /// `rows` are by document. Each variant gets its finished row, so that the browser needs no
    /// rule for making one.
    pub(super) fn write(
        &self,
        collection: &Collection,
        rows: &[ItemRow],
        table: &mut Table,
    ) -> Result<(), ExportError> {
        let name = format!("{}/parts", collection.name);
        self.inverted.write(&name, &[], table)?;
        table.insert(format!("{name}/ends"), &self.ends)?;
        for (number, ItemRow { path, item, .. }) in rows.iter().enumerate() {
            let rows: Vec<_> = variants_as_parts(item)
                .into_iter()
                .map(|variant| item.to_row(collection, path.as_str(), Some(variant)))
                .collect();
            if !rows.is_empty() {
                table.insert(format!("{name}/rows/{number}"), &rows)?;
            }
        }
        Ok(())
    }
}
