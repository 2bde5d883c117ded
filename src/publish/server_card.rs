//! The MCP server card, and the AI Catalog that points to it, as the Server Cards extension of MCP
//! defines them.

use rmcp::model::ProtocolVersion;
use serde_json::{Value, json};

use super::discovery::{CARD, CARD_TYPE, Discovery, MCP};

const SCHEMA: &str = "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json";
const CATALOG_VERSION: &str = "1.0";
/// What the server calls itself when a client connects.
pub(crate) const SERVER_NAME: &str = "sitetools";
/// The schema's limit for a title and a description.
const LONGEST_TEXT: usize = 100;
/// Two of these and a slash are within the schema's limit for a name.
const LONGEST_HALF_OF_NAME: usize = 99;

impl Discovery<'_> {
    pub(super) fn card(&self) -> Value {
        json!({
            "$schema": SCHEMA,
            "name": format!("{}/{}", self.namespace(), self.server_name()),
            "version": env!("CARGO_PKG_VERSION"),
            "title": fitted(&self.name(), SERVER_NAME),
            "description": fitted(&self.description(), "Search and read the site's pages."),
            "websiteUrl": format!("{}{}", self.origin, self.config.site.base_path.as_str()),
            "remotes": [{
                "type": "streamable-http",
                "url": self.url(MCP),
                "supportedProtocolVersions": ProtocolVersion::KNOWN_VERSIONS,
            }],
        })
    }

    /// The card with the keys of an earlier draft too, which checkers look for.
    pub(super) fn card_with_tools(&self) -> Value {
        let tools = self.public_tools().map(|tool| {
            json!({
                "name": tool.name,
                "title": tool.title,
                "description": tool.description,
                "inputSchema": tool.input_schema,
                "outputSchema": tool.output_schema,
            })
        });
        let mut card = self.card();
        card["serverInfo"] = json!({
            "name": SERVER_NAME,
            "title": self.name(),
            "version": env!("CARGO_PKG_VERSION"),
        });
        card["transport"] = json!({"type": "streamable-http", "endpoint": self.url(MCP)});
        card["capabilities"] = json!({"tools": {}});
        card["authentication"] = json!({"required": false});
        card["tools"] = tools.collect();
        card
    }

    /// Leaves out the endpoint for research: a client that took both would have two searches.
    pub(super) fn catalog(&self) -> Value {
        let identifier = format!("urn:air:{}:mcp:{}", self.publisher(), self.server_name());
        json!({
            "specVersion": CATALOG_VERSION,
            "entries": [{
                "identifier": identifier,
                "displayName": self.name(),
                "type": CARD_TYPE,
                "url": self.url(CARD),
            }],
        })
    }

    /// `example.jobs` for `jobs.example`. An IP address stays as it is.
    fn namespace(&self) -> String {
        let domain = self.domain();
        let mut labels: Vec<&str> = domain.split('.').collect();
        if domain.parse::<std::net::Ipv4Addr>().is_err() {
            labels.reverse();
        }
        as_half_of_name(&labels.join("."))
    }

    /// Has the base path, since each site under one domain has a server of its own.
    fn server_name(&self) -> String {
        let base_path = self.config.site.base_path.as_str().trim_end_matches('/');
        as_half_of_name(&format!("{SERVER_NAME}{base_path}"))
    }
}

fn as_half_of_name(text: &str) -> String {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '.';
    text.chars()
        .map(|c| if is_allowed(c) { c } else { '-' })
        .take(LONGEST_HALF_OF_NAME)
        .collect()
}

/// The schema takes neither an empty text nor a long one.
fn fitted(text: &str, if_empty: &str) -> String {
    if text.trim().is_empty() {
        return if_empty.to_owned();
    }
    if text.chars().count() <= LONGEST_TEXT {
        return text.to_owned();
    }
    let start: String = text.chars().take(LONGEST_TEXT - 1).collect();
    format!("{}…", start.trim_end())
}
