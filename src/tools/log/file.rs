//! Writing and rotating the log on a thread of its own, so that a slow disk delays no call.

use std::fs::{self, File};
use std::io::{self, Read as _, Seek as _, SeekFrom, Write as _};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::JoinHandle;

use super::{Entry, redact};

const FILE_BYTES: u64 = 10 << 20;
pub(super) const OLD_FILES: usize = 4;
const WAITING_ENTRIES: usize = 1024;

pub(crate) struct CallLog {
    writer: Option<(SyncSender<Entry>, JoinHandle<()>)>,
}

/// What the log's thread works with.
struct LogWriter {
    folder: PathBuf,
    also_redact: Vec<String>,
}

impl LogWriter {
    /// Writes all entries that are waiting in one go, until the log is dropped.
    fn run(&self, entries: &Receiver<Entry>) {
        let mut was_failing = false;
        while let Ok(first) = entries.recv() {
            let mut lines = String::new();
            self.add_line(first, &mut lines);
            for entry in entries.try_iter().take(WAITING_ENTRIES) {
                self.add_line(entry, &mut lines);
            }
            let written = append(&self.folder, &lines, FILE_BYTES);
            // Warn only when the failures begin, since a full disk fails every call.
            if let Err(error) = &written
                && !was_failing
            {
                tracing::warn!(%error, folder = %self.folder.display(), "calls cannot be logged");
            }
            was_failing = written.is_err();
        }
    }

    fn add_line(&self, mut entry: Entry, lines: &mut String) {
        entry.arguments = redact::redacted(&entry.arguments, &self.also_redact);
        if let Ok(line) = serde_json::to_string(&entry) {
            lines.push_str(&line);
            lines.push('\n');
        }
    }
}

impl CallLog {
    /// Logs to `calls.jsonl` in `folder`, redacting the arguments in `also_redact` too.
    pub(crate) fn open(folder: PathBuf, also_redact: Vec<String>) -> Self {
        let (sender, entries) = mpsc::sync_channel(WAITING_ENTRIES);
        let writer = LogWriter {
            folder,
            also_redact,
        };
        Self {
            writer: Some((sender, std::thread::spawn(move || writer.run(&entries)))),
        }
    }

    pub(in crate::tools) fn record(&self, entry: Entry) {
        if let Some((sender, _)) = &self.writer
            && sender.try_send(entry).is_err()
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
    // Start a new line after half of one, which a crash or a full disk can leave. Otherwise it
    // would spoil the next.
    if ends_within_a_line(&mut log) {
        log.write_all(b"\n")?;
    }
    log.write_all(lines.as_bytes())
}

fn ends_within_a_line(log: &mut File) -> bool {
    let mut last = [0];
    let has_last = log.seek(SeekFrom::End(-1)).is_ok() && log.read_exact(&mut last).is_ok();
    has_last && last != [b'\n']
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
