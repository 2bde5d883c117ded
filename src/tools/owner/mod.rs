//! The owner's `[[tool]]` entries.

mod answer;
#[cfg(test)]
mod cases;
mod fit;
mod json;
mod public;
mod request;
mod select;

use serde_json::json;

use super::arguments::Schema;
use super::{Kind, Tool, output, title};
use crate::config::built_in_tools::{Effect, Needs};
use crate::config::{Action, Config, OwnerTool};

pub(super) fn definition(tool: &OwnerTool, position: usize, config: &Config) -> Tool {
    let effect = if tool.read_only {
        match tool.action {
            Action::Navigate { .. } => Effect::MovesTab,
            Action::Fetch(_) | Action::Module { .. } => Effect::Reads,
        }
    } else {
        Effect::Changes
    };
    let (accepted, run) = if tool.is_public {
        // Keep the request out of `tools.json`: its path and headers may hold a key.
        let schema = Schema::of_owner(tool.input.clone()).ok();
        (schema, json!({"kind": "server"}))
    } else {
        (None, json!(tool.action))
    };
    Tool {
        kind: Kind::Owner(position),
        name: config.declared_name(tool.name.as_str()),
        title: title::of_name(tool.name.as_str()),
        description: tool.description.0.clone(),
        input_schema: tool.input.clone(),
        accepted,
        output_schema: output::of_action(&tool.action),
        effect,
        // A navigation answers with nothing but the path that it was given.
        gives_site_text: effect != Effect::MovesTab,
        is_public: tool.is_public,
        needs: Needs::Nothing,
        when: tool.when.clone(),
        run,
    }
}
