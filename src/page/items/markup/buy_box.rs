//! A shop page without markup: one heading, one price and a button that buys it. Anything less
//! plain than that gives nothing, and is left to the owner's selectors.

use dom_query::NodeRef;

use super::microdata::is_aside;
use super::shown_text;
use crate::page::items::graph::{Graph, MarkupKind, Placement, Stored};

const BUY_NAMES: [&str; 8] = [
    "addtocart",
    "addtobasket",
    "addtobag",
    "addcart",
    "cartadd",
    "buttoncart",
    "add2cart",
    "addtoshoppingcart",
];
const BUY_LABELS: [&str; 9] = [
    "addtocart",
    "addtobasket",
    "addtobag",
    "indenwarenkorb",
    "ajouteraupanier",
    "añadiralcarrito",
    "aggiungialcarrello",
    "adicionaraocarrinho",
    "dodajdokoszyka",
];
/// Class names of amounts that are not what the item costs now.
const OTHER_AMOUNTS: [&str; 20] = [
    "old",
    "oldprice",
    "was",
    "compare",
    "strike",
    "strikethrough",
    "original",
    "rrp",
    "msrp",
    "before",
    "previous",
    "shipping",
    "delivery",
    "save",
    "saving",
    "savings",
    "unit",
    "tax",
    "installment",
    "monthly",
];
const MAX_CONTROLS: usize = 50;
const MAX_PRICES: usize = 200;

pub(super) fn is_buy_control(element: &NodeRef<'_>) -> bool {
    let squeezed = |text: &str| {
        text.chars()
            .filter(|c| c.is_alphanumeric())
            .collect::<String>()
            .to_lowercase()
    };
    let is_button = element.has_name("button")
        || element.has_name("input")
            && matches!(&*element.attr_or("type", ""), "submit" | "button" | "image");
    is_button && {
        let names = squeezed(&format!(
            "{} {}",
            names(element),
            element.attr_or("name", "")
        ));
        let label = element.attr("value").filter(|_| element.has_name("input"));
        let label = squeezed(&label.map_or_else(|| shown_text(element), |label| label.to_string()));
        BUY_NAMES.iter().any(|name| names.contains(name)) || BUY_LABELS.contains(&label.as_str())
    }
}

/// Adds the product, if the page plainly sells one.
pub(super) fn read(
    controls: &[NodeRef<'_>],
    headings: &[NodeRef<'_>],
    graph: &mut Graph,
) -> Option<()> {
    let controls: Vec<_> = controls
        .iter()
        .take(MAX_CONTROLS)
        .filter(|control| !is_aside(control))
        .collect();
    let control = controls.first()?;
    let holds = |outer: &NodeRef<'_>, inner: &NodeRef<'_>| {
        inner.ancestors_it(None).any(|node| node.id == outer.id)
    };
    let headings: Vec<_> = headings
        .iter()
        .take(20)
        .filter(|heading| !shown_text(heading).is_empty())
        .collect();
    let (area, heading) = control
        .ancestors_it(None)
        .find_map(|area| Some((area, headings.iter().find(|heading| holds(&area, heading))?)))?;
    // A second button is often the same one for small screens; more make a list.
    if controls
        .iter()
        .filter(|control| holds(&area, control))
        .count()
        > 2
    {
        return None;
    }
    let prices = prices(&area);
    let (element, price) = prices.first()?;
    let digits = |text: &str| {
        text.chars()
            .filter(char::is_ascii_digit)
            .collect::<String>()
    };
    let agreeing = prices
        .iter()
        .filter(|(_, other)| digits(other) == digits(price))
        .count();
    // A card in a list has a linked title of its own beside its price and button.
    let card = element
        .ancestors_it(None)
        .find(|card| holds(card, control))?;
    let is_linked_title =
        |node: NodeRef<'_>| node.has_name("a") && node.is(":is(h2, h3, h4) a, a:has(h2, h3, h4)");
    if agreeing * 2 <= prices.len() || card.descendants_it().any(is_linked_title) {
        return None;
    }
    let product = graph.add(MarkupKind::PageLevel, Placement::Standalone, None);
    graph.add_type(product, "Product");
    graph.push(product, "name", Stored::Text(shown_text(heading)));
    graph.push(product, "price", Stored::Text(price.clone()));
    Some(())
}

fn names(element: &NodeRef<'_>) -> String {
    format!(
        "{} {}",
        element.attr_or("class", ""),
        element.attr_or("id", "")
    )
}

fn is_other_amount(element: &NodeRef<'_>) -> bool {
    let names = names(element).to_ascii_lowercase();
    ["del", "s", "strike", "a", "select", "template"]
        .iter()
        .any(|name| element.has_name(name))
        || element.has_attr("hidden")
        || element.attr("style").is_some_and(|style| {
            style.contains("line-through") || style.replace(' ', "").contains("display:none")
        })
        || names
            .split(|c: char| !c.is_ascii_alphabetic())
            .any(|word| OTHER_AMOUNTS.contains(&word))
}

/// The elements that are named as a price and show one amount and its currency, and nothing else.
fn prices<'d>(area: &NodeRef<'d>) -> Vec<(NodeRef<'d>, String)> {
    let mut prices = Vec::new();
    let mut pending: Vec<_> = area.children_it(true).collect();
    let mut looked_at = 0;
    while let Some(element) = pending.pop().filter(|_| looked_at < MAX_PRICES) {
        if !element.is_element() || is_other_amount(&element) {
            continue;
        }
        if names(&element).to_ascii_lowercase().contains("price")
            || element.attr("itemprop").as_deref() == Some("price")
        {
            looked_at += 1;
            let text = shown_text(&element);
            let is_struck = |inner: NodeRef<'_>| {
                inner.is_element() && is_other_amount(&inner) && !inner.text().trim().is_empty()
            };
            if crate::page::items::read::money::is_bare_price(&text)
                && !element.descendants_it().any(is_struck)
            {
                prices.extend((!is_aside(&element)).then_some((element, text)));
                continue;
            }
        }
        pending.extend(element.children_it(true));
    }
    prices
}
