//! Pay, as a structure or as the text that an employer typed.

use super::money::{Amounts, SHARED_SIGNS, SHARED_UNITS, currency, scale};
use super::price_terms::figure;
use super::text::{has_word, is_among, leading_word, squeezed};
use super::{Reading, Unclear, number, period};
use crate::page::items::graph::{Found, Term, Thing};
use crate::page::items::{Money, Period};

const TOP_WORDS: &str = "up upto max maximum bis hasta jusqu fino até tot do до";
const BOTTOM_WORDS: &str = "from starting least min minimum ab desde partir partire vanaf od от";
const EXTRAS: &str = "bonus allowance car commission relocation sign signing";
const BESIDE_A_FIGURE: &str =
    "euro euros dollar dollars pound pounds kr gross net brutto netto brut plus doe";
const TIME_SPANS: &str = "days hours weeks months years";
/// Less than this for a month or a year suggests that a word multiplies the figure.
const MIN_PLAUSIBLE_PAY: f64 = 1_000.0;

/// The text before the first figure and after the last, in lower case.
struct Surroundings {
    before: String,
    after: String,
}

impl Surroundings {
    fn of(text: &str) -> Option<Self> {
        let spans = number::spans(text);
        Some(Self {
            before: text[..spans.first()?.start].trim().to_lowercase(),
            after: text[spans.last()?.end..].to_lowercase(),
        })
    }

    fn leads_with(&self, list: &str) -> bool {
        has_word(&self.before, list)
    }

    /// Whether a single figure is the pay. Among words it needs a currency, since free text has
    /// other figures too: `Band 5`, `Competitive + £5,000 car allowance`, `25 days holiday`.
    fn names_pay(&self, text: &str) -> bool {
        let has_currency = currency(text).is_some()
            || text.contains(SHARED_SIGNS)
            || text.contains('万')
            || is_among(&squeezed(&self.before), SHARED_UNITS);
        let is_lead =
            self.before.is_empty() || self.leads_with(TOP_WORDS) || self.leads_with(BOTTOM_WORDS);
        let next = leading_word(&self.after);
        let is_extra =
            self.before.contains('+') || self.leads_with("plus") || is_among(next, EXTRAS);
        (has_currency || is_lead) && !is_extra && !is_among(next, TIME_SPANS)
    }

    /// Whether an unknown word follows the figure. It may well multiply it, as in `30 mil €`.
    fn has_unknown_unit(&self) -> bool {
        let next = leading_word(&self.after);
        let is_known = scale(next) > 1.0 || currency(next).is_some() || period::is_period(next);
        !next.is_empty() && !is_known && !is_among(next, BESIDE_A_FIGURE)
    }

    /// As in `50k+`, but not `50k+bonus`.
    fn is_open_ended(&self) -> bool {
        self.after
            .trim_start_matches('k')
            .strip_prefix('+')
            .is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
    }
}

/// The ends of a range of pay. Either may be open.
#[derive(Clone, Copy)]
struct Ends {
    bottom: Option<f64>,
    top: Option<f64>,
}

/// Stated ends come first. What they leave open is taken from a plain value or text.
pub(super) fn read(found: Found<'_>, language: Option<&str>) -> Reading<Money> {
    let found = innermost_quantity(found);
    let mut amounts = Amounts::new(&found, language);
    let bottom = property(&found, "minvalue").or_else(|| property(&found, "minprice"));
    let top = property(&found, "maxvalue").or_else(|| property(&found, "maxprice"));
    let mut min = figures(bottom, &mut amounts)?.first().copied();
    let mut max = figures(top, &mut amounts)?.last().copied();
    let plain_figures = if min.is_none() || max.is_none() {
        figures(plain_value(&found), &mut amounts)?
    } else {
        Vec::new()
    };

    let text = amounts.written.trim();
    let period = period::of_pay(text, unit(&found));
    let ends = ends_in_text(&plain_figures, text, period)?;
    min = min.or(ends.bottom);
    max = max.or(ends.top);
    match (min, max) {
        (None, None) => Ok(None),
        (Some(low), Some(high)) if low > high => Err(Unclear(format!("{low} to {high}"))),
        _ => Ok(Some(amounts.money(min, max, period))),
    }
}

/// A price specification may have its unit in the quantity that the price is for.
fn unit<'g>(found: &Found<'g>) -> Option<&'g str> {
    const KEYS: [&str; 2] = ["unittext", "unitcode"];
    let Some(per) = property(found, "referencequantity").and_then(Term::thing) else {
        return found.nearest(&KEYS);
    };
    if figure(per, "value").is_some_and(|count| count != 1.0) {
        return None;
    }
    let own = KEYS.iter().find_map(|key| per.text(key));
    own.or_else(|| found.nearest(&KEYS))
}

/// Steps from a `MonetaryAmount` into the `QuantitativeValue` that it holds, if it holds one.
fn innermost_quantity(mut found: Found<'_>) -> Found<'_> {
    if let Some(amount) = found.term.thing()
        && let Some(quantity @ Term::Thing(_)) = amount.first("value")
    {
        found.trail.push(amount);
        found.term = quantity;
    }
    found
}

/// A property of the quantity, or else of the amount that holds it.
fn property<'g>(found: &Found<'g>, key: &str) -> Option<Term<'g>> {
    let of = |thing: Option<Thing<'g>>| thing?.first(key);
    of(found.term.thing()).or_else(|| of(found.inner_holder()))
}

fn plain_value<'g>(found: &Found<'g>) -> Option<Term<'g>> {
    match found.term {
        Term::Thing(_) => property(found, "value").or_else(|| property(found, "price")),
        term => Some(term),
    }
}

/// Leaves out zero, which is how forms say that there is no figure.
fn figures(term: Option<Term<'_>>, amounts: &mut Amounts<'_>) -> Result<Vec<f64>, Unclear> {
    let mut figures = amounts.read(term)?;
    figures.retain(|figure| *figure > 0.0);
    Ok(figures)
}

/// A single figure is both ends of its range, unless the words around it leave one open.
fn ends_in_text(figures: &[f64], text: &str, period: Option<Period>) -> Result<Ends, Unclear> {
    let mut ends = Ends {
        bottom: figures.first().copied(),
        top: figures.last().copied(),
    };
    let Some(around) = Surroundings::of(text) else {
        return Ok(ends);
    };
    let is_oddly_small = ends.top.is_some_and(|top| top < MIN_PLAUSIBLE_PAY)
        && period.is_none_or(|period| period >= Period::Month);
    if is_oddly_small && around.has_unknown_unit() {
        return Err(Unclear(text.into()));
    }
    if figures.len() != 1 {
        return Ok(ends);
    }
    if !around.names_pay(text) {
        return Err(Unclear(text.into()));
    }
    if around.leads_with(TOP_WORDS) {
        ends.bottom = None;
    } else if around.leads_with(BOTTOM_WORDS) || around.is_open_ended() {
        ends.top = None;
    }
    Ok(ends)
}
