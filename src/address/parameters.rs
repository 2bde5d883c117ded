//! Query parameters that do not make a page another page.

use super::SitePath;

const TRACKING_PREFIX: &str = "utm_";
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
/// Java servers put the session in the path, and not in the query.
const SESSION_IN_PATH: &str = ";jsessionid=";
const SORTING: [&str; 5] = ["sort", "sortby", "sort_by", "orderby", "order_by"];
const VARIANT_PREFIXES: [&str; 7] = [
    "variant",
    "variation",
    "attribute_",
    "size",
    "color",
    "colour",
    "currency",
];

/// Whether the parameter only follows the visitor around.
pub(super) fn tracks(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.starts_with(TRACKING_PREFIX) || TRACKING.contains(&name.as_str())
}

/// Whether the parameter picks a variant of the product that the path names.
pub(super) fn picks_variant(name: &str) -> bool {
    VARIANT_PREFIXES
        .iter()
        .any(|prefix| name.starts_with(prefix))
}

/// Whether the parameter only reorders a list.
fn sorts(name: &str, value: &str) -> bool {
    // Judge these two by their value, since they may also name a thing: `order=1234`, `dir=photos`.
    match name {
        "order" => !value.contains(|c: char| c.is_ascii_digit()),
        "dir" => matches!(value, "asc" | "desc"),
        _ => SORTING.contains(&name),
    }
}

/// The address without tracking parameters or a session id.
pub(crate) fn without_tracking(path: &SitePath) -> SitePath {
    without_parameters(&without_session_in_path(path), |name, _| tracks(name))
}

/// The address without the parameters that only reorder a list.
pub(crate) fn without_sorting(path: &SitePath) -> SitePath {
    without_parameters(path, sorts)
}

fn without_session_in_path(path: &SitePath) -> SitePath {
    let bare = path.without_query();
    let Some(session_start) = bare.to_ascii_lowercase().find(SESSION_IN_PATH) else {
        return path.clone();
    };
    let query = path.query().unwrap_or_default();
    SitePath::parse(&format!("{}?{query}", &bare[..session_start])).unwrap_or_else(|| path.clone())
}

/// `is_dropped` gets each name and value in lower case.
fn without_parameters(path: &SitePath, is_dropped: impl Fn(&str, &str) -> bool) -> SitePath {
    let Some(query) = path.query() else {
        return path.clone();
    };
    let mut kept = Vec::new();
    for pair in query.split('&') {
        let lower_case = pair.to_ascii_lowercase();
        let (name, value) = lower_case.split_once('=').unwrap_or((&lower_case, ""));
        if !is_dropped(name, value) {
            kept.push(pair);
        }
    }
    SitePath::parse(&format!("{}?{}", path.without_query(), kept.join("&")))
        .unwrap_or_else(|| path.clone())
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
