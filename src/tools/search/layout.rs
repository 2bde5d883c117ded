//! Where a page has the words of a question, section by section.
//!
//! `web/src/static/search/layout.ts` does the same for a static build.

use super::asked::Role;
use super::question::Question;
use crate::index::search::Candidate;

/// A word of the question in a page.
#[derive(Clone, Copy)]
pub(super) struct Match {
    /// Its position in the question.
    pub(super) word: usize,
    /// Counted in words, from the start of its title, heading or text.
    pub(super) position: u32,
    pub(super) share: f64,
}

/// A title, a heading or a section's text.
#[derive(Default)]
pub(super) struct Stretch {
    /// In words.
    pub(super) length: u32,
    /// By position.
    pub(super) matches: Vec<Match>,
}

/// A passage of the page that has some match.
pub(super) struct MatchedSection {
    /// Among all of the page's passages.
    pub(super) number: usize,
    pub(super) heading: Stretch,
    pub(super) text: Stretch,
}

#[derive(Default)]
pub(super) struct Layout {
    pub(super) title: Stretch,
    pub(super) sections: Vec<MatchedSection>,
    /// With those that have no match.
    pub(super) section_count: usize,
    /// In words.
    pub(super) length: u32,
    pub(super) is_listing: bool,
    /// The query is the page's title.
    pub(super) is_titled: bool,
    /// The number of the section that defines the identifier that the query is.
    pub(super) definition: Option<usize>,
    /// The query is one word or name, and the page has all of it as it was typed.
    pub(super) is_verbatim: bool,
}

impl Layout {
    pub(super) fn of(candidate: &Candidate, question: &Question) -> Self {
        let [starts, texts, listing, by_reading @ ..] = candidate.positions.as_slice() else {
            return Self::default();
        };
        let mut layout = Self {
            section_count: texts.len(),
            length: candidate.length(),
            is_listing: !listing.is_empty(),
            ..Self::default()
        };
        let mut matches = Vec::new();
        let mut by_reading = by_reading.iter();
        for (word, sought) in question.search.words.iter().enumerate() {
            for (reading, positions) in sought.readings.iter().zip(&mut by_reading) {
                match question.words[word].role {
                    Role::Title => layout.note_titles(positions, starts),
                    Role::Verbatim => layout.is_verbatim |= !positions.is_empty(),
                    Role::Telling | Role::Small | Role::Name => {
                        matches.extend(positions.iter().map(|position| Match {
                            word,
                            position: *position,
                            share: reading.share,
                        }));
                    }
                }
            }
        }
        // Keep the best reading where a position has several of one word.
        matches.sort_by(|a, b| {
            let by_place = (a.position, a.word).cmp(&(b.position, b.word));
            by_place.then(b.share.total_cmp(&a.share))
        });
        matches.dedup_by_key(|found| (found.position, found.word));

        layout.title = Stretch::of(&matches, 0, starts.first().copied().unwrap_or_default());
        for (number, (edges, text)) in starts.windows(2).zip(texts).enumerate() {
            let heading = Stretch::of(&matches, edges[0] + 1, *text);
            let text = Stretch::of(&matches, text + 1, edges[1]);
            if !heading.matches.is_empty() || !text.matches.is_empty() {
                layout.sections.push(MatchedSection {
                    number,
                    heading,
                    text,
                });
            }
        }
        layout
    }

    /// An identifier is beside the mark that begins its section, and the title beside the last.
    fn note_titles(&mut self, positions: &[u32], starts: &[u32]) {
        for position in positions {
            let number = starts.partition_point(|start| start < position);
            if number < self.section_count {
                self.definition.get_or_insert(number);
            } else {
                self.is_titled = true;
            }
        }
    }

    /// How often the sections have the word, where a loose match counts in part.
    pub(super) fn repeats(&self, word: usize) -> f64 {
        self.sections
            .iter()
            .map(|section| section.repeats(word))
            .sum()
    }

    /// The title counts as part of each section.
    pub(super) fn has_every_word_in(
        &self,
        section: Option<&MatchedSection>,
        question: &Question,
    ) -> bool {
        let has = |word| self.title.has(word) || section.is_some_and(|own| own.has(word));
        question.telling().all(has)
    }

    pub(super) fn has_every_word_together(&self, question: &Question) -> bool {
        self.places()
            .any(|section| self.has_every_word_in(section, question))
    }

    /// Each section, and `None` for the title alone.
    pub(super) fn places(&self) -> impl Iterator<Item = Option<&MatchedSection>> {
        self.sections.iter().map(Some).chain([None])
    }

    pub(super) fn has(&self, word: usize) -> bool {
        self.title.has(word) || self.sections.iter().any(|section| section.has(word))
    }
}

impl MatchedSection {
    /// The share of the word's best match, or 0.
    pub(super) fn best(&self, word: usize) -> f64 {
        self.heading.best(word).max(self.text.best(word))
    }

    pub(super) fn repeats(&self, word: usize) -> f64 {
        self.heading.repeats(word) + self.text.repeats(word)
    }

    pub(super) fn has(&self, word: usize) -> bool {
        self.heading.has(word) || self.text.has(word)
    }
}

impl Stretch {
    fn of(all: &[Match], start: u32, end: u32) -> Self {
        let rest = &all[all.partition_point(|found| found.position < start)..];
        let within = rest.iter().take_while(|found| found.position < end);
        let from_start = |found: &Match| Match {
            position: found.position - start,
            ..*found
        };
        Self {
            length: end.saturating_sub(start),
            matches: within.map(from_start).collect(),
        }
    }

    pub(super) fn has(&self, word: usize) -> bool {
        self.shares(word).next().is_some()
    }

    /// The share of the word's best match, or 0.
    pub(super) fn best(&self, word: usize) -> f64 {
        self.shares(word).fold(0.0, f64::max)
    }

    /// How often it has the word, where a loose match counts in part.
    pub(super) fn repeats(&self, word: usize) -> f64 {
        self.shares(word).sum()
    }

    fn shares(&self, word: usize) -> impl Iterator<Item = f64> {
        let of_word = self.matches.iter().filter(move |found| found.word == word);
        of_word.map(|found| found.share)
    }
}
