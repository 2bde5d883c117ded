//! Whether two descriptions are of the same item, on one page or on two.
//!
//! Items whose titles have one [`title_key`] are namesakes. Namesakes are one item unless a field
//! that both have tells them apart. [`clue`] says how each kind of value does that.
//!
//! | The two are | Compared by | Clues that count |
//! |---|---|---|
//! | on one page | [`Clues`] | All, or the strong ones if more than the title ties the two |
//! | an item in a list, and a page's main item | [`Fingerprint`] | Fair and strong ones |
//! | an item in a list, and the page that it links to | [`Start`] | The start alone |

mod clue;
mod start;

use serde::{Deserialize, Serialize};
use url::Url;

use super::likeness::title_words;
use super::{Item, fold};
use crate::config::{Collection, FieldType};
use crate::digest::digest;
use clue::Clue;
pub(super) use clue::Strength;
pub(crate) use start::Start;

/// Where two descriptions come from. A page writes places and times in one way, so a small
/// difference there means another item. A list and an item's own page have different templates,
/// and the list often says less.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    OnePage,
    AcrossPages,
}

/// Equal for titles that differ only in letter case, accents or punctuation.
pub(super) fn title_key(title: &str) -> u64 {
    let words: Vec<&str> = title_words(title).collect();
    if words.is_empty() {
        // A title of symbols alone has nothing else to be known by.
        return digest(title);
    }
    digest(fold(&words.join(" ")))
}

/// Equal for the namesakes in one collection.
pub(crate) fn name_key(item: &Item) -> u64 {
    digest((&item.collection, title_key(&item.title)))
}

/// Equal for the repeats of an item that gives `link` as its address. The link alone is not enough,
/// since many postings may share one application form.
pub(crate) fn linked_key(item: &Item, link: &Url, collection: &Collection) -> u64 {
    let key = digest((
        name_key(item),
        link.as_str(),
        Fingerprint::of(item, collection),
    ));
    if item.main {
        // An item's own page leaves nothing out, so any difference between two such pages counts.
        digest((key, &item.description, content_key(item)))
    } else {
        key
    }
}

/// Equal for namesakes whose values are all the same.
pub(crate) fn content_key(item: &Item) -> u64 {
    digest((name_key(item), serde_json::to_string(&item.values).ok()))
}

/// The clue from each of an item's fields, for telling it from its namesakes on the same page.
pub(super) struct Clues(Vec<Option<Clue>>);

impl Clues {
    pub(super) fn of(item: &Item, collection: &Collection) -> Self {
        let clue = |field| Clue::of(item, field, Scope::OnePage);
        Self(collection.fields.iter().map(clue).collect())
    }

    /// Whether a clue that is at least as strong as `weakest` tells the two apart.
    pub(super) fn differ_from(&self, other: &Self, weakest: Strength) -> bool {
        in_both(&self.0, &other.0)
            .any(|(a, b)| a.strength() >= weakest && a.differs_from(b, Scope::OnePage))
    }
}

/// A fingerprint reads the first field of each of these types: who offers the item, where, when,
/// under what code and for what pay. Later fields, such as tags, are the ones that a list shortens.
const FINGERPRINT_TYPES: [FieldType; 5] = [
    FieldType::Keyword,
    FieldType::Place,
    FieldType::Date,
    FieldType::Text,
    FieldType::Money,
];

/// A few of an item's clues, for telling it from its namesakes on other pages. It is small and of
/// a fixed size, because one is kept in memory for every item.
#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub(crate) struct Fingerprint([Option<Clue>; FINGERPRINT_TYPES.len()]);

impl Fingerprint {
    pub(crate) fn of(item: &Item, collection: &Collection) -> Self {
        Self(FINGERPRINT_TYPES.map(|kind| {
            let field = collection.fields.iter().find(|field| field.kind == kind)?;
            Clue::of(item, field, Scope::AcrossPages)
                .filter(|clue| clue.strength() >= Strength::Fair)
        }))
    }

    pub(crate) fn differs_from(&self, other: &Self) -> bool {
        in_both(&self.0, &other.0).any(|(a, b)| a.differs_from(b, Scope::AcrossPages))
    }
}

/// The clues from the fields that both items have. A missing value tells nothing apart.
fn in_both(a: &[Option<Clue>], b: &[Option<Clue>]) -> impl Iterator<Item = (Clue, Clue)> {
    a.iter().zip(b).filter_map(|(a, b)| a.zip(*b))
}
