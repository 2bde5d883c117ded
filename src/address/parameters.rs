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
/// Some of these also name a story or a search, so they count only with a value like a token.
const SESSION_NAMES: [&str; 7] = ["s", "sid", "sess", "session", "cfid", "cftoken", "zenid"];
const SESSION_ENDINGS: [&str; 5] = ["_sid", "csid", "sessid", "sessionid", "session_id"];
const SHORTEST_TOKEN: usize = 8;
/// No count of things has this many digits.
const SHORTEST_NUMERIC_TOKEN: usize = 16;
/// Where a sign-in or a language switch sends the visitor afterwards.
#[rustfmt::skip]
const RETURNING: [&str; 14] = [
    "next", "back", "continue", "destination", "redirect", "redirect_to", "redirect_uri",
    "redirect_url", "referer", "return", "return_to", "return_url", "returnto", "returnurl",
];
const PAGING: [&str; 9] = [
    "page",
    "paged",
    "pagenum",
    "pg",
    "p",
    "offset",
    "start",
    "cursor",
    "product-page",
];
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

/// Whether sessions go by this name, which is in lower case.
pub(crate) fn is_session_name(name: &str) -> bool {
    SESSION_NAMES.contains(&name) || SESSION_ENDINGS.iter().any(|end| name.ends_with(end))
}

/// Whether a value looks drawn at random, as opposed to a word, a date or the number of a thing.
pub(crate) fn is_token(value: &str) -> bool {
    let characters: Vec<u8> = value.bytes().filter(|byte| *byte != b'-').collect();
    if characters.iter().all(u8::is_ascii_digit) {
        return characters.len() >= SHORTEST_NUMERIC_TOKEN;
    }
    if characters.len() < SHORTEST_TOKEN || !characters.iter().all(u8::is_ascii_alphanumeric) {
        return false;
    }
    // Ask for letters after a digit, twice: `iphone15pro` and `summer-2026` are words.
    let is_letter_after_digit =
        |pair: &&[u8]| pair[0].is_ascii_digit() && !pair[1].is_ascii_digit();
    let is_mixed = characters.windows(2).filter(is_letter_after_digit).count() >= 2;
    is_mixed || characters.iter().all(u8::is_ascii_hexdigit)
}

/// Whether the parameter, in lower case, picks a page of a list.
pub(crate) fn is_paging(name: &str) -> bool {
    PAGING.contains(&name)
}

/// A path, which has no query, without an ending such as `/page/2`.
pub(crate) fn without_page_number(path: &str) -> &str {
    let mut segments = path.trim_end_matches('/').rsplitn(3, '/');
    match (segments.next(), segments.next(), segments.next()) {
        (Some(number), Some("page" | "seite" | "pagina"), Some(list))
            if number.parse::<u32>().is_ok() =>
        {
            list
        }
        _ => path,
    }
}

/// Whether the address picks a page of a list.
pub(crate) fn has_paging(path: &SitePath) -> bool {
    let mut parameters = url::form_urlencoded::parse(path.query().unwrap_or_default().as_bytes());
    without_page_number(path.without_query()) != path.without_query()
        || parameters.any(|(name, _)| is_paging(&name.to_ascii_lowercase()))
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
    without_parameters(&without_session_in_path(path), |name, value| {
        tracks(name) || (is_session_name(name) && is_token(value))
    })
}

/// The address without the place to return to, which makes one form look like many pages.
pub(crate) fn without_return(path: &SitePath) -> SitePath {
    without_parameters(path, |name, value| {
        let is_address = ["/", "%2f", "http"]
            .iter()
            .any(|start| value.starts_with(start));
        is_address && RETURNING.contains(&name)
    })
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
        assert_eq!(clean("/a?sid=3f9a1c07b2e4&id=7"), "/a?id=7");
        assert_eq!(clean("/a?sid=31&s=iphone15pro"), "/a?sid=31&s=iphone15pro");
        assert_eq!(
            clean("/show?order=17&dir=photos"),
            "/show?order=17&dir=photos"
        );
    }
}
