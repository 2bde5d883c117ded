//! A call whose dialog is answered from outside the page.

use std::pin::pin;
use std::time::Duration;

use serde_json::{Map, Value};
use tokio::time::{sleep, timeout};

use super::connection::Target;
use super::consent::{NextDialog, Question, Verdict};
use super::{Answer, BrowserError, Ending, Tool, invocation};
use crate::tools::ErrorCode;

/// Runs the call, and lets `decide` answer its first dialog. `None` if the call ran out of time
/// with nothing allowed.
///
/// `limit` holds before the dialog and again after it. The page itself limits the time to decide.
pub(super) async fn run<Decision: Future<Output = Verdict>>(
    target: &Target,
    tool: &Tool,
    arguments: Map<String, Value>,
    limit: Duration,
    decide: impl FnOnce(Question) -> Decision,
) -> Result<Option<Answer>, BrowserError> {
    let Ok(dialog) = timeout(limit, NextDialog::watch(target)).await else {
        return Ok(None);
    };
    let dialog = dialog?;
    let mut call = pin!(invocation::run(target, tool, arguments));
    let question = tokio::select! {
        answer = &mut call => return answer.map(Some),
        () = sleep(limit) => return Ok(None),
        question = dialog.question() => question,
    };
    let verdict = tokio::select! {
        answer = &mut call => return answer.map(Some),
        verdict = decide(question.clone()) => verdict,
    };
    let is_pressed = timeout(limit, dialog.answer(verdict)).await == Ok(true);
    if verdict == Verdict::Decline || !is_pressed {
        return timeout(limit, call).await.ok().transpose();
    }
    tracing::info!(
        shown = question.rows.join("; "),
        request = question.request,
        "allowed the change"
    );
    let answer = match timeout(limit, call).await {
        Ok(Ok(answer)) => answer,
        Ok(Err(error)) => unknown_outcome(tool, Ending::Refused, &error.to_string()),
        Err(_) => {
            let cause = format!("it did not answer within {limit:?}");
            unknown_outcome(tool, Ending::TimedOut, &cause)
        }
    };
    Ok(Some(answer))
}

fn unknown_outcome(tool: &Tool, ending: Ending, cause: &str) -> Answer {
    let message = format!(
        "{} was allowed, but {cause}, so its outcome is unknown: it may have taken effect. Do not \
         repeat it; look at the site to see what happened",
        tool.name
    );
    Answer::failed(ending, ErrorCode::Unavailable, message)
}
