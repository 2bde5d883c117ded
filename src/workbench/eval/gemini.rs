//! Where Gemini's endpoint differs from OpenAI's. Each difference is known by the answer and not by
//! the address, since a gateway may stand between.

use std::time::Duration;

use serde_json::{Value, json};

/// What Google says to send with a call that the model did not make.
const STAND_IN_SIGNATURE: &str = "skip_thought_signature_validator";

/// Gemini wraps its error in a list.
fn error_of(answer: &Value) -> &Value {
    &answer.get(0).unwrap_or(answer)["error"]
}

fn details(answer: &Value) -> impl Iterator<Item = &Value> {
    error_of(answer)["details"].as_array().into_iter().flatten()
}

fn message(answer: &Value) -> &str {
    error_of(answer)["message"].as_str().unwrap_or_default()
}

/// It sends no `Retry-After`, but a detail such as `"retryDelay": "37s"`.
pub(super) fn retry_delay(answer: &Value) -> Option<Duration> {
    let delay = details(answer).find_map(|detail| detail["retryDelay"].as_str())?;
    Duration::try_from_secs_f64(delay.strip_suffix('s')?.parse().ok()?).ok()
}

/// It answers a bad key with 400, and does not always give the details.
pub(super) fn refuses_key(answer: &Value) -> bool {
    details(answer).any(|detail| detail["reason"] == "API_KEY_INVALID")
        || message(answer).contains("valid API key")
}

pub(super) fn misses_signature(answer: &Value) -> bool {
    message(answer).contains("thought_signature")
}

/// Signs the turns that a case has scripted. Only the first call of a turn has a signature.
pub(super) fn sign_scripted_calls(request: &mut Value) {
    let messages = request["messages"].as_array_mut().into_iter().flatten();
    for message in messages {
        if let Some(Value::Object(call)) = message.pointer_mut("/tool_calls/0") {
            call.entry("extra_content")
                .or_insert_with(|| json!({"google": {"thought_signature": STAND_IN_SIGNATURE}}));
        }
    }
}
