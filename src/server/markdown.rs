//! A page as Markdown: by `Accept` for the caller alone, or at its `.md` address for anyone.

use std::sync::Arc;

use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use http::header::{
    ACCEPT, ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_LANGUAGE, CONTENT_TYPE, IF_MODIFIED_SINCE,
    IF_NONE_MATCH, LINK, RANGE, RETRY_AFTER, SET_COOKIE, VARY, WWW_AUTHENTICATE,
};
use http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, Uri};

use super::document::Document;
use super::headers::{forbid_sniffing, uncached, vary};
use super::{State, accept, calls, compress, etag, pages, site_path};
use crate::address::SitePath;
use crate::page::Page;
use crate::publish::content_etag;
use crate::site::{FetchError, Visitor, is_html_or_xhtml};
use crate::tools::{Asker, ErrorCode, ToolError, Unread, forbids_storing};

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
    accept::is_read(request.method())
        && accept::prefers_markdown(request.headers())
        && !request.uri().path().ends_with(".md")
}

/// Asks the site with the caller's own request, and converts the answer if it is a page.
pub(super) async fn negotiated(
    state: &Arc<State>,
    mut request: Request,
    visitor: &Visitor,
) -> Response {
    let Some(path) = offered_path(request.uri(), state) else {
        if accept::takes_html(request.headers()) {
            return pages::serve(state, request, visitor).await;
        }
        let error = ToolError::new(ErrorCode::NotFound, "this path is not offered as Markdown");
        return ([(VARY, "accept")], uncached(calls::failure(&error))).into_response();
    };
    let _in_progress = match state
        .limiter
        .admit_to_site(state, visitor, request.headers())
    {
        Ok(permit) => permit,
        Err(refused) => return refused.into_response(),
    };
    let has_credentials = accept::has_credentials(request.headers());
    let takes_gzip = accept::takes_gzip(request.headers());
    ask_for_whole_page(&mut request, takes_gzip);

    let response = state.toolbox.site().respond(request, visitor).await;
    let status = response.status();
    let has_page = !status.is_redirection() && status != StatusCode::NO_CONTENT;
    if !has_page || !is_html_or_xhtml(response.headers()) {
        return response;
    }
    let cache_control = private_cache_control(response.headers(), has_credentials);
    let mut headers = carried_over(response.headers());
    vary(&mut headers, "accept");
    let asker = if has_credentials {
        Asker::WithCredentials
    } else {
        Asker::Anonymous
    };
    let document = match convert(state, response, path, asker).await {
        Ok(document) => document,
        Err(error) => return (headers, uncached(calls::failure(&error))).into_response(),
    };
    headers.insert(CACHE_CONTROL, HeaderValue::from_static(cache_control));
    headers.insert(CONTENT_TYPE, HeaderValue::from_static(MARKDOWN));
    forbid_sniffing(&mut headers);
    let response = (status, headers, document).into_response();
    // Do not compress a signed-in page: its size could give away a secret in it (BREACH).
    compress::apply(response, takes_gzip && !has_credentials, &state.config)
}

/// The page's path, unless the owner excludes it. Both the normal and the written form are checked,
/// so that no other spelling gets past `site.exclude`.
fn offered_path(uri: &Uri, state: &State) -> Option<SitePath> {
    let exclude = &state.config.site.exclude;
    site_path(uri).filter(|path| !exclude.covers(path.as_str()) && !exclude.covers(uri.path()))
}

/// Makes `request` a GET without conditions, since a 304 or a range would leave nothing to convert.
fn ask_for_whole_page(request: &mut Request, takes_gzip: bool) {
    *request.method_mut() = Method::GET;
    let headers = request.headers_mut();
    // Ask for Markdown first, in a coding that the caller takes: a site that has its own may answer
    // with that, which is passed on as it is.
    let formats = "text/markdown, text/html;q=0.9, */*;q=0.8";
    let coding = if takes_gzip { "gzip" } else { "identity" };
    headers.insert(ACCEPT, HeaderValue::from_static(formats));
    headers.insert(ACCEPT_ENCODING, HeaderValue::from_static(coding));
    for name in [IF_NONE_MATCH, IF_MODIFIED_SINCE, RANGE] {
        headers.remove(name);
    }
}

/// Always private: a shared cache that ignores `Vary` would give the Markdown to browsers.
fn private_cache_control(page: &HeaderMap, has_credentials: bool) -> &'static str {
    let is_personal = has_credentials || page.contains_key(SET_COOKIE);
    if is_personal || forbids_storing(page) {
        "private, no-store"
    } else {
        "private"
    }
}

fn carried_over(page: &HeaderMap) -> HeaderMap {
    page.iter()
        .filter(|(name, _)| CARRIED_OVER.contains(name))
        .map(|(name, value)| (name.clone(), value.clone()))
        .collect()
}

async fn convert(
    state: &State,
    response: Response,
    path: SitePath,
    asker: Asker,
) -> Result<Document, ToolError> {
    let toolbox = state.toolbox.clone();
    let work = async move {
        let (fetched, mut share) = toolbox.download(response).await.map_err(unreadable)?;
        let page = toolbox.convert(fetched, &mut share, &path, asker).await?;
        Ok(Document::new(Arc::new(page), share))
    };
    state.in_background(work).await
}

fn unreadable(error: Unread) -> ToolError {
    let remedy = match error {
        Unread::Site(FetchError::TooLarge(_)) => "; ask for it as HTML",
        Unread::Site(FetchError::Unreachable(_)) | Unread::NoRoom => "",
    };
    let message = format!("cannot convert the page: {error}{remedy}");
    ToolError::new(ErrorCode::Unavailable, message)
}

/// The Markdown of the indexed page that `uri` is the `.md` address of. It is never made with the
/// caller's credentials, because shared caches may keep it.
pub(super) async fn at_md_address(
    state: &Arc<State>,
    uri: &Uri,
    request: &HeaderMap,
    visitor: &Visitor,
) -> Option<Response> {
    let _in_progress = match state.limiter.admit_to_site(state, visitor, request) {
        Ok(permit) => permit,
        Err(refused) => return Some(refused.into_response()),
    };
    let address = site_path(uri)?;
    let toolbox = state.toolbox.clone();
    let find = async move { toolbox.read_behind(&address).await };
    let reading = match state.in_background(find).await? {
        Ok(reading) => reading,
        Err(error) => return Some(uncached(calls::failure(&error))),
    };
    let tag_of = |page: &Page| content_etag(page.to_document().as_bytes());
    let tag = match state.toolbox.with_page(&reading, tag_of).await {
        Ok(tag) => tag,
        Err(error) => return Some(uncached(calls::failure(&error))),
    };
    let cache_control = match reading.fresh_for {
        Some(lifetime) => lifetime.to_cache_control(),
        None => "private, no-store".into(),
    };
    let document = Document::new(reading.page.clone(), reading.clone());
    let mut response = etag::tagged(request, &tag, document, MARKDOWN, &cache_control);
    // Name the page as canonical, so that search engines rank it and not its Markdown.
    if let Ok(link) = format!("<{}>; rel=\"canonical\"", reading.path).try_into() {
        response.headers_mut().insert(LINK, link);
    }
    forbid_sniffing(response.headers_mut());
    let takes_gzip = accept::takes_gzip(request);
    Some(compress::apply(response, takes_gzip, &state.config))
}
