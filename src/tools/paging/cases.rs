//! Pages and lists against `tests/cases/paging.json`.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::cut::part_end;
use crate::shared_cases;
use crate::tools::arguments::Arguments;
use crate::tools::budget::Window;

#[derive(Deserialize)]
struct Cases {
    pages: Vec<PageCase>,
    lists: Vec<ListCase>,
}

#[derive(Deserialize)]
struct PageCase {
    name: String,
    markdown: Vec<Piece>,
    parts: Vec<Vec<Piece>>,
}

#[derive(Deserialize)]
struct ListCase {
    name: String,
    call: Map<String, Value>,
    rows: Vec<RepeatedRow>,
    #[serde(default)]
    notes: Map<String, Value>,
    expected: Value,
}

#[derive(Deserialize)]
struct RepeatedRow {
    times: usize,
    row: Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Piece {
    Once(String),
    Repeated(String, usize),
}

fn text_of(pieces: &[Piece]) -> String {
    let texts = pieces.iter().map(|piece| match piece {
        Piece::Once(text) => text.clone(),
        Piece::Repeated(text, times) => text.repeat(*times),
    });
    texts.collect()
}

fn rows_of(repeated: Vec<RepeatedRow>) -> Vec<Map<String, Value>> {
    let mut rows = Vec::new();
    for RepeatedRow { times, mut row } in repeated {
        for value in row.values_mut() {
            let pieces: Vec<Piece> = serde_json::from_value(value.take()).unwrap();
            *value = text_of(&pieces).into();
        }
        rows.extend(std::iter::repeat_n(row, times));
    }
    rows
}

#[test]
fn pages_come_in_the_expected_parts() {
    for case in shared_cases::read::<Cases>("paging").pages {
        let markdown = text_of(&case.markdown);
        let mut start = 0;
        for expected in &case.parts {
            let end = part_end(&markdown, start);
            assert_eq!(
                markdown[start..end].trim_end(),
                text_of(expected).trim_end(),
                "{}",
                case.name
            );
            start = end;
        }
        assert_eq!(start, markdown.len(), "{}", case.name);
    }
}

#[test]
fn lists_keep_the_expected_rows() {
    for case in shared_cases::read::<Cases>("paging").lists {
        let rows = rows_of(case.rows);
        let window = Window::of(&Arguments(case.call));
        let asked_for = rows.iter().skip(window.rows.start).take(window.rows.len());
        let result = window.result(rows.len(), "items", asked_for.cloned(), case.notes);
        let first_row = result["items"][0].as_object().cloned().unwrap_or_default();
        let found = json!({
            "total": result["total"],
            "kept": result["items"].as_array().unwrap().len(),
            "next_offset": result["next_offset"],
            "first_row_has": first_row.keys().collect::<Vec<_>>(),
        });
        assert_eq!(found, case.expected, "{}", case.name);
    }
}
