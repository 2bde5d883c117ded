//! A tool's name, description, schema and hints.

use serde_json::Value;

use super::finding::{self, Finding};
use crate::browser::Tool;

// The sizes that Chrome advises.
const LONGEST_NAME: usize = 30;
const LONGEST_DESCRIPTION: usize = 500;
const LONGEST_PARAMETER_DESCRIPTION: usize = 150;

const READING_VERBS: &str = "count describe fetch find get list lookup query read search";
const CHANGING_VERBS: &str = "add book buy cancel checkout create delete donate edit pay post publish purchase \
    register remove reserve save send submit subscribe transfer unsubscribe update upload";

pub(super) fn is_named_for_reading(tool: &Tool) -> bool {
    starts_with_one_of(tool, READING_VERBS)
}

pub(super) fn is_named_for_changing(tool: &Tool) -> bool {
    starts_with_one_of(tool, CHANGING_VERBS)
}

fn starts_with_one_of(tool: &Tool, verbs: &str) -> bool {
    super::words(&tool.name)
        .first()
        .is_some_and(|first| verbs.split(' ').any(|verb| verb == first))
}

pub(super) fn examine(tool: &Tool, earlier: &[Tool]) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut note = |is_so: bool, rule: finding::Rule, message: &str| {
        findings.extend(is_so.then(|| rule.on(tool, message)))
    };
    let (name, length) = (&tool.name, tool.description.chars().count());
    note(
        name.len() > LONGEST_NAME,
        finding::NAME_LENGTH,
        &format!("its name has {} characters", name.len()),
    );
    let is_odd =
        name.contains('.') || !name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    note(
        is_odd,
        finding::NAME_STYLE,
        "some model providers refuse its name",
    );
    let clashes = earlier
        .iter()
        .any(|other| other.name.eq_ignore_ascii_case(name));
    note(
        clashes,
        finding::NAME_CLASH,
        "another tool has the same name",
    );
    note(
        tool.description.trim().is_empty(),
        finding::DESCRIPTION_MISSING,
        "its description is blank",
    );
    note(
        length > LONGEST_DESCRIPTION,
        finding::DESCRIPTION_LENGTH,
        &format!("its description has {length} characters"),
    );
    for (parameter, schema) in tool.parameters()["properties"]
        .as_object()
        .into_iter()
        .flatten()
    {
        let length = schema["description"]
            .as_str()
            .map_or(0, |text| text.chars().count());
        let message = format!("the description of {parameter} has {length} characters");
        note(
            length > LONGEST_PARAMETER_DESCRIPTION,
            finding::DESCRIPTION_LENGTH,
            &message,
        );
    }
    if let Some(fault) = tool
        .input_schema
        .as_ref()
        .filter(|_| tool.form.is_none())
        .and_then(schema_fault)
    {
        note(true, finding::SCHEMA_INVALID, &fault);
    }
    note(
        tool.read_only && tool.consequential,
        finding::HINT_CONFLICT,
        "it is both read-only and consequential",
    );
    // A tool that only navigates or fills a form rightly has neither hint, so the name has to tell.
    if !tool.read_only && !tool.consequential && tool.form.is_none() {
        note(
            is_named_for_reading(tool),
            finding::HINT_MISSING,
            "its name says that it reads, but it lacks readOnlyHint",
        );
        let message = "its name says that it changes something, but it lacks consequentialHint";
        note(is_named_for_changing(tool), finding::HINT_MISSING, message);
    }
    note(
        tool.form.is_some(),
        finding::FORM_ONLY,
        "agents that see only script tools miss this form",
    );
    note(
        tool.in_frame,
        finding::FRAME_ONLY,
        "agents that look only at the top page miss this tool",
    );
    findings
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
