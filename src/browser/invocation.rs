//! One call of a tool, from the command to its first answer.

use serde_json::{Map, Value, json};

use super::answer::Ending;
use super::connection::{Session, Target, text};
use super::state::address;
use super::{Answer, BrowserError, Tool};
use crate::tools::ErrorCode;

const DESCRIBE_THROWN: &str = "function () { return typeof this.stack === 'string' || this.message && this.name ? `${this}` : JSON.stringify(this) }";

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
    let command = json!({"frameId": tool.frame, "toolName": tool.name, "input": input});
    let id = match session.send("WebMCP.invokeTool", command).await {
        Ok(mut reply) => reply["invocationId"].take(),
        Err(BrowserError::Refused { message, .. }) => {
            let message = format!("{} cannot be called: {message}", tool.name);
            return Ok(Answer::failed(
                Ending::Refused,
                ErrorCode::Unavailable,
                message,
            ));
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
                return Ok(Answer::failed(
                    Ending::Refused,
                    ErrorCode::Unavailable,
                    message,
                ));
            }
            // A tool that returns and navigates is answered a second time, when nobody listens any more.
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
    match (arrived_at, response["status"].as_str()) {
        (Some(url), _) if output.is_array() || output.is_null() => Answer::navigated(&url, output),
        (_, Some("Completed")) => Answer::returned(output.clone()),
        (_, Some("Canceled")) => Answer::failed(
            Ending::Refused,
            ErrorCode::Declined,
            "the call was cancelled",
        ),
        _ => Answer::failed(
            Ending::Refused,
            ErrorCode::Unavailable,
            text(&response["errorText"]),
        ),
    }
}

/// The message of whatever was thrown, without a stack.
async fn thrown_message(session: &Session, exception: &Value) -> String {
    if let Some(value) = exception.get("value") {
        return value
            .as_str()
            .map_or_else(|| value.to_string(), String::from);
    }
    match session.apply(DESCRIBE_THROWN, exception).await {
        Ok(Value::String(message)) => message,
        _ => {
            let description = exception["description"]
                .as_str()
                .unwrap_or("the tool threw, without a message");
            description
                .split("\n    at ")
                .next()
                .unwrap_or_default()
                .into()
        }
    }
}
