//! An item as a document.

use std::collections::BTreeSet;

use jiff::civil::Time;

use super::{ItemRow, field, product, stored};
use crate::address::SitePath;
use crate::config::{Collection, Field, products};
use crate::index::analysis::{Analyzer, Synonyms};
use crate::index::keys;
use crate::index::query::Document;
use crate::index::wording::{after_title, whole_words};
use crate::page::items::{Item, Moment, Value};

/// A shorter description is a summary, and the page has the rest.
const FULL_DESCRIPTION_BYTES: usize = 600;

/// How an item stands among its `hreflang` twins.
#[derive(Debug, Clone, Default, Hash)]
pub(crate) struct Translation {
    pub(crate) language: Option<String>,
    /// Another twin stands for this one when no language is asked for.
    pub(crate) is_secondary: bool,
    /// Another twin, for another region, stands for this one in its language.
    pub(crate) is_regional: bool,
    pub(crate) twin_languages: BTreeSet<String>,
}

impl Translation {
    fn add_keys(&self, document: &mut Document) {
        let language = self.language.as_deref().unwrap_or_default();
        if !self.is_regional {
            document.keys.push(keys::language(language));
        }
        if !self.is_secondary {
            document.keys.push(keys::PRIMARY.into());
        }
        for twin_language in &self.twin_languages {
            document.keys.push(keys::available_in(twin_language));
        }
        document.keys.push(keys::available_in(language));
    }
}

/// Where an item was found, which orders those that share a path.
#[derive(Debug, Clone, Copy, Hash)]
pub(crate) struct Position<'a> {
    pub(crate) page: &'a SitePath,
    /// Among that page's items.
    pub(crate) number: usize,
}

impl Position<'_> {
    /// An item from another page comes after all that `home` has itself.
    fn order_under(self, home: &SitePath) -> String {
        let Self { page, number } = self;
        if page == home {
            format!("{home} {number:08}")
        } else {
            format!("{home} 10000000 {page} {number:08}")
        }
    }
}

/// `page_wording` is that of the item's own page.
pub(crate) fn item_document(
    row: &ItemRow,
    position: Position<'_>,
    collection: &Collection,
    translation: &Translation,
    page_wording: &str,
    synonyms: Synonyms<'_>,
) -> Document {
    let item = &row.item;
    let mut document = Document {
        order: position.order_under(&row.path),
        keys: vec![keys::collection(&collection.name)],
        stored: stored(row),
        ..Document::default()
    };
    translation.add_keys(&mut document);
    if let Some(expires) = item.expires {
        document
            .numbers
            .push((keys::EXPIRES.into(), expires as f64));
    }
    if item.is_open_ended {
        document.keys.push(keys::OPEN_ENDED.into());
    }

    let mut analyzer = Analyzer::new(translation.language.as_deref());
    let mut field_texts = Vec::new();
    for field in &collection.fields {
        if let Some(value) = item.values.get(&field.name) {
            let end = end_of_local_day(item, field);
            let indexed = end.as_ref().unwrap_or(value);
            field::add_value(&mut document, field, indexed, &mut analyzer);
            field::add_searched_texts(&mut field_texts, field, value);
        }
    }
    if collection.name == products::NAME {
        product::add_assortment(&mut document, item, collection, &mut analyzer);
        field_texts.extend(product::searched_texts(item));
    }

    let marker = synonyms.marker(&mut analyzer);
    let mut terms_of = |text: &str| whole_words(&marker.mark(analyzer.wording_of(text)));
    let title_terms = terms_of(&item.title);
    let field_terms = terms_of(&field_texts.join("\n"));
    let mut body_terms = terms_of(&item.description);
    // Add the page's words only to a summary: a page also shows other items ("similar jobs"),
    // whose words should not make this one match.
    if is_summary(&item.description) {
        body_terms.push_str(&whole_words(after_title(page_wording)));
    }
    document.texts = [title_terms, field_terms, body_terms];
    document
}

/// An end with no time lasts through its day in the offset of the start, if that has one.
fn end_of_local_day(item: &Item, field: &Field) -> Option<Value> {
    let start = item.values.get(field.start.as_ref()?)?;
    let (Value::Date(start), Value::Date(end)) = (start, item.values.get(&field.name)?) else {
        return None;
    };
    // Take UTC for no offset: sites write it wherever the event is.
    if end.time.is_some() || start.offset_seconds? == 0 {
        return None;
    }
    Some(Value::Date(Moment {
        day: end.day,
        time: Some(Time::MAX),
        offset_seconds: start.offset_seconds,
    }))
}

fn is_summary(description: &str) -> bool {
    description.len() < FULL_DESCRIPTION_BYTES || description.ends_with('…')
}
