//! `sitetools index`.

use std::path::PathBuf;
use std::sync::Arc;

use super::settings::{Opened, Settings};
use super::{Failure, print, summary};
use crate::index::Index;
use crate::ingest::{Crawler, Event, Listener};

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
    let opened = settings.open(config)?;
    let index = crawl(&opened).await?;
    if arguments.json {
        print::json(&summary::to_json(&index, &opened.config));
    } else {
        print::line(&summary::describe("Indexed", &index, &opened.config));
    }
    Ok(())
}

/// Brings the stored index up to date, with a progress bar.
pub(super) async fn crawl(opened: &Opened) -> anyhow::Result<Arc<Index>> {
    opened.site.check().await?;
    let stored = opened.stored_index().await?.map(Arc::new);
    let bar = summary::progress_bar();
    let shown = bar.clone();
    let listener: Listener = Arc::new(move |event| {
        if let Event::Progress { visited, known } = event {
            summary::show_progress(&shown, visited, known);
        }
    });
    let crawler = Crawler {
        config: opened.config.clone(),
        site: opened.site.clone(),
        store: opened.store.clone(),
        listener,
        renderer: crate::browser::renderer(&opened.config)?,
    };
    let crawled = crawler.crawl(stored.clone()).await;
    bar.finish_and_clear();
    match crawled.map_err(Failure::of)? {
        Some(index) => Ok(Arc::new(index)),
        None => stored.ok_or_else(|| Failure::of("the crawl made no index")),
    }
}
