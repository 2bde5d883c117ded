//! Tells a form's purpose as the tab does, so that `init` proposes no tool that the tab refuses.

use std::sync::LazyLock;

use regex::Regex;

use super::controls::{FormElement, attribute};
use super::labels;
use super::secrets::pattern;
use crate::page::form_purpose::{PAYMENT_FIELDS, Purpose, START_OF_A_TITLE};

static WORDS: LazyLock<[(Purpose, Regex); 4]> =
    LazyLock::new(|| Purpose::ALL.map(|purpose| (purpose, pattern(purpose.words()))));
static PAYMENT_FIELD: LazyLock<Regex> = LazyLock::new(|| pattern(PAYMENT_FIELDS));
static TITLE: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"({START_OF_A_TITLE})[\w-]*")));

pub(super) fn of(form: &FormElement) -> Option<Purpose> {
    let words = words_of(form);
    if let Some((purpose, _)) = WORDS.iter().find(|(_, known)| known.is_match(&words)) {
        return Some(*purpose);
    }
    for control in &form.controls {
        let name = control.attribute("name").to_lowercase();
        // Rails, Laravel and others carry the method in a hidden field.
        if name == "_method" && control.attribute("value").eq_ignore_ascii_case("delete") {
            return Some(Purpose::Deletion);
        }
        if name == "add-to-cart" {
            return Some(Purpose::Cart);
        }
        if control.takes_entry() && PAYMENT_FIELD.is_match(&name) {
            return Some(Purpose::Payment);
        }
    }
    None
}

fn words_of(form: &FormElement) -> String {
    let action = attribute(&form.element, "action");
    let path = match action.split_once("//") {
        Some((_, rest)) => rest.find('/').map_or("", |start| &rest[start..]),
        None => &action,
    };
    let mut texts = labels::of_form(form);
    texts.push(attribute(&form.element, "id"));
    texts.push(attribute(&form.element, "class"));
    texts.push(TITLE.replace_all(path, "$1").into_owned());
    texts.join(",").to_lowercase()
}
