//! Generations as folders, and one file that names the one in service.
//!
//! A folder never changes once it is in service. A change starts a new one whose files are links
//! to the old one's, so it costs only what it adds, and a crash cannot harm what is being read.

use std::fs::{self, File};
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::{Builder, Reader, read};
use crate::index::IndexError;
use crate::index::generations::{Generation, GenerationStorage};
use crate::index::query::{Backend, Columns, Effort};

const SUMMARY_FILE: &str = "index.json";
const GENERATION_PREFIX: &str = "index-";
/// Replicas look for a new generation every second, so after this long none reads the old one.
const REPLICA_DELAY: Duration = Duration::from_secs(5);

pub(in crate::index) struct Folders(pub(in crate::index) PathBuf);

impl Folders {
    fn failure(&self, cause: io::Error) -> IndexError {
        IndexError::Folder {
            path: self.0.clone(),
            cause,
        }
    }

    /// Oldest first.
    fn generations(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).into_iter().flatten().flatten();
        let mut names: Vec<String> = entries
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(|name| name.starts_with(GENERATION_PREFIX))
            .collect();
        names.sort_unstable();
        names
    }

    /// Removes abandoned drafts and old generations. Quick changes may follow each other faster
    /// than replicas look, so they spare the generations that were in service just now.
    fn clear_up(&self, in_service: Option<&str>, effort: Effort) {
        let is_recent = |name: &String| {
            let changed = fs::metadata(self.0.join(name)).and_then(|folder| folder.modified());
            changed.is_ok_and(|time| time.elapsed().is_ok_and(|age| age < REPLICA_DELAY))
        };
        let names = self.generations();
        for (position, name) in names.iter().enumerate() {
            let was_just_replaced =
                Some(name.as_str()) < in_service && names.get(position + 1).is_some_and(is_recent);
            let is_spared = effort == Effort::Quick && was_just_replaced;
            if Some(name.as_str()) != in_service && !is_spared {
                self.discard(name);
            }
        }
    }

    /// Makes the next generation's folder, and has `start` put a writer on it.
    fn start_generation(
        &self,
        start: impl FnOnce(&Path) -> Result<Builder, IndexError>,
    ) -> Result<Generation, IndexError> {
        let time = jiff::Timestamp::now().as_microsecond();
        let name = format!("{GENERATION_PREFIX}{time}");
        let folder = self.0.join(&name);
        fs::create_dir(&folder).map_err(|cause| self.failure(cause))?;
        let writer = Box::new(start(&folder).inspect_err(|_| self.discard(&name))?);
        Ok(Generation { name, writer })
    }

    fn switch_to(&self, generation: &str, summary: &str) -> io::Result<()> {
        let staged = self.0.join(generation).join(SUMMARY_FILE);
        let mut file = File::create(&staged)?;
        file.write_all(summary.as_bytes())?;
        file.sync_all()?;
        // Give every file the usual permissions: tantivy lets only the owner read some of them,
        // and a replica may run as another user.
        let usual = file.metadata()?.permissions();
        for entry in fs::read_dir(self.0.join(generation))? {
            // Ignore a failure: some file systems have no permissions to set.
            let _ = fs::set_permissions(entry?.path(), usual.clone());
        }
        fs::rename(staged, self.0.join(SUMMARY_FILE))?;
        // Sync the folder, so that the rename reaches the disk before any removal of the old
        // generation. Ignore a failure: Windows cannot open a folder, and does not need this.
        let _ = File::open(&self.0).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

/// Sharing the files is safe, since tantivy replaces a file and never writes into one.
fn share_files(from: &Path, to: &Path) -> io::Result<()> {
    for entry in fs::read_dir(from)? {
        let name = entry?.file_name();
        let is_ours_or_a_lock = name == SUMMARY_FILE || name.as_encoded_bytes().ends_with(b".lock");
        // Copy where the file system has no links.
        if !is_ours_or_a_lock && fs::hard_link(from.join(&name), to.join(&name)).is_err() {
            fs::copy(from.join(&name), to.join(&name))?;
            File::options()
                .write(true)
                .open(to.join(&name))?
                .sync_all()?;
        }
    }
    Ok(())
}

impl GenerationStorage for Folders {
    fn summary(&self) -> Result<Option<Vec<u8>>, IndexError> {
        match fs::read(self.0.join(SUMMARY_FILE)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(|cause| self.failure(cause)),
        }
    }

    fn open(&self, generation: &str) -> Result<Arc<dyn Backend>, IndexError> {
        Ok(Arc::new(Reader::open(&self.0.join(generation))?))
    }

    fn verify(&self, generation: &str) -> Result<(), IndexError> {
        read::verify(&self.0.join(generation))
    }

    fn create(
        &self,
        in_service: Option<&str>,
        columns: &Columns,
    ) -> Result<Generation, IndexError> {
        // Clear up first: what a crash left behind may be what fills the disk.
        self.clear_up(in_service, Effort::Thorough);
        self.start_generation(|folder| Builder::create(folder, columns))
    }

    fn amend(&self, in_service: &str, effort: Effort) -> Result<Generation, IndexError> {
        self.clear_up(Some(in_service), effort);
        self.start_generation(|folder| {
            share_files(&self.0.join(in_service), folder).map_err(|cause| self.failure(cause))?;
            Builder::open(folder, effort)
        })
    }

    fn put_in_service(&self, generation: &str, summary: &str) -> Result<(), IndexError> {
        // Leave the previous generation until the next change: on a network volume, a replica that
        // reads a removed file crashes.
        self.switch_to(generation, summary)
            .map_err(|cause| self.failure(cause))
    }

    /// Best effort: Windows keeps a folder that a reader has open, until a later change.
    fn discard(&self, generation: &str) {
        let _ = fs::remove_dir_all(self.0.join(generation));
    }
}
