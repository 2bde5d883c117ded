//! Which files of the site's folder are copied: those that `serve` would hand out.

use std::path::{Path, PathBuf};

use super::output::{RECORD, real_path};
use super::{ExportError, OUR_FOLDER};
use crate::config::Config;

const PUBLIC_DOT_NAMES: [&str; 2] = [".well-known", ".nojekyll"];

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
                "{} is the result of a build, or has a {OUR_FOLDER} of its own; build from the original site",
                folder.display()
            )));
        }
        let private = [
            Some(&config.server.state_dir),
            config.server.config_file.as_ref(),
        ];
        let private: Vec<PathBuf> = private
            .into_iter()
            .flatten()
            .map(|path| real_path(path))
            .collect::<Result<_, _>>()?;
        let objection = |path: &Path| {
            let Ok(relative) = path.strip_prefix(&root) else {
                return Some("a link out of the folder");
            };
            let names = || {
                relative
                    .iter()
                    .map(|name| name.to_string_lossy().to_lowercase())
            };
            let is_ours = |own: &PathBuf| own.starts_with(&root) && path.starts_with(own);
            if private.iter().any(is_ours) || names().any(|name| name == "sitetools.toml") {
                return Some("configuration or state");
            }
            names()
                .any(|name| name.starts_with('.') && !PUBLIC_DOT_NAMES.contains(&name.as_str()))
                .then_some("hidden")
        };

        let mut source = Self {
            root: root.clone(),
            files: Vec::new(),
            left_out: Vec::new(),
        };
        let mut walk = walkdir::WalkDir::new(&root)
            .min_depth(1)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let path = error.path().unwrap_or(&root).to_owned();
                    let why = objection(&path).or(path
                        .is_symlink()
                        .then_some("a link that leads nowhere or in a circle"));
                    source.leave_out(
                        &path,
                        why.ok_or_else(|| ExportError::reading(&path)(error.into()))?,
                    );
                    continue;
                }
            };
            let (path, kind) = (entry.path(), entry.file_type());
            let target = if entry.path_is_symlink() {
                real_path(path)?
            } else {
                path.into()
            };
            if kind.is_file() && entry.file_name() == ".htaccess" {
                refuse_guarded(path, &root, config)?;
            }
            match objection(path).or_else(|| objection(&target)) {
                Some(why) => {
                    source.leave_out(path, why);
                    if kind.is_dir() {
                        walk.skip_current_dir();
                    }
                }
                None if is_compressed_page(path) => {
                    source.leave_out(path, "hosts would serve it, without the script")
                }
                None if kind.is_file() => source
                    .files
                    .extend(path.strip_prefix(&root).map(PathBuf::from)),
                None if kind.is_dir() => {}
                None => source.leave_out(path, "not a regular file"),
            }
        }
        if !source.files.iter().any(|file| is_page(file)) {
            let remedy = "give the folder that your site generator fills";
            return Err(ExportError::Refused(format!(
                "{} has no HTML file; {remedy}",
                folder.display()
            )));
        }
        Ok(source)
    }

    fn leave_out(&mut self, path: &Path, why: &str) {
        self.left_out.push(format!(
            "{} ({why})",
            path.strip_prefix(&self.root).unwrap_or(path).display()
        ));
    }
}

/// The index is public, whatever password the host asks for the pages in it.
fn refuse_guarded(htaccess: &Path, root: &Path, config: &Config) -> Result<(), ExportError> {
    let rules = std::fs::read(htaccess).map_err(ExportError::reading(htaccess))?;
    let (rules, ..) = encoding_rs::UTF_8.decode(&rules);
    let asks_for_password =
        rules
            .to_lowercase()
            .lines()
            .map(str::split_whitespace)
            .any(|mut words| {
                words.next() == Some("authtype") && words.next().is_some_and(|kind| kind != "none")
            });
    let folder = htaccess
        .parent()
        .and_then(|folder| folder.strip_prefix(root).ok())
        .unwrap_or(Path::new(""));
    let folder: String = folder
        .iter()
        .map(|name| format!("{}/", name.to_string_lossy()))
        .collect();
    // In the top folder it guards the index too.
    if !asks_for_password
        || folder.is_empty()
        || config
            .site
            .exclude
            .covers(&config.site.base_path.join(&folder))
    {
        return Ok(());
    }
    Err(ExportError::Refused(format!(
        "{} asks for a password, but the index would show its pages to all; add \"/{folder}**\" to site.exclude, and \
         copy the file into the output",
        htaccess.display()
    )))
}

pub(super) fn is_page(file: &Path) -> bool {
    mime_guess::from_path(file).first_raw() == Some("text/html")
}

/// Such as `index.html.gz` beside `index.html`.
fn is_compressed_page(file: &Path) -> bool {
    let original = file.with_extension("");
    file.extension()
        .is_some_and(|ending| ["gz", "br", "zst"].iter().any(|known| ending == *known))
        && is_page(&original)
        && original.is_file()
}
