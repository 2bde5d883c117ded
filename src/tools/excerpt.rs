//! The section and the passage of a page that best answer a query.

use std::ops::Range;

use super::budget::shortened;
use crate::index::Word;
use crate::index::analysis::{Analyzer, document_words, fold};
use crate::index::entry::PageText;
use crate::page::plain_text;

/// Five rows with excerpts of this many characters fit a default result.
const LENGTH: usize = 160;
/// Characters shown before the first matching word.
const LEAD: usize = 40;

pub(super) struct Excerpt<'a> {
    /// `None` when the page as a whole is the answer.
    pub(super) anchor: Option<&'a str>,
    pub(super) text: String,
}

/// Where a query word occurs: its number, and its bytes.
type Match = (usize, Range<usize>);

/// A section's own text, without its subsections.
pub(super) struct Part<'a> {
    pub(super) anchor: Option<&'a str>,
    pub(super) heading: &'a str,
    pub(super) text: String,
    in_heading: Vec<Match>,
    in_text: Vec<Match>,
}

pub(super) fn best<'a>(page: &'a PageText, query: &str, words: &[Word]) -> Excerpt<'a> {
    let any_required = words.iter().any(|word| word.required);
    let words: Vec<&Word> = words
        .iter()
        .filter(|word| word.required == any_required)
        .collect();
    let mut analyzer = Analyzer::new(page.language.as_deref());
    let parts = parts(page, |text| matches(text, &words, &mut analyzer));
    if let Some(part) = parts.iter().find(|part| {
        part.anchor
            .is_some_and(|anchor| is_identifier_of(query, anchor))
    }) {
        return Excerpt {
            anchor: part.anchor,
            text: passage(&format!("{} {}", part.heading, part.text), 0),
        };
    }
    let in_title = matches(&page.title, &words, &mut analyzer);

    // A word that is all over the page, or in its title, says little about which part is meant.
    let has = |found: &[Match], word: usize| found.iter().any(|(number, _)| *number == word);
    let weights: Vec<f64> = (0..words.len())
        .map(|word| {
            let spread = parts
                .iter()
                .filter(|part| has(&part.in_text, word) || has(&part.in_heading, word))
                .count();
            (parts.len() as f64 / spread.max(1) as f64).ln_1p()
                * if has(&in_title, word) { 0.25 } else { 1.0 }
        })
        .collect();
    let weigh = |found: &[Match]| -> f64 {
        (0..words.len())
            .filter(|word| has(found, *word))
            .map(|word| weights[word])
            .sum()
    };
    let scored = parts.iter().map(|part| {
        let passages = (0..part.in_text.len()).map(|first| {
            let rest = &part.in_text[first..];
            let start = rest[0].1.start;
            (
                weigh(&rest[..rest.partition_point(|(_, at)| at.end <= start + LENGTH - LEAD)]),
                start,
            )
        });
        let (closeness, start) = first_best(passages).unwrap_or_default();
        let repeats = (part.in_text.len() as f64).ln_1p() * 0.05;
        let beyond_title: Vec<Match> = part
            .in_heading
            .iter()
            .filter(|(word, _)| !has(&in_title, *word))
            .cloned()
            .collect();
        (
            closeness + 0.5 * weigh(&part.in_text) + 1.5 * weigh(&beyond_title) + repeats,
            (part, start),
        )
    });
    let Some((score, (part, start))) = first_best(scored) else {
        return Excerpt {
            anchor: None,
            text: shortened(page.description.as_deref().unwrap_or_default(), LENGTH),
        };
    };
    let title_says_it_all = (0..words.len()).all(|word| has(&in_title, word));
    match parts.iter().find(|part| !part.text.is_empty()) {
        Some(opening) if title_says_it_all || score == 0.0 => Excerpt {
            anchor: None,
            text: passage(&opening.text, 0),
        },
        _ => Excerpt {
            anchor: part.anchor,
            text: passage(&part.text, start),
        },
    }
}

/// Reference manuals anchor a definition at its name, such as `gzip.open`, and its heading is the signature.
fn is_identifier_of(query: &str, anchor: &str) -> bool {
    anchor.contains(['.', '_'])
        && query.trim().trim_end_matches("()").to_lowercase() == anchor.to_lowercase()
}

fn first_best<T>(scored: impl Iterator<Item = (f64, T)>) -> Option<(f64, T)> {
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best })
}

pub(super) fn parts<'a>(
    page: &'a PageText,
    mut find: impl FnMut(&str) -> Vec<Match>,
) -> Vec<Part<'a>> {
    let starts: Vec<usize> = [0]
        .into_iter()
        .chain(page.sections.iter().map(|section| section.range.start))
        .chain([page.markdown.len()])
        .collect();
    let sections = [None].into_iter().chain(page.sections.iter().map(Some));
    let parts = sections
        .zip(starts.windows(2))
        .filter_map(|(section, edges)| {
            let whole = plain_text(
                page.markdown
                    .get(edges[0]..edges[1])
                    .filter(|markdown| !markdown.is_empty())?,
            );
            let whole = whole.split_whitespace().collect::<Vec<_>>().join(" ");
            let heading = section.map_or("", |section| section.heading.as_str());
            let text = whole
                .strip_prefix(heading)
                .map(str::trim_start)
                .filter(|rest| !rest.is_empty())
                .unwrap_or(&whole)
                .to_owned();
            // The top heading repeats the title, and its anchor adds nothing to the path.
            let below_top = section.filter(|section| {
                section.level > 1 || section.range.len() * 2 < page.markdown.len()
            });
            Some(Part {
                anchor: below_top.map(|section| section.anchor.as_str()),
                in_heading: below_top.map(|_| find(heading)).unwrap_or_default(),
                in_text: find(&text),
                heading,
                text,
            })
        });
    parts.collect()
}

fn matches(text: &str, words: &[&Word], analyzer: &mut Analyzer) -> Vec<Match> {
    let initials: Vec<char> = words
        .iter()
        .flat_map(|word| &word.terms)
        .filter_map(|term| term.chars().next())
        .collect();
    let found = document_words(text).into_iter().filter_map(|at| {
        let written = &text[at.clone()];
        // Stemming is the slow part, and leaves a word's first letter alone.
        let first = written.chars().next()?;
        let initial = if first.is_ascii() {
            first.to_ascii_lowercase()
        } else {
            fold(written).chars().next()?
        };
        let terms: Vec<String> = initials
            .contains(&initial)
            .then(|| analyzer.terms(written))?
            .collect();
        Some((
            words
                .iter()
                .position(|word| word.terms.iter().any(|term| terms.contains(term)))?,
            at,
        ))
    });
    found.collect()
}

/// Whole words around the byte `focus`, from the start of its sentence if that is near.
fn passage(text: &str, focus: usize) -> String {
    let earliest = text[..focus]
        .char_indices()
        .rev()
        .nth(LEAD)
        .map_or(0, |(at, _)| at);
    let lead = &text[earliest..focus];
    let sentence = [". ", "! ", "? ", "。"]
        .iter()
        .filter_map(|end| Some(lead.rfind(end)? + end.len()))
        .max();
    let (start, opening) = match sentence {
        Some(offset) => (earliest + offset, ""),
        None if earliest == 0 => (0, ""),
        None => (earliest + lead.find(' ').map_or(0, |space| space + 1), "…"),
    };
    let rest = &text[start..];
    match rest.char_indices().nth(LENGTH) {
        None => format!("{opening}{rest}"),
        Some((end, _)) => {
            let last_space = rest[..end].rfind(' ').filter(|space| *space > end * 3 / 4);
            format!("{opening}{}…", &rest[..last_space.unwrap_or(end)])
        }
    }
}
