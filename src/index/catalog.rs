//! What an index holds, in brief. Tool definitions are made from this.

use std::cmp::{Ordering, Reverse};
use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use super::query::{Backend, Condition, Query};
use super::{IndexError, entry, keys};
use crate::config::{Collection, Field, FieldType, products};

/// A filter with no more values than this lists them.
const FEW_VALUES: usize = 12;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Catalog {
    pub(crate) pages: usize,
    /// Primary language tags, commonest first. The empty one stands for pages that name none.
    pub(crate) languages: Vec<String>,
    pub(crate) collections: BTreeMap<String, CollectionFacts>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct CollectionFacts {
    /// Without those that had expired when the index was made.
    pub(crate) items: usize,
    /// The fields that some item has, each with its values if they are few, commonest first.
    /// Those of a money field are its currencies, however many; the empty one is "not stated".
    pub(crate) fields: BTreeMap<String, Vec<String>>,
    /// Some product has options or variants. Only then are the parts of documents asked for.
    #[serde(default)]
    pub(crate) has_variants: bool,
    /// Some product or variant is on sale.
    #[serde(default)]
    pub(crate) has_sales: bool,
}

impl Catalog {
    pub(super) fn survey(
        backend: &dyn Backend,
        collections: &[Collection],
    ) -> Result<Self, IndexError> {
        let pages = Query::of([Condition::Key(keys::PAGE.into())]);
        let languages = groups(backend, &pages, keys::LANGUAGE_LABEL)?;
        let mut catalog = Self {
            pages: languages.iter().map(|(_, pages)| pages).sum(),
            languages: languages
                .into_iter()
                .map(|(language, _)| language)
                .collect(),
            collections: BTreeMap::new(),
        };
        for collection in collections {
            let all = Query::of([Condition::Key(keys::collection(&collection.name))]);
            if backend.count(&all)? > 0 {
                let listed = all.and([unexpired(jiff::Timestamp::now())]);
                let facts = CollectionFacts::survey(backend, collection, &listed)?;
                catalog.collections.insert(collection.name.clone(), facts);
            }
        }
        Ok(catalog)
    }

    /// The languages to choose between, or none if the site has only one.
    pub(crate) fn language_choices(&self) -> Vec<&str> {
        let named: Vec<&str> = self
            .languages
            .iter()
            .map(String::as_str)
            .filter(|language| !language.is_empty())
            .collect();
        if named.len() > 1 { named } else { Vec::new() }
    }
}

impl CollectionFacts {
    fn survey(
        backend: &dyn Backend,
        collection: &Collection,
        listed: &Query,
    ) -> Result<Self, IndexError> {
        let count_with = |key: String| backend.count(&listed.and([Condition::Key(key)]));
        let items = count_with(keys::PRIMARY.into())?;
        let mut fields = BTreeMap::new();
        for field in &collection.fields {
            if count_with(keys::has(&field.name))? > 0 {
                fields.insert(field.name.clone(), few_values(backend, field, listed)?);
            }
        }
        let is_of_products = collection.name == products::NAME;
        Ok(Self {
            items,
            fields,
            has_variants: is_of_products && count_with(keys::VARIED.into())? > 0,
            has_sales: is_of_products && count_with(keys::REDUCED.into())? > 0,
        })
    }
}

/// The values of `field` among the `listed` items, commonest first, or none if they are too many.
fn few_values(
    backend: &dyn Backend,
    field: &Field,
    listed: &Query,
) -> Result<Vec<String>, IndexError> {
    let most = match field.kind {
        FieldType::Keyword | FieldType::Place => FEW_VALUES,
        FieldType::Money => usize::MAX,
        FieldType::Text
        | FieldType::Number
        | FieldType::Date
        | FieldType::Duration
        | FieldType::Boolean
        | FieldType::Url => return Ok(Vec::new()),
    };
    if !entry::is_labelled(field) {
        return Ok(Vec::new());
    }
    let mut values = groups(backend, listed, &field.name)?;
    if values.len() > most {
        return Ok(Vec::new());
    }
    // Of two currencies that are as common, put a stated one first: the first is the default.
    values.sort_by_key(|(value, count)| (Reverse(*count), value.is_empty()));
    Ok(values.into_iter().map(|(value, _)| value).collect())
}

/// Written as "has not expired", so that it also holds for items that never do.
pub(crate) fn unexpired(now: jiff::Timestamp) -> Condition {
    !Condition::Range {
        number: keys::EXPIRES.into(),
        min: None,
        max: Some(now.as_second() as f64 - 1.0),
    }
}

/// A label's values with their counts, largest first. Spellings that filters take for one value
/// are one group, shown in the commonest spelling.
pub(super) fn groups(
    backend: &dyn Backend,
    query: &Query,
    label: &str,
) -> Result<Vec<(String, usize)>, IndexError> {
    let mut spellings = backend.labels(query, label)?;
    spellings.sort_unstable_by(by_count_then_value);
    let mut merged: HashMap<String, (String, usize)> = HashMap::new();
    for (spelling, count) in spellings {
        let value = keys::comparable(&spelling);
        let (_, total) = merged.entry(value).or_insert((spelling, 0));
        *total += count;
    }
    let mut groups: Vec<_> = merged.into_values().collect();
    groups.sort_unstable_by(by_count_then_value);
    Ok(groups)
}

fn by_count_then_value(
    (value, count): &(String, usize),
    (other_value, other_count): &(String, usize),
) -> Ordering {
    other_count.cmp(count).then_with(|| value.cmp(other_value))
}
