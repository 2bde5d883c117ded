//! Link targets as they are written in Markdown.

use url::{Position, Url};

pub(in crate::page) struct Links<'a> {
    pub(in crate::page) page: &'a Url,
    pub(in crate::page) base: &'a Url,
    pub(in crate::page) public: Option<&'a Url>,
}

impl Links<'_> {
    /// Root-relative on this site, absolute elsewhere, and nothing for what would run or embed something.
    pub(super) fn target(&self, href: &str) -> Option<String> {
        if matches!(href, "" | "#") {
            return None;
        }
        let url = self.base.join(href).ok()?;
        let is_local = [Some(self.page), self.public]
            .into_iter()
            .flatten()
            .any(|site| site.host() == url.host() && site.port() == url.port());
        let target = match url.scheme() {
            // A path that starts with two slashes would name another host.
            "http" | "https" if is_local && !url.path().starts_with("//") => {
                &url[Position::BeforePath..]
            }
            "file" if self.page.scheme() == "file" => &url[Position::BeforePath..],
            "http" | "https" | "mailto" | "tel" | "ftp" => url.as_str(),
            _ => return None,
        };
        let mut written = String::with_capacity(target.len());
        let keeps_brackets = has_balanced_brackets(target);
        for c in target.chars() {
            match c {
                '(' | ')' if keeps_brackets => written.push(c),
                '(' | ')' | ' ' | '<' | '>' | '\\' | '|' | '`' => {
                    written.push_str(&format!("%{:02X}", c as u8))
                }
                _ => written.push(c),
            }
        }
        Some(written)
    }
}

fn has_balanced_brackets(target: &str) -> bool {
    let depth = target.bytes().try_fold(0u8, |depth, byte| match byte {
        b'(' => (depth < 2).then_some(depth + 1),
        b')' => depth.checked_sub(1),
        _ => Some(depth),
    });
    depth == Some(0)
}
