//! Pages and items as the documents that a back end stores.

mod field;
mod item;
mod option_words;
mod page;
mod page_wording;
mod passages;
mod place;
mod product;
mod region;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::address::SitePath;
use crate::page::items::{Elsewhere, Item, Value};
use crate::page::{Page, Section};
pub(super) use field::columns;
pub(crate) use field::{SECONDS_PER_DAY, day_number, is_labelled};
pub(crate) use item::{Position, Translation, item_document};
pub(super) use page::page_wording;
pub(crate) use page::{address_document, is_listing, page_document};
pub(crate) use passages::{Passage, passages};
pub(crate) use product::variant_meeting;
#[cfg(feature = "cli")]
pub(crate) use product::variants_as_parts;
pub(crate) use region::Region;

/// A page as it was read, whole but for its links.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct PageRecord {
    pub(crate) path: SitePath,
    pub(crate) page: Page,
}

/// Where an address leads. Every page view asks, so this is kept apart from the page's text.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Location {
    pub(crate) path: SitePath,
    pub(crate) title: String,
    /// The collections that the page's main items belong to.
    pub(crate) subjects: Vec<String>,
    /// [`Page::digest`] of the page as the site served it, before any rendering.
    #[serde(default)]
    pub(crate) served: Option<u64>,
    /// The values of its main item that only a listing shows.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) joined: BTreeMap<String, Value>,
    #[serde(default, skip_serializing_if = "Elsewhere::is_empty")]
    pub(crate) elsewhere: Elsewhere,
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
    pub(crate) markdown: String,
    pub(crate) sections: Vec<Section>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct ItemRow {
    pub(crate) path: SitePath,
    pub(crate) item: Item,
    /// What its words were stemmed in, if it has options.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) language: Option<String>,
}

fn stored(record: &impl Serialize) -> String {
    serde_json::to_string(record).expect("records have only string keys")
}
