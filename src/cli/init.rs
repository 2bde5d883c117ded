//! `sitetools init`.

use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, bail};
use serde_json::{Value, json};

use super::settings::{Settings, USUAL_FILE};
use super::{Failure, index, openapi, print, summary};
use crate::config::Config;
use crate::index::Index;
use crate::ingest::{Keeper, Loss, Subject};
use crate::site::Site;
use crate::workbench::init::{self, Proposal, Survey};
use crate::workbench::openapi::{Choice, Tables};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A folder or an http(s):// origin. With --openapi it may be left out, and nothing is crawled
    #[arg(required_unless_present = "openapi")]
    site: Option<String>,
    /// An OpenAPI document: a file, an http(s):// address, or a path on the site. Without
    /// --operations, list its operations and write nothing
    #[arg(long, value_name = "PATH_OR_URL")]
    openapi: Option<String>,
    /// The operations to write as tools, each by its name or as "GET /path"; may be repeated
    #[arg(long, value_name = "A,B", value_delimiter = ',', requires = "openapi")]
    operations: Vec<String>,
    /// Print the operations' [[tool]] tables, to add to a configuration that you already have
    #[arg(long, requires = "operations")]
    print: bool,
    /// Where the index is kept [default: .sitetools]
    #[arg(long, value_name = "DIR")]
    state_dir: Option<PathBuf>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

pub(super) async fn run(arguments: Arguments, settings: Settings) -> anyhow::Result<()> {
    let mut settings = Settings {
        site: arguments.site.clone(),
        state_dir: arguments.state_dir.clone(),
        ..settings
    };
    let writes_nothing = arguments.operations.is_empty() || arguments.print;
    if let Some(named) = &arguments.openapi
        && writes_nothing
    {
        return openapi::show(named, &arguments.operations, settings, arguments.json).await;
    }
    let file = new_file(&arguments, &settings)?;
    settings.without_file = true;
    let config = with_local_index(settings.load()?);
    let subject = match &arguments.site {
        Some(_) => Some(settings.open(config.clone())?),
        None => None,
    };
    let site = subject.as_ref().map(|subject| &subject.site);

    // Read the document first, so that a mistyped name does not cost a crawl.
    let document = match &arguments.openapi {
        Some(named) => Some(openapi::read(named, site).await?),
        None => None,
    };
    let choice = match &document {
        Some(document) => Some(Choice::new(document, &arguments.operations)?),
        None => None,
    };

    let mut outcome = match (&arguments.site, &subject) {
        (Some(named), Some(subject)) => crawl(named, subject, &file).await?,
        _ => Outcome::default(),
    };
    if let Some(choice) = &choice {
        outcome.add_operations(choice, &config, site)?;
    }
    std::fs::File::create_new(&file)
        .and_then(|mut created| created.write_all(outcome.proposal.text.as_bytes()))
        .with_context(|| format!("cannot write {}", file.display()))?;
    // Only warn: the file is written, and the first run with it makes an index by itself.
    if let Some(subject) = &subject
        && let Err(error) = fit_index_to(&file, subject, &settings).await
    {
        tracing::warn!("the index does not fit the new file yet: {error}");
    }

    if arguments.json {
        print::json(&outcome.to_json(&file));
    } else {
        outcome.show(&file, settings.config_file.as_deref());
    }
    Ok(())
}

/// A crawl that knows nothing of the owner's exclusions must not replace a shared index.
fn with_local_index(mut config: Config) -> Config {
    config.index.url = None;
    config.index.read_only = false;
    config
}

/// Reads the stored pages again if `file` has `[[collection]]` tables, since an index is served only
/// with the tables that it was made with.
async fn fit_index_to(file: &Path, crawled: &Subject, settings: &Settings) -> anyhow::Result<()> {
    let settings = Settings {
        config_file: Some(file.into()),
        without_file: false,
        ..settings.clone()
    };
    let config = with_local_index(settings.load()?);
    if config.reading_settings == crawled.config.reading_settings {
        return Ok(());
    }
    let subject = Subject::new(config.into(), crawled.site.clone(), crawled.folder.clone());
    let renderer = crate::browser::renderer(&subject.config)?;
    let keeper = Keeper::new(subject, None, Arc::new(|_| {}), renderer, Arc::default());
    Ok(keeper.catch_up().await?)
}

/// The file to write. Fails if there is a configuration already.
fn new_file(arguments: &Arguments, settings: &Settings) -> anyhow::Result<PathBuf> {
    let file = settings
        .config_file
        .clone()
        .unwrap_or_else(|| USUAL_FILE.into());
    let mut rivals = vec![file.clone()];
    if let (None, Some(site)) = (&settings.config_file, &arguments.site) {
        // Refuse a file in the site's folder too, since a new one here would hide it.
        rivals.push(Path::new(site).join(USUAL_FILE));
    }
    let Some(existing) = rivals.iter().find(|it| it.symlink_metadata().is_ok()) else {
        return Ok(file);
    };
    let other_way = match arguments.openapi {
        Some(_) => "get tables to add to it with --print, or ",
        None => "",
    };
    bail!(
        "{} already exists, and init never overwrites; {other_way}name a new file with --config",
        existing.display()
    );
}

async fn crawl(named: &str, subject: &Subject, file: &Path) -> anyhow::Result<Outcome> {
    let (_, index) = index::crawl(subject, Loss::HoldBack).await?;
    let survey = Survey::of(&index, &subject.site, &subject.config)
        .await
        .map_err(Failure::of)?;
    let source = source_as_seen_from(file, named.into(), &subject.site);
    Ok(Outcome {
        proposal: init::configuration(&source, &survey, &index, &subject.config),
        index: Some(index),
        tables: None,
    })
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

#[derive(Default)]
struct Outcome {
    proposal: Proposal,
    /// Set if a site was crawled.
    index: Option<Arc<Index>>,
    /// Set if operations were named.
    tables: Option<Tables>,
}

impl Outcome {
    fn add_operations(
        &mut self,
        choice: &Choice,
        config: &Config,
        site: Option<&Site>,
    ) -> anyhow::Result<()> {
        let proposal = &mut self.proposal;
        // Use the index's configuration, which has the tools of learned collections too.
        let config = self.index.as_ref().map_or(config, |index| &index.config);
        let taken_names = [proposal.tools.as_slice(), &proposal.commented_out].concat();
        let tables = openapi::tables(choice, config, &taken_names, site)?;
        match self.index {
            Some(_) => proposal.text += &tables.text,
            None => proposal.text = tables.as_file(),
        }
        openapi::verify(&proposal.text)?;
        let names = tables.tools.iter().map(|tool| tool.name.clone());
        proposal.tools.extend(names);
        self.tables = Some(tables);
        Ok(())
    }

    fn to_json(&self, file: &Path) -> Value {
        let mut report = self.index.as_deref().map_or(json!({}), summary::to_json);
        report["file"] = file.display().to_string().into();
        report["added"] = json!(self.proposal.tools);
        report["commented_out"] = json!(self.proposal.commented_out);
        if let Some(tables) = &self.tables {
            report["openapi"] = openapi::to_json(tables);
        }
        report
    }

    fn show(&self, file: &Path, config_file: Option<&Path>) {
        let proposal = &self.proposal;
        if let Some(index) = &self.index {
            print::line(&summary::describe("Indexed", index));
        }
        print::line(&format!("Wrote {}", file.display()));
        if !proposal.tools.is_empty() {
            print::line(&format!("  added: {}", proposal.tools.join(", ")));
        }
        if !proposal.commented_out.is_empty() {
            let names = proposal.commented_out.join(", ");
            print::line(&format!("  commented out, for you to review: {names}"));
        }
        if let Some(tables) = &self.tables {
            openapi::show_remarks(tables);
        }
        let site = if self.index.is_some() { "" } else { " SITE" };
        let flag = match config_file {
            Some(file) => format!(" --config {}", file.display()),
            None => String::new(),
        };
        print::line(&format!("Try it with `sitetools dev{site}{flag}`."));
    }
}
