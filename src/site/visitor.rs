//! Who is asking, and at which address they reached the site.

use std::net::{IpAddr, SocketAddr};

use http::header::{FORWARDED, HOST};
use http::{HeaderMap, HeaderName, HeaderValue, Request};
use url::{Position, Url};

use super::members;
use crate::config::Config;

pub(crate) const X_FORWARDED_FOR: HeaderName = HeaderName::from_static("x-forwarded-for");
pub(super) const X_FORWARDED_HOST: HeaderName = HeaderName::from_static("x-forwarded-host");
pub(crate) const X_FORWARDED_PROTO: HeaderName = HeaderName::from_static("x-forwarded-proto");

#[derive(Debug, Clone)]
pub(crate) struct Visitor {
    /// The other end of the connection, when there is one.
    pub(super) peer: Option<IpAddr>,
    /// The peer is a listed proxy, so its `X-Forwarded-*` headers are believed.
    #[cfg(feature = "cli")]
    pub(super) is_proxied: bool,
    pub(super) is_secure: bool,
    pub(super) host: HeaderValue,
    /// What the request named, where `public_url` overruled it.
    named_host: Option<HeaderValue>,
}

impl Visitor {
    pub(crate) fn of<B>(
        request: &Request<B>,
        peer: Option<IpAddr>,
        public_url: Option<&Url>,
        config: &Config,
    ) -> Self {
        let peer = peer.map(|address| address.to_canonical());
        let is_proxied = peer.is_some_and(|peer| is_trusted(peer, config));
        let forwarded = |name| {
            // Believe only a listed proxy: any client can send these headers.
            if !is_proxied {
                return None;
            }
            members(request.headers().get(name)?).next()
        };
        let requested = requested_host(request, forwarded(X_FORWARDED_HOST));
        let is_secure = match forwarded(X_FORWARDED_PROTO) {
            Some(scheme) => scheme.eq_ignore_ascii_case(b"https"),
            None => public_url.is_some_and(|url| url.scheme() == "https"),
        };
        let (host, named_host) = match public_url.map(host_header) {
            Some(public) => {
                let other = requested.filter(|requested| *requested != public);
                (public, other)
            }
            None => (
                requested.unwrap_or(HeaderValue::from_static("localhost")),
                None,
            ),
        };
        Self {
            peer,
            #[cfg(feature = "cli")]
            is_proxied,
            is_secure,
            host,
            named_host,
        }
    }

    pub(crate) fn scheme(&self) -> &'static str {
        if self.is_secure { "https" } else { "http" }
    }

    /// The host and any port.
    pub(crate) fn host(&self) -> &str {
        self.host.to_str().unwrap_or_default()
    }

    /// The hosts that may be in the browser's address bar: the public one, and any other that the
    /// request named.
    pub(crate) fn hosts(&self) -> impl Iterator<Item = &str> {
        let named = self.named_host.as_ref().and_then(|host| host.to_str().ok());
        std::iter::once(self.host()).chain(named)
    }

    /// The site's address as the visitor sees it, such as `https://jobs.example`.
    pub(crate) fn origin(&self) -> String {
        format!("{}://{}", self.scheme(), self.host())
    }

    /// The nearest address that is not a listed proxy. `X-Forwarded-For` is read no further back,
    /// because the client can invent the rest, and would get a new rate limit with each call.
    pub(crate) fn address(&self, headers: &HeaderMap, config: &Config) -> Option<IpAddr> {
        let mut nearest = self.peer?;
        let lines = headers.get_all(X_FORWARDED_FOR).iter().rev();
        let hops = lines.flat_map(|line| line.to_str().unwrap_or_default().rsplit(','));
        for hop in hops {
            if !is_trusted(nearest, config) {
                break;
            }
            let Some(address) = parse_hop(hop.trim()) else {
                break;
            };
            nearest = address.to_canonical();
        }
        Some(nearest)
    }

    /// Whether the request was made on this machine, and not relayed for someone else.
    pub(crate) fn is_local(&self, headers: &HeaderMap) -> bool {
        self.peer.is_none_or(|peer| peer.is_loopback())
            && !headers.contains_key(X_FORWARDED_FOR)
            && !headers.contains_key(FORWARDED)
    }
}

/// The host that a listed proxy names, or else the request's target, or else its `Host`.
fn requested_host<B>(request: &Request<B>, forwarded: Option<&[u8]>) -> Option<HeaderValue> {
    let in_target = || Some(request.uri().authority()?.as_str().as_bytes());
    let host = forwarded
        .or_else(in_target)
        .and_then(|host| HeaderValue::from_bytes(host).ok())
        .or_else(|| request.headers().get(HOST).cloned())?;
    is_host(host.as_bytes()).then_some(host)
}

/// One entry of `X-Forwarded-For`. Some proxies add the port.
fn parse_hop(hop: &str) -> Option<IpAddr> {
    let with_port = || hop.parse().map(|socket: SocketAddr| socket.ip());
    hop.parse().or_else(|_| with_port()).ok()
}

fn is_trusted(address: IpAddr, config: &Config) -> bool {
    config
        .server
        .trusted_proxies
        .iter()
        .any(|network| network.contains(&address))
}

/// Allows only the characters of a host and port. The host is written into addresses, policies and
/// the script tag, where any other could add a path, a source or markup.
fn is_host(text: &[u8]) -> bool {
    !text.is_empty()
        && text
            .iter()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-._:[]".contains(byte))
}

pub(super) fn host_header(url: &Url) -> HeaderValue {
    HeaderValue::from_str(&url[Position::BeforeHost..Position::AfterPort])
        .expect("a URL's host is ASCII")
}
