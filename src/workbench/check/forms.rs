//! Forms that an agent can submit without the person.

use super::definition::{is_named_for_changing, is_named_for_reading};
use super::finding::{self, Finding};
use crate::browser::{BrowserError, Tab, Tool};

/// A control named `method` or `elements` hides the form's own property, so these come from the prototype.
const DESCRIBE: &str = r#"function () {
    const own = (name) => Reflect.get(HTMLFormElement.prototype, name, this);
    const controls = [...own("elements")];
    return {
        method: controls.find((control) => control.type === "submit")?.formMethod || own("method"),
        fields: controls.map((control) => [control.type, control.name, control.getAttribute("autocomplete")].join(" ")),
    };
}"#;
const SENSITIVE_WORDS: [&str; 8] = [
    "password",
    "cc",
    "cvc",
    "cvv",
    "iban",
    "otp",
    "cardnumber",
    "creditcard",
];
const SENSITIVE_PHRASES: [&str; 4] = [
    "card number",
    "credit card",
    "one time code",
    "transaction amount",
];

pub(super) async fn examine(tab: &Tab, tool: &Tool) -> Result<Option<Finding>, BrowserError> {
    let Some(form) = tool.form.filter(|form| form.submits_itself) else {
        return Ok(None);
    };
    let form = tab.inspect(form, DESCRIBE).await?;
    let is_sensitive = |field: &str| {
        let words = super::words(field);
        words
            .iter()
            .any(|word| SENSITIVE_WORDS.contains(&word.as_str()))
            || SENSITIVE_PHRASES
                .iter()
                .any(|phrase| words.join(" ").contains(phrase))
    };
    let mut fields = form["fields"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|field| field.as_str());
    Ok(if fields.any(is_sensitive) {
        Some(finding::AUTOSUBMIT_SENSITIVE.on(
            tool,
            "it submits payment details or a password without the person",
        ))
    } else if is_named_for_changing(tool) {
        Some(finding::AUTOSUBMIT_SENSITIVE.on(
            tool,
            "its name says that it changes something, yet it submits itself",
        ))
    } else {
        let may_change = form["method"] == "post" && !is_named_for_reading(tool);
        may_change.then(|| finding::AUTOSUBMIT_POST.on(tool, "it sends a POST without the person"))
    })
}
