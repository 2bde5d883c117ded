//! Recognising a page that only asks the visitor to sign in.

use super::Page;
use super::tree::{Node, ROOT, Tree};

/// A page with more Markdown than this has content of its own, whatever form it also shows.
const MAX_SIGN_IN_BYTES: usize = 1500;
/// With no name that says so, a page must be this bare, and have no other form, to be taken for its
/// password form.
const MAX_BARE_BYTES: usize = 200;

#[rustfmt::skip]
const PHRASES: [&str; 16] = [
    "sign in", "signin", "sign on", "log in", "login", "log on", "authentication required",
    "password required", "anmelden", "anmeldung", "einloggen", "connexion", "se connecter",
    "iniciar sesión", "inloggen", "accedi",
];

pub(super) fn is_sign_in(tree: &Tree<'_>, page: &Page) -> bool {
    if page.markdown.len() > MAX_SIGN_IN_BYTES || page.has_main_item() {
        return false;
    }
    let top_heading = page.sections.first().map(|section| &section.heading);
    let names: Vec<String> = std::iter::once(&page.title)
        .chain(top_heading)
        .map(|name| name.to_lowercase().replace('-', " "))
        .collect();
    let is_bare = page.markdown.len() <= MAX_BARE_BYTES;
    let is_password = |node: &Node<'_>| node.tag() == "input" && node.attr_has("type", "password");
    if !own_nodes(tree).any(is_password) {
        // A page that offers only single sign-on has no such field, so its name must say it all.
        return is_bare && names.iter().any(|name| PHRASES.contains(&name.trim()));
    }
    let says_so = |name: &String| PHRASES.iter().any(|phrase| name.contains(phrase));
    let forms = own_nodes(tree).filter(|node| node.tag() == "form").count();
    (is_bare && forms <= 1) || names.iter().any(says_so)
}

/// Passes over the forms that a template puts on every page.
fn own_nodes<'t, 'a>(tree: &'t Tree<'a>) -> impl Iterator<Item = &'t Node<'a>> {
    tree.walk(tree.span(ROOT), |node| is_furniture(&tree[node]))
        .map(|node| &tree[node])
}

fn is_furniture(node: &Node<'_>) -> bool {
    const NAMES: [&str; 6] = ["modal", "dropdown", "popup", "sidebar", "widget", "navbar"];
    let is_named = |name: &str| NAMES.iter().any(|furniture| name.starts_with(furniture));
    let is_whole_page = matches!(node.tag(), "html" | "body" | "main");
    matches!(
        node.tag(),
        "header" | "nav" | "aside" | "footer" | "dialog" | "template"
    ) || node.attr("hidden").is_some()
        || (!is_whole_page && node.classes().chain(node.attr("id")).any(is_named))
}
