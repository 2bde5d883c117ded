//! Telling a page's own title from the site's name beside it.

use url::Url;

use super::Page;

const SEPARATORS: [&str; 10] = [
    " | ", " — ", " – ", " - ", " · ", " • ", " :: ", " » ", " › ", "｜",
];

/// Takes the site's name out of `page.title` where it is clear which part that is.
pub(super) fn refine(page: &mut Page, url: &Url) {
    let top_heading = page.sections.iter().find(|section| section.level == 1);
    if page.title.is_empty() {
        page.title = top_heading
            .or(page.sections.first())
            .map(|section| section.heading.clone())
            .unwrap_or_default();
        return;
    }
    let heading = top_heading
        .map(|section| letters(&section.heading))
        .unwrap_or_default();
    let names_site = |part: &str| {
        let part = letters(part);
        let host = url.domain().unwrap_or_default().trim_start_matches("www.");
        page.site_name
            .as_deref()
            .is_some_and(|name| letters(name) == part)
            || letters(host) == part
            || host
                .rsplit('.')
                .nth(1)
                .is_some_and(|label| letters(label) == part)
    };
    let title = page.title.as_str();
    let splits = || {
        let found = SEPARATORS
            .iter()
            .flat_map(|separator| title.match_indices(separator));
        found.map(|(at, separator)| (&title[..at], &title[at + separator.len()..]))
    };
    let (Some(first), Some(last)) = (
        splits().min_by_key(|split| split.0.len()),
        splits().max_by_key(|split| split.0.len()),
    ) else {
        return;
    };
    // A home page is titled "Name | slogan" as often as "Slogan | name".
    let follows_heading =
        url.path() != "/" && !heading.is_empty() && letters(last.0).starts_with(&heading);
    let (own, site) = if names_site(last.1) {
        last
    } else if names_site(first.0) {
        (first.1, first.0)
    } else if follows_heading && !letters(last.1).starts_with("page") {
        last
    } else {
        return;
    };
    if !letters(own).is_empty() {
        let (own, site) = (own.to_owned(), site.to_owned());
        page.title = own;
        page.site_name.get_or_insert(site);
    }
}

fn letters(text: &str) -> String {
    text.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}
