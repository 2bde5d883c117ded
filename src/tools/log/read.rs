//! Reading the log back, oldest call first.

use std::fs::File;
use std::io::{self, BufRead as _, BufReader, ErrorKind};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::file::{OLD_FILES, file};
use super::{Entry, FORMAT};

pub(super) enum Line {
    Call(Entry),
    /// Written by a later release.
    Newer,
    Damaged,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot read the call log {}: {cause}", path.display())]
pub(crate) struct ReadError {
    path: PathBuf,
    cause: io::Error,
}

pub(crate) fn exists_in(folder: &Path) -> bool {
    (0..=OLD_FILES).any(|age| file(folder, age).exists())
}

pub(super) fn each_line(folder: &Path, mut visit: impl FnMut(Line)) -> Result<(), ReadError> {
    // All are opened first, so that a rotation while we read neither repeats nor hides a file.
    let mut files = Vec::new();
    for path in (0..=OLD_FILES).rev().map(|age| file(folder, age)) {
        match File::open(&path) {
            Ok(opened) => files.push((path, opened)),
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(cause) => return Err(ReadError { path, cause }),
        }
    }
    for (path, opened) in files {
        for bytes in BufReader::new(opened).split(b'\n') {
            let bytes = bytes.map_err(|cause| ReadError {
                path: path.clone(),
                cause,
            })?;
            let (text, _) = encoding_rs::UTF_8.decode_with_bom_removal(&bytes);
            if !text.trim().is_empty() {
                visit(parse(&text));
            }
        }
    }
    Ok(())
}

fn parse(line: &str) -> Line {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    match serde_json::from_str::<Entry>(line) {
        Ok(entry) if entry.version == FORMAT => Line::Call(entry),
        _ if serde_json::from_str::<Versioned>(line).is_ok_and(|line| line.version > FORMAT) => {
            Line::Newer
        }
        _ => Line::Damaged,
    }
}
