//! Images. One is written only if its description says something that the text does not.

use std::ops::Range;

use super::Converter;
use crate::page::tree::one_line;

/// How many nodes before and after an image count as near it.
const NEAR_BEFORE: usize = 40;
const NEAR_AFTER: usize = 80;
/// The link around an image is looked for this many levels up.
const MAX_LINK_LEVELS: usize = 6;

/// Lazy loading comes first, because it leaves a placeholder in `src`.
const SOURCE_ATTRIBUTES: [&str; 3] = ["data-src", "data-lazy-src", "src"];

impl Converter<'_> {
    pub(super) fn image(&mut self, index: usize) {
        let node = &self.tree[index];
        let alt = one_line(node.attr("alt").unwrap_or_default());
        let is_avatar = || node.classes().any(|class| class.contains("avatar"));
        if alt.is_empty()
            || alt == self.last_alt
            || is_avatar()
            || self.is_thumbnail(index)
            || self.is_captioned(index, &alt)
        {
            return;
        }
        let target = SOURCE_ATTRIBUTES
            .iter()
            .find_map(|name| self.target(node.attr(name)?));
        self.outline.note_text();
        self.writer.image(&alt, &target.unwrap_or_default());
        self.last_alt = alt;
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
