//! Addresses that some server would answer with the same page, for the rules that forbid a page.

use percent_encoding::percent_decode_str;

use super::SitePath;
use super::same_page::without_ending;

/// The decoded paths that a server may take `address` for. A rule that forbids one of them must
/// forbid `address`, or `//a`, `/a;x/` and `/b/..%2Fa` would get past a ban on `/a`.
pub(crate) fn lookalikes(address: &str) -> Vec<String> {
    let path = address.split(['?', '#']).next().unwrap_or_default();
    let decoded = percent_decode_str(path).decode_utf8_lossy();
    let resolved = as_a_lenient_server_reads(&decoded);
    // A ban on `/index.html` spares the home page, since the crawl starts there.
    if resolved == "/" {
        return vec![decoded.into_owned(), resolved];
    }
    let stem = without_ending(&resolved).to_owned();
    vec![
        decoded.into_owned(),
        resolved,
        format!("{stem}.html"),
        format!("{stem}/index.html"),
        stem,
    ]
}

/// Takes `\` for `/`, drops empty segments, `;parameters` and spaces, and follows `..`.
fn as_a_lenient_server_reads(path: &str) -> String {
    let mut segments = Vec::new();
    for segment in path.split(['/', '\\']) {
        match segment.split(';').next().unwrap_or_default().trim() {
            "" | "." => {}
            ".." => {
                segments.pop();
            }
            name => segments.push(name),
        }
    }
    format!("/{}", segments.join("/"))
}

/// The other address at which a folder serves the same file: `/a` for `/a.html`, and
/// `/a/index.html` for `/a/`.
pub(crate) fn folder_alias(path: &SitePath) -> Option<String> {
    let path = path.without_query();
    if let Some(clean) = path.strip_suffix(".html") {
        Some(clean.to_owned())
    } else if path.ends_with('/') {
        Some(format!("{path}index.html"))
    } else {
        None
    }
}
