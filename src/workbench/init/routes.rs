//! Finding the patterns in a site's addresses, such as `/jobs/skill/{slug}`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use percent_encoding::percent_decode_str;

use super::survey::CrawledPage;
use crate::address;
use crate::config::BasePath;
use crate::index::analysis::is_known_language;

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
    /// What comes before the open part, without the base path and a language's prefix.
    pub(super) place: String,
    /// It has a prefix for a language.
    is_translated: bool,
    /// The shapes of its pages' `hreflang` alternates.
    translations: BTreeSet<Shape>,
    /// It is another route in a second language.
    is_twin: bool,
}

/// A page that has a shape.
struct Member<'a> {
    value: String,
    page: &'a CrawledPage,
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
    fn new(shape: Shape, members: Vec<Member>, place: String, is_translated: bool) -> Self {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for name in members.iter().filter_map(|member| member.page.collection()) {
            *counts.entry(name).or_default() += 1;
        }
        let majority = counts
            .into_iter()
            .find(|(_, count)| count * 2 > members.len());
        let alternates = members.iter().flat_map(|member| member.page.translations());
        let translations = alternates.filter_map(|path| Some(Shape::of(path.as_str())?.0));
        Self {
            shape,
            place,
            is_translated,
            translations: translations.collect(),
            is_twin: false,
            collection: majority.map(|(name, _)| name.into()),
            values: members.into_iter().map(|member| member.value).collect(),
        }
    }

    /// Item pages get no tool, since they are reached through their list.
    pub(super) fn suits_a_tool(&self) -> bool {
        // The pages directly under a language's prefix are of all kinds, as those at the top are.
        let is_top_of_a_language = self.place == "/";
        self.collection.is_none()
            && self.shape.is_plain()
            && !self.is_numbered()
            && !is_top_of_a_language
            && !self.is_twin
    }

    fn is_twin_of(&self, other: &Self) -> bool {
        let differs_only_in_language = self.place == other.place
            && self.shape.after == other.shape.after
            && (self.is_translated || other.is_translated);
        differs_only_in_language
            || self.translations.contains(&other.shape)
            || other.translations.contains(&self.shape)
    }

    /// Whether it is made of page numbers or dates, which an agent has no way to guess.
    fn is_numbered(&self) -> bool {
        let numbers = self.values.iter().filter(|value| is_number(value)).count();
        self.shape.before.split('/').any(is_number) || numbers * 2 >= self.values.len()
    }
}

/// Largest first. The pages directly under `base` are of all kinds, so they make no pattern.
pub(super) fn find(pages: &[CrawledPage], base: &BasePath) -> Vec<Route> {
    let mut members: BTreeMap<Shape, Vec<Member>> = BTreeMap::new();
    for page in pages {
        if let Some((shape, value)) = Shape::of(page.path.as_str())
            && shape.before != base.as_str()
        {
            members
                .entry(shape)
                .or_default()
                .push(Member { value, page });
        }
    }
    members.retain(|_, members| members.len() >= FEWEST_PAGES);
    let main_language = main_language(pages, base);
    let mut ranked = Vec::new();
    for (shape, members) in members {
        let language = members[0].page.language();
        let whole = format!("/{}", base.strip(&shape.before).unwrap_or_default());
        let place = without_prefix(&whole, language.as_deref()).to_owned();
        let is_translated = place != whole;
        let route = Route::new(shape, members, place, is_translated);
        // Of twins, keep the one of items, then the one in the main language, then the plainest.
        let rank = (
            route.collection.is_none(),
            language != main_language,
            is_translated,
        );
        ranked.push((rank, route));
    }
    ranked.sort_by_key(|(rank, route)| (*rank, Reverse(route.values.len())));
    let mut routes: Vec<Route> = Vec::new();
    for (_, mut route) in ranked {
        route.is_twin = routes.iter().any(|earlier| route.is_twin_of(earlier));
        routes.push(route);
    }
    routes.sort_by_key(|route| (Reverse(route.values.len()), route.shape.clone()));
    routes
}

/// That of the home page. Where it only redirects, English, which most agents are asked in.
fn main_language(pages: &[CrawledPage], base: &BasePath) -> Option<String> {
    let home = base.home();
    match pages
        .iter()
        .find(|page| address::is_same_page(&page.path, &home))
    {
        Some(page) => page.language(),
        None => Some("en".into()),
    }
}

/// `path` without a first segment that names the pages' `language`, or another well-known one: many
/// templates give every translation the same `lang`.
fn without_prefix<'p>(path: &'p str, language: Option<&str>) -> &'p str {
    let first = path.split('/').nth(1).unwrap_or_default();
    let named = first.split(['-', '_']).next().unwrap_or_default();
    // These are English words too, as in `/it/laptops` and `/no-code/tools`.
    let is_also_a_word = matches!(named, "it" | "no" | "ar");
    if is_known_language(named) && !is_also_a_word {
        return address::without_language(path, Some(named));
    }
    address::without_language(path, language)
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_digit())
}

fn is_alphanumeric_or(text: &str, punctuation: &str) -> bool {
    text.chars()
        .all(|c| c.is_ascii_alphanumeric() || punctuation.contains(c))
}
