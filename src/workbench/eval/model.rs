//! Asking a model behind an OpenAI-compatible endpoint.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::body::Body;
use http::header::{AUTHORIZATION, CONTENT_TYPE, USER_AGENT};
use http::{HeaderValue, Request, StatusCode};
use serde::Serialize;
use serde_json::{Map, Value, json};
use url::Url;

use super::chat::{self, OfferedTool, Reply};
use super::gemini;
use crate::site::{Client, Fetched, api, retry_after, root_cause};

pub(crate) const ENDPOINT_VARIABLE: &str = "OPENAI_BASE_URL";
pub(crate) const MODEL_VARIABLE: &str = "SITETOOLS_MODEL";
pub(crate) const PARAMETERS_VARIABLE: &str = "SITETOOLS_MODEL_PARAMETERS";
const KEY_VARIABLE: &str = "OPENAI_API_KEY";
/// The owner's parameters may not replace the question, or change the form of the answer.
const RESERVED_PARAMETERS: [&str; 4] = ["model", "messages", "tools", "stream"];
const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
const FIRST_PAUSE: Duration = Duration::from_millis(500);
/// Far more than it takes to reach the longest pause. It only prevents an overflow.
const MOST_DOUBLINGS: u32 = 8;
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// A local model can take minutes over its first prompt.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(300);
const LARGEST_ANSWER: usize = 4 << 20;

/// No message holds the key.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ModelError {
    /// Every later request would fail too.
    #[error("{0}")]
    Setup(String),
    #[error("{0}")]
    Failed(String),
}

/// A pause that is about to begin.
#[derive(Serialize)]
pub(crate) struct Retry {
    problem: String,
    seconds: f64,
    /// Of the retry that follows, from 1 to `most`.
    number: u32,
    most: u32,
}

/// How one request to the endpoint ended, short of a [`ModelError`].
enum Attempt {
    Replied(Reply),
    /// The endpoint wants a signature on each earlier call.
    Unsigned,
    /// The problem may pass. The endpoint may have said how long to `pause` before the next try.
    Retry {
        problem: String,
        pause: Option<Duration>,
    },
}

impl Attempt {
    fn retry(problem: String) -> Self {
        Self::Retry {
            problem,
            pause: None,
        }
    }
}

pub(crate) struct Model {
    pub(crate) name: String,
    url: Url,
    key: Option<String>,
    retries: u32,
    parameters: Map<String, Value>,
    client: Client,
    /// Once it has, a refused connection is retried as an outage. Before that it means a wrong
    /// address, which ends the command.
    has_answered: AtomicBool,
    /// Sign calls only once the endpoint has asked for it: others may refuse the unknown key.
    wants_signatures: AtomicBool,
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
                "no model is set: {ENDPOINT_VARIABLE} gives its endpoint (such as \
                 https://api.openai.com/v1, or http://localhost:11434/v1 for Ollama), \
                 {MODEL_VARIABLE} its name and {KEY_VARIABLE} any key"
            )));
        };
        let url = completions_url(endpoint)?;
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
            parameters: Map::new(),
            client,
            has_answered: AtomicBool::new(false),
            wants_signatures: AtomicBool::new(false),
        })
    }

    /// Adds the members of a JSON object to every request.
    pub(crate) fn with_parameters(mut self, written: Option<&str>) -> Result<Self, ModelError> {
        let Some(written) = written.filter(|written| !written.trim().is_empty()) else {
            return Ok(self);
        };
        let subject = format!("the model's parameters (--parameters or {PARAMETERS_VARIABLE})");
        let Ok(Value::Object(parameters)) = serde_json::from_str(written) else {
            return Err(ModelError::Setup(format!(
                r#"{subject} are no JSON object; write them as {{"temperature": 0}}"#
            )));
        };
        let reserved = RESERVED_PARAMETERS
            .iter()
            .find(|name| parameters.contains_key(**name));
        if let Some(name) = reserved {
            return Err(ModelError::Setup(format!(
                "{subject} cannot set `{name}`; leave it out"
            )));
        }
        self.parameters = parameters;
        Ok(self)
    }

    /// The model's next turn after `messages`, for someone who is on `page`.
    pub(crate) async fn ask(
        &self,
        page: &str,
        tools: &[OfferedTool],
        messages: &[Value],
        on_retry: impl Fn(&Retry),
    ) -> Result<Reply, ModelError> {
        let mut body = chat::request(&self.name, page, tools, messages);
        for (name, value) in &self.parameters {
            body[name] = value.clone();
        }
        let mut tried = 0;
        loop {
            if self.wants_signatures.load(Ordering::Relaxed) {
                gemini::sign_scripted_calls(&mut body);
            }
            let (problem, asked_pause) = match self.attempt(body.to_string(), tools).await? {
                Attempt::Replied(reply) => return Ok(reply),
                Attempt::Unsigned => {
                    self.wants_signatures.store(true, Ordering::Relaxed);
                    continue;
                }
                Attempt::Retry { problem, pause } => (problem, pause),
            };
            if tried == self.retries {
                return Err(ModelError::Failed(format!(
                    "{} failed after {tried} retries; {problem}",
                    self.place()
                )));
            }
            let backoff = FIRST_PAUSE * 2_u32.pow(tried.min(MOST_DOUBLINGS));
            let pause = asked_pause.unwrap_or(backoff).min(LONGEST_PAUSE);
            tracing::warn!(
                "asking the model again in {pause:?}; {}",
                problem.escape_debug()
            );
            tried += 1;
            on_retry(&Retry {
                problem,
                seconds: pause.as_secs_f64(),
                number: tried,
                most: self.retries,
            });
            tokio::time::sleep(pause).await;
        }
    }

    async fn attempt(&self, body: String, tools: &[OfferedTool]) -> Result<Attempt, ModelError> {
        let exchange = self.exchange(self.request(body)?, tools);
        match tokio::time::timeout(ANSWER_TIMEOUT, exchange).await {
            Ok(attempt) => attempt,
            Err(_) => Ok(Attempt::retry(format!(
                "no answer came in {ANSWER_TIMEOUT:?}"
            ))),
        }
    }

    fn request(&self, body: String) -> Result<Request<Body>, ModelError> {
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
        request
            .body(Body::from(body))
            .map_err(|error| ModelError::Setup(error.to_string()))
    }

    async fn exchange(
        &self,
        request: Request<Body>,
        tools: &[OfferedTool],
    ) -> Result<Attempt, ModelError> {
        let response = match self.client.send(request).await {
            Ok(response) => response,
            Err(error) if error.is_connect() && !self.has_answered.load(Ordering::Relaxed) => {
                return Err(ModelError::Setup(format!(
                    "cannot reach {}: {}; start the model's server, or check its address",
                    self.place(),
                    root_cause(&error)
                )));
            }
            Err(error) => return Ok(Attempt::retry(root_cause(&error))),
        };
        self.has_answered.store(true, Ordering::Relaxed);
        let answer = match Fetched::read(response.map(Body::new), LARGEST_ANSWER).await {
            Ok(answer) => answer,
            Err(error) => return Ok(Attempt::retry(error.to_string())),
        };
        if !answer.status.is_success() {
            return self.judge_refusal(&answer);
        }
        match chat::reply(&json_or_text(&answer), tools) {
            Some(reply) => Ok(Attempt::Replied(reply)),
            None => {
                let complaint = self.complaint(&answer);
                Ok(Attempt::retry(format!(
                    "its answer is no chat completion: {complaint}"
                )))
            }
        }
    }

    /// A busy or failing endpoint is tried again. Any other refusal is an error.
    fn judge_refusal(&self, answer: &Fetched) -> Result<Attempt, ModelError> {
        let status = answer.status;
        let body = json_or_text(answer);
        let problem = format!("it answered {status}: {}", self.complaint(answer));
        let is_busy = matches!(
            status,
            StatusCode::TOO_MANY_REQUESTS | StatusCode::REQUEST_TIMEOUT
        );
        if is_busy || status.is_server_error() {
            let pause = retry_after(&answer.headers).or_else(|| gemini::retry_delay(&body));
            return Ok(Attempt::Retry { problem, pause });
        }
        if gemini::misses_signature(&body) && !self.wants_signatures.load(Ordering::Relaxed) {
            return Ok(Attempt::Unsigned);
        }
        let refused = format!("{} refused; {problem}", self.place());
        let is_unauthorized = matches!(status, StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN);
        if is_unauthorized || gemini::refuses_key(&body) {
            return Err(ModelError::Setup(format!(
                "{refused}; check {KEY_VARIABLE}"
            )));
        }
        if status == StatusCode::NOT_FOUND || status.is_redirection() {
            return Err(ModelError::Setup(format!(
                "{refused}; check the model's name, and that the endpoint ends as /v1 does"
            )));
        }
        Err(ModelError::Failed(refused))
    }

    fn complaint(&self, answer: &Fetched) -> String {
        api::complaint(answer, self.key.as_deref())
    }

    fn place(&self) -> String {
        format!("the model at {}", api::place(&self.url))
    }
}

fn completions_url(endpoint: &str) -> Result<Url, ModelError> {
    match Url::parse(endpoint) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => {
            Ok(api::route_url(url, "/chat/completions"))
        }
        _ => Err(ModelError::Setup(
            "the model's endpoint is not a full address; write it as http://localhost:11434/v1"
                .into(),
        )),
    }
}

fn json_or_text(answer: &Fetched) -> Value {
    serde_json::from_slice(&answer.body)
        .unwrap_or_else(|_| json!(String::from_utf8_lossy(&answer.body)))
}
