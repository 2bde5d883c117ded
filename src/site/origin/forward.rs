//! Relaying a visitor's request to the origin, and its answer back.

use std::fmt::Write as _;
use std::net::IpAddr;

use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use bytes::BytesMut;
use http::header::{
    CONNECTION, CONTENT_LENGTH, COOKIE, HOST, ORIGIN, REFERER, TE, TRANSFER_ENCODING, UPGRADE,
};
use http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, Uri, Version};
use http_body::Body as _;
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;

use super::relocate::Relocation;
use super::upstream::Place;
use super::{Origin, OriginError};
use crate::site::visitor::{X_FORWARDED_FOR, X_FORWARDED_HOST, X_FORWARDED_PROTO};
use crate::site::{Visitor, has_member, members};

impl Origin {
    pub(in crate::site) async fn forward(
        &self,
        mut request: Request,
        visitor: &Visitor,
    ) -> Response {
        // Refuse CONNECT: it would open a tunnel to wherever the origin can reach.
        if request.method() == Method::CONNECT {
            return StatusCode::METHOD_NOT_ALLOWED.into_response();
        }
        let (visitor_side, protocols) = take_upgrade(&mut request).unzip();
        if request.version() == Version::HTTP_2 {
            adapt_to_http1(&mut request);
        }
        let headers = request.headers_mut();
        clean_request_headers(headers, visitor);
        set_upgrade(headers, protocols);
        let told_secure = self.describe_visitor(headers, visitor);

        // Pass on only the path and query, or a request could pick another of the origin's hosts.
        let target = request.uri().path_and_query().cloned();
        let uri = target.map(Uri::from).unwrap_or_default();
        *request.uri_mut() = uri.clone();
        *request.version_mut() = Version::HTTP_11;
        let mut response = match self.for_visitors.send(request).await {
            Ok(response) => response,
            // These are the visitor's doing, and not worth a warning.
            Err(error @ (OriginError::Abandoned | OriginError::Stalled)) => {
                return error.into_response();
            }
            Err(error) => {
                tracing::warn!(path = uri.path(), "the origin failed: {error}");
                return error.into_response();
            }
        };

        let mut agreed_protocol = None;
        if response.status() == StatusCode::SWITCHING_PROTOCOLS {
            // Open no tunnel that we did not ask for: it would get round `take_upgrade`.
            let Some(visitor_side) = visitor_side else {
                return StatusCode::BAD_GATEWAY.into_response();
            };
            agreed_protocol = response.headers().get(UPGRADE).cloned();
            let place = response.extensions_mut().remove::<Place>();
            tokio::spawn(tunnel(
                visitor_side,
                hyper::upgrade::on(&mut response),
                place,
            ));
        }
        *response.version_mut() = Version::HTTP_11;
        let headers = response.headers_mut();
        clean_response_headers(headers);
        set_upgrade(headers, agreed_protocol);
        let relocation = Relocation {
            origin: self.url(),
            visitor,
            told_secure,
        };
        relocation.apply(headers);
        response
    }

    /// Sets `Host` and `X-Forwarded-*`, and returns whether the origin is told that the visit is
    /// secure.
    fn describe_visitor(&self, headers: &mut HeaderMap, visitor: &Visitor) -> bool {
        // A list that is still here is a listed proxy's. Add nothing to it: a site that counts hops
        // would take that proxy for the visitor.
        if !headers.contains_key(X_FORWARDED_FOR)
            && let Some(address) = visitor.peer.and_then(address_header)
        {
            headers.insert(X_FORWARDED_FOR, address);
        }
        headers.insert(X_FORWARDED_HOST, visitor.host.clone());
        // Say "https" to an HTTPS origin that is asked under its own name: told "http", it would
        // redirect to itself for ever.
        let is_secure =
            visitor.is_secure || (!self.forwards_host() && self.url().scheme() == "https");
        let scheme = if is_secure { "https" } else { "http" };
        headers.insert(X_FORWARDED_PROTO, HeaderValue::from_static(scheme));
        if self.forwards_host() {
            headers.insert(HOST, visitor.host.clone());
        } else {
            self.use_own_host(headers, scheme, visitor);
        }
        // Tell a mirrored site nothing of us. It might build links from our host, which its cache
        // would give to real visitors, or trust a request that seems to come from its own machine.
        if self.mirror.is_some() {
            headers.remove(X_FORWARDED_HOST);
            headers.remove(X_FORWARDED_FOR);
        }
        is_secure
    }

    /// Puts the origin's own host in `Host`, and in an `Origin` or `Referer` that names the public
    /// one. The site's check against forged requests compares them, and would refuse its own forms.
    fn use_own_host(&self, headers: &mut HeaderMap, scheme: &str, visitor: &Visitor) {
        headers.insert(HOST, self.host.clone());
        let public = visitor.origin();
        let on_own_host = |address: &HeaderValue| -> Option<HeaderValue> {
            let path = address.to_str().ok()?.strip_prefix(&public)?;
            // Leave a longer host alone: `jobs.example.other.example` is another site.
            if !path.is_empty() && !path.starts_with('/') {
                return None;
            }
            let host = self.host.to_str().unwrap_or_default();
            format!("{scheme}://{host}{path}").parse().ok()
        };
        if let Some(origin) = headers.get(ORIGIN).and_then(on_own_host) {
            // Some frameworks compare `Origin` with this header in preference to `Host`.
            headers.remove(X_FORWARDED_HOST);
            headers.insert(ORIGIN, origin);
        }
        if let Some(referer) = headers.get(REFERER).and_then(on_own_host) {
            headers.insert(REFERER, referer);
        }
    }
}

/// The visitor's side of a tunnel and the protocols asked for, if the request may be upgraded.
fn take_upgrade(request: &mut Request) -> Option<(OnUpgrade, HeaderValue)> {
    let visitor_side = request.extensions_mut().remove::<OnUpgrade>()?;
    let protocols = request.headers().get(UPGRADE)?;
    // Ignore an upgrade to HTTP/2: its tunnel would carry requests past every check that is made
    // here or in front of us.
    if members(protocols).any(|protocol| protocol.eq_ignore_ascii_case(b"h2c")) {
        return None;
    }
    Some((visitor_side, protocols.clone()))
}

fn adapt_to_http1(request: &mut Request) {
    join_cookies(request.headers_mut());
    // Send a body of unknown length in chunks: HTTP/1.1 has no other way to mark its end.
    if !request.body().is_end_stream() && !request.headers().contains_key(CONTENT_LENGTH) {
        request
            .headers_mut()
            .insert(TRANSFER_ENCODING, HeaderValue::from_static("chunked"));
    }
}

fn clean_request_headers(headers: &mut HeaderMap, visitor: &Visitor) {
    let accepts_trailers = has_member(headers, TE, "trailers");
    // Drop a proxy's claims unless a listed proxy made them, or any visitor could pose as another
    // address to the site.
    remove_headers(headers, |name| {
        is_hop_by_hop(name) || (!visitor.is_proxied && is_proxy_claim(name))
    });
    if accepts_trailers {
        headers.insert(TE, HeaderValue::from_static("trailers"));
        headers.insert(CONNECTION, HeaderValue::from_static("te"));
    }
}

fn clean_response_headers(headers: &mut HeaderMap) {
    // Drop a length that came beside chunks: it may be wrong, and the visitor would then take the
    // rest of the body for the next response.
    if headers.remove(TRANSFER_ENCODING).is_some() {
        headers.remove(CONTENT_LENGTH);
    }
    remove_headers(headers, is_hop_by_hop);
}

/// `Transfer-Encoding` is left to hyper, which frames a request's body by it.
fn is_hop_by_hop(name: &str) -> bool {
    matches!(
        name,
        "connection" | "keep-alive" | "proxy-connection" | "proxy-authorization" | "te" | "upgrade"
    )
}

/// Whether the header is one in which a proxy describes its client. Any character may follow the
/// `x`, because CGI-style servers read `x_forwarded_for` as `x-forwarded-for`.
fn is_proxy_claim(name: &str) -> bool {
    let is_x_forwarded = name.starts_with('x')
        && name
            .get(2..)
            .is_some_and(|rest| rest.starts_with("forwarded"));
    is_x_forwarded || matches!(name, "forwarded" | "x-real-ip" | "x_real_ip")
}

/// Removes the `unwanted` headers and those that `Connection` names. One pass over the few that are
/// there costs less than looking up each name.
fn remove_headers(headers: &mut HeaderMap, unwanted: impl Fn(&str) -> bool) {
    let mut names = Vec::new();
    for (name, value) in headers.iter().filter(|(name, _)| unwanted(name.as_str())) {
        names.push(name.clone());
        if name == CONNECTION {
            // Skip the usual `keep-alive`: it goes anyway, and parsing its name would allocate.
            let listed = members(value).filter(|name| !name.eq_ignore_ascii_case(b"keep-alive"));
            names.extend(listed.filter_map(|name| HeaderName::from_bytes(name).ok()));
        }
    }
    for name in names {
        headers.remove(name);
    }
}

fn address_header(address: IpAddr) -> Option<HeaderValue> {
    let mut text = BytesMut::with_capacity("255.255.255.255".len());
    write!(text, "{address}").ok()?;
    HeaderValue::from_maybe_shared(text.freeze()).ok()
}

fn set_upgrade(headers: &mut HeaderMap, protocol: Option<HeaderValue>) {
    if let Some(protocol) = protocol {
        headers.insert(UPGRADE, protocol);
        headers.insert(CONNECTION, HeaderValue::from_static("upgrade"));
    }
}

/// Puts all cookies on one line. HTTP/2 may send a line for each, which HTTP/1.1 forbids.
fn join_cookies(headers: &mut HeaderMap) {
    let mut joined = BytesMut::new();
    for cookie in headers.get_all(COOKIE) {
        if !joined.is_empty() {
            joined.extend_from_slice(b"; ");
        }
        joined.extend_from_slice(cookie.as_bytes());
    }
    if !joined.is_empty()
        && let Ok(joined) = HeaderValue::from_maybe_shared(joined.freeze())
    {
        headers.insert(COOKIE, joined);
    }
}

async fn tunnel(visitor: OnUpgrade, origin: OnUpgrade, _place: Option<Place>) {
    let Ok((visitor, origin)) = tokio::try_join!(visitor, origin) else {
        return;
    };
    if let Err(error) =
        tokio::io::copy_bidirectional(&mut TokioIo::new(visitor), &mut TokioIo::new(origin)).await
    {
        tracing::debug!("an upgraded connection broke off: {error}");
    }
}
