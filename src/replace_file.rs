//! Replacing a file so that no reader finds half of it.

use std::path::Path;
use std::{fs, io};

/// Two writers of one file must take turns, since they share its draft.
pub(crate) fn replace_file(file: &Path, content: &[u8]) -> io::Result<()> {
    let draft = file.with_extension("new");
    fs::write(&draft, content)?;
    fs::rename(draft, file)
}
