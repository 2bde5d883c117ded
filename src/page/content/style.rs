//! The little of CSS that says whether something is seen.

use std::collections::{HashMap, HashSet};

use super::hidden::Hiding;
use crate::page::tree::Tree;

pub(super) fn hiding(declarations: &str) -> Hiding {
    let style = declarations.to_ascii_lowercase();
    let length = |value: &str| {
        value
            .trim_end_matches(|c: char| c.is_alphabetic() || c == '%')
            .parse::<f32>()
            .ok()
    };
    // Content that fades in on scrolling starts transparent, and is displaced or timed too.
    let fades_in = || {
        ["transform", "transition", "animation", "will-change"]
            .iter()
            .any(|word| style.contains(word))
    };
    let pairs = style
        .split(';')
        .filter_map(|declaration| declaration.split_once(':'));
    let verdicts = pairs.map(|(property, value)| {
        match (
            property.trim(),
            value.split('!').next().unwrap_or(value).trim(),
        ) {
            ("display", "none") | ("visibility", "hidden" | "collapse") => Hiding::Hidden,
            ("left" | "top" | "text-indent" | "margin-left", value)
                if length(value).is_some_and(|length| length <= -999.0) =>
            {
                Hiding::Hidden
            }
            ("opacity", value) if length(value) == Some(0.0) && !fades_in() => Hiding::Transparent,
            // Mail-style layouts zero the font of a wrapper that they also align, and reset it inside.
            ("font-size", value) if length(value) == Some(0.0) && !style.contains("align") => {
                Hiding::Transparent
            }
            _ => Hiding::Shown,
        }
    });
    verdicts.max().unwrap_or(Hiding::Shown)
}

/// The classes and ids that the page's own `<style>` elements hide, and that no other rule in them names.
#[derive(Default)]
pub(super) struct HiddenNames<'a> {
    pub(super) classes: HashSet<&'a str>,
    pub(super) ids: HashSet<&'a str>,
}

impl<'a> HiddenNames<'a> {
    pub(super) fn of(tree: &'a Tree<'_>) -> Self {
        let is_sheet = |&node: &usize| {
            tree[node].tag() == "style"
                && tree[node]
                    .attr("media")
                    .is_none_or(|media| matches!(media, "all" | "screen"))
        };
        let sheets = tree
            .walk(0..tree.len(), |node| tree[node].tag() == "noscript")
            .filter(is_sheet);
        let rules: Vec<Rule<'_>> = sheets
            .flat_map(|node| tree.children(node))
            .flat_map(|text| rules(tree[text].text()))
            .collect();
        let mut uses: HashMap<&str, usize> = HashMap::new();
        let hiding_rules = rules.iter().filter(|rule| {
            !rule.is_nested && rule.body.contains("none") && hiding(rule.body) == Hiding::Hidden
        });
        let selectors: Vec<&str> = hiding_rules
            .flat_map(|rule| rule.selectors.split(','))
            .map(str::trim)
            .collect();
        if !selectors.is_empty() {
            let is_name_part = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
            for name in rules
                .iter()
                .flat_map(|rule| rule.selectors.split(|c| !is_name_part(c)))
            {
                *uses.entry(name).or_default() += 1;
            }
        }
        let named = |mark: char| {
            selectors
                .iter()
                .filter_map(|selector| selector.strip_prefix(mark))
                .filter(|name| uses.get(name) == Some(&1))
                .collect()
        };
        Self {
            classes: named('.'),
            ids: named('#'),
        }
    }
}

struct Rule<'a> {
    selectors: &'a str,
    body: &'a str,
    /// Under a condition such as `@media`.
    is_nested: bool,
}

fn rules(sheet: &str) -> impl Iterator<Item = Rule<'_>> {
    let mut depth = 0usize;
    sheet.split('}').filter_map(move |piece| {
        depth += piece.matches('{').count();
        let is_nested = depth > 1;
        depth = depth.saturating_sub(1);
        let (before, body) = piece.rsplit_once('{')?;
        let selectors = before.rsplit(['{', ';', '/']).next()?;
        Some(Rule {
            selectors,
            body,
            is_nested,
        })
    })
}
