//! Tools that a Rust application adds as functions.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use http::request::Parts;
use serde_json::{Value, json};

use super::arguments::Schema;
use super::{Caller, ErrorCode, Kind, Tool, ToolError};
use crate::config::PathPatterns;

/// Gets the visitor's request only if its [`Access`] allows.
pub(crate) type Handler =
    Arc<dyn Fn(Value, Option<Parts>) -> BoxFuture<'static, Result<Value, ToolError>> + Send + Sync>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Public,
    Session,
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
        Tool {
            name: self.name.clone(),
            description: self.description.clone(),
            accepted: Schema::new(self.input.clone()).ok(),
            input_schema: self.input.clone(),
            when: self.when.clone(),
            kind: Kind::App(position, self.access),
        }
    }

    pub(super) async fn run(&self, arguments: Value, caller: &Caller) -> Result<Value, ToolError> {
        let request = caller
            .request
            .clone()
            .filter(|_| self.access != Access::Public);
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
        // In a task of its own, a panic fails only this call, and a caller who hangs up does not stop a change halfway.
        match tokio::spawn((self.handler)(arguments, request)).await {
            Ok(Ok(Value::Null)) => Ok(json!({"ok": true})),
            Ok(Ok(Value::Array(items))) => Ok(json!({"items": items})),
            Ok(Ok(result)) if !result.is_object() => Ok(json!({"value": result})),
            Ok(result) => result,
            Err(_) => Err(ToolError::unavailable(format!("{} failed", self.name))),
        }
    }
}
