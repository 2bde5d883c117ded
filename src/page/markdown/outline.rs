//! Collecting a page's sections and the ids that lead to them.

use std::collections::{HashMap, HashSet};

use crate::page::Section;

/// The level of an outermost defined term, which is below every heading's.
pub(super) const TERM_LEVEL: u8 = 7;

const MAX_SLUG_WORDS: usize = 10;

#[derive(Default)]
pub(super) struct Outline<'a> {
    sections: Vec<Section>,
    /// The sections that have not ended, outermost first.
    open: Vec<usize>,
    /// Ids seen since the last text: they belong to whatever comes next.
    waiting: Vec<&'a str>,
    /// The last of those that can name a section.
    waiting_anchor: Option<&'a str>,
    /// Every id of the content so far.
    seen: HashSet<&'a str>,
}

impl<'a> Outline<'a> {
    /// As in a browser, only the first use of an id counts.
    pub(super) fn note_id(&mut self, id: &'a str, can_name_section: bool) {
        if !id.is_empty() && self.seen.insert(id) {
            self.waiting.push(id);
            if can_name_section {
                self.waiting_anchor = Some(id);
            }
        }
    }

    /// Text follows, so the waiting ids lead into the current section.
    pub(super) fn note_text(&mut self) {
        self.waiting_anchor = None;
        let ids = self.waiting.drain(..).map(str::to_owned);
        if let Some(&current) = self.open.last() {
            self.sections[current].aliases.extend(ids);
        }
    }

    /// Starts a section at byte `at`, under the first of `preferred` that is a waiting id.
    pub(super) fn start(
        &mut self,
        heading: String,
        level: u8,
        preferred: &[Option<&str>],
        at: usize,
    ) {
        let preferred = preferred
            .iter()
            .flatten()
            .find(|id| self.waiting.contains(id));
        let anchor = preferred
            .copied()
            .or(self.waiting_anchor)
            .unwrap_or_default()
            .to_owned();
        self.waiting.retain(|id| *id != anchor);
        self.open.push(self.sections.len());
        self.sections.push(Section {
            heading,
            level,
            anchor,
            aliases: Vec::new(),
            range: at..at,
        });
        self.note_text();
    }

    /// Ends the open sections of `level` and below at byte `at`.
    pub(super) fn end(&mut self, level: u8, at: usize) {
        while let Some(index) = self
            .open
            .pop_if(|index| self.sections[*index].level >= level)
        {
            self.sections[index].range.end = at;
        }
    }

    pub(super) fn finish(mut self, markdown: &str) -> Vec<Section> {
        self.note_text();
        self.end(0, markdown.len());
        for section in &mut self.sections {
            // Skip the gap before the heading, which was written after the section had started.
            let text = &markdown[section.range.clone()];
            section.range.start += text.len() - text.trim_start_matches('\n').len();
        }
        self.make_missing_anchors();
        self.sections
    }

    /// Gives each section that has no anchor the first of `slug`, `slug-2`, `slug-3`… that is free.
    fn make_missing_anchors(&mut self) {
        let mut made: HashSet<String> = HashSet::new();
        // Remember how far each slug has counted, so that many like headings take linear time.
        let mut counts: HashMap<String, usize> = HashMap::new();
        for section in &mut self.sections {
            if !section.anchor.is_empty() {
                continue;
            }
            let slug = slug(&section.heading);
            let count = counts.entry(slug.clone()).or_default();
            section.anchor = loop {
                *count += 1;
                let anchor = match *count {
                    1 => slug.clone(),
                    number => format!("{slug}-{number}"),
                };
                // An id of the page is taken, unless it leads into this very section.
                let is_own_id = *count == 1 && section.aliases.contains(&anchor);
                let is_free = is_own_id || !self.seen.contains(anchor.as_str());
                if is_free && made.insert(anchor.clone()) {
                    break anchor;
                }
            };
            section.aliases.retain(|alias| *alias != section.anchor);
        }
    }
}

fn slug(heading: &str) -> String {
    let lowercase = heading.to_lowercase();
    let words: Vec<&str> = lowercase
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(MAX_SLUG_WORDS)
        .collect();
    if words.is_empty() {
        "section".into()
    } else {
        words.join("-")
    }
}
