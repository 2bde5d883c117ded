//! Adding the pages that are near a query in meaning to those that have its words.

use super::focus::Focus;
use super::fusion::{self, Evidence};
use super::layout::Layout;
use super::question::Question;
use super::ranking::{CANDIDATES, Exactness, Hit, Ranking};
use crate::address::SitePath;
use crate::index::analysis::document_words;
use crate::index::entry::{PageText, Passage, passages};
use crate::index::search::Search;
use crate::index::{Index, IndexError, Query, keys};
use crate::meaning::NearPage;

/// Ranks the leading hits anew, together with the `near` pages, which come nearest first.
pub(super) fn blend(
    ranking: &mut Ranking,
    near: Vec<NearPage>,
    index: &Index,
    question: &Question,
) -> Result<(), IndexError> {
    let near = still_indexed(near, index, &ranking.search)?;
    let closest = near.first().map_or(0.0, |page| page.closeness);
    let is_meant = |page: &&NearPage| fusion::is_meant(page.closeness, closest);
    let meant: Vec<&NearPage> = near.iter().take(CANDIDATES).filter(is_meant).collect();
    // Leave the order to words if nothing is near: the similarities are then only noise.
    if meant.is_empty() {
        return Ok(());
    }
    let hits = &mut ranking.leading;
    let paths = meant.iter().map(|page| &page.spot.path);
    let further: Vec<_> = paths.filter(|path| !is_among(path, hits)).collect();
    hits.extend(to_hits(&further, index, question, ranking.mean_length)?);

    // Count a page that is not among the nearest as the last of them, since it may be the next.
    let furthest = near.last().map_or(0.0, |page| page.closeness);
    let mut evidence = Vec::new();
    for hit in hits.iter_mut() {
        let page = near.iter().find(|page| page.spot.path == hit.path);
        hit.meant = page.filter(is_meant).map(|page| page.spot.clone());
        evidence.push(Evidence {
            word_score: hit.score,
            closeness: page.map_or(furthest, |page| page.closeness),
        });
    }
    let known = question.telling().count();
    let known_share = known as f64 / (known + question.unknown.len()).max(1) as f64;
    let scores = fusion::fuse(&evidence, known_share);
    for (hit, score) in hits.iter_mut().zip(scores) {
        hit.score = score;
    }
    hits.sort_by(Hit::by_merit);
    Ok(())
}

fn is_among(path: &SitePath, hits: &[Hit]) -> bool {
    hits.iter().any(|hit| hit.path == *path)
}

/// Vectors follow the index at a distance, so ask it which of the pages it has now.
fn still_indexed(
    mut near: Vec<NearPage>,
    index: &Index,
    search: &Search,
) -> Result<Vec<NearPage>, IndexError> {
    if near.is_empty() {
        return Ok(near);
    }
    let any = keys::any_page_at(near.iter().map(|page| &page.spot.path));
    let indexed = index.count(&Query::of(search.conditions.clone()).and([any]))?;
    if indexed == near.len() {
        return Ok(near);
    }
    if indexed == 0 {
        return Ok(Vec::new());
    }
    // Halve the list, so that the few pages that have gone cost few queries.
    let second_half = near.split_off(near.len() / 2);
    let mut kept = still_indexed(near, index, search)?;
    kept.extend(still_indexed(second_half, index, search)?);
    Ok(kept)
}

/// Each with what it has of the words, which may be nothing.
fn to_hits(
    paths: &[&SitePath],
    index: &Index,
    question: &Question,
    mean_length: f64,
) -> Result<Vec<Hit>, IndexError> {
    let mut hits = Vec::new();
    if !paths.is_empty() && question.telling().next().is_some() {
        let search = Search {
            conditions: vec![keys::any_page_at(paths.iter().copied())],
            ..question.search.clone()
        };
        let candidates = index.find_pages(&search, 0..paths.len())?.candidates;
        hits.extend(
            candidates
                .into_iter()
                .map(|page| Hit::of(page, question, mean_length)),
        );
    }
    for path in paths {
        if !is_among(path, &hits) {
            hits.push(Hit {
                path: (*path).clone(),
                layout: Layout::default(),
                score: 0.0,
                exactness: Exactness::Plain,
                has_every_word: false,
                meant: None,
            });
        }
    }
    Ok(hits)
}

/// The place that is nearest in meaning, unless the query's words are all in one place.
pub(super) fn focus(hit: &Hit, page: &PageText, question: &Question) -> Option<Focus> {
    let spot = hit.meant.as_ref()?;
    let is_answered_by_words = hit.has_every_word
        && !question.is_amended()
        && hit.layout.has_every_word_together(question);
    if hit.exactness == Exactness::Named || is_answered_by_words {
        return None;
    }
    // The place may be gone, since the page may have changed after it was embedded.
    let passages = passages(&page.markdown, &page.sections);
    let is_meant = |passage: &Passage<'_>| {
        passage.section.map(|section| &section.anchor) == spot.anchor.as_ref()
    };
    let section = passages.iter().position(is_meant)?;
    let words_before = document_words(passages[section].text().get(..spot.start)?).len();
    Some(Focus::Word {
        section,
        position: words_before as u32,
    })
}
