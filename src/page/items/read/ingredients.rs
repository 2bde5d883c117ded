//! A recipe's ingredients, one for each line that a cook would read.

use std::collections::HashMap;
use std::ops::Range;

use super::Unclear;
use super::text::{self, MAX_TEXT, MAX_TEXTS, is_placeholder, one_line, without_html};
use crate::page::items::graph::{Term, Thing};

/// A list may hold sections, whose entries hold the ingredients.
const MAX_DEPTH: usize = 5;
/// A text with this many amounts, each at the start of a part, is a list.
const MIN_AMOUNTS_IN_A_LIST: usize = 2;
/// An amount with no words but these names no ingredient.
const WORDS_OF_A_MEASURE: &str = "g gr gram grams gramm kg kilo kilos mg ml cl dl l litre litres \
                                  liter liters fl oz ounce ounces lb lbs pound pounds cup cups \
                                  tbsp tsp tablespoon tablespoons teaspoon teaspoons el tl cm mm \
                                  inch inches about approx each in or to total x";
/// UN/CEFACT's codes for the units of a kitchen.
const UNITS: [(&str, &str); 11] = [
    ("GRM", "g"),
    ("KGM", "kg"),
    ("MLT", "ml"),
    ("LTR", "l"),
    ("ONZ", "oz"),
    ("LBR", "lb"),
    ("G21", "cup"),
    ("G24", "tbsp"),
    ("G25", "tsp"),
    ("C62", ""),
    ("H87", ""),
];

/// Keeps a line that comes twice: the pastry and the filling may each take 100 g of butter.
pub(super) fn read<'g>(terms: impl Iterator<Item = Term<'g>>) -> Result<Vec<String>, Unclear> {
    let mut written = Vec::new();
    for term in terms {
        gather(term, 0, &mut written);
    }
    if written.is_empty() {
        return Err(Unclear("{…}".into()));
    }
    let is_alone = written.len() == 1;
    let lines: Vec<String> = (written.iter())
        .flat_map(|text| lines_in(text, is_alone))
        .filter(|line| !is_placeholder(line))
        .take(MAX_TEXTS)
        .collect();
    if is_printed_again(&lines) {
        return Ok(text::distinct(lines.into_iter()));
    }
    Ok(lines)
}

fn gather(term: Term<'_>, depth: usize, written: &mut Vec<String>) {
    let Term::Thing(thing) = term else {
        written.extend(term.label());
        return;
    };
    if depth > MAX_DEPTH || written.len() >= MAX_TEXTS {
        return;
    }
    let before = written.len();
    for inner in [thing.all("itemlistelement"), thing.all("item")].concat() {
        gather(inner, depth + 1, written);
    }
    if written.len() == before && !thing.is_a("itemlist") {
        written.extend(described(thing));
    }
}

/// The amount, its unit and the name.
fn described(ingredient: Thing<'_>) -> Option<String> {
    let name = ingredient.name().or_else(|| ingredient.text("text"))?;
    let amount = match ingredient.first("requiredquantity") {
        Some(Term::Thing(quantity)) => amount(quantity),
        Some(plain) => plain.label(),
        None => amount(ingredient),
    };
    match amount {
        Some(amount) if !starts_with_amount(name) => Some(format!("{amount} {name}")),
        _ => Some(name.into()),
    }
}

/// `None` also in a unit that is not known, since the bare figure would count pieces.
fn amount(quantity: Thing<'_>) -> Option<String> {
    let value = quantity.first("value")?.label()?;
    let unit = match (quantity.text("unittext"), quantity.text("unitcode")) {
        (Some(unit), _) => unit,
        (None, Some(code)) => UNITS.iter().find(|(known, _)| *known == code)?.1,
        (None, None) => "",
    };
    Some(format!("{value} {unit}"))
}

/// `is_alone` says that the recipe has no other value. Beside others, a line break is more often
/// the template's own, between an amount and its name.
fn lines_in(written: &str, is_alone: bool) -> Vec<String> {
    let plain = without_html(written);
    let mut lines: Vec<&str> = (plain.split(['\n', '\r', '•']))
        .map(|line| line.trim().trim_start_matches("- "))
        .filter(|line| !line.is_empty())
        .collect();
    let has_bare_amount = lines.iter().any(|line| is_bare_amount(line));
    if is_alone && let [only] = lines[..] {
        let parts = parts_of_line(only);
        if is_list(&parts) {
            lines = parts;
        }
    } else if !is_list(&lines) && (!is_alone || has_bare_amount) {
        return vec![one_line(&lines.join(" "), MAX_TEXT)];
    }
    lines.iter().map(|line| one_line(line, MAX_TEXT)).collect()
}

/// Parts it at a comma only before an amount or a capital, which keeps `2 pears, peeled` whole.
fn parts_of_line(line: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    for (at, mark) in line.match_indices(['(', ')', ',', ';', '|']) {
        let rest = &line[at + 1..];
        let begins_anew = |c: char| c.is_numeric() || c.is_uppercase();
        match mark {
            "(" => depth += 1,
            ")" => depth = depth.saturating_sub(1),
            "," if !rest.starts_with(' ') || !rest[1..].starts_with(begins_anew) => {}
            _ if depth > 0 => {}
            _ => {
                add_part(&mut parts, line, start..at);
                start = at + 1;
            }
        }
    }
    add_part(&mut parts, line, start..line.len());
    parts.into_iter().map(|part| line[part].trim()).collect()
}

/// Leaves a mere measure with the part before it, whose size it gives: `1 chicken, 1.5 kg`.
fn add_part(parts: &mut Vec<Range<usize>>, line: &str, part: Range<usize>) {
    if is_measure(line[part.clone()].trim())
        && let Some(last) = parts.last_mut()
    {
        last.end = part.end;
    } else {
        parts.push(part);
    }
}

fn is_measure(part: &str) -> bool {
    let is_of_measure = |word: &str| text::is_among(&word.to_lowercase(), WORDS_OF_A_MEASURE);
    starts_with_amount(part) && text::words(part).all(is_of_measure)
}

fn starts_with_amount(text: &str) -> bool {
    text.starts_with(char::is_numeric)
}

fn is_bare_amount(text: &str) -> bool {
    starts_with_amount(text) && !text.contains(char::is_alphabetic)
}

fn is_list(parts: &[&str]) -> bool {
    let is_ingredient = |part: &&&str| starts_with_amount(part) && !is_bare_amount(part);
    parts.iter().filter(is_ingredient).count() >= MIN_AMOUNTS_IN_A_LIST
}

/// Whether each line comes as often as every other, as when a page has a copy for printing.
fn is_printed_again(lines: &[String]) -> bool {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for line in lines {
        *counts.entry(line).or_default() += 1;
    }
    counts.len() > 1
        && counts
            .values()
            .all(|&count| count > 1 && count * counts.len() == lines.len())
}
