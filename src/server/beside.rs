//! Running beside a site: its pages ask us from their own origin, and we serve none of them.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State as With};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;
use axum::{Extension, Router};
use http::header::{CACHE_CONTROL, CONTENT_TYPE, COOKIE, ORIGIN};
use http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode};
use tower_http::cors::{AllowOrigin, CorsLayer};

use super::warnings::Warning;
use super::{OUR_FOLDER, State, accept, calls, discovery, pages, routes};
use crate::publish::RUNTIME_NAME;
use crate::publish::discovery::FILES;
use crate::site::Visitor;
use crate::tools::{ErrorCode, ToolError};

/// The longest that Chromium remembers the answer to a preflight.
const PREFLIGHT_LIFETIME: Duration = Duration::from_secs(7200);
/// Let a browser run its copy at once for a week, and ask for a newer one meanwhile: a page's `load`
/// event waits for the script, and must not wait for a server that hangs. It is private, because
/// some shared caches would give one origin's CORS headers to all.
const RUNTIME_CACHING: &str = "private, max-age=300, stale-while-revalidate=604800";
const RESOURCE_POLICY: HeaderName = HeaderName::from_static("cross-origin-resource-policy");

/// The site that we run beside.
#[derive(Clone)]
pub(crate) struct Beside {
    origin: HeaderValue,
}

impl Beside {
    /// `None` unless `server.beside` is set and the site has an address, which a folder lacks.
    #[cfg(feature = "cli")]
    pub(crate) fn of(config: &crate::config::Config) -> Option<Self> {
        if !config.server.beside {
            return None;
        }
        let address = match &config.site.public_url {
            Some(public) => public.clone(),
            None => url::Url::parse(config.site.source.as_deref()?).ok()?,
        };
        if !matches!(address.scheme(), "http" | "https") {
            return None;
        }
        let origin = address.origin().ascii_serialization().try_into().ok()?;
        Some(Self { origin })
    }

    /// Such as `https://shop.example`.
    pub(crate) fn site_origin(&self) -> &str {
        self.origin.to_str().unwrap_or_default()
    }
}

/// Opens `routes` to the site's pages and to no others, and answers every other address.
pub(super) fn surround(
    routes: Router<Arc<State>>,
    site: &Beside,
    state: &Arc<State>,
) -> Router<Arc<State>> {
    let cors = CorsLayer::new()
        .allow_origin(AllowOrigin::list([site.origin.clone()]))
        .allow_methods([Method::GET, Method::POST])
        .allow_headers([CONTENT_TYPE])
        .max_age(PREFLIGHT_LIFETIME)
        .vary([ORIGIN]);
    routes
        .fallback(other_address)
        .layer(cors)
        .layer(from_fn_with_state((state.clone(), site.clone()), gate))
}

async fn gate(
    With((state, site)): With<(Arc<State>, Beside)>,
    request: Request,
    next: Next,
) -> Response {
    if let Some(refused) = refuse_other_origin(&state, &site, request.headers()) {
        return refused;
    }
    pages::warn_of_unlisted_proxy(&state, request.headers());
    if !is_for_runtime(&request, &state) {
        return next.run(request).await;
    }
    // Look for cookies here alone: the browser sends them with a plain tag, while the script's own
    // requests leave them out.
    if request.headers().contains_key(COOKIE) {
        state.warnings.once(Warning::SendsCookies, RUNTIME_NAME);
    }
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    headers.insert(CACHE_CONTROL, HeaderValue::from_static(RUNTIME_CACHING));
    // Let a page under `Cross-Origin-Embedder-Policy` load it with a plain tag.
    headers.insert(RESOURCE_POLICY, HeaderValue::from_static("cross-origin"));
    response
}

/// Compares the whole origin, and trusts neither `Host` nor `Sec-Fetch-Site`: they say only that a
/// page shares our address, which the site's pages need not, and another's may.
fn refuse_other_origin(state: &State, site: &Beside, request: &HeaderMap) -> Option<Response> {
    let origin = request.get(ORIGIN)?;
    if *origin == site.origin {
        return None;
    }
    let other = String::from_utf8_lossy(origin.as_bytes());
    state.warnings.once(Warning::NotTheSite, other);
    let message = format!(
        "only the pages of {} may ask; if the site is at another address, its owner must set \
         site.public_url",
        site.site_origin()
    );
    Some(calls::refusal(StatusCode::FORBIDDEN, &message))
}

fn route_of<'r>(request: &'r Request, state: &State) -> Option<&'r str> {
    state.config.site.base_path.strip(request.uri().path())
}

fn is_for_runtime(request: &Request, state: &State) -> bool {
    let file = route_of(request, state).and_then(|route| route.strip_prefix(OUR_FOLDER));
    file == Some(RUNTIME_NAME) && accept::is_read(request.method())
}

/// Gives a discovery file, or says that the site is elsewhere. It does not redirect there: a host
/// that forwards too much to us would send the visitor round in a circle.
async fn other_address(
    With(state): With<Arc<State>>,
    Extension(visitor): Extension<Visitor>,
    request: Request,
) -> Response {
    let route = route_of(&request, &state).unwrap_or_default();
    if route.starts_with(OUR_FOLDER) {
        return routes::not_found();
    }
    let file = FILES.into_iter().find(|file| *file == route);
    let (head, _) = request.into_parts();
    if let Some(file) = file
        && accept::is_read(&head.method)
        && let Some(response) = discovery::file(&state, file, &head.headers, &visitor).await
    {
        return response;
    }
    let message = format!(
        "this server has the tools of {}, and none of its pages; {} lists the tools",
        state.site_origin(&visitor),
        state.config.site.base_path.join("_sitetools/tools.json"),
    );
    calls::failure(&ToolError::new(ErrorCode::NotFound, message))
}
