//! Amounts and their currencies.

use std::ops::Range;

use iso_currency::Currency;

use super::Unclear;
use super::number::{self, LoneSeparator};
use super::text::{MAX_TEXT, clean, has_digits, is_among, leading_word, squeezed, words};
use crate::page::items::graph::{Found, Term};
use crate::page::items::value::MAX_NUMBER;
use crate::page::items::{Money, Period};

const CURRENCY_KEYS: [&str; 4] = [
    "pricecurrency",
    "currency",
    "salarycurrency",
    "currencycode",
];
/// Only signs that one currency has to itself: `$`, `¥` and `kr` are not among them.
const SIGNS: [(&str, &str); 28] = [
    ("US$", "USD"),
    ("CA$", "CAD"),
    ("AU$", "AUD"),
    ("NZ$", "NZD"),
    ("HK$", "HKD"),
    ("MX$", "MXN"),
    ("NT$", "TWD"),
    ("R$", "BRL"),
    ("A$", "AUD"),
    ("S$", "SGD"),
    ("E£", "EGP"),
    ("€", "EUR"),
    ("TEUR", "EUR"),
    ("£", "GBP"),
    ("₹", "INR"),
    ("₽", "RUB"),
    ("руб", "RUB"),
    ("₩", "KRW"),
    ("₺", "TRY"),
    ("₴", "UAH"),
    ("грн", "UAH"),
    ("₪", "ILS"),
    ("₫", "VND"),
    ("฿", "THB"),
    ("₱", "PHP"),
    ("zł", "PLN"),
    ("Kč", "CZK"),
    ("円", "JPY"),
];
/// These say that a figure is money, but not in which currency.
pub(super) const SHARED_SIGNS: [char; 4] = ['$', '¥', '元', '원'];
pub(super) const SHARED_UNITS: &str = "kr rs";
/// The longest currency that a price tag shows, as in `руб.`.
const MAX_UNIT_CHARS: usize = 4;
/// Written with a decimal point wherever they are used.
const POINT_CURRENCIES: [&str; 12] = [
    "USD", "GBP", "INR", "AUD", "NZD", "CNY", "HKD", "SGD", "MXN", "PHP", "MYR", "THB",
];
/// These have cents in ISO 4217, but not in shops.
const WHOLE_CURRENCIES: [&str; 3] = ["COP", "IDR", "HUF"];
const RANGE_WORDS: [&str; 7] = ["to", "bis", "a", "à", "tot", "till", "até"];

/// The currency that `text` names by its code or its sign.
pub(super) fn currency(text: &str) -> Option<Currency> {
    by_code(&text.trim().to_ascii_uppercase())
        .or_else(|| by_code_beside_number(text))
        .or_else(|| by_sign(text))
}

fn by_code(code: &str) -> Option<Currency> {
    Currency::from_code(code).filter(|currency| !currency.is_special())
}

fn by_code_beside_number(text: &str) -> Option<Currency> {
    let spans = number::spans(text);
    let before = words(&text[..spans.first()?.start]).next_back();
    // Pass over a single letter, such as the `k` in `80k USD`.
    let after = words(&text[spans.last()?.end..]).find(|word| word.len() > 1);
    before.and_then(by_code).or_else(|| after.and_then(by_code))
}

fn by_sign(text: &str) -> Option<Currency> {
    let (_, code) = SIGNS.iter().find(|(sign, _)| text.contains(sign))?;
    by_code(code)
}

/// Whether `text` is one amount with its currency and no other word, as on a price tag.
pub(in crate::page::items) fn is_bare_price(text: &str) -> bool {
    let text = clean(text, MAX_TEXT);
    let Ok([span]) = <[_; 1]>::try_from(number::spans(&text)) else {
        return false;
    };
    let unit = format!("{}{}", text[..span.start].trim(), text[span.end..].trim());
    let is_shared_sign = unit.contains(SHARED_SIGNS) || is_among(&squeezed(&unit), SHARED_UNITS);
    unit.chars().count() <= MAX_UNIT_CHARS
        && !unit.contains(['/', '+', '-'])
        && (is_shared_sign || currency(&text).is_some())
}

/// Whether `text` has a figure, and a currency or the sign of one.
pub(in crate::page) fn names_money(text: &str) -> bool {
    let has_shared_unit = || words(text).any(|word| is_among(&word.to_lowercase(), SHARED_UNITS));
    has_digits(text)
        && (text.contains(SHARED_SIGNS) || currency(text).is_some() || has_shared_unit())
}

fn has_no_cents(currency: Currency) -> bool {
    currency.exponent() == Some(0) || WHOLE_CURRENCIES.contains(&currency.code())
}

/// What a lone separator means in an amount.
fn convention(currency: Option<Currency>, language: Option<&str>) -> LoneSeparator {
    let mut decimal_mark = number::decimal_mark(language);
    if let Some(currency) = currency {
        if has_no_cents(currency) {
            return LoneSeparator::Groups;
        }
        if currency.exponent() == Some(3) {
            return LoneSeparator::DecimalIs(decimal_mark.unwrap_or('.'));
        }
        if decimal_mark.is_none() && POINT_CURRENCIES.contains(&currency.code()) {
            decimal_mark = Some('.');
        }
    }
    // Trust only the native grouping: three decimals would be as odd as a foreign separator.
    match decimal_mark {
        Some('.') => LoneSeparator::GroupsIs(','),
        Some(_) => LoneSeparator::GroupsIs('.'),
        None => LoneSeparator::Unknown,
    }
}

/// What `word`, in lower case, multiplies the figure before it by.
pub(super) fn scale(word: &str) -> f64 {
    match word {
        "k" | "teur" | "tsd" | "tys" | "тыс" => 1e3,
        "lakh" | "lakhs" | "lac" | "lacs" | "lpa" => 1e5,
        "m" | "million" | "mio" | "juta" => 1e6,
        "crore" => 1e7,
        _ if word.starts_with(['万', '萬']) => 1e4,
        _ => 1.0,
    }
}

/// The one amount or the two ends of a range in `text`, with `80k` spelled out.
fn amounts(text: &str, lone: LoneSeparator) -> Option<Vec<f64>> {
    if text.contains('%') || text.starts_with(['-', '−']) {
        return None;
    }
    match number::spans(text).as_slice() {
        [only] => Some(vec![scaled(
            &text[only.clone()],
            scale_after(text, only),
            lone,
        )?]),
        [low, high] if is_range(text, &text[low.end..high.start]) => range(text, low, high, lone),
        _ => None,
    }
}

fn is_range(text: &str, between_figures: &str) -> bool {
    between_figures.contains(['-', '–', '—', '~', '〜'])
        || (between_figures.contains(" and ") && text.to_lowercase().contains("between"))
        || between_figures
            .split_whitespace()
            .any(|word| RANGE_WORDS.contains(&word))
}

fn range(
    text: &str,
    low: &Range<usize>,
    high: &Range<usize>,
    lone: LoneSeparator,
) -> Option<Vec<f64>> {
    let low_scale = scale_after(text, low);
    let high_scale = scale_after(text, high);
    let top = scaled(&text[high.clone()], high_scale, lone)?;
    let mut bottom = scaled(&text[low.clone()], low_scale, lone)?;
    // Let one suffix serve both ends where that makes a range: `80-100k`, but not `900-1.2k`.
    if low_scale == 1.0
        && let Some(scaled_bottom) = scaled(&text[low.clone()], high_scale, lone)
        && scaled_bottom <= top
    {
        bottom = scaled_bottom;
    }
    (bottom <= top).then(|| vec![bottom, top])
}

fn scale_after(text: &str, figure: &Range<usize>) -> f64 {
    scale(&leading_word(&text[figure.end..]).to_lowercase())
}

fn scaled(figure: &str, scale: f64, lone: LoneSeparator) -> Option<f64> {
    let number = number::parse(figure, lone)?;
    Some(if scale > 1.0 {
        (number * scale).round()
    } else {
        number
    })
}

/// Reads amounts in the currency that the markup states, or else the one that their text names.
pub(super) struct Amounts<'a> {
    currency: Option<Currency>,
    language: Option<&'a str>,
    /// All the text that was read.
    pub(super) written: String,
}

impl<'a> Amounts<'a> {
    pub(super) fn new(found: &Found<'_>, language: Option<&'a str>) -> Self {
        Self {
            currency: found.nearest(&CURRENCY_KEYS).and_then(currency),
            language,
            written: String::new(),
        }
    }

    pub(super) fn read(&mut self, term: Option<Term<'_>>) -> Result<Vec<f64>, Unclear> {
        match term {
            Some(Term::Number(number)) => self.read_number(number),
            Some(Term::Text(text)) => self.read_text(clean(text, MAX_TEXT)),
            Some(Term::Thing(_)) | None => Ok(Vec::new()),
        }
    }

    fn read_number(&self, number: f64) -> Result<Vec<f64>, Unclear> {
        // Doubt cents where there are none: 149.990 pesos, written as a JSON number, become 149.99.
        if !self.has_cents() && number.fract() != 0.0 && number < 1_000.0 {
            return Err(Unclear(number.to_string()));
        }
        if !(0.0..MAX_NUMBER).contains(&number) {
            return Ok(Vec::new());
        }
        Ok(vec![number])
    }

    fn read_text(&mut self, text: String) -> Result<Vec<f64>, Unclear> {
        if !has_digits(&text) {
            let is_free = squeezed(&text) == "free";
            return Ok(if is_free { vec![0.0] } else { Vec::new() });
        }
        self.currency = currency(&text).or(self.currency);
        self.written.push_str(&text);
        self.written.push(' ');
        amounts(&text, convention(self.currency, self.language)).ok_or(Unclear(text))
    }

    pub(super) fn has_cents(&self) -> bool {
        !self.currency.is_some_and(has_no_cents)
    }

    pub(super) fn money(
        &self,
        min: Option<f64>,
        max: Option<f64>,
        period: Option<Period>,
    ) -> Money {
        Money {
            min,
            max,
            currency: self.currency.map(|currency| currency.code().into()),
            period,
        }
    }
}
