//! What a page says about itself, and where it leads.

use std::collections::HashSet;

use url::Url;

use super::Page;
use super::tree::{Node, Tree, one_line};

/// A refresh that waits longer than this leaves time to read the page, so it is no redirect.
const REDIRECT_SECONDS: f32 = 5.0;

/// What relative addresses resolve against.
pub(super) fn base(tree: &Tree<'_>, url: &Url) -> Url {
    let href = (0..tree.len())
        .filter(|&node| tree[node].tag() == "base")
        .find_map(|node| tree[node].attr("href"));
    href.and_then(|href| web_address(url, href))
        .unwrap_or_else(|| url.clone())
}

/// A page with only its metadata. The title is as written, with any site name still in it.
pub(super) fn read(tree: &Tree<'_>, url: &Url, base: &Url) -> Page {
    let mut reader = Reader {
        url,
        base,
        page: Page::default(),
        fallback: Page::default(),
        nofollow: false,
    };
    let mut targets = Vec::new();
    reader.page.language = tree[0]
        .attr("lang")
        .or_else(|| tree[0].attr("xml:lang"))
        .and_then(language_tag);
    for index in tree.walk(0..tree.len(), |node| tree[node].tag() == "svg") {
        let node = &tree[index];
        match node.tag() {
            "title" if reader.page.title.is_empty() => {
                reader.page.title = tree.text(index, |_| false)
            }
            "meta" => reader.meta(node),
            "link" if node.attr_has("rel", "next") => targets.extend(node.attr("href")),
            "link" => reader.link(node),
            "a" | "area" if !node.attr_has("rel", "nofollow") => targets.extend(node.attr("href")),
            "frame" => targets.extend(node.attr("src")),
            _ => {}
        }
    }
    let Reader {
        mut page,
        fallback,
        nofollow,
        ..
    } = reader;
    if page.title.is_empty() {
        page.title = fallback.title;
    }
    page.site_name = page.site_name.or(fallback.site_name);
    page.description = page.description.or(fallback.description);
    page.language = page.language.or(fallback.language);
    if !nofollow {
        page.links = distinct_addresses(base, &targets);
    }
    page
}

struct Reader<'a> {
    url: &'a Url,
    base: &'a Url,
    page: Page,
    /// Values from second-best sources.
    fallback: Page,
    nofollow: bool,
}

impl Reader<'_> {
    fn meta(&mut self, node: &Node<'_>) {
        let Some(content) = node.attr("content").filter(|content| !content.is_empty()) else {
            return;
        };
        let fill = |field: &mut Option<String>| {
            field.get_or_insert_with(|| one_line(content));
        };
        for name in ["name", "property", "http-equiv"]
            .into_iter()
            .filter_map(|key| node.attr(key))
        {
            match name.to_ascii_lowercase().as_str() {
                "description" => fill(&mut self.page.description),
                "og:description" => fill(&mut self.fallback.description),
                "og:site_name" => fill(&mut self.page.site_name),
                "application-name" => fill(&mut self.fallback.site_name),
                "og:title" => self.fallback.title = one_line(content),
                "content-language" | "og:locale" if self.fallback.language.is_none() => {
                    self.fallback.language = language_tag(content);
                }
                "robots" | "sitetools" => {
                    for rule in content
                        .to_ascii_lowercase()
                        .replace(": ", ":")
                        .split([',', ';', ' ', '\t', '\n'])
                    {
                        self.page.noindex |= matches!(rule, "noindex" | "none");
                        self.nofollow |= matches!(rule, "nofollow" | "none");
                    }
                }
                "refresh" if self.page.redirect.is_none() => {
                    let target =
                        refresh_target(content).and_then(|target| web_address(self.base, target));
                    self.page.redirect = target.filter(|target| target != self.url);
                }
                _ => {}
            }
        }
    }

    fn link(&mut self, node: &Node<'_>) {
        let address = || web_address(self.base, node.attr("href")?);
        if node.attr_has("rel", "canonical") && self.page.canonical.is_none() {
            self.page.canonical = address();
        } else if node.attr_has("rel", "alternate") {
            let language = node.attr("hreflang").map(str::to_owned);
            self.page
                .alternates
                .extend(language.and_then(|language| Some((language, address()?))));
        }
    }
}

/// The address in `0; url='/new'`, if the wait is short.
fn refresh_target(content: &str) -> Option<&str> {
    let (seconds, rest) = content.split_once([';', ','])?;
    let target = match rest.split_once('=') {
        Some((key, target)) if key.trim().eq_ignore_ascii_case("url") => target,
        _ => rest,
    };
    let target = target.trim().trim_matches(['\'', '"']);
    (seconds.trim().parse::<f32>().ok()? <= REDIRECT_SECONDS && !target.is_empty())
        .then_some(target)
}

/// `EN_us` as `en-US`.
fn language_tag(text: &str) -> Option<String> {
    let mut parts = text.split(',').next()?.trim().split(['-', '_']);
    let mut tag = parts.next()?.to_ascii_lowercase();
    if !(2..=3).contains(&tag.len()) || !tag.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return None;
    }
    for part in parts.take(3).take_while(|part| {
        (1..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric())
    }) {
        tag.push('-');
        tag.push_str(&if part.len() == 2 {
            part.to_ascii_uppercase()
        } else {
            part.to_owned()
        });
    }
    Some(tag)
}

fn web_address(base: &Url, href: &str) -> Option<Url> {
    base.join(href)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
}

fn distinct_addresses(base: &Url, targets: &[&str]) -> Vec<Url> {
    let (mut written, mut resolved) = (HashSet::new(), HashSet::new());
    targets
        .iter()
        .map(|href| href.split_once('#').map_or(*href, |(address, _)| address))
        .filter(|href| !href.is_empty() && written.insert(*href))
        .filter_map(|href| web_address(base, href))
        .filter(|url| resolved.insert(url.clone()))
        .collect()
}
