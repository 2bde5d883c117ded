//! A column's type: the first that the value readers accept for nearly all of its values.

use super::column::{Column, Draft};
use super::share::{MOST, NEARLY_ALL, SOME, distinct, share, share_of};
use super::sheet::Unit;
use super::words;
use crate::config::learned::Definition;
use crate::config::{Field, FieldType};
use crate::page::items::shown::typed;
use crate::page::items::{Value, names_money};

/// Longer than a date with its weekday, its time and a word before it.
const MAX_TYPED_CHARS: usize = 60;
const MAX_WORDS_IN_A_PRICE: usize = 5;
const MAX_SYMBOL_LETTERS: usize = 3;
const MAX_UNIT_CHARS: usize = 12;
/// So many digits in a row are a code or a phone number.
const MIN_CODE_DIGITS: usize = 8;
const CODE_WORDS: &str =
    "id isbn upc ean gtin sku code zip postcode phone tel fax version release reference model";
const MAX_KEYWORD_CHARS: usize = 45;
/// With at most this share of distinct values in a sample, the whole site has few.
const MAX_DISTINCT_SHARE: f64 = 0.8;
const MAX_WORDS_IN_AN_ENTRY: usize = 3;

/// Sets the definition, and the texts and keys that go with it.
pub(super) fn settle(draft: &mut Draft, units: &[Unit<'_>]) {
    let has_figures = |texts: &[Vec<String>]| {
        let firsts = texts.iter().filter_map(|texts| texts.first());
        share_of(firsts, |text| has_digit(text)) >= SOME
    };
    // Look behind the text too: `yesterday` may have its date in an attribute.
    let as_dates = || draft.texts_as(&Field::of_kind("value", FieldType::Date), units);
    let has_figures = has_figures(&draft.column.texts) || has_figures(&as_dates());
    let is_settled = (has_figures && as_figure(draft, units)) || as_yes_or_no(draft);
    if !is_settled {
        as_words(draft);
        leave_out_hash_marks(&mut draft.column);
    }
}

/// Themes show the tag `travel` as `#travel`.
fn leave_out_hash_marks(column: &mut Column) {
    let is_marked = |text: &str| text.starts_with('#') && text.matches('#').count() == 1;
    if column.definition.many && column.locator.pattern.is_none() && column.entries().all(is_marked)
    {
        column.locator.pattern = "^#(.+)".to_owned().try_into().ok();
    }
}

fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

fn as_figure(draft: &mut Draft, units: &[Unit<'_>]) -> bool {
    let is_bare_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let is_duration = |text: &str| {
        let words = words::of_text(&text.replace(|c: char| c.is_ascii_digit(), " "));
        let is_unit = |word: &String| word.starts_with("min") || word.starts_with('h');
        !words.is_empty() && words.iter().all(is_unit)
    };
    as_money(draft, units)
        || try_kind(draft, units, FieldType::Date, |text, _| {
            !is_bare_number(text)
        })
        || as_ambiguous_date(draft, units)
        || try_kind(draft, units, FieldType::Duration, |text, _| {
            is_duration(text)
        })
        || as_number(draft, units)
        || as_score(draft, units)
}

/// `4.5/5` and `4.5 out of 5`, on one scale throughout.
fn as_score(draft: &mut Draft, units: &[Unit<'_>]) -> bool {
    let column = &draft.column;
    if column.locator.pattern.is_some() {
        return false;
    }
    let ending = column
        .entries()
        .find_map(|text| text.rsplit_once(['/', ' ']));
    let Some((_, scale @ ("5" | "10" | "100"))) = ending else {
        return false;
    };
    let mut score = draft.clone();
    score.column.locator.pattern = format!(r"^\D*([\d.,]+) ?(?:/|out of|of) ?{scale}$")
        .try_into()
        .ok();
    let is_score = try_kind(&mut score, units, FieldType::Number, |_, _| true);
    if is_score {
        *draft = score;
    }
    is_score
}

/// Takes the type if nearly all values with a figure are read as it and `is_plausible`. The others
/// say such things as `Ask us`.
fn try_kind(
    draft: &mut Draft,
    units: &[Unit<'_>],
    kind: FieldType,
    is_plausible: impl Fn(&str, &Value) -> bool,
) -> bool {
    let mut field = Field::of_kind("value", kind);
    field.periodic = draft.column.definition.periodic;
    let mut texts = draft.texts_as(&field, units);
    let mut with_figure = 0;
    let mut read = 0;
    for ((unit, texts), shown) in units.iter().zip(&mut texts).zip(&draft.column.texts) {
        if !shown.iter().chain(texts.iter()).any(|text| has_digit(text)) {
            texts.clear();
            continue;
        }
        with_figure += 1;
        let is_read = texts.first().is_some_and(|text| {
            text.chars().count() <= MAX_TYPED_CHARS
                && typed::quietly(&field, vec![text.clone()], &unit.sheet.info())
                    .is_some_and(|value| is_plausible(text, &value))
        });
        if is_read {
            read += 1;
        } else if share(with_figure - read, units.len()) > 1.0 - NEARLY_ALL + f64::EPSILON {
            return false;
        } else {
            texts.clear();
        }
    }
    if share(read, with_figure) < NEARLY_ALL {
        return false;
    }
    draft.column.definition.kind = kind;
    draft.column.texts = texts;
    true
}

fn as_money(draft: &mut Draft, units: &[Unit<'_>]) -> bool {
    let column = &draft.column;
    if !column.entries().any(names_money) {
        return false;
    }
    let is_salary = column.meaning() == Some("salary");
    draft.column.definition.periodic = true;
    let has_period = |_: &str, value: &Value| matches!(value, Value::Money(pay) if is_salary || pay.period.is_some());
    if try_kind(draft, units, FieldType::Money, has_period) {
        return true;
    }
    draft.column.definition.periodic = false;
    let is_price_tag = |text: &str, _: &Value| {
        names_money(text) && text.split(' ').count() <= MAX_WORDS_IN_A_PRICE
    };
    try_kind(draft, units, FieldType::Money, is_price_tag)
}

/// One `25/03/2026` in the sample tells how to read `04/03/2026`. Without one, the language does.
fn as_ambiguous_date(draft: &mut Draft, units: &[Unit<'_>]) -> bool {
    if !draft
        .column
        .entries()
        .any(|text| text.matches(['/', '-']).count() == 2)
    {
        return false;
    }
    let mut readings = Vec::new();
    for is_day_first in [true, false] {
        let mut reading = draft.clone();
        reading.column.locator.day_first = Some(is_day_first);
        if try_kind(&mut reading, units, FieldType::Date, |_, _| true) {
            readings.push(reading);
        }
    }
    let most_read = readings
        .iter()
        .map(|one| one.column.present().count())
        .max();
    readings.retain(|one| Some(one.column.present().count()) == most_read);
    if readings.len() > 1 {
        let is_day_first = match units[0].sheet.page.language.as_deref() {
            None | Some("en" | "en-CA") => return false,
            Some(language) => language != "en-US",
        };
        readings.retain(|one| one.column.locator.day_first == Some(is_day_first));
    }
    let Some(reading) = readings.pop() else {
        return false;
    };
    *draft = reading;
    true
}

/// The words beside the figure must be the same on all pages, or `2 kg` would be less than `500 g`.
fn as_number(draft: &mut Draft, units: &[Unit<'_>]) -> bool {
    let column = &draft.column;
    let label_words = words::of_text(column.label().unwrap_or_default());
    let mut names = label_words.iter().chain(column.hints.first());
    let is_code =
        names.any(|word| words::is_among(word.trim_end_matches(char::is_numeric), CODE_WORDS));
    let figures: Vec<&str> = column.entries().filter(|text| has_digit(text)).collect();
    let unit_of = |text: &&str| {
        let rest = text.replace(|c: char| c.is_ascii_digit() || ".,-−".contains(c), " ");
        rest.split_whitespace()
            .map(words::singular)
            .collect::<Vec<_>>()
            .join(" ")
    };
    let unit = figures.first().map(unit_of).unwrap_or_default();
    let looks_like_code = |text: &&str| {
        let mut runs = text.split(|c: char| !c.is_ascii_digit());
        let has_leading_zero =
            text.starts_with('0') && text[1..].starts_with(|c: char| c.is_ascii_digit());
        // A word before the figure makes a name of it, as in `Room 12`.
        has_leading_zero
            || text.starts_with(char::is_alphabetic)
            || runs.any(|run| run.len() >= MIN_CODE_DIGITS)
    };
    if is_code
        || unit.len() > MAX_UNIT_CHARS
        || unit.starts_with('–')
        || distinct(figures.iter().map(unit_of)) > 1
        || figures.iter().any(looks_like_code)
        || share(figures.len(), column.entries().count()) < MOST
        || !try_kind(draft, units, FieldType::Number, |_, _| true)
    {
        return false;
    }
    tie_to_unit(&mut draft.column, &unit);
    true
}

/// Makes a column of numbers ask for its `unit` on every page, and take its name from it.
fn tie_to_unit(column: &mut Column, unit: &str) {
    let unit_word = words::of_text(unit).pop();
    if let Some(word) = &unit_word
        && column.locator.pattern.is_none()
    {
        let pattern = format!(
            r"(?i)^(.*\d.*{}.*)$",
            regex::escape(word.trim_end_matches('y'))
        );
        column.locator.pattern = pattern.try_into().ok();
    }
    match unit_word {
        Some(word) if word == "read" => column.hints.insert(0, "reading_minutes".into()),
        // Name it for what it counts, but not for a unit such as `kg`.
        Some(word) if word.len() > MAX_SYMBOL_LETTERS => column.hints = vec![words::plural(&word)],
        Some(_) => {}
        None if unit == "#" => column.hints.insert(0, "number".into()),
        None => {}
    }
}

fn as_yes_or_no(draft: &mut Draft) -> bool {
    let is_answer = |text: &str| {
        matches!(
            text.to_lowercase().as_str(),
            "yes" | "no" | "true" | "false"
        )
    };
    let column = &mut draft.column;
    let is_boolean = column
        .present()
        .all(|texts| texts.len() == 1 && is_answer(&texts[0]));
    if is_boolean {
        column.definition.kind = FieldType::Boolean;
    }
    is_boolean
}

fn as_words(draft: &mut Draft) {
    let column = &mut draft.column;
    let meaning = column.meaning();
    let split: Vec<&str> = column
        .entries()
        .flat_map(|text| text.lines())
        .flat_map(|line| line.split(", "))
        .collect();
    let is_entry =
        |text: &&str| !has_digit(text) && text.split(' ').count() <= MAX_WORDS_IN_AN_ENTRY;
    // Part a text at its commas only if the parts recur on their own: `Doe, Jane` is one name.
    let is_written_list = split.len() > column.entries().count()
        && share_of(&split, is_entry) >= NEARLY_ALL
        && distinct(
            column
                .entries()
                .map(|text| text.matches([',', '\n']).count()),
        ) > 1
        && has_few_values(&split);
    let many = is_written_list
        || column.present().any(|texts| distinct(texts) > 1)
        || matches!(meaning, Some("tags" | "skills" | "label"));
    let entries = if is_written_list {
        split
    } else {
        column.entries().collect()
    };
    let is_short =
        share_of(&entries, |text| text.chars().count() <= MAX_KEYWORD_CHARS) >= NEARLY_ALL;
    let is_a_kind = matches!(
        meaning,
        Some("tags" | "skills" | "label" | "category" | "status" | "author")
    );
    let kind = if meaning == Some("location") && is_short {
        FieldType::Place
    } else if is_short && (is_a_kind || has_few_values(&entries)) {
        FieldType::Keyword
    } else {
        FieldType::Text
    };
    column.definition = Definition {
        kind,
        many: many && kind != FieldType::Place,
        ..Definition::default()
    };
}

fn has_few_values(entries: &[&str]) -> bool {
    share(distinct(entries), entries.len()) <= MAX_DISTINCT_SHARE
}
