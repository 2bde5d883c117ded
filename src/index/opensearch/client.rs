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

/// How often and how long a request is tried.
#[derive(Clone, Copy)]
pub(super) struct RetryPolicy {
    pub(super) tries: u32,
    first_pause: Duration,
    timeout: Duration,
    retries_timeouts: bool,
}

/// Gives up soon, because an agent is waiting.
const FOR_READING: RetryPolicy = RetryPolicy {
    tries: 3,
    first_pause: Duration::from_millis(25),
    timeout: Duration::from_secs(10),
    retries_timeouts: false,
};
/// Keeps trying, because giving up costs a whole crawl.
pub(super) const FOR_WRITING: RetryPolicy = RetryPolicy {
    tries: 8,
    first_pause: Duration::from_millis(250),
    timeout: Duration::from_secs(300),
    retries_timeouts: true,
};

impl RetryPolicy {
    /// Sleeps twice as long after each try.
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
pub(super) fn is_temporary(status: u16) -> bool {
    matches!(status, 429 | 502..=504)
}

impl Client {
    pub(super) fn new(url: &Url, config: &IndexConfig) -> Self {
        let origin = url.origin().ascii_serialization();
        Self {
            address: format!("{origin}{}/", url.path().trim_end_matches('/')),
            authorization: authorization(url, config),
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
        self.send_bytes(method, path, json_bytes(body), FOR_READING)
    }

    pub(super) fn send_patiently(
        &self,
        method: Method,
        path: &str,
        body: Option<&Value>,
    ) -> Result<Value, Failure> {
        self.send_bytes(method, path, json_bytes(body), FOR_WRITING)
    }

    pub(super) fn send_bytes(
        &self,
        method: Method,
        path: &str,
        body: Bytes,
        policy: RetryPolicy,
    ) -> Result<Value, Failure> {
        let mut tries = 0;
        loop {
            tries += 1;
            let started = Instant::now();
            let failure = match self.try_once(&method, path, body.clone(), policy.timeout) {
                Ok(answer) => return Ok(answer),
                Err(failure) => failure,
            };
            let is_too_late = !policy.retries_timeouts && started.elapsed() >= policy.timeout;
            let is_lasting = failure
                .status
                .is_some_and(|status| !is_temporary(status.as_u16()));
            if tries == policy.tries || is_too_late || is_lasting {
                return Err(failure);
            }
            policy.pause_after(tries);
        }
    }

    fn try_once(
        &self,
        method: &Method,
        path: &str,
        body: Bytes,
        timeout: Duration,
    ) -> Result<Value, Failure> {
        let (status, answer) = self
            .exchange(method, path, body, timeout)
            .map_err(|cause| {
                let problem = format!("does not answer: {cause}; start it, or check index.url");
                self.failure(None, &problem)
            })?;
        if !status.is_success() {
            return Err(self.failure(Some(status), &refusal(status, &answer)));
        }
        serde_json::from_slice(&answer)
            .map_err(|_| self.failure(Some(status), "did not answer with JSON; check index.url"))
    }

    fn failure(&self, status: Option<StatusCode>, problem: &str) -> Failure {
        Failure {
            status,
            message: format!("OpenSearch at {} {problem}", self.address),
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
        let connection = match self.connection.get_or_init(connect) {
            Ok(connection) => connection,
            Err(error) => return Err(format!("no root certificates ({error})")),
        };
        let response = connection.send(request);
        let exchange = async move {
            let response = response.await.map_err(|error| root_cause(&error))?;
            let (head, body) = response.into_parts();
            let body = body.collect().await.map_err(|error| root_cause(&error))?;
            Ok((head.status, body.to_bytes()))
        };
        // Wait on a channel: the caller may be leading a crawl inside the runtime, where
        // `block_on` is not allowed.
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

/// The `Authorization` header. The user and the password each come from the configuration, or
/// else from the address.
fn authorization(url: &Url, config: &IndexConfig) -> Option<String> {
    let decoded = |part: &str| percent_decode_str(part).decode_utf8_lossy().into_owned();
    let user = match &config.username {
        Some(user) => user.clone(),
        None if url.username().is_empty() => return None,
        None => decoded(url.username()),
    };
    let password = match &config.password {
        Some(password) => password.clone(),
        None => decoded(url.password().unwrap_or_default()),
    };
    let credentials = BASE64_STANDARD.encode(format!("{user}:{password}"));
    Some(format!("Basic {credentials}"))
}

fn json_bytes(body: Option<&Value>) -> Bytes {
    body.map(Value::to_string).unwrap_or_default().into()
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
    match reason {
        Some(reason) => format!("answered {status} ({reason}){remedy}"),
        None => format!("answered {status}{remedy}"),
    }
}
