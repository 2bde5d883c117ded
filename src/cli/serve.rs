//! `sitetools serve`, `dev` and `demo`: listening, reloading and stopping.

use std::io::{self, ErrorKind};
use std::net::TcpListener;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use tokio::runtime::{Builder, Handle};
use tokio::sync::{mpsc, oneshot};

use super::print;
use super::start::{Launch, Started};
use super::watch::Edits;
use crate::config::Config;
use crate::server::listener::{self, Listener};
use crate::server::{Metrics, Options, Server};

/// Files that the index, the log and the crawl may have open.
const RESERVED_FILES: u64 = 200;

#[derive(Clone, Copy, PartialEq)]
enum Signal {
    Reload,
    Stop,
}

pub(super) async fn run(launch: Launch) -> anyhow::Result<()> {
    let config = launch.load()?;
    let socket = bind(&config.server.listen, "--listen", launch.dev).await?;
    let metrics_socket = match &config.server.metrics_listen {
        Some(address) => Some(bind(address, "server.metrics_listen", false).await?),
        None => None,
    };
    let metrics = metrics_socket.as_ref().map(|_| Arc::new(Metrics::new()));
    let server = |started: &Started| {
        let changes = launch.dev.then(|| started.changes.clone());
        let lab = launch
            .dev
            .then(|| crate::workbench::lab::router(started.toolbox.clone()));
        let options = Options {
            changes,
            lab,
            metrics: metrics.clone(),
            background: Some(Handle::current()),
        };
        Server::new(started.toolbox.clone(), options)
    };
    let mut started = launch.start(config, false).await?;
    let first = started.toolbox.config().clone();
    let mut signals = signals().context("cannot listen for signals")?;
    let mut edits = Edits::of(&launch.settings);

    let listener = Listener::new(server(&started), connection_capacity(&first));
    let address = socket.local_addr()?;
    let mut finished = serve_on_own_threads(listener.clone(), socket, first.server.workers)?;
    print::line(&format!(
        "Listening on http://{address}{}",
        first.site.base_path.as_str()
    ));
    if launch.dev {
        print::line(&format!(
            "Try the tools at http://{address}{}",
            first.site.base_path.join("webmcp-lab")
        ));
    }
    if let Some((socket, metrics)) = metrics_socket.zip(metrics.clone()) {
        tracing::info!("metrics are at /metrics on {}", socket.local_addr()?);
        tokio::spawn(
            listener
                .clone()
                .serve_metrics(tokio::net::TcpListener::from_std(socket)?, metrics),
        );
    }

    'serving: loop {
        let signal = tokio::select! {
            never = return_free_memory() => match never {},
            signal = signals.recv() => signal,
            () = edits.next(), if launch.dev => Some(Signal::Reload),
            outcome = &mut finished => return outcome?.context("the server stopped"),
        };
        if signal != Some(Signal::Reload) {
            break;
        }
        // A silent origin must not hold up a stop, and a later reload takes this one's place.
        let reloaded = loop {
            tokio::select! {
                reloaded = async { launch.start(launch.load()?, true).await } => break reloaded,
                signal = signals.recv() => if signal != Some(Signal::Reload) { break 'serving },
            }
        };
        match reloaded {
            Ok(reloaded) => {
                listener.switch_to(server(&reloaded));
                started = reloaded;
                warn_of_fixed_settings(&first, started.toolbox.config());
                tracing::info!("reloaded the configuration");
            }
            Err(error) => {
                tracing::error!(
                    "the configuration was not reloaded, and the old one stays in use: {error:#}"
                )
            }
        }
    }

    listener.stop();
    tracing::info!("stopping");
    // Under `dev` every open tab holds an event stream that would never end.
    let patience = if launch.dev {
        Duration::ZERO
    } else {
        started.toolbox.config().limits.shutdown_timeout.0
    };
    tokio::select! {
        _ = finished => {}
        () = async { while signals.recv().await == Some(Signal::Reload) {} } => {}
        () = tokio::time::sleep(patience) => if !launch.dev {
            tracing::warn!("requests that were still open after limits.shutdown_timeout are cut off");
        },
    }
    Ok(())
}

/// The allocator gives memory back only while it is in use, so a quiet server would keep what its crawl needed.
async fn return_free_memory() -> std::convert::Infallible {
    loop {
        tokio::time::sleep(Duration::from_secs(4)).await;
        // Each thread can free only its own caches, so this one and a worker both do it.
        let _ = tokio::spawn(async { mimalloc::collect(true) }).await;
        mimalloc::collect(true);
    }
}

/// `setting` is how the user chooses another address.
async fn bind(address: &str, setting: &str, loopback_only: bool) -> anyhow::Result<TcpListener> {
    let unclear = format!(
        "cannot listen on {address:?}; give {setting} an address and a port, as in 127.0.0.1:8040"
    );
    let found = tokio::net::lookup_host(address)
        .await
        .context(unclear.clone())?;
    let address = found
        .min_by_key(|address| address.is_ipv6())
        .context(unclear)?;
    if loopback_only && !address.ip().is_loopback() {
        bail!(
            "dev and demo listen on loopback only, which {address} is not; use `sitetools serve` to reach other machines"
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
fn serve_on_own_threads(
    listener: Arc<Listener>,
    socket: TcpListener,
    workers: Option<NonZeroUsize>,
) -> io::Result<oneshot::Receiver<io::Result<()>>> {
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

/// Each connection needs a second file, for the origin or for what it reads.
fn connection_capacity(config: &Config) -> usize {
    let wanted = config.limits.connections.get();
    let files = rlimit::increase_nofile_limit(u64::MAX).unwrap_or(u64::MAX);
    let possible = usize::try_from(files.saturating_sub(RESERVED_FILES) / 2)
        .unwrap_or(usize::MAX)
        .max(1);
    if possible < wanted / 2 {
        tracing::info!(
            "the limit of {files} open files allows {possible} connections; raise it (ulimit -n) for more"
        );
    }
    wanted.min(possible)
}

fn warn_of_fixed_settings(first: &Config, now: &Config) {
    let changes = [
        ("server.listen", first.server.listen != now.server.listen),
        (
            "server.metrics_listen",
            first.server.metrics_listen != now.server.metrics_listen,
        ),
        ("server.workers", first.server.workers != now.server.workers),
        (
            "limits.connections",
            first.limits.connections != now.limits.connections,
        ),
    ];
    for (key, _) in changes.iter().filter(|(_, is_changed)| *is_changed) {
        tracing::warn!("the new {key} takes effect after a restart");
    }
}

#[cfg(unix)]
fn signals() -> io::Result<mpsc::Receiver<Signal>> {
    use tokio::signal::unix::{SignalKind, signal};

    let (sender, receiver) = mpsc::channel(4);
    let kinds = [
        SignalKind::hangup(),
        SignalKind::interrupt(),
        SignalKind::terminate(),
    ];
    for (kind, meaning) in kinds
        .into_iter()
        .zip([Signal::Reload, Signal::Stop, Signal::Stop])
    {
        let (mut stream, sender) = (signal(kind)?, sender.clone());
        tokio::spawn(async move {
            while stream.recv().await.is_some() && sender.send(meaning).await.is_ok() {}
        });
    }
    Ok(receiver)
}

#[cfg(not(unix))]
fn signals() -> io::Result<mpsc::Receiver<Signal>> {
    let (sender, receiver) = mpsc::channel(4);
    tokio::spawn(async move {
        while tokio::signal::ctrl_c().await.is_ok() && sender.send(Signal::Stop).await.is_ok() {}
    });
    Ok(receiver)
}
