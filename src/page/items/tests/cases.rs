//! Each page in `tests/cases/items`, against the items and warnings in the file beside it.
//!
//! | File | Holds |
//! |---|---|
//! | `NAME.html` | The page. A first line of `<!-- url: https://… -->` gives it an address |
//! | `NAME.toml` | Its configuration, if it needs one |
//! | `NAME.json` | What it gives. `UPDATE_CASES=1 cargo test --lib items::tests::cases` writes it |

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value as Json, json};

use super::read_at;
use crate::page::tests::cases::{address, is_updating};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/items");

#[test]
fn each_page_gives_what_the_file_beside_it_says() {
    let problems = check_folder(Path::new(FOLDER), is_updating());
    assert!(
        problems.is_empty(),
        "{}\n\nIf the new results are right, run this test with UPDATE_CASES=1.",
        problems.join("\n\n")
    );
}

#[test]
fn every_faulty_case_is_reported_and_an_update_mends_those_with_a_page() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["new.html", "changed.html", "changed.json", "stray.json"] {
        fs::write(folder.path().join(name), "{}").unwrap();
    }
    assert_eq!(check_folder(folder.path(), false).len(), 3);
    check_folder(folder.path(), true);
    assert_eq!(
        check_folder(folder.path(), false),
        ["stray.html is missing"]
    );
}

fn check_folder(folder: &Path, updates: bool) -> Vec<String> {
    // Let any file name a case, so that one whose page is misnamed does not go unnoticed.
    let pages: BTreeSet<PathBuf> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path().with_extension("html"))
        .collect();
    assert!(!pages.is_empty(), "{} has no cases", folder.display());
    let results = pages.iter().map(|page| check(page, updates));
    results.filter_map(Result::err).collect()
}

fn check(page: &Path, updates: bool) -> Result<(), String> {
    let name = page.file_stem().unwrap().display();
    let Some(html) = read_if_present(page) else {
        return Err(format!("{name}.html is missing"));
    };
    let config = read_if_present(&page.with_extension("toml")).unwrap_or_default();
    let actual = outcome(&html, &config);
    let file = page.with_extension("json");
    if updates {
        fs::write(file, laid_out(&actual)).unwrap();
        return Ok(());
    }
    let Some(expected) = read_if_present(&file) else {
        let actual = laid_out(&actual);
        return Err(format!("{name}.json is missing. The page gives:\n{actual}"));
    };
    let expected: Json =
        serde_json::from_str(&expected).map_err(|error| format!("{name}.json: {error}"))?;
    if actual == expected {
        return Ok(());
    }
    Err(format!(
        "{name}.json has\n{}but the page gives\n{}",
        laid_out(&expected),
        laid_out(&actual)
    ))
}

fn read_if_present(path: &Path) -> Option<String> {
    path.exists().then(|| fs::read_to_string(path).unwrap())
}

fn outcome(html: &str, config: &str) -> Json {
    let read = read_at(config, address(html), html);
    let mut items = Vec::new();
    for (item, row) in read.items.iter().zip(&read.rows) {
        let mut shown = Map::new();
        shown.insert("collection".into(), json!(item.collection));
        if item.main {
            shown.insert("main".into(), json!(true));
        }
        if let Some(url) = &item.url {
            shown.insert("url".into(), json!(url));
        }
        shown.extend(row.as_object().unwrap().clone());
        items.push(shown);
    }
    json!({"items": items, "warnings": read.warnings})
}

/// One line for each item and warning, so that a diff shows whole ones.
fn laid_out(outcome: &Json) -> String {
    let list = |key: &str| {
        let entries = outcome[key].as_array().into_iter().flatten();
        let lines: Vec<String> = entries.map(|entry| format!("    {entry}")).collect();
        if lines.is_empty() {
            return format!("  \"{key}\": []");
        }
        format!("  \"{key}\": [\n{}\n  ]", lines.join(",\n"))
    };
    format!("{{\n{},\n{}\n}}\n", list("items"), list("warnings"))
}
