//! Which of a page's tools the client gets, and how they are described to it.

use std::sync::Arc;

use rmcp::model::{Tool as McpTool, ToolAnnotations};

use super::results::ResultSchemas;
use crate::browser::Tool;
use crate::tools::ErrorCode;

pub(super) struct Offer {
    /// Whether tools without `readOnlyHint` are offered.
    pub(super) has_changes: bool,
    /// Whether tools marked `debugging` are offered.
    pub(super) has_debugging: bool,
    pub(super) results: ResultSchemas,
}

impl Offer {
    /// Why `tool` is neither listed nor run, or `None` if it is offered.
    pub(super) fn refusal(&self, tool: &Tool) -> Option<(ErrorCode, String)> {
        let name = &tool.name;
        if tool.debugging && !self.has_debugging {
            let message = format!(
                "{name} is meant for debugging, so the bridge runs it only with --debugging"
            );
            return Some((ErrorCode::NotFound, message));
        }
        if !tool.only_reads() && !self.has_changes {
            let message = format!(
                "{name} may change something, so the bridge runs it only with --show or \
                 --allow-changes"
            );
            return Some((ErrorCode::ConfirmationRequired, message));
        }
        None
    }

    /// Those of `tools` that are offered.
    pub(super) fn describe(&self, tools: &[Tool]) -> Vec<McpTool> {
        tools
            .iter()
            .filter(|tool| self.refusal(tool).is_none())
            .map(|tool| self.describe_one(tool))
            .collect()
    }

    fn describe_one(&self, tool: &Tool) -> McpTool {
        let mut hints = ToolAnnotations::new().read_only(tool.only_reads());
        if tool.consequential {
            hints.destructive_hint = Some(true);
        }
        let schema = Arc::new(tool.parameters());
        let mut described = McpTool::new(tool.name.clone(), tool.description.clone(), schema)
            .with_annotations(hints);
        described.title = tool.title.clone();
        described.output_schema = self.results.of(tool);
        described
    }
}
