//! One run of one case, in a tab of its own.

use serde::Serialize;
use serde_json::{Value, json};
use url::{Position, Url};

use super::cases::{Case, Expected};
use super::chat::{self, Call, OfferedTool};
use super::matching;
use super::model::{Model, ModelError};
use super::progress::Progress;
use crate::browser::{Browser, BrowserError, Tab, Tool};

#[derive(Debug, Default, Serialize)]
pub(crate) struct Run {
    pub(crate) verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reason: Option<String>,
    /// At a miss, the calls that could have come next.
    pub(crate) expected: Vec<ReportedCall>,
    pub(crate) actual: Vec<ReportedCall>,
    /// What the model said when it called nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) answer: Option<String>,
    pub(crate) tokens: u64,
    /// The run is a miss, but after the tool's error message the model did all that was expected.
    pub(crate) corrected: bool,
    #[serde(skip)]
    refusal: Option<Refusal>,
}

/// A miss after which the model gets one more try, since the tool said what was wrong.
#[derive(Debug)]
struct Refusal {
    reason: String,
    expected: Vec<ReportedCall>,
    /// Of the refused call in [`Run::actual`].
    position: usize,
}

/// What the model is given for a call.
enum Followed {
    Accepted(Value),
    Refused(Value),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    #[default]
    Pass,
    Miss,
    /// The run could not be judged.
    Error,
    Skipped,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ReportedCall {
    pub(crate) function_name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) arguments: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) result: Option<Value>,
}

/// Why a run ends early. Those that [`Run::of`] returns would end every other run too.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Stop {
    #[error("{0}")]
    Miss(String),
    #[error("the case is wrong: {0}")]
    Case(String),
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Browser(#[from] BrowserError),
}

impl Stop {
    /// Whether every other run would end the same way.
    fn is_fatal(&self, case: &Case) -> bool {
        match self {
            Self::Model(ModelError::Setup(_)) | Self::Browser(BrowserError::NoWebMcp) => true,
            // A page that only this case starts on says nothing about the others.
            Self::Browser(BrowserError::Navigation { .. }) => case.path.is_none(),
            _ => false,
        }
    }
}

impl From<&Expected> for ReportedCall {
    fn from(call: &Expected) -> Self {
        Self {
            function_name: call.function_name.clone(),
            arguments: call.arguments.clone(),
            result: call.result.clone(),
        }
    }
}

impl Run {
    /// Without a `model`, makes the expected calls itself.
    pub(crate) async fn of(
        case: &Case,
        browser: &Browser,
        url: &Url,
        model: Option<&Model>,
    ) -> Result<Self, Stop> {
        let mut run = Self::default();
        let outcome = run.play(case, browser, url, model).await;
        let outcome = match outcome {
            Err(stop) if stop.is_fatal(case) => return Err(stop),
            outcome => run.judge_first_try(outcome),
        };
        match outcome {
            Ok(()) => run.expected.clear(),
            Err(stop) => {
                run.verdict = match stop {
                    Stop::Miss(_) => Verdict::Miss,
                    _ => Verdict::Error,
                };
                run.reason = Some(stop.to_string());
            }
        }
        Ok(run)
    }

    /// A refused call stays the run's miss. What came after it decides only `corrected`.
    fn judge_first_try(&mut self, outcome: Result<(), Stop>) -> Result<(), Stop> {
        let Some(refusal) = self.refusal.take() else {
            return outcome;
        };
        let name = &self.actual[refusal.position].function_name;
        let later = &self.actual[refusal.position + 1..];
        // Look for the second call: to drop an optional call is not to correct it.
        self.corrected = outcome.is_ok() && later.iter().any(|call| call.function_name == *name);
        self.expected = refusal.expected;
        Err(Stop::Miss(refusal.reason))
    }

    async fn play(
        &mut self,
        case: &Case,
        browser: &Browser,
        url: &Url,
        model: Option<&Model>,
    ) -> Result<(), Stop> {
        let progress =
            Progress::new(case.expected_call.as_deref().unwrap_or_default()).map_err(Stop::Case)?;
        let start = start_page(case, url)?;
        if model.is_none() && progress.calls().next().is_none() {
            self.verdict = Verdict::Skipped;
            self.reason = Some("it expects no call".into());
            return Ok(());
        }
        let tab = browser.open(&start).await?;
        match model {
            Some(model) => self.converse(case, progress, &tab, model).await,
            None => self.smoke(&progress, &tab).await,
        }
    }

    async fn smoke(&mut self, progress: &Progress<'_>, tab: &Tab) -> Result<(), Stop> {
        for call in progress.calls() {
            self.expected = vec![call.into()];
            let tools = tab.tools().await?;
            let tool = tools.iter().find(|tool| tool.name == call.function_name);
            // Skip a mocked call that may change something: the mock is there so that it never
            // runs.
            let is_mocked = call.mock_output.is_some() && tool.is_some_and(|tool| !tool.read_only);
            if is_mocked || (tool.is_none() && call.optional) {
                continue;
            }
            let schema = tool
                .and_then(|tool| tool.input_schema.clone())
                .unwrap_or_default();
            let written = call.arguments.clone().unwrap_or_else(|| json!({}));
            let arguments =
                matching::example(&written, &schema, "arguments").map_err(Stop::Case)?;
            self.note(&call.function_name, &arguments);
            let result = execute(tab, &call.function_name, &arguments).await?;
            call.accepts_result(self.note_result(result))
                .map_err(Stop::Miss)?;
        }
        Ok(())
    }

    /// Ends with the turn that completes the expected calls, or at the first call that the case has
    /// no place for.
    async fn converse(
        &mut self,
        case: &Case,
        mut progress: Progress<'_>,
        tab: &Tab,
        model: &Model,
    ) -> Result<(), Stop> {
        let mut tools = tools_of(tab, &progress).await?;
        let mut messages = chat::history(&case.messages, &tools).map_err(Stop::Case)?;
        loop {
            self.expected = progress
                .awaited()
                .into_iter()
                .map(ReportedCall::from)
                .collect();
            let reply = model.ask(&tab.url(), &tools, &messages, |_| {}).await?;
            self.tokens += reply.tokens;
            if reply.calls.is_empty() {
                if !reply.text.is_empty() {
                    self.answer = Some(reply.text);
                }
                if let Some(flaw) = reply.flaw {
                    return Err(Stop::Miss(flaw.into()));
                }
                if progress.is_complete() {
                    return Ok(());
                }
                return Err(Stop::Miss(
                    "the model answered without the expected call".into(),
                ));
            }
            messages.push(reply.message);
            let mut is_refused = false;
            for call in &reply.calls {
                // Hold back the turn's other calls: the model made them before it saw the error.
                let result = if is_refused {
                    json!({"isError": true, "error": "not run, since an earlier call failed"})
                } else {
                    match self.follow(call, &tools, &mut progress, tab).await? {
                        Followed::Accepted(result) => result,
                        Followed::Refused(error) => {
                            is_refused = true;
                            error
                        }
                    }
                };
                messages.push(chat::result_message(&call.id, &result));
            }
            if progress.is_complete() && !is_refused {
                return Ok(());
            }
            tools = tools_of(tab, &progress).await?;
        }
    }

    /// Only a call that the case expects reaches the site, or one that may be corrected.
    async fn follow(
        &mut self,
        call: &Call,
        tools: &[OfferedTool],
        progress: &mut Progress<'_>,
        tab: &Tab,
    ) -> Result<Followed, Stop> {
        let Call {
            name, arguments, ..
        } = call;
        self.note(name, arguments);
        let awaited = progress.awaited();
        self.expected = awaited.iter().copied().map(ReportedCall::from).collect();
        if !arguments.is_object() {
            return Err(Stop::Miss(format!(
                "the model's call of {name} is malformed: its arguments are no JSON object"
            )));
        }
        let judged = as_expected(call, tools, &awaited);
        let may_be_corrected = self.refusal.is_none() && is_safe_to_try(name, tools, &awaited);
        let fitting = match first_fitting(&awaited, name, &judged) {
            Ok(fitting) => fitting,
            Err(reason) => {
                if may_be_corrected
                    && let Ok(result) = execute(tab, name, arguments).await
                    && refuses_arguments(&result)
                {
                    self.note_result(result.clone());
                    return Ok(self.allow_correction(reason, result));
                }
                return Err(Stop::Miss(reason));
            }
        };
        let result = match &fitting.mock_output {
            Some(mock) => mock.clone(),
            None => execute(tab, name, arguments).await?,
        };
        self.note_result(result.clone());
        let has_advanced = progress.advance(|expected| {
            expected.accepts(name, &judged).is_ok() && expected.accepts_result(&result).is_ok()
        });
        if !has_advanced && let Err(reason) = fitting.accepts_result(&result) {
            if may_be_corrected && refuses_arguments(&result) {
                return Ok(self.allow_correction(reason, result));
            }
            return Err(Stop::Miss(reason));
        }
        Ok(Followed::Accepted(result))
    }

    fn allow_correction(&mut self, reason: String, error: Value) -> Followed {
        self.refusal = Some(Refusal {
            reason,
            expected: std::mem::take(&mut self.expected),
            position: self.actual.len() - 1,
        });
        Followed::Refused(error)
    }

    fn note(&mut self, name: &str, arguments: &Value) {
        self.actual.push(ReportedCall {
            function_name: name.into(),
            arguments: Some(arguments.clone()),
            result: None,
        });
    }

    fn note_result(&mut self, result: Value) -> &Value {
        self.actual
            .last_mut()
            .expect("a result follows a call")
            .result
            .insert(result)
    }
}

/// Whether an awaited tool may run with any arguments: it only reads, and no mock stands in for it.
fn is_safe_to_try(name: &str, tools: &[OfferedTool], awaited: &[&Expected]) -> bool {
    let only_reads = tools
        .iter()
        .any(|tool| tool.name == name && tool.only_reads);
    let is_awaited_for_real = awaited
        .iter()
        .any(|call| call.function_name == name && call.mock_output.is_none());
    only_reads && is_awaited_for_real
}

fn refuses_arguments(result: &Value) -> bool {
    result["isError"] == true && result["code"] == "invalid_argument"
}

fn start_page(case: &Case, url: &Url) -> Result<Url, Stop> {
    let Some(path) = &case.path else {
        return Ok(url.clone());
    };
    match url.join(path) {
        Ok(start) if start[..Position::BeforePath] == url[..Position::BeforePath] => Ok(start),
        _ => Err(Stop::Case(
            "its path must stay on the site; start it with a single /".into(),
        )),
    }
}

/// The call's arguments as they were sent, or with `["a"]` as `"a"` if only that is awaited.
fn as_expected(call: &Call, tools: &[OfferedTool], awaited: &[&Expected]) -> Value {
    let is_awaited = |arguments: &Value| first_fitting(awaited, &call.name, arguments).is_ok();
    if !is_awaited(&call.arguments)
        && let Some(tool) = tools.iter().find(|tool| tool.name == call.name)
    {
        let plain = matching::without_lone_arrays(&call.arguments, &tool.input_schema);
        if is_awaited(&plain) {
            return plain;
        }
    }
    call.arguments.clone()
}

/// The first awaited call that accepts this one. Failing that, the objection of one with the same
/// name, which helps most, or else that of the first.
fn first_fitting<'a>(
    awaited: &[&'a Expected],
    name: &str,
    arguments: &Value,
) -> Result<&'a Expected, String> {
    if let Some(fitting) = awaited
        .iter()
        .find(|expected| expected.accepts(name, arguments).is_ok())
    {
        return Ok(fitting);
    }
    let namesake = awaited
        .iter()
        .find(|expected| expected.function_name == name);
    let objection = namesake
        .or(awaited.first())
        .and_then(|expected| expected.accepts(name, arguments).err());
    Err(objection.unwrap_or_else(|| format!("called {name} where no call was expected")))
}

/// Leaves out a debugging tool, as a visitor's agent does, unless the case expects a call of it.
async fn tools_of(tab: &Tab, progress: &Progress<'_>) -> Result<Vec<OfferedTool>, BrowserError> {
    let mut tools = tab.tools().await?;
    let is_expected = |tool: &Tool| progress.calls().any(|call| call.function_name == tool.name);
    tools.retain(|tool| !tool.debugging || is_expected(tool));
    let offered = |tool: Tool| OfferedTool {
        input_schema: tool.parameters().into(),
        only_reads: tool.only_reads(),
        name: tool.name,
        description: tool.description,
    };
    Ok(tools.into_iter().map(offered).collect())
}

async fn execute(tab: &Tab, name: &str, arguments: &Value) -> Result<Value, Stop> {
    let arguments = arguments
        .as_object()
        .ok_or_else(|| Stop::Case("arguments must be an object".into()))?;
    let answer = tab.call(name, arguments.clone()).await?;
    let is_unmarked_error = answer.is_error && answer.value["isError"] != true;
    if is_unmarked_error {
        return Ok(json!({"isError": true, "error": answer.value}));
    }
    Ok(answer.value)
}
