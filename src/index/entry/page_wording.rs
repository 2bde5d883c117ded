//! A page as a [wording](crate::index::wording), with a section for each of its passages.

use std::collections::HashSet;

use super::page::leads_elsewhere;
use super::passages::{Passage, passages};
use crate::index::analysis::{Analyzer, Marker, Synonyms, as_one_word};
use crate::index::wording::{self, BESIDE, GAP, IN_HEADING, IN_TITLE, LISTING, SECTION, TEXT};
use crate::page::Page;

struct Builder {
    analyzer: Analyzer,
    marker: Marker,
    wording: String,
    /// On a listing, the positions so far. Its words count once each: it repeats those of the
    /// pages that it leads to, and would rank above them.
    seen: Option<HashSet<String>>,
}

pub(super) fn wording(page: &Page, is_listing: bool, synonyms: Synonyms<'_>) -> String {
    let mut analyzer = Analyzer::new(page.language.as_deref());
    let mut builder = Builder {
        marker: synonyms.marker(&mut analyzer),
        analyzer,
        wording: String::with_capacity(page.markdown.len()),
        seen: is_listing.then(HashSet::new),
    };
    let title = builder.terms_of(&page.title);
    builder.add_twice(&title, IN_TITLE);
    for passage in passages(&page.markdown, &page.sections) {
        let name = defined_name(&passage);
        builder.add_mark(SECTION, name.and_then(wording::defining));
        let is_card = |section| leads_elsewhere(section, &page.markdown);
        if passage.section.is_some_and(is_card) {
            builder.add_text(passage.heading());
        } else {
            let terms = builder.terms_of(passage.heading());
            let terms = builder.with_name(terms, name.unwrap_or_default());
            builder.add_twice(&terms, IN_HEADING);
        }
        builder.add_mark(TEXT, None);
        builder.add_text(&passage.text());
    }
    // Give ruby readings a section after the passages, since no excerpt shows them.
    if !page.readings.is_empty() {
        builder.add_mark(SECTION, None);
        builder.add_mark(TEXT, None);
        builder.add_text(&page.readings);
    }
    builder.add_mark(SECTION, wording::titled(&page.title));
    if is_listing {
        builder.add_mark(LISTING, None);
    }
    builder.wording
}

/// Reference manuals anchor a definition at its name, such as `gzip.open`.
fn defined_name<'a>(passage: &Passage<'a>) -> Option<&'a str> {
    passage
        .anchor()
        .filter(|anchor| anchor.contains(['.', '_']))
}

impl Builder {
    fn terms_of(&mut self, text: &str) -> String {
        self.marker.mark(self.analyzer.wording_of(text))
    }

    /// Puts the name that a section defines beside the first word of its heading, which may show
    /// only `open` for `gzip.open`.
    fn with_name(&mut self, mut heading: String, name: &str) -> String {
        if let Some(whole) = as_one_word(name)
            && let Some(end) = heading.find(' ')
        {
            let term = self.analyzer.term(&whole);
            if wording::terms(&heading).all(|(_, own)| own != term) {
                heading.insert_str(end, &format!("{BESIDE}{term}"));
            }
        }
        heading
    }

    fn add_mark(&mut self, mark: &str, name: Option<String>) {
        self.wording.push_str(mark);
        if let Some(name) = name {
            self.wording.push(BESIDE);
            self.wording.push_str(&name);
        }
        self.wording.push(' ');
    }

    /// Adds each term a second time, after `mark`.
    fn add_twice(&mut self, terms: &str, mark: char) {
        for position in terms.split_ascii_whitespace() {
            self.wording.push_str(position);
            for term in position.split(BESIDE) {
                self.wording.push(BESIDE);
                self.wording.push(mark);
                self.wording.push_str(term);
            }
            self.wording.push(' ');
        }
    }

    fn add_text(&mut self, text: &str) {
        let terms = self.terms_of(text);
        let Some(seen) = &mut self.seen else {
            self.wording.push_str(&terms);
            return;
        };
        for position in terms.split_ascii_whitespace() {
            let is_new = seen.insert(position.into());
            self.wording.push_str(if is_new { position } else { GAP });
            self.wording.push(' ');
        }
    }
}
