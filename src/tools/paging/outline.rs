//! The headings of a long page, from which an agent can pick a section.

use serde_json::{Value, json};

use crate::page::Section;
use crate::tools::budget::{characters, shortened};

/// With a full part, this keeps a result under the 8,000 characters at which agents cut.
const OUTLINE_CHARACTERS: usize = 1200;
const LONGEST_HEADING: usize = 60;

/// `{heading, anchor}` for the sections down to the deepest level that fits.
pub(super) fn of(sections: &[&Section]) -> Vec<Value> {
    let mut outline = Vec::new();
    let mut used = 0;
    for entry in entries(sections, deepest_level(sections)) {
        used += size(&entry);
        if used > OUTLINE_CHARACTERS {
            break;
        }
        outline.push(entry);
    }
    outline
}

fn deepest_level(sections: &[&Section]) -> u8 {
    let mut levels: Vec<u8> = sections.iter().map(|section| section.level).collect();
    levels.sort_unstable();
    levels.dedup();
    let deepest_fitting = levels.iter().rfind(|level| fits(sections, **level));
    // Go deep enough for two headings, even if that level has to be cut: one alone is no outline.
    let first_useful = levels
        .iter()
        .find(|level| entries(sections, **level).nth(1).is_some());
    deepest_fitting.max(first_useful).copied().unwrap_or(0)
}

fn fits(sections: &[&Section], deepest: u8) -> bool {
    let left = entries(sections, deepest).try_fold(OUTLINE_CHARACTERS, |left, entry| {
        left.checked_sub(size(&entry))
    });
    left.is_some()
}

fn entries(sections: &[&Section], deepest: u8) -> impl Iterator<Item = Value> {
    let shown = sections
        .iter()
        .filter(move |section| section.level <= deepest);
    shown.map(|section| {
        let heading = shortened(&section.heading, LONGEST_HEADING);
        json!({"heading": heading, "anchor": section.anchor})
    })
}

fn size(entry: &Value) -> usize {
    characters(&entry.to_string()) + ",".len()
}
