//! Under `dev`, showing at our address a site that knows only its own.
//!
//! Such a site writes its own address into links, forms and data, which would lead the lab's frame
//! past us. So ours takes its place on the way to the browser, and the reverse on the way back.

mod policy;
mod replace;

use axum::body::{Body, to_bytes};
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use http::header::{
    ACCEPT, ACCEPT_RANGES, CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_ENCODING, CONTENT_LENGTH,
    HeaderName, LOCATION, REFRESH,
};
use http::{HeaderMap, HeaderValue, StatusCode};
use http_body::Body as _;
use url::{Position, Url};

use super::{Origin, OriginError, www_twin};
use crate::config::Config;
use crate::site::{Visitor, decompress, has_media_type, has_member, media_type};
use replace::Replacements;

/// A larger request is an upload, and passes as it is.
const LARGEST_CHANGED_REQUEST: usize = 1 << 20;
const FORM_TYPES: [&str; 2] = ["application/x-www-form-urlencoded", "multipart/form-data"];
const SERVICE_WORKER: HeaderName = HeaderName::from_static("service-worker");

pub(in crate::site) struct Mirror {
    /// The hosts, each with any port, by which the site's pages may name it. The origin's is first.
    pub(in crate::site) hosts: Vec<String>,
}

impl Mirror {
    pub(super) fn new(origin: &Url, config: &Config) -> Self {
        let twin = www_twin(origin);
        let addresses = [Some(origin), twin.as_ref(), config.site.public_url.as_ref()];
        let hosts = addresses
            .into_iter()
            .flatten()
            .map(|url| url[Position::BeforeHost..Position::AfterPort].to_owned());
        Self {
            hosts: hosts.collect(),
        }
    }

    pub(in crate::site) async fn forward(
        &self,
        origin: &Origin,
        request: Request,
        visitor: &Visitor,
    ) -> Response {
        // Refuse a service worker: it could answer in the lab's place, and would stay at our
        // address for whichever site is tried next.
        if request.headers().contains_key(SERVICE_WORKER) {
            return StatusCode::NOT_FOUND.into_response();
        }
        // Markdown is made from the page as it is, so that its links to the site become paths.
        let is_for_markdown = has_member(request.headers(), ACCEPT, "text/markdown");
        let back = Replacements::to_site(visitor.host(), origin.url());
        let Ok(request) = with_sites_address(request, &back).await else {
            return OriginError::Abandoned.into_response();
        };

        let mut response = origin.forward(request, visitor).await;
        self.redirect_to_us(response.headers_mut(), origin.url(), visitor);
        policy::adapt(response.headers_mut(), origin.url());
        forbid_reuse(&mut response);
        if is_for_markdown || !may_be_changed(&response) {
            return response;
        }
        let (mut parts, body) = decompress(response).into_parts();
        if parts.headers.contains_key(CONTENT_ENCODING) {
            return Response::from_parts(parts, body);
        }
        parts.headers.remove(CONTENT_LENGTH);
        parts.headers.remove(ACCEPT_RANGES);
        let replacements = Replacements::to_us(&self.hosts, visitor.host());
        Response::from_parts(parts, replacements.in_body(body))
    }

    /// Takes care of what [`super::relocate`] leaves: a site behind a balancer that ends TLS often
    /// redirects to its own `http://` address.
    fn redirect_to_us(&self, headers: &mut HeaderMap, origin: &Url, visitor: &Visitor) {
        if origin.scheme() != "https" {
            return;
        }
        let plain = format!("http://{}/", self.hosts[0]);
        let ours = format!("{}/", visitor.origin());
        for name in [LOCATION, REFRESH] {
            // Look only before any query, where such an address is a value for another site.
            if let Some(value) = headers.get_mut(name)
                && let Ok(text) = value.to_str()
                && let Some((before, rest)) = text.split_once(&plain)
                && !before.contains('/')
                && let Ok(changed) = format!("{before}{ours}{rest}").try_into()
            {
                *value = changed;
            }
        }
    }
}

/// Gives the site its own address back, as in a field that says where to go after signing in. It
/// would else refuse ours, or store it.
async fn with_sites_address(request: Request, back: &Replacements) -> Result<Request, axum::Error> {
    let (mut parts, body) = request.into_parts();
    if let Some(query) = parts.uri.query() {
        let query = back.in_text(query.as_bytes());
        if let Ok(uri) = [parts.uri.path().as_bytes(), b"?", &query]
            .concat()
            .try_into()
        {
            parts.uri = uri;
        }
    }
    let is_form = (FORM_TYPES.iter()).any(|form| has_media_type(&parts.headers, form));
    let length = body.size_hint().exact();
    let is_small = length.is_some_and(|length| length <= LARGEST_CHANGED_REQUEST as u64);
    let is_plain = !parts.headers.contains_key(CONTENT_ENCODING);
    if !(is_small && is_plain && (is_form || is_json(&parts.headers))) {
        return Ok(Request::from_parts(parts, body));
    }
    let text = back.in_text(&to_bytes(body, LARGEST_CHANGED_REQUEST).await?);
    parts.headers.insert(CONTENT_LENGTH, text.len().into());
    Ok(Request::from_parts(parts, Body::from(text)))
}

/// Only pages and data are changed. A script or a style sheet may be checked against a hash in the
/// page, and so may a script inside the page against one in its policy.
fn may_be_changed(response: &Response) -> bool {
    let headers = response.headers();
    let is_page = has_media_type(headers, "text/html") && !policy::has_hashes(headers);
    let is_download = headers
        .get(CONTENT_DISPOSITION)
        .is_some_and(|disposition| !disposition.as_bytes().starts_with(b"inline"));
    let is_whole = response.status() != StatusCode::PARTIAL_CONTENT;
    (is_page || is_json(headers)) && is_whole && !is_download
}

fn is_json(headers: &HeaderMap) -> bool {
    media_type(headers).is_some_and(|written| written.trim_ascii().ends_with(b"json"))
}

/// Makes the browser ask again for a page or a redirect: tomorrow another site is at our address.
fn forbid_reuse(response: &mut Response) {
    let leads_to_page =
        response.status().is_redirection() || has_media_type(response.headers(), "text/html");
    let headers = response.headers_mut();
    if leads_to_page && !has_member(headers, CACHE_CONTROL, "no-store") {
        headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    }
}
