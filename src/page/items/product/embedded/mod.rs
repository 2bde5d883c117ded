//! Variants in the data that a page embeds for its scripts, known by their shape.
//!
//! | Step | Module |
//! |---|---|
//! | Find JSON in scripts and attributes | [`scan`] |
//! | Read a list with an entry for each variant | [`list`], [`entry`] |
//! | Read a table of options that lists the variants under each value | [`matrix`] |
//!
//! A page also embeds other products, so variants count only with a [`Tie`] to its own.

mod entry;
mod list;
mod matrix;
mod scan;

use std::collections::HashSet;

use serde_json::{Map, Value as Json};

use super::form::Form;
use super::tags::is_of_others;
use super::{Draft, facts_known};
use crate::page::items::identity::title_key;
use crate::page::items::{PageInfo, markup};
use crate::page::view::View;

/// Of all the data that is read from one page.
const MAX_BYTES: usize = 8 << 20;
const MAX_LISTS: usize = 200;
/// A text that holds JSON may itself be in one. Deeper ones are not read.
const MAX_TEXTS_IN_TEXTS: usize = 2;

type Object = Map<String, Json>;

#[derive(Default)]
pub(super) struct Data {
    pub(super) drafts: Vec<Draft>,
    /// The values of the form's choices that are in stock, where the data has only that.
    pub(super) choices_in_stock: Option<Vec<String>>,
}

/// What shows that variants are those of the page's product, from the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tie {
    /// Nothing names their product, and the form has all their values.
    ByValues,
    /// They stand under the product's name.
    UnderName,
    /// They are on the form, or the form or the markup has their ids.
    ByIds,
}

struct Search<'a> {
    page: &'a PageInfo<'a>,
    title: u64,
    form: &'a Form,
    marked_up: HashSet<&'a str>,
    /// The data that is being read is in the form.
    is_on_form: bool,
    lists_read: usize,
    found: Vec<(Tie, Vec<Draft>)>,
    choices_in_stock: Option<Vec<String>>,
}

pub(super) fn read(
    view: &View<'_>,
    headline: Option<usize>,
    page: &PageInfo<'_>,
    title: &str,
    form: &Form,
    marked_up: &[Draft],
) -> Data {
    let mut search = Search {
        page,
        title: title_key(title),
        form,
        marked_up: marked_up.iter().flat_map(Draft::keys).collect(),
        is_on_form: false,
        lists_read: 0,
        found: Vec::new(),
        choices_in_stock: None,
    };
    let tree = view.tree;
    let mut room = MAX_BYTES;
    let is_skipped = |node: usize| headline.is_some_and(|own| is_of_others(view, node, own));
    for node in tree.walk(0..tree.len(), is_skipped) {
        let parent = tree[node].parent;
        let is_script =
            tree[parent].tag() == "script" && !markup::is_json_ld(&view.element(parent));
        let script = is_script.then(|| tree[node].text());
        let attributes = tree[node].attributes().map(|(_, value)| value.trim_start());
        let attributes = attributes.filter(|value| value.starts_with(['{', '[']));
        search.is_on_form = form.nodes.contains(&node);
        for text in script.into_iter().chain(attributes) {
            if text.len() <= room && scan::may_have_variants(text) {
                room -= text.len();
                search.read_text(text, 0);
            }
        }
    }
    Data {
        drafts: best(search.found),
        choices_in_stock: search.choices_in_stock,
    }
}

/// Those that say the most, of the ones with the strongest tie. None if two such lists disagree.
fn best(found: Vec<(Tie, Vec<Draft>)>) -> Vec<Draft> {
    let merit = |(tie, drafts): &(Tie, Vec<Draft>)| {
        let has_options = drafts.iter().any(|draft| !draft.variant.options.is_empty());
        (
            *tie > Tie::ByValues,
            facts_known(drafts),
            has_options,
            *tie,
            drafts.len(),
        )
    };
    let Some(highest) = found.iter().map(merit).max() else {
        return Vec::new();
    };
    let mut leaders = found.into_iter().filter(|list| merit(list) == highest);
    let Some((tie, drafts)) = leaders.next() else {
        return Vec::new();
    };
    let terms = |draft: &Draft| (draft.variant.price, draft.variant.in_stock);
    let agrees =
        |(_, other): (Tie, Vec<Draft>)| other.iter().map(terms).eq(drafts.iter().map(terms));
    if tie == Tie::ByIds || leaders.all(agrees) {
        drafts
    } else {
        Vec::new()
    }
}

impl Search<'_> {
    fn read_text(&mut self, text: &str, depth: usize) {
        for json in scan::values(text, self.page.budget) {
            self.visit(&json, "", None, depth);
        }
    }

    /// `json` stands under `key`, and `holder` is the nearest object above it that has a name. The
    /// JSON parser's depth limit bounds this recursion.
    fn visit(&mut self, json: &Json, key: &str, holder: Option<&Object>, depth: usize) {
        if self.lists_read >= MAX_LISTS || self.page.budget.is_out_of_time() {
            return;
        }
        if let Some(drafts) = list::read(json, key, holder).or_else(|| matrix::read(json)) {
            self.lists_read += 1;
            if let Some(tie) = self.tie(&drafts, holder) {
                self.found.push((tie, drafts));
            }
            return;
        }
        match json {
            Json::Array(ids) if entry::is_key(key, &["instockattributes"]) => {
                self.choices_in_stock = Some(ids.iter().filter_map(entry::text).collect());
            }
            Json::Array(values) => {
                for value in values {
                    self.visit(value, key, holder, depth);
                }
            }
            Json::Object(object) => {
                let is_holder = entry::name(object).is_some() || object.contains_key("options");
                let holder = if is_holder { Some(object) } else { holder };
                for (inner, value) in object {
                    // Keep the outer key through the wrappers of a GraphQL connection.
                    let is_wrapper = matches!(inner.as_str(), "edges" | "nodes");
                    self.visit(value, if is_wrapper { key } else { inner }, holder, depth);
                }
            }
            Json::String(text) if depth < MAX_TEXTS_IN_TEXTS && text.contains("{\"") => {
                self.read_text(text, depth + 1);
            }
            Json::Null | Json::Bool(_) | Json::Number(_) | Json::String(_) => {}
        }
    }

    fn tie(&self, drafts: &[Draft], holder: Option<&Object>) -> Option<Tie> {
        // Ask for a long id, since `1` and `2` are those of anything.
        const MIN_ID_BYTES: usize = 4;
        let is_known = |draft: &Draft| {
            let mut keys = draft.keys().filter(|key| key.len() >= MIN_ID_BYTES);
            keys.any(|key| self.marked_up.contains(key) || self.form.sends(key))
        };
        if self.is_on_form || drafts.iter().all(is_known) {
            return Some(Tie::ByIds);
        }
        if let Some(name) = holder.and_then(entry::name) {
            return (title_key(name) == self.title).then_some(Tie::UnderName);
        }
        let has_the_forms_values = |draft: &Draft| {
            let is_in_form = |(key, value): &(String, String)| {
                let control = self.form.control_for(key, value);
                control.is_some_and(|control| value.is_empty() || control.choice(value).is_some())
            };
            let options = &draft.variant.options;
            !options.is_empty() && options.iter().all(is_in_form)
        };
        drafts
            .iter()
            .all(has_the_forms_values)
            .then_some(Tie::ByValues)
    }
}
