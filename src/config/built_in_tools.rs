//! The table of built-in tools.
//!
//! A tool's name, arguments, annotations and place in `tools.json`, MCP and a static build all
//! follow from its row. The table is part of the configuration because its names are reserved:
//! an owner may rename these tools or switch them off, but not declare a second of the same name.
//! Only the cart's names are free, and an owner's tool that has one takes its place.
//!
//! The descriptions are tuned on a small model, and every page pays for their tokens. After changing
//! one, run `benches/model.mjs`.

use super::Collection;
use super::cart_tools;

pub(crate) const SEARCH_NAME: &str = "search_site";
pub(crate) const READ_NAME: &str = "read_page";

pub(crate) fn list_name(collection: &str) -> String {
    format!("list_{collection}")
}

pub(crate) fn current_item_name(singular: &str) -> String {
    format!("current_{singular}")
}

/// Which built-in tool is meant. A number is a collection's position in the configuration.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum BuiltIn {
    Search,
    Read,
    Open,
    CurrentPage,
    SearchForm,
    List(usize),
    CurrentItem(usize),
    /// One of the cart's, which all run in the tab.
    Cart,
}

/// One row of the table.
pub(crate) struct BuiltInTool {
    pub(crate) id: BuiltIn,
    /// Before the owner's prefix or new name.
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) arguments: Vec<Argument>,
    pub(crate) result: ResultShape,
    pub(crate) effect: Effect,
    pub(crate) needs: Needs,
    pub(crate) runs: Runs,
}

/// Every built-in tool, in the order in which agents see them.
pub(crate) fn table(collections: &[Collection]) -> Vec<BuiltInTool> {
    let mut rows = vec![
        BuiltInTool {
            id: BuiltIn::Search,
            name: SEARCH_NAME.into(),
            description:
                "Search the text of the site's pages, for a question that no other tool fits."
                    .into(),
            arguments: vec![
                Argument::Query("Words or a question."),
                Argument::LanguageAndPaging,
            ],
            result: ResultShape::Hits,
            effect: Effect::Reads,
            needs: Needs::Nothing,
            runs: Runs::OnServer {
                in_tab_first: None,
                in_static_build: Some("search"),
            },
        },
        BuiltInTool {
            id: BuiltIn::Read,
            name: READ_NAME.into(),
            description: "Read the page at a path, such as /blog/post, to quote or summarise it."
                .into(),
            arguments: vec![
                Argument::RequiredText {
                    name: "path",
                    description: "An #anchor picks a section.",
                },
                TEXT_OFFSET,
            ],
            result: ResultShape::Page,
            effect: Effect::Reads,
            needs: Needs::Nothing,
            runs: Runs::OnServer {
                in_tab_first: Some("read_page"),
                in_static_build: Some("read"),
            },
        },
        BuiltInTool {
            id: BuiltIn::Open,
            name: "open_page".into(),
            description: "Show a site page in the user's tab.".into(),
            arguments: vec![Argument::RequiredText {
                name: "path",
                description: "Starts with /.",
            }],
            result: ResultShape::Opened,
            effect: Effect::MovesTab,
            needs: Needs::Nothing,
            runs: Runs::OnServer {
                in_tab_first: Some("open_page"),
                in_static_build: Some("open"),
            },
        },
        BuiltInTool {
            id: BuiltIn::CurrentPage,
            name: "current_page".into(),
            description: "Read what the tab shows now.".into(),
            arguments: vec![TEXT_OFFSET],
            result: ResultShape::Page,
            effect: Effect::Reads,
            needs: Needs::PageNotExcluded,
            runs: Runs::InTab("current_page"),
        },
        BuiltInTool {
            id: BuiltIn::SearchForm,
            name: "search_form".into(),
            description: "Run this page's search form and read the results.".into(),
            // The tab adds the form's fields.
            arguments: vec![TEXT_OFFSET],
            result: ResultShape::SiteAnswer,
            effect: Effect::Reads,
            needs: Needs::PageNotExcluded,
            runs: Runs::InTab("search_form"),
        },
    ];
    for (position, collection) in collections.iter().enumerate() {
        let plural = collection.name.replace('_', " ");
        let singular = collection.singular.replace('_', " ");
        rows.push(BuiltInTool {
            id: BuiltIn::List(position),
            name: list_name(&collection.name),
            description: format!(
                "Find, filter, sort and count the site's {plural}. Set a filter for each condition \
                 that the user names, and no other. skipped counts those not judged."
            ),
            arguments: vec![Argument::Filters(position), Argument::LanguageAndPaging],
            result: ResultShape::Rows(position),
            effect: Effect::Reads,
            needs: Needs::Items(position),
            runs: Runs::OnServer {
                in_tab_first: None,
                in_static_build: Some("list"),
            },
        });
        rows.push(BuiltInTool {
            id: BuiltIn::CurrentItem(position),
            name: current_item_name(&collection.singular),
            description: format!("Get the fields and text of the {singular} on this page."),
            arguments: Vec::new(),
            result: ResultShape::PageOfItem(position),
            effect: Effect::Reads,
            needs: Needs::PageOfItem(position),
            runs: Runs::OnServer {
                in_tab_first: None,
                in_static_build: Some("item"),
            },
        });
    }
    rows.extend(cart_tools::rows());
    rows
}

/// Where a long text goes on.
pub(crate) const TEXT_OFFSET: Argument = Argument::OptionalText {
    name: "offset",
    description: "From next_offset.",
};

/// One argument, or a set that goes together.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Argument {
    RequiredText {
        name: &'static str,
        description: &'static str,
    },
    OptionalText {
        name: &'static str,
        description: &'static str,
    },
    /// A whole number, which is required unless it has a default.
    Count {
        name: &'static str,
        description: Option<&'static str>,
        minimum: u32,
        default: Option<u32>,
    },
    /// `options`: a product's choices, by the option's name.
    Options,
    /// A required `query` of bounded length, with this description.
    Query(&'static str),
    /// `query`, `sort`, `group_by` and the filters of this collection.
    Filters(usize),
    /// `language`, `limit` and `offset`.
    LanguageAndPaging,
}

/// What a call gives. `src/tools/output` has the schema of each.
#[derive(Debug, Clone, Copy)]
pub(crate) enum ResultShape {
    /// Pages with excerpts.
    Hits,
    /// One page as Markdown.
    Page,
    /// Items or groups of this collection.
    Rows(usize),
    /// One page, with its item of this collection.
    PageOfItem(usize),
    /// The page that the tab goes to.
    Opened,
    /// What the site answers to a request: a page, JSON or text.
    SiteAnswer,
    Cart,
    /// Pages to cite, as deep research takes them.
    Sources,
    /// One page, as deep research takes it.
    Document,
}

/// What a call does. It has no default, so that no tool is read-only by oversight.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    Reads,
    /// Leaves the page, which changes the tab but nothing on the site.
    MovesTab,
    /// Changes something on the site or in a form, so the person must have the last word.
    Changes,
}

/// What must hold for a tool to be offered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Needs {
    Nothing,
    /// The site has items of this collection.
    Items(usize),
    /// A tab shows a page that `site.exclude` does not cover.
    PageNotExcluded,
    /// A tab shows the page of an item of this collection.
    PageOfItem(usize),
    /// The site is a shop.
    Cart,
    /// The shop's cart has a field for coupons.
    CouponField,
}

impl Needs {
    /// The collection without whose items there is no such tool.
    pub(crate) fn collection(self) -> Option<usize> {
        match self {
            Self::Items(position) | Self::PageOfItem(position) => Some(position),
            Self::Nothing | Self::PageNotExcluded | Self::Cart | Self::CouponField => None,
        }
    }

    pub(crate) fn is_about_a_tab(self) -> bool {
        match self {
            Self::PageNotExcluded | Self::PageOfItem(_) | Self::Cart | Self::CouponField => true,
            Self::Nothing | Self::Items(_) => false,
        }
    }
}

/// Whose code answers a call.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Runs {
    /// `Toolbox::run_built_in` answers.
    OnServer {
        /// The runner in `web/src/call/index.ts` that has work to do around the server's answer.
        /// Without one, the tab only passes the call on.
        in_tab_first: Option<&'static str>,
        /// The runner in `web/src/static/tools.ts` that stands in for the server. Without one, a
        /// static build leaves the tool out.
        #[cfg_attr(
            not(feature = "cli"),
            expect(dead_code, reason = "only the command builds")
        )]
        in_static_build: Option<&'static str>,
    },
    /// This runner in `web/src/call/index.ts` answers, and the server cannot.
    InTab(&'static str),
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;

    /// The server does not ask the person before it runs a built-in tool. Only the tab can.
    #[test]
    fn the_server_runs_no_built_in_tool_that_changes_something() {
        for row in table(&Config::default().collections) {
            if let Runs::OnServer { .. } = row.runs {
                assert_ne!(row.effect, Effect::Changes, "{}", row.name);
            }
        }
    }

    #[test]
    fn every_name_but_those_of_the_cart_is_reserved() {
        for row in table(&Config::default().collections) {
            let name = row.name;
            let text = format!("[[tool]]\nname = '{name}'\ndescription = 'a'\nnavigate = '/'");
            let loaded = Config::from_text("", &text, std::iter::empty());
            if row.id == BuiltIn::Cart {
                assert!(loaded.unwrap().declares(&name));
                continue;
            }
            let error = loaded.unwrap_err();
            let expected = format!("two tools are named {name};");
            assert!(error.to_string().contains(&expected), "{error}");
        }
    }
}
