//! `sitetools build`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, bail};
use serde_json::json;

use super::settings::{Opened, Settings};
use super::{Failure, index, print, summary};
use crate::config::BasePath;
use crate::export::{Export, ExportError, Output, Report, Source};
use crate::index::Store;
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
    #[arg(long, value_name = "PATH", value_parser = |path: &str| BasePath::try_from(path.to_owned()))]
    base_path: Option<BasePath>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

pub(super) async fn run(arguments: Arguments, settings: Settings) -> anyhow::Result<()> {
    let mut config = Settings {
        site: arguments.site,
        base_path: arguments.base_path,
        ..settings
    }
    .load()?;
    (config.index.url, config.index.read_only) = (None, false);
    let site = Site::open(&config)?;
    let Some(folder) = site.folder() else {
        bail!(
            "build copies a folder of files, not a running site; give the folder, or use `sitetools serve` in front"
        );
    };
    let source = Source::list(folder, &config).map_err(failure)?;
    let output = Output::claim(&arguments.out, folder).map_err(failure)?;

    let state =
        tempfile::tempdir().context("cannot make a temporary folder for the index; set TMPDIR")?;
    let (config, folder) = (Arc::new(config), state.path().to_owned());
    let opened = Opened {
        store: Store::new(folder.clone(), config.clone()),
        config,
        site,
        folder,
    };
    let index = index::crawl(&opened).await?;
    let Opened {
        config,
        site,
        folder,
        ..
    } = opened;
    let (_, live) = tokio::sync::watch::channel(Some(index.clone()));
    let manifest = Toolbox::new(
        config.clone(),
        site.clone(),
        live,
        CallLog::open(folder, Vec::new()),
    )
    .manifest(None)
    .await;
    let export = Export {
        config: &config,
        site: &site,
        source: &source,
        index: &index,
        manifest,
    };
    let report = tokio::task::block_in_place(|| export.write(output)).map_err(failure)?;

    if arguments.json {
        let mut found = summary::to_json(&index, &config);
        found["build"] = json!(report);
        print::json(&found);
    } else {
        print::line(&summary::describe("Indexed", &index, &config));
        let (out, base) = (arguments.out.display(), config.site.base_path.as_str());
        print::line(
            "Note: the index holds every page that is not in site.exclude, even one that the host guards.",
        );
        print::line(&format!(
            "Wrote {} files to {out}, to be served at {base}{}",
            report.files,
            details(&report)
        ));
    }
    Ok(())
}

fn details(report: &Report) -> String {
    let left_out = report
        .left_out
        .iter()
        .take(SHOWN_LEFT_OUT)
        .map(|file| format!("\n  not copied: {file}"));
    let unshown = report.left_out.len().saturating_sub(SHOWN_LEFT_OUT);
    left_out
        .chain((unshown > 0).then(|| format!("\n  and {unshown} more; see --json")))
        .chain(
            report
                .warnings
                .iter()
                .map(|warning| format!("\n  warning: {warning}")),
        )
        .chain(["\nThese need a server:".into()])
        .chain(
            report
                .needs_server
                .iter()
                .map(|feature| format!("\n  {feature}")),
        )
        .collect()
}

fn failure(error: ExportError) -> anyhow::Error {
    if matches!(error, ExportError::Refused(_)) {
        error.into()
    } else {
        Failure::of(error)
    }
}
