//! Filling a tantivy index.

use std::path::{Path, PathBuf};

use tantivy::schema::{
    FAST, IndexRecordOption, STORED as KEPT, Schema, TextFieldIndexing, TextOptions,
};
use tantivy::{IndexWriter, TantivyDocument, TantivyError};

use super::{KEYS, ORDER, Reader, SPELLINGS, STORED, label_field, number_field};
use crate::index::IndexError;
use crate::index::query::{Backend, Columns, Document, TEXT_FIELDS, Writer};

const WRITER_MEMORY: usize = 48 << 20;

pub(super) struct Builder {
    folder: PathBuf,
    schema: Schema,
    writer: Option<IndexWriter>,
}

impl Builder {
    pub(super) fn create(folder: &Path, columns: &Columns) -> Result<Self, IndexError> {
        let indexed = |tokenizer: &str, record: IndexRecordOption| {
            let indexing = TextFieldIndexing::default()
                .set_tokenizer(tokenizer)
                .set_index_option(record);
            TextOptions::default().set_indexing_options(indexing.set_fieldnorms(record.has_freq()))
        };
        let mut schema = Schema::builder();
        for (name, _) in TEXT_FIELDS {
            schema.add_text_field(name, indexed("whitespace", IndexRecordOption::WithFreqs));
        }
        schema.add_text_field(SPELLINGS, indexed("whitespace", IndexRecordOption::Basic));
        schema.add_text_field(KEYS, indexed("raw", IndexRecordOption::Basic));
        schema.add_text_field(ORDER, FAST);
        schema.add_text_field(STORED, KEPT);
        for name in &columns.numbers {
            schema.add_f64_field(&number_field(name), FAST);
        }
        for name in &columns.labels {
            schema.add_text_field(&label_field(name), FAST);
        }
        let schema = schema.build();
        let writer = tantivy::Index::create_in_dir(folder, schema.clone())?
            .writer_with_num_threads(1, WRITER_MEMORY)?;
        Ok(Self {
            folder: folder.into(),
            schema,
            writer: Some(writer),
        })
    }

    fn take_writer(&mut self) -> Result<IndexWriter, TantivyError> {
        self.writer
            .take()
            .ok_or_else(|| TantivyError::InvalidArgument("the index is already finished".into()))
    }
}

impl Writer for Builder {
    fn add(&mut self, document: Document) -> Result<(), IndexError> {
        let mut entry = TantivyDocument::new();
        let texts = TEXT_FIELDS
            .iter()
            .map(|(name, _)| *name)
            .zip(&document.texts);
        let single = [
            (SPELLINGS, &document.spellings),
            (ORDER, &document.order),
            (STORED, &document.stored),
        ];
        for (name, text) in texts
            .chain(single)
            .chain(document.keys.iter().map(|key| (KEYS, key)))
        {
            entry.add_text(self.schema.get_field(name)?, text);
        }
        for (name, number) in &document.numbers {
            entry.add_f64(self.schema.get_field(&number_field(name))?, *number);
        }
        for (name, label) in &document.labels {
            entry.add_text(self.schema.get_field(&label_field(name))?, label);
        }
        let mut writer = self.take_writer()?;
        if let Err(stopped) = writer.add_document(entry) {
            // Only a commit tells why the writer stopped, such as a full disk.
            return Err(writer.commit().err().unwrap_or(stopped).into());
        }
        self.writer = Some(writer);
        Ok(())
    }

    fn finish(&mut self) -> Result<Box<dyn Backend>, IndexError> {
        let mut writer = self.take_writer()?;
        writer.commit()?;
        writer.wait_merging_threads()?;
        Ok(Box::new(Reader::open(&self.folder)?))
    }
}
