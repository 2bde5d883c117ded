//! Addresses that name the same page.

use url::Url;

use super::SitePath;
use super::parameters::{picks_variant, tracks};

/// What servers add to a page's name or leave off, with no change of page. The most usual comes
/// first: where a site has both `/a.html` and `/a.htm`, `/a` means the former.
const PAGE_ENDINGS: [&str; 6] = [
    ".html",
    "/",
    "/index.html",
    "/index.htm",
    "/index.php",
    ".htm",
];

/// A path, which has no query, without its ending: `/a` for `/a/`, `/a.html` and `/a/index.html`.
pub(super) fn without_ending(path: &str) -> &str {
    let stems = PAGE_ENDINGS
        .iter()
        .filter_map(|ending| path.strip_suffix(ending));
    // Take off the longest ending: `/a/index.html` also ends in `.html`.
    stems.min_by_key(|stem| stem.len()).unwrap_or(path)
}

/// A regular expression for any one ending of a page, or none. JavaScript reads it too.
pub(crate) fn page_ending_pattern() -> String {
    format!("({})?", PAGE_ENDINGS.map(regex::escape).join("|"))
}

/// What all spellings of a page's path have in common. It is empty for the home page.
pub(crate) fn stem(path: &SitePath) -> &str {
    without_ending(path.without_query())
}

/// `path` without a first segment that names its `language`, as `/de` and `/en-gb` do.
pub(crate) fn without_language<'p>(path: &'p str, language: Option<&str>) -> &'p str {
    const LONGEST_TAG: usize = "zh-hans".len();
    let first = path.split(['/', '?']).nth(1).unwrap_or_default();
    let primary = first.split(['-', '_']).next().unwrap_or_default();
    let is_tag = first.len() <= LONGEST_TAG
        && language.is_some_and(|language| primary.eq_ignore_ascii_case(language));
    if is_tag {
        &path[first.len() + 1..]
    } else {
        path
    }
}

/// Equal for two addresses exactly when they are the same page, for use in a set or a map.
pub(crate) fn page_key(path: &SitePath) -> (&str, Option<&str>) {
    (stem(path), path.query())
}

/// Whether the two differ only in their ending.
pub(crate) fn is_same_page(a: &SitePath, b: &SitePath) -> bool {
    page_key(a) == page_key(b)
}

/// Whether `link`, which a page's markup gives as an item's address, means `page`.
///
/// This is more lenient than [`is_same_page`], because a template writes the link and no server
/// has confirmed it. The link may leave out the page's parameters, and add its own that track a
/// visit or pick a variant. Hosts are ignored: a site read at its origin names its public address.
pub(crate) fn names_page(link: &Url, page: &Url) -> bool {
    if lenient_stem(link) != lenient_stem(page) {
        return false;
    }
    link.query_pairs().all(|pair| {
        let (name, _) = &pair;
        tracks(name) || picks_variant(name) || page.query_pairs().any(|own| own == pair)
    })
}

/// Equal for two links in a page's markup that lead to one page with the same query.
pub(crate) fn link_key(link: &Url) -> String {
    let query = link.query().unwrap_or_default();
    format!("{}?{query}", lenient_stem(link))
}

/// The stem in lower case and without `/index`, since templates are careless about both.
fn lenient_stem(url: &Url) -> String {
    let path = url.path().to_ascii_lowercase();
    let stem = without_ending(&path);
    let stem = stem.strip_suffix("/index").unwrap_or(stem);
    stem.trim_end_matches('/').to_owned()
}

/// Every address that is the same page as `path`, the most usual first.
pub(crate) fn spellings(path: &SitePath) -> Vec<SitePath> {
    let query = path.query().unwrap_or_default();
    std::iter::once("")
        .chain(PAGE_ENDINGS)
        .filter_map(|ending| SitePath::parse(&format!("{}{ending}?{query}", stem(path))))
        .collect()
}

/// The position of `path` among its own [`spellings`].
#[cfg(feature = "cli")]
pub(crate) fn spelling_rank(path: &SitePath) -> Option<usize> {
    spellings(path).iter().position(|spelling| spelling == path)
}

/// The pages that a Markdown address may stand for: `/a.md` for `/a`, `/a/` or `/a.html`, and
/// `/a/index.md` for `/a/`.
pub(crate) fn pages_behind(markdown: &SitePath) -> Vec<SitePath> {
    let Some(name) = markdown.without_query().strip_suffix(".md") else {
        return Vec::new();
    };
    let mut paths = Vec::new();
    let folder = name
        .strip_suffix("/index")
        .or_else(|| name.strip_suffix("/index.html"));
    if let Some(folder) = folder {
        paths.push(format!("{folder}/"));
    }
    paths.extend([name.to_owned(), format!("{name}/"), format!("{name}.html")]);

    let query = markdown.query().unwrap_or_default();
    paths
        .iter()
        .filter_map(|path| SitePath::parse(&format!("{path}?{query}")))
        .collect()
}
