//! Writing Markdown. Gaps, list markers and inline marks wait for text, so that none stays empty.

use std::borrow::Cow;
use std::rc::Rc;

use super::escape;
use crate::page::tree::is_invisible;

/// Lists and quotes are indented no further than this, which bounds the size of the output.
const MAX_INDENTS: usize = 12;
/// [`Writer::last_word`] gives this many bytes at most, which is enough for a price.
const MAX_LAST_WORD_BYTES: usize = 16;
/// A word that starts this far into a line cannot open a block: a list's number has 9 digits at
/// most.
const MAX_BLOCK_MARKER_BYTES: usize = 10;

pub(super) const BULLET: &str = "- ";
pub(super) const QUOTE: &str = "> ";

/// What separates two texts. Where several gaps meet, the widest counts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    #[default]
    None,
    /// A space, if two words would otherwise run together.
    Seam,
    Space,
    Line,
    Block,
}

/// The inline marks on a run of text.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Style {
    pub(super) strong: bool,
    pub(super) emphasis: bool,
    pub(super) struck: bool,
    pub(super) link: Option<Rc<str>>,
    pub(super) code: bool,
}

#[derive(PartialEq)]
enum Mark {
    /// The same characters before and after, as in `**strong**`.
    Pair(&'static str),
    Link(Rc<str>),
    Code,
}

impl Style {
    /// Outermost first.
    fn marks(&self) -> Vec<Mark> {
        let mut marks = Vec::new();
        if self.strong {
            marks.push(Mark::Pair("**"));
        }
        if self.emphasis {
            marks.push(Mark::Pair("*"));
        }
        if self.struck {
            marks.push(Mark::Pair("~~"));
        }
        if let Some(target) = &self.link {
            marks.push(Mark::Link(Rc::clone(target)));
        }
        if self.code {
            marks.push(Mark::Code);
        }
        marks
    }
}

/// A list item or a quote.
struct Indent {
    marker: String,
    /// Whether its first line, which has the marker, has been written.
    is_started: bool,
}

impl Indent {
    /// Writes what starts each of its lines after the first.
    fn write_continuation(&self, out: &mut String) {
        if self.marker == QUOTE {
            out.push_str(QUOTE);
        } else {
            out.extend(std::iter::repeat_n(' ', self.marker.len()));
        }
    }
}

#[derive(Default)]
pub(super) struct Writer {
    out: String,
    pub(super) style: Style,
    /// Inside a heading, a term or a table cell, where every gap is a space.
    pub(super) one_line: bool,
    pub(super) in_table: bool,
    /// What goes between the last text and the next.
    gap: Gap,
    indents: Vec<Indent>,
    /// Markup that goes before the next text.
    lead: String,
    /// With the place where each one's text starts.
    open_marks: Vec<(Mark, usize)>,
    /// Where the text of the current line starts.
    line_text: usize,
    max_bytes: usize,
    /// What is left for the targets of links and images. They are counted apart because a page
    /// need not spell them out: one `<base>` or one link round many lines is enough.
    address_room: usize,
}

impl Writer {
    pub(super) fn within(max_bytes: usize, address_room: usize) -> Self {
        Self {
            max_bytes,
            address_room,
            ..Self::default()
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.out.len() > self.max_bytes
    }

    pub(super) fn takes_addresses(&self) -> bool {
        self.address_room > 0
    }

    fn write_target(&mut self, target: &str) {
        self.address_room = self.address_room.saturating_sub(target.len());
        self.out.extend(["](", target, ")"]);
    }

    pub(super) fn finish(mut self) -> String {
        self.close_marks(0);
        self.out
    }

    pub(super) fn len(&self) -> usize {
        self.out.len()
    }

    pub(super) fn ends_with(&self, c: char) -> bool {
        self.out.ends_with(c)
    }

    /// The end of the word that the next text would join.
    pub(super) fn last_word(&self) -> &str {
        if self.gap != Gap::None {
            return "";
        }
        let start = self.out.len().saturating_sub(MAX_LAST_WORD_BYTES);
        let recent = &self.out[self.out.floor_char_boundary(start)..];
        recent
            .rsplit(char::is_whitespace)
            .next()
            .unwrap_or_default()
    }

    pub(super) fn is_mid_line(&self) -> bool {
        self.gap < Gap::Line && !self.out.is_empty()
    }

    pub(super) fn gap(&mut self, gap: Gap) {
        let gap = if self.one_line {
            gap.min(Gap::Space)
        } else {
            gap
        };
        if gap >= Gap::Line {
            self.close_marks(0);
        }
        self.gap = self.gap.max(gap);
    }

    /// `<br>`. Outside lists and quotes, two in a row end a paragraph.
    pub(super) fn line_break(&mut self) {
        if self.gap == Gap::Line && self.indents.is_empty() {
            self.gap(Gap::Block);
        } else {
            self.gap(Gap::Line);
        }
    }

    /// Keeps the items of a list apart where they share a line.
    pub(super) fn separate_list_items(&mut self) {
        if self.lead.is_empty() && !self.out.ends_with(' ') {
            self.close_marks(0);
            self.lead = ", ".into();
        }
    }

    pub(super) fn set_lead(&mut self, lead: String) {
        self.lead = lead;
    }

    pub(super) fn indent(&mut self, marker: String) {
        self.indents.push(Indent {
            marker,
            is_started: false,
        });
    }

    pub(super) fn outdent(&mut self) {
        self.indents.pop();
    }

    pub(super) fn text(&mut self, text: &str) {
        let text = visible(text);
        for (position, word) in text.split(char::is_whitespace).enumerate() {
            if position > 0 {
                self.space();
            }
            if !word.is_empty() {
                self.word(word);
            }
        }
    }

    fn space(&mut self) {
        // Close code that has ended now, so that the space falls outside its backticks.
        if !self.style.code && matches!(self.open_marks.last(), Some((Mark::Code, _))) {
            self.close_marks(self.open_marks.len() - 1);
        }
        self.gap(Gap::Space);
    }

    fn word(&mut self, word: &str) {
        self.prepare(word);
        if self.style.code && self.in_table {
            // A bar ends a cell even in code.
            self.out.push_str(&word.replace('|', "\\|"));
        } else if self.style.code || word.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            self.out.push_str(word);
        } else {
            self.escaped_word(word);
        }
    }

    fn escaped_word(&mut self, word: &str) {
        let start = self.out.len();
        if self.could_close_heading(word) {
            self.out.push('\\');
        }
        let is_in_link = self.style.link.is_some();
        escape::push_word(&mut self.out, word, is_in_link, self.in_table);
        // Check the whole line so far, since its first word may have come in pieces.
        if start - self.line_text < MAX_BLOCK_MARKER_BYTES
            && !self.in_table
            && self.open_marks.is_empty()
            && let Some(at) = escape::line_start(&self.out[self.line_text..])
        {
            self.out.insert(self.line_text + at, '\\');
        }
    }

    /// Markdown drops a word of `#`s from the end of a heading.
    fn could_close_heading(&self, word: &str) -> bool {
        self.one_line
            && !self.in_table
            && self.out.ends_with(' ')
            && word.bytes().all(|byte| byte == b'#')
    }

    pub(super) fn image(&mut self, alt: &str, target: &str) {
        // Write the image outside any backticks, where its markup would show as text.
        let is_in_code = self.style.code;
        self.style.code = false;
        self.prepare("!");
        self.style.code = is_in_code;
        self.out.push_str("![");
        for (position, word) in alt.split(' ').enumerate() {
            if position > 0 {
                self.out.push(' ');
            }
            escape::push_word(&mut self.out, word, true, self.in_table);
        }
        self.write_target(target);
    }

    /// `formula` has its dollars, and nothing else that Markdown would take for markup.
    pub(super) fn formula(&mut self, formula: &str) {
        let outer = self.style.clone();
        self.style.code = false;
        // Write it outside a link that its brackets could end.
        if formula.contains(['[', ']']) {
            self.style.link = None;
        }
        // Keep it apart from a dollar or a backslash, which would change its first delimiter.
        if self.out.ends_with(['$', '\\']) {
            self.gap(Gap::Space);
        }
        self.prepare(formula);
        self.out.push_str(formula);
        self.style = outer;
    }

    /// Writes markup as it is, outside all inline marks.
    pub(super) fn markup(&mut self, markup: &str) {
        self.close_marks(0);
        self.lead.clear();
        self.write_gap("");
        self.out.push_str(markup);
    }

    pub(super) fn code_block(&mut self, code: &str, language: &str) {
        let fence = escape::fence(code, 3);
        let code = visible(code);
        self.gap(Gap::Block);
        self.markup(&format!("{fence}{language}"));
        for line in code.split(['\n', '\r']).chain([fence.as_str()]) {
            if self.is_full() {
                return;
            }
            self.gap(Gap::Line);
            self.markup(line.trim_end());
        }
        self.gap(Gap::Block);
    }

    /// Writes what must come before `next`: closing marks, the gap, markers and opening marks.
    fn prepare(&mut self, next: &str) {
        if !self.takes_addresses() {
            self.style.link = None;
        }
        let marks = self.style.marks();
        let pairs = self.open_marks.iter().zip(&marks);
        let unchanged = pairs
            .take_while(|((open, _), wanted)| open == *wanted)
            .count();

        let starts_word = next.starts_with(char::is_alphanumeric);
        if self.gap == Gap::Seam && starts_word && self.out.ends_with(char::is_alphanumeric) {
            self.gap = Gap::Space;
        }
        let word_goes_on = self.gap < Gap::Space && starts_word;
        self.close_marks_before(unchanged, word_goes_on);
        self.write_gap(next);
        for mark in marks.into_iter().skip(unchanged) {
            self.open_mark(mark);
        }
    }

    /// Only a link is written now. The other marks depend on their text, and are inserted when they
    /// close.
    fn open_mark(&mut self, mark: Mark) {
        if matches!(mark, Mark::Link(_)) {
            // Escape a `!` before the link, which would make it an image.
            if self.out.ends_with('!') {
                self.out.insert(self.out.len() - 1, '\\');
            }
            self.out.push('[');
        }
        self.open_marks.push((mark, self.out.len()));
    }

    fn write_gap(&mut self, next: &str) {
        let gap = std::mem::take(&mut self.gap);
        if self.out.is_empty() || gap >= Gap::Line {
            self.start_line(gap);
        } else if gap == Gap::Space
            && self.lead.is_empty()
            && !next.is_empty()
            && !self.out.ends_with(' ')
        {
            self.out.push(' ');
        }
        self.out.push_str(&self.lead);
        // A block can open after a bullet as it can at the start of a line.
        if self.lead == BULLET {
            self.line_text = self.out.len();
        }
        self.lead.clear();
    }

    fn start_line(&mut self, gap: Gap) {
        if !self.out.is_empty() {
            self.end_line(gap);
        }
        for indent in self.indents.iter_mut().take(MAX_INDENTS) {
            if indent.is_started {
                indent.write_continuation(&mut self.out);
            } else {
                self.out.push_str(&indent.marker);
                indent.is_started = true;
            }
        }
        self.line_text = self.out.len();
    }

    fn end_line(&mut self, gap: Gap) {
        if gap == Gap::Block {
            self.out.push('\n');
            for indent in self.indents.iter().take(MAX_INDENTS) {
                if indent.is_started {
                    indent.write_continuation(&mut self.out);
                }
            }
        }
        self.out.truncate(self.out.trim_end_matches(' ').len());
        self.out.push('\n');
    }

    /// Closes all but the outermost `keep` marks.
    fn close_marks(&mut self, keep: usize) {
        self.close_marks_before(keep, false);
    }

    /// The same, where `word_goes_on` says whether a letter or digit follows directly.
    fn close_marks_before(&mut self, keep: usize, word_goes_on: bool) {
        while self.open_marks.len() > keep
            && let Some((mark, start)) = self.open_marks.pop()
        {
            match mark {
                Mark::Pair(pair) => {
                    let (before, text) = self.out.split_at(start);
                    if escape::can_emphasise(before, text, word_goes_on) {
                        self.out.insert_str(start, pair);
                        self.out.push_str(pair);
                    }
                }
                Mark::Link(target) => self.write_target(&target),
                Mark::Code => {
                    let code = self.out.split_off(start);
                    let fence = escape::fence(&code, 1);
                    // Pad code that has backticks, so that none of them joins the fence.
                    let padding = if fence.len() > 1 { " " } else { "" };
                    self.out.extend([&fence, padding, &code, padding, &fence]);
                }
            }
        }
    }
}

fn visible(text: &str) -> Cow<'_, str> {
    if text.contains(is_invisible) {
        text.replace(is_invisible, "").into()
    } else {
        text.into()
    }
}
