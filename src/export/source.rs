//! Which files of the site's folder are copied: those that `serve` would hand out.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::output::{RECORD, real_path};
use super::{ExportError, OUR_FOLDER};
use crate::config::Config;

const PUBLIC_DOT_NAMES: [&str; 2] = [".well-known", ".nojekyll"];
const COMPRESSED_ENDINGS: [&str; 3] = ["gz", "br", "zst"];

pub(crate) struct Source {
    pub(super) root: PathBuf,
    /// Relative to the root, in the order of their names.
    pub(super) files: Vec<PathBuf>,
    /// Each with the reason.
    pub(super) left_out: Vec<String>,
}

impl Source {
    pub(crate) fn list(folder: &Path, config: &Config) -> Result<Self, ExportError> {
        let root = real_path(folder)?;
        if root.join(OUR_FOLDER).exists() || root.join(RECORD).exists() {
            return Err(ExportError::Refused(format!(
                "{} is the result of a build, or has a {OUR_FOLDER} of its own; build from the \
                 original site",
                folder.display()
            )));
        }
        let mut source = Self {
            root,
            files: Vec::new(),
            left_out: Vec::new(),
        };
        source.walk(config)?;
        if !source.files.iter().any(|file| is_page(file)) {
            let remedy = "give the folder that your site generator fills";
            return Err(ExportError::Refused(format!(
                "{} has no HTML file; {remedy}",
                folder.display()
            )));
        }
        Ok(source)
    }

    fn walk(&mut self, config: &Config) -> Result<(), ExportError> {
        let private = private_paths(config)?;
        let mut walk = WalkDir::new(&self.root)
            .min_depth(1)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.leave_out_unreadable(error, &private)?;
                    continue;
                }
            };
            let path = entry.path();
            let kind = entry.file_type();
            let target = if entry.path_is_symlink() {
                real_path(path)?
            } else {
                path.into()
            };
            if kind.is_file() && entry.file_name() == ".htaccess" {
                refuse_guarded(path, &self.root, config)?;
            }
            let objection = self
                .objection(path, &private)
                .or_else(|| self.objection(&target, &private));
            if let Some(why) = objection {
                self.leave_out(path, why);
                if kind.is_dir() {
                    walk.skip_current_dir();
                }
            } else if is_compressed_page(path) {
                self.leave_out(path, "hosts would serve it, without the script");
            } else if kind.is_file() {
                self.files.push(self.relative(path).into());
            } else if !kind.is_dir() {
                self.leave_out(path, "not a regular file");
            }
        }
        Ok(())
    }

    /// Why `path` must not be published, if it must not.
    fn objection(&self, path: &Path, private: &[PathBuf]) -> Option<&'static str> {
        let Ok(relative) = path.strip_prefix(&self.root) else {
            return Some("a link out of the folder");
        };
        let names: Vec<String> = relative
            .iter()
            .map(|name| name.to_string_lossy().to_lowercase())
            .collect();
        // Ignore a private folder that lies around the site: it would cover every file.
        let is_private = private
            .iter()
            .any(|own| own.starts_with(&self.root) && path.starts_with(own));
        if is_private || names.iter().any(|name| name == "sitetools.toml") {
            return Some("configuration or state");
        }
        if names.iter().any(|name| is_hidden(name)) {
            return Some("hidden");
        }
        None
    }

    /// Fails unless the file is a broken link, or would have been left out anyway.
    fn leave_out_unreadable(
        &mut self,
        error: walkdir::Error,
        private: &[PathBuf],
    ) -> Result<(), ExportError> {
        let path = error.path().unwrap_or(&self.root).to_owned();
        let why = match self.objection(&path, private) {
            Some(why) => why,
            None if path.is_symlink() => "a link that leads nowhere or in a circle",
            None => return Err(ExportError::reading(&path)(error.into())),
        };
        self.leave_out(&path, why);
        Ok(())
    }

    fn leave_out(&mut self, path: &Path, why: &str) {
        let note = format!("{} ({why})", self.relative(path).display());
        self.left_out.push(note);
    }

    fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.root).unwrap_or(path)
    }
}

/// The state folder and the configuration file.
fn private_paths(config: &Config) -> Result<Vec<PathBuf>, ExportError> {
    let mut paths = vec![real_path(&config.server.state_dir)?];
    if let Some(file) = &config.server.config_file {
        paths.push(real_path(file)?);
    }
    Ok(paths)
}

fn is_hidden(name: &str) -> bool {
    name.starts_with('.') && !PUBLIC_DOT_NAMES.contains(&name)
}

/// Refuses to index a folder that is behind a password: the index is public, whatever the host
/// asks for the pages in it.
fn refuse_guarded(htaccess: &Path, root: &Path, config: &Config) -> Result<(), ExportError> {
    let rules = std::fs::read(htaccess).map_err(ExportError::reading(htaccess))?;
    let (rules, ..) = encoding_rs::UTF_8.decode(&rules);
    if !rules.to_lowercase().lines().any(asks_for_password) {
        return Ok(());
    }
    let folder = htaccess
        .parent()
        .and_then(|folder| folder.strip_prefix(root).ok())
        .unwrap_or(Path::new(""));
    let folder: String = folder
        .iter()
        .map(|name| format!("{}/", name.to_string_lossy()))
        .collect();
    let guards_the_index_too = folder.is_empty();
    let is_excluded = config
        .site
        .exclude
        .covers(&config.site.base_path.join(&folder));
    if guards_the_index_too || is_excluded {
        return Ok(());
    }
    Err(ExportError::Refused(format!(
        "{} asks for a password, but the index would show its pages to all; add \"/{folder}**\" to \
         site.exclude, and copy the file into the output",
        htaccess.display()
    )))
}

/// `line` is in lower case.
fn asks_for_password(line: &str) -> bool {
    let mut words = line.split_whitespace();
    words.next() == Some("authtype") && words.next().is_some_and(|kind| kind != "none")
}

pub(super) fn is_page(file: &Path) -> bool {
    mime_guess::from_path(file).first_raw() == Some("text/html")
}

/// Such as `index.html.gz` beside `index.html`.
fn is_compressed_page(file: &Path) -> bool {
    let is_compressed = file
        .extension()
        .is_some_and(|ending| COMPRESSED_ENDINGS.iter().any(|known| ending == *known));
    let original = file.with_extension("");
    is_compressed && is_page(&original) && original.is_file()
}
