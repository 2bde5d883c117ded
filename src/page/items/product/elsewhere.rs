//! What other pages say of a product. It is stored in the index, so a change must keep its stored
//! form readable.

use serde::{Deserialize, Serialize};

use super::{settle, trail};
use crate::config::{Collection, products};
use crate::page::items::{Assortment, Item, Variant};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Elsewhere {
    /// Those whose listings have it.
    pub(crate) categories: Vec<String>,
    /// Those that have pages of their own.
    pub(crate) variants: Vec<Variant>,
}

impl Elsewhere {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(crate) fn add_to(&self, item: &mut Item, collection: &Collection) {
        if trail::is_open(collection) {
            for category in &self.categories {
                trail::add(item, category);
            }
        }
        let lacks_options = collection.name == products::NAME && item.assortment.options.is_empty();
        if lacks_options && let Some(assortment) = self.assortment() {
            settle::adopt(item, assortment, &[], collection);
        }
    }

    /// With the options that every variant states: one that names none would come in any.
    fn assortment(&self) -> Option<Assortment> {
        let mut variants = self.variants.clone();
        for variant in &mut variants {
            let is_stated =
                |name: &str| self.variants.iter().all(|one| one.value_of(name).is_some());
            variant.options.retain(|(name, _)| is_stated(name));
        }
        Assortment::of(variants).filter(|assortment| !assortment.options.is_empty())
    }
}
