//! CSS selectors by which a configuration can name a form.

use dom_query::{Document, Selection};

use super::controls::attribute;

/// The selectors that find `form` first on its page. The sturdiest comes first.
pub(super) fn of_form(
    form: &Selection,
    fields: &[(String, String)],
    document: &Document,
) -> Vec<String> {
    let mut selectors = Vec::new();
    let id = attribute(form, "id");
    if needs_no_escape(&id) {
        selectors.push(format!("form#{id}"));
    }
    for name in ["id", "name", "action"] {
        let value = attribute(form, name);
        if !value.is_empty() {
            selectors.push(format!("form[{name}={}]", css_string(&value)));
        }
    }
    for class in attribute(form, "class").split_whitespace() {
        if needs_no_escape(class) {
            selectors.push(format!("form.{class}"));
        }
    }
    for (name, _) in fields {
        selectors.push(format!("form:has([name={}])", css_string(name)));
    }
    selectors.retain(|selector| finds_first(selector, form, document));
    selectors
}

fn finds_first(selector: &str, form: &Selection, document: &Document) -> bool {
    document
        .try_select(selector)
        .is_some_and(|found| found.first().is_selection(form))
}

/// Whether `name` can follow a `#` or a `.` as it is.
fn needs_no_escape(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

fn css_string(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if c.is_control() || matches!(c, '"' | '\\') {
            escaped += &format!("\\{:x} ", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    format!("\"{escaped}\"")
}
