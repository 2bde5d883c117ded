//! Definitions, validation, execution and the call log.

mod app;
mod arguments;
mod budget;
mod definition;
mod error;
mod excerpt;
mod freshness;
mod language;
mod list;
pub(crate) mod log;
mod manifest;
mod output;
mod pages;
mod paging;
#[cfg(feature = "cli")]
pub(crate) mod prepared;
mod read;
mod search;
mod workers;

use std::sync::Arc;
use std::time::{Duration, Instant};

use arc_swap::ArcSwapOption;
use serde_json::Value;

use crate::address::SitePath;
use crate::config::Config;
use crate::index::{Catalog, Index, LiveIndex};
use crate::site::Site;
pub(crate) use app::{Access, AppTool};
pub(crate) use definition::{Kind, Tool, definitions};
pub(crate) use error::ErrorCode;
pub use error::ToolError;
use error::quoted;
use log::CallLog;
pub(crate) use read::Reading;
use workers::Workers;

/// Queries are short or wait on the network, so more of them run at once than there are cores.
const QUERIES_PER_CORE: usize = 4;
const BRIEFLY: Duration = Duration::from_secs(10);

/// What is known of the tab that a call comes from.
#[derive(Debug, Clone, Default)]
pub(crate) struct Caller {
    pub(crate) page: Option<SitePath>,
    pub(crate) language: Option<String>,
    /// The person agreed in the page's dialog.
    pub(crate) is_confirmed: bool,
    /// The visitor's request, for an application's tools. Generated ones never look at it.
    pub(crate) request: Option<http::request::Parts>,
}

/// The tools that go with one index.
pub(crate) struct Offer {
    pub(crate) index: Option<Arc<Index>>,
    pub(crate) tools: Vec<Tool>,
}

/// One site's tools under one configuration.
pub(crate) struct Toolbox {
    config: Arc<Config>,
    site: Site,
    index: LiveIndex,
    offer: ArcSwapOption<Offer>,
    cache: read::Cache,
    converters: Workers,
    queries: Workers,
    log: CallLog,
    app_tools: Vec<AppTool>,
}

impl Toolbox {
    pub(crate) fn new(config: Arc<Config>, site: Site, index: LiveIndex, log: CallLog) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            config,
            site,
            index,
            offer: ArcSwapOption::empty(),
            cache: read::cache(),
            converters: Workers::new(cores.div_ceil(2)),
            queries: Workers::new(cores * QUERIES_PER_CORE),
            log,
            app_tools: Vec::new(),
        }
    }

    pub(crate) fn with_app_tools(self, app_tools: Vec<AppTool>) -> Self {
        Self { app_tools, ..self }
    }

    pub(crate) fn config(&self) -> &Arc<Config> {
        &self.config
    }

    pub(crate) fn site(&self) -> &Site {
        &self.site
    }

    pub(crate) fn index(&self) -> Option<Arc<Index>> {
        self.index.borrow().clone()
    }

    pub(crate) fn is_ready(&self) -> bool {
        self.index.borrow().is_some()
    }

    pub(crate) async fn wait_briefly_for_index(&self) {
        let _ = tokio::time::timeout(BRIEFLY, self.index.clone().wait_for(Option::is_some)).await;
    }

    /// The tools as they are now. They change when a crawl ends.
    pub(crate) fn offer(&self) -> Arc<Offer> {
        let index = self.index();
        let is_current = |offer: &Arc<Offer>| {
            offer.index.as_ref().map(Arc::as_ptr) == index.as_ref().map(Arc::as_ptr)
        };
        self.offer
            .load_full()
            .filter(is_current)
            .unwrap_or_else(|| {
                let mut tools = definitions(
                    &self.config,
                    index
                        .as_ref()
                        .map_or(&Catalog::default(), |index| index.catalog()),
                );
                tools.extend(
                    self.app_tools
                        .iter()
                        .enumerate()
                        .map(|(position, tool)| tool.definition(position)),
                );
                let offer = Arc::new(Offer { index, tools });
                self.offer.store(Some(offer.clone()));
                offer
            })
    }

    /// Validates, runs and logs one call.
    pub(crate) async fn call(
        &self,
        name: &str,
        arguments: Value,
        caller: &Caller,
    ) -> Result<Value, ToolError> {
        let started = Instant::now();
        let result = self.run(name, arguments.clone(), caller).await;
        self.log.record(log::Entry::of_call(
            name,
            arguments,
            &result,
            started.elapsed(),
        ));
        result
    }

    /// Logs a call that was turned away before it got here.
    pub(crate) fn log_refusal(&self, name: &str, error: ToolError) {
        self.log.record(log::Entry::of_call(
            name,
            Value::Null,
            &Err(error),
            Duration::ZERO,
        ));
    }

    /// Logs a call that ran in a tab.
    pub(crate) fn report(&self, report: Value) -> Result<(), ToolError> {
        self.log.record(log::Entry::of_report(report)?);
        Ok(())
    }

    async fn run(&self, name: &str, arguments: Value, caller: &Caller) -> Result<Value, ToolError> {
        let offer = self.offer();
        let Some(tool) = offer.tools.iter().find(|tool| tool.name == name) else {
            return Err(self.no_such_tool(name, &offer));
        };
        let Some(schema) = &tool.accepted else {
            return Err(self.only_in_tab(tool));
        };
        let arguments = schema.check(arguments)?;
        let (config, tab) = (self.config.clone(), caller.clone());
        match tool.kind {
            Kind::Search => {
                self.query(move |index| search::run(index, &arguments, &tab))
                    .await
            }
            Kind::List(position) => {
                self.query(move |index| {
                    list::run(index, &config.collections[position], &arguments, &tab)
                })
                .await
            }
            Kind::App(position, _) => {
                self.app_tools[position]
                    .run(arguments.0.into(), caller)
                    .await
            }
            Kind::Read => self.read_page(&arguments).await,
            Kind::Open => self.open_page(&arguments).await,
            Kind::CurrentItem(position) => {
                self.current_item(&config.collections[position], caller)
                    .await
            }
            Kind::CurrentPage | Kind::SearchForm | Kind::Form(_) | Kind::Owner(_) => {
                Err(self.only_in_tab(tool))
            }
        }
    }

    fn only_in_tab(&self, tool: &Tool) -> ToolError {
        let changes_something = tool
            .annotations(&self.config)
            .get("consequentialHint")
            .is_some();
        let code = if changes_something {
            ErrorCode::ConfirmationRequired
        } else {
            ErrorCode::NotFound
        };
        ToolError::new(
            code,
            format!(
                "{} runs only in a visitor's tab; open the site in a browser and call it there",
                tool.name
            ),
        )
    }

    fn no_such_tool(&self, name: &str, offer: &Offer) -> ToolError {
        let config = &self.config;
        let mut awaited = config.collections.iter().flat_map(|c| {
            [
                format!("list_{}", c.name),
                format!("current_{}", c.singular),
            ]
        });
        if offer.index.is_none()
            && awaited.any(|own_name| {
                config.is_enabled(&own_name) && config.generated_name(&own_name) == name
            })
        {
            return self.not_ready();
        }
        let names: Vec<&str> = offer
            .tools
            .iter()
            .filter(|tool| tool.accepted.is_some())
            .map(|tool| tool.name.as_str())
            .collect();
        ToolError::new(
            ErrorCode::NotFound,
            format!(
                "there is no tool {}; use {}",
                quoted(name),
                names.join(", ")
            ),
        )
    }

    /// Runs `question` on the index in service, off the threads that serve pages.
    pub(crate) async fn query<T: Send + 'static>(
        &self,
        question: impl FnOnce(&Index) -> Result<T, ToolError> + Send + 'static,
    ) -> Result<T, ToolError> {
        let index = self.index().ok_or_else(|| self.not_ready())?;
        self.queries.run(move || question(&index)).await?
    }

    fn not_ready(&self) -> ToolError {
        let cause = if self.config.index.read_only {
            "the site's index is not built yet, or cannot be reached"
        } else {
            "the site is still being indexed"
        };
        ToolError::new(
            ErrorCode::NotReady,
            format!("{cause}; try again in a few seconds"),
        )
    }
}
