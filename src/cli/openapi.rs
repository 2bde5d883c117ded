//! What `sitetools init --openapi` reads and prints.

use anyhow::Context as _;
use serde_json::{Value, json};

use super::settings::Settings;
use super::{Failure, print};
use crate::config::Config;
use crate::site::Site;
use crate::workbench::openapi::{self, Choice, Document, SourceError, Tables};

/// A longer name pushes its own row out, and does not widen the column.
const WIDEST_NAME_COLUMN: usize = 40;

pub(super) async fn read(named: &str, site: Option<&Site>) -> anyhow::Result<Document> {
    match openapi::load(named, site).await {
        Ok(document) => Ok(document),
        Err(error @ SourceError::Unreachable { .. }) => Err(Failure::of(error)),
        Err(error) => Err(error.into()),
    }
}

/// Lists the operations, or prints the tables of those that are named. Neither writes a file, so
/// both work beside a configuration, and take the site from it.
pub(super) async fn show(
    named: &str,
    operations: &[String],
    mut settings: Settings,
    as_json: bool,
) -> anyhow::Result<()> {
    settings.without_file = !settings.file().is_some_and(|file| file.is_file());
    let config = settings.load()?;
    let site = match Site::open(&config) {
        Ok(site) => Some(site),
        Err(error) if settings.site.is_some() => return Err(error.into()),
        Err(_) => None,
    };
    let document = read(named, site.as_ref()).await?;
    if operations.is_empty() {
        list(&document, as_json);
        return Ok(());
    }
    let choice = Choice::new(&document, operations)?;
    let tables = tables(&choice, &config, &[], site.as_ref())?;
    verify(&tables.as_file())?;
    if as_json {
        print::json(&json!({"toml": tables.text, "openapi": to_json(&tables)}));
        return Ok(());
    }
    print::line(tables.text.trim_end());
    // Say this on standard error too, since the tables often go straight into a file.
    for skipped in &tables.skipped {
        tracing::warn!("{skipped}");
    }
    Ok(())
}

fn list(document: &Document, as_json: bool) {
    let listing = openapi::list(document);
    let rows = &listing.operations;
    if as_json {
        print::json(&json!({"operations": rows, "remarks": listing.remarks}));
        return;
    }
    let widest = rows.iter().map(|row| row.name.chars().count()).max();
    let width = widest.unwrap_or_default().min(WIDEST_NAME_COLUMN);
    for row in rows {
        let (name, method) = (&row.name, &row.method);
        let line = format!("{name:width$}  {method:6} {}  {}", row.path, row.summary);
        print::line(line.trim_end());
        if let Some(reason) = &row.unsupported {
            print::line(&format!("  cannot be a tool: {reason}"));
        }
    }
    for remark in &listing.remarks {
        print::line(remark);
    }
    let usable = listing.usable;
    print::line(&format!(
        "{}, of which {usable} can be tools. Choose with --operations NAME,NAME.",
        print::counted(rows.len(), "operation", "operations")
    ));
}

/// Fails if none of the chosen operations can be a tool.
pub(super) fn tables(
    choice: &Choice,
    config: &Config,
    taken_names: &[String],
    site: Option<&Site>,
) -> anyhow::Result<Tables> {
    let tables = openapi::tables(choice, config, taken_names, site);
    if tables.tools.is_empty() {
        let reasons: Vec<String> = tables.skipped.iter().map(ToString::to_string).collect();
        let reasons = reasons.join("\n");
        return Err(Failure::of(format!("{reasons}\nNothing was written.")));
    }
    Ok(tables)
}

/// Loads `text` as every other command will, so that no broken file is left behind.
pub(super) fn verify(text: &str) -> anyhow::Result<()> {
    Config::from_text("the proposal", text, std::iter::empty())
        .map_err(Failure::of)
        .context("nothing was written, because the proposal would not load")?;
    Ok(())
}

pub(super) fn to_json(tables: &Tables) -> Value {
    json!({"tools": tables.tools, "skipped": tables.skipped, "remarks": tables.remarks})
}

pub(super) fn show_remarks(tables: &Tables) {
    for remark in &tables.remarks {
        print::line(&format!("  each tool of the API: {remark}"));
    }
    for tool in &tables.tools {
        for remark in &tool.remarks {
            print::line(&format!("  {}: {remark}", tool.name));
        }
    }
    for skipped in &tables.skipped {
        print::line(&format!("  {skipped}"));
    }
}
