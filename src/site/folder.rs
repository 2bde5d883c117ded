//! A folder of files, served the way static hosts serve one.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use axum::body::Body;
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use http::header::{ACCEPT_RANGES, ALLOW, ETAG, LAST_MODIFIED, LOCATION};
use http::{Method, StatusCode, Uri};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use tower::ServiceExt;
use tower_http::services::ServeFile;

use super::headers::HTML_MEDIA_TYPES;
use super::{PageFile, SiteError};
use crate::address::SitePath;
use crate::config::{BasePath, Config};

const INDEX_FILES: [&str; 2] = ["index.html", "index.htm"];
const NOT_FOUND_PAGES: [&str; 2] = ["404.html", "404/index.html"];
/// What would end or escape a path if a file name held it.
const NOT_PATH: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'?').add(b'#').add(b'\\');

pub(super) struct Folder {
    /// Absolute, with links unresolved, so that a deploy can swap a `current` link under us.
    root: PathBuf,
    base_path: BasePath,
    /// The configuration and state that lie inside the folder, relative to it and in lower case.
    private: Vec<PathBuf>,
}

enum Lookup {
    File(PathBuf),
    Moved(String),
    Nothing { page: Option<PathBuf> },
}

impl Folder {
    pub(super) fn open(path: &str, config: &Config) -> Result<Self, SiteError> {
        let failure = |cause: io::Error| SiteError::Folder {
            path: path.into(),
            remedy: remedy(path, &cause),
            cause,
        };
        std::fs::read_dir(path).map_err(failure)?;
        let real_root = std::fs::canonicalize(path).map_err(failure)?;
        let private = private_paths(&real_root, config);
        // Refuse a folder that is private as a whole: nothing in it could be served.
        if private.iter().any(|path| path.as_os_str().is_empty()) {
            return Err(SiteError::Folder {
                path: path.into(),
                cause: io::Error::other("it is also the state folder"),
                remedy: "choose another --state-dir".into(),
            });
        }
        Ok(Self {
            root: std::path::absolute(path).map_err(failure)?,
            base_path: config.site.base_path.clone(),
            private,
        })
    }

    pub(super) fn root(&self) -> &Path {
        &self.root
    }

    pub(super) fn pages(&self) -> io::Result<Vec<PageFile>> {
        let entries = walkdir::WalkDir::new(&self.root)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(|entry| {
                self.relative(entry)
                    .is_some_and(|path| self.is_public(path))
            });
        let mut pages = Vec::new();
        for entry in entries {
            match entry {
                Ok(entry) => {
                    if let Some(relative) = self.relative(&entry)
                        && !entry.file_type().is_dir()
                        && let Some(path) = self.page_path(relative)
                    {
                        let metadata = if entry.path_is_symlink() {
                            self.file(relative).and_then(|file| file.metadata().ok())
                        } else {
                            entry.path().metadata().ok()
                        };
                        pages.push(PageFile { path, metadata });
                    }
                }
                Err(error) if error.depth() == 0 => return Err(error.into()),
                Err(error) => tracing::warn!("part of the folder is left out: {error}"),
            }
        }
        Ok(pages)
    }

    pub(super) fn page_at(&self, path: &SitePath) -> Option<SitePath> {
        let find = |address: &str| self.find_existing(&address.parse().ok()?);
        let lookup = match find(path.without_query())? {
            Lookup::Moved(location) => find(&location)?,
            lookup => lookup,
        };
        let Lookup::File(file) = lookup else {
            return None;
        };
        self.page_path(file.strip_prefix(&self.root).ok()?)
    }

    fn relative<'a>(&self, entry: &'a walkdir::DirEntry) -> Option<&'a Path> {
        entry.path().strip_prefix(&self.root).ok()
    }

    /// Where the file at `relative` is served, if it is a page.
    fn page_path(&self, relative: &Path) -> Option<SitePath> {
        let media_type = mime_guess::from_path(relative).first_raw()?;
        let names: Vec<&str> = relative
            .iter()
            .map(|name| name.to_str())
            .collect::<Option<_>>()?;
        let mut path = names.join("/");
        if !HTML_MEDIA_TYPES.contains(&media_type) || NOT_FOUND_PAGES.contains(&path.as_str()) {
            return None;
        }
        let name = names.last()?;
        let is_index = INDEX_FILES.contains(name)
            && self.index_file(relative.parent()?) == Some(self.root.join(relative));
        if is_index {
            path.truncate(path.len() - name.len());
        }
        let encoded = utf8_percent_encode(&path, NOT_PATH).to_string();
        SitePath::parse(&self.base_path.join(&encoded))
    }

    pub(super) async fn respond(self: Arc<Self>, request: Request) -> Response {
        if !matches!(*request.method(), Method::GET | Method::HEAD) {
            return (StatusCode::METHOD_NOT_ALLOWED, [(ALLOW, "GET, HEAD")]).into_response();
        }
        let uri = request.uri().clone();
        match tokio::task::spawn_blocking(move || self.find(&uri)).await {
            Ok(Lookup::File(file)) => serve(&file, request).await,
            Ok(Lookup::Moved(location)) => {
                (StatusCode::MOVED_PERMANENTLY, [(LOCATION, location)]).into_response()
            }
            Ok(Lookup::Nothing { page: Some(page) }) => {
                serve_not_found(&page, request.method().clone()).await
            }
            Ok(Lookup::Nothing { page: None }) => {
                (StatusCode::NOT_FOUND, "Not found\n").into_response()
            }
            Err(_) => StatusCode::SERVICE_UNAVAILABLE.into_response(),
        }
    }

    fn find(&self, uri: &Uri) -> Lookup {
        self.find_existing(uri).unwrap_or_else(|| Lookup::Nothing {
            page: NOT_FOUND_PAGES
                .iter()
                .find_map(|page| self.file(page.as_ref())),
        })
    }

    fn find_existing(&self, uri: &Uri) -> Option<Lookup> {
        let encoded: Vec<&str> = self
            .base_path
            .strip(uri.path())?
            .split('/')
            .filter(|name| !name.is_empty())
            .collect();
        let relative = decode_path(&encoded)?;
        // Redirect to the address with or without the last slash: a page's relative links work from
        // only one of the two. The address is rebuilt from its names, so that `//other.example`
        // cannot become a redirect to that host.
        let moved = |slash: &str| {
            let query = uri
                .query()
                .map(|query| format!("?{query}"))
                .unwrap_or_default();
            let path = self.base_path.join(&encoded.join("/"));
            Lookup::Moved(format!("{}{slash}{query}", path.trim_end_matches('/')))
        };
        if uri.path().ends_with('/') {
            if let Some(index) = self.index_file(&relative) {
                return Some(Lookup::File(index));
            }
            self.html_file(&relative).is_some().then(|| moved(""))
        } else {
            if let Some(file) = self.file(&relative).or_else(|| self.html_file(&relative)) {
                return Some(Lookup::File(file));
            }
            self.index_file(&relative).is_some().then(|| moved("/"))
        }
    }

    /// `about.html` for `about`.
    fn html_file(&self, relative: &Path) -> Option<PathBuf> {
        let mut name = relative.as_os_str().to_owned();
        name.push(".html");
        self.file(name.as_ref())
    }

    fn index_file(&self, folder: &Path) -> Option<PathBuf> {
        INDEX_FILES
            .iter()
            .find_map(|name| self.file(&folder.join(name)))
    }

    /// The regular file at `relative`, if it may be served, also after following links.
    fn file(&self, relative: &Path) -> Option<PathBuf> {
        if !self.is_public(relative) {
            return None;
        }
        // Windows has other names for a file, such as `sitetools.toml.`, `GIT~1` and `a::$DATA`.
        if cfg!(windows) {
            return self.canonical_file(relative);
        }
        let mut path = self.root.clone();
        let mut is_file = false;
        for name in relative {
            path.push(name);
            let metadata = path.symlink_metadata().ok()?;
            if metadata.is_symlink() {
                return self.canonical_file(relative);
            }
            is_file = metadata.is_file();
        }
        is_file.then_some(path)
    }

    /// As [`Self::file`], for a path that may not be the file's own. That one must be public too,
    /// or a link would expose what lies outside the folder or is hidden in it.
    fn canonical_file(&self, relative: &Path) -> Option<PathBuf> {
        let path = self.root.join(relative);
        let target = path.canonicalize().ok()?;
        let inside = target.strip_prefix(self.root.canonicalize().ok()?).ok()?;
        (self.is_public(inside) && target.is_file()).then_some(path)
    }

    /// Ignores letter case, as the file system may: `/STATE/` must not reach `state/`.
    fn is_public(&self, relative: &Path) -> bool {
        let relative = lowercase(relative);
        let is_private = |private: &PathBuf| relative.starts_with(private);
        relative.components().all(is_visible) && !self.private.iter().any(is_private)
    }
}

/// Hides dot files such as `.env` and `.git`, and the configuration, since they may hold secrets.
fn is_visible(component: Component<'_>) -> bool {
    // Anything but a plain name, such as `..` or a drive, could lead out of the folder.
    let Component::Normal(name) = component else {
        return false;
    };
    let is_hidden = name.as_encoded_bytes().starts_with(b".") && name != ".well-known";
    !is_hidden && name != "sitetools.toml"
}

/// The relative path that the percent-encoded `names` spell.
fn decode_path(names: &[&str]) -> Option<PathBuf> {
    let mut path = PathBuf::new();
    for name in names {
        let name = percent_decode_str(name).decode_utf8().ok()?;
        // Refuse an encoded separator: it would reach a file past rules on paths, ours or those of
        // a proxy in front, which see only one name here.
        if name.contains(['/', '\\']) {
            return None;
        }
        path.push(&*name);
    }
    Some(path)
}

/// What to do about a folder that cannot be opened.
fn remedy(path: &str, cause: &io::Error) -> String {
    let has_port = path
        .rsplit_once(':')
        .is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    if has_port {
        return format!("for an origin, write http://{path}");
    }
    match cause.kind() {
        io::ErrorKind::NotADirectory => "name the folder that holds this file".into(),
        io::ErrorKind::NotFound => "check the path, or build the site first".into(),
        _ => "check its permissions".into(),
    }
}

/// The value of [`Folder::private`].
fn private_paths(real_root: &Path, config: &Config) -> Vec<PathBuf> {
    let mut paths = vec![&config.server.state_dir];
    if let Some(file) = &config.server.config_file {
        paths.push(file);
    }
    let within_root =
        |path: &PathBuf| Some(lowercase(real_path(path)?.strip_prefix(real_root).ok()?));
    paths.into_iter().filter_map(within_root).collect()
}

fn lowercase(path: &Path) -> PathBuf {
    path.to_string_lossy().to_lowercase().into()
}

/// Like `canonicalize`, for a path whose last parts may not exist yet.
fn real_path(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.ancestors().find_map(|known| {
        let rest = path.strip_prefix(known).ok()?;
        let real = known.canonicalize().ok()?;
        Some(real.components().chain(rest.components()).collect())
    })
}

async fn serve(file: &Path, request: Request) -> Response {
    // Name UTF-8 for plain text and Markdown: unlike pages, they cannot declare an encoding.
    let media_type = match mime_guess::from_path(file).first_or_octet_stream() {
        plain if plain == mime::TEXT_PLAIN => mime::TEXT_PLAIN_UTF_8,
        markdown if markdown.subtype() == "markdown" => {
            "text/markdown; charset=utf-8".parse().unwrap_or(markdown)
        }
        other => other,
    };
    let Ok(response) = ServeFile::new_with_mime(file, &media_type)
        .ignore_multi_range_requests(true)
        .oneshot(request)
        .await;
    response.map(Body::new)
}

/// The site's 404 page. The request's conditions and ranges are left out, and so are the file's
/// validators: they would speak of the missing address, and turn the 404 into a 304 or a 206.
async fn serve_not_found(page: &Path, method: Method) -> Response {
    let mut unconditional = Request::new(Body::empty());
    *unconditional.method_mut() = method;
    let mut response = serve(page, unconditional).await;
    *response.status_mut() = StatusCode::NOT_FOUND;
    for name in [ETAG, LAST_MODIFIED, ACCEPT_RANGES] {
        response.headers_mut().remove(name);
    }
    response
}
