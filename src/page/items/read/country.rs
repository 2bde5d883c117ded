//! A country's code and names.

use std::collections::HashMap;
use std::sync::LazyLock;

use isocountry::CountryCode;

use super::text::squeezed;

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
    let mut countries = HashMap::new();
    for &country in CountryCode::iter() {
        for name in everyday_names(country) {
            countries.insert(squeezed(name), country);
        }
        countries.insert(squeezed(country.name()), country);
    }
    countries
});

fn everyday_names(country: CountryCode) -> Vec<&'static str> {
    let listed = COUNTRY_NAMES
        .iter()
        .find(|(code, _)| *code == country.alpha2());
    listed.map_or_else(|| vec![country.name()], |(_, names)| names.to_vec())
}

/// A text that is known to name a country: as it was written, then the country's code and names.
pub(super) fn spellings(written: String) -> Vec<String> {
    let country = by_name(&written).or_else(|| by_code(&written));
    with_spellings_of(written, country)
}

/// As [`spellings`], for a text that may name any place. `Georgia` and most codes, such as `CA`,
/// stay as they are, since they may be states.
pub(super) fn spellings_if_country(written: String) -> Vec<String> {
    let country = match written.as_str() {
        name if name.eq_ignore_ascii_case("Georgia") => None,
        "US" | "GB" => by_code(&written),
        _ => by_name(&written),
    };
    with_spellings_of(written, country)
}

/// Whether `text` is a country's two capitals in ISO 3166.
pub(super) fn is_code(text: &str) -> bool {
    CountryCode::for_alpha2(text).is_ok()
}

fn by_name(name: &str) -> Option<CountryCode> {
    COUNTRIES.get(&squeezed(name)).copied()
}

fn by_code(code: &str) -> Option<CountryCode> {
    CountryCode::for_alpha2_caseless(code)
        .or_else(|_| CountryCode::for_alpha3_caseless(code))
        .ok()
}

fn with_spellings_of(written: String, country: Option<CountryCode>) -> Vec<String> {
    let mut spellings = vec![written];
    let Some(country) = country else {
        return spellings;
    };
    for other in std::iter::once(country.alpha2()).chain(everyday_names(country)) {
        if !other.eq_ignore_ascii_case(&spellings[0]) {
            spellings.push(other.into());
        }
    }
    spellings
}
