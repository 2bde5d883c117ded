//! `sitetools log`.

use std::path::{Path, PathBuf};

use anyhow::Context as _;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::json;

use super::print::{self, counted};
use super::settings::Settings;
use crate::config::{Config, Interval};
use crate::index::site_folder;
use crate::tools::log::{self, Source, Summary};

const SHOWN_TOOLS: usize = 40;
const SHOWN_SEARCHES: usize = 20;
const TIME_FORMAT: &str = "%Y-%m-%d %H:%M";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A folder or an http(s):// origin [default: site.source if it has a log, else every site in
    /// the state folder]
    site: Option<String>,
    /// Where the call log is kept [default: .sitetools]
    #[arg(long, value_name = "DIR")]
    state_dir: Option<PathBuf>,
    /// Count only the calls of this last stretch of time, such as 30m or 7d
    #[arg(long, value_name = "TIME", value_parser = parse_interval)]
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
    let folders = folders_to_read(&settings, &config)?;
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
        let to_site = settings.site.map(|site| format!(" to {site}"));
        print::line(&format!(
            "No calls{} are logged in {}. If the server keeps its state elsewhere, name that with \
             --state-dir.",
            to_site.unwrap_or_default(),
            config.server.state_dir.display()
        ));
    } else {
        print::line(&logs.iter().map(describe).collect::<Vec<_>>().join("\n\n"));
    }
    Ok(())
}

fn parse_interval(text: &str) -> serde_json::Result<Interval> {
    serde_json::from_value(text.into())
}

/// The named site's folder, or else the configured site's if it has a log, or else every site's.
fn folders_to_read(settings: &Settings, config: &Config) -> anyhow::Result<Vec<PathBuf>> {
    let folder = settings
        .identify(config)
        .map(|(_, identity)| site_folder(config, &identity));
    if settings.site.is_some() {
        return Ok(vec![folder?]);
    }
    match folder {
        Ok(folder) if log::exists_in(&folder) => Ok(vec![folder]),
        _ => site_folders(&config.server.state_dir),
    }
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
    let calls = counted(summary.calls, "call", "calls");
    let mut heading = format!("{folder}: {calls}, {} failed", summary.failures);
    if let Some((first, last)) = summary.first.zip(summary.last) {
        let first = first.strftime(TIME_FORMAT);
        let last = last.strftime(TIME_FORMAT);
        heading += &format!(", from {first} to {last} UTC");
    }
    let mut lines = vec![heading];
    if summary.damaged_lines > 0 {
        let count = counted(summary.damaged_lines, "line", "lines");
        lines.push(format!("  skipped {count}, damaged"));
    }
    if summary.newer_lines > 0 {
        let count = counted(summary.newer_lines, "line", "lines");
        lines.push(format!("  skipped {count}, written by a newer sitetools"));
    }
    if summary.calls > 0 {
        lines.push(String::new());
        lines.extend(tool_table(summary));
    }
    if !summary.found_nothing.is_empty() {
        lines.push("\nFound nothing:".into());
        lines.extend(empty_searches(summary));
    }
    lines.join("\n")
}

/// Line breaks in a name are spelled out, since a caller can ask for a tool by any name.
fn tool_table(summary: &Summary) -> Vec<String> {
    let shown = summary.tools.iter().take(SHOWN_TOOLS);
    let names: Vec<String> = shown
        .map(|tool| tool.tool.escape_debug().to_string())
        .collect();
    let width = names
        .iter()
        .map(|name| name.chars().count())
        .fold("Tool".len(), usize::max);
    let mut lines = vec![format!(
        "{:width$}  Ran in    Calls  Failed  Median ms     p95 ms  Median size  Errors",
        "Tool"
    )];
    for (tool, name) in summary.tools.iter().zip(&names) {
        let place = match tool.source {
            Source::Page => "page",
            Source::Server => "server",
        };
        let counts = format!("{:>7} {:>7}", tool.calls, tool.failures);
        let costs = format!(
            "{:>10.1} {:>10.1} {:>12}",
            tool.median_ms, tool.p95_ms, tool.median_bytes
        );
        let errors: Vec<String> = tool
            .errors
            .iter()
            .map(|(code, count)| format!("{} {count}", code.escape_debug()))
            .collect();
        let errors = errors.join(", ");
        let row = format!("{name:width$}  {place:7} {counts} {costs}  {errors}");
        lines.push(row.trim_end().into());
    }
    if summary.tools.len() > SHOWN_TOOLS {
        lines.push(and_more(summary.tools.len() - SHOWN_TOOLS));
    }
    lines
}

fn empty_searches(summary: &Summary) -> Vec<String> {
    let searches = &summary.found_nothing;
    let mut lines = Vec::new();
    for search in searches.iter().take(SHOWN_SEARCHES) {
        let tool = search.tool.escape_debug();
        let mut line = format!("{:>6}× {tool} {}", search.calls, search.arguments);
        if search.relaxed {
            line += "  (got near matches)";
        }
        lines.push(line);
    }
    if searches.len() > SHOWN_SEARCHES {
        lines.push(and_more(searches.len() - SHOWN_SEARCHES));
    }
    lines
}

fn and_more(count: usize) -> String {
    format!("  and {count} more; see `sitetools log --json`")
}
