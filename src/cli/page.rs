//! What the commands that open a page in a browser have in common.

use std::path::PathBuf;
use std::time::Duration;

use url::Url;

use super::Failure;
use super::settings::Settings;
use crate::browser::{Browser, BrowserError, Options, Tab};

const USUAL_TIMEOUT: Duration = Duration::from_secs(30);
/// With a window, a call may be waiting for a person.
const TIMEOUT_WITH_WINDOW: Duration = Duration::from_secs(300);

#[derive(clap::Args)]
pub(super) struct PageArguments {
    /// The page's http(s):// address
    #[arg(value_parser = web_address)]
    pub(super) url: Url,
    /// Chrome, Chromium or Edge [default: browser.executable, or the first one found]
    #[arg(long, value_name = "PROGRAM")]
    browser: Option<PathBuf>,
    /// Show the browser's window
    #[arg(long)]
    show: bool,
    /// Keep the browser's profile in this folder, to stay signed in [default: a temporary one]
    #[arg(long, value_name = "DIR")]
    profile: Option<PathBuf>,
    /// How long the page may take to load, and a tool to answer [default: 30, or 300 with --show]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..=86_400))]
    timeout: Option<u64>,
}

impl PageArguments {
    pub(super) fn options(&self, settings: &Settings) -> anyhow::Result<Options> {
        let usual = if self.show {
            TIMEOUT_WITH_WINDOW
        } else {
            USUAL_TIMEOUT
        };
        Ok(Options {
            executable: self.browser.clone().or(settings.load()?.browser.executable),
            is_visible: self.show,
            allows_changes: false,
            profile: self.profile.clone(),
            timeout: self.timeout.map_or(usual, Duration::from_secs),
        })
    }

    pub(super) async fn launch(&self, settings: &Settings) -> anyhow::Result<Browser> {
        Browser::launch(self.options(settings)?)
            .await
            .map_err(failure)
    }

    /// The tab lasts only as long as the browser is kept.
    pub(super) async fn open(&self, settings: &Settings) -> anyhow::Result<(Browser, Tab)> {
        self.open_with(self.options(settings)?).await
    }

    pub(super) async fn open_with(&self, options: Options) -> anyhow::Result<(Browser, Tab)> {
        let browser = Browser::launch(options).await.map_err(failure)?;
        let tab = browser.open(&self.url).await.map_err(failure)?;
        Ok((browser, tab))
    }
}

/// A browser that cannot be used is a fault of the set-up; anything later is a failure of the work.
pub(super) fn failure(error: BrowserError) -> anyhow::Error {
    match error {
        BrowserError::NotFound
        | BrowserError::NotAProgram(_)
        | BrowserError::Start { .. }
        | BrowserError::NoWebMcp => error.into(),
        _ => Failure::of(error),
    }
}

/// Drops `work` at Ctrl-C, and with it the browser, which on Windows would not end by itself.
pub(super) async fn interruptible(
    work: impl Future<Output = anyhow::Result<()>>,
) -> anyhow::Result<()> {
    tokio::select! {
        outcome = work => outcome,
        Ok(()) = tokio::signal::ctrl_c() => Err(Failure::of("interrupted")),
    }
}

fn web_address(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or(
        "it must start with http:// or https://; `sitetools dev` gives a folder such an address",
    )
}
