//! A tool's name, description, schema and hints.

use serde_json::Value;

use super::finding::{self, Finding, Rule};
use super::intent::{is_named_for_changing, is_named_for_reading};
use crate::browser::Tool;

// The sizes that Chrome advises.
pub(crate) const LONGEST_NAME: usize = 30;
pub(crate) const LONGEST_DESCRIPTION: usize = 500;
pub(crate) const LONGEST_PARAMETER_DESCRIPTION: usize = 150;

pub(super) const OUTPUT_SCHEMA_WRONG: Rule = Rule {
    remedy: "Make outputSchema a valid JSON Schema that every result matches; agents may reject a \
             result that does not.",
    ..finding::SCHEMA_INVALID
};

pub(super) fn examine(tool: &Tool, earlier: &[Tool]) -> Vec<Finding> {
    let mut findings = Vec::new();
    examine_name(tool, earlier, &mut findings);
    examine_descriptions(tool, &mut findings);
    // Leave a form's schema alone: the browser wrote it.
    if tool.form.is_none()
        && let Some(fault) = tool.input_schema.as_ref().and_then(schema_fault)
    {
        findings.push(finding::SCHEMA_INVALID.on(tool, fault));
    }
    if let Some(schema) = &tool.output_schema
        && let Err(error) = jsonschema::validator_for(schema)
    {
        let place = error.instance_path().as_str();
        let message = format!("its outputSchema is invalid at #{place}: {error}");
        findings.push(OUTPUT_SCHEMA_WRONG.on(tool, message));
    }
    examine_hints(tool, &mut findings);
    if tool.form.is_some() {
        let message = "agents that see only script tools miss this form";
        findings.push(finding::FORM_ONLY.on(tool, message));
    }
    if tool.in_frame {
        let message = "agents that look only at the top page miss this tool";
        findings.push(finding::FRAME_ONLY.on(tool, message));
    }
    findings
}

fn examine_name(tool: &Tool, earlier: &[Tool], findings: &mut Vec<Finding>) {
    let name = &tool.name;
    if name.len() > LONGEST_NAME {
        let message = format!("its name has {} characters", name.len());
        findings.push(finding::NAME_LENGTH.on(tool, message));
    }
    let starts_well = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    if !starts_well || name.contains('.') {
        findings.push(finding::NAME_STYLE.on(tool, "some model providers refuse its name"));
    }
    if earlier
        .iter()
        .any(|other| other.name.eq_ignore_ascii_case(name))
    {
        findings.push(finding::NAME_CLASH.on(tool, "another tool has the same name"));
    }
}

fn examine_descriptions(tool: &Tool, findings: &mut Vec<Finding>) {
    if tool.description.trim().is_empty() {
        findings.push(finding::DESCRIPTION_MISSING.on(tool, "its description is blank"));
    }
    let length = tool.description.chars().count();
    if length > LONGEST_DESCRIPTION {
        let message = format!("its description has {length} characters");
        findings.push(finding::DESCRIPTION_LENGTH.on(tool, message));
    }
    let parameters = tool.parameters();
    for (parameter, schema) in parameters["properties"].as_object().into_iter().flatten() {
        let description = schema["description"].as_str().unwrap_or_default();
        let length = description.chars().count();
        if length > LONGEST_PARAMETER_DESCRIPTION {
            let message = format!("the description of {parameter} has {length} characters");
            findings.push(finding::DESCRIPTION_LENGTH.on(tool, message));
        }
    }
}

fn examine_hints(tool: &Tool, findings: &mut Vec<Finding>) {
    if tool.read_only && tool.consequential {
        findings.push(finding::HINT_CONFLICT.on(tool, "it is both read-only and consequential"));
    }
    if tool.read_only || tool.consequential || tool.form.is_some() {
        return;
    }
    // Ask for a hint only where the name calls for one: a tool that only navigates rightly has
    // none.
    if is_named_for_reading(&tool.name) {
        let message = "its name says that it reads, but it lacks readOnlyHint";
        findings.push(finding::HINT_MISSING.on(tool, message));
    }
    if is_named_for_changing(&tool.name) {
        let message = "its name says that it changes something, but it lacks consequentialHint";
        findings.push(finding::HINT_MISSING.on(tool, message));
    }
}

pub(super) fn schema_fault(schema: &Value) -> Option<String> {
    if !schema.is_object() {
        return Some("its schema is not an object".into());
    }
    if let Err(error) = jsonschema::validator_for(schema) {
        return Some(format!(
            "its schema is invalid at #{}: {error}",
            error.instance_path().as_str()
        ));
    }
    let kind = schema.get("type").filter(|kind| *kind != "object")?;
    Some(format!(
        "its schema has type {kind}, but arguments are always an object"
    ))
}
