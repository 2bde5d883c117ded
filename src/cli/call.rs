//! `sitetools call`.

use anyhow::{Context as _, bail};
use serde_json::{Map, Value};

use super::page::{PageArguments, failure};
use super::settings::Settings;
use super::{Failure, print};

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
}

pub(super) async fn run(arguments: Arguments, settings: Settings) -> anyhow::Result<()> {
    let text = match arguments.arguments.as_str() {
        "-" => tokio::task::spawn_blocking(|| std::io::read_to_string(std::io::stdin()))
            .await?
            .context("cannot read the arguments from standard input")?,
        text => text.into(),
    };
    let input = parse(&text)?;
    let (_browser, tab) = arguments.page.open(&settings).await?;
    let answer = tab.call(&arguments.tool, input).await.map_err(failure)?;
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
