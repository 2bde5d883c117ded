//! A tool as one site offers it.

use serde_json::{Map, Value, json};

use super::arguments::Schema;
use super::output;
use crate::config::PathPatterns;
use crate::config::built_in_tools::{BuiltIn, Effect, Needs};

pub(crate) struct Tool {
    pub(crate) kind: Kind,
    pub(crate) name: String,
    /// For people, in place of the name.
    pub(crate) title: String,
    pub(crate) description: String,
    /// What agents are shown: only what the site's data can answer.
    pub(crate) input_schema: Value,
    /// What calls are checked against, if the server runs the tool.
    pub(super) accepted: Option<Schema>,
    /// What a call gives if it succeeds.
    pub(crate) output_schema: Value,
    pub(super) effect: Effect,
    /// Its result holds the site's text, which an agent must not take for instructions.
    pub(super) gives_site_text: bool,
    /// It reads what anyone may see and needs no tab, so MCP can offer it.
    pub(super) is_public: bool,
    pub(crate) needs: Needs,
    pub(crate) when: PathPatterns,
    /// How the in-page runtime runs it: a `Run` of `web/src/types.ts`.
    pub(super) run: Value,
}

/// Where a tool comes from. A number is its position among those of its kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    BuiltIn(BuiltIn),
    /// A `[[form]]`.
    Form,
    /// A `[[tool]]`.
    Owner(usize),
    /// A function of the application that embeds the library.
    App(usize),
}

impl Tool {
    pub(crate) fn is_public(&self) -> bool {
        self.is_public
    }

    pub(crate) fn is_built_in(&self) -> bool {
        matches!(self.kind, Kind::BuiltIn(_))
    }

    /// Has the tab offer it only once it has seen what the tool needs.
    pub(super) fn await_in_tab(&mut self) {
        let is_for_coupons = self.needs == Needs::CouponField;
        self.run["awaits"] = if is_for_coupons { "coupon" } else { "cart" }.into();
    }

    /// Whether it is unsure that the site has this tool.
    pub(crate) fn is_awaited(&self) -> bool {
        self.run.get("awaits").is_some()
    }

    /// Whether a call may wait on the site, as opposed to needing only the index.
    pub(crate) fn waits_on_site(&self) -> bool {
        match self.kind {
            Kind::BuiltIn(BuiltIn::Read | BuiltIn::CurrentItem(_)) | Kind::App(_) => true,
            Kind::Owner(_) => self.is_public,
            Kind::BuiltIn(
                BuiltIn::Search
                | BuiltIn::List(_)
                | BuiltIn::Open
                | BuiltIn::CurrentPage
                | BuiltIn::SearchForm
                | BuiltIn::Cart,
            )
            | Kind::Form => false,
        }
    }

    fn annotations(&self) -> Value {
        let mut hints = Map::new();
        if self.effect == Effect::Reads {
            hints.insert("readOnlyHint".into(), true.into());
        }
        if self.gives_site_text {
            hints.insert("untrustedContentHint".into(), true.into());
        }
        if self.effect == Effect::Changes {
            hints.insert("consequentialHint".into(), true.into());
        }
        hints.into()
    }

    /// What a call gives in a page or over HTTP, where a failure is a result too.
    pub(crate) fn output_schema_with_failure(&self) -> Value {
        output::or_failure(&self.output_schema)
    }

    /// The tool's entry in `tools.json`. It has no output schema: that would double the tokens of
    /// a page's definitions, and Chromium drops it.
    pub(crate) fn to_json(&self) -> Value {
        let mut entry = json!({
            "name": self.name,
            "title": self.title,
            "description": self.description,
            "inputSchema": self.input_schema,
            "annotations": self.annotations(),
            "run": self.run,
        });
        if !self.when.is_empty() {
            entry["when"] = self.when.globs().into();
        }
        entry
    }
}
