//! The links of a page that a crawler may follow.

use std::collections::HashSet;

use url::Url;

use super::tree::Tree;
use crate::address;

/// A longer address is no page's, and as a `<base>` it would be copied into every link.
const LONGEST_ADDRESS: usize = 2000;
/// All links of one page together, so that a long base and many short links stay in proportion.
const MOST_LINK_BYTES: usize = 16 << 20;
/// Frameworks turn a link with one of these into a request that changes something.
#[rustfmt::skip]
const ACTION_ATTRIBUTES: [&str; 8] = [
    "data-confirm", "data-turbo-confirm", "hx-confirm", "hx-post", "hx-put", "hx-patch",
    "hx-delete", "data-modal-confirm",
];
const METHOD_ATTRIBUTES: [&str; 3] = ["data-method", "data-turbo-method", "up-method"];
/// A button's caption is a few words, perhaps with an icon.
const MOST_CAPTION_NODES: usize = 8;

pub(super) fn web_address(base: &Url, href: &str) -> Option<Url> {
    let url = base.join(href).ok()?;
    let is_web = matches!(url.scheme(), "http" | "https");
    (is_web && url.as_str().len() <= LONGEST_ADDRESS).then_some(url)
}

/// Whether the markup shows that a link acts, whatever its address says.
pub(super) fn is_marked_as_action(tree: &Tree<'_>, link: usize) -> bool {
    let node = &tree[link];
    let has_marker = node.attributes().any(|(name, value)| {
        ACTION_ATTRIBUTES.contains(&name)
            || (METHOD_ATTRIBUTES.contains(&name) && !value.eq_ignore_ascii_case("get"))
            || (name == "onclick" && value.contains("confirm("))
    });
    if has_marker {
        return true;
    }
    // Believe the caption only if the address names an object: a manual has a page "Delete" too.
    node.attr("href").is_some_and(names_an_object)
        && tree.span(link).len() <= MOST_CAPTION_NODES
        && address::is_action_caption(&tree.text(link, |_| false))
}

fn names_an_object(href: &str) -> bool {
    let last_segment = href.trim_end_matches('/').rsplit('/').next();
    href.contains('?') || last_segment.is_some_and(|segment| segment.parse::<u64>().is_ok())
}

pub(super) fn distinct_addresses(base: &Url, hrefs: &[&str]) -> Vec<Url> {
    let mut addresses = Vec::new();
    let mut bytes = 0;
    // Skip repeats as written too, since resolving an address costs far more than looking it up.
    let mut written = HashSet::new();
    let mut resolved = HashSet::new();
    for &href in hrefs {
        let href = href.split_once('#').map_or(href, |(address, _)| address);
        if href.is_empty() || !written.insert(href) {
            continue;
        }
        // Count a refused address as the longest, since it took as long to resolve.
        let url = web_address(base, href);
        bytes += url
            .as_ref()
            .map_or(LONGEST_ADDRESS, |url| url.as_str().len());
        if bytes > MOST_LINK_BYTES {
            break;
        }
        if let Some(url) = url
            && resolved.insert(url.clone())
        {
            addresses.push(url);
        }
    }
    addresses
}
