//! What the site says to crawlers.

use axum::response::{Html, IntoResponse, Redirect, Response};
use http::StatusCode;
use serde_json::json;

use super::board::Board;
use crate::support::{Origin, Workspace, html, html_with, links, page, paths};

const RULES: &str = "User-agent: *\nDisallow: /jobs/1$";

#[tokio::test]
async fn rules_hold_in_every_spelling_that_the_standard_allows() {
    for (status, rules) in [
        (
            200,
            "User-agent: *\nDisallow: /caf%c3%a9/\nDisallow: /%7Ejoe/",
        ),
        (
            200,
            "User-agent: *\nDisallow: /café\nDisallow: /~\n\nUser-agent: *\nDisallow:",
        ),
        (
            200,
            "User-agent: sitetools/0.1.0\nDisallow: /caf\nDisallow: /~",
        ),
        (
            203,
            "\u{feff}USER-AGENT : *\r\ndisallow:/caf\r\ndisallow:/~",
        ),
    ] {
        let origin = Origin::answering(move |path, _| match path {
            "/robots.txt" => Some((StatusCode::from_u16(status).unwrap(), rules).into_response()),
            "/sitemap.xml" => None,
            _ => page(path, &links(&["/café/menu", "/~joe/notes", "/open"])),
        })
        .await;
        Workspace::new().run(&["index", &origin.url]).await;
        assert_eq!(
            origin.take_requests(),
            ["/robots.txt", "/sitemap.xml", "/", "/open"],
            "{rules}"
        );
    }
}

#[tokio::test]
async fn the_last_rules_stay_until_the_file_is_plainly_gone() {
    let board = Board::with(3).await;
    let index_with = async |robots: fn() -> Response| {
        board.fail(move |path| (path == "/robots.txt").then(robots));
        board.index(&[]).await.json()
    };
    assert_eq!(index_with(|| RULES.into_response()).await["pages"], 3);
    let faults: [fn() -> Response; 3] = [
        || StatusCode::FORBIDDEN.into_response(),
        || Html(html("Oops", "Not here.")).into_response(),
        || Redirect::to("https://elsewhere.example/welcome").into_response(),
    ];
    for fault in faults {
        let report = index_with(fault).await;
        assert_eq!(report["pages"], 3);
        let warnings = report["warnings"].to_string();
        assert!(warnings.contains("its last rules stay"), "{report}");
    }
    assert!(board.origin.requests_for("/jobs/1").is_empty());
    let lifted = index_with(|| StatusCode::NOT_FOUND.into_response()).await;
    assert_eq!(lifted["pages"], 4);
}

#[tokio::test]
async fn new_rules_apply_though_the_pages_fail() {
    let board = Board::with(3).await;
    board.index(&[]).await;
    board.fail(|path| match path {
        "/robots.txt" => Some(RULES.into_response()),
        _ => Some(StatusCode::BAD_GATEWAY.into_response()),
    });
    assert_eq!(board.index(&[]).await.code, Some(1));
    assert_eq!(board.serve().await.hits("walrus").await, 2);
}

#[tokio::test]
async fn nofollow_and_unavailable_after_are_honoured() {
    let origin = Origin::answering(|path, _| {
        let tagged = |tag: &'static str, body: &str| {
            Some(([("x-robots-tag", tag)], Html(html(path, body))).into_response())
        };
        match path {
            "/" => page("Home", &links(&["/closed", "/past", "/future", "/meta"])),
            "/closed" => tagged("nofollow", &links(&["/beyond"])),
            "/past" => tagged("unavailable_after: 25 Jun 2010 15:00:00 PST", "walrus"),
            "/future" => tagged("unavailable_after: 2999-01-01", "walrus"),
            "/meta" => {
                let head = "<meta name=robots content='unavailable_after: 2010-06-25'>";
                Some(Html(html_with("Meta", head, "walrus")).into_response())
            }
            _ => None,
        }
    })
    .await;
    let workspace = Workspace::new();
    let server = workspace.serve(&origin.url).await;
    let found = server.call("search_site", json!({"query": "walrus"})).await;
    assert_eq!(paths(&found), ["/future"]);
    assert!(origin.requests_for("/beyond").is_empty());
}
