//! Following changes to the site's folder and to the configuration, for `dev`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use anyhow::Context as _;
use notify::event::ModifyKind;
use notify::{EventKind, RecursiveMode, Watcher as _};
use tokio::sync::{Notify, watch};
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use super::settings::Settings;

/// Changes this close together count as one, since site generators write many files in a burst.
const QUIET: Duration = Duration::from_millis(100);
const FOLDER_POLL_INTERVAL: Duration = Duration::from_millis(200);
const CONFIG_POLL_INTERVAL: Duration = Duration::from_millis(300);

pub(super) struct Watcher {
    _files: Option<AbortOnDropHandle<()>>,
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
            let folder_watch = FolderWatch {
                folder: folder.into(),
                state_dir: state_dir.into(),
                touched: touched.clone(),
            };
            let watching = folder_watch.attach().with_context(|| {
                let folder = folder.display();
                format!("cannot watch {folder} for changes; use `sitetools serve`")
            })?;
            let following = tokio::spawn(folder_watch.follow(watching));
            files = Some(AbortOnDropHandle::new(following));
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

/// Watches whichever folder is at a path. The system watches a folder and not its name, and a build
/// may delete that folder, rename another into its place, or point a link elsewhere.
#[derive(Clone)]
struct FolderWatch {
    folder: PathBuf,
    state_dir: PathBuf,
    touched: Arc<Notify>,
}

/// The system's watch on one folder.
struct Watching {
    identity: Identity,
    /// Set when it is deleted or moved. Its identity does not always tell, since the next folder
    /// may be given the same number.
    is_lost: Arc<AtomicBool>,
    _watcher: notify::RecommendedWatcher,
}

/// What tells a folder from another that takes its name.
#[derive(PartialEq)]
struct Identity {
    real_path: PathBuf,
    created: Option<SystemTime>,
    #[cfg(unix)]
    inode: u64,
}

impl Identity {
    fn of(folder: &Path) -> std::io::Result<Self> {
        let real_path = folder.canonicalize()?;
        let metadata = real_path.metadata()?;
        Ok(Self {
            real_path,
            created: metadata.created().ok(),
            #[cfg(unix)]
            inode: std::os::unix::fs::MetadataExt::ino(&metadata),
        })
    }
}

impl FolderWatch {
    /// Polls the folder's name instead of watching its parent: that may be replaced too, as may any
    /// link on the way.
    async fn follow(self, mut watching: Watching) {
        loop {
            tokio::time::sleep(FOLDER_POLL_INTERVAL).await;
            let Ok(identity) = Identity::of(&self.folder) else {
                // Count its loss as a change, once: no event tells that a folder above it has gone.
                if !watching.is_lost.swap(true, Ordering::Relaxed) {
                    self.touched.notify_one();
                }
                continue;
            };
            if identity == watching.identity && !watching.is_lost.load(Ordering::Relaxed) {
                continue;
            }
            // Try again at the next poll if this fails: the build may still be moving things.
            let watch = self.clone();
            if let Ok(Ok(renewed)) = tokio::task::spawn_blocking(move || watch.attach()).await {
                watching = renewed;
                // Count it as a change, since what was written before now set off no event.
                self.touched.notify_one();
            }
        }
    }

    fn attach(&self) -> anyhow::Result<Watching> {
        let identity = Identity::of(&self.folder)?;
        let is_lost = Arc::new(AtomicBool::new(false));
        let mut watcher = notify::recommended_watcher(self.handler(&identity, is_lost.clone()))?;
        watcher.watch(&identity.real_path, RecursiveMode::Recursive)?;
        Ok(Watching {
            identity,
            is_lost,
            _watcher: watcher,
        })
    }

    fn handler(&self, folder: &Identity, is_lost: Arc<AtomicBool>) -> impl notify::EventHandler {
        let root = folder.real_path.clone();
        let state_dir = self
            .state_dir
            .canonicalize()
            .unwrap_or_else(|_| self.state_dir.clone());
        let touched = self.touched.clone();
        move |event: notify::Result<notify::Event>| {
            let Ok(event) = event else { return };
            let takes_away = matches!(
                event.kind,
                EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
            );
            // Start anew also when events were dropped: new folders among them are not watched.
            if (takes_away && event.paths.contains(&root)) || event.need_rescan() {
                is_lost.store(true, Ordering::Relaxed);
            }
            let is_change = !matches!(event.kind, EventKind::Access(_));
            let mut paths = event.paths.iter();
            if is_change && paths.any(|path| is_served(path, &root, &state_dir)) {
                touched.notify_one();
            }
        }
    }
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
