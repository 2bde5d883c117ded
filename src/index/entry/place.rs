//! The names under which a filter finds a place.

use crate::page::items::Place;

/// The names double with each part, so only the first and the last parts of an address are used.
const FIRST_PARTS: usize = 2;
const LAST_PARTS: usize = 3;
/// Past this many names, a part adds only its first spelling: a list of countries would multiply
/// theirs.
const MOST_NAMES_TO_RESPELL: usize = 32;
const WORDS_AROUND_A_TOWN: [&str; 6] =
    ["greater", "metro", "metropolitan", "bay", "area", "region"];

/// The place's label, any of its parts in order and in any spelling, and the towns within them.
pub(super) fn place_names(place: &Place) -> Vec<String> {
    let mut names = vec![place.label.clone()];
    names.extend(combinations(&place.parts));
    for part in place.parts.iter().flatten() {
        names.extend(Place::pieces(part).filter_map(town_in));
    }
    names
}

/// `Berlin`, `DE`, `Germany`, `Berlin DE` and `Berlin Germany` for a town and its country.
fn combinations(parts: &[Vec<String>]) -> impl Iterator<Item = String> {
    let middle = FIRST_PARTS..parts.len().saturating_sub(LAST_PARTS);
    // The empty name lets each part begin a name of its own.
    let mut names = vec![String::new()];
    for (position, spellings) in parts.iter().enumerate() {
        if middle.contains(&position) {
            continue;
        }
        let used = if names.len() > MOST_NAMES_TO_RESPELL {
            1
        } else {
            spellings.len()
        };
        let mut longer = Vec::new();
        for name in &names {
            for spelling in spellings.iter().take(used) {
                longer.push(format!("{name} {spelling}"));
            }
        }
        names.extend(longer);
    }
    names.into_iter().skip(1)
}

/// `London` in `London SW1A 1AA`, and `Denver` in `Denver Metro Area`.
fn town_in(text: &str) -> Option<String> {
    let words: Vec<&str> = text
        .split_whitespace()
        .filter(|word| is_part_of_a_name(word))
        .collect();
    if words.is_empty() {
        return None;
    }
    Some(words.join(" "))
}

fn is_part_of_a_name(word: &str) -> bool {
    let is_postcode = word.contains(|c: char| c.is_ascii_digit());
    !is_postcode && !WORDS_AROUND_A_TOWN.contains(&word.to_lowercase().as_str())
}
