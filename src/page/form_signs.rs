//! What the crawl notes of one page's forms, so that they can be judged across the site.

use std::collections::{BTreeMap, HashSet};

use dom_query::{Document, NodeRef};

use super::tree::{Node, Tree};
use crate::config::{Config, Selector};

const TYPES_WITHOUT_ENTRY: [&str; 5] = ["hidden", "submit", "button", "reset", "image"];
/// A form with more fields asks for something of its own, even if every page has it.
const MOST_FIELDS_OF_A_BOX: usize = 3;
/// Every record is held in memory, so these two bound what a page can add to its own.
const LONGEST_SIGNATURE: usize = 200;
const MOST_BOXES: usize = 16;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct FormSigns {
    /// The signatures of its small forms, such as a newsletter's. A signature is the names of the
    /// controls that take an entry, in document order, joined by commas. The tab makes the same.
    pub(crate) boxes: Vec<String>,
    /// The selectors of the owner's `[[form]]` tables that find a form on it.
    pub(crate) selectors: Vec<String>,
}

pub(super) fn read(document: &Document, tree: &Tree<'_>, config: &Config) -> FormSigns {
    let mut signs = FormSigns::default();
    let forms: Vec<usize> = (0..tree.len())
        .filter(|&node| tree[node].tag() == "form")
        .collect();
    if forms.is_empty() {
        return signs;
    }
    for controls in controls_by_form(tree, &forms).values() {
        if let Some(signature) = signature_of_box(controls)
            && signs.boxes.len() < MOST_BOXES
            && !signs.boxes.contains(&signature)
        {
            signs.boxes.push(signature);
        }
    }
    for form in &config.forms {
        if finds_a_form(&form.selector, document) {
            signs.selectors.push(form.selector.as_str().into());
        }
    }
    signs
}

pub(super) fn type_takes_entry(type_name: &str) -> bool {
    !TYPES_WITHOUT_ENTRY
        .iter()
        .any(|other| other.eq_ignore_ascii_case(type_name))
}

fn takes_entry(node: &Node<'_>) -> bool {
    match node.tag() {
        "input" => type_takes_entry(node.attr("type").unwrap_or_default()),
        "select" | "textarea" => true,
        _ => false,
    }
}

/// The controls that take an entry, with those that name their form in a `form` attribute.
fn controls_by_form<'t, 'a>(
    tree: &'t Tree<'a>,
    forms: &[usize],
) -> BTreeMap<usize, Vec<&'t Node<'a>>> {
    let mut forms_by_id = BTreeMap::new();
    for &form in forms {
        if let Some(id) = tree[form].attr("id") {
            forms_by_id.entry(id).or_insert(form);
        }
    }
    let mut controls: BTreeMap<usize, Vec<&Node<'_>>> = BTreeMap::new();
    for control in (0..tree.len()).filter(|&node| takes_entry(&tree[node])) {
        let owner = match tree[control].attr("form") {
            Some(id) => forms_by_id.get(id).copied(),
            None => (tree.ancestors(control)).find(|&node| tree[node].tag() == "form"),
        };
        if let Some(form) = owner {
            controls.entry(form).or_default().push(&tree[control]);
        }
    }
    controls
}

/// `None` for a form that takes a message, a file or many fields. A comment form under every post
/// is repeated too, but belongs to its post.
fn signature_of_box(controls: &[&Node<'_>]) -> Option<String> {
    let takes_a_work =
        |control: &&Node<'_>| control.tag() == "textarea" || control.attr_has("type", "file");
    if controls.iter().any(takes_a_work) {
        return None;
    }
    let names: Vec<&str> = controls.iter().map(|control| name_of(control)).collect();
    let signature = names.join(",");
    if count_fields(&names) > MOST_FIELDS_OF_A_BOX || signature.len() > LONGEST_SIGNATURE {
        return None;
    }
    Some(signature)
}

/// Keeps any spaces around it, as a browser does.
fn name_of<'n>(control: &'n Node<'_>) -> &'n str {
    let name = control.attributes().find(|(key, _)| *key == "name");
    name.map_or("", |(_, value)| value)
}

/// Controls that share a name, as radio buttons do, are one field.
fn count_fields(names: &[&str]) -> usize {
    let mut seen = HashSet::new();
    let is_new_field = |name: &&&str| name.is_empty() || seen.insert(name.to_string());
    names.iter().filter(is_new_field).count()
}

/// As in the tab, a selector may name the form or anything in it.
fn finds_a_form(selector: &Selector, document: &Document) -> bool {
    let is_form = |node: NodeRef<'_>| node.has_name("form");
    let selected = document.select_matcher(selector.matcher());
    (selected.nodes().iter()).any(|node| is_form(*node) || node.ancestors_it(None).any(is_form))
}

#[cfg(test)]
mod tests {
    use url::Url;

    use crate::config::Config;
    use crate::page::Page;

    #[test]
    fn only_a_small_form_has_a_signature() {
        let url = Url::parse("https://site.example/").unwrap();
        let radios = "<input type=radio name=r>".repeat(4);
        let long_name = format!("<input name={}>", "n".repeat(300));
        for (controls, expected) in [
            (
                "<input name=a><input type=HIDDEN name=t><button name=b>",
                Some("a"),
            ),
            (
                "<input><select name=' s'></select><input type=image>",
                Some(", s"),
            ),
            ("<input>", Some("")),
            ("<input name=a></form><input name=b form=f>", Some("a,b")),
            ("<input name=a><input name=b form=other>", Some("a")),
            (&radios, Some("r,r,r,r")),
            ("<input><input><input><input>", None),
            ("<textarea name=a></textarea>", None),
            ("<input type=file name=a>", None),
            ("<input type=submit>", None),
            (&long_name, None),
        ] {
            let html = format!("<form id=f>{controls}</form>");
            let page = Page::parse(html.as_bytes(), None, &url, &Config::default()).unwrap();
            assert_eq!(page.forms.boxes, Vec::from_iter(expected), "{controls}");
        }
    }
}
