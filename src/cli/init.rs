//! `sitetools init`.

use std::io::Write as _;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail};
use serde_json::json;

use super::settings::{Settings, USUAL_FILE};
use super::{Failure, index, print, summary};
use crate::workbench::init::{self, Survey};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A folder or an http(s):// origin
    site: String,
    /// Where the index is kept [default: .sitetools]
    #[arg(long, value_name = "DIR")]
    state_dir: Option<PathBuf>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

pub(super) async fn run(arguments: Arguments, settings: Settings) -> anyhow::Result<()> {
    let Arguments {
        site,
        state_dir,
        json,
    } = arguments;
    let file = settings
        .config_file
        .clone()
        .unwrap_or_else(|| USUAL_FILE.into());
    // A new file here would also hide the one in the site's folder.
    let hidden = settings
        .config_file
        .is_none()
        .then(|| Path::new(&site).join(USUAL_FILE));
    if let Some(existing) = [file.clone()]
        .into_iter()
        .chain(hidden)
        .find(|file| file.symlink_metadata().is_ok())
    {
        bail!(
            "{} already exists, and init never overwrites; name a new file with --config",
            existing.display()
        );
    }
    let settings = Settings {
        site: Some(site.clone()),
        state_dir,
        without_file: true,
        ..settings
    };
    let mut config = settings.load()?;
    // A shared index must not be replaced by a crawl that knows nothing of the owner's exclusions.
    (config.index.url, config.index.read_only) = (None, false);
    let opened = settings.open(config)?;
    let index = index::crawl(&opened).await?;
    let survey = Survey::of(&index, &opened.site, &opened.config)
        .await
        .map_err(Failure::of)?;

    // A path in the file starts at the file's folder.
    let folder = file
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty() && *folder != Path::new("."));
    let source = opened
        .site
        .folder()
        .filter(|_| folder.is_some())
        .map_or(site, |site| site.display().to_string());
    let proposal = init::configuration(&source, &survey, &index, &opened.config);
    std::fs::File::create_new(&file)
        .and_then(|mut created| created.write_all(proposal.text.as_bytes()))
        .with_context(|| format!("cannot write {}", file.display()))?;

    if json {
        let mut report = summary::to_json(&index, &opened.config);
        report["file"] = file.display().to_string().into();
        report["added"] = json!(proposal.tools);
        report["commented_out"] = json!(proposal.commented_out);
        print::json(&report);
        return Ok(());
    }
    print::line(&summary::describe("Indexed", &index, &opened.config));
    print::line(&format!("Wrote {}", file.display()));
    for (what, names) in [
        ("added", &proposal.tools),
        ("commented out, for you to review", &proposal.commented_out),
    ] {
        if !names.is_empty() {
            print::line(&format!("  {what}: {}", names.join(", ")));
        }
    }
    let flag = settings
        .config_file
        .map(|file| format!(" --config {}", file.display()))
        .unwrap_or_default();
    print::line(&format!("Try it with `sitetools dev{flag}`."));
    Ok(())
}
