//! An HTTP or HTTPS origin, and how to connect to it.

mod address;
mod connection;
mod forward;
mod mirror;
mod pool;
mod relocate;
mod transport;
mod upload;

use std::sync::Arc;
use std::time::Duration;

use axum::response::{IntoResponse, Response};
use http::header::CACHE_CONTROL;
use http::{HeaderValue, StatusCode, Uri};
use hyper_rustls::{HttpsConnector, MaybeHttpsStream};
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tower::ServiceExt;
use url::Url;

use super::SiteError;
use super::client::{root_cause, tcp_connector, tls_connector};
use super::visitor::host_header;
use crate::config::Config;
use crate::open_files;
use address::is_backend;
pub(super) use address::{is_live, www_twin};
use mirror::Mirror;
use pool::Pool;

pub(super) struct Origin {
    url: Url,
    pub(super) host: HeaderValue,
    forwards_host: bool,
    /// Only under `dev`, for an origin that is asked under its own name.
    pub(super) mirror: Option<Mirror>,
    pub(super) for_visitors: Arc<Pool>,
    /// Kept apart from the visitors' pool: a socket wakes the threads that opened it, and ours
    /// are not the threads that serve pages.
    pub(super) for_ourselves: Arc<Pool>,
}

/// Connects only to the address that it was made with, so that no request can use us to reach
/// another server.
#[derive(Clone)]
pub(super) struct Connector {
    address: Uri,
    tcp: HttpConnector,
    tls: Option<HttpsConnector<HttpConnector>>,
    timeout: Duration,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum OriginError {
    #[error("{0}")]
    Failed(String),
    #[error("nothing came for {0:?}")]
    Silent(Duration),
    #[error("all {0} connections to it stayed in use; raise the limit on open files (ulimit -n)")]
    Crowded(usize),
    #[error("the request broke off")]
    Abandoned,
    /// Answered with 408, not 504: the visitor is at fault, and a load balancer would count a 504
    /// against the site.
    #[error("the rest of the request did not come")]
    Stalled,
}

impl Origin {
    pub(super) fn open(address: &str, config: &Config) -> Result<Self, SiteError> {
        let url = origin_url(address, config)?;
        let uri = Uri::try_from(url.origin().ascii_serialization()).map_err(|error| {
            SiteError::Address {
                address: address.into(),
                problem: error.to_string(),
            }
        })?;
        let tcp = tcp_connector();
        let tls = if url.scheme() == "https" {
            Some(tls_connector(tcp.clone()).map_err(SiteError::Roots)?)
        } else {
            None
        };
        let connector = Connector {
            address: uri,
            tcp,
            tls,
            timeout: config.limits.connect_timeout.0,
        };
        let timeout = config.limits.origin_timeout.0;
        let pool = |capacity| Pool::new(connector.clone(), timeout, capacity);
        let forwards_host = config
            .server
            .forward_host
            .unwrap_or_else(|| is_backend(&url));
        let is_mirrored = config.dev.has_origin && !forwards_host;
        Ok(Self {
            host: host_header(&url),
            mirror: is_mirrored.then(|| Mirror::new(&url, config)),
            url,
            forwards_host,
            for_visitors: pool(open_files::possible_connections()),
            for_ourselves: pool(open_files::own_sockets()),
        })
    }

    pub(super) fn url(&self) -> &Url {
        &self.url
    }

    pub(super) fn forwards_host(&self) -> bool {
        self.forwards_host
    }
}

impl Connector {
    pub(super) async fn connect(
        &self,
    ) -> Result<MaybeHttpsStream<TokioIo<TcpStream>>, OriginError> {
        let address = self.address.clone();
        let stream = async {
            match self.tls.clone() {
                Some(tls) => tls.oneshot(address).await,
                None => Ok(MaybeHttpsStream::Http(
                    self.tcp.clone().oneshot(address).await?,
                )),
            }
        };
        let timeout = if self.timeout.is_zero() {
            Duration::MAX
        } else {
            self.timeout
        };
        let stream = tokio::time::timeout(timeout, stream)
            .await
            .map_err(|_| OriginError::Silent(timeout))?;
        stream.map_err(|error| OriginError::Failed(root_cause(&*error)))
    }
}

impl From<hyper::Error> for OriginError {
    fn from(error: hyper::Error) -> Self {
        if error.is_user() {
            Self::Abandoned
        } else {
            Self::Failed(root_cause(&error))
        }
    }
}

impl IntoResponse for OriginError {
    fn into_response(self) -> Response {
        let (status, text) = match self {
            Self::Failed(_) => (
                StatusCode::BAD_GATEWAY,
                "The site's server cannot be reached. Try again shortly.\n",
            ),
            Self::Silent(_) => (
                StatusCode::GATEWAY_TIMEOUT,
                "The site's server took too long. Try again shortly.\n",
            ),
            Self::Crowded(_) => (
                StatusCode::SERVICE_UNAVAILABLE,
                "The site is busy. Try again shortly.\n",
            ),
            Self::Abandoned => (
                StatusCode::BAD_REQUEST,
                "The request did not arrive whole.\n",
            ),
            Self::Stalled => (
                StatusCode::REQUEST_TIMEOUT,
                "The rest of the request did not arrive in time.\n",
            ),
        };
        (status, [(CACHE_CONTROL, "no-store")], text).into_response()
    }
}

fn origin_url(address: &str, config: &Config) -> Result<Url, SiteError> {
    let wrong = |problem: String| SiteError::Address {
        address: address.into(),
        problem,
    };
    let url = Url::parse(address)
        .map_err(|error| wrong(format!("{error}; write it as http://127.0.0.1:3000")))?;
    if !matches!(url.scheme(), "http" | "https") {
        return Err(wrong(
            "it must start with http:// or https://; give a folder as a plain path".into(),
        ));
    }
    let origin = url.origin().ascii_serialization();
    if !url.username().is_empty() || url.password().is_some() {
        let problem = "only what anonymous visitors see is indexed, so leave out the user name \
                       and password";
        // Do not repeat `address`: that would put the password in the log.
        return Err(SiteError::Address {
            address: format!("{origin} with credentials"),
            problem: problem.into(),
        });
    }
    if url.path() != "/" && config.site.base_path.strip(url.path()) != Some("") {
        let path = url.path();
        return Err(wrong(format!(
            "it has a path; give {origin}, and set site.base_path = {path:?} for only that part"
        )));
    }
    Ok(url)
}
