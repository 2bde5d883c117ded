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

use super::SiteError;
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
        let failure = |cause: io::Error| {
            let is_address = path
                .rsplit_once(':')
                .is_some_and(|(_, port)| port.parse::<u16>().is_ok());
            let remedy = match cause.kind() {
                _ if is_address => format!("for an origin, write http://{path}"),
                io::ErrorKind::NotADirectory => "name the folder that holds this file".into(),
                io::ErrorKind::NotFound => "check the path, or build the site first".into(),
                _ => "check its permissions".into(),
            };
            SiteError::Folder {
                path: path.into(),
                cause,
                remedy,
            }
        };
        std::fs::read_dir(path).map_err(failure)?;
        let real_root = std::fs::canonicalize(path).map_err(failure)?;
        let private: Vec<PathBuf> = [
            Some(&config.server.state_dir),
            config.server.config_file.as_ref(),
        ]
        .into_iter()
        .flatten()
        .filter_map(|path| Some(lowercase(real_path(path)?.strip_prefix(&real_root).ok()?)))
        .collect();
        if private.iter().any(|path| path.as_os_str().is_empty()) {
            let (cause, remedy) = (
                io::Error::other("it is also the state folder"),
                "choose another --state-dir",
            );
            return Err(SiteError::Folder {
                path: path.into(),
                cause,
                remedy: remedy.into(),
            });
        }
        let root = std::path::absolute(path).map_err(failure)?;
        Ok(Self {
            root,
            base_path: config.site.base_path.clone(),
            private,
        })
    }

    pub(super) fn root(&self) -> &Path {
        &self.root
    }

    pub(super) fn pages(&self) -> io::Result<Vec<SitePath>> {
        let relative = |entry: &walkdir::DirEntry| {
            entry
                .path()
                .strip_prefix(&self.root)
                .ok()
                .map(Path::to_owned)
        };
        let walk = walkdir::WalkDir::new(&self.root)
            .sort_by_file_name()
            .into_iter();
        let mut pages = Vec::new();
        for entry in
            walk.filter_entry(|entry| relative(entry).is_some_and(|path| self.is_public(&path)))
        {
            match entry {
                Ok(entry) => pages.extend(relative(&entry).and_then(|path| self.page_path(&path))),
                Err(error) if error.depth() == 0 => return Err(error.into()),
                Err(error) => tracing::warn!("part of the folder is left out: {error}"),
            }
        }
        Ok(pages)
    }

    /// Where the file at `relative` is served, if it is a page.
    fn page_path(&self, relative: &Path) -> Option<SitePath> {
        let media_type = mime_guess::from_path(relative).first_raw()?;
        let names: Vec<&str> = relative
            .iter()
            .map(|name| name.to_str())
            .collect::<Option<_>>()?;
        let mut path = names.join("/");
        if !matches!(media_type, "text/html" | "application/xhtml+xml")
            || NOT_FOUND_PAGES.contains(&path.as_str())
        {
            return None;
        }
        let (file, name) = (self.file(relative)?, names.last()?);
        if INDEX_FILES.contains(name) && self.index_file(relative.parent()?) == Some(file) {
            path.truncate(path.len() - name.len());
        }
        SitePath::parse(
            &self
                .base_path
                .join(&utf8_percent_encode(&path, NOT_PATH).to_string()),
        )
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
                let mut unconditional = Request::new(Body::empty());
                *unconditional.method_mut() = request.method().clone();
                let mut response = serve(&page, unconditional).await;
                *response.status_mut() = StatusCode::NOT_FOUND;
                for name in [ETAG, LAST_MODIFIED, ACCEPT_RANGES] {
                    response.headers_mut().remove(name);
                }
                response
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
        let mut relative = PathBuf::new();
        for name in &encoded {
            relative.push(
                &*percent_decode_str(name)
                    .decode_utf8()
                    .ok()
                    .filter(|name| !name.contains(['/', '\\']))?,
            );
        }
        let with_extension = || {
            let mut name = relative.clone().into_os_string();
            name.push(".html");
            self.file(name.as_ref())
        };
        // Relative links in a page work only from the right side of the slash, hence the redirects.
        let moved = |slash: &str| {
            let query = uri
                .query()
                .map(|query| format!("?{query}"))
                .unwrap_or_default();
            let path = self.base_path.join(&encoded.join("/"));
            Lookup::Moved(format!("{}{slash}{query}", path.trim_end_matches('/')))
        };
        if uri.path().ends_with('/') {
            self.index_file(&relative)
                .map(Lookup::File)
                .or_else(|| with_extension().map(|_| moved("")))
        } else {
            let file = self.file(&relative).or_else(with_extension);
            file.map(Lookup::File)
                .or_else(|| self.index_file(&relative).map(|_| moved("/")))
        }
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
        let mut path = self.root.clone();
        let mut is_file = false;
        for name in relative {
            path.push(name);
            let metadata = path.symlink_metadata().ok()?;
            if metadata.is_symlink() {
                let path = self.root.join(relative);
                let target = path.canonicalize().ok()?;
                let inside = target.strip_prefix(self.root.canonicalize().ok()?).ok()?;
                return (self.is_public(inside) && target.is_file()).then_some(path);
            }
            is_file = metadata.is_file();
        }
        is_file.then_some(path)
    }

    /// Ignores letter case, as the file system may.
    fn is_public(&self, relative: &Path) -> bool {
        let relative = lowercase(relative);
        let is_visible = |component: Component<'_>| match component {
            Component::Normal(name) if name == ".well-known" => true,
            Component::Normal(name) => {
                name != "sitetools.toml" && !name.as_encoded_bytes().starts_with(b".")
            }
            _ => false,
        };
        relative.components().all(is_visible)
            && !self
                .private
                .iter()
                .any(|private| relative.starts_with(private))
    }
}

fn lowercase(path: &Path) -> PathBuf {
    path.to_string_lossy().to_lowercase().into()
}

/// Like `canonicalize`, for a path whose last parts may not exist yet.
fn real_path(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    path.ancestors().find_map(|known| {
        let rest = path.strip_prefix(known).ok()?;
        Some(
            known
                .canonicalize()
                .ok()?
                .components()
                .chain(rest.components())
                .collect(),
        )
    })
}

async fn serve(file: &Path, request: Request) -> Response {
    // Pages declare their own encoding; plain text cannot.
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
