//! Places, with the spellings under which filters find them.

use std::collections::HashSet;

use super::country::country_spellings;
use super::text::{MAX_TEXT, clean, is_address, is_placeholder};
use crate::page::items::Place;
use crate::page::items::graph::{Term, Thing};

const MAX_PLACES: usize = 2_000;
/// Characters of one text that names several places.
const MAX_LIST: usize = 5_000;

/// As in [`Place::parts`].
type Parts = Vec<Vec<String>>;

pub(super) fn places<'g>(terms: impl Iterator<Item = Term<'g>>) -> Vec<Place> {
    let named = terms.flat_map(|term| match term {
        Term::Thing(thing) => described(thing),
        Term::Text(text) => all_written(text),
        Term::Number(_) => Vec::new(),
    });
    let mut seen = HashSet::new();
    named
        .filter_map(place)
        .filter(|place| seen.insert(place.label.clone()))
        .take(MAX_PLACES)
        .collect()
}

fn place(mut parts: Parts) -> Option<Place> {
    // Berlin in the region of Berlin is named once, and Singapore keeps its code.
    parts.dedup_by(|wider, narrower| {
        let repeats = wider[0].eq_ignore_ascii_case(&narrower[0]);
        if repeats && wider.len() > narrower.len() {
            std::mem::swap(wider, narrower);
        }
        repeats
    });
    let label = parts
        .iter()
        .map(|spellings| spellings[0].as_str())
        .collect::<Vec<_>>()
        .join(", ");
    (!parts.is_empty()).then_some(Place { label, parts })
}

/// Every spelling must agree, or `Fresno, CA` would lie in Canada.
pub(super) fn lies_in(place: &Place, area: &Place) -> bool {
    let has = |part: &[String], name: &str| {
        part.iter()
            .any(|spelling| spelling.eq_ignore_ascii_case(name))
    };
    area.parts.iter().all(|names| {
        place
            .parts
            .iter()
            .any(|part| names.iter().all(|name| has(part, name)))
    })
}

fn real(text: &str) -> Option<String> {
    Some(clean(text, MAX_TEXT)).filter(|text| !is_placeholder(text) && !is_address(text))
}

/// The places in `London, UK; Dublin, Ireland`.
fn listed(text: &str) -> Vec<String> {
    clean(&text.replace('\n', ","), MAX_LIST)
        .split([';', '|'])
        .filter_map(real)
        .collect()
}

fn all_written(text: &str) -> Vec<Parts> {
    listed(text).iter().map(|text| written(text)).collect()
}

/// A country may stand anywhere in free text: `Lyon, France`, `US, CA, Fresno`, `Remote - US`.
fn written(text: &str) -> Parts {
    let spellings = |name: String| {
        let inner = Place::pieces(&name).filter(|piece| *piece != name);
        let countries = inner
            .map(|piece| country_spellings(piece.into(), false))
            .filter(|names| names.len() > 1);
        let countries: Vec<String> = countries.take(3).flatten().collect();
        [country_spellings(name, false), countries].concat()
    };
    text.split(',').filter_map(real).map(spellings).collect()
}

fn plain(text: &str) -> Parts {
    text.split(',')
        .filter_map(real)
        .map(|name| vec![name])
        .collect()
}

fn described(place: Thing<'_>) -> Vec<Parts> {
    if place.is_a("virtuallocation") {
        return vec![vec![vec!["Online".into()]]];
    }
    let read = |address: Term<'_>| match address {
        Term::Text(text) => all_written(text),
        Term::Thing(address) => postal(address, address.name()),
        Term::Number(_) => Vec::new(),
    };
    let addresses = place.all("address");
    let found = if addresses.is_empty() {
        postal(place, None)
    } else {
        addresses.into_iter().flat_map(read).collect()
    };
    let at_venue = |name: &str, parts: Parts| {
        let is_known = |piece: &Vec<String>| {
            parts
                .iter()
                .flatten()
                .any(|part| part.eq_ignore_ascii_case(&piece[0]))
        };
        let venue: Parts = plain(name)
            .into_iter()
            .filter(|piece| !is_known(piece))
            .collect();
        [venue, parts].concat()
    };
    match place.name().and_then(real) {
        Some(name) if place.is_a("country") => vec![vec![country_spellings(name, true)]],
        Some(name) if found.is_empty() => all_written(&name),
        Some(name) => found
            .into_iter()
            .map(|parts| at_venue(&name, parts))
            .collect(),
        None => found,
    }
}

/// One address may have several towns, which share a region and a country or have one each.
fn postal(address: Thing<'_>, name: Option<&str>) -> Vec<Parts> {
    let values = |key: &str| -> Vec<String> {
        address
            .all(key)
            .into_iter()
            .filter_map(Term::label)
            .flat_map(|text| listed(&text))
            .collect()
    };
    let levels = ["addresslocality", "addressregion", "addresscountry"].map(values);
    let Some(count) = levels.iter().map(Vec::len).find(|count| *count > 0) else {
        let street = address
            .first("streetaddress")
            .and_then(Term::label)
            .filter(|street| real(street).is_some());
        return street
            .as_deref()
            .or(name)
            .map(all_written)
            .unwrap_or_default();
    };
    let nth = |position: usize| {
        let [locality, region, country] = levels.each_ref().map(|level| match level.len() {
            length if length == count => level.get(position),
            length => level.first().filter(|_| length == 1 || count == 1),
        });
        // Without a country of its own, a locality may hold the whole place: `Madrid, Spain`.
        let read = if country.is_some() { plain } else { written };
        let narrow = [locality, region]
            .into_iter()
            .flatten()
            .flat_map(|text| read(text));
        narrow
            .chain(country.map(|country| country_spellings(country.clone(), true)))
            .collect()
    };
    (0..count).map(nth).collect()
}
