//! Our own routes, and their guards.

use axum::Router;
use axum::response::Html;
use serde_json::json;

use super::proxy;
use super::running::{Sitetools, page};

const SEARCH: &str = "/_sitetools/tools/search_site";
const JSON: (&str, &str) = ("content-type", "application/json");
const QUERY: &str = r#"{"query": "otters"}"#;

async fn site(config: &str) -> Sitetools {
    proxy(
        Router::new().fallback(Html(page("Home", "All about otters"))),
        config,
    )
    .await
    .ready()
    .await
}

#[tokio::test]
async fn calls_need_json_from_this_origin_and_within_the_size_limit() {
    let site = site("").await;
    let own = format!("http://{}", site.host);
    let allowed = site
        .send(
            "POST",
            SEARCH,
            &[JSON, ("origin", &own)],
            format!("\u{feff}{QUERY}"),
        )
        .await;
    assert_eq!(
        (
            allowed.json()["total"].as_u64(),
            allowed.header("access-control-allow-origin")
        ),
        (Some(1), "")
    );

    let large = json!({"query": "a".repeat(70_000)}).to_string();
    for (method, path, headers, body, status) in [
        (
            "POST",
            SEARCH,
            &[JSON, ("origin", "https://other.example")][..],
            QUERY,
            403,
        ),
        ("POST", SEARCH, &[JSON, ("origin", "null")], QUERY, 403),
        (
            "POST",
            "/_sitetools/log",
            &[("content-type", "text/plain")],
            QUERY,
            415,
        ),
        ("POST", SEARCH, &[JSON], "{", 400),
        ("POST", SEARCH, &[JSON], &large, 413),
        ("POST", "/_sitetools/tools/nothing", &[JSON], "{}", 404),
        ("GET", SEARCH, &[], "", 405),
        ("GET", "/_sitetools/changes", &[], "", 404),
    ] {
        let reply = site.send(method, path, headers, body.to_owned()).await;
        assert_eq!(
            (reply.status, &reply.json()["isError"]),
            (status, &json!(true)),
            "{headers:?} {}",
            reply.text()
        );
    }
}

#[tokio::test]
async fn each_client_has_its_own_rate_and_pages_have_none() {
    let site = site(
        "server.trusted_proxies = ['127.0.0.1']\n[limits]\ncalls_per_second = 1\ncall_burst = 2",
    )
    .await;
    // Calls until one is refused, or far more than the burst have passed, and gives the last reply.
    let flood = async |forwarded_for: fn(usize) -> Option<String>| {
        let mut call = 0;
        loop {
            let chain = forwarded_for(call);
            let mut headers = vec![JSON];
            if let Some(chain) = &chain {
                headers.push(("x-forwarded-for", chain));
            }
            let reply = site.send("POST", SEARCH, &headers, QUERY).await;
            if reply.status != 200 || call == 20 {
                return reply;
            }
            call += 1;
        }
    };
    let refused = flood(|call| Some(format!("198.51.100.{call}, 203.0.113.1"))).await;
    assert_eq!(
        (refused.status, refused.json()["code"].as_str()),
        (429, Some("rate_limited"))
    );
    assert!(refused.header("retry-after").parse::<u32>().unwrap() >= 1);
    assert_eq!(
        site.get("/", &[("x-forwarded-for", "203.0.113.1")])
            .await
            .status,
        200
    );
    assert_eq!(
        flood(|call| Some(format!("203.0.113.{}", call + 2)))
            .await
            .status,
        200
    );
    assert_eq!(flood(|_| None).await.status, 200);
}

#[tokio::test]
async fn assets_and_the_manifest_are_revalidated() {
    let site = site("browser.polyfill = 'early'").await;
    assert!(
        site.get("/", &[])
            .await
            .text()
            .contains(r#"runtime.js"></script>"#)
    );
    let polyfill = site.get("/_sitetools/polyfill.js", &[]).await;
    assert!(
        site.get("/_sitetools/runtime.js", &[])
            .await
            .body
            .starts_with(&polyfill.body)
    );
    for path in ["/_sitetools/runtime.js", "/_sitetools/tools.json"] {
        let first = site.get(path, &[("accept-encoding", "gzip")]).await;
        assert_eq!(
            (
                first.header("content-encoding"),
                first.header("cache-control")
            ),
            ("gzip", "no-cache"),
            "{path}"
        );
        assert_eq!(
            site.get(path, &[("if-none-match", first.header("etag"))])
                .await
                .status,
            304,
            "{path}"
        );
    }
}

#[tokio::test]
async fn only_what_lies_under_the_base_path_is_changed() {
    let site = proxy(
        Router::new().fallback(Html(page("a", "b"))),
        "site.base_path = '/docs/'",
    )
    .await;
    assert!(
        site.get("/docs/a", &[])
            .await
            .text()
            .contains(r#"src="/docs/_sitetools/runtime.js""#)
    );
    assert_eq!(
        site.get("/docs/_sitetools/health", &[]).await.json(),
        json!({"alive": true})
    );
    for path in ["/", "/docsearch", "/_sitetools/health"] {
        assert_eq!(site.get(path, &[]).await.text(), page("a", "b"), "{path}");
    }
}
