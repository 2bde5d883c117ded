//! A field's value from a thing's properties, normalised by the field's type.

mod country;
mod employment;
pub(super) mod money;
mod number;
mod pay;
mod period;
mod place;
mod price;
mod remote;
pub(super) mod text;
mod time;

use url::Url;

use super::graph::{Found, Term, Thing, local_name};
use super::{Item, PageInfo, Place, Value};
use crate::config::{Collection, Field, FieldType};
use money::Unclear;
use number::LoneSeparator;
use text::{MAX_TEXT, clean};

const MAX_DESCRIPTION: usize = 2_000;
const MAX_URL_BYTES: usize = 2_000;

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
        let mut paths = collection.title.iter().flat_map(|title| &title.from);
        let title = paths.find_map(|path| thing.find(path).first()?.term.label());
        let title = clean(
            title
                .as_deref()
                .or_else(|| thing.name())
                .unwrap_or_default(),
            MAX_TEXT,
        );
        let mut value = |field: &Field| {
            field
                .from
                .iter()
                .find_map(|path| self.value(thing, path, field))
        };
        let values = collection
            .fields
            .iter()
            .filter_map(|field| Some((field.name.clone(), value(field)?)))
            .collect();
        Item {
            collection: collection.name.clone(),
            title: if text::is_placeholder(&title) {
                String::new()
            } else {
                title
            },
            main: false,
            url: self.own_address(thing),
            description: clean(
                thing.text("description").unwrap_or_default(),
                MAX_DESCRIPTION,
            ),
            expires: collection
                .expires
                .iter()
                .find_map(|path| self.expiry(thing, path)),
            values,
        }
    }

    pub(super) fn value(&mut self, thing: Thing<'_>, path: &str, field: &Field) -> Option<Value> {
        let read = self.read(thing, path, field);
        self.or_warn(read, &field.name)
    }

    fn or_warn<T>(&mut self, read: Result<Option<T>, Unclear>, name: &str) -> Option<T> {
        read.unwrap_or_else(|Unclear(written)| {
            let written = clean(&written, 60);
            self.warnings.push(format!(
                "{name} {written:?} is ambiguous or malformed, so it was left out"
            ));
            None
        })
    }

    fn read(&self, thing: Thing<'_>, path: &str, field: &Field) -> Result<Option<Value>, Unclear> {
        if field.kind == FieldType::Duration {
            return Ok(total_minutes(thing, path)?.map(Value::Number));
        }
        if field.kind == FieldType::Place {
            return Ok(all_places(thing, path).map(Value::Places));
        }
        let mut found = thing.find(path);
        if found.is_empty() {
            return Ok(None);
        }
        let key = last_key(path);
        if let Some(offers) = path.strip_suffix(".price") {
            // An aggregate among plain offers has only its lowest price.
            let is_aggregate = |low: &Found<'_>| {
                low.trail
                    .last()
                    .is_some_and(|offer| offer.first("price").is_none())
            };
            found.extend(
                thing
                    .find(&format!("{offers}.lowPrice"))
                    .into_iter()
                    .filter(is_aggregate),
            );
        }
        let terms = || found.iter().map(|found| found.term);
        let language = self.page.language;
        Ok(match field.kind {
            // Each variant has its own, and the first need not be that of the price.
            FieldType::Text if key == "sku" => {
                let own = text::distinct(
                    self.selected(&found)
                        .iter()
                        .filter_map(|found| found.term.label()),
                );
                texts(own.iter().cloned(), &key, field)
                    .filter(|_| own.len() == 1 || found[0].trail.len() == 1)
            }
            FieldType::Text | FieldType::Keyword => {
                texts(terms().filter_map(Term::label), &key, field)
            }
            FieldType::Url => {
                let addresses = terms()
                    .filter_map(|term| self.address(term))
                    .map(String::from);
                Some(
                    addresses
                        .take(if field.many { 20 } else { 1 })
                        .collect::<Vec<_>>(),
                )
                .filter(|addresses| !addresses.is_empty())
                .map(Value::Texts)
            }
            FieldType::Number if key == "ratingvalue" => rating(&found[0])?.map(Value::Number),
            FieldType::Number => number(found[0].term, language)?.map(Value::Number),
            FieldType::Money if field.periodic => found
                .iter()
                .find_map(|found| pay::pay(found, language).transpose())
                .transpose()?
                .map(Value::Money),
            FieldType::Money => self.price(&found, thing)?.map(Value::Money),
            FieldType::Date => date(found[0].term)?.map(Value::Date),
            FieldType::Boolean if key.ends_with("location") => {
                remote::is_remote(&place::places(terms()), thing.name().unwrap_or_default())
                    .map(Value::Boolean)
            }
            // One size in stock is enough.
            FieldType::Boolean => {
                let word =
                    |term: Term<'_>| term.label().or_else(|| Some(term.thing()?.id()?.into()));
                let offered = self
                    .selected(&found)
                    .into_iter()
                    .filter_map(|found| word(found.term));
                offered
                    .filter_map(|word| text::boolean(&word))
                    .max()
                    .map(Value::Boolean)
            }
            FieldType::Duration | FieldType::Place => None,
        })
    }

    fn expiry(&mut self, thing: Thing<'_>, path: &str) -> Option<i64> {
        let read = date(thing.find(path).first()?.term);
        time::last_second(
            &self
                .or_warn(read, path)
                .filter(|moment| moment.day.year() > 1970)?,
        )
    }

    fn address(&self, term: Term<'_>) -> Option<Url> {
        let written = match term {
            Term::Text(text) => text.trim(),
            Term::Thing(thing) => thing.text("url").or(thing.id())?,
            Term::Number(_) => return None,
        };
        let is_real = written.len() <= MAX_URL_BYTES && !text::is_placeholder(written);
        let address = self.page.base.join(&written.replace("&amp;", "&")).ok();
        address.filter(|address| is_real && matches!(address.scheme(), "http" | "https"))
    }

    fn own_address(&self, thing: Thing<'_>) -> Option<Url> {
        let under = |thing: Thing<'_>, path: &str| {
            thing
                .find(path)
                .iter()
                .find_map(|found| self.address(found.term))
        };
        let entry = || {
            under(
                thing.holder().filter(|holder| holder.is_a("listitem"))?,
                "url",
            )
        };
        // An id with an anchor names a node, and may be on any page.
        let id = || {
            self.address(Term::Text(thing.id().filter(|id| {
                !id.contains('#') && thing.placement() != super::graph::Placement::Standalone
            })?))
        };
        // An event's offer leads to a ticket shop, which is not the event's page.
        let is_near = |address: &Url| {
            !thing.is_a("event")
                || [Some(self.page.url), self.page.canonical]
                    .iter()
                    .flatten()
                    .any(|page| *page == address)
        };
        let offer = || under(thing, "offers.url").filter(is_near);
        under(thing, "url")
            .or_else(|| under(thing, "mainEntityOfPage"))
            .or_else(entry)
            .or_else(offer)
            .or_else(id)
    }
}

fn texts(written: impl Iterator<Item = String>, key: &str, field: &Field) -> Option<Value> {
    let is_keyword = field.kind == FieldType::Keyword;
    let is_list = is_keyword && (field.many || key == "recipecuisine");
    let entries = written
        .filter_map(|text| {
            if key == "eventstatus" {
                text::event_status(&text)
            } else {
                Some(text)
            }
        })
        .flat_map(|text| {
            if is_list {
                text::split(&text)
            } else {
                vec![clean(&text, MAX_TEXT)]
            }
        })
        .filter(|text| !(is_keyword && text::is_address(text)))
        .flat_map(|text| {
            if key == "employmenttype" {
                employment::kinds(text)
            } else {
                vec![text]
            }
        });
    let mut texts = text::distinct(entries);
    if !is_keyword && !field.many {
        texts.truncate(1);
    }
    (!texts.is_empty()).then_some(Value::Texts(texts))
}

/// Applies `parse` to a value's text. Only a text with digits in it is worth a warning.
fn parsed<T>(term: Term<'_>, parse: impl FnOnce(&str) -> Option<T>) -> Result<Option<T>, Unclear> {
    let term = term
        .thing()
        .and_then(|quantity| quantity.first("value"))
        .unwrap_or(term);
    let text = clean(&term.label().unwrap_or_default(), MAX_TEXT);
    if !text.contains(|c: char| c.is_ascii_digit()) {
        return Ok(None);
    }
    parse(&text).map(Some).ok_or(Unclear(text))
}

fn number(term: Term<'_>, language: Option<&str>) -> Result<Option<f64>, Unclear> {
    match term
        .thing()
        .and_then(|quantity| quantity.first("value"))
        .unwrap_or(term)
    {
        Term::Number(number) => Ok(Some(number)),
        term => parsed(term, |text| {
            number::single(
                text,
                number::decimal_mark(language)
                    .map_or(LoneSeparator::Unknown, LoneSeparator::DecimalIs),
            )
        }),
    }
}

/// Zero is what shops print before the first review.
fn rating(found: &Found<'_>) -> Result<Option<f64>, Unclear> {
    let best = found.trail.last().and_then(|rating| {
        number::single(
            &rating.first("bestrating")?.label()?,
            LoneSeparator::Decimal,
        )
    });
    Ok(parsed(found.term, |text| number::rating(text, best))?.filter(|rating| *rating > 0.0))
}

fn date(term: Term<'_>) -> Result<Option<super::Moment>, Unclear> {
    Ok(parsed(term, |text| {
        if time::is_placeholder(text) {
            Some(None)
        } else {
            time::moment(text).map(Some)
        }
    })?
    .flatten())
}

/// `a+b` is the places of `a`, then those of `b` that add something, as a country does not to a city in it.
fn all_places(thing: Thing<'_>, paths: &str) -> Option<Vec<Place>> {
    let mut places: Vec<Place> = Vec::new();
    for path in paths.split('+') {
        let mut more = place::places(thing.find(path).into_iter().map(|found| found.term));
        more.retain(|other| !places.iter().any(|place| place::lies_in(place, other)));
        places.extend(more);
    }
    (!places.is_empty()).then_some(places)
}

/// `prepTime+cookTime` is the sum of both, if both are given.
fn total_minutes(thing: Thing<'_>, paths: &str) -> Result<Option<f64>, Unclear> {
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
        let Some(minutes) = parsed(found.term, |text| time::minutes(&format!("{text}{unit}")))?
        else {
            return Ok(None);
        };
        total += minutes;
    }
    Ok((total > 0.0).then_some(total))
}
