//! Serving the discovery files, and the `Link` header that points to them and to a page's Markdown.

use std::sync::Arc;

use axum::response::{IntoResponse, Response};
use http::header::{CACHE_CONTROL, LINK, X_CONTENT_TYPE_OPTIONS};
use http::{HeaderMap, HeaderValue, StatusCode, Uri};
use jiff::Timestamp;

use super::{State, accept, calls, compress, validators};
use crate::address::SitePath;
use crate::config::Config;
use crate::index::Index;
use crate::publish::discovery::{ARD, Discovery, LLMS_TXT, WEBMCP, markdown_path};
use crate::site::{Visitor, has_media_type};

/// Proxies in front refuse a response whose headers outgrow a few kilobytes.
const LONGEST_LINKED_PATH: usize = 300;
const REMEMBERED_PAGES: usize = 2048;

pub(super) async fn file(
    state: &Arc<State>,
    route: &'static str,
    request: &HeaderMap,
    visitor: &Visitor,
) -> Option<Response> {
    let _in_progress = match state.limiter.admit(state, visitor, request) {
        Ok(permit) => permit,
        Err(refused) => return Some(refused.into_response()),
    };
    let (toolbox, config, origin) = (
        state.toolbox.clone(),
        state.config.clone(),
        visitor.origin(),
    );
    let make = async move {
        let offer = toolbox.offer();
        toolbox
            .query(move |index| {
                Ok(Discovery {
                    config: &config,
                    index,
                    tools: &offer.tools,
                    origin: &origin,
                    has_server: true,
                }
                .file(route)?)
            })
            .await
    };
    let file = match state.in_background(make).await {
        Ok(file) => file?,
        Err(error) => {
            return Some(([(CACHE_CONTROL, "no-store")], calls::failure(&error)).into_response());
        }
    };
    let mut response = validators::revalidated(request, file.body, file.content_type, "no-cache");
    response
        .headers_mut()
        .insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    Some(compress::apply(
        response,
        accept::takes_gzip(request),
        &state.config,
    ))
}

/// The `Link` headers of recently served pages, since making one takes a look into the index.
pub(super) struct LinkCache(quick_cache::sync::Cache<String, (Option<Timestamp>, HeaderValue)>);

impl LinkCache {
    pub(super) fn new() -> Self {
        Self(quick_cache::sync::Cache::new(REMEMBERED_PAGES))
    }
}

pub(super) fn advertise(state: &State, uri: &Uri, response: &mut Response) {
    if response.status() != StatusCode::OK || !has_media_type(response.headers(), "text/html") {
        return;
    }
    let target = uri
        .path_and_query()
        .map(|path| path.as_str())
        .filter(|path| path.len() <= LONGEST_LINKED_PATH);
    let (target, index) = (target.unwrap_or_default(), state.toolbox.index());
    let crawled_at = index.as_ref().map(|index| index.summary.crawled_at);
    let remembered = state
        .links
        .0
        .get(target)
        .filter(|(made_for, _)| *made_for == crawled_at);
    let links = remembered.map(|(_, links)| links).or_else(|| {
        let links = HeaderValue::try_from(links(target, index.as_deref(), &state.config)).ok()?;
        state
            .links
            .0
            .insert(target.into(), (crawled_at, links.clone()));
        Some(links)
    });
    if let Some(links) = links {
        response.headers_mut().append(LINK, links);
    }
}

fn links(target: &str, index: Option<&Index>, config: &Config) -> String {
    let files = [(WEBMCP, "webmcp"), (ARD, "ard"), (LLMS_TXT, "describedby")];
    let files = files.map(|(route, relation)| {
        format!(
            "<{}>; rel=\"{relation}\"",
            config.site.base_path.join(route)
        )
    });
    let markdown = SitePath::parse(target)
        .filter(|page| !config.site.exclude.covers(page.as_str()))
        .map(|page| {
            // Only an indexed page has a `.md` address. Any other gives Markdown at its own, if asked.
            let path = if index.is_some_and(|index| index.is_known_to_have(&page)) {
                markdown_path(&page)
            } else {
                page.to_string()
            };
            format!("<{path}>; rel=\"alternate\"; type=\"text/markdown\"")
        });
    files
        .into_iter()
        .chain(markdown)
        .collect::<Vec<_>>()
        .join(", ")
}
