//! A variant for each combination of a form's choices.
//!
//! A choice has a price or a stock only where the form shows one. A script may change either once
//! the choice is made, so the product's own hold for every choice only on a page without scripts.

use super::choice::{Choice, Cost};
use super::{Control, Form};
use crate::page::items::Item;
use crate::page::items::assortment::MAX_VARIANTS;
use crate::page::items::product::Draft;
use crate::page::items::product::settle::{in_cents, to_whole_cents};
use crate::page::items::product::tags::Tags;

impl Form {
    pub(in crate::page::items::product) fn drafts(
        &self,
        product: &Item,
        tags: &Tags<'_>,
    ) -> Vec<Draft> {
        let controls = self.deciding_controls();
        let has_one_price = self.has_one_price(product, tags);
        let base = if has_one_price || self.adds_to_shown_price() {
            product.price()
        } else {
            None
        };
        let are_amounts_prices = self.are_amounts_prices(product);
        let are_marks_trusted = self.are_marks_trusted(product);
        let unmarked = self.stock_of_unmarked(product);

        let mut drafts = Vec::new();
        for choices in combinations(&controls) {
            let mut draft = Draft::default();
            draft.variant.price = price_of(&choices, base, are_amounts_prices);
            if are_marks_trusted {
                let may_be_marked = controls
                    .iter()
                    .zip(&choices)
                    .any(|(control, choice)| stands_out(choice, control));
                let stock_without_mark = if may_be_marked { None } else { unmarked };
                draft.variant.in_stock = stock_of(&choices, stock_without_mark);
            }
            if has_one_price {
                draft.variant.list_price = product.assortment.list_price;
            }
            if let [only] = choices[..] {
                draft.id = Some(only.value.clone());
                draft.name.clone_from(&only.text);
                if let (Some(now), Some(former)) = (draft.variant.price, only.former_price)
                    && now < former
                {
                    draft.variant.list_price = Some(former);
                }
            }
            if self.combined.is_none() {
                for (control, choice) in controls.iter().zip(&choices) {
                    draft
                        .variant
                        .options
                        .push((control.name.clone(), choice.text.clone()));
                }
            }
            drafts.push(draft);
        }
        drafts
    }

    fn deciding_controls(&self) -> Vec<&Control> {
        match &self.combined {
            Some(combined) => vec![combined],
            None => self.controls.iter().collect(),
        }
    }

    fn choices(&self) -> impl Iterator<Item = &Choice> {
        self.deciding_controls()
            .into_iter()
            .flat_map(|control| &control.choices)
    }

    fn has_one_price(&self, product: &Item, tags: &Tags<'_>) -> bool {
        !self.has_scripts
            && product.assortment.price_max.is_none()
            && self.choices().all(|choice| choice.cost == Cost::Untold)
            && product
                .price()
                .is_some_and(|price| tags.is_only_price(price))
    }

    /// Whether the amounts without a sign are whole prices. One of them must be the product's, or
    /// else they must all be above it, and stand beside a choice that may have it.
    fn are_amounts_prices(&self, product: &Item) -> bool {
        let Some(own) = product.price() else {
            return self
                .choices()
                .all(|choice| !matches!(choice.cost, Cost::Hidden(_)));
        };
        let is_own = |choice: &Choice| match choice.cost {
            Cost::Whole(amount) | Cost::Hidden(amount) => in_cents(amount) == in_cents(own),
            Cost::Untold | Cost::More(_) | Cost::Unclear => false,
        };
        let casts_doubt = |choice: &Choice| match choice.cost {
            Cost::Whole(amount) => amount < own,
            Cost::Hidden(_) => true,
            Cost::Untold | Cost::More(_) | Cost::Unclear => false,
        };
        let has_plain_choice = self.choices().any(|choice| choice.cost == Cost::Untold);
        self.choices().any(is_own) || (has_plain_choice && !self.choices().any(casts_doubt))
    }

    /// Doubts that where a choice with a surcharge is made already: the price may include it.
    fn adds_to_shown_price(&self) -> bool {
        let has_surcharge = |choice: &Choice| matches!(choice.cost, Cost::More(_));
        self.choices().any(has_surcharge)
            && !self
                .choices()
                .any(|choice| choice.is_made && has_surcharge(choice))
    }

    /// With several controls, a script marks only what is sold out beside the present choices. It
    /// may also start with every choice switched off.
    fn are_marks_trusted(&self, product: &Item) -> bool {
        let are_all_marked = self.choices().all(|choice| choice.in_stock == Some(false));
        let belies_product = are_all_marked && product.is_in_stock() == Some(true);
        !self.has_scripts || (self.deciding_controls().len() == 1 && !belies_product)
    }

    /// A form that marks some choices as sold out would mark the others too.
    fn stock_of_unmarked(&self, product: &Item) -> Option<bool> {
        let marks_some = self.choices().any(|choice| choice.in_stock == Some(false));
        match product.is_in_stock() {
            Some(true) | None if self.has_sold_out_notice && !marks_some => None,
            Some(state) if !self.has_scripts => Some(state),
            Some(true) | None if marks_some => Some(true),
            Some(_) | None => None,
        }
    }
}

/// Empty if there are too many.
fn combinations<'a>(controls: &[&'a Control]) -> Vec<Vec<&'a Choice>> {
    if controls.is_empty() {
        return Vec::new();
    }
    let mut combinations = vec![Vec::new()];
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

fn price_of(choices: &[&Choice], base: Option<f64>, are_amounts_prices: bool) -> Option<f64> {
    let mut surcharges = 0.0;
    for choice in choices {
        match choice.cost {
            Cost::Untold => {}
            Cost::Unclear => return None,
            Cost::More(amount) => surcharges += amount,
            // Beside other controls, an amount without a sign may be either a price or a surcharge.
            Cost::Whole(amount) | Cost::Hidden(amount) => {
                return (are_amounts_prices && choices.len() == 1).then_some(amount);
            }
        }
    }
    Some(to_whole_cents(base? + surcharges))
}

/// Whether it has a note that we cannot read, which others of its control do not have.
fn stands_out(choice: &Choice, control: &Control) -> bool {
    choice.has_unknown_note && !control.choices.iter().all(|other| other.has_unknown_note)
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
