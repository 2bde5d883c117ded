//! The folder that a build fills. It changes only once the build is whole, and only files that a
//! build made are ever replaced or removed.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::ExportError;

/// Lists the files that builds made. Hosts may serve it, so it has digests of their names, not
/// the names.
pub(super) const RECORD: &str = ".sitetools-build";
const RECORD_HEADING: &str = "sitetools build 1";
/// Inside the output, so that moving a file into place never crosses file systems.
const STAGING: &str = ".sitetools-staging";
const LOCK: &str = "lock";
const NAME_DIGEST_BYTES: usize = 8;

pub(crate) struct Output {
    folder: PathBuf,
    is_new: bool,
    /// What [`RECORD`] lists.
    made_before: BTreeSet<String>,
    _lock: File,
}

impl Output {
    /// Refuses a folder that has other content than a build's, or that overlaps `input`.
    pub(crate) fn claim(folder: &Path, input: &Path) -> Result<Self, ExportError> {
        let refused = |problem: &str| {
            ExportError::Refused(format!("cannot build into {}: {problem}", folder.display()))
        };
        let real = real_path(folder)?;
        let input = real_path(input)?;
        if real.starts_with(&input) || input.starts_with(&real) {
            return Err(refused(
                "it overlaps the site's folder, which is never changed; choose an --out beside it",
            ));
        }
        if real.is_file() {
            return Err(refused("it is a file; give --out a new or empty folder"));
        }
        let is_new = !real.exists();
        let made_before = read_record(&real).map_err(refused)?;

        let staging = real.join(STAGING);
        fs::create_dir_all(&staging).map_err(ExportError::writing(folder))?;
        let lock = File::create(staging.join(LOCK)).map_err(ExportError::writing(folder))?;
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
        // Remove what a build that was cut short has left.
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
                "the build would replace {}, which sitetools did not make; move it into the \
                 site's folder, or remove it",
                self.folder.join(file).display()
            )));
        }

        // Record the files of both builds first: if this is cut short, the next must know them all.
        self.write_record(old.iter().chain(&new))?;
        for file in old.iter().filter(|file| !new.contains(*file)) {
            let path = self.folder.join(file);
            fs::remove_file(&path).map_err(ExportError::writing(&path))?;
            // Remove the folders that this leaves empty, stopping at the first that is not.
            let _ = path.ancestors().skip(1).try_for_each(fs::remove_dir);
        }
        for file in &new {
            let path = self.folder.join(file);
            in_folder(&path, || fs::rename(staged.join(file), &path))?;
        }
        self.write_record(new.iter())?;
        Ok(new.len())
    }

    fn write_record<'a>(
        &self,
        files: impl Iterator<Item = &'a PathBuf>,
    ) -> Result<(), ExportError> {
        let digests: BTreeSet<String> = files.map(|file| name_digest(file) + "\n").collect();
        let text = format!("{RECORD_HEADING}\n{}", String::from_iter(digests));
        let draft = self.folder.join(STAGING).join(RECORD);
        write_file(&draft, text.as_bytes())?;
        let path = self.folder.join(RECORD);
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

/// The digests of the files that earlier builds made in `folder`, or why no build may use it.
fn read_record(folder: &Path) -> Result<BTreeSet<String>, &'static str> {
    match fs::read_to_string(folder.join(RECORD)) {
        Ok(record) if record.lines().next() == Some(RECORD_HEADING) => {
            Ok(record.lines().skip(1).map(String::from).collect())
        }
        Ok(_) => Err("another version of sitetools made it; remove it, or choose another --out"),
        Err(_) if has_content(folder) => {
            Err("it is not empty, and sitetools did not make it; give --out a new or empty folder")
        }
        Err(_) => Ok(BTreeSet::new()),
    }
}

fn has_content(folder: &Path) -> bool {
    let Ok(entries) = fs::read_dir(folder) else {
        return false;
    };
    entries.flatten().any(|entry| entry.file_name() != STAGING)
}

pub(super) fn write_file(path: &Path, content: &[u8]) -> Result<(), ExportError> {
    in_folder(path, || fs::write(path, content))
}

/// Runs `make`, once the folder for `path` exists.
pub(super) fn in_folder<T>(
    path: &Path,
    make: impl FnOnce() -> io::Result<T>,
) -> Result<T, ExportError> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(ExportError::writing(path))?;
    }
    make().map_err(ExportError::writing(path))
}

/// Relative to `folder`. Links count as files.
fn files(folder: &Path) -> Result<BTreeSet<PathBuf>, ExportError> {
    let mut files = BTreeSet::new();
    let is_content = |entry: &walkdir::DirEntry| entry.depth() != 1 || entry.file_name() != STAGING;
    let walk = walkdir::WalkDir::new(folder).min_depth(1).into_iter();
    for entry in walk.filter_entry(is_content) {
        let entry = entry.map_err(|error| ExportError::reading(folder)(error.into()))?;
        if !entry.file_type().is_dir()
            && let Ok(relative) = entry.path().strip_prefix(folder)
        {
            files.insert(relative.into());
        }
    }
    Ok(files)
}

fn name_digest(file: &Path) -> String {
    let names: Vec<&[u8]> = file.iter().map(|name| name.as_encoded_bytes()).collect();
    super::hex(&Sha256::digest(names.join(&b'/'))[..NAME_DIGEST_BYTES])
}

/// With links and `..` resolved, also where the last parts do not exist yet.
pub(super) fn real_path(path: &Path) -> Result<PathBuf, ExportError> {
    let mut real = PathBuf::new();
    let absolute = std::path::absolute(path).map_err(ExportError::reading(path))?;
    for part in absolute.components() {
        if part == std::path::Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    Ok(real)
}
