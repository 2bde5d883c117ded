//! Getting a response from a folder, an origin or a tower service.

mod client;
mod connection;
mod decompress;
mod fetch;
mod folder;
mod forward;
mod headers;
mod origin;
mod pool;
mod relocate;
mod transport;
mod upload;
mod visitor;

use std::convert::Infallible;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use tower::util::BoxCloneSyncService;
use tower::{Service, ServiceExt};
use url::Url;

use crate::address::SitePath;
use crate::config::{BasePath, Config};
pub(crate) use client::{Client, root_cause};
pub(crate) use decompress::decompress;
pub(crate) use fetch::{FetchError, Fetched, STRANGER_ADDRESS};
use folder::Folder;
pub(crate) use headers::{has_media_type, has_member, is_html_or_xhtml, media_type, members};
use origin::Origin;
pub(crate) use visitor::{Visitor, X_FORWARDED_FOR, X_FORWARDED_PROTO};

#[derive(Debug, thiserror::Error)]
pub(crate) enum SiteError {
    #[error(
        "no site was named; give a folder or an http(s):// origin, or set site.source in \
         sitetools.toml"
    )]
    Unnamed,
    #[error("cannot open the folder {}: {cause}; {remedy}", path.display())]
    Folder {
        path: PathBuf,
        cause: io::Error,
        remedy: String,
    },
    #[error("{address} is not an origin: {problem}")]
    Address { address: String, problem: String },
    #[error(
        "cannot load this system's root certificates: {0}; install ca-certificates or set \
         SSL_CERT_FILE"
    )]
    Roots(io::Error),
    #[error(
        "the origin {address} does not answer: {cause}; start it first, or check its address \
         and port"
    )]
    Unreachable { address: String, cause: String },
    #[error(
        "the origin {address} is not trusted: {cause}; for a private authority, name its \
         certificate in SSL_CERT_FILE"
    )]
    Untrusted { address: String, cause: String },
}

/// The site as it is without sitetools.
#[derive(Clone)]
pub(crate) struct Site(Arc<SiteInner>);

struct SiteInner {
    source: Source,
    base_path: BasePath,
    public_url: Option<Url>,
    /// The address that the site is told it has when sitetools asks for itself.
    address: Url,
    fetch_timeout: Duration,
}

enum Source {
    Folder(Arc<Folder>),
    Origin(Box<Origin>),
    Service(BoxCloneSyncService<Request, Response, Infallible>),
}

impl Site {
    /// Opens the folder or origin that `site.source` names.
    pub(crate) fn open(config: &Config) -> Result<Self, SiteError> {
        let source = match config.site.source.as_deref() {
            None | Some("") => return Err(SiteError::Unnamed),
            Some(address) if address.contains("://") => {
                Source::Origin(Box::new(Origin::open(address, config)?))
            }
            Some(path) => Source::Folder(Arc::new(Folder::open(path, config)?)),
        };
        Ok(Self::new(source, config))
    }

    pub(crate) fn from_service<S>(service: S, config: &Config) -> Self
    where
        S: Service<Request, Error = Infallible> + Clone + Send + Sync + 'static,
        S::Response: IntoResponse,
        S::Future: Send + 'static,
    {
        let service = BoxCloneSyncService::new(service.map_response(IntoResponse::into_response));
        Self::new(Source::Service(service), config)
    }

    fn new(source: Source, config: &Config) -> Self {
        let public_url = config.site.public_url.clone();
        let address = match (&source, &public_url) {
            (Source::Origin(origin), Some(public)) if origin.forwards_host() => public.clone(),
            (Source::Origin(origin), _) => origin.url().clone(),
            (_, Some(public)) => public.clone(),
            (_, None) => Url::parse("http://localhost/").expect("a valid address"),
        };
        Self(Arc::new(SiteInner {
            source,
            base_path: config.site.base_path.clone(),
            public_url,
            address,
            fetch_timeout: config.limits.origin_timeout.0,
        }))
    }

    fn origin(&self) -> Option<&Origin> {
        match &self.0.source {
            Source::Origin(origin) => Some(origin),
            Source::Folder(_) | Source::Service(_) => None,
        }
    }

    /// Makes sure that an origin answers at all; any status will do.
    pub(crate) async fn check(&self) -> Result<(), SiteError> {
        let Some(origin) = self.origin() else {
            return Ok(());
        };
        let home = SitePath::parse(self.0.base_path.as_str()).expect("a base path is a path");
        match self.fetch(&home, http::HeaderMap::new(), 0).await {
            Ok(_) | Err(FetchError::TooLarge(_)) => Ok(()),
            Err(FetchError::Unreachable(cause)) => {
                let address = origin.url().origin().ascii_serialization();
                if cause.contains("certificate") {
                    return Err(SiteError::Untrusted { address, cause });
                }
                Err(SiteError::Unreachable { address, cause })
            }
        }
    }

    /// The origin's own host and port.
    pub(crate) fn origin_host(&self) -> Option<&str> {
        self.origin()?.host.to_str().ok()
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        match &self.0.source {
            Source::Folder(folder) => Some(folder.root()),
            Source::Origin(_) | Source::Service(_) => None,
        }
    }

    /// Each HTML file of a folder, under the path that it is served at. Blocks.
    pub(crate) fn pages(&self) -> Option<io::Result<Vec<SitePath>>> {
        match &self.0.source {
            Source::Folder(folder) => Some(folder.pages()),
            Source::Origin(_) | Source::Service(_) => None,
        }
    }

    /// The absolute address that the page at `path` believes it has.
    pub(crate) fn url(&self, path: &SitePath) -> Url {
        let mut url = self.0.address.clone();
        url.set_path(path.without_query());
        url.set_query(path.query());
        url.set_fragment(None);
        url
    }

    /// The path of `url`, if it is on this site.
    pub(crate) fn local(&self, url: &Url) -> Option<SitePath> {
        if !self.has_host_of(url) {
            return None;
        }
        SitePath::of(url).filter(|path| self.0.base_path.strip(path.without_query()).is_some())
    }

    /// Whether `url` names the site by any of its addresses, over HTTP or HTTPS.
    fn has_host_of(&self, url: &Url) -> bool {
        if !matches!(url.scheme(), "http" | "https") {
            return false;
        }
        let matches = |own: &Url| {
            let is_same_port = own.port() == url.port()
                || own.port_or_known_default() == url.port_or_known_default();
            own.host() == url.host() && is_same_port
        };
        self.addresses().any(matches)
    }

    /// Every address that the site's pages may use for it. Some may be the same.
    pub(crate) fn addresses(&self) -> impl Iterator<Item = &Url> {
        std::iter::once(&self.0.address)
            .chain(&self.0.public_url)
            .chain(self.origin().map(Origin::url))
    }

    /// The site's own answer to a visitor's request. An origin that fails gives 502 or 504.
    pub(crate) async fn respond(&self, request: Request, visitor: &Visitor) -> Response {
        match &self.0.source {
            Source::Origin(origin) => origin.forward(request, visitor).await,
            // Boxed, so that the future of a proxied request stays small.
            Source::Folder(_) | Source::Service(_) => Box::pin(self.send(request))
                .await
                .unwrap_or_else(IntoResponse::into_response),
        }
    }

    /// Sends `request` as it is.
    async fn send(&self, request: Request) -> Result<Response, origin::OriginError> {
        match &self.0.source {
            Source::Folder(folder) => Ok(folder.clone().respond(request).await),
            Source::Origin(origin) => origin.for_ourselves.send(request).await,
            Source::Service(service) => service
                .clone()
                .oneshot(request)
                .await
                .map_err(|never| match never {}),
        }
    }
}
