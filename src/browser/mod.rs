//! Driving Chromium over the DevTools protocol: render, list, call.

mod activity;
mod answer;
mod asking;
mod connection;
mod consent;
mod executable;
mod invocation;
mod process;
mod render;
mod state;
mod tab;
mod tool;
mod webmcp;

use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;
use url::Url;

pub(crate) use answer::{Answer, Ending, as_text};
use connection::Connection;
pub(crate) use consent::{NOBODY_TO_ASK, Question, Verdict};
use process::Process;
pub(crate) use render::renderer;
pub(crate) use state::Document;
pub(crate) use tab::Tab;
pub(crate) use tool::{Form, Tool, as_parameters, without_shadowed};

#[derive(Debug, thiserror::Error)]
pub(crate) enum BrowserError {
    #[error("no Chrome, Chromium or Edge was found; install one, or name it in browser.executable")]
    NotFound,
    #[error(
        "the browser {} is not a program; correct --browser or browser.executable",
        .0.display()
    )]
    NotAProgram(PathBuf),
    #[error("cannot start {}: {cause}", executable.display())]
    Start { executable: PathBuf, cause: String },
    #[error(
        "this browser has no WebMCP; name a newer Chrome, Chromium or Edge with --browser (156 is \
         known to work)"
    )]
    NoWebMcp,
    #[error("cannot open {url}: {cause}")]
    Navigation { url: Url, cause: String },
    #[error("the tab was closed or has crashed")]
    Closed,
    #[error("the browser refused {method}: {message}")]
    Refused {
        method: &'static str,
        message: String,
    },
    #[error("the page did not respond within {0:?}")]
    Unresponsive(Duration),
}

#[derive(Debug, Clone)]
pub(crate) struct Options {
    /// Looked for in the usual places if `None`.
    pub(crate) executable: Option<PathBuf>,
    /// Whether there is a window, and so a person to answer the page's questions.
    pub(crate) is_visible: bool,
    /// Someone outside the page may answer its dialog, so it may show one even without a window.
    pub(crate) allows_changes: bool,
    /// A profile folder to keep. Without one, nothing outlives the browser.
    pub(crate) profile: Option<PathBuf>,
    /// For a page to load, and for a tool to answer.
    pub(crate) timeout: Duration,
}

/// A running browser, which ends when this is dropped.
pub(crate) struct Browser {
    connection: Connection,
    options: Options,
    _process: Process,
}

impl Browser {
    pub(crate) async fn launch(options: Options) -> Result<Self, BrowserError> {
        Self::launch_with(options, &[]).await
    }

    async fn launch_with(options: Options, switches: &[&str]) -> Result<Self, BrowserError> {
        let executable = executable::find(options.executable.as_deref())?;
        let (process, connection) = Process::start(&executable, &options, switches)
            .await
            .map_err(|cause| BrowserError::Start {
                executable,
                cause: cause.to_string(),
            })?;
        if !options.is_visible {
            connection
                .root()
                .post("Browser.setDownloadBehavior", json!({"behavior": "deny"}));
        }
        Ok(Self {
            connection,
            options,
            _process: process,
        })
    }

    /// Opens `url` in a new tab.
    pub(crate) async fn open(&self, url: &Url) -> Result<Tab, BrowserError> {
        let target = self.connection.new_tab().await?;
        Tab::open(target, url, &self.options).await
    }

    pub(crate) fn is_running(&self) -> bool {
        self.connection.is_open()
    }
}
