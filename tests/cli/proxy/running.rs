//! What proxy tests need beyond `support`: streamed requests, signals and the log.

use std::path::PathBuf;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use bytes::Bytes;
use http::{HeaderMap, Request, Response};
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper_util::client::legacy::Client;
use hyper_util::rt::TokioExecutor;
use serde_json::Value;
use tokio::net::TcpListener;

use crate::support::{Server, Workspace, until};

pub(super) const TAG: &str = r#"<script src="/_sitetools/runtime.js" defer></script>"#;

/// Fails a test that would otherwise hang.
pub(super) async fn in_time<T>(work: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(60), work)
        .await
        .expect("gave up waiting")
}

pub(super) fn page(title: &str, text: &str) -> String {
    format!(
        "<!doctype html><html><head><title>{title}</title></head>\
         <body><main><p>{text}</p></main></body></html>"
    )
}

pub(super) fn folder(files: &[(&str, &str)]) -> Workspace {
    let folder = Workspace::new();
    for (path, text) in files {
        folder.write(path, text);
    }
    folder
}

/// Serves `routes` on loopback until the test ends, and gives the address.
pub(super) async fn origin(routes: Router) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(async { axum::serve(listener, routes).await });
    address
}

pub(super) struct Sitetools {
    /// As `127.0.0.1:port`.
    pub(super) host: String,
    pub(super) config_file: PathBuf,
    pub(super) server: Server,
    _workspace: Workspace,
}

pub(super) struct Reply {
    pub(super) status: u16,
    pub(super) headers: HeaderMap,
    pub(super) body: Bytes,
}

impl Sitetools {
    /// `serve SITE` with the text of a configuration file.
    pub(super) async fn serve(site: impl AsRef<std::ffi::OsStr>, config: &str) -> Self {
        Self::start(
            folder(&[("sitetools.toml", config)]),
            &["serve", site.as_ref().to_str().unwrap()],
        )
        .await
    }

    pub(super) async fn start(workspace: Workspace, arguments: &[&str]) -> Self {
        let server = workspace.start(arguments).await;
        let host = server.url.trim_start_matches("http://").into();
        Self {
            host,
            config_file: workspace.path("sitetools.toml"),
            server,
            _workspace: workspace,
        }
    }

    pub(super) async fn ready(self) -> Self {
        Self {
            server: self.server.ready("/").await,
            ..self
        }
    }

    /// Waits until `text` is printed, and gives the rest of that line.
    pub(super) async fn wait_for_log(&self, text: &str) -> String {
        until(text, async || {
            let log = self.server.log();
            let (_, after) = log.split_once(text)?;
            let (rest_of_line, _) = after.split_once('\n')?;
            Some(rest_of_line.into())
        })
        .await
    }

    pub(super) async fn signal(&self, name: &str) {
        self.server.signal(name).await;
    }

    pub(super) fn request(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: Body,
    ) -> Request<Body> {
        let mut request = Request::builder()
            .method(method)
            .uri(format!("http://{}{path}", self.host));
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        request.body(body).unwrap()
    }

    /// Gives the response as soon as its headers are there.
    pub(super) async fn open(&self, request: Request<Body>) -> Response<Incoming> {
        let is_http2 = request.version() == http::Version::HTTP_2;
        let client = Client::builder(TokioExecutor::new())
            .http2_only(is_http2)
            .build_http();
        in_time(client.request(request)).await.unwrap()
    }

    pub(super) async fn send(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: impl Into<Body>,
    ) -> Reply {
        let request = self.request(method, path, headers, body.into());
        Reply::of(self.open(request).await).await
    }

    pub(super) async fn get(&self, path: &str, headers: &[(&str, &str)]) -> Reply {
        self.send("GET", path, headers, ()).await
    }

    pub(super) async fn call(&self, tool: &str, arguments: Value) -> Reply {
        let headers = [("content-type", "application/json")];
        self.send(
            "POST",
            &format!("/_sitetools/tools/{tool}"),
            &headers,
            arguments.to_string(),
        )
        .await
    }
}

impl Reply {
    pub(super) async fn of(response: Response<Incoming>) -> Self {
        let (parts, body) = response.into_parts();
        let body = in_time(body.collect()).await.unwrap().to_bytes();
        Self {
            status: parts.status.as_u16(),
            headers: parts.headers,
            body,
        }
    }

    /// Empty if there is no such header.
    pub(super) fn header(&self, name: &str) -> &str {
        self.headers
            .get(name)
            .map_or("", |value| value.to_str().unwrap())
    }

    pub(super) fn text(&self) -> &str {
        str::from_utf8(&self.body).unwrap()
    }

    pub(super) fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_else(|_| panic!("not JSON: {}", self.text()))
    }
}
