//! The choices in the form that adds the page's product to the cart.
//!
//! A choice has a price or a stock only where the form shows one. A script may change either once
//! the choice is made, so the product's own holds for every choice only on a page without scripts.

mod choice;
mod controls;

use std::ops::Range;

use super::settle::to_whole_cents;
use super::tags::{Tags, is_of_others, is_on_card};
use super::{Draft, naming};
use crate::page::items::assortment::MAX_VARIANTS;
use crate::page::items::markup::is_buy_control;
use crate::page::items::read::text::squeezed;
use crate::page::items::{Assortment, Item, PageInfo, fold};
use crate::page::tree::{Node, ROOT};
use crate::page::view::View;
use choice::{Choice, Cost};

const MAX_BUTTONS: usize = 50;
/// Parts of the action of a form that buys. Its button may only say `Sold out`.
const BUY_ACTIONS: [&str; 5] = ["cartadd", "addtocart", "basketadd", "addtobasket", "bagadd"];

#[derive(Default)]
pub(super) struct Form {
    /// Its nodes, if the page has one.
    pub(super) nodes: Range<usize>,
    pub(super) controls: Vec<Control>,
    /// A further list that has a choice for each combination of the others.
    combined: Option<Control>,
    has_scripts: bool,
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
        let Some(scope) = headline.and_then(|headline| scope(view, headline)) else {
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
            has_scripts: view.tree.nodes().any(is_running_script),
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

    /// One for each combination of choices.
    pub(super) fn drafts(&self, product: &Item, tags: &Tags<'_>) -> Vec<Draft> {
        let controls: Vec<&Control> = match &self.combined {
            Some(combined) => vec![combined],
            None => self.controls.iter().collect(),
        };
        let all_choices = || controls.iter().flat_map(|control| &control.choices);
        let has_surcharges = all_choices().any(|choice| matches!(choice.cost, Cost::More(_)));
        let has_one_price = !self.has_scripts
            && product.assortment.price_max.is_none()
            && all_choices().all(|choice| choice.cost == Cost::Untold)
            && product
                .price()
                .is_some_and(|price| tags.is_only_price(price));
        // Doubt the shown price as a base where a choice with a surcharge is made already.
        let is_base_shown = has_surcharges
            && !all_choices().any(|choice| choice.is_made && choice.cost != Cost::Untold);
        let base = if has_one_price || is_base_shown {
            product.price()
        } else {
            None
        };
        // With several controls, a script marks what is sold out beside the present choices.
        let are_marks_lasting = !self.has_scripts || controls.len() == 1;
        let marks_sold_out = all_choices().any(|choice| choice.in_stock == Some(false));
        let unmarked = match product.is_in_stock() {
            state if !self.has_scripts => state.or(marks_sold_out.then_some(true)),
            Some(true) | None if marks_sold_out => Some(true),
            Some(_) | None => None,
        };

        let mut drafts = Vec::new();
        for choices in combinations(&controls) {
            let mut draft = Draft::default();
            draft.variant.price = price_of(&choices, base);
            if are_marks_lasting {
                draft.variant.in_stock = stock_of(&choices, unmarked);
            }
            if has_one_price {
                draft.variant.list_price = product.assortment.list_price;
            }
            if let [only] = choices[..] {
                draft.id = Some(only.value.clone());
                draft.name.clone_from(&only.text);
            }
            if self.combined.is_none() {
                let pairs = controls.iter().zip(&choices);
                let options =
                    pairs.map(|(control, choice)| (control.name.clone(), choice.text.clone()));
                draft.variant.options = options.collect();
            }
            drafts.push(draft);
        }
        drafts
    }
}

/// Empty if there are too many.
fn combinations<'a>(controls: &[&'a Control]) -> Vec<Vec<&'a Choice>> {
    let mut combinations = vec![Vec::new(); usize::from(!controls.is_empty())];
    for control in controls {
        if combinations.len() * control.choices.len() > MAX_VARIANTS {
            return Vec::new();
        }
        let mut longer = Vec::new();
        for start in &combinations {
            longer.extend(
                control
                    .choices
                    .iter()
                    .map(|choice| [start.as_slice(), &[choice]].concat()),
            );
        }
        combinations = longer;
    }
    combinations
}

fn price_of(choices: &[&Choice], base: Option<f64>) -> Option<f64> {
    let mut surcharges = 0.0;
    for choice in choices {
        match choice.cost {
            Cost::Untold => {}
            Cost::Unclear => return None,
            Cost::More(amount) => surcharges += amount,
            // Beside other controls, an amount without a sign may be either a price or a surcharge.
            Cost::Whole(amount) => return (choices.len() == 1).then_some(amount),
        }
    }
    Some(to_whole_cents(base? + surcharges))
}

fn stock_of(choices: &[&Choice], unmarked: Option<bool>) -> Option<bool> {
    if choices.iter().any(|choice| choice.in_stock == Some(false)) {
        Some(false)
    } else if choices.iter().all(|choice| choice.in_stock == Some(true)) {
        Some(true)
    } else {
        unmarked
    }
}

fn is_running_script(node: &Node<'_>) -> bool {
    node.tag() == "script" && !node.attr("type").is_some_and(|kind| kind.contains("json"))
}

/// The form nearest to the headline that buys. A button without a form has the smallest block
/// around it that has a choice.
fn scope(view: &View<'_>, headline: usize) -> Option<usize> {
    let tree = view.tree;
    let buys = |node: usize| match tree[node].tag() {
        "button" | "input" => is_buy_control(&view.element(node)),
        "form" => {
            let action = squeezed(tree[node].attr("action").unwrap_or_default());
            BUY_ACTIONS.iter().any(|name| action.contains(name))
        }
        _ => false,
    };
    let buyers: Vec<usize> = tree
        .walk(tree.span(ROOT), |node| is_of_others(view, node, headline))
        .filter(|&node| buys(node))
        .take(MAX_BUTTONS)
        .filter(|&node| !is_on_card(view, node, headline))
        .collect();
    let area = tree
        .ancestors(headline)
        .find(|&block| buyers.iter().any(|node| tree.span(block).contains(node)))?;
    let scopes = buyers
        .into_iter()
        .filter(|node| tree.span(area).contains(node));
    let mut scopes = scopes.map(|buyer| {
        let blocks = std::iter::once(buyer).chain(tree.ancestors(buyer));
        let mut blocks = blocks.take_while(move |&block| block >= area);
        let form = blocks.find(|&block| tree[block].tag() == "form");
        let has_choice = |block: &usize| {
            tree.span(*block)
                .any(|node| controls::is_choice(&tree[node]))
        };
        let mut blocks = tree.ancestors(buyer).take_while(|&block| block >= area);
        form.or_else(|| blocks.find(has_choice)).unwrap_or(buyer)
    });
    let first = scopes.next()?;
    // Pass over a form without choices: shops put one for instalments before the real one.
    let has_choices = |&scope: &usize| controls::nodes_of(tree, scope).next().is_some();
    Some(
        std::iter::once(first)
            .chain(scopes)
            .find(has_choices)
            .unwrap_or(first),
    )
}
