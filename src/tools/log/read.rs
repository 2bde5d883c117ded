//! Reading the log back.

use std::fs::File;
use std::io::{self, BufRead as _, BufReader, ErrorKind, Read as _, Seek as _, SeekFrom};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::file::{OLD_FILES, file};
use super::{Entry, FORMAT};

/// Enough for a few hundred calls of the usual size.
const FIRST_TAIL_BYTES: u64 = 64 << 10;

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

/// Oldest first.
fn open_all(folder: &Path) -> Result<Vec<(PathBuf, File)>, ReadError> {
    // All are opened first, so that a rotation while we read neither repeats nor hides a file.
    let mut files = Vec::new();
    for path in (0..=OLD_FILES).rev().map(|age| file(folder, age)) {
        match File::open(&path) {
            Ok(opened) => files.push((path, opened)),
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(cause) => return Err(ReadError { path, cause }),
        }
    }
    Ok(files)
}

/// The last `count` calls, newest first. It reads only the end of the log.
pub(crate) fn latest(folder: &Path, count: usize) -> Result<Vec<Entry>, ReadError> {
    let mut calls = Vec::new();
    for (path, mut opened) in open_all(folder)?.into_iter().rev() {
        if calls.len() == count {
            break;
        }
        let found = last_calls(&mut opened, count - calls.len());
        calls.extend(found.map_err(|cause| ReadError { path, cause })?);
    }
    Ok(calls)
}

fn last_calls(log: &mut File, count: usize) -> io::Result<Vec<Entry>> {
    let length = log.metadata()?.len();
    let mut tail_bytes = FIRST_TAIL_BYTES;
    loop {
        let start = length.saturating_sub(tail_bytes);
        let mut tail = Vec::new();
        log.seek(SeekFrom::Start(start))?;
        log.read_to_end(&mut tail)?;
        let (text, _) = encoding_rs::UTF_8.decode_with_bom_removal(&tail);
        // A line that the tail cuts in two counts as damaged, and a longer tail has it whole.
        let calls = text.lines().rev().filter_map(|line| match parse(line) {
            Line::Call(entry) => Some(entry),
            Line::Newer | Line::Damaged => None,
        });
        let calls: Vec<Entry> = calls.take(count).collect();
        if calls.len() == count || start == 0 {
            return Ok(calls);
        }
        tail_bytes *= 4;
    }
}

/// Oldest call first.
pub(super) fn each_line(folder: &Path, mut visit: impl FnMut(Line)) -> Result<(), ReadError> {
    for (path, opened) in open_all(folder)? {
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
