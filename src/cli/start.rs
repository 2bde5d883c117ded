//! Starting a site's tools for `serve`, `dev` and `demo`.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tokio::sync::watch;

use super::origin::{self, Origin};
use super::settings::{Settings, stored_index};
use super::watch::Watcher;
use super::{print, summary};
use crate::config::Config;
use crate::index::Index;
use crate::ingest::{Event, Inbox, Indexer, Keeper, Listener, Loss, Schedule, Subject};
use crate::site::{Located, Site};
use crate::tools::Toolbox;
use crate::tools::log::CallLog;

/// A development server has no files to watch, so `dev` asks it for changes this often.
const DEV_REFRESH: Duration = Duration::from_secs(30);
/// At the start, pages wait no longer than this for a silent cluster. The index is taken up when it
/// answers.
const CLUSTER_WAIT: Duration = Duration::from_secs(2);

pub(super) struct Launch {
    pub(super) settings: Settings,
    /// Set for `dev` and `demo`, which have the lab and follow changes.
    pub(super) dev: bool,
    /// Why the last reload failed, until one succeeds.
    pub(super) config_problem: watch::Sender<Option<String>>,
    inbox: Arc<Inbox>,
    origin: Origin,
}

/// Keeps the index fresh until it is dropped.
pub(super) struct Started {
    pub(super) toolbox: Arc<Toolbox>,
    /// The site's own, in the state folder.
    pub(super) folder: PathBuf,
    /// Counts the changes that `dev` has seen in the site's folder.
    pub(super) changes: watch::Receiver<u64>,
    pub(super) indexer: Indexer,
    /// Starts the lab on the page that the typed address named. Empty if it named none.
    pub(super) lab_fragment: String,
    _watcher: Watcher,
}

impl Launch {
    pub(super) fn new(settings: Settings, dev: bool) -> Self {
        Self {
            settings,
            dev,
            config_problem: watch::Sender::new(None),
            inbox: Arc::default(),
            origin: Origin::default(),
        }
    }

    pub(super) async fn start(&self, mut config: Config) -> anyhow::Result<Started> {
        let located = self.locate(&mut config).await;
        let subject = self.settings.open(config)?;
        let stored = if subject.config.index.url.is_some() {
            let stored = tokio::time::timeout(CLUSTER_WAIT, stored_index(&subject)).await;
            stored.unwrap_or(Ok(None))?
        } else {
            stored_index(&subject).await?
        };
        // Only `dev` stops for a site that is down: someone is there to start it.
        let must_be_up = self.dev && stored.is_none() && subject.config.index.url.is_none();
        let has_answered = located.as_ref().is_some_and(|located| located.has_answered);
        if !has_answered && must_be_up {
            subject.site.check().await?;
        } else if !has_answered {
            tokio::spawn(warn_if_down(subject.site.clone()));
        }
        let mut started = self.start_from(subject, stored)?;
        if let Some(page) = located.and_then(|located| located.page) {
            started.lab_fragment = format!("#{page}");
        }
        Ok(started)
    }

    /// Only `dev` takes an address as it is typed. What `serve` runs in front of has to be exact.
    async fn locate(&self, config: &mut Config) -> Option<Located> {
        if !self.dev || self.settings.demo.is_some() {
            return None;
        }
        self.origin.settle(config).await
    }

    /// Reads the configuration again. It waits for a slow cluster, since the old tools still serve.
    pub(super) async fn reload(&self) -> anyhow::Result<Started> {
        let mut config = self.settings.load()?;
        self.locate(&mut config).await;
        let subject = self.settings.open(config)?;
        let stored = stored_index(&subject).await?;
        self.start_from(subject, stored)
    }

    fn start_from(&self, subject: Subject, stored: Option<Index>) -> anyhow::Result<Started> {
        let Subject {
            config,
            site,
            folder,
            ..
        } = subject.clone();
        self.print_opening(&config, stored.as_ref());
        let watched = if self.dev { site.folder() } else { None };
        let (watcher, changes) =
            Watcher::start(watched, &config.server.state_dir, self.inbox.crawl.clone())?;
        let listener = announcer(stored.as_ref());
        let renderer = crate::browser::renderer(&config)?;
        let keeper = Keeper::new(subject, stored, listener, renderer, self.inbox.clone());
        let log = CallLog::open(folder.clone(), config.log.redact.clone());
        Ok(Started {
            toolbox: Arc::new(Toolbox::new(&keeper, log)),
            folder,
            changes,
            indexer: Indexer::start(keeper, self.schedule(&config, &site)),
            lab_fragment: String::new(),
            _watcher: watcher,
        })
    }

    fn print_opening(&self, config: &Config, stored: Option<&Index>) {
        if let Some(file) = &config.server.config_file {
            print::line(&format!("Using {}", file.display()));
        }
        if !self.dev {
            print::line(
                "Note: whatever sitetools can fetch without signing in becomes public through its \
                 tools.",
            );
            print::line(
                "      List paths that only your load balancer or CDN guards under site.exclude.",
            );
        }
        if config.dev.is_live {
            print::line(&origin::describe_live_site(config));
        }
        if let Some(index) = stored {
            print::line(&summary::describe("Reusing the index of", index));
            if config.dev.is_live {
                let site = config.site.source.as_deref().unwrap_or_default();
                print::line(&format!(
                    "To crawl again now, run `sitetools index {site}`."
                ));
            }
        } else if config.index.read_only {
            print::line("Waiting for `sitetools index` to publish an index.");
        }
    }

    fn schedule(&self, config: &Config, site: &Site) -> Schedule {
        let is_origin = site.folder().is_none() && self.settings.demo.is_none();
        let mut refresh = config.crawl.refresh.0;
        let is_being_edited = self.dev && !config.dev.is_live;
        if is_being_edited && is_origin {
            refresh = refresh.min(DEV_REFRESH);
        }
        let loss = if is_being_edited {
            Loss::AcceptUnlessAll
        } else {
            Loss::HoldBack
        };
        // Do not crawl an origin in public use at each start, so that restarts put no load on it.
        Schedule {
            refresh,
            at_start: is_being_edited || !is_origin,
            first_loss: loss,
            loss,
        }
    }
}

async fn warn_if_down(site: Site) {
    if let Err(error) = site.check().await {
        tracing::warn!("{error}; meanwhile any stored index answers, and a proxied page gets 502");
    }
}

/// The first index gets a progress bar and a summary, and later ones a line in the log.
fn announcer(stored: Option<&Index>) -> Listener {
    let bar = summary::progress_bar("Indexing");
    let has_index = AtomicBool::new(stored.is_some());
    let told = Mutex::new(stored.map(Index::form_warnings).unwrap_or_default());
    let told_tools = Mutex::new(Vec::new());
    Arc::new(move |event| match event {
        Event::Progress { visited, known } => {
            if !has_index.load(Ordering::Relaxed) {
                summary::show_progress(&bar, visited, known);
            }
        }
        Event::Indexed(index) => {
            let is_refresh = has_index.swap(true, Ordering::Relaxed);
            let mut told = told.lock().unwrap_or_else(PoisonError::into_inner);
            let told = std::mem::replace(&mut *told, index.form_warnings());
            if is_refresh {
                log_refresh(index, &told);
            } else {
                bar.finish_and_clear();
                print::line(&summary::describe("Indexed", index));
            }
        }
        // Speak only when there are other tools, since the bar shows the progress.
        Event::Previewed(index) => {
            let tools = summary::tool_names(index);
            let mut told = told_tools.lock().unwrap_or_else(PoisonError::into_inner);
            if *told != tools {
                bar.suspend(|| print::line(&summary::describe_preview(index)));
                *told = tools;
            }
        }
        Event::Failed(error) => {
            bar.suspend(|| tracing::warn!("the crawl failed and will be tried again: {error}"));
        }
    })
}

/// Of the warnings, it spells out only those about forms that are not `told` yet.
fn log_refresh(index: &Index, told: &[String]) {
    let report = &index.summary.report;
    let skipped: usize = report.skipped.values().map(|skipped| skipped.count).sum();
    tracing::info!(
        pages = index.catalog().pages,
        skipped,
        warnings = index.warnings().len() + report.more_warnings,
        "refreshed the index"
    );
    for warning in index.form_warnings() {
        if !told.contains(&warning) {
            tracing::warn!("{warning}");
        }
    }
    if let Some(incident) = &index.summary.incident {
        tracing::warn!(held_back = incident.held_back, "{}", incident.problem);
    }
}
