//! Hits as the rows of a result.

use serde_json::{Map, Value};

use super::excerpt::excerpt;
use super::focus::focus;
use super::meant;
use super::question::Question;
use super::ranking::Hit;
use crate::index::entry::PageRow;
use crate::index::{Index, IndexError, Order, Query, keys};
use crate::tools::budget::shortened;

const LONGEST_TITLE: usize = 150;

/// Each hit with its stored page. One that has just left a cluster's index is passed over.
pub(super) fn with_pages(index: &Index, hits: Vec<Hit>) -> Result<Vec<(Hit, PageRow)>, IndexError> {
    let mut found = Vec::new();
    if hits.is_empty() {
        return Ok(found);
    }
    let query = Query::of([keys::any_page_at(hits.iter().map(|hit| &hit.path))]);
    let (_, mut pages) = index.rows::<PageRow>(&query, &Order::Path, 0..hits.len())?;
    for hit in hits {
        if let Some(position) = pages.iter().position(|page| page.path == hit.path) {
            found.push((hit, pages.swap_remove(position)));
        }
    }
    Ok(found)
}

pub(super) fn to_row(hit: &Hit, found: &PageRow, question: &Question) -> Map<String, Value> {
    let by_meaning = meant::focus(hit, &found.page, question);
    let focus = by_meaning.unwrap_or_else(|| focus(&hit.layout, question));
    let excerpt = excerpt(&found.page, focus);
    let path = match excerpt.anchor {
        Some(anchor) => format!("{}#{anchor}", found.path),
        None => found.path.to_string(),
    };
    let title = shortened(&found.page.title, LONGEST_TITLE);
    let mut row = Map::new();
    row.insert("path".into(), path.into());
    row.insert("title".into(), title.into());
    row.insert("excerpt".into(), excerpt.text.into());
    row
}
