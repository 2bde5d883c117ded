//! The text of the proposed file. `##` starts a remark, and `#` a setting that waits for the owner.

use std::collections::{BTreeSet, HashSet};

use percent_encoding::percent_decode_str;
use serde_json::json;

use super::routes::Route;
use super::survey::{SeenForm, Survey};
use crate::address::SitePath;
use crate::config::Config;
use crate::index::Index;
use crate::index::analysis::fold;
use crate::page::forms::FormKind;

/// Every tool costs each agent tokens on each page, so only the largest patterns are switched on.
const ACTIVE_ROUTES: usize = 4;
const MOST_ROUTES: usize = 12;
const MOST_FORMS: usize = 20;
const FEW_VALUES: usize = 12;
const MOST_PATTERNS: usize = 6;
/// Leaves room for a number within the 30 characters that Chrome advises.
const LONGEST_NAME: usize = 27;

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
    let mut file = Proposal {
        text: String::new(),
        tools: Vec::new(),
        commented_out: Vec::new(),
        names: HashSet::new(),
    };
    file.remark("Written by `sitetools init`. Every key is optional.");
    file.remark("A line with one # is a proposal: remove the # to use it.");
    file.lines(true, &["version = 1".into()]);
    file.site(source, index, config);
    file.collections(survey, index, config);
    survey
        .forms
        .iter()
        .take(MOST_FORMS)
        .for_each(|seen| file.form(seen, survey));
    for (rank, route) in survey
        .routes
        .iter()
        .filter(|route| route.suits_a_tool())
        .take(MOST_ROUTES)
        .enumerate()
    {
        file.navigation(route, rank < ACTIVE_ROUTES, config);
    }
    file
}

impl Proposal {
    fn remark(&mut self, text: &str) {
        self.text += &format!("## {}\n", text.replace(is_invisible, " "));
    }

    fn section(&mut self, remark: &str) {
        self.text.push('\n');
        self.remark(remark);
    }

    fn lines(&mut self, is_active: bool, lines: &[String]) {
        self.text.extend(
            lines
                .iter()
                .map(|line| format!("{}{line}\n", if is_active { "" } else { "# " })),
        );
    }

    /// A legal tool name from `words`, which no other has.
    fn name(&mut self, words: &str, is_active: bool) -> String {
        let plain = identifier(words);
        let stem = plain[..plain.len().min(LONGEST_NAME)].trim_end_matches('_');
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let name = [stem.to_owned()]
            .into_iter()
            .chain(numbered)
            .find(|name| self.names.insert(name.clone()));
        let name = name.expect("numbers do not run out");
        if is_active {
            &mut self.tools
        } else {
            &mut self.commented_out
        }
        .push(name.clone());
        name
    }

    fn site(&mut self, source: &str, index: &Index, config: &Config) {
        let site = &config.site;
        let mut lines = vec!["[site]".into(), format!("source = {}", string(source))];
        let base_path = site.base_path.as_str();
        lines.extend((base_path != "/").then(|| format!("base_path = {}", string(base_path))));
        lines.extend(
            site.public_url
                .as_ref()
                .map(|url| format!("public_url = {}", string(url.as_str()))),
        );
        self.text.push('\n');
        self.lines(true, &lines);
        if let Some(name) = site
            .name
            .as_ref()
            .or(index.summary.report.site_name.as_ref())
        {
            self.lines(false, &[format!("name = {}", string(name))]);
        }
        self.remark("Whatever can be fetched without signing in becomes public through the tools.");
        self.remark("List here the paths that only a load balancer or CDN guards.");
        let excluded = site.exclude.globs();
        let globs = if excluded.is_empty() {
            list(["/admin/**"])
        } else {
            list(excluded)
        };
        self.lines(!excluded.is_empty(), &[format!("exclude = {globs}")]);
        self.remark("read_page sends the visitor's cookies to these paths, and to no others.");
        self.remark("List no path that changes something when it is merely opened.");
        self.lines(
            false,
            &[format!("session_paths = {}", list(["/account/**"]))],
        );
        for (reason, skipped) in &index.summary.report.skipped {
            self.remark(&format!(
                "Not indexed, {reason}: {}, such as {}",
                skipped.count,
                skipped.examples.join(", ")
            ));
        }
    }

    fn collections(&mut self, survey: &Survey, index: &Index, config: &Config) {
        for collection in &config.collections {
            let name = &collection.name;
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
            let tools = format!("list_{name} and current_{}", collection.singular);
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
            let mut lines = vec!["[[collection]]".into(), format!("name = {}", string(name))];
            if let Some(field) = missing.first() {
                self.remark(&format!(
                    "Not in it: {}. A selector can read one from the page.",
                    missing.join(", ")
                ));
                lines.push(format!("fields.{field} = {{ selector = \".{field}\" }}"));
            }
            self.lines(false, &lines);
        }
        let mut taken: HashSet<String> = config
            .collections
            .iter()
            .flat_map(|known| [known.name.clone(), known.singular.clone()])
            .collect();
        taken.insert("page".into());
        for (kind, paths) in &survey.other_types {
            let spaced = kind
                .chars()
                .flat_map(|c| c.is_ascii_uppercase().then_some(' ').into_iter().chain([c]));
            let singular = identifier(&spaced.collect::<String>());
            let plural = format!(
                "{singular}{}",
                if singular.ends_with('s') { "es" } else { "s" }
            );
            if taken.insert(singular.clone()) && taken.insert(plural.clone()) {
                self.section(&format!(
                    "Pages such as {} describe a {kind}, which no collection takes yet.",
                    paths[0]
                ));
                let names = [("name", &plural), ("singular", &singular)]
                    .map(|(key, name)| format!("{key} = \"{name}\""));
                let mut lines = [
                    &["[[collection]]".into()],
                    &names[..],
                    &[format!("types = {}", list([kind]))],
                ]
                .concat();
                lines.push(
                    "fields.description = { type = \"text\", from = [\"description\"] }".into(),
                );
                self.lines(false, &lines);
                self.commented_out.push(format!("list_{plural}"));
            }
        }
    }

    fn form(&mut self, SeenForm { form, paths }: &SeenForm, survey: &Survey) {
        let globs: BTreeSet<String> = paths.iter().map(|path| glob(path, survey)).collect();
        let is_everywhere =
            globs.len() > MOST_PATTERNS || (globs.len() > 2 && paths.len() >= survey.sampled);
        let place = if is_everywhere {
            "many pages".into()
        } else {
            Vec::from_iter(globs.clone()).join(", ")
        };
        let selector = form.selectors.first();
        let found = format!("{} on {place}", selector.map_or("A form", String::as_str));
        let selector = match (form.kind, selector) {
            (FormKind::Other, Some(selector)) => selector,
            (FormKind::Other, None) => {
                return self.section(&format!("{found} needs an id to become a tool."));
            }
            (FormKind::Search, _) => {
                return self.section(&format!("{found} is search_form, with no setting."));
            }
            (FormKind::Declared, _) => {
                return self.section(&format!("{found} has a toolname, so it is a tool."));
            }
            (FormKind::Secret, _) => {
                return self.section(&format!("{found} asks for a secret, so it is left out."));
            }
        };
        self.section(&format!(
            "{found} may change data. As a tool it is filled in, and the person sends it."
        ));
        self.remark("If it only looks something up, add read_only = true: it is then sent, and its result read.");
        let own_names = selector
            .strip_prefix("form#")
            .into_iter()
            .chain(form.labels.iter().map(String::as_str));
        let words = own_names
            .map(identifier)
            .find(|words| !words.is_empty())
            .unwrap_or_else(|| "form".into());
        let label = form
            .labels
            .first()
            .map_or_else(|| "the form".into(), |label| format!("the form “{label}”"));
        let mut lines = vec![
            "[[form]]".into(),
            format!(
                "name = {}",
                string(&self.name(&format!("fill {words}"), false))
            ),
            format!(
                "description = {}",
                string(&format!("Fill in {label} for the person to send."))
            ),
            format!("selector = {}", string(selector)),
        ];
        lines.extend((!is_everywhere).then(|| format!("when = {}", list(&globs))));
        let labelled = form.fields.iter().filter(|(_, label)| !label.is_empty());
        lines.extend(
            labelled.map(|(name, label)| format!("fields.{} = {}", key(name), string(label))),
        );
        self.lines(false, &lines);
    }

    fn navigation(&mut self, route: &Route, is_active: bool, config: &Config) {
        let (template, argument) = (route.shape.template(), &route.shape.argument);
        self.section(&format!(
            "{} pages share this pattern. Say in the description what they show.",
            route.values.len()
        ));
        let place = config
            .site
            .base_path
            .strip(&route.shape.before)
            .unwrap_or_default();
        let name = self.name(
            &format!("browse {}", percent_decode_str(place).decode_utf8_lossy()),
            is_active,
        );
        // Site data enters a definition only as short, plain values.
        let is_plain = |value: &&String| {
            (1..=30).contains(&value.len())
                && value.matches([' ', '-', '_', '.']).count() < 4
                && value
                    .chars()
                    .all(|c| c.is_alphanumeric() || " -_.".contains(c))
        };
        let plain: Vec<&String> = route.values.iter().filter(is_plain).collect();
        let values = match plain.first() {
            _ if plain.len() == route.values.len() && plain.len() <= FEW_VALUES => {
                format!(", enum = {}", list(plain))
            }
            Some(example) => format!(", description = {}", string(&format!("Such as {example}"))),
            None => String::new(),
        };
        let lines = [
            "[[tool]]".into(),
            format!("name = {}", string(&name)),
            format!(
                "description = {}",
                string(&format!("Show the page at {template} in the user's tab."))
            ),
            format!("navigate = {}", string(&template)),
            "input.type = \"object\"".into(),
            format!("input.required = {}", list([argument])),
            format!("input.properties.{argument} = {{ type = \"string\"{values} }}"),
        ];
        self.lines(is_active, &lines);
    }
}

fn glob(path: &SitePath, survey: &Survey) -> String {
    survey
        .route_of(path)
        .map_or_else(|| path.without_query().into(), |route| route.shape.glob())
}

fn identifier(text: &str) -> String {
    let folded = fold(text);
    folded
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("_")
}

/// These would end a line, or make it read as something that it is not.
fn is_invisible(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Always on one line, as a commented-out setting must be; the TOML library would choose a multi-line form.
/// Without control characters, a JSON string is a TOML string.
fn string(text: &str) -> String {
    json!(text.replace(is_invisible, " ")).to_string()
}

fn key(name: &str) -> String {
    let is_bare = name
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    if is_bare { name.into() } else { string(name) }
}

fn list(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    format!(
        "[{}]",
        texts
            .into_iter()
            .map(|text| string(text.as_ref()))
            .collect::<Vec<_>>()
            .join(", ")
    )
}
