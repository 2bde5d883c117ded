//! One choice of a control, from its text: `Large (+$2.00)`, `Green - Sold out`.

use crate::page::items::product::naming::{MAX_VALUE_CHARS, is_no_option};
use crate::page::items::product::tags::amount_in;
use crate::page::items::read::is_in_stock;
use crate::page::items::read::money::is_bare_price;
use crate::page::items::read::text::{MAX_TEXT, clean, is_among};
use crate::page::items::{PageInfo, fold, names_money};

/// What stands between a value and a note on it.
const BEFORE_NOTES: [&str; 8] = ["(", "[", " - ", " – ", " — ", ": ", ", ", " +"];
/// A choice that starts with one of these only asks for a choice.
const PROMPTS: &str = "bitte choisir choisissez choose elige pick please select seleccione wählen";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Cost {
    Untold,
    /// Added to the product's price. It may be negative.
    More(f64),
    Whole(f64),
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
    pub(super) in_stock: Option<bool>,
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
        let mut in_stock = None;
        for (position, &start) in starts.iter().enumerate() {
            let end = starts.get(position + 1).copied().unwrap_or(shown.len());
            let note = without_marks(&shown[start..end]);
            if names_money(note) {
                cost = cost_in(note, page);
            } else if let Some(state) = is_in_stock(note) {
                in_stock = Some(state);
            } else {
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
            in_stock,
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
