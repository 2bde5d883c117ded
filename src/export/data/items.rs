//! A collection's items, read back from the index as the documents that they were filed as.

use crate::config::Collection;
use crate::index::analysis::primary_language;
use crate::index::entry::{self, ItemRow, PageRecord, Translation};
use crate::index::{Condition, Document, Index, IndexError, Order, Query, keys};

/// An item, and how it stands among its translations.
pub(super) struct Filed {
    pub(super) row: ItemRow,
    translation: Translation,
}

/// In the order that breaks ties.
pub(super) fn read(index: &Index, collection: &Collection) -> Result<Vec<Filed>, IndexError> {
    let all = Query::of([Condition::Key(keys::collection(&collection.name))]);
    let count = index.count(&all)?;
    let rows = |query: &Query| {
        index
            .rows::<ItemRow>(query, &Order::Path, 0..count)
            .map(|(_, rows)| rows)
    };
    let mut items: Vec<Filed> = rows(&all)?
        .into_iter()
        .map(|row| Filed {
            row,
            translation: Translation::default(),
        })
        .collect();
    // Keys cannot be read back, only asked for. Those who have one come in the order of the whole.
    let mut mark = |condition: Condition,
                    change: &dyn Fn(&mut Translation)|
     -> Result<(), IndexError> {
        let mut rest = items.iter_mut();
        for row in rows(&all.and([condition]))? {
            let found = rest.find(|filed| filed.row.path == row.path && filed.row.item == row.item);
            found
                .into_iter()
                .for_each(|filed| change(&mut filed.translation));
        }
        Ok(())
    };
    let languages = &index.catalog().languages;
    let in_a_language = languages
        .iter()
        .map(|code| Condition::Key(keys::language(code)))
        .collect();
    mark(!Condition::Any(in_a_language), &|translation| {
        translation.is_regional = true
    })?;
    mark(!Condition::Key(keys::PRIMARY.into()), &|translation| {
        translation.is_secondary = true
    })?;
    for code in languages.iter().filter(|_| languages.len() > 1) {
        mark(Condition::Key(keys::available_in(code)), &|translation| {
            translation.twin_languages.insert(code.clone());
        })?;
    }
    Ok(items)
}

impl Filed {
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
