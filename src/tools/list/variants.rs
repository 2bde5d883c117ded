//! The filters that must hold for one and the same variant of a product: its price, its stock,
//! `on_sale`, `options`, and the words of `query` that are an option's value.
//! `index/entry/product.rs` writes what is asked for here.
//!
//! `web/src/static/variants.ts` does the same for a static build.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use super::alternatives::members;
use super::conditions::any_of;
use super::field_test::{FieldTest, conditions_of, unjudged};
use crate::config::{Collection, products};
use crate::index::{CollectionFacts, Condition, Word, keys};
use crate::tools::arguments::Arguments;
use crate::tools::error::{ToolError, quoted};
use crate::tools::parameters::Parameters;

const MOST_OPTIONS: usize = 8;
const LONGEST_VALUE: usize = 200;
const MOST_PAIRED_TERMS: usize = 3;

pub(super) fn add_parameters(
    parameters: &mut Parameters,
    collection: &Collection,
    facts: &CollectionFacts,
) {
    if products::has_extra(collection, products::OPTIONS) {
        let shown = json!({
            "type": "object",
            "additionalProperties": {"type": "string"},
            "description": r#"As {"color":"green"}."#,
        });
        let accepted = json!({"type": "object"});
        parameters.add(
            products::OPTIONS,
            facts.has_variants.then_some(shown),
            accepted,
        );
    }
    if products::has_extra(collection, products::ON_SALE) {
        let schema = json!({"type": "boolean"});
        parameters.add(
            products::ON_SALE,
            facts.has_sales.then(|| schema.clone()),
            schema,
        );
    }
}

/// An option that a call names. A variant must come in any one of the values.
pub(super) struct AskedOption {
    pub(super) name: String,
    pub(super) values: Vec<String>,
}

pub(super) fn asked_options(
    collection: &Collection,
    arguments: &Arguments,
) -> Result<Vec<AskedOption>, ToolError> {
    let mut asked = Vec::new();
    let Some(Value::Object(given)) = extra(collection, arguments, products::OPTIONS) else {
        return Ok(asked);
    };
    if given.len() > MOST_OPTIONS {
        let message = format!("options must have at most {MOST_OPTIONS} entries");
        return Err(ToolError::invalid_argument(message));
    }
    for (name, value) in given {
        if value.is_null() {
            continue;
        }
        let values: Vec<String> = members(value).iter().map(option_text).collect();
        let fits = |text: &String| (1..=LONGEST_VALUE).contains(&text.chars().count());
        if !fits(name) || values.is_empty() || !values.iter().all(fits) {
            return Err(ToolError::invalid_argument(format!(
                "options must give each name a short text or an array of them, \
                 as {{\"color\":\"green\"}}, got {}",
                quoted(value.clone())
            )));
        }
        asked.push(AskedOption {
            name: name.clone(),
            values,
        });
    }
    Ok(asked)
}

/// Empty for what cannot be an option's value.
fn option_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.trim().to_owned(),
        // Take a number too, since models send a shoe's size as one.
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        Value::Null | Value::Bool(_) | Value::Array(_) | Value::Object(_) => String::new(),
    }
}

/// The variant has any of these values for the option.
fn comes_in(name: &str, values: &[impl AsRef<str>]) -> Condition {
    let keys = values
        .iter()
        .map(|value| keys::option(name, value.as_ref()));
    any_of(keys.map(Condition::Key).collect())
}

fn extra<'a>(collection: &Collection, arguments: &'a Arguments, name: &str) -> Option<&'a Value> {
    if !products::has_extra(collection, name) {
        return None;
    }
    arguments.0.get(name)
}

/// The tests for `on_sale` and for each of the `options`.
pub(super) fn extra_tests(
    collection: &Collection,
    arguments: &Arguments,
    options: &[AskedOption],
) -> Vec<FieldTest> {
    let mut tests = Vec::new();
    let mut add = |name: &str, reason: &str, has: String, wanted: Condition| {
        tests.push(FieldTest {
            name: name.into(),
            conditions: vec![wanted],
            unjudged: vec![(format!("no_{reason}"), !Condition::Key(has))],
            other_currencies: Vec::new(),
        });
    };
    if let Some(&Value::Bool(state)) = extra(collection, arguments, products::ON_SALE) {
        let has = keys::has(keys::SALE);
        add(
            keys::SALE,
            products::ON_SALE,
            has,
            Condition::Key(keys::on_sale(state)),
        );
    }
    for AskedOption { name, values } in options {
        let has = keys::has_option(name);
        add(name, products::OPTIONS, has, comes_in(name, values));
    }
    tests
}

/// Makes one test of those that a variant must pass. Also gives the condition for that variant.
pub(super) fn on_one_variant(
    tests: Vec<FieldTest>,
    picks: &[Pick],
    names_options: bool,
) -> (FieldTest, Condition) {
    let mut scope: Vec<Condition> = picks.iter().map(Pick::allows_variant).collect();
    if !tests.is_empty() {
        scope.push(!Condition::Key(keys::MIXED.into()));
    }
    if !names_options {
        scope.push(has_something_to_add(&tests, picks));
    }
    let in_scope =
        |conditions: Vec<Condition>| Condition::All([scope.clone(), conditions].concat());
    let some_part = |condition: Condition| Condition::Part(Box::new(condition));

    let passes = in_scope(conditions_of(&tests));
    // Count a product under the first reason that any variant has, and only if none passes.
    let mut not_yet_counted = vec![!some_part(passes.clone())];
    let mut reasons = Vec::new();
    for (reason, conditions) in unjudged(&tests) {
        let has_reason = some_part(in_scope(conditions));
        let mut counted = not_yet_counted.clone();
        counted.push(has_reason.clone());
        reasons.push((reason, Condition::All(counted)));
        not_yet_counted.push(!has_reason);
    }
    let other_currencies = tests.into_iter().flat_map(|test| test.other_currencies);
    let test = FieldTest {
        name: products::VARIANT.into(),
        conditions: vec![some_part(passes.clone())],
        unjudged: reasons,
        other_currencies: other_currencies.collect(),
    };
    (test, passes)
}

/// A word or a filter that picks a variant of some products, and says nothing of the others'.
pub(super) struct Pick {
    /// It holds for the variant.
    is_chosen: Condition,
    /// The product has a choice that it bears on.
    is_offered: Condition,
}

impl Pick {
    /// One for each word. `index/entry/option_words.rs` says when a word needs its neighbour.
    pub(super) fn of_words(words: &[Word]) -> Vec<Self> {
        let any_key =
            |keys: Vec<String>| Condition::Any(keys.into_iter().map(Condition::Key).collect());
        let pick = |(position, word): (usize, &Word)| {
            let with_neighbours = &words[position.saturating_sub(1)..words.len().min(position + 2)];
            let pairs = with_neighbours
                .windows(2)
                .flat_map(|pair| pair_keys(&pair[0], &pair[1]));
            let terms = || word.terms.iter().map(String::as_str);
            Self {
                is_chosen: any_key(terms().map(keys::chosen_word).chain(pairs).collect()),
                is_offered: any_key(terms().map(keys::offered_word).collect()),
            }
        };
        words.iter().enumerate().map(pick).collect()
    }

    /// For the filter of a field such as `color`, which lists the colours of all variants.
    pub(super) fn of_field(name: &str, values: &[&str]) -> Self {
        Self {
            is_chosen: comes_in(name, values),
            is_offered: Condition::Key(keys::has_option(name)),
        }
    }

    fn allows_variant(&self) -> Condition {
        Condition::Any(vec![self.is_chosen.clone(), !self.is_offered.clone()])
    }
}

/// Takes only the first few terms of each, since a site in many languages has many pairs of them.
fn pair_keys(first: &Word, second: &Word) -> Vec<String> {
    let mut pairs = Vec::new();
    for one in first.terms.iter().take(MOST_PAIRED_TERMS) {
        let others = second.terms.iter().take(MOST_PAIRED_TERMS);
        pairs.extend(others.map(|other| keys::chosen_pair(one, other)));
    }
    pairs
}

/// The query without the `'s` of `men's`, which would pick the size S.
pub(super) fn without_possessives(query: &str) -> Cow<'_, str> {
    static ENDING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(\p{L})['’][sS](?-u:\b)").expect("it is valid"));
    ENDING.replace_all(query, "$1")
}

/// Leaves it to the product's own price or stock where no variant has one, unless the variant is
/// picked. Else every product that is too dear would count as skipped for its sizes.
fn has_something_to_add(tests: &[FieldTest], picks: &[Pick]) -> Condition {
    let is_told = |test: &FieldTest| !Condition::Key(keys::untold(&test.name));
    let mut ways = vec![Condition::All(tests.iter().map(is_told).collect())];
    ways.extend(picks.iter().map(|pick| pick.is_chosen.clone()));
    Condition::Any(ways)
}
