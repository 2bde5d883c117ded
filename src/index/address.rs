//! Addresses that name the same page.

use crate::site::SitePath;

const TRACKING: [&str; 10] = [
    "fbclid",
    "gclid",
    "msclkid",
    "mc_cid",
    "mc_eid",
    "_ga",
    "phpsessid",
    "jsessionid",
    "sessionid",
    "replytocom",
];
const SORTING: [&str; 5] = ["sort", "sortby", "sort_by", "orderby", "order_by"];

/// Without the parameters that only follow the visitor around.
pub(crate) fn without_tracking(path: &SitePath) -> SitePath {
    let bare = path.without_query();
    let before_session = bare
        .to_ascii_lowercase()
        .find(";jsessionid=")
        .map(|at| &bare[..at]);
    let cut = before_session
        .and_then(|before| SitePath::parse(&format!("{before}{}", &path.as_str()[bare.len()..])));
    without(cut.as_ref().unwrap_or(path), |name, _| {
        name.starts_with("utm_") || TRACKING.contains(&name)
    })
}

/// Without the parameters that only reorder a list.
pub(crate) fn without_sorting(path: &SitePath) -> SitePath {
    // The last two may also name a thing: `?order=1234`, `?dir=photos`.
    without(path, |name, value| match name {
        "order" => !value.contains(|c: char| c.is_ascii_digit()),
        "dir" => matches!(value, "asc" | "desc"),
        _ => SORTING.contains(&name),
    })
}

fn without(path: &SitePath, is_dropped: impl Fn(&str, &str) -> bool) -> SitePath {
    let Some(query) = path.query() else {
        return path.clone();
    };
    let is_kept = |pair: &&str| {
        let pair = pair.to_ascii_lowercase();
        let (name, value) = pair.split_once('=').unwrap_or((&pair, ""));
        !is_dropped(name, value)
    };
    let kept: Vec<&str> = query.split('&').filter(is_kept).collect();
    SitePath::parse(&format!("{}?{}", path.without_query(), kept.join("&")))
        .unwrap_or_else(|| path.clone())
}

/// `/a`, `/a/`, `/a.html` and `/a/index.html` without their differences.
pub(crate) fn stem(path: &SitePath) -> &str {
    let path = path.without_query();
    ["/index.html", "/index.htm", "/index.php", ".html", "/"]
        .iter()
        .find_map(|ending| path.strip_suffix(ending))
        .unwrap_or(path)
}

/// The ways in which sites write the address of this page.
pub(crate) fn spellings(path: &SitePath) -> Vec<SitePath> {
    let query = path.query().unwrap_or_default();
    let spelled = ["", "/", ".html", "/index.html"]
        .map(|ending| SitePath::parse(&format!("{}{ending}?{query}", stem(path))));
    spelled.into_iter().flatten().collect()
}

/// `/a.md` may stand for `/a`, `/a/` or `/a.html`, and `/a/index.md` for `/a/`.
pub(crate) fn pages_behind(markdown: &SitePath) -> Vec<SitePath> {
    let Some(stem) = markdown.without_query().strip_suffix(".md") else {
        return Vec::new();
    };
    let folder = ["index", "index.html"]
        .iter()
        .find_map(|name| stem.strip_suffix(name))
        .filter(|f| f.ends_with('/'));
    let query = markdown.query().unwrap_or_default();
    let paths = [
        folder.map(String::from),
        Some(stem.into()),
        Some(format!("{stem}/")),
        Some(format!("{stem}.html")),
    ];
    paths
        .into_iter()
        .flatten()
        .filter_map(|path| SitePath::parse(&format!("{path}?{query}")))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tracking_and_sorting_are_dropped_and_the_rest_stays() {
        let clean =
            |text| without_sorting(&without_tracking(&SitePath::parse(text).unwrap())).to_string();
        assert_eq!(
            clean("/jobs?utm_source=x&page=2&Sort=pay&dir=ASC"),
            "/jobs?page=2"
        );
        assert_eq!(clean("/jobs;JSESSIONID=1f?sort=pay"), "/jobs");
        assert_eq!(
            clean("/show?order=17&dir=photos"),
            "/show?order=17&dir=photos"
        );
    }
}
