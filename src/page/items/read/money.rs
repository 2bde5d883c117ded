//! Amounts and their currencies.

use iso_currency::Currency;

use super::number::{self, LoneSeparator};
use super::text::{MAX_TEXT, clean, leading_word, squeezed, words};
use crate::page::items::graph::{Found, Term};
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
const POINT_CURRENCIES: [&str; 12] = [
    "USD", "GBP", "INR", "AUD", "NZD", "CNY", "HKD", "SGD", "MXN", "PHP", "MYR", "THB",
];
/// These have cents in ISO 4217, but not in shops.
const WHOLE_CURRENCIES: [&str; 3] = ["COP", "IDR", "HUF"];
const RANGE_WORDS: [&str; 7] = ["to", "bis", "a", "à", "tot", "till", "até"];

/// The value is there but can be read in several ways, or in none.
pub(super) struct Unclear(pub(super) String);

/// The currency that `text` names by its code or its sign.
pub(super) fn currency(text: &str) -> Option<Currency> {
    let code = |word: &str| Currency::from_code(word).filter(|currency| !currency.is_special());
    let beside_number = || {
        let spans = number::spans(text);
        let before = words(&text[..spans.first()?.start]).next_back();
        let after = words(&text[spans.last()?.end..]).find(|word| word.len() > 1);
        before.and_then(code).or_else(|| after.and_then(code))
    };
    code(&text.trim().to_ascii_uppercase())
        .or_else(beside_number)
        .or_else(|| {
            SIGNS
                .iter()
                .find(|(sign, _)| text.contains(sign))
                .and_then(|(_, name)| code(name))
        })
}

/// Whether `text` is one amount with its currency and no other word, as on a price tag.
pub(in crate::page::items) fn is_bare_price(text: &str) -> bool {
    let text = clean(text, MAX_TEXT);
    let Ok([span]) = <[_; 1]>::try_from(number::spans(&text)) else {
        return false;
    };
    let unit = format!("{}{}", text[..span.start].trim(), text[span.end..].trim());
    let is_shared_sign =
        unit.contains(['$', '¥', '元', '원']) || matches!(squeezed(&unit).as_str(), "kr" | "rs");
    unit.chars().count() <= 4
        && !unit.contains(['/', '+', '-'])
        && (is_shared_sign || currency(&text).is_some())
}

fn has_no_cents(currency: Currency) -> bool {
    currency.exponent() == Some(0) || WHOLE_CURRENCIES.contains(&currency.code())
}

fn convention(currency: Option<Currency>, language: Option<&str>) -> LoneSeparator {
    let by_currency = || {
        currency
            .filter(|currency| POINT_CURRENCIES.contains(&currency.code()))
            .map(|_| '.')
    };
    match (
        currency,
        number::decimal_mark(language).or_else(by_currency),
    ) {
        (Some(currency), _) if has_no_cents(currency) => LoneSeparator::Groups,
        (Some(currency), mark) if currency.exponent() == Some(3) => {
            LoneSeparator::DecimalIs(mark.unwrap_or('.'))
        }
        // Three decimals would be as odd as a foreign separator, so only the native grouping is sure.
        (_, Some(mark)) => LoneSeparator::GroupsIs(if mark == '.' { ',' } else { '.' }),
        (_, None) => LoneSeparator::Unknown,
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
    let spans = number::spans(text);
    let scale = |end: usize| scale(&leading_word(&text[end..]).to_lowercase());
    let read = |span: &std::ops::Range<usize>, scale: f64| {
        let number = number::parse(&text[span.clone()], lone)?;
        Some(if scale > 1.0 {
            (number * scale).round()
        } else {
            number
        })
    };
    match spans.as_slice() {
        _ if text.contains('%') || text.starts_with(['-', '−']) => None,
        [only] => Some(vec![read(only, scale(only.end))?]),
        [low, high] => {
            let between = &text[low.end..high.start];
            let is_range = between.contains(['-', '–', '—', '~', '〜'])
                || (between.contains(" and ") && text.to_lowercase().contains("between"))
                || between
                    .split_whitespace()
                    .any(|word| RANGE_WORDS.contains(&word));
            let top = read(high, scale(high.end))?;
            // In `80-100k` the suffix serves both ends.
            let shared =
                read(low, scale(high.end)).filter(|bottom| scale(low.end) == 1.0 && *bottom <= top);
            let bottom = shared.or_else(|| read(low, scale(low.end)))?;
            (is_range && bottom <= top).then(|| vec![bottom, top])
        }
        _ => None,
    }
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
            // 149.990 pesos written as a JSON number have become 149.99.
            Some(Term::Number(number))
                if number.fract() != 0.0
                    && number < 1e3
                    && self.currency.is_some_and(has_no_cents) =>
            {
                Err(Unclear(number.to_string()))
            }
            Some(Term::Number(number)) if (0.0..1e15).contains(&number) => Ok(vec![number]),
            Some(Term::Text(text)) => {
                let text = clean(text, MAX_TEXT);
                if !text.contains(|c: char| c.is_ascii_digit()) {
                    return Ok(if squeezed(&text) == "free" {
                        vec![0.0]
                    } else {
                        Vec::new()
                    });
                }
                self.currency = currency(&text).or(self.currency);
                self.written.push_str(&format!("{text} "));
                amounts(&text, convention(self.currency, self.language)).ok_or(Unclear(text))
            }
            _ => Ok(Vec::new()),
        }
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
