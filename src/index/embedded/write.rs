//! Filling and changing a tantivy index.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tantivy::indexer::LogMergePolicy;
use tantivy::schema::{FAST, INDEXED, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::{IndexWriter, TantivyDocument, TantivyError, Term};

use super::tokenizer::WordingTokenizer;
use super::{
    ID, KEYS, ORDER, PARTS, Reader, SPELLINGS, STORED, WORDING, label_field, length_field,
    number_field,
};
use crate::index::query::{
    Backend, BackendWriter, Columns, Document, DocumentId, Effort, TEXT_FIELDS, Writer,
};
use crate::index::{IndexError, wording};

const WRITER_MEMORY: usize = 48 << 20;
/// Segments up to this size are merged among themselves, and not into larger ones.
const SMALLEST_LAYER: u32 = 50;
/// A quick change merges no segment with more documents than this.
const LARGEST_QUICK_MERGE: usize = 500;
/// A segment is rewritten once this share of it is deleted.
const MOST_DELETED: f32 = 0.3;

pub(super) struct Builder {
    folder: PathBuf,
    schema: Schema,
    /// An index that starts empty has nothing to replace.
    is_new: bool,
    /// `None` once the index is finished, or has failed.
    writer: Option<IndexWriter>,
}

impl Builder {
    pub(super) fn create(folder: &Path, columns: &Columns) -> Result<Self, IndexError> {
        let index = tantivy::Index::create_in_dir(folder, schema(columns))?;
        Ok(Self {
            folder: folder.into(),
            schema: index.schema(),
            is_new: true,
            writer: Some(writer_of(&index)?),
        })
    }

    pub(super) fn open(folder: &Path, effort: Effort) -> Result<Self, IndexError> {
        let index = tantivy::Index::open_in_dir(folder)?;
        let writer = writer_of(&index)?;
        let mut policy = LogMergePolicy::default();
        policy.set_min_layer_size(SMALLEST_LAYER);
        policy.set_del_docs_ratio_before_merge(MOST_DELETED);
        if effort == Effort::Quick {
            policy.set_max_docs_before_merge(LARGEST_QUICK_MERGE);
        }
        writer.set_merge_policy(Box::new(policy));
        Ok(Self {
            folder: folder.into(),
            schema: index.schema(),
            is_new: false,
            writer: Some(writer),
        })
    }

    fn take_writer(&mut self) -> Result<IndexWriter, TantivyError> {
        self.writer
            .take()
            .ok_or_else(|| TantivyError::InvalidArgument("the index is already finished".into()))
    }
}

fn writer_of(index: &tantivy::Index) -> tantivy::Result<IndexWriter> {
    index
        .tokenizers()
        .register(WORDING, WordingTokenizer::default());
    index.writer_with_num_threads(1, WRITER_MEMORY)
}

fn schema(columns: &Columns) -> Schema {
    let mut schema = Schema::builder();
    for (name, _) in TEXT_FIELDS {
        schema.add_text_field(name, indexed("whitespace", IndexRecordOption::WithFreqs));
        schema.add_u64_field(&length_field(name), FAST);
    }
    schema.add_text_field(
        WORDING,
        indexed(WORDING, IndexRecordOption::WithFreqsAndPositions),
    );
    schema.add_u64_field(&length_field(WORDING), FAST);
    schema.add_u64_field(ID, INDEXED);
    schema.add_text_field(SPELLINGS, indexed("whitespace", IndexRecordOption::Basic));
    schema.add_text_field(KEYS, indexed("raw", IndexRecordOption::Basic));
    schema.add_text_field(ORDER, FAST);
    schema.add_u64_field(PARTS, FAST);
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

fn translate(
    id: DocumentId,
    document: &Document,
    schema: &Schema,
) -> tantivy::Result<TantivyDocument> {
    let mut entry = TantivyDocument::new();
    for ((name, _), terms) in TEXT_FIELDS.iter().zip(&document.texts) {
        entry.add_text(schema.get_field(name)?, terms);
        let length = terms.split_ascii_whitespace().count() as u64;
        entry.add_u64(schema.get_field(&length_field(name))?, length);
    }
    entry.add_text(schema.get_field(WORDING)?, &document.wording);
    let length = wording::length(&document.wording) as u64;
    entry.add_u64(schema.get_field(&length_field(WORDING))?, length);
    entry.add_u64(schema.get_field(ID)?, id);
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
    for word in document.parts.packed() {
        entry.add_u64(schema.get_field(PARTS)?, word);
    }
    Ok(entry)
}

impl Writer for Builder {
    fn put(&mut self, id: DocumentId, document: Document) -> Result<(), IndexError> {
        if !self.is_new {
            self.delete(id)?;
        }
        let entry = translate(id, &document, &self.schema)?;
        let mut writer = self.take_writer()?;
        if let Err(stopped) = writer.add_document(entry) {
            // Try a commit for its error: only that tells the cause, such as a full disk.
            return Err(writer.commit().err().unwrap_or(stopped).into());
        }
        self.writer = Some(writer);
        Ok(())
    }

    fn delete(&mut self, id: DocumentId) -> Result<(), IndexError> {
        let writer = self.take_writer()?;
        writer.delete_term(Term::from_field_u64(self.schema.get_field(ID)?, id));
        self.writer = Some(writer);
        Ok(())
    }
}

impl BackendWriter for Builder {
    fn finish(&mut self) -> Result<Arc<dyn Backend>, IndexError> {
        let mut writer = self.take_writer()?;
        writer.commit()?;
        writer.wait_merging_threads()?;
        Ok(Arc::new(Reader::open(&self.folder)?))
    }
}
