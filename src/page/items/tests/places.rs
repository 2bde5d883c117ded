use super::*;
use crate::page::items::Value;

fn is_found_by(country: &str, place: &str, language: &str, host: &str) -> bool {
    let markup = script(json!({"@type": "JobPosting", "title": "Cook", "jobLocation": place}));
    let html = format!("<html lang='{language}'>{markup}");
    let page = read_at("", &format!("https://{host}/cook"), &html);
    let Value::Places(places) = &page.items[0].values["location"] else {
        panic!("{place} is no place");
    };
    assert_eq!(places[0].label, place);
    places[0].parts.iter().flatten().any(|name| name == country)
}

#[test]
fn a_code_is_a_country_where_the_address_or_the_page_settles_it() {
    for (place, language, host, country, expected) in [
        ("München, DE", "en", "jobs.example", "Germany", true),
        ("Passau, Bavaria, DE", "en", "jobs.example", "Germany", true),
        ("94032 Passau, DE", "en", "jobs.example", "Germany", true),
        (
            "Munich 80331, BY, DE",
            "en",
            "jobs.example",
            "Germany",
            true,
        ),
        (
            "12345 Main Street, DE",
            "en",
            "jobs.example",
            "Germany",
            false,
        ),
        ("Passau, DE", "de", "jobs.example", "Germany", true),
        ("Passau, DE", "en-DE", "jobs.example", "Germany", true),
        ("Passau, DE", "en", "example.de", "Germany", true),
        ("Guelph, ON, CA", "en", "jobs.example", "Canada", true),
        ("Passau, DE", "en", "jobs.example", "Germany", false),
        ("Dover, DE", "de", "example.de", "Germany", false),
        ("USA, Laurel, DE", "de", "example.de", "Germany", false),
        ("Fresno, CA", "en-CA", "example.ca", "Canada", false),
        ("Denver, CO", "es", "example.co", "Colombia", false),
        ("Bern, BE", "nl", "jobs.example", "Belgium", false),
        ("14100 Asti, AT", "it", "jobs.example", "Austria", false),
    ] {
        assert_eq!(
            is_found_by(country, place, language, host),
            expected,
            "{place} in {language} on {host}"
        );
    }
}
