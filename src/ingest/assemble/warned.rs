//! The warnings of all pages, each once: a fault in a template would crowd out all others.

use foldhash::HashMap;

use crate::address::SitePath;

#[derive(Default)]
pub(super) struct Warned<'a> {
    /// In the order in which they first came.
    warnings: Vec<Warning<'a>>,
    positions: HashMap<&'a str, usize>,
}

struct Warning<'a> {
    text: &'a str,
    first_page: &'a SitePath,
    more_pages: usize,
}

impl<'a> Warned<'a> {
    pub(super) fn add(&mut self, page: &'a SitePath, text: &'a str) {
        if let Some(&position) = self.positions.get(text) {
            self.warnings[position].more_pages += 1;
            return;
        }
        self.positions.insert(text, self.warnings.len());
        self.warnings.push(Warning {
            text,
            first_page: page,
            more_pages: 0,
        });
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = String> {
        self.warnings.iter().map(|warning| {
            let Warning {
                text, first_page, ..
            } = warning;
            match warning.more_pages {
                0 => format!("{first_page}: {text}"),
                1 => format!("{first_page} and 1 more page: {text}"),
                more => format!("{first_page} and {more} more pages: {text}"),
            }
        })
    }
}
