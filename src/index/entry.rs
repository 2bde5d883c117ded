//! Pages and items as the documents that a back end stores.

use std::collections::{BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use super::analysis::{Analyzer, document_words, fold, primary_language};
use super::query::{Columns, Document};
use super::{Validators, keys};
use crate::address::SitePath;
use crate::config::{Collection, Field, FieldType};
use crate::page::items::{Item, Moment, Place, Value};
use crate::page::{Page, Section, plain_text};

const CHARACTERS_PER_LINK_IN_A_LIST: usize = 60;
/// A list of countries would multiply their spellings.
const MOST_NAMES_TO_RESPELL: usize = 32;
const AROUND_A_CITY: [&str; 6] = ["greater", "metro", "metropolitan", "bay", "area", "region"];

/// A page as it was crawled, kept whole so that a refresh can reuse it after a 304.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct PageRecord {
    pub(crate) path: SitePath,
    pub(crate) validators: Validators,
    pub(crate) page: Page,
}

/// Where an address leads. Every page view asks, so this is kept apart from the page's text.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Location {
    pub(crate) path: SitePath,
    pub(crate) title: String,
    /// The collections that the page's main items belong to.
    pub(crate) subjects: Vec<String>,
}

impl PageRecord {
    pub(crate) fn location(&self) -> Location {
        let subjects = self
            .page
            .items
            .iter()
            .filter(|item| item.main)
            .map(|item| item.collection.clone());
        Location {
            path: self.path.clone(),
            title: self.page.title.clone(),
            subjects: subjects.collect(),
        }
    }
}

/// The part of a stored [`PageRecord`] that answers need, which is much quicker to read.
#[derive(Debug, Deserialize)]
pub(crate) struct PageRow {
    pub(crate) path: SitePath,
    pub(crate) page: PageText,
}

#[derive(Debug, Deserialize)]
pub(crate) struct PageText {
    pub(crate) title: String,
    pub(crate) description: Option<String>,
    pub(crate) language: Option<String>,
    pub(crate) markdown: String,
    pub(crate) sections: Vec<Section>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct ItemRow {
    pub(crate) path: SitePath,
    pub(crate) item: Item,
}

pub(crate) fn columns(collections: &[Collection]) -> Columns {
    let mut columns = Columns::default();
    columns
        .numbers
        .extend([keys::EXPIRES.into(), keys::DEPTH.into()]);
    columns.labels.insert(keys::LANGUAGE_LABEL.into());
    for field in collections.iter().flat_map(|collection| &collection.fields) {
        columns
            .numbers
            .extend(field.kind.is_ordered().then(|| field.name.clone()));
        columns
            .numbers
            .extend(field.time.then(|| keys::instant(&field.name)));
        columns
            .labels
            .extend(is_labelled(field).then(|| field.name.clone()));
    }
    columns
}

/// Whether lists can group by the field. A money field's label is its currency.
pub(crate) fn is_labelled(field: &Field) -> bool {
    let is_words = matches!(
        field.kind,
        FieldType::Text | FieldType::Keyword | FieldType::Place
    );
    field.kind == FieldType::Money || (is_words && !field.filters().is_empty())
}

fn stored(record: &impl Serialize) -> String {
    serde_json::to_string(record).expect("records have only string keys")
}

pub(crate) fn page_document(record: &PageRecord) -> Document {
    let page = &record.page;
    let mut analyzer = Analyzer::new(page.language.as_deref());
    let (linked, own): (Vec<&Section>, Vec<&Section>) = page
        .sections
        .iter()
        .partition(|section| leads_elsewhere(section, &page.markdown));
    let headings: Vec<&str> = own.iter().map(|section| section.heading.as_str()).collect();
    let body = plain_text(&page.markdown);
    let mut texts =
        [page.title.as_str(), &headings.join("\n"), &body].map(|text| analyzer.terms_of(text));
    // A list repeats the words of the pages that it leads to, and would rank above them.
    if linked.len() > own.len()
        || page.markdown.matches("](").count() * CHARACTERS_PER_LINK_IN_A_LIST > body.len()
    {
        texts[2] = texts[2]
            .split_inclusive(' ')
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
    }
    let language = page
        .language
        .as_deref()
        .and_then(primary_language)
        .unwrap_or_default();
    Document {
        order: record.path.to_string(),
        texts,
        spellings: spellings([&page.title, &body]),
        keys: vec![
            keys::PAGE.into(),
            keys::page_at(&record.path),
            keys::language(&language),
        ],
        numbers: Vec::new(),
        labels: vec![(keys::LANGUAGE_LABEL.into(), language)],
        stored: stored(record),
    }
}

/// Whether the heading is a link to another page, as on a card.
fn leads_elsewhere(section: &Section, markdown: &str) -> bool {
    let line = markdown
        .get(section.range.clone())
        .and_then(|text| text.lines().next())
        .unwrap_or_default();
    let heading = line.trim_start_matches(['#', '-', ' ']);
    let target = heading
        .strip_prefix('[')
        .and_then(|link| link.strip_suffix(')')?.rsplit_once("]("))
        .map(|(_, target)| target);
    section.level > 1 && target.is_some_and(|target| !target.contains('#'))
}

fn spellings(texts: [&str; 2]) -> String {
    let words = texts
        .into_iter()
        .flat_map(|text| document_words(text).into_iter().map(|range| &text[range]));
    let distinct: HashSet<&str> = words
        .filter(|word| word.len() > 2 && word.chars().all(char::is_alphabetic))
        .collect();
    distinct.into_iter().map(|word| fold(word) + " ").collect()
}

pub(crate) fn address_document(address: &SitePath, location: &Location) -> Document {
    let depth = crate::address::stem(address).matches('/').count()
        + usize::from(address.query().is_some())
        + 2 * location.subjects.len();
    Document {
        order: format!("{address} address"),
        keys: vec![keys::address(address)],
        numbers: (*address == location.path)
            .then(|| (keys::DEPTH.into(), depth as f64))
            .into_iter()
            .collect(),
        stored: stored(location),
        ..Document::default()
    }
}

/// How an item stands among its `hreflang` twins.
#[derive(Debug, Clone, Default)]
pub(crate) struct Translation {
    pub(crate) language: Option<String>,
    /// Another twin stands for this one when no language is asked for.
    pub(crate) is_secondary: bool,
    /// Another twin, for another region, stands for this one in its language.
    pub(crate) is_regional: bool,
    pub(crate) twin_languages: BTreeSet<String>,
}

/// `position` tells apart the items that share a path, and `page_terms` is the analysed text of
/// the item's own page.
pub(crate) fn item_document(
    row: &ItemRow,
    position: usize,
    collection: &Collection,
    translation: &Translation,
    page_terms: &str,
) -> Document {
    let item = &row.item;
    let language = translation.language.as_deref().unwrap_or_default();
    let mut analyzer = Analyzer::new(Some(language));
    let mut document = Document {
        order: format!("{} {position:08}", row.path),
        stored: stored(row),
        ..Document::default()
    };
    document.keys.push(keys::collection(&collection.name));
    document
        .keys
        .extend((!translation.is_regional).then(|| keys::language(language)));
    document
        .keys
        .extend((!translation.is_secondary).then(|| keys::PRIMARY.into()));
    let languages = translation
        .twin_languages
        .iter()
        .map(String::as_str)
        .chain([language]);
    document.keys.extend(languages.map(keys::available_in));
    document.numbers.extend(
        item.expires
            .map(|moment| (keys::EXPIRES.into(), moment as f64)),
    );

    let mut field_words = Vec::new();
    for field in &collection.fields {
        let Some(value) = item.values.get(&field.name) else {
            continue;
        };
        file_value(&mut document, field, value, &mut analyzer);
        match value {
            Value::Texts(texts) if field.kind != FieldType::Url => {
                field_words.extend(texts.iter().map(String::as_str))
            }
            Value::Places(places) => field_words.extend(
                places
                    .iter()
                    .flat_map(|place| place.parts.iter().flatten())
                    .map(String::as_str),
            ),
            _ => {}
        }
    }
    // A page also shows other items ("similar jobs"), whose words must not make this one match.
    let body = if is_full_text(&item.description) {
        String::new()
    } else {
        page_terms.to_owned()
    };
    document.texts = [
        analyzer.terms_of(&item.title),
        analyzer.terms_of(&field_words.join("\n")),
        analyzer.terms_of(&item.description) + &body,
    ];
    document
}

/// Markup with less than this gives a summary, and the page has the rest.
fn is_full_text(description: &str) -> bool {
    description.len() >= 600 && !description.ends_with('…')
}

fn file_value(document: &mut Document, field: &Field, value: &Value, analyzer: &mut Analyzer) {
    let name = &field.name;
    let mut labels: Vec<&str> = Vec::new();
    match value {
        Value::Texts(texts) if is_labelled(field) => {
            for text in texts {
                match field.kind {
                    FieldType::Text => document.keys.extend(keys::phrases(name, text, analyzer)),
                    _ => document.keys.push(keys::value(name, text)),
                }
                // An item in `Home > Kitchen > Cups` is in each of them.
                let levels = text
                    .split(" > ")
                    .filter(|level| field.kind == FieldType::Keyword && level != text);
                document
                    .keys
                    .extend(levels.map(|level| keys::value(name, level)));
                labels.push(text);
            }
        }
        Value::Places(places) if is_labelled(field) => {
            document.keys.extend(
                places
                    .iter()
                    .flat_map(place_names)
                    .map(|place| keys::value(name, &place)),
            );
            labels.extend(places.iter().map(|place| place.label.as_str()));
        }
        Value::Texts(_) | Value::Places(_) => {}
        Value::Boolean(state) => document.keys.push(keys::value(name, &state.to_string())),
        Value::Number(number) => document.numbers.push((name.clone(), *number)),
        Value::Date(moment) => {
            document
                .numbers
                .push((name.clone(), day_number(moment.day)));
            document.numbers.extend(
                field
                    .time
                    .then(|| (keys::instant(name), instant_number(moment))),
            );
        }
        Value::Money(money) => {
            let Some(amount) = (if field.periodic {
                money.yearly_top()
            } else {
                money.min
            }) else {
                return;
            };
            let currency = money.currency.as_deref().unwrap_or_default();
            document.numbers.push((name.clone(), amount));
            document.keys.push(keys::value(name, currency));
            labels.push(currency);
        }
    }
    document.keys.push(keys::has(name));
    let mut seen = HashSet::new();
    let distinct = labels
        .into_iter()
        .filter(|label| seen.insert(keys::comparable(label)));
    document
        .labels
        .extend(distinct.map(|label| (name.clone(), label.to_owned())));
}

/// Every way to ask for a place: any of its parts in order, each in any spelling.
fn place_names(place: &Place) -> Vec<String> {
    let mut names = vec![String::new()];
    // The names double with each part, so a long address is cut to its first and last ones.
    let middle = 2..place.parts.len().saturating_sub(3);
    for (_, spellings) in place
        .parts
        .iter()
        .enumerate()
        .filter(|(position, _)| !middle.contains(position))
    {
        let spellings = &spellings[..if names.len() > MOST_NAMES_TO_RESPELL {
            1
        } else {
            spellings.len()
        }];
        let longer: Vec<String> = names
            .iter()
            .flat_map(|name| spellings.iter().map(move |part| format!("{name} {part}")))
            .collect();
        names.extend(longer);
    }
    names[0].clone_from(&place.label);
    // A town is also found in `London SW1A 1AA` and `Denver Metro Area`.
    for piece in place
        .parts
        .iter()
        .flatten()
        .flat_map(|part| Place::pieces(part))
    {
        let is_name = |word: &&str| {
            !word.contains(|c: char| c.is_ascii_digit())
                && !AROUND_A_CITY.contains(&word.to_lowercase().as_str())
        };
        names.extend(
            Some(
                piece
                    .split_whitespace()
                    .filter(is_name)
                    .collect::<Vec<_>>()
                    .join(" "),
            )
            .filter(|name| !name.is_empty()),
        );
    }
    names
}

/// Days since 1970.
pub(crate) fn day_number(day: jiff::civil::Date) -> f64 {
    (day.duration_since(jiff::civil::date(1970, 1, 1)).as_secs() / 86_400) as f64
}

/// Unix time, taking a time without an offset as UTC.
pub(crate) fn instant_number(moment: &Moment) -> f64 {
    let since_midnight = moment.time.map_or(0, |time| {
        time.duration_since(jiff::civil::Time::midnight()).as_secs()
    });
    day_number(moment.day) * 86_400.0
        + (since_midnight - i64::from(moment.offset_seconds.unwrap_or(0))) as f64
}
