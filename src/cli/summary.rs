//! Showing a crawl: its progress, what it found, and the tools made from that.

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Map, Value, json};

use super::print::counted;
use crate::config::Config;
use crate::index::Index;
use crate::tools::definitions;

const SHOWN_WARNINGS: usize = 5;

/// Drawn only on a terminal.
pub(super) fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("Indexing {bar:32} {pos}/{len} pages, {elapsed}");
    ProgressBar::new(0).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

pub(super) fn show_progress(bar: &ProgressBar, visited: usize, known: usize) {
    bar.set_length(known as u64);
    bar.set_position(visited as u64);
}

fn tool_names(index: &Index, config: &Config) -> Vec<String> {
    definitions(config, index.catalog())
        .into_iter()
        .map(|tool| tool.name)
        .collect()
}

pub(super) fn describe(opening: &str, index: &Index, config: &Config) -> String {
    let (catalog, report) = (index.catalog(), &index.summary.report);
    let items = config.collections.iter().filter_map(|collection| {
        Some(counted(
            catalog.collections.get(&collection.name)?.items,
            &collection.singular,
            &collection.name,
        ))
    });
    let found: Vec<String> = [counted(catalog.pages, "page", "pages")]
        .into_iter()
        .chain(items)
        .collect();
    let mut lines = vec![format!("{opening} {}", found.join(", "))];
    for (reason, skipped) in &report.skipped {
        let more = if skipped.count > skipped.examples.len() {
            ", …"
        } else {
            ""
        };
        lines.push(format!(
            "  skipped {}, {reason}: {}{more}",
            skipped.count,
            skipped.examples.join(", ")
        ));
    }
    lines.extend(
        report
            .warnings
            .iter()
            .take(SHOWN_WARNINGS)
            .map(|warning| format!("  warning: {}", warning.replace('\n', " "))),
    );
    let unshown = report.warnings.len().saturating_sub(SHOWN_WARNINGS) + report.more_warnings;
    lines.extend((unshown > 0).then(|| {
        format!(
            "  and {}; see `sitetools index --json`",
            counted(unshown, "more warning", "more warnings")
        )
    }));
    lines.push(format!("Tools: {}", tool_names(index, config).join(", ")));
    lines.join("\n")
}

pub(super) fn to_json(index: &Index, config: &Config) -> Value {
    let (catalog, report) = (index.catalog(), &index.summary.report);
    let collections: Map<String, Value> = catalog
        .collections
        .iter()
        .map(|(name, facts)| (name.clone(), facts.items.into()))
        .collect();
    json!({
        "pages": catalog.pages,
        "collections": collections,
        "tools": tool_names(index, config),
        "skipped": report.skipped,
        "warnings": report.warnings,
        "more_warnings": report.more_warnings,
    })
}
