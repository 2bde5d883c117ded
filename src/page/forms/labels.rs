//! The words that a page puts to a form and to its controls.

use super::controls::{Control, FormElement, attribute};

const LONGEST_LABEL: usize = 80;

/// What the page calls the form, best first.
pub(super) fn of_form(form: &FormElement) -> Vec<String> {
    let heading = form.element.select("legend, h1, h2, h3, h4").first();
    let mut texts = vec![
        attribute(&form.element, "aria-label"),
        heading.text().to_string(),
    ];
    if let Some(button) = form.first_button() {
        texts.push(button.element.text().to_string());
        texts.push(button.attribute("value"));
    }
    texts
        .iter()
        .map(|text| tidy(text))
        .filter(|label| !label.is_empty())
        .collect()
}

/// Empty if the control has no label.
pub(super) fn of_control(control: &Control, form: &FormElement) -> String {
    let element = &control.element;
    let id = element.attr("id");
    let label_for_id = form
        .element
        .select("label[for]")
        .iter()
        .find(|label| label.attr("for") == id);
    let label_around = element.ancestors(None).filter("label");
    let texts = [
        label_for_id.map(|label| label.text()),
        Some(label_around.immediate_text()),
        element.attr("aria-label"),
        element.attr("placeholder"),
    ];
    texts
        .iter()
        .flatten()
        .map(|text| tidy(text))
        .find(|text| !text.is_empty())
        .unwrap_or_default()
}

/// `text` on one line, cut to the longest label.
fn tidy(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    line.chars().take(LONGEST_LABEL).collect()
}
