//! Rows and cards: what they add to the pages that they lead to, and the items that have no pages.

use super::{MANUALS, Names, Site};
use crate::address::{self, SitePath};
use crate::config::learned::Table;
use crate::config::{FieldType, PathPatterns};
use crate::page::learn::built_in::Evidence;
use crate::page::learn::column::{Column, Origin};
use crate::page::learn::facts::{self, MIN_FACTS};
use crate::page::learn::fields::{Chosen, Sample};
use crate::page::learn::groups::{Group, SAMPLE_PAGES};
use crate::page::learn::listing::Listing;
use crate::page::learn::report::GroupReport;
use crate::page::learn::share::{MOST, SOME, share, share_of};
use crate::page::learn::study::{Findings, PageFacts};
use crate::page::learn::{naming, words};

/// Fewer rows are read as quickly as they are listed.
const MIN_ROWS: usize = 5;
/// Pages with these words in their address have a table that explains, and lists no things.
const SMALL_PRINT: &str = "\
    comparison cookie datenschutz delivery faq imprint legal policy pricing privacy shipping size \
    sizing term";

/// A listing, with the group that it was found in.
#[derive(Clone, Copy)]
pub(super) struct Shown<'a> {
    group: &'a Group,
    findings: &'a Findings,
    pub(super) listing: &'a Listing,
}

impl<'a> Site<'a> {
    fn listings_in(&self, number: usize) -> impl Iterator<Item = Shown<'a>> + use<'a> {
        let (group, findings) = self.groups[number];
        findings.listings.iter().map(move |listing| Shown {
            group,
            findings,
            listing,
        })
    }

    /// Those whose rows lead to the group's pages.
    pub(super) fn listings_of(&self, group: &Group) -> Vec<Shown<'a>> {
        let Ok(when) = PathPatterns::try_from(group.when.clone()) else {
            return Vec::new();
        };
        let all = (0..self.groups.len()).flat_map(|number| self.listings_in(number));
        all.filter(|shown| shown.leads_to(group, &when)).collect()
    }

    /// Adds the fields that only this listing shows to the items of the group `number`.
    pub(super) fn add_cards(
        &mut self,
        number: usize,
        name: &str,
        shown: Shown<'a>,
        on_pages: &[Chosen<'_>],
        may_add_fields: bool,
    ) {
        let (group, of_items) = self.groups[number];
        let columns = shown.columns_new_to(of_items);
        let mut others = columns.clone();
        others.retain(|column| {
            let is_labelled = column.label().is_some() && column.varies();
            facts::is_fact(column) || is_labelled || matches!(column.origin, Origin::Badge(_))
        });
        let sample = Sample::of_cards(shown.listing, &shown.findings.pages[0]);
        let mut choice = self.choice(name, &group.when, &sample);
        choice.fill_declared(&columns);
        choice.add_others(&others, may_add_fields);
        choice.leave_out(|field| {
            let is_marked_up = |page: &PageFacts| {
                let item = page.main_item.as_ref();
                item.is_some_and(|item| item.values.contains_key(field))
            };
            on_pages.iter().any(|one| one.field.name == field)
                || of_items.pages.iter().any(is_marked_up)
        });
        let chosen = choice.finish();
        if !chosen.is_empty() {
            let mut table = self.new_table(name, shown.when());
            table.rows = Some(shown.listing.rows.clone());
            table.link.clone_from(&shown.listing.link);
            self.add_table(number, table, &chosen);
        }
    }

    /// Makes items of the group's rows, if they have no pages of their own.
    pub(super) fn add_rows(&mut self, number: usize) {
        for shown in self.listings_in(number).filter(Shown::is_of_items) {
            let listing = shown.listing;
            let sample = Sample::of_rows(listing, &shown.findings.pages[0]);
            let Some(name) = self.name_of_rows(shown, &sample) else {
                continue;
            };
            let columns: Vec<&Column> = listing.columns.iter().collect();
            let mut table = self.new_table(&name, shown.when());
            let mut choice = self.choice(&name, &table.when, &sample);
            choice.fill_declared(&columns);
            choice.add_others(&columns, true);
            let chosen = choice.finish();
            table.rows = Some(listing.rows.clone());
            table.min_fields = facts::min_fields(chosen.iter().map(|one| one.column));
            table.title = Some(listing.title.clone());
            let report = shown.report(&table);
            self.reports.push(report);
            if !self.add_table(self.reports.len() - 1, table, &chosen) {
                self.reports.pop();
            }
        }
    }

    fn name_of_rows(&self, shown: Shown<'_>, sample: &Sample<'_>) -> Option<String> {
        let listing = shown.listing;
        let when = shown.when();
        let evidence = Evidence {
            when: &when,
            columns: listing.columns.iter().collect(),
            pages: None,
        };
        let segments = when.iter().flat_map(|pattern| pattern.split(['/', '?']));
        let folders = segments.rev().filter(|segment| !segment.contains('='));
        let mut texts = folders.chain([listing.heading.as_str()]);
        let names = Names {
            built_in: evidence.collection(),
            from_site: texts.find_map(naming::of_collection),
        };
        let name = self.choose_name(&when, &listing.columns, sample, names)?;
        // Leave a collection to its pages: rows that do not lead to them would count each twice.
        let is_of_its_pages =
            |report: &GroupReport| report.collection.as_ref() == Some(&name) && !report.is_of_rows;
        if self.reports.iter().any(is_of_its_pages) {
            return None;
        }
        Some(name)
    }
}

impl<'a> Shown<'a> {
    /// The columns that say what the pages of the `items` do not.
    pub(super) fn columns_new_to(&self, items: &Findings) -> Vec<&'a Column> {
        let is_new = |listed: &&Column| {
            let mut own = items.columns.iter();
            !own.any(|own| facts::is_listed_again(listed, own))
        };
        self.listing.columns.iter().filter(is_new).collect()
    }

    fn leads_to(&self, group: &Group, when: &PathPatterns) -> bool {
        let targets = &self.listing.targets;
        let matches =
            |target: &Option<SitePath>| target.as_ref().is_some_and(|path| when.matches_page(path));
        let is_sampled = |target: &SitePath| {
            let mut sample = group.sample.iter();
            sample.any(|page| address::is_same_page(page, target))
        };
        // Ask for one of the very pages if all are known: a pattern may cover other groups too.
        let is_met = group.size > SAMPLE_PAGES || targets.iter().flatten().any(is_sampled);
        share_of(targets, matches) >= MOST && is_met && self.group.language == group.language
    }

    /// Whether the rows are items that nothing else describes.
    fn is_of_items(&self) -> bool {
        let listing = self.listing;
        let columns: Vec<&Column> = listing.columns.iter().collect();
        let is_marked_up = |page: &PageFacts| {
            listing.pages.contains(&page.path)
                && (page.has_listed_items || page.main_item.is_some())
        };
        // Where only some pages of a large group have the rows, it is not known which.
        let are_all_found = self.group.size <= SAMPLE_PAGES || self.is_on_most();
        let can_be_asked_for =
            |column: &&Column| column.varies() && column.kind() != FieldType::Text;
        let when = self.when();
        let only_explains = words::is_under(&when, MANUALS) || words::is_under(&when, SMALL_PRINT);
        listing.targets.len() >= MIN_ROWS
            && !only_explains
            && share_of(&listing.targets, Option::is_some) < SOME
            && !self.findings.pages.iter().any(is_marked_up)
            && are_all_found
            && facts::count(&columns) >= MIN_FACTS
            && columns.iter().any(can_be_asked_for)
    }

    /// Of its rows alone: other pages of the group may have other tables.
    fn report(&self, table: &Table) -> GroupReport {
        let pages = &self.listing.pages;
        let is_whole_group = table.when == self.group.when;
        GroupReport {
            when: table.when.clone(),
            pages: if is_whole_group {
                self.group.size
            } else {
                pages.len()
            },
            example: pages[0].to_string(),
            collection: Some(table.name.clone()),
            is_of_rows: true,
            ..GroupReport::default()
        }
    }

    fn is_on_most(&self) -> bool {
        share(self.listing.pages.len(), self.findings.pages.len()) >= MOST
    }

    fn when(&self) -> Vec<String> {
        if self.is_on_most() && !self.group.is_too_small() {
            return self.group.when.clone();
        }
        let pattern = |path: &SitePath| match address::stem(path) {
            "" => "/".to_owned(),
            stem => stem.to_owned(),
        };
        let mut patterns: Vec<String> = self.listing.pages.iter().map(pattern).collect();
        patterns.dedup();
        patterns
    }
}
