//! Which of a form's fields a tool may fill.
//!
//! `web/src/fields/offered.ts` has the same rules, for the tab. Both are tested against
//! `tests/cases/secret-fields.json`. Only the tab sees what a style sheet hides.

use std::collections::HashMap;

use dom_query::Selection;

use super::controls::{Control, FormElement, attribute};
use super::labels;
use super::secrets::{is_consent, is_named_as_trap, is_secret};

/// An offset beyond this puts an element off the screen.
const OFF_SCREEN_PX: f32 = -999.0;
const LEAST_VISIBLE_HEIGHT_PX: f32 = 2.0;
const OFFSETS: [&str; 4] = ["left", "top", "right", "margin-left"];

pub(super) fn is_offered(control: &Control, form: &FormElement) -> bool {
    control.takes_entry()
        && !control
            .element
            .is("[disabled], fieldset[disabled] *, [readonly], [type=file]")
        && !is_secret(control)
        && !is_named_as_trap(control)
        && !is_consent(control, &labels::of_control(control, form))
        && (may_be_folded(control, form) || !is_concealed(control, form))
}

/// Offer a search box even when it is concealed: many are folded behind an icon. A form for
/// messages is the exception, since a hidden `keywords` there is a trap.
fn may_be_folded(control: &Control, form: &FormElement) -> bool {
    control.is_search_field() && !form.element.select("textarea").exists()
}

/// Hidden as spam traps are. Look only within the form: the whole of it may be in a closed menu.
fn is_concealed(control: &Control, form: &FormElement) -> bool {
    // Judge a checkbox or select by what is around it: custom widgets hide the real control.
    let may_be_restyled = matches!(control.type_name, "checkbox" | "radio" | "select");
    if !may_be_restyled && (is_hidden(&control.element) || is_skipped_by_tab_key(control)) {
        return true;
    }
    let around_form = form.element.ancestors(None);
    let mut element = control.element.parent();
    while element.exists()
        && !element.is_selection(&form.element)
        && !element.is_selection(&around_form)
    {
        if is_hidden(&element) {
            return true;
        }
        element = element.parent();
    }
    false
}

fn is_skipped_by_tab_key(control: &Control) -> bool {
    control
        .attribute("tabindex")
        .trim()
        .parse::<i32>()
        .is_ok_and(|index| index < 0)
}

fn is_hidden(element: &Selection) -> bool {
    element.is("[hidden], [aria-hidden=true]") || InlineStyle::of(element).hides()
}

/// The declarations of a `style` attribute, in lower case and without `!important`.
struct InlineStyle(HashMap<String, String>);

impl InlineStyle {
    fn of(element: &Selection) -> Self {
        let text = attribute(element, "style")
            .to_lowercase()
            .replace("!important", "");
        let declarations = text
            .split(';')
            .filter_map(|declaration| declaration.split_once(':'))
            .map(|(property, value)| (property.trim().to_owned(), value.trim().to_owned()));
        Self(declarations.collect())
    }

    fn hides(&self) -> bool {
        self.value("display") == "none"
            || self.number("opacity") == Some(0.0)
            || matches!(self.value("visibility"), "hidden" | "collapse")
            || self.is_off_screen()
            || self.is_clipped_or_scaled_away()
            || self.is_collapsed()
    }

    fn is_off_screen(&self) -> bool {
        OFFSETS
            .iter()
            .filter_map(|side| self.number(side))
            .any(|offset| offset < OFF_SCREEN_PX)
    }

    fn is_clipped_or_scaled_away(&self) -> bool {
        let clip = self.value("clip").replace("px", "").replace([' ', ','], "");
        clip.starts_with("rect(000") || self.value("transform") == "scale(0)"
    }

    fn is_collapsed(&self) -> bool {
        let cuts_overflow = !matches!(self.value("overflow"), "" | "visible");
        cuts_overflow
            && self
                .number("height")
                .is_some_and(|height| height < LEAST_VISIBLE_HEIGHT_PX)
    }

    /// Empty for a property that is not set.
    fn value(&self, property: &str) -> &str {
        self.0.get(property).map_or("", String::as_str)
    }

    /// A plain number, or a length in pixels.
    fn number(&self, property: &str) -> Option<f32> {
        self.value(property).trim_end_matches("px").parse().ok()
    }
}
