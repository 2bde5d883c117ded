//! Failures as values, because browsers drop a thrown message.

use http::StatusCode;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::index::IndexError;

const LONGEST_QUOTE: usize = 80;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ErrorCode {
    InvalidArgument,
    NotFound,
    NotReady,
    Declined,
    ConfirmationRequired,
    RateLimited,
    Unavailable,
}

/// A tool's failure, which the agent gets as a value. Its message should say how to correct the
/// call.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct ToolError {
    pub(crate) code: ErrorCode,
    pub(crate) message: String,
}

impl ToolError {
    /// An argument is wrong.
    pub fn invalid_argument(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::InvalidArgument, message)
    }

    /// What was asked for does not exist, or not for this visitor.
    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::NotFound, message)
    }

    /// The call was right, and may succeed later.
    pub fn unavailable(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::Unavailable, message)
    }

    pub(crate) fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
        }
    }

    pub(crate) fn status(&self) -> StatusCode {
        match self.code {
            ErrorCode::InvalidArgument => StatusCode::BAD_REQUEST,
            ErrorCode::NotFound => StatusCode::NOT_FOUND,
            ErrorCode::Declined | ErrorCode::ConfirmationRequired => StatusCode::FORBIDDEN,
            ErrorCode::RateLimited => StatusCode::TOO_MANY_REQUESTS,
            ErrorCode::NotReady | ErrorCode::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        }
    }

    pub(crate) fn to_json(&self) -> Value {
        json!({"isError": true, "code": self.code, "error": self.message})
    }
}

impl From<IndexError> for ToolError {
    /// Logs the cause and keeps it from the agent, since it names files and hosts.
    fn from(error: IndexError) -> Self {
        tracing::error!(%error, "a query failed");
        Self::new(
            ErrorCode::Unavailable,
            "the site's index cannot be reached; try again later, or browse the site",
        )
    }
}

/// A caller's value as JSON, cut so that an error stays short.
pub(super) fn quoted(value: impl Into<Value>) -> String {
    super::budget::shortened(&value.into().to_string(), LONGEST_QUOTE)
}
