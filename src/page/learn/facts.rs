//! The columns that show that units describe things, and whether two columns are one fact.

use super::column::{Column, Origin};
use super::naming;
use super::share::{MOST, NEARLY_ALL, SOME, share, share_of};
use crate::config::FieldType;
use crate::page::frame::letters;

/// With fewer, a page or a row is a text and no record.
pub(super) const MIN_FACTS: usize = 2;
/// A value without a label that is further from the title may be of something else.
pub(super) const MAX_UNLABELLED_DISTANCE: usize = 15;

/// A value that most items state, and of which it is known what it is.
pub(super) fn is_fact(column: &Column) -> bool {
    let is_known = match column.origin {
        Origin::Labelled(_) => true,
        Origin::Placed => {
            let has_only_a_class = column.meaning().is_none()
                && column.kind() == FieldType::Text
                && !column.hints.is_empty();
            !naming::is_nameless(column)
                && !has_only_a_class
                && column.distance <= MAX_UNLABELLED_DISTANCE
        }
        Origin::Trail | Origin::Stock | Origin::Badge(_) => false,
    };
    is_known && column.varies() && column.presence() >= MOST
}

/// Counts a fact that is shown twice once.
pub(super) fn count(columns: &[&Column]) -> usize {
    let mut facts: Vec<&Column> = Vec::new();
    for column in columns {
        if is_fact(column) && !facts.iter().any(|known| say_the_same(column, known)) {
            facts.push(column);
        }
    }
    facts.len()
}

/// Whether the units that have both have the same value in each.
pub(super) fn say_the_same(one: &Column, other: &Column) -> bool {
    let pairs = one.texts.iter().zip(&other.texts);
    let both = pairs.filter(|(one, other)| !one.is_empty() && !other.is_empty());
    let are_equal: Vec<bool> = both
        .map(|(one, other)| letters(&one.concat()) == letters(&other.concat()))
        .collect();
    // One unchanging word shows little. It is two facts under two labels, as `Parking: Yes` and
    // `Pets: Yes` are, or if only some units have it twice, as an author who assigns to herself.
    let are_on_the_same_units = share(are_equal.len(), other.present().count()) >= NEARLY_ALL;
    let is_told_apart = other.label().is_some() || !are_on_the_same_units;
    let may_agree_by_chance = one.label().is_some() && !one.varies() && is_told_apart;
    !may_agree_by_chance
        && share(are_equal.len(), one.present().count()) >= 1.0 - SOME
        && share_of(are_equal, |is_equal| is_equal) >= NEARLY_ALL
}

/// Whether a listing's column says what the `own` column of the items' pages does.
pub(super) fn is_listed_again(listed: &Column, own: &Column) -> bool {
    let is_the_price_or_date = listed.label().is_none()
        && listed.kind() == own.kind()
        && matches!(own.kind(), FieldType::Money | FieldType::Date);
    let is_known = |text: &str| own.entries().any(|known| known == text);
    let has_its_words = !listed.kind().is_ordered() && share_of(listed.entries(), is_known) >= SOME;
    let is_named_alike = naming::of_field(listed, "") == naming::of_field(own, "");
    let means_the_same = listed.meaning().is_some() && listed.meaning() == own.meaning();
    is_the_price_or_date || has_its_words || is_named_alike || means_the_same
}

/// Enough to tell an item's page from another at a like address, and few enough for a sparse item.
pub(super) fn min_fields<'a>(columns: impl Iterator<Item = &'a Column>) -> usize {
    let mut usual: usize = 0;
    let mut sure = 0;
    for column in columns {
        usual += usize::from(column.presence() >= MOST && !column.locator.exists);
        sure += usize::from(column.presence() >= NEARLY_ALL);
    }
    usual.div_ceil(2).min(MIN_FACTS).min(sure.max(1))
}
