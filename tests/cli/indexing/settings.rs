//! A change of settings is applied from the store.

use axum::response::{IntoResponse, Redirect};
use http::StatusCode;
use serde_json::json;

use super::board::{Board, listed_jobs};
use crate::support::{Origin, Workspace, page};

const JOBS: usize = 30;

#[cfg(unix)]
#[tokio::test]
async fn a_reload_applies_exclusions_and_content_rules_with_the_origin_down() {
    let board = Board::with(JOBS).await;
    let server = board.serve().await;
    board.fail(|_| Some(StatusCode::BAD_GATEWAY.into_response()));
    board.origin.take_requests();

    board.configure("site.exclude = ['/jobs/2*']");
    server.signal("HUP").await;
    server.until_hits("walrus", JOBS - 11).await;
    let read = server.call("read_page", json!({"path": "/jobs/21"})).await;
    assert_eq!(read["code"], "not_found");

    assert_eq!(server.hits("herring").await, JOBS - 11);
    board.configure("site.exclude = ['/jobs/2*']\ncontent.drop = ['.perks']");
    server.signal("HUP").await;
    server.until_hits("herring", 0).await;
    assert_eq!(listed_jobs(&server).await, JOBS - 11);
    assert_eq!(board.origin.take_requests(), [""; 0]);
}

#[tokio::test]
async fn a_restart_applies_them_too_and_a_lifted_exclusion_brings_its_pages() {
    let board = Board::with(JOBS).await;
    board.configure("site.exclude = ['/jobs/1*']");
    board.index(&[]).await;
    board.origin.take_requests();

    board.configure("site.exclude = ['/jobs/1*', '/jobs/2*']");
    assert_eq!(listed_jobs(&board.serve().await).await, JOBS - 22);
    assert_eq!(board.take_job_requests(), [""; 0]);

    board.configure("");
    board.serve().await.until_hits("walrus", JOBS).await;
}

#[tokio::test]
async fn a_new_synonym_of_several_words_needs_only_the_store() {
    let workspace = Workspace::new();
    let origin =
        Origin::answering(|path, _| page("Home", "a sea cow").filter(|_| path == "/")).await;
    workspace.run(&["index", &origin.url]).await;
    origin.take_requests();

    workspace.config("search.synonyms = [['manatee', 'sea cows']]");
    workspace
        .serve(&origin.url)
        .await
        .until_hits("manatee", 1)
        .await;
    // A crawl would begin with this.
    assert!(!origin.take_requests().contains(&"/robots.txt".into()));
}

#[tokio::test]
async fn an_empty_index_is_crawled_anew_once_the_public_address_is_set() {
    let origin = Origin::answering(|path, headers| {
        let is_public = ["host", "x-forwarded-host"].iter().any(|name| {
            headers
                .get(*name)
                .is_some_and(|host| host == "shop.example")
        });
        if !is_public {
            return Some(Redirect::to(&format!("https://shop.example{path}")).into_response());
        }
        page("Home", "walrus").filter(|_| path == "/")
    })
    .await;
    let workspace = Workspace::new();
    let report = workspace
        .run(&["index", &origin.url, "--json"])
        .await
        .json();
    assert_eq!(report["pages"], 0);
    assert!(report["warnings"].to_string().contains("site.public_url"));

    workspace.config("site.public_url = 'https://shop.example'");
    assert_eq!(workspace.serve(&origin.url).await.hits("walrus").await, 1);
}
