//! `sitetools index`.

use std::path::PathBuf;
use std::sync::Arc;

use super::settings::{self, Settings};
use super::{Failure, print, summary};
use crate::index::Index;
use crate::ingest::{CrawlError, Event, Keeper, Listener, Loss, Subject};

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
    let (_, index) = crawl(&subject, loss).await?;
    if arguments.json {
        print::json(&summary::to_json(&index));
    } else {
        print::line(&summary::describe("Indexed", &index));
    }
    match &index.summary.incident {
        Some(incident) => Err(Failure::of(&incident.problem)),
        None => Ok(()),
    }
}

/// Brings the stored index up to date, with a progress bar.
pub(super) async fn crawl(
    subject: &Subject,
    loss: Loss,
) -> anyhow::Result<(Arc<Keeper>, Arc<Index>)> {
    let stored = settings::stored_index(subject).await?;
    let bar = summary::progress_bar();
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
