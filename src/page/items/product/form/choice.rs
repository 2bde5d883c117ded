//! One choice of a control, from its text: `Large (+$2.00)`, `Green - Sold out`.

use std::sync::LazyLock;

use regex::Regex;

use crate::page::items::product::naming::{MAX_VALUE_CHARS, is_no_option};
use crate::page::items::product::tags::{WORDS_FOR_FORMER, amount_in};
use crate::page::items::read::is_in_stock;
use crate::page::items::read::money::is_bare_price;
use crate::page::items::read::text::{MAX_TEXT, clean, has_word, is_among};
use crate::page::items::{PageInfo, fold, has_digits, names_money};

/// What stands between a value and a note on it.
const BEFORE_NOTES: [&str; 8] = ["(", "[", " - ", " – ", " — ", ": ", ", ", " +"];
/// A choice that starts with one of these only asks for a choice.
const PROMPTS: &str = "bitte choisir choisissez choose elige pick please select seleccione wählen";
/// On a choice, these say that it cannot be bought now.
const NOT_YET: [&str; 4] = ["notify me", "email me", "coming soon", "waitlist"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Cost {
    Untold,
    /// Added to the product's price. It may be negative.
    More(f64),
    Whole(f64),
    /// Only in an attribute, where shops put prices, surcharges and cents alike.
    Hidden(f64),
    /// It names an amount, as `save $5` does, that is neither.
    Unclear,
}

#[derive(Debug)]
pub(in crate::page::items::product) struct Choice {
    /// What the form sends.
    pub(super) value: String,
    /// What it shows, without notes.
    pub(in crate::page::items::product) text: String,
    pub(super) folded: String,
    pub(super) cost: Cost,
    /// What a whole price was reduced from.
    pub(super) former_price: Option<f64>,
    pub(super) in_stock: Option<bool>,
    /// It ends in words that may be part of its value, or may say that it is sold out.
    pub(super) has_unknown_note: bool,
    /// It is chosen when the page opens.
    pub(super) is_made: bool,
}

impl Choice {
    pub(super) fn shorten_to(&mut self, text: &str) {
        if self.text.starts_with(text) {
            self.text = text.into();
            self.folded = fold(text);
        }
    }

    /// `None` for an entry such as `Choose a size`.
    pub(super) fn read(value: &str, shown: &str, page: &PageInfo<'_>) -> Option<Self> {
        let shown = clean(shown, MAX_TEXT);
        let first_word = shown
            .split(|c: char| !c.is_alphanumeric())
            .find(|word| !word.is_empty())?;
        if value.is_empty() || is_among(&first_word.to_lowercase(), PROMPTS) {
            return None;
        }
        let marks = BEFORE_NOTES
            .iter()
            .flat_map(|mark| shown.match_indices(mark));
        let mut starts: Vec<usize> = marks
            .map(|(start, _)| start)
            .filter(|&start| start > 0)
            .collect();
        starts.sort_unstable();
        let mut end_of_value = shown.len();
        let mut cost = Cost::Untold;
        let mut former_price = None;
        let mut in_stock = None;
        let mut has_unknown_note = false;
        for (position, &start) in starts.iter().enumerate() {
            let end = starts.get(position + 1).copied().unwrap_or(shown.len());
            let note = without_marks(&shown[start..end]);
            let follows_price = matches!(cost, Cost::Whole(_));
            if follows_price && has_word(&note.to_lowercase(), WORDS_FOR_FORMER) {
                former_price = amount_in(note, page);
            } else if names_money(note) {
                cost = cost_in(note, page);
            } else if let Some(state) = stock_in(note) {
                in_stock = Some(state);
            } else {
                has_unknown_note |= !has_digits(note);
                continue;
            }
            end_of_value = end_of_value.min(start);
        }
        let text = clean(
            shown[..end_of_value].trim_end_matches([' ', '-', ':']),
            MAX_VALUE_CHARS,
        );
        if text.is_empty() || is_no_option(&text) {
            return None;
        }
        Some(Self {
            value: value.into(),
            folded: fold(&text),
            text,
            cost,
            former_price,
            in_stock,
            has_unknown_note,
            is_made: false,
        })
    }
}

/// Keeps a sign that is part of an amount.
fn without_marks(note: &str) -> &str {
    let mut marks = BEFORE_NOTES.iter().filter(|mark| !mark.ends_with('+'));
    let note = marks
        .find_map(|mark| note.strip_prefix(mark))
        .unwrap_or(note);
    note.trim().trim_end_matches([')', ']'])
}

fn stock_in(note: &str) -> Option<bool> {
    static COUNT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(?:only )?([0-9]+) (?:left|remaining|in stock|available)$")
            .expect("it is valid")
    });
    let note = note.to_lowercase();
    if let Some(count) = COUNT.captures(&note) {
        return Some(&count[1] != "0");
    }
    if NOT_YET.iter().any(|phrase| note.contains(phrase)) {
        return Some(false);
    }
    is_in_stock(&note)
}

fn cost_in(note: &str, page: &PageInfo<'_>) -> Cost {
    let unsigned = note.trim_start_matches(['+', '-', '−', ' ']);
    let Some(amount) = amount_in(unsigned, page) else {
        return Cost::Unclear;
    };
    let is_bare = is_bare_price(unsigned);
    match note.chars().next() {
        _ if !is_bare => Cost::Unclear,
        Some('+') => Cost::More(amount),
        Some('-' | '−') => Cost::More(-amount),
        _ => Cost::Whole(amount),
    }
}
