//! Bulleted, numbered and definition lists.

use super::outline::TERM_LEVEL;
use super::writer::{BULLET, Gap};
use super::{Converter, Exit};

/// A definition fits on a line if it is no more than itself and one paragraph.
const MAX_FACT_BLOCKS: u32 = 2;
/// So does one this short, whatever blocks it has.
const MAX_FACT_LENGTH: u32 = 100;

pub(super) enum List {
    Bullets,
    Numbers {
        next: u32,
        step: i32,
    },
    /// Its items have headings of their own, so they are written as plain blocks.
    Cards,
    /// Short terms and values, a pair to a line.
    Facts {
        /// Whether a value has come since the last term.
        has_value: bool,
    },
    /// Terms with blocks under them. Those with an id are sections of this level.
    Terms {
        level: u8,
        /// Whether a value has come since the last term.
        has_value: bool,
    },
}

impl Converter<'_> {
    pub(super) fn list(&mut self, index: usize) -> Exit {
        let tag = self.tree[index].tag();
        let list = if tag == "dl" {
            self.definition_list(index)
        } else if self.content.measures[index].headings > 0 {
            List::Cards
        } else if tag == "ol" {
            self.numbered_list(index)
        } else {
            List::Bullets
        };
        // In Markdown, a numbered list may follow a line of text directly only if it starts at 1.
        let can_follow_text = matches!(
            list,
            List::Bullets | List::Numbers { next: 1, .. } | List::Facts { .. }
        );
        if self.is_in_list_item() && can_follow_text {
            self.writer.gap(Gap::Line);
        } else {
            self.writer.gap(Gap::Block);
        }
        self.lists.push(list);
        Exit::List
    }

    pub(super) fn leave_list(&mut self) {
        self.writer.gap(Gap::Line);
        self.writer.set_lead(String::new());
        if let Some(List::Terms { level, .. }) = self.lists.pop() {
            self.outline.end(level, self.writer.len());
        }
        if !self.is_in_list_item() {
            self.writer.gap(Gap::Block);
        }
    }

    fn numbered_list(&self, list: usize) -> List {
        let tree = self.tree;
        let items = || {
            tree.children(list)
                .filter(|&child| tree[child].tag() == "li")
        };
        let first_value = items().next().and_then(|first| self.number(first, "value"));
        let start = first_value.or(self.number(list, "start"));
        if tree[list].attr("reversed").is_some() {
            let next = start.unwrap_or(items().count() as u32);
            List::Numbers { next, step: -1 }
        } else {
            let next = start.unwrap_or(1);
            List::Numbers { next, step: 1 }
        }
    }

    fn number(&self, index: usize, attribute: &str) -> Option<u32> {
        let number: u16 = self.tree[index].attr(attribute)?.parse().ok()?;
        Some(number.into())
    }

    fn definition_list(&self, list: usize) -> List {
        if self.is_list_of_facts(list) {
            return List::Facts { has_value: true };
        }
        let is_terms = |open: &&List| matches!(open, List::Terms { .. });
        let depth = self.lists.iter().filter(is_terms).count();
        List::Terms {
            level: TERM_LEVEL.saturating_add(depth.try_into().unwrap_or(u8::MAX)),
            has_value: false,
        }
    }

    /// Whether every value fits on a line, and no term has an id that would make it a section.
    fn is_list_of_facts(&self, list: usize) -> bool {
        let own = &self.content.measures[list];
        let needs_blocks = own.headings > 0 || own.code_blocks > 0 || own.tables > 0;
        if own.definitions == 0 || needs_blocks {
            return false;
        }
        self.content.present(list).all(|index| {
            let node = &self.tree[index];
            let inner = &self.content.measures[index];
            match node.tag() {
                "dt" => node.attr("id").is_none(),
                "dd" => inner.blocks <= MAX_FACT_BLOCKS || inner.text <= MAX_FACT_LENGTH,
                _ => true,
            }
        })
    }

    fn is_in_list_item(&self) -> bool {
        matches!(
            self.lists.last(),
            Some(List::Bullets | List::Numbers { .. })
        )
    }

    pub(super) fn is_in_cards(&self) -> bool {
        matches!(self.lists.last(), Some(List::Cards))
    }

    /// Reads only the list's first two children, which are its first item and any white space.
    pub(super) fn follows_list_item(&self, item: usize) -> bool {
        let tree = self.tree;
        let mut first_children = tree.children(tree[item].parent).take(2);
        first_children.any(|sibling| sibling < item && tree[sibling].tag() == "li")
    }

    /// The gap around a plain block. A list stays tight unless an item has several paragraphs.
    pub(super) fn gap_around(&self, index: usize) -> Gap {
        let node = &self.tree[index];
        let measures = &self.content.measures;
        let has_prose_beside =
            node.tag() == "p" && measures[node.parent].prose > measures[index].prose;
        match self.lists.last() {
            Some(List::Facts { .. }) => Gap::Space,
            Some(List::Bullets | List::Numbers { .. }) if !has_prose_beside => Gap::Line,
            _ => Gap::Block,
        }
    }

    pub(super) fn list_item(&mut self, index: usize) -> Exit {
        let own_number = self.number(index, "value");
        let marker = match self.lists.last_mut() {
            Some(List::Numbers { next, step }) => {
                let number = own_number.unwrap_or(*next);
                *next = number.saturating_add_signed(*step);
                format!("{number}. ")
            }
            _ => BULLET.into(),
        };
        self.writer.gap(Gap::Line);
        self.writer.indent(marker);
        Exit::Indent(Gap::Line)
    }

    /// The mark waits for the task's text, which may be in a block of its own.
    pub(super) fn checkbox(&mut self, mark: &str) {
        if self.writer.one_line {
            self.icon(mark);
        } else {
            self.writer.set_lead(format!("{mark} "));
        }
    }

    pub(super) fn term(&mut self, index: usize) -> Exit {
        let gap_after = match self.lists.last_mut() {
            Some(List::Facts { has_value }) => {
                *has_value = false;
                self.writer.gap(Gap::Line);
                self.writer.set_lead(BULLET.into());
                Gap::None
            }
            Some(List::Terms { level, has_value }) => {
                let level = *level;
                self.writer.gap(Gap::Block);
                // End the last term's section only after a value: terms in a row share theirs.
                if *has_value {
                    self.outline.end(level, self.writer.len());
                }
                *has_value = false;
                if self.tree[index].attr("id").is_some() {
                    self.start_section(index, level);
                }
                self.writer.style.strong = true;
                Gap::Block
            }
            _ => {
                self.writer.gap(Gap::Block);
                Gap::Block
            }
        };
        self.writer.one_line = true;
        Exit::Line(gap_after)
    }

    pub(super) fn definition(&mut self) -> Exit {
        match self.lists.last_mut() {
            Some(List::Facts { has_value }) if self.writer.is_mid_line() => {
                let separator = if *has_value {
                    "; "
                } else if self.writer.ends_with(':') {
                    " "
                } else {
                    ": "
                };
                *has_value = true;
                // Close the marks and drop the gap, so that the separator follows directly.
                self.writer.markup("");
                self.writer.set_lead(separator.into());
                self.writer.one_line = true;
                return Exit::Line(Gap::None);
            }
            Some(List::Terms { has_value, .. }) => *has_value = true,
            _ => {}
        }
        self.writer.gap(Gap::Block);
        Exit::Gap(Gap::Block)
    }
}
