//! One call of a tool, from the command to its first answer.

use serde_json::{Map, Value, json};

use super::answer::{Ending, as_text};
use super::connection::{Session, Target, text};
use super::state::address;
use super::{Answer, BrowserError, Tool, webmcp};
use crate::tools::ErrorCode;

const DESCRIBE_THROWN: &str = "function () {
    const isError = typeof this.stack === 'string' || (this.message && this.name);
    return isError ? `${this}` : JSON.stringify(this);
}";

/// Tells the page to stop a call that nobody waits for any more.
struct Cancellation<'a> {
    session: &'a Session,
    invocation: Option<Value>,
}

impl Drop for Cancellation<'_> {
    fn drop(&mut self) {
        if let Some(id) = self.invocation.take() {
            self.session
                .post("WebMCP.cancelInvocation", json!({"invocationId": id}));
        }
    }
}

pub(super) async fn run(
    target: &Target,
    tool: &Tool,
    input: Map<String, Value>,
) -> Result<Answer, BrowserError> {
    let session = &target.session;
    let mut events = session.events();
    let command = webmcp::invocation(tool, input);
    let id = match session.send("WebMCP.invokeTool", command).await {
        Ok(mut reply) => reply["invocationId"].take(),
        Err(BrowserError::Refused { message, .. }) => {
            let message = format!("{} cannot be called: {message}", tool.name);
            return Ok(Answer::refused(ErrorCode::Unavailable, message));
        }
        Err(error) => return Err(error),
    };
    let mut cancellation = Cancellation {
        session,
        invocation: Some(id.clone()),
    };
    let mut arrived_at = None;
    while let Some(event) = events.recv().await {
        let params = &event.params;
        match event.method.as_str() {
            "Page.frameNavigated"
                if params["frame"]["id"] == target.id || params["frame"]["id"] == tool.frame =>
            {
                arrived_at = Some(address(&params["frame"]));
            }
            "Page.frameDetached" if params["frameId"] == tool.frame && arrived_at.is_none() => {
                let message = format!("the frame of {} was removed before it answered", tool.name);
                return Ok(Answer::refused(ErrorCode::Unavailable, message));
            }
            // Take the first answer: a tool that returns and then navigates is answered twice.
            "WebMCP.toolResponded" if params["invocationId"] == id => {
                cancellation.invocation = None;
                return Ok(interpret(session, params, arrived_at).await);
            }
            _ => {}
        }
    }
    Err(BrowserError::Closed)
}

async fn interpret(session: &Session, response: &Value, arrived_at: Option<String>) -> Answer {
    let output = &response["output"];
    if let Some(exception) = response.get("exception") {
        return Answer::failed(
            Ending::Threw,
            ErrorCode::Unavailable,
            thrown_message(session, exception).await,
        );
    }
    // After a navigation the browser answers in the tool's place, with JSON-LD or with nothing.
    if let Some(url) = arrived_at
        && (output.is_array() || output.is_null())
    {
        return Answer::navigated(&url, output);
    }
    match response["status"].as_str() {
        Some("Completed") => Answer::returned(output.clone()),
        Some("Canceled") => Answer::refused(ErrorCode::Declined, "the call was cancelled"),
        _ => Answer::refused(ErrorCode::Unavailable, text(&response["errorText"])),
    }
}

/// The message of whatever was thrown, without a stack.
async fn thrown_message(session: &Session, exception: &Value) -> String {
    if let Some(value) = exception.get("value") {
        return as_text(value);
    }
    if let Ok(Value::String(message)) = session.apply(DESCRIBE_THROWN, exception).await {
        return message;
    }
    let description = exception["description"]
        .as_str()
        .unwrap_or("the tool threw, without a message");
    match description.split_once("\n    at ") {
        Some((message, _stack)) => message.into(),
        None => description.into(),
    }
}
