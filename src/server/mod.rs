//! The tower layer: routes, limits, MCP.
//!
//! Requests under `_sitetools/` go to the router in `routes`. All others are the site's, and take the
//! short way through `pages`, which is where the time per request is spent.

mod accept;
mod body;
mod calls;
mod compress;
mod decode;
mod dev;
mod discovery;
mod fallback;
mod framing;
mod inject;
mod limits;
#[cfg(feature = "cli")]
pub(crate) mod listener;
mod markdown;
mod mcp;
mod metrics;
mod pages;
mod routes;
mod validators;
mod warnings;

use std::convert::Infallible;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Instant;

use axum::Router;
use axum::body::Body;
use axum::extract::{ConnectInfo, Request};
use axum::response::Response;
use futures_util::future::BoxFuture;
use http::{Method, Version};
use tokio::runtime::Handle;
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;
use tower::{Service, ServiceExt};

use crate::config::{Config, Polyfill};
use crate::publish::{Assets, Script};
use crate::site::Visitor;
use crate::tools::Toolbox;
pub(crate) use metrics::Metrics;
use metrics::Responder;

const OUR_FOLDER: &str = "_sitetools/";

/// What a server has besides its tools.
#[derive(Clone, Default)]
pub(crate) struct Options {
    /// Under `dev`, the count of changes to the site.
    pub(crate) changes: Option<watch::Receiver<u64>>,
    /// Under `dev`, the lab's routes.
    pub(crate) lab: Option<Router>,
    pub(crate) metrics: Option<Arc<Metrics>>,
    /// Where our own routes run, so that a flood of calls does not hold up pages.
    pub(crate) background: Option<Handle>,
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
    links: discovery::LinkCache,
    etags: validators::EtagMarker,
    limiter: limits::Limiter,
    warnings: warnings::Warnings,
}

impl Server {
    pub(crate) fn new(toolbox: Arc<Toolbox>, options: Options) -> Self {
        let config = toolbox.config().clone();
        let assets = Assets::new(config.browser.polyfill, options.changes.is_some());
        let is_early = config.browser.polyfill == Polyfill::Early;
        let script = Script::new(config.site.base_path.join(OUR_FOLDER), &assets, is_early);
        let state = Arc::new(State {
            etags: validators::EtagMarker::new(script.fingerprint()),
            links: discovery::LinkCache::new(),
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
        // Under `dev` the site is at its loopback address, whatever it is in production.
        let public_url = state
            .config
            .site
            .public_url
            .as_ref()
            .filter(|_| state.options.changes.is_none());
        let visitor = Visitor::of(&request, peer, public_url, &state.config);
        let started =
            (state.options.metrics.is_some() || state.config.server.access_log).then(Instant::now);
        let logged = state.config.server.access_log.then(|| {
            (
                request.method().clone(),
                request.uri().clone(),
                visitor.address(request.headers(), &state.config),
            )
        });

        // hyper leaves out the body of such an answer only under HTTP/1.
        let wants_no_body =
            request.method() == Method::HEAD && request.version() == Version::HTTP_2;
        let path = request.uri().path();
        let route = match state.config.site.base_path.strip(path) {
            Some(route) if routes::is_ours(route, state) => Responder::Own,
            Some(route) if fallback::has_route(route, &request) => Responder::Fallback,
            Some(_) if markdown::is_asked_for(&request) => Responder::Markdown,
            Some(_) => Responder::Site,
            None => Responder::Outside,
        };
        // The rare ways are boxed to keep this future, which every request moves about, small.
        let mut response = match route {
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
            metrics.record_request(route, response.status(), elapsed);
        }
        if let Some((method, uri, client)) = logged {
            // The query is left out: it is where searches, tokens and addresses are.
            let (status, ms) = (response.status().as_u16(), elapsed.as_micros() as f64 / 1e3);
            let client = client.map(tracing::field::display);
            tracing::info!(
                method = method.as_str(),
                path = uri.path(),
                status,
                ms,
                client,
                "request"
            );
        }
        response
    }
}

impl State {
    /// Runs `work` off the threads that serve pages, where there are such. Dropping this cancels it.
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
            // The process is ending.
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
