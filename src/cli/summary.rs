//! Showing a crawl: its progress, what it found, and the tools made from that.

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Map, Value, json};

use super::print::counted;
use crate::index::Index;
use crate::page::learn::GroupReport;
use crate::tools::{definitions, shop};

const SHOWN_WARNINGS: usize = 5;

/// Drawn only on a terminal.
pub(super) fn progress_bar(activity: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {bar:32} {pos}/{len} pages, {elapsed}");
    ProgressBar::new(0)
        .with_prefix(activity)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

pub(super) fn show_progress(bar: &ProgressBar, visited: usize, known: usize) {
    bar.set_length(known as u64);
    bar.set_position(visited as u64);
}

pub(super) fn tool_names(index: &Index) -> Vec<String> {
    definitions(&index.config, Some(index))
        .into_iter()
        .filter(|tool| !tool.is_awaited())
        .map(|tool| tool.name)
        .collect()
}

/// Such as `12 pages` and `3 jobs`.
fn counts(index: &Index) -> Vec<String> {
    let catalog = index.catalog();
    let mut counts = vec![counted(catalog.pages, "page", "pages")];
    for collection in &index.config.collections {
        if let Some(facts) = catalog.collections.get(&collection.name) {
            counts.push(counted(facts.items, &collection.singular, &collection.name));
        }
    }
    counts
}

/// A line for each group that has learned fields, and one for all the others.
fn learned(groups: &[GroupReport]) -> Vec<String> {
    let mut lines = Vec::new();
    for group in groups.iter().filter(|group| !group.fields.is_empty()) {
        let names: Vec<&str> = group
            .fields
            .iter()
            .map(|field| field.name.as_str())
            .collect();
        lines.push(format!(
            "  learned {} from {} at {}: {}",
            group.collection.as_deref().unwrap_or_default(),
            counted(group.pages, "page", "pages"),
            group.when.join(", "),
            names.join(", ")
        ));
    }
    let templates = groups.iter().filter(|group| group.has_layout);
    let pages: usize = templates.clone().map(|group| group.pages).sum();
    if pages > 0 {
        let templates = counted(templates.count(), "template", "templates");
        lines.push(format!(
            "  learned where the content is in {templates}, of {pages} pages"
        ));
    }
    lines
}

pub(super) fn describe(opening: &str, index: &Index) -> String {
    let report = &index.summary.report;
    let mut lines = vec![format!("{opening} {}", counts(index).join(", "))];
    if let Some(incident) = &index.summary.incident {
        lines.push(format!("  problem: {}", incident.problem));
    }
    lines.extend(learned(&report.groups));
    if let Some(shop) = shop(&index.config, Some(index))
        && !shop.carts.is_empty()
    {
        lines.push(format!("  the cart is at {}", shop.carts.join(", ")));
    }
    for (reason, skipped) in &report.skipped {
        let mut examples = skipped.examples.join(", ");
        if skipped.count > skipped.examples.len() {
            examples += ", …";
        }
        lines.push(format!("  skipped {}, {reason}: {examples}", skipped.count));
    }
    let warnings = index.warnings();
    for warning in warnings.iter().take(SHOWN_WARNINGS) {
        lines.push(format!("  warning: {}", warning.replace('\n', " ")));
    }
    let unshown = warnings.len().saturating_sub(SHOWN_WARNINGS) + report.more_warnings;
    if unshown > 0 {
        let more = counted(unshown, "more warning", "more warnings");
        lines.push(format!("  and {more}; see `sitetools index --json`"));
    }
    lines.push(format!("Tools: {}", tool_names(index).join(", ")));
    lines.join("\n")
}

/// For the pages of a first crawl that goes on.
pub(super) fn describe_preview(index: &Index) -> String {
    format!(
        "So far {}; the crawl goes on\nTools so far: {}",
        counts(index).join(", "),
        tool_names(index).join(", ")
    )
}

pub(super) fn to_json(index: &Index) -> Value {
    let catalog = index.catalog();
    let report = &index.summary.report;
    let collections: Map<String, Value> = catalog
        .collections
        .iter()
        .map(|(name, facts)| (name.clone(), facts.items.into()))
        .collect();
    let mut found = json!({
        "pages": catalog.pages,
        "collections": collections,
        "tools": tool_names(index),
        "learned": report.groups,
        "skipped": report.skipped,
        "warnings": index.warnings(),
        "more_warnings": report.more_warnings,
    });
    if let Some(incident) = &index.summary.incident {
        found["problem"] = json!(incident.problem);
    }
    found
}
