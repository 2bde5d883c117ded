//! Formulas, as TeX between dollars.
//!
//! TeX cannot be escaped with backslashes, which would change it. What Markdown would take for
//! markup is spelled in another way that means the same in TeX.

use super::writer::Gap;
use super::{Converter, escape};
use crate::page::constructs::tex::{self, Piece};
use crate::page::tree::one_line;

impl Converter<'_> {
    pub(super) fn formula(&mut self, tex: &str, is_displayed: bool) {
        let tex = respell(tex, self.writer.in_table);
        if tex.is_empty() {
            return;
        }
        self.outline.note_text();
        if is_displayed && !self.writer.one_line {
            self.writer.gap(Gap::Block);
            self.writer.formula(&format!("$${tex}$$"));
            self.writer.gap(Gap::Block);
        } else {
            self.writer.formula(&format!("${tex}$"));
        }
    }

    /// Writes a text node, with the formulas that a script would typeset in it.
    pub(super) fn text_with_formulas(&mut self, index: usize) {
        let node = &self.tree[index];
        let text = node.text();
        if self.writer.style.code || !text.contains(['\\', '$']) {
            return self.writer.text(text);
        }
        let is_in_math = tex::is_named_for_math(&self.tree[node.parent]);
        if is_in_math && let Some((tex, is_displayed)) = tex::undelimited(text) {
            return self.formula(tex, is_displayed);
        }
        let has_typesetter = || self.tree.nodes().any(tex::is_typesetter);
        if !is_in_math && !*self.has_typesetter.get_or_init(has_typesetter) {
            return self.writer.text(text);
        }
        let takes_single_dollars = *self
            .takes_single_dollars
            .get_or_init(|| tex::takes_single_dollars(self.tree));
        for piece in tex::split(text, takes_single_dollars) {
            match piece {
                Piece::Text(text) => self.writer.text(text),
                Piece::Formula { tex, is_displayed } => self.formula(tex, is_displayed),
            }
        }
    }
}

/// On one line, and with nothing that ends the formula or the cell, or starts a link, code or HTML.
fn respell(tex: &str, in_table: bool) -> String {
    let tex = one_line(&without_comments(tex));
    let mut out = String::with_capacity(tex.len());
    let mut is_escaped = false;
    // How many braces are open since the start of a name or of words.
    let mut depth_in_words = 0usize;
    for (at, c) in tex.char_indices() {
        let rest = &tex[at..];
        let is_spaced = out.ends_with(' ') && rest[c.len_utf8()..].starts_with(' ');
        match c {
            '|' if in_table && is_escaped => out.push_str("Vert "),
            '|' if in_table => out.push_str("\\vert "),
            '(' | ':' if out.ends_with(']') => out.extend([' ', c]),
            _ if is_escaped => out.push(c),
            '$' | '%' => out.extend(['\\', c]),
            '`' => out.push('‘'),
            '~' => out.push_str("\\ "),
            '{' if depth_in_words > 0 || takes_words(&tex[..at]) => {
                depth_in_words += 1;
                out.push(c);
            }
            '}' => {
                depth_in_words = depth_in_words.saturating_sub(1);
                out.push(c);
            }
            // Respell only an operator: two of them would be read as emphasis, and be lost.
            '*' if !is_spaced && depth_in_words == 0 && !is_star_of_command(&tex[..at], rest) => {
                out.push_str("\\ast ");
            }
            '<' if escape::could_open_tag(rest) => out.push_str(" < "),
            '&' if escape::is_entity(rest) => out.push_str("& "),
            _ => out.push(c),
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    // Drop the backslashes at the end: one would escape the closing dollar, and they add nothing.
    one_line(out.trim_end_matches(['\\', ' ']))
}

/// The name of the command that `tex` ends in. Empty for a line break.
fn last_command(tex: &str) -> Option<&str> {
    let tex = tex.trim_end();
    let before_name = tex.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    before_name
        .ends_with('\\')
        .then(|| &tex[before_name.len()..])
}

/// Whether the braces after `before` hold a name or words, where `\ast` is no star.
fn takes_words(before: &str) -> bool {
    let Some(command) = last_command(before.strip_suffix('*').unwrap_or(before)) else {
        return false;
    };
    command.starts_with("text")
        || matches!(
            command,
            "begin" | "end" | "tag" | "label" | "ref" | "eqref" | "mbox" | "hbox"
        )
}

/// As in `\operatorname*`, or in `*{3}{c}`, which repeats the columns of an array.
fn is_star_of_command(before: &str, rest: &str) -> bool {
    last_command(before).is_some() || rest.starts_with("*{")
}

/// A comment runs from `%` to the end of its line, and on one line would swallow the rest.
fn without_comments(tex: &str) -> String {
    let mut lines: Vec<&str> = tex.split('\n').collect();
    let last = lines.len() - 1;
    for line in &mut lines[..last] {
        let mut signs = line.match_indices('%').map(|(at, _)| at);
        if let Some(at) = signs.find(|&at| !line[..at].ends_with('\\')) {
            *line = &line[..at];
        }
    }
    lines.join(" ")
}
