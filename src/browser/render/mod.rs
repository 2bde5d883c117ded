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

use super::activity::Activity;
use super::connection::{Target, text};
use super::{Browser, BrowserError, Options};
use crate::config::Config;
use crate::ingest::{RenderError, Rendered, Renderer, Rendering};
use crate::page::Page;
use crate::site::{Fetched, Site};
use requests::{Requests, fulfil, refuse};

/// A page that never settles is taken as it is after this long.
const LONGEST_WAIT: Duration = Duration::from_secs(20);
/// How much longer a page is given that has settled and is still empty.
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
                profile: None,
                timeout: LONGEST_WAIT,
            };
            let browser = Browser::launch_with(options, &OFFLINE)
                .await
                .map_err(|error| error.to_string())?;
            Ok(Box::new(Running {
                browser,
                requests,
                config,
            }) as Box<dyn Rendering>)
        })
    }
}

struct Running {
    browser: Browser,
    requests: Requests,
    config: Arc<Config>,
}

impl Rendering for Running {
    fn render<'a>(
        &'a self,
        url: &'a Url,
        page: &'a Fetched,
    ) -> BoxFuture<'a, Result<Rendered, RenderError>> {
        Box::pin(async move {
            let tab = self
                .browser
                .connection
                .new_tab(true)
                .await
                .map_err(|_| RenderError::Stopped)?;
            let limit = 2 * LONGEST_WAIT;
            let rendered = timeout(limit, self.run(&tab, url, page)).await;
            let rendered = rendered.unwrap_or(Err(BrowserError::Unresponsive(limit)));
            rendered.map_err(|error| RenderError::Page(error.to_string()))
        })
    }
}

impl Running {
    async fn run(&self, tab: &Target, url: &Url, page: &Fetched) -> Result<Rendered, BrowserError> {
        let session = &tab.session;
        let mut events = session.events();
        session.post("Page.enable", json!({}));
        // The page's process answers this one. Without the wait, a quick page loads before it reports anything.
        session
            .send(
                "Network.enable",
                json!({"maxTotalBufferSize": 0, "maxResourceBufferSize": 0}),
            )
            .await?;
        session.send("Fetch.enable", json!({})).await?;
        let mut navigation = session
            .send("Page.navigate", json!({"url": url}))
            .fuse()
            .boxed();

        let mut activity = Activity::new(tab.id.clone(), LONGEST_WAIT);
        let (mut answers, mut warnings) = (FuturesUnordered::new(), BTreeSet::new());
        let (mut is_served, mut has_arrived, mut grace_ends) = (false, false, None);
        let deadline = Instant::now() + LONGEST_WAIT;
        loop {
            let settled = activity
                .settles_at()
                .filter(|_| has_arrived && answers.is_empty());
            let due = settled.map_or(deadline, |at| {
                at.max(grace_ends.unwrap_or(at)).min(deadline)
            });
            tokio::select! {
                reply = &mut navigation, if !has_arrived => {
                    if let Some(cause) = reply?["errorText"].as_str() {
                        return Err(BrowserError::Navigation { url: url.clone(), cause: cause.into() });
                    }
                    has_arrived = true;
                    activity.touch();
                }
                Some(warning) = answers.next() => {
                    warnings.extend::<Option<String>>(warning);
                    activity.touch();
                }
                event = events.recv() => {
                    let event = event.ok_or(BrowserError::Closed)?;
                    activity.note(&event);
                    let params = &event.params;
                    match (event.method.as_str(), params["resourceType"] == "Document") {
                        ("Page.javascriptDialogOpening", _) => {
                            session.post("Page.handleJavaScriptDialog", json!({"accept": false}));
                        }
                        ("Fetch.requestPaused", false) => answers.push(self.requests.answer(session, params.clone())),
                        ("Fetch.requestPaused", true) if params["frameId"] != tab.id => refuse(session, params),
                        ("Fetch.requestPaused", true) if !is_served => {
                            is_served = true;
                            fulfil(session, params, page);
                        }
                        ("Fetch.requestPaused", true) => {
                            refuse(session, params);
                            let target = Url::parse(&text(&params["request"]["url"])).ok();
                            if let Some(target) = target.filter(|target| target != url) {
                                return Ok(Rendered::Left(target));
                            }
                        }
                        _ => {}
                    }
                }
                () = sleep_until(due) => {
                    let shown = tab.evaluate(SNAPSHOT).await?;
                    let html = text(&shown["html"]);
                    if due < deadline && grace_ends.is_none() && self.is_empty(&html, url) {
                        grace_ends = Some(Instant::now() + GRACE);
                        continue;
                    }
                    if due == deadline {
                        warnings.insert(format!("it was still loading after {LONGEST_WAIT:?}, and was taken as it was"));
                    }
                    let url = Url::parse(&text(&shown["url"])).unwrap_or_else(|_| url.clone());
                    return Ok(Rendered::Page { html, url, warnings: warnings.into_iter().collect() });
                }
            }
        }
    }

    fn is_empty(&self, html: &str, url: &Url) -> bool {
        let parse = || {
            Page::parse(
                html.as_bytes(),
                Some(crate::ingest::RENDERED_TYPE),
                url,
                &self.config,
            )
        };
        tokio::task::block_in_place(parse).is_ok_and(|page| page.needs_javascript)
    }
}
