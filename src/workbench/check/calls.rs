//! Running a read-only tool with valid and invalid arguments.

use serde_json::{Map, Value};

use super::finding::{self, Finding, Rule};
use super::sample::{self, Sample};
use super::{Trial, definition};
use crate::browser::{Answer, BrowserError, Ending, Tab, Tool};

/// Some agents cut a result here.
const LONGEST_RESULT: usize = 8000;
/// A result of this size is likely to hold somebody's prose.
const SHORTEST_PROSE: usize = 500;
const LONGEST_QUOTE: usize = 200;
/// What the browser hands over for a tool that returns nothing.
const EMPTY_RESULTS: [&str; 3] = ["null", "undefined", "Operation succeeded"];

pub(super) async fn examine(
    tab: &Tab,
    tool: &Tool,
    page: &str,
    trial: &mut Trial,
    findings: &mut Vec<Finding>,
) -> Result<(), BrowserError> {
    let schema_fault = tool
        .input_schema
        .as_ref()
        .and_then(definition::schema_fault);
    if schema_fault.is_some() {
        return Ok(());
    }
    let schema = Value::Object(tool.parameters());
    let Some(valid) = sample::valid(&schema, page) else {
        findings.push(
            finding::CALL_UNPROVEN.on(tool, "no arguments could be made up that fit its schema"),
        );
        return Ok(());
    };
    let Some(answer) = call(tab, tool, &valid.arguments, trial).await? else {
        findings.push(finding::CALL_UNPROVEN.on(tool, "it was withdrawn before its turn"));
        return Ok(());
    };
    trial.answered = !answer.is_error;
    if let Some((rule, outcome)) = judge_valid(tool, &valid, &answer) {
        let given = Value::from(valid.arguments.clone());
        findings.push(rule.on(tool, format!("with {given} it {outcome}")));
    }
    // Try no invalid arguments on a tool that throws, hangs or navigates even with valid ones.
    if answer.ending != Ending::Returned {
        return Ok(());
    }
    for arguments in sample::invalid(&schema, &valid.arguments) {
        if let Some(answer) = call(tab, tool, &arguments, trial).await?
            && let Some((rule, outcome)) = judge_invalid(&answer)
        {
            let given = Value::from(arguments);
            findings.push(rule.on(tool, format!("with the invalid {given} it {outcome}")));
            break;
        }
    }
    Ok(())
}

/// Calls nothing if the page has changed the tool, since its name may have passed to one that does
/// more than read.
async fn call(
    tab: &Tab,
    tool: &Tool,
    arguments: &Map<String, Value>,
    trial: &mut Trial,
) -> Result<Option<Answer>, BrowserError> {
    if !tab.has(tool) {
        return Ok(None);
    }
    trial.calls += 1;
    tab.run(tool, arguments.clone()).await.map(Some)
}

/// The rule that the answer to valid arguments breaks, and what the tool did.
fn judge_valid(tool: &Tool, sample: &Sample, answer: &Answer) -> Option<(Rule, String)> {
    match answer.ending {
        Ending::Threw => Some((finding::CALL_THROWS, format!("throws: {}", cause(answer)))),
        Ending::TimedOut => Some((finding::CALL_HANGS, "does not answer".into())),
        Ending::Navigated => Some((
            finding::HINT_CONFLICT,
            "leaves the page, though it is marked read-only".into(),
        )),
        Ending::Returned | Ending::Refused => {
            if answer.is_error {
                Some(judge_failure(sample, answer))
            } else {
                judge_shape(tool, answer).or_else(|| judge_result(tool, &answer.text()))
            }
        }
    }
}

fn judge_failure(sample: &Sample, answer: &Answer) -> (Rule, String) {
    let cause = cause(answer);
    let may_be_our_fault = sample.is_guess && answer.value["code"] != "unavailable";
    if may_be_our_fault {
        (
            finding::CALL_UNPROVEN,
            format!("fails, perhaps rightly: {cause}"),
        )
    } else {
        (finding::CALL_FAILS, format!("fails: {cause}"))
    }
}

fn judge_shape(tool: &Tool, answer: &Answer) -> Option<(Rule, String)> {
    let schema = tool.output_schema.as_ref()?;
    let validator = jsonschema::validator_for(schema).ok()?;
    // Undo the parsing of a text such as "12", where a text is what the tool promises.
    let value = if schema["type"] == "string" {
        answer.text().into()
    } else {
        answer.value.clone()
    };
    let error = validator.validate(&value).err()?;
    let place = error.instance_path().as_str();
    let fault: String = error
        .masked()
        .to_string()
        .chars()
        .take(LONGEST_QUOTE)
        .collect();
    let outcome = format!("breaks its outputSchema at #{place}: {fault}");
    Some((definition::OUTPUT_SCHEMA_WRONG, outcome))
}

fn judge_result(tool: &Tool, text: &str) -> Option<(Rule, String)> {
    if EMPTY_RESULTS.contains(&text) {
        return Some((finding::RESULT_EMPTY, "returns nothing".into()));
    }
    let length = text.chars().count();
    if length > LONGEST_RESULT {
        return Some((finding::RESULT_SIZE, format!("returns {length} characters")));
    }
    if length > SHORTEST_PROSE && !tool.untrusted_content {
        let outcome = format!("returns {length} characters that agents may trust");
        return Some((finding::HINT_UNTRUSTED, outcome));
    }
    None
}

/// The rule that the answer to invalid arguments breaks, and what the tool did.
fn judge_invalid(answer: &Answer) -> Option<(Rule, String)> {
    match answer.ending {
        Ending::Threw => Some((
            finding::INVALID_THROWS,
            format!("throws: {}", cause(answer)),
        )),
        Ending::TimedOut => Some((finding::CALL_HANGS, "does not answer".into())),
        Ending::Returned | Ending::Navigated | Ending::Refused => {
            let reports_failure = answer.is_error || answer.value.get("error").is_some();
            if reports_failure {
                None
            } else {
                Some((finding::INVALID_ACCEPTED, "reports no failure".into()))
            }
        }
    }
}

fn cause(answer: &Answer) -> String {
    answer.value["error"]
        .as_str()
        .map_or_else(|| answer.text(), String::from)
        .chars()
        .take(LONGEST_QUOTE)
        .collect()
}
