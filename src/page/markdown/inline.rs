//! Text, links, images and emphasis.

use super::writer::Gap;
use super::{Converter, Exit};
use crate::page::tree::one_line;

/// How many nodes around an image are searched for text that repeats its description.
const REACH: usize = 80;

impl Converter<'_> {
    pub(super) fn enter_inline(&mut self, index: usize) -> Exit {
        let (node, own) = (&self.tree[index], &self.content.measures[index]);
        let (one_line, style) = (self.writer.one_line, &mut self.writer.style);
        // Headings and terms stand out already.
        let takes_emphasis = !style.code && (!one_line || self.writer.in_table);
        match node.tag() {
            "" => {
                if own.text > 0 {
                    self.outline.text();
                }
                self.writer.text(node.text());
            }
            "br" => self.writer.line_break(),
            "img" => self.image(index),
            "b" | "strong" => style.strong |= takes_emphasis,
            "em" | "i" => style.emphasis |= takes_emphasis,
            "s" | "del" | "strike" => style.struck |= !style.code,
            "code" | "kbd" | "samp" | "tt" => style.code |= own.blocks == 0,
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

    /// Without a mark, 10² would read as 102, $9⁹⁹ as $999, and 1¹/₂ as 11/2.
    fn superscript(&mut self, index: usize) {
        let (before, raised) = (self.writer.last_word(), self.tree[index + 1].text());
        if before.ends_with(|c: char| c.is_ascii_digit())
            && raised.starts_with(|c: char| c.is_ascii_digit() || "-−".contains(c))
        {
            let is_cents = raised.len() == 2 && before.contains(['$', '€', '£']);
            match (self.is_numerator(index), is_cents) {
                (true, _) => self.writer.gap(Gap::Space),
                (false, true) => self.writer.text("."),
                (false, false) => self.writer.text("^"),
            }
        }
    }

    fn is_numerator(&self, index: usize) -> bool {
        let (tree, slash) = (self.tree, self.tree.span(index).end);
        slash + 2 < tree.len()
            && matches!(tree[slash].text(), "/" | "⁄")
            && tree[slash + 1].tag() == "sub"
            && tree[slash + 2]
                .text()
                .starts_with(|c: char| c.is_ascii_digit())
    }

    /// Tags and badges stand side by side with nothing between them but their style.
    fn follows_element(&self, index: usize) -> bool {
        let (tree, measures) = (self.tree, &self.content.measures);
        let parent = tree[index].parent;
        let previous = std::iter::once(index - 1)
            .chain(tree.ancestors(index - 1))
            .take(8)
            .find(|&node| tree[node].parent == parent);
        previous.is_some_and(|previous| {
            previous > parent
                && !tree[previous].is_text()
                && measures[previous].text + measures[index].text > 2
        })
    }

    /// A link to a place on the page whose text is only a mark, such as ¶ or #.
    pub(super) fn is_permalink(&self, index: usize) -> bool {
        let (node, own) = (&self.tree[index], &self.content.measures[index]);
        node.tag() == "a"
            && own.text <= 8
            && node.attr("href").is_some_and(|href| href.contains('#'))
            && (own.text > 0 || own.images == 0)
            && !self.content.text(index).contains(char::is_alphanumeric)
    }

    fn link(&mut self, index: usize) {
        let (tree, measures) = (self.tree, &self.content.measures);
        let href = tree[index].attr("href").unwrap_or_default();
        let is_own_anchor =
            href.starts_with('#') && tree[tree[index].parent].heading_level().is_some();
        let Some(target) = self.links.target(href).filter(|_| !is_own_anchor) else {
            return;
        };
        if measures[index].blocks == 0 || self.writer.one_line {
            self.writer.style.link = Some(target.into());
            return;
        }
        // A Markdown link cannot span blocks, so a card's heading or first text carries it.
        let inside = || {
            self.content
                .present(index)
                .filter(|&node| measures[node].text > 0)
        };
        let heading = inside().find(|&node| tree[node].heading_level().is_some());
        let first =
            || inside().find(|&node| measures[node].blocks <= u32::from(tree[node].is_block));
        self.card = heading
            .or_else(first)
            .map(|carrier| (carrier, target.into()));
    }

    fn image(&mut self, index: usize) {
        let node = &self.tree[index];
        let alt = one_line(node.attr("alt").unwrap_or_default());
        if alt.is_empty()
            || alt == self.last_alt
            || self.is_thumbnail(index)
            || self.is_captioned(index, &alt)
        {
            return;
        }
        let sources = ["data-src", "data-lazy-src", "src"]
            .into_iter()
            .filter_map(|name| node.attr(name));
        let target = sources
            .filter_map(|source| self.links.target(source))
            .next();
        self.outline.text();
        self.writer.image(&alt, &target.unwrap_or_default());
        self.last_alt = alt;
    }

    fn near(&self, index: usize) -> std::ops::Range<usize> {
        index.saturating_sub(REACH / 2)..self.tree.len().min(index + REACH)
    }

    /// Whether the image is an avatar, or illustrates a link that text beside it names already.
    fn is_thumbnail(&self, index: usize) -> bool {
        let (tree, measures) = (self.tree, &self.content.measures);
        let link = tree
            .ancestors(index)
            .take(6)
            .find(|&node| tree[node].is_link());
        let is_named = |link: usize| {
            let href = tree[link].attr("href");
            measures[link].text > 0
                || self.near(index).any(|node| {
                    measures[node].text > 0
                        && tree[node].tag() == "a"
                        && tree[node].attr("href") == href
                })
        };
        link.is_some_and(is_named) || tree[index].classes().any(|class| class.contains("avatar"))
    }

    /// Whether text near the image says the same as its description.
    fn is_captioned(&self, index: usize, alt: &str) -> bool {
        let (tree, measures) = (self.tree, &self.content.measures);
        self.near(index).any(|node| {
            measures[node].text > 0 && tree[node].text().trim().eq_ignore_ascii_case(alt)
        })
    }
}
