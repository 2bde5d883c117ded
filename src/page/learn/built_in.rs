//! Whether a group is of a built-in collection, and which column is each of its fields.

use super::column::{Column, Origin};
use super::share::{MOST, NEARLY_ALL, SOME, share_of};
use super::study::Findings;
use super::words;
use crate::config::{Field, FieldType};
use crate::page::items::is_kind_of_employment;

const JOB_FOLDERS: &str = "job career vacancy position opening opportunity stellen emploi";
const PRODUCT_FOLDERS: &str = "product shop store catalog catalogue produkt produit";
const EVENT_FOLDERS: &str = "event calendar concert veranstaltung veranstaltungen";
const RECIPE_FOLDERS: &str = "recipe rezept rezepte recette";
const ARTICLE_FOLDERS: &str = "blog post article news story journal writing essay artikel";
/// Of a post, unless its address says what it is.
const MIN_POST_PROSE_LENGTH: usize = 200;
/// With more labelled facts than a post has, a dated page is a record.
const MAX_OTHER_FACTS_OF_A_POST: usize = 1;
/// An unnamed price or date that is further from the title may be of something else.
const MAX_UNNAMED_DISTANCE: usize = 15;

/// What speaks for one collection or another.
pub(super) struct Evidence<'a> {
    /// The words of the addresses.
    pub(super) folders: Vec<String>,
    pub(super) columns: Vec<&'a Column>,
    /// `None` for rows.
    pub(super) pages: Option<&'a Findings>,
}

impl Evidence<'_> {
    pub(super) fn collection(&self) -> Option<&'static str> {
        let rules: [(&str, fn(&Self) -> bool); 5] = [
            ("jobs", Self::is_of_jobs),
            ("recipes", Self::is_of_recipes),
            ("events", Self::is_of_events),
            ("products", Self::is_of_products),
            ("articles", Self::is_of_articles),
        ];
        let (name, _) = rules.iter().find(|(_, holds)| holds(self))?;
        Some(name)
    }

    fn is_under(&self, folders: &str) -> bool {
        let mut names = self.folders.iter().map(|name| words::singular(name));
        names.any(|name| folders.split(' ').any(|known| known == name))
    }

    fn common(&self) -> impl Iterator<Item = &Column> {
        self.columns
            .iter()
            .copied()
            .filter(|column| column.presence() >= MOST * 0.8)
    }

    fn has(&self, meaning: &str) -> bool {
        self.common()
            .any(|column| column.meaning() == Some(meaning))
    }

    fn has_date(&self) -> bool {
        self.common().any(is_own_date)
    }

    fn has_price(&self) -> bool {
        self.common()
            .any(|column| column.kind() == FieldType::Money && !column.definition.periodic)
    }

    fn share_of_pages(&self, holds: fn(&super::study::PageFacts) -> bool) -> f64 {
        self.pages
            .map_or(0.0, |findings| findings.share_of_pages(holds))
    }

    fn is_of_jobs(&self) -> bool {
        let has_terms = self.common().any(is_employment_type);
        let facts = [
            self.has("company"),
            self.has("location"),
            self.has("salary"),
            has_terms,
        ];
        let facts = facts.into_iter().filter(|has| *has).count();
        let says_so = self.is_under(JOB_FOLDERS)
            || self.share_of_pages(|page| page.invites_applications) >= MOST;
        let is_about_work = self.has("company") || self.has("salary") || has_terms;
        (says_so && facts >= 2 && is_about_work)
            || (self.is_under(JOB_FOLDERS) && facts >= 1 && self.columns.len() > 1)
            || (facts >= 3 && (has_terms || self.has("salary")))
    }

    fn is_of_recipes(&self) -> bool {
        self.has("ingredients") && !self.has_price()
            || (self.is_under(RECIPE_FOLDERS) && (self.has("cuisine") || self.has("minutes")))
    }

    fn is_of_events(&self) -> bool {
        self.has_date()
            && (self.is_under(EVENT_FOLDERS) || (self.has("starts") && self.has("location")))
    }

    fn is_of_products(&self) -> bool {
        let is_sold = self.share_of_pages(|page| page.has_buy_control) >= SOME;
        self.has_price()
            && (is_sold || self.is_under(PRODUCT_FOLDERS) || self.has("stock") || self.has("sku"))
    }

    fn is_of_articles(&self) -> bool {
        let Some(findings) = self.pages else {
            return false;
        };
        let is_other_fact = |column: &&Column| {
            let is_of_posts = matches!(
                column.meaning(),
                Some("author" | "category" | "tags" | "date" | "published" | "updated")
            );
            (column.label().is_some() || column.kind() == FieldType::Money)
                && column.varies()
                && !is_of_posts
        };
        let has_dated_addresses =
            findings.share_of_pages(|page| has_year(page.path.as_str())) >= NEARLY_ALL;
        let is_a_blog = self.is_under(ARTICLE_FOLDERS) || has_dated_addresses;
        let looks_like_one = findings.usual_prose_length() >= MIN_POST_PROSE_LENGTH
            && self.common().filter(is_other_fact).count() <= MAX_OTHER_FACTS_OF_A_POST
            && self
                .common()
                .any(|column| is_own_date(column) && column.varies())
            && (self.has("author")
                || self.has("tags")
                || self.share_of_pages(|page| page.is_in_article) >= NEARLY_ALL
                || self
                    .common()
                    .any(|column| is_own_date(column) && column.distance <= 3));
        self.has_date() && !self.has("status") && (is_a_blog || looks_like_one)
    }
}

fn has_year(path: &str) -> bool {
    let is_year = |part: &str| {
        part.parse()
            .is_ok_and(|year: u16| (1990..2100).contains(&year))
    };
    let (folders, name) = path
        .trim_end_matches('/')
        .rsplit_once('/')
        .unwrap_or_default();
    folders.split('/').any(is_year)
        || name
            .split_once('-')
            .is_some_and(|(start, _)| is_year(start))
}

/// A date of the item itself, and not of its last change or its end.
fn is_own_date(column: &Column) -> bool {
    let is_unnamed = column.meaning().is_none() && column.label().is_none();
    let is_of_a_change = column
        .hints
        .iter()
        .any(|hint| words::meaning(hint) == Some("updated"));
    column.kind() == FieldType::Date
        && !is_of_a_change
        && (matches!(column.meaning(), Some("date" | "published" | "starts"))
            || (is_unnamed && column.distance <= MAX_UNNAMED_DISTANCE))
}

fn is_employment_type(column: &Column) -> bool {
    !column.kind().is_ordered()
        && share_of(column.present(), |texts| {
            texts.iter().any(|text| is_kind_of_employment(text))
        }) >= MOST
}

/// Two or three words with capitals.
fn is_of_names(column: &Column) -> bool {
    let is_name = |text: &str| {
        let words: Vec<&str> = text.split(' ').collect();
        let is_capitalised =
            |word: Option<&&str>| word.is_some_and(|word| word.starts_with(char::is_uppercase));
        (2..=3).contains(&words.len())
            && is_capitalised(words.first())
            && is_capitalised(words.last())
            && !text.contains(|c: char| c.is_ascii_digit() || c == '&')
    };
    share_of(column.entries(), is_name) >= NEARLY_ALL
}

/// How surely a column is a field.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    /// Its values or its type suggest it.
    Likely,
    /// Its label has the word among others, as `Price (excl. tax)` has.
    Mentioned,
    Named,
}

/// `None` if the column is not that field of `collection`.
pub(super) fn fit(column: &Column, field: &Field, collection: &str) -> Option<Fit> {
    let is_figure = column.kind().is_ordered();
    let is_readable = match field.kind {
        FieldType::Money | FieldType::Date | FieldType::Duration => {
            column.kind() == field.kind
                || (field.kind == FieldType::Duration && column.kind() == FieldType::Number)
        }
        FieldType::Text | FieldType::Number => column.kind() != FieldType::Boolean,
        FieldType::Keyword | FieldType::Place => !is_figure && column.kind() != FieldType::Boolean,
        FieldType::Boolean => !is_figure,
        FieldType::Url => false,
    };
    if !is_readable {
        return None;
    }
    let meaning = column.meaning().unwrap_or_default();
    let is_labelled_so = column
        .label()
        .is_some_and(|label| words::of_text(label).join("_") == field.name);
    let is_unnamed = column.origin == Origin::Placed
        && meaning.is_empty()
        && column.distance <= MAX_UNNAMED_DISTANCE;
    let is_bare = is_unnamed && collection == "articles" && column.hints.is_empty()
        || is_unnamed && collection == "articles" && column.locator.pattern.is_some();
    let mentions = |word: &str| {
        words::of_text(column.label().unwrap_or_default())
            .iter()
            .any(|own| words::meaning(own) == Some(word))
    };
    let (is_named, is_likely) = match field.name.as_str() {
        "in_stock" => return (column.origin == Origin::Stock).then_some(Fit::Named),
        "posted" | "published" | "starts" => (
            is_own_date(column) && !meaning.is_empty(),
            is_own_date(column),
        ),
        "employment_type" => (
            meaning == "employment_type" && is_employment_type(column),
            is_employment_type(column),
        ),
        "remote" => (meaning == "remote", meaning == "location"),
        "skills" => (meaning == "skills", meaning == "tags"),
        "tags" => (meaning == "tags", meaning == "label"),
        "category" => (
            meaning == "category" && column.origin != Origin::Trail,
            column.origin == Origin::Trail
                || (is_bare
                    && column.kind() == FieldType::Keyword
                    && !column.definition.many
                    && !is_of_names(column)),
        ),
        "author" => (meaning == "author", is_bare && is_of_names(column)),
        "price" if column.definition.periodic => return None,
        "price" if mentions("price") && meaning.is_empty() && !is_other_amount(column) => {
            return Some(Fit::Mentioned);
        }
        "price" => (
            meaning == "price" && !is_other_amount(column),
            is_unnamed && !is_other_amount(column),
        ),
        "salary" => (meaning == "salary", is_unnamed),
        "status" => return None,
        name => (meaning == name, false),
    };
    if is_named || is_labelled_so {
        Some(Fit::Named)
    } else {
        is_likely.then_some(Fit::Likely)
    }
}

/// As the price before a reduction is, or that of shipping.
fn is_other_amount(column: &Column) -> bool {
    const WORDS: [&str; 12] = [
        "list", "old", "was", "regular", "original", "retail", "compare", "save", "shipping",
        "delivery", "unit", "excl",
    ];
    let label = words::of_text(column.label().unwrap_or_default());
    label
        .iter()
        .chain(&column.hints)
        .any(|word| WORDS.contains(&word.as_str()))
}
