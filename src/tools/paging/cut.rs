//! Where Markdown is cut into parts.
//!
//! `web/src/markdown/paging.ts` cuts a page in the tab by the same rules. Both are tested against
//! `tests/cases/paging.json`.

use crate::tools::budget::characters;

pub(super) const PART_CHARACTERS: usize = 6000;
const SHORTEST_FENCE: usize = 3;

/// The byte at which the part from `start` ends, and the next begins.
pub(super) fn part_end(text: &str, start: usize) -> usize {
    let rest = &text[start..];
    let Some(fitting) = fitting_start(rest) else {
        return text.len();
    };
    let mut code = CodeTracker::default();
    for line in text[..start].lines() {
        code.read(line);
    }
    let length = part_length(rest, fitting, code);
    // Pass over empty lines, so that no part begins with one.
    let following = rest[length..].trim_start_matches('\n');
    text.len() - following.len()
}

/// Cuts between blocks if possible, else between lines, else between words. `fitting` is the start
/// of `rest`.
fn part_length(rest: &str, fitting: &str, code: CodeTracker) -> usize {
    let breaks = last_breaks(fitting, code);
    let fills_half = |end: usize| characters(&rest[..end]) > PART_CHARACTERS / 2;
    // End a part early only to keep the next block whole. One that must be cut anyway may as well
    // start in this part.
    if let Some(end) = breaks.block
        && (fills_half(end) || first_block_fits(&rest[end..]))
    {
        return end;
    }
    if let Some(end) = breaks.line
        && fills_half(end)
    {
        return end;
    }
    if let Some(space) = fitting.rfind(' ')
        && fills_half(space + 1)
    {
        return space + 1;
    }
    fitting.len()
}

/// As much of `text` as a part can hold, or `None` if it can hold all.
fn fitting_start(text: &str) -> Option<&str> {
    let mut used = 0;
    for (at, character) in text.char_indices() {
        used += character.len_utf16();
        if used > PART_CHARACTERS {
            return Some(&text[..at]);
        }
    }
    None
}

fn first_block_fits(text: &str) -> bool {
    let block = text.split("\n\n").next().unwrap_or_default();
    characters(block) < PART_CHARACTERS
}

/// The last bytes at which a block and a line end.
#[derive(Default)]
struct Breaks {
    block: Option<usize>,
    line: Option<usize>,
}

/// Counts no break after a heading, which stays with its text, and no block's end within code.
fn last_breaks(text: &str, mut code: CodeTracker) -> Breaks {
    let mut breaks = Breaks::default();
    let mut position = 0;
    let mut is_after_heading = false;
    for line in text
        .split_inclusive('\n')
        .filter(|line| line.ends_with('\n'))
    {
        position += line.len();
        code.read(line);
        let is_blank = line.trim().is_empty();
        if !is_blank {
            is_after_heading = line.starts_with('#') && !code.is_open();
        }
        if is_after_heading {
            continue;
        }
        breaks.line = Some(position);
        if is_blank && !code.is_open() {
            breaks.block = Some(position);
        }
    }
    breaks
}

/// Follows, line by line, whether the text is in a fenced block of code.
#[derive(Default)]
struct CodeTracker {
    /// The length of the fence that opened the block.
    open_fence: Option<usize>,
}

impl CodeTracker {
    fn is_open(&self) -> bool {
        self.open_fence.is_some()
    }

    fn read(&mut self, line: &str) {
        let Some(length) = fence_length(line) else {
            return;
        };
        match self.open_fence {
            None => self.open_fence = Some(length),
            Some(opening) if length >= opening => self.open_fence = None,
            // A shorter fence is part of the code.
            Some(_) => {}
        }
    }
}

/// A fence may be indented, or open a list item. Later backticks make it inline code.
fn fence_length(line: &str) -> Option<usize> {
    let is_list_marker = |c: char| matches!(c, ' ' | '-' | '.' | '0'..='9');
    let from_fence = line.trim_start_matches(is_list_marker);
    let after_fence = from_fence.trim_start_matches('`');
    let length = from_fence.len() - after_fence.len();
    if length < SHORTEST_FENCE || after_fence.contains('`') {
        return None;
    }
    Some(length)
}
