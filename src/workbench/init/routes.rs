//! Finding the patterns in a site's addresses, such as `/jobs/skill/{slug}`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;

use super::survey::CrawledPage;

const FEWEST_PAGES: usize = 3;
const LONGEST_PREFIX: usize = 60;
/// What may follow the open part of a path.
const ENDINGS: [&str; 4] = ["/", ".html", ".htm", ".php"];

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

/// A page that has a shape.
struct Member<'a> {
    value: String,
    collection: Option<&'a str>,
}

impl Shape {
    /// Opens the value of a lone query parameter, or else the last segment. Also gives what
    /// fills it in `path`.
    pub(super) fn of(path: &str) -> Option<(Self, String)> {
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        if let Some((page, query)) = path.split_once('?') {
            if query.contains('&') {
                return None;
            }
            let (key, value) = query.split_once('=')?;
            let shape = Self {
                before: format!("{page}?{key}="),
                argument: key.into(),
                after: "",
            };
            return Some((shape, decoded(&value.replace('+', " "))));
        }
        let after = ENDINGS
            .into_iter()
            .find(|ending| path.ends_with(ending))
            .unwrap_or("");
        let (folder, value) = path.strip_suffix(after)?.rsplit_once('/')?;
        let shape = Self {
            before: format!("{folder}/"),
            argument: "slug".into(),
            after,
        };
        Some((shape, decoded(value)))
    }

    pub(super) fn template(&self) -> String {
        format!("{}{{{}}}{}", self.before, self.argument, self.after)
    }

    pub(super) fn glob(&self) -> String {
        match self.before.split_once('?') {
            Some((page, _)) => page.into(),
            None => format!("{}*{}", self.before, self.after),
        }
    }

    /// Whether it is short and plain enough to stand in a tool's definition.
    fn is_plain(&self) -> bool {
        self.before.len() <= LONGEST_PREFIX
            && is_alphanumeric_or(&self.before, "/-_.%?=")
            && !self.argument.is_empty()
            && is_alphanumeric_or(&self.argument, "-_")
    }
}

impl Route {
    fn new(shape: Shape, members: Vec<Member>) -> Self {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for name in members.iter().filter_map(|member| member.collection) {
            *counts.entry(name).or_default() += 1;
        }
        let majority = counts
            .into_iter()
            .find(|(_, count)| count * 2 > members.len());
        Self {
            shape,
            collection: majority.map(|(name, _)| name.into()),
            values: members.into_iter().map(|member| member.value).collect(),
        }
    }

    /// Item pages get no tool, since they are reached through their list.
    pub(super) fn suits_a_tool(&self) -> bool {
        self.collection.is_none() && self.shape.is_plain() && !self.is_numbered()
    }

    /// Whether it is made of page numbers or dates, which an agent has no way to guess.
    fn is_numbered(&self) -> bool {
        let numbers = self.values.iter().filter(|value| is_number(value)).count();
        self.shape.before.split('/').any(is_number) || numbers * 2 >= self.values.len()
    }
}

/// Largest first. The pages directly under `base` are of all kinds, so they make no pattern.
pub(super) fn find(pages: &[CrawledPage], base: &str) -> Vec<Route> {
    let mut members: BTreeMap<Shape, Vec<Member>> = BTreeMap::new();
    for page in pages {
        if let Some((shape, value)) = Shape::of(page.path.as_str())
            && shape.before != base
        {
            let collection = page.collection();
            members
                .entry(shape)
                .or_default()
                .push(Member { value, collection });
        }
    }
    let mut routes: Vec<Route> = members
        .into_iter()
        .filter(|(_, members)| members.len() >= FEWEST_PAGES)
        .map(|(shape, members)| Route::new(shape, members))
        .collect();
    routes.sort_by_key(|route| Reverse(route.values.len()));
    routes
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_digit())
}

fn is_alphanumeric_or(text: &str, punctuation: &str) -> bool {
    text.chars()
        .all(|c| c.is_ascii_alphanumeric() || punctuation.contains(c))
}
