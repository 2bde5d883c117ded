//! What a release has stored opens in every later one. `stored/` has a sample of each format, never
//! to be changed.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use axum::response::IntoResponse;
use http::StatusCode;
use serde_json::{Value, json};

use crate::support::{Origin, Server, Workspace, page, paths, until};

fn copy_of(format: &str) -> Workspace {
    let workspace = Workspace::new();
    let sample = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/cli/stored")
        .join(format);
    for entry in walkdir::WalkDir::new(&sample)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.path().is_file())
    {
        let name = entry
            .path()
            .strip_prefix(&sample)
            .unwrap()
            .to_str()
            .unwrap();
        workspace.write(name, std::fs::read(entry.path()).unwrap());
    }
    workspace
}

/// Serves `origin` from a sample's state, and not as the replica that its configuration names.
async fn start_indexing(workspace: &Workspace, origin: &str) -> Server {
    let mut command = workspace.command(&["serve", origin]);
    command.env("SITETOOLS_INDEX__READ_ONLY", "false");
    Server::start(command).await
}

#[tokio::test]
async fn the_configuration_index_and_log_of_format_1_open() {
    let workspace = copy_of("format-1");
    let log = &workspace.run(&["log", "--json"]).await.json()["sites"][0];
    assert_eq!(
        (
            &log["calls"],
            &log["found_nothing"][0]["arguments"]["query"]
        ),
        (&json!(2), &json!("walrus"))
    );

    // Its configuration is a replica's, so these answers come from the stored index.
    let server = workspace.start(&["serve"]).await;
    assert_eq!(
        paths(
            &server
                .call("search_site", json!({"query": "polished lenses"}))
                .await
        ),
        ["/"]
    );
    let jobs = server
        .call(
            "list_jobs",
            json!({"company": "invented lights", "min_salary": 36_000}),
        )
        .await;
    assert_eq!(
        jobs["items"][0]["salary"],
        json!({"min": 3000, "max": 3000, "currency": "EUR", "period": "month"})
    );
    assert_eq!(
        server.call("read_page", json!({"path": "/"})).await["item"]["title"],
        "Lighthouse keeper"
    );
}

#[tokio::test]
async fn an_index_of_format_1_answers_with_the_origin_down_and_is_then_migrated() {
    let is_up = Arc::new(AtomicBool::new(false));
    let up = is_up.clone();
    let origin = Origin::answering(move |path, _| match path {
        _ if !up.load(SeqCst) => Some(StatusCode::BAD_GATEWAY.into_response()),
        "/" => page(
            "Lighthouse keeper",
            "Polishing lenses. <a href=/new>New</a>",
        ),
        "/new" => page("New", "walrus"),
        _ => None,
    })
    .await;
    let workspace = copy_of("format-1");
    let format = || {
        let summary = std::fs::read(workspace.path("state/jobs/index.json")).unwrap();
        serde_json::from_slice::<Value>(&summary).unwrap()["format"].clone()
    };
    // The second start finds the store that the first has filled from the index.
    let mut server = start_indexing(&workspace, &origin.url).await;
    for _ in 0..2 {
        assert_eq!(server.hits("lenses").await, 1);
        until("a crawl to fail", async || {
            server.log().contains("the crawl failed").then_some(())
        })
        .await;
        assert_eq!(server.call("list_jobs", json!({})).await["total"], 1);
        drop(server);
        server = start_indexing(&workspace, &origin.url).await;
    }
    assert_eq!(format(), 1);

    is_up.store(true, SeqCst);
    server.until_hits("walrus", 1).await;
    assert_eq!(server.hits("lenses").await, 1);
    assert_eq!(format(), 3);
}

#[tokio::test]
async fn the_index_of_format_2_and_the_store_of_format_1_open() {
    let workspace = copy_of("format-2");
    let replica = workspace.start(&["serve"]).await;
    assert_eq!(replica.hits("lenses").await, 2);
    assert_eq!(replica.hits("who is polishing the lensse").await, 1);
    assert_eq!(replica.call("list_jobs", json!({})).await["total"], 1);
    drop(replica);

    // With no index and no origin, these answers can come only from the store.
    std::fs::remove_file(workspace.path("state/jobs/index.json")).unwrap();
    let down = Origin::answering(|_, _| Some(StatusCode::BAD_GATEWAY.into_response())).await;
    let server = start_indexing(&workspace, &down.url).await.ready("/").await;
    assert_eq!(server.hits("lenses").await, 2);
    let jobs = server.call("list_jobs", json!({})).await;
    assert_eq!(jobs["items"][0]["company"], "Invented Lights");
}

#[tokio::test]
async fn an_index_of_format_2_is_brought_up_to_date_from_the_store() {
    let workspace = copy_of("format-2");
    let down = Origin::answering(|_, _| Some(StatusCode::BAD_GATEWAY.into_response())).await;
    let server = start_indexing(&workspace, &down.url).await;
    // Only the new index finds the end of a compound, as in "lighthouse".
    until("the new index", async || {
        (server.hits("house").await != 0).then_some(())
    })
    .await;
    assert_eq!(server.hits("lenses").await, 2);
}

#[tokio::test]
async fn the_index_of_format_3_opens() {
    let workspace = copy_of("format-3");
    let replica = workspace.start(&["serve"]).await;
    assert_eq!(replica.hits("lenses").await, 2);
    assert_eq!(replica.hits("house").await, 1);
    assert_eq!(replica.call("list_jobs", json!({})).await["total"], 1);
}

#[tokio::test]
async fn an_index_from_before_ends_after_answers_it() {
    let workspace = copy_of("format-2-events");
    let replica = workspace.start(&["serve"]).await;
    for (limit, expected) in [
        ("2099-05-10", vec!["/", "/owls.html"]),
        ("2099-05-10T22:00:00Z", vec!["/"]),
        ("2099-05-11", vec![]),
    ] {
        let call = json!({"ends_after": limit});
        let found = replica.call("list_events", call).await;
        assert_eq!(paths(&found), expected, "{limit}");
    }
}
