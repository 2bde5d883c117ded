//! `sitetools index`.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value, json};

use super::settings::{self, Settings};
use super::{Failure, print, summary};
use crate::index::Index;
use crate::ingest::{CrawlError, Event, Keeper, Listener, Loss, Subject};
use crate::meaning::Meaning;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A folder or an http(s):// origin [default: site.source]
    site: Option<String>,
    /// Where the index is kept [default: .sitetools]
    #[arg(long, value_name = "DIR")]
    state_dir: Option<PathBuf>,
    /// Run each page's scripts in a browser first, for a site that JavaScript fills
    /// [default: crawl.render]
    #[arg(long)]
    render: bool,
    /// Publish the crawl even if it has lost much of the site
    #[arg(long)]
    accept_loss: bool,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

pub(super) async fn run(arguments: Arguments, settings: Settings) -> anyhow::Result<()> {
    let settings = Settings {
        site: arguments.site,
        state_dir: arguments.state_dir,
        render: arguments.render,
        ..settings
    };
    let mut config = settings.load()?;
    // Ignore `read_only`, so that replicas and the job that feeds them can share one configuration.
    config.index.read_only = false;
    let subject = settings.open(config)?;
    let loss = if arguments.accept_loss {
        Loss::Accept
    } else {
        Loss::HoldBack
    };
    let (keeper, index) = crawl(&subject, loss).await?;
    if !arguments.json {
        print::line(&summary::describe("Indexed", &index));
    }
    let mut report = summary::to_json(&index);
    if let Some(meaning) = &keeper.meaning {
        report["meaning"] = embed(meaning, &index, arguments.json).await;
    }
    if arguments.json {
        print::json(&report);
    }
    match &index.summary.incident {
        Some(incident) => Err(Failure::of(&incident.problem)),
        None => Ok(()),
    }
}

/// Embeds what has changed, with a progress bar. A failure is only a warning: the index is
/// published and words answer, so an outage of the endpoint must not stop a deployment.
async fn embed(meaning: &Arc<Meaning>, index: &Index, is_quiet: bool) -> Value {
    let total = index.catalog().pages;
    let bar = summary::progress_bar("Embedding");
    let mut embedded = meaning.embedded_pages();
    let mut embedding = std::pin::pin!(meaning.embed_now());
    let outcome = loop {
        tokio::select! {
            outcome = &mut embedding => break outcome,
            Ok(()) = embedded.changed() => summary::show_progress(&bar, *embedded.borrow(), total),
        }
    };
    bar.finish_and_clear();
    let pages = *embedded.borrow();
    let mut report = json!({"ready": outcome.is_ok(), "pages": pages});
    if let Err(error) = outcome {
        tracing::warn!(
            "embedding did not finish: {error}. The index is published and words answer; run \
             `sitetools index` again to go on"
        );
        report["problem"] = error.to_string().into();
    } else if !is_quiet {
        let pages = print::counted(pages, "page", "pages");
        print::line(&format!("Search by meaning covers {pages}"));
    }
    report
}

/// Brings the stored index up to date, with a progress bar.
pub(super) async fn crawl(
    subject: &Subject,
    loss: Loss,
) -> anyhow::Result<(Arc<Keeper>, Arc<Index>)> {
    let stored = settings::stored_index(subject).await?;
    let bar = summary::progress_bar("Indexing");
    let shown = bar.clone();
    let listener: Listener = Arc::new(move |event| {
        if let Event::Progress { visited, known } = event {
            summary::show_progress(&shown, visited, known);
        }
    });
    let renderer = crate::browser::renderer(&subject.config)?;
    let keeper = Keeper::new(subject.clone(), stored, listener, renderer, Arc::default());
    let crawled = keeper.crawl(loss).await;
    bar.finish_and_clear();
    // A site that cannot be reached at all is a fault of the set-up, and has its own remedy.
    if let Err(CrawlError::SiteDown(_) | CrawlError::Robots(_)) = crawled {
        subject.site.check().await?;
    }
    Ok((keeper, crawled.map_err(Failure::of)?))
}
