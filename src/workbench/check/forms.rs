//! Forms that an agent can submit without the person.

use serde_json::Value;

use super::definition::{is_named_for_changing, is_named_for_reading};
use super::finding::{self, Finding};
use crate::browser::{BrowserError, Tab, Tool};

/// Reads through the prototype, since a control named `method` or `elements` hides the form's own
/// property.
const DESCRIBE: &str = r#"function () {
    const own = (name) => Reflect.get(HTMLFormElement.prototype, name, this);
    const controls = [...own("elements")];
    const submitter = controls.find((control) => control.type === "submit");
    const describe = (control) =>
        [control.type, control.name, control.getAttribute("autocomplete")].join(" ");
    return {
        method: submitter?.formMethod || own("method"),
        fields: controls.map(describe),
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
    let fields = form["fields"].as_array().into_iter().flatten();
    if fields.filter_map(Value::as_str).any(is_sensitive) {
        let message = "it submits payment details or a password without the person";
        return Ok(Some(finding::AUTOSUBMIT_SENSITIVE.on(tool, message)));
    }
    if is_named_for_changing(tool) {
        let message = "its name says that it changes something, yet it submits itself";
        return Ok(Some(finding::AUTOSUBMIT_SENSITIVE.on(tool, message)));
    }
    if form["method"] == "post" && !is_named_for_reading(tool) {
        let message = "it sends a POST without the person";
        return Ok(Some(finding::AUTOSUBMIT_POST.on(tool, message)));
    }
    Ok(None)
}

fn is_sensitive(field: &str) -> bool {
    let words = super::words(field);
    let text = words.join(" ");
    words
        .iter()
        .any(|word| SENSITIVE_WORDS.contains(&word.as_str()))
        || SENSITIVE_PHRASES.iter().any(|phrase| text.contains(phrase))
}
