//! Jobs that are marked up as remote, but are not wholly so. Job boards set `TELECOMMUTE` for
//! hybrid work too, as schema.org has no word for that.

use super::Value;
use super::candidate::Candidate;
use super::graph::Thing;
use super::read::remote;
use super::shown::label;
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

/// What they write beside the places of work.
const PLACE_LABELS: [&str; 4] = ["location", "job location", "standort", "arbeitsort"];

/// Judges the description as it is written: the item's copy is cut short, and has lost its blocks.
pub(super) fn description_needs_presence(
    thing: Thing<'_>,
    collection: &Collection,
) -> Option<bool> {
    if !collection.fields.iter().any(is_of_remote_work) {
        return None;
    }
    thing.text("description").map(remote::prose_needs_presence)
}

/// Leaves out the item's `remote` if the posting speaks against it. The owner's selector stands.
pub(super) fn check(
    candidate: &mut Candidate,
    collection: &Collection,
    view: &View<'_>,
    warnings: &mut Vec<String>,
) {
    for field in &collection.fields {
        let name = &field.name;
        if candidate.item.values.get(name) == Some(&Value::Boolean(true))
            && is_of_remote_work(field)
            && !products::is_owners(collection, name)
            && needs_presence(candidate, view)
        {
            candidate.item.values.remove(name);
            warnings.push(format!(
                "the job is called both remote and hybrid or on-site, so {name} was left out"
            ));
        }
    }
}

fn is_of_remote_work(field: &Field) -> bool {
    field.from.iter().any(|path| path == "jobLocationType")
}

fn needs_presence(candidate: &Candidate, view: &View<'_>) -> bool {
    let item = &candidate.item;
    let places_need_it = |value: &Value| match value {
        Value::Places(places) => {
            let labels: Vec<&str> = places.iter().map(|place| place.label.as_str()).collect();
            remote::places_need_presence(&labels)
        }
        _ => false,
    };
    let is_described_so = match candidate.description_needs_presence {
        Some(verdict) => verdict,
        None => remote::prose_needs_presence(&item.description),
    };
    remote::heading_needs_presence(&item.title)
        || item.values.values().any(places_need_it)
        || is_described_so
        || (item.main && (is_labelled_so(view) || is_located_so(view)))
}

fn is_located_so(view: &View<'_>) -> bool {
    let mut spots = PLACE_LABELS
        .iter()
        .filter_map(|one| label::find(view, one, ROOT));
    spots.any(|spot| {
        let text = spot.text(view, |_| false);
        let places: Vec<&str> = text.split([';', '\n']).collect();
        remote::places_need_presence(&places)
    })
}

fn is_labelled_so(view: &View<'_>) -> bool {
    let mut spots = LABELS.iter().filter_map(|one| label::find(view, one, ROOT));
    spots.any(|spot| remote::heading_needs_presence(&spot.text(view, |_| false)))
}
