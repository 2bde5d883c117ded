//! Link targets as they are written in Markdown.

use url::{Position, Url};

/// Markdown parsers need not support parentheses in a target that nest much deeper than this.
const MAX_PARENTHESIS_DEPTH: usize = 2;
/// A longer address is left out. Servers need not accept one (RFC 9110, section 4.1), and it would
/// not fit in one part of `read_page`.
const MAX_TARGET_BYTES: usize = 8000;

pub(in crate::page) struct LinkResolver<'a> {
    /// Where the page was served from.
    pub(in crate::page) page: &'a Url,
    /// What its relative addresses resolve against.
    pub(in crate::page) base: &'a Url,
    /// The site's public address.
    pub(in crate::page) public: Option<&'a Url>,
}

impl LinkResolver<'_> {
    /// Root-relative on this site, absolute elsewhere, and nothing for what would run or embed
    /// something.
    pub(super) fn target(&self, href: &str) -> Option<String> {
        if matches!(href, "" | "#") || href.len() > MAX_TARGET_BYTES {
            return None;
        }
        let url = self.base.join(href).ok()?;
        let root_relative = &url[Position::BeforePath..];
        // Keep a path that starts with two slashes absolute: alone it would name another host.
        let can_be_relative = self.is_on_site(&url) && !url.path().starts_with("//");
        let target = match url.scheme() {
            "http" | "https" if can_be_relative => root_relative,
            "file" if self.page.scheme() == "file" => root_relative,
            "http" | "https" | "mailto" | "tel" | "ftp" => url.as_str(),
            _ => return None,
        };
        if target.len() > MAX_TARGET_BYTES {
            return None;
        }
        Some(encode(target))
    }

    fn is_on_site(&self, url: &Url) -> bool {
        let has_host_of = |site: &Url| site.host() == url.host() && site.port() == url.port();
        has_host_of(self.page) || self.public.is_some_and(has_host_of)
    }
}

/// Percent-encodes what would end the target, or the table cell or code around it.
fn encode(target: &str) -> String {
    let mut encoded = String::with_capacity(target.len());
    let keeps_parentheses = has_balanced_parentheses(target);
    for c in target.chars() {
        match c {
            '(' | ')' if keeps_parentheses => encoded.push(c),
            '(' | ')' | ' ' | '<' | '>' | '\\' | '|' | '`' => {
                encoded.push_str(&format!("%{:02X}", c as u8));
            }
            _ => encoded.push(c),
        }
    }
    encoded
}

fn has_balanced_parentheses(target: &str) -> bool {
    let mut depth = 0;
    for byte in target.bytes() {
        match byte {
            b'(' if depth < MAX_PARENTHESIS_DEPTH => depth += 1,
            b')' if depth > 0 => depth -= 1,
            b'(' | b')' => return false,
            _ => {}
        }
    }
    depth == 0
}
