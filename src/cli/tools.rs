//! `sitetools tools`.

use serde_json::{Value, json};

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
    let (_browser, tab) = arguments.page.open(&settings).await?;
    let tools = tab.tools().await.map_err(failure)?;
    let url = tab.url();
    if arguments.json {
        let tools: Value = tools.iter().map(to_json).collect();
        print::json(&json!({"url": url, "tools": tools}));
    } else if tools.is_empty() {
        print::line(&format!(
            "{url} has no tools; `sitetools check` looks for the reason."
        ));
    } else {
        let count = print::counted(tools.len(), "tool", "tools");
        print::line(&format!("{url} has {count}"));
        for tool in &tools {
            print::line(&describe(tool));
        }
    }
    Ok(())
}

fn to_json(tool: &Tool) -> Value {
    let mut fields = json!({"name": tool.name, "description": tool.description});
    if let Some(title) = &tool.title {
        fields["title"] = title.as_str().into();
    }
    if let Some(schema) = &tool.input_schema
        && !schema.is_null()
    {
        fields["inputSchema"] = schema.clone();
    }
    if let Some(schema) = &tool.output_schema {
        fields["outputSchema"] = schema.clone();
    }
    fields["annotations"] = tool.hints().into_iter().map(|hint| (hint, true)).collect();
    if let Some(form) = tool.form {
        fields["form"] = json!({"autosubmit": form.submits_itself});
    }
    if tool.in_frame {
        fields["inFrame"] = true.into();
    }
    fields
}

/// `name(required, optional?)  [hints]`, and the description below it.
fn describe(tool: &Tool) -> String {
    let mut heading = format!("{}({})", tool.name, parameter_names(tool).join(", "));
    let mut labels = tool.hints();
    if tool.form.is_some() {
        labels.push("form");
    }
    if tool.in_frame {
        labels.push("in a frame");
    }
    if !labels.is_empty() {
        heading += &format!("  [{}]", labels.join(", "));
    }
    let description = tool.description.replace('\n', "\n    ");
    format!("\n{heading}\n    {description}")
}

/// An optional one ends with `?`.
fn parameter_names(tool: &Tool) -> Vec<String> {
    let schema = Value::Object(tool.parameters());
    let mut names = Vec::new();
    for (name, _) in schema["properties"].as_object().into_iter().flatten() {
        let is_required = schema["required"]
            .as_array()
            .is_some_and(|required| required.iter().any(|other| other == name));
        if is_required {
            names.push(name.clone());
        } else {
            names.push(format!("{name}?"));
        }
    }
    names
}
