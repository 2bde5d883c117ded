//! Options under the names and values that visitors see, where data has codes such as
//! `attribute_pa_color=light-blue`, or only a name such as `Shirt - Green / S`.

use super::Draft;
use super::form::{Control, Form};
use crate::page::items::assortment::MAX_VARIANTS;
use crate::page::items::read::text::{clean, is_among};
use crate::page::items::{Assortment, Variant, fold};

pub(super) const MAX_NAME_CHARS: usize = 40;
pub(super) const MAX_VALUE_CHARS: usize = 80;
/// The name of an option that the shop gives none.
pub(super) const UNNAMED: &str = "option";
/// What shops call the one variant of a product that has no options.
const NO_OPTIONS: [&str; 2] = ["default title", "default"];
/// Words around the name of an option, in a label or in the name of a control.
const FILLERS: &str = "\
    a an attr attribute attributes bitte choisir choisissez choose el elige id la le option \
    options pa pick please product required select selecciona selector super sélectionner \
    sélectionnez the tu une variant variants variation votre your";
const BETWEEN_VALUES: [&str; 5] = [" / ", " - ", " – ", ", ", " | "];

/// `color` for `Choose a color: *` and for `attribute_pa_color`. `None` if no word is left.
pub(super) fn option_name(written: &str) -> Option<String> {
    let text = clean(written, MAX_VALUE_CHARS).to_lowercase();
    let before_value = text.split(':').next()?;
    let mut words: Vec<&str> = before_value
        .split(|c: char| c.is_whitespace() || "_[]()*".contains(c))
        .filter(|word| word.contains(char::is_alphabetic))
        .skip_while(|word| is_among(word, FILLERS))
        .collect();
    words.pop_if(|word| matches!(*word, "auswählen" | "id" | "required" | "wählen"));
    let name = words.join(" ");
    (1..=MAX_NAME_CHARS)
        .contains(&name.chars().count())
        .then_some(name)
}

/// The drafts as options and variants, in their order. `None` if they cannot be told apart, or if
/// the form asks for a choice that they say nothing of.
pub(super) fn assortment(drafts: &[Draft], form: &Form, title: &str) -> Option<Assortment> {
    if drafts.is_empty() || drafts.len() > MAX_VARIANTS {
        return None;
    }
    let mut variants = Vec::new();
    let mut open: Vec<&Control> = Vec::new();
    for draft in drafts {
        let mut options = Vec::new();
        for (key, value) in &draft.variant.options {
            let control = form.control_for(key, value);
            if value.is_empty() {
                open.extend(control);
            } else if !is_no_option(value) {
                options.push(as_shown(key, value, control));
            }
        }
        if draft.variant.options.is_empty() {
            options = in_name(draft, form, title);
        }
        variants.push(Variant {
            options,
            ..draft.variant.clone()
        });
    }
    let is_unnamed = |variant: &Variant| variant.options.is_empty();
    if open.is_empty() && variants.iter().any(is_unnamed) {
        let are_all_unnamed = variants.len() > 1 && variants.iter().all(is_unnamed);
        if !are_all_unnamed || !form.controls.is_empty() {
            return None;
        }
    }
    let mut assortment = Assortment::of(variants)?;
    for control in &form.controls {
        let is_open = open.iter().any(|open| std::ptr::eq(*open, control));
        if is_open && !control.add_to(&mut assortment) {
            return None;
        }
    }
    // Take a missing value for "any" only where the data says so.
    let is_complete = |variant: &Variant| {
        assortment.options.iter().all(|(name, _)| {
            variant.value_of(name).is_some() || open.iter().any(|control| control.name == *name)
        })
    };
    if !assortment.variants.iter().all(is_complete) {
        return None;
    }
    form.put_in_its_order(&mut assortment);
    Some(assortment)
}

pub(super) fn is_no_option(value: &str) -> bool {
    NO_OPTIONS.contains(&fold(value).as_str())
}

fn as_shown(key: &str, value: &str, control: Option<&Control>) -> (String, String) {
    let name = control.map(|control| control.name.clone());
    let name = name.or_else(|| option_name(key)).unwrap_or(UNNAMED.into());
    match control.and_then(|control| control.choice(value)) {
        Some(choice) => (name, choice.text.clone()),
        None => (name, clean(value, MAX_VALUE_CHARS)),
    }
}

/// The form's choices that the draft's id or name has, or else that name as the only option.
fn in_name(draft: &Draft, form: &Form, title: &str) -> Vec<(String, String)> {
    if let [control] = form.controls.as_slice()
        && let Some(choice) = draft.id.as_ref().and_then(|id| control.choice_sent_as(id))
    {
        return vec![(control.name.clone(), choice.text.clone())];
    }
    let name = draft.name.strip_prefix(title).unwrap_or(&draft.name);
    let name = name.trim_start_matches([' ', '-', '–', ',', ':', '|']);
    let name = name
        .strip_prefix('(')
        .and_then(|inner| inner.strip_suffix(')'))
        .unwrap_or(name);
    if name.is_empty() || is_no_option(name) {
        return Vec::new();
    }
    if form.controls.is_empty() {
        return vec![(UNNAMED.into(), clean(name, MAX_VALUE_CHARS))];
    }
    let ways_to_part = BETWEEN_VALUES
        .iter()
        .map(|between| name.split(between).collect());
    let mut ways_to_part = std::iter::once(vec![name]).chain(ways_to_part);
    ways_to_part
        .find_map(|values| chosen_by(values, form))
        .unwrap_or_default()
}

/// Gives each value to the first free control that has it. `None` if one is left over.
fn chosen_by(values: Vec<&str>, form: &Form) -> Option<Vec<(String, String)>> {
    let mut free: Vec<&Control> = form.controls.iter().collect();
    let mut options = Vec::new();
    for value in values {
        let position = free
            .iter()
            .position(|control| control.choice(value).is_some())?;
        options.push(as_shown("", value, Some(free.remove(position))));
    }
    Some(options)
}
