//! `sitetools tools`.

use serde_json::{Map, Value, json};

use super::page::{PageArguments, failure};
use super::print;
use super::settings::Settings;
use crate::browser::Tool;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    page: PageArguments,
    /// Report as JSON, with each tool's whole schema
    #[arg(long)]
    json: bool,
}

pub(super) async fn run(arguments: Arguments, settings: Settings) -> anyhow::Result<()> {
    let browser = arguments.page.launch(&settings).await?;
    let tab = browser.open(&arguments.page.url).await.map_err(failure)?;
    let tools = tab.tools().await.map_err(failure)?;
    if arguments.json {
        print::json(
            &json!({"url": tab.url(), "tools": tools.iter().map(to_json).collect::<Value>()}),
        );
    } else if tools.is_empty() {
        print::line(&format!(
            "{} has no tools; `sitetools check` looks for the reason.",
            tab.url()
        ));
    } else {
        print::line(&format!(
            "{} has {}",
            tab.url(),
            print::counted(tools.len(), "tool", "tools")
        ));
        tools.iter().for_each(|tool| print::line(&describe(tool)));
    }
    Ok(())
}

fn to_json(tool: &Tool) -> Value {
    let hints: Map<String, Value> = tool
        .hints()
        .map(|hint| (hint.into(), true.into()))
        .collect();
    let fields = [
        ("name", json!(tool.name)),
        ("description", json!(tool.description)),
        ("inputSchema", json!(tool.input_schema)),
        ("annotations", json!(hints)),
        (
            "form",
            json!(
                tool.form
                    .map(|form| json!({"autosubmit": form.submits_itself}))
            ),
        ),
        ("inFrame", json!(tool.in_frame.then_some(true))),
    ];
    fields
        .into_iter()
        .filter(|(_, value)| !value.is_null())
        .collect()
}

/// `name(required, optional?)  [hints]`, and the description below it.
fn describe(tool: &Tool) -> String {
    let schema = Value::Object(tool.parameters());
    let is_required = |name: &str| {
        schema["required"]
            .as_array()
            .is_some_and(|all| all.iter().any(|one| one == name))
    };
    let names = schema["properties"]
        .as_object()
        .into_iter()
        .flat_map(Map::keys);
    let parameters: Vec<String> = names
        .map(|name| format!("{name}{}", if is_required(name) { "" } else { "?" }))
        .collect();
    let kinds = [
        tool.form.map(|_| "form"),
        tool.in_frame.then_some("in a frame"),
    ];
    let marks: Vec<&str> = tool.hints().chain(kinds.into_iter().flatten()).collect();
    let marks = if marks.is_empty() {
        String::new()
    } else {
        format!("  [{}]", marks.join(", "))
    };
    format!(
        "\n{}({}){marks}\n    {}",
        tool.name,
        parameters.join(", "),
        tool.description.replace('\n', "\n    ")
    )
}
