//! Forms that an agent can submit without the person.

use serde::Deserialize as _;

use super::definition::{is_named_for_changing, is_named_for_reading};
use super::finding::{self, Finding};
use crate::browser::{BrowserError, Tab, Tool};
use crate::page::forms::{FieldNames, is_secret_field};

/// Reads through the prototype, since a control named `method` or `elements` hides the form's own
/// property.
const DESCRIBE: &str = r#"function () {
    const own = (name) => Reflect.get(HTMLFormElement.prototype, name, this);
    const controls = [...own("elements")];
    const submitter = controls.find((control) => control.type === "submit");
    const describe = (control) => ({
        name: control.name,
        id: control.id,
        type_name: control.type,
        written_type: control.getAttribute("type") ?? "",
        autocomplete: control.getAttribute("autocomplete") ?? "",
    });
    return {
        method: submitter?.formMethod || own("method"),
        fields: controls.map(describe),
    };
}"#;
/// No secrets, so a tool may fill them in. But a form that has one moves money.
const PAYMENT_PHRASES: [&str; 2] = ["iban", "transaction amount"];

pub(super) async fn examine(tab: &Tab, tool: &Tool) -> Result<Option<Finding>, BrowserError> {
    let Some(form) = tool.form.filter(|form| form.submits_itself) else {
        return Ok(None);
    };
    let form = tab.inspect(form, DESCRIBE).await?;
    let described = form["fields"].as_array().into_iter().flatten();
    let mut fields = described.filter_map(|field| FieldNames::deserialize(field).ok());
    if fields.any(|field| is_secret_field(&field) || is_for_payment(&field)) {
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

fn is_for_payment(field: &FieldNames) -> bool {
    let names = format!("{} {}", field.name, field.autocomplete);
    let words = format!(" {} ", super::words(&names).join(" "));
    PAYMENT_PHRASES
        .iter()
        .any(|phrase| words.contains(&format!(" {phrase} ")))
}
