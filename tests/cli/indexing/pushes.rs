//! Changes that reach the index without a crawl.

use axum::Router;
use axum::response::{Html, IntoResponse, Redirect};
use axum::routing::get;
use http::StatusCode;
use serde_json::json;

use super::board::{Board, TOKEN, crawl_well, job_page, listed_jobs, refresh};
use crate::support::{Origin, Workspace, html, html_with, json_ld, paths, until};

const JOBS: usize = 30;

#[tokio::test]
async fn a_push_adds_changes_and_removes_pages_with_a_request_for_each() {
    let board = Board::with(JOBS).await;
    let server = board.serve().await;
    board.origin.take_requests();
    board.publish(JOBS, "Narwhal keeper");
    let address = format!("{}/jobs/30", server.url);
    let accepted = refresh(&server, json!({"paths": [address]})).await;
    assert_eq!(accepted, json!({"accepted": 1}));
    server.until_hits("narwhal", 1).await;
    assert_eq!(board.origin.take_requests(), ["/jobs/30"]);

    board.publish(7, "Narwhal trainer");
    board.remove(8);
    refresh(&server, json!({"paths": ["/jobs/7", "/jobs/8"]})).await;
    server.until_hits("narwhal", 2).await;
    assert_eq!(listed_jobs(&server).await, JOBS);
    assert!(
        !board
            .origin
            .take_requests()
            .contains(&"/sitemap.xml".into())
    );
}

#[tokio::test]
async fn a_pushed_redirect_moves_the_page_and_its_old_address_still_reads() {
    let board = Board::with(JOBS).await;
    let server = board.serve().await;
    board.fail(|path| match path {
        "/jobs/7" => Some(Redirect::permanent("/jobs/narwhal").into_response()),
        "/jobs/narwhal" => Some(job_page("Narwhal keeper")),
        _ => None,
    });
    refresh(&server, json!({"paths": ["/jobs/7"]})).await;
    server.until_hits("narwhal", 1).await;
    assert_eq!(listed_jobs(&server).await, JOBS);
    let read = server.call("read_page", json!({"path": "/jobs/7"})).await;
    assert_eq!(read["title"], "Narwhal keeper");
}

#[tokio::test]
async fn a_pushed_page_that_nothing_links_to_outlasts_a_crawl() {
    let board = Board::with(JOBS).await;
    let server = board.serve().await;
    board.fail(|path| match path {
        "/hidden" | "/moved/" => Some(job_page(&format!("Narwhal {path}"))),
        "/moved" => Some(Redirect::permanent("/moved/").into_response()),
        _ => None,
    });
    refresh(&server, json!({"paths": ["/hidden", "/moved"]})).await;
    server.until_hits("narwhal", 2).await;
    crawl_well(&server).await;
    assert_eq!(server.hits("narwhal").await, 2);
}

#[tokio::test]
async fn a_pushed_page_that_fails_is_tried_again() {
    let board = Board::with(JOBS).await;
    let server = board.serve().await;
    board.publish(7, "Narwhal keeper");
    let mut tries = 0;
    board.fail(move |path| {
        tries += usize::from(path == "/jobs/7");
        (path == "/jobs/7" && tries <= 3).then(|| StatusCode::BAD_GATEWAY.into_response())
    });
    refresh(&server, json!({"paths": ["/jobs/7"]})).await;
    server.until_hits("narwhal", 1).await;
}

#[tokio::test]
async fn a_pushed_page_that_hangs_holds_up_no_later_push() {
    let router = Router::new()
        .route("/", get(Html(html("Home", "walrus"))))
        .route("/new", get(Html(html("New", "narwhal"))))
        .route("/hangs", get(std::future::pending::<()>));
    let origin = Origin::start(router).await;
    let workspace = Workspace::new();
    workspace.config(&format!(
        "server.refresh_token = '{TOKEN}'\nlimits.origin_timeout = '1h'"
    ));
    let server = workspace.serve(&origin.url).await;
    refresh(&server, json!({"paths": ["/hangs"]})).await;
    until("the request", async || origin.requests_for("/hangs").pop()).await;
    refresh(&server, json!({"paths": ["/new"]})).await;
    server.until_hits("narwhal", 1).await;
}

#[tokio::test]
async fn a_push_requests_nothing_that_is_excluded_or_acts() {
    let board = Board::with(JOBS).await;
    board.configure("site.exclude = ['/admin/**']");
    let server = board.serve().await;
    board.origin.take_requests();
    board.publish(JOBS, "Narwhal keeper");
    let pushed = ["/admin/a", "/%61dmin/b", "/?add-to-cart=5", "/jobs/30"];
    refresh(&server, json!({"paths": pushed})).await;
    server.until_hits("narwhal", 1).await;
    assert_eq!(board.origin.take_requests(), ["/jobs/30"]);
}

#[tokio::test]
async fn the_route_needs_its_token_and_does_not_exist_without_one() {
    let board = Board::with(1).await;
    let json = ("content-type", "application/json");
    let bearer = format!("Bearer {TOKEN}");
    let allowed = [json, ("authorization", &bearer)];
    let route = "/_sitetools/refresh";
    let server = board.serve().await;
    for headers in [&[json][..], &[json, ("authorization", "Bearer another")]] {
        assert_eq!(server.send("POST", route, headers, "{}").await.status, 401);
    }
    let foreign = r#"{"paths": ["https://elsewhere.example/a"]}"#;
    for body in [foreign, r#"{"paths": "/a"}"#, r#"{"path": ["/a"]}"#, "{"] {
        let answer = server.send("POST", route, &allowed, body).await;
        assert_eq!(answer.status, 400, "{body}");
    }
    drop(server);

    board.configure("index.read_only = true");
    let replica = board.serve().await;
    assert_eq!(
        replica.send("POST", route, &allowed, "{}").await.status,
        409
    );
    board.workspace.config("index.read_only = true");
    let keyless = board.serve().await;
    assert_eq!(
        keyless.send("POST", route, &allowed, "{}").await.status,
        404
    );
}

#[tokio::test]
async fn the_command_calls_the_route_and_says_why_it_cannot() {
    let board = Board::with(JOBS).await;
    let server = board.serve().await;
    board.publish(7, "Narwhal keeper");
    let arguments = ["refresh", &server.url, "/jobs/7"];
    let pushed = board.workspace.run(&arguments).await;
    assert_eq!(pushed.code, Some(0), "{}", pushed.stderr);
    server.until_hits("narwhal", 1).await;

    for settings in ["", "server.refresh_token = 'another-invented-token'"] {
        let refused = Workspace::new().config(settings).run(&arguments).await;
        assert_ne!(refused.code, Some(0));
        assert!(
            refused.stderr.contains("refresh_token"),
            "{}",
            refused.stderr
        );
    }
}

#[tokio::test]
async fn a_list_follows_what_read_page_has_seen() {
    let board = Board::with(JOBS).await;
    let lamp = |availability: &'static str| {
        move |path: &str| {
            let offer = json!({"price": "9", "priceCurrency": "EUR", "availability": availability});
            let product = json!({"@type": "Product", "name": "Lamp", "offers": offer});
            let page = Html(html_with("Lamp", &json_ld(&product), "A brass lamp."));
            (path == "/jobs/7").then(|| page.into_response())
        }
    };
    board.fail(lamp("InStock"));
    let server = board.serve().await;
    let in_stock = async || {
        server
            .call("list_products", json!({"in_stock": true}))
            .await
    };
    assert_eq!(paths(&in_stock().await), ["/jobs/7"]);

    board.fail(lamp("OutOfStock"));
    server.call("read_page", json!({"path": "/jobs/7"})).await;
    until("the list", async || {
        (in_stock().await["total"] == 0).then_some(())
    })
    .await;

    board.remove(8);
    assert_eq!(server.get("/jobs/8.md", &[]).await.status, 404);
    server.until_hits("walrus", JOBS - 2).await;
}

#[tokio::test]
async fn a_page_that_has_become_a_shell_for_signing_in_is_not_found_and_leaves() {
    let board = Board::with(JOBS).await;
    let server = board.serve().await;
    let shell =
        "<!doctype html><title>Sign in</title><div id=app></div><script src=/a.js></script>";
    board.fail(move |path| (path == "/jobs/7").then(|| Html(shell).into_response()));
    let read = server.call("read_page", json!({"path": "/jobs/7"})).await;
    assert_eq!(read["code"], "not_found");
    assert_eq!(server.get("/jobs/7.md", &[]).await.status, 404);
    server.until_hits("walrus", JOBS - 1).await;
}

#[tokio::test]
async fn a_push_works_on_a_folder() {
    let workspace = Workspace::new();
    workspace.config(&format!("server.refresh_token = '{TOKEN}'"));
    for name in ["index", "a", "b"] {
        workspace.write(&format!("site/{name}.html"), html(name, "walrus"));
    }
    let server = workspace.serve("site").await;
    workspace.write("site/new/index.html", html("New", "narwhal"));
    std::fs::remove_file(workspace.path("site/a.html")).unwrap();
    refresh(&server, json!({"paths": ["/new/", "/a.html"]})).await;
    server.until_hits("narwhal", 1).await;
    assert_eq!(server.hits("walrus").await, 2);
}
