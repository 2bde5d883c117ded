//! The route behind the Ask panel: one turn of the owner's model.

use std::convert::Infallible;
use std::future::ready;
use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use futures_util::{FutureExt, StreamExt, stream};
use http::HeaderMap;
use http::header::{ACCEPT, CONTENT_TYPE};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::Lab;
use crate::site::has_member;
use crate::tools::{ErrorCode, ToolError};
use crate::workbench::eval::{
    ENDPOINT_VARIABLE, MODEL_VARIABLE, Model, ModelError, OfferedTool, PARAMETERS_VARIABLE,
    RETRIES, Reply, Retry,
};

const JSON_LINES: &str = "application/x-ndjson";

pub(super) fn model_from_environment() -> Result<Model, ModelError> {
    let endpoint = variable(ENDPOINT_VARIABLE);
    let name = variable(MODEL_VARIABLE);
    Model::new(endpoint.as_deref(), name.as_deref(), RETRIES)?
        .with_parameters(variable(PARAMETERS_VARIABLE).as_deref())
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

#[derive(Deserialize)]
pub(super) struct Question {
    page: String,
    tools: Vec<OfferedTool>,
    messages: Vec<Value>,
}

/// Answers with the reply alone, unless the caller accepts lines of JSON.
pub(super) async fn answer(
    State(lab): State<Arc<Lab>>,
    headers: HeaderMap,
    Json(question): Json<Question>,
) -> Response {
    if has_member(&headers, ACCEPT, JSON_LINES) {
        return ([(CONTENT_TYPE, JSON_LINES)], lines(lab, question)).into_response();
    }
    match ask(&lab, &question, |_| {}).await {
        Ok(reply) => Json(reply).into_response(),
        Err(error) => (error.status(), Json(error.to_json())).into_response(),
    }
}

/// A `{retry}` before each pause, and at last a `{reply}` or an error.
fn lines(lab: Arc<Lab>, question: Question) -> Body {
    let (sender, mut receiver) = mpsc::unbounded_channel();
    let asking = async move {
        let send = |line: Value| {
            // This cannot fail, since the receiver is dropped together with this future.
            let _ = sender.send(format!("{line}\n"));
        };
        match ask(&lab, &question, |retry| send(json!({"retry": retry}))).await {
            Ok(reply) => send(json!({"reply": reply})),
            Err(error) => send(error.to_json()),
        }
    };
    // Let the body drive the asking, with no task of its own: when the page stops listening, the
    // request to the model then ends too.
    let asking = asking.into_stream().filter_map(|()| ready(None));
    let sent = stream::poll_fn(move |context| receiver.poll_recv(context));
    Body::from_stream(stream::select(sent, asking).map(Ok::<String, Infallible>))
}

async fn ask(
    lab: &Lab,
    question: &Question,
    on_retry: impl Fn(&Retry),
) -> Result<Reply, ToolError> {
    let model = lab.model.as_ref().map_err(unavailable)?;
    model
        .ask(
            &question.page,
            &question.tools,
            &question.messages,
            on_retry,
        )
        .await
        .map_err(|error| unavailable(&error))
}

fn unavailable(cause: &ModelError) -> ToolError {
    ToolError::new(ErrorCode::Unavailable, cause.to_string())
}
