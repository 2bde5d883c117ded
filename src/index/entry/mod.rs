//! Pages and items as the documents that a back end stores.

mod field;
mod item;
mod page;
mod place;

use serde::{Deserialize, Serialize};

use super::Validators;
use crate::address::SitePath;
use crate::page::items::Item;
use crate::page::{Page, Section};
pub(super) use field::columns;
pub(crate) use field::{day_number, is_labelled};
pub(crate) use item::{Translation, item_document};
pub(crate) use page::{address_document, page_document};

/// A page as it was crawled, kept whole so that a refresh can reuse it after a 304.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct PageRecord {
    pub(crate) path: SitePath,
    pub(crate) validators: Validators,
    pub(crate) page: Page,
}

/// Where an address leads. Every page view asks, so this is kept apart from the page's text.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Location {
    pub(crate) path: SitePath,
    pub(crate) title: String,
    /// The collections that the page's main items belong to.
    pub(crate) subjects: Vec<String>,
}

impl PageRecord {
    pub(crate) fn location(&self) -> Location {
        let subjects = self
            .page
            .items
            .iter()
            .filter(|item| item.main)
            .map(|item| item.collection.clone());
        Location {
            path: self.path.clone(),
            title: self.page.title.clone(),
            subjects: subjects.collect(),
        }
    }
}

/// The part of a stored [`PageRecord`] that answers need, which is much quicker to read.
#[derive(Debug, Deserialize)]
pub(crate) struct PageRow {
    pub(crate) path: SitePath,
    pub(crate) page: PageText,
}

#[derive(Debug, Deserialize)]
pub(crate) struct PageText {
    pub(crate) title: String,
    pub(crate) description: Option<String>,
    pub(crate) language: Option<String>,
    pub(crate) markdown: String,
    pub(crate) sections: Vec<Section>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct ItemRow {
    pub(crate) path: SitePath,
    pub(crate) item: Item,
}

fn stored(record: &impl Serialize) -> String {
    serde_json::to_string(record).expect("records have only string keys")
}
