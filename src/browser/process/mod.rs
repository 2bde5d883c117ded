//! Starting the browser, and making sure that it ends.

#[cfg(unix)]
mod pipe;
#[cfg(any(not(unix), test))]
mod socket;

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::Path;
use std::process::Child;
use std::time::{Duration, Instant};

use serde_json::json;
use tempfile::TempDir;

#[cfg(unix)]
use self::pipe as transport;
#[cfg(not(unix))]
use self::socket as transport;
use super::Options;
use super::connection::Connection;

const START_TIME: Duration = Duration::from_secs(60);
/// A kept profile is given this long to write its cookies.
const CLOSING_TIME: Duration = Duration::from_secs(10);
const POLL_INTERVAL: Duration = Duration::from_millis(10);
const REMOVAL_ATTEMPTS: usize = 50;
const LOG: &str = "browser.log";

const SWITCHES: [&str; 16] = [
    "--enable-features=WebMCP",
    // The first two are off because a restored or prerendered page reports its tools out of order.
    // The rest would contact the browser's vendor, or start processes that nobody uses.
    "--disable-features=BackForwardCache,Prerender2,Translate,OptimizationHints,MediaRouter,\
     AutofillServerCommunication,NetworkTimeServiceQuerying,SpareRendererForSitePerProcess,\
     WebUIOmniboxPopup,WebUIOmniboxAimPopup",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-component-extensions-with-background-pages",
    "--disable-domain-reliability",
    "--disable-default-apps",
    "--disable-sync",
    "--disable-breakpad",
    "--disable-field-trial-config",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
];
const HEADLESS_SWITCHES: [&str; 4] = [
    "--headless",
    "--mute-audio",
    "--disable-gpu",
    "--window-size=1280,900",
];
/// A profile that is thrown away has no use for the system's keyring, which may ask for a password.
const TEMPORARY_SWITCHES: [&str; 3] = [
    "--password-store=basic",
    "--use-mock-keychain",
    "--disable-extensions",
];

/// What a transport needs to start the browser.
struct SpawnOptions<'a> {
    executable: &'a Path,
    switches: Vec<OsString>,
    scratch: &'a Path,
    log: File,
}

pub(super) struct Process {
    child: Child,
    /// Set with a kept profile: the browser is then asked to close, so that it saves its cookies.
    close_through: Option<Connection>,
    scratch: TempDir,
}

impl Process {
    pub(super) async fn start(
        executable: &Path,
        options: &Options,
        extra_switches: &[&str],
    ) -> io::Result<(Self, Connection)> {
        let scratch = tempfile::Builder::new().prefix("sitetools-").tempdir()?;
        let log_path = scratch.path().join(LOG);
        let spawn_options = SpawnOptions {
            executable,
            switches: switches(options, extra_switches, scratch.path())?,
            scratch: scratch.path(),
            log: File::create(&log_path)?,
        };
        // Open the log for reading now: the scratch folder is removed when the browser ends.
        let log = File::open(&log_path)?;
        let (child, connecting) = transport::spawn(spawn_options)?;
        let mut process = Self {
            child,
            close_through: None,
            scratch,
        };
        match tokio::time::timeout(START_TIME, handshake(connecting)).await {
            Ok(Some(connection)) => {
                if options.profile.is_some() {
                    process.close_through = Some(connection.clone());
                }
                Ok((process, connection))
            }
            Ok(None) => {
                let log = io::read_to_string(log).unwrap_or_default();
                Err(io::Error::other(explain(&log)))
            }
            Err(_) => Err(io::Error::other(format!(
                "it did not answer within {START_TIME:?}"
            ))),
        }
    }

    fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    fn ask_to_close(&mut self, connection: &Connection) {
        connection.root().post("Browser.close", json!({}));
        let deadline = Instant::now() + CLOSING_TIME;
        while self.is_running() && Instant::now() < deadline {
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    /// Tries several times, since a child of the browser may still be writing there.
    fn remove_scratch(&self) {
        let scratch = self.scratch.path();
        for _ in 0..REMOVAL_ATTEMPTS {
            if std::fs::remove_dir_all(scratch).is_ok() || !scratch.exists() {
                return;
            }
            std::thread::sleep(POLL_INTERVAL);
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(connection) = self.close_through.take() {
            self.ask_to_close(&connection);
        }
        if self.is_running() {
            transport::kill(&mut self.child);
            let _ = self.child.wait();
        }
        self.remove_scratch();
    }
}

fn switches(options: &Options, extra: &[&str], scratch: &Path) -> io::Result<Vec<OsString>> {
    let mut switches = SWITCHES.to_vec();
    switches.extend(extra);
    if !options.is_visible {
        switches.extend(HEADLESS_SWITCHES);
    }
    if options.profile.is_none() {
        switches.extend(TEMPORARY_SWITCHES);
    }
    // Run without the sandbox as root, where Chromium refuses to start with it. We have just made
    // the scratch folder, so its owner is the user that we run as.
    if is_owned_by_root(scratch)? {
        switches.push("--no-sandbox");
    }

    let mut profile_switch = OsString::from("--user-data-dir=");
    match &options.profile {
        Some(profile) => profile_switch.push(std::path::absolute(profile)?),
        None => profile_switch.push(scratch.join("profile")),
    }
    let mut switches: Vec<OsString> = switches.into_iter().map(OsString::from).collect();
    switches.push(profile_switch);
    Ok(switches)
}

/// The connection once the browser has answered on it, or `None` if the browser ended first.
async fn handshake(connecting: impl Future<Output = io::Result<Connection>>) -> Option<Connection> {
    let connection = connecting.await.ok()?;
    connection
        .root()
        .send("Browser.getVersion", json!({}))
        .await
        .ok()?;
    Some(connection)
}

#[cfg(unix)]
fn is_owned_by_root(path: &Path) -> io::Result<bool> {
    Ok(std::os::unix::fs::MetadataExt::uid(&path.metadata()?) == 0)
}

#[cfg(not(unix))]
fn is_owned_by_root(_: &Path) -> io::Result<bool> {
    Ok(false)
}

/// Why the browser ended at once, from what it printed.
fn explain(log: &str) -> String {
    let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| log.contains(phrase));
    if mentions(&[
        "SingletonLock",
        "existing browser session",
        "profile appears to be in use",
    ]) {
        "another browser is using this profile; close it, or give another --profile".into()
    } else if mentions(&["Missing X server", "platform failed to initialize"]) {
        "there is no display for its window; leave out --show".into()
    } else if mentions(&["No usable sandbox", "Failed to move to new namespace"]) {
        "its sandbox does not work here; allow user namespaces, or install the browser's \
         sandbox package"
            .into()
    } else {
        let last = log
            .lines()
            .rfind(|line| !line.trim().is_empty())
            .map(|line| format!(" ({})", line.trim()));
        format!(
            "it ended at once{}; is it Chrome, Chromium or Edge?",
            last.unwrap_or_default()
        )
    }
}
