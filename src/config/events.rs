//! What `events` has beyond its fields: the filter `ends_after`.
//!
//! It is not in `collections.toml`, so that an owner's filter of that name can win over it.

use super::{Collection, Field, FieldType};

const NAME: &str = "events";
const STARTS: &str = "starts";
const ENDS: &str = "ends";
pub(super) const ENDS_AFTER: &str = "ends_after";

/// Ties `ends` to `starts`, which gives it its filter, unless the owner has other uses for either.
pub(super) fn tie_end_to_start(collection: &mut Collection) {
    if collection.name != NAME {
        return;
    }
    for field in &mut collection.fields {
        field.start = None;
    }
    let is_moment = |field: &Field| field.kind == FieldType::Date && field.time;
    let mut filters = collection.fields.iter().flat_map(Field::filters);
    if filters.any(|(name, _)| name == ENDS_AFTER)
        || !collection.field(STARTS).is_some_and(is_moment)
    {
        return;
    }
    for field in &mut collection.fields {
        if field.name == ENDS && is_moment(field) && !field.has_written_filter() {
            field.start = Some(STARTS.into());
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::config::Config;

    fn filters_of_ends(field: &str) -> Vec<String> {
        let config = Config::parse(&format!("[[collection]]\nname = 'events'\nfields.{field}"));
        let ends = config.collection("events").unwrap().field("ends").unwrap();
        ends.filters().into_iter().map(|(name, _)| name).collect()
    }

    #[test]
    fn an_owners_filters_stay_as_they_are() {
        let other = "closes = { type = 'date', from = ['x'], filter = { min = 'ends_after' } }";
        for (field, expected) in [
            ("ends = { selector = '.end' }", vec!["ends_after"]),
            (
                "ends = { filter = true }",
                vec!["ends_after", "ends_before"],
            ),
            ("ends = { filter = false }", vec![]),
            ("ends = { type = 'text' }", vec![]),
            (other, vec![]),
        ] {
            assert_eq!(filters_of_ends(field), expected, "{field}");
        }
    }
}
