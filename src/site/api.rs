//! What OpenAI-compatible endpoints have in common.

use serde_json::Value;
use url::Url;

use super::Fetched;

const LONGEST_COMPLAINT: usize = 300;

/// Takes the endpoint with or without its last part, such as `/embeddings`.
pub(crate) fn route_url(mut endpoint: Url, route: &str) -> Url {
    let base = endpoint
        .path()
        .trim_end_matches('/')
        .trim_end_matches(route);
    endpoint.set_path(&format!("{base}{route}"));
    endpoint
}

/// Without the parts of an address that can hold a secret.
pub(crate) fn place(url: &Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), url.path())
}

/// What the endpoint says is wrong, on one short line.
pub(crate) fn complaint(answer: &Fetched, key: Option<&str>) -> String {
    let body: Value = serde_json::from_slice(&answer.body)
        .unwrap_or_else(|_| String::from_utf8_lossy(&answer.body).into());
    let message = body["error"]["message"]
        .as_str()
        .or(body[0]["error"]["message"].as_str())
        .or(body.as_str());
    let mut message = message.map_or_else(|| body.to_string(), String::from);
    // Hide the key: some endpoints repeat the one that they refuse.
    if let Some(key) = key {
        message = message.replace(key, "[key]");
    }
    let is_gap = |c: char| c.is_whitespace() || c.is_control();
    let words: Vec<&str> = message
        .split(is_gap)
        .filter(|word| !word.is_empty())
        .collect();
    words.join(" ").chars().take(LONGEST_COMPLAINT).collect()
}
