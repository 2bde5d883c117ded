//! The public interface: a tower layer for an axum application.

mod tool;

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use axum::Router;
use axum::extract::{ConnectInfo, Request};
use tower::ServiceExt as _;

use crate::config::{Config, ConfigError};
use crate::index::create_site_folder;
use crate::ingest::{Event, Indexer, Keeper, Loss, Schedule, Subject};
use crate::server::{Options, Server};
use crate::site::{STRANGER_ADDRESS, Site};
use crate::tools::log::CallLog;
use crate::tools::{AppTool, Toolbox};
pub use tool::Tool;

/// Why [`SiteTools`] could not be set up. Its message names the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// A tower layer that gives an axum application's pages WebMCP tools, Markdown, discovery files
/// and an MCP endpoint. It indexes the application's own routes, in process.
///
/// ```
/// use axum::{Router, response::Html, routing::get};
/// use sitetools::SiteTools;
///
/// # #[tokio::main] async fn main() -> Result<(), sitetools::Error> {
/// # let folder = tempfile::tempdir().unwrap();
/// # std::env::set_current_dir(&folder).unwrap();
/// let home = Html("<!doctype html><title>Home</title><h1>Hello</h1>");
/// let pages = Router::new().route("/", get(home));
/// let app: Router = SiteTools::new()?.wrap(pages);
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct SiteTools {
    config: Arc<Config>,
    folder: PathBuf,
    tools: Vec<AppTool>,
}

impl SiteTools {
    /// With the default configuration, and what `SITETOOLS_*` variables change of it.
    pub fn new() -> Result<Self, Error> {
        Self::from_toml("")
    }

    /// With the text of a `sitetools.toml`. The environment overrides it.
    pub fn from_toml(text: &str) -> Result<Self, Error> {
        Self::configured(Config::from_text(
            "the configuration",
            text,
            Config::environment(),
        ))
    }

    /// With a `sitetools.toml`. The environment overrides it.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::configured(Config::load(Some(path.as_ref()), Config::environment()))
    }

    fn configured(config: Result<Config, ConfigError>) -> Result<Self, Error> {
        let config = config.map_err(|error| Error(error.to_string()))?;
        if config.crawl.render {
            return Err(Error(
                "crawl.render needs a browser, which only the sitetools command drives; remove it"
                    .into(),
            ));
        }
        let folder = create_site_folder(&config, &site_identity(&config))
            .map_err(|error| Error(error.to_string()))?;
        Ok(Self {
            config: Arc::new(config),
            folder,
            tools: Vec::new(),
        })
    }

    /// Adds one of the application's own tools. Fails if its name is illegal or taken, or its
    /// argument is not a struct.
    pub fn tool(mut self, tool: Tool) -> Result<Self, Error> {
        let tool = tool.checked(&self.config).map_err(Error)?;
        let is_taken = self.config.offered_names().any(|name| name == tool.name)
            || self.tools.iter().any(|other| other.name == tool.name);
        if is_taken {
            return Err(Error(format!(
                "two tools are named {}; rename one",
                tool.name
            )));
        }
        self.tools.push(tool);
        Ok(self)
    }

    /// The application with its tools. The crawl starts at once, and ends when the router and
    /// all its clones are dropped.
    ///
    /// **Guards belong inside `app`.** The crawl does not pass through middleware that is added to
    /// the result, so a page that only such middleware protects must be in `site.exclude`. That
    /// middleware does run before tools, which is how a session layer reaches them.
    ///
    /// Serve it with `into_make_service_with_connect_info::<SocketAddr>()`, or calls cannot be
    /// limited per client.
    ///
    /// # Panics
    ///
    /// Outside a tokio runtime.
    pub fn wrap(&self, app: Router) -> Router {
        let config = self.config.clone();
        let site = site_of(app, &config);
        tracing::info!(
            "pages that only outer middleware or a proxy guards get indexed; list them under \
             site.exclude"
        );
        let log = CallLog::open(self.folder.clone(), config.log.redact.clone());
        let subject = Subject::new(config, site, self.folder.clone());
        let keeper = Keeper::new(subject, None, Arc::new(log_crawl), None, Arc::default());
        let toolbox = Toolbox::new(&keeper, log).with_app_tools(self.tools.clone());
        let indexer = Arc::new(Indexer::start(keeper, self.schedule()));
        let server = Server::new(Arc::new(toolbox), Options::default());
        Router::new().fallback_service(server.map_request(move |request: Request| {
            // Make the router own the indexer, so that crawling ends when the router is dropped.
            let _indexer = &indexer;
            request
        }))
    }

    fn schedule(&self) -> Schedule {
        Schedule {
            refresh: self.config.crawl.refresh.0,
            at_start: true,
            // Take a new start for the owner's word, since an application has no `--accept-loss`.
            first_loss: Loss::AcceptUnlessAll,
            loss: Loss::HoldBack,
        }
    }
}

/// Only around a whole router, since that is what gets crawled. [`Router::layer`] would wrap each
/// route by itself, so it does not compile.
impl tower::Layer<Router> for SiteTools {
    type Service = Router;

    fn layer(&self, app: Router) -> Router {
        self.wrap(app)
    }
}

impl std::fmt::Debug for SiteTools {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("SiteTools")
            .field("state", &self.folder)
            .finish_non_exhaustive()
    }
}

/// What tells this application's state folder from another's: its public origin, or else the name
/// of its program.
fn site_identity(config: &Config) -> String {
    if let Some(url) = &config.site.public_url {
        return url.origin().ascii_serialization();
    }
    let program = std::env::current_exe().unwrap_or_default();
    program
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// Gives a stranger's address to requests that have none, as the crawl's do. Handlers may ask who
/// is calling, and must neither fail nor take the crawl for a trusted local caller.
fn site_of(app: Router, config: &Config) -> Site {
    let address = STRANGER_ADDRESS.parse().expect("a valid address");
    let stranger = ConnectInfo(SocketAddr::new(address, 0));
    let app = app.with_state(()).map_request(move |mut request: Request| {
        request.extensions_mut().get_or_insert(stranger);
        request
    });
    Site::from_service(app, config)
}

fn log_crawl(event: Event<'_>) {
    match event {
        Event::Progress { .. } | Event::Previewed(_) => {}
        Event::Indexed(index) => {
            tracing::info!(pages = index.catalog().pages, "indexed the application");
            if let Some(incident) = &index.summary.incident {
                tracing::warn!(held_back = incident.held_back, "{}", incident.problem);
            }
        }
        Event::Failed(error) => tracing::warn!("the crawl failed and will be tried again: {error}"),
    }
}
