//! Where a link leads, as far as the rules for content need to know. No address is resolved.

use foldhash::HashMap;
use url::Url;

use super::share::Share;
use crate::page::tree::{Node, Tree};

/// The address of a link that leads off the page: not to a place in it, and not to a script.
pub(super) fn target<'a>(node: &'a Node<'_>) -> Option<&'a str> {
    if node.tag() != "a" {
        return None;
    }
    let href = node.attr("href")?.trim();
    let stays = href.is_empty() || href.starts_with('#') || href.starts_with("javascript:");
    if stays { None } else { Some(href) }
}

const MIN_OWN_SHARE_OF_LINKS: Share = Share::percent(66);

/// The hosts of the page's own site, without `www.`.
pub(super) struct Site<'a> {
    hosts: Vec<&'a str>,
}

impl<'a> Site<'a> {
    /// Count the host that most of its links name too: the page may be read from a mirror or from
    /// an origin server.
    pub(super) fn of(tree: &'a Tree<'_>, url: &'a Url) -> Self {
        let mut links = 0;
        let mut counts: HashMap<&str, u32> = HashMap::default();
        for href in tree.nodes().filter_map(target) {
            links += 1;
            if let Some(host) = host_and_path(href).0 {
                *counts.entry(host).or_default() += 1;
            }
        }
        let is_most = |&(_, count): &(&str, u32)| Share::of(count, links) > MIN_OWN_SHARE_OF_LINKS;
        let named = counts.into_iter().find(is_most).map(|(host, _)| host);
        let hosts = url.host_str().into_iter().chain(named);
        Self {
            hosts: hosts.map(without_www).collect(),
        }
    }

    /// Whether the address is relative or on one of the hosts.
    pub(super) fn has(&self, href: &str) -> bool {
        match host_and_path(href).0 {
            Some(host) => self.hosts.contains(&without_www(host)),
            None => !href.starts_with("mailto:") && !href.starts_with("tel:"),
        }
    }
}

fn without_www(host: &str) -> &str {
    host.trim_start_matches("www.")
}

pub(super) fn is_front_page(href: &str) -> bool {
    matches!(host_and_path(href).1, "" | "/")
}

/// The address without its query, unless the query says which page it is, as in `/?p=12`.
pub(super) fn page_of(href: &str) -> &str {
    let path = href.split(['?', '#']).next().unwrap_or_default();
    let is_script = is_front_page(path) || path.ends_with(".php") || path.ends_with(".aspx");
    if is_script { href } else { path }
}

const FILE_ENDINGS: [&str; 8] = [
    ".pdf", ".zip", ".doc", ".docx", ".xls", ".xlsx", ".csv", ".mp3",
];

/// Whether the address is that of something to download.
pub(super) fn is_file(href: &str) -> bool {
    let path = page_of(href).to_ascii_lowercase();
    FILE_ENDINGS.iter().any(|ending| path.ends_with(ending))
}

/// The path has the query too.
fn host_and_path(href: &str) -> (Option<&str>, &str) {
    let without_scheme = href
        .trim_start_matches("https:")
        .trim_start_matches("http:");
    let Some(rest) = without_scheme.strip_prefix("//") else {
        return (None, href);
    };
    let (authority, path) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
    (authority.split(':').next(), path)
}

/// The block around a link is looked for this many levels up.
const MAX_INLINE_LEVELS: usize = 6;

/// The block that the link stands in.
pub(super) fn line_of(tree: &Tree<'_>, link: usize) -> Option<usize> {
    let mut around = tree.ancestors(link).take(MAX_INLINE_LEVELS);
    around.find(|&outer| tree[outer].is_block)
}
