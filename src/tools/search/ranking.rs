//! The hits of a question. The first few dozen are ranked closely, whether or not they have every
//! word. After them come the other pages that do, by their rough scores.
//!
//! `web/src/static/search/ranking.ts` does the same for a static build.

use std::cmp::Ordering;
use std::ops::Range;

use super::layout::Layout;
use super::question::Question;
use super::score;
use super::subject::Subject;
use crate::address::SitePath;
use crate::index::search::{Candidate, Search};
use crate::index::vectors::Spot;
use crate::index::{Condition, Index, IndexError, keys};

/// Ranking more of them finds next to nothing more.
pub(super) const CANDIDATES: usize = 40;
/// A page that lacks a word is left out if it scores under this share of the first.
const LEAST_SHARE: f64 = 0.45;
/// The same after a first hit that leaves little doubt.
const LEAST_SHARE_OF_A_SURE_HIT: f64 = 0.9;
/// So many words are seldom all in one section by chance.
const FEWEST_WORDS_OF_A_SURE_HIT: usize = 5;

/// A page with a greater one comes first, whatever its score.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exactness {
    Plain,
    /// The query is one word or name, and the page has it whole.
    Verbatim,
    /// The query is the page's title, or an identifier that it defines.
    Named,
}

pub(super) struct Hit {
    pub(super) path: SitePath,
    pub(super) layout: Layout,
    pub(super) score: f64,
    pub(super) exactness: Exactness,
    /// Of those that the site has.
    pub(super) has_every_word: bool,
    /// Where the page is nearest to the query in meaning, if it is near.
    pub(super) meant: Option<Spot>,
}

pub(super) struct Ranking {
    /// Best first.
    pub(super) leading: Vec<Hit>,
    /// How many pages have every word, among the leading ones or not.
    pub(super) complete: usize,
    pub(super) search: Search,
    /// Of the candidates, in words. Scores are relative to it.
    pub(super) mean_length: f64,
}

impl Hit {
    pub(super) fn of(candidate: Candidate, question: &Question, mean_length: f64) -> Self {
        let layout = Layout::of(&candidate, question);
        let exactness = if layout.is_titled || layout.definition.is_some() {
            Exactness::Named
        } else if layout.is_verbatim {
            Exactness::Verbatim
        } else {
            Exactness::Plain
        };
        Self {
            path: candidate.path,
            score: score::score(&layout, question, mean_length),
            exactness,
            has_every_word: question.telling().all(|word| layout.has(word)),
            meant: None,
            layout,
        }
    }

    /// Best first.
    pub(super) fn by_merit(a: &Self, b: &Self) -> Ordering {
        let by_exactness = b.exactness.cmp(&a.exactness);
        by_exactness
            .then(b.score.total_cmp(&a.score))
            .then_with(|| a.path.cmp(&b.path))
    }
}

impl Ranking {
    pub(super) fn of(
        index: &Index,
        question: &Question,
        conditions: Vec<Condition>,
    ) -> Result<Self, IndexError> {
        let search = Search {
            conditions,
            ..question.search.clone()
        };
        let mut ranking = Self {
            leading: Vec::new(),
            complete: 0,
            mean_length: f64::INFINITY,
            search,
        };
        if question.telling().next().is_none() {
            return Ok(ranking);
        }
        let found = index.find_pages(&ranking.search, 0..CANDIDATES)?;
        let lengths = found.candidates.iter().map(|page| f64::from(page.length()));
        let mean_length = lengths.sum::<f64>() / found.candidates.len() as f64;
        let to_hit = |page| Hit::of(page, question, mean_length);
        let mut hits: Vec<Hit> = found.candidates.into_iter().map(to_hit).collect();
        let subject = Subject::of(question, mean_length);
        if !hits.iter().any(|hit| subject.is_shown_by(&hit.layout)) {
            return Ok(ranking);
        }
        hits.sort_by(Hit::by_merit);
        let least_score = least_score(&hits[0], question);
        hits.retain(|hit| hit.has_every_word || hit.score >= least_score);
        ranking.mean_length = mean_length;
        ranking.leading = hits;
        ranking.complete = found.complete;
        Ok(ranking)
    }

    pub(super) fn total(&self) -> usize {
        let lacking = self.leading.iter().filter(|hit| !hit.has_every_word);
        self.leading.len().max(self.complete + lacking.count())
    }

    pub(super) fn into_window(
        self,
        index: &Index,
        question: &Question,
        window: Range<usize>,
    ) -> Result<Vec<Hit>, IndexError> {
        let leading = self.leading.len();
        let end = window.end.min(self.total());
        let mut following = Vec::new();
        if end > leading && end > window.start {
            let mut search = self.search;
            search.is_strict = true;
            let is_leading = keys::any_page_at(self.leading.iter().map(|hit| &hit.path));
            search.conditions.push(!is_leading);
            let rest = window.start.saturating_sub(leading)..end - leading;
            following = index.find_pages(&search, rest)?.candidates;
        }
        let shown = self.leading.into_iter().take(end).skip(window.start);
        let following = following
            .into_iter()
            .map(|page| Hit::of(page, question, self.mean_length));
        Ok(shown.chain(following).collect())
    }
}

/// What a page that lacks a word must score, to be worth its tokens after the `first` hit.
fn least_score(first: &Hit, question: &Question) -> f64 {
    let has_many_words = question.telling().count() >= FEWEST_WORDS_OF_A_SURE_HIT
        && !question.is_amended()
        && first.layout.has_every_word_together(question);
    if has_many_words || first.exactness == Exactness::Named {
        return LEAST_SHARE_OF_A_SURE_HIT * first.score;
    }
    LEAST_SHARE * first.score
}
