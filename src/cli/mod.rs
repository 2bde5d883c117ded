//! Arguments, progress and printing.

mod beside;
mod bridge;
mod build;
mod call;
mod check;
mod eval;
mod extract;
mod index;
mod init;
mod listen;
mod log;
mod openapi;
mod origin;
mod page;
mod print;
mod refresh;
mod serve;
mod settings;
mod signals;
mod start;
mod summary;
mod tools;
mod watch;

use std::io::IsTerminal as _;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, Subcommand, ValueEnum};
use tracing_subscriber::EnvFilter;

use crate::config::ConfigError;
use settings::Settings;

/// Idle threads end this soon, since each keeps the memory of its last work. With a longer time,
/// the look for a new index each second would keep them all alive.
const THREAD_IDLE_TIME: Duration = Duration::from_millis(500);
/// Work that is still running at the end gets only this long: a crawl can be cut off at any point.
const SHUTDOWN_TIME: Duration = Duration::from_secs(1);

/// Makes an existing website operable by AI agents through WebMCP, with no change to the site.
#[derive(Parser)]
#[command(
    name = "sitetools",
    version,
    after_help = "Start with `sitetools demo`, or `sitetools dev ./public` for your own site."
)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
    /// The configuration [default: sitetools.toml, here or in the site's folder]
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// How log lines are written to standard error; SITETOOLS_LOG sets their level
    #[arg(
        long,
        global = true,
        value_enum,
        default_value_t,
        env = "SITETOOLS_LOG_FORMAT",
        value_name = "FORMAT"
    )]
    log_format: LogFormat,
}

#[derive(Subcommand)]
enum Command {
    /// Run `dev` on an embedded site: a job board with a blog, or a shop
    Demo(serve::DemoArguments),
    /// Serve a site on loopback with the lab at /webmcp-lab, and follow its changes
    Dev(serve::Arguments),
    /// Serve or proxy a site with its tools, or answer them from beside it
    Serve(serve::ServeArguments),
    /// Copy a static site, with tools that need no server
    Build(build::Arguments),
    /// Crawl and index a site, then exit
    Index(index::Arguments),
    /// Tell a running sitetools that pages have changed
    Refresh(refresh::Arguments),
    /// Write a commented sitetools.toml (or the --config file) from a crawl or an OpenAPI document
    Init(init::Arguments),
    /// Print what agents get from one page, as JSON
    Extract(extract::Arguments),
    /// Test whether a language model picks the right tools and arguments
    Eval(eval::Arguments),
    /// Summarise the call log
    Log(log::Arguments),
    /// List the tools of any WebMCP page, in a real browser
    Tools(tools::Arguments),
    /// Call a tool of any WebMCP page, in a real browser
    Call(call::Arguments),
    /// Audit a page's tools by running those that only read
    Check(check::Arguments),
    /// Offer a page's tools to an MCP client over standard input and output
    Bridge(bridge::Arguments),
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum LogFormat {
    #[default]
    Text,
    Json,
}

/// Work that was set up rightly and failed, which exits with 1. Any other error exits with 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Failure(String);

impl Failure {
    fn of(cause: impl ToString) -> anyhow::Error {
        Self(cause.to_string()).into()
    }
}

/// Runs the `sitetools` command. Not part of the library's interface.
pub fn main() -> ExitCode {
    let command_line = CommandLine::parse();
    start_logging(command_line.log_format);
    let Err(error) = run_to_end(command_line) else {
        return ExitCode::SUCCESS;
    };
    let code = if error.is::<Failure>() { 1 } else { 2 };
    match error.downcast_ref::<ConfigError>() {
        Some(error) => print::error(&print::diagnostic(error)),
        None => print::error(&format!("{error:#}")),
    }
    ExitCode::from(code)
}

fn run_to_end(command_line: CommandLine) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(2)
        .thread_keep_alive(THREAD_IDLE_TIME)
        .enable_all()
        .build()?;
    let outcome = runtime.block_on(run(command_line));
    runtime.shutdown_timeout(SHUTDOWN_TIME);
    outcome
}

async fn run(command_line: CommandLine) -> anyhow::Result<()> {
    let settings = Settings {
        config_file: command_line.config,
        ..Settings::default()
    };
    match command_line.command {
        Command::Demo(arguments) => serve::demo(arguments, settings).await,
        Command::Dev(arguments) => serve::dev(arguments, settings).await,
        Command::Serve(arguments) => serve::run(arguments, settings).await,
        Command::Build(arguments) => build::run(arguments, settings).await,
        Command::Index(arguments) => index::run(arguments, settings).await,
        Command::Refresh(arguments) => refresh::run(arguments, settings).await,
        Command::Init(arguments) => init::run(arguments, settings).await,
        Command::Eval(arguments) => page::interruptible(eval::run(arguments, settings)).await,
        Command::Log(arguments) => log::run(arguments, settings),
        Command::Extract(arguments) => extract::run(arguments, settings).await,
        Command::Tools(arguments) => page::interruptible(tools::run(arguments, settings)).await,
        Command::Check(arguments) => page::interruptible(check::run(arguments, settings)).await,
        Command::Bridge(arguments) => bridge::run(arguments, settings).await,
        Command::Call(arguments) => page::interruptible(call::run(arguments, settings)).await,
    }
}

fn start_logging(format: LogFormat) {
    let filter = EnvFilter::try_from_env("SITETOOLS_LOG")
        .unwrap_or_else(|_| EnvFilter::new("error,sitetools=info"));
    let subscriber = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(std::io::stderr)
        .log_internal_errors(false);
    match format {
        LogFormat::Text => subscriber
            .with_target(false)
            .with_ansi(std::io::stderr().is_terminal())
            .init(),
        LogFormat::Json => subscriber.json().flatten_event(true).init(),
    }
}
