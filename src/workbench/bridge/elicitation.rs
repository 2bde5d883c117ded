//! Putting the page's dialog to the user of an MCP client.
//!
//! Up to the revision of 2025-11-25, a server sends the client a request of its own. From that of
//! 2026-07-28, it answers the call with the question, and the client repeats the call with the
//! reply. So the call in the page is a task, which can outlive a request.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rmcp::RoleServer;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ClientResult, ElicitRequest,
    ElicitRequestParams, ElicitResult, ElicitationAction, ElicitationSchema, InputRequest,
    InputRequiredResult, ProtocolVersion, ServerRequest,
};
use rmcp::service::{PeerRequestOptions, RequestContext};
use serde::Deserialize as _;
use tokio::sync::oneshot;
use tokio::task::JoinError;
use tokio_util::task::AbortOnDropHandle;

use super::failure;
use crate::browser::{Question, Verdict};
use crate::tools::ErrorCode;

/// Names the one question in a result, and its reply in the repeated call.
const INPUT_KEY: &str = "confirmation";

/// How a call in the page reaches the client's user.
pub(super) struct Line {
    question: oneshot::Sender<Question>,
    verdict: oneshot::Receiver<Verdict>,
}

impl Line {
    pub(super) async fn ask(self, question: Question) -> Verdict {
        let _ = self.question.send(question);
        self.verdict.await.unwrap_or(Verdict::Decline)
    }
}

/// A call whose dialog is open. Dropping it cancels the call in the page.
struct AskingCall {
    task: AbortOnDropHandle<CallToolResult>,
    verdict: oneshot::Sender<Verdict>,
}

impl AskingCall {
    async fn finish(self, reply: &ElicitResult) -> CallToolResult {
        let verdict = match reply.action {
            ElicitationAction::Accept => Verdict::Allow,
            _ => Verdict::Decline,
        };
        // If the dialog has closed meanwhile, the call's own result says why.
        let _ = self.verdict.send(verdict);
        result_of(self.task.await)
    }
}

/// The call that waits for the client to repeat it. There is at most one, since calls take turns.
#[derive(Default)]
pub(super) struct Waiting(Mutex<Slot>);

#[derive(Default)]
struct Slot {
    /// Counts the questions, so that a late reply to one cannot answer the next.
    number: u64,
    call: Option<AskingCall>,
}

impl Waiting {
    /// Gives the `requestState` by which the client names the call.
    fn keep(&self, call: AskingCall) -> String {
        let mut slot = self.slot();
        slot.number += 1;
        slot.call = Some(call);
        slot.number.to_string()
    }

    fn take(&self, request_state: &str) -> Option<AskingCall> {
        let mut slot = self.slot();
        if slot.number.to_string() != request_state {
            return None;
        }
        slot.call.take()
    }

    fn slot(&self) -> MutexGuard<'_, Slot> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) fn is_supported(context: &RequestContext<RoleServer>) -> bool {
    let capabilities = context.client_capabilities().unwrap_or_default();
    (capabilities.elicitation).is_some_and(|elicitation| elicitation.supports_form())
}

/// Answers a request for a call, which `start` makes in the page.
pub(super) async fn respond<Call>(
    call: CallToolRequestParams,
    context: &RequestContext<RoleServer>,
    waiting: &Waiting,
    start: impl FnOnce(CallToolRequestParams, Line) -> Call,
) -> CallToolResponse
where
    Call: Future<Output = CallToolResult> + Send + 'static,
{
    if let Some(request_state) = &call.request_state {
        return resume(&call, waiting.take(request_state)).await.into();
    }
    let (question_sender, question) = oneshot::channel();
    let (verdict, verdict_receiver) = oneshot::channel();
    let line = Line {
        question: question_sender,
        verdict: verdict_receiver,
    };
    let task = AbortOnDropHandle::new(tokio::spawn(start(call, line)));
    // A call that ends without a dialog drops its line.
    let Ok(question) = question.await else {
        return result_of(task.await).into();
    };
    let asking = AskingCall { task, verdict };
    let request = request_for(&question);
    let version = context.protocol_version();
    if version.is_some_and(|version| version >= ProtocolVersion::V_2026_07_28) {
        let inputs = [(INPUT_KEY.into(), InputRequest::Elicitation(request))];
        return InputRequiredResult::new(Some(inputs.into()), Some(waiting.keep(asking))).into();
    }
    ask_by_request(asking, request, context).await.into()
}

async fn resume(call: &CallToolRequestParams, asking: Option<AskingCall>) -> CallToolResult {
    let Some(asking) = asking else {
        let message = "no call waits for this reply: it has been answered, or has expired";
        return failure(ErrorCode::NotFound, message.into());
    };
    let reply = (call.input_responses.as_ref()).and_then(|replies| replies.get(INPUT_KEY));
    match reply.map(ElicitResult::deserialize) {
        Some(Ok(reply)) => asking.finish(&reply).await,
        _ => unasked(),
    }
}

async fn ask_by_request(
    mut asking: AskingCall,
    request: ElicitRequest,
    context: &RequestContext<RoleServer>,
) -> CallToolResult {
    let request = ServerRequest::ElicitRequest(request);
    let sent = (context.peer).send_cancellable_request(request, PeerRequestOptions::no_options());
    let Ok(mut sent) = sent.await else {
        return unasked();
    };
    tokio::select! {
        reply = &mut sent.rx => match reply {
            Ok(Ok(ClientResult::ElicitResult(reply))) => asking.finish(&reply).await,
            _ => unasked(),
        },
        result = &mut asking.task => {
            let _ = sent.cancel(Some("the page has closed its dialog".into())).await;
            result_of(result)
        }
    }
}

/// Asks for no data: to accept is to allow.
fn request_for(question: &Question) -> ElicitRequest {
    ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
        meta: None,
        message: message_for(question),
        requested_schema: ElicitationSchema::new(Default::default()),
    })
}

fn message_for(question: &Question) -> String {
    // Indent a value's further lines, so that none of them can pass for a row of its own.
    let indented = |text: &String| text.replace('\n', "\n    ");
    let rows: Vec<String> = question.rows.iter().map(indented).collect();
    let mut parts = vec![
        format!("{} asks: {}", question.origin, question.title),
        question.paragraphs.join("\n"),
        rows.join("\n"),
    ];
    if !question.request.is_empty() {
        parts.push(format!(
            "Exact request:\n    {}",
            indented(&question.request)
        ));
    }
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

fn unasked() -> CallToolResult {
    let message = "the MCP client gave no answer from its user, so nothing was done. The person \
                   can start the bridge with --show to click Allow, or with --yes to allow every \
                   call";
    failure(ErrorCode::ConfirmationRequired, message.into())
}

fn result_of(ended: Result<CallToolResult, JoinError>) -> CallToolResult {
    ended.unwrap_or_else(|error| {
        let message = format!("the call broke off, so its outcome is unknown: {error}");
        failure(ErrorCode::Unavailable, message)
    })
}
