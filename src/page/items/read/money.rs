//! Amounts and their currencies.

use std::ops::Range;
use std::sync::LazyLock;

use iso_currency::Currency;
use regex::Regex;

use super::Unclear;
use super::number::{self, LoneSeparator};
use super::text::{MAX_TEXT, clean, has_digits, is_among, leading_word, squeezed, words};
use crate::page::items::graph::{Found, Term};
use crate::page::items::value::MAX_NUMBER;
use crate::page::items::{Item, Money, Period, Value};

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
/// The currencies that each shared sign or unit may stand for.
const SHARERS: [(&str, &str); 6] = [
    ("$", "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU BRL"),
    ("¥", "JPY CNY"),
    ("元", "CNY TWD HKD"),
    ("원", "KRW"),
    ("kr", "SEK NOK DKK ISK"),
    ("rs", "INR PKR LKR NPR"),
];
/// For prices, in English, German, French, Spanish, Italian and Dutch.
const WORDS_FOR_FREE: &str = "free kostenlos gratis gratuit gratuito";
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

/// Gives the money in the field `name` the currency of the item's other money, if it has none and
/// the text in which it was `written` allows that one.
pub(in crate::page::items) fn share_currency(item: &mut Item, name: &str, written: &str) {
    let mut codes = item.values.values().filter_map(|value| match value {
        Value::Money(money) => money.currency.clone(),
        _ => None,
    });
    let Some(code) = codes.next() else { return };
    if codes.all(|other| other == code)
        && may_be_in(written, &code)
        && let Some(Value::Money(money)) = item.values.get_mut(name)
    {
        money.currency.get_or_insert(code);
    }
}

fn may_be_in(written: &str, code: &str) -> bool {
    let written = written.to_lowercase();
    // Take `C$` for a dollar of its own, though it is not known which.
    let has_own_dollar =
        (written.match_indices('$')).any(|(at, _)| written[..at].ends_with(char::is_alphabetic));
    let has = |sign: &str| {
        if is_among(sign, SHARED_UNITS) {
            words(&written).any(|word| word == sign)
        } else {
            written.contains(sign)
        }
    };
    let fits = |(sign, codes): &(&str, &str)| !has(sign) || is_among(code, codes);
    !has_own_dollar && SHARERS.iter().all(fits)
}

/// `42, 90 €` and `42€90` as `42,90 €`: templates put the cents in an element of their own.
fn with_cents_joined(text: &str, known: Option<Currency>) -> Option<String> {
    static PARTED: LazyLock<Regex> = LazyLock::new(|| {
        let whole = r"[^0-9]*[0-9](?:[0-9.,' ]*[0-9])?";
        Regex::new(&format!(r"^({whole}) ?([.,€]) ?([0-9]{{2}})([^0-9]*)$"))
            .expect("the pattern is valid")
    });
    let (_, [whole, mark, cents, rest]) = PARTED.captures(text)?.extract();
    // Take two figures for a list where a comma is never decimal, and where the second counts
    // something else: `$10, 20` and `€5, 12 pieces`.
    let has_decimal_point = match known {
        Some(known) => POINT_CURRENCIES.contains(&known.code()),
        None => text.contains('$'),
    };
    let unit = rest.split_whitespace().next().unwrap_or_default();
    let is_currency = unit.is_empty()
        || currency(unit).is_some()
        || unit.starts_with(SHARED_SIGNS)
        || is_among(&squeezed(unit), SHARED_UNITS);
    if !is_currency || (mark == "," && has_decimal_point) || known.is_some_and(has_no_cents) {
        return None;
    }
    match mark {
        // Leave `2 €15` alone: that sign is the second figure's own.
        "€" if text.contains(&format!(" €{cents}")) => None,
        "€" => Some(format!("{whole},{cents} €{rest}")),
        _ => Some(format!("{whole}{mark}{cents}{rest}")),
    }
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
            let is_free = is_among(&squeezed(&text), WORDS_FOR_FREE);
            return Ok(if is_free { vec![0.0] } else { Vec::new() });
        }
        self.currency = currency(&text).or(self.currency);
        let joined = with_cents_joined(&text, self.currency);
        let plain = joined.as_deref().unwrap_or(&text);
        self.written.push_str(plain);
        self.written.push(' ');
        amounts(plain, convention(self.currency, self.language)).ok_or(Unclear(text))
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
