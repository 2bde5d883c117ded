//! Generations as folders, and one file that names the one in service.

use std::fs::{self, File};
use std::io::{self, Write as _};
use std::path::PathBuf;

use super::{Builder, Reader};
use crate::index::IndexError;
use crate::index::query::{Backend, Columns};
use crate::index::store::{Generation, GenerationStorage};

const SUMMARY_FILE: &str = "index.json";
const GENERATION_PREFIX: &str = "index-";

pub(in crate::index) struct Folders(pub(in crate::index) PathBuf);

impl Folders {
    fn failure(&self, cause: io::Error) -> IndexError {
        IndexError::Folder {
            path: self.0.clone(),
            cause,
        }
    }

    /// Best effort: Windows keeps a folder that a reader has open, until a later crawl.
    fn remove_all_but(&self, generation: &str) {
        let Ok(entries) = fs::read_dir(&self.0) else {
            return;
        };
        let is_other_generation =
            |name: &str| name.starts_with(GENERATION_PREFIX) && name != generation;
        for entry in entries.flatten() {
            if entry.file_name().to_str().is_some_and(is_other_generation) {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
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

impl GenerationStorage for Folders {
    fn summary(&self, _: Option<&str>) -> Result<Option<Vec<u8>>, IndexError> {
        match fs::read(self.0.join(SUMMARY_FILE)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(|cause| self.failure(cause)),
        }
    }

    fn open(&self, generation: &str) -> Result<Box<dyn Backend>, IndexError> {
        Ok(Box::new(Reader::open(&self.0.join(generation))?))
    }

    fn create(
        &self,
        in_service: Option<&str>,
        columns: &Columns,
    ) -> Result<Generation, IndexError> {
        // Clear up first: what a crash left behind may be what fills the disk.
        self.remove_all_but(in_service.unwrap_or_default());
        let name = format!(
            "{GENERATION_PREFIX}{}",
            jiff::Timestamp::now().as_microsecond()
        );
        let folder = self.0.join(&name);
        fs::create_dir(&folder).map_err(|cause| self.failure(cause))?;
        let writer =
            Box::new(Builder::create(&folder, columns).inspect_err(|_| self.discard(&name))?);
        Ok(Generation { name, writer })
    }

    fn put_in_service(&self, generation: &str, summary: &str) -> Result<(), IndexError> {
        // Leave the previous generation until the next crawl: on a network volume, a replica that
        // reads a removed file crashes.
        self.switch_to(generation, summary)
            .map_err(|cause| self.failure(cause))
    }

    fn discard(&self, generation: &str) {
        let _ = fs::remove_dir_all(self.0.join(generation));
    }
}
