//! `sitetools eval`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::Failure;
use super::page::{self, PageArguments};
use super::print::{self, counted};
use super::settings::Settings;
use crate::workbench::eval::{
    Case, ENDPOINT_VARIABLE, MODEL_VARIABLE, Model, RETRIES, Run, Stop, Verdict,
};

const LONGEST_LINE: usize = 400;

#[derive(clap::Args)]
#[command(after_help = "The endpoint's key, if it needs one, is read from OPENAI_API_KEY.")]
pub(super) struct Arguments {
    #[command(flatten)]
    page: PageArguments,
    /// A JSON file in the format of webmcp-evals
    cases: PathBuf,
    /// Use no model: make the expected calls and compare their results
    #[arg(long)]
    smoke: bool,
    /// An OpenAI-compatible API, such as http://localhost:11434/v1
    #[arg(long, value_name = "URL", env = ENDPOINT_VARIABLE, hide_env_values = true)]
    endpoint: Option<String>,
    /// The model's name at that endpoint
    #[arg(long, value_name = "NAME", env = MODEL_VARIABLE)]
    model: Option<String>,
    /// How many times to run each case
    #[arg(long, value_name = "N", default_value = "1")]
    repeats: NonZeroUsize,
    /// How many times to ask again when the endpoint is busy or failing
    #[arg(long, value_name = "N", default_value_t = RETRIES)]
    retries: u32,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

pub(super) async fn run(arguments: Arguments, settings: Settings) -> anyhow::Result<()> {
    let cases = Case::read_all(&arguments.cases)?;
    let model = (!arguments.smoke).then(|| {
        Model::new(
            arguments.endpoint.as_deref(),
            arguments.model.as_deref(),
            arguments.retries,
        )
        .map_err(|error| {
            anyhow::anyhow!("{error}. Or use --endpoint and --model, or --smoke, which needs none")
        })
    });
    let model = model.transpose()?;
    let browser = arguments.page.launch(&settings).await?;
    let mut outcomes: Vec<(&Case, Vec<Run>)> = Vec::new();
    for case in &cases {
        let mut runs = Vec::new();
        for _ in 0..arguments.repeats.get() {
            runs.push(
                Run::of(case, &browser, &arguments.page.url, model.as_ref())
                    .await
                    .map_err(|stop| match stop {
                        Stop::Browser(error) => page::failure(error),
                        other => other.into(),
                    })?,
            );
        }
        if !arguments.json {
            print::line(&describe(case, &runs));
        }
        outcomes.push((case, runs));
    }

    let all = || outcomes.iter().flat_map(|(_, runs)| runs);
    let [passed, missed, errors, skipped] = [
        Verdict::Pass,
        Verdict::Miss,
        Verdict::Error,
        Verdict::Skipped,
    ]
    .map(|verdict| all().filter(|run| run.verdict == verdict).count());
    let (judged, tokens) = (
        passed + missed + errors,
        all().map(|run| run.tokens).sum::<u64>(),
    );
    if arguments.json {
        let cases: Vec<Value> = outcomes
            .iter()
            .map(|(case, runs)| json!({"name": case.title(), "runs": runs}))
            .collect();
        print::json(&json!({
            "passed": passed, "missed": missed, "errors": errors, "skipped": skipped, "tokens": tokens, "cases": cases,
        }));
    } else {
        let mut parts = vec![format!(
            "{passed} of {} passed",
            counted(judged, "run", "runs")
        )];
        parts.extend((errors > 0).then(|| format!("{errors} could not be judged")));
        parts.extend((skipped > 0).then(|| format!("{skipped} skipped")));
        parts.extend(
            model
                .filter(|_| tokens > 0)
                .map(|model| format!("{tokens} tokens of {}", model.name)),
        );
        print::line(&format!("\n{}", parts.join(", ")));
    }
    if passed < judged {
        Err(Failure::of(format!(
            "{} of {judged} failed",
            judged - passed
        )))
    } else {
        Ok(())
    }
}

fn describe(case: &Case, runs: &[Run]) -> String {
    let failed = || runs.iter().filter(|run| run.verdict != Verdict::Pass);
    let label = match failed().next().map(|run| run.verdict) {
        None | Some(Verdict::Pass) => "pass",
        Some(Verdict::Skipped) => "skip",
        Some(Verdict::Miss) => "MISS",
        Some(Verdict::Error) => "ERROR",
    };
    let share = if runs.len() > 1 {
        format!(" ({} of {})", runs.len() - failed().count(), runs.len())
    } else {
        String::new()
    };
    let mut blocks = vec![format!("{label:5} {}{share}", one_line(case.title()))];
    for block in failed().map(explain) {
        if !blocks.contains(&block) {
            blocks.push(block);
        }
    }
    blocks.join("\n")
}

fn explain(run: &Run) -> String {
    let mut lines = vec![run.reason.clone().unwrap_or_default()];
    if run.verdict == Verdict::Miss {
        for (label, calls) in [("expected", &run.expected), ("actual  ", &run.actual)] {
            lines.extend(calls.is_empty().then(|| format!("{label}  no call")));
            lines.extend(calls.iter().map(|call| {
                let arguments = call
                    .arguments
                    .as_ref()
                    .map(|arguments| format!(" {arguments}"))
                    .unwrap_or_default();
                let result = call
                    .result
                    .as_ref()
                    .map(|result| format!(" → {result}"))
                    .unwrap_or_default();
                format!("{label}  {}{arguments}{result}", call.function_name)
            }));
        }
        lines.extend(
            run.answer
                .as_ref()
                .map(|answer| format!("answer    {answer}")),
        );
    }
    lines
        .iter()
        .map(|line| format!("      {}", one_line(line)))
        .collect::<Vec<_>>()
        .join("\n")
}

/// What a model or a page wrote must not pass for a line of the report.
fn one_line(text: &str) -> String {
    let cut = text
        .char_indices()
        .nth(LONGEST_LINE)
        .map(|(end, _)| format!("{}…", &text[..end]));
    cut.as_deref().unwrap_or(text).replace(['\r', '\n'], " ")
}
