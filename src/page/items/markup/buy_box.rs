//! A shop page without markup: one heading, one price and a button that buys it. Anything less
//! plain than that gives nothing, and is left to the owner's selectors.

use dom_query::NodeRef;

use super::element::{class_and_id, is_aside, is_crossed_out, is_one_of, shown_text};
use crate::page::items::graph::{Graph, MarkupKind, Placement, Stored};
use crate::page::items::read::money::{is_bare_price, names_money};
use crate::page::items::read::text::squeezed;

/// Parts of the class, id or name of a button that buys.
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
const BUY_LABELS: [&str; 13] = [
    "addtocart",
    "addtobasket",
    "addtobag",
    "inwinkelwagen",
    "läggivarukorg",
    "läggivarukorgen",
    "lægikurv",
    "indenwarenkorb",
    "ajouteraupanier",
    "añadiralcarrito",
    "aggiungialcarrello",
    "adicionaraocarrinho",
    "dodajdokoszyka",
];
/// Class names of the price before a reduction.
const FORMER_PRICES: [&str; 11] = [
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
];
/// Class names of further amounts that are not what the item costs.
const OTHER_AMOUNTS: [&str; 9] = [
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
const MAX_HEADINGS: usize = 20;
const MAX_PRICES: usize = 200;
/// A second button is often the same one for small screens. More make a list of products.
const MAX_CONTROLS_OF_ONE_PRODUCT: usize = 2;

pub(super) struct Product {
    name: String,
    price: String,
}

impl Product {
    pub(super) fn add_to(self, graph: &mut Graph) {
        let node = graph.add(MarkupKind::PageLevel, Placement::Standalone, None);
        graph.add_type(node, "Product");
        graph.push(node, "name", Stored::Text(self.name));
        graph.push(node, "price", Stored::Text(self.price));
    }
}

/// An element that is named as a price, and shows one amount with its currency and nothing else.
struct PriceTag<'d> {
    element: NodeRef<'d>,
    text: String,
}

impl PriceTag<'_> {
    fn agrees_with(&self, other: &PriceTag<'_>) -> bool {
        let digits = |text: &str| -> String { text.chars().filter(char::is_ascii_digit).collect() };
        digits(&self.text) == digits(&other.text)
    }
}

/// Says whether an element has the price before a reduction.
type IsFormer = fn(&NodeRef<'_>) -> bool;

pub(in crate::page) fn is_buy_control(element: &NodeRef<'_>) -> bool {
    if !is_button(element) {
        return false;
    }
    let names = squeezed(&format!(
        "{} {}",
        class_and_id(element),
        element.attr_or("name", "")
    ));
    BUY_NAMES.iter().any(|name| names.contains(name))
        || BUY_LABELS.contains(&squeezed(&label(element)).as_str())
}

fn is_button(element: &NodeRef<'_>) -> bool {
    if element.has_name("input") {
        return matches!(&*element.attr_or("type", ""), "submit" | "button" | "image");
    }
    element.has_name("button")
}

fn label(button: &NodeRef<'_>) -> String {
    if button.has_name("input") {
        let caption = button.attr("value").or_else(|| button.attr("alt"));
        return caption.unwrap_or_default().to_string();
    }
    shown_text(button)
}

/// The product, if the page plainly sells one.
pub(super) fn find(
    controls: &[NodeRef<'_>],
    headings: &[NodeRef<'_>],
    page_title: &str,
) -> Option<Product> {
    let controls: Vec<_> = controls
        .iter()
        .take(MAX_CONTROLS)
        .filter(|control| !is_aside(control))
        .collect();
    let control = controls.first()?;
    let (area, heading) = area_with_heading(control, headings, page_title)?;
    let controls_in_area = controls
        .iter()
        .filter(|control| holds(&area, control))
        .count();
    if controls_in_area > MAX_CONTROLS_OF_ONE_PRODUCT {
        return None;
    }
    let mut tags = price_tags(&area, is_former_price);
    if tags.is_empty() {
        // Take what is only named as a former price if it stands alone: a theme may keep that name
        // for the price that a reduction would strike out.
        tags = price_tags(&area, is_crossed_out);
        if has_other_money(tags.first()?) {
            return None;
        }
    }
    let is_shown_by_most = |price: &&PriceTag<'_>| {
        let agreeing = tags.iter().filter(|tag| tag.agrees_with(price));
        agreeing.count() * 2 > tags.len()
    };
    let first = tags.first().filter(is_shown_by_most);
    let price = first.or_else(|| shown_at_both(&heading, control, &tags))?;
    // Refuse a card in a list, which has a linked title of its own beside its price and button.
    let card = price
        .element
        .ancestors_it(None)
        .find(|card| holds(card, control))?;
    let is_under_linked_title = card.prev_element_sibling().is_some_and(|above| {
        !holds(&above, &heading) && above.descendants_it().any(is_linked_title)
    });
    if card.descendants_it().any(is_linked_title) || is_under_linked_title {
        return None;
    }
    Some(Product {
        name: shown_text(&heading),
        price: price.text.clone(),
    })
}

/// The smallest element that holds both the button and a heading, and that heading.
fn area_with_heading<'c, 'h>(
    control: &NodeRef<'c>,
    headings: &[NodeRef<'h>],
    page_title: &str,
) -> Option<(NodeRef<'c>, NodeRef<'h>)> {
    let mut headings: Vec<_> = headings
        .iter()
        .take(MAX_HEADINGS)
        .filter(|heading| !shown_text(heading).is_empty())
        .collect();
    // Keep to the headings that the page's title has, if any: dialogs have top headings too.
    let title = squeezed(page_title);
    let names_the_page = |heading: &&NodeRef<'_>| title.contains(&squeezed(&shown_text(heading)));
    if headings.iter().any(names_the_page) {
        headings.retain(names_the_page);
    }
    for area in control.ancestors_it(None) {
        if let Some(&&heading) = headings.iter().find(|heading| holds(&area, heading)) {
            return Some((area, heading));
        }
    }
    None
}

fn holds(outer: &NodeRef<'_>, inner: &NodeRef<'_>) -> bool {
    inner.ancestors_it(None).any(|node| node.id == outer.id)
}

/// The price by the button, if the heading has the same in a tag of its own. Then it does not
/// matter how many other amounts the page shows.
fn shown_at_both<'t, 'd>(
    heading: &NodeRef<'_>,
    control: &NodeRef<'_>,
    tags: &'t [PriceTag<'d>],
) -> Option<&'t PriceTag<'d>> {
    let nearest = |element: &NodeRef<'_>, other: &NodeRef<'_>| {
        let mut blocks = element
            .ancestors_it(None)
            .take_while(|block| !holds(block, other));
        blocks.find_map(|block| tags.iter().find(|tag| holds(&block, &tag.element)))
    };
    let by_button = nearest(control, heading)?;
    nearest(heading, control)?
        .agrees_with(by_button)
        .then_some(by_button)
}

/// Whether the block around a tag has an amount that is neither the tag's nor a tax or the like.
fn has_other_money(tag: &PriceTag<'_>) -> bool {
    let Some(block) = tag.element.parent() else {
        return false;
    };
    let is_other = |child: NodeRef<'_>| {
        let is_explained = child.is_element() && is_named(&child, &OTHER_AMOUNTS);
        child.id != tag.element.id && !is_explained && names_money(&child.text())
    };
    block.children_it(false).any(is_other)
}

fn is_linked_title(node: NodeRef<'_>) -> bool {
    node.has_name("a") && node.is(":is(h2, h3, h4) a, a:has(h2, h3, h4)")
}

fn price_tags<'d>(area: &NodeRef<'d>, is_former: IsFormer) -> Vec<PriceTag<'d>> {
    let mut tags = Vec::new();
    let mut pending: Vec<_> = area.children_it(true).collect();
    let mut looked_at = 0;
    while looked_at < MAX_PRICES
        && let Some(element) = pending.pop()
    {
        if !element.is_element() || is_other_amount(&element, is_former) {
            continue;
        }
        if is_named_as_price(&element) {
            looked_at += 1;
            let text = shown_text(&element);
            if is_bare_price(&text)
                && !element
                    .descendants_it()
                    .any(|inner| shows_other_amount(inner, is_former))
            {
                if !is_aside(&element) {
                    tags.push(PriceTag { element, text });
                }
                continue;
            }
        }
        pending.extend(element.children_it(true));
    }
    tags
}

fn is_named_as_price(element: &NodeRef<'_>) -> bool {
    class_and_id(element).contains("price") || element.attr("itemprop").as_deref() == Some("price")
}

fn shows_other_amount(node: NodeRef<'_>, is_former: IsFormer) -> bool {
    node.is_element() && is_other_amount(&node, is_former) && !node.text().trim().is_empty()
}

/// Whether an amount in this element would be something else than what the item costs now.
fn is_other_amount(element: &NodeRef<'_>, is_former: IsFormer) -> bool {
    let is_styled_away = (element.attr("style"))
        .is_some_and(|style| style.replace(' ', "").contains("display:none"));
    let leads_elsewhere = element.has_name("a")
        && element
            .attr("href")
            .is_some_and(|target| !target.starts_with('#'));
    is_former(element)
        || leads_elsewhere
        || is_one_of(element, &["select", "template"])
        || element.has_attr("hidden")
        || is_styled_away
        || is_named(element, &OTHER_AMOUNTS)
}

pub(in crate::page) fn is_former_price(element: &NodeRef<'_>) -> bool {
    is_crossed_out(element) || is_named(element, &FORMER_PRICES)
}

fn is_named(element: &NodeRef<'_>, names: &[&str]) -> bool {
    class_and_id(element)
        .split(|c: char| !c.is_ascii_alphabetic())
        .any(|word| names.contains(&word))
}
