//! HTTP and HTTPS clients, for the origin and for the services that the owner names.

use std::error::Error;
use std::io;
use std::time::Duration;

use axum::body::Body;
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::{self, ResponseFuture};
use hyper_util::rt::TokioExecutor;

/// Two kinds, so that plain HTTP works on a system without root certificates.
pub(crate) enum Client {
    Plain(legacy::Client<HttpConnector, Body>),
    Secure(legacy::Client<HttpsConnector<HttpConnector>, Body>),
}

impl Client {
    /// Fails if `is_secure` and the system's root certificates cannot be loaded.
    pub(crate) fn new(is_secure: bool, connect_timeout: Duration) -> io::Result<Self> {
        let builder = legacy::Client::builder(TokioExecutor::new());
        let mut tcp = tcp_connector();
        tcp.set_connect_timeout(Some(connect_timeout));
        Ok(if is_secure {
            Self::Secure(builder.build(tls_connector(tcp)?))
        } else {
            Self::Plain(builder.build(tcp))
        })
    }

    pub(crate) fn send(&self, request: http::Request<Body>) -> ResponseFuture {
        match self {
            Self::Plain(client) => client.request(request),
            Self::Secure(client) => client.request(request),
        }
    }
}

pub(super) fn tcp_connector() -> HttpConnector {
    let mut tcp = HttpConnector::new();
    tcp.set_nodelay(true);
    tcp.enforce_http(false);
    tcp
}

pub(super) fn tls_connector(tcp: HttpConnector) -> io::Result<HttpsConnector<HttpConnector>> {
    #[expect(
        deprecated,
        reason = "for lacking post-quantum key exchange, whose provider needs a long C build"
    )]
    let trusting = HttpsConnectorBuilder::new().with_native_roots()?;
    Ok(trusting.https_only().enable_http1().wrap_connector(tcp))
}

/// The innermost error, which is the one that says what happened.
pub(crate) fn root_cause(mut error: &dyn Error) -> String {
    while let Some(cause) = error.source() {
        error = cause;
    }
    error.to_string()
}
