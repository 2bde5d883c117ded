//! From what each group shows to the rules for the site.
//!
//! | These | Give | Module |
//! |---|---|---|
//! | Pages with markup | The fields that it lacks | [`pages`] |
//! | Pages with the facts of a built-in collection | Its items | [`pages`] |
//! | Other pages with at least two facts | A collection that is named from the site | [`pages`] |
//! | Rows that lead to any such pages | The fields that those pages lack | [`listings`] |
//! | Rows that lead to no page | Items, by the same rules as pages | [`listings`] |

mod listings;
mod pages;

use super::column::Column;
use super::fields::{Choice, Chosen, Sample};
use super::groups::Group;
use super::memory::Memory;
use super::report::GroupReport;
use super::study::Findings;
use super::{naming, words};
use crate::config::built_in_tools::{current_item_name, list_name};
use crate::config::learned::Table;
use crate::config::{Config, FieldType, Layout, Learned};

/// Each costs every agent some hundred tokens on every page.
const MAX_NEW_COLLECTIONS: usize = 5;
/// Folders of texts to read, whose dates, authors and tables make no items.
const MANUALS: &str = "doc documentation manual handbook help";

/// `groups` come largest first, and `main_language` is that of the home page.
pub(crate) fn conclude(
    groups: &[(&Group, &Findings)],
    main_language: Option<&str>,
    owners: &Config,
    memory: &mut Memory,
) -> (Learned, Vec<GroupReport>) {
    let reports = groups
        .iter()
        .map(|(group, findings)| GroupReport::of(group, findings));
    let mut site = Site {
        groups,
        main_language,
        owners,
        config: owners.clone(),
        memory,
        tables: Vec::new(),
        reports: reports.collect(),
    };
    // Take the main language first, since the first group of a collection names its fields.
    let mut order: Vec<usize> = (0..groups.len()).collect();
    order.sort_by_key(|&number| site.is_translation(groups[number].0));
    for &number in &order {
        site.add_pages(number);
    }
    for &number in &order {
        if site.reports[number].collection.is_none() {
            site.add_rows(number);
        }
    }
    let learned = Learned {
        layouts: layouts(groups),
        tables: site.tables,
    };
    site.reports.retain(GroupReport::is_worth_showing);
    (learned, site.reports)
}

/// The narrowest first. The rest are ordered so that a change in a group's size changes nothing.
fn layouts(groups: &[(&Group, &Findings)]) -> Vec<Layout> {
    let mut layouts: Vec<Layout> = groups
        .iter()
        .filter_map(|(_, findings)| findings.layout.clone())
        .collect();
    layouts.sort_by_cached_key(|layout| {
        let globs = layout.when.globs().concat();
        let takes_any_query = !globs.contains('?');
        let wildcards = globs.matches('*').count() / layout.when.globs().len();
        let requires = layout.requires.as_ref().map(|one| one.as_str().to_owned());
        (
            takes_any_query,
            requires.is_none(),
            wildcards,
            globs,
            requires,
        )
    });
    layouts
}

struct Site<'a> {
    groups: &'a [(&'a Group, &'a Findings)],
    main_language: Option<&'a str>,
    owners: &'a Config,
    /// The owner's, with the tables so far.
    config: Config,
    memory: &'a mut Memory,
    tables: Vec<Table>,
    /// By group, and then one for each kind of row that is an item.
    reports: Vec<GroupReport>,
}

/// What a collection could be called.
struct Names {
    built_in: Option<&'static str>,
    from_site: Option<String>,
}

impl Site<'_> {
    fn is_translation(&self, group: &Group) -> bool {
        self.main_language.is_some() && group.language.as_deref() != self.main_language
    }

    fn is_named_from_site(&self, name: &str) -> bool {
        self.owners.collection(name).is_none()
    }

    /// The name that was served comes first. `None` if there is no room for the collection.
    fn choose_name(
        &self,
        when: &[String],
        columns: &[Column],
        sample: &Sample<'_>,
        names: Names,
    ) -> Option<String> {
        // Go by the address only where it tells the groups apart: posts and products may both be
        // at `/*`.
        let is_there = |group: &Group| group.when.iter().any(|pattern| when.contains(pattern));
        let groups_there = self.groups.iter().filter(|(group, _)| is_there(group));
        let mut served = None;
        if groups_there.count() <= 1 {
            served = self.memory.name_at(when);
        }
        let served = served.or_else(|| self.memory.name_with(columns, &sample.items));
        let is_in_use = |name: &str| self.config.collection(name).is_some();
        let name = (served.or(names.built_in).map(String::from))
            .or(names.from_site)
            .unwrap_or_else(|| naming::unused(naming::UNNAMED_COLLECTION, is_in_use));

        let new_collections = self.config.collections.len() - self.owners.collections.len();
        let tool = self.owners.built_in_name(&list_name(&name));
        let has_room = new_collections < MAX_NEW_COLLECTIONS && !self.owners.declares(&tool);
        (is_in_use(&name) || has_room).then_some(name)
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

    fn new_table(&self, name: &str, when: Vec<String>) -> Table {
        let mut table = Table {
            name: name.into(),
            when,
            ..Table::default()
        };
        if self.is_named_from_site(name) {
            table.singular = self.singular_of(name);
        }
        table
    }

    /// Starts on the fields of the collection `name`, whose items are at `when`.
    fn choice<'s, 'a>(
        &'s mut self,
        name: &str,
        when: &[String],
        sample: &'s Sample<'s>,
    ) -> Choice<'s, 'a> {
        let singular = self.singular_of(name);
        let known = self.memory.collection(name, when);
        Choice::new(self.config.collection(name), singular, known, sample)
    }

    /// False if the configuration refuses it. `number` is that of the report that gets its fields.
    fn add_table(&mut self, number: usize, mut table: Table, chosen: &[Chosen<'_>]) -> bool {
        let fields = chosen.iter().map(|one| one.field.clone());
        table.fields.splice(0..0, fields);
        self.complete_expires(&mut table, chosen);
        if self.config.add_table(&table).is_err() {
            return false;
        }
        self.reports[number].add(&table, chosen, &self.config);
        let mut earlier = self.tables.iter_mut();
        match earlier.find(|known| read_the_same_rows(known, &table)) {
            Some(known) => {
                known.when.extend(table.when);
                known.when.sort();
                known.when.dedup();
            }
            None => self.tables.push(table),
        }
        true
    }

    /// Ends a job's listing at its closing date, as markup would.
    fn complete_expires(&self, table: &mut Table, chosen: &[Chosen<'_>]) {
        let known = self.config.collection(&table.name);
        let earlier = known.map_or(&[][..], |known| &known.expires);
        let is_deadline = |one: &&Chosen<'_>| {
            one.column.meaning() == Some("deadline") && one.column.kind() == FieldType::Date
        };
        if !earlier.is_empty()
            && let Some(deadline) = chosen.iter().find(is_deadline)
        {
            table.expires.push(deadline.field.name.clone());
        }
        // Name the earlier ones again, since a table's list replaces them.
        table.expires.retain(|name| !earlier.contains(name));
        if !table.expires.is_empty() {
            table.expires.splice(0..0, earlier.iter().cloned());
        }
    }
}

fn read_the_same_rows(one: &Table, other: &Table) -> bool {
    let places = |table: &Table| -> Vec<_> {
        let fields = table.fields.iter();
        fields
            .map(|field| (field.name.clone(), field.locator.clone()))
            .collect()
    };
    one.name == other.name
        && one.rows.is_some()
        && one.rows == other.rows
        && one.link == other.link
        && one.title == other.title
        && places(one) == places(other)
}
