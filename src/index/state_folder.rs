//! Where a site's store, indexes and call log are kept.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::IndexError;
use crate::config::Config;

/// A site's folder is named for the end of its address, and a digest of the whole.
const READABLE_NAME_CHARACTERS: usize = 40;
const NAME_DIGEST_BYTES: usize = 6;

/// The folder for the state of `site`, which is its origin or absolute path. `index.name` takes
/// its place where machines know one site under different addresses.
pub(crate) fn site_folder(config: &Config, site: &str) -> PathBuf {
    let state_dir = &config.server.state_dir;
    match &config.index.name {
        Some(name) => state_dir.join(name),
        None => state_dir.join(folder_name(site)),
    }
}

fn folder_name(site: &str) -> String {
    let last_part = site
        .trim_end_matches(['/', '\\'])
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or_default();
    let readable: String = last_part
        .chars()
        .map(|c| if c.is_ascii_alphanumeric() { c } else { '-' })
        .take(READABLE_NAME_CHARACTERS)
        .collect();
    let digest: String = Sha256::digest(site)
        .iter()
        .take(NAME_DIGEST_BYTES)
        .map(|byte| format!("{byte:02x}"))
        .collect();
    format!("{readable}-{digest}")
}

/// [`site_folder`], made if it is missing. A replica only reads, so it can do without.
pub(crate) fn create_site_folder(config: &Config, site: &str) -> Result<PathBuf, IndexError> {
    let state_dir = &config.server.state_dir;
    let folder = site_folder(config, site);
    if let Err(cause) = create_in_state_dir(state_dir, &folder)
        && !config.index.read_only
    {
        return Err(IndexError::Folder {
            path: state_dir.clone(),
            cause,
        });
    }
    Ok(folder)
}

/// Hides the state folder from Git only if it is new: one that was there may hold other files.
fn create_in_state_dir(state_dir: &Path, folder: &Path) -> io::Result<()> {
    let is_new = !state_dir.exists();
    fs::create_dir_all(folder)?;
    if is_new {
        fs::write(state_dir.join(".gitignore"), "*\n")?;
    }
    Ok(())
}
