//! Opening the folder or origin that the owner named. The library is given a service instead.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::folder::Folder;
use super::origin::Origin;
use super::typed::is_untrusted;
use super::{FetchError, Site, Source};
use crate::config::Config;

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

    /// Makes sure that an origin answers at all; any status will do.
    pub(crate) async fn check(&self) -> Result<(), SiteError> {
        let Source::Origin(origin) = &self.0.source else {
            return Ok(());
        };
        let home = self.0.base_path.home();
        match self.fetch(&home, http::HeaderMap::new(), 0).await {
            Ok(_) | Err(FetchError::TooLarge(_)) => Ok(()),
            Err(FetchError::Unreachable(cause)) => {
                let address = origin.url().origin().ascii_serialization();
                if is_untrusted(&cause) {
                    return Err(SiteError::Untrusted { address, cause });
                }
                Err(SiteError::Unreachable { address, cause })
            }
        }
    }
}
