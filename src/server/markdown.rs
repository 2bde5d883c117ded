//! A page as Markdown: by `Accept` for the caller alone, or at its `.md` address for anyone.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use http::header::{
    ACCEPT, ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_LANGUAGE, CONTENT_TYPE, IF_MODIFIED_SINCE,
    IF_NONE_MATCH, LINK, RANGE, RETRY_AFTER, SET_COOKIE, VARY, WWW_AUTHENTICATE,
    X_CONTENT_TYPE_OPTIONS,
};
use http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, Uri};

use super::{State, accept, calls, compress, pages, validators};
use crate::address::SitePath;
use crate::site::{FetchError, Fetched, Visitor, has_media_type, members};
use crate::tools::{ErrorCode, ToolError};

const MARKDOWN: &str = "text/markdown; charset=utf-8";
/// The site's headers that are as true of the Markdown as of the page.
const CARRIED_OVER: [HeaderName; 6] = [
    SET_COOKIE,
    VARY,
    CONTENT_LANGUAGE,
    WWW_AUTHENTICATE,
    RETRY_AFTER,
    HeaderName::from_static("x-robots-tag"),
];

pub(super) fn is_asked_for(request: &Request) -> bool {
    matches!(*request.method(), Method::GET | Method::HEAD)
        && accept::prefers_markdown(request.headers())
        && !request.uri().path().ends_with(".md")
}

/// Asks the site with the caller's own request, and converts the answer if it is a page.
pub(super) async fn negotiated(
    state: &Arc<State>,
    mut request: Request,
    visitor: &Visitor,
) -> Response {
    let path = request
        .uri()
        .path_and_query()
        .and_then(|path| SitePath::parse(path.as_str()));
    let exclude = &state.config.site.exclude;
    let Some(path) =
        path.filter(|path| !exclude.covers(path.as_str()) && !exclude.covers(request.uri().path()))
    else {
        if accept::takes_html(request.headers()) {
            return pages::serve(state, request, visitor).await;
        }
        let error = ToolError::new(ErrorCode::NotFound, "this path is not offered as Markdown");
        return ([(VARY, "accept")], uncached(calls::failure(&error))).into_response();
    };
    let _in_progress = match state.limiter.admit(state, visitor, request.headers()) {
        Ok(permit) => permit,
        Err(refused) => return refused.into_response(),
    };
    *request.method_mut() = Method::GET;
    let headers = request.headers_mut();
    let (has_credentials, takes_gzip) = (
        accept::has_credentials(headers),
        accept::takes_gzip(headers),
    );
    // A site that has Markdown of its own may answer with that.
    headers.insert(
        ACCEPT,
        HeaderValue::from_static("text/markdown, text/html;q=0.9, */*;q=0.8"),
    );
    headers.insert(
        ACCEPT_ENCODING,
        HeaderValue::from_static(if takes_gzip { "gzip" } else { "identity" }),
    );
    for name in [IF_NONE_MATCH, IF_MODIFIED_SINCE, RANGE] {
        headers.remove(name);
    }

    let mut response = state.toolbox.site().respond(request, visitor).await;
    let is_page = ["text/html", "application/xhtml+xml"]
        .iter()
        .any(|html| has_media_type(response.headers(), html));
    if !is_page || response.status().is_redirection() || response.status() == StatusCode::NO_CONTENT
    {
        return response;
    }
    let site_headers = response.headers_mut();
    let is_unstorable = has_credentials
        || site_headers.contains_key(SET_COOKIE)
        || site_headers
            .get_all(CACHE_CONTROL)
            .iter()
            .flat_map(members)
            .any(|rule| rule.eq_ignore_ascii_case(b"no-store"));
    let mut headers: HeaderMap = site_headers
        .iter()
        .filter(|(name, _)| CARRIED_OVER.contains(name))
        .map(|(n, v)| (n.clone(), v.clone()))
        .collect();
    compress::vary(&mut headers, "accept");
    let status = response.status();
    let document = match convert(state, response, path).await {
        Ok(document) => document,
        Err(error) => return (headers, uncached(calls::failure(&error))).into_response(),
    };
    headers.insert(
        CACHE_CONTROL,
        HeaderValue::from_static(if is_unstorable {
            "private, no-store"
        } else {
            "private"
        }),
    );
    headers.insert(CONTENT_TYPE, HeaderValue::from_static(MARKDOWN));
    headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    let response = (status, headers, Body::from(document)).into_response();
    compress::apply(response, takes_gzip && !has_credentials, &state.config)
}

async fn convert(state: &State, response: Response, path: SitePath) -> Result<String, ToolError> {
    let (toolbox, limit) = (state.toolbox.clone(), state.config.limits.page_bytes);
    let work = async move {
        let fetched = Fetched::read(response, limit).await.map_err(|error| {
            let remedy = if let FetchError::TooLarge(_) = error {
                "; ask for it as HTML"
            } else {
                ""
            };
            ToolError::new(
                ErrorCode::Unavailable,
                format!("cannot convert the page: {error}{remedy}"),
            )
        })?;
        Ok(toolbox.convert(fetched, &path).await?.to_document())
    };
    state.in_background(work).await
}

/// The Markdown of the indexed page that `uri` is the `.md` address of. Never made with credentials.
pub(super) async fn at_md_address(
    state: &Arc<State>,
    uri: &Uri,
    request: &HeaderMap,
    visitor: &Visitor,
) -> Option<Response> {
    let _in_progress = match state.limiter.admit(state, visitor, request) {
        Ok(permit) => permit,
        Err(refused) => return Some(refused.into_response()),
    };
    let (toolbox, address) = (
        state.toolbox.clone(),
        SitePath::parse(uri.path_and_query()?.as_str())?,
    );
    let find = async move { toolbox.read_behind(&address).await };
    let reading = match state.in_background(find).await? {
        Ok(reading) => reading,
        Err(error) => return Some(uncached(calls::failure(&error))),
    };
    let cache_control = match reading.fresh_for {
        Some(lifetime) => format!("public, max-age={}", lifetime.as_secs()),
        None => "private, no-store".into(),
    };
    let mut response = validators::revalidated(
        request,
        reading.page.to_document(),
        MARKDOWN,
        &cache_control,
    );
    // Search engines should rank the page, not its twin.
    if let Ok(link) = format!("<{}>; rel=\"canonical\"", reading.path).try_into() {
        response.headers_mut().insert(LINK, link);
    }
    response
        .headers_mut()
        .insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    Some(compress::apply(
        response,
        accept::takes_gzip(request),
        &state.config,
    ))
}

fn uncached(response: Response) -> Response {
    ([(CACHE_CONTROL, "no-store")], response).into_response()
}
