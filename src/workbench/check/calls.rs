//! Running a read-only tool with valid and invalid arguments.

use serde_json::{Map, Value};

use super::finding::{self, Finding};
use super::{Trial, definition, sample};
use crate::browser::{Answer, BrowserError, Ending, Tab, Tool};

/// Some agents cut a result here.
const LONGEST_RESULT: usize = 8000;
/// A result of this size is likely to hold somebody's prose.
const PROSE: usize = 500;
const LONGEST_QUOTE: usize = 200;

pub(super) async fn examine(
    tab: &Tab,
    tool: &Tool,
    page: &str,
    trial: &mut Trial,
    findings: &mut Vec<Finding>,
) -> Result<(), BrowserError> {
    if tool
        .input_schema
        .as_ref()
        .and_then(definition::schema_fault)
        .is_some()
    {
        return Ok(());
    }
    let schema = Value::Object(tool.parameters());
    let Some(valid) = sample::valid(&schema, page) else {
        findings.push(
            finding::CALL_UNPROVEN.on(tool, "no arguments could be made up that fit its schema"),
        );
        return Ok(());
    };
    let mut call = async |arguments: &Map<String, Value>| {
        // The name may have passed to a tool that does more than read.
        if !tab.has(tool) {
            return Ok(None);
        }
        trial.calls += 1;
        tab.run(tool, arguments.clone()).await.map(Some)
    };
    let Some(answer) = call(&valid.arguments).await? else {
        findings.push(finding::CALL_UNPROVEN.on(tool, "it was withdrawn before its turn"));
        return Ok(());
    };
    findings.extend(judge_valid(tool, &valid, &answer));
    let is_worth_more = answer.ending == Ending::Returned;
    for arguments in sample::invalid(&schema, &valid.arguments)
        .iter()
        .filter(|_| is_worth_more)
    {
        if let Some(finding) = call(arguments)
            .await?
            .and_then(|answer| judge_invalid(tool, arguments, &answer))
        {
            findings.push(finding);
            break;
        }
    }
    trial.answered = !answer.is_error;
    Ok(())
}

fn judge_valid(tool: &Tool, sample: &sample::Sample, answer: &Answer) -> Option<Finding> {
    let (text, given) = (answer.text(), Value::from(sample.arguments.clone()));
    let length = text.chars().count();
    let (rule, outcome) = match answer.ending {
        Ending::Threw => (finding::CALL_THROWS, format!("throws: {}", cause(answer))),
        Ending::TimedOut => (finding::CALL_HANGS, "does not answer".into()),
        Ending::Navigated => (
            finding::HINT_CONFLICT,
            "leaves the page, though it is marked read-only".into(),
        ),
        _ if answer.is_error && sample.is_guess && answer.value["code"] != "unavailable" => (
            finding::CALL_UNPROVEN,
            format!("fails, perhaps rightly: {}", cause(answer)),
        ),
        _ if answer.is_error => (finding::CALL_FAILS, format!("fails: {}", cause(answer))),
        _ if matches!(text.as_str(), "null" | "undefined" | "Operation succeeded") => {
            (finding::RESULT_EMPTY, "returns nothing".into())
        }
        _ if length > LONGEST_RESULT => {
            (finding::RESULT_SIZE, format!("returns {length} characters"))
        }
        _ if length > PROSE && !tool.untrusted_content => (
            finding::HINT_UNTRUSTED,
            format!("returns {length} characters that agents may trust"),
        ),
        _ => return None,
    };
    Some(rule.on(tool, format!("with {given} it {outcome}")))
}

fn judge_invalid(tool: &Tool, arguments: &Map<String, Value>, answer: &Answer) -> Option<Finding> {
    let (rule, outcome) = match answer.ending {
        Ending::Threw => (
            finding::INVALID_THROWS,
            format!("throws: {}", cause(answer)),
        ),
        Ending::TimedOut => (finding::CALL_HANGS, "does not answer".into()),
        _ if answer.is_error || answer.value.get("error").is_some() => return None,
        _ => (finding::INVALID_ACCEPTED, "reports no failure".into()),
    };
    Some(rule.on(
        tool,
        format!(
            "with the invalid {} it {outcome}",
            Value::from(arguments.clone())
        ),
    ))
}

fn cause(answer: &Answer) -> String {
    answer.value["error"]
        .as_str()
        .map_or_else(|| answer.text(), String::from)
        .chars()
        .take(LONGEST_QUOTE)
        .collect()
}
