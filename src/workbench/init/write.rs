//! The text of the proposed file. `##` starts a remark, and `#` a setting that waits for the owner.

use std::collections::{BTreeSet, HashSet};

use percent_encoding::percent_decode_str;

use super::routes::Route;
use super::survey::{SeenForm, Survey};
use super::syntax::{key, list, one_line, string};
use crate::address::SitePath;
use crate::config::Config;
use crate::config::built_in_tools::{current_item_name, list_name};
use crate::index::Index;
use crate::index::analysis::fold;
use crate::page::forms::{Form, FormKind, Purpose};

/// Every tool costs each agent tokens on each page, so only the largest patterns are switched on.
const ACTIVE_ROUTES: usize = 4;
const MOST_ROUTES: usize = 12;
const MOST_FORMS: usize = 20;
/// An argument with at most this many values lists them all.
const FEW_VALUES: usize = 12;
const LONGEST_VALUE: usize = 30;
const MOST_WORDS_IN_A_VALUE: usize = 4;
/// A form that is found under more patterns than this is offered on every page.
const MOST_PATTERNS: usize = 6;
/// So is one that is on every sampled page, if those have at least this many patterns.
const FEWEST_PATTERNS_OF_A_WHOLE_SITE: usize = 3;
/// Leaves room for a number within the 30 characters that Chrome advises.
const LONGEST_NAME: usize = 27;

#[derive(Clone, Copy)]
enum Status {
    Active,
    CommentedOut,
}

#[derive(Default)]
pub(crate) struct Proposal {
    pub(crate) text: String,
    pub(crate) tools: Vec<String>,
    /// The tools that are written but commented out.
    pub(crate) commented_out: Vec<String>,
    names: HashSet<String>,
}

pub(crate) fn configuration(
    source: &str,
    survey: &Survey,
    index: &Index,
    config: &Config,
) -> Proposal {
    let mut file = Proposal::default();
    file.remark("Written by `sitetools init`. Every key is optional.");
    file.remark("A line with one # is a proposal: remove the # to use it.");
    file.line(Status::Active, "version = 1");
    file.site(source, index, config);
    file.known_collections(survey, index, config);
    file.learned_collections(index);
    file.new_collections(survey, &index.config);
    for seen in survey.forms.iter().take(MOST_FORMS) {
        file.form(seen, survey);
    }
    let routes = survey.routes.iter().filter(|route| route.suits_a_tool());
    for (rank, route) in routes.take(MOST_ROUTES).enumerate() {
        let status = if rank < ACTIVE_ROUTES {
            Status::Active
        } else {
            Status::CommentedOut
        };
        file.navigation(route, status);
    }
    file
}

impl Proposal {
    fn remark(&mut self, text: &str) {
        self.text += &format!("## {}\n", one_line(text));
    }

    fn section(&mut self, remark: &str) {
        self.text.push('\n');
        self.remark(remark);
    }

    fn line(&mut self, status: Status, line: &str) {
        match status {
            Status::Active => self.text += &format!("{line}\n"),
            Status::CommentedOut => self.text += &format!("# {line}\n"),
        }
    }

    /// `value` is already written as TOML.
    fn set(&mut self, status: Status, key: &str, value: &str) {
        self.line(status, &format!("{key} = {value}"));
    }

    /// Notes a new tool, and gives it a name from `stem` that no other has.
    fn add_tool(&mut self, status: Status, stem: &str) -> String {
        let mut name = stem.to_owned();
        let mut number = 1;
        while !self.names.insert(name.clone()) {
            number += 1;
            name = format!("{stem}_{number}");
        }
        match status {
            Status::Active => self.tools.push(name.clone()),
            Status::CommentedOut => self.commented_out.push(name.clone()),
        }
        name
    }

    fn site(&mut self, source: &str, index: &Index, config: &Config) {
        let site = &config.site;
        let report = &index.summary.report;
        self.text.push('\n');
        self.line(Status::Active, "[site]");
        self.set(Status::Active, "source", &string(source));
        let base_path = site.base_path.as_str();
        if base_path != "/" {
            self.set(Status::Active, "base_path", &string(base_path));
        }
        if let Some(url) = &site.public_url {
            self.set(Status::Active, "public_url", &string(url.as_str()));
        }
        if let Some(name) = site.name.as_ref().or(report.site_name.as_ref()) {
            self.set(Status::CommentedOut, "name", &string(name));
        }
        self.remark("Whatever can be fetched without signing in becomes public through the tools.");
        self.remark("List here the paths that only a load balancer or CDN guards.");
        let excluded = site.exclude.globs();
        if excluded.is_empty() {
            self.set(Status::CommentedOut, "exclude", &list(["/admin/**"]));
        } else {
            self.set(Status::Active, "exclude", &list(excluded));
        }
        self.remark("read_page sends the visitor's cookies to these paths, and to no others.");
        self.remark("List no path that changes something when it is merely opened.");
        self.set(
            Status::CommentedOut,
            "session_paths",
            &list(["/account/**"]),
        );
        for (reason, skipped) in &report.skipped {
            let count = skipped.count;
            let examples = skipped.examples.join(", ");
            self.remark(&format!(
                "Not indexed, {reason}: {count}, such as {examples}"
            ));
        }
    }

    /// The collections that have items already, with the fields that the markup lacks.
    fn known_collections(&mut self, survey: &Survey, index: &Index, config: &Config) {
        let status = Status::CommentedOut;
        for collection in &config.collections {
            let name = &collection.name;
            let is_learned = index
                .summary
                .learned
                .tables
                .iter()
                .any(|table| table.name == *name);
            if is_learned {
                continue;
            }
            let Some(facts) = index.catalog().collections.get(name) else {
                continue;
            };
            let route = survey
                .routes
                .iter()
                .find(|route| route.collection.as_ref() == Some(name));
            let place = route
                .map(|route| format!(" at {}", route.shape.template()))
                .unwrap_or_default();
            let tools = format!(
                "{} and {}",
                list_name(name),
                current_item_name(&collection.singular)
            );
            self.section(&format!(
                "{name}: {} found{place}. {tools} need no setting.",
                facts.items
            ));
            let fields = collection.fields.iter().map(|field| field.name.as_str());
            let (known, missing): (Vec<&str>, Vec<&str>) =
                fields.partition(|field| facts.fields.contains_key(*field));
            if !known.is_empty() {
                self.remark(&format!("In the markup: {}.", known.join(", ")));
            }
            if !missing.is_empty() {
                self.remark(&format!(
                    "Not in it: {}. A selector can read one from the page.",
                    missing.join(", ")
                ));
            }
            self.line(status, "[[collection]]");
            self.set(status, "name", &string(name));
            if let Some(field) = missing.first() {
                self.line(
                    status,
                    &format!(r#"fields.{field} = {{ selector = ".{field}" }}"#),
                );
            }
        }
    }

    fn learned_collections(&mut self, index: &Index) {
        for table in &index.summary.learned.tables {
            let (remark, lines) = super::learned::lines(table);
            self.section(&remark);
            for line in lines {
                self.line(Status::Active, &line);
            }
        }
    }

    /// A collection for each schema.org type that none takes yet, unless its names are in use.
    fn new_collections(&mut self, survey: &Survey, config: &Config) {
        let status = Status::CommentedOut;
        let mut taken: HashSet<String> = config
            .collections
            .iter()
            .flat_map(|known| [known.name.clone(), known.singular.clone()])
            .collect();
        taken.insert("page".into());
        for (kind, paths) in &survey.other_types {
            let singular = snake_case(kind);
            let plural = plural_of(&singular);
            if taken.insert(singular.clone()) && taken.insert(plural.clone()) {
                self.section(&format!(
                    "Pages such as {} describe a {kind}, which no collection takes yet.",
                    paths[0]
                ));
                self.line(status, "[[collection]]");
                self.set(status, "name", &string(&plural));
                self.set(status, "singular", &string(&singular));
                self.set(status, "types", &list([kind]));
                self.line(
                    status,
                    r#"fields.description = { type = "text", from = ["description"] }"#,
                );
                self.commented_out.push(list_name(&plural));
            }
        }
    }

    fn form(&mut self, SeenForm { form, paths }: &SeenForm, survey: &Survey) {
        let globs: BTreeSet<String> = paths.iter().map(|path| glob(path, survey)).collect();
        let is_on_every_sample =
            paths.len() >= survey.sampled && globs.len() >= FEWEST_PATTERNS_OF_A_WHOLE_SITE;
        let is_everywhere = is_on_every_sample || globs.len() > MOST_PATTERNS;
        let place = if is_everywhere {
            "many pages".into()
        } else {
            Vec::from_iter(globs.clone()).join(", ")
        };
        let selector = form.selectors.first();
        let found = format!("{} on {place}", selector.map_or("A form", String::as_str));
        if let Some(reason) = reason_against(form.kind) {
            return self.section(&format!("{found} {reason}."));
        }
        self.section(&format!("{found} may change data."));
        self.remark(
            "With no setting, a form in the main content is already a fill-only tool: the person \
             sends it.",
        );
        let Some(selector) = selector else {
            return self.remark("It needs an id for a [[form]] of its own.");
        };
        self.remark(
            "With submit = \"confirm\", the tool asks the person in a dialog, sends it, and \
             reports how that ended.",
        );
        self.remark("If it only looks something up, write read_only = true in place of submit.");
        let when = if is_everywhere { None } else { Some(&globs) };
        self.form_tool(form, selector, when);
    }

    fn form_tool(&mut self, form: &Form, selector: &str, when: Option<&BTreeSet<String>>) {
        let status = Status::CommentedOut;
        let name = self.add_tool(status, &form_name(form, selector));
        let description = match form.labels.first() {
            Some(label) => {
                format!("Fill in the form “{label}”. The person decides whether it is sent.")
            }
            None => "Fill in the form. The person decides whether it is sent.".into(),
        };
        self.line(status, "[[form]]");
        self.set(status, "name", &string(&name));
        self.set(status, "description", &string(&description));
        self.set(status, "selector", &string(selector));
        if let Some(globs) = when {
            self.set(status, "when", &list(globs));
        }
        self.set(status, "submit", &string("confirm"));
        for (field, label) in &form.fields {
            if !label.is_empty() {
                self.set(status, &format!("fields.{}", key(field)), &string(label));
            }
        }
    }

    fn navigation(&mut self, route: &Route, status: Status) {
        let template = route.shape.template();
        let argument = &route.shape.argument;
        self.section(&format!(
            "{} pages share this pattern. Say in the description what they show.",
            route.values.len()
        ));
        let name = self.add_tool(status, &route_name(route));
        let description = format!("Show the page at {template} in the user's tab.");
        let property = format!("input.properties.{argument}");
        self.line(status, "[[tool]]");
        self.set(status, "name", &string(&name));
        self.set(status, "description", &string(&description));
        self.set(status, "navigate", &string(&template));
        self.set(status, "input.type", &string("object"));
        self.set(status, "input.required", &list([argument]));
        self.set(status, &property, &argument_schema(&route.values));
    }
}

/// From the form's id or else its best label, less the last words that do not fit.
fn form_name(form: &Form, selector: &str) -> String {
    let id = selector.strip_prefix("form#").unwrap_or_default();
    let labels = form.labels.iter().map(String::as_str);
    for text in std::iter::once(id).chain(labels).map(identifier) {
        let words: Vec<&str> = text.split_terminator('_').collect();
        let beginnings = (1..=words.len()).rev().map(|end| &words[..end]);
        if let Some(name) = first_that_fits("fill", beginnings) {
            return name;
        }
    }
    "fill_form".into()
}

/// From the route's place, less the first words that do not fit: the last ones tell routes apart.
fn route_name(route: &Route) -> String {
    let place = identifier(&percent_decode_str(&route.place).decode_utf8_lossy());
    let words: Vec<&str> = place.split_terminator('_').collect();
    let endings = (0..words.len()).map(|start| &words[start..]);
    first_that_fits("browse", endings).unwrap_or_else(|| "browse_pages".into())
}

fn first_that_fits<'a>(verb: &str, choices: impl Iterator<Item = &'a [&'a str]>) -> Option<String> {
    choices
        .map(|words| format!("{verb}_{}", words.join("_")))
        .find(|name| name.len() <= LONGEST_NAME)
}

/// Why a form of this kind gets no `[[form]]`. `None` if it may have one.
fn reason_against(kind: FormKind) -> Option<&'static str> {
    let reason = match kind {
        FormKind::Other => return None,
        FormKind::Search => "is search_form, with no setting, unless its page has a surer search",
        FormKind::Declared => "has a toolname, so it is a tool",
        FormKind::Secret => "asks for a secret, so it is left out",
        FormKind::Reserved(Purpose::SignIn) => "is for signing in, so it is left out",
        FormKind::Reserved(Purpose::Cart) => "belongs to the cart, which has tools of its own",
        FormKind::Reserved(Purpose::Payment) => "is for paying, so it is left out",
        FormKind::Reserved(Purpose::Deletion) => "deletes something, so it is left out",
        FormKind::Elsewhere => "is sent to another site, so no tool can send it",
    };
    Some(reason)
}

/// Lists the values if they are few and all plain, and otherwise gives a plain one as an example.
fn argument_schema(values: &[String]) -> String {
    let plain: Vec<&String> = values.iter().filter(|value| is_plain(value)).collect();
    if plain.len() == values.len() && plain.len() <= FEW_VALUES {
        format!(r#"{{ type = "string", enum = {} }}"#, list(plain))
    } else if let Some(example) = plain.first() {
        let description = string(&format!("Such as {example}"));
        format!(r#"{{ type = "string", description = {description} }}"#)
    } else {
        r#"{ type = "string" }"#.into()
    }
}

/// Only short, plain values enter a definition, since agents take a definition for instructions.
fn is_plain(value: &str) -> bool {
    const SEPARATORS: [char; 4] = [' ', '-', '_', '.'];
    (1..=LONGEST_VALUE).contains(&value.len())
        && value.split(SEPARATORS).count() <= MOST_WORDS_IN_A_VALUE
        && value
            .chars()
            .all(|c| c.is_alphanumeric() || SEPARATORS.contains(&c))
}

fn glob(path: &SitePath, survey: &Survey) -> String {
    match survey.route_of(path) {
        Some(route) => route.shape.glob(),
        None => path.without_query().into(),
    }
}

/// `Café menu` gives `cafe_menu`.
fn identifier(text: &str) -> String {
    fold(text)
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("_")
}

/// `LocalBusiness` gives `local_business`.
fn snake_case(type_name: &str) -> String {
    let mut spaced = String::new();
    for c in type_name.chars() {
        if c.is_ascii_uppercase() {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    identifier(&spaced)
}

fn plural_of(singular: &str) -> String {
    let ending = if singular.ends_with('s') { "es" } else { "s" };
    format!("{singular}{ending}")
}
