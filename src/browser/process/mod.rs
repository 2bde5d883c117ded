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
const LOG: &str = "browser.log";

const SWITCHES: [&str; 16] = [
    "--enable-features=WebMCP",
    // A page that is restored or prerendered reports its tools out of order. The rest would call home or start
    // processes that nobody uses.
    "--disable-features=BackForwardCache,Prerender2,Translate,OptimizationHints,MediaRouter,AutofillServerCommunication,\
     NetworkTimeServiceQuerying,SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup",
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
struct Launch<'a> {
    executable: &'a Path,
    switches: Vec<OsString>,
    scratch: &'a Path,
    log: File,
}

pub(super) struct Process {
    child: Child,
    /// Set if the browser should be left to close by itself.
    farewell: Option<Connection>,
    scratch: TempDir,
}

impl Process {
    pub(super) async fn start(
        executable: &Path,
        options: &Options,
        more: &[&str],
    ) -> io::Result<(Self, Connection)> {
        let scratch = tempfile::Builder::new().prefix("sitetools-").tempdir()?;
        let profile = options
            .profile
            .as_ref()
            .map_or_else(|| Ok(scratch.path().join("profile")), std::path::absolute)?;
        let mut switches = [&SWITCHES[..], more].concat();
        switches.extend(HEADLESS_SWITCHES.iter().filter(|_| !options.is_visible));
        switches.extend(
            TEMPORARY_SWITCHES
                .iter()
                .filter(|_| options.profile.is_none()),
        );
        // Chromium refuses to start its sandbox as root.
        switches.extend(is_owned_by_root(scratch.path())?.then_some("--no-sandbox"));
        let switches = switches.into_iter().map(OsString::from);
        let switches = switches.chain([["--user-data-dir=".as_ref(), profile.as_os_str()]
            .into_iter()
            .collect()]);

        let log = File::create(scratch.path().join(LOG))?;
        let launch = Launch {
            executable,
            switches: switches.collect(),
            scratch: scratch.path(),
            log,
        };
        // The log is opened now, since the scratch folder goes when the browser does.
        let log = File::open(scratch.path().join(LOG))?;
        let (child, connecting) = transport::spawn(launch)?;
        let mut process = Self {
            child,
            farewell: None,
            scratch,
        };
        let greeting = async {
            let connection = connecting.await.ok()?;
            connection
                .root()
                .send("Browser.getVersion", json!({}))
                .await
                .ok()
                .map(|_| connection)
        };
        match tokio::time::timeout(START_TIME, greeting).await {
            Ok(Some(connection)) => {
                process.farewell = options.profile.is_some().then(|| connection.clone());
                Ok((process, connection))
            }
            Ok(None) => Err(io::Error::other(explain(
                &io::read_to_string(log).unwrap_or_default(),
            ))),
            Err(_) => Err(io::Error::other(format!(
                "it did not answer within {START_TIME:?}"
            ))),
        }
    }

    fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let pause = || std::thread::sleep(Duration::from_millis(10));
        if let Some(connection) = self.farewell.take() {
            connection.root().post("Browser.close", json!({}));
            let deadline = Instant::now() + CLOSING_TIME;
            while self.is_running() && Instant::now() < deadline {
                pause();
            }
        }
        if self.is_running() {
            transport::kill(&mut self.child);
            let _ = self.child.wait();
        }
        // A helper process may still be writing there in its last moments.
        for _ in 0..50 {
            if std::fs::remove_dir_all(self.scratch.path()).is_ok() || !self.scratch.path().exists()
            {
                break;
            }
            pause();
        }
    }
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
        "its sandbox does not work here; allow user namespaces, or install the browser's sandbox package".into()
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
