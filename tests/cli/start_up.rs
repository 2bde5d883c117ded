//! What a new user sees first, when all goes well and when it does not.

use std::sync::Arc;

use axum::response::Html;
use serde_json::json;

use crate::support::{Origin, Workspace, html, until};

#[tokio::test]
async fn mistakes_name_their_cause_and_remedy() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let busy = taken.local_addr().unwrap().to_string();
    // Bound but not listening, so that no other test can get the port.
    let silent = tokio::net::TcpSocket::new_v4().unwrap();
    silent.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let down = format!("http://{}", silent.local_addr().unwrap());
    let workspace = Workspace::new();
    workspace
        .write("site/index.html", html("Home", "hello"))
        .write("typo.toml", "[server]\nlisen = '127.0.0.1:1'");
    for (arguments, expected) in [
        (
            vec!["serve", "pubic", "--listen", "127.0.0.1:0"],
            ["pubic", "folder"],
        ),
        (
            vec!["serve", "site", "--listen", &busy],
            [&busy, "--listen"],
        ),
        (
            vec!["dev", &down, "--listen", "127.0.0.1:0"],
            ["does not answer", "start it first"],
        ),
        (
            vec!["serve", "site", "--config", "typo.toml"],
            ["line 2", "did you mean `listen`"],
        ),
        (vec!["index"], ["no site was named", "site.source"]),
        (
            vec!["extract", "absent.html"],
            ["absent.html", "give an HTML file"],
        ),
    ] {
        let finished = workspace.run(&arguments).await;
        assert_eq!(finished.code, Some(2), "{arguments:?}");
        assert!(
            expected.iter().all(|part| finished.stderr.contains(part)),
            "{}",
            finished.stderr
        );
    }
}

#[tokio::test]
async fn pages_are_served_while_the_first_crawl_runs() {
    let gate = Arc::new(tokio::sync::Notify::new());
    let held = gate.clone();
    let router = axum::Router::new()
        .route("/", axum::routing::get(Html(html("Home", "hello"))))
        .route(
            "/robots.txt",
            axum::routing::get(async move || held.notified().await),
        );
    let origin = Origin::start(router).await;
    let workspace = Workspace::new();
    let server = workspace.start(&["serve", &origin.url]).await;

    assert!(
        server
            .get("/", &[])
            .await
            .text()
            .contains("/_sitetools/runtime.js")
    );
    assert_eq!(server.get("/_sitetools/ready", &[]).await.status, 503);
    assert_eq!(
        server.call("search_site", json!({"query": "hello"})).await["code"],
        "not_ready"
    );
    assert_eq!(
        server.call("list_jobs", json!({})).await["code"],
        "not_ready"
    );
    gate.notify_one();
    until("the summary", async || {
        server
            .log()
            .contains("Indexed 1 page\nTools: search_site, read_page")
            .then_some(())
    })
    .await;
    assert_eq!(
        server.call("search_site", json!({"query": "hello"})).await["total"],
        1
    );
    assert!(
        server.log().contains("site.exclude"),
        "start-up warns about guards at the edge"
    );
}

#[tokio::test]
async fn a_configuration_saved_on_windows_in_the_sites_folder_is_used() {
    let text = "\u{feff}[site]\r\nexclude = [\"/b.html\"]\r\n";
    let workspace = Workspace::new();
    workspace
        .write("site/a.html", html("A", "a"))
        .write("site/b.html", html("B", "b"));
    for bytes in [
        text.as_bytes().to_vec(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        assert_eq!(
            workspace
                .write("site/sitetools.toml", bytes)
                .run(&["index", "site", "--json"])
                .await
                .json()["pages"],
            1
        );
    }
}

#[tokio::test]
async fn extract_reads_a_file_or_an_address_and_refuses_what_is_past_the_limits() {
    let product = r#"<script type="application/ld+json">{"@type":"Product","name":"Mug","offers":{"price":"9.50","priceCurrency":"EUR"}}</script>"#;
    let page = html(
        "Mug",
        &format!("{product}<p>See <a href=../care>care</a>.</p>"),
    );
    let origin = Origin::start(
        axum::Router::new().route("/shop/mug", axum::routing::get(Html(page.clone()))),
    )
    .await;
    let workspace = Workspace::new();
    workspace
        .write("mug.html", &page)
        .write("deep.html", "<div>".repeat(20_000));
    let expected = json!({
        "title": "Mug", "language": "en", "markdown": "# Mug\n\nSee [care](/care).", "warnings": [],
        "items": [{"collection": "products", "path": "/shop/mug", "title": "Mug", "price": 9.5, "currency": "EUR"}],
    });
    assert_eq!(
        workspace
            .run(&[
                "extract",
                "mug.html",
                "--url",
                "https://shop.example/shop/mug"
            ])
            .await
            .json(),
        expected
    );
    assert_eq!(
        workspace
            .run(&["extract", &format!("{}/shop/mug", origin.url)])
            .await
            .json(),
        expected
    );
    let refused = workspace.run(&["extract", "deep.html"]).await;
    assert!(
        refused.code == Some(1) && refused.stderr.contains("limits.page_depth"),
        "{}",
        refused.stderr
    );
}
