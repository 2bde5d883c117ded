//! `sitetools build`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, bail};
use serde_json::json;

use super::settings::Settings;
use super::{Failure, index, print, summary};
use crate::config::BasePath;
use crate::export::{Documents, Export, ExportError, Output, Report, Source};
use crate::ingest::{Loss, Subject};
use crate::site::Site;
use crate::tools::Toolbox;
use crate::tools::log::CallLog;

const SHOWN_LEFT_OUT: usize = 8;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The folder with the finished site [default: site.source]
    #[arg(value_name = "DIR")]
    site: Option<String>,
    /// The folder for the copy: a new or empty one, or that of an earlier build
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The path that the copy will be served under, such as /project/ [default: site.base_path]
    #[arg(long, value_name = "PATH", value_parser = parse_base_path)]
    base_path: Option<BasePath>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

pub(super) async fn run(arguments: Arguments, settings: Settings) -> anyhow::Result<()> {
    let settings = Settings {
        site: arguments.site,
        base_path: arguments.base_path,
        ..settings
    };
    let mut config = settings.load()?;
    // Index locally whatever the configuration says: the copy gets an index of its own.
    config.index.url = None;
    config.index.read_only = false;
    let site = Site::open(&config)?;
    let Some(folder) = site.folder() else {
        bail!(
            "build copies a folder of files, not a running site; give the folder, or use \
             `sitetools serve` in front"
        );
    };
    let source = Source::list(folder, &config).map_err(failure)?;
    let output = Output::claim(&arguments.out, folder).map_err(failure)?;

    let state =
        tempfile::tempdir().context("cannot make a temporary folder for the index; set TMPDIR")?;
    let config = Arc::new(config);
    let subject = Subject::new(config.clone(), site.clone(), state.path().into());
    let (keeper, index) = index::crawl(&subject, Loss::Accept).await?;
    let mut documents = Documents::default();
    tokio::task::block_in_place(|| keeper.write_all(&mut documents)).map_err(Failure::of)?;
    let manifest = Toolbox::new(&keeper, CallLog::open(subject.folder, Vec::new()))
        .manifest(None, None)
        .await;
    let export = Export {
        config: &index.config,
        site: &site,
        source: &source,
        index: &index,
        documents,
        manifest,
    };
    let report = tokio::task::block_in_place(|| export.write(output)).map_err(failure)?;

    if arguments.json {
        let mut found = summary::to_json(&index);
        found["build"] = json!(report);
        print::json(&found);
    } else {
        print::line(&summary::describe("Indexed", &index));
        print::line(
            "Note: the index holds every page that is not in site.exclude, even one that the host \
             guards.",
        );
        print::line(&format!(
            "Wrote {} files to {}, to be served at {}",
            report.files,
            arguments.out.display(),
            config.site.base_path.as_str()
        ));
        show_details(&report);
    }
    Ok(())
}

fn parse_base_path(path: &str) -> Result<BasePath, String> {
    BasePath::try_from(path.to_owned())
}

fn show_details(report: &Report) {
    for file in report.left_out.iter().take(SHOWN_LEFT_OUT) {
        print::line(&format!("  not copied: {file}"));
    }
    let unshown = report.left_out.len().saturating_sub(SHOWN_LEFT_OUT);
    if unshown > 0 {
        print::line(&format!("  and {unshown} more; see --json"));
    }
    for warning in &report.warnings {
        print::line(&format!("  warning: {warning}"));
    }
    print::line("These need a server:");
    for feature in &report.needs_server {
        print::line(&format!("  {feature}"));
    }
}

/// A refusal is a fault of the set-up; anything else is a failure of the work.
fn failure(error: ExportError) -> anyhow::Error {
    if matches!(error, ExportError::Refused(_)) {
        error.into()
    } else {
        Failure::of(error)
    }
}
