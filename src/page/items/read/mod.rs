//! A field's value from a thing's properties, normalised by the field's type.

mod country;
pub(super) mod country_code;
mod duration;
mod employment;
mod event;
mod ingredients;
mod link;
pub(super) mod money;
mod number;
mod pay;
mod period;
mod place;
mod place_country;
mod price;
mod price_terms;
mod recurrence;
pub(super) mod remote;
mod schedule;
mod stock;
pub(super) mod text;
mod text_field;
mod time;

use std::collections::BTreeMap;

use super::graph::{Found, Term, Thing, local_name};

use super::{Item, Moment, Money, PageInfo, Place, Value};
use crate::config::{Collection, Field, FieldType};

pub(in crate::page) use employment::is_kind_of_employment;
pub(in crate::page) use money::names_money;
pub(super) use money::share_currency;
use number::LoneSeparator;
pub(super) use price::{former as former_price, is_list_price};
pub(super) use price_terms::is_sale;
pub(in crate::page) use stock::is_stock_line;
pub(super) use stock::{is_in_stock, mentions_sold_out};
use text::{MAX_DESCRIPTION, MAX_TEXT, clean};
pub(super) use time::last_second;

/// How much of an unclear value a warning quotes.
const MAX_QUOTED: usize = 60;
/// An expiry in this year or before is a time that was never set.
const UNIX_EPOCH_YEAR: i16 = 1970;

/// A value, as it was written, that can be read in several ways or in none.
struct Unclear(String);

/// `None` where there is no value.
type Reading<T> = Result<Option<T>, Unclear>;

pub(super) struct FieldReader<'a> {
    pub(super) page: &'a PageInfo<'a>,
    pub(super) warnings: &'a mut Vec<String>,
}

/// The last property of a dotted path.
pub(super) fn last_key(path: &str) -> String {
    local_name(path.rsplit('.').next().unwrap_or_default())
}

impl FieldReader<'_> {
    /// The title is empty if the thing has none.
    pub(super) fn item(&mut self, thing: Thing<'_>, collection: &Collection) -> Item {
        let title = title(thing, collection);
        let mut values = BTreeMap::new();
        let mut bare_amounts = Vec::new();
        for field in &collection.fields {
            let read = |path| Some((path, self.value(thing, path, field)?));
            let Some((path, value)) = field.from.iter().map(String::as_str).find_map(read) else {
                continue;
            };
            if matches!(&value, Value::Money(money) if money.currency.is_none()) {
                bare_amounts.push((&field.name, path));
            }
            values.insert(field.name.clone(), value);
        }
        let mut item = Item {
            collection: collection.name.clone(),
            title,
            main: false,
            url: link::of_item(thing, self.page),
            description: clean(
                thing.text("description").unwrap_or_default(),
                MAX_DESCRIPTION,
            ),
            expires: collection
                .expires
                .iter()
                .find_map(|path| self.expiry(thing, path)),
            values,
            is_open_ended: schedule::is_open_ended(thing) || event::has_unreadable_end(thing),
            ..Item::default()
        };
        for (name, path) in bare_amounts {
            let found = thing.find(path).into_iter();
            let written: String = found.filter_map(|one| text_with_digits(one.term)).collect();
            share_currency(&mut item, name, &written);
        }
        item
    }

    pub(super) fn value(&mut self, thing: Thing<'_>, path: &str, field: &Field) -> Option<Value> {
        let reading = read(thing, path, field, self.page);
        self.or_warn(reading, &field.name)
    }

    fn expiry(&mut self, thing: Thing<'_>, path: &str) -> Option<i64> {
        let moment = self.or_warn(date(thing, path), path)?;
        if moment.day.year() <= UNIX_EPOCH_YEAR {
            return None;
        }
        time::last_second(&moment)
    }

    fn or_warn<T>(&mut self, reading: Reading<T>, name: &str) -> Option<T> {
        reading.unwrap_or_else(|Unclear(written)| {
            let written = clean(&written, MAX_QUOTED);
            self.warnings.push(format!(
                "{name} {written:?} is ambiguous or malformed, so it was left out"
            ));
            None
        })
    }
}

/// Each field type has one reader, which is chosen here.
fn read(thing: Thing<'_>, path: &str, field: &Field, page: &PageInfo<'_>) -> Reading<Value> {
    Ok(match field.kind {
        FieldType::Text | FieldType::Keyword => {
            text_field::read(thing, path, field, page)?.map(Value::Texts)
        }
        FieldType::Url => link::of_field(thing, path, field, page).map(Value::Texts),
        FieldType::Number => number_or_rating(thing, path, page)?.map(Value::Number),
        FieldType::Money if field.periodic => first_pay(thing, path, page)?.map(Value::Money),
        FieldType::Money if last_key(path) == "isaccessibleforfree" => {
            price::of_free(thing, path).map(Value::Money)
        }
        FieldType::Money => price::read(thing, path, page)?.map(Value::Money),
        FieldType::Date => date(thing, path)?.map(Value::Date),
        FieldType::Duration => total_minutes(thing, path)?.map(Value::Number),
        FieldType::Place => all_places(thing, path, page).map(Value::Places),
        FieldType::Boolean => boolean(thing, path, page).map(Value::Boolean),
    })
}

fn title(thing: Thing<'_>, collection: &Collection) -> String {
    let mut owners_paths = collection.title.iter().flat_map(|field| &field.from);
    let by_owners_path = owners_paths.find_map(|path| thing.find(path).first()?.term.label());
    let written = by_owners_path.as_deref().or_else(|| thing.name());
    let title = clean(written.unwrap_or_default(), MAX_TEXT);
    if text::is_placeholder(&title) {
        String::new()
    } else {
        title
    }
}

/// The values at `path`. A range among plain offers has no `price`, so its lowest counts.
fn values_at<'g>(thing: Thing<'g>, path: &str) -> Vec<Found<'g>> {
    let mut found = thing.find(path);
    if !found.is_empty()
        && let Some(offers) = path.strip_suffix(".price")
    {
        for key in ["lowPrice", "minPrice"] {
            let mut lowest = thing.find(&format!("{offers}.{key}"));
            lowest.retain(|low| {
                let offer = low.trail.last();
                offer.is_some_and(|offer| offer.first("price").is_none())
            });
            found.extend(lowest);
        }
    }
    found
}

/// The values of the variant that the page's query selects, or else all.
fn of_selected_variant<'f, 'g>(found: &'f [Found<'g>], page: &PageInfo<'_>) -> Vec<&'f Found<'g>> {
    if page.url.query().is_none() {
        return found.iter().collect();
    }
    let is_selected = |found: &Found<'_>| {
        let link = found
            .nearest(&["url"])
            .and_then(|url| link::resolve(url, page));
        link.is_some_and(|link| page.selects_variant(&link))
    };
    let selected: Vec<_> = found.iter().filter(|found| is_selected(found)).collect();
    if selected.is_empty() {
        found.iter().collect()
    } else {
        selected
    }
}

/// The `value` of a quantity, or else the term itself.
fn quantity_value(term: Term<'_>) -> Term<'_> {
    term.thing()
        .and_then(|quantity| quantity.first("value"))
        .unwrap_or(term)
}

/// A value's text, if it has digits. One without, such as `Ask us`, is no value and no mistake.
fn text_with_digits(term: Term<'_>) -> Option<String> {
    let text = clean(&quantity_value(term).label()?, MAX_TEXT);
    text.contains(char::is_numeric).then_some(text)
}

fn parsed<T>(term: Term<'_>, parse: impl FnOnce(&str) -> Option<T>) -> Reading<T> {
    let Some(text) = text_with_digits(term) else {
        return Ok(None);
    };
    parse(&text).map(Some).ok_or(Unclear(text))
}

fn number_or_rating(thing: Thing<'_>, path: &str, page: &PageInfo<'_>) -> Reading<f64> {
    let Some(found) = thing.find(path).into_iter().next() else {
        return Ok(None);
    };
    if last_key(path) == "ratingvalue" {
        return rating(&found);
    }
    let lone = number::decimal_mark(page.language)
        .map_or(LoneSeparator::Unknown, LoneSeparator::DecimalIs);
    match quantity_value(found.term) {
        Term::Number(number) => Ok(Some(number)),
        term => parsed(term, |text| number::single(text, lone)),
    }
}

fn rating(found: &Found<'_>) -> Reading<f64> {
    let best = found
        .trail
        .last()
        .and_then(|rating| number::of_term(rating.first("bestrating")?));
    let rating = parsed(found.term, |text| number::rating(text, best))?;
    // Take zero for no rating: shops print it before the first review.
    Ok(rating.filter(|rating| *rating > 0.0))
}

fn first_pay(thing: Thing<'_>, path: &str, page: &PageInfo<'_>) -> Reading<Money> {
    for found in values_at(thing, path) {
        if let Some(pay) = pay::read(found, page.language)? {
            return Ok(Some(pay));
        }
    }
    Ok(None)
}

fn date(thing: Thing<'_>, path: &str) -> Reading<Moment> {
    match path {
        "eventSchedule.startDate" => schedule::first_start(thing),
        "eventSchedule.endDate" => schedule::last_end(thing),
        "endDate" => event::end(thing),
        _ => stated_date(thing, path),
    }
}

fn stated_date(thing: Thing<'_>, path: &str) -> Reading<Moment> {
    let Some(found) = thing.find(path).into_iter().next() else {
        return Ok(None);
    };
    let Some(text) = text_with_digits(found.term) else {
        return Ok(None);
    };
    if time::is_placeholder(&text) {
        return Ok(None);
    }
    time::moment(&text).map(Some).ok_or(Unclear(text))
}

/// A yes or no. Read from a location, it says whether the item is remote.
fn boolean(thing: Thing<'_>, path: &str, page: &PageInfo<'_>) -> Option<bool> {
    let found = values_at(thing, path);
    if found.is_empty() {
        return None;
    }
    if last_key(path).ends_with("location") {
        let places = place::places(found.iter().map(|found| found.term));
        return remote::is_remote(&places, thing.name().unwrap_or_default());
    }
    let is_of_stock = last_key(path) == "availability";
    let in_words = |term: Term<'_>| {
        let text = clean(&term.label()?, MAX_TEXT);
        // Of any other field, take only a line that says nothing else: `available` has many uses.
        if !is_of_stock && !is_stock_line(&text) {
            return None;
        }
        stock::is_in_stock(&text)
    };
    // Let one yes outweigh any number of noes: one size in stock is enough.
    of_selected_variant(&found, page)
        .into_iter()
        .filter_map(|found| yes_or_no(found.term).or_else(|| in_words(found.term)))
        .max()
}

/// The word may also be an id, as in `{"@id": "https://schema.org/InStock"}`.
fn yes_or_no(term: Term<'_>) -> Option<bool> {
    match term.label() {
        Some(label) => text::boolean(&label),
        None => text::boolean(term.thing()?.id()?),
    }
}

/// `a+b` is the places of `a`, then those of `b` that add something. A country adds nothing to a
/// city in it.
fn all_places(thing: Thing<'_>, paths: &str, page: &PageInfo<'_>) -> Option<Vec<Place>> {
    let mut places: Vec<Place> = Vec::new();
    for path in paths.split('+') {
        let mut more = if path == "superEvent.location" {
            event::places_of_whole(thing)
        } else {
            place::places(thing.find(path).into_iter().map(|found| found.term))
        };
        for place in &mut more {
            country_code::settle_on_page(place, page);
        }
        more.retain(|other| !places.iter().any(|place| place::lies_in(place, other)));
        places.extend(more);
    }
    (!places.is_empty()).then_some(places)
}

/// `prepTime+cookTime` is the sum of both, if both are given.
fn total_minutes(thing: Thing<'_>, paths: &str) -> Reading<f64> {
    let mut total = 0.0;
    for path in paths.split('+') {
        let Some(found) = thing.find(path).into_iter().next() else {
            return Ok(None);
        };
        let unit = found
            .term
            .thing()
            .and_then(|quantity| quantity.text("unittext").or(quantity.text("unitcode")));
        let unit = unit.unwrap_or_default();
        let Some(minutes) = parsed(found.term, |text| {
            duration::minutes(&format!("{text}{unit}"))
        })?
        else {
            return Ok(None);
        };
        total += minutes;
    }
    Ok((total > 0.0).then_some(total))
}
