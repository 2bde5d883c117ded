//! Whether a new field is a filter and a sort, and whether lists show it.
//!
//! What was served is kept, so that no filter goes away with a change in the sample.

use super::{Choice, is_of_markup};
use crate::config::learned::Definition;
use crate::config::{Field, FieldType};
use crate::page::learn::column::Column;
use crate::page::learn::groups::SAMPLE_PAGES;
use crate::page::learn::memory::are_compatible;
use crate::page::learn::naming;
use crate::page::learn::share::NEARLY_ALL;

/// Further fields are shown only with a page's `item`.
const MAX_LISTED_FIELDS: usize = 7;
/// Of a list tool's filter arguments. Each costs every agent tokens on every page.
const MAX_FILTERS: usize = 16;

impl Choice<'_, '_> {
    pub(super) fn define(&self, name: &str, column: &Column) -> Definition {
        let mut definition = column.definition;
        let served = self.known.definition_of(name);
        let served = served.filter(|served| are_compatible(served.kind, definition.kind));
        let was_filter = served.is_some_and(|served| served.filter);
        let was_listed = served.is_some_and(|served| !served.detail);
        if let Some(served) = served {
            if was_filter {
                definition.kind = served.kind;
            }
            definition.many |= served.many && definition.kind != FieldType::Place;
        }

        let tells_apart =
            column.varies() || column.presence() < NEARLY_ALL || definition.kind == FieldType::Date;
        let is_useful = tells_apart && !naming::is_nameless(column);
        // Filter by a label even if the sample has one value for it: a few other pages may differ.
        let has_other_pages = self.sample.items.len() >= SAMPLE_PAGES;
        let may_vary = column.varies() || (column.label().is_some() && has_other_pages);
        let has_few_values = definition.kind == FieldType::Keyword && may_vary;
        let deserves_filter = (is_useful || has_few_values) && self.has_room_for(definition);
        definition.filter = definition.kind != FieldType::Text
            && !self.clashes_with_a_filter(name)
            && (was_filter || deserves_filter);
        definition.sort = definition.filter && definition.kind.is_ordered();

        // List a mere text only in a new collection: a built-in one has its own to show.
        let deserves_listing = is_useful && (definition.filter || self.collection.is_none());
        let is_listed = was_listed || (deserves_listing && self.listed() < MAX_LISTED_FIELDS);
        definition.detail = !is_listed;
        definition
    }

    fn declared_filters(&self) -> impl Iterator<Item = String> {
        let filters = self.declared().flat_map(Field::filters);
        filters.map(|(name, _)| name)
    }

    fn has_room_for(&self, filter: Definition) -> bool {
        // A range takes one argument for each end.
        let arguments = |filter: Definition| if filter.kind.is_ordered() { 2 } else { 1 };
        let earlier = self.new_definitions().filter(|one| one.filter);
        let new: usize = earlier.chain([filter]).map(arguments).sum();
        self.declared_filters().count() + new <= MAX_FILTERS
    }

    fn clashes_with_a_filter(&self, name: &str) -> bool {
        self.declared_filters().any(|filter| {
            filter == name
                || filter.strip_prefix("min_") == Some(name)
                || filter.strip_suffix("_after") == Some(name)
        })
    }

    /// How many fields an entry of the list has so far.
    fn listed(&self) -> usize {
        let has_values = |field: &Field| !is_of_markup(field) || self.has_name(&field.name);
        let declared = self.declared();
        let earlier = declared.filter(|field| !field.detail && has_values(field));
        earlier.count() + self.new_definitions().filter(|one| !one.detail).count()
    }
}
