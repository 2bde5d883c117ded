//! DevTools over a pipe. No other user of the machine can attach to it, and the browser ends when
//! the pipe closes, however this process has ended.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt as _;
use std::process::{Child, Command, Stdio};

use futures_util::{sink, stream};
use tokio::io::{AsyncBufReadExt as _, AsyncWriteExt as _, BufReader};

use super::{Connection, SpawnOptions};

/// The browser wants the pipe on descriptors 3 and 4, which safe Rust cannot arrange and a shell
/// can.
/// The shell also stays to remove the scratch folder, in case we are not there to do it.
const SUPERVISOR: &str = r#""$@" --remote-debugging-pipe 3<&0 4>&1 </dev/null >&2; rm -rf -- "$0""#;

pub(super) fn spawn(
    options: SpawnOptions<'_>,
) -> io::Result<(Child, impl Future<Output = io::Result<Connection>> + use<>)> {
    let (ours, theirs) = UnixStream::pair()?;
    ours.set_nonblocking(true)?;
    let (reader, writer) = tokio::net::UnixStream::from_std(ours)?.into_split();
    let child = Command::new("/bin/sh")
        .args(["-c", SUPERVISOR])
        .args([options.scratch, options.executable])
        .args(options.switches)
        .env("TMPDIR", options.scratch)
        .stdin(OwnedFd::from(theirs.try_clone()?))
        .stdout(OwnedFd::from(theirs))
        .stderr(options.log)
        .process_group(0)
        .spawn()?;

    // Each message ends with a zero byte.
    let incoming = stream::unfold(BufReader::new(reader).split(0), async |mut messages| {
        Some((messages.next_segment().await.ok()??, messages))
    });
    let outgoing = sink::unfold(writer, async |mut writer, message: String| {
        writer
            .write_all((message + "\0").as_bytes())
            .await
            .map(|()| writer)
    });
    let connection = Connection::new(incoming, outgoing);
    Ok((child, std::future::ready(Ok(connection))))
}

/// Ends the shell's whole process group.
pub(super) fn kill(child: &mut Child) {
    let group = format!("kill -s KILL -- -{}", child.id());
    let _ = Command::new("/bin/sh")
        .args(["-c", &group])
        .stdin(Stdio::null())
        .stderr(Stdio::null())
        .status();
    let _ = child.kill();
}
