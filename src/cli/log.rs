//! `sitetools log`.

use std::path::{Path, PathBuf};

use anyhow::Context as _;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::json;

use super::print::{self, counted};
use super::settings::Settings;
use crate::config::Interval;
use crate::index::site_folder;
use crate::tools::log::{self, Source, Summary};

const SHOWN_TOOLS: usize = 40;
const SHOWN_SEARCHES: usize = 20;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A folder or an http(s):// origin [default: site.source if it has a log, else every site in the state folder]
    site: Option<String>,
    /// Where the call log is kept [default: .sitetools]
    #[arg(long, value_name = "DIR")]
    state_dir: Option<PathBuf>,
    /// Count only the calls of this last stretch of time, such as 30m or 7d
    #[arg(long, value_name = "TIME", value_parser = |text: &str| serde_json::from_value::<Interval>(text.into()))]
    since: Option<Interval>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct SiteLog {
    folder: String,
    #[serde(flatten)]
    summary: Summary,
}

pub(super) fn run(arguments: Arguments, settings: Settings) -> anyhow::Result<()> {
    let settings = Settings {
        site: arguments.site,
        state_dir: arguments.state_dir,
        ..settings
    };
    let config = settings.load()?;
    let (state_dir, site) = (config.server.state_dir.clone(), settings.site.clone());
    let folders = match settings
        .identify(&config)
        .map(|(_, identity)| site_folder(&config, &identity))
    {
        Ok(folder) if site.is_some() || log::exists_in(&folder) => vec![folder],
        Err(error) if site.is_some() => return Err(error),
        _ => site_folders(&state_dir)?,
    };
    let since = arguments
        .since
        .and_then(|since| Timestamp::now().checked_sub(since.0).ok())
        .unwrap_or(Timestamp::MIN);
    let mut logs = Vec::new();
    for folder in folders.iter().filter(|folder| log::exists_in(folder)) {
        logs.push(SiteLog {
            folder: folder.display().to_string(),
            summary: Summary::read(folder, since)?,
        });
    }
    if arguments.json {
        print::json(&json!({"sites": logs}));
    } else if logs.is_empty() {
        print::line(&format!(
            "No calls{} are logged in {}. If the server keeps its state elsewhere, name that with --state-dir.",
            site.map(|site| format!(" to {site}")).unwrap_or_default(),
            state_dir.display()
        ));
    } else {
        print::line(&logs.iter().map(describe).collect::<Vec<_>>().join("\n\n"));
    }
    Ok(())
}

fn site_folders(state_dir: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let entries = match std::fs::read_dir(state_dir) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries
            .with_context(|| format!("cannot read the state folder {}", state_dir.display()))?,
    };
    let mut folders: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
    folders.sort();
    Ok(folders)
}

fn describe(SiteLog { folder, summary }: &SiteLog) -> String {
    let period = summary.first.zip(summary.last).map(|(first, last)| {
        format!(
            ", from {} to {} UTC",
            first.strftime("%Y-%m-%d %H:%M"),
            last.strftime("%Y-%m-%d %H:%M")
        )
    });
    let calls = counted(summary.calls, "call", "calls");
    let mut lines = vec![format!(
        "{folder}: {calls}, {} failed{}",
        summary.failures,
        period.unwrap_or_default()
    )];
    for (count, kind) in [
        (summary.damaged_lines, "damaged"),
        (summary.newer_lines, "written by a newer sitetools"),
    ] {
        lines.extend(
            (count > 0).then(|| format!("  skipped {}, {kind}", counted(count, "line", "lines"))),
        );
    }
    if summary.calls > 0 {
        lines.push(String::new());
        lines.extend(tool_table(summary));
        lines.extend(rest(summary.tools.len(), SHOWN_TOOLS));
    }
    if !summary.found_nothing.is_empty() {
        lines.push("\nFound nothing:".into());
        lines.extend(
            summary
                .found_nothing
                .iter()
                .take(SHOWN_SEARCHES)
                .map(|search| {
                    let note = if search.relaxed {
                        "  (got near matches)"
                    } else {
                        ""
                    };
                    format!(
                        "{:>6}× {} {}{note}",
                        search.calls,
                        search.tool.escape_debug(),
                        search.arguments
                    )
                }),
        );
        lines.extend(rest(summary.found_nothing.len(), SHOWN_SEARCHES));
    }
    lines.join("\n")
}

/// A caller can ask for a tool by any name, so line breaks in one are spelled out.
fn tool_table(summary: &Summary) -> Vec<String> {
    let tools = &summary.tools[..summary.tools.len().min(SHOWN_TOOLS)];
    let names: Vec<String> = tools
        .iter()
        .map(|tool| tool.tool.escape_debug().to_string())
        .collect();
    let width = names
        .iter()
        .map(|name| name.chars().count())
        .fold("Tool".len(), usize::max);
    let head = format!(
        "{:width$}  Ran in    Calls  Failed  Median ms     p95 ms  Median size  Errors",
        "Tool"
    );
    let rows = tools.iter().zip(&names).map(|(tool, name)| {
        let errors: Vec<String> = tool
            .errors
            .iter()
            .map(|(code, count)| format!("{} {count}", code.escape_debug()))
            .collect();
        let place = if tool.source == Source::Page {
            "page"
        } else {
            "server"
        };
        let counts = format!("{:>7} {:>7}", tool.calls, tool.failures);
        let costs = format!(
            "{:>10.1} {:>10.1} {:>12}",
            tool.median_ms, tool.p95_ms, tool.median_bytes
        );
        format!(
            "{name:width$}  {place:7} {counts} {costs}  {}",
            errors.join(", ")
        )
        .trim_end()
        .to_owned()
    });
    [head].into_iter().chain(rows).collect()
}

fn rest(total: usize, shown: usize) -> Option<String> {
    (total > shown).then(|| format!("  and {} more; see `sitetools log --json`", total - shown))
}
