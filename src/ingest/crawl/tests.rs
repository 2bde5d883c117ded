//! Where the frontier leads on sites that a function describes.

use std::collections::BTreeSet;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::frontier::{Following, Frontier};
use crate::digest::digest;
use crate::index::Report;
use crate::ingest::rules::Lead;
use crate::ingest::samples::{Samples, html, links, path};

/// A crawl that gets this far has not contained its trap.
const RUNAWAY: usize = 3000;
const COLOURS: [&str; 12] = [
    "red", "blue", "green", "black", "white", "grey", "pink", "teal", "gold", "brown", "lime",
    "navy",
];

/// The addresses that a crawl asks for, without its probes.
fn crawl_from(
    following: Following,
    listed: &[String],
    site: impl Fn(&str) -> Option<String>,
) -> BTreeSet<String> {
    let samples = Samples::under("");
    let mut frontier = Frontier::new(samples.rules.clone(), following, Report::default());
    frontier.offer(path("/"), Lead::Owner, None);
    for address in listed {
        frontier.offer(path(address), Lead::Listing, None);
    }
    let mut asked = BTreeSet::new();
    while frontier.has_wave() || frontier.release_held() {
        for target in frontier.take_wave() {
            assert!(asked.insert(target.path.to_string()), "{}", target.path);
            assert!(asked.len() < RUNAWAY, "it ran on to {}", target.path);
            let (record, content) = samples.read(&target.path, site(target.path.as_str()));
            frontier.follow(&target, &record, &content.links());
        }
        for probe in frontier.take_probes() {
            let (record, content) = samples.read(&probe.path, site(probe.path.as_str()));
            frontier
                .series
                .note_probe(&probe, &record, &content.links());
        }
    }
    asked
}

fn crawl(site: impl Fn(&str) -> Option<String>) -> BTreeSet<String> {
    crawl_from(Following::Always, &[], site)
}

fn page(title: &str, body: &str) -> Option<String> {
    Some(html(title, "", body))
}

fn count_under(asked: &BTreeSet<String>, start: &str) -> usize {
    asked.iter().filter(|path| path.starts_with(start)).count()
}

/// Words that differ from one address to the next, as a widget's do.
fn random_words(address: &str) -> String {
    let word = |turn| format!("w{:x} ", digest((address, turn)));
    (0..40).map(word).collect()
}

#[test]
fn a_thousand_parts_that_differ_only_in_their_numbers_are_all_reached() {
    let asked = crawl(|address| {
        let number: usize = match address {
            "/" => 0,
            _ => address.strip_prefix("/parts/")?.parse().ok()?,
        };
        let next = (number < 1000).then(|| format!("/parts/{}", number + 1));
        let body = format!("Bolt M{number}. {}", links(next));
        (number <= 1000).then(|| html(&format!("Part {number}"), "", &body))
    });
    assert_eq!(count_under(&asked, "/parts/"), 1000);
}

#[test]
fn chapters_are_all_reached_though_the_unwritten_ones_lead_on_for_ever() {
    let asked = crawl(|address| {
        let number: usize = address
            .trim_start_matches("/chapter")
            .trim_matches('/')
            .parse()
            .unwrap_or(0);
        let text = if number <= 120 {
            random_words(address)
        } else {
            "Not written yet.".into()
        };
        let next = links([format!("/chapter/{}", number + 1)]);
        page(address, &format!("<p>{text}</p>{next}"))
    });
    assert!(
        asked.contains("/chapter/120") && asked.len() < 160,
        "{}",
        asked.len()
    );
}

#[test]
fn a_verb_is_a_page_in_a_table_of_contents_and_an_action_beside_its_object() {
    let manual = COLOURS
        .iter()
        .chain(&["publish", "delete"])
        .map(|name| format!("/tool/{name}"));
    let actions = [
        "/posts/hello/publish",
        "/posts/hello/delete",
        "/tool/logout",
    ];
    let body = links(manual) + &links(actions);
    let asked = crawl(|address| page(address, &body));
    assert!(asked.contains("/tool/publish") && asked.contains("/tool/delete"));
    assert!(actions.iter().all(|action| !asked.contains(*action)));
}

#[test]
fn a_calendar_with_a_random_widget_ends_and_its_events_are_reached() {
    let this_month = i64::from(TimeZone::UTC.to_datetime(Timestamp::now()).year()) * 12;
    let month_at = |month: i64| format!("/calendar/{}/{:02}", month / 12, month % 12 + 1);
    let asked = crawl(|address| {
        let Some(rest) = address.strip_prefix("/calendar/") else {
            return page(address, &links([month_at(this_month)]));
        };
        let mut numbers = rest.split('/').map(|part| part.parse::<i64>().unwrap());
        let month = numbers.next()? * 12 + numbers.next()? - 1;
        let mut targets = vec![month_at(month - 1), month_at(month + 1)];
        if month == this_month + 15 {
            targets.push("/events/regatta".into());
        }
        page(rest, &(random_words(address) + &links(targets)))
    });
    assert!(asked.contains("/events/regatta"));
    assert!(asked.len() < 150, "{}", asked.len());
}

/// A shop whose list offers each colour on top of those chosen, at the address that `spell` gives.
fn crawl_shop(spell: impl Fn(&[&str]) -> String) -> BTreeSet<String> {
    crawl(|address| {
        if address.starts_with("/product/") {
            return page(address, &random_words(address));
        }
        let chosen: Vec<&str> = address
            .split(|c: char| !c.is_alphabetic())
            .filter(|word| COLOURS.contains(word))
            .collect();
        let others = COLOURS.iter().filter(|colour| !chosen.contains(colour));
        let filters = links(others.map(|colour| spell(&[&chosen[..], &[colour]].concat())));
        let products = links(chosen.iter().map(|colour| format!("/product/{colour}")));
        page("Shop", &format!("{chosen:?} {filters} {products}"))
    })
}

#[test]
fn filters_are_tried_singly_and_not_in_every_combination() {
    let spellings: [fn(&[&str]) -> String; 4] = [
        |chosen| format!("/shop?filter_color={}", chosen.join(",")),
        |chosen| format!("/shop?c={}", chosen.join("&c=")),
        |chosen| format!("/shop/colour/{}", chosen.join("/colour/")),
        |chosen| format!("/shop/f/{}", chosen.join("-")),
    ];
    for spell in spellings {
        let asked = crawl_shop(spell);
        assert_eq!(count_under(&asked, "/product/"), COLOURS.len());
        assert!(asked.len() < 60, "{}: {}", spell(&["red"]), asked.len());
    }
}

#[test]
fn languages_and_versions_of_real_pages_combine() {
    const LANGUAGES: [&str; 4] = ["en", "de", "fr", "es"];
    const VERSIONS: [&str; 3] = ["stable", "beta", "old"];
    let asked = crawl(|address| {
        let language = LANGUAGES.iter().find(|name| address.contains(**name));
        let version = VERSIONS.iter().find(|name| address.contains(**name));
        let at = |language: Option<&&str>, version: Option<&&str>| {
            let language = language.map(|name| format!("hl={name}"));
            let version = version.map(|name| format!("v={name}"));
            let query: Vec<String> = language.into_iter().chain(version).collect();
            format!("/guid?{}", query.join("&"))
        };
        let languages = links(LANGUAGES.iter().map(|other| at(Some(other), version)));
        let versions = links(VERSIONS.iter().map(|other| at(language, Some(other))));
        let text = format!("<p>{}</p>", random_words(address));
        page(address, &format!("{text}<nav>{languages}{versions}</nav>"))
    });
    let combined = asked.iter().filter(|address| address.contains('&'));
    assert_eq!(combined.count(), LANGUAGES.len() * VERSIONS.len());
}

#[test]
fn session_ids_on_every_link_give_each_page_once() {
    for suffix in ["?sid=", "?PHPSESSID=", ";jsessionid=", "?osCsid="] {
        let asked = crawl(|address| {
            let id = format!("{:016x}{:016x}", digest(address), digest(suffix));
            let targets = ["/a", "/b", "/"].map(|target| format!("{target}{suffix}{id}"));
            page(address, &links(targets))
        });
        assert_eq!(Vec::from_iter(asked), ["/", "/a", "/b"], "{suffix}");
    }
}

#[test]
fn forms_for_editing_are_left_alone_and_pages_about_editing_are_not() {
    let forms = [
        "/post/1/edit",
        "/shop/lamp/reviews/add/",
        "/w?title=A&action=edit",
    ];
    let pages = ["/", "/cli/add", "/docs/git/add"];
    let asked = crawl(|address| page(address, &(links(forms) + &links(pages))));
    assert_eq!(Vec::from_iter(asked), pages);
}

#[test]
fn a_relative_link_that_deepens_the_path_for_ever_ends() {
    let asked = crawl(|address| page(address, &links(["more/"])));
    assert!(asked.len() < 20, "{}", asked.len());
}

#[test]
fn links_beyond_a_sitemap_are_followed_only_if_a_sample_shows_new_pages() {
    let listed: Vec<String> = (0..50).map(|number| format!("/jobs/{number}")).collect();
    let crawl_with = |head: &str| {
        crawl_from(
            Following::IfSitemapIsIncomplete,
            &listed,
            |address| match address.strip_prefix("/jobs/") {
                Some(number) => page(address, &links([format!("/print/{number}")])),
                None if address == "/" => page("Home", ""),
                None => Some(html(address, head, "text")),
            },
        )
    };
    assert_eq!(count_under(&crawl_with(""), "/print/"), 50);
    let withheld = crawl_with("<meta name=robots content=noindex>");
    assert_eq!(count_under(&withheld, "/print/"), 8);
}
