//! Where the document says that the API is.

use serde_json::Value;
use url::Url;

use super::document::{Document, entries};
use super::operation::Operation;
use super::text::quoted;
use crate::json::members;
use crate::site::Site;

const MOST_SERVERS: usize = 50;
const MOST_VARIABLES: usize = 20;
const LONGEST_ADDRESS: usize = 2000;

#[derive(Default)]
pub(super) struct Server {
    /// With its port. Empty if the API is wherever the document is.
    host: String,
    /// What precedes every path. A variable without a value stays as `{name}`.
    pub(super) base_path: String,
}

impl Server {
    /// The first server that is the site, or else the first of all.
    pub(super) fn of(document: &Document, operation: &Operation, site: Option<&Site>) -> Self {
        let root = document.root();
        if document.is_swagger {
            return Self {
                host: root["host"].as_str().unwrap_or_default().into(),
                base_path: root["basePath"].as_str().unwrap_or_default().into(),
            };
        }
        let levels = [
            &operation.fields["servers"],
            operation.path_item.get("servers"),
            &root["servers"],
        ];
        let nearest = levels.into_iter().map(members).find(|it| !it.is_empty());
        let declared = nearest.unwrap_or_default().iter().take(MOST_SERVERS);
        let mut servers: Vec<Self> = declared
            .map(|server| Self::at(&address_of(server), document))
            .collect();
        if let Some(own) = servers.iter().position(|server| server.is_on(site)) {
            return servers.swap_remove(own);
        }
        servers.into_iter().next().unwrap_or_default()
    }

    /// Splits by hand, since an address with a `{variable}` is no URL.
    fn at(address: &str, document: &Document) -> Self {
        let address = address.split(['?', '#']).next().unwrap_or_default();
        let first_segment = address.split('/').next().unwrap_or_default();
        let lacks_scheme = first_segment.contains(['.', ':', '{']) && !address.starts_with('.');
        let from_host = match address.split_once("//") {
            Some((scheme, rest)) if scheme.is_empty() || scheme.ends_with(':') => rest,
            _ if lacks_scheme => address,
            _ => {
                return Self {
                    host: String::new(),
                    base_path: relative_path(address, document),
                };
            }
        };
        let (authority, path) = from_host.split_once('/').unwrap_or((from_host, ""));
        Self {
            host: authority.rsplit('@').next().unwrap_or_default().into(),
            base_path: path.into(),
        }
    }

    fn is_on(&self, site: Option<&Site>) -> bool {
        let url = Url::parse(&format!("http://{}", self.host));
        let is_site = |site: &Site| url.is_ok_and(|url| site.has_host_of(&url));
        self.host.is_empty() || site.is_some_and(is_site)
    }

    pub(super) fn remark(&self, site: Option<&Site>) -> Option<String> {
        if self.is_on(site) {
            return None;
        }
        Some(format!(
            "The document puts the API at {}. A tool calls only your site, so check that the \
             path answers there.",
            quoted(&self.host)
        ))
    }
}

/// The server's `url`, with each variable's default filled in.
fn address_of(server: &Value) -> String {
    let mut address = server["url"].as_str().unwrap_or_default().trim().to_owned();
    for (name, variable) in entries(&server["variables"]).take(MOST_VARIABLES) {
        let value = match variable.get("default").unwrap_or(&variable["enum"][0]) {
            Value::String(text) => text.clone(),
            Value::Number(number) => number.to_string(),
            _ => continue,
        };
        if address.len() + value.len() <= LONGEST_ADDRESS {
            address = address.replace(&format!("{{{name}}}"), &value);
        }
    }
    address
}

/// A relative address starts at the document's own. That of a file is taken to be the site's root.
fn relative_path(address: &str, document: &Document) -> String {
    if address.is_empty() || address.starts_with('/') {
        return address.into();
    }
    let root = Url::parse("http://site/").expect("a valid address");
    match document.web_address().unwrap_or(&root).join(address) {
        Ok(url) => url.path().replace("%7B", "{").replace("%7D", "}"),
        Err(_) => address.into(),
    }
}
