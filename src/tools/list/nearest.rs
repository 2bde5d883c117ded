//! Advice for a call that asks for a text that no item has: the real values most like it.
//!
//! `web/src/static/nearest.ts` does the same for a static build.

use serde_json::{Map, Value};

use crate::config::{Field, products};
use crate::index::{Condition, Index, Query, keys};
use crate::tools::arguments::one_of;
use crate::tools::budget::shortened;
use crate::tools::error::{ToolError, quoted};

pub(super) const NEAREST_VALUES: usize = 5;
const LONGEST_NEAREST_VALUE: usize = 60;
/// Likeness to one word of a value counts a little less than likeness to the whole.
const ONE_WORD_SHARE: f64 = 0.95;

/// A filter that asks for a text.
pub(super) struct Lookup<'a> {
    pub(super) name: String,
    pub(super) value: &'a str,
    pub(super) field: &'a Field,
    pub(super) condition: Condition,
    /// The `enum` that agents are shown.
    pub(super) listed: Option<&'a [String]>,
}

impl Lookup<'_> {
    /// The values most like the one asked for, or none if some listed item has that. A value
    /// outside an `enum` that the agent was shown is an error.
    pub(super) fn nearest_values(
        &self,
        index: &Index,
        listed: &Query,
    ) -> Result<Vec<String>, ToolError> {
        if index.count(&listed.and([self.condition.clone()]))? > 0 {
            return Ok(Vec::new());
        }
        if let Some(values) = self.listed {
            return Err(ToolError::invalid_argument(format!(
                "{} must be {}, got {}",
                self.name,
                one_of(values),
                quoted(self.value)
            )));
        }
        let groups = index.groups(listed, &self.field.name)?;
        Ok(most_like(
            self.value,
            groups.iter().map(|(value, _)| value.as_str()),
        ))
    }
}

/// Under `options`, the names most like one that no product has. Under `options.color`, the same
/// for the value of `color`.
pub(super) fn options(
    asked: &[(String, String)],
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
    for (name, value) in asked {
        let wanted = keys::option_name(name);
        let values: Vec<&str> = (offered.iter())
            .filter(|(known, _)| keys::option_name(known) == wanted)
            .map(|(_, value)| *value)
            .collect();
        let is_asked_for = |known: &&str| keys::comparable(known) == keys::comparable(value);
        if values.is_empty() && !offered.is_empty() {
            let names = most_like(name, offered.iter().map(|(name, _)| *name));
            advice.insert(products::OPTIONS.into(), names.into());
        } else if !values.is_empty() && !values.iter().any(is_asked_for) {
            let key = format!("{}.{wanted}", products::OPTIONS);
            advice.insert(key, most_like(value, values.into_iter()).into());
        }
    }
    Ok(advice)
}

fn most_like<'a>(wanted: &str, values: impl Iterator<Item = &'a str>) -> Vec<String> {
    let wanted = keys::comparable(wanted);
    let mut seen = std::collections::HashSet::new();
    let mut alike: Vec<(f64, &str)> = values
        .filter(|value| seen.insert(*value))
        .map(|value| (likeness(&wanted, &keys::comparable(value)), value))
        .collect();
    alike.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    let nearest = alike.iter().take(NEAREST_VALUES);
    nearest
        .map(|(_, value)| shortened(value, LONGEST_NEAREST_VALUE))
        .collect()
}

/// The better of the likeness to the whole value and to one of its words.
fn likeness(wanted: &str, value: &str) -> f64 {
    let by_word = value
        .split(' ')
        .map(|word| strsim::jaro_winkler(wanted, word) * ONE_WORD_SHARE);
    by_word.fold(strsim::jaro_winkler(wanted, value), f64::max)
}
