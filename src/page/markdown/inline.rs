//! Text, links and emphasis.

use super::writer::Gap;
use super::{CardLink, Converter, Exit};
use crate::page::constructs::tex::is_named_for_math;

/// The previous sibling is looked for this many levels up from the node before an element.
const MAX_SIBLING_LEVELS: usize = 8;
/// Two elements with no more text than this between them are letters of one word, styled apart.
const MAX_SPLIT_WORD_LENGTH: u32 = 2;
/// Enough for one character of any kind.
const MAX_CHARACTER_LENGTH: u32 = 4;
/// Enough for two characters of any kind.
const MAX_PERMALINK_LENGTH: u32 = 8;

impl Converter<'_> {
    pub(super) fn enter_inline(&mut self, index: usize) -> Exit {
        let node = &self.tree[index];
        let own = &self.content.measures[index];
        let is_in_heading_or_term = self.writer.one_line && !self.writer.in_table;
        let is_script_of_formula = matches!(node.tag(), "sup" | "sub")
            && own.text > 0
            && is_named_for_math(&self.tree[node.parent]);
        let wraps_ruby = index + 1 < node.end && self.tree[index + 1].tag() == "ruby";
        let style = &mut self.writer.style;
        // Leave emphasis out of headings and terms, which stand out already.
        let takes_emphasis = !style.code && !is_in_heading_or_term;
        match node.tag() {
            "" => {
                if own.text > 0 {
                    self.outline.note_text();
                }
                self.text_with_formulas(index);
            }
            "br" => self.writer.line_break(),
            "img" => self.image(index),
            "b" | "strong" => style.strong |= takes_emphasis,
            "em" | "i" => style.emphasis |= takes_emphasis,
            // Put no seam before struck text, whose marks set it apart.
            "s" | "del" | "strike" => {}
            // Put no seam before ruby: its elements part readings, and not words.
            "ruby" | "rb" => {}
            "span" if own.text <= MAX_CHARACTER_LENGTH && wraps_ruby => {}
            "code" | "kbd" | "samp" | "tt" => style.code |= own.blocks == 0,
            _ if is_script_of_formula => return self.script(index),
            "sup" if own.links == 0 && own.text > 0 => self.superscript(index),
            "a" if self.is_permalink(index) => return Exit::Skip,
            tag => {
                if self.follows_element(index) && !self.writer.style.code {
                    self.writer.gap(Gap::Seam);
                }
                if tag == "a" {
                    self.link(index);
                }
            }
        }
        Exit::Gap(Gap::None)
    }

    pub(super) fn icon(&mut self, meaning: &str) {
        self.outline.note_text();
        self.writer.gap(Gap::Space);
        self.writer.text(meaning);
        self.writer.gap(Gap::Space);
    }

    /// What is raised or lowered in a formula that is written in plain HTML, as Pandoc's are.
    fn script(&mut self, index: usize) -> Exit {
        let mark = if self.tree[index].tag() == "sup" {
            '^'
        } else {
            '_'
        };
        let text = self.content.text(index);
        if text.chars().count() == 1 {
            self.writer.text(&format!("{mark}{text}"));
        } else {
            self.writer.text(&format!("{mark}({text})"));
        }
        Exit::Skip
    }

    /// Sets a raised number apart from the number before it: otherwise 10² would read as 102, $9⁹⁹
    /// as $999, and 1¹/₂ as 11/2.
    fn superscript(&mut self, index: usize) {
        let before = self.writer.last_word();
        let raised = self.tree[index + 1].text();
        let follows_digit = before.ends_with(|c: char| c.is_ascii_digit());
        let is_number = raised.starts_with(|c: char| c.is_ascii_digit() || "-−".contains(c));
        if !follows_digit || !is_number {
            return;
        }
        let is_cents = raised.len() == 2 && before.contains(['$', '€', '£']);
        if self.is_numerator(index) {
            self.writer.gap(Gap::Space);
        } else if is_cents {
            self.writer.text(".");
        } else {
            self.writer.text("^");
        }
    }

    /// Whether a slash and a lowered number come next.
    fn is_numerator(&self, index: usize) -> bool {
        let tree = self.tree;
        let slash = tree[index].end;
        let sub = slash + 1;
        let denominator = slash + 2;
        denominator < tree.len()
            && matches!(tree[slash].text(), "/" | "⁄")
            && tree[sub].tag() == "sub"
            && tree[denominator]
                .text()
                .starts_with(|c: char| c.is_ascii_digit())
    }

    /// Keep an element apart from one directly before it: tags and badges stand side by side with
    /// only their style between them.
    fn follows_element(&self, index: usize) -> bool {
        let Some(previous) = self.previous_sibling(index) else {
            return false;
        };
        let measures = &self.content.measures;
        !self.tree[previous].is_text()
            && measures[previous].text + measures[index].text > MAX_SPLIT_WORD_LENGTH
    }

    fn previous_sibling(&self, index: usize) -> Option<usize> {
        let tree = self.tree;
        let parent = tree[index].parent;
        // The node before is the parent, the previous sibling, or that sibling's last descendant.
        let before = index - 1;
        if before == parent {
            return None;
        }
        std::iter::once(before)
            .chain(tree.ancestors(before))
            .take(MAX_SIBLING_LEVELS)
            .find(|&node| tree[node].parent == parent)
    }

    /// A link to a place on the page whose text is only a mark, such as ¶ or #.
    pub(super) fn is_permalink(&self, index: usize) -> bool {
        let node = &self.tree[index];
        let own = &self.content.measures[index];
        let is_picture = own.text == 0 && own.images > 0;
        node.tag() == "a"
            && own.text <= MAX_PERMALINK_LENGTH
            && node.attr("href").is_some_and(|href| href.contains('#'))
            && !is_picture
            && !self.content.text(index).contains(char::is_alphanumeric)
    }

    fn link(&mut self, index: usize) {
        let node = &self.tree[index];
        let href = node.attr("href").unwrap_or_default();
        // Write a heading that links to its own anchor as plain text: the link leads nowhere new.
        if href.starts_with('#') && self.tree[node.parent].heading_level().is_some() {
            return;
        }
        let Some(target) = self.target(href) else {
            return;
        };
        let target = target.into();
        if self.content.measures[index].blocks == 0 || self.writer.one_line {
            self.writer.style.link = Some(target);
        } else {
            let carrier = self.carrier(index);
            self.card_link = carrier.map(|carrier| CardLink { carrier, target });
        }
    }

    /// Move a card's link to its heading, or else its first text: in Markdown a link cannot span
    /// blocks.
    fn carrier(&self, link: usize) -> Option<usize> {
        let with_text = || {
            self.content
                .present(link)
                .filter(|&node| self.content.measures[node].text > 0)
        };
        with_text()
            .find(|&node| self.tree[node].heading_level().is_some())
            .or_else(|| with_text().find(|&node| !self.has_inner_blocks(node)))
    }

    fn has_inner_blocks(&self, index: usize) -> bool {
        let blocks = self.content.measures[index].blocks;
        if self.tree[index].is_block {
            blocks > 1
        } else {
            blocks > 0
        }
    }
}
