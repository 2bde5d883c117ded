//! Following changes to the site's folder and to the configuration, for `dev`.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context as _;
use notify::{EventKind, RecursiveMode, Watcher as _};
use tokio::sync::{Notify, watch};
use tokio_util::task::AbortOnDropHandle;

use super::settings::Settings;

/// Site generators write many files in a burst, which should make one reload.
const QUIET: Duration = Duration::from_millis(100);
const LOOK_EVERY: Duration = Duration::from_millis(300);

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
        let files = folder.map(|folder| {
            watch_files(folder, state_dir, touched.clone()).with_context(|| {
                format!(
                    "cannot watch {} for changes; use `sitetools serve`",
                    folder.display()
                )
            })
        });
        let task = tokio::spawn(async move {
            loop {
                touched.notified().await;
                while tokio::time::timeout(QUIET, touched.notified())
                    .await
                    .is_ok()
                {}
                reindex.notify_one();
                counter.send_modify(|count| *count += 1);
            }
        });
        Ok((
            Self {
                _task: AbortOnDropHandle::new(task),
                _files: files.transpose()?,
            },
            changes,
        ))
    }
}

fn watch_files(
    folder: &Path,
    state_dir: &Path,
    touched: Arc<Notify>,
) -> anyhow::Result<notify::RecommendedWatcher> {
    let (root, state_dir) = (
        folder.to_owned(),
        state_dir
            .canonicalize()
            .unwrap_or_else(|_| state_dir.into()),
    );
    let is_served = move |path: &Path| {
        let is_visible = |inside: &Path| {
            inside
                .iter()
                .all(|name| !name.as_encoded_bytes().starts_with(b"."))
        };
        path.strip_prefix(&root).is_ok_and(is_visible)
            && (!path.starts_with(&state_dir) || root.starts_with(&state_dir))
    };
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        if event.is_ok_and(|event| {
            !matches!(event.kind, EventKind::Access(_))
                && event.paths.iter().any(|path| is_served(path))
        }) {
            touched.notify_one();
        }
    })?;
    watcher.watch(folder, RecursiveMode::Recursive)?;
    Ok(watcher)
}

/// The configuration is read again and again, since it may not exist yet and editors save by replacing it.
pub(super) struct Edits<'a> {
    settings: &'a Settings,
    known: Option<Vec<u8>>,
}

impl<'a> Edits<'a> {
    pub(super) fn of(settings: &'a Settings) -> Self {
        Self {
            settings,
            known: Self::read(settings),
        }
    }

    fn read(settings: &Settings) -> Option<Vec<u8>> {
        std::fs::read(settings.file()?).ok()
    }

    /// Returns once the file has changed and stayed so, which one that is half saved does not.
    pub(super) async fn next(&mut self) {
        let mut last = self.known.clone();
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            let now = Self::read(self.settings);
            if now == last && now != self.known {
                self.known = now;
                return;
            }
            last = now;
        }
    }
}
