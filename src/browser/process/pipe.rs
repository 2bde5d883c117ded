//! DevTools over a pipe. No other user of the machine can attach to it, and the browser ends when the pipe
//! closes, however this process has ended.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt as _;
use std::process::{Child, Command, Stdio};

use futures_util::{sink, stream};
use tokio::io::{AsyncBufReadExt as _, AsyncWriteExt as _, BufReader};

use super::{Connection, Launch};

/// The browser wants the pipe on descriptors 3 and 4, which safe Rust cannot arrange and a shell can.
/// The shell also stays to remove the scratch folder, in case we are not there to do it.
const SUPERVISOR: &str = r#""$@" --remote-debugging-pipe 3<&0 4>&1 </dev/null >&2; rm -rf -- "$0""#;

pub(super) fn spawn(
    launch: Launch<'_>,
) -> io::Result<(Child, impl Future<Output = io::Result<Connection>> + use<>)> {
    let (ours, theirs) = UnixStream::pair()?;
    ours.set_nonblocking(true)?;
    let (reader, writer) = tokio::net::UnixStream::from_std(ours)?.into_split();
    let child = Command::new("/bin/sh")
        .args(["-c", SUPERVISOR])
        .args([launch.scratch, launch.executable])
        .args(launch.switches)
        .env("TMPDIR", launch.scratch)
        .stdin(OwnedFd::from(theirs.try_clone()?))
        .stdout(OwnedFd::from(theirs))
        .stderr(launch.log)
        .process_group(0)
        .spawn()?;

    let incoming = stream::unfold(BufReader::new(reader).split(0), async |mut messages| {
        Some((messages.next_segment().await.ok()??, messages))
    });
    let outgoing = sink::unfold(writer, async |mut writer, message: String| {
        writer
            .write_all((message + "\0").as_bytes())
            .await
            .map(|()| writer)
    });
    Ok((
        child,
        std::future::ready(Ok(Connection::new(incoming, outgoing))),
    ))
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
