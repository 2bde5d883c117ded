//! Texts from the page as a field's value, by the readers that read markup.

use std::sync::LazyLock;

use regex::Regex;

use crate::config::{Field, FieldType};
use crate::page::items::graph::{Graph, MarkupKind, Placement, Stored};
use crate::page::items::read::{FieldReader, last_key};
use crate::page::items::{PageInfo, Value};

/// What templates print in place of a value, in lower case.
#[rustfmt::skip]
const NO_VALUE: [&str; 14] = [
    "none", "unknown", "unspecified", "not specified", "not stated", "not set", "not available",
    "not provided", "tbd", "tba", "uncategorized", "–", "—", "--",
];

/// `currency` is that of a bare amount.
pub(super) fn value(
    field: &Field,
    texts: Vec<String>,
    currency: Option<String>,
    reader: &mut FieldReader<'_>,
) -> Option<Value> {
    // Use the property's usual name, since a rating or a kind of employment is known by it.
    let mut keys: Vec<String> = (field.from.iter())
        .map(|path| {
            if path.contains('+') {
                "value".into()
            } else {
                last_key(path)
            }
        })
        .collect();
    // Try the later names only for a yes or no, which `remote` also takes from a place.
    if field.kind != FieldType::Boolean {
        keys.truncate(1);
    }
    if keys.is_empty() {
        keys.push("value".into());
    }
    keys.iter().find_map(|key| {
        let mut graph = Graph::default();
        let node = graph.add(MarkupKind::PageLevel, Placement::Standalone, None);
        for text in &texts {
            graph.push(node, key, Stored::Text(text.clone()));
        }
        if let Some(currency) = &currency {
            graph.push(node, "currency", Stored::Text(currency.clone()));
        }
        reader.value(graph.thing(node), key, field)
    })
}

/// Warns of nothing, since the owner did not ask for the value.
pub(in crate::page) fn quietly(
    field: &Field,
    mut texts: Vec<String>,
    page: &PageInfo<'_>,
) -> Option<Value> {
    if field.kind != FieldType::Boolean {
        texts.retain(|text| !says_there_is_none(text, &field.name));
    }
    if field.name == "starts" {
        texts = texts.iter().map(|text| first_of_days(text)).collect();
    }
    // Without a language, take `9,970` for thousands: a page seldom shows three decimals.
    let has_comma = texts.iter().any(|text| text.contains(','));
    let page = PageInfo {
        language: page.language.or(has_comma.then_some("en")),
        ..*page
    };
    let mut reader = FieldReader {
        page: &page,
        warnings: &mut Vec::new(),
    };
    // Take no rent for a price: `£2,000 a month` is not cheaper than `£90,000`.
    if field.kind == FieldType::Money && !field.periodic {
        let mut rent = field.clone();
        rent.periodic = true;
        if let Some(Value::Money(money)) = value(&rent, texts.clone(), None, &mut reader)
            && money.period.is_some()
        {
            return None;
        }
    }
    value(field, texts, None, &mut reader)
}

/// `20–22 May 2027` and `May 20–22, 2027` start on the 20th.
fn first_of_days(text: &str) -> String {
    static DAYS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(^|\s)([0-9]{1,2}) ?[–-] ?[0-9]{1,2}(,? \p{L}+ [0-9]{4}|, [0-9]{4})")
            .expect("it is valid")
    });
    DAYS.replace(text, "$1$2$3").into_owned()
}

/// As `Unknown` does, and `No milestone` where the field is `milestone`.
pub(in crate::page) fn says_there_is_none(text: &str, name: &str) -> bool {
    let text = text.trim_end_matches('.').to_lowercase();
    let thing = name.replace('_', " ");
    let denies_it = |rest: &str| !thing.is_empty() && rest.starts_with(thing.trim_end_matches('s'));
    NO_VALUE.contains(&text.as_str()) || text.strip_prefix("no ").is_some_and(denies_it)
}

/// As `3 days ago` is.
pub(in crate::page) fn is_relative_time(text: &str) -> bool {
    static WORDS: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?i)\bago$|^(?:vor|il y a|hace) \d|^(?:yesterday|today|just now)\b";
        Regex::new(pattern).expect("it is valid")
    });
    WORDS.is_match(text)
}
