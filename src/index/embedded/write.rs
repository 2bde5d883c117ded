//! Filling a tantivy index.

use std::path::{Path, PathBuf};

use tantivy::schema::{FAST, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::{IndexWriter, TantivyDocument, TantivyError};

use super::{KEYS, ORDER, Reader, SPELLINGS, STORED, label_field, number_field};
use crate::index::IndexError;
use crate::index::query::{Backend, Columns, Document, TEXT_FIELDS, Writer};

const WRITER_MEMORY: usize = 48 << 20;

pub(super) struct Builder {
    folder: PathBuf,
    schema: Schema,
    /// `None` once the index is finished, or has failed.
    writer: Option<IndexWriter>,
}

impl Builder {
    pub(super) fn create(folder: &Path, columns: &Columns) -> Result<Self, IndexError> {
        let schema = schema(columns);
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

fn schema(columns: &Columns) -> Schema {
    let mut schema = Schema::builder();
    for (name, _) in TEXT_FIELDS {
        schema.add_text_field(name, indexed("whitespace", IndexRecordOption::WithFreqs));
    }
    schema.add_text_field(SPELLINGS, indexed("whitespace", IndexRecordOption::Basic));
    schema.add_text_field(KEYS, indexed("raw", IndexRecordOption::Basic));
    schema.add_text_field(ORDER, FAST);
    schema.add_text_field(STORED, tantivy::schema::STORED);
    for name in &columns.numbers {
        schema.add_f64_field(&number_field(name), FAST);
    }
    for name in &columns.labels {
        schema.add_text_field(&label_field(name), FAST);
    }
    schema.build()
}

/// Keeps the lengths of texts only beside their terms' frequencies: only scoring needs either.
fn indexed(tokenizer: &str, record: IndexRecordOption) -> TextOptions {
    let indexing = TextFieldIndexing::default()
        .set_tokenizer(tokenizer)
        .set_index_option(record)
        .set_fieldnorms(record.has_freq());
    TextOptions::default().set_indexing_options(indexing)
}

fn translate(document: &Document, schema: &Schema) -> tantivy::Result<TantivyDocument> {
    let mut entry = TantivyDocument::new();
    for ((name, _), terms) in TEXT_FIELDS.iter().zip(&document.texts) {
        entry.add_text(schema.get_field(name)?, terms);
    }
    entry.add_text(schema.get_field(SPELLINGS)?, &document.spellings);
    entry.add_text(schema.get_field(ORDER)?, &document.order);
    entry.add_text(schema.get_field(STORED)?, &document.stored);
    let keys_field = schema.get_field(KEYS)?;
    for key in &document.keys {
        entry.add_text(keys_field, key);
    }
    for (name, number) in &document.numbers {
        entry.add_f64(schema.get_field(&number_field(name))?, *number);
    }
    for (name, label) in &document.labels {
        entry.add_text(schema.get_field(&label_field(name))?, label);
    }
    Ok(entry)
}

impl Writer for Builder {
    fn add(&mut self, document: Document) -> Result<(), IndexError> {
        let entry = translate(&document, &self.schema)?;
        let mut writer = self.take_writer()?;
        if let Err(stopped) = writer.add_document(entry) {
            // Try a commit for its error: only that tells the cause, such as a full disk.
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
