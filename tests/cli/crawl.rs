//! What a crawl finds, and what it leaves out.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use axum::response::{Html, IntoResponse, Redirect};
use http::StatusCode;
use serde_json::{Value, json};

use crate::support::{
    Origin, Workspace, html, html_with, json_ld, links, page, paths, until, urlset,
};

async fn index(workspace: &Workspace, origin: &Origin) -> Value {
    workspace
        .run(&["index", &origin.url, "--json"])
        .await
        .json()
}

#[tokio::test]
async fn a_messy_sitemap_index_on_the_public_host_gives_each_page_once() {
    let origin = Origin::answering(|path, _| match path {
        "/robots.txt" => Some("\u{feff}SITEMAP: https://jobs.example/all.xml\r\n".into_response()),
        "/all.xml" => {
            let children = ["packed.xml.gz", "plain.xml.gz", "gone.xml", "all.xml"];
            let entries: String = children
                .map(|name| format!("<sitemap><loc>https://jobs.example/{name}</loc></sitemap>"))
                .concat();
            Some(format!("<sitemapindex>{entries}</sitemapindex>").into_response())
        }
        "/packed.xml.gz" => {
            let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
            packer.write_all(urlset(&["/a", "/b"]).as_bytes()).unwrap();
            Some(packer.finish().unwrap().into_response())
        }
        "/plain.xml.gz" => Some(urlset(&["/b", "/c"]).into_response()),
        "/" | "/a" | "/b" | "/c" | "/unlisted" => page(path, &links(&["/unlisted"])),
        _ => None,
    })
    .await;
    let report = index(&Workspace::new(), &origin).await;
    assert_eq!(report["pages"], 5);
    assert_eq!(
        report["warnings"],
        json!(["the sitemap /gone.xml was skipped: it answered 404 Not Found"])
    );
    assert_eq!(
        (
            origin.requests_for("/b").len(),
            origin.requests_for("/unlisted").len()
        ),
        (1, 1)
    );
}

#[tokio::test]
async fn only_what_an_anonymous_visitor_may_index_is_indexed() {
    let elsewhere = Origin::answering(|_, _| page("Elsewhere", "")).await;
    let foreign = format!("{}/", elsewhere.url);
    let origin = Origin::answering(move |path, _| match path {
        "/robots.txt" => Some("User-agent: *\nDisallow: /drafts".into_response()),
        "/" => {
            let all = [
                "/open",
                "/drafts/1",
                "/meta",
                "/header",
                "/account",
                "/%61dmin/x",
                "/away",
                "/to-admin",
                "/app",
                &foreign,
            ];
            Some(
                (
                    [("set-cookie", "session=1")],
                    Html(html("Home", &links(&all))),
                )
                    .into_response(),
            )
        }
        "/meta" => Some(
            Html(html_with(
                "Meta",
                "<meta name=robots content=noindex>",
                "secret",
            ))
            .into_response(),
        ),
        "/header" => Some(
            (
                [("x-robots-tag", "noindex")],
                Html(html("Header", "secret")),
            )
                .into_response(),
        ),
        "/account" => Some(StatusCode::UNAUTHORIZED.into_response()),
        "/away" => Some(Redirect::to(&foreign).into_response()),
        "/to-admin" => Some(Redirect::to("/admin/y").into_response()),
        "/app" => Some(
            Html(
                "<!doctype html><title>App</title><div id=root></div><script src=/app.js></script>",
            )
            .into_response(),
        ),
        "/sitemap.xml" => None,
        _ => page("Open", "public"),
    })
    .await;
    let workspace = Workspace::new();
    let report = index(workspace.config("site.exclude = ['/admin/**']"), &origin).await;
    assert_eq!(report["pages"], 2);
    let count = |reason: &str| report["skipped"][reason]["count"].as_u64().unwrap();
    assert_eq!(
        [
            count("marked noindex"),
            count("disallowed by robots.txt"),
            count("excluded by site.exclude")
        ],
        [2, 1, 2]
    );
    assert_eq!(
        [
            count("not open to anonymous visitors"),
            count("empty without JavaScript")
        ],
        [1, 1]
    );
    assert!(
        ["/drafts/1", "/admin/x", "/admin/y"]
            .iter()
            .all(|path| origin.requests_for(path).is_empty())
    );
    assert!(
        elsewhere.requests_for("/").is_empty()
            && !origin.requests_for("/open")[0].contains_key("cookie")
    );
}

#[tokio::test]
async fn calendars_sort_links_and_copies_do_not_multiply_pages() {
    let origin = Origin::answering(|path, _| {
        let copy_of = |target: &str| {
            Some(
                Html(html_with(
                    "Copy",
                    &format!("<link rel=canonical href={target}>"),
                    path,
                ))
                .into_response(),
            )
        };
        if let Some((_, month)) = path.split_once("?month=") {
            let month: i32 = month.parse().unwrap();
            let next = format!("?month={}", month + 1);
            let previous = format!("?month={}", month - 1);
            return page(&format!("Month {month}"), &links(&[&next, &previous]));
        }
        if path.starts_with("/list") {
            return page("List", "vacancies");
        }
        match path {
            "/" => page(
                "Home",
                &links(&[
                    "/list",
                    "/list?sort=pay",
                    "/list?ref=nav",
                    "/print",
                    "/orphan",
                    "/templated",
                    "/cal?month=0",
                ]),
            ),
            "/print" => copy_of("/list"),
            "/orphan" => copy_of("/gone"),
            "/templated" => copy_of("/"),
            _ => None,
        }
    })
    .await;
    let workspace = Workspace::new();
    let server = workspace.serve(&origin.url).await;
    assert_eq!(
        paths(
            &server
                .call("search_site", json!({"query": "vacancies"}))
                .await
        ),
        ["/list"]
    );
    let copies = server.call("search_site", json!({"query": "copy"})).await;
    assert_eq!(
        paths(&copies),
        ["/orphan", "/templated"],
        "a canonical that leads nowhere or home is ignored"
    );
    assert!(
        server.call("search_site", json!({"query": "month"})).await["total"]
            .as_u64()
            .unwrap()
            < 120
    );
    assert!(origin.requests_for("/list?sort=pay").is_empty());
}

#[tokio::test]
async fn withheld_pages_stay_out_under_other_names() {
    let workspace = Workspace::new();
    workspace
        .config("[site]\nbase_path = '/docs'\nexclude = ['/admin/', '/staff']")
        .write(
            "site/robots.txt",
            "User-agent: *\nDisallow: /private/\nDisallow: /old/index.html\nDisallow: /clean$",
        )
        .write(
            "site/copy.html",
            html_with(
                "Copy",
                "<link rel=canonical href=/docs/admin/pay>",
                "secret",
            ),
        );
    for name in [
        "index",
        "admin/deep/pay",
        "private/a",
        "old/index",
        "clean",
        "staff/list",
    ] {
        workspace.write(&format!("site/{name}.html"), html(name, "text"));
    }
    let report = workspace.run(&["index", "site", "--json"]).await.json();
    assert_eq!(report["pages"], 2, "{report}");
    assert!(
        report["warnings"][0]
            .as_str()
            .unwrap()
            .contains("leaves /docs/staff/list.html indexed"),
        "{report}"
    );
}

#[tokio::test]
async fn redirects_echoed_queries_and_a_templates_canonical_do_not_change_the_count_of_jobs() {
    let is_gone = Arc::new(AtomicBool::new(false));
    let gone = is_gone.clone();
    let origin = Origin::answering(move |path, _| {
        if gone.load(SeqCst) {
            return None;
        }
        if path == "/" {
            return page("Home", "<a href=/list>All</a>");
        }
        if path == "/list" {
            let jobs: String = (0..110)
                .map(|number| format!("<a href=/jobs/{number}>job</a>"))
                .collect();
            return page("Jobs", &(jobs + &links(&["/jobs/1/?ref=a"])));
        }
        let Some((number, _)) = path.strip_prefix("/jobs/")?.split_once('/') else {
            return Some(Redirect::permanent(&format!("{path}/")).into_response());
        };
        let title = format!("Job {number}");
        let job = json!({"@type": "JobPosting", "title": title, "description": "Work."});
        let mut head = json_ld(&job);
        if number == "2" {
            head += "<link rel=canonical href=/list>";
        }
        Some(Html(html_with(&title, &head, &format!("You are at {path}"))).into_response())
    })
    .await;
    let workspace = Workspace::new();
    assert_eq!(index(&workspace, &origin).await["collections"]["jobs"], 110);
    is_gone.store(true, SeqCst);
    assert!(
        workspace
            .run(&["index", &origin.url])
            .await
            .stderr
            .contains("has no pages any more")
    );
}

#[tokio::test]
async fn a_429_is_waited_out() {
    let refused_at = Arc::new(std::sync::OnceLock::new());
    let origin = Origin::answering(move |path, _| match path {
        "/" => page("Home", &links(&["/busy"])),
        "/busy" if refused_at.get_or_init(Instant::now).elapsed() < Duration::from_secs(1) => {
            Some((StatusCode::TOO_MANY_REQUESTS, [("retry-after", "1")]).into_response())
        }
        "/busy" => page("Busy", ""),
        _ => None,
    })
    .await;
    assert_eq!(index(&Workspace::new(), &origin).await["pages"], 2);
    assert_eq!(origin.requests_for("/busy").len(), 2);
}

#[tokio::test]
async fn the_crawl_stops_at_its_limit_and_says_so() {
    let workspace = Workspace::new();
    for number in 0..5 {
        workspace.write(&format!("site/{number}.html"), html("Page", "text"));
    }
    let finished = workspace
        .config("limits.crawl_pages = 3")
        .run(&["index", "site"])
        .await;
    assert!(
        finished.stdout.contains("Indexed 3 pages")
            && finished
                .stdout
                .contains("skipped 2, past limits.crawl_pages")
    );
}

#[tokio::test]
async fn an_origin_that_goes_down_midway_leaves_the_last_index() {
    let is_failing = Arc::new(AtomicBool::new(false));
    let is_down = Arc::new(AtomicBool::new(false));
    let failing = is_failing.clone();
    let origin = Origin::answering(move |path, _| {
        if is_down.load(SeqCst) || (path == "/b" && failing.load(SeqCst)) {
            is_down.store(true, SeqCst);
            return Some(StatusCode::BAD_GATEWAY.into_response());
        }
        match path {
            "/" | "/a" | "/b" => page("Walrus", &format!("{path} {}", links(&["/a", "/b"]))),
            _ => None,
        }
    })
    .await;
    let workspace = Workspace::new();
    assert_eq!(index(&workspace, &origin).await["pages"], 3);
    is_failing.store(true, SeqCst);
    let failed = workspace.run(&["index", &origin.url]).await;
    assert_eq!(failed.code, Some(1));
    assert!(
        failed.stderr.contains("stopped answering: at /"),
        "{}",
        failed.stderr
    );
    let server = workspace.serve(&origin.url).await;
    assert_eq!(
        server.call("search_site", json!({"query": "walrus"})).await["total"],
        3
    );
}

#[tokio::test]
async fn a_refresh_asks_conditionally_adds_new_pages_and_drops_removed_ones() {
    let edition = Arc::new(AtomicUsize::new(1));
    let current = edition.clone();
    let origin = Origin::answering(move |path, headers| match (path, current.load(SeqCst)) {
        ("/", _) => page("Home", &links(&["/steady", "/flaky", "/old", "/new"])),
        ("/steady", _)
            if headers
                .get("if-none-match")
                .is_some_and(|tag| tag == "\"1\"") =>
        {
            Some(StatusCode::NOT_MODIFIED.into_response())
        }
        ("/steady", _) => {
            Some(([("etag", "\"1\"")], Html(html("Steady", "walrus"))).into_response())
        }
        ("/flaky", 2) => Some(StatusCode::INTERNAL_SERVER_ERROR.into_response()),
        ("/flaky" | "/old", 1) | ("/new", 2) => page("Page", "walrus"),
        _ => None,
    })
    .await;
    let workspace = Workspace::new();
    let server = workspace
        .config("crawl.refresh = '1s'")
        .serve(&origin.url)
        .await;
    edition.store(2, SeqCst);
    until("the refresh", async || {
        let found = server.call("search_site", json!({"query": "walrus"})).await;
        let mut found = paths(&found);
        found.sort_unstable();
        (found == ["/flaky", "/new", "/steady"]).then_some(())
    })
    .await;
    assert!(origin.requests_for("/steady")[1].contains_key("if-none-match"));
}

#[tokio::test]
async fn dev_follows_changes_to_the_folder() {
    let workspace = Workspace::new();
    workspace
        .write("site/index.html", html("Home", "hello"))
        .write("site/old.html", html("Old", "walrus"));
    let server = workspace.start(&["dev", "site"]).await.ready("/").await;
    std::fs::rename(
        workspace.path("site/old.html"),
        workspace.path("site/new.html"),
    )
    .unwrap();
    until("the change", async || {
        (paths(&server.call("search_site", json!({"query": "walrus"})).await) == ["/new.html"])
            .then_some(())
    })
    .await;
}
