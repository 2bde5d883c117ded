//! Getting a response from a folder, an origin or a tower service.

pub(crate) mod api;
mod client;
mod decompress;
mod fetch;
#[cfg(feature = "cli")]
mod folder;
mod headers;
#[cfg(feature = "cli")]
mod open;
#[cfg(feature = "cli")]
mod origin;
mod redirect;
#[cfg(feature = "cli")]
mod typed;
mod visitor;

use std::convert::Infallible;
use std::io;
use std::path::Path;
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
pub(crate) use headers::{
    has_media_type, has_member, is_html_or_xhtml, media_type, members, retry_after,
};
#[cfg(feature = "cli")]
pub(crate) use open::SiteError;
#[cfg(feature = "cli")]
pub(crate) use typed::{Located, locate};
pub(crate) use visitor::{Visitor, X_FORWARDED_FOR, X_FORWARDED_PROTO};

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

/// An HTML file of a folder.
pub(crate) struct PageFile {
    pub(crate) path: SitePath,
    /// `None` for a link that leads to no file of the site.
    pub(crate) metadata: Option<std::fs::Metadata>,
}

type AppService = BoxCloneSyncService<Request, Response, Infallible>;

enum Source {
    #[cfg(feature = "cli")]
    Folder(Arc<folder::Folder>),
    #[cfg(feature = "cli")]
    Origin(Box<origin::Origin>),
    Service(AppService),
}

impl Site {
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
            #[cfg(feature = "cli")]
            (Source::Origin(origin), Some(public)) if origin.forwards_host() => public.clone(),
            #[cfg(feature = "cli")]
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

    fn origin_url(&self) -> Option<&Url> {
        #[cfg(feature = "cli")]
        if let Source::Origin(origin) = &self.0.source {
            return Some(origin.url());
        }
        None
    }

    /// The origin's own host and port.
    pub(crate) fn origin_host(&self) -> Option<&str> {
        #[cfg(feature = "cli")]
        if let Source::Origin(origin) = &self.0.source {
            return origin.host.to_str().ok();
        }
        None
    }

    /// Under `dev`, the hosts that our own takes the place of in the site's pages.
    pub(crate) fn mirrored_hosts(&self) -> &[String] {
        #[cfg(feature = "cli")]
        if let Source::Origin(origin) = &self.0.source
            && let Some(mirror) = &origin.mirror
        {
            return &mirror.hosts;
        }
        &[]
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        #[cfg(feature = "cli")]
        if let Source::Folder(folder) = &self.0.source {
            return Some(folder.root());
        }
        None
    }

    /// Each HTML file of a folder, under the path that it is served at. Blocks.
    pub(crate) fn pages(&self) -> Option<io::Result<Vec<PageFile>>> {
        #[cfg(feature = "cli")]
        if let Source::Folder(folder) = &self.0.source {
            return Some(folder.pages());
        }
        None
    }

    /// The one among a folder's [`Self::pages`] that `path` is a spelling of. Blocks.
    #[cfg_attr(
        not(feature = "cli"),
        expect(unused_variables, reason = "only the command serves folders")
    )]
    pub(crate) fn page_at(&self, path: &SitePath) -> Option<SitePath> {
        #[cfg(feature = "cli")]
        if let Source::Folder(folder) = &self.0.source {
            return folder.page_at(path);
        }
        None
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
    pub(crate) fn has_host_of(&self, url: &Url) -> bool {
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
            .chain(self.origin_url())
    }

    /// The site's own answer to a visitor's request. An origin that fails gives 502 or 504.
    #[cfg_attr(
        not(feature = "cli"),
        expect(unused_variables, reason = "only an origin is told who the visitor is")
    )]
    pub(crate) async fn respond(&self, request: Request, visitor: &Visitor) -> Response {
        // Box all but the origin's answer, so that the future of a proxied request stays small.
        match &self.0.source {
            #[cfg(feature = "cli")]
            Source::Origin(origin) => match &origin.mirror {
                None => origin.forward(request, visitor).await,
                Some(mirror) => Box::pin(mirror.forward(origin, request, visitor)).await,
            },
            #[cfg(feature = "cli")]
            Source::Folder(folder) => Box::pin(folder.clone().respond(request)).await,
            Source::Service(service) => Box::pin(call(service, request)).await,
        }
    }

    /// Sends `request` as it is.
    async fn send(&self, request: Request) -> Result<Response, FetchError> {
        match &self.0.source {
            #[cfg(feature = "cli")]
            Source::Origin(origin) => origin
                .for_ourselves
                .send(request)
                .await
                .map_err(|error| FetchError::Unreachable(error.to_string())),
            #[cfg(feature = "cli")]
            Source::Folder(folder) => Ok(folder.clone().respond(request).await),
            Source::Service(service) => Ok(call(service, request).await),
        }
    }
}

async fn call(service: &AppService, request: Request) -> Response {
    let Ok(response) = service.clone().oneshot(request).await;
    response
}
