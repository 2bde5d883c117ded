//! The little of CSS that says whether something is seen: `style` attributes, well-known classes
//! and the page's own `<style>` elements. Linked style sheets are not fetched.

use std::collections::{HashMap, HashSet};

use super::hidden::Hiding;
use crate::page::tree::{Node, ROOT, Tree};

/// `declarations` is a `style` attribute, or the body of a rule.
pub(super) fn hiding_by_declarations(declarations: &str) -> Hiding {
    let style = declarations.to_ascii_lowercase();
    let mut hiding = Hiding::Shown;
    // Judge only the first zero of each property: that reads the whole style, which may repeat it.
    let mut zeroed = Vec::new();
    for declaration in style.split(';') {
        if let Some((property, value)) = declaration.split_once(':') {
            let value = without_important(value).trim();
            let property = property.trim();
            if matches!(property, "opacity" | "font-size") && is_zero(value) {
                if zeroed.contains(&property) {
                    continue;
                }
                zeroed.push(property);
            }
            hiding = hiding.max(hiding_by_property(property, value, &style));
        }
    }
    hiding
}

fn without_important(value: &str) -> &str {
    value.split_once('!').map_or(value, |(value, _)| value)
}

/// `style` is all the declarations, this one among them.
fn hiding_by_property(property: &str, value: &str, style: &str) -> Hiding {
    match property {
        "display" if value == "none" => Hiding::Hidden,
        "visibility" if matches!(value, "hidden" | "collapse") => Hiding::Hidden,
        "left" | "top" | "text-indent" | "margin-left" if is_off_screen(value) => Hiding::Hidden,
        "opacity" if is_zero(value) && !fades_in(style) => Hiding::Transparent,
        "font-size" if is_zero(value) && !is_mail_layout(style) => Hiding::Transparent,
        _ => Hiding::Shown,
    }
}

/// In any unit.
const OFF_SCREEN_OFFSET: f32 = -999.0;

fn is_off_screen(value: &str) -> bool {
    number(value).is_some_and(|offset| offset <= OFF_SCREEN_OFFSET)
}

fn is_zero(value: &str) -> bool {
    number(value) == Some(0.0)
}

/// The value without its unit.
fn number(value: &str) -> Option<f32> {
    let digits = value.trim_end_matches(|c: char| c.is_alphabetic() || c == '%');
    digits.parse().ok()
}

const MOTION_PROPERTIES: [&str; 4] = ["transform", "transition", "animation", "will-change"];

/// Ignore `opacity: 0` on an element that is also displaced or timed: it fades in on scrolling.
fn fades_in(style: &str) -> bool {
    MOTION_PROPERTIES.iter().any(|name| style.contains(name))
}

/// Ignore `font-size: 0` on an element that is also aligned: layouts made for mail do that to a
/// wrapper, and set the size again inside it.
fn is_mail_layout(style: &str) -> bool {
    style.contains("align")
}

/// `classes` is a `class` attribute.
pub(super) fn hiding_by_classes(classes: &str, hidden_names: &HiddenNames<'_>) -> Hiding {
    let classes = || classes.split_ascii_whitespace();
    if classes().any(is_hiding_class) && !classes().any(shows_on_wide_screens) {
        Hiding::Hidden
    } else if classes().any(is_for_screen_readers) {
        Hiding::FromSight
    } else if classes().any(|class| hidden_names.classes.contains(class)) {
        Hiding::ByStyleSheet
    } else {
        Hiding::Shown
    }
}

/// The classes with which common frameworks hide an element, on all screens or on wide ones.
fn is_hiding_class(class: &str) -> bool {
    // Tailwind's classes get this prefix on a site that has another framework too.
    matches!(
        class.strip_prefix("tw-").unwrap_or(class),
        "hidden"
            | "hide"
            | "d-none"
            | "is-hidden"
            | "u-hidden"
            | "invisible"
            | "w-condition-invisible"
            | "md:hidden"
            | "lg:hidden"
            | "d-md-none"
            | "d-lg-none"
    )
}

const SHOWN_DISPLAYS: [&str; 6] = ["block", "flex", "grid", "inline", "table", "contents"];

/// Let Tailwind's `md:block` and Bootstrap's `d-md-block` undo a hiding class: the page is read as
/// a wide screen shows it.
fn shows_on_wide_screens(class: &str) -> bool {
    if let Some((_, utility)) = class.rsplit_once(':') {
        let display = utility.trim_start_matches('!');
        return SHOWN_DISPLAYS.iter().any(|name| display.starts_with(name));
    }
    let has_breakpoint = class.matches('-').count() > 1;
    class.starts_with("d-") && has_breakpoint && !class.ends_with("none")
}

const SCREEN_READER_CLASS_ENDS: [&str; 8] = [
    "sr-only",
    "visually-hidden",
    "visuallyhidden",
    "screen-reader-text",
    "screen-reader-only",
    "offscreen",
    "show-for-sr",
    "element-invisible",
];

/// A class with a condition, such as `md:sr-only`, does not count: it holds only some of the time.
fn is_for_screen_readers(class: &str) -> bool {
    !class.contains(':')
        && SCREEN_READER_CLASS_ENDS
            .iter()
            .any(|end| class.ends_with(end))
}

/// The classes and ids that the page's own `<style>` elements hide. A name that a second selector
/// mentions is left out, since that rule may show the element again.
#[derive(Default)]
pub(super) struct HiddenNames<'a> {
    pub(super) classes: HashSet<&'a str>,
    pub(super) ids: HashSet<&'a str>,
}

impl<'a> HiddenNames<'a> {
    pub(super) fn of(tree: &'a Tree<'_>) -> Self {
        let rules = rules_of_page(tree);
        let hiding_selectors: Vec<&str> = rules
            .iter()
            .filter(|rule| rule.always_hides())
            .flat_map(|rule| rule.selectors.split(','))
            .map(str::trim)
            .collect();
        let mut names = Self::default();
        if hiding_selectors.is_empty() {
            return names;
        }
        let mentions = count_mentions(&rules);
        let is_mentioned_once = |name: &str| mentions.get(name) == Some(&1);
        for selector in hiding_selectors {
            if let Some(class) = selector.strip_prefix('.')
                && is_mentioned_once(class)
            {
                names.classes.insert(class);
            } else if let Some(id) = selector.strip_prefix('#')
                && is_mentioned_once(id)
            {
                names.ids.insert(id);
            }
        }
        names
    }
}

/// How often each name occurs in the rules' selectors.
fn count_mentions<'a>(rules: &[CssRule<'a>]) -> HashMap<&'a str, usize> {
    let ends_name = |c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_');
    let mut mentions = HashMap::new();
    for rule in rules {
        for name in rule.selectors.split(ends_name) {
            *mentions.entry(name).or_default() += 1;
        }
    }
    mentions
}

struct CssRule<'a> {
    selectors: &'a str,
    body: &'a str,
    /// Under a condition such as `@media`.
    is_nested: bool,
}

impl CssRule<'_> {
    /// Only a body with `none` in it is parsed, since a page may have thousands of rules.
    fn always_hides(&self) -> bool {
        !self.is_nested
            && self.body.contains("none")
            && hiding_by_declarations(self.body) == Hiding::Hidden
    }
}

/// The rules that apply on a screen, in a browser that runs JavaScript.
fn rules_of_page<'a>(tree: &'a Tree<'_>) -> Vec<CssRule<'a>> {
    tree.walk(tree.span(ROOT), |node| tree[node].tag() == "noscript")
        .filter(|&node| is_sheet_for_screens(&tree[node]))
        .flat_map(|sheet| tree.children(sheet))
        .flat_map(|text| rules_of_sheet(tree[text].text()))
        .collect()
}

fn is_sheet_for_screens(node: &Node<'_>) -> bool {
    node.tag() == "style" && matches!(node.attr("media"), None | Some("all" | "screen"))
}

fn rules_of_sheet(sheet: &str) -> impl Iterator<Item = CssRule<'_>> {
    let mut depth = 0usize;
    sheet.split('}').filter_map(move |piece| {
        depth += piece.matches('{').count();
        let is_nested = depth > 1;
        depth = depth.saturating_sub(1);
        let (before, body) = piece.rsplit_once('{')?;
        // The selectors start after any `@media … {`, `@import …;` or comment.
        let selectors = before.rsplit(['{', ';', '/']).next()?;
        Some(CssRule {
            selectors,
            body,
            is_nested,
        })
    })
}
