//! Serving the discovery files, and the `Link` header that points to them and to a page's
//! Markdown.

use std::sync::Arc;

use axum::Extension;
use axum::extract::State as With;
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get};
use http::header::{
    ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_METHODS, ACCESS_CONTROL_ALLOW_ORIGIN,
    ACCESS_CONTROL_EXPOSE_HEADERS, LINK,
};
use http::{HeaderMap, HeaderValue, StatusCode, Uri};
use jiff::Timestamp;

use super::headers::{forbid_sniffing, uncached};
use super::{State, accept, calls, compress, etag, routes};
use crate::address::SitePath;
use crate::config::Config;
use crate::index::Index;
use crate::publish::discovery::{
    ARD, CARD, CARD_WITH_TOOLS, CATALOG, Discovery, LLMS_TXT, WEBMCP, markdown_path,
};
use crate::site::{Visitor, has_media_type};

/// A longer path gets no link to its Markdown: proxies in front refuse a response whose headers
/// outgrow a few kilobytes.
const LONGEST_LINKED_PATH: usize = 300;
const REMEMBERED_PAGES: usize = 2048;

/// The files that an MCP client in any web page may read, to find the endpoint.
pub(super) const FOR_ANY_PAGE: [&str; 3] = [CATALOG, CARD, CARD_WITH_TOOLS];

pub(super) fn card_route() -> MethodRouter<Arc<State>> {
    get(card).options(async |With(state): With<Arc<State>>| {
        preflight(&state).unwrap_or_else(routes::not_found)
    })
}

async fn card(
    With(state): With<Arc<State>>,
    Extension(visitor): Extension<Visitor>,
    request: HeaderMap,
) -> Response {
    let card = file(&state, CARD, &request, &visitor).await;
    card.unwrap_or_else(routes::not_found)
}

/// The answer to a browser that asks before it reads one of [`FOR_ANY_PAGE`].
pub(super) fn preflight(state: &State) -> Option<Response> {
    if !state.config.server.mcp {
        return None;
    }
    let mut response = StatusCode::NO_CONTENT.into_response();
    let_any_page_read(response.headers_mut());
    Some(response)
}

/// The CORS headers that a server card must have. They allow no credentials.
fn let_any_page_read(headers: &mut HeaderMap) {
    for (name, value) in [
        (ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
        (ACCESS_CONTROL_ALLOW_METHODS, "GET"),
        (ACCESS_CONTROL_ALLOW_HEADERS, "Content-Type, If-None-Match"),
        (ACCESS_CONTROL_EXPOSE_HEADERS, "ETag"),
    ] {
        headers.insert(name, HeaderValue::from_static(value));
    }
}

fn cache_control(route: &str, state: &State) -> &'static str {
    let lists_no_tools = route == CARD || route == CATALOG;
    // Unless the owner has set them, the addresses come from a request's headers, and a shared
    // cache would let one request send every client to another server.
    let has_fixed_addresses = state.own_url().is_some();
    if lists_no_tools && has_fixed_addresses {
        "public, max-age=3600"
    } else {
        "no-cache"
    }
}

pub(super) async fn file(
    state: &Arc<State>,
    route: &'static str,
    request: &HeaderMap,
    visitor: &Visitor,
) -> Option<Response> {
    let mut response = file_or_failure(state, route, request, visitor).await?;
    // Beside a site, make no exception: no page but the site's may read anything of ours.
    if FOR_ANY_PAGE.contains(&route) && !state.is_beside() {
        let_any_page_read(response.headers_mut());
    }
    Some(response)
}

async fn file_or_failure(
    state: &Arc<State>,
    route: &'static str,
    request: &HeaderMap,
    visitor: &Visitor,
) -> Option<Response> {
    let _in_progress = match state.limiter.admit(state, visitor, request) {
        Ok(permit) => permit,
        Err(refused) => return Some(refused.into_response()),
    };
    let toolbox = state.toolbox.clone();
    let config = state.config.clone();
    let origin = state.site_origin(visitor);
    let own_origin = visitor.origin();
    let has_markdown = !state.is_beside();
    let make = async move {
        let offer = toolbox.offer();
        let file = toolbox.query(move |index| {
            let discovery = Discovery {
                config: &config,
                index,
                tools: &offer.tools,
                origin: &origin,
                own_origin: &own_origin,
                has_markdown,
                has_server: true,
            };
            Ok(discovery.file(route)?)
        });
        file.await
    };
    let file = match state.in_background(make).await {
        Ok(file) => file?,
        Err(error) => return Some(uncached(calls::failure(&error))),
    };
    let cache_control = cache_control(route, state);
    let mut response = etag::revalidated(request, file.body, file.content_type, cache_control);
    forbid_sniffing(response.headers_mut());
    let takes_gzip = accept::takes_gzip(request);
    Some(compress::apply(response, takes_gzip, &state.config))
}

/// The `Link` headers of recently served pages, since making one takes a look into the index.
pub(super) struct LinkCache(quick_cache::sync::Cache<String, CachedLinks>);

#[derive(Clone)]
struct CachedLinks {
    /// Of the index that the header was made from, if there was one.
    changed_at: Option<Timestamp>,
    header: HeaderValue,
}

impl LinkCache {
    pub(super) fn new() -> Self {
        Self(quick_cache::sync::Cache::new(REMEMBERED_PAGES))
    }

    fn header(&self, target: &str, index: Option<&Index>, config: &Config) -> Option<HeaderValue> {
        let changed_at = index.map(|index| index.summary.changed_at());
        if let Some(cached) = self.0.get(target)
            && cached.changed_at == changed_at
        {
            return Some(cached.header);
        }
        let header = HeaderValue::try_from(links(target, index, config)).ok()?;
        let cached = CachedLinks {
            changed_at,
            header: header.clone(),
        };
        self.0.insert(target.into(), cached);
        Some(header)
    }
}

/// Adds the `Link` header, if `response` is a page.
pub(super) fn advertise(state: &State, uri: &Uri, response: &mut Response) {
    if response.status() != StatusCode::OK || !has_media_type(response.headers(), "text/html") {
        return;
    }
    let target = uri
        .path_and_query()
        .map(|path| path.as_str())
        .filter(|path| path.len() <= LONGEST_LINKED_PATH)
        .unwrap_or_default();
    let index = state.toolbox.index();
    if let Some(header) = state
        .link_cache
        .header(target, index.as_deref(), &state.config)
    {
        response.headers_mut().append(LINK, header);
    }
}

fn links(target: &str, index: Option<&Index>, config: &Config) -> String {
    let mut links = Vec::new();
    for (route, relation) in [(WEBMCP, "webmcp"), (ARD, "ard"), (LLMS_TXT, "describedby")] {
        let path = config.site.base_path.join(route);
        links.push(format!("<{path}>; rel=\"{relation}\""));
    }
    if let Some(page) = SitePath::parse(target)
        && !config.site.exclude.covers(page.as_str())
    {
        // Only an indexed page has a `.md` address. Any other gives Markdown at its own, if asked.
        let path = if index.is_some_and(|index| index.is_known_to_have(&page)) {
            markdown_path(&page)
        } else {
            page.to_string()
        };
        links.push(format!(
            "<{path}>; rel=\"alternate\"; type=\"text/markdown\""
        ));
    }
    links.join(", ")
}
