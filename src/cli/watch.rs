//! Following changes to the site's folder and to the configuration, for `dev`.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context as _;
use notify::{EventKind, RecursiveMode, Watcher as _};
use tokio::sync::{Notify, watch};
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use super::settings::Settings;

/// Changes this close together count as one, since site generators write many files in a burst.
const QUIET: Duration = Duration::from_millis(100);
const CONFIG_POLL_INTERVAL: Duration = Duration::from_millis(300);

pub(super) struct Watcher {
    _files: Option<notify::RecommendedWatcher>,
    _task: AbortOnDropHandle<()>,
}

impl Watcher {
    /// Notifies `reindex` after each burst of changes in `folder`, and counts the bursts.
    pub(super) fn start(
        folder: Option<&Path>,
        state_dir: &Path,
        reindex: Arc<Notify>,
    ) -> anyhow::Result<(Self, watch::Receiver<u64>)> {
        let (counter, changes) = watch::channel(0);
        let touched = Arc::new(Notify::new());
        let mut files = None;
        if let Some(folder) = folder {
            let watching = watch_files(folder, state_dir, touched.clone()).with_context(|| {
                let folder = folder.display();
                format!("cannot watch {folder} for changes; use `sitetools serve`")
            })?;
            files = Some(watching);
        }
        let task = tokio::spawn(async move {
            loop {
                end_of_burst(&touched).await;
                reindex.notify_one();
                counter.send_modify(|count| *count += 1);
            }
        });
        let watcher = Self {
            _files: files,
            _task: AbortOnDropHandle::new(task),
        };
        Ok((watcher, changes))
    }
}

/// Waits for a change, and then until there has been none for [`QUIET`].
async fn end_of_burst(touched: &Notify) {
    touched.notified().await;
    while timeout(QUIET, touched.notified()).await.is_ok() {}
}

fn watch_files(
    folder: &Path,
    state_dir: &Path,
    touched: Arc<Notify>,
) -> anyhow::Result<notify::RecommendedWatcher> {
    let root = folder.to_owned();
    let state_dir = state_dir
        .canonicalize()
        .unwrap_or_else(|_| state_dir.into());
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let Ok(event) = event else { return };
        let is_change = !matches!(event.kind, EventKind::Access(_));
        if is_change
            && event
                .paths
                .iter()
                .any(|path| is_served(path, &root, &state_dir))
        {
            touched.notify_one();
        }
    })?;
    watcher.watch(folder, RecursiveMode::Recursive)?;
    Ok(watcher)
}

/// Our own state does not count, or each crawl would set off the next.
fn is_served(path: &Path, root: &Path, state_dir: &Path) -> bool {
    let Ok(inside) = path.strip_prefix(root) else {
        return false;
    };
    let is_hidden = inside
        .iter()
        .any(|name| name.as_encoded_bytes().starts_with(b"."));
    let is_state = path.starts_with(state_dir) && !root.starts_with(state_dir);
    !is_hidden && !is_state
}

/// Polls the configuration instead of watching it: it may not exist yet, and editors save by
/// replacing it.
pub(super) struct ConfigEdits<'a> {
    settings: &'a Settings,
    known: Option<Vec<u8>>,
}

impl<'a> ConfigEdits<'a> {
    pub(super) fn of(settings: &'a Settings) -> Self {
        Self {
            settings,
            known: Self::read(settings),
        }
    }

    fn read(settings: &Settings) -> Option<Vec<u8>> {
        std::fs::read(settings.file()?).ok()
    }

    /// Returns once the file has changed and reads the same twice, so that it is not half saved.
    pub(super) async fn next(&mut self) {
        let mut last = self.known.clone();
        loop {
            tokio::time::sleep(CONFIG_POLL_INTERVAL).await;
            let now = Self::read(self.settings);
            if now == last && now != self.known {
                self.known = now;
                return;
            }
            last = now;
        }
    }
}
