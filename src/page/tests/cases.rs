//! Each page in `tests/cases/markdown` and `tests/cases/content` against the Markdown beside it.
//!
//! `UPDATE_CASES=1 cargo test --lib page::tests::cases` writes the Markdown files anew.

use std::fs;
use std::path::{Path, PathBuf};

use super::*;

/// A page's first line may name another, as `<!-- url: https://… -->`.
const DEFAULT_ADDRESS: &str = "https://site.example/page";

#[test]
fn constructs_are_written_as_expected() {
    check_folder("markdown");
}

#[test]
fn main_content_is_chosen_as_expected() {
    check_folder("content");
}

fn check_folder(name: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let folder = folder.join(name);
    let pages = files(&folder, "html");
    assert!(!pages.is_empty(), "{} has no page", folder.display());
    let mut faults: Vec<String> = pages.iter().filter_map(|page| fault(page)).collect();
    for expectation in files(&folder, "md") {
        if !pages.contains(&expectation.with_extension("html")) {
            faults.push(format!("{} has no page", expectation.display()));
        }
    }
    assert!(
        faults.is_empty(),
        "\n{}\n\nIf the new Markdown is right, run this test again with UPDATE_CASES=1.",
        faults.join("\n\n")
    );
}

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|found| found == extension))
        .collect();
    files.sort();
    files
}

/// What is wrong with one case, if anything.
fn fault(page: &Path) -> Option<String> {
    let html = fs::read_to_string(page).unwrap();
    let url = address(&html).parse().unwrap();
    let found = match Page::parse(html.as_bytes(), None, &url, &Config::default()) {
        Ok(parsed) => format!("{}\n", parsed.markdown),
        Err(error) => return Some(format!("{}: {error}", page.display())),
    };
    let expectation = page.with_extension("md");
    if is_updating() {
        fs::write(&expectation, &found).unwrap();
    }
    let Ok(expected) = fs::read_to_string(&expectation) else {
        return Some(format!("{} is missing:\n{found}", expectation.display()));
    };
    if found == expected {
        return None;
    }
    let diff = similar::TextDiff::from_lines(&expected, &found);
    let name = expectation.display().to_string();
    Some(diff.unified_diff().header(&name, "found").to_string())
}

/// Whether the expected files are to be written anew.
pub(in crate::page) fn is_updating() -> bool {
    std::env::var_os("UPDATE_CASES").is_some_and(|value| value == "1")
}

pub(in crate::page) fn address(html: &str) -> &str {
    let first_line = html.lines().next().unwrap_or_default();
    first_line
        .strip_prefix("<!-- url:")
        .and_then(|rest| rest.trim_end().strip_suffix("-->"))
        .map_or(DEFAULT_ADDRESS, str::trim)
}
