//! A form's selects and groups of radio buttons, with their labels.

use std::collections::HashMap;

use super::choice::Choice;
use super::{Control, marks};
use crate::page::items::PageInfo;
use crate::page::items::product::naming::{UNNAMED, option_name};
use crate::page::items::read::text::has_word;
use crate::page::tree::{Node, Tree};
use crate::page::view::View;

const MAX_CONTROLS: usize = 20;
const MAX_CHOICES: usize = 1_000;
/// How many elements may lie between a control and the text that labels it.
const MAX_WRAPPERS: usize = 4;
const MAX_LABEL_BYTES: usize = 80;
/// A control with one of these in its name asks for something else than a form of the product.
const NO_OPTIONS: &str = "\
    anzahl cantidad country currency delivery frequency garantie insurance language menge \
    payment plan qty quantité quantity rating shipping sort store subscription warranty wishlist";

pub(super) fn is_choice(node: &Node<'_>) -> bool {
    node.tag() == "select" || (node.tag() == "input" && node.attr_has("type", "radio"))
}

/// The selects and radio buttons inside `scope`, and those that name it as their form.
pub(super) fn nodes_of<'t>(tree: &'t Tree<'_>, scope: usize) -> impl Iterator<Item = usize> + 't {
    let id = tree[scope].attr("id");
    (0..tree.len()).filter(move |&node| {
        is_choice(&tree[node])
            && (tree.span(scope).contains(&node) || (id.is_some() && tree[node].attr("form") == id))
    })
}

pub(super) fn of(view: &View<'_>, scope: usize, page: &PageInfo<'_>) -> Vec<Control> {
    let tree = view.tree;
    let labels = Labels::of(tree);
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for node in nodes_of(tree, scope).take(MAX_CHOICES) {
        let is_its_group = |group: &&mut Vec<usize>| {
            tree[node].tag() == "input"
                && tree[group[0]].tag() == "input"
                && tree[group[0]].attr("name") == tree[node].attr("name")
        };
        match groups.iter_mut().find(is_its_group) {
            Some(group) => group.push(node),
            None => groups.push(vec![node]),
        }
    }
    let mut controls: Vec<Control> = Vec::new();
    for group in groups.into_iter().take(MAX_CONTROLS) {
        let first = group[0];
        let field = tree[first].attr("name").unwrap_or_default();
        let (label, mut choices) = if tree[first].tag() == "select" {
            (
                labels.of_select(first),
                choices_of_select(tree, first, page),
            )
        } else {
            let choice = |&radio: &usize| labels.choice_of_radio(radio, page);
            (
                labels.of_group(&group),
                group.iter().filter_map(choice).collect(),
            )
        };
        let name = label
            .and_then(|label| option_name(&label))
            .or_else(|| option_name(field));
        let name = name.unwrap_or(UNNAMED.into());
        choices.truncate(MAX_CHOICES);
        let asks_for_else = has_word(&format!("{name} {}", field.to_lowercase()), NO_OPTIONS);
        // Take the first of two with one name: a theme may show an option as buttons and as a list.
        let is_repeat = controls.iter().any(|known| known.name == name);
        if !choices.is_empty() && !asks_for_else && !is_repeat {
            controls.push(Control {
                name,
                field: field.into(),
                choices,
            });
        }
    }
    controls
}

fn choices_of_select(tree: &Tree<'_>, select: usize, page: &PageInfo<'_>) -> Vec<Choice> {
    let options = tree
        .span(select)
        .filter(|&node| tree[node].tag() == "option");
    let choice = |node: usize| {
        let text = tree.text(node, |_| false);
        let value = tree[node].attr("value").unwrap_or(&text);
        let mut choice = Choice::read(value, &text, page)?;
        choice.is_made = tree[node].attr("selected").is_some();
        marks::read_into(&mut choice, &tree[node]);
        Some(choice)
    };
    options.take(MAX_CHOICES).filter_map(choice).collect()
}

struct Labels<'t> {
    tree: &'t Tree<'t>,
    by_id: HashMap<&'t str, usize>,
}

impl<'t> Labels<'t> {
    fn of(tree: &'t Tree<'t>) -> Self {
        let mut by_id = HashMap::new();
        for node in (0..tree.len()).filter(|&node| tree[node].tag() == "label") {
            if let Some(id) = tree[node].attr("for") {
                by_id.entry(id).or_insert(node);
            }
        }
        Self { tree, by_id }
    }

    fn element_for(&self, control: usize) -> Option<usize> {
        let tree = self.tree;
        let by_id = tree[control].attr("id").and_then(|id| self.by_id.get(id));
        let mut around = tree.ancestors(control).take(MAX_WRAPPERS);
        by_id
            .copied()
            .or_else(|| around.find(|&node| tree[node].tag() == "label"))
    }

    /// Leaves out what is only for screen readers, unless that is all: it may say `Sold out` for
    /// every choice, and be switched on by a style.
    fn text(&self, label: usize) -> Option<String> {
        let tree = self.tree;
        let is_control = |node: usize| tree[node].tag() == "select";
        let is_for_readers = |node: usize| {
            let mut classes = tree[node].classes();
            node != label && classes.any(|class| class.contains("hidden") || class == "sr-only")
        };
        let seen = tree.text(label, |node| is_control(node) || is_for_readers(node));
        let text = if seen.is_empty() {
            tree.text(label, is_control)
        } else {
            seen
        };
        (!text.is_empty()).then_some(text)
    }

    fn of_select(&self, select: usize) -> Option<String> {
        let own = self.element_for(select).and_then(|label| self.text(label));
        own.or_else(|| self.tree[select].attr("aria-label").map(String::from))
            .or_else(|| self.leading_text(select, select))
    }

    fn of_group(&self, radios: &[usize]) -> Option<String> {
        let first = radios[0];
        let start = self
            .element_for(first)
            .map_or(first, |label| label.min(first));
        let around = self.tree.ancestors(first).take(MAX_WRAPPERS);
        let mut groups = around.filter(|&node| self.tree[node].attr_has("role", "radiogroup"));
        let named = groups.find_map(|group| self.tree[group].attr("aria-label"));
        // Look before the button itself if its label stands apart, as that of the whole group does.
        let is_apart = self
            .tree
            .ancestors(start)
            .take(2)
            .all(|block| !self.tree.span(block).contains(&first));
        named
            .map(String::from)
            .or_else(|| self.leading_text(if is_apart { first } else { start }, first))
    }

    /// The short text that opens the nearest block around `control`, before `start`, as a legend
    /// does. A block with other controls before it is that of several.
    fn leading_text(&self, start: usize, control: usize) -> Option<String> {
        let tree = self.tree;
        for block in tree.ancestors(control).take(MAX_WRAPPERS + 1) {
            let before = block..start.max(block);
            let is_other_control =
                |node: usize| is_choice(&tree[node]) || tree[node].heading_level() == Some(1);
            if before.clone().any(is_other_control) {
                return None;
            }
            let mut texts = before.map(|node| tree[node].text().trim());
            if let Some(text) = texts.find(|text| text.contains(char::is_alphabetic)) {
                return (text.len() <= MAX_LABEL_BYTES).then(|| text.into());
            }
            if tree[block].tag() == "form" {
                break;
            }
        }
        None
    }

    fn choice_of_radio(&self, radio: usize, page: &PageInfo<'_>) -> Option<Choice> {
        let tree = self.tree;
        let label = self.element_for(radio);
        let value = tree[radio].attr("value")?;
        let titled = || {
            let mut nodes = label
                .into_iter()
                .flat_map(|label| tree.span(label))
                .chain([radio]);
            nodes.find_map(|node| tree[node].attr("title").or(tree[node].attr("aria-label")))
        };
        let text = label.and_then(|label| self.text(label));
        let mut choice = Choice::read(
            value,
            text.as_deref().or_else(titled).unwrap_or(value),
            page,
        )?;
        // Keep only the first of the label's texts if that is the value: the others are notes.
        let mut texts = label
            .into_iter()
            .flat_map(|label| tree.span(label))
            .map(|node| tree[node].text().trim());
        if texts.find(|text| !text.is_empty()) == Some(value) {
            choice.shorten_to(value);
        }
        choice.is_made = tree[radio].attr("checked").is_some();
        for node in label.into_iter().chain([radio]) {
            marks::read_into(&mut choice, &tree[node]);
        }
        Some(choice)
    }
}
