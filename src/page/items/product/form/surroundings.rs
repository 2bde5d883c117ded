//! What the rest of a page may do to the price and the stock of a form's choices.

use std::sync::LazyLock;

use regex::Regex;

use crate::page::items::product::tags::is_of_others;
use crate::page::items::read::mentions_sold_out;
use crate::page::tree::Tree;
use crate::page::view::View;

/// Parts of the address of a script that only counts visitors or asks for their consent.
const BYSTANDERS: [&str; 8] = [
    "analytics",
    "cloudflareinsights",
    "consent",
    "fathom",
    "gtag",
    "matomo",
    "plausible",
    "umami",
];

/// Whether some script may react to a choice.
pub(super) fn has_scripts(tree: &Tree<'_>) -> bool {
    // The last of these is how code loads more code.
    static REACTS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("(?i)price|stock|change|select|variant|option|listener|import|script")
            .expect("it is valid")
    });
    (0..tree.len()).any(|node| {
        let element = &tree[node];
        if element.tag() != "script" {
            return element.attr("onchange").is_some();
        }
        if element
            .attr("type")
            .is_some_and(|kind| kind.contains("json"))
        {
            return false;
        }
        match element.attr("src") {
            Some(address) => !BYSTANDERS.iter().any(|name| address.contains(name)),
            None => tree
                .span(node)
                .any(|code| REACTS.is_match(tree[code].text())),
        }
    })
}

/// Looks in the smallest block with both the `headline` and the `form`, outside the choices.
pub(super) fn has_sold_out_notice(view: &View<'_>, headline: usize, form: usize) -> bool {
    let tree = view.tree;
    let has_form = |block: &usize| tree.span(*block).contains(&form);
    let Some(block) = tree.ancestors(headline).find(has_form) else {
        return false;
    };
    let is_skipped = |node: usize| {
        matches!(tree[node].tag(), "select" | "label")
            || !view.is_seen(node)
            || is_of_others(view, node, headline)
    };
    tree.walk(tree.span(block), is_skipped)
        .any(|node| mentions_sold_out(tree[node].text()))
}
