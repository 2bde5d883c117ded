//! The tower layer: routes, limits, MCP.
//!
//! Requests under `_sitetools/` go to the router in `routes`. All others are the site's, and take
//! the short way through `pages`, which is where the time per request is spent. Beside a site, the
//! router gets every request.

mod accept;
mod amendments;
mod beside;
mod body;
mod calls;
mod compress;
mod decode;
mod dev;
mod discovery;
mod document;
mod etag;
mod fallback;
mod framing;
mod headers;
mod inject;
mod limits;
#[cfg(feature = "cli")]
pub(crate) mod listener;
mod markdown;
mod mcp;
mod metrics;
mod pages;
#[cfg(feature = "cli")]
mod prometheus;
mod refresh;
mod responder;
mod routes;
mod validators;
mod warnings;

use std::convert::Infallible;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::Body;
use axum::extract::{ConnectInfo, Request};
use axum::response::Response;
use futures_util::future::BoxFuture;
use http::{Method, StatusCode, Uri, Version};
use tokio::runtime::Handle;
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;
use tower::{Service, ServiceExt};
use url::Url;

use crate::address::SitePath;
use crate::config::{Config, Polyfill};
use crate::publish::{Assets, Script};
use crate::site::Visitor;
use crate::tools::Toolbox;
pub(crate) use beside::Beside;
pub(crate) use metrics::Metrics;
#[cfg(feature = "cli")]
pub(crate) use prometheus::Prometheus;
use responder::Responder;

pub(crate) const OUR_FOLDER: &str = "_sitetools/";

/// What a server has besides its tools.
#[derive(Clone, Default)]
pub(crate) struct Options {
    /// Under `dev`, the count of changes to the site.
    pub(crate) changes: Option<watch::Receiver<u64>>,
    /// Under `dev`, the lab's routes.
    pub(crate) lab: Option<Router>,
    pub(crate) metrics: Option<Arc<dyn Metrics>>,
    /// Where our own routes run, so that a flood of calls does not hold up pages.
    pub(crate) background: Option<Handle>,
    /// Set where the site's traffic does not pass through us.
    pub(crate) beside: Option<Beside>,
}

/// The toolbox's site with the script tag in its pages and our routes beside them.
#[derive(Clone)]
pub(crate) struct Server(Arc<Routing>);

struct Routing {
    state: Arc<State>,
    routes: Router,
}

/// What the handlers share. A configuration reload makes a new one.
struct State {
    toolbox: Arc<Toolbox>,
    config: Arc<Config>,
    options: Options,
    assets: Assets,
    script: Arc<Script>,
    link_cache: discovery::LinkCache,
    etags: validators::EtagMarker,
    limiter: limits::Limiter,
    warnings: warnings::Warnings,
}

impl Server {
    pub(crate) fn new(toolbox: Arc<Toolbox>, options: Options) -> Self {
        let config = toolbox.config().clone();
        let assets = Assets::new(config.browser.polyfill, options.changes.is_some())
            .standing_in_for(toolbox.site().mirrored_hosts());
        let is_early = config.browser.polyfill == Polyfill::Early;
        let script = Script::new(config.site.base_path.join(OUR_FOLDER), &assets, is_early);
        let state = Arc::new(State {
            etags: validators::EtagMarker::new(script.fingerprint()),
            link_cache: discovery::LinkCache::new(),
            limiter: limits::Limiter::new(&config.limits),
            warnings: warnings::Warnings::default(),
            toolbox,
            config,
            options,
            assets,
            script,
        });
        Self(Arc::new(Routing {
            routes: routes::router(&state),
            state,
        }))
    }

    /// `peer` is the other end of the connection, if the request came over one.
    pub(crate) async fn respond(&self, mut request: Request, peer: Option<IpAddr>) -> Response {
        let state = &self.0.state;
        let visitor = state.visitor(&request, peer);
        let has_access_log = state.config.server.access_log;
        let is_timed = has_access_log || state.options.metrics.is_some();
        let started = is_timed.then(Instant::now);
        let log_entry = has_access_log.then(|| AccessLogEntry {
            method: request.method().clone(),
            uri: request.uri().clone(),
            client: visitor.address(request.headers(), &state.config),
        });

        // Drop the body of an answer to HEAD ourselves: hyper does so only under HTTP/1.
        let wants_no_body =
            request.method() == Method::HEAD && request.version() == Version::HTTP_2;
        let responder = Responder::of(&request, state);
        // The rare ways are boxed to keep this future, which every request moves about, small.
        let mut response = match responder {
            Responder::Site => pages::serve(state, request, &visitor).await,
            Responder::Outside => Box::pin(pages::serve_outside(state, request, &visitor)).await,
            Responder::Markdown => Box::pin(markdown::negotiated(state, request, &visitor)).await,
            Responder::Fallback => Box::pin(fallback::serve(state, request, &visitor)).await,
            Responder::Own => {
                request.extensions_mut().insert(visitor);
                let call = self.0.routes.clone().oneshot(request);
                let Ok(response) = Box::pin(state.in_background(call)).await;
                response
            }
        };
        if wants_no_body {
            *response.body_mut() = Body::empty();
        }

        let elapsed = started.map(|started| started.elapsed()).unwrap_or_default();
        if let Some(metrics) = &state.options.metrics {
            metrics.record_request(responder, response.status(), elapsed);
        }
        if let Some(entry) = log_entry {
            entry.write(response.status(), elapsed);
        }
        response
    }
}

/// What the access log needs of a request, kept until its response is there.
struct AccessLogEntry {
    method: Method,
    uri: Uri,
    client: Option<IpAddr>,
}

impl AccessLogEntry {
    fn write(self, status: StatusCode, elapsed: Duration) {
        tracing::info!(
            method = self.method.as_str(),
            // Leave the query out: it is where searches, tokens and addresses are.
            path = self.uri.path(),
            status = status.as_u16(),
            ms = elapsed.as_micros() as f64 / 1e3,
            client = self.client.map(tracing::field::display),
            "request"
        );
    }
}

impl State {
    fn is_dev(&self) -> bool {
        self.options.changes.is_some()
    }

    fn is_beside(&self) -> bool {
        self.options.beside.is_some()
    }

    fn visitor(&self, request: &Request, peer: Option<IpAddr>) -> Visitor {
        Visitor::of(request, peer, self.own_url(), &self.config)
    }

    /// Where visitors reach us, if the owner has said so.
    fn own_url(&self) -> Option<&Url> {
        if self.is_beside() {
            self.config.server.url.as_ref()
        } else if self.is_dev() {
            // Ignore `public_url`: the site is at its loopback address.
            None
        } else {
            self.config.site.public_url.as_ref()
        }
    }

    /// Where visitors reach the site's pages, such as `https://jobs.example`.
    fn site_origin(&self, visitor: &Visitor) -> String {
        match &self.options.beside {
            Some(beside) => beside.site_origin().into(),
            None => visitor.origin(),
        }
    }

    /// Runs `work` off the threads that serve pages, if there is a background runtime. Dropping the
    /// future cancels it.
    async fn in_background<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
    ) -> T {
        let Some(background) = &self.options.background else {
            return work.await;
        };
        match AbortOnDropHandle::new(background.spawn(work)).await {
            Ok(result) => result,
            Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
            // The runtime is shutting down, and this task is about to be dropped too.
            Err(_) => std::future::pending().await,
        }
    }
}

impl Service<Request> for Server {
    type Response = Response;
    type Error = Infallible;
    type Future = BoxFuture<'static, Result<Response, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request) -> Self::Future {
        let server = self.clone();
        let peer = request
            .extensions()
            .get::<ConnectInfo<SocketAddr>>()
            .map(|info| info.ip());
        Box::pin(async move { Ok(server.respond(request, peer).await) })
    }
}

/// The path and query of `uri`, in the form that the index knows pages by.
fn site_path(uri: &Uri) -> Option<SitePath> {
    SitePath::parse(uri.path_and_query()?.as_str())
}
