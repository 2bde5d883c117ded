//! Blocking requests to an OpenSearch cluster.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use bytes::Bytes;
use http::{Method, Request, StatusCode, header};
use http_body_util::BodyExt as _;
use percent_encoding::percent_decode_str;
use serde_json::Value;
use url::Url;

use crate::config::IndexConfig;
use crate::index::IndexError;
use crate::site::{self, root_cause};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);

/// How hard to try.
#[derive(Clone, Copy)]
pub(super) struct Patience {
    pub(super) tries: u32,
    first_pause: Duration,
    timeout: Duration,
    outlasts_silence: bool,
}

/// An agent is waiting.
const FOR_READING: Patience = Patience {
    tries: 3,
    first_pause: Duration::from_millis(25),
    timeout: Duration::from_secs(10),
    outlasts_silence: false,
};
/// Giving up costs a whole crawl.
pub(super) const FOR_WRITING: Patience = Patience {
    tries: 8,
    first_pause: Duration::from_millis(250),
    timeout: Duration::from_secs(300),
    outlasts_silence: true,
};

impl Patience {
    pub(super) fn pause_after(self, tries: u32) {
        std::thread::sleep(self.first_pause * 2u32.pow(tries - 1));
    }
}

pub(super) struct Client {
    /// Without credentials, and ending in a slash.
    address: String,
    authorization: Option<String>,
    connection: OnceLock<std::io::Result<site::Client>>,
    runtime: tokio::runtime::Handle,
}

#[derive(Debug)]
pub(super) struct Failure {
    /// `None` if there was no answer.
    pub(super) status: Option<StatusCode>,
    message: String,
}

impl From<Failure> for IndexError {
    fn from(failure: Failure) -> Self {
        Self::Cluster(failure.message)
    }
}

/// The cluster is overloaded or between states, and asks to be tried again.
pub(super) fn is_passing(status: u16) -> bool {
    matches!(status, 429 | 502..=504)
}

impl Client {
    pub(super) fn new(url: &Url, config: &IndexConfig) -> Self {
        let decoded = |part: &str| percent_decode_str(part).decode_utf8_lossy().into_owned();
        let user = config
            .username
            .clone()
            .or_else(|| Some(decoded(url.username())).filter(|user| !user.is_empty()));
        let password = config
            .password
            .clone()
            .or_else(|| url.password().map(decoded))
            .unwrap_or_default();
        Self {
            address: format!(
                "{}{}/",
                url.origin().ascii_serialization(),
                url.path().trim_end_matches('/')
            ),
            authorization: user.map(|user| {
                format!(
                    "Basic {}",
                    BASE64_STANDARD.encode(format!("{user}:{password}"))
                )
            }),
            connection: OnceLock::new(),
            runtime: tokio::runtime::Handle::current(),
        }
    }

    pub(super) fn send(
        &self,
        method: Method,
        path: &str,
        body: Option<&Value>,
    ) -> Result<Value, Failure> {
        self.send_bytes(
            method,
            path,
            body.map(Value::to_string).unwrap_or_default().into(),
            FOR_READING,
        )
    }

    pub(super) fn send_patiently(
        &self,
        method: Method,
        path: &str,
        body: Option<&Value>,
    ) -> Result<Value, Failure> {
        self.send_bytes(
            method,
            path,
            body.map(Value::to_string).unwrap_or_default().into(),
            FOR_WRITING,
        )
    }

    pub(super) fn send_bytes(
        &self,
        method: Method,
        path: &str,
        body: Bytes,
        patience: Patience,
    ) -> Result<Value, Failure> {
        let mut tries = 0;
        loop {
            tries += 1;
            let started = Instant::now();
            let (status, cause) = match self.exchange(&method, path, body.clone(), patience.timeout)
            {
                Ok((status, answer)) if status.is_success() => {
                    match serde_json::from_slice(&answer) {
                        Ok(answer) => return Ok(answer),
                        Err(_) => (
                            Some(status),
                            "did not answer with JSON; check index.url".into(),
                        ),
                    }
                }
                Ok((status, answer)) => (Some(status), refusal(status, &answer)),
                Err(cause) => (
                    None,
                    format!("does not answer: {cause}; start it, or check index.url"),
                ),
            };
            let is_too_late = !patience.outlasts_silence && started.elapsed() >= patience.timeout;
            if tries == patience.tries
                || is_too_late
                || status.is_some_and(|status| !is_passing(status.as_u16()))
            {
                return Err(Failure {
                    status,
                    message: format!("OpenSearch at {} {cause}", self.address),
                });
            }
            patience.pause_after(tries);
        }
    }

    fn exchange(
        &self,
        method: &Method,
        path: &str,
        body: Bytes,
        timeout: Duration,
    ) -> Result<(StatusCode, Bytes), String> {
        let content_type = if path.contains("/_bulk") {
            "application/x-ndjson"
        } else {
            "application/json"
        };
        let mut request = Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.address))
            .header(header::CONTENT_TYPE, content_type);
        if let Some(credentials) = &self.authorization {
            request = request.header(header::AUTHORIZATION, credentials);
        }
        let request = request
            .body(body.into())
            .map_err(|error| error.to_string())?;
        let connect = || site::Client::new(self.address.starts_with("https:"), CONNECT_TIMEOUT);
        let connection = self.connection.get_or_init(connect).as_ref();
        let response = connection
            .map_err(|error| format!("no root certificates ({error})"))?
            .send(request);
        let exchange = async move {
            let (head, body) = response
                .await
                .map_err(|error| root_cause(&error))?
                .into_parts();
            Ok((
                head.status,
                body.collect()
                    .await
                    .map_err(|error| root_cause(&error))?
                    .to_bytes(),
            ))
        };
        // The caller may be leading a crawl inside the runtime, where `block_on` is not allowed.
        let (sender, receiver) = std::sync::mpsc::sync_channel(1);
        let task = self
            .runtime
            .spawn(async move { sender.send(exchange.await) });
        let answer = receiver
            .recv_timeout(timeout)
            .unwrap_or_else(|_| Err(format!("nothing came in {} s", timeout.as_secs())));
        task.abort();
        answer
    }
}

fn refusal(status: StatusCode, answer: &[u8]) -> String {
    let answer: Value = serde_json::from_slice(answer).unwrap_or_default();
    let reason = answer["error"]["root_cause"][0]["reason"]
        .as_str()
        .or(answer["error"]["reason"].as_str());
    let remedy = match status {
        StatusCode::UNAUTHORIZED => "; check index.username and index.password",
        StatusCode::FORBIDDEN => "; give this user rights on the alias and its indices",
        _ => "",
    };
    format!(
        "answered {status}{}{remedy}",
        reason
            .map(|reason| format!(" ({reason})"))
            .unwrap_or_default()
    )
}
