//! One page: waiting for its tools, and calling them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::{Map, Value, json};
use tokio::sync::watch;
use tokio::time::{Instant, timeout, timeout_at};
use url::Url;

use super::activity::network_options;
use super::answer::Ending;
use super::connection::{Events, Session, Target, text};
use super::consent::{NOBODY_TO_ASK, Question, Verdict};
use super::state::{Document, State};
use super::{Answer, BrowserError, Options, Tool, asking, invocation, webmcp, without_shadowed};
use crate::tools::ErrorCode;

/// How much longer a settled page is given when it lacks what we came for, as it may be waiting on
/// a timer.
const GRACE: Duration = Duration::from_secs(2);
/// A page that takes longer over a trivial script is stuck in one of its own.
const RESPONSE_TIME: Duration = Duration::from_secs(2);
/// A page that polls or animates never settles, so it is taken as it is this long after it has
/// loaded.
const LONGEST_SETTLING: Duration = Duration::from_secs(6);

pub(crate) struct Tab {
    target: Target,
    /// `None` once the tab has closed or crashed.
    state: watch::Sender<Option<State>>,
    options: Options,
    /// Set by a call that may go on to navigate after it has answered.
    may_navigate: AtomicBool,
    refuses_questions: AtomicBool,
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
            may_navigate: AtomicBool::new(false),
            refuses_questions: AtomicBool::new(false),
        };
        if !options.is_visible && !options.allows_changes {
            tab.refuse_questions();
        }
        tab.navigate(url).await?;
        Ok(tab)
    }

    /// Returns once the document at `url` has begun to arrive.
    async fn navigate(&self, url: &Url) -> Result<(), BrowserError> {
        let failure = |cause: String| BrowserError::Navigation {
            url: url.clone(),
            cause,
        };
        let arrival = async {
            let session = &self.target.session;
            let reply = session.send("Page.navigate", json!({"url": url})).await?;
            if let Some(cause) = reply["errorText"].as_str() {
                return Err(failure(cause.into()));
            }
            self.until(|state| !state.document.url.is_empty()).await;
            Ok(())
        };
        let limit = self.options.timeout;
        timeout(limit, arrival).await.map_err(|_| {
            failure(format!(
                "no answer came within {limit:?}; --timeout allows more"
            ))
        })?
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
        timeout(RESPONSE_TIME, self.target.evaluate("0"))
            .await
            .is_ok()
    }

    /// The tools once the page has settled, sorted by name. A frame's tool is left out if the top
    /// frame has one of the same name.
    pub(crate) async fn tools(&self) -> Result<Vec<Tool>, BrowserError> {
        self.tools_of_all_frames().await.map(without_shadowed)
    }

    pub(crate) async fn tools_of_all_frames(&self) -> Result<Vec<Tool>, BrowserError> {
        self.wait(|state| settled_at(state, !state.tools().is_empty()))
            .await?;
        if self.read(|state| !state.tools().is_empty())? {
            let listing = self.target.evaluate(webmcp::ASK_THE_PAGE);
            if let Ok(Ok(listed)) = timeout(RESPONSE_TIME, listing).await {
                update(&self.state, |state| state.complete_tools(&listed));
            }
        }
        self.read(|state| state.tools().to_vec())
    }

    /// Whether the page still has this tool, with the same arguments and hints.
    pub(crate) fn has(&self, tool: &Tool) -> bool {
        self.read(|state| state.current(tool).is_some())
            .unwrap_or(false)
    }

    /// The registration to call for `tool`: its own id fails once the page has registered it anew.
    fn current(&self, tool: &Tool) -> Result<Tool, BrowserError> {
        self.read(|state| state.current(tool).unwrap_or(tool).clone())
    }

    /// Returns when the page's tools are other than `known`, or the tab has gone.
    pub(crate) async fn changed(&self, known: &[Tool]) {
        self.until(|state| state.tools() != known).await;
    }

    /// The tool of this name as soon as the page has it, or the answer for a call to one that it
    /// lacks.
    pub(crate) async fn find(&self, name: &str) -> Result<Result<Tool, Answer>, BrowserError> {
        let named = |state: &State| state.tools().iter().find(|tool| tool.name == name).cloned();
        let may_navigate = self.may_navigate.load(Ordering::Relaxed);
        self.wait(|state| {
            let tool = named(state);
            // Let the page settle for a frame's tool: the top frame may yet register that name.
            let is_in_top_frame = tool.as_ref().is_some_and(|tool| !tool.in_frame);
            if is_in_top_frame && !may_navigate && !state.activity.is_loading() {
                Some(Instant::now())
            } else {
                settled_at(state, tool.is_some())
            }
        })
        .await?;
        self.may_navigate.store(false, Ordering::Relaxed);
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

    /// From now on, a call that needs our dialog ends with `confirmation_required`.
    pub(crate) fn refuse_questions(&self) {
        if !self.refuses_questions.swap(true, Ordering::Relaxed) {
            self.target.session.post(
                "Page.addScriptToEvaluateOnNewDocument",
                json!({"source": NOBODY_TO_ASK, "runImmediately": true}),
            );
        }
    }

    /// Sets whether the browser reports the page's requests, which makes a tool's request take a
    /// sixth longer. Reporting resumes by itself when the page navigates.
    pub(crate) fn follow_requests(&self, is_wanted: bool) {
        follow_requests(&self.target.session, &self.state, is_wanted);
    }

    /// Dropping the future cancels the call in the page.
    pub(crate) async fn run(
        &self,
        tool: &Tool,
        arguments: Map<String, Value>,
    ) -> Result<Answer, BrowserError> {
        let tool = &self.current(tool)?;
        let call = invocation::run(&self.target, tool, arguments);
        let in_time = async { timeout(self.options.timeout, call).await.ok().transpose() };
        self.see_through(tool, in_time).await
    }

    /// Like [`Self::run`], but if the call opens our dialog, `decide` answers that.
    pub(crate) async fn run_asking<Decision: Future<Output = Verdict>>(
        &self,
        tool: &Tool,
        arguments: Map<String, Value>,
        decide: impl FnOnce(Question) -> Decision,
    ) -> Result<Answer, BrowserError> {
        let tool = &self.current(tool)?;
        let call = asking::run(&self.target, tool, arguments, self.options.timeout, decide);
        self.see_through(tool, call).await
    }

    /// `call` gives `None` if it ran out of time.
    async fn see_through(
        &self,
        tool: &Tool,
        call: impl Future<Output = Result<Option<Answer>, BrowserError>>,
    ) -> Result<Answer, BrowserError> {
        if tool.form.is_some_and(|form| !form.submits_itself) && !self.options.is_visible {
            let message = format!(
                "{} fills a form that a person must submit; run with --show",
                tool.name
            );
            return Ok(Answer::refused(ErrorCode::ConfirmationRequired, message));
        }
        let answer = call.await;
        // Let the state catch up with the answer: the next call must see the tools that this one
        // has replaced.
        let last_event = self.target.session.last_event();
        self.until(|state| state.last_event >= last_event).await;
        if !tool.read_only {
            self.may_navigate.store(true, Ordering::Relaxed);
            update(&self.state, |state| state.activity.touch());
        }
        Ok(answer?.unwrap_or_else(|| self.timed_out(tool)))
    }

    fn timed_out(&self, tool: &Tool) -> Answer {
        let mut message = format!(
            "{} did not answer within {:?}, and was cancelled",
            tool.name, self.options.timeout
        );
        let may_be_allowed = self.options.is_visible || self.options.allows_changes;
        if tool.consequential && may_be_allowed {
            message += "; if it was allowed, its outcome is unknown: it may have taken effect, so \
                        do not repeat it";
        }
        Answer::failed(Ending::TimedOut, ErrorCode::Unavailable, message)
    }

    /// The value of `script`, which sees the page's document but not its variables.
    pub(crate) async fn evaluate(&self, script: &str) -> Result<Value, BrowserError> {
        self.in_time(self.target.evaluate(script)).await
    }

    /// What the JavaScript `function` gives for the form that declares a tool, which it gets as
    /// `this`.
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

    /// Returns when `holds` does, or the tab has gone.
    async fn until(&self, holds: impl Fn(&State) -> bool) {
        let mut changes = self.state.subscribe();
        let _ = changes
            .wait_for(|state| state.as_ref().is_none_or(&holds))
            .await;
    }

    /// Waits until the time that `ready_at` names, asking again after each event. The timeout and
    /// [`LONGEST_SETTLING`] end the wait sooner.
    async fn wait(&self, ready_at: impl Fn(&State) -> Option<Instant>) -> Result<(), BrowserError> {
        let mut changes = self.state.subscribe();
        let deadline = Instant::now() + self.options.timeout;
        let mut loaded_at = None;
        loop {
            let (ready, is_loading) =
                self.read(|state| (ready_at(state), state.activity.is_loading()))?;
            let mut until = ready.unwrap_or(deadline).min(deadline);
            if is_loading {
                loaded_at = None;
            } else {
                let loaded_at = *loaded_at.get_or_insert_with(Instant::now);
                until = until.min(loaded_at + LONGEST_SETTLING);
            }
            if until <= Instant::now() || timeout_at(until, changes.changed()).await.is_err() {
                return Ok(());
            }
        }
    }
}

fn settled_at(state: &State, has_what_we_want: bool) -> Option<Instant> {
    let at = state.activity.settles_at()?;
    Some(if has_what_we_want { at } else { at + GRACE })
}

/// Changes the state of a tab that is still open, and wakes those who wait on it.
fn update(state: &watch::Sender<Option<State>>, change: impl FnOnce(&mut State)) {
    state.send_modify(|state| {
        if let Some(state) = state {
            change(state);
        }
    });
}

/// Names no debugging tool, since an end user's agent may read this.
fn missing(name: &str, state: &State) -> Answer {
    let names: Vec<&str> = state
        .tools()
        .iter()
        .filter(|tool| !tool.debugging)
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
    Answer::refused(ErrorCode::NotFound, message)
}

/// Keeps `state` up to date until the tab has gone.
async fn follow(
    session: Session,
    mut events: Events,
    state: watch::Sender<Option<State>>,
    has_person: bool,
) {
    while let Some(event) = events.recv().await {
        if event.method == "Page.javascriptDialogOpening" && !has_person {
            // Dismiss every dialog, so that nothing is agreed to in a person's name. Only the
            // question whether to leave the page is accepted.
            let accept = text(&event.params["type"]) == "beforeunload";
            session.post("Page.handleJavaScriptDialog", json!({"accept": accept}));
        }
        update(&state, |state| state.note(&event));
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
        if let Some(state) = state
            && state.activity.follow_requests(is_wanted)
        {
            report_requests(session, is_wanted);
        }
        // Wake nobody: no wait depends on this.
        false
    });
}

fn report_requests(session: &Session, is_wanted: bool) {
    if is_wanted {
        session.post("Network.enable", network_options());
    } else {
        session.post("Network.disable", json!({}));
    }
}
