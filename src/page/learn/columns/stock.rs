//! Where a product's page says whether it can be bought. Shops use another element for each state,
//! so a sample in which all is in stock does not show where `Sold out` will stand. The whole block
//! around the title is therefore read.

use std::cmp::Reverse;

use crate::config::{FieldType, Locator, Selector};
use crate::page::learn::column::{Draft, Origin};
use crate::page::learn::place::{self, Place};
use crate::page::learn::share::{NEARLY_ALL, share_of};
use crate::page::learn::sheet::Unit;

const CLASS_PATTERN: &str = r"\b(in-?stock|out-?of-?stock|sold-?out)\b";
const MAX_ANCESTORS: usize = 3;

/// The reading that serves the most units. Of equals, a class of the product's element comes
/// first, then the block around the title, and then a `known` field with such words.
pub(super) fn find(units: &[Unit<'_>], known: &[Draft]) -> Option<Draft> {
    let has_price = |draft: &Draft| draft.column.kind() == FieldType::Money;
    let mut locators = Vec::new();
    if units[0].is_page() && known.iter().any(has_price) {
        let blocks = (0..MAX_ANCESTORS).filter_map(|level| Some((level, block(units, level)?)));
        let blocks: Vec<(usize, Selector)> = blocks.collect();
        locators.extend(blocks.iter().map(|(_, block)| Locator {
            selector: Some(block.clone()),
            attribute: Some("class".into()),
            pattern: CLASS_PATTERN.to_owned().try_into().ok(),
            ..Locator::default()
        }));
        for (level, block) in blocks {
            if !units.iter().any(|unit| shows_others(unit, level)) {
                locators.push(Locator {
                    selector: Some(block),
                    ..Locator::default()
                });
            }
        }
    }
    let no_spots = || vec![Vec::new(); units.len()];
    let mut readings: Vec<Draft> = (locators.into_iter())
        .map(|locator| Draft::new(Origin::Stock, locator, no_spots(), units))
        .collect();
    let is_named_so = |draft: &&Draft| draft.column.meaning() == Some("stock");
    readings.extend(known.iter().filter(is_named_so).cloned());
    for reading in &mut readings {
        let column = &mut reading.column;
        column.origin = Origin::Stock;
        column.definition.kind = FieldType::Boolean;
        column.definition.many = false;
        column.read_anew(units);
    }
    let readings = readings.into_iter();
    readings.min_by_key(|draft| Reverse(draft.column.present().count()))
}

fn around_title(unit: &Unit<'_>, level: usize) -> Option<usize> {
    unit.sheet.view.tree.ancestors(unit.title?).nth(level)
}

/// The place of the title's parent, at `level` 0, or of an element further out.
fn block(units: &[Unit<'_>], level: usize) -> Option<Selector> {
    let leads_there = |place: &&Place| {
        let is_found = |unit: &Unit<'_>| place.only_match(unit) == around_title(unit, level);
        share_of(units, is_found) >= NEARLY_ALL
    };
    let places = place::proposed(units.first(), |unit| around_title(unit, level));
    places.iter().find(leads_there)?.selector()
}

/// Whether that element has the cards of other products.
fn shows_others(unit: &Unit<'_>, level: usize) -> bool {
    let sheet = unit.sheet;
    let texts = around_title(unit, level).map_or(&[][..], |block| sheet.texts_in(block));
    let is_on_card = |&text: &usize| sheet.is_of_another[text] && sheet.link_around(text).is_none();
    texts.iter().any(is_on_card)
}
