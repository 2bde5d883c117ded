//! Session ids in a page's links. A site that cannot set a cookie adds one to every link, which
//! would make each page a new one on each visit, and hand our session to every agent.

use std::collections::{HashMap, HashSet};

use dom_query::{Document, NodeRef};
use html5ever::local_name;

use crate::address;

/// Java servers put the session in the path, and not in the query.
const IN_PATH: &str = ";jsessionid=";
/// Any other name is taken for a session's only if it follows the visitor to this many places.
const FEWEST_PLACES: usize = 3;
/// The share of the relative links that a session is on, in tenths.
const SESSION_SHARE: usize = 8;

pub(super) fn remove_from_links(document: &Document) {
    let links: Vec<(NodeRef<'_>, String)> = document
        .root()
        .descendants_it()
        .filter_map(|node| Some((node, href(&node)?)))
        .collect();
    let sessions = session_parameters(links.iter().map(|(_, href)| href.as_str()));
    for (node, href) in &links {
        let has_session = sessions.iter().any(|pair| href.contains(pair.as_str()));
        if has_session || href.contains(IN_PATH) {
            node.set_attr("href", &without(href, &sessions));
        }
    }
}

fn href(node: &NodeRef<'_>) -> Option<String> {
    let element = node.element_ref()?;
    let is_link = matches!(element.name.local, local_name!("a") | local_name!("link"));
    if !is_link {
        return None;
    }
    let mut attributes = element.attrs.iter();
    let href = attributes.find(|attribute| attribute.name.local == local_name!("href"))?;
    Some(href.value.to_string())
}

/// An address as its path, its query and its anchor.
fn parts(href: &str) -> (&str, &str, &str) {
    let (address, anchor) = href.split_at(href.find('#').unwrap_or(href.len()));
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    (path, query, anchor)
}

/// The `name=value` pairs that are sessions. A page has one or two, so more are not looked for.
fn session_parameters<'a>(hrefs: impl Iterator<Item = &'a str>) -> Vec<String> {
    const MOST_SESSIONS: usize = 4;
    let mut places_by_pair: HashMap<&str, HashSet<&str>> = HashMap::new();
    let mut places = HashSet::new();
    for href in hrefs {
        let (path, query, _) = parts(href);
        let is_asset = path.ends_with(".css") || path.ends_with(".ico");
        if is_asset || (path.is_empty() && query.is_empty()) {
            continue;
        }
        if !path.contains(':') || !query.is_empty() {
            places.insert(path);
        }
        for pair in query.split('&').filter(|pair| pair.contains('=')) {
            places_by_pair.entry(pair).or_default().insert(path);
        }
    }

    let is_session = |pair: &str, reached: usize| {
        let (name, value) = pair.split_once('=').unwrap_or_default();
        let is_everywhere =
            reached >= FEWEST_PLACES && reached * 10 >= places.len() * SESSION_SHARE;
        let is_named = address::is_session_name(&name.to_ascii_lowercase());
        // Any two of the three signs will do.
        if address::is_token(value) {
            is_named || is_everywhere
        } else {
            is_named && is_everywhere
        }
    };
    let mut sessions: Vec<String> = places_by_pair
        .iter()
        .filter(|(pair, reached)| is_session(pair, reached.len()))
        .map(|(pair, _)| (*pair).to_owned())
        .collect();
    sessions.sort_unstable();
    sessions.truncate(MOST_SESSIONS);
    sessions
}

fn without(href: &str, sessions: &[String]) -> String {
    let (path, query, anchor) = parts(href);
    let path = path.split(IN_PATH).next().unwrap_or_default();
    let is_kept = |pair: &&str| !pair.is_empty() && !sessions.iter().any(|session| session == pair);
    let kept: Vec<&str> = query.split('&').filter(is_kept).collect();
    // Keep the mark of a query that has no path before it: without it, the page's own would stay.
    if kept.is_empty() && !path.is_empty() {
        return format!("{path}{anchor}");
    }
    format!("{path}?{}{anchor}", kept.join("&"))
}
