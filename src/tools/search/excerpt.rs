//! The text that a row quotes from its page.
//!
//! `web/src/static/search/excerpt.ts` does the same for a static build.

use super::focus::Focus;
use crate::index::analysis::{SENTENCE_ENDS, document_words};
use crate::index::entry::{PageText, Passage, passages};
use crate::tools::budget::shortened;

/// Five rows with excerpts of this many characters fit a default result.
const LENGTH: usize = 160;
/// Characters shown before the first matching word.
const LEAD: usize = 40;

pub(super) struct Excerpt<'a> {
    /// `None` when the page as a whole is the answer.
    pub(super) anchor: Option<&'a str>,
    pub(super) text: String,
}

pub(super) fn excerpt(page: &PageText, focus: Focus) -> Excerpt<'_> {
    let passages = passages(&page.markdown, &page.sections);
    if let Focus::Definition { section } = focus
        && let Some(passage) = passages.get(section)
    {
        return Excerpt {
            anchor: passage.anchor(),
            text: cut_to_length(&format!("{} {}", passage.heading(), passage.text())),
        };
    }
    if let Focus::Word { section, position } = focus
        && let Some(passage) = passages.get(section)
    {
        let text = passage.text();
        let words = document_words(&text);
        let start = words.get(position as usize).map_or(0, |word| word.start);
        return Excerpt {
            anchor: passage.anchor(),
            text: around(&text, start),
        };
    }
    let mut texts = passages.iter().map(Passage::text);
    let text = match texts.find(|text| !text.is_empty()) {
        Some(opening) => cut_to_length(&opening),
        None => shortened(page.description.as_deref().unwrap_or_default(), LENGTH),
    };
    Excerpt { anchor: None, text }
}

/// Whole words around the byte `focus`, from the start of its sentence if that is near.
fn around(text: &str, focus: usize) -> String {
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
