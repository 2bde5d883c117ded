//! `serve --beside`: what it prints, whom it answers, and what it keeps to itself.

use http::StatusCode;
use serde_json::{Value, json};

use crate::support::{Answer, Origin, Server, Workspace, html, links, page, until};

const SITE: &str = "https://shop.example";
const OWN: &str = "https://tools.shop.example";
const SEARCH: &str = "/_sitetools/tools/search_site";
const ALLOW_ORIGIN: &str = "access-control-allow-origin";

async fn origin() -> Origin {
    Origin::answering(|path, _| match path {
        "/" => page("Home", &links(&["/otters"])),
        "/otters" => page("Otters", "<p>All about otters.</p>"),
        _ => None,
    })
    .await
}

/// A folder that visitors see at [`SITE`], with us at [`OWN`].
fn workspace(more: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace
        .write(
            "site/index.html",
            html("Otters", "<p>All about otters.</p>"),
        )
        .config(&format!(
            "site.public_url = '{SITE}'\nserver.url = '{OWN}'\nserver.beside = true\n{more}"
        ));
    workspace
}

async fn search_from(server: &Server, origin: &str, more: &[(&str, &str)]) -> Answer {
    let mut headers = vec![("origin", origin), ("content-type", "application/json")];
    headers.extend(more);
    let body = r#"{"query": "otters"}"#;
    server.send("POST", SEARCH, &headers, body).await
}

async fn preflight(server: &Server, origin: &str) -> Answer {
    let headers = [
        ("origin", origin),
        ("access-control-request-method", "POST"),
        ("access-control-request-headers", "content-type"),
    ];
    server.send("OPTIONS", SEARCH, &headers, ()).await
}

fn cors_headers(answer: &Answer) -> Vec<&str> {
    let names = answer.headers.keys().map(http::HeaderName::as_str);
    names
        .filter(|name| name.starts_with("access-control-"))
        .collect()
}

async fn ask_mcp(server: &Server, tool: &str, arguments: Value) -> Value {
    let headers = [
        ("host", "tools.shop.example"),
        ("content-type", "application/json"),
        ("accept", "application/json, text/event-stream"),
    ];
    let params = json!({"name": tool, "arguments": arguments});
    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
    let answer = server
        .send("POST", "/_sitetools/mcp", &headers, call.to_string())
        .await;
    answer.json()["result"]["structuredContent"].take()
}

#[tokio::test]
async fn it_prints_the_tag_and_what_a_policy_must_allow() {
    let workspace = workspace("site.base_path = '/shop/'\nbrowser.origin_trial_tokens = ['a\"b']");
    let server = workspace.start(&["serve", "site"]).await;
    let server = server.ready("/shop/").await;
    let log = server.log();
    for line in [
        r#"<meta http-equiv="origin-trial" content="a&quot;b">"#,
        &format!(r#"<script src="{OWN}/shop/_sitetools/runtime.js" defer async crossorigin>"#),
        &format!("script-src {OWN}/shop/_sitetools/\n"),
        &format!("connect-src {OWN}/shop/_sitetools/\n"),
        &format!("sitetools check {SITE}/shop/\n"),
    ] {
        assert!(log.contains(line), "{line} is not in {log}");
    }
    let script = server.get("/shop/_sitetools/runtime.js", &[]).await;
    assert_eq!(script.status, StatusCode::OK);
    assert!(script.header("cache-control").contains("stale-while"));

    workspace.config(&format!(
        "site.public_url = '{SITE}'\nserver.url = 'http://plain.example'\nserver.beside = true"
    ));
    server.signal("HUP").await;
    until("the new tag", async || {
        server.log().contains("reloaded the").then_some(())
    })
    .await;
    assert!(server.log().contains("http://plain.example/_sitetools/run"));
    assert!(server.log().contains("browsers block an http:// script"));
}

#[tokio::test]
async fn no_request_reaches_the_site_or_gets_a_page() {
    let origin = origin().await;
    let workspace = Workspace::new();
    let server = workspace.start(&["serve", &origin.url, "--beside"]).await;
    let server = server.ready("/").await;
    assert!(
        server
            .log()
            .contains(&format!("{}/_sitetools/run", server.url))
    );
    origin.take_requests();

    for path in [
        "/",
        "/otters",
        "/otters.md",
        "/webmcp-lab",
        "/_sitetools/../otters",
    ] {
        for method in ["GET", "POST"] {
            for accept in ["text/html", "text/markdown"] {
                let answer = server.send(method, path, &[("accept", accept)], ()).await;
                assert_eq!(answer.status, StatusCode::NOT_FOUND, "{method} {path}");
                assert_eq!(answer.json()["code"], "not_found");
            }
        }
    }
    assert_eq!(origin.take_requests(), [""; 0]);
    assert!(server.get("/", &[]).await.text().contains(&origin.url));

    let read = server.call("read_page", json!({"path": "/otters"})).await;
    assert_eq!(read["title"], "Otters");
    let from_site = search_from(&server, &origin.url, &[]).await;
    assert_eq!(from_site.header(ALLOW_ORIGIN), origin.url);
}

#[tokio::test]
async fn only_the_sites_origin_is_answered_and_never_with_credentials() {
    let workspace = workspace("");
    let server = workspace.serve("site").await;

    let granted = preflight(&server, SITE).await;
    assert_eq!(granted.header(ALLOW_ORIGIN), SITE);
    assert_eq!(granted.header("access-control-allow-credentials"), "");
    let found = search_from(&server, SITE, &[]).await;
    assert_eq!(found.json()["total"], 1);
    assert_eq!(cors_headers(&found), [ALLOW_ORIGIN]);
    assert!(found.header("vary").contains("origin"));
    // The page must be able to read an error too.
    let headers = [("origin", SITE), ("content-type", "text/plain")];
    let wrong = server.send("POST", SEARCH, &headers, "{}").await;
    assert_eq!(wrong.status, StatusCode::UNSUPPORTED_MEDIA_TYPE);
    assert_eq!(wrong.header(ALLOW_ORIGIN), SITE);

    let others = [
        "http://shop.example",
        "https://shop.example:8443",
        "https://www.shop.example",
        "https://shop.example.test",
        "null",
        OWN,
        &server.url,
    ];
    for other in others {
        let host = other.split("://").last().unwrap();
        let as_if_ours = [("host", host), ("sec-fetch-site", "same-origin")];
        for answer in [
            preflight(&server, other).await,
            search_from(&server, other, &as_if_ours).await,
            server
                .get("/_sitetools/tools.json", &[("origin", other)])
                .await,
        ] {
            assert_eq!(answer.status, StatusCode::FORBIDDEN, "{other}");
            assert_eq!(cors_headers(&answer), [""; 0], "{other}");
            assert!(answer.text().contains("site.public_url"));
        }
    }
    let card = server.get("/.well-known/mcp/server-card.json", &[]).await;
    assert_eq!(card.status, StatusCode::OK);
    assert_eq!(cors_headers(&card), [""; 0]);
}

#[tokio::test]
async fn pages_have_the_sites_address_and_routes_have_ours() {
    let workspace = workspace("");
    let server = workspace.serve("site").await;

    let found = ask_mcp(&server, "search_site", json!({"query": "otters"})).await;
    assert_eq!(found["items"][0]["url"], format!("{SITE}/"));
    let read = ask_mcp(&server, "read_page", json!({"path": format!("{SITE}/")})).await;
    assert_eq!(read["title"], "Otters");

    let llms = server.get("/llms.txt", &[]).await.text();
    assert!(llms.contains(&format!("[Otters]({SITE}/)")), "{llms}");
    assert!(llms.contains(&format!("{OWN}/_sitetools/mcp")), "{llms}");
    let webmcp = server.get("/.well-known/webmcp", &[]).await.json();
    assert_eq!(webmcp["site"]["domain"], "shop.example");
    assert_eq!(
        webmcp["links"]["tools"],
        format!("{OWN}/_sitetools/tools.json")
    );
}

#[tokio::test]
async fn a_cookie_on_the_script_is_reported_once() {
    let workspace = workspace("");
    let server = workspace.serve("site").await;
    for _ in 0..2 {
        let cookie = [("cookie", "session=marzipan")];
        server.get("/_sitetools/runtime.js", &cookie).await;
    }
    assert_eq!(server.log().matches("a visitor's cookies").count(), 1);
    assert!(!server.log().contains("marzipan"));
}

#[tokio::test]
async fn dev_still_serves_the_site() {
    let workspace = workspace("");
    let server = workspace.start(&["dev", "site"]).await;
    assert!(server.get("/", &[]).await.text().contains("All about"));
}

#[tokio::test]
async fn a_missing_or_wrong_address_is_named() {
    let workspace = Workspace::new();
    workspace.write("site/index.html", html("Home", ""));
    let folder = workspace.run(&["serve", "site", "--beside"]).await;
    assert_eq!(folder.code, Some(2));
    assert!(
        folder.stderr.contains("site.public_url"),
        "{}",
        folder.stderr
    );

    workspace.config("server.url = 'https://Tools.example/_sitetools/'");
    let with_path = workspace.run(&["serve", "site"]).await;
    assert_eq!(with_path.code, Some(2));
    let remedy = "\"https://tools.example\"";
    assert!(with_path.stderr.contains(remedy), "{}", with_path.stderr);
}
