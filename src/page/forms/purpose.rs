//! The purposes for which `init` proposes no tool.

use super::controls::{FormElement, attribute};
use super::labels;
use super::wording::{has_phrase, is_payment_field, speaks_of_deleting, speaks_of_paying, words};
use crate::page::items::markup::is_buy_control;
use crate::page::{shop, sign_in};

/// A longer part of an address is a page's title, as in `/how-to-delete-a-file`.
const MOST_WORDS_OF_A_COMMAND: usize = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Purpose {
    SignIn,
    Cart,
    Payment,
    Deletion,
}

pub(super) fn of(form: &FormElement) -> Option<Purpose> {
    let names = names_in_markup(form);
    let labels = labels::of_form(form);
    let says = |test: fn(&str) -> bool| names.iter().chain(&labels).any(|text| test(text));
    if says(speaks_of_signing_in) {
        Some(Purpose::SignIn)
    } else if has_buy_button(form) || names.iter().any(|name| names_a_cart(name)) {
        Some(Purpose::Cart)
    } else if says(speaks_of_paying) || has_payment_field(form) {
        Some(Purpose::Payment)
    } else if says(speaks_of_deleting) || has_method_delete(form) {
        Some(Purpose::Deletion)
    } else {
        None
    }
}

/// What the template calls the form, and the commands in its action.
fn names_in_markup(form: &FormElement) -> Vec<String> {
    let own = ["id", "name", "class"].map(|name| attribute(&form.element, name));
    let action = attribute(&form.element, "action");
    let path = match action.split_once("//") {
        Some((_, rest)) => rest.split_once('/').map_or("", |(_host, path)| path),
        None => &action,
    };
    let commands = path
        .split(['/', '?', '&', '='])
        .filter(|part| words(part).len() <= MOST_WORDS_OF_A_COMMAND);
    own.into_iter().chain(commands.map(String::from)).collect()
}

/// Count a form that only asks for an address too: it mails a link that signs in, or a new password.
fn speaks_of_signing_in(text: &str) -> bool {
    has_phrase(text, &sign_in::PHRASES) || has_phrase(text, &["password", "passwort"])
}

fn has_buy_button(form: &FormElement) -> bool {
    let mut buttons = form
        .controls
        .iter()
        .flat_map(|control| control.element.nodes());
    buttons.any(is_buy_control)
}

fn names_a_cart(name: &str) -> bool {
    words(name).iter().any(|word| shop::is_word_of_a_cart(word))
}

fn has_payment_field(form: &FormElement) -> bool {
    form.controls.iter().any(|control| {
        is_payment_field(
            &control.attribute("name"),
            &control.attribute("autocomplete"),
        )
    })
}

/// Rails, Laravel and others carry the method in a hidden field.
fn has_method_delete(form: &FormElement) -> bool {
    form.controls.iter().any(|control| {
        control.attribute("name") == "_method"
            && control.attribute("value").eq_ignore_ascii_case("delete")
    })
}
