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
    let names = |country: &CountryCode| {
        let country = *country;
        everyday_names(country)
            .into_iter()
            .chain([country.name()])
            .map(move |name| (squeezed(name), country))
    };
    CountryCode::iter().flat_map(names).collect()
});

fn everyday_names(country: CountryCode) -> Vec<&'static str> {
    let listed = COUNTRY_NAMES
        .iter()
        .find(|(code, _)| *code == country.alpha2());
    listed.map_or_else(|| vec![country.name()], |(_, names)| names.to_vec())
}

/// A country as it was written, then its code and names. Outside a country's own property, `CA`
/// and `Georgia` may be states, so they stay as they are.
pub(super) fn country_spellings(written: String, is_country: bool) -> Vec<String> {
    let by_code = || {
        CountryCode::for_alpha2_caseless(&written)
            .or_else(|_| CountryCode::for_alpha3_caseless(&written))
            .ok()
    };
    let country = match COUNTRIES.get(&squeezed(&written)) {
        _ if !is_country && written == "Georgia" => None,
        None if is_country || written == "US" || written == "GB" => by_code(),
        named => named.copied(),
    };
    let others = country.into_iter().flat_map(|country| {
        [country.alpha2()]
            .into_iter()
            .chain(everyday_names(country))
    });
    let others: Vec<String> = others
        .filter(|other| !other.eq_ignore_ascii_case(&written))
        .map(String::from)
        .collect();
    [vec![written], others].concat()
}
