//! `POST /v1/embeddings` as OpenAI's API reference describes it, with an invented model.

use std::hash::Hasher as _;
use std::sync::{Arc, Mutex, MutexGuard};

use axum::extract::State;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use http::StatusCode;
use serde::Deserialize;
use serde_json::json;

use crate::support::Origin;

/// To the model, the words of each group mean the same, and all other words mean little.
const TOPICS: [&[&str]; 5] = [
    &["cat", "cats", "feline", "katze"],
    &["dog", "dogs", "canine"],
    &["horse", "horses", "equine"],
    &["tickets", "admission"],
    &["bees", "apiary"],
];
const TOPIC_WEIGHT: f32 = 8.0;

pub(super) enum Mishap {
    Answer(Response),
    Silence,
}

/// Stands in for the answer to these texts where it gives something.
type Fault = Box<dyn FnMut(&[String]) -> Option<Mishap> + Send>;

pub(super) struct Model {
    pub(super) dimensions: usize,
    /// Another number gives vectors that have nothing to do with the earlier ones.
    pub(super) weights: usize,
    /// How much all vectors share. With 2, unrelated texts have a similarity of 0.8.
    pub(super) common_part: f32,
    fault: Option<Fault>,
    requests: Vec<Vec<String>>,
}

pub(super) struct Endpoint {
    pub(super) origin: Origin,
    model: Arc<Mutex<Model>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    model: String,
    input: Vec<String>,
}

impl Endpoint {
    pub(super) async fn start() -> Self {
        let model = Arc::new(Mutex::new(Model {
            dimensions: 300,
            weights: 0,
            common_part: 0.0,
            fault: None,
            requests: Vec::new(),
        }));
        let router = Router::new().route("/v1/embeddings", post(answer));
        let origin = Origin::start(router.with_state(model.clone())).await;
        Self { origin, model }
    }

    pub(super) fn model(&self) -> MutexGuard<'_, Model> {
        self.model.lock().unwrap()
    }

    pub(super) fn fail(&self, fault: impl FnMut(&[String]) -> Option<Mishap> + Send + 'static) {
        self.model().fault = Some(Box::new(fault));
    }

    pub(super) fn mend(&self) {
        self.model().fault = None;
    }

    /// The texts of each request since the last call of this.
    pub(super) fn take_requests(&self) -> Vec<Vec<String>> {
        std::mem::take(&mut self.model().requests)
    }

    /// Of those texts, the ones that come from pages. Only they have a line for a title.
    pub(super) fn take_sections(&self) -> Vec<String> {
        let texts = self.take_requests().concat().into_iter();
        texts.filter(|text| text.contains('\n')).collect()
    }
}

pub(super) fn refusal(status: u16, message: &str) -> Response {
    let error = json!({"error": {"message": message, "type": "invalid_request_error"}});
    (StatusCode::from_u16(status).unwrap(), Json(error)).into_response()
}

pub(super) fn refuse(status: u16, message: &str) -> Option<Mishap> {
    Some(Mishap::Answer(refusal(status, message)))
}

async fn answer(State(model): State<Arc<Mutex<Model>>>, Json(request): Json<Request>) -> Response {
    let outcome = model.lock().unwrap().answer(&request);
    match outcome {
        Some(response) => response,
        None => std::future::pending().await,
    }
}

impl Model {
    /// `None` is silence.
    fn answer(&mut self, request: &Request) -> Option<Response> {
        let texts = &request.input;
        self.requests.push(texts.clone());
        match self.fault.as_mut().and_then(|fault| fault(texts)) {
            Some(Mishap::Answer(response)) => return Some(response),
            Some(Mishap::Silence) => return None,
            None => {}
        }
        if texts.is_empty() || texts.iter().any(String::is_empty) {
            return Some(refusal(400, "the input cannot be empty"));
        }
        // Answer backwards: only `index` says which text a vector is for.
        let data = texts.iter().enumerate().rev().map(|(index, text)| {
            json!({"object": "embedding", "index": index, "embedding": self.embed(text)})
        });
        let data: Vec<_> = data.collect();
        let usage = json!({"prompt_tokens": texts.len(), "total_tokens": texts.len()});
        let list = json!({"object": "list", "data": data, "model": request.model, "usage": usage});
        Some(Json(list).into_response())
    }

    fn embed(&self, text: &str) -> Vec<f32> {
        let mut vector = vec![0.0_f32; self.dimensions];
        let text = text.to_lowercase();
        for word in text.split(|c: char| !c.is_alphanumeric()) {
            if let Some(topic) = TOPICS.iter().position(|words| words.contains(&word)) {
                vector[1 + topic] += TOPIC_WEIGHT;
            } else if !word.is_empty() {
                let mut hasher = fnv::FnvHasher::default();
                hasher.write(word.as_bytes());
                let others = &mut vector[1 + TOPICS.len()..];
                others[hasher.finish() as usize % others.len()] += 1.0;
            }
        }
        let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt();
        vector[0] = self.common_part * length;
        vector.rotate_right(self.weights);
        vector
    }
}
