//! Deciding whether a response gets the script tag, and giving it one.

use std::sync::Arc;

use axum::body::Body;
use axum::response::Response;
use http::header::{CONTENT_DISPOSITION, CONTENT_ENCODING, ETAG};
use http::{HeaderMap, HeaderValue, StatusCode};
use http_body_util::BodyExt;

use super::accept::Purpose;
use super::amendments::Amendments;
use super::body::PageBody;
use super::headers::{known_length, vary};
use super::validators::Conditions;
use super::warnings::Warning;
use super::{State, decode};
use crate::publish::{Injector, Outcome, Tag};
use crate::site::{Visitor, has_media_type};

/// One request for what may be a page.
pub(super) struct PageRequest<'a> {
    pub(super) state: &'a Arc<State>,
    pub(super) visitor: &'a Visitor,
    pub(super) path: &'a str,
    pub(super) purpose: Purpose,
    pub(super) is_head: bool,
    pub(super) conditions: Conditions,
}

impl PageRequest<'_> {
    /// The site's `response`, with the script tag if it is a page that can take one.
    pub(super) async fn inject(&self, mut response: Response) -> Response {
        if response.status() == StatusCode::NOT_MODIFIED
            && let Conditions::Translated { tag, has_script } = &self.conditions
        {
            self.amend_not_modified(response.headers_mut(), tag, *has_script);
            return response;
        }
        if !has_media_type(response.headers(), "text/html") {
            return self.conditions.settle(response);
        }
        // The same address gives Markdown to those who ask for it, so caches must keep both apart.
        vary(response.headers_mut(), "accept");
        if !is_whole_page(response.status()) || is_download(response.headers()) {
            return self.conditions.settle(response);
        }
        let mut tag = self.script_tag();
        let amendments = match Amendments::plan(response.headers(), &mut tag) {
            Ok(amendments) => amendments,
            Err(reason) => return self.leave_blocked(response, Warning::Forbidden(reason)),
        };
        let (mut parts, body) = decode::page(response).into_parts();
        // Leave what is still compressed: a tag among those bytes would ruin the page.
        if parts.headers.contains_key(CONTENT_ENCODING) {
            return self.leave_blocked(Response::from_parts(parts, body), Warning::UnknownCoding);
        }
        if self.is_head {
            amendments.apply(&mut parts.headers, self.state, self.path);
            // Hide the empty body's size: it would be announced as the page's length.
            return Response::from_parts(parts, Body::from_stream(body.into_data_stream()));
        }

        let limit = self.state.config.limits.inject_bytes;
        let length = known_length(&parts.headers, &body);
        let injector = Injector::new(tag, limit, self.purpose == Purpose::Script);
        let mut body = PageBody::new(self.watch_links(body), injector, length);
        let outcome = body.read_head(limit).await;
        let mut response = Response::from_parts(parts, Body::new(body));
        match outcome {
            // A slow page is taken to get the tag, since its headers cannot wait any longer.
            None | Some(Outcome::Injected(_)) => {
                amendments.apply(response.headers_mut(), self.state, self.path);
                self.count("injected");
                response
            }
            Some(Outcome::NotNeeded) => {
                self.count("not_needed");
                self.conditions.settle(response)
            }
            Some(Outcome::TooFar) => self.leave_blocked(response, Warning::TooFar),
            Some(Outcome::Forbidden(reason)) => {
                self.leave_blocked(response, Warning::Forbidden(reason))
            }
        }
    }

    fn script_tag(&self) -> Tag {
        let script = self.state.script.clone();
        let mut tag = Tag::new(script, self.visitor.scheme(), self.visitor.hosts());
        if self.state.is_dev() {
            tag.outrun_other_servers();
        }
        tag
    }

    /// Gives a 304 the same changes as the page. Its headers replace those of the cached copy, so
    /// the site's own policy would lock the script out again.
    fn amend_not_modified(&self, headers: &mut HeaderMap, etag: &HeaderValue, has_script: bool) {
        if has_script {
            if let Ok(amendments) = Amendments::plan(headers, &mut self.script_tag()) {
                amendments.apply(headers, self.state, self.path);
            }
            vary(headers, "accept");
        }
        vary(headers, "accept-encoding");
        headers.insert(ETAG, etag.clone());
    }

    /// Passes on a page that cannot take the tag, and tells the owner why.
    fn leave_blocked(&self, response: Response, warning: Warning) -> Response {
        self.state.warnings.once(warning, self.path);
        self.count("blocked");
        self.conditions.settle(response)
    }

    fn count(&self, outcome: &'static str) {
        if let Some(metrics) = &self.state.options.metrics {
            metrics.record_page(outcome);
        }
    }

    /// Links in the body stay as they are, but the owner hears of those that lead past us.
    fn watch_links(&self, body: Body) -> Body {
        let Some(origin_host) = self.state.toolbox.site().origin_host() else {
            return body;
        };
        if origin_host == self.visitor.host() || !self.state.warnings.takes_sample() {
            return body;
        }
        let state = self.state.clone();
        let path = self.path.to_owned();
        let address = format!("//{origin_host}");
        Body::new(body.inspect_frame(move |frame| {
            if frame
                .data_ref()
                .is_some_and(|html| links_to(html, &address))
            {
                state.warnings.once(Warning::LinksToOrigin, &path);
            }
        }))
    }
}

/// Whether `html` holds `address`, and not just as the start of a longer host or port.
fn links_to(html: &[u8], address: &str) -> bool {
    memchr::memmem::find_iter(html, address).any(|start| {
        let next = html.get(start + address.len());
        next.is_some_and(|next| b"/\"'?#".contains(next))
    })
}

/// Whether a browser shows the body of a response with this status, and has all of it.
fn is_whole_page(status: StatusCode) -> bool {
    match status {
        StatusCode::NO_CONTENT | StatusCode::RESET_CONTENT | StatusCode::PARTIAL_CONTENT => false,
        StatusCode::MULTIPLE_CHOICES => true,
        _ => !status.is_informational() && !status.is_redirection(),
    }
}

/// A file that the visitor saves must be the site's own, byte for byte.
fn is_download(headers: &HeaderMap) -> bool {
    const ATTACHMENT: &[u8] = b"attachment";
    headers
        .get(CONTENT_DISPOSITION)
        .and_then(|disposition| disposition.as_bytes().get(..ATTACHMENT.len()))
        .is_some_and(|start| start.eq_ignore_ascii_case(ATTACHMENT))
}
