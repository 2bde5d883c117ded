//! A page divided at its headings. Search scores these parts, and quotes from one.

use std::ops::Range;

use crate::page::{Section, plain_text};

/// A section without its subsections, or the text before the first heading.
pub(crate) struct Passage<'a> {
    pub(crate) section: Option<&'a Section>,
    markdown: &'a str,
    /// The section is of the first level, and spans at least half of the page.
    is_top: bool,
}

pub(crate) fn passages<'a>(markdown: &'a str, sections: &'a [Section]) -> Vec<Passage<'a>> {
    let mut passages = Vec::new();
    for (section, bytes) in own_ranges(markdown, sections) {
        let own = markdown.get(bytes).unwrap_or_default();
        if own.is_empty() {
            continue;
        }
        let is_top =
            |section: &Section| section.level <= 1 && section.range.len() * 2 >= markdown.len();
        passages.push(Passage {
            section,
            markdown: own,
            is_top: section.is_some_and(is_top),
        });
    }
    passages
}

/// Divides the Markdown at every heading. The first range belongs to no section.
fn own_ranges<'a>(
    markdown: &str,
    sections: &'a [Section],
) -> Vec<(Option<&'a Section>, Range<usize>)> {
    let mut ranges = Vec::new();
    let mut current = None;
    let mut start = 0;
    for next in sections {
        ranges.push((current, start..next.range.start));
        current = Some(next);
        start = next.range.start;
    }
    ranges.push((current, start..markdown.len()));
    ranges
}

impl<'a> Passage<'a> {
    pub(crate) fn heading(&self) -> &'a str {
        self.section.map_or("", |section| &section.heading)
    }

    /// The top section has none: its anchor adds nothing to the page's path.
    pub(crate) fn anchor(&self) -> Option<&'a str> {
        if self.is_top {
            return None;
        }
        Some(&self.section?.anchor)
    }

    /// Plain text on one line. It keeps the heading only if there is nothing else.
    pub(crate) fn text(&self) -> String {
        let plain = plain_text(self.markdown);
        let whole = plain.split_whitespace().collect::<Vec<_>>().join(" ");
        match whole.strip_prefix(self.heading()).map(str::trim_start) {
            Some(rest) if !rest.is_empty() => rest.to_owned(),
            _ => whole,
        }
    }
}
