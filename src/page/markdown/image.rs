//! Images. One is written only if its description says something that the text does not.

use std::ops::Range;

use super::{Converter, image_source};
use crate::page::tree::one_line;

/// How many nodes before and after an image count as near it.
const NEAR_BEFORE: usize = 40;
const NEAR_AFTER: usize = 80;
/// The link around an image is looked for this many levels up.
const MAX_LINK_LEVELS: usize = 6;

const EMOJI_CLASSES: [&str; 5] = ["emoji", "twemoji", "emojione", "gemoji", "wp-smiley"];

impl Converter<'_> {
    pub(super) fn image(&mut self, index: usize) {
        let node = &self.tree[index];
        let alt = one_line(node.attr("alt").unwrap_or_default());
        if !alt.is_ascii() && node.classes().any(|class| EMOJI_CLASSES.contains(&class)) {
            self.outline.note_text();
            return self.writer.text(&alt);
        }
        // In a table, the same picture says something of each row.
        let is_repeat = alt == self.last_alt && !self.is_first_in_cell();
        let is_avatar = || node.classes().any(|class| class.contains("avatar"));
        if alt.is_empty()
            || is_repeat
            || is_avatar()
            || self.is_thumbnail(index)
            || self.is_captioned(index, &alt)
        {
            return;
        }
        let target = image_source::addresses(self.tree, index)
            .into_iter()
            .find_map(|address| self.target(address));
        self.outline.note_text();
        self.writer.image(&alt, &target.unwrap_or_default());
        self.last_alt = alt;
    }

    fn is_first_in_cell(&self) -> bool {
        self.writer.in_table && self.writer.ends_with(' ')
    }

    fn near(&self, image: usize) -> Range<usize> {
        image.saturating_sub(NEAR_BEFORE)..self.tree.len().min(image + NEAR_AFTER)
    }

    /// Whether the image is in a link that has text, or that a link with text near it repeats.
    fn is_thumbnail(&self, image: usize) -> bool {
        let tree = self.tree;
        let mut ancestors = tree.ancestors(image).take(MAX_LINK_LEVELS);
        let Some(link) = ancestors.find(|&node| tree[node].is_link()) else {
            return false;
        };
        let href = tree[link].attr("href");
        let has_text = |node: usize| self.content.measures[node].text > 0;
        let has_same_target =
            |node: usize| tree[node].tag() == "a" && tree[node].attr("href") == href;
        has_text(link)
            || self
                .near(image)
                .any(|node| has_text(node) && has_same_target(node))
    }

    /// Whether text near the image says the same as its description.
    fn is_captioned(&self, image: usize, alt: &str) -> bool {
        self.near(image).any(|node| {
            self.content.measures[node].text > 0
                && self.tree[node].text().trim().eq_ignore_ascii_case(alt)
        })
    }
}
