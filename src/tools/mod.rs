//! Definitions, validation, execution and the call log.

mod app;
mod arguments;
mod budget;
mod conversion;
mod definition;
mod error;
mod freshness;
mod language;
mod list;
pub(crate) mod log;
mod manifest;
mod output;
mod owner;
mod page_forms;
mod pages;
mod paging;
mod parameters;
mod partial;
#[cfg(feature = "cli")]
pub(crate) mod prepared;
mod query_words;
mod read;
pub(crate) mod research;
mod room;
mod search;
mod shop;
mod title;
mod tool;
mod turns;
mod workers;

use std::sync::Arc;
use std::time::{Duration, Instant};

use arc_swap::ArcSwapOption;
use serde_json::Value;

use crate::address::SitePath;
use crate::config::Config;
use crate::config::built_in_tools::{self, BuiltIn, Effect};
use crate::index::{Index, LiveIndex};
use crate::ingest::{Inbox, Keeper, Subject};
use crate::meaning::{Meaning, QueryVector};
use crate::page::Page;
use crate::site::Site;
pub(crate) use app::{Access, AppTool};
use arguments::Arguments;
pub(crate) use conversion::Asker;
pub(crate) use definition::definitions;
pub(crate) use error::ErrorCode;
pub use error::ToolError;
use error::quoted;
pub(crate) use freshness::{Lifetime, forbids_storing};
use log::CallLog;
pub(crate) use read::Reading;
use room::Room;
pub(crate) use room::Unread;
pub(crate) use shop::shop;
pub(crate) use tool::{Kind, Tool};
use turns::Turns;
use workers::Workers;

/// Queries are short or wait on the network, so more of them run at once than there are cores.
const QUERIES_PER_CORE: usize = 4;
const LONGEST_WAIT_FOR_INDEX: Duration = Duration::from_secs(10);

/// What is known of the tab that a call comes from.
#[derive(Debug, Clone, Default)]
pub(crate) struct Caller {
    pub(crate) page: Option<SitePath>,
    pub(crate) language: Option<String>,
    /// The person agreed in the page's dialog.
    pub(crate) is_confirmed: bool,
    /// The visitor's request, for an application's tools. Built-in ones never look at it.
    pub(crate) request: Option<http::request::Parts>,
}

/// The tools that go with one index.
pub(crate) struct Offer {
    pub(crate) index: Option<Arc<Index>>,
    /// The owner's, with what that index has learned. The tools name its collections by position.
    pub(crate) config: Arc<Config>,
    pub(crate) tools: Vec<Tool>,
    /// `search` and `fetch`, which only the endpoint for research offers.
    pub(crate) research: Vec<Tool>,
}

impl Offer {
    /// Whether its index has the whole site. Until then more tools may come.
    fn is_ready(&self) -> bool {
        self.index
            .as_ref()
            .is_some_and(|index| !index.is_unfinished)
    }
}

/// One site's tools under one configuration.
pub(crate) struct Toolbox {
    config: Arc<Config>,
    site: Site,
    index: LiveIndex,
    inbox: Arc<Inbox>,
    meaning: Option<Arc<Meaning>>,
    offer: ArcSwapOption<Offer>,
    cache: read::Cache,
    turns: Turns,
    room: Room,
    queries: Workers,
    log: CallLog,
    app_tools: Vec<AppTool>,
}

impl Toolbox {
    pub(crate) fn new(keeper: &Keeper, log: CallLog) -> Self {
        let Subject { config, site, .. } = keeper.subject.clone();
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let room = Room::new(config.limits.page_bytes, cores.div_ceil(2));
        Self {
            config,
            site,
            index: keeper.live_index(),
            inbox: keeper.inbox.clone(),
            meaning: keeper.meaning.clone(),
            offer: ArcSwapOption::empty(),
            cache: read::cache(),
            turns: Turns::default(),
            room,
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

    pub(crate) fn inbox(&self) -> &Inbox {
        &self.inbox
    }

    pub(crate) fn meaning(&self) -> Option<&Meaning> {
        self.meaning.as_deref()
    }

    pub(crate) async fn wait_briefly_for_index(&self) {
        let mut index = self.index.clone();
        // Callers go on either way, with or without an index.
        let _ = tokio::time::timeout(LONGEST_WAIT_FOR_INDEX, index.wait_for(Option::is_some)).await;
    }

    /// The tools as they are now. They change with the index.
    pub(crate) fn offer(&self) -> Arc<Offer> {
        let index = self.index();
        if let Some(offer) = self.offer.load_full()
            && offer.index.as_ref().map(Arc::as_ptr) == index.as_ref().map(Arc::as_ptr)
        {
            return offer;
        }
        let config = index
            .as_ref()
            .map_or(&self.config, |index| &index.config)
            .clone();
        let mut tools = definitions(&config, index.as_deref());
        for (position, tool) in self.app_tools.iter().enumerate() {
            let tool = tool.definition(position);
            // Let it take the place of a tool that it could not foresee, such as the cart's.
            tools.retain(|other| other.name != tool.name);
            tools.push(tool);
        }
        let offer = Arc::new(Offer {
            research: research::definitions(&tools, &config),
            index,
            config,
            tools,
        });
        self.offer.store(Some(offer.clone()));
        offer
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
            return Err(only_in_tab(tool));
        };
        let arguments =
            schema
                .check(arguments)
                .map_err(|error| match (&offer.index, tool.kind) {
                    (Some(index), Kind::BuiltIn(BuiltIn::List(_))) => {
                        partial::noted_in_error(index, error)
                    }
                    _ => error,
                })?;
        match tool.kind {
            Kind::BuiltIn(id) => {
                self.run_built_in(id, tool, &offer.config, arguments, caller)
                    .await
            }
            Kind::App(position) => {
                self.app_tools[position]
                    .run(arguments.0.into(), caller)
                    .await
            }
            Kind::Owner(position) => match offer.config.owner_tools[position].public_fetch() {
                Some(fetch) => self.run_public(fetch, &tool.input_schema, arguments).await,
                None => Err(only_in_tab(tool)),
            },
            Kind::Form => Err(only_in_tab(tool)),
        }
    }

    async fn run_built_in(
        &self,
        id: BuiltIn,
        tool: &Tool,
        config: &Arc<Config>,
        arguments: Arguments,
        caller: &Caller,
    ) -> Result<Value, ToolError> {
        match id {
            BuiltIn::Search => {
                let caller = caller.clone();
                let vector = self.query_vector(&arguments).await;
                self.query(move |index| {
                    let hits = search::run(index, &arguments, &caller, vector.as_ref())?;
                    Ok(partial::noted(index, hits))
                })
                .await
            }
            BuiltIn::List(position) => {
                let config = config.clone();
                let caller = caller.clone();
                self.query(move |index| {
                    // Go by the name: an index with other collections may have come since the call.
                    let name = &config.collections[position].name;
                    let collection = index.config.collection(name).ok_or_else(|| {
                        ToolError::new(ErrorCode::NotFound, format!("the site has no {name} now"))
                    })?;
                    let rows = list::run(index, collection, &arguments, &caller)?;
                    Ok(partial::noted(index, rows))
                })
                .await
            }
            BuiltIn::Read => self.read_page(&arguments).await,
            BuiltIn::Open => self.open_page(&arguments).await,
            BuiltIn::CurrentItem(position) => {
                self.current_item(&config.collections[position], caller)
                    .await
            }
            BuiltIn::CurrentPage | BuiltIn::SearchForm | BuiltIn::Cart => Err(only_in_tab(tool)),
        }
    }

    /// Waits for the endpoint here, so that a slow one keeps no thread from other queries.
    async fn query_vector(&self, arguments: &Arguments) -> Option<QueryVector> {
        let meaning = self.meaning.as_ref()?;
        // Go by words alone in a preview, whose pages are not embedded.
        let index = self.index().filter(|index| !index.is_unfinished)?;
        meaning.ask(arguments.text("query")?, &index).await
    }

    /// Whether the first crawl may bring a tool of this name, by finding a collection's items.
    fn may_come_with_index(&self, name: &str) -> bool {
        let config = &self.config;
        let own_name = name.strip_prefix(&config.tools.prefix).unwrap_or_default();
        let is_declared = built_in_tools::table(&config.collections)
            .iter()
            .any(|row| {
                row.needs.collection().is_some()
                    && config.is_enabled(&row.name)
                    && config.built_in_name(&row.name) == name
            });
        is_declared || (config.may_be_learned(own_name) && config.is_enabled(own_name))
    }

    fn no_such_tool(&self, name: &str, offer: &Offer) -> ToolError {
        if !offer.is_ready() && self.may_come_with_index(name) {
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
        if index.is_suspended() {
            return Err(ToolError::unavailable(
                "the site does not show its pages to anonymous visitors just now; try again \
                 later, or browse the site",
            ));
        }
        let answer = self.queries.run(move || question(&index)).await.flatten();
        if answer
            .as_ref()
            .is_err_and(|error| error.code == ErrorCode::Unavailable)
        {
            self.inbox.doubt_index();
        }
        answer
    }

    /// Runs `work` on a page that was read, off the threads that serve pages: it may be megabytes.
    pub(crate) async fn with_page<T: Send + 'static>(
        &self,
        reading: &Arc<Reading>,
        work: impl FnOnce(&Page) -> T + Send + 'static,
    ) -> Result<T, ToolError> {
        let reading = reading.clone();
        let presenters = self.room.presenters(reading.page.markdown.len());
        presenters.run(move || work(&reading.page)).await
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

fn only_in_tab(tool: &Tool) -> ToolError {
    let code = match tool.effect {
        Effect::Changes => ErrorCode::ConfirmationRequired,
        Effect::Reads | Effect::MovesTab => ErrorCode::NotFound,
    };
    let message = format!(
        "{} runs only in a visitor's tab; open the site in a browser and call it there",
        tool.name
    );
    ToolError::new(code, message)
}
