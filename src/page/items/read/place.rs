//! Places, with the spellings under which filters find them.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use isocountry::CountryCode;

use super::text::{MAX_TEXT, clean, has_word, is_address, is_placeholder, squeezed};
use crate::page::items::Place;
use crate::page::items::graph::{Term, Thing};

const MAX_PLACES: usize = 2_000;
/// Where the everyday name is not the one in ISO 3166. The first is the usual English one.
const COUNTRY_NAMES: [(&str, &[&str]); 29] = [
    ("US", &["United States", "USA"]),
    ("GB", &["United Kingdom", "UK", "Great Britain"]),
    ("AE", &["United Arab Emirates", "UAE"]),
    ("KR", &["South Korea"]),
    ("KP", &["North Korea"]),
    ("RU", &["Russia"]),
    ("VN", &["Vietnam"]),
    ("TW", &["Taiwan"]),
    ("IR", &["Iran"]),
    ("BO", &["Bolivia"]),
    ("VE", &["Venezuela"]),
    ("TZ", &["Tanzania"]),
    ("MD", &["Moldova"]),
    ("SY", &["Syria"]),
    ("LA", &["Laos"]),
    ("MK", &["North Macedonia"]),
    ("CZ", &["Czechia", "Czech Republic"]),
    ("TR", &["Turkey", "Türkiye"]),
    ("NL", &["Netherlands", "The Netherlands", "Nederland"]),
    ("DE", &["Germany", "Deutschland"]),
    ("AT", &["Austria", "Österreich"]),
    ("CH", &["Switzerland", "Schweiz", "Suisse"]),
    ("ES", &["Spain", "España"]),
    ("IT", &["Italy", "Italia"]),
    ("BR", &["Brazil", "Brasil"]),
    ("MX", &["Mexico", "México"]),
    ("PL", &["Poland", "Polska"]),
    ("SE", &["Sweden", "Sverige"]),
    ("JP", &["Japan", "日本"]),
];

static COUNTRIES: LazyLock<HashMap<String, CountryCode>> = LazyLock::new(|| {
    let names = |country: &CountryCode| {
        let country = *country;
        everyday_names(country).into_iter().chain([country.name()]).map(move |name| (squeezed(name), country))
    };
    CountryCode::iter().flat_map(names).collect()
});

fn everyday_names(country: CountryCode) -> Vec<&'static str> {
    let listed = COUNTRY_NAMES.iter().find(|(code, _)| *code == country.alpha2());
    listed.map_or_else(|| vec![country.name()], |(_, names)| names.to_vec())
}

/// A country as it was written, then its code and names. Outside a country's own property, `CA`
/// and `Georgia` may be states, so they stay as they are.
fn country_spellings(written: String, is_country: bool) -> Vec<String> {
    let by_code =
        || CountryCode::for_alpha2_caseless(&written).or_else(|_| CountryCode::for_alpha3_caseless(&written)).ok();
    let country = match COUNTRIES.get(&squeezed(&written)) {
        _ if !is_country && written == "Georgia" => None,
        None if is_country || written == "US" || written == "GB" => by_code(),
        named => named.copied(),
    };
    let others = country.into_iter().flat_map(|country| [country.alpha2()].into_iter().chain(everyday_names(country)));
    let others: Vec<String> = others.filter(|other| !other.eq_ignore_ascii_case(&written)).map(String::from).collect();
    [vec![written], others].concat()
}

pub(super) fn places<'g>(terms: impl Iterator<Item = Term<'g>>) -> Vec<Place> {
    let mut seen = HashSet::new();
    terms.filter_map(place).filter(|place| seen.insert(place.label.clone())).take(MAX_PLACES).collect()
}

fn place(term: Term<'_>) -> Option<Place> {
    let mut parts = match term {
        Term::Thing(thing) => described(thing),
        Term::Text(text) => written(text),
        Term::Number(_) => return None,
    };
    // Berlin in the region of Berlin is named once, and Singapore keeps its code.
    parts.dedup_by(|wider, narrower| {
        let repeats = wider[0].eq_ignore_ascii_case(&narrower[0]);
        if repeats && wider.len() > narrower.len() {
            std::mem::swap(wider, narrower);
        }
        repeats
    });
    let label = parts.iter().map(|spellings| spellings[0].as_str()).collect::<Vec<_>>().join(", ");
    (!parts.is_empty()).then_some(Place { label, parts })
}

/// Every spelling must agree, or `Fresno, CA` would lie in Canada.
pub(super) fn lies_in(place: &Place, area: &Place) -> bool {
    let has = |part: &[String], name: &str| part.iter().any(|spelling| spelling.eq_ignore_ascii_case(name));
    area.parts.iter().all(|names| place.parts.iter().any(|part| names.iter().all(|name| has(part, name))))
}

fn real(text: &str) -> Option<String> {
    Some(clean(text, MAX_TEXT)).filter(|text| !is_placeholder(text) && !is_address(text))
}

fn written(text: &str) -> Vec<Vec<String>> {
    let mut names: Vec<String> =
        real(&text.replace('\n', ",")).unwrap_or_default().split(',').filter_map(real).collect();
    let widest = names.pop().map(|name| country_spellings(name, false));
    names.into_iter().map(|name| vec![name]).chain(widest).collect()
}

fn described(place: Thing<'_>) -> Vec<Vec<String>> {
    if place.is_a("virtuallocation") {
        return vec![vec!["Online".into()]];
    }
    let name = place.name().and_then(real);
    let address = place.first("address");
    let postal = address.and_then(Term::thing).unwrap_or(place);
    let part = |key: &str| real(&postal.first(key)?.label()?);
    let mut parts: Vec<Vec<String>> = match address {
        Some(Term::Text(text)) => written(text),
        _ => ["addresslocality", "addressregion"].into_iter().filter_map(part).flat_map(|text| plain(&text)).collect(),
    };
    // A locality may hold the whole place: `Madrid, Spain`.
    if let ([_, .., widest], None) = (parts.as_mut_slice(), part("addresscountry"))
        && let [name] = widest.as_slice()
    {
        *widest = country_spellings(name.clone(), false);
    }
    parts.extend(part("addresscountry").map(|country| country_spellings(country, true)));
    if parts.is_empty() {
        parts = part("streetaddress")
            .or_else(|| address?.thing()?.name().and_then(real))
            .map_or(parts, |text| written(&text));
    }
    match name {
        Some(name) if place.is_a("country") => vec![country_spellings(name, true)],
        Some(name) if parts.is_empty() => written(&name),
        Some(name) => {
            let is_known =
                |piece: &Vec<String>| parts.iter().flatten().any(|part| part.eq_ignore_ascii_case(&piece[0]));
            let venue: Vec<_> = plain(&name).into_iter().filter(|piece| !is_known(piece)).collect();
            [venue, parts].concat()
        }
        None => parts,
    }
}

fn plain(text: &str) -> Vec<Vec<String>> {
    text.split(',').filter_map(real).map(|name| vec![name]).collect()
}

/// True if a place says that it is remote, and false if all are physical. `None` without any, and
/// where the item's `title` or a "home office", which is also a headquarters, leaves it in doubt.
pub(super) fn is_remote(places: &[Place], title: &str) -> Option<bool> {
    const WORDS: &str = "remote remoto anywhere virtual telecommute télétravail teletrabajo homeoffice zdalnie zdalna";
    let says_remote = |text: &str| {
        let text = text.to_lowercase().replace('-', " ");
        // A bare `NO` is Norway.
        let is_denied = has_word(&text, "not non hybrid") || text.contains("no remote");
        (has_word(&text, WORDS) || text.contains("work from home") || text.contains("home based")) && !is_denied
    };
    if places.iter().any(|place| says_remote(&place.label)) {
        return Some(true);
    }
    let is_home_office = |place: &Place| place.label.to_lowercase().replace('-', " ").contains("home office");
    let is_in_doubt = says_remote(title) || places.iter().any(is_home_office);
    (!places.is_empty() && !is_in_doubt).then_some(false)
}
