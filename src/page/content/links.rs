//! Where a link leads, as far as the rules for content need to know. No address is resolved.

use url::Url;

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

/// Whether the address is relative or on the page's host, with or without `www.`.
pub(super) fn is_on_site(href: &str, page: &Url) -> bool {
    let Some(host) = host_and_path(href).0 else {
        return !href.starts_with("mailto:") && !href.starts_with("tel:");
    };
    let own_host = page.host_str().unwrap_or_default();
    host.trim_start_matches("www.") == own_host.trim_start_matches("www.")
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
