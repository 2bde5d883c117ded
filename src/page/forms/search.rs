//! Whether a form is the site's search. `search_form` sends such a form without the person, so a
//! form in doubt is left out.
//!
//! `web/src/runtime/search-rank.ts` has the same rules in the same order, for the tab, and also
//! ranks the forms that pass. Both are tested against `tests/cases/search-forms.json`.

use std::sync::LazyLock;

use regex::Regex;

use super::controls::{Control, FormElement, attribute};
use super::secrets::is_secret;

type Rule = fn(&FormElement) -> bool;

/// No words at all, as with an icon, or "search", "find" or "go" in a common language.
static SEARCH_CAPTION: LazyLock<Regex> = LazyLock::new(|| {
    let source = concat!(
        r"(?i)^[^\p{L}\p{N}]*$",
        r"|search|find|go(?-u:\b)|such|busc|cherch|cerca|поиск|найти|검색|[検搜]",
    );
    Regex::new(source).expect("a valid expression")
});

/// A form that any of these fits is no search.
const RULES_AGAINST: &[Rule] = &[
    is_sites_own_tool,
    is_sent_elsewhere,
    asks_for_secret,
    asks_for_more_than_words,
    has_bulk_actions,
];
/// Any other form is a search if one of these fits.
const RULES_FOR: &[Rule] = &[
    is_marked_get,
    is_get_with_action,
    is_scripted_search,
    is_marked_post,
];

pub(super) fn is_search(form: &FormElement) -> bool {
    if RULES_AGAINST.iter().any(|rule| rule(form)) {
        return false;
    }
    RULES_FOR.iter().any(|rule| rule(form))
}

/// Refuse a form with a `toolname`: the site has made a tool of it already.
pub(super) fn is_sites_own_tool(form: &FormElement) -> bool {
    form.element.has_attr("toolname")
}

/// Refuse a form that is sent to another site: the tab cannot read the results.
fn is_sent_elsewhere(form: &FormElement) -> bool {
    !form.stays_on_site
}

/// Refuse a form with a secret field: a search would send what the person has typed there.
pub(super) fn asks_for_secret(form: &FormElement) -> bool {
    form.controls.iter().any(is_secret)
}

/// Refuse a form that takes an email, a file or a message: some sign-ups look like a search.
fn asks_for_more_than_words(form: &FormElement) -> bool {
    has_type(form, &["email", "file", "textarea"])
}

/// Refuse a list's search box beside a menu of actions: sending it may act on the ticked rows.
fn has_bulk_actions(form: &FormElement) -> bool {
    form.element
        .select("select[name=action], select[name$=_action]")
        .exists()
}

/// Accept a marked GET with any text field: the site itself says that it is a search.
fn is_marked_get(form: &FormElement) -> bool {
    is_get(form) && is_marked(form) && has_type(form, &["text", "search"])
}

/// Accept a GET with a search field and an action: it only asks for another page.
fn is_get_with_action(form: &FormElement) -> bool {
    let has_action = form.element.is("[action]:not([action=''], [action^='#'])");
    is_get(form) && has_search_field(form) && has_action
}

/// Accept a GET with no action only if both its field's type and its button say "search": a script
/// runs such a form, and may do anything, as with a people picker whose button says "Invite".
fn is_scripted_search(form: &FormElement) -> bool {
    let caption = form.first_button().map(caption).unwrap_or_default();
    is_get(form) && has_type(form, &["search"]) && SEARCH_CAPTION.is_match(&caption)
}

/// Accept a marked POST only with a search field: a search area may also hold a form that saves an
/// alert. For the same reason, a name such as `keywords` counts only with the role on the form.
fn is_marked_post(form: &FormElement) -> bool {
    if is_get(form) || !is_marked(form) {
        return false;
    }
    has_type(form, &["search"]) || (has_search_field(form) && form.element.is("[role=search]"))
}

/// Let the first button's `formmethod` overrule the form's method: Enter presses that button.
fn is_get(form: &FormElement) -> bool {
    let method = match form.first_button() {
        Some(button) if button.element.has_attr("formmethod") => button.attribute("formmethod"),
        _ => attribute(&form.element, "method"),
    };
    // A browser takes any method that it does not know for GET.
    !matches!(method.to_ascii_lowercase().as_str(), "post" | "dialog")
}

/// Whether the page marks the form, or something around it, as a search.
fn is_marked(form: &FormElement) -> bool {
    form.element.is("[role=search], [role=search] *, search *")
}

fn has_search_field(form: &FormElement) -> bool {
    form.controls.iter().any(Control::is_search_field)
}

fn has_type(form: &FormElement, types: &[&str]) -> bool {
    form.controls
        .iter()
        .any(|control| types.contains(&control.type_name))
}

fn caption(button: &Control) -> String {
    let text = button.element.text();
    if text.is_empty() {
        return button.attribute("value");
    }
    text.to_string()
}
