//! A collection's items, read back from the index as the documents that they were indexed as.

use crate::config::Collection;
use crate::index::analysis::primary_language;
use crate::index::entry::{self, ItemRow, PageRecord, Translation};
use crate::index::{Condition, Document, Index, IndexError, Order, Query, keys};

/// An item, and how it stands among its translations.
pub(super) struct IndexedItem {
    pub(super) row: ItemRow,
    translation: Translation,
}

/// In the order that breaks ties.
///
/// An index cannot tell which keys a document has, only which documents have a key. So each fact
/// of a [`Translation`] is recovered by a query.
pub(super) fn read(index: &Index, collection: &Collection) -> Result<Vec<IndexedItem>, IndexError> {
    let all = Query::of([Condition::Key(keys::collection(&collection.name))]);
    let count = index.count(&all)?;
    let rows_of = |query: &Query| -> Result<Vec<ItemRow>, IndexError> {
        let (_, rows) = index.rows(query, &Order::Path, 0..count)?;
        Ok(rows)
    };
    let mut items: Vec<IndexedItem> = rows_of(&all)?
        .into_iter()
        .map(|row| IndexedItem {
            row,
            translation: Translation::default(),
        })
        .collect();

    let languages = &index.catalog().languages;
    let in_a_language = languages
        .iter()
        .map(|code| Condition::Key(keys::language(code)));
    let regional = rows_of(&all.and([!Condition::Any(in_a_language.collect())]))?;
    for translation in translations_of(&mut items, &regional) {
        translation.is_regional = true;
    }
    let secondary = rows_of(&all.and([!Condition::Key(keys::PRIMARY.into())]))?;
    for translation in translations_of(&mut items, &secondary) {
        translation.is_secondary = true;
    }
    if languages.len() > 1 {
        for code in languages {
            let available = rows_of(&all.and([Condition::Key(keys::available_in(code))]))?;
            for translation in translations_of(&mut items, &available) {
                translation.twin_languages.insert(code.clone());
            }
        }
    }
    Ok(items)
}

/// `rows` are some of `items`, in the same order, so one pass finds them all.
fn translations_of<'a>(items: &'a mut [IndexedItem], rows: &[ItemRow]) -> Vec<&'a mut Translation> {
    let mut rest = items.iter_mut();
    let mut translations = Vec::new();
    for row in rows {
        if let Some(found) =
            rest.find(|next| next.row.path == row.path && next.row.item == row.item)
        {
            translations.push(&mut found.translation);
        }
    }
    translations
}

impl IndexedItem {
    /// `record` is the page that the item is listed under, and `page_terms` its analysed text.
    pub(super) fn document(
        &mut self,
        collection: &Collection,
        record: &PageRecord,
        page_terms: &str,
    ) -> Document {
        self.translation.language = record.page.language.as_deref().and_then(primary_language);
        let page_terms = if self.row.item.main { page_terms } else { "" };
        entry::item_document(&self.row, 0, collection, &self.translation, page_terms)
    }
}
