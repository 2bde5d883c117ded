//! The text of the `[[tool]]` tables. `##` starts a remark, and `#` a setting that waits for the
//! owner.

use std::fmt;

use serde::Serialize;
use serde_json::json;

use super::names::tool_names;
use super::request::{Argument, Place};
use super::selection::Choice;
use super::text::{listed, quoted};
use super::tool::Tool;
use crate::config::Config;
use crate::site::Site;
use crate::workbench::init::syntax::{key, list, one_line, string, value};

const FILE_REMARK: &str =
    "Written by `sitetools init`. A line with one # is a proposal: remove the # to use it.";
const PUBLIC_REMARK: &str =
    "If a GET needs no session, public = true offers it over HTTP and MCP too.";
const CSRF_REMARK: &str =
    "If the API wants a CSRF token, say in fetch.csrf where your pages keep it.";
const CSRF_EXAMPLE: &str = r#"{ meta = "csrf-token", header = "X-CSRF-Token" }"#;

#[derive(Default)]
pub(crate) struct Tables {
    /// Starts with an empty line, so that it can follow any configuration.
    pub(crate) text: String,
    pub(crate) tools: Vec<Written>,
    pub(crate) skipped: Vec<Skipped>,
    /// The remarks that hold for every tool, if there are several. They are given once.
    pub(crate) remarks: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct Written {
    pub(crate) name: String,
    pub(crate) operation: String,
    pub(crate) remarks: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct Skipped {
    pub(crate) operation: String,
    pub(crate) reason: String,
}

impl fmt::Display for Skipped {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{} cannot be a tool: {}.",
            quoted(&self.operation),
            one_line(&self.reason)
        )
    }
}

/// The tools get names that are neither in `config` nor among `taken_names`.
pub(crate) fn tables(
    choice: &Choice,
    config: &Config,
    taken_names: &[String],
    site: Option<&Site>,
) -> Tables {
    let names = tool_names(&choice.operations, config, taken_names);
    let mut tables = Tables::default();
    let mut tools = Vec::new();
    for position in &choice.chosen {
        let operation = &choice.operations[*position];
        match Tool::new(&names[*position], choice.document, operation, site) {
            Ok(tool) => tools.push(tool),
            Err(reason) => tables.skipped.push(Skipped {
                operation: operation.name.clone(),
                reason,
            }),
        }
    }
    tables.remarks = take_shared_warnings(&mut tools);
    tables.introduce(&tools);
    for tool in &tools {
        tables.tool(tool);
    }
    tables
}

fn take_shared_warnings(tools: &mut [Tool]) -> Vec<String> {
    let [first, _, ..] = &*tools else {
        return Vec::new();
    };
    let mut shared = first.warnings.clone();
    shared.retain(|warning| tools.iter().all(|tool| tool.warnings.contains(warning)));
    for tool in tools {
        tool.warnings.retain(|warning| !shared.contains(warning));
    }
    shared
}

impl Tables {
    /// A configuration of nothing but these tables.
    pub(crate) fn as_file(&self) -> String {
        format!("## {FILE_REMARK}\nversion = 1\n{}", self.text)
    }

    fn remark(&mut self, text: &str) {
        self.text += &format!("## {}\n", one_line(text));
    }

    /// `value` is already written as TOML.
    fn set(&mut self, key: &str, value: &str) {
        self.text += &format!("{key} = {value}\n");
    }

    fn introduce(&mut self, tools: &[Tool]) {
        let mut remarks = vec!["Tools from an OpenAPI document.".to_owned()];
        if tools.iter().any(|tool| tool.only_reads) {
            remarks.push(PUBLIC_REMARK.into());
        }
        if tools.iter().any(|tool| !tool.operation.is_get()) {
            remarks.push(CSRF_REMARK.into());
        }
        remarks.extend(self.remarks.iter().map(|it| format!("For each tool: {it}")));
        remarks.extend(self.skipped.iter().map(Skipped::to_string));
        self.text.push('\n');
        for remark in remarks {
            self.remark(&remark);
        }
    }

    fn tool(&mut self, tool: &Tool) {
        let operation = tool.operation;
        self.text.push('\n');
        self.remark(&format!(
            "{}: {}",
            quoted(&operation.name),
            operation.route()
        ));
        for warning in &tool.warnings {
            self.remark(warning);
        }
        self.text += "[[tool]]\n";
        self.set("name", &string(&tool.name));
        self.set("description", &string(&operation.description()));
        if tool.only_reads {
            self.set("# public", "true");
        } else if operation.is_get() {
            self.set("read_only", "false");
        }
        self.fetch(tool);
        if !tool.other_fields.is_empty() {
            self.remark(&format!("Other fields: {}.", listed(&tool.other_fields)));
        }
        if !tool.result.is_empty() {
            self.set("result", &value(&json!(tool.result)));
        }
        self.input(tool);
        self.tools.push(Written {
            name: tool.name.clone(),
            operation: operation.name.clone(),
            remarks: tool.warnings.clone(),
        });
    }

    fn fetch(&mut self, tool: &Tool) {
        let request = &tool.request;
        let is_get = tool.operation.is_get();
        if !is_get {
            self.set("fetch.method", &string(&tool.operation.method));
        }
        self.set("fetch.path", &string(&request.path));
        if let Some(encoding) = request.encoding {
            self.set("fetch.body", &string(encoding));
        }
        if !request.headers.is_empty() {
            self.set("fetch.headers", &value(&json!(request.headers)));
        }
        let usual_place = if is_get { Place::Query } else { Place::Body };
        for argument in &request.arguments {
            if argument.is_whole_body {
                self.set("fetch.body_from", &string(&argument.name));
            } else if let Some(route) = route(argument, usual_place) {
                self.set(&format!("fetch.arguments.{}", key(&argument.name)), &route);
            }
        }
        if !is_get {
            self.set("# fetch.csrf", CSRF_EXAMPLE);
        }
    }

    fn input(&mut self, tool: &Tool) {
        let input = &tool.input;
        if input.properties.is_empty() {
            return;
        }
        self.set("input.type", &string("object"));
        if !input.required.is_empty() {
            self.set("input.required", &list(&input.required));
        }
        for (name, schema) in &input.properties {
            self.set(&format!("input.properties.{}", key(name)), &value(schema));
        }
    }
}

/// The entry in `fetch.arguments`, unless the argument goes where it would by itself.
fn route(argument: &Argument, usual_place: Place) -> Option<String> {
    let mut settings = Vec::new();
    let is_in_path = argument.place == Place::Path;
    if argument.place != usual_place && !is_in_path {
        settings.push(format!("in = {}", string(argument.place.name())));
    }
    if argument.name != argument.wire_name && !is_in_path {
        settings.push(format!("name = {}", string(&argument.wire_name)));
    }
    if let Some(separator) = argument.separator {
        // Quote as JSON does, which keeps a tab.
        settings.push(format!("separator = {}", json!(separator)));
    }
    if settings.is_empty() {
        return None;
    }
    Some(format!("{{ {} }}", settings.join(", ")))
}
