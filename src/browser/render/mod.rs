//! Rendering pages in a browser that has no network: we answer each of its requests ourselves.

mod requests;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt as _, StreamExt as _};
use serde_json::json;
use tokio::time::{Instant, sleep_until, timeout};
use url::Url;

use super::activity::{Activity, network_options};
use super::connection::{Target, text};
use super::{Browser, BrowserError, Options};
use crate::config::Config;
use crate::ingest::{RENDERED_TYPE, RenderError, Rendered, Renderer, Rendering};
use crate::page::Page;
use crate::site::{Fetched, Site};
use requests::{Navigations, Requests};

/// A page that never settles is taken as it is after this long.
const LONGEST_WAIT: Duration = Duration::from_secs(20);
/// The limit on all the work for one page, which ends the wait for one that does not respond.
const LONGEST_RENDERING: Duration = LONGEST_WAIT.saturating_mul(2);
/// A page that has settled and is still empty gets this much longer, as it may be on a timer.
const GRACE: Duration = Duration::from_secs(2);
const SNAPSHOT: &str = include_str!("snapshot.js");
/// These stop what the Fetch domain does not see: sockets, preconnects, service workers and WebRTC.
const OFFLINE: [&str; 4] = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--blink-settings=imagesEnabled=false",
];

/// The renderer that `crawl.render` asks for, if it does.
pub(crate) fn renderer(config: &Arc<Config>) -> Result<Option<Arc<dyn Renderer>>, BrowserError> {
    if !config.crawl.render || config.index.read_only {
        return Ok(None);
    }
    super::executable::find(config.browser.executable.as_deref())?;
    Ok(Some(Arc::new(Chromium(config.clone()))))
}

struct Chromium(Arc<Config>);

impl Renderer for Chromium {
    fn start(&self, site: Site) -> BoxFuture<'_, Result<Box<dyn Rendering>, String>> {
        Box::pin(async move {
            let config = self.0.clone();
            let requests =
                Requests::new(site, config.clone()).map_err(|error| error.to_string())?;
            let executable = config.browser.executable.clone();
            let options = Options {
                executable,
                is_visible: false,
                allows_changes: false,
                profile: None,
                timeout: LONGEST_WAIT,
            };
            let browser = Browser::launch_with(options, &OFFLINE)
                .await
                .map_err(|error| error.to_string())?;
            Ok(Box::new(RunningChromium {
                browser,
                requests,
                config,
            }) as Box<dyn Rendering>)
        })
    }
}

struct RunningChromium {
    browser: Browser,
    requests: Requests,
    config: Arc<Config>,
}

impl Rendering for RunningChromium {
    fn render<'a>(
        &'a self,
        url: &'a Url,
        page: &'a Fetched,
    ) -> BoxFuture<'a, Result<Rendered, RenderError>> {
        Box::pin(async move {
            let tab = self
                .browser
                .connection
                .new_private_tab()
                .await
                .map_err(|_| RenderError::Stopped)?;
            timeout(LONGEST_RENDERING, self.run(&tab, url, page))
                .await
                .unwrap_or(Err(BrowserError::Unresponsive(LONGEST_RENDERING)))
                .map_err(|error| RenderError::Page(error.to_string()))
        })
    }
}

impl RunningChromium {
    async fn run(&self, tab: &Target, url: &Url, page: &Fetched) -> Result<Rendered, BrowserError> {
        let session = &tab.session;
        let mut events = session.events();
        session.post("Page.enable", json!({}));
        // Wait for this reply, which comes from the page's own process: otherwise a quick page
        // loads before any of its requests is reported.
        session.send("Network.enable", network_options()).await?;
        session.send("Fetch.enable", json!({})).await?;
        let mut navigation = session
            .send("Page.navigate", json!({"url": url}))
            .fuse()
            .boxed();

        let mut activity = Activity::new(tab.id.clone(), LONGEST_WAIT);
        let mut navigations = Navigations::new(tab, url, page);
        let mut answers = FuturesUnordered::new();
        let mut warnings = BTreeSet::new();
        let mut has_arrived = false;
        let mut grace_ends = None;
        let deadline = Instant::now() + LONGEST_WAIT;
        loop {
            let is_idle = has_arrived && answers.is_empty();
            let snapshot_at = match activity.settles_at() {
                Some(settled) if is_idle => {
                    settled.max(grace_ends.unwrap_or(settled)).min(deadline)
                }
                _ => deadline,
            };
            tokio::select! {
                reply = &mut navigation, if !has_arrived => {
                    if let Some(cause) = reply?["errorText"].as_str() {
                        let cause = cause.into();
                        return Err(BrowserError::Navigation { url: url.clone(), cause });
                    }
                    has_arrived = true;
                    activity.touch();
                }
                Some(warning) = answers.next() => {
                    if let Some(warning) = warning {
                        warnings.insert(warning);
                    }
                    activity.touch();
                }
                event = events.recv() => {
                    let event = event.ok_or(BrowserError::Closed)?;
                    activity.note(&event);
                    let params = &event.params;
                    match event.method.as_str() {
                        "Page.javascriptDialogOpening" => {
                            session.post("Page.handleJavaScriptDialog", json!({"accept": false}));
                        }
                        "Fetch.requestPaused" if params["resourceType"] == "Document" => {
                            if let Some(destination) = navigations.answer(params) {
                                return Ok(Rendered::Left(destination));
                            }
                        }
                        "Fetch.requestPaused" => {
                            answers.push(self.requests.answer(session, params.clone()));
                        }
                        _ => {}
                    }
                }
                () = sleep_until(snapshot_at) => {
                    let snapshot = tab.evaluate(SNAPSHOT).await?;
                    let html = text(&snapshot["html"]);
                    if snapshot_at == deadline {
                        warnings.insert(format!(
                            "it was still loading after {LONGEST_WAIT:?}, and was taken as it was"
                        ));
                    } else if grace_ends.is_none() && self.is_empty(&html, url) {
                        grace_ends = Some(Instant::now() + GRACE);
                        continue;
                    }
                    let url = Url::parse(&text(&snapshot["url"])).unwrap_or_else(|_| url.clone());
                    let warnings = warnings.into_iter().collect();
                    return Ok(Rendered::Page { html, url, warnings });
                }
            }
        }
    }

    fn is_empty(&self, html: &str, url: &Url) -> bool {
        let parse = || Page::parse(html.as_bytes(), Some(RENDERED_TYPE), url, &self.config);
        tokio::task::block_in_place(parse).is_ok_and(|page| page.needs_javascript)
    }
}
