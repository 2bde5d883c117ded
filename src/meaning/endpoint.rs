//! One request to an OpenAI-compatible `/embeddings` endpoint, and what its failure means.

use std::sync::OnceLock;
use std::time::Duration;

use axum::body::Body;
use http::{Request, StatusCode, header};
use serde::Deserialize;
use serde_json::json;
use url::Url;

use crate::config::EmbeddingsConfig;
use crate::index::vectors::Vector;
use crate::site::{Client, Fetched, api, retry_after, root_cause};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const LARGEST_ANSWER: usize = 32 << 20;
/// Neither back end takes more.
const MOST_DIMENSIONS: usize = 16_000;

pub(super) struct Endpoint {
    url: Url,
    model: String,
    key: Option<String>,
    client: OnceLock<std::io::Result<Client>>,
}

#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub(crate) struct Failure {
    pub(super) kind: Fault,
    message: String,
}

impl Failure {
    pub(super) fn asked_pause(&self) -> Duration {
        match self.kind {
            Fault::Busy(asked) => asked.unwrap_or_default(),
            Fault::Refused | Fault::Failed | Fault::TimedOut | Fault::Unusable => Duration::ZERO,
        }
    }

    /// For the answer to a text that any endpoint takes, so that a refusal is not about the text.
    pub(super) fn of_any_text(mut self) -> Self {
        if self.kind == Fault::Refused {
            self.kind = Fault::Unusable;
        }
        self
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Fault {
    /// It asks to be tried again, perhaps after this long.
    Busy(Option<Duration>),
    /// It will not take these texts, but may take fewer or shorter ones.
    Refused,
    /// An error or a wrong answer, which the texts may have caused or not.
    Failed,
    TimedOut,
    /// No other texts would fare better.
    Unusable,
}

#[derive(Deserialize)]
struct Answer {
    data: Vec<Embedding>,
}

#[derive(Deserialize)]
struct Embedding {
    /// The text's position in the request. Some servers leave it out, and keep the order.
    index: Option<usize>,
    embedding: Vec<f32>,
}

impl Endpoint {
    pub(super) fn new(base: &Url, config: &EmbeddingsConfig) -> Self {
        Self {
            url: api::route_url(base.clone(), "/embeddings"),
            model: config.model.clone(),
            key: config.key.clone(),
            client: OnceLock::new(),
        }
    }

    /// A vector for each text, in their order.
    pub(super) async fn embed(
        &self,
        texts: &[&str],
        timeout: Duration,
    ) -> Result<Vec<Vector>, Failure> {
        let Ok(answer) = tokio::time::timeout(timeout, self.exchange(texts)).await else {
            return Err(self.too_slow(timeout));
        };
        let answer = answer?;
        if !answer.status.is_success() {
            return Err(self.refusal(&answer));
        }
        vectors_in(&answer.body, texts.len()).map_err(|problem| {
            let problem = format!("gave an answer that {problem}; check search.embeddings.url");
            self.failure(Fault::Failed, &problem)
        })
    }

    pub(super) async fn embed_one(&self, text: &str, timeout: Duration) -> Result<Vector, Failure> {
        Ok(self.embed(&[text], timeout).await?.remove(0))
    }

    pub(super) fn too_slow(&self, timeout: Duration) -> Failure {
        self.failure(Fault::TimedOut, &format!("did not answer in {timeout:?}"))
    }

    async fn exchange(&self, texts: &[&str]) -> Result<Fetched, Failure> {
        let connect = || Client::new(self.url.scheme() == "https", CONNECT_TIMEOUT);
        let client = self.client.get_or_init(connect).as_ref().map_err(|error| {
            self.failure(
                Fault::Unusable,
                &format!("needs root certificates ({error})"),
            )
        })?;
        let mut request =
            Request::post(self.url.as_str()).header(header::CONTENT_TYPE, "application/json");
        if let Some(key) = &self.key {
            request = request.header(header::AUTHORIZATION, format!("Bearer {key}"));
        }
        let body = json!({"model": self.model, "input": texts}).to_string();
        let request = request
            .body(Body::from(body))
            .map_err(|error| self.failure(Fault::Unusable, &format!("cannot be asked: {error}")))?;
        let response = client.send(request).await.map_err(|error| {
            let cause = root_cause(&error);
            if error.is_connect() {
                let problem =
                    format!("cannot be reached: {cause}; start it, or check search.embeddings.url");
                return self.failure(Fault::Unusable, &problem);
            }
            self.failure(Fault::Failed, &format!("hung up: {cause}"))
        })?;
        Fetched::read(response.map(Body::new), LARGEST_ANSWER)
            .await
            .map_err(|error| self.failure(Fault::Failed, &format!("cannot be read: {error}")))
    }

    fn refusal(&self, answer: &Fetched) -> Failure {
        let status = answer.status;
        let kind = match status.as_u16() {
            429 | 503 => Fault::Busy(retry_after(&answer.headers)),
            400 | 413 | 422 => Fault::Refused,
            408 | 504 => Fault::TimedOut,
            // Some servers answer 500 to a text that is too long.
            500.. => Fault::Failed,
            _ => Fault::Unusable,
        };
        let remedy = match status {
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
                "; check SITETOOLS_SEARCH__EMBEDDINGS__KEY"
            }
            _ if matches!(kind, Fault::Refused | Fault::Unusable) => {
                "; check search.embeddings.model, and that the url ends as /v1 does"
            }
            _ => "",
        };
        let said = api::complaint(answer, self.key.as_deref());
        self.failure(kind, &format!("answered {status} ({said}){remedy}"))
    }

    fn failure(&self, kind: Fault, problem: &str) -> Failure {
        let place = api::place(&self.url);
        Failure {
            kind,
            message: format!("the embeddings endpoint {place} {problem}"),
        }
    }
}

/// The error completes "an answer that".
fn vectors_in(body: &[u8], texts: usize) -> Result<Vec<Vector>, String> {
    let Ok(Answer { data }) = serde_json::from_slice(body) else {
        return Err("is no list of embeddings".into());
    };
    if data.len() != texts {
        return Err(format!("has {} vectors for {texts} texts", data.len()));
    }
    let dimensions = data.first().map_or(0, |first| first.embedding.len());
    if !(1..=MOST_DIMENSIONS).contains(&dimensions) {
        return Err(format!("has a vector of {dimensions} numbers"));
    }
    let mut vectors = vec![None; texts];
    for (position, Embedding { index, embedding }) in data.into_iter().enumerate() {
        if embedding.len() != dimensions || !embedding.iter().all(|number| number.is_finite()) {
            return Err("has vectors of several lengths, or numbers out of range".into());
        }
        if let Some(place) = vectors.get_mut(index.unwrap_or(position)) {
            *place = Some(Vector::new(embedding));
        }
    }
    let vectors: Option<Vec<Vector>> = vectors.into_iter().collect();
    vectors.ok_or_else(|| "lacks the vector of a text".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vectors_are_put_in_the_order_of_their_texts() {
        let expected = [vec![1.0, 0.0], vec![0.0, 1.0]].map(Vector::new);
        for body in [
            r#"{"data": [{"index": 1, "embedding": [0, 3]}, {"index": 0, "embedding": [2, 0]}]}"#,
            r#"{"data": [{"embedding": [2, 0]}, {"embedding": [0, 3]}]}"#,
        ] {
            assert_eq!(vectors_in(body.as_bytes(), 2).unwrap(), expected);
        }
    }

    #[test]
    fn a_malformed_answer_gives_no_vector() {
        for data in [
            "null",
            r#"[{"embedding": [1]}]"#,
            r#"[{"embedding": []}, {"embedding": []}]"#,
            r#"[{"embedding": [1]}, {"embedding": [1, 2]}]"#,
            r#"[{"embedding": [1]}, {"embedding": [null]}]"#,
            r#"[{"embedding": [1]}, {"embedding": [1e60]}]"#,
            r#"[{"embedding": [1], "index": 0}, {"embedding": [1], "index": 0}]"#,
            r#"[{"embedding": [1], "index": 0}, {"embedding": [1], "index": 2}]"#,
        ] {
            let body = format!(r#"{{"data": {data}}}"#);
            assert!(vectors_in(body.as_bytes(), 2).is_err(), "{data}");
        }
    }

    #[test]
    fn the_route_is_added_once_and_the_query_is_kept() {
        for (base, expected) in [
            ("http://a.example/v1/", "http://a.example/v1/embeddings"),
            (
                "http://a.example/v1/embeddings",
                "http://a.example/v1/embeddings",
            ),
            (
                "http://a.example?version=1",
                "http://a.example/embeddings?version=1",
            ),
        ] {
            let endpoint = Endpoint::new(&base.parse().unwrap(), &EmbeddingsConfig::default());
            assert_eq!(endpoint.url.as_str(), expected);
        }
    }
}
