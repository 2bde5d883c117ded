//! The discovery files, the `Link` header, and the guards of the MCP endpoint.

use axum::response::{Html, IntoResponse, Redirect};
use serde_json::{Value, json};

use crate::support::{Answer, Origin, Server, Workspace, html, html_with};

const CARD_AND_CATALOG: [&str; 3] = [
    "/_sitetools/mcp/server-card",
    "/.well-known/mcp/server-card.json",
    "/.well-known/ai-catalog.json",
];
const PREFLIGHT: [(&str, &str); 2] = [
    ("origin", "https://client.example"),
    ("access-control-request-method", "GET"),
];

async fn mcp(server: &Server, headers: &[(&str, &str)], method: &str, params: Value) -> Answer {
    mcp_at(server, "/_sitetools/mcp", headers, method, params).await
}

async fn mcp_at(
    server: &Server,
    path: &str,
    headers: &[(&str, &str)],
    method: &str,
    params: Value,
) -> Answer {
    let usual = [
        ("content-type", "application/json"),
        ("accept", "application/json, text/event-stream"),
    ];
    let message = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
    server
        .send(
            "POST",
            path,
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
        "/.well-known/ai-catalog.json",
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
    for path in CARD_AND_CATALOG.map(|path| format!("/v2{path}")) {
        assert_eq!(server.get(&path, &[]).await.status, 404, "{path}");
        let asked = server.send("OPTIONS", &path, &PREFLIGHT, "").await;
        assert_eq!(asked.header("access-control-allow-origin"), "", "{path}");
    }
    for path in ["/v2/_sitetools/mcp", "/v2/_sitetools/mcp/research"] {
        let as_json = [("content-type", "application/json")];
        assert_eq!(server.send("POST", path, &as_json, "{}").await.status, 404);
    }
}

#[tokio::test]
async fn the_catalog_leads_to_a_card_that_agrees_with_the_server() {
    let workspace = Workspace::new();
    let head = format!(
        "<meta name=description content='{}'>",
        "Clay año. ".repeat(15)
    );
    workspace
        .config("[site]\npublic_url = 'https://my_docs.example'\nbase_path = '/v2'\nname = 'Docs'")
        .write("site/index.html", html_with("Home", &head, "hello"));
    let server = workspace.start(&["serve", "site"]).await;
    let server = server.ready("/v2/").await;

    let catalog = server.get("/v2/.well-known/ai-catalog.json", &[]).await;
    assert_eq!(
        catalog.header("content-type"),
        "application/ai-catalog+json"
    );
    let entry = json!({
        "identifier": "urn:air:my-docs.example:mcp:sitetools-v2",
        "displayName": "Docs",
        "type": "application/mcp-server-card+json",
        "url": "https://my_docs.example/v2/_sitetools/mcp/server-card",
    });
    assert_eq!(
        catalog.json(),
        json!({"specVersion": "1.0", "entries": [entry]})
    );

    let answer = server.get("/v2/_sitetools/mcp/server-card", &[]).await;
    assert_eq!(answer.header("content-type"), entry["type"]);
    assert_eq!(answer.header("cache-control"), "public, max-age=3600");
    let card = answer.json();
    let schema = "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json";
    assert_eq!(card["$schema"], schema);
    assert_eq!(card["name"], "example.my-docs/sitetools-v2");
    assert_eq!(card["websiteUrl"], "https://my_docs.example/v2/");
    let description = card["description"].as_str().unwrap();
    assert!(description.chars().count() <= 100 && description.ends_with('…'));
    let remote = &card["remotes"][0];
    assert_eq!(remote["type"], "streamable-http");
    assert_eq!(remote["url"], "https://my_docs.example/v2/_sitetools/mcp");

    let hello = json!({
        "protocolVersion": remote["supportedProtocolVersions"][0],
        "capabilities": {},
        "clientInfo": {"name": "test", "version": "1"},
    });
    let greeting = mcp_at(&server, "/v2/_sitetools/mcp", &[], "initialize", hello).await;
    let greeting = &greeting.json()["result"];
    assert_eq!(greeting["protocolVersion"], "2024-11-05");
    assert_eq!(greeting["serverInfo"]["version"], card["version"]);
    assert_eq!(greeting["serverInfo"]["title"], card["title"]);

    let with_tools = server
        .get("/v2/.well-known/mcp/server-card.json", &[])
        .await;
    assert_eq!(with_tools.header("content-type"), "application/json");
    assert_eq!(with_tools.header("cache-control"), "no-cache");
    let with_tools = with_tools.json();
    for (key, value) in card.as_object().unwrap() {
        assert_eq!(with_tools[key], *value, "{key}");
    }
    assert_eq!(with_tools["serverInfo"], greeting["serverInfo"]);
    assert_eq!(with_tools["transport"]["endpoint"], remote["url"]);
    assert_eq!(with_tools["tools"][0]["name"], "search_site");
}

#[tokio::test]
async fn any_page_may_read_the_card_and_the_catalog_but_nothing_else() {
    let workspace = Workspace::new();
    workspace.write("site/index.html", html("Home", "hello"));
    let server = workspace.serve("site").await;
    for path in CARD_AND_CATALOG {
        let asked = server.send("OPTIONS", path, &PREFLIGHT, "").await;
        let first = server.get(path, &[]).await;
        let again = server
            .get(path, &[("if-none-match", first.header("etag"))])
            .await;
        // Its addresses come from the request, since there is no `public_url`.
        assert_eq!(first.header("cache-control"), "no-cache");
        for (answer, status) in [(&asked, 204), (&first, 200), (&again, 304)] {
            assert_eq!(answer.status, status, "{path}");
            for (name, value) in [
                ("allow-origin", "*"),
                ("allow-methods", "GET"),
                ("allow-headers", "Content-Type, If-None-Match"),
                ("expose-headers", "ETag"),
                ("allow-credentials", ""),
            ] {
                assert_eq!(answer.header(&format!("access-control-{name}")), value);
            }
        }
    }
    for path in [
        "/llms.txt",
        "/.well-known/webmcp",
        "/_sitetools/mcp/research",
    ] {
        for method in ["GET", "OPTIONS"] {
            let answer = server.send(method, path, &PREFLIGHT, "").await;
            assert_eq!(answer.header("access-control-allow-origin"), "", "{path}");
        }
    }
}

#[tokio::test]
async fn the_sites_own_catalog_keeps_its_own_rules_on_who_may_read_it() {
    let catalog = "/.well-known/ai-catalog.json";
    let granted = [("access-control-allow-origin", "https://partner.example")];
    let routes = axum::Router::new()
        .route("/", axum::routing::get(Html(html("Home", "hello"))))
        .route(catalog, axum::routing::get("{}").options(granted));
    let origin = Origin::start(routes).await;
    let workspace = Workspace::new();
    let server = workspace.serve(&origin.url).await;
    let theirs = server.get(catalog, &[]).await;
    assert_eq!(theirs.text(), "{}");
    assert_eq!(theirs.header("access-control-allow-origin"), "");
    let asked = server.send("OPTIONS", catalog, &PREFLIGHT, "").await;
    assert_eq!(asked.header(granted[0].0), granted[0].1);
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
        for path in ["/_sitetools/mcp", "/_sitetools/mcp/research"] {
            let answer = mcp_at(&server, path, &headers, "tools/list", json!({})).await;
            assert_eq!(answer.status, status, "{path} {headers:?}");
        }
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
