//! `sitetools call`.

use anyhow::{Context as _, bail};
use serde_json::{Map, Value};

use super::page::{PageArguments, failure};
use super::settings::Settings;
use super::{Failure, print};
use crate::browser::{Options, Verdict};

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
        Ok(tool) if arguments.allow_changes => {
            let call = tab.run_asking(&tool, input, async |_| Verdict::Allow);
            call.await.map_err(failure)?
        }
        Ok(tool) => tab.run(&tool, input).await.map_err(failure)?,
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

fn parse(text: &str) -> anyhow::Result<Map<String, Value>> {
    const WANTED: &str = r#"the arguments must be a JSON object, such as '{"query": "rust"}'"#;
    // Skip a byte order mark, which Windows shells put before piped text.
    let text = text.trim_start_matches('\u{feff}');
    match serde_json::from_str(text).context(WANTED)? {
        Value::Object(input) => Ok(input),
        other => bail!("{WANTED}, not {other}"),
    }
}
