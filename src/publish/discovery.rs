//! Files that tell agents and checkers what a site offers, made from the live definitions and
//! index.

use std::fmt::Write as _;

use serde_json::{Value, json};

use crate::address::SitePath;
use crate::config::Config;
use crate::index::entry::Location;
use crate::index::{Index, IndexError};
use crate::tools::Tool;

pub(crate) const WEBMCP: &str = ".well-known/webmcp";
pub(crate) const ARD: &str = ".well-known/ard.json";
pub(crate) const CATALOG: &str = ".well-known/ai-catalog.json";
pub(crate) const CARD_WITH_TOOLS: &str = ".well-known/mcp/server-card.json";
pub(crate) const LLMS_TXT: &str = "llms.txt";
/// The files that a site may have its own of. Each follows the base path.
pub(crate) const FILES: [&str; 5] = [WEBMCP, ARD, CATALOG, CARD_WITH_TOOLS, LLMS_TXT];
/// Where MCP reserves a place for the card: below the endpoint.
pub(crate) const CARD: &str = "_sitetools/mcp/server-card";

pub(super) const CARD_TYPE: &str = "application/mcp-server-card+json";
const CATALOG_TYPE: &str = "application/ai-catalog+json";
pub(super) const MCP: &str = "_sitetools/mcp";
const TOOLS: &str = "_sitetools/tools.json";
/// `llms.txt` is read whole, so it lists only the pages nearest the top.
const LISTED_PAGES: usize = 100;
/// The most characters of a title or description in `llms.txt`.
const LONGEST_LINE: usize = 300;
/// With the two general ones, that makes at most five sample queries in `ard.json`.
const SAMPLED_COLLECTIONS: usize = 3;

pub(crate) struct Discovery<'a> {
    pub(crate) config: &'a Config,
    pub(crate) index: &'a Index,
    pub(crate) tools: &'a [Tool],
    /// Of the site's pages, such as `https://jobs.example`. If it is empty, addresses start at the
    /// root.
    pub(crate) origin: &'a str,
    /// The same for our own routes and files.
    pub(crate) own_origin: &'a str,
    /// False beside a site, where pages have no `.md` address.
    pub(crate) has_markdown: bool,
    /// False for a static build, which answers no POST.
    pub(crate) has_server: bool,
}

pub(crate) struct DiscoveryFile {
    pub(crate) content_type: &'static str,
    pub(crate) body: String,
}

/// The address of a page's Markdown: `/a.md` for `/a`, and `/a/index.md` for `/a/`.
pub(crate) fn markdown_path(page: &SitePath) -> String {
    let path = page.without_query();
    let index = if path.ends_with('/') { "index" } else { "" };
    let query = &page.as_str()[path.len()..];
    format!("{path}{index}.md{query}")
}

impl Discovery<'_> {
    /// [`CARD`] or one of [`FILES`], unless it describes something that is switched off. Blocks.
    pub(crate) fn file(&self, route: &str) -> Result<Option<DiscoveryFile>, IndexError> {
        let typed = |content_type: &'static str, value: Value| DiscoveryFile {
            content_type,
            body: format!("{value:#}\n"),
        };
        let json = |value: Value| typed("application/json", value);
        Ok(match route {
            WEBMCP => Some(json(self.webmcp())),
            ARD => Some(json(self.ard())),
            CATALOG if self.has_mcp() => Some(typed(CATALOG_TYPE, self.catalog())),
            CARD if self.has_mcp() => Some(typed(CARD_TYPE, self.card())),
            CARD_WITH_TOOLS if self.has_mcp() => Some(json(self.card_with_tools())),
            LLMS_TXT => Some(DiscoveryFile {
                content_type: "text/plain; charset=utf-8",
                body: self.llms_txt()?,
            }),
            _ => None,
        })
    }

    fn has_mcp(&self) -> bool {
        self.has_server && self.config.server.mcp
    }

    /// The address of one of our own routes or files.
    pub(super) fn url(&self, route: &str) -> String {
        format!(
            "{}{}",
            self.own_origin,
            self.config.site.base_path.join(route)
        )
    }

    /// The site's host name. An IPv6 address counts as none, since its colons would break an
    /// identifier.
    pub(super) fn domain(&self) -> String {
        let host = url::Url::parse(self.origin)
            .ok()
            .and_then(|url| url.host_str().map(String::from));
        host.filter(|host| !host.starts_with('['))
            .unwrap_or_else(|| "localhost".into())
    }

    /// The domain as it stands in a `urn:air:` identifier.
    pub(super) fn publisher(&self) -> String {
        self.domain().replace('_', "-")
    }

    pub(super) fn name(&self) -> String {
        let configured = self.config.site.name.as_ref();
        let crawled = self.index.summary.report.site_name.as_ref();
        configured
            .or(crawled)
            .cloned()
            .unwrap_or_else(|| self.domain())
    }

    pub(super) fn description(&self) -> String {
        let described = self.index.summary.report.site_description.clone();
        described.unwrap_or_else(|| format!("Search and read the pages of {}.", self.name()))
    }

    fn sure_tools(&self) -> impl Iterator<Item = &Tool> {
        self.tools.iter().filter(|tool| !tool.is_awaited())
    }

    pub(super) fn public_tools(&self) -> impl Iterator<Item = &Tool> {
        self.tools.iter().filter(|tool| tool.is_public())
    }

    fn webmcp(&self) -> Value {
        let tools: Vec<Value> = self
            .sure_tools()
            .map(|tool| self.webmcp_tool(tool))
            .collect();
        let mut links = json!({
            "tools": self.url(TOOLS),
            "llms_txt": self.url(LLMS_TXT),
            "ard": self.url(ARD),
        });
        if self.has_mcp() {
            links["mcp_server_card"] = self.url(CARD_WITH_TOOLS).into();
            links["ai_catalog"] = self.url(CATALOG).into();
        }
        json!({
            "schema_version": 1,
            "site": {
                "domain": self.domain(),
                "name": self.name(),
                "description": self.description(),
            },
            "tools": tools,
            "links": links,
        })
    }

    fn webmcp_tool(&self, tool: &Tool) -> Value {
        let mut entry = tool.to_json();
        // Leave out how the tool runs: only our runtime has a use for that.
        if let Some(fields) = entry.as_object_mut() {
            fields.shift_remove("run");
        }
        entry["outputSchema"] = tool.output_schema_with_failure();
        if self.has_server && tool.is_public() {
            entry["endpoint"] = self.url(&format!("_sitetools/tools/{}", tool.name)).into();
            entry["method"] = "POST".into();
        }
        entry
    }

    fn sample_queries(&self, site_name: &str) -> Vec<String> {
        let mut queries = Vec::new();
        for collection in self
            .index
            .catalog()
            .collections
            .keys()
            .take(SAMPLED_COLLECTIONS)
        {
            let items = collection.replace('_', " ");
            queries.push(format!("Find, filter and compare {items} on {site_name}"));
        }
        queries.push(format!("Search {site_name}"));
        queries.push(format!("Read a page of {site_name}"));
        queries
    }

    fn ard(&self) -> Value {
        let name = self.name();
        let queries = self.sample_queries(&name);
        let entry = |kind: &str, label: &str, media_type: &str, route: &str, tools: Vec<&Tool>| {
            json!({
                "identifier": format!("urn:air:{}:site:{kind}", self.publisher()),
                "displayName": format!("{name} ({label})"),
                "description": self.description(),
                "type": media_type,
                "url": self.url(route),
                "capabilities": tools.iter().map(|tool| &tool.name).collect::<Vec<_>>(),
                "representativeQueries": queries,
            })
        };
        let mut entries = vec![entry(
            "webmcp",
            "WebMCP",
            "application/webmcp+json",
            WEBMCP,
            self.sure_tools().collect(),
        )];
        if self.has_mcp() {
            entries.push(entry(
                "mcp",
                "MCP",
                CARD_TYPE,
                CARD_WITH_TOOLS,
                self.public_tools().collect(),
            ));
        }
        json!({"entries": entries})
    }

    fn llms_txt(&self) -> Result<String, IndexError> {
        let name = inline(&self.name());
        let description = inline(&self.description());
        let mut text = format!("# {name}\n\n> {description}\n");
        self.write_tools(&mut text);
        self.write_pages(&mut text, &self.index.top_pages(LISTED_PAGES)?);
        Ok(text)
    }

    fn write_tools(&self, text: &mut String) {
        text.push_str("\n## Tools\n\n");
        let names: Vec<&str> = self.public_tools().map(|tool| tool.name.as_str()).collect();
        let _ = writeln!(
            text,
            "- [WebMCP tools]({}): every page offers {} to an agent in the browser",
            self.url(WEBMCP),
            names.join(", ")
        );
        if self.has_mcp() {
            let _ = writeln!(
                text,
                "- [MCP server]({}): the same tools without a browser, at `{}`",
                self.url(CARD_WITH_TOOLS),
                self.url(MCP)
            );
        }
    }

    fn write_pages(&self, text: &mut String, pages: &[Location]) {
        text.push_str("\n## Pages\n\n");
        let listed = pages.len();
        let total = self.index.catalog().pages;
        if self.index.is_unfinished {
            text.push_str("The site is still being indexed, so these are not all.\n\n");
        } else if listed < total {
            let _ = writeln!(
                text,
                "These are {listed} of {total} pages. Search for the others.\n"
            );
        }
        for page in pages {
            let title = if page.title.is_empty() {
                page.path.as_str()
            } else {
                &page.title
            };
            let path = if self.has_markdown {
                markdown_path(&page.path)
            } else {
                page.path.to_string()
            };
            // Encode parentheses: one would end the Markdown link early.
            let address = path.replace('(', "%28").replace(')', "%29");
            let _ = writeln!(text, "- [{}]({}{address})", inline(title), self.origin);
        }
    }
}

/// The site's text as one line of Markdown in which nothing is markup, so that a page's title
/// cannot add links or headings to the file.
fn inline(text: &str) -> String {
    let spaced = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut line = String::new();
    for c in spaced
        .chars()
        .filter(|c| !c.is_control())
        .take(LONGEST_LINE)
    {
        if "\\[]<>`*".contains(c) {
            line.push('\\');
        }
        line.push(c);
    }
    line
}
