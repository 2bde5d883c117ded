//! The cases that `web/src/address.ts` must pass too.

use serde::Deserialize;

use super::*;
use crate::config::PathPatterns;

#[derive(Deserialize)]
struct Cases {
    normalised: Vec<(String, String)>,
    same_page: Vec<(String, String, bool)>,
    tracking: Vec<(String, bool)>,
    excluded: Vec<Exclusion>,
}

#[derive(Deserialize)]
struct Exclusion {
    pattern: String,
    expression: String,
    covers: Vec<String>,
    spares: Vec<String>,
}

fn cases() -> Cases {
    crate::shared_cases::read("addresses")
}

fn path(text: &str) -> SitePath {
    SitePath::parse(text).unwrap()
}

#[derive(Deserialize)]
struct ActingCases {
    surely: Vec<String>,
    likely: Vec<String>,
    no: Vec<String>,
}

#[test]
fn addresses_that_act_are_told_from_pages_about_acting() {
    let cases: ActingCases = crate::shared_cases::read("acting");
    for (addresses, expected) in [
        (cases.surely, Acts::Surely),
        (cases.likely, Acts::Likely),
        (cases.no, Acts::No),
    ] {
        for address in addresses {
            assert_eq!(acts(&path(&address)), expected, "{address}");
        }
    }
}

#[test]
fn escapes_have_one_spelling() {
    for (written, expected) in cases().normalised {
        assert_eq!(path(&written).as_str(), expected);
    }
}

#[test]
fn only_an_ending_may_differ_between_addresses_of_one_page() {
    for (a, b, expected) in cases().same_page {
        assert_eq!(is_same_page(&path(&a), &path(&b)), expected, "{a} {b}");
        assert_eq!(
            spellings(&path(&a)).contains(&path(&b)),
            expected,
            "{a} {b}"
        );
    }
}

#[test]
fn a_query_of_tracking_parameters_is_no_query() {
    for (query, expected) in cases().tracking {
        let clean = without_tracking(&path(&format!("/a?{query}")));
        assert_eq!(clean.query().is_none(), expected, "{query}");
    }
}

#[test]
fn an_exclusion_covers_the_lookalikes_of_its_paths() {
    for case in cases().excluded {
        let patterns = PathPatterns::try_from(vec![case.pattern.clone()]).unwrap();
        assert_eq!(patterns.expressions(), [case.expression]);
        for address in &case.covers {
            assert!(patterns.covers(address), "{} {address}", case.pattern);
        }
        for address in &case.spares {
            assert!(!patterns.covers(address), "{} {address}", case.pattern);
        }
    }
}

#[test]
fn a_link_in_markup_may_differ_from_its_page_in_more_than_its_ending() {
    let page = "https://origin.example/shop/hat.html?id=7".parse().unwrap();
    for (link, expected) in [
        ("https://public.example/Shop/Hat/", true),
        ("https://public.example/shop/hat/index", true),
        ("https://public.example/shop/hat/index.php?id=7", true),
        ("https://public.example/shop/hat?color=red&gclid=1", true),
        ("https://public.example/shop/hat?id=8", false),
        ("https://public.example/shop/cap", false),
    ] {
        assert_eq!(
            names_page(&link.parse().unwrap(), &page),
            expected,
            "{link}"
        );
    }
}
