//! The one definition of each tool, made from the configuration and what the index holds.

use serde_json::{Map, Value, json};

use super::arguments::Schema;
use super::budget::MOST_ROWS;
use super::{Access, list};
use crate::config::{Action, Config, PathPatterns};
use crate::index::Catalog;

const LONGEST_QUERY: usize = 500;
/// The value of `language` that stands for all of them.
pub(super) const ANY_LANGUAGE: &str = "any";

pub(crate) struct Tool {
    pub(crate) name: String,
    pub(crate) description: String,
    /// What agents are shown: only what the site's data can answer.
    pub(crate) input_schema: Value,
    /// What calls are checked against, if the server runs the tool.
    pub(super) accepted: Option<Schema>,
    pub(crate) when: PathPatterns,
    pub(crate) kind: Kind,
}

/// Collections and forms are named by their place in the configuration.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Search,
    Read,
    Open,
    List(usize),
    CurrentItem(usize),
    CurrentPage,
    SearchForm,
    Form(usize),
    Owner(usize),
    App(usize, Access),
}

impl Tool {
    /// Whether it reads what anyone may see and needs no tab, so that MCP can offer it.
    pub(crate) fn is_public(&self) -> bool {
        matches!(
            self.kind,
            Kind::Search | Kind::Read | Kind::List(_) | Kind::App(_, Access::Public)
        )
    }

    pub(crate) fn annotations(&self, config: &Config) -> Value {
        let (read_only, gives_site_text) = match self.kind {
            // Leaving the page changes the tab, though nothing on the site.
            Kind::Open => return json!({"untrustedContentHint": true}),
            Kind::Form(position) => (
                config.forms[position].read_only,
                config.forms[position].read_only,
            ),
            Kind::Owner(position) => match &config.owner_tools[position] {
                tool if tool.read_only && matches!(tool.action, Action::Navigate { .. }) => {
                    return json!({});
                }
                tool => (tool.read_only, true),
            },
            Kind::App(_, access) => (access != Access::Change, true),
            _ => (true, true),
        };
        let hints = [
            ("readOnlyHint", read_only),
            ("untrustedContentHint", gives_site_text),
            ("consequentialHint", !read_only),
        ];
        hints.into_iter().filter(|(_, holds)| *holds).collect()
    }

    /// How the in-page runtime runs the tool.
    fn run(&self, config: &Config) -> Value {
        match self.kind {
            Kind::Search | Kind::List(_) | Kind::CurrentItem(_) | Kind::App(_, Access::Public) => {
                json!({"kind": "server"})
            }
            Kind::App(..) => json!({"kind": "session"}),
            Kind::Read => json!({"kind": "read_page"}),
            Kind::Open => json!({"kind": "open_page"}),
            Kind::CurrentPage => json!({"kind": "current_page"}),
            Kind::SearchForm => json!({"kind": "search_form"}),
            Kind::Form(position) => {
                let form = &config.forms[position];
                json!({"kind": "form", "selector": form.selector, "readOnly": form.read_only, "declarative": form.declarative, "fields": form.fields})
            }
            Kind::Owner(position) => json!(config.owner_tools[position].action),
        }
    }

    /// The tool's entry in `tools.json`.
    pub(crate) fn to_json(&self, config: &Config) -> Value {
        let mut entry = json!({
            "name": self.name,
            "description": self.description,
            "inputSchema": self.input_schema,
            "annotations": self.annotations(config),
            "run": self.run(config),
        });
        if !self.when.is_empty() {
            entry["when"] = self.when.globs().into();
        }
        entry
    }
}

/// A tool's arguments in the making.
#[derive(Default)]
pub(super) struct Parameters {
    shown: Map<String, Value>,
    accepted: Map<String, Value>,
    required: Vec<&'static str>,
}

impl Parameters {
    pub(super) fn add(&mut self, name: &str, shown: Option<Value>, accepted: Value) {
        self.shown
            .extend(shown.map(|schema| (name.to_owned(), schema)));
        self.accepted.insert(name.into(), accepted);
    }

    fn with(mut self, name: &str, schema: Value) -> Self {
        self.add(name, Some(schema.clone()), schema);
        self
    }

    fn requiring(mut self, name: &'static str) -> Self {
        self.required.push(name);
        self
    }

    pub(super) fn query(description: &str) -> Self {
        let mut parameters = Self::default();
        let shown = json!({"type": "string", "description": description});
        parameters.add(
            "query",
            Some(shown),
            json!({"type": "string", "maxLength": LONGEST_QUERY}),
        );
        parameters
    }

    pub(super) fn with_language_and_paging(mut self, catalog: &Catalog) -> Self {
        let choices = catalog.language_choices();
        let shown = (!choices.is_empty()).then(|| json!({"enum": ([choices, vec![ANY_LANGUAGE]].concat()), "type": "string", "description": "Default: the page's."}));
        self.add("language", shown, json!({"type": "string"}));
        self.with(
            "limit",
            json!({"type": "integer", "minimum": 1, "maximum": MOST_ROWS}),
        )
        .with("offset", json!({"type": "integer", "minimum": 0}))
    }

    fn schemas(self) -> (Value, Value) {
        let object = |properties: Map<String, Value>| {
            let mut schema = json!({"type": "object", "properties": properties});
            if !self.required.is_empty() {
                schema["required"] = json!(self.required);
            }
            schema["additionalProperties"] = false.into();
            schema
        };
        (object(self.shown), object(self.accepted))
    }
}

/// Every tool that the site has. Without a catalog there are no collections yet.
pub(crate) fn definitions(config: &Config, catalog: &Catalog) -> Vec<Tool> {
    let text = |description: &str| json!({"type": "string", "description": description});
    let path = |description: &str| {
        Parameters::default()
            .with("path", text(description))
            .requiring("path")
    };
    let continuation = || text("The last call's next_offset.");
    let mut generated = vec![
        (
            "search_site".to_owned(),
            Kind::Search,
            "Search all pages of this site. Gives paths with excerpts, best first.".to_owned(),
            Parameters::query("Keywords.")
                .requiring("query")
                .with_language_and_paging(catalog),
        ),
        (
            "read_page".into(),
            Kind::Read,
            "Read a page of this site as Markdown, without opening it.".into(),
            path("From a result or link. An #anchor picks a section.")
                .with("offset", continuation()),
        ),
        (
            "open_page".into(),
            Kind::Open,
            "Show a page of this site in the user's tab.".into(),
            path("Starts with /."),
        ),
        (
            "current_page".into(),
            Kind::CurrentPage,
            "Read what the tab shows now, as Markdown.".into(),
            Parameters::default().with("offset", continuation()),
        ),
        (
            "search_form".into(),
            Kind::SearchForm,
            "Run this page's own search form and read its results.".into(),
            Parameters::default(),
        ),
    ];
    for (position, collection) in config.collections.iter().enumerate() {
        let Some(facts) = catalog.collections.get(&collection.name) else {
            continue;
        };
        let (plural, singular) = (
            collection.name.replace('_', " "),
            collection.singular.replace('_', " "),
        );
        generated.push((
            format!("list_{}", collection.name),
            Kind::List(position),
            format!(
                "Filter, sort and count all {plural} on this site. skipped counts those that a filter could not judge."
            ),
            list::parameters(collection, facts).with_language_and_paging(catalog),
        ));
        let description = format!("Get the fields and text of the {singular} on this page.");
        generated.push((
            format!("current_{}", collection.singular),
            Kind::CurrentItem(position),
            description,
            Parameters::default(),
        ));
    }

    let generated = generated
        .into_iter()
        .map(|(own_name, kind, description, parameters)| {
            let (input_schema, accepted) = parameters.schemas();
            let in_tab = matches!(kind, Kind::CurrentPage | Kind::SearchForm);
            let accepted =
                (!in_tab).then(|| Schema::new(accepted).expect("generated schemas are valid"));
            let name = config.generated_name(&own_name);
            (
                own_name,
                Tool {
                    name,
                    description,
                    input_schema,
                    accepted,
                    when: PathPatterns::default(),
                    kind,
                },
            )
        });
    let no_arguments = json!({"type": "object", "properties": {}});
    let forms = config.forms.iter().enumerate().map(|(at, form)| {
        (
            &form.name,
            &form.description,
            &no_arguments,
            &form.when,
            Kind::Form(at),
        )
    });
    let scripts = config.owner_tools.iter().enumerate().map(|(at, tool)| {
        (
            &tool.name,
            &tool.description,
            &tool.input,
            &tool.when,
            Kind::Owner(at),
        )
    });
    let declared = forms
        .chain(scripts)
        .map(|(own_name, description, input, when, kind)| {
            let own_name = own_name.as_str().to_owned();
            let name = config
                .renamed(&own_name)
                .unwrap_or_else(|| own_name.clone());
            (
                own_name,
                Tool {
                    name,
                    description: description.0.clone(),
                    input_schema: input.clone(),
                    accepted: None,
                    when: when.clone(),
                    kind,
                },
            )
        });
    generated
        .chain(declared)
        .filter_map(|(own_name, tool)| overridden(tool, &own_name, config))
        .collect()
}

fn overridden(mut tool: Tool, own_name: &str, config: &Config) -> Option<Tool> {
    if let Some(change) = config.tools.overrides.get(own_name) {
        tool.description = change
            .description
            .clone()
            .map_or(tool.description, |description| description.0);
        tool.when = change.when.clone().unwrap_or(tool.when);
    }
    config.is_enabled(own_name).then_some(tool)
}
