//! A list call's filters together, with the items that they cannot judge.
//!
//! `web/src/static/filters.ts` does the same for a static build. Both are tested against
//! `tests/cases/filters.json`.

use std::ops::Range;

use serde_json::{Map, Value};

use super::alternatives;
use super::conditions::{Filter, any_of};
use super::currency::{self, UNSTATED};
use super::field_test::{FieldTest, conditions_of, unjudged};
use super::nearest::{self, Lookup, NEAREST_VALUES};
use super::schema;
use super::variants::{self, AskedOption, Pick};
use crate::config::{Bound, Collection, Field, FieldType, products};
use crate::index::analysis::Analyzer;
use crate::index::{CollectionFacts, Condition, Index, Query, Word};
use crate::tools::arguments::Arguments;
use crate::tools::error::ToolError;

pub(super) struct Filters<'a> {
    tests: Vec<FieldTest>,
    /// Those of the tests that a product's variants differ in.
    varying: Range<usize>,
    /// What the variant that stands for a product meets, if variants are looked at.
    pub(super) of_variant: Option<Condition>,
    lookups: Vec<Lookup<'a>>,
    options: Vec<AskedOption>,
    /// What money is compared in, if any is.
    currency: Option<String>,
}

impl<'a> Filters<'a> {
    pub(super) fn read(
        collection: &'a Collection,
        facts: &'a CollectionFacts,
        arguments: &'a Arguments,
        sorted: Option<&Field>,
        analyzers: &mut [Analyzer],
    ) -> Result<Self, ToolError> {
        alternatives::refuse_too_many(collection, arguments)?;
        let compared = currency::compared_fields(collection, arguments, sorted);
        let currency = if compared.is_empty() {
            None
        } else {
            Some(currency::chosen(collection, facts, arguments)?)
        };

        let mut tests = Vec::new();
        let mut varying = Vec::new();
        let mut first_varying = None;
        let mut lookups = Vec::new();
        for field in &collection.fields {
            let mut test = FieldTest::new(field);
            for filter in given_filters(field, arguments) {
                let values = filter.texts()?;
                let conditions = filter.conditions(analyzers)?;
                test.conditions.push(any_of(conditions.clone()));
                test.doubt_regions(field, &values);
                if filter.bound == Bound::Equal && !values.is_empty() {
                    lookups.push(Lookup {
                        name: filter.name,
                        values,
                        field,
                        conditions,
                        listed: schema::listed_values(field, facts),
                    });
                }
            }
            if let Some(start) = &field.start {
                test.fall_back_on_start(field, start);
            }
            let is_compared = compared.iter().any(|money| money.name == field.name);
            if is_compared && let Some(code) = &currency {
                test.require_currency(field, code, currency::codes_of(field, facts));
            }
            let varies = products::is_judged_by_variant(collection, &field.name);
            if varies {
                first_varying.get_or_insert(tests.len());
            }
            if test.conditions.is_empty() {
                continue;
            }
            if varies {
                varying.push(test);
            } else {
                tests.push(test);
            }
        }
        let options = variants::asked_options(collection, arguments)?;
        varying.extend(variants::extra_tests(collection, arguments, &options));
        let start = first_varying.unwrap_or(tests.len());
        let end = start + varying.len();
        tests.splice(start..start, varying);
        Ok(Self {
            tests,
            varying: start..end,
            of_variant: None,
            lookups,
            options,
            currency,
        })
    }

    /// Makes the tests that variants differ in, and the `words`, hold for one and the same variant.
    pub(super) fn judge_on_one_variant(&mut self, words: &[Word]) {
        let mut picks = Pick::of_words(words);
        for Lookup { field, values, .. } in &self.lookups {
            if field.kind == FieldType::Keyword {
                picks.push(Pick::of_field(&field.name, values));
            }
        }
        if self.varying.is_empty() && picks.is_empty() {
            return;
        }
        let tests = self.tests.drain(self.varying.clone()).collect();
        let (test, passes) = variants::on_one_variant(tests, &picks, !self.options.is_empty());
        self.tests.insert(self.varying.start, test);
        self.of_variant = Some(passes);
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
        for (reason, conditions) in unjudged(&self.tests) {
            counts.push((reason, index.count(&candidates.and(conditions))?));
        }
        Ok(counts)
    }

    /// For each text that no item has, the real values most like it. If nothing `matched`, also the
    /// other currencies that would.
    pub(super) fn nearest(
        &self,
        index: &Index,
        listed: &Query,
        candidates: &Query,
        matched: usize,
    ) -> Result<Map<String, Value>, ToolError> {
        // A match shows that some item has a single value, but one of several may be mistyped.
        let may_be_wrong = |values: usize| matched == 0 || values > 1;
        let mut nearest = Map::new();
        for lookup in &self.lookups {
            if !may_be_wrong(lookup.values.len()) {
                continue;
            }
            let values = lookup.nearest_values(index, listed)?;
            if !values.is_empty() {
                nearest.insert(lookup.name.clone(), values.into());
            }
        }
        if self
            .options
            .iter()
            .any(|option| may_be_wrong(option.values.len()))
        {
            nearest.extend(nearest::options(&self.options, index, listed)?);
        }
        if matched > 0 {
            return Ok(nearest);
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
