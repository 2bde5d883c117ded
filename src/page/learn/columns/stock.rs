//! Whether a product can be bought. Shops say that in another element for each state, so a sample
//! in which all is in stock does not show where `Sold out` will stand.

use crate::config::{FieldType, Locator};
use crate::page::items::shown::label::Spot;
use crate::page::items::stock_line_pattern;
use crate::page::learn::column::{Draft, Origin};
use crate::page::learn::place;
use crate::page::learn::share::{NEARLY_ALL, share_of};
use crate::page::learn::sheet::Unit;

const CLASS_PATTERN: &str = r"\b(in-?stock|out-?of-?stock|sold-?out)\b";
const MAX_ANCESTORS: usize = 3;

/// The reading that serves the most units: a line in the block around the title, a field that has
/// such words, or a class of the product's element.
pub(super) fn find(units: &[Unit<'_>], known: &[Draft]) -> Option<Draft> {
    let has_price = known
        .iter()
        .any(|draft| draft.column.kind() == FieldType::Money);
    let named = known
        .iter()
        .filter(|draft| draft.column.meaning() == Some("stock"));
    let mut readings = Vec::new();
    if has_price && units[0].is_page() {
        readings.extend(around_title(units, None, &stock_line_pattern()));
        readings.extend(around_title(units, Some("class"), CLASS_PATTERN));
    }
    // Put the named ones second, so that they win over a class and lose to a line.
    let lines = readings
        .iter()
        .take_while(|draft| draft.column.locator.attribute.is_none())
        .count();
    readings.splice(lines..lines, named.cloned());
    for reading in &mut readings {
        let column = &mut reading.column;
        column.origin = Origin::Stock;
        column.definition.kind = FieldType::Boolean;
        column.definition.many = false;
        column.read_anew(units);
    }
    // Of equals `max_by_key` takes the last.
    readings
        .into_iter()
        .rev()
        .max_by_key(|draft| draft.column.present().count())
}

fn around_title(units: &[Unit<'_>], attribute: Option<&str>, pattern: &str) -> Vec<Draft> {
    let ancestor =
        |unit: &Unit<'_>, level: usize| unit.sheet.view.tree.ancestors(unit.title?).nth(level);
    let mut drafts = Vec::new();
    for level in 0..MAX_ANCESTORS {
        let places = place::proposed(units.first(), |unit| ancestor(unit, level));
        let leads_there = |place: &&place::Place| {
            share_of(units, |unit| {
                place.only_match(unit) == ancestor(unit, level)
            }) >= NEARLY_ALL
        };
        let shows_others = units.iter().any(|unit| {
            let texts = ancestor(unit, level).map_or(&[][..], |block| unit.sheet.texts_in(block));
            texts.iter().any(|&text| {
                unit.sheet.is_of_another[text] && unit.sheet.link_around(text).is_none()
            })
        });
        if let Some(place) = places.iter().find(leads_there)
            && (attribute.is_some() || !shows_others)
        {
            let locator = Locator {
                selector: place.selector(),
                attribute: attribute.map(String::from),
                pattern: pattern.to_owned().try_into().ok(),
                ..Locator::default()
            };
            let spots: Vec<Vec<Spot>> = vec![Vec::new(); units.len()];
            drafts.push(Draft::new(Origin::Stock, locator, spots, units));
        }
    }
    drafts
}
