//! What an index holds, in brief. Tool definitions are made from this.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use super::query::{Backend, Condition, Query};
use super::{IndexError, entry, keys};
use crate::config::{Collection, FieldType};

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
}

impl Catalog {
    pub(super) fn survey(
        backend: &dyn Backend,
        collections: &[Collection],
    ) -> Result<Self, IndexError> {
        let languages = groups(
            backend,
            &Query::of([Condition::Key(keys::PAGE.into())]),
            keys::LANGUAGE_LABEL,
        )?;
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
            if backend.count(&all)? == 0 {
                continue;
            }
            let listed = all.and([unexpired(jiff::Timestamp::now())]);
            let items = backend.count(&listed.and([Condition::Key(keys::PRIMARY.into())]))?;
            let mut facts = CollectionFacts {
                items,
                fields: BTreeMap::new(),
            };
            for field in &collection.fields {
                if backend.count(&listed.and([Condition::Key(keys::has(&field.name))]))? == 0 {
                    continue;
                }
                let is_listable = entry::is_labelled(field) && field.kind != FieldType::Text;
                let mut values = if is_listable {
                    groups(backend, &listed, &field.name)?
                } else {
                    Vec::new()
                };
                // Of two currencies that are as common, a stated one is the better default.
                values.sort_by_key(|(value, count)| (std::cmp::Reverse(*count), value.is_empty()));
                if values.len() > FEW_VALUES && field.kind != FieldType::Money {
                    values.clear();
                }
                facts.fields.insert(
                    field.name.clone(),
                    values.into_iter().map(|(value, _)| value).collect(),
                );
            }
            catalog.collections.insert(collection.name.clone(), facts);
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
    let by_count_then_value =
        |a: &(String, usize), b: &(String, usize)| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0));
    let mut spellings = backend.labels(query, label)?;
    spellings.sort_unstable_by(by_count_then_value);
    let mut merged: HashMap<String, (String, usize)> = HashMap::new();
    for (spelling, count) in spellings {
        merged
            .entry(keys::comparable(&spelling))
            .or_insert((spelling, 0))
            .1 += count;
    }
    let mut groups: Vec<_> = merged.into_values().collect();
    groups.sort_unstable_by(by_count_then_value);
    Ok(groups)
}
