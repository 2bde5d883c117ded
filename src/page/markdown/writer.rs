//! Writing Markdown. Gaps, list markers and inline marks wait for text, so that none is left empty.

use std::borrow::Cow;
use std::rc::Rc;

use super::escape;
use crate::page::tree::is_invisible;

/// Lists and quotes are indented no further than this, which bounds the size of the output.
const MAX_INDENTS: usize = 12;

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
    Pair(&'static str),
    Link(Rc<str>),
    Code,
}

impl Style {
    fn marks(&self) -> impl Iterator<Item = Mark> {
        let pairs = [
            (self.strong, "**"),
            (self.emphasis, "*"),
            (self.struck, "~~"),
        ];
        let pairs = pairs
            .into_iter()
            .filter(|(on, _)| *on)
            .map(|(_, mark)| Mark::Pair(mark));
        pairs
            .chain(self.link.clone().map(Mark::Link))
            .chain(self.code.then_some(Mark::Code))
    }
}

/// A list item or a quote.
struct Indent {
    marker: String,
    is_started: bool,
}

#[derive(Default)]
pub(super) struct Writer {
    out: String,
    pub(super) style: Style,
    /// Inside a heading, a term or a table cell, where every gap is a space.
    pub(super) one_line: bool,
    pub(super) in_table: bool,
    gap: Gap,
    indents: Vec<Indent>,
    /// Markup that goes before the next text.
    lead: String,
    /// With the place where each one's text starts.
    open_marks: Vec<(Mark, usize)>,
    /// Where the text of the current line starts.
    line_text: usize,
}

impl Writer {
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
        let recent = &self.out[self
            .out
            .floor_char_boundary(self.out.len().saturating_sub(16))..];
        recent
            .rsplit(char::is_whitespace)
            .next()
            .filter(|_| self.gap == Gap::None)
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

    /// `<br>`: two in a row end a paragraph.
    pub(super) fn line_break(&mut self) {
        self.gap(if self.gap == Gap::Line && self.indents.is_empty() {
            Gap::Block
        } else {
            Gap::Line
        });
    }

    /// Keeps the items of a list apart where they share a line.
    pub(super) fn separate_items(&mut self) {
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
        if !self.style.code && matches!(self.open_marks.last(), Some((Mark::Code, _))) {
            self.close_marks(self.open_marks.len() - 1);
        }
        self.gap(Gap::Space);
    }

    fn word(&mut self, word: &str) {
        self.prepare(word);
        if self.style.code {
            self.out.push_str(&if self.in_table {
                word.replace('|', "\\|").into()
            } else {
                Cow::from(word)
            });
            return;
        }
        let start = self.out.len();
        if word.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return self.out.push_str(word);
        }
        // At the end of a heading, these would be read as closing it.
        if self.one_line
            && !self.in_table
            && self.out.ends_with(' ')
            && word.bytes().all(|byte| byte == b'#')
        {
            self.out.push('\\');
        }
        escape::push_word(
            &mut self.out,
            word,
            self.style.link.is_some(),
            self.in_table,
        );
        // The line's first word may have come in pieces.
        if start - self.line_text < 10
            && !self.in_table
            && self.open_marks.is_empty()
            && let Some(at) = escape::line_start(&self.out[self.line_text..])
        {
            self.out.insert(self.line_text + at, '\\');
        }
    }

    pub(super) fn image(&mut self, alt: &str, target: &str) {
        let code = std::mem::take(&mut self.style.code);
        self.prepare("!");
        self.style.code = code;
        self.out.push_str("![");
        for (position, word) in alt.split(' ').enumerate() {
            self.out.push_str(if position > 0 { " " } else { "" });
            escape::push_word(&mut self.out, word, true, self.in_table);
        }
        self.out.extend(["](", target, ")"]);
    }

    /// Writes markup as it is, outside all inline marks.
    pub(super) fn markup(&mut self, markup: &str) {
        self.close_marks(0);
        self.lead.clear();
        self.write_gap("");
        self.out.push_str(markup);
    }

    pub(super) fn code_block(&mut self, code: &str, language: &str) {
        let (code, fence) = (visible(code), escape::fence(code, 3));
        self.gap(Gap::Block);
        self.markup(&format!("{fence}{language}"));
        for line in code.split(['\n', '\r']).chain([fence.as_str()]) {
            self.gap(Gap::Line);
            self.markup(line.trim_end());
        }
        self.gap(Gap::Block);
    }

    /// Writes all that must come before `next`: closing marks, the gap, markers and opening marks.
    fn prepare(&mut self, next: &str) {
        let unchanged = self
            .open_marks
            .iter()
            .zip(self.style.marks())
            .take_while(|((open, _), wanted)| open == wanted)
            .count();
        if self.gap == Gap::Seam
            && self.out.ends_with(char::is_alphanumeric)
            && next.starts_with(char::is_alphanumeric)
        {
            self.gap = Gap::Space;
        }
        self.close_marks_before(
            unchanged,
            self.gap < Gap::Space && next.starts_with(char::is_alphanumeric),
        );
        self.write_gap(next);
        for mark in self.style.marks().skip(unchanged) {
            match mark {
                Mark::Link(_) if self.out.ends_with('!') => {
                    self.out.pop();
                    self.out.push_str("\\![");
                }
                Mark::Link(_) => self.out.push('['),
                Mark::Pair(_) | Mark::Code => {}
            }
            self.open_marks.push((mark, self.out.len()));
        }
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
        if std::mem::take(&mut self.lead) == "- " {
            self.line_text = self.out.len();
        }
    }

    fn start_line(&mut self, gap: Gap) {
        let indents = self.indents.len().min(MAX_INDENTS);
        let indents = &mut self.indents[..indents];
        let continue_in = |out: &mut String, indent: &Indent| match indent.marker.as_str() {
            "> " => out.push_str("> "),
            marker => out.extend(std::iter::repeat_n(' ', marker.len())),
        };
        if !self.out.is_empty() {
            if gap == Gap::Block {
                self.out.push('\n');
                indents
                    .iter()
                    .filter(|indent| indent.is_started)
                    .for_each(|indent| continue_in(&mut self.out, indent));
            }
            self.out.truncate(self.out.trim_end_matches(' ').len());
            self.out.push('\n');
        }
        for indent in indents {
            if std::mem::replace(&mut indent.is_started, true) {
                continue_in(&mut self.out, indent);
            } else {
                self.out.push_str(&indent.marker);
            }
        }
        self.line_text = self.out.len();
    }

    fn close_marks(&mut self, keep: usize) {
        self.close_marks_before(keep, false);
    }

    fn close_marks_before(&mut self, keep: usize, word_goes_on: bool) {
        while self.open_marks.len() > keep {
            match self.open_marks.pop() {
                Some((Mark::Pair(pair), start))
                    if escape::can_emphasise(
                        &self.out[..start],
                        &self.out[start..],
                        word_goes_on,
                    ) =>
                {
                    self.out.insert_str(start, pair);
                    self.out.push_str(pair);
                }
                Some((Mark::Link(target), _)) => self.out.extend(["](", &target, ")"]),
                Some((Mark::Code, start)) => {
                    let code = self.out.split_off(start);
                    let fence = escape::fence(&code, 1);
                    let padding = if fence.len() > 1 { " " } else { "" };
                    self.out.extend([&fence, padding, &code, padding, &fence]);
                }
                Some((Mark::Pair(_), _)) | None => {}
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
