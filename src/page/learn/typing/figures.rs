//! Columns of money, dates, durations and numbers.

use crate::config::FieldType;
use crate::page::items::shown::typed;
use crate::page::items::{Value, has_digits, is_among, names_money};
use crate::page::learn::column::{Column, Draft};
use crate::page::learn::share::{MOST, NEARLY_ALL, distinct, share};
use crate::page::learn::sheet::Unit;
use crate::page::learn::words;

/// Longer than a date with its weekday, its time and a word before it.
const MAX_TYPED_CHARS: usize = 60;
const MAX_WORDS_IN_A_PRICE: usize = 5;
const MAX_SYMBOL_LETTERS: usize = 3;
const MAX_UNIT_CHARS: usize = 12;
/// So many digits in a row are a code or a phone number.
const MIN_CODE_DIGITS: usize = 8;
const CODE_WORDS: &str =
    "id isbn upc ean gtin sku code zip postcode phone tel fax version release reference model room";

/// False if it is none of these.
pub(super) fn settle(draft: &mut Draft, units: &[Unit<'_>]) -> bool {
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
    let mut field = draft.column.field();
    field.kind = kind;
    let mut texts = draft.texts_as(&field, units);
    let mut with_figure = 0;
    let mut read = 0;
    for ((unit, texts), shown) in units.iter().zip(&mut texts).zip(&draft.column.texts) {
        if !shown
            .iter()
            .chain(texts.iter())
            .any(|text| has_digits(text))
        {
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
    // Take no bands such as `£10 to £20` for their low ends, as the range of a price is taken.
    let is_range = |_: &str, value: &Value| match value {
        Value::Money(money) => money.min.is_some() && money.min < money.max,
        _ => false,
    };
    let is_of_no_price = draft.column.label().is_some() && draft.column.meaning().is_none();
    let is_of_bands =
        is_of_no_price && try_kind(&mut draft.clone(), units, FieldType::Money, is_range);
    draft.column.definition.periodic = false;
    let is_price_tag = |text: &str, _: &Value| {
        names_money(text) && text.split(' ').count() <= MAX_WORDS_IN_A_PRICE
    };
    !is_of_bands && try_kind(draft, units, FieldType::Money, is_price_tag)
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
    let is_code = names.any(|word| is_among(word.trim_end_matches(char::is_numeric), CODE_WORDS));
    let figures: Vec<&str> = column.entries().filter(|text| has_digits(text)).collect();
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
    let is_counted = |word: &str| {
        let has_plural = column
            .entries()
            .any(|text| text.ends_with(&words::plural(word)));
        word.len() > MAX_SYMBOL_LETTERS || has_plural
    };
    match unit_word {
        Some(word) if word == "read" => column.hints.insert(0, "reading_minutes".into()),
        // Name it for what it counts, and for a unit such as `kg` only if it has no other name.
        Some(word) if is_counted(&word) => column.hints = vec![words::plural(&word)],
        Some(_) => column.hints.push(words::of_text(unit).join("_")),
        None if unit == "#" => column.hints.insert(0, "number".into()),
        None => {}
    }
}
