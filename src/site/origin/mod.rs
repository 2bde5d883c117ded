//! An HTTP or HTTPS origin, and how to connect to it.

mod address;
mod deadline;
mod download;
mod forward;
mod mirror;
mod relocate;
mod transport;
mod upload;
mod upstream;

use std::error::Error as _;
use std::task::{Context, Poll};
use std::time::Duration;

use axum::response::{IntoResponse, Response};
use futures_util::future::BoxFuture;
use http::header::CACHE_CONTROL;
use http::{HeaderValue, StatusCode, Uri};
use hyper_rustls::{HttpsConnector, MaybeHttpsStream};
use hyper_util::client::legacy::{self, connect::HttpConnector};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tower::{Service, ServiceExt};
use url::Url;

use super::SiteError;
use super::client::{root_cause, tcp_connector, tls_connector};
use super::visitor::host_header;
use crate::config::Config;
use crate::open_files;
use address::is_backend;
pub(super) use address::{is_live, www_twin};
use mirror::Mirror;
use transport::Transport;
use upstream::Upstream;

/// Stands for no timeout. `Duration::MAX` would overflow when it is added to the present.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(u32::MAX as u64);

pub(super) struct Origin {
    url: Url,
    pub(super) host: HeaderValue,
    forwards_host: bool,
    /// Only under `dev`, for an origin that is asked under its own name.
    pub(super) mirror: Option<Mirror>,
    pub(super) for_visitors: Upstream,
    /// Kept apart from the visitors' connections: a socket wakes the threads that opened it, and ours
    /// are not the threads that serve pages.
    pub(super) for_ourselves: Upstream,
}

/// Connects only to the address that it was made with, so that no request can use us to reach
/// another server.
#[derive(Clone)]
struct Connector {
    address: Uri,
    tcp: HttpConnector,
    tls: Option<HttpsConnector<HttpConnector>>,
    connect_timeout: Duration,
    /// How long the origin may be silent.
    timeout: Duration,
}

#[derive(Debug, Clone, thiserror::Error)]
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
            connect_timeout: timeout_of(config.limits.connect_timeout.0),
            timeout: timeout_of(config.limits.origin_timeout.0),
        };
        let upstream = |capacity| Upstream::new(&connector, capacity);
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
            for_visitors: upstream(open_files::possible_connections()),
            for_ourselves: upstream(open_files::own_sockets()),
        })
    }

    pub(super) fn url(&self) -> &Url {
        &self.url
    }

    pub(super) fn forwards_host(&self) -> bool {
        self.forwards_host
    }
}

type Stream = Transport<MaybeHttpsStream<TokioIo<TcpStream>>>;

impl Connector {
    async fn connect(self) -> Result<Stream, OriginError> {
        let stream = async {
            match self.tls {
                Some(tls) => tls.oneshot(self.address).await,
                None => Ok(MaybeHttpsStream::Http(
                    self.tcp.oneshot(self.address).await?,
                )),
            }
        };
        let stream = tokio::time::timeout(self.connect_timeout, stream)
            .await
            .map_err(|_| OriginError::Silent(self.connect_timeout))?;
        let stream = stream.map_err(|error| OriginError::Failed(root_cause(&*error)))?;
        Ok(Transport::new(stream, self.timeout))
    }
}

impl Service<Uri> for Connector {
    type Response = Stream;
    type Error = OriginError;
    type Future = BoxFuture<'static, Result<Stream, OriginError>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), OriginError>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, _: Uri) -> Self::Future {
        Box::pin(self.clone().connect())
    }
}

impl From<legacy::Error> for OriginError {
    fn from(error: legacy::Error) -> Self {
        let cause = error.source();
        if let Some(of_connector) = cause.and_then(|cause| cause.downcast_ref::<Self>()) {
            return of_connector.clone();
        }
        let of_hyper = cause.and_then(|cause| cause.downcast_ref::<hyper::Error>());
        if of_hyper.is_some_and(hyper::Error::is_user) {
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

/// A setting of zero means none.
fn timeout_of(setting: Duration) -> Duration {
    if setting.is_zero() {
        LONGEST_TIMEOUT
    } else {
        setting.min(LONGEST_TIMEOUT)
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
