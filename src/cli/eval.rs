//! `sitetools eval`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::bail;
use serde_json::{Value, json};

use super::Failure;
use super::page::{self, PageArguments};
use super::print::{self, counted};
use super::settings::Settings;
use crate::workbench::eval::{
    Case, ENDPOINT_VARIABLE, MODEL_VARIABLE, Model, PARAMETERS_VARIABLE, RETRIES, ReportedCall,
    Run, Stop, Verdict, shortened,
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
    /// A JSON object to add to each request, such as {"temperature": 0}
    #[arg(long, value_name = "JSON", env = PARAMETERS_VARIABLE, hide_env_values = true)]
    parameters: Option<String>,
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

/// The runs of all cases, counted by verdict.
#[derive(Default)]
struct Totals {
    passed: usize,
    missed: usize,
    /// Of those that were missed.
    corrected: usize,
    errors: usize,
    skipped: usize,
    tokens: u64,
}

impl Totals {
    fn add(&mut self, run: &Run) {
        match run.verdict {
            Verdict::Pass => self.passed += 1,
            Verdict::Miss => self.missed += 1,
            Verdict::Error => self.errors += 1,
            Verdict::Skipped => self.skipped += 1,
        }
        if run.corrected {
            self.corrected += 1;
        }
        self.tokens += run.tokens;
    }

    fn failed(&self) -> usize {
        self.missed + self.errors
    }

    fn attempted(&self) -> usize {
        self.passed + self.failed()
    }

    fn describe(&self, model: Option<&Model>) -> String {
        let runs = counted(self.attempted(), "run", "runs");
        let mut text = format!("{} of {runs} passed", self.passed);
        if self.corrected > 0 {
            text += &format!(", {} corrected after the tool's error", self.corrected);
        }
        if self.errors > 0 {
            text += &format!(", {} could not be judged", self.errors);
        }
        if self.skipped > 0 {
            text += &format!(", {} skipped", self.skipped);
        }
        if let Some(model) = model
            && self.tokens > 0
        {
            text += &format!(", {} tokens of {}", self.tokens, model.name);
        }
        text
    }
}

pub(super) async fn run(arguments: Arguments, settings: Settings) -> anyhow::Result<()> {
    let cases = Case::read_all(&arguments.cases)?;
    let model = model(&arguments)?;
    let browser = arguments.page.launch(&settings).await?;
    let mut totals = Totals::default();
    let mut reported: Vec<Value> = Vec::new();
    for case in &cases {
        let mut runs = Vec::new();
        for _ in 0..arguments.repeats.get() {
            let run = Run::of(case, &browser, &arguments.page.url, model.as_ref())
                .await
                .map_err(failure)?;
            totals.add(&run);
            runs.push(run);
        }
        if arguments.json {
            reported.push(json!({"name": case.title(), "runs": runs}));
        } else {
            print::line(&describe(case, &runs));
        }
    }

    if arguments.json {
        print::json(&json!({
            "passed": totals.passed,
            "missed": totals.missed,
            "corrected": totals.corrected,
            "errors": totals.errors,
            "skipped": totals.skipped,
            "tokens": totals.tokens,
            "cases": reported,
        }));
    } else {
        print::line(&format!("\n{}", totals.describe(model.as_ref())));
    }
    if totals.failed() > 0 {
        let message = format!("{} of {} failed", totals.failed(), totals.attempted());
        return Err(Failure::of(message));
    }
    Ok(())
}

fn model(arguments: &Arguments) -> anyhow::Result<Option<Model>> {
    if arguments.smoke {
        return Ok(None);
    }
    let endpoint = arguments.endpoint.as_deref();
    match Model::new(endpoint, arguments.model.as_deref(), arguments.retries) {
        Ok(model) => Ok(Some(
            model.with_parameters(arguments.parameters.as_deref())?,
        )),
        Err(error) => bail!("{error}. Or use --endpoint and --model, or --smoke, which needs none"),
    }
}

fn failure(stop: Stop) -> anyhow::Error {
    match stop {
        Stop::Browser(error) => page::failure(error),
        other => other.into(),
    }
}

/// The case's verdict, and below it each distinct reason why a run did not pass.
fn describe(case: &Case, runs: &[Run]) -> String {
    let not_passed: Vec<&Run> = runs
        .iter()
        .filter(|run| run.verdict != Verdict::Pass)
        .collect();
    let label = match not_passed.first().map_or(Verdict::Pass, |run| run.verdict) {
        Verdict::Pass => "pass",
        Verdict::Skipped => "skip",
        Verdict::Miss => "MISS",
        Verdict::Error => "ERROR",
    };
    let mut heading = format!("{label:5} {}", one_line(case.title()));
    if runs.len() > 1 {
        heading += &format!(" ({} of {})", runs.len() - not_passed.len(), runs.len());
    }
    let mut blocks = vec![heading];
    for block in not_passed.into_iter().map(explain) {
        if !blocks.contains(&block) {
            blocks.push(block);
        }
    }
    blocks.join("\n")
}

fn explain(run: &Run) -> String {
    let mut lines = vec![run.reason.clone().unwrap_or_default()];
    if run.verdict == Verdict::Miss {
        lines.extend(call_lines("expected", &run.expected));
        lines.extend(call_lines("actual  ", &run.actual));
        if let Some(answer) = &run.answer {
            lines.push(format!("answer    {answer}"));
        }
        if run.corrected {
            lines.push("corrected after the tool's error".into());
        }
    }
    let indented: Vec<String> = lines
        .iter()
        .map(|line| format!("      {}", one_line(line)))
        .collect();
    indented.join("\n")
}

fn call_lines(label: &str, calls: &[ReportedCall]) -> Vec<String> {
    if calls.is_empty() {
        return vec![format!("{label}  no call")];
    }
    let mut lines = Vec::new();
    for call in calls {
        let mut line = format!("{label}  {}", call.function_name);
        if let Some(arguments) = &call.arguments {
            line += &format!(" {arguments}");
        }
        if let Some(result) = &call.result {
            line += &format!(" → {result}");
        }
        lines.push(line);
    }
    lines
}

/// Removes line breaks, so that what a model or a page wrote cannot pass for a line of the report.
fn one_line(text: &str) -> String {
    shortened(text, LONGEST_LINE).replace(['\r', '\n'], " ")
}
