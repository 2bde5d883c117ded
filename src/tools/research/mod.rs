//! `search` and `fetch`: `search_site` and `read_page` in the shapes that ChatGPT's deep research
//! asks for.
//!
//! They are kept apart from the site's other tools. So their names are not reserved, and no client
//! pays for two searches.

mod fetch;

use std::time::Instant;

use serde_json::{Value, json};

use super::arguments::Arguments;
use super::definition::built_in_tool;
use super::{Caller, Kind, Tool, ToolError, Toolbox, log, only_in_tab, title};
use crate::config::Config;
use crate::config::built_in_tools::{
    Argument, BuiltIn, BuiltInTool, Effect, Needs, ResultShape, Runs,
};

/// A caller cannot ask for more, so give twice the rows of `search_site`.
const SOURCES: usize = 10;

/// Each of the pair, if the tool that it stands for is among those `offered`.
pub(super) fn definitions(offered: &[Tool], config: &Config) -> Vec<Tool> {
    let search = row(
        BuiltIn::Search,
        "search",
        "Search this site's pages. The best match comes first, and may lack some of the words. \
         Pass an id to fetch to read the page.",
        Argument::Query("Words or a question."),
        ResultShape::Sources,
    );
    let fetch = row(
        BuiltIn::Read,
        "fetch",
        "Get the text of one of this site's pages, as Markdown. A very long page comes in parts, \
         and each ends with the id of the next.",
        Argument::RequiredText {
            name: "id",
            description: "From search, or the address of a page.",
        },
        ResultShape::Document,
    );
    let mut tools = Vec::new();
    for row in [search, fetch] {
        let is_offered = offered
            .iter()
            .any(|tool| tool.kind == Kind::BuiltIn(row.id));
        if is_offered {
            // Ignore the owner's prefix and new names: the client looks for these very names.
            tools.push(Tool {
                name: row.name.clone(),
                title: title::of_name(&row.name),
                ..built_in_tool(&row, config, None)
            });
        }
    }
    tools
}

fn row(
    id: BuiltIn,
    name: &str,
    description: &str,
    argument: Argument,
    result: ResultShape,
) -> BuiltInTool {
    BuiltInTool {
        id,
        name: name.into(),
        description: description.into(),
        arguments: vec![argument],
        result,
        effect: Effect::Reads,
        needs: Needs::Nothing,
        runs: Runs::OnServer {
            in_tab_first: None,
            in_static_build: None,
        },
    }
}

/// The name in the call log and in metrics, where an owner's own `search` may be too.
pub(crate) fn logged_name(name: &str) -> String {
    format!("research.{name}")
}

impl Toolbox {
    /// Validates, runs and logs a call of one of the pair. `origin` is the site's.
    pub(crate) async fn call_research(
        &self,
        tool: &Tool,
        arguments: Value,
        origin: &str,
    ) -> Result<Value, ToolError> {
        let started = Instant::now();
        let is_search = tool.kind == Kind::BuiltIn(BuiltIn::Search);
        let checked = match &tool.accepted {
            Some(schema) => schema.check(arguments.clone()),
            None => Err(only_in_tab(tool)),
        };
        let result = match checked {
            Ok(checked) if is_search => self.hits(tool, checked).await,
            Ok(checked) => self.fetch_document(&checked, origin).await,
            Err(error) => Err(error),
        };
        // Log the hits before they become sources: only they say whether the search went well.
        let name = logged_name(&tool.name);
        let entry = log::Entry::of_call(&name, arguments, &result, started.elapsed());
        self.log.record(entry);
        if is_search {
            return result.map(|hits| as_sources(&hits, origin));
        }
        result
    }

    async fn hits(&self, tool: &Tool, mut arguments: Arguments) -> Result<Value, ToolError> {
        arguments.0.insert("limit".into(), SOURCES.into());
        let caller = Caller::default();
        self.run_built_in(BuiltIn::Search, tool, &self.config, arguments, &caller)
            .await
    }
}

fn as_sources(hits: &Value, origin: &str) -> Value {
    let mut sources = Vec::new();
    for hit in hits["items"].as_array().into_iter().flatten() {
        let path = hit["path"].as_str().unwrap_or_default();
        sources.push(json!({
            "id": path,
            "title": hit["title"],
            "url": format!("{origin}{path}"),
            "text": hit["excerpt"],
        }));
    }
    let mut result = json!({"results": sources});
    if let Some(note) = hits.get("partial") {
        result["partial"] = note.clone();
    }
    result
}
