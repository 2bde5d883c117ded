//! Whether a group is of a built-in collection, and which column is each of its fields.

mod fit;

use super::column::Column;
use super::facts::MAX_UNLABELLED_DISTANCE;
use super::share::{MOST, NEARLY_ALL, SOME, share_of};
use super::study::{Findings, PageFacts};
use super::words;
use crate::config::FieldType;
use crate::page::items::is_kind_of_employment;
pub(super) use fit::{Fit, fit};

const JOB_FOLDERS: &str = "job career vacancy position opening opportunity stellen emploi";
const PRODUCT_FOLDERS: &str = "product shop store catalog catalogue produkt produit";
const EVENT_FOLDERS: &str = "event calendar concert agenda veranstaltung veranstaltungen";
const RECIPE_FOLDERS: &str = "recipe rezept rezepte recette";
const ARTICLE_FOLDERS: &str = "blog post article news story journal writing essay artikel";
/// A column that fewer units have is no evidence.
const MIN_PRESENCE: f64 = 0.48;
/// Of a post, unless its address says what it is.
const MIN_POST_PROSE_LENGTH: usize = 200;
/// With more labelled facts than a post has, a dated page is a record.
const MAX_OTHER_FACTS_OF_A_POST: usize = 1;
/// A date this near to the title is a dateline.
const MAX_DATELINE_DISTANCE: usize = 3;
const YEARS: std::ops::Range<u16> = 1990..2100;

/// What speaks for one collection or another.
pub(super) struct Evidence<'a> {
    pub(super) when: &'a [String],
    pub(super) columns: Vec<&'a Column>,
    /// `None` for rows.
    pub(super) pages: Option<&'a Findings>,
}

impl Evidence<'_> {
    pub(super) fn collection(&self) -> Option<&'static str> {
        let verdicts = [
            ("jobs", self.is_of_jobs()),
            ("recipes", self.is_of_recipes()),
            ("events", self.is_of_events()),
            ("products", self.is_of_products()),
            ("articles", self.is_of_articles()),
        ];
        let (name, _) = verdicts.into_iter().find(|(_, holds)| *holds)?;
        Some(name)
    }

    fn is_under(&self, folders: &str) -> bool {
        words::is_under(self.when, folders)
    }

    fn common(&self) -> impl Iterator<Item = &Column> {
        let columns = self.columns.iter().copied();
        columns.filter(|column| column.presence() >= MIN_PRESENCE)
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

    fn share_of_pages(&self, holds: fn(&PageFacts) -> bool) -> f64 {
        self.pages
            .map_or(0.0, |findings| findings.share_of_pages(holds))
    }

    /// The less the address and the page say so, the more facts of a job it takes.
    fn is_of_jobs(&self) -> bool {
        let has_terms = self.common().any(is_employment_type);
        let named = ["company", "location", "salary"].into_iter();
        let facts = named.filter(|meaning| self.has(meaning)).count() + usize::from(has_terms);
        if self.is_under(JOB_FOLDERS) {
            facts >= 1 && self.columns.len() > 1
        } else if self.share_of_pages(|page| page.invites_applications) >= MOST {
            facts >= 2
        } else {
            facts >= 3
        }
    }

    fn is_of_recipes(&self) -> bool {
        // A shop lists ingredients too.
        let lists_ingredients = self.has("ingredients") && !self.has_price();
        let has_their_facts = self.has("cuisine") || self.has("minutes");
        lists_ingredients || (self.is_under(RECIPE_FOLDERS) && has_their_facts)
    }

    fn is_of_events(&self) -> bool {
        let has_their_facts = self.has("starts") && self.has("location");
        self.common().any(is_start) && (self.is_under(EVENT_FOLDERS) || has_their_facts)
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
        let has_dated_addresses =
            findings.share_of_pages(|page| has_year(page.path.as_str())) >= NEARLY_ALL;
        let is_a_blog = self.is_under(ARTICLE_FOLDERS) || has_dated_addresses;
        self.has_date() && !self.has("status") && (is_a_blog || self.looks_like_posts(findings))
    }

    fn looks_like_posts(&self, findings: &Findings) -> bool {
        let is_other_fact = |column: &&Column| {
            let is_of_posts = matches!(
                column.meaning(),
                Some("author" | "category" | "tags" | "date" | "published" | "updated")
            );
            let is_fact = column.label().is_some() || column.kind() == FieldType::Money;
            is_fact && column.varies() && !is_of_posts
        };
        let dates = || self.common().filter(|column| is_own_date(column));
        let has_their_marks = self.has("author")
            || self.has("tags")
            || findings.share_of_pages(|page| page.is_in_article) >= NEARLY_ALL
            || dates().any(|date| date.distance <= MAX_DATELINE_DISTANCE);
        findings.usual_prose_length() >= MIN_POST_PROSE_LENGTH
            && self.common().filter(is_other_fact).count() <= MAX_OTHER_FACTS_OF_A_POST
            && dates().any(Column::varies)
            && has_their_marks
    }
}

/// As `/2026/03/spring` and `/2026-03-01-spring` have.
fn has_year(path: &str) -> bool {
    let is_year = |part: &str| part.parse().is_ok_and(|year| YEARS.contains(&year));
    let path = path.trim_end_matches('/');
    let (folders, name) = path.rsplit_once('/').unwrap_or_default();
    let (start, _) = name.split_once('-').unwrap_or_default();
    folders.split('/').any(is_year) || is_year(start)
}

/// A date of the item itself, and not of its last change or its end.
fn is_own_date(column: &Column) -> bool {
    let mut hints = column.hints.iter();
    let is_of_a_change = hints.any(|hint| words::meaning(hint) == Some("updated"));
    let says_so = match column.meaning() {
        Some(meaning) => matches!(meaning, "date" | "published" | "starts"),
        None => column.label().is_none() && column.distance <= MAX_UNLABELLED_DISTANCE,
    };
    column.kind() == FieldType::Date && says_so && !is_of_a_change
}

/// A date that may be an event's, and so not that of its announcement.
fn is_start(column: &Column) -> bool {
    is_own_date(column) && column.meaning() != Some("published")
}

fn is_employment_type(column: &Column) -> bool {
    let has_one = |texts: &Vec<String>| texts.iter().any(|text| is_kind_of_employment(text));
    !column.kind().is_ordered() && share_of(column.present(), has_one) >= MOST
}
