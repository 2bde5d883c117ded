//! Advice for a call that asks for a text that no item has: the real values most like it.
//!
//! `web/src/static/nearest.ts` does the same for a static build.

use std::collections::HashSet;

use serde_json::{Map, Value};

use super::conditions::region_named;
use super::variants::AskedOption;
use crate::config::{Field, products};
use crate::index::{Condition, Index, Query, keys};
use crate::tools::arguments::one_of;
use crate::tools::budget::shortened;
use crate::tools::error::{ToolError, quoted};

pub(super) const NEAREST_VALUES: usize = 5;
const LONGEST_NEAREST_VALUE: usize = 60;
/// Likeness to one word of a value counts a little less than likeness to the whole.
const ONE_WORD_SHARE: f64 = 0.95;

/// A filter that asks for any of some texts.
pub(super) struct Lookup<'a> {
    pub(super) name: String,
    pub(super) values: Vec<&'a str>,
    pub(super) field: &'a Field,
    /// One for each value.
    pub(super) conditions: Vec<Condition>,
    /// The `enum` that agents are shown.
    pub(super) listed: Option<&'a [String]>,
}

impl Lookup<'_> {
    /// The values most like those that no listed item has. It is an error if all are outside an
    /// `enum` that the agent was shown.
    pub(super) fn nearest_values(
        &self,
        index: &Index,
        listed: &Query,
    ) -> Result<Vec<String>, ToolError> {
        let mut missing = Vec::new();
        for (value, condition) in self.values.iter().zip(&self.conditions) {
            // Take a continent for a right value, even if no item is there.
            let is_region = region_named(self.field, value).is_some();
            if !is_region && index.count(&listed.and([condition.clone()]))? == 0 {
                missing.push(*value);
            }
        }
        let Some(first) = missing.first() else {
            return Ok(Vec::new());
        };
        if let Some(values) = self.listed
            && missing.len() == self.values.len()
        {
            return Err(ToolError::invalid_argument(format!(
                "{} must be {}, got {}",
                self.name,
                one_of(values),
                quoted(*first)
            )));
        }
        let groups = index.groups(listed, &self.field.name)?;
        let real = groups.iter().map(|(value, _)| value.as_str());
        Ok(most_like(&missing, real))
    }
}

/// Under `options`, the names most like one that no product has. Under `options.color`, the same
/// for the value of `color`.
pub(super) fn options(
    asked: &[AskedOption],
    index: &Index,
    listed: &Query,
) -> Result<Map<String, Value>, ToolError> {
    let mut advice = Map::new();
    if asked.is_empty() {
        return Ok(advice);
    }
    let groups = index.groups(listed, keys::OPTION_LABEL)?;
    let offered: Vec<(&str, &str)> = (groups.iter())
        .filter_map(|(label, _)| keys::parts_of_option_label(label))
        .collect();
    for option in asked {
        let name = option.name.as_str();
        let wanted = keys::option_name(name);
        let values: Vec<&str> = (offered.iter())
            .filter(|(known, _)| keys::option_name(known) == wanted)
            .map(|(_, value)| *value)
            .collect();
        let real: HashSet<String> = values.iter().map(|value| keys::comparable(value)).collect();
        let mut missing: Vec<&str> = option.values.iter().map(String::as_str).collect();
        missing.retain(|value| !real.contains(&keys::comparable(value)));
        if values.is_empty() && !offered.is_empty() {
            let names = most_like(&[name], offered.iter().map(|(name, _)| *name));
            advice.insert(products::OPTIONS.into(), names.into());
        } else if !values.is_empty() && !missing.is_empty() {
            let key = format!("{}.{wanted}", products::OPTIONS);
            advice.insert(key, most_like(&missing, values.into_iter()).into());
        }
    }
    Ok(advice)
}

/// The best value for each of the `wanted` in turn, then the second best for each, and so on.
fn most_like<'a>(wanted: &[&str], values: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut seen = HashSet::new();
    let values: Vec<&str> = values.filter(|value| seen.insert(*value)).collect();
    let advised = wanted.iter().take(NEAREST_VALUES);
    let rankings: Vec<Vec<&str>> = advised.map(|one| by_likeness(one, &values)).collect();
    let mut nearest = Vec::new();
    for rank in 0..values.len().min(NEAREST_VALUES) {
        for ranking in &rankings {
            if !nearest.contains(&ranking[rank]) {
                nearest.push(ranking[rank]);
            }
        }
    }
    let nearest = nearest.iter().take(NEAREST_VALUES);
    nearest
        .map(|value| shortened(value, LONGEST_NEAREST_VALUE))
        .collect()
}

fn by_likeness<'a>(wanted: &str, values: &[&'a str]) -> Vec<&'a str> {
    let wanted = keys::comparable(wanted);
    let mut alike: Vec<(f64, &str)> = (values.iter())
        .map(|value| (likeness(&wanted, &keys::comparable(value)), *value))
        .collect();
    alike.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    alike.into_iter().map(|(_, value)| value).collect()
}

/// The better of the likeness to the whole value and to one of its words.
fn likeness(wanted: &str, value: &str) -> f64 {
    let by_word = value
        .split(' ')
        .map(|word| strsim::jaro_winkler(wanted, word) * ONE_WORD_SHARE);
    by_word.fold(strsim::jaro_winkler(wanted, value), f64::max)
}
