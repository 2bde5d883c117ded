//! The server under pages, callers and origins that would wear it out.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use axum::Router;
use axum::response::{Html, IntoResponse};
use axum::routing::get;
use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio::sync::watch;

use crate::support::{Origin, Server, Workspace, html, page, until};

const AS_MARKDOWN: [(&str, &str); 1] = [("accept", "text/markdown")];

/// Holds requests back while it is shut, and counts them.
#[derive(Clone)]
struct Gate {
    is_open: watch::Sender<bool>,
    held: Arc<AtomicUsize>,
}

impl Gate {
    fn open() -> Self {
        Self {
            is_open: watch::Sender::new(true),
            held: Arc::default(),
        }
    }

    fn set_open(&self, is_open: bool) {
        self.is_open.send_replace(is_open);
    }

    async fn pass(&self) {
        if !*self.is_open.borrow() {
            self.held.fetch_add(1, SeqCst);
            let mut is_open = self.is_open.subscribe();
            is_open.wait_for(|is_open| *is_open).await.unwrap();
        }
    }

    async fn holds(&self, requests: usize) {
        until("requests to reach the origin", async || {
            (self.held.load(SeqCst) >= requests).then_some(())
        })
        .await;
    }

    /// A home page behind this gate.
    fn site(&self) -> Router {
        let gate = self.clone();
        let home = async move || {
            gate.pass().await;
            Html(html("Home", "<p>Walnuts for sale.</p>"))
        };
        Router::new().route("/", get(home))
    }
}

async fn call_over_mcp(server: &Server, tool: &str, arguments: Value) -> Value {
    let call = json!({
        "jsonrpc": "2.0", "id": 1, "method": "tools/call",
        "params": {"name": tool, "arguments": arguments},
    });
    let headers = [
        ("content-type", "application/json"),
        ("accept", "application/json, text/event-stream"),
    ];
    let answer = server.send("POST", "/_sitetools/mcp", &headers, call.to_string());
    answer.await.json()["result"].clone()
}

#[tokio::test]
async fn a_page_that_is_refused_is_still_served_and_stops_nothing() {
    let attributes: String = (0..100_000).map(|number| format!(" a{number}")).collect();
    let crowded = html("Crowded", &format!("<p{attributes}>Text</p>"));
    let link = format!(
        "<a href=/{}>{}</a>",
        "a".repeat(50_000),
        "w<br>".repeat(10_000)
    );
    let workspace = Workspace::new();
    workspace
        .write("site/index.html", html("Home", &link))
        .write("site/crowded.html", &crowded);
    let server = workspace.serve("site").await;

    assert!(server.get("/index.md", &[]).await.body.len() < link.len());
    assert!(server.get("/crowded.html", &[]).await.body.len() > crowded.len());
    let refusal = server.get("/crowded.html", &AS_MARKDOWN).await.text();
    assert!(refusal.contains("more than 1000 attributes"), "{refusal}");
}

#[tokio::test]
async fn search_goes_on_while_every_read_waits_on_a_hung_origin() {
    let gate = Gate::open();
    let origin = Origin::start(gate.site()).await;
    let workspace = Workspace::new();
    workspace.config("limits.concurrent_calls = 3");
    let server = workspace.serve(&origin.url).await;
    let home = || json!({"path": "/"});

    gate.set_open(false);
    let meanwhile = async {
        gate.holds(3).await;
        let query = || json!({"query": "walnuts"});
        assert_eq!(server.call("search_site", query()).await["total"], 1);
        let found = call_over_mcp(&server, "search_site", query()).await;
        assert_eq!(found["structuredContent"]["total"], 1);

        assert_eq!(
            server.call("read_page", home()).await["code"],
            "unavailable"
        );
        let refused = call_over_mcp(&server, "read_page", home()).await;
        assert_eq!(refused["isError"], true);
        assert_eq!(server.get("/", &AS_MARKDOWN).await.status, 503);
        gate.set_open(true);
    };
    let (negotiated, read, over_mcp, ()) = tokio::join!(
        server.get("/", &AS_MARKDOWN),
        server.call("read_page", home()),
        call_over_mcp(&server, "read_page", home()),
        meanwhile,
    );
    assert_eq!(negotiated.status, 200);
    assert_eq!(read["title"], "Home");
    assert_eq!(over_mcp["structuredContent"]["title"], "Home");
}

#[tokio::test]
async fn many_reads_of_a_large_page_all_get_the_whole_of_it() {
    let text = "<p>Some words about walnuts.</p>".repeat(50);
    let padding = format!("<script>{}</script>", "x".repeat(3 << 20));
    let workspace = Workspace::new();
    workspace.write("site/index.html", html("Home", &(text + &padding)));
    let server = workspace.serve("site").await;

    let reads = (0..12).map(|number| match number % 2 {
        0 => server.get("/", &AS_MARKDOWN),
        _ => server.get("/index.md", &[]),
    });
    for answer in join_all(reads).await {
        assert_eq!(answer.text().matches("walnuts").count(), 50);
        assert_eq!(
            answer.header("content-length"),
            answer.body.len().to_string()
        );
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_burst_of_streams_takes_no_more_sockets_than_there_are_and_gives_them_back() {
    use axum::body::Body;
    use http_body_util::BodyExt;
    use hyper_util::client::legacy::Client;
    use hyper_util::rt::TokioExecutor;

    // This allows 100 connections.
    const OPEN_FILES: usize = 400;
    let gate = Gate::open();
    let origin = Origin::start(gate.site()).await;
    let workspace = Workspace::new();
    let mut command = std::process::Command::new("sh");
    command
        .arg("-c")
        .arg(format!("ulimit -n {OPEN_FILES} && exec \"$0\" \"$@\""))
        .args([env!("CARGO_BIN_EXE_sitetools"), "serve", &origin.url])
        .current_dir(workspace.path(""));
    let server = Server::start(command).await.ready("/").await;
    let folder = format!("/proc/{}/fd", server.child.id());
    let open_files = || std::fs::read_dir(&folder).unwrap().count();
    let at_rest = open_files();

    gate.set_open(false);
    let client = || {
        Client::builder(TokioExecutor::new())
            .http2_only(true)
            .build_http::<Body>()
    };
    let clients = [client(), client(), client()];
    let streams = clients
        .iter()
        .cycle()
        .take(OPEN_FILES + 50)
        .map(async |client| {
            let response = client.get(server.url.parse().unwrap()).await.unwrap();
            let status = response.status();
            response.into_body().collect().await.unwrap();
            status
        });
    let meanwhile = async {
        gate.holds(100).await;
        assert_eq!(server.get("/_sitetools/health", &[]).await.status, 200);
        gate.set_open(true);
    };
    let (statuses, ()) = tokio::join!(join_all(streams), meanwhile);
    assert!(statuses.iter().all(|status| *status == 200));
    assert_eq!(gate.held.load(SeqCst), 100);
    until("the sockets to close", async || {
        (open_files() < at_rest + 50).then_some(())
    })
    .await;
}

#[tokio::test]
async fn the_log_has_no_value_of_a_query() {
    let workspace = Workspace::new();
    workspace.write("site/index.html", html("Home", "<p>Text</p>"));
    let server = workspace.serve("site").await;
    let arguments = json!({"path": "/reset?token=hunter2&p=hunter2"});
    server.call("read_page", arguments.clone()).await;
    let report = json!({"tool": "open_page", "outcome": "ok", "arguments": arguments});
    let headers = [("content-type", "application/json")];
    server
        .send("POST", "/_sitetools/log", &headers, report.to_string())
        .await;

    let log = until("both calls to be logged", async || {
        let files = walkdir::WalkDir::new(workspace.path(".sitetools")).into_iter();
        let file = files
            .flatten()
            .find(|file| file.file_name() == "calls.jsonl")?;
        let log = std::fs::read_to_string(file.path()).ok()?;
        (log.matches("/reset?token=[redacted]&p=[redacted]").count() == 2).then_some(log)
    })
    .await;
    assert!(!log.contains("hunter2"));
}

#[tokio::test]
async fn markdown_is_cached_as_strictly_as_its_page() {
    let origin = Origin::answering(|path, _| {
        let links = "<a href=/never>a</a> <a href=/briefly>b</a> <a href=/at-the-edge>c</a>";
        let (general, for_cdn) = match path {
            "/" => return page("Home", links),
            "/never" => ("max-age=600", "no-store"),
            "/briefly" => ("max-age=600", "max-age=60"),
            "/at-the-edge" => ("max-age=0, s-maxage=600", "public"),
            _ => return None,
        };
        let headers = [("cache-control", general), ("cdn-cache-control", for_cdn)];
        Some(
            (
                headers,
                Html(html(path, &format!("<p>The text of {path}</p>"))),
            )
                .into_response(),
        )
    })
    .await;
    let workspace = Workspace::new();
    let server = workspace.serve(&origin.url).await;
    for (path, expected) in [
        ("/never.md", "private, no-store"),
        ("/briefly.md", "public, max-age=60"),
        ("/at-the-edge.md", "public, max-age=0, s-maxage=600"),
    ] {
        assert_eq!(
            server.get(path, &[]).await.header("cache-control"),
            expected
        );
    }
    let negotiated = server.get("/never", &AS_MARKDOWN).await;
    assert_eq!(negotiated.header("cache-control"), "private, no-store");
}

#[tokio::test]
async fn no_transform_and_via_are_passed_on_for_the_proxies_in_front() {
    let origin = Origin::answering(|_, _| {
        let text = "<p>Some words.</p>".repeat(200);
        Some(
            (
                [("cache-control", "no-transform")],
                Html(html("Home", &text)),
            )
                .into_response(),
        )
    })
    .await;
    let workspace = Workspace::new();
    let server = workspace.serve(&origin.url).await;
    let request = [("accept-encoding", "gzip"), ("via", "1.1 cdn")];
    let answer = server.get("/through", &request).await;
    assert!(answer.text().contains("/_sitetools/runtime.js"));
    assert_eq!(answer.header("cache-control"), "no-transform");
    assert_eq!(answer.header("via"), "");
    let asked = &origin.requests_for("/through")[0];
    assert_eq!(asked.get_all("via").iter().collect::<Vec<_>>(), ["1.1 cdn"]);
}
