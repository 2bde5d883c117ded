//! `sitetools serve`, `dev` and `demo`: listening, reloading and stopping.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context as _;
use tokio::runtime::Handle;

use super::listen::{self, Finished};
use super::settings::Settings;
use super::signals::{Signal, Signals};
use super::start::{Launch, Started};
use super::watch::ConfigEdits;
use super::{beside, print};
use crate::config::Config;
use crate::demo::Demo;
use crate::server::listener::Listener;
use crate::server::{Beside, Metrics, Options, Prometheus, Server};
use crate::workbench::lab;

const MEMORY_RETURN_INTERVAL: Duration = Duration::from_secs(4);

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A folder or an http(s):// origin [default: site.source]
    site: Option<String>,
    /// Run each page's scripts in a browser first, for a site that JavaScript fills
    /// [default: crawl.render]
    #[arg(long)]
    render: bool,
    #[command(flatten)]
    common: CommonArguments,
}

#[derive(clap::Args)]
pub(super) struct ServeArguments {
    /// Carry none of the site's traffic: its pages load the tools with one script tag
    /// [default: server.beside]
    #[arg(long)]
    beside: bool,
    #[command(flatten)]
    site: Arguments,
}

#[derive(clap::Args)]
pub(super) struct DemoArguments {
    /// Run a small shop with a cart, in place of the job board
    #[arg(long)]
    shop: bool,
    #[command(flatten)]
    common: CommonArguments,
}

#[derive(clap::Args)]
struct CommonArguments {
    /// The address to listen on [default: 127.0.0.1:8040]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    /// Where the index and the call log are kept [default: .sitetools]
    #[arg(long, value_name = "DIR")]
    state_dir: Option<PathBuf>,
}

impl Arguments {
    fn apply_to(self, settings: Settings) -> Settings {
        Settings {
            site: self.site,
            render: self.render,
            ..self.common.apply_to(settings)
        }
    }
}

impl CommonArguments {
    fn apply_to(self, settings: Settings) -> Settings {
        Settings {
            listen: self.listen,
            state_dir: self.state_dir,
            ..settings
        }
    }
}

pub(super) async fn run(arguments: ServeArguments, settings: Settings) -> anyhow::Result<()> {
    let settings = Settings {
        beside: arguments.beside,
        ..arguments.site.apply_to(settings)
    };
    serve(Launch::new(settings, false)).await
}

pub(super) async fn dev(arguments: Arguments, settings: Settings) -> anyhow::Result<()> {
    let settings = arguments.apply_to(settings);
    serve(Launch::new(settings, true)).await
}

pub(super) async fn demo(arguments: DemoArguments, settings: Settings) -> anyhow::Result<()> {
    let demo = if arguments.shop {
        Demo::Shop
    } else {
        Demo::JobBoard
    };
    let settings = Settings {
        demo: Some(demo),
        ..arguments.common.apply_to(settings)
    };
    serve(Launch::new(settings, true)).await
}

async fn serve(launch: Launch) -> anyhow::Result<()> {
    let config = launch.settings.load()?;
    let socket = listen::bind(&config.server.listen, "--listen", launch.dev).await?;
    let metrics_socket = match &config.server.metrics_listen {
        Some(address) => Some(listen::bind(address, "server.metrics_listen", false).await?),
        None => None,
    };
    let metrics = metrics_socket
        .is_some()
        .then(|| Arc::new(Prometheus::new()));
    let mut started = launch.start(config).await?;
    let first_config = started.toolbox.config().clone();
    let mut signals = Signals::listen().context("cannot listen for signals")?;
    let mut edits = ConfigEdits::of(&launch.settings);

    let listener = Listener::new(
        server(&launch, &started, metrics.clone()),
        listen::connection_capacity(&first_config),
    );
    let address = socket.local_addr()?;
    let mut finished =
        listen::serve_on_own_threads(listener.clone(), socket, first_config.server.workers)?;
    let base_path = &first_config.site.base_path;
    print::line(&format!(
        "Listening on http://{address}{}",
        base_path.as_str()
    ));
    if launch.dev {
        let lab = base_path.join("webmcp-lab");
        let page = &started.lab_fragment;
        print::line(&format!("Try the tools at http://{address}{lab}{page}"));
    }
    let mut instructions = instructions_for(&launch, &first_config, address);
    if let Some(text) = &instructions {
        print::line(text);
    }
    if let Some((socket, metrics)) = metrics_socket.zip(metrics.clone()) {
        tracing::info!("metrics are at /metrics on {}", socket.local_addr()?);
        let socket = tokio::net::TcpListener::from_std(socket)?;
        tokio::spawn(listener.clone().serve_metrics(socket, metrics));
    }

    loop {
        let signal = tokio::select! {
            never = return_free_memory() => match never {},
            signal = signals.next() => signal,
            () = edits.next(), if launch.dev => Signal::Reload,
            outcome = &mut finished => return outcome?.context("the server stopped"),
        };
        if signal == Signal::Stop {
            break;
        }
        match reload_unless_stopped(&launch, &started, &mut signals).await {
            None => break,
            Some(Ok(reloaded)) => {
                listener.switch_to(server(&launch, &reloaded, metrics.clone()));
                started = reloaded;
                launch.config_problem.send_replace(None);
                warn_of_fixed_settings(&first_config, started.toolbox.config());
                let revised = instructions_for(&launch, started.toolbox.config(), address);
                if revised != instructions
                    && let Some(text) = &revised
                {
                    print::line(text);
                }
                instructions = revised;
                tracing::info!("reloaded the configuration");
            }
            Some(Err(error)) => {
                tracing::error!(
                    "the configuration was not reloaded, and the old one stays in use: {error:#}"
                );
                launch
                    .config_problem
                    .send_replace(Some(format!("{error:#}")));
            }
        }
    }

    listener.stop();
    tracing::info!("stopping");
    // Do not wait under `dev`: every open tab holds an event stream that would never end.
    if !launch.dev {
        let limit = started.toolbox.config().limits.shutdown_timeout.0;
        wait_for_open_requests(finished, &mut signals, limit).await;
    }
    Ok(())
}

fn server(launch: &Launch, started: &Started, metrics: Option<Arc<Prometheus>>) -> Server {
    let options = Options {
        changes: launch.dev.then(|| started.changes.clone()),
        lab: launch.dev.then(|| {
            let config_problem = launch.config_problem.subscribe();
            lab::router(
                started.toolbox.clone(),
                started.folder.clone(),
                config_problem,
            )
        }),
        metrics: metrics.map(|metrics| metrics as Arc<dyn Metrics>),
        background: Some(Handle::current()),
        beside: beside_of(launch, started.toolbox.config()),
    };
    Server::new(started.toolbox.clone(), options)
}

/// Ignores `server.beside` under `dev`: the lab needs the site on its own origin.
fn beside_of(launch: &Launch, config: &Config) -> Option<Beside> {
    if launch.dev {
        return None;
    }
    Beside::of(config)
}

/// What the owner must add to the site, if anything.
fn instructions_for(launch: &Launch, config: &Config, listening: SocketAddr) -> Option<String> {
    let site = beside_of(launch, config)?;
    Some(beside::instructions(config, &site, listening))
}

/// Heeds signals meanwhile, since a large site takes a while to be read again. A stop gives `None`.
async fn reload_unless_stopped(
    launch: &Launch,
    current: &Started,
    signals: &mut Signals,
) -> Option<anyhow::Result<Started>> {
    let reload = async {
        let reloaded = launch.reload().await?;
        // The current tools go on answering from their index until the new one is in service.
        current.indexer.stop();
        reloaded.indexer.caught_up().await;
        Ok(reloaded)
    };
    tokio::select! {
        reloaded = reload => Some(reloaded),
        () = signals.until_stop() => None,
    }
}

/// A second signal to stop ends the wait.
async fn wait_for_open_requests(finished: Finished, signals: &mut Signals, limit: Duration) {
    tokio::select! {
        _ = finished => {}
        () = signals.until_stop() => {}
        () = tokio::time::sleep(limit) => tracing::warn!(
            "requests that were still open after limits.shutdown_timeout are cut off"
        ),
    }
}

/// Prompts the allocator to give memory back. It does so by itself only while it is in use, so a
/// quiet server would keep all that its crawl needed.
async fn return_free_memory() -> Infallible {
    loop {
        tokio::time::sleep(MEMORY_RETURN_INTERVAL).await;
        // Collect on a worker and on this thread: each can free only its own caches.
        let _ = tokio::spawn(async { mimalloc::collect(true) }).await;
        mimalloc::collect(true);
    }
}

fn warn_of_fixed_settings(first: &Config, now: &Config) {
    let warn = |key: &str| tracing::warn!("the new {key} takes effect after a restart");
    if first.server.listen != now.server.listen {
        warn("server.listen");
    }
    if first.server.metrics_listen != now.server.metrics_listen {
        warn("server.metrics_listen");
    }
    if first.server.workers != now.server.workers {
        warn("server.workers");
    }
    if first.limits.connections != now.limits.connections {
        warn("limits.connections");
    }
}
