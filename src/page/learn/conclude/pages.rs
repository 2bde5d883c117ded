//! Groups whose pages each describe one thing.

use super::listings::Shown;
use super::{MANUALS, Names, Site};
use crate::config::FieldType;
use crate::config::learned::Table;
use crate::page::learn::built_in::Evidence;
use crate::page::learn::column::{Column, Origin};
use crate::page::learn::facts::{self, MIN_FACTS};
use crate::page::learn::fields::{Chosen, MAX_FIELDS, Sample};
use crate::page::learn::groups::{Group, is_of_kinds};
use crate::page::learn::share::{NEARLY_ALL, SOME};
use crate::page::learn::study::{Findings, PageFacts};
use crate::page::learn::{closing, naming, words};

impl Site<'_> {
    /// If the group's pages are items, its report gets the name of their collection.
    pub(super) fn add_pages(&mut self, number: usize) {
        let (group, findings) = self.groups[number];
        let listings = self.listings_of(group);
        let marked_up = findings.marked_up_as().map(String::from);
        self.reports[number].collection.clone_from(&marked_up);
        let is_pinned = |name: &str| {
            let owners = self.owners.collection(name);
            owners.is_some_and(|collection| !collection.sources.is_empty())
        };
        if findings.layout.is_none() || marked_up.as_deref().is_some_and(is_pinned) {
            return;
        }
        let sample = Sample::of_pages(&findings.pages);
        let name = marked_up.clone();
        let Some(name) = name.or_else(|| self.name_of_pages(number, &listings, &sample)) else {
            return;
        };

        // Give a translation only the fields that the main language has: its labels differ.
        let has_table = self.tables.iter().any(|table| table.name == name);
        let may_add_fields = !(has_table && self.is_translation(group));
        let columns: Vec<&Column> = findings.columns.iter().collect();
        let mut others = columns.clone();
        if findings.has_real_markup() {
            // Add only what has a label: the markup's author has said what else matters.
            others.retain(|column| column.label().is_some() && column.varies());
        } else if !self.is_named_from_site(&name) {
            others.retain(|column| suits_a_built_in_collection(column));
        }
        let mut choice = self.choice(&name, &group.when, &sample);
        choice.fill_declared(&columns);
        choice.add_others(&others, may_add_fields);
        let on_pages = choice.finish();

        let (table, chosen) = self.table_of_pages(number, &name, &on_pages);
        let is_idle = chosen.is_empty() && marked_up.is_some();
        if !is_idle && !self.add_table(number, table, &chosen) {
            return;
        }
        let may_add_fields = may_add_fields && !findings.has_real_markup();
        for shown in listings {
            self.add_cards(number, &name, shown, &on_pages, may_add_fields);
        }
        self.reports[number].collection = Some(name);
    }

    /// With those of the `chosen` fields that it is to have.
    fn table_of_pages<'a>(
        &self,
        number: usize,
        name: &str,
        chosen: &[Chosen<'a>],
    ) -> (Table, Vec<Chosen<'a>>) {
        let (group, findings) = self.groups[number];
        let mut chosen = chosen.to_vec();
        let mut table = self.new_table(name, Vec::new());
        table.requires.clone_from(&findings.requires);
        if is_left_to_markup(name, findings) {
            chosen.retain(|one| one.adds_to_markup);
            // Require something of every page, so that it counts as a further table.
            if table.requires.is_none() {
                table.requires = "body".to_owned().try_into().ok();
            }
        } else {
            table.when.clone_from(&group.when);
            table.min_fields = facts::min_fields(chosen.iter().map(|one| one.column));
            table.title.clone_from(&findings.title);
            // Do not heed a notice that all pages have: it is a choice in a form for complaints.
            let is_telling = findings.share_of_pages(|page| page.says_it_is_closed) < NEARLY_ALL;
            if is_telling
                && name == "jobs"
                && let Some(jobs) = self.config.collection(name)
                && let Some(closed) = closing::field(jobs)
                && chosen.iter().all(|one| one.field.name != closed.name)
            {
                chosen.truncate(MAX_FIELDS - 1);
                table.expires.push(closed.name.clone());
                table.fields.push(closed);
            }
        }
        (table, chosen)
    }

    /// `None` unless the pages each describe one thing.
    fn name_of_pages(
        &self,
        number: usize,
        listings: &[Shown<'_>],
        sample: &Sample<'_>,
    ) -> Option<String> {
        let (group, findings) = self.groups[number];
        if !findings.may_be_items || is_only_listings(findings) || self.is_below_items(group) {
            return None;
        }
        let own: Vec<&Column> = findings.columns.iter().collect();
        let fullest = listings
            .iter()
            .max_by_key(|shown| shown.listing.columns.len());
        let listed = fullest.map_or(Vec::new(), |shown| shown.columns_new_to(findings));
        let fact_count = facts::count(&own) + facts::count(&listed);
        let evidence = Evidence {
            when: &group.when,
            columns: [own, listed].concat(),
            pages: Some(findings),
        };
        // The page of a tag with one post has that post's date, and is no post.
        let is_an_index = group.when.iter().all(|pattern| is_of_kinds(pattern));
        let built_in = if is_an_index {
            None
        } else {
            evidence.collection()
        };
        let is_a_manual = words::is_under(&group.when, MANUALS);
        if is_a_manual || (built_in.is_none() && fact_count < MIN_FACTS) {
            return None;
        }
        let headings = listings.iter().map(|shown| &shown.listing.heading);
        let mut texts = group.folder.iter().chain(headings);
        let names = Names {
            built_in,
            from_site: texts.find_map(|text| naming::of_collection(text)),
        };
        self.choose_name(&group.when, &findings.columns, sample, names)
    }

    /// Whether each page is a further view of an item, as `/issues/*/history` is.
    fn is_below_items(&self, group: &Group) -> bool {
        let of_pages = self.tables.iter().filter(|table| table.rows.is_none());
        let items: Vec<&String> = of_pages.flat_map(|table| &table.when).collect();
        let is_below = |pattern: &String| {
            let mut rests = items.iter().filter_map(|item| pattern.strip_prefix(*item));
            !pattern.ends_with("/*") && rests.any(|rest| rest.starts_with(['/', '?']))
        };
        group.when.iter().all(is_below)
    }
}

/// Whether only pages with markup are items. A board takes the markup off a job that is filled,
/// whereas a shop leaves it off a product that has no price.
fn is_left_to_markup(name: &str, findings: &Findings) -> bool {
    let can_end = matches!(name, "jobs" | "events");
    let all_have_it = findings.pages.iter().all(|page| page.main_item.is_some());
    findings.has_real_markup() && (can_end || (all_have_it && name != "products"))
}

/// Such a collection has its fields already, so a name that only a class gives is not enough.
fn suits_a_built_in_collection(column: &Column) -> bool {
    let is_plain = column.meaning().is_some() || column.kind() != FieldType::Text;
    column.origin != Origin::Placed || (column.varies() && is_plain && !naming::is_nameless(column))
}

/// Pages that list others need labelled facts of their own, since each shows those of its rows.
fn is_only_listings(findings: &Findings) -> bool {
    let lists_others = |page: &PageFacts| {
        findings.listings.iter().any(|listing| {
            listing.pages.contains(&page.path) && listing.targets.iter().any(Option::is_some)
        })
    };
    let is_labelled_fact = |column: &&Column| column.label().is_some() && facts::is_fact(column);
    findings.share_of_pages(lists_others) >= SOME
        && findings.columns.iter().filter(is_labelled_fact).count() < MIN_FACTS
}
