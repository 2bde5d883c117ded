//! Finding the patterns in a site's addresses, such as `/jobs/skill/{slug}`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;

use super::survey::Crawled;

const FEWEST_PAGES: usize = 3;

/// An address with one part left open.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Shape {
    pub(super) before: String,
    pub(super) argument: String,
    pub(super) after: &'static str,
}

pub(super) struct Route {
    pub(super) shape: Shape,
    /// What fills the open part on each page, decoded.
    pub(super) values: Vec<String>,
    /// The collection whose items most of these pages are.
    pub(super) collection: Option<String>,
}

impl Shape {
    /// Opens the value of a lone query parameter, or else the last segment.
    pub(super) fn of(path: &str) -> Option<(Self, String)> {
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        if let Some((page, query)) = path.split_once('?') {
            let (key, value) = query.split_once('=').filter(|_| !query.contains('&'))?;
            let shape = Self {
                before: format!("{page}?{key}="),
                argument: key.into(),
                after: "",
            };
            return Some((shape, decoded(&value.replace('+', " "))));
        }
        let after = ["/", ".html", ".htm", ".php", ""]
            .into_iter()
            .find(|ending| path.ends_with(ending))?;
        let (folder, value) = path.strip_suffix(after)?.rsplit_once('/')?;
        Some((
            Self {
                before: format!("{folder}/"),
                argument: "slug".into(),
                after,
            },
            decoded(value),
        ))
    }

    pub(super) fn template(&self) -> String {
        format!("{}{{{}}}{}", self.before, self.argument, self.after)
    }

    pub(super) fn glob(&self) -> String {
        self.before.split_once('?').map_or_else(
            || format!("{}*{}", self.before, self.after),
            |(page, _)| page.into(),
        )
    }
}

impl Route {
    /// Whether an agent could guess a value, and the address is plain enough to stand in a definition.
    /// Page numbers and dates are no such thing, and item pages are reached through their list.
    pub(super) fn suits_a_tool(&self) -> bool {
        let is_number = |text: &str| !text.is_empty() && text.chars().all(|c| c.is_ascii_digit());
        let is_plain = |text: &str, marks: &str| {
            text.chars()
                .all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
        };
        let Shape {
            before, argument, ..
        } = &self.shape;
        self.collection.is_none()
            && before.len() <= 60
            && is_plain(before, "/-_.%?=")
            && !argument.is_empty()
            && is_plain(argument, "-_")
            && !before.split('/').any(is_number)
            && self.values.iter().filter(|value| is_number(value)).count() * 2 < self.values.len()
    }
}

/// Largest first. The pages directly under `base` are of all kinds, so they make no pattern.
pub(super) fn find(pages: &[Crawled], base: &str) -> Vec<Route> {
    let mut members: BTreeMap<Shape, Vec<(String, Option<&str>)>> = BTreeMap::new();
    for page in pages {
        if let Some((shape, value)) =
            Shape::of(page.path.as_str()).filter(|(shape, _)| shape.before != base)
        {
            members
                .entry(shape)
                .or_default()
                .push((value, page.collection()));
        }
    }
    let route = |(shape, members): (Shape, Vec<(String, Option<&str>)>)| {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        members
            .iter()
            .filter_map(|(_, collection)| *collection)
            .for_each(|name| *counts.entry(name).or_default() += 1);
        let collection = counts
            .into_iter()
            .find(|(_, count)| count * 2 > members.len())
            .map(|(name, _)| name.into());
        Route {
            shape,
            collection,
            values: members.into_iter().map(|(value, _)| value).collect(),
        }
    };
    let mut routes: Vec<Route> = members
        .into_iter()
        .filter(|(_, pages)| pages.len() >= FEWEST_PAGES)
        .map(route)
        .collect();
    routes.sort_by_key(|route| Reverse(route.values.len()));
    routes
}
