//! The server's sockets, its threads, and how many connections it takes.

use std::io::{self, ErrorKind};
use std::net::TcpListener;
use std::num::NonZeroUsize;
use std::sync::Arc;

use anyhow::{Context as _, anyhow, bail};
use tokio::runtime::Builder;
use tokio::sync::oneshot;

use crate::config::Config;
use crate::open_files;
use crate::server::listener::{self, Listener};

/// Gives the outcome when the server has stopped.
pub(super) type Finished = oneshot::Receiver<io::Result<()>>;

/// `setting` names the flag or key that an error tells the user to change.
pub(super) async fn bind(
    address: &str,
    setting: &str,
    loopback_only: bool,
) -> anyhow::Result<TcpListener> {
    let unclear = format!(
        "cannot listen on {address:?}; give {setting} an address and a port, as in 127.0.0.1:8040"
    );
    let found = tokio::net::lookup_host(address)
        .await
        .context(unclear.clone())?;
    // Prefer IPv4 where a name, such as localhost, has both kinds of address.
    let address = found
        .min_by_key(|address| address.is_ipv6())
        .context(unclear)?;
    if loopback_only && !address.ip().is_loopback() {
        bail!(
            "dev and demo listen on loopback only, which {address} is not; use `sitetools serve` \
             to reach other machines"
        );
    }
    listener::bind(address).map_err(|error| {
        let cause = match error.kind() {
            ErrorKind::AddrInUse => {
                "the port is already in use; stop the program that has it, or".into()
            }
            ErrorKind::PermissionDenied => "ports below 1024 need a privilege; grant it, or".into(),
            ErrorKind::AddrNotAvailable => "this machine has no such address;".into(),
            _ => format!("{error};"),
        };
        anyhow!("cannot listen on {address}: {cause} choose another address with {setting}")
    })
}

/// Pages get threads that no crawl, search or conversion ever runs on.
pub(super) fn serve_on_own_threads(
    listener: Arc<Listener>,
    socket: TcpListener,
    workers: Option<NonZeroUsize>,
) -> io::Result<Finished> {
    let workers = workers
        .or_else(|| std::thread::available_parallelism().ok())
        .map_or(1, NonZeroUsize::get);
    let (finish, finished) = oneshot::channel();
    std::thread::Builder::new()
        .name("serve".into())
        .spawn(move || {
            let mut builder = if workers == 1 {
                Builder::new_current_thread()
            } else {
                Builder::new_multi_thread()
            };
            let runtime = builder
                .worker_threads(workers)
                .thread_name("serve")
                .enable_all()
                .build();
            let _ = finish.send(runtime.and_then(|runtime| runtime.block_on(listener.run(socket))));
        })?;
    Ok(finished)
}

/// `limits.connections`, or fewer if the system's limit on open files demands it.
pub(super) fn connection_capacity(config: &Config) -> usize {
    let wanted = config.limits.connections.get();
    let files = open_files::limit();
    let possible = open_files::possible_connections();
    if possible < wanted / 2 {
        tracing::info!(
            "the limit of {files} open files allows {possible} connections; raise it (ulimit -n) \
             for more"
        );
    }
    wanted.min(possible)
}
