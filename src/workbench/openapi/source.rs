//! Reading a document from a file, an address or the site.

use std::io::Read as _;
use std::path::Path;

use bytes::Bytes;
use http::header::ACCEPT;
use http::{HeaderMap, HeaderValue};
use url::Url;

use super::bundle::Bundle;
use super::document::Document;
use super::parse::parse;
use crate::address::SitePath;
use crate::config::Config;
use crate::site::{FetchError, Site};

/// For a document and the files that it refers to, together.
const LARGEST_MEBIBYTES: usize = 64;
const MOST_FILES: usize = 5000;
const MOST_REDIRECTS: usize = 10;
const ACCEPTED: &str = "application/json, application/yaml;q=0.9, */*;q=0.8";

#[derive(Debug, thiserror::Error)]
pub(crate) enum SourceError {
    #[error("cannot fetch {address}: {cause}")]
    Unreachable { address: String, cause: String },
    #[error("cannot read {name}: {cause}")]
    Unreadable { name: String, cause: String },
    #[error(
        "the OpenAPI document is larger than {LARGEST_MEBIBYTES} MiB or has more than \
         {MOST_FILES} files; cut it down to the paths that you need"
    )]
    TooLarge,
}

fn unreadable(name: &str, cause: impl ToString) -> SourceError {
    SourceError::Unreadable {
        name: name.into(),
        cause: cause.to_string(),
    }
}

/// Reads the document that the owner `named`, and the files beside it that it refers to.
pub(crate) async fn load(named: &str, site: Option<&Site>) -> Result<Document, SourceError> {
    let mut reader = Reader {
        site,
        bytes_left: LARGEST_MEBIBYTES << 20,
    };
    let (address, bytes) = match locate(named, site)? {
        Some(url) => reader.download(url).await?,
        None => {
            let path = Path::new(named);
            let bytes = reader.read_file(path)?;
            // A pipe has no real path, and no files beside it either.
            let real_path = path.canonicalize().or_else(|_| std::path::absolute(path));
            let real_path = real_path.map_err(|error| unreadable(named, error))?;
            let url = Url::from_file_path(real_path)
                .map_err(|()| unreadable(named, "its path has no file: address"))?;
            (url, bytes)
        }
    };
    let root = parse(&bytes).map_err(|error| unreadable(named, error))?;
    drop(bytes);

    let mut bundle = Bundle::new(address, root);
    while let Some(url) = bundle.next_wanted() {
        if bundle.files() > MOST_FILES {
            return Err(SourceError::TooLarge);
        }
        // Go on without a file that fails, since only the operations that need it suffer.
        let content = match reader.read(&url).await {
            Ok(bytes) => parse(&bytes).map_err(|error| error.to_string()),
            Err(SourceError::TooLarge) => return Err(SourceError::TooLarge),
            Err(SourceError::Unreachable { cause, .. } | SourceError::Unreadable { cause, .. }) => {
                Err(cause)
            }
        };
        bundle.add(url, content);
    }
    Document::new(bundle).map_err(|error| unreadable(named, error))
}

/// The address to fetch, or `None` for a file.
fn locate(named: &str, site: Option<&Site>) -> Result<Option<Url>, SourceError> {
    if named.contains("://") {
        let url = Url::parse(named).map_err(|error| unreadable(named, error))?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(unreadable(named, "give a file or an http(s):// address"));
        }
        if !url.username().is_empty() || url.password().is_some() {
            let cause = "an address cannot have a password; save the document, and name the file";
            return Err(unreadable(url.path(), cause));
        }
        return Ok(Some(url));
    }
    if Path::new(named).exists() {
        return Ok(None);
    }
    match (site, SitePath::parse(named)) {
        (Some(site), Some(path)) => Ok(Some(site.url(&path))),
        (None, Some(_)) => Err(unreadable(
            named,
            "there is no such file; for a path on your site, give the site too",
        )),
        (_, None) => Ok(None),
    }
}

struct Reader<'a> {
    site: Option<&'a Site>,
    bytes_left: usize,
}

impl Reader<'_> {
    async fn read(&mut self, url: &Url) -> Result<Bytes, SourceError> {
        if url.scheme() != "file" {
            return Ok(self.download(url.clone()).await?.1);
        }
        match url.to_file_path() {
            // Ask for a plain file, since a pipe or a device may never end.
            Ok(path) if path.is_file() => self.read_file(&path),
            _ => Err(unreadable(url.path(), "there is no such file")),
        }
    }

    fn read_file(&mut self, path: &Path) -> Result<Bytes, SourceError> {
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| {
                file.take(self.bytes_left as u64 + 1)
                    .read_to_end(&mut bytes)
            })
            .map_err(|error| unreadable(&path.display().to_string(), error))?;
        self.count(bytes.into())
    }

    fn count(&mut self, bytes: Bytes) -> Result<Bytes, SourceError> {
        let left = self.bytes_left.checked_sub(bytes.len());
        self.bytes_left = left.ok_or(SourceError::TooLarge)?;
        Ok(bytes)
    }

    /// Follows redirects within the host, and gives the last address too.
    async fn download(&mut self, mut url: Url) -> Result<(Url, Bytes), SourceError> {
        let address = url.to_string();
        let failure = |cause: String| SourceError::Unreachable {
            address: address.clone(),
            cause,
        };
        for _ in 0..=MOST_REDIRECTS {
            let site = self.site_of(&url).map_err(failure)?;
            let path = SitePath::of(&url).ok_or_else(|| failure("it has no usable path".into()))?;
            let headers = HeaderMap::from_iter([(ACCEPT, HeaderValue::from_static(ACCEPTED))]);
            let answer = match site.fetch(&path, headers, self.bytes_left).await {
                Ok(answer) => answer,
                Err(FetchError::TooLarge(_)) => return Err(SourceError::TooLarge),
                Err(FetchError::Unreachable(cause)) => return Err(failure(cause)),
            };
            match answer.redirect(&url) {
                Some(target) if target.host() == url.host() => url = target,
                Some(target) => {
                    return Err(failure(format!(
                        "it redirects to another host; give {target} if that is the document"
                    )));
                }
                None if answer.status.is_success() => return Ok((url, self.count(answer.body)?)),
                None => return Err(failure(format!("it answered {}", answer.status))),
            }
        }
        Err(failure(format!(
            "it redirects more than {MOST_REDIRECTS} times"
        )))
    }

    fn site_of(&self, url: &Url) -> Result<Site, String> {
        if let Some(site) = self.site
            && site.addresses().any(|own| own.origin() == url.origin())
        {
            return Ok(site.clone());
        }
        let mut direct = Config::default();
        direct.site.source = Some(url.origin().ascii_serialization());
        Site::open(&direct).map_err(|error| error.to_string())
    }
}
