//! `sitetools bridge`.

use anyhow::Context as _;
use rmcp::ServiceExt as _;

use super::page::{PageArguments, failure, interruptible};
use super::settings::Settings;
use crate::browser::{BrowserError, Options};
use crate::workbench::bridge::Bridge;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    page: PageArguments,
    /// Without a window, also offer the tools that are not marked read-only, and put the page's
    /// questions to the client's user
    #[arg(long)]
    allow_changes: bool,
    /// Offer every tool, and answer Allow whenever the page asks, without asking anyone
    #[arg(long)]
    yes: bool,
    /// Also offer the tools that the page marks as meant for debugging
    #[arg(long)]
    debugging: bool,
}

pub(super) async fn run(arguments: Arguments, settings: Settings) -> anyhow::Result<()> {
    let options = Options {
        allows_changes: arguments.allow_changes || arguments.yes,
        ..arguments.page.options(&settings)?
    };
    let bridge = Bridge::new(
        arguments.page.url,
        options,
        arguments.yes,
        arguments.debugging,
    );
    let serve = async {
        let service = bridge.clone().serve(rmcp::transport::stdio()).await;
        service
            .context("no MCP client spoke on standard input")?
            .waiting()
            .await?;
        Ok(())
    };
    // Open the page at once, so that it loads while the client introduces itself.
    let open = async {
        match bridge.tab().await {
            Ok(_) => {}
            Err(error @ BrowserError::Navigation { .. }) => {
                tracing::warn!("{error}; each request tries again")
            }
            Err(error) => return Err(failure(error)),
        }
        std::future::pending().await
    };
    let outcome = interruptible(async {
        tokio::select! {
            outcome = serve => outcome,
            outcome = open => outcome,
        }
    })
    .await;
    bridge.close().await;
    outcome
}
