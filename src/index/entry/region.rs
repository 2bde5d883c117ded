//! Continents and other groups of countries, and whether a place lies in one.
//!
//! Countries are their codes in ISO 3166, separated by spaces. They are divided as in the UN's M49
//! list, except that Cyprus is in Europe and that those on its border with Asia are left in doubt.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::index::keys;
use crate::page::items::Place;

const EU: &str =
    "AT AX BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK";
/// Parts of France with codes of their own, which offers for "the EU" often leave out.
const EU_OVERSEAS: &str = "GF GP MF MQ RE YT";
const REST_OF_EUROPE: &str = "AD AL BA BY CH FO GB GG GI IM IS JE LI MC MD ME MK NO RS SJ SM UA VA";
/// The country does not tell whether a place is in Europe or in Asia.
const EUROPE_OR_ASIA: &str = "AM AZ GE RU TR";
const MIDDLE_EAST: &str = "AE BH IL IQ IR JO KW LB OM PS QA SA SY YE";
const CENTRAL_ASIA: &str = "AF KG KZ TJ TM UZ";
const SOUTH_AND_EAST_ASIA: &str =
    "BD BN BT CN HK ID IN JP KH KP KR LA LK MM MN MO MV MY NP PH PK SG TH TL TW VN";
const AFRICA: &str = "AO BF BI BJ BW CD CF CG CI CM CV DJ DZ EG EH ER ET GA GH GM GN GQ GW IO KE \
                      KM LR LS LY MA MG ML MR MU MW MZ NA NE NG RE RW SC SD SH SL SN SO SS ST SZ \
                      TD TF TG TN TZ UG YT ZA ZM ZW";
const OCEANIA: &str =
    "AS AU CC CK CX FJ FM GU HM KI MH MP NC NF NR NU NZ PF PG PN PW SB TK TO TV UM VU WF WS";
const NORTHERN_AMERICA: &str = "BM CA GL PM US";
const LATIN_NORTH_AMERICA: &str = "CR CU DO GT HN MX NI PA PR SV";
const REST_OF_NORTH_AMERICA: &str =
    "AG AI AW BB BL BQ BS BZ CW DM GD GP HT JM KN KY LC MF MQ MS SX TC TT VC VG VI";
const LATIN_SOUTH_AMERICA: &str = "AR BO BR CL CO EC PE PY UY VE";
const REST_OF_SOUTH_AMERICA: &str = "BV FK GF GS GY SR";

/// `Australia` is not here, since it names the country.
static REGIONS: LazyLock<[Region; 12]> = LazyLock::new(|| {
    let north_america = [NORTHERN_AMERICA, LATIN_NORTH_AMERICA, REST_OF_NORTH_AMERICA];
    let south_america = [LATIN_SOUTH_AMERICA, REST_OF_SOUTH_AMERICA];
    let americas = [north_america.as_slice(), &south_america].concat();
    [
        Region::new(&["africa"], &[AFRICA], &[]),
        Region::new(&["antarctica"], &["AQ"], &[]),
        Region::new(
            &["asia"],
            &[MIDDLE_EAST, CENTRAL_ASIA, SOUTH_AND_EAST_ASIA],
            &[EUROPE_OR_ASIA],
        ),
        Region::new(&["europe"], &[EU, REST_OF_EUROPE], &[EUROPE_OR_ASIA]),
        Region::new(&["north america"], &north_america, &[]),
        Region::new(&["oceania"], &[OCEANIA], &[]),
        Region::new(&["south america"], &south_america, &[]),
        Region::new(&["americas", "the americas"], &americas, &[]),
        Region::new(
            &["eu", "the eu", "european union", "the european union"],
            &[EU],
            &[EU_OVERSEAS],
        ),
        Region::new(
            &["latin america", "latam"],
            &[LATIN_NORTH_AMERICA, LATIN_SOUTH_AMERICA],
            &[REST_OF_NORTH_AMERICA, REST_OF_SOUTH_AMERICA],
        ),
        Region::new(
            &["emea"],
            &[EU, REST_OF_EUROPE, EUROPE_OR_ASIA, MIDDLE_EAST, AFRICA],
            &[CENTRAL_ASIA],
        ),
        Region::new(
            &["apac", "asia pacific"],
            &[SOUTH_AND_EAST_ASIA, OCEANIA],
            &[CENTRAL_ASIA],
        ),
    ]
});

pub(crate) struct Region {
    /// As [`keys::comparable`] spells them.
    pub(crate) names: &'static [&'static str],
    countries: HashSet<&'static str>,
    /// The countries that lie partly in it, or that only some count to it.
    doubtful: HashSet<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Lies {
    Outside,
    Perhaps,
    Inside,
}

impl Region {
    fn new(
        names: &'static [&'static str],
        countries: &[&'static str],
        doubtful: &[&'static str],
    ) -> Self {
        let codes = |lists: &[&'static str]| {
            let lists = lists.iter();
            lists.flat_map(|list| list.split_whitespace()).collect()
        };
        Self {
            names,
            countries: codes(countries),
            doubtful: codes(doubtful),
        }
    }

    pub(crate) fn all() -> &'static [Self] {
        REGIONS.as_slice()
    }

    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        let name = keys::comparable(name);
        let mut regions = Self::all().iter();
        regions.find(|region| region.names.contains(&name.as_str()))
    }

    /// What stands for it in keys.
    pub(crate) fn id(&self) -> &'static str {
        self.names[0]
    }

    fn judge_country(&self, code: &str) -> Lies {
        if self.countries.contains(code) {
            Lies::Inside
        } else if self.doubtful.contains(code) {
            Lies::Perhaps
        } else {
            Lies::Outside
        }
    }

    /// The EU is inside Europe, and a place in Europe is perhaps in the EU.
    fn judge_region(&self, other: &Self) -> Lies {
        let is_outside = |code: &&str| self.judge_country(code) == Lies::Outside;
        if self.countries.is_disjoint(&other.countries) {
            Lies::Outside
        } else if other.countries.iter().any(is_outside) {
            Lies::Perhaps
        } else {
            Lies::Inside
        }
    }
}

/// The keys that say which regions a place of this `field` is in, and which it may be in.
pub(super) fn region_keys(field: &str, place: &Place) -> Vec<String> {
    let mut countries = Vec::new();
    let mut parts = place.parts.as_slice();
    // Beside a country, heed only a region in the same part, as in `US / Europe`. One in another
    // part is a town, as in `Eu, France`, or says less, as in `London, UK, Europe`.
    if let Some((position, codes)) = place.countries() {
        countries = codes;
        parts = &parts[position..=position];
    }
    let pieces = parts.iter().flat_map(|part| Place::pieces(&part[0]));
    let named: Vec<&Region> = pieces.filter_map(Region::named).collect();
    if countries.is_empty() && named.is_empty() {
        return vec![keys::in_unknown_region(field)];
    }
    let mut found = Vec::new();
    for region in Region::all() {
        let by_country = countries.iter().map(|code| region.judge_country(code));
        let by_name = named.iter().map(|other| region.judge_region(other));
        match by_country.chain(by_name).max() {
            Some(Lies::Inside) => found.push(keys::in_region(field, region.id())),
            Some(Lies::Perhaps) => found.push(keys::perhaps_in_region(field, region.id())),
            Some(Lies::Outside) | None => {}
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use isocountry::CountryCode;

    use super::*;

    const CONTINENTS: usize = 7;

    #[test]
    fn each_country_is_on_one_continent_or_between_two() {
        for country in CountryCode::iter() {
            let continents = Region::all()[..CONTINENTS].iter();
            let mut verdicts: Vec<Lies> = continents
                .map(|continent| continent.judge_country(country.alpha2()))
                .collect();
            verdicts.retain(|lies| *lies != Lies::Outside);
            let is_placed = verdicts == [Lies::Inside] || verdicts == [Lies::Perhaps; 2];
            assert!(is_placed, "{}", country.name());
        }
    }

    #[test]
    fn the_table_has_only_real_codes_and_comparable_names() {
        for region in Region::all() {
            for code in region.countries.union(&region.doubtful) {
                assert!(CountryCode::for_alpha2(code).is_ok(), "{code}");
            }
            for name in region.names {
                assert_eq!(Region::named(name).map(Region::id), Some(region.id()));
            }
        }
    }
}
