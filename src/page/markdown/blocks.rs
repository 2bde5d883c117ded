//! Headings, lists, quotes, code and tables.

use super::outline::TERM_LEVEL;
use super::writer::Gap;
use super::{Converter, Exit, code, table};

/// A "heading" with more text than this is a wrapper, or was never closed.
const MAX_HEADING: u32 = 400;

/// A definition this short fits on a line, whatever blocks it has.
const SHORT_VALUE: u32 = 100;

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
        has_value: bool,
    },
    /// Terms with blocks under them. Those with an id are sections of this level.
    Terms {
        level: u8,
        has_value: bool,
    },
}

const CALL_OUTS: [&str; 5] = ["note", "tip", "warning", "caution", "important"];

impl Converter<'_> {
    pub(super) fn enter_block(&mut self, index: usize) -> Exit {
        let (node, own) = (&self.tree[index], &self.content.measures[index]);
        if self.writer.one_line || own.text + own.images == 0 {
            let gap = if node.tag() == "hr" {
                Gap::Block
            } else {
                Gap::Line
            };
            if node.tag() == "li"
                && own.text > 0
                && self
                    .tree
                    .children(node.parent)
                    .take(2)
                    .any(|item| item < index && self.tree[item].tag() == "li")
            {
                self.writer.separate_items();
            }
            self.writer.style.code |= node.tag() == "pre";
            self.writer.gap(gap);
            return Exit::Gap(gap);
        }
        if let Some(level) = node
            .heading_level()
            .filter(|_| (1..=MAX_HEADING).contains(&own.text))
        {
            return self.heading(index, level);
        }
        match node.tag() {
            "ul" | "ol" | "menu" | "dl" => return self.list(index),
            "li" if !matches!(self.lists.last(), Some(List::Cards)) && own.headings == 0 => {
                return self.item(index);
            }
            "dt" if own.text <= 4 * MAX_HEADING => return self.term(index),
            "dd" => return self.definition(),
            "blockquote" => {
                self.writer.gap(Gap::Block);
                self.writer.indent("> ".into());
                return Exit::Indent(Gap::Block);
            }
            "td" | "div" if code::is_line_numbers(node) => return Exit::Skip,
            "pre" => {
                let code = code::text(self.content, index);
                if !code.is_empty() {
                    self.outline.text();
                    self.writer
                        .code_block(&code, code::language(self.content, index));
                }
                return Exit::Skip;
            }
            "table" => {
                if let Some(grid) = table::grid(self.content, index) {
                    self.table(&grid);
                    return Exit::Skip;
                }
            }
            _ => {}
        }
        let gap = self.gap_around(index);
        self.writer.gap(gap);
        Exit::Gap(gap)
    }

    /// Keeps a list tight unless one of its items has several paragraphs.
    fn gap_around(&self, index: usize) -> Gap {
        let (node, measures) = (&self.tree[index], &self.content.measures);
        let has_paragraphs =
            node.tag() == "p" && measures[node.parent].prose > measures[index].prose;
        match self.lists.last() {
            Some(List::Facts { .. }) => Gap::Space,
            Some(List::Bullets | List::Numbers { .. }) if !has_paragraphs => Gap::Line,
            _ => Gap::Block,
        }
    }

    fn heading(&mut self, index: usize, level: u8) -> Exit {
        self.writer.gap(Gap::Block);
        // The title of a call-out box would open a section that swallows the text after the box.
        let tree = self.tree;
        let is_call_out = tree[index].attr("id").is_none()
            && level > 2
            && CALL_OUTS.contains(&tree.text(index, |_| false).to_lowercase().as_str());
        if !is_call_out {
            self.outline.end(level, self.writer.len());
            self.start_section(index, level);
        }
        self.writer
            .set_lead(format!("{} ", "#".repeat(level.into())));
        self.writer.one_line = true;
        (self.writer.style.strong, self.writer.style.emphasis) = (false, false);
        Exit::Line(Gap::Block)
    }

    fn start_section(&mut self, index: usize, level: u8) {
        let tree = self.tree;
        let heading = tree.text(index, |node| {
            self.content.omitted[node] || self.is_permalink(node)
        });
        if heading.is_empty() {
            return;
        }
        let inner = || tree.span(index).skip(1).map(|node| &tree[node]);
        let permalink = inner().find_map(|node| node.attr("href")?.strip_prefix('#'));
        let inner_id = inner().find_map(|node| {
            node.attr("id")
                .or_else(|| node.attr("name").filter(|_| node.tag() == "a"))
        });
        if let Some(id) = inner_id {
            self.outline.id(id, false);
        }
        self.outline.start(
            heading,
            level,
            &[tree[index].attr("id"), permalink, inner_id],
            self.writer.len(),
        );
    }

    fn list(&mut self, index: usize) -> Exit {
        let (tree, measures) = (self.tree, &self.content.measures);
        let node = &tree[index];
        let list = match node.tag() {
            "dl" if self.is_list_of_facts(index) => List::Facts { has_value: true },
            "dl" => {
                let depth = self
                    .lists
                    .iter()
                    .filter(|list| matches!(list, List::Terms { .. }))
                    .count();
                List::Terms {
                    level: TERM_LEVEL.saturating_add(depth.try_into().unwrap_or(u8::MAX)),
                    has_value: false,
                }
            }
            _ if measures[index].headings > 0 => List::Cards,
            "ol" => self.numbering(index),
            _ => List::Bullets,
        };
        // Only a list that starts at 1 may follow a line of text directly.
        let is_tight = self.is_in_item()
            && matches!(
                list,
                List::Bullets | List::Numbers { next: 1, .. } | List::Facts { .. }
            );
        self.writer
            .gap(if is_tight { Gap::Line } else { Gap::Block });
        self.lists.push(list);
        Exit::List
    }

    fn numbering(&self, list: usize) -> List {
        let items = || {
            self.tree
                .children(list)
                .filter(|&child| self.tree[child].tag() == "li")
        };
        let start = items()
            .next()
            .and_then(|first| self.number(first, "value"))
            .or(self.number(list, "start"));
        match self.tree[list].attr("reversed") {
            Some(_) => List::Numbers {
                next: start.unwrap_or(items().count() as u32),
                step: -1,
            },
            None => List::Numbers {
                next: start.unwrap_or(1),
                step: 1,
            },
        }
    }

    fn number(&self, index: usize, attribute: &str) -> Option<u32> {
        self.tree[index]
            .attr(attribute)?
            .parse::<u16>()
            .ok()
            .map(u32::from)
    }

    fn is_in_item(&self) -> bool {
        matches!(
            self.lists.last(),
            Some(List::Bullets | List::Numbers { .. })
        )
    }

    fn is_list_of_facts(&self, list: usize) -> bool {
        let (tree, measures) = (self.tree, &self.content.measures);
        let own = &measures[list];
        own.definitions > 0
            && own.headings + own.listings + own.tables == 0
            && self
                .content
                .present(list)
                .all(|node| match tree[node].tag() {
                    "dt" => tree[node].attr("id").is_none(),
                    "dd" => measures[node].blocks <= 2 || measures[node].text <= SHORT_VALUE,
                    _ => true,
                })
    }

    pub(super) fn leave_list(&mut self) {
        self.writer.gap(Gap::Line);
        self.writer.set_lead(String::new());
        if let Some(List::Terms { level, .. }) = self.lists.pop() {
            self.outline.end(level, self.writer.len());
        }
        if !self.is_in_item() {
            self.writer.gap(Gap::Block);
        }
    }

    fn item(&mut self, index: usize) -> Exit {
        let own_number = self.number(index, "value");
        let marker = match self.lists.last_mut() {
            Some(List::Numbers { next, step }) => {
                let number = own_number.unwrap_or(*next);
                *next = number.saturating_add_signed(*step);
                format!("{number}. ")
            }
            _ => "- ".into(),
        };
        self.writer.gap(Gap::Line);
        self.writer.indent(marker);
        Exit::Indent(Gap::Line)
    }

    fn term(&mut self, index: usize) -> Exit {
        let gap = match self.lists.last_mut() {
            Some(List::Facts { has_value }) => {
                *has_value = false;
                self.writer.gap(Gap::Line);
                self.writer.set_lead("- ".into());
                Gap::None
            }
            Some(List::Terms { level, has_value }) => {
                let (level, follows_value) = (*level, std::mem::take(has_value));
                self.writer.gap(Gap::Block);
                // Terms in a row share the definition that follows them.
                if follows_value {
                    self.outline.end(level, self.writer.len());
                }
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
        Exit::Line(gap)
    }

    fn definition(&mut self) -> Exit {
        match self.lists.last_mut() {
            Some(List::Facts { has_value }) if self.writer.is_mid_line() => {
                let separator = if std::mem::replace(has_value, true) {
                    "; "
                } else if self.writer.ends_with(':') {
                    " "
                } else {
                    ": "
                };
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

    fn table(&mut self, grid: &table::Grid) {
        if let Some(caption) = grid.caption {
            self.convert(caption);
        }
        self.outline.text();
        self.writer.gap(Gap::Block);
        if !grid.has_header {
            self.rule(" |", grid.columns);
            self.rule("-|", grid.columns);
        }
        for (number, row) in grid.rows.iter().enumerate() {
            let is_header = number == 0 && grid.has_header;
            if let Some(&cell) = row.iter().flatten().next() {
                self.note_ids(self.tree[cell].parent);
            }
            self.writer.markup("|");
            (self.writer.one_line, self.writer.in_table) = (true, true);
            for column in 0..if is_header {
                grid.columns
            } else {
                row.len().min(grid.columns)
            } {
                self.writer.markup(" ");
                let start = self.writer.len();
                if let Some(&Some(cell)) = row.get(column) {
                    self.convert(cell);
                }
                self.writer
                    .markup(if self.writer.len() > start { " |" } else { "|" });
            }
            (self.writer.one_line, self.writer.in_table) = (false, false);
            self.writer.gap(Gap::Line);
            if is_header {
                self.rule("-|", grid.columns);
            }
        }
        self.writer.gap(Gap::Block);
    }

    fn rule(&mut self, cell: &str, columns: usize) {
        self.writer
            .markup(&format!("|{}", cell.replace('-', " --- ").repeat(columns)));
        self.writer.gap(Gap::Line);
    }
}
