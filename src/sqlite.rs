//! What the SQLite files of the state folder have in common.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;

use rusqlite::ErrorCode;

/// Takes the lock that lets one process write. `None` if another has it.
pub(crate) fn lock(folder: &Path, name: &str) -> io::Result<Option<File>> {
    fs::create_dir_all(folder)?;
    let lock = File::create(folder.join(name))?;
    match lock.try_lock() {
        Ok(()) => Ok(Some(lock)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(cause)) => Err(cause),
    }
}

/// Removes a database, and first its journal, which would damage the next one.
pub(crate) fn remove(folder: &Path, name: &str) -> io::Result<()> {
    for suffix in ["-wal", "-journal", ""] {
        match fs::remove_file(folder.join(format!("{name}{suffix}"))) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
    }
    Ok(())
}

/// An error without a code is about a row that is missing, or not as we write them.
pub(crate) fn is_damage(error: &rusqlite::Error) -> bool {
    matches!(
        error.sqlite_error_code(),
        None | Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
    )
}
