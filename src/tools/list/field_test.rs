//! All that a call asks of one field, and the items that this cannot judge.
//!
//! `web/src/static/field-test.ts` does the same for a static build.

use super::conditions::{equals, has_value, region_named};
use super::currency::UNSTATED;
use super::ending;
use crate::config::Field;
use crate::index::{Condition, keys};

pub(super) struct FieldTest {
    pub(super) name: String,
    /// An item passes if it meets all of these.
    pub(super) conditions: Vec<Condition>,
    /// By reason, the items that neither pass nor fail.
    pub(super) unjudged: Vec<(String, Condition)>,
    /// By code, the items whose money is in another of the site's currencies.
    pub(super) other_currencies: Vec<(String, Condition)>,
}

/// By reason, the conditions for what no test rejects and some test cannot judge. Each item meets
/// those of the first such test alone.
pub(super) fn unjudged(tests: &[FieldTest]) -> Vec<(String, Vec<Condition>)> {
    let mut reasons = Vec::new();
    for (position, test) in tests.iter().enumerate() {
        let mut reaching = conditions_of(&tests[..position]);
        reaching.extend(tests[position + 1..].iter().map(FieldTest::not_rejected));
        for (reason, condition) in &test.unjudged {
            let mut conditions = reaching.clone();
            conditions.push(condition.clone());
            reasons.push((reason.clone(), conditions));
        }
    }
    reasons
}

pub(super) fn conditions_of<'a>(tests: impl IntoIterator<Item = &'a FieldTest>) -> Vec<Condition> {
    tests
        .into_iter()
        .flat_map(|test| test.conditions.iter().cloned())
        .collect()
}

impl FieldTest {
    pub(super) fn new(field: &Field) -> Self {
        Self {
            name: field.name.clone(),
            conditions: Vec::new(),
            unjudged: vec![(format!("no_{}", field.name), !has_value(field))],
            other_currencies: Vec::new(),
        }
    }

    /// Lets the field `start` judge an item that has no `end`. Call it after the conditions are in.
    pub(super) fn fall_back_on_start(&mut self, end: &Field, start: &str) {
        // Count no item that passes: one with an open end does if it has yet to start.
        let passes = Condition::All(self.conditions.clone());
        let is_unjudged = Condition::All(vec![ending::is_unknown(end, start), !passes]);
        self.unjudged = vec![(format!("no_{}", end.name), is_unjudged)];
    }

    /// Leaves unjudged the places that may lie in a region among the `asked` values. Call it after
    /// the conditions are in.
    pub(super) fn doubt_regions(&mut self, field: &Field, asked: &[&str]) {
        let mut doubts = Vec::new();
        for region in asked.iter().filter_map(|value| region_named(field, value)) {
            doubts.push(Condition::Key(keys::perhaps_in_region(
                &field.name,
                region.id(),
            )));
        }
        if doubts.is_empty() {
            return;
        }
        doubts.push(Condition::Key(keys::in_unknown_region(&field.name)));
        // Count no item that passes: it may have another place, or match another value.
        let passes = Condition::All(self.conditions.clone());
        let is_unjudged = Condition::All(vec![Condition::Any(doubts), !passes]);
        self.unjudged
            .push((format!("unclear_{}", field.name), is_unjudged));
    }

    /// Passes only money in `code`, and leaves the rest unjudged. `known` are the field's codes.
    pub(super) fn require_currency(&mut self, field: &Field, code: &str, known: &[String]) {
        let free = Condition::Key(keys::free(&field.name));
        let same = Condition::Any(vec![equals(field, code), free]);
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
