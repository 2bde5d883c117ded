//! What a server reports of its work. Only the command has a listener for it, in `prometheus`.

use std::time::Duration;

use http::StatusCode;

use super::responder::Responder;
use crate::tools::ToolError;

pub(crate) trait Metrics: Send + Sync {
    /// `elapsed` is the time until the response's headers.
    fn record_request(&self, responder: Responder, status: StatusCode, elapsed: Duration);

    /// Whether an HTML response got the script, or why not.
    fn record_page(&self, outcome: &'static str);

    fn record_call(&self, tool: &str, error: Option<&ToolError>);
}
