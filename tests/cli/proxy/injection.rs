//! Which responses get the script tag, and what becomes of their headers.

use std::io::{Read, Write};
use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{Path, Request};
use axum::response::{Html, IntoResponse};
use axum::routing::get;
use futures_util::{StreamExt, stream};
use http::{HeaderMap, StatusCode};
use http_body_util::BodyExt;
use tokio::sync::Notify;
use tower_http::compression::CompressionLayer;
use tower_http::services::ServeDir;

use super::proxy;
use super::running::{Sitetools, TAG, folder, origin, page};

fn long_page() -> String {
    page("Long", &format!("{}END-MARKER", "words ".repeat(40_000)))
}

fn tagged(page: &str) -> String {
    page.replacen("</head>", &format!("{TAG}</head>"), 1)
}

/// A zstd frame of one raw block.
fn zstd(text: &str) -> Vec<u8> {
    const MAGIC_NUMBER: [u8; 4] = [0x28, 0xB5, 0x2F, 0xFD];
    const SINGLE_SEGMENT: u8 = 0x20;
    const LAST_BLOCK: u32 = 1;
    let block_header = (text.len() as u32) << 3 | LAST_BLOCK;
    let mut frame = MAGIC_NUMBER.to_vec();
    frame.extend([SINGLE_SEGMENT, text.len() as u8]);
    frame.extend(&block_header.to_le_bytes()[..3]);
    frame.extend(text.as_bytes());
    frame
}

/// A brotli stream of uncompressed blocks.
fn brotli(text: &str) -> Vec<u8> {
    const UNCOMPRESSED: u32 = 1 << 19;
    const EMPTY_LAST_BLOCK: u8 = 3;
    let mut stream = Vec::new();
    for block in text.as_bytes().chunks(1 << 16) {
        let mut header = (block.len() as u32 - 1) << 3 | UNCOMPRESSED;
        if stream.is_empty() {
            // The first header follows one bit for the window's size.
            header <<= 1;
        }
        stream.extend(&header.to_le_bytes()[..3]);
        stream.extend(block);
    }
    stream.push(EMPTY_LAST_BLOCK);
    stream
}

#[tokio::test]
async fn a_page_of_fixed_length_arrives_whole_by_get_and_head() {
    let config = "browser.origin_trial_tokens = ['token-1']";
    let site = proxy(Router::new().route("/", get(Html(long_page()))), config).await;
    let reply = site.get("/", &[]).await;
    assert_eq!(reply.text(), tagged(&long_page()));
    assert_eq!(
        (
            reply.header("origin-agent-cluster"),
            reply.header("origin-trial")
        ),
        ("?1", "token-1")
    );
    assert_eq!(reply.header("vary"), "accept, accept-encoding");

    let head = site.send("HEAD", "/", &[], ()).await;
    assert_eq!(
        (
            head.status,
            head.header("content-length"),
            head.header("origin-agent-cluster")
        ),
        (200, "", "?1")
    );
}

#[tokio::test]
async fn compressed_pages_get_the_tag_and_an_unknown_coding_passes_intact() {
    let force_coding = async |mut request: Request| {
        request
            .headers_mut()
            .insert("accept-encoding", "gzip".parse().unwrap());
        request
    };
    let coded = |coding, body: Vec<u8>| {
        get((
            [("content-type", "text/html"), ("content-encoding", coding)],
            body,
        ))
    };
    let routes = Router::new()
        .route("/gzip", get(Html(long_page())))
        .layer(CompressionLayer::new())
        .layer(axum::middleware::map_request(force_coding))
        .route("/br", coded("br", brotli(&long_page())))
        .route("/zstd", coded("zstd", zstd(&page("a", "b"))))
        .route("/odd", coded("odd", page("a", "b").into()));
    let site = proxy(routes, "").await;

    for path in ["/gzip", "/br"] {
        assert_eq!(
            site.get(path, &[]).await.text(),
            tagged(&long_page()),
            "{path}"
        );
        let reply = site.get(path, &[("accept-encoding", "gzip, br")]).await;
        let mut text = String::new();
        flate2::read::GzDecoder::new(&reply.body[..])
            .read_to_string(&mut text)
            .unwrap();
        assert_eq!(
            (reply.header("content-encoding"), text),
            ("gzip", tagged(&long_page()))
        );
    }
    assert_eq!(site.get("/zstd", &[]).await.text(), tagged(&page("a", "b")));
    let odd = site.get("/odd", &[]).await;
    assert_eq!(
        (odd.header("content-encoding"), odd.text()),
        ("odd", page("a", "b").as_str())
    );
    site.wait_for_log("Content-Encoding").await;
}

#[tokio::test]
async fn damage_that_browsers_overlook_does_not_break_a_compressed_page() {
    let level = flate2::Compression::default();
    let mut gzip = flate2::write::GzEncoder::new(vec![], level);
    gzip.write_all(long_page().as_bytes()).unwrap();
    let gzip = gzip.finish().unwrap();
    let mut raw = flate2::write::DeflateEncoder::new(vec![], level);
    raw.write_all(long_page().as_bytes()).unwrap();
    let raw = raw.finish().unwrap();
    let headers = |coding| [("content-type", "text/html"), ("content-encoding", coding)];
    let half = gzip[..gzip.len() / 2].to_vec();
    let cut_off = Arc::new(Notify::new());
    let breaking = cut_off.clone();
    let cut = async move || {
        let failure = stream::once(async move {
            breaking.notified().await;
            Err("the origin crashed")
        });
        (
            headers("gzip"),
            Body::from_stream(stream::iter([Ok(half)]).chain(failure)),
        )
    };
    let routes = Router::new()
        .route(
            "/footless",
            get((headers("gzip"), gzip[..gzip.len() - 8].to_vec())),
        )
        .route(
            "/notice",
            get((
                headers("gzip"),
                [&gzip[..], b"<b>Notice</b>: undefined index"].concat(),
            )),
        )
        .route(
            "/corrupt",
            get((
                headers("gzip"),
                [&gzip[..150], &[0xFF; 40], &gzip[190..]].concat(),
            )),
        )
        .route("/raw", get((headers("deflate"), raw.clone())))
        .route("/cut", get(cut));
    let site = proxy(routes, "").await;

    for path in ["/footless", "/notice"] {
        assert!(
            site.get(path, &[]).await.text() == tagged(&long_page()),
            "{path}"
        );
    }
    let deflated = site.get("/raw", &[]).await;
    assert_eq!(
        (deflated.header("content-encoding"), &deflated.body[..]),
        ("deflate", &raw[..])
    );
    let corrupt = site
        .open(site.request("GET", "/corrupt", &[], Body::empty()))
        .await;
    assert!(corrupt.collect().await.is_err());
    let started = site
        .open(site.request("GET", "/cut", &[], Body::empty()))
        .await;
    cut_off.notify_one();
    assert!(started.collect().await.is_err());
}

#[tokio::test]
async fn angulars_service_worker_gets_the_bytes_that_it_has_a_hash_of() {
    let site = proxy(
        Router::new().route("/", get(Html(page("App", "shell")))),
        "",
    )
    .await;
    assert_eq!(
        site.get("/?ngsw-cache-bust=0.42", &[]).await.text(),
        page("App", "shell")
    );
}

#[tokio::test]
async fn ranges_are_untouched_and_only_our_etag_spares_a_page() {
    let files = folder(&[
        ("a.html", &page("a", "b")),
        ("data", "plain"),
        ("a.png", "image"),
    ]);
    let address = origin(Router::new().fallback_service(ServeDir::new(files.path("")))).await;
    let site = Sitetools::serve(address, "").await;

    let part = site.get("/a.html", &[("range", "bytes=0-49")]).await;
    assert_eq!((part.status, part.text()), (206, &page("a", "b")[..50]));
    let old = site
        .get("/a.html", &[("if-none-match", part.header("etag"))])
        .await;
    assert_eq!(
        (
            old.status,
            old.text().contains(TAG),
            old.header("accept-ranges")
        ),
        (200, true, "")
    );
    let ours = site
        .get("/a.html", &[("if-none-match", old.header("etag"))])
        .await;
    assert_eq!(
        (ours.status, ours.header("etag")),
        (304, old.header("etag"))
    );

    let since = ("if-modified-since", old.header("last-modified"));
    assert_eq!(site.get("/a.html", &[since]).await.status, 304);
    assert_eq!(
        site.get("/a.html", &[since, ("sec-fetch-dest", "document")])
            .await
            .status,
        200
    );
    for path in ["/data", "/a.png"] {
        let first = site.get(path, &[]).await;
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
async fn a_304_for_a_page_with_only_a_date_repeats_the_amended_policy() {
    const DATE: &str = "Tue, 01 Dec 2026 10:00:00 GMT";
    let answer = async |request: HeaderMap| {
        let headers = [
            ("last-modified", DATE),
            ("content-security-policy", "connect-src 'none'"),
        ];
        match request.get("if-modified-since") {
            Some(date) if date == DATE => (StatusCode::NOT_MODIFIED, headers).into_response(),
            _ => (headers, Html(page("a", "b"))).into_response(),
        }
    };
    let site = proxy(Router::new().route("/", get(answer)), "").await;
    let first = site.get("/", &[]).await;
    let again = site
        .get(
            "/",
            &[
                ("if-none-match", first.header("etag")),
                ("accept", "text/html"),
            ],
        )
        .await;
    let policy = format!("connect-src {}/_sitetools/", site.host);
    assert_eq!(
        (again.status, again.header("content-security-policy")),
        (304, policy.as_str())
    );
}

#[tokio::test]
async fn what_is_not_a_page_is_unchanged() {
    let routes = Router::new()
        .route("/fragment", get(([("etag", "\"f\"")], Html("<li>a</li>"))))
        .route("/text", get(page("a", "b")))
        .route(
            "/download",
            get((
                [("content-disposition", "attachment")],
                Html(page("a", "b")),
            )),
        );
    let site = proxy(routes, "").await;
    let fragment = site.get("/fragment", &[]).await;
    assert_eq!(
        (fragment.text(), fragment.header("etag")),
        ("<li>a</li>", "\"f\"")
    );
    for path in ["/text", "/download"] {
        assert_eq!(site.get(path, &[]).await.text(), page("a", "b"));
    }
}

#[tokio::test]
async fn headers_that_switch_tools_off_stay_and_are_named_once() {
    let with_header =
        async |Path((name, value)): Path<(String, String)>| ([(name, value)], Html(page("a", "b")));
    let site = proxy(Router::new().route("/{name}/{value}", get(with_header)), "").await;
    for _ in 0..2 {
        assert_eq!(
            site.get("/origin-agent-cluster/%3F0", &[])
                .await
                .header("origin-agent-cluster"),
            "?0"
        );
        assert_eq!(
            site.get("/permissions-policy/tools=()", &[])
                .await
                .header("permissions-policy"),
            "tools=()"
        );
    }
    assert_eq!(
        site.get("/content-security-policy/sandbox", &[])
            .await
            .text(),
        page("a", "b")
    );
    site.wait_for_log("has a sandbox").await;
    site.get("/integrity-policy/blocked-destinations=(script)", &[])
        .await;
    site.wait_for_log("Integrity-Policy rules out").await;
    for header in ["Origin-Agent-Cluster", "Permissions-Policy"] {
        assert_eq!(
            site.server.log().matches(header).count(),
            1,
            "{}",
            site.server.log()
        );
    }
}

#[tokio::test]
async fn the_tag_of_a_file_that_we_compressed_goes_back_as_the_sites_own() {
    let note = async |request: HeaderMap| {
        let names_it = |condition| request.get(condition).is_some_and(|tag| tag == "\"v1\"");
        let status = if names_it("if-match") {
            StatusCode::ACCEPTED
        } else if names_it("if-none-match") {
            StatusCode::NOT_MODIFIED
        } else {
            StatusCode::OK
        };
        (
            status,
            [("content-type", "text/plain"), ("etag", "\"v1\"")],
            "words ".repeat(500),
        )
    };
    let site = proxy(Router::new().route("/note.txt", get(note).put(note)), "").await;
    let first = site.get("/note.txt", &[("accept-encoding", "gzip")]).await;
    let tag = first.header("etag");
    assert!(
        first.header("content-encoding") == "gzip" && tag.starts_with("W/"),
        "{tag}"
    );
    let again = site.get("/note.txt", &[("if-none-match", tag)]).await;
    assert_eq!(
        (
            again.status,
            again.header("vary"),
            again.header("origin-agent-cluster")
        ),
        (304, "accept-encoding", "")
    );
    assert_eq!(
        site.send("PUT", "/note.txt", &[("if-match", tag)], "new")
            .await
            .status,
        202
    );
}

#[tokio::test]
async fn a_page_that_came_compressed_leaves_compressed() {
    let routes = Router::new().route(
        "/",
        get(([("cache-control", "no-transform")], Html(long_page()))),
    );
    let site = proxy(routes.layer(CompressionLayer::new()), "").await;
    assert_eq!(
        site.get("/", &[("accept-encoding", "gzip")])
            .await
            .header("content-encoding"),
        "gzip"
    );
}
