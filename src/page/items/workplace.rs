//! Jobs that are marked up as remote, but are not wholly so. Job boards set `TELECOMMUTE` for
//! hybrid work too, as schema.org has no word for that.

use super::read::remote;
use super::shown::label;
use super::{Item, Value};
use crate::config::{Collection, Field, products};
use crate::page::tree::ROOT;
use crate::page::view::View;

/// What postings write beside `Remote`, `Hybrid` or `On-site`.
const LABELS: [&str; 10] = [
    "location type",
    "workplace type",
    "workplace",
    "work model",
    "work mode",
    "work arrangement",
    "remote status",
    "arbeitsmodell",
    "modalidad",
    "télétravail",
];

/// Leaves out the item's `remote` if the posting speaks against it. The owner's selector stands.
pub(super) fn check(
    item: &mut Item,
    collection: &Collection,
    view: &View<'_>,
    warnings: &mut Vec<String>,
) {
    for field in &collection.fields {
        let name = &field.name;
        if item.values.get(name) == Some(&Value::Boolean(true))
            && is_of_remote_work(field)
            && !products::is_owners(collection, name)
            && needs_presence(item, view)
        {
            item.values.remove(name);
            warnings.push(format!(
                "the job is called both remote and hybrid or on-site, so {name} was left out"
            ));
        }
    }
}

fn is_of_remote_work(field: &Field) -> bool {
    field.from.iter().any(|path| path == "jobLocationType")
}

fn needs_presence(item: &Item, view: &View<'_>) -> bool {
    let places_need_it = |value: &Value| match value {
        Value::Places(places) => remote::places_need_presence(places),
        _ => false,
    };
    remote::heading_needs_presence(&item.title)
        || item.values.values().any(places_need_it)
        || remote::prose_needs_presence(&item.description)
        || (item.main && is_labelled_so(view))
}

fn is_labelled_so(view: &View<'_>) -> bool {
    let mut spots = LABELS.iter().filter_map(|one| label::find(view, one, ROOT));
    spots.any(|spot| remote::heading_needs_presence(&spot.text(view, |_| false)))
}
