//! Relaying a visitor's request to the origin, and its answer back.

use std::fmt::Write as _;

use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use bytes::BytesMut;
use http::header::{
    CONNECTION, CONTENT_LENGTH, COOKIE, HOST, ORIGIN, REFERER, TE, TRANSFER_ENCODING, UPGRADE,
};
use http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, Uri, Version};
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;

use super::Visitor;
use super::origin::{Origin, OriginError};
use super::relocate::Relocation;
use super::visitor::{X_FORWARDED_FOR, X_FORWARDED_HOST, X_FORWARDED_PROTO};

impl Origin {
    pub(super) async fn forward(&self, mut request: Request, visitor: &Visitor) -> Response {
        if request.method() == Method::CONNECT {
            return StatusCode::METHOD_NOT_ALLOWED.into_response();
        }
        let visitor_side = request.extensions_mut().remove::<OnUpgrade>();
        // A tunnel that spoke HTTP/2 would carry requests past every check made here or in front of us.
        let upgrade = request
            .headers()
            .get(UPGRADE)
            .filter(|to| visitor_side.is_some() && !is_h2c(to))
            .cloned();
        if request.version() == Version::HTTP_2 {
            join_cookies(request.headers_mut());
            if !http_body::Body::is_end_stream(request.body())
                && !request.headers().contains_key(CONTENT_LENGTH)
            {
                request
                    .headers_mut()
                    .insert(TRANSFER_ENCODING, HeaderValue::from_static("chunked"));
            }
        }
        let headers = request.headers_mut();
        let accepts_trailers = headers
            .get_all(TE)
            .iter()
            .flat_map(members)
            .any(|t| t.eq_ignore_ascii_case(b"trailers"));
        remove_headers(headers, |name| {
            is_hop_by_hop(name) || (!visitor.is_proxied && is_proxy_claim(name))
        });
        if accepts_trailers {
            headers.insert(TE, HeaderValue::from_static("trailers"));
            headers.insert(CONNECTION, HeaderValue::from_static("te"));
        }
        let asked_to_upgrade = upgrade.is_some();
        set_upgrade(headers, upgrade);
        let told_secure = self.describe_visitor(headers, visitor);

        // Only the path and query go on, or a request could pick another of the origin's hosts.
        let uri = request
            .uri()
            .path_and_query()
            .cloned()
            .map(Uri::from)
            .unwrap_or_default();
        (*request.uri_mut(), *request.version_mut()) = (uri.clone(), Version::HTTP_11);
        let mut response = match self.for_visitors.send(request).await {
            Ok(response) => response,
            Err(error @ (OriginError::Abandoned | OriginError::Stalled)) => {
                return error.into_response();
            }
            Err(error) => {
                tracing::warn!(path = uri.path(), "the origin failed: {error}");
                return error.into_response();
            }
        };
        let mut upgraded = None;
        if response.status() == StatusCode::SWITCHING_PROTOCOLS {
            let Some(visitor_side) = visitor_side.filter(|_| asked_to_upgrade) else {
                return StatusCode::BAD_GATEWAY.into_response();
            };
            upgraded = response.headers().get(UPGRADE).cloned();
            tokio::spawn(tunnel(visitor_side, hyper::upgrade::on(&mut response)));
        }
        *response.version_mut() = Version::HTTP_11;
        let headers = response.headers_mut();
        if headers.remove(TRANSFER_ENCODING).is_some() {
            headers.remove(CONTENT_LENGTH);
        }
        remove_headers(headers, is_hop_by_hop);
        set_upgrade(headers, upgraded);
        Relocation {
            origin: self.url(),
            visitor,
            told_secure,
        }
        .apply(headers);
        response
    }

    /// Sets `Host` and `X-Forwarded-*`, and returns whether the origin is told that the visit is secure.
    fn describe_visitor(&self, headers: &mut HeaderMap, visitor: &Visitor) -> bool {
        // A listed proxy's own list passes as it is, since a site that counts hops would take that proxy for the visitor.
        if let Some(peer) = visitor
            .peer
            .filter(|_| !headers.contains_key(X_FORWARDED_FOR))
        {
            let mut address = BytesMut::with_capacity(16);
            if write!(address, "{peer}").is_ok()
                && let Ok(address) = HeaderValue::from_maybe_shared(address.freeze())
            {
                headers.insert(X_FORWARDED_FOR, address);
            }
        }
        headers.insert(X_FORWARDED_HOST, visitor.host.clone());
        // An HTTPS origin that is told "http" redirects to itself for ever.
        let is_secure =
            visitor.is_secure || (!self.forwards_host() && self.url().scheme() == "https");
        let scheme = if is_secure { "https" } else { "http" };
        headers.insert(X_FORWARDED_PROTO, HeaderValue::from_static(scheme));
        if self.forwards_host() {
            headers.insert(HOST, visitor.host.clone());
            return is_secure;
        }

        // Checks against forged requests compare these with `Host`, so they must change with it.
        headers.insert(HOST, self.host.clone());
        let public = visitor.origin();
        for name in [ORIGIN, REFERER] {
            let rest = headers
                .get(&name)
                .and_then(|value| value.to_str().ok()?.strip_prefix(&public));
            if let Some(rest) = rest.filter(|rest| rest.is_empty() || rest.starts_with('/'))
                && let Ok(own) = format!(
                    "{scheme}://{}{rest}",
                    self.host.to_str().unwrap_or_default()
                )
                .parse()
            {
                if name == ORIGIN {
                    headers.remove(X_FORWARDED_HOST);
                }
                headers.insert(name, own);
            }
        }
        is_secure
    }
}

/// `Transfer-Encoding` is left to hyper, which frames a request's body by it.
fn is_hop_by_hop(name: &str) -> bool {
    matches!(
        name,
        "connection" | "keep-alive" | "proxy-connection" | "proxy-authorization" | "te" | "upgrade"
    )
}

/// What a proxy says about its client. CGI-style servers read `_` as `-`.
fn is_proxy_claim(name: &str) -> bool {
    matches!(name, "forwarded" | "x-real-ip" | "x_real_ip")
        || name.starts_with('x') && name.get(2..11) == Some("forwarded")
}

fn is_h2c(protocols: &HeaderValue) -> bool {
    members(protocols).any(|protocol| protocol.eq_ignore_ascii_case(b"h2c"))
}

/// The members of a comma-separated header.
pub(crate) fn members(list: &HeaderValue) -> impl Iterator<Item = &[u8]> {
    list.as_bytes()
        .split(|byte| *byte == b',')
        .map(<[u8]>::trim_ascii)
}

/// Removes the `unwanted` headers and those that `Connection` names, in one pass over the few that are there.
fn remove_headers(headers: &mut HeaderMap, unwanted: impl Fn(&str) -> bool) {
    let mut names = Vec::new();
    for (name, value) in headers.iter().filter(|(name, _)| unwanted(name.as_str())) {
        names.push(name.clone());
        if name == CONNECTION {
            let listed = members(value).filter(|token| !token.eq_ignore_ascii_case(b"keep-alive"));
            names.extend(listed.filter_map(|token| HeaderName::from_bytes(token).ok()));
        }
    }
    for name in names {
        headers.remove(name);
    }
}

fn set_upgrade(headers: &mut HeaderMap, protocol: Option<HeaderValue>) {
    if let Some(protocol) = protocol {
        headers.insert(UPGRADE, protocol);
        headers.insert(CONNECTION, HeaderValue::from_static("upgrade"));
    }
}

/// HTTP/2 may send each cookie on a line of its own, which HTTP/1.1 forbids.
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

async fn tunnel(visitor: OnUpgrade, origin: OnUpgrade) {
    let Ok((visitor, origin)) = tokio::try_join!(visitor, origin) else {
        return;
    };
    if let Err(error) =
        tokio::io::copy_bidirectional(&mut TokioIo::new(visitor), &mut TokioIo::new(origin)).await
    {
        tracing::debug!("an upgraded connection broke off: {error}");
    }
}
