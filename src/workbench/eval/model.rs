//! Asking a model behind an OpenAI-compatible endpoint.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::body::Body;
use http::header::{AUTHORIZATION, CONTENT_TYPE, USER_AGENT};
use http::{HeaderValue, Request, StatusCode};
use serde_json::{Value, json};
use url::Url;

use super::chat::{self, Reply, Tool};
use crate::ingest::retry_after;
use crate::site::{Client, Fetched, root_cause};

pub(crate) const ENDPOINT_VARIABLE: &str = "OPENAI_BASE_URL";
pub(crate) const MODEL_VARIABLE: &str = "SITETOOLS_MODEL";
const KEY_VARIABLE: &str = "OPENAI_API_KEY";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// A local model can take minutes over its first prompt.
const PATIENCE: Duration = Duration::from_secs(300);
const LARGEST_ANSWER: usize = 4 << 20;
const LONGEST_COMPLAINT: usize = 300;

/// No message holds the key.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ModelError {
    /// Every later request would fail too.
    #[error("{0}")]
    Setup(String),
    #[error("{0}")]
    Failed(String),
}

pub(crate) struct Model {
    pub(crate) name: String,
    url: Url,
    key: Option<String>,
    retries: u32,
    client: Client,
    /// From then on a refused connection is an outage, which must not cost the runs so far, and no wrong address.
    has_answered: AtomicBool,
}

impl Model {
    /// There is no default endpoint: the site's text goes only where the owner sends it.
    pub(crate) fn new(
        endpoint: Option<&str>,
        name: Option<&str>,
        retries: u32,
    ) -> Result<Self, ModelError> {
        let (Some(endpoint), Some(name)) = (endpoint, name) else {
            return Err(ModelError::Setup(format!(
                "no model is set: {ENDPOINT_VARIABLE} gives its endpoint (such as https://api.openai.com/v1, or \
                 http://localhost:11434/v1 for Ollama), {MODEL_VARIABLE} its name and {KEY_VARIABLE} any key"
            )));
        };
        let mut url =
            Url::parse(endpoint).ok().filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
                ModelError::Setup(
                    "the model's endpoint is not a full address; write it as http://localhost:11434/v1".into(),
                )
            })?;
        let base = url
            .path()
            .trim_end_matches('/')
            .trim_end_matches("/chat/completions")
            .to_owned();
        url.set_path(&format!("{base}/chat/completions"));
        let client = Client::new(url.scheme() == "https", CONNECT_TIMEOUT).map_err(|error| {
            ModelError::Setup(format!(
                "cannot load this system's root certificates: {error}; install ca-certificates"
            ))
        })?;
        let key = std::env::var(KEY_VARIABLE)
            .ok()
            .map(|key| key.trim().to_owned())
            .filter(|key| !key.is_empty());
        Ok(Self {
            name: name.into(),
            url,
            key,
            retries,
            client,
            has_answered: AtomicBool::new(false),
        })
    }

    /// The model's next turn after `messages`, for someone who is on `page`.
    pub(crate) async fn ask(
        &self,
        page: &str,
        tools: &[Tool],
        messages: &[Value],
    ) -> Result<Reply, ModelError> {
        let body = chat::request(&self.name, page, tools, messages).to_string();
        let mut tried = 0;
        loop {
            let (problem, pause) = match self.post(body.clone()).await? {
                Ok(answer) if answer.status.is_success() => {
                    match chat::reply(&self.read(&answer), tools) {
                        Some(reply) => return Ok(reply),
                        None => (
                            format!(
                                "its answer is no chat completion: {}",
                                self.complaint(&answer)
                            ),
                            None,
                        ),
                    }
                }
                Ok(answer) => (self.passing_trouble(&answer)?, retry_after(&answer.headers)),
                Err(problem) => (problem, None),
            };
            if tried == self.retries {
                return Err(ModelError::Failed(format!(
                    "{} failed after {tried} retries; {problem}",
                    self.place()
                )));
            }
            let pause = pause
                .unwrap_or(FIRST_PAUSE * (1 << tried.min(8)))
                .min(LONGEST_PAUSE);
            tracing::warn!(
                "asking the model again in {pause:?}; {}",
                problem.escape_debug()
            );
            tokio::time::sleep(pause).await;
            tried += 1;
        }
    }

    /// The inner error is worth another try.
    async fn post(&self, body: String) -> Result<Result<Fetched, String>, ModelError> {
        let mut request = Request::post(self.url.as_str())
            .header(CONTENT_TYPE, "application/json")
            .header(USER_AGENT, concat!("sitetools/", env!("CARGO_PKG_VERSION")));
        if let Some(key) = &self.key {
            let mut value = HeaderValue::try_from(format!("Bearer {key}")).map_err(|_| {
                ModelError::Setup(format!(
                    "{KEY_VARIABLE} holds a line break or a control character"
                ))
            })?;
            value.set_sensitive(true);
            request = request.header(AUTHORIZATION, value);
        }
        let request = request
            .body(Body::from(body))
            .map_err(|error| ModelError::Setup(error.to_string()))?;
        let exchange = async {
            match self.client.send(request).await {
                Ok(response) => {
                    self.has_answered.store(true, Ordering::Relaxed);
                    Ok(Fetched::read(response.map(Body::new), LARGEST_ANSWER)
                        .await
                        .map_err(|error| error.to_string()))
                }
                Err(error) if error.is_connect() && !self.has_answered.load(Ordering::Relaxed) => {
                    Err(ModelError::Setup(format!(
                        "cannot reach {}: {}; start the model's server, or check its address",
                        self.place(),
                        root_cause(&error)
                    )))
                }
                Err(error) => Ok(Err(root_cause(&error))),
            }
        };
        tokio::time::timeout(PATIENCE, exchange)
            .await
            .unwrap_or_else(|_| Ok(Err(format!("no answer came in {PATIENCE:?}"))))
    }

    /// Describes a refusal that may pass. Any other is an error.
    fn passing_trouble(&self, answer: &Fetched) -> Result<String, ModelError> {
        let problem = format!("it answered {}: {}", answer.status, self.complaint(answer));
        let refused = format!("{} refused; {problem}", self.place());
        match answer.status {
            StatusCode::TOO_MANY_REQUESTS | StatusCode::REQUEST_TIMEOUT => Ok(problem),
            status if status.is_server_error() => Ok(problem),
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => Err(ModelError::Setup(format!(
                "{refused}; check {KEY_VARIABLE}"
            ))),
            status if status == StatusCode::NOT_FOUND || status.is_redirection() => {
                Err(ModelError::Setup(format!(
                    "{refused}; check the model's name, and that the endpoint ends as /v1 does"
                )))
            }
            _ => Err(ModelError::Failed(refused)),
        }
    }

    /// Some endpoints repeat the key that they refuse.
    fn without_key(&self, text: String) -> String {
        self.key
            .iter()
            .fold(text, |text, key| text.replace(key, "[key]"))
    }

    fn read(&self, answer: &Fetched) -> Value {
        serde_json::from_slice(&answer.body)
            .unwrap_or_else(|_| json!(String::from_utf8_lossy(&answer.body)))
    }

    fn complaint(&self, answer: &Fetched) -> String {
        let body = self.read(answer);
        let message = [
            &body["error"]["message"],
            &body[0]["error"]["message"],
            &body,
        ]
        .into_iter()
        .find_map(Value::as_str);
        let message = self.without_key(message.map_or_else(|| body.to_string(), String::from));
        message
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .chars()
            .take(LONGEST_COMPLAINT)
            .collect()
    }

    /// Without the parts of an address that can hold a secret.
    fn place(&self) -> String {
        format!(
            "the model at {}{}",
            self.url.origin().ascii_serialization(),
            self.url.path()
        )
    }
}
