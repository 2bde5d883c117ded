//! `sitetools init`.

use std::io::Write as _;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail};
use serde_json::json;

use super::settings::{Settings, USUAL_FILE};
use super::{Failure, index, print, summary};
use crate::ingest::Loss;
use crate::site::Site;
use crate::workbench::init::{self, Proposal, Survey};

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
    refuse_existing(&file)?;
    if settings.config_file.is_none() {
        // Refuse a file in the site's folder too, since a new one here would hide it.
        refuse_existing(&Path::new(&site).join(USUAL_FILE))?;
    }
    let settings = Settings {
        site: Some(site.clone()),
        state_dir,
        without_file: true,
        ..settings
    };
    let mut config = settings.load()?;
    // Index locally: a crawl that knows nothing of the owner's exclusions must not replace a shared
    // index.
    config.index.url = None;
    config.index.read_only = false;
    let subject = settings.open(config)?;
    let (_, index) = index::crawl(&subject, Loss::HoldBack).await?;
    let survey = Survey::of(&index, &subject.site, &subject.config)
        .await
        .map_err(Failure::of)?;

    let source = source_as_seen_from(&file, site, &subject.site);
    let proposal = init::configuration(&source, &survey, &index, &subject.config);
    std::fs::File::create_new(&file)
        .and_then(|mut created| created.write_all(proposal.text.as_bytes()))
        .with_context(|| format!("cannot write {}", file.display()))?;

    if json {
        let mut report = summary::to_json(&index);
        report["file"] = file.display().to_string().into();
        report["added"] = json!(proposal.tools);
        report["commented_out"] = json!(proposal.commented_out);
        print::json(&report);
    } else {
        print::line(&summary::describe("Indexed", &index));
        print::line(&format!("Wrote {}", file.display()));
        show_next_steps(&proposal, settings.config_file.as_deref());
    }
    Ok(())
}

fn refuse_existing(file: &Path) -> anyhow::Result<()> {
    if file.symlink_metadata().is_ok() {
        bail!(
            "{} already exists, and init never overwrites; name a new file with --config",
            file.display()
        );
    }
    Ok(())
}

/// The site as the user named it, or its full path if `file` is in another folder: a relative path
/// in a configuration starts at the configuration's folder.
fn source_as_seen_from(file: &Path, named: String, site: &Site) -> String {
    let is_elsewhere = file
        .parent()
        .is_some_and(|folder| !folder.as_os_str().is_empty() && folder != Path::new("."));
    match site.folder() {
        Some(folder) if is_elsewhere => folder.display().to_string(),
        _ => named,
    }
}

fn show_next_steps(proposal: &Proposal, config_file: Option<&Path>) {
    if !proposal.tools.is_empty() {
        print::line(&format!("  added: {}", proposal.tools.join(", ")));
    }
    if !proposal.commented_out.is_empty() {
        let names = proposal.commented_out.join(", ");
        print::line(&format!("  commented out, for you to review: {names}"));
    }
    let flag = match config_file {
        Some(file) => format!(" --config {}", file.display()),
        None => String::new(),
    };
    print::line(&format!("Try it with `sitetools dev{flag}`."));
}
