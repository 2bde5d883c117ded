//! Telling a page's own title from the site's name beside it.

use url::Url;

use super::frame::letters;
use super::{Page, Section};

const SEPARATORS: [&str; 10] = [
    " | ", " — ", " – ", " - ", " · ", " • ", " :: ", " » ", " › ", "｜",
];

/// Takes the site's name out of `page.title` where it is clear which part that is. A page with no
/// title gets its top heading, or else its first.
pub(super) fn refine(page: &mut Page, url: &Url) {
    if page.title.is_empty() {
        if let Some(section) = top_section(page).or(page.sections.first()) {
            page.title = section.heading.clone();
        }
        return;
    }
    if let Some(parts) = split_title(page, url)
        && !letters(&parts.own).is_empty()
    {
        page.title = parts.own;
        page.site_name.get_or_insert(parts.site);
    }
}

fn top_section(page: &Page) -> Option<&Section> {
    page.sections.iter().find(|section| section.level == 1)
}

struct TitleParts {
    own: String,
    site: String,
}

impl TitleParts {
    fn new(own: &str, site: &str) -> Self {
        Self {
            own: own.to_owned(),
            site: site.to_owned(),
        }
    }
}

fn split_title(page: &Page, url: &Url) -> Option<TitleParts> {
    let (first, after_first) = splits(&page.title).min_by_key(|(before, _)| before.len())?;
    let (before_last, last) = splits(&page.title).max_by_key(|(before, _)| before.len())?;
    if names_site(last, page, url) {
        Some(TitleParts::new(before_last, last))
    } else if names_site(first, page, url) {
        Some(TitleParts::new(after_first, first))
    } else if starts_with_heading(before_last, page, url) && !is_page_number(last) {
        Some(TitleParts::new(before_last, last))
    } else {
        None
    }
}

/// What stands before and after each separator.
fn splits(title: &str) -> impl Iterator<Item = (&str, &str)> {
    SEPARATORS
        .iter()
        .flat_map(|separator| title.match_indices(separator))
        .map(|(at, separator)| (&title[..at], &title[at + separator.len()..]))
}

/// Whether `part` is the name that the page gives its site, or "example.com" or "Example" on
/// `www.example.com`.
fn names_site(part: &str, page: &Page, url: &Url) -> bool {
    let part = letters(part);
    let is_part = |name: &str| letters(name) == part;
    let host = url.domain().unwrap_or_default().trim_start_matches("www.");
    let host_name = host.rsplit('.').nth(1);
    page.site_name.as_deref().is_some_and(is_part)
        || is_part(host)
        || host_name.is_some_and(is_part)
}

/// Take a part that starts with the top heading for the page's own title, except on the home page:
/// there the heading is as often the site's name.
fn starts_with_heading(part: &str, page: &Page, url: &Url) -> bool {
    let Some(section) = top_section(page) else {
        return false;
    };
    let heading = letters(&section.heading);
    url.path() != "/" && !heading.is_empty() && letters(part).starts_with(&heading)
}

/// Leave "Page 2" in the title: it is what tells the pages of a listing apart.
fn is_page_number(part: &str) -> bool {
    letters(part).starts_with("page")
}
