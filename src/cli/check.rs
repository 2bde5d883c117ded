//! `sitetools check`.

use super::page::{PageArguments, failure};
use super::settings::Settings;
use super::{Failure, print};
use crate::workbench::check::{Finding, Level, Report, Trial, check};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    page: PageArguments,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

pub(super) async fn run(arguments: Arguments, settings: Settings) -> anyhow::Result<()> {
    let (_browser, tab) = arguments.page.open(&settings).await?;
    let report = check(&tab).await.map_err(failure)?;
    if arguments.json {
        print::json(&serde_json::to_value(&report)?);
    } else {
        show(&report);
    }
    if !report.passed {
        return Err(Failure::of(format!("{} failed the check", report.url)));
    }
    Ok(())
}

fn show(report: &Report) {
    let tools = print::counted(report.tools.len(), "tool", "tools");
    print::line(&format!("{} has {tools}", report.url));
    let name_lengths = report.tools.iter().map(|trial| trial.name.len());
    let width = name_lengths.max().unwrap_or(0);
    for trial in &report.tools {
        print::line(&format!("  {:width$}  {}", trial.name, outcome(trial)));
    }
    match &report.tag {
        Some(address) => print::line(&format!("It has the sitetools tag, with {address}")),
        None => print::line("It has no sitetools tag"),
    }
    for finding in &report.findings {
        print::line(&describe(finding));
    }
    let verdict = if report.passed { "Passed" } else { "Failed" };
    let errors = print::counted(count(report, Level::Error), "error", "errors");
    let warnings = print::counted(count(report, Level::Warning), "warning", "warnings");
    print::line(&format!("\n{verdict}: {errors}, {warnings}"));
}

fn outcome(trial: &Trial) -> String {
    let calls = print::counted(trial.calls, "call", "calls");
    if trial.calls == 0 {
        "not called".into()
    } else if trial.answered {
        format!("answers ({calls})")
    } else {
        format!("gave no result ({calls})")
    }
}

/// `level[id] tool: message`, and the remedy below it.
fn describe(finding: &Finding) -> String {
    let rule = finding.rule;
    let level = format!("{:?}", rule.level).to_lowercase();
    let mut message = finding.message.replace('\n', " ");
    if let Some(tool) = &finding.tool {
        message = format!("{tool}: {message}");
    }
    format!("\n{level}[{}] {message}\n  {}", rule.id, rule.remedy)
}

fn count(report: &Report, level: Level) -> usize {
    let findings = report.findings.iter();
    findings
        .filter(|finding| finding.rule.level == level)
        .count()
}
