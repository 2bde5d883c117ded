//! A list call's filters as conditions, with the items that they cannot judge.

use serde_json::{Map, Value};

use super::{is_money, schema};
use crate::config::{Bound, Collection, Field, FieldType};
use crate::index::analysis::Analyzer;
use crate::index::entry::day_number;
use crate::index::{CollectionFacts, Condition, Index, Query, keys};
use crate::tools::arguments::{Arguments, one_of};
use crate::tools::budget::shortened;
use crate::tools::error::{ToolError, quoted};

const NEAREST_VALUES: usize = 5;

pub(super) struct Filters<'a> {
    tests: Vec<Test>,
    /// The text filters, for when one of them matches nothing.
    lookups: Vec<Lookup<'a>>,
    /// What money is compared in, if any is.
    pub(super) currency: Option<String>,
}

/// All that the call asks of one field.
#[derive(Default)]
struct Test {
    passed: Vec<Condition>,
    /// By reason, the items that neither pass nor fail.
    unjudged: Vec<(String, Condition)>,
    /// By code, the items whose money is in another of the site's currencies.
    other_currencies: Vec<(String, Condition)>,
}

struct Lookup<'a> {
    name: String,
    value: &'a str,
    field: &'a Field,
    condition: Condition,
    listed: Option<&'a [String]>,
}

impl<'a> Filters<'a> {
    pub(super) fn read(
        collection: &'a Collection,
        facts: &'a CollectionFacts,
        arguments: &'a Arguments,
        sorted: Option<&Field>,
        analyzers: &mut [Analyzer],
    ) -> Result<Self, ToolError> {
        let is_used = |field: &Field| {
            sorted.is_some_and(|sorted| sorted.name == field.name)
                || field
                    .filters()
                    .iter()
                    .any(|(name, _)| arguments.0.contains_key(name))
        };
        let mut compared: Vec<&Field> = collection
            .fields
            .iter()
            .filter(is_money)
            .filter(|field| is_used(field))
            .collect();
        if compared.is_empty() && arguments.0.contains_key("currency") {
            compared.extend(collection.fields.iter().find(is_money));
        }
        let currency = (!compared.is_empty())
            .then(|| currency(collection, facts, arguments))
            .transpose()?;
        let mut filters = Self {
            tests: Vec::new(),
            lookups: Vec::new(),
            currency,
        };

        for field in &collection.fields {
            let has = || Condition::Key(keys::has(&field.name));
            let mut test = Test {
                unjudged: vec![(format!("no_{}", field.name), !has())],
                ..Test::default()
            };
            for (name, bound) in field.filters() {
                let Some(value) = arguments.0.get(&name) else {
                    continue;
                };
                let condition = condition(field, &name, bound, value, analyzers)?;
                if let (Bound::Equal, Some(value)) = (bound, value.as_str()) {
                    filters.lookups.push(Lookup {
                        name,
                        value,
                        field,
                        condition: condition.clone(),
                        listed: schema::listed_values(field, facts),
                    });
                }
                test.passed.push(condition);
            }
            if let Some(code) = filters
                .currency
                .as_ref()
                .filter(|_| compared.iter().any(|money| money.name == field.name))
            {
                let priced_in = |code: &str| Condition::Key(keys::value(&field.name, code));
                test.passed.push(priced_in(code));
                let known = facts.fields.get(&field.name).map_or(&[][..], Vec::as_slice);
                if !code.is_empty() && known.iter().any(String::is_empty) {
                    test.unjudged.push(("no_currency".into(), priced_in("")));
                }
                test.unjudged.push((
                    "other_currency".into(),
                    Condition::All(vec![has(), !priced_in(code), !priced_in("")]),
                ));
                let others = known
                    .iter()
                    .filter(|other| !other.is_empty() && *other != code);
                test.other_currencies = others
                    .map(|other| (other.clone(), priced_in(other)))
                    .collect();
            }
            filters
                .tests
                .extend((!test.passed.is_empty()).then_some(test));
        }
        Ok(filters)
    }

    pub(super) fn passed(&self) -> impl Iterator<Item = Condition> {
        self.tests
            .iter()
            .flat_map(|test| test.passed.iter().cloned())
    }

    /// Counts the candidates that no filter rejects and some filter cannot judge, each once,
    /// under the first such filter.
    pub(super) fn skipped(
        &self,
        index: &Index,
        candidates: &Query,
    ) -> Result<Vec<(String, usize)>, ToolError> {
        let mut counts = Vec::new();
        for (position, test) in self.tests.iter().enumerate() {
            let earlier = self.tests[..position]
                .iter()
                .flat_map(|test| test.passed.iter().cloned());
            let later = self.tests[position + 1..].iter().map(|test| {
                let unjudged = test.unjudged.iter().map(|(_, condition)| condition.clone());
                Condition::Any(
                    unjudged
                        .chain([Condition::All(test.passed.clone())])
                        .collect(),
                )
            });
            let not_rejected = candidates.and(earlier.chain(later));
            for (reason, condition) in &test.unjudged {
                counts.push((
                    reason.clone(),
                    index.count(&not_rejected.and([condition.clone()]))?,
                ));
            }
        }
        Ok(counts)
    }

    /// For each text filter whose value no item has, the real values most like it. A value
    /// outside an advertised `enum` is an error. Also the other currencies that matches are priced in.
    pub(super) fn nearest(
        &self,
        index: &Index,
        listed: &Query,
        candidates: &Query,
    ) -> Result<Map<String, Value>, ToolError> {
        let mut nearest = Map::new();
        for lookup in &self.lookups {
            if index.count(&listed.and([lookup.condition.clone()]))? > 0 {
                continue;
            }
            if let Some(values) = lookup.listed {
                return Err(ToolError::invalid_argument(format!(
                    "{} must be {}, got {}",
                    lookup.name,
                    one_of(values),
                    quoted(lookup.value)
                )));
            }
            let wanted = keys::comparable(lookup.value);
            let groups = index.groups(listed, &lookup.field.name)?;
            let mut alike: Vec<(f64, &str)> = groups
                .iter()
                .map(|(value, _)| (likeness(&wanted, &keys::comparable(value)), value.as_str()))
                .collect();
            alike.sort_by(|a, b| b.0.total_cmp(&a.0));
            let values: Vec<String> = alike
                .iter()
                .take(NEAREST_VALUES)
                .map(|(_, value)| shortened(value, 60))
                .collect();
            nearest.extend((!values.is_empty()).then(|| (lookup.name.clone(), values.into())));
        }
        let (money, rest): (Vec<&Test>, Vec<&Test>) = self
            .tests
            .iter()
            .partition(|test| !test.other_currencies.is_empty());
        let but_for_money =
            candidates.and(rest.iter().flat_map(|test| test.passed.iter().cloned()));
        let mut codes = Vec::new();
        for (code, priced) in money
            .first()
            .into_iter()
            .flat_map(|test| &test.other_currencies)
        {
            if codes.len() < NEAREST_VALUES
                && index.count(&but_for_money.and([priced.clone()]))? > 0
            {
                codes.push(code.as_str());
            }
        }
        nearest.extend((!codes.is_empty()).then(|| ("currency".into(), codes.into())));
        Ok(nearest)
    }
}

/// A value is as alike as the whole of it or, a little less, as its likest word.
fn likeness(wanted: &str, value: &str) -> f64 {
    let by_word = value
        .split(' ')
        .map(|word| strsim::jaro_winkler(wanted, word) * 0.95);
    by_word.fold(strsim::jaro_winkler(wanted, value), f64::max)
}

fn currency(
    collection: &Collection,
    facts: &CollectionFacts,
    arguments: &Arguments,
) -> Result<String, ToolError> {
    let mut known = schema::currencies(collection, facts);
    let Some(asked) = arguments.text("currency") else {
        return Ok(known.first().copied().unwrap_or_default().into());
    };
    known.retain(|code| !code.is_empty());
    let code = asked.trim().to_ascii_uppercase();
    if code.len() == 3
        && code.bytes().all(|letter| letter.is_ascii_uppercase())
        && (known.len() < 2 || known.contains(&code.as_str()))
    {
        return Ok(code);
    }
    let expected = if known.is_empty() {
        "a code such as \"USD\"".into()
    } else {
        one_of(known)
    };
    Err(ToolError::invalid_argument(format!(
        "currency must be {expected}, got {}",
        quoted(asked)
    )))
}

fn condition(
    field: &Field,
    name: &str,
    bound: Bound,
    value: &Value,
    analyzers: &mut [Analyzer],
) -> Result<Condition, ToolError> {
    let within = |number: String, limit: f64| Condition::Range {
        number,
        min: (bound == Bound::Min).then_some(limit),
        max: (bound == Bound::Max).then_some(limit),
    };
    let Some(text) = value.as_str().map(str::trim) else {
        return Ok(match value.as_f64() {
            Some(limit) => within(field.name.clone(), limit),
            None => Condition::Key(keys::value(&field.name, &value.to_string())),
        });
    };
    match field.kind {
        _ if text.is_empty() => Err(ToolError::invalid_argument(format!(
            "{name} must not be empty; leave it out to match all"
        ))),
        FieldType::Date => match (
            text.parse::<jiff::Timestamp>(),
            text.parse::<jiff::civil::Date>(),
        ) {
            (Ok(instant), _) if field.time => Ok(within(
                keys::instant(&field.name),
                instant.as_second() as f64,
            )),
            (_, Ok(day)) if !text.contains(':') => Ok(within(field.name.clone(), day_number(day))),
            _ => Err(ToolError::invalid_argument(format!(
                "{name} must be a date as YYYY-MM-DD, got {}",
                quoted(text)
            ))),
        },
        FieldType::Text => {
            let phrases = analyzers
                .iter_mut()
                .map(|analyzer| keys::phrase(&field.name, text, analyzer))
                .filter(|keys| !keys.is_empty());
            Ok(Condition::Any(
                phrases
                    .map(|keys| Condition::All(keys.into_iter().map(Condition::Key).collect()))
                    .collect(),
            ))
        }
        _ => Ok(Condition::Key(keys::value(&field.name, text))),
    }
}
