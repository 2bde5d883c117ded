//! The page's status, headers and policies, and what the browser's own audits say.

use std::collections::BTreeSet;

use super::finding::{self, Finding};
use crate::browser::{BrowserError, Tab, Tool};

const PROBE: &str = r#"(async () => ({
    isSecure: isSecureContext,
    hasApi: "modelContext" in document,
    origin: self.origin,
    refusal: await document.modelContext?.getTools().then(() => null, (error) => error.name),
    forms: [...document.querySelectorAll("form[toolname]")]
        .map((form) => Element.prototype.getAttribute.call(form, "toolname")),
}))()"#;

pub(super) async fn examine(tab: &Tab, tools: &[Tool]) -> Result<Vec<Finding>, BrowserError> {
    let (document, probe) = (tab.document()?, tab.evaluate(PROBE).await?);
    let mut findings = Vec::new();
    let refusal = |name: &str| match document.headers.get(name) {
        Some(value) => format!(
            "`{name}: {}` switches WebMCP off",
            String::from_utf8_lossy(value.as_bytes())
        ),
        None => format!("the page's {name} switches WebMCP off"),
    };
    if let Some(status) = document.status.filter(|&status| status >= 400) {
        findings.push(finding::PAGE_STATUS.on_page(format!("the page answered {status}")));
    }
    if probe["isSecure"] == false {
        findings.push(finding::INSECURE_PAGE.on_page("WebMCP exists only in a secure context"));
    } else if probe["hasApi"] == false {
        return Err(BrowserError::NoWebMcp);
    } else if probe["refusal"] == "SecurityError" {
        findings.push(finding::AGENT_CLUSTER.on_page(refusal("origin-agent-cluster")));
    } else if probe["refusal"] == "NotAllowedError" {
        findings.push(finding::PERMISSIONS_POLICY.on_page(refusal("permissions-policy")));
    } else if probe["origin"] == "null" {
        findings.push(
            finding::OPAQUE_ORIGIN
                .on_page("the page has an opaque origin, where tools cannot be called"),
        );
    }
    if tools.is_empty() && findings.is_empty() {
        findings.push(finding::NO_TOOLS.on_page("the page registers no tools"));
    }

    let mut unclaimed: Vec<&str> = tools
        .iter()
        .filter(|tool| tool.form.is_some() && !tool.in_frame)
        .map(|tool| tool.name.as_str())
        .collect();
    for name in probe["forms"]
        .as_array()
        .into_iter()
        .flatten()
        .filter(|_| probe["refusal"].is_null())
    {
        match unclaimed.iter().position(|tool| name == tool) {
            Some(position) => drop(unclaimed.swap_remove(position)),
            None => findings
                .push(finding::FORM_MARKUP.on_page(format!("the form named {name} gives no tool"))),
        }
    }

    let (mut blocked, mut markup) = (BTreeSet::new(), BTreeSet::new());
    for issue in &document.issues {
        let policy = &issue["details"]["contentSecurityPolicyIssueDetails"];
        let directive = policy["violatedDirective"]
            .as_str()
            .filter(|_| policy["isReportOnly"] != true);
        if let Some(directive) =
            directive.filter(|name| name.starts_with("script-src") || *name == "connect-src")
        {
            blocked.insert(format!(
                "{directive} blocks {}",
                policy["blockedURL"].as_str().unwrap_or("inline code")
            ));
        }
        let kind = issue["details"]["genericIssueDetails"]["errorType"]
            .as_str()
            .unwrap_or_default();
        markup.extend(
            kind.strip_prefix("FormModelContext")
                .map(|fault| super::words(fault).join(" ")),
        );
    }
    findings.extend(
        blocked
            .into_iter()
            .map(|message| finding::BLOCKED.on_page(message)),
    );
    findings.extend(
        markup
            .into_iter()
            .map(|fault| finding::FORM_MARKUP.on_page(format!("the browser reports: {fault}"))),
    );
    Ok(findings)
}
