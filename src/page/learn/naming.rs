//! Names for collections and fields. They enter tool definitions, so each is a few plain words from
//! an address, a label or a class.

use super::column::{Column, Origin};
use super::share::{NEARLY_ALL, share_of};
use super::words;
use crate::config::FieldType;

const MAX_FIELD_WORDS: usize = 4;
const MAX_FIELD_BYTES: usize = 30;
/// A collection's name is a part of its tools' names, and so is shorter.
const MAX_COLLECTION_WORDS: usize = 3;
const COLLECTION_BYTES: std::ops::RangeInclusive<usize> = 3..=24;
const DIGITS_IN_A_PHONE_NUMBER: std::ops::RangeInclusive<usize> = 7..=15;
#[rustfmt::skip]
const STATES: [&str; 9] = [
    "open", "closed", "merged", "resolved", "pending", "done", "draft", "active", "in progress",
];
/// Folders and scripts that do not say what their pages are.
const MUTE_FOLDERS: [&str; 14] = [
    "item", "page", "view", "show", "detail", "node", "content", "index", "entry", "record",
    "list", "all", "site", "home",
];
pub(super) const UNNAMED_COLLECTION: &str = "items";

/// `None` if the text has too many words, or none in Latin letters.
fn identifier(text: &str) -> Option<String> {
    let mut words = words::of_text(text);
    words.retain(|word| !matches!(word.as_str(), "the" | "our" | "all"));
    let name = words.join("_");
    let is_legal = name.starts_with(|c: char| c.is_ascii_alphabetic());
    (is_legal && words.len() <= MAX_FIELD_WORDS && name.len() <= MAX_FIELD_BYTES).then_some(name)
}

/// In the plural.
pub(super) fn of_collection(text: &str) -> Option<String> {
    let text = percent_encoding::percent_decode_str(text).decode_utf8_lossy();
    let name = identifier(&text)?;
    let is_telling = COLLECTION_BYTES.contains(&name.len())
        && name.split('_').count() <= MAX_COLLECTION_WORDS
        && !MUTE_FOLDERS.contains(&words::singular(&name).as_str());
    is_telling.then(|| words::plural(&name))
}

/// `subject` is the collection's singular, which classes repeat, as in `issue-state`.
pub(super) fn of_field(column: &Column, subject: &str) -> String {
    let by_words = match &column.origin {
        Origin::Labelled(text) | Origin::Badge(text) if words::meaning(text) == Some("author") => {
            Some("author".into())
        }
        Origin::Labelled(text) if text == "#" => Some("number".into()),
        Origin::Labelled(text) | Origin::Badge(text) => identifier(text),
        Origin::Trail => Some("category".into()),
        Origin::Stock => Some("in_stock".into()),
        Origin::Placed => by_hints(column, subject),
    };
    by_words
        .or_else(|| by_values(column))
        .unwrap_or_else(|| "detail".into())
}

pub(super) fn is_nameless(column: &Column) -> bool {
    column.origin == Origin::Placed && by_hints(column, "").is_none() && by_values(column).is_none()
}

fn by_hints(column: &Column, subject: &str) -> Option<String> {
    let mut amounts = column
        .hints
        .iter()
        .filter(|hint| words::names_another_amount(hint));
    if column.meaning() == Some("price")
        && let Some(kind) = amounts.next()
    {
        return Some(format!("{kind}_price"));
    }
    let suits_type = |hint: &&String| {
        let is_of_dates = matches!(
            words::meaning(hint),
            Some("date" | "published" | "updated" | "deadline" | "starts" | "ends")
        );
        is_of_dates == (column.kind() == FieldType::Date)
    };
    let mut hints = column
        .hints
        .iter()
        .filter(suits_type)
        .filter(|hint| words::singular(hint) != subject);
    let hint = hints
        .clone()
        .find(|hint| words::meaning(hint).is_some())
        .or(hints.next())?;
    match words::meaning(hint) {
        Some(meaning @ ("author" | "tags" | "phone" | "category")) => Some(meaning.into()),
        Some("label") => Some("labels".into()),
        _ => identifier(hint),
    }
}

fn by_values(column: &Column) -> Option<String> {
    let all = |holds: fn(&str) -> bool| share_of(column.entries(), holds) >= NEARLY_ALL;
    let is_phone = |text: &str| {
        let digits = text.chars().filter(char::is_ascii_digit).count();
        DIGITS_IN_A_PHONE_NUMBER.contains(&digits)
            && text
                .chars()
                .all(|c| c.is_ascii_digit() || " +()-/.".contains(c))
    };
    let is_state = |text: &str| STATES.contains(&text.to_lowercase().as_str());
    let name = match column.kind() {
        FieldType::Money => "price",
        FieldType::Date => "date",
        FieldType::Duration => "minutes",
        _ if all(is_state) => "status",
        _ if all(is_phone) => "phone",
        _ if all(|text| text.contains('@') && !text.contains(' ')) => "email",
        _ if all(|text| text.starts_with("www.") || text.starts_with("http")) => "website",
        _ => return None,
    };
    Some(name.into())
}

/// `name`, or else `name_2` and so on.
pub(super) fn unused(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    let mut names = std::iter::once(name.to_owned()).chain(numbered);
    names.find(|name| !is_taken(name)).unwrap_or_default()
}
