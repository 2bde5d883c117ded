//! Telling tables of data from tables for layout, and writing the former as a grid.

use super::writer::Gap;
use super::{Converter, Exit};
use crate::page::content::{Content, Measure};

/// Spans are honoured up to this many columns, which bounds the padding that a cell can cause.
const MAX_SPANNED_COLUMNS: usize = 32;
/// A grid may have this many places, and [`MAX_PLACES_PER_NODE`] more for each node in the table.
/// One with more is mostly padding, and is written as plain blocks.
const FREE_PLACES: usize = 10_000;
const MAX_PLACES_PER_NODE: usize = 4;

/// By column, the cell that starts there. A place that a neighbour spans has none.
type Row = Vec<Option<usize>>;

pub(super) struct Grid {
    caption: Option<usize>,
    rows: Vec<Row>,
    columns: usize,
    has_header: bool,
}

/// `None` for a table that only arranges other content.
pub(super) fn grid(content: &Content<'_>, table: usize) -> Option<Grid> {
    if is_for_layout(content, table) {
        return None;
    }
    let tree = content.tree;
    let mut rows = Vec::new();
    let mut has_header = false;
    let mut spans = Spans::default();
    let mut places_left = FREE_PLACES + MAX_PLACES_PER_NODE * tree.span(table).len();
    for tr in content
        .present(table)
        .filter(|&node| tree[node].tag() == "tr")
    {
        let row = spans.place_row(content, tr);
        if content.measures[tr].is_empty() {
            continue;
        }
        if rows.is_empty() {
            has_header = is_header(content, tr, &row);
        }
        places_left = places_left.checked_sub(row.len())?;
        rows.push(row);
    }

    let last_cells = rows
        .iter()
        .filter_map(|row| row.iter().rposition(Option::is_some));
    let columns = last_cells.max()? + 1;
    let mut cells = rows.iter().flatten().flatten();
    let has_layout_cell = cells.any(|&cell| is_layout_cell(&content.measures[cell]));
    if columns == 1 || (has_layout_cell && !has_header) {
        return None;
    }
    let caption = content
        .children(table)
        .find(|&node| tree[node].tag() == "caption");
    Some(Grid {
        caption,
        rows,
        columns,
        has_header,
    })
}

/// Take a table for layout if it says so, or holds what no cell of a Markdown table can.
fn is_for_layout(content: &Content<'_>, table: usize) -> bool {
    let own = &content.measures[table];
    let has_inner_table = own.tables > 1;
    has_inner_table
        || own.code_blocks > 0
        || own.top_headings > 0
        || matches!(
            content.tree[table].attr("role"),
            Some("presentation" | "none")
        )
}

const MAX_DATA_CELL_BLOCKS: u32 = 6;
const MAX_DATA_CELL_LENGTH: u32 = 600;

/// Take a table with no header for layout if a cell has a heading or much text: that cell is a
/// column of the page.
fn is_layout_cell(cell: &Measure) -> bool {
    cell.headings > 0 || cell.blocks > MAX_DATA_CELL_BLOCKS || cell.text > MAX_DATA_CELL_LENGTH
}

/// Whether the row is in `<thead>`, or has text only in `<th>` cells.
fn is_header(content: &Content<'_>, tr: usize, row: &Row) -> bool {
    let tree = content.tree;
    let is_label = |&cell: &usize| tree[cell].tag() == "th" || content.measures[cell].text == 0;
    tree[tree[tr].parent].tag() == "thead" || row.iter().flatten().all(is_label)
}

/// Which places the cells of earlier rows reach into.
#[derive(Default)]
struct Spans {
    /// The number of the row to place next.
    row: usize,
    /// By column, the first row that no cell above reaches into.
    free_from: [usize; MAX_SPANNED_COLUMNS],
}

impl Spans {
    fn place_row(&mut self, content: &Content<'_>, tr: usize) -> Row {
        let mut row = Row::new();
        for cell in content.children(tr) {
            if !matches!(content.tree[cell].tag(), "td" | "th") {
                continue;
            }
            while self.is_taken(row.len()) {
                row.push(None);
            }
            let start = row.len();
            let end = MAX_SPANNED_COLUMNS.min(start + span(content, cell, "colspan"));
            row.push(Some(cell));
            while row.len() < end {
                row.push(None);
            }
            for free_from in self.free_from.iter_mut().take(row.len()).skip(start) {
                *free_from = self.row + span(content, cell, "rowspan");
            }
        }
        self.row += 1;
        row
    }

    fn is_taken(&self, column: usize) -> bool {
        self.free_from
            .get(column)
            .is_some_and(|&free_from| free_from > self.row)
    }
}

fn span(content: &Content<'_>, cell: usize, attribute: &str) -> usize {
    let written = content.tree[cell].attr(attribute).unwrap_or_default();
    written.parse::<u16>().map_or(1, usize::from)
}

const EMPTY_CELL: &str = " |";
const DELIMITER_CELL: &str = " --- |";

impl Converter<'_> {
    pub(super) fn table(&mut self, grid: &Grid) -> Exit {
        if let Some(caption) = grid.caption {
            self.convert(caption);
        }
        self.outline.note_text();
        self.writer.gap(Gap::Block);

        let mut rows = grid.rows.iter();
        // A Markdown table must have a header as wide as itself, even if that is empty.
        if grid.has_header
            && let Some(header) = rows.next()
        {
            self.row(header, grid.columns);
        } else {
            self.uniform_row(EMPTY_CELL, grid.columns);
        }
        self.uniform_row(DELIMITER_CELL, grid.columns);
        for row in rows {
            self.row(row, row.len().min(grid.columns));
        }
        self.writer.gap(Gap::Block);
        Exit::Skip
    }

    fn row(&mut self, row: &Row, columns: usize) {
        if let Some(&cell) = row.iter().flatten().next() {
            let tr = self.tree[cell].parent;
            self.note_ids(tr);
        }
        self.writer.markup("|");
        self.writer.one_line = true;
        self.writer.in_table = true;
        for column in 0..columns {
            self.writer.markup(" ");
            let start = self.writer.len();
            if let Some(&Some(cell)) = row.get(column) {
                self.convert(cell);
            }
            let is_empty = self.writer.len() <= start;
            self.writer.markup(if is_empty { "|" } else { " |" });
        }
        self.writer.one_line = false;
        self.writer.in_table = false;
        self.writer.gap(Gap::Line);
    }

    fn uniform_row(&mut self, cell: &str, columns: usize) {
        self.writer.markup(&format!("|{}", cell.repeat(columns)));
        self.writer.gap(Gap::Line);
    }
}
