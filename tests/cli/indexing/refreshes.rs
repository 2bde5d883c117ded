//! A crawl after the first costs what has changed, and one that was stopped goes on.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use axum::response::{Html, IntoResponse};
use http::StatusCode;
use serde_json::json;

use super::board::{Board, crawl_into_trouble, is_job, refresh};
use crate::support::{html, until};

const JOBS: usize = 100;
/// The fewest pages that a crawl checks in spite of their dates.
const SWEPT: usize = 5;

#[tokio::test]
async fn a_truthful_sitemap_spares_the_pages_that_are_as_before() {
    let board = Board::with(JOBS).await;
    board.index(&[]).await;
    assert_eq!(board.take_job_requests().len(), JOBS);
    board.publish(50, "Narwhal keeper");
    board.publish(JOBS, "Narwhal trainer");
    board.remove(60);
    assert_eq!(board.index(&[]).await.json()["collections"]["jobs"], JOBS);
    assert!(board.take_job_requests().len() <= 2 + SWEPT);
    assert_eq!(board.serve().await.hits("narwhal").await, 2);
}

#[tokio::test]
async fn a_date_that_is_wrong_keeps_no_page_stale_for_good() {
    const FEW: usize = 20;
    let board = Board::with(FEW).await;
    board.index(&[]).await;
    board.edit_quietly(17, "Narwhal keeper");
    for _ in 0..FEW / SWEPT {
        board.index(&[]).await;
    }
    assert_eq!(board.serve().await.hits("narwhal").await, 1);
}

#[tokio::test]
async fn a_crawl_resumes_after_the_origin_was_down() {
    let board = Board::with(JOBS).await;
    let mut answered = 0;
    board.fail(move |path| {
        answered += usize::from(is_job(path));
        (answered > 90).then(|| StatusCode::BAD_GATEWAY.into_response())
    });
    assert_eq!(board.index(&[]).await.code, Some(1));
    board.origin.take_requests();
    board.mend();
    assert_eq!(board.index(&[]).await.json()["collections"]["jobs"], JOBS);
    assert!(board.take_job_requests().len() < JOBS / 4);
}

#[tokio::test]
async fn a_crawl_that_is_asked_for_is_not_answered_by_an_older_one_that_resumes() {
    let board = Board::with(JOBS).await;
    let server = board.serve().await;
    let mut is_down = false;
    board.publish(99, "Senior keeper");
    board.fail(move |path| {
        is_down |= path == "/jobs/99";
        is_down.then(|| StatusCode::BAD_GATEWAY.into_response())
    });
    crawl_into_trouble(&server).await;
    // The home page has no date to tell of its change, and the stopped crawl has it already.
    board.fail(|path| (path == "/").then(|| Html(html("Board", "narwhal")).into_response()));
    refresh(&server, json!({})).await;
    server.until_hits("narwhal", 1).await;
}

#[tokio::test]
async fn a_crawl_outlasts_a_short_outage() {
    let board = Board::with(JOBS).await;
    let mut requests = 0;
    board.fail(move |_| {
        requests += 1;
        (90..102)
            .contains(&requests)
            .then(|| StatusCode::BAD_GATEWAY.into_response())
    });
    assert_eq!(board.index(&[]).await.json()["collections"]["jobs"], JOBS);
    assert!(board.take_job_requests().len() < JOBS + JOBS / 4);
}

#[tokio::test]
async fn a_crawl_that_was_killed_resumes() {
    let board = Board::with(JOBS).await;
    // Tries of one page are a second apart, so the others are saved before its second.
    let tries = Arc::new(AtomicUsize::new(0));
    let counted = tries.clone();
    board.fail(move |path| {
        (path == "/jobs/99").then(|| {
            counted.fetch_add(1, SeqCst);
            (StatusCode::SERVICE_UNAVAILABLE, [("retry-after", "1")]).into_response()
        })
    });
    let killed = board.workspace.start(&["serve", &board.origin.url]).await;
    until("the second try", async || {
        (tries.load(SeqCst) >= 2).then_some(())
    })
    .await;
    drop(killed);

    board.origin.take_requests();
    board.mend();
    assert_eq!(board.index(&[]).await.json()["collections"]["jobs"], JOBS);
    assert!(board.take_job_requests().len() < JOBS / 2);
}
