use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde_json::json;

use super::{Pages, items, plan};
use crate::address::SitePath;
use crate::ingest::record::{Record, Skip};
use crate::ingest::samples::{Samples, html, path};

struct Site {
    samples: Samples,
    records: BTreeMap<SitePath, Record>,
}

impl Site {
    fn under(settings: &str) -> Self {
        Self {
            samples: Samples::under(settings),
            records: BTreeMap::new(),
        }
    }

    fn set(&mut self, address: &str, html: Option<String>) {
        let (record, _) = self.samples.read(&path(address), html);
        self.records.insert(path(address), record);
    }

    fn redirect(&mut self, address: &str, target: &str) {
        let record = self.samples.redirect_to(target);
        self.records.insert(path(address), record);
    }

    fn pages_at(&self, now: Timestamp) -> Pages<'_> {
        let records: Vec<_> = self.records.iter().collect();
        Pages::select(&records, self.samples.rules.clone(), now)
    }

    fn pages(&self) -> Pages<'_> {
        self.pages_at(Timestamp::UNIX_EPOCH)
    }

    /// The page that each indexed item is listed under.
    fn item_homes(&self) -> Vec<&str> {
        let placed = items::place(&self.pages()).into_iter().flatten();
        placed.map(|item| item.home.as_str()).collect()
    }

    fn documents(&self) -> BTreeSet<(u64, u64)> {
        let plans = plan(&self.pages());
        let documents = plans.iter().flat_map(|plan| &plan.documents);
        documents.map(|each| (each.id, each.digest)).collect()
    }
}

fn addresses<'a>(pages: &Pages<'a>) -> Vec<&'a str> {
    pages.list.iter().map(|page| page.path.as_str()).collect()
}

fn marked_up(title: &str, data: serde_json::Value) -> Option<String> {
    let head = format!("<script type=application/ld+json>{data}</script>");
    Some(html(title, &head, "Invented text."))
}

fn job(title: &str) -> Option<String> {
    marked_up(title, json!({"@type": "JobPosting", "title": title}))
}

/// A list of two jobs, each of which has its page.
fn board(settings: &str) -> Site {
    let mut site = Site::under(settings);
    let listed = [("Cook", "/jobs/cook"), ("Pilot", "/jobs/pilot")]
        .map(|(title, url)| json!({"@type": "JobPosting", "title": title, "url": url}));
    site.set("/", marked_up("Jobs", json!(listed)));
    site.set("/jobs/cook", job("Cook"));
    site.set("/jobs/pilot", job("Pilot"));
    site
}

#[test]
fn an_item_counts_once_under_its_own_page() {
    assert_eq!(board("").item_homes(), ["/jobs/cook", "/jobs/pilot"]);
}

#[test]
fn a_page_below_an_items_page_does_not_count_it_again() {
    let mut site = board("");
    site.set("/jobs/cook/apply", job("Cook"));
    let cook = json!({"@type": "JobPosting", "title": "Cook"});
    site.set("/jobs/cook/reviews", marked_up("Cook: reviews", cook));
    site.set("/jobs/cook/deputy", job("Deputy"));
    assert_eq!(
        site.item_homes(),
        ["/jobs/cook", "/jobs/cook/deputy", "/jobs/pilot"]
    );
    assert!(site.pages().get(&path("/jobs/cook/reviews")).is_some());
}

#[test]
fn a_list_does_not_bring_back_an_item_whose_page_is_gone_or_withheld() {
    let mut gone = board("");
    gone.set("/jobs/pilot", None);
    let mut guarded = board("");
    guarded.redirect("/jobs/pilot", "/login");
    let excluded = board("site.exclude = ['/jobs/pilot']");
    for site in [gone, guarded, excluded] {
        assert_eq!(site.item_homes(), ["/jobs/cook"]);
    }
}

#[test]
fn copies_and_redirects_lead_to_their_page_and_a_loop_leads_nowhere() {
    let mut site = board("");
    site.set("/jobs/cook?from=menu", job("Cook"));
    site.redirect("/older", "/old");
    site.redirect("/old", "/jobs/cook");
    site.redirect("/ping", "/pong");
    site.redirect("/pong", "/ping");
    let pages = site.pages();
    assert_eq!(addresses(&pages), ["/", "/jobs/cook", "/jobs/pilot"]);
    let reached = |address| pages.locate(&path(address)).map(|page| page.path.as_str());
    assert_eq!(reached("/jobs/cook?from=menu"), Some("/jobs/cook"));
    assert_eq!(reached("/older"), Some("/jobs/cook"));
    assert_eq!(reached("/ping"), None);
}

#[test]
fn a_copy_leaves_with_an_original_that_is_withheld_and_stands_in_for_one_that_is_gone() {
    let mut site = Site::under("");
    site.set(
        "/copy",
        Some(html("A", "<link rel=canonical href=/a>", "a")),
    );
    site.set(
        "/a",
        Some(html("A", "<meta name=robots content=noindex>", "a")),
    );
    assert_eq!(
        site.pages().why_left_out(&path("/copy")),
        Some(Skip::Duplicate)
    );
    site.set("/a", None);
    assert_eq!(addresses(&site.pages()), ["/copy"]);
}

#[test]
fn a_page_leaves_at_the_moment_that_it_names() {
    let mut site = Site::under("");
    let head = "<meta name=robots content='unavailable_after: 2030-01-01T00:00:00Z'>";
    site.set("/offer", Some(html("Offer", head, "text")));
    let end: Timestamp = "2030-01-01T00:00:00Z".parse().unwrap();
    assert_eq!(site.pages().next_expiry, Some(end.as_second()));
    assert_eq!(addresses(&site.pages()), ["/offer"]);
    assert!(site.pages_at(end).list.is_empty());
}

#[test]
fn an_edit_changes_only_the_documents_of_its_page() {
    let mut site = board("");
    let before = site.documents();
    site.set("/jobs/cook", job("Head cook"));
    let after = site.documents();
    // The page, its address and its item.
    assert_eq!(after.difference(&before).count(), 3);
    assert_eq!(after.len(), before.len());
    site.set("/jobs/cook", job("Cook"));
    assert_eq!(site.documents(), before);
}
