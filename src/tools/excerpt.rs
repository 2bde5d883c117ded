//! The section and the passage of a page that best answer a query.
//!
//! `web/src/static/excerpt.ts` does the same for a static build.

use std::ops::Range;

use super::budget::shortened;
use crate::index::Word;
use crate::index::analysis::{Analyzer, document_words, fold};
use crate::index::entry::PageText;
use crate::page::{Section, plain_text};

/// Five rows with excerpts of this many characters fit a default result.
const LENGTH: usize = 160;
/// Characters shown before the first matching word.
const LEAD: usize = 40;
/// Words that end within this many bytes of a passage's first match are likely to be shown.
const NEAR_BYTES: usize = LENGTH - LEAD;
const SENTENCE_ENDS: [&str; 4] = [". ", "! ", "? ", "。"];

// What a word adds to a part's score, where a word in the part's best passage adds 1.
const ANYWHERE_IN_TEXT: f64 = 0.5;
const IN_HEADING: f64 = 1.5;
/// Small, so that repeated words only decide between parts that are otherwise alike.
const REPEATS: f64 = 0.05;
/// A word of the title keeps this share of its weight.
const TITLE_WORD_SHARE: f64 = 0.25;

pub(super) struct Excerpt<'a> {
    /// `None` when the page as a whole is the answer.
    pub(super) anchor: Option<&'a str>,
    pub(super) text: String,
}

/// Where a query word occurs.
pub(super) struct Match {
    /// The word's position in the query.
    word: usize,
    bytes: Range<usize>,
}

/// A section's own text, without its subsections.
pub(super) struct Part<'a> {
    pub(super) anchor: Option<&'a str>,
    pub(super) heading: &'a str,
    pub(super) text: String,
    in_heading: Vec<Match>,
    in_text: Vec<Match>,
}

pub(super) fn best<'a>(page: &'a PageText, query: &str, words: &[Word]) -> Excerpt<'a> {
    // Look for optional words, such as "the", only when there are no others.
    let any_required = words.iter().any(|word| word.required);
    let words: Vec<&Word> = words
        .iter()
        .filter(|word| word.required == any_required)
        .collect();
    let mut analyzer = Analyzer::new(page.language.as_deref());
    let parts = parts(page, |text| matches(text, &words, &mut analyzer));
    if let Some(definition) = parts.iter().find(|part| defines(part, query)) {
        return Excerpt {
            anchor: definition.anchor,
            text: passage(&format!("{} {}", definition.heading, definition.text), 0),
        };
    }

    let in_title = matches(&page.title, &words, &mut analyzer);
    let scorer = Scorer::new(words.len(), &parts, &in_title);
    let scored = parts.iter().map(|part| {
        let (closeness, focus) = scorer.best_passage(part);
        (scorer.score(part, closeness), (part, focus))
    });
    let Some((score, (part, focus))) = first_best(scored) else {
        return Excerpt {
            anchor: None,
            text: shortened(page.description.as_deref().unwrap_or_default(), LENGTH),
        };
    };
    let title_has_every_word = (0..words.len()).all(|word| has(&in_title, word));
    let whole_page_answers = title_has_every_word || score == 0.0;
    if whole_page_answers && let Some(opening) = parts.iter().find(|part| !part.text.is_empty()) {
        return Excerpt {
            anchor: None,
            text: passage(&opening.text, 0),
        };
    }
    Excerpt {
        anchor: part.anchor,
        text: passage(&part.text, focus),
    }
}

/// Whether the query is the identifier that `part` defines. Reference manuals anchor a definition
/// at its name, such as `gzip.open`, and its heading is the signature.
fn defines(part: &Part<'_>, query: &str) -> bool {
    part.anchor.is_some_and(|anchor| {
        let name = query.trim().trim_end_matches("()");
        anchor.contains(['.', '_']) && name.to_lowercase() == anchor.to_lowercase()
    })
}

/// Scores the parts of one page.
struct Scorer<'a> {
    /// For each word of the query.
    weights: Vec<f64>,
    in_title: &'a [Match],
}

impl<'a> Scorer<'a> {
    /// Gives less weight to a word that is all over the page, or in its title: it says little about
    /// which part is meant.
    fn new(words: usize, parts: &[Part<'_>], in_title: &'a [Match]) -> Self {
        let mut weights = Vec::with_capacity(words);
        for word in 0..words {
            let spread = parts
                .iter()
                .filter(|part| has(&part.in_text, word) || has(&part.in_heading, word))
                .count();
            let mut weight = (parts.len() as f64 / spread.max(1) as f64).ln_1p();
            if has(in_title, word) {
                weight *= TITLE_WORD_SHARE;
            }
            weights.push(weight);
        }
        Self { weights, in_title }
    }

    /// The sum of the weights of the words that are counted.
    fn weigh(&self, is_counted: impl Fn(usize) -> bool) -> f64 {
        (0..self.weights.len())
            .filter(|word| is_counted(*word))
            .map(|word| self.weights[word])
            .sum()
    }

    /// The greatest weight of words that are near each other, and the byte at which they start.
    fn best_passage(&self, part: &Part<'_>) -> (f64, usize) {
        let passages = part.in_text.iter().enumerate().map(|(position, first)| {
            let start = first.bytes.start;
            let rest = &part.in_text[position..];
            let near = &rest[..rest.partition_point(|next| next.bytes.end <= start + NEAR_BYTES)];
            (self.weigh(|word| has(near, word)), start)
        });
        first_best(passages).unwrap_or_default()
    }

    /// `closeness` is the weight of the part's best passage.
    fn score(&self, part: &Part<'_>, closeness: f64) -> f64 {
        let in_text = self.weigh(|word| has(&part.in_text, word));
        let in_heading =
            self.weigh(|word| has(&part.in_heading, word) && !has(self.in_title, word));
        let repeats = (part.in_text.len() as f64).ln_1p();
        closeness + ANYWHERE_IN_TEXT * in_text + IN_HEADING * in_heading + REPEATS * repeats
    }
}

fn has(matches: &[Match], word: usize) -> bool {
    matches.iter().any(|found| found.word == word)
}

fn first_best<T>(scored: impl Iterator<Item = (f64, T)>) -> Option<(f64, T)> {
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best })
}

/// The text before the first heading, and then each section's. `find` gives a text's matches.
pub(super) fn parts<'a>(
    page: &'a PageText,
    mut find: impl FnMut(&str) -> Vec<Match>,
) -> Vec<Part<'a>> {
    let mut parts = Vec::new();
    for (section, bytes) in own_ranges(page) {
        let markdown = page.markdown.get(bytes).unwrap_or_default();
        if markdown.is_empty() {
            continue;
        }
        let heading = section.map_or("", |section| section.heading.as_str());
        let text = text_after_heading(markdown, heading);
        let mut part = Part {
            anchor: None,
            heading,
            in_heading: Vec::new(),
            in_text: find(&text),
            text,
        };
        // Ignore the top heading: it repeats the title, and its anchor adds nothing to the path.
        if let Some(section) = section
            && !is_top_section(section, page)
        {
            part.anchor = Some(&section.anchor);
            part.in_heading = find(heading);
        }
        parts.push(part);
    }
    parts
}

/// Divides the page's Markdown at every heading. The first range belongs to no section.
fn own_ranges(page: &PageText) -> Vec<(Option<&Section>, Range<usize>)> {
    let mut ranges = Vec::new();
    let mut current = None;
    let mut start = 0;
    for next in &page.sections {
        ranges.push((current, start..next.range.start));
        current = Some(next);
        start = next.range.start;
    }
    ranges.push((current, start..page.markdown.len()));
    ranges
}

/// A section of the first level that spans at least half of the page.
fn is_top_section(section: &Section, page: &PageText) -> bool {
    section.level <= 1 && section.range.len() * 2 >= page.markdown.len()
}

/// Plain text on one line. It keeps the heading only if there is nothing else.
fn text_after_heading(markdown: &str, heading: &str) -> String {
    let plain = plain_text(markdown);
    let whole = plain.split_whitespace().collect::<Vec<_>>().join(" ");
    match whole.strip_prefix(heading).map(str::trim_start) {
        Some(rest) if !rest.is_empty() => rest.to_owned(),
        _ => whole,
    }
}

fn matches(text: &str, words: &[&Word], analyzer: &mut Analyzer) -> Vec<Match> {
    let initials: Vec<char> = words
        .iter()
        .flat_map(|word| &word.terms)
        .filter_map(|term| term.chars().next())
        .collect();
    let mut found = Vec::new();
    for bytes in document_words(text) {
        let written = &text[bytes.clone()];
        // Rule out most words by their first letter: stemming is slow, and leaves that alone.
        if !folded_initial(written).is_some_and(|initial| initials.contains(&initial)) {
            continue;
        }
        let terms: Vec<String> = analyzer.terms(written).collect();
        let shares_a_term = |word: &&Word| word.terms.iter().any(|term| terms.contains(term));
        if let Some(word) = words.iter().position(shares_a_term) {
            found.push(Match { word, bytes });
        }
    }
    found
}

fn folded_initial(word: &str) -> Option<char> {
    let first = word.chars().next()?;
    if first.is_ascii() {
        return Some(first.to_ascii_lowercase());
    }
    fold(word).chars().next()
}

/// Whole words around the byte `focus`, from the start of its sentence if that is near.
fn passage(text: &str, focus: usize) -> String {
    let earliest = text[..focus]
        .char_indices()
        .rev()
        .nth(LEAD)
        .map_or(0, |(at, _)| at);
    let lead = &text[earliest..focus];
    let sentence = SENTENCE_ENDS
        .iter()
        .filter_map(|end| Some(lead.rfind(end)? + end.len()))
        .max();
    if let Some(sentence) = sentence {
        return cut_to_length(&text[earliest + sentence..]);
    }
    if earliest == 0 {
        return cut_to_length(text);
    }
    let first_word = lead.find(' ').map_or(0, |space| space + 1);
    format!("…{}", cut_to_length(&text[earliest + first_word..]))
}

/// Cuts between words if that loses less than a quarter: some scripts have hardly any spaces.
fn cut_to_length(text: &str) -> String {
    let Some((end, _)) = text.char_indices().nth(LENGTH) else {
        return text.to_owned();
    };
    let last_space = text[..end].rfind(' ').filter(|space| *space > end * 3 / 4);
    format!("{}…", &text[..last_space.unwrap_or(end)])
}
