//! Whether the two letters that end a free text are a country. `Munich, DE` is in Germany and
//! `Dover, DE` in Delaware, so it takes more than the code.

use serde::{Deserialize, Serialize};

use super::country;
use super::text::is_among;
use crate::page::items::{Item, PageInfo, Place, Value, fold};

struct Country {
    code: &'static str,
    /// The languages, and the domain, of sites that would mean it by its code.
    sites: &'static str,
    /// The digits of a postcode that stands before the town, if that tells it from its rivals.
    postcode_digits: Option<usize>,
    /// The countries that have the same code for a state or a province.
    rivals: &'static str,
    /// Large towns and regions that have no namesake there, as [`fold`] spells them.
    places: &'static str,
}

/// A code that is not here is never taken for a country, unless it is one anywhere, as `US` is.
#[rustfmt::skip]
const COUNTRIES: [Country; 17] = [
    Country { code: "AT", sites: "de .at", postcode_digits: Some(4), rivals: "IT",
        places: "vienna wien graz linz salzburg innsbruck tirol tyrol" },
    Country { code: "AU", sites: "", postcode_digits: None, rivals: "",
        places: "sydney melbourne brisbane perth adelaide canberra nsw vic qld" },
    Country { code: "BE", sites: "nl .be", postcode_digits: None, rivals: "CH",
        places: "brussels bruxelles brussel antwerp antwerpen ghent gent leuven liege" },
    Country { code: "CA", sites: "", postcode_digits: None, rivals: "US",
        places: "toronto montreal vancouver calgary ottawa edmonton winnipeg quebec alberta \
                 on bc qc ab" },
    Country { code: "CH", sites: "de fr .ch", postcode_digits: Some(4), rivals: "IT",
        places: "zurich geneva geneve basel bern lausanne luzern lucerne zug" },
    Country { code: "CZ", sites: "cs .cz", postcode_digits: None, rivals: "IT",
        places: "prague praha brno ostrava" },
    Country { code: "DE", sites: "de .de", postcode_digits: Some(5), rivals: "US",
        places: "berlin munich munchen hamburg cologne koln frankfurt stuttgart dusseldorf \
                 leipzig dortmund essen bremen dresden hannover hanover nuremberg nurnberg bonn \
                 karlsruhe mannheim bavaria bayern hesse hessen saxony sachsen nrw" },
    Country { code: "DK", sites: "da .dk", postcode_digits: Some(4), rivals: "",
        places: "copenhagen kobenhavn aarhus odense" },
    Country { code: "ES", sites: "es .es", postcode_digits: Some(5), rivals: "BR",
        places: "madrid barcelona valencia seville sevilla bilbao malaga zaragoza catalonia" },
    Country { code: "FI", sites: "fi .fi", postcode_digits: None, rivals: "IT",
        places: "helsinki espoo tampere turku oulu" },
    Country { code: "FR", sites: ".fr", postcode_digits: Some(5), rivals: "CH IT",
        places: "paris lyon marseille toulouse nice nantes bordeaux lille strasbourg rennes" },
    Country { code: "IE", sites: ".ie", postcode_digits: None, rivals: "",
        places: "dublin cork galway limerick" },
    Country { code: "IN", sites: "", postcode_digits: None, rivals: "US",
        places: "mumbai bengaluru bangalore hyderabad chennai pune kolkata gurugram noida" },
    Country { code: "IT", sites: "it .it", postcode_digits: Some(5), rivals: "",
        places: "rome roma milan milano turin torino naples napoli bologna florence firenze" },
    Country { code: "NL", sites: "nl .nl", postcode_digits: Some(4), rivals: "CA",
        places: "amsterdam rotterdam utrecht eindhoven groningen delft" },
    Country { code: "PL", sites: "pl .pl", postcode_digits: None, rivals: "",
        places: "warsaw warszawa krakow wroclaw gdansk poznan lodz" },
    Country { code: "SE", sites: "sv .se", postcode_digits: None, rivals: "BR",
        places: "stockholm gothenburg goteborg malmo uppsala" },
];
/// Towns in the states that have one of those codes. No sign on a site moves them abroad.
#[rustfmt::skip]
const TOWNS_IN_STATES: [(&str, &str); 3] = [
    ("BE", "bern berne biel bienne thun"),
    ("DE", "wilmington dover newark middletown smyrna milford seaford lewes georgetown"),
    ("FR", "fribourg freiburg bulle"),
];

/// What the places of some items say about countries. One is kept in memory for each page.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct CountrySigns {
    /// The countries that some place is known to be in.
    known: Vec<String>,
    /// The codes that may be countries.
    open: Vec<String>,
}

impl CountrySigns {
    pub(crate) fn of(items: &[Item]) -> Self {
        let mut signs = Self::default();
        for value in items.iter().flat_map(|item| item.values.values()) {
            let Value::Places(places) = value else {
                continue;
            };
            for place in places {
                if let Some(code) = country_of(place) {
                    add_once(&mut signs.known, code);
                } else if let Some(country) = open_code(place) {
                    add_once(&mut signs.open, country.code);
                }
            }
        }
        signs
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.known.is_empty() && self.open.is_empty()
    }

    pub(crate) fn add(&mut self, other: &Self) {
        for code in &other.known {
            add_once(&mut self.known, code);
        }
    }

    /// Those of its open codes that are countries, by what is known of the whole `site`: it has
    /// items in that country, and none where the code is a state's.
    pub(crate) fn settled_by(&self, site: &Self) -> Vec<&'static str> {
        let is_settled = |country: &&Country| {
            let has_rival = site.known.iter().any(|code| is_among(code, country.rivals));
            // Ask for more where sites name no country: a Canadian board may list `Fresno, CA`.
            let is_told_by_sites = !country.sites.is_empty() || country.rivals.is_empty();
            self.open.iter().any(|code| code == country.code)
                && site.known.iter().any(|code| code == country.code)
                && is_told_by_sites
                && !has_rival
        };
        let settled = COUNTRIES.iter().filter(is_settled);
        settled.map(|country| country.code).collect()
    }
}

fn add_once(codes: &mut Vec<String>, code: &str) {
    if !codes.iter().any(|known| known == code) {
        codes.push(code.into());
    }
}

/// Takes these `codes` for countries in each of the item's places.
pub(crate) fn settle_codes(item: &mut Item, codes: &[&str]) {
    for value in item.values.values_mut() {
        let Value::Places(places) = value else {
            continue;
        };
        for place in places {
            if open_code(place).is_some_and(|country| codes.contains(&country.code)) {
                settle(place);
            }
        }
    }
}

/// Takes the place's code for a country if the rest of the place says so, or the page does.
pub(super) fn settle_on_page(place: &mut Place, page: &PageInfo<'_>) {
    let Some(country) = open_code(place) else {
        return;
    };
    // Look only beside the code, since a street or a hall may have any number and name.
    let before_code = place.parts.iter().rev().skip(1);
    let mut town_and_region = before_code.take(2).map(|part| fold(&part[0]));
    let has_postcode = has_postcode_of(country, &place.parts[place.parts.len() - 2][0]);
    let is_known = town_and_region.any(|name| {
        let name = name.trim_matches(|c: char| c.is_ascii_digit() || c == ' ');
        is_among(name, country.places)
    });
    if is_known || has_postcode || is_site_of(country, page) {
        settle(place);
    }
}

/// As `94032 Passau` has one of Germany. `12345 Main Street` has more words than most towns.
fn has_postcode_of(country: &Country, part: &str) -> bool {
    let words: Vec<&str> = part.split(' ').collect();
    let [code, _town] = words[..] else {
        return false;
    };
    Some(code.len()) == country.postcode_digits && code.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_site_of(country: &Country, page: &PageInfo<'_>) -> bool {
    let host = page.url.host_str().unwrap_or_default();
    let domain = host.rfind('.').map_or("", |dot| &host[dot..]);
    let language = page.language.unwrap_or_default().to_ascii_lowercase();
    let (language, region) = language.split_once(['-', '_']).unwrap_or((&language, ""));
    let is_its_region = !country.sites.is_empty() && region.eq_ignore_ascii_case(country.code);
    is_its_region || is_among(domain, country.sites) || is_among(language, country.sites)
}

fn settle(place: &mut Place) {
    if let Some(last) = place.parts.last_mut() {
        *last = country::spellings(last[0].clone());
    }
}

/// Only a country has more than one spelling.
fn country_of(place: &Place) -> Option<&str> {
    let mut spellings = place.parts.iter().filter(|part| part.len() > 1).flatten();
    let code = spellings.find(|spelling| country::is_code(spelling))?;
    Some(code)
}

/// The country whose code ends a place that is not known to be in any.
fn open_code(place: &Place) -> Option<&'static Country> {
    let [.., town, last] = &place.parts[..] else {
        return None;
    };
    let country = COUNTRIES.iter().find(|country| country.code == last[0])?;
    let name = fold(&town[0]);
    let is_in_a_state = (TOWNS_IN_STATES.iter())
        .any(|(code, towns)| *code == country.code && is_among(&name, towns));
    (country_of(place).is_none() && !is_in_a_state).then_some(country)
}
