//! Forms that an agent can submit without the person.

use serde::Deserialize as _;

use super::finding::{self, Finding};
use super::intent::{FormWords, is_named_for_reading};
use crate::browser::{BrowserError, Tab, Tool};
use crate::page::forms::wording::is_payment_field;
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
        button: submitter?.textContent.trim() || submitter?.ariaLabel || submitter?.value,
        fields: controls.map(describe),
    };
}"#;

pub(super) async fn examine(tab: &Tab, tool: &Tool) -> Result<Option<Finding>, BrowserError> {
    let Some(form) = tool.form.filter(|form| form.submits_itself) else {
        return Ok(None);
    };
    let form = tab.inspect(form, DESCRIBE).await?;
    let described = form["fields"].as_array().into_iter().flatten();
    let mut fields = described.filter_map(|field| FieldNames::deserialize(field).ok());
    if fields
        .any(|field| is_secret_field(&field) || is_payment_field(&field.name, &field.autocomplete))
    {
        let message = "it submits payment details or a password without the person";
        return Ok(Some(finding::AUTOSUBMIT_SENSITIVE.on(tool, message)));
    }
    let own_words = FormWords {
        name: &tool.name,
        description: &tool.description,
        button: form["button"].as_str().unwrap_or_default(),
        is_post: form["method"] == "post",
    };
    if let Some(part) = own_words.part_that_changes() {
        let message = format!("its {part} says that it changes something, yet it submits itself");
        return Ok(Some(finding::AUTOSUBMIT_SENSITIVE.on(tool, message)));
    }
    if own_words.is_post && !is_named_for_reading(&tool.name) {
        let message = "it sends a POST without the person";
        return Ok(Some(finding::AUTOSUBMIT_POST.on(tool, message)));
    }
    Ok(None)
}
