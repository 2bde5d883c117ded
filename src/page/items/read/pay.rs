//! Pay, as a structure or as the text that an employer typed.

use super::money::{Amounts, Unclear, currency, scale};
use super::text::{has_word, is_among, leading_word, squeezed};
use super::{number, period};
use crate::page::items::graph::{Found, Term};
use crate::page::items::{Money, Period};

const TOP_WORDS: &str = "up upto max maximum bis hasta jusqu fino até tot do до";
const BOTTOM_WORDS: &str = "from starting least min minimum ab desde partir partire vanaf od от";
const EXTRAS: &str = "bonus allowance car commission relocation sign signing";
const BESIDE_A_FIGURE: &str =
    "euro euros dollar dollars pound pounds kr gross net brutto netto brut plus doe";

/// The text before the first figure and after the last, in lower case.
struct Surroundings {
    before: String,
    after: String,
}

impl Surroundings {
    fn of(text: &str) -> Option<Self> {
        let spans = number::spans(text);
        let (before, after) = (&text[..spans.first()?.start], &text[spans.last()?.end..]);
        Some(Self {
            before: before.trim().to_lowercase(),
            after: after.to_lowercase(),
        })
    }

    fn leads_with(&self, list: &str) -> bool {
        has_word(&self.before, list)
    }

    /// Free text has other figures too: `Band 5`, `Competitive + £5,000 car allowance`, `25 days holiday`.
    /// One among words is pay only with a currency beside it.
    fn names_pay(&self, text: &str) -> bool {
        let has_currency = currency(text).is_some() || text.contains(['$', '¥', '元', '원', '万']);
        let is_lead =
            self.before.is_empty() || self.leads_with(TOP_WORDS) || self.leads_with(BOTTOM_WORDS);
        let next = leading_word(&self.after);
        let is_extra =
            self.before.contains('+') || self.leads_with("plus") || is_among(next, EXTRAS);
        (has_currency || is_lead || is_among(&squeezed(&self.before), "kr rs"))
            && !is_extra
            && !is_among(next, "days hours weeks months years")
    }

    /// In `30 mil €` the word may well multiply the figure.
    fn has_unknown_unit(&self) -> bool {
        let next = leading_word(&self.after);
        let is_known = scale(next) > 1.0 || currency(next).is_some() || period::is_period(next);
        !next.is_empty() && !is_known && !is_among(next, BESIDE_A_FIGURE)
    }

    fn is_open_ended(&self) -> bool {
        self.after
            .trim_start_matches('k')
            .strip_prefix('+')
            .is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
    }
}

/// A single figure is both ends of its range. Zero is how forms say that there is none.
pub(super) fn pay(found: &Found<'_>, language: Option<&str>) -> Result<Option<Money>, Unclear> {
    let mut found = Found {
        term: found.term,
        trail: found.trail.clone(),
    };
    if let Some(amount) = found.term.thing()
        && let Some(quantity @ Term::Thing(_)) = amount.first("value")
    {
        found.trail.push(amount);
        found.term = quantity;
    }
    let holders = [
        found.term.thing(),
        found
            .trail
            .last()
            .copied()
            .filter(|_| found.trail.len() > 1),
    ];
    let under = |key: &str| holders.iter().flatten().find_map(|thing| thing.first(key));
    let mut amounts = Amounts::new(&found, language);
    let mut paid = |term| {
        Ok(amounts
            .read(term)?
            .into_iter()
            .filter(|amount| *amount > 0.0)
            .collect::<Vec<_>>())
    };
    let (mut min, mut max) = (
        paid(under("minvalue"))?.first().copied(),
        paid(under("maxvalue"))?.last().copied(),
    );
    let single = if found.term.thing().is_some() {
        under("value").or_else(|| under("price"))
    } else {
        Some(found.term)
    };
    let figures = paid(single.filter(|_| min.is_none() || max.is_none()))?;

    let text = amounts.written.trim();
    let period = period::of_pay(text, found.nearest(&["unittext", "unitcode"]));
    let (mut bottom, mut top) = (figures.first().copied(), figures.last().copied());
    if let Some(around) = Surroundings::of(text) {
        let is_oddly_small =
            top.is_some_and(|top| top < 1e3) && period.is_none_or(|period| period >= Period::Month);
        if (figures.len() == 1 && !around.names_pay(text))
            || (is_oddly_small && around.has_unknown_unit())
        {
            return Err(Unclear(text.into()));
        }
        if figures.len() == 1 && around.leads_with(TOP_WORDS) {
            bottom = None;
        } else if figures.len() == 1 && (around.leads_with(BOTTOM_WORDS) || around.is_open_ended())
        {
            top = None;
        }
    }
    (min, max) = (min.or(bottom), max.or(top));
    if let (Some(low), Some(high)) = (min, max)
        && low > high
    {
        return Err(Unclear(format!("{low} to {high}")));
    }
    Ok(min.or(max).map(|_| amounts.money(min, max, period)))
}
