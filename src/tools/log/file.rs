//! Writing and rotating the log on a thread of its own, so that a slow disk delays no call.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Read as _, Seek as _, SeekFrom, Write as _};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;

use super::{Entry, redact};

const FILE_BYTES: u64 = 10 << 20;
pub(super) const OLD_FILES: usize = 4;
const WAITING_ENTRIES: usize = 1024;
const LATEST_ENTRIES: usize = 100;

pub(crate) struct CallLog {
    writer: Option<(SyncSender<Entry>, JoinHandle<()>)>,
    /// Redacted, newest first: what the lab shows as it happens.
    #[cfg(feature = "cli")]
    latest: Arc<Mutex<VecDeque<Entry>>>,
}

impl CallLog {
    /// Logs to `calls.jsonl` in `folder`, redacting the arguments in `also_redact` too.
    pub(crate) fn open(folder: PathBuf, also_redact: Vec<String>) -> Self {
        let (sender, entries) = mpsc::sync_channel::<Entry>(WAITING_ENTRIES);
        let latest = Arc::new(Mutex::new(VecDeque::new()));
        let feed = latest.clone();
        let thread = std::thread::spawn(move || {
            let mut is_failing = false;
            while let Ok(first) = entries.recv() {
                let mut lines = String::new();
                for mut entry in [first]
                    .into_iter()
                    .chain(entries.try_iter().take(WAITING_ENTRIES))
                {
                    entry.arguments = redact::redacted(&entry.arguments, &also_redact);
                    lines.extend(serde_json::to_string(&entry).map(|line| line + "\n"));
                    let mut feed = feed.lock().unwrap_or_else(PoisonError::into_inner);
                    feed.push_front(entry);
                    feed.truncate(LATEST_ENTRIES);
                }
                let written = append(&folder, &lines, FILE_BYTES);
                if let (Err(error), false) = (&written, is_failing) {
                    tracing::warn!(%error, folder = %folder.display(), "calls cannot be logged");
                }
                is_failing = written.is_err();
            }
        });
        Self {
            writer: Some((sender, thread)),
            #[cfg(feature = "cli")]
            latest,
        }
    }

    #[cfg(feature = "cli")]
    pub(super) fn latest(&self) -> Vec<Entry> {
        self.latest
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .cloned()
            .collect()
    }

    pub(in crate::tools) fn record(&self, entry: Entry) {
        if self
            .writer
            .as_ref()
            .is_some_and(|(sender, _)| sender.try_send(entry).is_err())
        {
            tracing::warn!("a call was not logged, because the disk does not keep up");
        }
    }
}

impl Drop for CallLog {
    /// Waits for the last calls to reach the file.
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.writer.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}

/// The file being written is number 0.
pub(super) fn file(folder: &Path, age: usize) -> PathBuf {
    folder.join(if age == 0 {
        "calls.jsonl".into()
    } else {
        format!("calls.{age}.jsonl")
    })
}

fn append(folder: &Path, lines: &str, file_bytes: u64) -> io::Result<()> {
    if fs::metadata(file(folder, 0)).is_ok_and(|metadata| metadata.len() >= file_bytes) {
        for age in (0..OLD_FILES)
            .rev()
            .filter(|age| file(folder, *age).exists())
        {
            fs::rename(file(folder, age), file(folder, age + 1))?;
        }
    }
    let mut log = File::options()
        .create(true)
        .read(true)
        .append(true)
        .open(file(folder, 0))?;
    // A crash or a full disk can leave half a line, which must not take the next one with it.
    let mut last = [b'\n'];
    if log
        .seek(SeekFrom::End(-1))
        .and_then(|_| log.read_exact(&mut last))
        .is_ok()
        && last != [b'\n']
    {
        log.write_all(b"\n")?;
    }
    log.write_all(lines.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn full_files_move_back_and_the_oldest_goes() {
        let folder = tempfile::tempdir().unwrap();
        for number in 0..7 {
            append(folder.path(), &format!("{number}\n"), 2).unwrap();
        }
        let contents: Vec<String> = (0..=OLD_FILES)
            .map(|age| fs::read_to_string(file(folder.path(), age)).unwrap())
            .collect();
        assert_eq!(contents, ["6\n", "5\n", "4\n", "3\n", "2\n"]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 5);
    }

    #[test]
    fn half_a_line_does_not_spoil_the_next() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(file(folder.path(), 0), "{\"cut").unwrap();
        append(folder.path(), "{}\n", FILE_BYTES).unwrap();
        assert_eq!(
            fs::read_to_string(file(folder.path(), 0)).unwrap(),
            "{\"cut\n{}\n"
        );
    }
}
