//! A page's forms and schema.org types, from which `init` proposes tools.

mod controls;
mod labels;
mod offered;
mod purpose;
mod schema_types;
mod search;
mod secrets;
mod selectors;
#[cfg(test)]
mod tests;
pub(crate) mod wording;

use std::collections::BTreeSet;

use dom_query::Document;
use url::Url;

use super::budget::Budget;
pub(crate) use super::form_purpose::Purpose;
use super::{PageError, document};
use crate::config::Limits;
use controls::FormElement;
pub(crate) use secrets::{FieldNames, is_secret_field};

pub(crate) struct Markup {
    pub(crate) forms: Vec<Form>,
    /// The types at the top of the page's JSON-LD.
    pub(crate) types: BTreeSet<String>,
}

pub(crate) struct Form {
    pub(crate) kind: FormKind,
    /// Each finds this form first on its page. The sturdiest comes first.
    pub(crate) selectors: Vec<String>,
    /// What the page calls the form, best first.
    pub(crate) labels: Vec<String>,
    /// The names of the fields that a tool would fill, each with its label.
    pub(crate) fields: Vec<(String, String)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FormKind {
    /// The runtime would make `search_form` of it.
    Search,
    /// The site gave it a `toolname`.
    Declared,
    /// It asks for a password, a card or a one-time code.
    Secret,
    /// It is for something that is the person's to do, or the cart tools'.
    Reserved(Purpose),
    /// It is sent to another site, so the tab cannot read the answer.
    Elsewhere,
    Other,
}

impl Markup {
    /// Reads a page of a site that has each of `addresses`, such as its origin's and a public one.
    pub(crate) fn read(
        html: &[u8],
        content_type: Option<&str>,
        addresses: &[Url],
        limits: &Limits,
    ) -> Result<Self, PageError> {
        let budget = Budget::for_page(html.len());
        let document = document::parse(html, content_type, limits, &budget)?;
        super::ruby::take_readings(&document);
        let forms = controls::forms_of(&document, addresses)
            .iter()
            .map(|form| read_form(form, &document))
            .collect();
        let types = schema_types::read(&document);
        Ok(Self { forms, types })
    }
}

fn read_form(form: &FormElement, document: &Document) -> Form {
    let fields = fields(form);
    Form {
        kind: kind(form),
        selectors: selectors::of_form(&form.element, &fields, document),
        labels: labels::of_form(form),
        fields,
    }
}

fn fields(form: &FormElement) -> Vec<(String, String)> {
    let mut fields: Vec<(String, String)> = Vec::new();
    for control in &form.controls {
        let name = control.attribute("name");
        let is_new = fields.iter().all(|(known, _)| *known != name);
        if !name.is_empty() && is_new && offered::is_offered(control, form) {
            fields.push((name, labels::of_control(control, form)));
        }
    }
    fields
}

fn kind(form: &FormElement) -> FormKind {
    if search::is_search(form) {
        FormKind::Search
    } else if search::is_sites_own_tool(form) {
        FormKind::Declared
    } else if search::asks_for_secret(form) {
        FormKind::Secret
    } else if let Some(purpose) = purpose::of(form) {
        FormKind::Reserved(purpose)
    } else if !form.stays_on_site {
        FormKind::Elsewhere
    } else {
        FormKind::Other
    }
}
