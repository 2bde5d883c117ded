//! One page: waiting for its tools, and calling them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::{Map, Value, json};
use tokio::sync::watch;
use tokio::time::{Instant, timeout, timeout_at};
use url::Url;

use super::answer::Ending;
use super::connection::{Events, Session, Target, text};
use super::state::{Document, State};
use super::{Answer, BrowserError, Options, Tool, invocation, schemas};
use crate::tools::ErrorCode;

/// How much longer a settled page is given when it lacks what we came for, as it may be waiting on a timer.
const GRACE: Duration = Duration::from_secs(2);
/// A page that polls or animates never settles, so it is taken as it is this long after it has loaded.
const LONGEST_SETTLING: Duration = Duration::from_secs(6);
/// Makes a site that sitetools serves answer `confirmation_required` instead of showing its dialog to nobody.
const NOBODY_TO_ASK: &str =
    r#"addEventListener("sitetools:confirm", (event) => event.preventDefault())"#;

pub(crate) struct Tab {
    target: Target,
    state: watch::Sender<Option<State>>,
    options: Options,
    /// Set by a call that may go on to navigate after it has answered.
    is_disturbed: AtomicBool,
}

impl Tab {
    pub(super) async fn open(
        target: Target,
        url: &Url,
        options: &Options,
    ) -> Result<Self, BrowserError> {
        let session = &target.session;
        let state = watch::Sender::new(Some(State::new(target.id.clone())));
        tokio::spawn(follow(
            session.clone(),
            session.events(),
            state.clone(),
            options.is_visible,
        ));
        session.post("Page.enable", json!({}));
        report_requests(session, true);
        session.post("Audits.enable", json!({}));
        if !options.is_visible {
            session.post(
                "Page.addScriptToEvaluateOnNewDocument",
                json!({"source": NOBODY_TO_ASK}),
            );
        }
        session
            .send("WebMCP.enable", json!({}))
            .await
            .map_err(|error| match error {
                BrowserError::Refused { .. } => BrowserError::NoWebMcp,
                other => other,
            })?;

        let tab = Self {
            target,
            state,
            options: options.clone(),
            is_disturbed: AtomicBool::new(false),
        };
        let arrival = async {
            let reply = tab
                .target
                .session
                .send("Page.navigate", json!({"url": url}))
                .await?;
            if let Some(cause) = reply["errorText"].as_str() {
                return Ok(Some(cause.to_owned()));
            }
            let has_arrived = |state: &Option<State>| {
                state
                    .as_ref()
                    .is_none_or(|state| !state.document.url.is_empty())
            };
            let _ = tab.state.subscribe().wait_for(has_arrived).await;
            Ok(None)
        };
        let too_slow = || {
            Ok(Some(format!(
                "no answer came within {:?}; --timeout allows more",
                options.timeout
            )))
        };
        match timeout(options.timeout, arrival)
            .await
            .unwrap_or_else(|_| too_slow())?
        {
            Some(cause) => Err(BrowserError::Navigation {
                url: url.clone(),
                cause,
            }),
            None => Ok(tab),
        }
    }

    pub(crate) fn url(&self) -> String {
        self.read(|state| state.document.url.clone())
            .unwrap_or_default()
    }

    pub(crate) fn document(&self) -> Result<Document, BrowserError> {
        self.read(|state| state.document.clone())
    }

    pub(crate) fn is_open(&self) -> bool {
        self.state.borrow().is_some()
    }

    /// False while a script of the page runs without end.
    pub(crate) async fn responds(&self) -> bool {
        timeout(GRACE, self.target.evaluate("0")).await.is_ok()
    }

    /// The tools once the page has settled, by name. One in a frame gives way to its namesake in the page.
    pub(crate) async fn tools(&self) -> Result<Vec<Tool>, BrowserError> {
        let mut tools = self.tools_of_all_frames().await?;
        tools.dedup_by(|later, first| later.name == first.name);
        Ok(tools)
    }

    pub(crate) async fn tools_of_all_frames(&self) -> Result<Vec<Tool>, BrowserError> {
        self.wait(|state| settled(state, !state.tools().is_empty()))
            .await?;
        if self.read(|state| state.tools().iter().any(|tool| tool.input_schema.is_none()))?
            && let Ok(Ok(listed)) =
                timeout(GRACE, self.target.evaluate(schemas::ASK_THE_PAGE)).await
        {
            self.state.send_modify(|state| {
                state
                    .iter_mut()
                    .for_each(|state| state.restore_schemas(&listed))
            });
        }
        self.read(|state| state.tools().to_vec())
    }

    /// Whether the page still has exactly this tool.
    pub(crate) fn has(&self, tool: &Tool) -> bool {
        self.read(|state| state.tools().contains(tool))
            .unwrap_or(false)
    }

    /// Returns when the page's tools are other than `known`, or the tab has gone.
    pub(crate) async fn changed(&self, known: &[Tool]) {
        let differs =
            |state: &Option<State>| state.as_ref().is_none_or(|state| state.tools() != known);
        let _ = self.state.subscribe().wait_for(differs).await;
    }

    /// The tool of this name as soon as the page has it, or the answer for a call to one that it lacks.
    pub(crate) async fn find(&self, name: &str) -> Result<Result<Tool, Answer>, BrowserError> {
        let named = |state: &State| state.tools().iter().find(|tool| tool.name == name).cloned();
        let is_disturbed = self.is_disturbed.load(Ordering::Relaxed);
        self.wait(|state| match named(state) {
            Some(tool) if !is_disturbed && !tool.in_frame && !state.activity.is_loading() => {
                Some(Instant::now())
            }
            tool => settled(state, tool.is_some()),
        })
        .await?;
        self.is_disturbed.store(false, Ordering::Relaxed);
        self.read(|state| named(state).ok_or_else(|| missing(name, state)))
    }

    pub(crate) async fn call(
        &self,
        name: &str,
        arguments: Map<String, Value>,
    ) -> Result<Answer, BrowserError> {
        match self.find(name).await? {
            Ok(tool) => self.run(&tool, arguments).await,
            Err(answer) => Ok(answer),
        }
    }

    /// The browser takes a sixth longer over a tool's request if it reports it. It does so again when the page moves on.
    pub(crate) fn follow_requests(&self, is_wanted: bool) {
        follow_requests(&self.target.session, &self.state, is_wanted);
    }

    /// Dropping the future cancels the call in the page.
    pub(crate) async fn run(
        &self,
        tool: &Tool,
        arguments: Map<String, Value>,
    ) -> Result<Answer, BrowserError> {
        if tool.form.is_some_and(|form| !form.submits_itself) && !self.options.is_visible {
            let message = format!(
                "{} fills a form that a person must submit; run with --show",
                tool.name
            );
            return Ok(Answer::failed(
                Ending::Refused,
                ErrorCode::ConfirmationRequired,
                message,
            ));
        }
        let answer = timeout(
            self.options.timeout,
            invocation::run(&self.target, tool, arguments),
        )
        .await;
        if !tool.read_only {
            self.is_disturbed.store(true, Ordering::Relaxed);
            self.state
                .send_modify(|state| state.iter_mut().for_each(|state| state.activity.touch()));
        }
        answer.unwrap_or_else(|_| {
            let message = format!(
                "{} did not answer within {:?}, and was cancelled",
                tool.name, self.options.timeout
            );
            Ok(Answer::failed(
                Ending::TimedOut,
                ErrorCode::Unavailable,
                message,
            ))
        })
    }

    /// The value of `script`, which sees the page's document but not its variables.
    pub(crate) async fn evaluate(&self, script: &str) -> Result<Value, BrowserError> {
        self.in_time(self.target.evaluate(script)).await
    }

    /// What the JavaScript `function` gives for the form that declares a tool, which it gets as `this`.
    pub(crate) async fn inspect(
        &self,
        form: super::Form,
        function: &str,
    ) -> Result<Value, BrowserError> {
        let session = &self.target.session;
        self.in_time(async {
            let node = session
                .send("DOM.resolveNode", json!({"backendNodeId": form.node}))
                .await?;
            session.apply(function, &node["object"]).await
        })
        .await
    }

    async fn in_time<T>(
        &self,
        work: impl Future<Output = Result<T, BrowserError>>,
    ) -> Result<T, BrowserError> {
        let limit = self.options.timeout;
        timeout(limit, work)
            .await
            .unwrap_or(Err(BrowserError::Unresponsive(limit)))
    }

    fn read<T>(&self, pick: impl FnOnce(&State) -> T) -> Result<T, BrowserError> {
        self.state
            .borrow()
            .as_ref()
            .map(pick)
            .ok_or(BrowserError::Closed)
    }

    /// Waits until the time that `ready_at` names, asking again after each event.
    async fn wait(&self, ready_at: impl Fn(&State) -> Option<Instant>) -> Result<(), BrowserError> {
        let mut changes = self.state.subscribe();
        let (mut loaded, deadline) = (None, Instant::now() + self.options.timeout);
        loop {
            let (ready, is_loading) =
                self.read(|state| (ready_at(state), state.activity.is_loading()))?;
            loaded = (!is_loading).then(|| loaded.unwrap_or_else(Instant::now));
            let until = ready
                .into_iter()
                .chain(loaded.map(|at| at + LONGEST_SETTLING))
                .fold(deadline, Instant::min);
            if until <= Instant::now() || timeout_at(until, changes.changed()).await.is_err() {
                return Ok(());
            }
        }
    }
}

fn settled(state: &State, has_what_we_want: bool) -> Option<Instant> {
    state
        .activity
        .settles_at()
        .map(|at| if has_what_we_want { at } else { at + GRACE })
}

fn missing(name: &str, state: &State) -> Answer {
    let names: Vec<&str> = state
        .tools()
        .iter()
        .map(|tool| tool.name.as_str())
        .collect();
    let others = if names.is_empty() {
        "none".into()
    } else {
        names.join(", ")
    };
    let message = format!(
        "{} has no tool named {}; it has {others}",
        state.document.url,
        Value::from(name)
    );
    Answer::failed(Ending::Refused, ErrorCode::NotFound, message)
}

async fn follow(
    session: Session,
    mut events: Events,
    state: watch::Sender<Option<State>>,
    has_person: bool,
) {
    while let Some(event) = events.recv().await {
        if event.method == "Page.javascriptDialogOpening" && !has_person {
            // Nothing is agreed to in a person's name, but a page may always be left.
            let accept = text(&event.params["type"]) == "beforeunload";
            session.post("Page.handleJavaScriptDialog", json!({"accept": accept}));
        }
        state.send_modify(|state| state.iter_mut().for_each(|state| state.note(&event)));
        if matches!(
            event.method.as_str(),
            "Page.frameStartedLoading" | "Page.navigatedWithinDocument"
        ) {
            follow_requests(&session, &state, true);
        }
    }
    state.send_replace(None);
}

fn follow_requests(session: &Session, state: &watch::Sender<Option<State>>, is_wanted: bool) {
    state.send_if_modified(|state| {
        if state
            .as_mut()
            .is_some_and(|state| state.activity.follow_requests(is_wanted))
        {
            report_requests(session, is_wanted);
        }
        false
    });
}

fn report_requests(session: &Session, is_wanted: bool) {
    if is_wanted {
        session.post(
            "Network.enable",
            json!({"maxTotalBufferSize": 0, "maxResourceBufferSize": 0}),
        );
    } else {
        session.post("Network.disable", json!({}));
    }
}
