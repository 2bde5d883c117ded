//! `sitetools call`.

use std::convert::Infallible;

use anyhow::{Context as _, bail};
use serde_json::{Map, Value};

use super::page::{PageArguments, failure};
use super::settings::Settings;
use super::{Failure, print};
use crate::browser::{Options, Tab};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    page: PageArguments,
    /// The tool's name, as `sitetools tools` lists it
    tool: String,
    /// Its arguments as a JSON object, or - to read them from standard input
    #[arg(value_name = "JSON", default_value = "{}")]
    arguments: String,
    /// Print a result that is plain text as JSON too
    #[arg(long)]
    json: bool,
    /// Answer Allow when the page asks whether this call may change something
    #[arg(long)]
    allow_changes: bool,
}

pub(super) async fn run(arguments: Arguments, settings: Settings) -> anyhow::Result<()> {
    let text = match arguments.arguments.as_str() {
        "-" => tokio::task::spawn_blocking(|| std::io::read_to_string(std::io::stdin()))
            .await?
            .context("cannot read the arguments from standard input")?,
        text => text.into(),
    };
    let input = parse(&text)?;
    let options = Options {
        allows_changes: arguments.allow_changes,
        ..arguments.page.options(&settings)?
    };
    let (_browser, tab) = arguments.page.open_with(options).await?;
    // Find the tool first, so that the dialog is awaited in the document that has it.
    let answer = match tab.find(&arguments.tool).await.map_err(failure)? {
        Ok(tool) => tokio::select! {
            answer = tab.run(&tool, input) => answer.map_err(failure)?,
            never = allow_one_change(&tab), if arguments.allow_changes => match never {},
        },
        Err(refusal) => refusal,
    };
    match &answer.value {
        Value::String(text) if !arguments.json => print::line(text),
        value => print::json(value),
    }
    if answer.is_error {
        let tool = arguments.tool;
        return Err(Failure::of(format!("the call of {tool} failed")));
    }
    Ok(())
}

/// Tells on standard error what was allowed. A call that asks nothing ends before this does.
async fn allow_one_change(tab: &Tab) -> Infallible {
    if let Ok(rows) = tab.allow_next_change().await {
        tracing::info!(shown = rows.join("; "), "allowed the change");
    }
    std::future::pending().await
}

fn parse(text: &str) -> anyhow::Result<Map<String, Value>> {
    const WANTED: &str = r#"the arguments must be a JSON object, such as '{"query": "rust"}'"#;
    // Skip a byte order mark, which Windows shells put before piped text.
    let text = text.trim_start_matches('\u{feff}');
    match serde_json::from_str(text).context(WANTED)? {
        Value::Object(input) => Ok(input),
        other => bail!("{WANTED}, not {other}"),
    }
}
