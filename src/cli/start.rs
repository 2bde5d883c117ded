//! Starting a site's tools for `serve`, `dev` and `demo`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio::sync::watch;

use super::settings::Settings;
use super::watch::Watcher;
use super::{print, summary};
use crate::config::Config;
use crate::ingest::{Crawler, Event, Indexer, Listener, Schedule};
use crate::tools::Toolbox;
use crate::tools::log::CallLog;

/// An origin has no files to watch, so `dev` asks it for changes this often.
const DEV_REFRESH: Duration = Duration::from_secs(30);
/// At the start, pages wait no longer than this for a silent cluster. The index is taken up when it answers.
const CLUSTER_PATIENCE: Duration = Duration::from_secs(2);

pub(super) struct Launch {
    pub(super) settings: Settings,
    pub(super) dev: bool,
}

/// Keeps the index fresh until it is dropped.
pub(super) struct Started {
    pub(super) toolbox: Arc<Toolbox>,
    /// Counts the changes that `dev` has seen in the site's folder.
    pub(super) changes: watch::Receiver<u64>,
    _indexer: Indexer,
    _watcher: Watcher,
}

impl Launch {
    pub(super) fn load(&self) -> anyhow::Result<Config> {
        self.settings.load()
    }

    pub(super) async fn start(&self, config: Config, is_reload: bool) -> anyhow::Result<Started> {
        let opened = self.settings.open(config)?;
        let (config, site) = (opened.config.clone(), opened.site.clone());
        let patience = if config.index.url.is_some() && !is_reload {
            CLUSTER_PATIENCE
        } else {
            Duration::MAX
        };
        let stored = tokio::time::timeout(patience, opened.stored_index())
            .await
            .unwrap_or(Ok(None))?;
        if stored.is_some() || config.index.url.is_some() {
            let site = site.clone();
            tokio::spawn(async move {
                if let Err(error) = site.check().await {
                    tracing::warn!("{error}; meanwhile search answers from the stored index");
                }
            });
        } else {
            site.check().await?;
        }
        let is_origin = site.folder().is_none() && !self.settings.demo;
        if let Some(file) = &config.server.config_file {
            print::line(&format!("Using {}", file.display()));
        }
        if !self.dev {
            print::line(
                "Note: whatever sitetools can fetch without signing in becomes public through its tools.",
            );
            print::line(
                "      List paths that only your load balancer or CDN guards under site.exclude.",
            );
        }
        match &stored {
            Some(index) => print::line(&summary::describe("Reusing the index of", index, &config)),
            None if config.index.read_only => {
                print::line("Waiting for `sitetools index` to publish an index.")
            }
            None => {}
        }

        let refresh = config.crawl.refresh.0;
        let schedule = Schedule {
            refresh: if self.dev && is_origin {
                refresh.min(DEV_REFRESH)
            } else {
                refresh
            },
            at_start: self.dev || !is_origin,
        };
        let crawler = Crawler {
            config: config.clone(),
            site: site.clone(),
            store: opened.store,
            listener: announcer(config.clone(), stored.is_some()),
            renderer: crate::browser::renderer(&config)?,
        };
        let indexer = Indexer::start(crawler, stored, schedule);
        let (watcher, changes) = Watcher::start(
            site.folder().filter(|_| self.dev),
            &config.server.state_dir,
            indexer.trigger.clone(),
        )?;
        let log = CallLog::open(opened.folder, config.log.redact.clone());
        let toolbox = Arc::new(Toolbox::new(config, site, indexer.index.clone(), log));
        Ok(Started {
            toolbox,
            changes,
            _indexer: indexer,
            _watcher: watcher,
        })
    }
}

/// The first index gets a progress bar and a summary, and later ones a line in the log.
fn announcer(config: Arc<Config>, has_index: bool) -> Listener {
    let (bar, has_index) = (summary::progress_bar(), AtomicBool::new(has_index));
    Arc::new(move |event| match event {
        Event::Progress { visited, known } if !has_index.load(Ordering::Relaxed) => {
            summary::show_progress(&bar, visited, known)
        }
        Event::Progress { .. } => {}
        Event::Indexed(index) if has_index.swap(true, Ordering::Relaxed) => {
            let report = &index.summary.report;
            let skipped: usize = report.skipped.values().map(|skipped| skipped.count).sum();
            tracing::info!(
                pages = index.catalog().pages,
                skipped,
                warnings = report.warnings.len() + report.more_warnings,
                "refreshed the index"
            );
        }
        Event::Indexed(index) => {
            bar.finish_and_clear();
            print::line(&summary::describe("Indexed", index, &config));
        }
        Event::Failed(error) => {
            bar.suspend(|| tracing::warn!("the crawl failed and will be tried again: {error}"))
        }
    })
}
