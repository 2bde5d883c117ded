//! A list call's filters together, with the items that they cannot judge.
//!
//! `web/src/static/filters.ts` does the same for a static build. Both are tested against
//! `tests/cases/filters.json`.

use serde_json::{Map, Value};

use super::conditions::{Filter, equals, has_value};
use super::currency::{self, UNSTATED};
use super::schema;
use crate::config::{Bound, Collection, Field};
use crate::index::analysis::Analyzer;
use crate::index::{CollectionFacts, Condition, Index, Query, keys};
use crate::tools::arguments::{Arguments, one_of};
use crate::tools::budget::shortened;
use crate::tools::error::{ToolError, quoted};

const NEAREST_VALUES: usize = 5;
const LONGEST_NEAREST_VALUE: usize = 60;
/// Likeness to one word of a value counts a little less than likeness to the whole.
const ONE_WORD_SHARE: f64 = 0.95;

pub(super) struct Filters<'a> {
    tests: Vec<FieldTest>,
    lookups: Vec<Lookup<'a>>,
    /// What money is compared in, if any is.
    currency: Option<String>,
}

/// All that the call asks of one field.
struct FieldTest {
    /// An item passes if it meets all of these.
    conditions: Vec<Condition>,
    /// By reason, the items that neither pass nor fail.
    unjudged: Vec<(String, Condition)>,
    /// By code, the items whose money is in another of the site's currencies.
    other_currencies: Vec<(String, Condition)>,
}

/// A filter that asks for a text, kept to give advice if no item has that text.
struct Lookup<'a> {
    name: String,
    value: &'a str,
    field: &'a Field,
    condition: Condition,
    /// The `enum` that agents are shown.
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
        let compared = currency::compared_fields(collection, arguments, sorted);
        let currency = if compared.is_empty() {
            None
        } else {
            Some(currency::chosen(collection, facts, arguments)?)
        };

        let mut tests = Vec::new();
        let mut lookups = Vec::new();
        for field in &collection.fields {
            let mut test = FieldTest::new(field);
            for filter in given_filters(field, arguments) {
                let condition = filter.condition(analyzers)?;
                if filter.bound == Bound::Equal
                    && let Some(value) = filter.value.as_str()
                {
                    lookups.push(Lookup {
                        name: filter.name,
                        value,
                        field,
                        condition: condition.clone(),
                        listed: schema::listed_values(field, facts),
                    });
                }
                test.conditions.push(condition);
            }
            let is_compared = compared.iter().any(|money| money.name == field.name);
            if is_compared && let Some(code) = &currency {
                test.require_currency(field, code, currency::codes_of(field, facts));
            }
            if !test.conditions.is_empty() {
                tests.push(test);
            }
        }
        Ok(Self {
            tests,
            lookups,
            currency,
        })
    }

    /// The currency that money is compared in, if it has a name.
    pub(super) fn stated_currency(&self) -> Option<&str> {
        self.currency.as_deref().filter(|code| *code != UNSTATED)
    }

    pub(super) fn conditions(&self) -> Vec<Condition> {
        conditions_of(&self.tests)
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
            let mut reaching = candidates.and(conditions_of(&self.tests[..position]));
            for later in &self.tests[position + 1..] {
                reaching.conditions.push(later.not_rejected());
            }
            for (reason, condition) in &test.unjudged {
                let count = index.count(&reaching.and([condition.clone()]))?;
                counts.push((reason.clone(), count));
            }
        }
        Ok(counts)
    }

    /// Advice for a call that matched nothing: for each text that no item has, the real values
    /// most like it, and the other currencies that would match.
    pub(super) fn nearest(
        &self,
        index: &Index,
        listed: &Query,
        candidates: &Query,
    ) -> Result<Map<String, Value>, ToolError> {
        let mut nearest = Map::new();
        for lookup in &self.lookups {
            let values = lookup.nearest_values(index, listed)?;
            if !values.is_empty() {
                nearest.insert(lookup.name.clone(), values.into());
            }
        }
        let codes = self.other_currencies(index, candidates)?;
        if !codes.is_empty() {
            nearest.insert("currency".into(), codes.into());
        }
        Ok(nearest)
    }

    /// The other currencies of the candidates that pass every filter but those on money.
    fn other_currencies(&self, index: &Index, candidates: &Query) -> Result<Vec<&str>, ToolError> {
        let (money, rest): (Vec<&FieldTest>, Vec<&FieldTest>) = self
            .tests
            .iter()
            .partition(|test| !test.other_currencies.is_empty());
        let Some(money) = money.first() else {
            return Ok(Vec::new());
        };
        let but_for_money = candidates.and(conditions_of(rest));
        let mut codes = Vec::new();
        for (code, priced) in &money.other_currencies {
            if codes.len() < NEAREST_VALUES
                && index.count(&but_for_money.and([priced.clone()]))? > 0
            {
                codes.push(code.as_str());
            }
        }
        Ok(codes)
    }
}

fn given_filters<'a>(field: &'a Field, arguments: &'a Arguments) -> Vec<Filter<'a>> {
    let mut given = Vec::new();
    for (name, bound) in field.filters() {
        if let Some(value) = arguments.0.get(&name) {
            given.push(Filter {
                field,
                name,
                bound,
                value,
            });
        }
    }
    given
}

fn conditions_of<'a>(tests: impl IntoIterator<Item = &'a FieldTest>) -> Vec<Condition> {
    tests
        .into_iter()
        .flat_map(|test| test.conditions.iter().cloned())
        .collect()
}

impl FieldTest {
    fn new(field: &Field) -> Self {
        Self {
            conditions: Vec::new(),
            unjudged: vec![(format!("no_{}", field.name), !has_value(field))],
            other_currencies: Vec::new(),
        }
    }

    /// Passes only money in `code`, and leaves the rest unjudged. `known` are the field's codes.
    fn require_currency(&mut self, field: &Field, code: &str, known: &[String]) {
        let same = equals(field, code);
        let unstated = equals(field, UNSTATED);
        self.conditions.push(same.clone());
        if code != UNSTATED && known.iter().any(|other| other == UNSTATED) {
            self.unjudged.push(("no_currency".into(), unstated.clone()));
        }
        let different = Condition::All(vec![has_value(field), !same, !unstated]);
        self.unjudged.push(("other_currency".into(), different));
        for other in known {
            if other != UNSTATED && other != code {
                self.other_currencies
                    .push((other.clone(), equals(field, other)));
            }
        }
    }

    /// The items that pass, or cannot be judged.
    fn not_rejected(&self) -> Condition {
        let mut ways: Vec<Condition> = self
            .unjudged
            .iter()
            .map(|(_, condition)| condition.clone())
            .collect();
        ways.push(Condition::All(self.conditions.clone()));
        Condition::Any(ways)
    }
}

impl Lookup<'_> {
    /// The values most like the one asked for, or none if some listed item has that. A value
    /// outside an `enum` that the agent was shown is an error.
    fn nearest_values(&self, index: &Index, listed: &Query) -> Result<Vec<String>, ToolError> {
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
        let wanted = keys::comparable(self.value);
        let groups = index.groups(listed, &self.field.name)?;
        let mut alike: Vec<(f64, &str)> = groups
            .iter()
            .map(|(value, _)| (likeness(&wanted, &keys::comparable(value)), value.as_str()))
            .collect();
        alike.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        let nearest = alike.iter().take(NEAREST_VALUES);
        Ok(nearest
            .map(|(_, value)| shortened(value, LONGEST_NEAREST_VALUE))
            .collect())
    }
}

/// The better of the likeness to the whole value and to one of its words.
fn likeness(wanted: &str, value: &str) -> f64 {
    let by_word = value
        .split(' ')
        .map(|word| strsim::jaro_winkler(wanted, word) * ONE_WORD_SHARE);
    by_word.fold(strsim::jaro_winkler(wanted, value), f64::max)
}
