//! Places, with the spellings under which filters find them.

use std::collections::HashSet;

use super::country;
use super::text::{MAX_TEXT, clean, is_address, is_placeholder};
use crate::page::items::Place;
use crate::page::items::graph::{Term, Thing};

/// The label of a `VirtualLocation`.
pub(super) const ONLINE: &str = "Online";
const MAX_PLACES: usize = 2_000;
/// Characters of one text that names several places.
const MAX_LIST: usize = 5_000;
const MAX_COUNTRIES_IN_A_PART: usize = 3;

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
    // Name Berlin in the region of Berlin once. Of two such parts keep the one with more spellings,
    // so that Singapore in Singapore is still found by its code.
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

/// Whether `place` has every part of `area`. Every spelling must agree, or `Fresno, CA` would
/// lie in Canada.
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

/// `text` cleaned, unless it is a placeholder or a web address.
fn real_name(text: &str) -> Option<String> {
    let name = clean(text, MAX_TEXT);
    (!is_placeholder(&name) && !is_address(&name)).then_some(name)
}

/// The places in `London, UK; Dublin, Ireland`.
fn listed(text: &str) -> Vec<String> {
    clean(&text.replace('\n', ","), MAX_LIST)
        .split([';', '|'])
        .filter_map(real_name)
        .collect()
}

fn all_written(text: &str) -> Vec<Parts> {
    listed(text).iter().map(|text| written(text)).collect()
}

/// A country may stand anywhere in free text: `Lyon, France`, `US, CA, Fresno`, `Remote - US`.
fn written(text: &str) -> Parts {
    text.split(',')
        .filter_map(real_name)
        .map(with_countries)
        .collect()
}

/// The spellings of one part of free text, then those of the countries that it names in passing.
fn with_countries(part: String) -> Vec<String> {
    let named_within: Vec<String> = Place::pieces(&part)
        .filter(|piece| *piece != part)
        .map(|piece| country::spellings_if_country(piece.into()))
        .filter(|spellings| spellings.len() > 1)
        .take(MAX_COUNTRIES_IN_A_PART)
        .flatten()
        .collect();
    let mut spellings = country::spellings_if_country(part);
    spellings.extend(named_within);
    spellings
}

/// The parts of a text in which no country is looked for.
fn plain(text: &str) -> Parts {
    text.split(',')
        .filter_map(real_name)
        .map(|name| vec![name])
        .collect()
}

fn described(place: Thing<'_>) -> Vec<Parts> {
    if place.is_a("virtuallocation") {
        return vec![vec![vec![ONLINE.into()]]];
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

    match place.name().and_then(real_name) {
        Some(name) if place.is_a("country") => vec![vec![country::spellings(name)]],
        Some(name) if found.is_empty() => all_written(&name),
        Some(name) => found
            .into_iter()
            .map(|parts| at_venue(&name, parts))
            .collect(),
        None => found,
    }
}

/// Puts the venue's name before its address, less what the address says already.
fn at_venue(name: &str, address: Parts) -> Parts {
    let is_in_address = |name: &str| {
        address
            .iter()
            .flatten()
            .any(|known| known.eq_ignore_ascii_case(name))
    };
    let mut parts = plain(name);
    parts.retain(|spellings| !is_in_address(&spellings[0]));
    parts.extend(address);
    parts
}

/// The places in a `PostalAddress`. It may have several towns, which share a region and a country
/// or have one each.
fn postal(address: Thing<'_>, name: Option<&str>) -> Vec<Parts> {
    let localities = names_under(address, "addresslocality");
    let regions = names_under(address, "addressregion");
    let countries = names_under(address, "addresscountry");
    // The narrowest level that is given says how many places there are.
    let counts = [localities.len(), regions.len(), countries.len()];
    let Some(count) = counts.into_iter().find(|count| *count > 0) else {
        return by_street_or_name(address, name);
    };
    (0..count)
        .map(|position| {
            postal_parts(
                name_for(&localities, position, count),
                name_for(&regions, position, count),
                name_for(&countries, position, count),
            )
        })
        .collect()
}

fn names_under(address: Thing<'_>, key: &str) -> Vec<String> {
    address
        .all(key)
        .into_iter()
        .filter_map(Term::label)
        .flat_map(|text| listed(&text))
        .collect()
}

fn by_street_or_name(address: Thing<'_>, name: Option<&str>) -> Vec<Parts> {
    let street = address
        .first("streetaddress")
        .and_then(Term::label)
        .filter(|street| real_name(street).is_some());
    street
        .as_deref()
        .or(name)
        .map(all_written)
        .unwrap_or_default()
}

/// Which of one level's names goes with the place at `position` of `count`, if that can be told.
fn name_for(names: &[String], position: usize, count: usize) -> Option<&str> {
    if names.len() == count {
        Some(&names[position])
    } else if names.len() == 1 || count == 1 {
        names.first().map(String::as_str)
    } else {
        None
    }
}

fn postal_parts(locality: Option<&str>, region: Option<&str>, country: Option<&str>) -> Parts {
    // Look for a country in the other levels only if none is given: `Madrid, Spain` as a locality.
    let read = if country.is_some() { plain } else { written };
    let mut parts: Parts = [locality, region]
        .into_iter()
        .flatten()
        .flat_map(read)
        .collect();
    if let Some(country) = country {
        parts.push(country::spellings(country.into()));
    }
    parts
}
