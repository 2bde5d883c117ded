//! The folder that a build fills. It changes only once the build is whole, and only files that a
//! build made are ever replaced or removed.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::ExportError;

/// Lists the files that builds made. Hosts may serve it, so it has digests of their names, not the names.
pub(super) const RECORD: &str = ".sitetools-build";
const RECORD_HEADING: &str = "sitetools build 1";
/// Inside the output, so that moving a file into place never crosses file systems.
const STAGING: &str = ".sitetools-staging";
const LOCK: &str = "lock";

pub(crate) struct Output {
    folder: PathBuf,
    is_new: bool,
    made_before: BTreeSet<String>,
    _lock: File,
}

impl Output {
    /// Refuses a folder that has other content than a build's, or that overlaps `input`.
    pub(crate) fn claim(folder: &Path, input: &Path) -> Result<Self, ExportError> {
        let refused = |problem: &str| {
            ExportError::Refused(format!("cannot build into {}: {problem}", folder.display()))
        };
        let (real, input) = (real_path(folder)?, real_path(input)?);
        if real.starts_with(&input) || input.starts_with(&real) {
            return Err(refused(
                "it overlaps the site's folder, which is never changed; choose an --out beside it",
            ));
        }
        if real.is_file() {
            return Err(refused("it is a file; give --out a new or empty folder"));
        }
        let is_new = !real.exists();
        let has_content = || {
            fs::read_dir(&real)
                .into_iter()
                .flatten()
                .flatten()
                .any(|entry| entry.file_name() != STAGING)
        };
        let made_before = match fs::read_to_string(real.join(RECORD)) {
            Ok(record) if record.lines().next() == Some(RECORD_HEADING) => {
                record.lines().skip(1).map(String::from).collect()
            }
            Ok(_) => {
                return Err(refused(
                    "another version of sitetools made it; remove it, or choose another --out",
                ));
            }
            Err(_) if has_content() => {
                return Err(refused(
                    "it is not empty, and sitetools did not make it; give --out a new or empty folder",
                ));
            }
            Err(_) => BTreeSet::new(),
        };

        let staging = real.join(STAGING);
        let lock = fs::create_dir_all(&staging).and_then(|()| File::create(staging.join(LOCK)));
        let lock = lock.map_err(ExportError::writing(folder))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => {
                refused("another build is filling it; wait for that to finish")
            }
            TryLockError::Error(cause) => ExportError::writing(folder)(cause),
        })?;
        let output = Self {
            folder: real,
            is_new,
            made_before,
            _lock: lock,
        };
        if output.staged().exists() {
            fs::remove_dir_all(output.staged()).map_err(ExportError::writing(&output.staged()))?;
        }
        Ok(output)
    }

    /// Where the build writes the site until [`Self::publish`].
    pub(super) fn staged(&self) -> PathBuf {
        self.folder.join(STAGING).join("site")
    }

    /// Moves the staged site into place, and says how many files it has. What others have put in
    /// the folder since the last build, such as `.git` or `CNAME`, stays.
    pub(super) fn publish(self) -> Result<usize, ExportError> {
        let staged = self.staged();
        let new = files(&staged)?;
        let (old, foreign): (Vec<PathBuf>, Vec<PathBuf>) = files(&self.folder)?
            .into_iter()
            .partition(|file| self.made_before.contains(&name_digest(file)));
        let clashes = |file: &&PathBuf| {
            staged.join(file).exists() || file.ancestors().any(|above| new.contains(above))
        };
        if let Some(file) = foreign.iter().find(clashes) {
            return Err(ExportError::Refused(format!(
                "the build would replace {}, which sitetools did not make; move it into the site's folder, or remove it",
                self.folder.join(file).display()
            )));
        }

        // Should this be cut short, the next build must know the files of both.
        self.record(old.iter().chain(&new))?;
        for file in old.iter().filter(|file| !new.contains(*file)) {
            let path = self.folder.join(file);
            fs::remove_file(&path).map_err(ExportError::writing(&path))?;
            let _ = path.ancestors().skip(1).try_for_each(fs::remove_dir);
        }
        for file in &new {
            let path = self.folder.join(file);
            in_folder(&path, || fs::rename(staged.join(file), &path))?;
        }
        self.record(new.iter())?;
        Ok(new.len())
    }

    fn record<'a>(&self, files: impl Iterator<Item = &'a PathBuf>) -> Result<(), ExportError> {
        let digests: BTreeSet<String> = files.map(|file| name_digest(file) + "\n").collect();
        let (draft, path) = (
            self.folder.join(STAGING).join(RECORD),
            self.folder.join(RECORD),
        );
        write_file(
            &draft,
            format!("{RECORD_HEADING}\n{}", String::from_iter(digests)).as_bytes(),
        )?;
        fs::rename(draft, &path).map_err(ExportError::writing(&path))
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(self.folder.join(STAGING));
        if self.is_new {
            // This fails, as it should, unless the build left the folder empty.
            let _ = fs::remove_dir(&self.folder);
        }
    }
}

pub(super) fn write_file(path: &Path, content: &[u8]) -> Result<(), ExportError> {
    in_folder(path, || fs::write(path, content))
}

/// Runs `make`, once the folder for `path` exists.
pub(super) fn in_folder<T>(
    path: &Path,
    make: impl FnOnce() -> io::Result<T>,
) -> Result<T, ExportError> {
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| make())
        .map_err(ExportError::writing(path))
}

/// Relative to `folder`. Links count as files.
fn files(folder: &Path) -> Result<BTreeSet<PathBuf>, ExportError> {
    let mut files = BTreeSet::new();
    let is_content = |entry: &walkdir::DirEntry| entry.depth() != 1 || entry.file_name() != STAGING;
    for entry in walkdir::WalkDir::new(folder)
        .min_depth(1)
        .into_iter()
        .filter_entry(is_content)
    {
        let entry = entry.map_err(|error| ExportError::reading(folder)(error.into()))?;
        files.extend(
            entry
                .path()
                .strip_prefix(folder)
                .ok()
                .filter(|_| !entry.file_type().is_dir())
                .map(PathBuf::from),
        );
    }
    Ok(files)
}

fn name_digest(file: &Path) -> String {
    let names: Vec<&[u8]> = file.iter().map(|name| name.as_encoded_bytes()).collect();
    super::hex(&Sha256::digest(names.join(&b'/'))[..8])
}

/// With links and `..` resolved, also where the last parts do not exist yet.
pub(super) fn real_path(path: &Path) -> Result<PathBuf, ExportError> {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path)
        .map_err(ExportError::reading(path))?
        .components()
    {
        if part == std::path::Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    Ok(real)
}
