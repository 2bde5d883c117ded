//! The forms in which a product is sold, and how agents see them. These types are stored in the
//! index, so a change must keep their stored form readable.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use super::value::{Room, number};
use super::{Item, Money, Value};
use crate::config::{Collection, products};

/// A product with more keeps its options, and nothing is known of any one choice.
pub(super) const MAX_VARIANTS: usize = 1_000;
const MAX_OPTIONS: usize = 8;
const MAX_VALUES_OF_AN_OPTION: usize = 200;

/// Amounts are in the currency of the product's price.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Assortment {
    /// Each option's name in lower case, and its values as visitors see them.
    pub(crate) options: Vec<(String, Vec<String>)>,
    pub(crate) variants: Vec<Variant>,
    pub(crate) price_max: Option<f64>,
    /// What the product's price was before a reduction.
    pub(crate) list_price: Option<f64>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Variant {
    /// It comes in every value of an option that it does not name.
    pub(crate) options: Vec<(String, String)>,
    pub(crate) price: Option<f64>,
    pub(crate) list_price: Option<f64>,
    pub(crate) in_stock: Option<bool>,
    pub(crate) sku: Option<String>,
}

impl Variant {
    pub(crate) fn value_of(&self, option: &str) -> Option<&str> {
        let (_, value) = self.options.iter().find(|(name, _)| name == option)?;
        Some(value)
    }

    /// Of the variants that would do, the first in this order stands for all: in stock before sold
    /// out, and then the cheapest.
    pub(crate) fn by_preference(&self, other: &Self) -> std::cmp::Ordering {
        let stock = |variant: &Self| match variant.in_stock {
            Some(true) => 0,
            None => 1,
            Some(false) => 2,
        };
        let price = |variant: &Self| variant.price.unwrap_or(f64::INFINITY);
        let by_stock = stock(self).cmp(&stock(other));
        by_stock.then(price(self).total_cmp(&price(other)))
    }

    fn options_to_json(&self) -> Json {
        self.options.iter().cloned().collect()
    }

    fn to_json(&self) -> Json {
        let mut json = json!({
            "options": self.options_to_json(),
            "price": self.price.map(number),
            "list_price": self.list_price.map(number),
            "in_stock": self.in_stock,
            "sku": self.sku,
        });
        if let Json::Object(entries) = &mut json {
            entries.retain(|_, value| !value.is_null());
        }
        json
    }
}

impl Assortment {
    /// With the options that the variants name. `None` if they are too many.
    pub(super) fn of(variants: Vec<Variant>) -> Option<Self> {
        let mut assortment = Self::default();
        let mut options = variants.iter().flat_map(|variant| &variant.options);
        if variants.len() > MAX_VARIANTS
            || !options.all(|(name, value)| assortment.offer(name, value))
        {
            return None;
        }
        assortment.variants = variants;
        Some(assortment)
    }

    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Adds a value to an option, and says whether there was room for it.
    pub(super) fn offer(&mut self, name: &str, value: &str) -> bool {
        let Some((_, values)) = self.options.iter_mut().find(|(known, _)| known == name) else {
            self.options.push((name.into(), vec![value.into()]));
            return self.options.len() <= MAX_OPTIONS;
        };
        if !values.iter().any(|known| known == value) {
            values.push(value.into());
        }
        values.len() <= MAX_VALUES_OF_AN_OPTION
    }

    /// The keys that it adds to an item. A field of the same name wins over each.
    pub(super) fn add_to_row(
        &self,
        row: &mut Map<String, Json>,
        collection: &Collection,
        room: Room,
        with_variants: bool,
    ) {
        let mut add = |name: &str, json: Json, left_out: usize| {
            if products::has_extra(collection, name) {
                row.insert(name.into(), json);
                if left_out > 0 {
                    row.insert(format!("{name}_more"), left_out.into());
                }
            }
        };
        if let Some(amount) = self.price_max {
            add(products::PRICE_MAX, number(amount), 0);
        }
        if let Some(amount) = self.list_price {
            add(products::LIST_PRICE, number(amount), 0);
        }
        let mut options = Map::new();
        let mut left_out = 0;
        for (name, values) in &self.options {
            let shown = room.leading(values.iter().map(String::as_str));
            left_out += values.len() - shown.len();
            options.insert(name.clone(), shown.into());
        }
        if !options.is_empty() {
            add(products::OPTIONS, options.into(), left_out);
        }
        if with_variants && !self.variants.is_empty() {
            let shown = self.variants.iter().take(room.entries);
            let left_out = self.variants.len() - shown.len();
            let variants = shown.map(Variant::to_json).collect();
            add(products::VARIANTS, variants, left_out);
        }
    }
}

impl Item {
    pub(crate) fn price(&self) -> Option<f64> {
        match self.values.get(products::PRICE)? {
            Value::Money(money) => money.min,
            _ => None,
        }
    }

    pub(super) fn currency(&self) -> Option<&str> {
        match self.values.get(products::PRICE)? {
            Value::Money(money) => money.currency.as_deref(),
            _ => None,
        }
    }

    pub(crate) fn is_in_stock(&self) -> Option<bool> {
        match self.values.get(products::IN_STOCK)? {
            Value::Boolean(state) => Some(*state),
            _ => None,
        }
    }

    /// `amount` in the currency of its own price.
    pub(crate) fn priced_at(&self, amount: f64) -> Value {
        Value::Money(Money {
            min: Some(amount),
            max: None,
            currency: self.currency().map(String::from),
            period: None,
        })
    }

    /// The row of a list in which this variant, or else the product as a whole, is the match. What
    /// is unknown of the variant is left out, since the product's value may be another variant's.
    pub(crate) fn to_row(
        &self,
        collection: &Collection,
        path: &str,
        variant: Option<&Variant>,
    ) -> Map<String, Json> {
        let Some(variant) = variant else {
            return self.to_json(collection, path, false);
        };
        let mut narrowed = Self {
            collection: self.collection.clone(),
            title: self.title.clone(),
            values: self.values.clone(),
            assortment: Assortment {
                options: self.assortment.options.clone(),
                list_price: variant.list_price,
                ..Assortment::default()
            },
            ..Self::default()
        };
        let price = variant.price.map(|amount| self.priced_at(amount));
        let sku = variant.sku.clone().map(|sku| Value::Texts(vec![sku]));
        let own = [
            (products::PRICE, price),
            (products::IN_STOCK, variant.in_stock.map(Value::Boolean)),
            (products::SKU, sku),
        ];
        for (name, value) in own {
            if products::varies(collection, name) {
                narrowed.values.remove(name);
                narrowed
                    .values
                    .extend(value.map(|value| (name.into(), value)));
            }
        }
        // A field such as `color` lists the values of all variants.
        for (name, value) in &variant.options {
            if let Some(Value::Texts(values)) = narrowed.values.get_mut(name) {
                *values = vec![value.clone()];
            }
        }
        let mut row = narrowed.to_json(collection, path, false);
        if !variant.options.is_empty() && products::has_extra(collection, products::VARIANT) {
            row.insert(products::VARIANT.into(), variant.options_to_json());
        }
        row
    }
}
