//! Runs the binary on sites that a test describes.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::extract::Request;
use axum::response::{Html, IntoResponse, Response};
use http::{HeaderMap, StatusCode};
use http_body_util::BodyExt;
use hyper_util::client::legacy::Client;
use hyper_util::rt::TokioExecutor;
use serde_json::{Value, json};

pub(crate) fn html(title: &str, body: &str) -> String {
    html_with(title, "", body)
}

pub(crate) fn html_with(title: &str, head: &str, body: &str) -> String {
    format!(
        "<!doctype html><html lang=\"en\"><head><meta charset=\"utf-8\"><title>{title}</title>{head}</head>\
         <body><main><h1>{title}</h1>{body}</main></body></html>"
    )
}

pub(crate) fn json_ld(data: &Value) -> String {
    format!("<script type=\"application/ld+json\">{data}</script>")
}

pub(crate) fn links(targets: &[impl AsRef<str>]) -> String {
    let link = |target: &str| format!("<a href=\"{target}\">link</a> ");
    targets.iter().map(|target| link(target.as_ref())).collect()
}

/// A sitemap that names the site's public host.
pub(crate) fn urlset(pages: &[impl AsRef<str>]) -> String {
    let entry =
        |path: &str| format!("<url><loc><![CDATA[https://jobs.example{path}]]></loc></url>");
    let entries: String = pages.iter().map(|path| entry(path.as_ref())).collect();
    format!("<urlset>{entries}</urlset>")
}

/// The `path` of each item of a result.
pub(crate) fn paths(result: &Value) -> Vec<&str> {
    let items = result["items"]
        .as_array()
        .unwrap_or_else(|| panic!("no items in {result}"));
    items
        .iter()
        .map(|item| item["path"].as_str().unwrap())
        .collect()
}

/// Asks `probe` until it gives something, for a state that announces itself by no event.
pub(crate) async fn until<T>(what: &str, mut probe: impl AsyncFnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(300);
    loop {
        if let Some(found) = probe().await {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

/// The folder that the binary runs in. Pages usually go under `site/`.
pub(crate) struct Workspace(tempfile::TempDir);

pub(crate) struct Finished {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Finished {
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|_| panic!("not JSON: {}{}", self.stdout, self.stderr))
    }
}

impl Workspace {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub(crate) fn config(&self, text: &str) -> &Self {
        self.write("sitetools.toml", text)
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sitetools"));
        command
            .args(arguments)
            .current_dir(self.0.path())
            .stdin(Stdio::null());
        command
    }

    pub(crate) async fn run(&self, arguments: &[&str]) -> Finished {
        let output = tokio::process::Command::from(self.command(arguments))
            .kill_on_drop(true)
            .output()
            .await
            .unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Finished {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// `serve SITE`, once its index is ready.
    pub(crate) async fn serve(&self, site: &str) -> Server {
        self.start(&["serve", site]).await.ready("/").await
    }

    /// A command that listens, as soon as it does.
    pub(crate) async fn start(&self, arguments: &[&str]) -> Server {
        Server::start(self.command(arguments)).await
    }
}

/// Killed when it is dropped.
pub(crate) struct Server {
    pub(crate) url: String,
    pub(crate) child: Child,
    log: tempfile::NamedTempFile,
}

pub(crate) struct Answer {
    pub(crate) status: StatusCode,
    pub(crate) headers: HeaderMap,
    pub(crate) body: Vec<u8>,
}

impl Answer {
    pub(crate) async fn of(request: Request) -> Self {
        let client = Client::builder(TokioExecutor::new()).build_http();
        let (head, body) = client.request(request).await.unwrap().into_parts();
        Self {
            status: head.status,
            headers: head.headers,
            body: body.collect().await.unwrap().to_bytes().into(),
        }
    }

    pub(crate) fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into()
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_slice(&self.body)
            .unwrap_or_else(|_| panic!("not JSON: {} {}", self.status, self.text()))
    }

    pub(crate) fn header(&self, name: &str) -> &str {
        self.headers
            .get(name)
            .map_or("", |value| value.to_str().unwrap())
    }
}

impl Server {
    /// Runs `command` on a free port, and returns as soon as it listens.
    pub(crate) async fn start(mut command: Command) -> Self {
        let log = tempfile::NamedTempFile::new().unwrap();
        let output = || fs::File::options().append(true).open(log.path()).unwrap();
        let child = command
            .args(["--listen", "127.0.0.1:0"])
            .stdout(output())
            .stderr(output())
            .spawn();
        let mut server = Self {
            url: String::new(),
            child: child.unwrap(),
            log,
        };
        let address =
            regex::Regex::new(r"(?m)^[A-Z].*?(http://127\.0\.0\.1:[0-9]+)[^0-9]").unwrap();
        server.url = until("sitetools to listen", async || {
            assert!(
                server.child.try_wait().unwrap().is_none(),
                "sitetools exited: {}",
                server.log()
            );
            let log = server.log();
            let printed = address.captures_iter(&log).map(|found| found[1].to_owned());
            printed
                .into_iter()
                .find(|url| command.get_args().all(|argument| argument != url.as_str()))
        })
        .await;
        server
    }

    pub(crate) async fn ready(self, base_path: &str) -> Self {
        let route = format!("{base_path}_sitetools/ready");
        until("the index", async || {
            self.get(&route, &[])
                .await
                .status
                .is_success()
                .then_some(())
        })
        .await;
        self
    }

    /// All that it has printed, on both streams.
    pub(crate) fn log(&self) -> String {
        fs::read_to_string(self.log.path()).unwrap()
    }

    /// Sends it a signal, such as `HUP`.
    pub(crate) async fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        let mut shell = tokio::process::Command::new("sh");
        assert!(shell.args(["-c", &kill]).status().await.unwrap().success());
    }

    /// How many pages a search finds.
    pub(crate) async fn hits(&self, query: &str) -> Value {
        let found = self.call("search_site", json!({"query": query})).await;
        found["total"].clone()
    }

    /// Waits until a search finds `count` pages.
    pub(crate) async fn until_hits(&self, query: &str, count: usize) {
        until(&format!("{count} hits for {query}"), async || {
            (self.hits(query).await == count).then_some(())
        })
        .await;
    }

    pub(crate) async fn send(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: impl Into<Body>,
    ) -> Answer {
        let request = Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url));
        let request = headers.iter().fold(request, |request, (name, value)| {
            request.header(*name, *value)
        });
        Answer::of(request.body(body.into()).unwrap()).await
    }

    pub(crate) async fn get(&self, path: &str, headers: &[(&str, &str)]) -> Answer {
        self.send("GET", path, headers, ()).await
    }

    /// `tool` may carry the tab's query, as in `current_job?page=/jobs/1`.
    pub(crate) async fn call(&self, tool: &str, arguments: Value) -> Value {
        let route = format!("/_sitetools/tools/{tool}");
        let answer = self
            .send(
                "POST",
                &route,
                &[("content-type", "application/json")],
                arguments.to_string(),
            )
            .await;
        assert_eq!(
            answer.status.is_success(),
            answer.json()["isError"].is_null(),
            "{}",
            answer.text()
        );
        answer.json()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A site on loopback, which remembers what it was asked.
pub(crate) struct Origin {
    pub(crate) url: String,
    requests: Arc<Mutex<Vec<(String, HeaderMap)>>>,
    _task: tokio_util::task::AbortOnDropHandle<std::io::Result<()>>,
}

impl Origin {
    pub(crate) async fn start(router: axum::Router) -> Self {
        let requests = Arc::new(Mutex::new(Vec::new()));
        let seen = requests.clone();
        let remember = move |request: Request| {
            seen.lock()
                .unwrap()
                .push((request.uri().to_string(), request.headers().clone()));
            async { request }
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let task = tokio::spawn(
            axum::serve(
                listener,
                router.layer(axum::middleware::map_request(remember)),
            )
            .into_future(),
        );
        Self {
            url,
            requests,
            _task: tokio_util::task::AbortOnDropHandle::new(task),
        }
    }

    /// Answers by path and query; `None` is a 404.
    pub(crate) async fn answering(
        answer: impl Fn(&str, &HeaderMap) -> Option<Response> + Clone + Send + Sync + 'static,
    ) -> Self {
        let handler = move |request: Request| {
            std::future::ready(
                answer(&request.uri().to_string(), request.headers()).ok_or(StatusCode::NOT_FOUND),
            )
        };
        Self::start(axum::Router::new().fallback(handler)).await
    }

    /// The path and query of each request since the last call of this.
    pub(crate) fn take_requests(&self) -> Vec<String> {
        let requests = std::mem::take(&mut *self.requests.lock().unwrap());
        requests.into_iter().map(|(path, _)| path).collect()
    }

    /// The headers of each request for `path`.
    pub(crate) fn requests_for(&self, path: &str) -> Vec<HeaderMap> {
        let requests = self.requests.lock().unwrap();
        requests
            .iter()
            .filter(|(asked, _)| asked == path)
            .map(|(_, headers)| headers.clone())
            .collect()
    }
}

/// A page for [`Origin::answering`].
pub(crate) fn page(title: &str, body: &str) -> Option<Response> {
    Some(Html(html(title, body)).into_response())
}
