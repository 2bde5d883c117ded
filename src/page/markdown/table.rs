//! Telling tables of data from tables for layout, and laying the former out as a grid.

use crate::page::content::Content;

/// Spans are honoured up to this many columns, which bounds the padding that a cell can cause.
const MAX_SPANNED_COLUMNS: usize = 32;

pub(super) struct Grid {
    pub(super) caption: Option<usize>,
    /// A place that a neighbour spans has no cell.
    pub(super) rows: Vec<Vec<Option<usize>>>,
    pub(super) columns: usize,
    pub(super) has_header: bool,
}

/// `None` for a table that only arranges other content.
pub(super) fn grid(content: &Content<'_>, table: usize) -> Option<Grid> {
    let (tree, measures) = (content.tree, &content.measures);
    let own = &measures[table];
    if own.tables > 1
        || own.listings + own.top_headings > 0
        || matches!(tree[table].attr("role"), Some("presentation" | "none"))
    {
        return None;
    }
    let mut rows = Vec::new();
    let mut has_header = false;
    // By column, the first row that no cell above reaches into.
    let mut free_from = [0; MAX_SPANNED_COLUMNS];
    for (number, row) in content
        .present(table)
        .filter(|&node| tree[node].tag() == "tr")
        .enumerate()
    {
        let mut cells = Vec::new();
        for cell in content
            .children(row)
            .filter(|&node| matches!(tree[node].tag(), "td" | "th"))
        {
            while free_from
                .get(cells.len())
                .is_some_and(|&free| free > number)
            {
                cells.push(None);
            }
            let span = |name| {
                tree[cell]
                    .attr(name)
                    .and_then(|span| span.parse::<u16>().ok())
                    .map_or(1, usize::from)
            };
            let first = cells.len();
            cells.push(Some(cell));
            cells.resize(
                cells
                    .len()
                    .max(MAX_SPANNED_COLUMNS.min(first + span("colspan"))),
                None,
            );
            free_from
                .iter_mut()
                .take(cells.len())
                .skip(first)
                .for_each(|free| *free = number + span("rowspan"));
        }
        if measures[row].text + measures[row].images == 0 {
            continue;
        }
        if rows.is_empty() {
            let is_label = |&cell: &usize| tree[cell].tag() == "th" || measures[cell].text == 0;
            has_header =
                tree[tree[row].parent].tag() == "thead" || cells.iter().flatten().all(is_label);
        }
        rows.push(cells);
    }
    let cells = || rows.iter().flatten().flatten().map(|&cell| &measures[cell]);
    let columns = rows
        .iter()
        .filter_map(|row| row.iter().rposition(Option::is_some))
        .max()?
        + 1;
    let holds_layout = cells().any(|cell| cell.headings > 0 || cell.blocks > 6 || cell.text > 600);
    let is_data = columns > 1 && (has_header || !holds_layout);
    let caption = content
        .children(table)
        .find(|&node| tree[node].tag() == "caption");
    is_data.then_some(Grid {
        caption,
        rows,
        columns,
        has_header,
    })
}
