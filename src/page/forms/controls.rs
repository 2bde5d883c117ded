//! Forms and their controls, as a browser would see them.

use std::collections::HashMap;

use dom_query::{Document, NodeId, Selection};
use url::Url;

use crate::page::form_signs::type_takes_entry;

#[rustfmt::skip]
const INPUT_TYPES: [&str; 22] = [
    "button", "checkbox", "color", "date", "datetime-local", "email", "file", "hidden", "image",
    "month", "number", "password", "radio", "range", "reset", "search", "submit", "tel", "text",
    "time", "url", "week",
];
const SEARCH_NAMES: [&str; 5] = ["q", "s", "query", "keyword", "keywords"];

pub(super) struct FormElement<'a> {
    pub(super) element: Selection<'a>,
    /// In document order, with those outside the form that name it in their `form` attribute.
    pub(super) controls: Vec<Control<'a>>,
    /// Whether its action leads to the origin of the page.
    pub(super) stays_on_site: bool,
}

pub(super) struct Control<'a> {
    pub(super) element: Selection<'a>,
    /// The `type` of an input or button, with the browser's default. Else `select` or `textarea`.
    pub(super) type_name: &'static str,
}

/// The forms of a page whose site has each of `addresses`.
pub(super) fn forms_of<'a>(document: &'a Document, addresses: &[Url]) -> Vec<FormElement<'a>> {
    let base = attribute(&document.select_single("base[href]"), "href");
    let roots: Vec<Url> = addresses
        .iter()
        .map(|page| root_of_base(page, &base))
        .collect();
    let mut controls = controls_by_form(document);
    let mut forms = Vec::new();
    for node in document.select("form").nodes() {
        let element = Selection::from(*node);
        let action = attribute(&element, "action");
        let stays_on_site = action.is_empty()
            || addresses
                .iter()
                .zip(&roots)
                .any(|(page, root)| has_same_origin(page, root, &action));
        forms.push(FormElement {
            element,
            controls: controls.remove(&node.id).unwrap_or_default(),
            stays_on_site,
        });
    }
    forms
}

/// Drops the base's path: only its origin counts, and a long path would be copied for each form.
fn root_of_base(page: &Url, base: &str) -> Url {
    let base = page.join(base).unwrap_or_else(|_| page.clone());
    base.join("/").unwrap_or(base)
}

fn has_same_origin(page: &Url, base: &Url, action: &str) -> bool {
    base.join(action)
        .is_ok_and(|target| target.origin() == page.origin())
}

fn controls_by_form(document: &Document) -> HashMap<NodeId, Vec<Control<'_>>> {
    let mut forms_by_id = HashMap::new();
    for form in document.select("form[id]").nodes() {
        let id = form.attr_or("id", "").to_string();
        forms_by_id.entry(id).or_insert(form.id);
    }
    let mut controls: HashMap<NodeId, Vec<Control>> = HashMap::new();
    for node in document.select("input, select, textarea, button").nodes() {
        let owner = match node.attr("form") {
            Some(id) => forms_by_id.get(&*id).copied(),
            None => node
                .ancestors_it(None)
                .find(|ancestor| ancestor.has_name("form"))
                .map(|form| form.id),
        };
        if let Some(owner) = owner {
            controls
                .entry(owner)
                .or_default()
                .push(Control::new(Selection::from(*node)));
        }
    }
    controls
}

/// Empty where the element does not have it.
pub(super) fn attribute(element: &Selection, name: &str) -> String {
    element.attr(name).unwrap_or_default().to_string()
}

impl FormElement<'_> {
    /// The button that Enter presses.
    pub(super) fn first_button(&self) -> Option<&Control<'_>> {
        self.controls
            .iter()
            .find(|control| control.type_name == "submit")
    }
}

impl<'a> Control<'a> {
    fn new(element: Selection<'a>) -> Self {
        let written = attribute(&element, "type").to_ascii_lowercase();
        let type_name = if element.is("input") {
            INPUT_TYPES
                .into_iter()
                .find(|known| *known == written)
                .unwrap_or("text")
        } else if element.is("button") {
            ["button", "reset"]
                .into_iter()
                .find(|known| *known == written)
                .unwrap_or("submit")
        } else if element.is("select") {
            "select"
        } else {
            "textarea"
        };
        Self { element, type_name }
    }

    pub(super) fn attribute(&self, name: &str) -> String {
        attribute(&self.element, name)
    }

    /// Whether a person can type or choose something in it.
    pub(super) fn takes_entry(&self) -> bool {
        type_takes_entry(self.type_name)
    }

    pub(super) fn is_search_field(&self) -> bool {
        let name = self.attribute("name").to_lowercase();
        let has_search_name = SEARCH_NAMES.contains(&name.as_str()) || name.starts_with("search");
        self.type_name == "search" || (self.type_name == "text" && has_search_name)
    }
}
