//! What a page says about itself, and where it leads.

use url::Url;

use super::Page;
use super::links::{distinct_addresses, is_marked_as_action, web_address};
use super::ruby;
use super::tree::{Node, ROOT, Tree, one_line};

/// A refresh that waits longer than this is no redirect: it leaves time to read the page.
const MAX_REDIRECT_SECONDS: f32 = 5.0;
/// More than any site has languages. Each holds a copy of the `<base>`, however short its own tag.
const MAX_ALTERNATES: usize = 500;

/// What relative addresses resolve against.
pub(super) fn base(tree: &Tree<'_>, url: &Url) -> Url {
    let href = tree
        .nodes()
        .filter(|node| node.tag() == "base")
        .find_map(|node| node.attr("href"));
    href.and_then(|href| web_address(url, href))
        .unwrap_or_else(|| url.clone())
}

/// A page with only its metadata. The title is as written, with any site name still in it.
pub(super) fn read(tree: &Tree<'_>, url: &Url, base: &Url) -> Page {
    let mut metadata = Metadata {
        url,
        base,
        page: Page::default(),
        fallback: Page::default(),
        hrefs: Vec::new(),
    };
    let html = &tree[ROOT];
    let language = html.attr("lang").or_else(|| html.attr("xml:lang"));
    metadata.page.language = language.and_then(language_tag);
    // Skip drawings: they have `<title>` and `<a>` elements of their own.
    for index in tree.walk(tree.span(ROOT), |node| tree[node].tag() == "svg") {
        let node = &tree[index];
        match node.tag() {
            "title" if metadata.page.title.is_empty() => {
                metadata.page.title = ruby::without_markup(&tree.text(index, |_| false)).into();
            }
            "meta" => metadata.read_meta(node),
            "link" => metadata.read_link(node),
            "a" | "area"
                if !node.attr_has("rel", "nofollow") && !is_marked_as_action(tree, index) =>
            {
                metadata.follow(node, "href");
            }
            "frame" => metadata.follow(node, "src"),
            _ => {}
        }
    }
    metadata.into_page()
}

/// What has been read of a page so far.
struct Metadata<'a> {
    url: &'a Url,
    base: &'a Url,
    page: Page,
    /// Values from second-best sources.
    fallback: Page,
    /// The links to follow, as written.
    hrefs: Vec<&'a str>,
}

impl<'a> Metadata<'a> {
    fn read_meta(&mut self, node: &Node<'_>) {
        let content = node.attr("content").unwrap_or_default();
        if content.is_empty() {
            return;
        }
        for attribute in ["name", "property", "http-equiv"] {
            if let Some(name) = node.attr(attribute) {
                self.read_named(&name.to_ascii_lowercase(), content);
            }
        }
    }

    fn read_named(&mut self, name: &str, content: &str) {
        match name {
            "description" => set_once(&mut self.page.description, content),
            "og:description" => set_once(&mut self.fallback.description, content),
            "og:site_name" => set_once(&mut self.page.site_name, content),
            "application-name" => set_once(&mut self.fallback.site_name, content),
            "og:title" => self.fallback.title = one_line(&ruby::without_markup(content)),
            "content-language" | "og:locale" if self.fallback.language.is_none() => {
                self.fallback.language = language_tag(content);
            }
            "robots" | "sitetools" => self.page.robots.read_meta(content),
            "refresh" if self.page.redirect.is_none() => {
                let target = refresh_target(content).and_then(|href| web_address(self.base, href));
                self.page.redirect = target.filter(|target| target != self.url);
            }
            _ => {}
        }
    }

    fn read_link(&mut self, node: &'a Node<'_>) {
        let address = || web_address(self.base, node.attr("href")?);
        if node.attr_has("rel", "next") {
            self.follow(node, "href");
        } else if node.attr_has("rel", "canonical") && self.page.canonical.is_none() {
            self.page.canonical = address();
        } else if node.attr_has("rel", "alternate")
            && self.page.alternates.len() < MAX_ALTERNATES
            && let Some(language) = node.attr("hreflang")
            && let Some(address) = address()
        {
            self.page.alternates.push((language.to_owned(), address));
        }
    }

    fn follow(&mut self, node: &'a Node<'_>, attribute: &str) {
        if let Some(href) = node.attr(attribute) {
            self.hrefs.push(href);
        }
    }

    fn into_page(self) -> Page {
        let mut page = self.page;
        if page.title.is_empty() {
            page.title = self.fallback.title;
        }
        page.site_name = page.site_name.or(self.fallback.site_name);
        page.description = page.description.or(self.fallback.description);
        page.language = page.language.or(self.fallback.language);
        if !page.robots.nofollow {
            page.links = distinct_addresses(self.base, &self.hrefs);
        }
        page
    }
}

fn set_once(field: &mut Option<String>, text: &str) {
    if field.is_none() {
        *field = Some(one_line(text));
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
    let is_prompt = seconds.trim().parse::<f32>().ok()? <= MAX_REDIRECT_SECONDS;
    (is_prompt && !target.is_empty()).then_some(target)
}

/// Enough for a script, a region and a variant.
const MAX_SUBTAGS: usize = 3;

/// `EN_us` as `en-US`. Of a list, only the first language is read.
fn language_tag(text: &str) -> Option<String> {
    let mut parts = text.split(',').next()?.trim().split(['-', '_']);
    let language = parts.next()?;
    if !is_language(language) {
        return None;
    }
    let mut tag = language.to_ascii_lowercase();
    for subtag in parts.take(MAX_SUBTAGS).take_while(|part| is_subtag(part)) {
        tag.push('-');
        let is_region = subtag.len() == 2;
        if is_region {
            tag.push_str(&subtag.to_ascii_uppercase());
        } else {
            tag.push_str(subtag);
        }
    }
    Some(tag)
}

fn is_language(part: &str) -> bool {
    (2..=3).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphabetic())
}

fn is_subtag(part: &str) -> bool {
    (1..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric())
}
