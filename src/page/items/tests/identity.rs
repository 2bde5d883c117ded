//! What tells namesakes apart, on one page and across two.

use super::*;
use crate::page::items::identity::{Fingerprint, name_key};

/// Whether two descriptions count as one item.
#[derive(Debug, PartialEq)]
struct AreOne {
    on_one_page: bool,
    across_pages: bool,
}

const ALWAYS: AreOne = AreOne {
    on_one_page: true,
    across_pages: true,
};
const NEVER: AreOne = AreOne {
    on_one_page: false,
    across_pages: false,
};
const ONLY_ACROSS_PAGES: AreOne = AreOne {
    on_one_page: false,
    across_pages: true,
};

fn are_one(a: &Json, b: &Json) -> AreOne {
    let known_by = |markup: &Json| {
        let Read { items, config, .. } = read(&script(markup));
        let item = &items[0];
        let collection = config
            .collections
            .iter()
            .find(|one| one.name == item.collection);
        (name_key(item), Fingerprint::of(item, collection.unwrap()))
    };
    let (name, fingerprint) = known_by(a);
    let (other_name, other_fingerprint) = known_by(b);
    AreOne {
        on_one_page: read(&script(json!([a, b]))).items.len() == 1,
        across_pages: name == other_name && !fingerprint.differs_from(&other_fingerprint),
    }
}

/// Each case has the property's value in one description and in the other.
fn check(kind: &str, property: &str, cases: &[(&str, &str, AreOne)]) {
    let thing = |value: &str| {
        let mut thing = json!({"@type": kind, "name": "Sample"});
        thing[property] = value.into();
        thing
    };
    for (a, b, expected) in cases {
        assert_eq!(&are_one(&thing(a), &thing(b)), expected, "{a} and {b}");
    }
}

#[test]
fn titles_are_compared_without_case_accents_or_punctuation() {
    check(
        "JobPosting",
        "title",
        &[
            ("Café cook", "CAFE COOK", ALWAYS),
            ("Cook - Oslo", "Cook, Oslo", ALWAYS),
            ("C++ tutor", "C# tutor", NEVER),
        ],
    );
}

#[test]
fn keywords_and_codes_are_compared_without_case_or_accents() {
    check(
        "Product",
        "brand",
        &[("Ácme", "ACME", ALWAYS), ("Acme", "Globex", NEVER)],
    );
    check(
        "Product",
        "sku",
        &[
            ("k1", "K1", ALWAYS),
            ("K1", "K2", NEVER),
            ("K1", "", ALWAYS),
        ],
    );
}

#[test]
fn a_list_may_show_another_price_or_fewer_ingredients() {
    check("Product", "price", &[("5", "7", ONLY_ACROSS_PAGES)]);
    check(
        "Recipe",
        "recipeIngredient",
        &[("1 egg", "1 egg, beaten", ONLY_ACROSS_PAGES)],
    );
}

#[test]
fn a_list_may_shorten_a_place() {
    check(
        "JobPosting",
        "jobLocation",
        &[
            ("Málaga", "MALAGA", ALWAYS),
            ("Oslo", "Bergen", NEVER),
            ("Berlin", "Berlin, Germany", ONLY_ACROSS_PAGES),
        ],
    );
}

#[test]
fn a_date_that_is_shown_without_its_time_is_compared_by_the_day() {
    check(
        "JobPosting",
        "datePosted",
        &[
            ("2030-05-01T09:00Z", "2030-05-01T11:00Z", ALWAYS),
            ("2030-05-01", "2030-05-02", NEVER),
        ],
    );
}

#[test]
fn a_list_may_give_a_start_in_another_zone_or_without_its_time() {
    check(
        "Event",
        "startDate",
        &[
            ("2030-05-01T14:00-05:00", "2030-05-01T20:00-05:00", NEVER),
            ("2030-05-01T20:00-05:00", "2030-05-03T01:00Z", NEVER),
            ("2030-05-01T14:00-05:00", "2030-05-01T19:00Z", ALWAYS),
            ("2030-05-01T20:00", "2030-05-01", ALWAYS),
            ("2030-05-01T20:00:00", "2030-05-01T20:00:30", ALWAYS),
            (
                "2030-05-01T20:00-05:00",
                "2030-05-02T01:00Z",
                ONLY_ACROSS_PAGES,
            ),
            ("2030-05-01T20:00", "2030-05-01T00:00", ONLY_ACROSS_PAGES),
        ],
    );
}

#[test]
fn pay_tells_postings_at_one_address_apart_whatever_its_period() {
    let posting = |pay: &str| {
        let mut posting = json!({"@type": "JobPosting", "title": "Cook", "url": "/apply"});
        posting["baseSalary"] = pay.into();
        posting
    };
    for (a, b, expected) in [
        ("USD 50000", "USD 70000", NEVER),
        ("USD 20 per hour", "USD 70000 per year", NEVER),
        ("USD 50000", "USD 50000 per year", ALWAYS),
    ] {
        assert_eq!(are_one(&posting(a), &posting(b)), expected, "{a} and {b}");
    }
}

#[test]
fn pay_without_a_bottom_tells_nothing_apart() {
    check(
        "JobPosting",
        "baseSalary",
        &[
            ("Up to USD 60000", "USD 50000 - 60000", ALWAYS),
            ("USD 60000", "USD 50000 - 60000", NEVER),
        ],
    );
}

#[test]
fn a_million_fingerprints_fit_in_80_megabytes() {
    assert!(size_of::<Fingerprint>() <= 80);
}
