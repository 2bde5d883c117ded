//! A page as the texts that are embedded. No I/O.

use crate::index::analysis::SENTENCE_ENDS;
use crate::index::entry::{PageRecord, is_listing, passages};
use crate::index::vectors::Spot;
use crate::page::plain_text;

/// Raise this when a page gives other texts, so that stored pages are divided again.
pub(super) const REVISION: u32 = 1;

/// With its title and heading, a piece of this size is about the 256 tokens of a small model.
const PIECE_BYTES: usize = 800;
/// The rest of a longer section is found by its words: it is mostly a table or a listing of code.
const MOST_PIECES_OF_A_SECTION: usize = 4;
pub(super) const MOST_CHUNKS_OF_A_PAGE: usize = 1000;
const LONGEST_LABEL_BYTES: usize = 120;
const MOST_HEADINGS_OF_A_LABEL: usize = 2;

pub(super) struct ChunkText {
    pub(super) spot: Spot,
    pub(super) text: String,
}

/// Each section's own text, under the page's title and its heading. `prefix` goes before each.
pub(super) fn of(record: &PageRecord, prefix: &str) -> Vec<ChunkText> {
    let page = &record.page;
    let title = opening(&page.title, LONGEST_LABEL_BYTES);
    let chunk = |anchor: Option<&str>, start: usize, text: String| ChunkText {
        spot: Spot {
            path: record.path.clone(),
            anchor: anchor.map(Into::into),
            start,
        },
        text: format!("{prefix}{}", text.trim()),
    };
    let mut chunks = Vec::new();
    let mut headings = Vec::new();
    for passage in passages(&page.markdown, &page.sections) {
        let heading = passage.heading();
        let text = passage.text();
        if !page.title.contains(heading) {
            headings.push(opening(heading, LONGEST_LABEL_BYTES));
        }
        // Let a heading with no text of its own go with the next section.
        if text == heading {
            continue;
        }
        let nearest = headings.len().saturating_sub(MOST_HEADINGS_OF_A_LABEL);
        let label = [&[title], &headings[nearest..]].concat().join(": ");
        headings.clear();
        let anchor = passage.section.map(|section| section.anchor.as_str());
        for (start, piece) in pieces(&text) {
            chunks.push(chunk(anchor, start, format!("{label}\n{piece}")));
        }
    }
    // Take only the opening of a listing: the rest repeats the pages that it leads to.
    let most = if is_listing(page, &plain_text(&page.markdown)) {
        1
    } else {
        MOST_CHUNKS_OF_A_PAGE
    };
    chunks.truncate(most);
    if chunks.is_empty() && !title.trim().is_empty() {
        chunks.push(chunk(None, 0, title.to_owned()));
    }
    chunks
}

/// Pieces of about equal length, so that none is a scrap, each with the byte at which it starts.
fn pieces(text: &str) -> Vec<(usize, &str)> {
    let mut pieces = Vec::new();
    let mut rest = text;
    while !rest.is_empty() && pieces.len() < MOST_PIECES_OF_A_SECTION {
        let still_to_make = rest.len().div_ceil(PIECE_BYTES);
        let even_share = rest.len().div_ceil(still_to_make);
        // Leave room for the piece to end with its sentence.
        let piece = opening(rest, PIECE_BYTES.min(even_share + even_share / 4));
        pieces.push((text.len() - rest.len(), piece.trim_end()));
        rest = rest[piece.len()..].trim_start();
    }
    pieces
}

/// At most so many `bytes`. It ends with a sentence, or else a word, if that keeps half of them.
pub(super) fn opening(text: &str, bytes: usize) -> &str {
    if text.len() <= bytes {
        return text;
    }
    let longest = &text[..text.floor_char_boundary(bytes)];
    let keeps_half = |end: &usize| *end > bytes / 2;
    let sentence_ends = SENTENCE_ENDS
        .iter()
        .filter_map(|end| Some(longest.rfind(end)? + end.len()));
    let sentence_end = sentence_ends.max().filter(keeps_half);
    let word_end = longest.rfind(' ').filter(keeps_half);
    &longest[..sentence_end.or(word_end).unwrap_or(longest.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_is_divided_between_sentences_with_no_scrap() {
        let text = "The kiln is fired twice a week. ".repeat(26);
        let pieces = pieces(text.trim_end());
        assert_eq!(pieces.len(), 2);
        for (start, piece) in pieces {
            assert!(text[start..].starts_with(piece));
            assert!(piece.starts_with("The") && piece.ends_with("week."));
            assert!(piece.len() > PIECE_BYTES / 4);
        }
    }

    #[test]
    fn a_text_without_spaces_is_divided_between_characters() {
        let text = "窯".repeat(5000);
        let pieces = pieces(&text);
        assert_eq!(pieces.len(), MOST_PIECES_OF_A_SECTION);
        assert!(pieces.iter().all(|(_, piece)| piece.len() <= PIECE_BYTES));
    }
}
