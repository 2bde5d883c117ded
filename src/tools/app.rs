//! Tools that a Rust application adds as functions.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use http::request::Parts;
use serde_json::{Value, json};

use super::arguments::Schema;
use super::{Caller, ErrorCode, Kind, Tool, ToolError, output, title};
use crate::config::PathPatterns;
use crate::config::built_in_tools::{Effect, Needs};

/// Gets the visitor's request only if its [`Access`] allows.
pub(crate) type Handler =
    Arc<dyn Fn(Value, Option<Parts>) -> BoxFuture<'static, Result<Value, ToolError>> + Send + Sync>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    /// Reads what anyone may see, and never gets the visitor's request.
    Public,
    /// Reads with the visitor's request.
    Session,
    /// Changes something with the visitor's request, once they have agreed.
    Change,
}

#[derive(Clone)]
pub(crate) struct AppTool {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) input: Value,
    pub(crate) when: PathPatterns,
    pub(crate) access: Access,
    pub(crate) handler: Handler,
}

impl AppTool {
    pub(super) fn definition(&self, position: usize) -> Tool {
        let effect = match self.access {
            Access::Public | Access::Session => Effect::Reads,
            Access::Change => Effect::Changes,
        };
        let is_public = self.access == Access::Public;
        // The `session` runner sends the visitor's cookies, and `server` does not.
        let runner = if is_public { "server" } else { "session" };
        Tool {
            kind: Kind::App(position),
            name: self.name.clone(),
            title: title::of_name(&self.name),
            description: self.description.clone(),
            input_schema: self.input.clone(),
            accepted: Schema::new(self.input.clone()).ok(),
            output_schema: output::any_object(),
            effect,
            gives_site_text: true,
            is_public,
            needs: Needs::Nothing,
            when: self.when.clone(),
            run: json!({"kind": runner}),
        }
    }

    pub(super) async fn run(&self, arguments: Value, caller: &Caller) -> Result<Value, ToolError> {
        let request = match self.access {
            Access::Public => None,
            Access::Session | Access::Change => caller.request.clone(),
        };
        let is_cross_site = request
            .as_ref()
            .and_then(|request| request.headers.get("sec-fetch-site"))
            .is_some_and(|site| site != "same-origin");
        if is_cross_site {
            return Err(ToolError::new(
                ErrorCode::Declined,
                format!("{} runs only for this site's own pages", self.name),
            ));
        }
        if self.access == Access::Change && !caller.is_confirmed {
            let message = format!(
                "{} changes something, so the person must confirm it; call it in their tab",
                self.name
            );
            return Err(ToolError::new(ErrorCode::ConfirmationRequired, message));
        }
        // Run it in a task of its own, so that a panic fails only this call, and a caller who hangs
        // up does not stop a change halfway.
        match tokio::spawn((self.handler)(arguments, request)).await {
            Ok(result) => result.map(as_object),
            Err(_) => Err(ToolError::unavailable(format!("{} failed", self.name))),
        }
    }
}

/// Wraps any other result in an object, since MCP takes nothing else as structured content.
fn as_object(result: Value) -> Value {
    match result {
        Value::Object(_) => result,
        Value::Null => json!({"ok": true}),
        Value::Array(items) => json!({"items": items}),
        value => json!({"value": value}),
    }
}
