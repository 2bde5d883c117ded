//! An answer that is no page as a public tool's result, as `web/src/call/api/result.ts` makes it.

use encoding_rs::{Encoding, UTF_8};
use http::StatusCode;
use serde_json::{Value, json};

use super::fit::text_content;
use super::json::{self, LONGEST_QUOTED_ERROR};
use crate::address::SitePath;
use crate::config::AnswerRules;
use crate::site::Fetched;
use crate::tools::budget::shortened;
use crate::tools::{ErrorCode, ToolError};

/// The content types that are some kind of text have one of these.
const TEXT_TYPES: [&str; 4] = ["text/", "json", "xml", "javascript"];

pub(super) struct Answer {
    /// Without its query, which may hold a key of the owner's.
    pub(super) path: String,
    pub(super) status: StatusCode,
    /// Empty for a body that is no text.
    pub(super) text: String,
    /// Whatever the content type says, since many scripts send JSON as `text/html`.
    pub(super) json: Option<Value>,
    pub(super) is_declared_json: bool,
}

impl Answer {
    pub(super) fn new(path: &SitePath, fetched: &Fetched) -> Self {
        let content_type = fetched.content_type().unwrap_or_default().to_lowercase();
        let is_text =
            content_type.is_empty() || TEXT_TYPES.iter().any(|kind| content_type.contains(kind));
        let mut text = String::new();
        if is_text {
            let encoding = declared_encoding(&content_type).unwrap_or(UTF_8);
            text = encoding.decode(&fetched.body).0.into_owned();
        }
        Self {
            path: path.without_query().to_owned(),
            status: fetched.status,
            json: json::parse(&text),
            text,
            is_declared_json: content_type.contains("json"),
        }
    }

    /// `advice` says how to get at the rows of a list that is cut.
    pub(super) fn result(&self, rules: &AnswerRules, advice: &str) -> Result<Value, ToolError> {
        refuse_failed(&self.path, self.status, &self.text)?;
        if self.text.is_empty() {
            return Ok(json!({"status": self.status.as_u16()}));
        }
        let Some(answer) = &self.json else {
            return Ok(text_content(&self.text));
        };
        if let Some(mark) = &rules.error_when
            && let Some(words) = json::reported_error(answer, mark)
        {
            let message = format!("{} reports an error: {words}", self.path);
            return Err(ToolError::unavailable(message));
        }
        if let Some(selection) = &rules.result {
            let parts = json::select(answer, selection).map_err(|missing| {
                ToolError::unavailable(format!("the answer of {} has no {missing}", self.path))
            })?;
            return Ok(json::selected_content(&parts, advice));
        }
        if (self.is_declared_json || rules.error_when.is_some())
            && let Some(content) = json::whole_content(answer, advice)
        {
            return Ok(content);
        }
        Ok(text_content(&self.text))
    }
}

fn declared_encoding(content_type: &str) -> Option<&'static Encoding> {
    let media_type: mime::Mime = content_type.parse().ok()?;
    Encoding::for_label(media_type.get_param(mime::CHARSET)?.as_str().as_bytes())
}

/// Fails with what the site `said`, unless it answered with success.
pub(super) fn refuse_failed(path: &str, status: StatusCode, said: &str) -> Result<(), ToolError> {
    if status.is_success() {
        return Ok(());
    }
    let code = match status {
        StatusCode::BAD_REQUEST | StatusCode::UNPROCESSABLE_ENTITY => ErrorCode::InvalidArgument,
        StatusCode::NOT_FOUND | StatusCode::GONE => ErrorCode::NotFound,
        StatusCode::TOO_MANY_REQUESTS => ErrorCode::RateLimited,
        _ => ErrorCode::Unavailable,
    };
    let mut message = format!("{path} answered {}", status.as_u16());
    if matches!(status, StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) {
        message.push_str(" (this tool sees only what needs no sign-in)");
    }
    if !said.is_empty() {
        message.push_str(": ");
        message.push_str(&shortened(said, LONGEST_QUOTED_ERROR));
    }
    Err(ToolError::new(code, message))
}
