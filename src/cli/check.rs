//! `sitetools check`.

use super::page::{PageArguments, failure};
use super::settings::Settings;
use super::{Failure, print};
use crate::workbench::check::{Finding, Level, Report, check};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    page: PageArguments,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

pub(super) async fn run(arguments: Arguments, settings: Settings) -> anyhow::Result<()> {
    let browser = arguments.page.launch(&settings).await?;
    let tab = browser.open(&arguments.page.url).await.map_err(failure)?;
    let report = check(&tab).await.map_err(failure)?;
    if arguments.json {
        print::json(&serde_json::to_value(&report)?);
    } else {
        show(&report);
    }
    if report.passed {
        Ok(())
    } else {
        Err(Failure::of(format!("{} failed the check", report.url)))
    }
}

fn show(report: &Report) {
    print::line(&format!(
        "{} has {}",
        report.url,
        print::counted(report.tools.len(), "tool", "tools")
    ));
    let width = report
        .tools
        .iter()
        .map(|trial| trial.name.len())
        .max()
        .unwrap_or(0);
    for trial in &report.tools {
        let calls = print::counted(trial.calls, "call", "calls");
        let outcome = match (trial.calls, trial.answered) {
            (0, _) => "not called".into(),
            (_, true) => format!("answers ({calls})"),
            (_, false) => format!("gave no result ({calls})"),
        };
        print::line(&format!("  {:width$}  {outcome}", trial.name));
    }
    for Finding {
        rule,
        tool,
        message,
    } in &report.findings
    {
        let level = format!("{:?}", rule.level).to_lowercase();
        let tool = tool
            .as_ref()
            .map(|tool| format!("{tool}: "))
            .unwrap_or_default();
        print::line(&format!(
            "\n{level}[{}] {tool}{}\n  {}",
            rule.id,
            message.replace('\n', " "),
            rule.remedy
        ));
    }
    let count = |level| {
        report
            .findings
            .iter()
            .filter(|finding| finding.rule.level == level)
            .count()
    };
    print::line(&format!(
        "\n{}: {}, {}",
        if report.passed { "Passed" } else { "Failed" },
        print::counted(count(Level::Error), "error", "errors"),
        print::counted(count(Level::Warning), "warning", "warnings"),
    ));
}
