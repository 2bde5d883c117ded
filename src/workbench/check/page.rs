//! The page's status, headers and policies, and what the browser's own audits say.

use std::collections::BTreeSet;

use serde_json::Value;

use super::finding::{self, Finding};
use crate::browser::{BrowserError, Document, Tab, Tool};

const PROBE: &str = r#"(async () => ({
    isSecure: isSecureContext,
    hasApi: "modelContext" in document,
    origin: self.origin,
    refusal: await document.modelContext?.getTools().then(() => null, (error) => error.name),
    forms: [...document.querySelectorAll("form[toolname]")]
        .map((form) => Element.prototype.getAttribute.call(form, "toolname")),
}))()"#;

pub(super) async fn examine(tab: &Tab, tools: &[Tool]) -> Result<Vec<Finding>, BrowserError> {
    let document = tab.document()?;
    let probe = tab.evaluate(PROBE).await?;
    let mut findings = Vec::new();
    if let Some(status) = document.status
        && status >= 400
    {
        findings.push(finding::PAGE_STATUS.on_page(format!("the page answered {status}")));
    }
    if let Some(obstacle) = obstacle(&document, &probe)? {
        findings.push(obstacle);
    }
    if tools.is_empty() && findings.is_empty() {
        findings.push(finding::NO_TOOLS.on_page("the page registers no tools"));
    }
    // Blame no form where the browser refuses all of the page's tools.
    if probe["refusal"].is_null() {
        for name in forms_without_a_tool(&probe, tools) {
            let message = format!("the form named {name} gives no tool");
            findings.push(finding::FORM_MARKUP.on_page(message));
        }
    }
    let blocked: BTreeSet<String> = document
        .issues
        .iter()
        .filter_map(blocked_by_policy)
        .collect();
    for message in blocked {
        findings.push(finding::BLOCKED.on_page(message));
    }
    let faults: BTreeSet<String> = document.issues.iter().filter_map(form_fault).collect();
    for fault in faults {
        findings.push(finding::FORM_MARKUP.on_page(format!("the browser reports: {fault}")));
    }
    Ok(findings)
}

/// What keeps WebMCP from working on this page.
fn obstacle(document: &Document, probe: &Value) -> Result<Option<Finding>, BrowserError> {
    let finding = if probe["isSecure"] == false {
        finding::INSECURE_PAGE.on_page("WebMCP exists only in a secure context")
    } else if probe["hasApi"] == false {
        return Err(BrowserError::NoWebMcp);
    } else if probe["refusal"] == "SecurityError" {
        finding::AGENT_CLUSTER.on_page(switched_off_by("origin-agent-cluster", document))
    } else if probe["refusal"] == "NotAllowedError" {
        finding::PERMISSIONS_POLICY.on_page(switched_off_by("permissions-policy", document))
    } else if probe["origin"] == "null" {
        finding::OPAQUE_ORIGIN
            .on_page("the page has an opaque origin, where tools cannot be called")
    } else {
        return Ok(None);
    };
    Ok(Some(finding))
}

fn switched_off_by(header: &str, document: &Document) -> String {
    match document.headers.get(header) {
        Some(value) => {
            let value = String::from_utf8_lossy(value.as_bytes());
            format!("`{header}: {value}` switches WebMCP off")
        }
        None => format!("the page's {header} switches WebMCP off"),
    }
}

/// Each tool accounts for one form, so the second of two forms with one name is reported.
fn forms_without_a_tool<'a>(probe: &'a Value, tools: &[Tool]) -> Vec<&'a Value> {
    let mut unmatched: Vec<&Value> = probe["forms"].as_array().into_iter().flatten().collect();
    for tool in tools {
        if tool.form.is_some()
            && !tool.in_frame
            && let Some(position) = unmatched.iter().position(|name| **name == tool.name)
        {
            unmatched.remove(position);
        }
    }
    unmatched
}

/// What the Content-Security-Policy blocked, if it is a script or a request that tools may need.
fn blocked_by_policy(issue: &Value) -> Option<String> {
    let details = &issue["details"]["contentSecurityPolicyIssueDetails"];
    let directive = details["violatedDirective"].as_str()?;
    let can_affect_tools = directive.starts_with("script-src") || directive == "connect-src";
    if !can_affect_tools || details["isReportOnly"] == true {
        return None;
    }
    let blocked = details["blockedURL"].as_str().unwrap_or("inline code");
    Some(format!("{directive} blocks {blocked}"))
}

/// The browser's name for a fault in a form's WebMCP markup, as words.
fn form_fault(issue: &Value) -> Option<String> {
    let kind = issue["details"]["genericIssueDetails"]["errorType"].as_str()?;
    let fault = kind.strip_prefix("FormModelContext")?;
    Some(super::words(fault).join(" "))
}
