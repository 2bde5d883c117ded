//! The choices in the form that adds the page's product to the cart.
//!
//! | Step | Module |
//! |---|---|
//! | Find the form | [`scope`] |
//! | Read its controls and their choices | [`controls`], [`choice`], [`marks`] |
//! | See whether the rest of the page may say more of them | [`surroundings`] |
//! | Make a variant of each combination | [`combinations`] |

mod choice;
mod combinations;
mod controls;
mod marks;
mod scope;
mod surroundings;

use std::ops::Range;

use super::naming;
use crate::page::items::{Assortment, PageInfo, fold};
use crate::page::view::View;
use choice::Choice;

#[derive(Default)]
pub(super) struct Form {
    /// Its nodes, if the page has one.
    pub(super) nodes: Range<usize>,
    pub(super) controls: Vec<Control>,
    /// A further list that has a choice for each combination of the others.
    combined: Option<Control>,
    /// A script may change the price or the stock once a choice is made.
    has_scripts: bool,
    /// The text around it says that something is sold out.
    has_sold_out_notice: bool,
}

/// A select, or a group of radio buttons.
pub(super) struct Control {
    /// The option's name, in lower case.
    pub(super) name: String,
    /// The name that its value is sent under.
    field: String,
    choices: Vec<Choice>,
}

impl Control {
    pub(super) fn choice_sent_as(&self, value: &str) -> Option<&Choice> {
        self.choices.iter().find(|choice| choice.value == value)
    }

    /// The choice that is shown or sent as `value`.
    pub(super) fn choice(&self, value: &str) -> Option<&Choice> {
        let folded = fold(value);
        let shown = self.choices.iter().find(|choice| choice.folded == folded);
        shown.or_else(|| self.choice_sent_as(value))
    }

    /// Says whether there was room for all its values.
    pub(super) fn add_to(&self, assortment: &mut Assortment) -> bool {
        self.choices
            .iter()
            .all(|choice| assortment.offer(&self.name, &choice.text))
    }
}

impl Form {
    pub(super) fn find(view: &View<'_>, headline: Option<usize>, page: &PageInfo<'_>) -> Self {
        let found = headline.and_then(|headline| Some((headline, scope::find(view, headline)?)));
        let Some((headline, scope)) = found else {
            return Self::default();
        };
        let mut controls = controls::of(view, scope, page);
        let picks_variant =
            |control: &Control| control.name == naming::UNNAMED || control.field == "id";
        let mut combined = None;
        if controls.len() > 1 {
            combined = controls
                .extract_if(.., |control| picks_variant(control))
                .last();
        }
        Self {
            nodes: view.tree.span(scope),
            controls,
            combined,
            has_scripts: surroundings::has_scripts(view.tree),
            has_sold_out_notice: surroundings::has_sold_out_notice(view, headline, scope),
        }
    }

    /// The control that data means by `key`. Where that is only a number, it is known by `value`.
    pub(super) fn control_for(&self, key: &str, value: &str) -> Option<&Control> {
        let name = naming::option_name(key);
        let is_meant =
            |control: &&Control| control.field == key || Some(&control.name) == name.as_ref();
        if let Some(control) = self.controls.iter().find(is_meant) {
            return Some(control);
        }
        let mut having = self
            .controls
            .iter()
            .filter(|control| control.choice(value).is_some());
        let only = having.next()?;
        (name.is_none() && having.next().is_none()).then_some(only)
    }

    /// Whether some choice is sent as `value`.
    pub(super) fn sends(&self, value: &str) -> bool {
        let mut controls = self.controls.iter().chain(&self.combined);
        controls.any(|control| control.choice_sent_as(value).is_some())
    }

    /// `values` are those of all choices that are in stock.
    pub(super) fn set_stock(&mut self, values: &[String]) {
        if !values.iter().any(|value| self.sends(value)) {
            return;
        }
        for choice in self
            .controls
            .iter_mut()
            .flat_map(|control| &mut control.choices)
        {
            choice.in_stock = Some(values.contains(&choice.value));
        }
    }

    pub(super) fn options_alone(&self) -> Assortment {
        let mut assortment = Assortment::default();
        if self
            .controls
            .iter()
            .all(|control| control.add_to(&mut assortment))
        {
            assortment
        } else {
            Assortment::default()
        }
    }

    pub(super) fn put_in_its_order(&self, assortment: &mut Assortment) {
        for (name, values) in &mut assortment.options {
            if let Some(control) = self.controls.iter().find(|control| control.name == *name) {
                let choices = || control.choices.iter();
                values
                    .sort_by_cached_key(|value| choices().position(|choice| choice.text == *value));
            }
        }
    }
}
