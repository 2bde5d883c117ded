//! From what each group shows to the rules for the site.
//!
//! | These | Give |
//! |---|---|
//! | Pages with markup | The fields that it lacks |
//! | Pages with the facts of a built-in collection | Its items |
//! | Other pages with at least two facts | A collection that is named from the site |
//! | Rows that lead to any such pages | The fields that those pages lack |
//! | Rows that lead to no page | Items, by the same rules as pages |

use super::built_in::Evidence;
use super::column::{Column, Origin};
use super::fields::{self, Choice};
use super::groups::{Group, SAMPLE_PAGES};
use super::memory::{Memory, Sighting};
use super::report::GroupReport;
use super::rows::Listing;
use super::share::{MOST, NEARLY_ALL, SOME, share, share_of};
use super::study::{Findings, PageFacts};
use super::{naming, words};
use crate::address::{self, SitePath};
use crate::config::built_in_tools::{current_item_name, list_name};
use crate::config::learned::{Table, TableField};
use crate::config::{Config, FieldType, Learned, PathPatterns};
use crate::digest::digest;

const MIN_FACTS: usize = 2;
/// Each costs every agent some hundred tokens on every page.
const MAX_NEW_COLLECTIONS: usize = 5;
/// Fewer rows are read as quickly as they are listed.
const MIN_ROWS: usize = 5;
/// An unlabelled fact stands this near to the title.
const MAX_FACT_DISTANCE: usize = 15;

/// `groups` come largest first, and `main_language` is that of the home page.
pub(crate) fn conclude(
    groups: &[(&Group, &Findings)],
    main_language: Option<&str>,
    owners: &Config,
    memory: &mut Memory,
) -> (Learned, Vec<GroupReport>) {
    let mut site = Site {
        groups,
        owners,
        config: owners.clone(),
        memory,
        tables: Vec::new(),
        reports: groups
            .iter()
            .map(|(group, findings)| GroupReport::of(group, findings))
            .collect(),
    };
    // Take the main language first, since the first group of a collection names its fields.
    let mut order: Vec<usize> = (0..groups.len()).collect();
    order.sort_by_key(|&number| groups[number].0.language.as_deref() != main_language);
    let mut others = Vec::new();
    for number in order {
        let is_translation =
            main_language.is_some() && groups[number].0.language.as_deref() != main_language;
        if !site.add_pages(number, is_translation) {
            others.push(number);
        }
    }
    for number in others {
        for listing in &groups[number].1.listings {
            site.add_rows(number, listing);
        }
    }
    let mut layouts: Vec<_> = groups
        .iter()
        .filter_map(|(_, findings)| findings.layout.clone())
        .collect();
    // Put the narrowest patterns first, and order the rest so that a group's size changes nothing.
    layouts.sort_by_cached_key(|layout| {
        let globs = layout.when.globs().concat();
        (
            !globs.contains('?'),
            layout.requires.is_none(),
            globs.matches('*').count() / layout.when.globs().len(),
            globs,
            format!("{:?}", layout.requires),
        )
    });
    let mut reports = site.reports;
    reports.retain(GroupReport::is_worth_showing);
    (
        Learned {
            layouts,
            tables: site.tables,
        },
        reports,
    )
}

struct Site<'a> {
    groups: &'a [(&'a Group, &'a Findings)],
    owners: &'a Config,
    /// The owner's, with the tables so far.
    config: Config,
    memory: &'a mut Memory,
    tables: Vec<Table>,
    /// By group.
    reports: Vec<GroupReport>,
}

/// A listing, with the group that it was found in.
#[derive(Clone, Copy)]
struct Shown<'a> {
    group: &'a Group,
    findings: &'a Findings,
    listing: &'a Listing,
}

impl<'a> Site<'a> {
    /// Says whether the group's pages are items.
    fn add_pages(&mut self, number: usize, is_translation: bool) -> bool {
        let (group, findings) = self.groups[number];
        let listings = self.listings_of(group);
        let items: Vec<u64> = findings
            .pages
            .iter()
            .map(|page| item_key(&page.path, page))
            .collect();
        let marked_up = findings.marked_up_as();
        let Some(name) = marked_up
            .map(String::from)
            .or_else(|| self.name_of_pages(group, findings, &listings, &items))
        else {
            return false;
        };
        self.reports[number].collection = Some(name.clone());
        let is_pinned = self
            .owners
            .collection(&name)
            .is_some_and(|own| !own.sources.is_empty());
        if findings.layout.is_none() || (marked_up.is_some() && is_pinned) {
            return true;
        }
        let is_named_from_site = self.owners.collection(&name).is_none();
        let has_real_markup =
            findings.share_of_pages(|page| page.main_item.is_some() && !page.is_guessed) >= SOME;
        let may_add = !is_translation || !self.tables.iter().any(|table| table.name == name);
        // Beside markup, add only what has a label or a plain meaning: its owner said what matters.
        let is_wanted = |column: &&Column| {
            (is_named_from_site || !naming::is_nameless(column))
                && (!has_real_markup || column.label().is_some() && column.varies())
        };
        let columns: Vec<&Column> = findings.columns.iter().collect();
        let others: Vec<&Column> = columns.iter().copied().filter(is_wanted).collect();

        let singular = self.singular_of(&name);
        let mut choice = new_choice(
            &self.config,
            self.memory,
            &name,
            &singular,
            &group.when,
            &items,
            &findings.pages,
            true,
        );
        choice.fill_declared(&columns);
        choice.add_others(&others, may_add);
        // Make no item of a page whose markup was taken off: boards do that when a job is filled.
        let only_fills = has_real_markup
            && (name == "jobs"
                || name == "events"
                || findings.share_of_pages(|page| page.main_item.is_some()) == 1.0
                    && name != "products");
        let adds: Vec<bool> = choice
            .chosen
            .iter()
            .map(|(field, column)| !only_fills || choice.adds_to_markup(&field.name, column))
            .collect();
        let all_chosen = choice.finish();
        let chosen: Vec<_> = all_chosen
            .iter()
            .cloned()
            .zip(adds)
            .filter(|(_, adds)| *adds)
            .map(|(field, _)| field)
            .collect();

        let table = Table {
            singular: if is_named_from_site {
                singular
            } else {
                String::new()
            },
            name: name.clone(),
            when: if only_fills {
                Vec::new()
            } else {
                group.when.clone()
            },
            requires: findings
                .requires
                .clone()
                .or_else(|| only_fills.then(|| "body".to_owned().try_into().ok())?),
            min_fields: if only_fills { 0 } else { min_fields(&chosen) },
            title: findings.title.clone().filter(|_| !only_fills),
            ..Table::default()
        };
        let is_idle = chosen.is_empty() && marked_up.is_some();
        if !is_idle && !self.add_table(number, table, &chosen) {
            self.reports[number].collection = marked_up.map(String::from);
            return marked_up.is_some();
        }
        for shown in listings {
            self.add_cards(
                number,
                &name,
                shown,
                &all_chosen,
                may_add && !has_real_markup,
            );
        }
        true
    }

    /// Those whose rows lead to the group's pages.
    fn listings_of(&self, group: &Group) -> Vec<Shown<'a>> {
        let Ok(when) = PathPatterns::try_from(group.when.clone()) else {
            return Vec::new();
        };
        let mut found = Vec::new();
        for &(shown_in, findings) in self.groups {
            for listing in &findings.listings {
                let leads_there = |target: &Option<SitePath>| {
                    target.as_ref().is_some_and(|path| when.matches_page(path))
                };
                // A pattern may cover other groups too, so ask for a page of the whole sample if there is one.
                let is_met = group.size > SAMPLE_PAGES
                    || listing.targets.iter().flatten().any(|target| {
                        group
                            .sample
                            .iter()
                            .any(|page| address::is_same_page(page, target))
                    });
                if share_of(&listing.targets, leads_there) >= MOST
                    && is_met
                    && shown_in.language == group.language
                {
                    found.push(Shown {
                        group: shown_in,
                        findings,
                        listing,
                    });
                }
            }
        }
        found
    }

    /// `None` unless the pages each describe one thing.
    fn name_of_pages(
        &self,
        group: &Group,
        findings: &Findings,
        listings: &[Shown<'_>],
        items: &[u64],
    ) -> Option<String> {
        let is_listing = |page: &PageFacts| {
            let mut of_items = findings
                .listings
                .iter()
                .filter(|listing| listing.targets.iter().any(Option::is_some));
            of_items.any(|listing| listing.pages.contains(&page.path))
        };
        if !findings.may_be_items || self.is_below_items(group) {
            return None;
        }
        let mut columns: Vec<&Column> = findings.columns.iter().collect();
        let own_facts = facts(&columns);
        // Pages that are mostly a listing need more, since each shows the facts of its first rows.
        if findings.share_of_pages(is_listing) >= SOME {
            let labelled = columns
                .iter()
                .filter(|column| column.label().is_some() && is_fact(column));
            if labelled.count() < MIN_FACTS {
                return None;
            }
        }
        let fullest = listings
            .iter()
            .max_by_key(|shown| shown.listing.columns.len());
        let listed = fullest.into_iter().flat_map(|shown| &shown.listing.columns);
        let listed: Vec<&Column> = listed
            .filter(|column| is_new_to(column, &columns))
            .collect();
        let all_facts = own_facts + facts(&listed);
        columns.extend(listed);
        let evidence = Evidence {
            folders: words::of_text(&group.when.concat()),
            columns,
            pages: Some(findings),
        };
        let built_in = evidence.collection();
        if built_in.is_none() && all_facts < MIN_FACTS {
            return None;
        }
        let sightings: Vec<Sighting<'_>> = findings
            .columns
            .iter()
            .map(|column| Sighting { column, items })
            .collect();
        let from_site = (group.folder.as_deref().and_then(naming::of_collection)).or_else(|| {
            listings
                .iter()
                .find_map(|shown| naming::of_collection(&shown.listing.heading))
        });
        self.choose_name(&group.when, &sightings, built_in, from_site)
    }

    /// Whether each page is a further view of an item, as `/issues/*/history` is.
    fn is_below_items(&self, group: &Group) -> bool {
        let is_below = |pattern: &String| {
            let mut above = self
                .tables
                .iter()
                .filter(|table| table.rows.is_none())
                .flat_map(|table| &table.when);
            !pattern.ends_with("/*")
                && above.any(|above| {
                    pattern.starts_with(&format!("{above}/"))
                        || pattern.starts_with(&format!("{above}?"))
                })
        };
        group.when.iter().all(is_below)
    }

    fn choose_name(
        &self,
        when: &[String],
        sightings: &[Sighting<'_>],
        built_in: Option<&str>,
        from_site: Option<String>,
    ) -> Option<String> {
        let served = self
            .memory
            .name_of(when, sightings)
            .or(built_in)
            .map(String::from);
        let name = served.or(from_site).unwrap_or_else(|| {
            naming::unused(naming::UNNAMED_COLLECTION, |name| {
                self.config.collection(name).is_some()
            })
        });
        let is_new = self.config.collection(&name).is_none();
        let new_collections = self.config.collections.len() - self.owners.collections.len();
        let is_taken = self
            .owners
            .declares(&self.owners.built_in_name(&list_name(&name)));
        (!is_new || (new_collections < MAX_NEW_COLLECTIONS && !is_taken)).then_some(name)
    }

    /// One whose `current_` tool no other has.
    fn singular_of(&self, name: &str) -> String {
        if let Some(known) = self.config.collection(name) {
            return known.singular.clone();
        }
        naming::unused(&words::singular(name), |singular| {
            let tool = self.config.built_in_name(&current_item_name(singular));
            self.config.offered_names().any(|name| name == tool)
        })
    }

    /// Adds the fields that only this listing shows.
    fn add_cards(
        &mut self,
        number: usize,
        name: &str,
        shown: Shown<'a>,
        on_pages: &[(TableField, &Column)],
        may_add: bool,
    ) {
        let Shown {
            findings, listing, ..
        } = shown;
        let (group, of_items) = self.groups[number];
        let own: Vec<&Column> = of_items.columns.iter().collect();
        let columns: Vec<&Column> = listing
            .columns
            .iter()
            .filter(|column| is_new_to(column, &own))
            .collect();
        let facts: Vec<&Column> = columns
            .iter()
            .copied()
            .filter(|column| {
                is_fact(column)
                    || matches!(column.origin, Origin::Badge(_))
                    || column.label().is_some() && column.varies()
            })
            .collect();
        let page = &findings.pages[0];
        let items: Vec<u64> = listing
            .targets
            .iter()
            .map(|target| target.as_ref().map_or(0, |path| item_key(path, page)))
            .collect();
        let singular = self.singular_of(name);
        let mut choice = new_choice(
            &self.config,
            self.memory,
            name,
            &singular,
            &group.when,
            &items,
            &findings.pages,
            false,
        );
        choice.fill_declared(&columns);
        choice.add_others(&facts, may_add);
        let is_on_pages = |name: &str| {
            let is_marked_up = |page: &PageFacts| {
                page.main_item
                    .as_ref()
                    .is_some_and(|item| item.values.contains_key(name))
            };
            on_pages.iter().any(|(field, _)| field.name == name)
                || of_items.pages.iter().any(is_marked_up)
        };
        choice.chosen.retain(|(field, _)| !is_on_pages(&field.name));
        let chosen = choice.finish();
        if chosen.is_empty() {
            return;
        }
        let table = Table {
            name: name.into(),
            when: shown.when(),
            rows: Some(listing.rows.clone()),
            link: listing.link.clone(),
            ..Table::default()
        };
        self.add_table(number, table, &chosen);
    }

    /// Makes items of rows that have no pages of their own.
    fn add_rows(&mut self, number: usize, listing: &'a Listing) {
        let (group, findings) = self.groups[number];
        let shown = Shown {
            group,
            findings,
            listing,
        };
        let mut pages = findings
            .pages
            .iter()
            .filter(|page| listing.pages.contains(&page.path));
        let is_on_few_of_many = group.size > SAMPLE_PAGES && !shown.is_on_most();
        let columns: Vec<&Column> = listing.columns.iter().collect();
        let has_structure = columns
            .iter()
            .any(|column| column.varies() && column.kind() != FieldType::Text);
        if listing.targets.len() < MIN_ROWS
            || share_of(&listing.targets, Option::is_some) >= SOME
            || pages.any(|page| page.has_listed_items || page.main_item.is_some())
            || is_on_few_of_many
            || facts(&columns) < MIN_FACTS
            || !has_structure
        {
            return;
        }
        let when = shown.when();
        let folders = when.iter().flat_map(|pattern| pattern.split(['/', '?']));
        let from_site = (folders
            .rev()
            .filter(|name| !name.contains('='))
            .find_map(naming::of_collection))
        .or_else(|| naming::of_collection(&listing.heading));
        let evidence = Evidence {
            folders: words::of_text(&when.concat()),
            columns: columns.clone(),
            pages: None,
        };
        let items: Vec<u64> = listing.titles.iter().map(digest).collect();
        let sightings: Vec<Sighting<'_>> = columns
            .iter()
            .map(|column| Sighting {
                column,
                items: &items,
            })
            .collect();
        let Some(name) = self.choose_name(&when, &sightings, evidence.collection(), from_site)
        else {
            return;
        };
        // Leave a collection to its pages: rows that do not lead to them would count each item twice.
        let has_pages = self
            .groups
            .iter()
            .zip(&self.reports)
            .any(|((_, findings), report)| {
                report.collection.as_ref() == Some(&name)
                    && !report.is_of_rows
                    && !findings.pages.is_empty()
            });
        if has_pages {
            return;
        }
        let singular = self.singular_of(&name);
        let mut choice = new_choice(
            &self.config,
            self.memory,
            &name,
            &singular,
            &when,
            &items,
            &findings.pages,
            false,
        );
        choice.fill_declared(&columns);
        choice.add_others(&columns, true);
        let chosen = choice.finish();
        let table = Table {
            singular: if self.owners.collection(&name).is_none() {
                singular
            } else {
                String::new()
            },
            name: name.clone(),
            when,
            rows: Some(listing.rows.clone()),
            min_fields: min_fields(&chosen),
            title: Some(listing.title.clone()),
            ..Table::default()
        };
        if self.add_table(number, table, &chosen) {
            self.reports[number].collection = Some(name);
            self.reports[number].is_of_rows = true;
        }
    }

    /// False if the configuration refuses it.
    fn add_table(
        &mut self,
        number: usize,
        mut table: Table,
        chosen: &[(TableField, &Column)],
    ) -> bool {
        table.fields = chosen.iter().map(|(field, _)| field.clone()).collect();
        // End a job's listing at its closing date, as markup would.
        let is_deadline = |column: &Column| {
            column.meaning() == Some("deadline") && column.kind() == FieldType::Date
        };
        if let Some(known) = self
            .config
            .collection(&table.name)
            .filter(|known| !known.expires.is_empty())
            && let Some((field, _)) = chosen.iter().find(|(_, column)| is_deadline(column))
        {
            table.expires = [known.expires.as_slice(), std::slice::from_ref(&field.name)].concat();
        }
        if self.config.add_table(&table).is_err() {
            return false;
        }
        self.reports[number].add(&table, chosen, &self.config);
        let places = |table: &Table| -> Vec<_> {
            table
                .fields
                .iter()
                .map(|field| (field.name.clone(), field.locator.clone()))
                .collect()
        };
        let is_alike = |known: &&mut Table| {
            known.name == table.name
                && known.rows.is_some()
                && (&known.rows, &known.link, &known.title)
                    == (&table.rows, &table.link, &table.title)
                && places(known) == places(&table)
        };
        match self.tables.iter_mut().find(is_alike) {
            Some(known) => {
                known.when.extend(table.when);
                known.when.sort();
                known.when.dedup();
            }
            None => self.tables.push(table),
        }
        true
    }
}

#[expect(clippy::too_many_arguments, reason = "they are the parts of a Choice")]
fn new_choice<'c, 'a>(
    config: &'c Config,
    memory: &'c mut Memory,
    name: &str,
    singular: &str,
    when: &[String],
    items: &'c [u64],
    pages: &'a [PageFacts],
    titles_are_pages: bool,
) -> Choice<'c, 'a> {
    let collection = config.collection(name);
    Choice {
        collection,
        singular: singular.into(),
        known: memory.collection(name, when),
        items,
        pages,
        titles_are_pages,
        room: fields::room_in(collection),
        chosen: Vec::new(),
    }
}

impl Shown<'_> {
    fn is_on_most(&self) -> bool {
        share(self.listing.pages.len(), self.findings.pages.len()) >= MOST
    }

    fn when(&self) -> Vec<String> {
        if self.is_on_most() {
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

/// The same for an item's pages in all languages, and after its folder is renamed.
fn item_key(path: &SitePath, _page: &PageFacts) -> u64 {
    digest((address::stem(path).rsplit('/').next(), path.query()))
}

/// A value that most items state, and of which it is known what it is.
fn is_fact(column: &Column) -> bool {
    let is_plain = match column.origin {
        Origin::Labelled(_) => true,
        Origin::Placed => {
            !naming::is_nameless(column)
                && column.distance <= MAX_FACT_DISTANCE
                && (column.meaning().is_some()
                    || column.kind() != FieldType::Text
                    || column.hints.is_empty())
        }
        Origin::Trail | Origin::Stock | Origin::Badge(_) => false,
    };
    is_plain && column.varies() && column.presence() >= MOST
}

fn facts(columns: &[&Column]) -> usize {
    let facts: Vec<&Column> = columns
        .iter()
        .copied()
        .filter(|column| is_fact(column))
        .collect();
    let is_repeat = |at: usize| {
        facts[..at]
            .iter()
            .any(|earlier| fields::say_the_same(facts[at], earlier))
    };
    (0..facts.len()).filter(|&at| !is_repeat(at)).count()
}

/// Whether a listing's column says what none of the `own` columns of the items' pages does.
fn is_new_to(column: &Column, own: &[&Column]) -> bool {
    let is_same = |own: &&Column| {
        let is_one_kind = column.label().is_none()
            && column.kind() == own.kind()
            && matches!(own.kind(), FieldType::Money | FieldType::Date);
        let has_its_values = !column.kind().is_ordered()
            && share_of(column.entries(), |text| {
                own.entries().any(|known| known == text)
            }) >= SOME;
        let is_named_alike = naming::of_field(column, "") == naming::of_field(own, "");
        is_one_kind
            || has_its_values
            || is_named_alike
            || (column.meaning().is_some() && column.meaning() == own.meaning())
    };
    !own.iter().any(is_same)
}

/// Enough to tell an item's page from another at a like address, and few enough for a sparse item.
fn min_fields(chosen: &[(TableField, &Column)]) -> usize {
    let usual = chosen
        .iter()
        .filter(|(_, column)| column.presence() >= MOST && !column.locator.exists)
        .count();
    let sure = chosen
        .iter()
        .filter(|(_, column)| column.presence() >= NEARLY_ALL)
        .count();
    usual.div_ceil(2).min(MIN_FACTS).min(sure.max(1))
}
