//! The discovery files, the `Link` header, and the guards of the MCP endpoint.

use axum::response::{Html, IntoResponse, Redirect};
use serde_json::{Value, json};

use crate::support::{Answer, Origin, Server, Workspace, html};

async fn mcp(server: &Server, headers: &[(&str, &str)], method: &str, params: Value) -> Answer {
    let usual = [
        ("content-type", "application/json"),
        ("accept", "application/json, text/event-stream"),
    ];
    let message = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
    server
        .send(
            "POST",
            "/_sitetools/mcp",
            &[&usual, headers].concat(),
            message.to_string(),
        )
        .await
}

#[tokio::test]
async fn every_advertised_address_resolves_and_every_listed_tool_answers() {
    let workspace = Workspace::new();
    let server = workspace.start(&["demo"]).await.ready("/").await;
    let mut advertised = std::collections::BTreeSet::new();
    let in_header = server.get("/", &[]).await.header("link").to_owned();
    assert!(
        in_header.contains("</index.md>; rel=\"alternate\"; type=\"text/markdown\"")
            && in_header.contains("rel=\"ard\"")
    );
    advertised.extend(
        in_header
            .split('<')
            .skip(1)
            .map(|link| link.split('>').next().unwrap().to_owned()),
    );
    let address =
        regex::Regex::new(&format!(r#"{}(/[^"`)\s]*)"#, regex::escape(&server.url))).unwrap();
    for file in [
        "/.well-known/webmcp",
        "/.well-known/ard.json",
        "/.well-known/mcp/server-card.json",
        "/llms.txt",
    ] {
        advertised.extend(
            address
                .captures_iter(&server.get(file, &[]).await.text())
                .map(|found| found[1].to_owned()),
        );
    }
    assert!(advertised.len() > 100 && advertised.contains("/_sitetools/mcp"));

    let mut called = Vec::new();
    for path in &advertised {
        let answer = match path.strip_prefix("/_sitetools/tools/") {
            Some(tool) => {
                called.push(tool);
                let arguments = if tool == "read_page" {
                    json!({"path": "/"})
                } else {
                    json!({"query": "rust"})
                };
                let result = mcp(
                    &server,
                    &[],
                    "tools/call",
                    json!({"name": tool, "arguments": arguments}),
                )
                .await
                .json();
                assert!(
                    result["result"]["structuredContent"].is_object(),
                    "{result}"
                );
                server
                    .send(
                        "POST",
                        path,
                        &[("content-type", "application/json")],
                        arguments.to_string(),
                    )
                    .await
            }
            None if path == "/_sitetools/mcp" => mcp(&server, &[], "tools/list", json!({})).await,
            None => server.get(path, &[]).await,
        };
        assert_eq!(answer.status, 200, "{path}");
    }
    assert_eq!(
        called,
        ["list_articles", "list_jobs", "read_page", "search_site"]
    );
}

#[tokio::test]
async fn the_sites_own_file_wins_but_its_app_shell_does_not() {
    let shell = Html(html("A [site](javascript:x)", "hello"));
    let origin = Origin::start(
        axum::Router::new()
            .route("/llms.txt", axum::routing::get("# Ours"))
            .fallback(shell),
    )
    .await;
    let workspace = Workspace::new();
    let server = workspace.serve(&origin.url).await;
    assert_eq!(server.get("/llms.txt", &[]).await.text(), "# Ours");
    assert_eq!(
        server.get("/.well-known/webmcp", &[]).await.json()["schema_version"],
        1
    );
}

#[tokio::test]
async fn a_redirect_to_the_sites_own_file_stays_but_one_for_all_unknown_paths_does_not() {
    let origin = Origin::answering(|path, _| match path {
        "/" => crate::support::page("Home", "hello"),
        "/llms.txt" => Some(Redirect::to("/docs/llms.txt").into_response()),
        _ => Some(Redirect::to("/").into_response()),
    })
    .await;
    let workspace = Workspace::new();
    let server = workspace.serve(&origin.url).await;
    assert_eq!(
        server.get("/llms.txt", &[]).await.header("location"),
        "/docs/llms.txt"
    );
    assert_eq!(
        server.get("/.well-known/webmcp", &[]).await.json()["schema_version"],
        1
    );
}

#[tokio::test]
async fn discovery_follows_the_configuration_and_keeps_site_text_as_text() {
    let workspace = Workspace::new();
    workspace
        .config("server.mcp = false\n[site]\npublic_url = 'https://docs.example'\nbase_path = '/v2'\nexclude = ['/staff.html']")
        .write("site/index.html", html("A [trap](//evil.example)", "hello"))
        .write("site/staff.html", html("Staff", "secret"));
    let server = workspace
        .start(&["serve", "site"])
        .await
        .ready("/v2/")
        .await;
    let listing = server
        .get("/v2/llms.txt", &[("accept", "text/markdown")])
        .await
        .text();
    assert!(
        listing.contains(r"- [A \[trap\](//evil.example)](https://docs.example/v2/index.md)"),
        "{listing}"
    );
    assert!(!listing.contains("Staff") && !listing.contains("MCP server"));
    assert!(
        !server
            .get("/v2/staff.html", &[])
            .await
            .header("link")
            .contains("markdown")
    );
    assert_eq!(
        server
            .get("/v2/.well-known/mcp/server-card.json", &[])
            .await
            .status,
        404
    );
    assert_eq!(
        server
            .send(
                "POST",
                "/v2/_sitetools/mcp",
                &[("content-type", "application/json")],
                "{}"
            )
            .await
            .status,
        404
    );
}

#[tokio::test]
async fn mcp_speaks_old_revisions_and_refuses_other_hosts_origins_and_tools() {
    let workspace = Workspace::new();
    let server = workspace
        .config("site.public_url = 'https://jobs.example'")
        .write("site/index.html", html("Home", "hello"))
        .serve("site")
        .await;
    for version in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let hello = json!({"protocolVersion": version, "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        let answer = mcp(&server, &[], "initialize", hello).await;
        assert!(
            answer.json()["result"]["protocolVersion"] == version
                && answer.header("mcp-session-id").is_empty()
        );
    }
    for (headers, status) in [
        (
            vec![("host", "jobs.example"), ("origin", "https://jobs.example")],
            200,
        ),
        (
            vec![
                ("host", "backend.internal"),
                ("x-forwarded-for", "203.0.113.9"),
            ],
            200,
        ),
        (vec![("host", "rebound.example")], 403),
        (
            vec![
                ("host", "rebound.example"),
                ("origin", "http://rebound.example"),
                ("x-forwarded-for", "203.0.113.9"),
            ],
            403,
        ),
        (vec![("origin", "https://evil.example")], 403),
    ] {
        assert_eq!(
            mcp(&server, &headers, "tools/list", json!({})).await.status,
            status,
            "{headers:?}"
        );
    }
    let call = async |name: &str, path: &str| {
        mcp(
            &server,
            &[],
            "tools/call",
            json!({"name": name, "arguments": {"path": path}}),
        )
        .await
    };
    assert_eq!(
        call("read_page", "https://jobs.example/").await.json()["result"]["structuredContent"]["url"],
        "https://jobs.example/"
    );
    assert_eq!(
        call("read_page", "/missing").await.json()["result"]["isError"],
        true
    );
    assert_eq!(call("open_page", "/").await.json()["error"]["code"], -32602);
    assert_eq!(call("read_page", &"x".repeat(70_000)).await.status, 413);
}
