//! Block elements: which way each is written, and headings and quotes.

use super::writer::{Gap, QUOTE};
use super::{Converter, Exit, code, table};
use crate::page::tree::Node;

/// A "heading" with more text than this is a wrapper, or was never closed.
const MAX_HEADING_LENGTH: u32 = 400;
/// The same for a `<dt>`, which may be the whole signature of a function.
const MAX_TERM_LENGTH: u32 = 1600;

/// A panel's own title is among its first nodes.
const MAX_NODES_TO_OWN_TITLE: usize = 12;

const CALL_OUT_TITLES: [&str; 5] = ["note", "tip", "warning", "caution", "important"];

impl Converter<'_> {
    pub(super) fn enter_block(&mut self, index: usize) -> Exit {
        let node = &self.tree[index];
        let own = &self.content.measures[index];
        if self.writer.one_line || own.is_empty() {
            return self.block_without_markup(index);
        }
        if let Some(level) = node.heading_level()
            && (1..=MAX_HEADING_LENGTH).contains(&own.text)
        {
            return self.heading(index, level);
        }
        match node.tag() {
            _ if node.is_code_block() => self.code_block(index),
            "ul" | "ol" | "menu" | "dl" => self.list(index),
            "li" if !self.is_in_cards() && own.headings == 0 => self.list_item(index),
            "dt" if own.text <= MAX_TERM_LENGTH => self.term(index),
            "dd" => self.definition(),
            "blockquote" => self.quote(),
            "table" => match table::grid(self.content, index) {
                Some(grid) => self.table(&grid),
                None => self.paragraph(index),
            },
            _ => self.paragraph(index),
        }
    }

    /// A block that is empty, or is inside something that must stay on one line.
    fn block_without_markup(&mut self, index: usize) -> Exit {
        let mut gap = Gap::Line;
        match self.tree[index].tag() {
            "hr" => gap = Gap::Block,
            _ if self.tree[index].is_code_block() => self.writer.style.code = true,
            "li" if self.content.measures[index].text > 0 && self.follows_list_item(index) => {
                self.writer.separate_list_items();
            }
            _ => {}
        }
        self.writer.gap(gap);
        Exit::Gap(gap)
    }

    fn paragraph(&mut self, index: usize) -> Exit {
        let gap = self.gap_around(index);
        self.writer.gap(gap);
        Exit::Gap(gap)
    }

    /// Writes the label of a tab above its panel, unless the panel starts with the same words.
    pub(super) fn title_of_tab(&mut self, panel: usize) {
        let Some(title) = self.content.tabs.titles.get(&panel) else {
            return;
        };
        let mut nodes = self.content.present(panel).take(MAX_NODES_TO_OWN_TITLE);
        let first_text =
            nodes.find(|&node| self.tree[node].is_text() && !self.tree[node].is_blank());
        let has_own_title = first_text.is_some_and(|text| self.tree[text].text().trim() == title);
        if has_own_title || self.content.measures[panel].is_empty() {
            return;
        }
        let was_strong = std::mem::replace(&mut self.writer.style.strong, true);
        self.outline.note_text();
        self.writer.gap(Gap::Block);
        self.writer.text(title);
        self.writer.gap(Gap::Block);
        self.writer.style.strong = was_strong;
    }

    fn quote(&mut self) -> Exit {
        self.writer.gap(Gap::Block);
        self.writer.indent(QUOTE.into());
        Exit::Indent(Gap::Block)
    }

    fn code_block(&mut self, pre: usize) -> Exit {
        let code = code::text(self.content, pre);
        if !code.is_empty() {
            let language = code::language(self.content, pre);
            self.outline.note_text();
            self.writer.code_block(&code, language);
        }
        Exit::Skip
    }

    fn heading(&mut self, index: usize, level: u8) -> Exit {
        self.writer.gap(Gap::Block);
        if !self.is_call_out_title(index, level) {
            self.outline.end(level, self.writer.len());
            self.start_section(index, level);
        }
        let hashes = "#".repeat(level.into());
        self.writer.set_lead(format!("{hashes} "));
        self.writer.one_line = true;
        self.writer.style.strong = false;
        self.writer.style.emphasis = false;
        Exit::Line(Gap::Block)
    }

    /// Start no section at a minor heading such as "Note" that has no id: it is the title of a box,
    /// and its section would swallow the text after the box.
    fn is_call_out_title(&self, heading: usize, level: u8) -> bool {
        if level <= 2 || self.tree[heading].attr("id").is_some() {
            return false;
        }
        let text = self.tree.text(heading, |_| false).to_lowercase();
        CALL_OUT_TITLES.contains(&text.as_str())
    }

    /// Starts the section of a heading or a term.
    pub(super) fn start_section(&mut self, index: usize, level: u8) {
        let tree = self.tree;
        let skip = |node: usize| self.content.omitted[node] || self.is_permalink(node);
        let heading = tree.text(index, skip);
        if heading.is_empty() {
            return;
        }
        let descendants = || tree.span(index).skip(1).map(|node| &tree[node]);
        let permalink = descendants().find_map(|node| node.attr("href")?.strip_prefix('#'));
        let inner_id = descendants().find_map(id_or_name);
        if let Some(id) = inner_id {
            self.outline.note_id(id, false);
        }
        let anchors = [tree[index].attr("id"), permalink, inner_id];
        self.outline
            .start(heading, level, &anchors, self.writer.len());
    }
}

/// What a link can name the element by.
fn id_or_name<'a>(node: &'a Node<'_>) -> Option<&'a str> {
    if node.tag() == "a" {
        node.attr("id").or_else(|| node.attr("name"))
    } else {
        node.attr("id")
    }
}
