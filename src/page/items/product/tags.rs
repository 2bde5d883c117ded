//! The amounts that a product's page shows, and what stands around its price.

use super::settle::in_cents;
use crate::config::{Field, FieldType, products};
use crate::page::items::markup::{is_former_price, is_named_as_aside};
use crate::page::items::read::text::{has_word, is_among};
use crate::page::items::shown::typed;
use crate::page::items::{PageInfo, Value, has_digits, names_money};
use crate::page::tree::ROOT;
use crate::page::view::View;

const MAX_TAGS: usize = 300;
const MAX_TAG_BYTES: u32 = 60;
const MAX_TAG_NODES: usize = 50;
/// How many elements may lie between a figure and its currency, or the mark that strikes it.
const MAX_WRAPPERS: usize = 4;
/// The text of a block with a price, the former one, and perhaps what is saved.
const MAX_PRICE_BLOCK_BYTES: u32 = 160;
pub(super) const WORDS_FOR_FORMER: &str = "antes avant formerly previously statt vorher was";
/// A maker's advice is no price that the shop has asked, unless the shop strikes it out.
const WORDS_FOR_ADVICE: &str = "msrp pvp rrp uvp";
const WORDS_FOR_LOWEST: &str = "ab da desde dès from partir starting starts vanaf";
const WORDS_FOR_LIST: &str = "list listenpreis normal regular regulärer";
const WORDS_FOR_REDUCED: &str = "angebotspreis jetzt now sale sonderpreis special";
/// After one of these, an amount is not what the product costs.
const WORDS_FOR_OTHER_AMOUNTS: &str =
    "delivery envío livraison orders over save shipping sparen versand";

/// An element that shows one amount, or a range, with a currency.
struct Tag {
    node: usize,
    /// Of a range, its low end.
    amount: f64,
    is_former: bool,
    /// In lower case.
    text: String,
}

pub(super) struct Tags<'a> {
    view: &'a View<'a>,
    headline: Option<usize>,
    tags: Vec<Tag>,
}

/// The one amount in `text`, or the low end of a range.
pub(super) fn amount_in(text: &str, page: &PageInfo<'_>) -> Option<f64> {
    let field = Field::of_kind(products::PRICE, FieldType::Money);
    match typed::quietly(&field, vec![text.into()], page)? {
        Value::Money(money) => money.min,
        _ => None,
    }
}

/// Whether the element is a menu, a sidebar or the like, and so not of the product at `headline`.
pub(super) fn is_of_others(view: &View<'_>, node: usize, headline: usize) -> bool {
    let tree = view.tree;
    !tree[node].is_text()
        && !tree.span(node).contains(&headline)
        && (tree[node].tag() == "nav" || is_named_as_aside(&view.element(node)))
}

/// Whether `node` is on the card of another product: it stands with a linked heading, apart from
/// the `headline`.
pub(super) fn is_on_card(view: &View<'_>, node: usize, headline: usize) -> bool {
    const MAX_CARD_BYTES: u32 = 400;
    let tree = view.tree;
    let is_small_and_apart = |outer: &usize| {
        view.lengths[*outer] <= MAX_CARD_BYTES && !tree.span(*outer).contains(&headline)
    };
    let Some(card) = tree.ancestors(node).take_while(is_small_and_apart).last() else {
        return false;
    };
    let is_linked_heading = |inner: usize| {
        tree[inner].heading_level().is_some()
            && (tree[tree[inner].parent].is_link()
                || tree.children(inner).any(|child| tree[child].is_link()))
    };
    tree.span(card).any(is_linked_heading)
}

impl<'a> Tags<'a> {
    pub(super) fn of(view: &'a View<'a>, headline: Option<usize>, page: &PageInfo<'_>) -> Self {
        let mut tags: Vec<Tag> = Vec::new();
        let tree = view.tree;
        if let Some(headline) = headline {
            let is_skipped = |node: usize| {
                (!view.is_seen(node) && !is_only_for_eyes(view, node))
                    || tree[node].is_link()
                    || tree[node].tag() == "select"
                    || is_of_others(view, node, headline)
            };
            for node in tree.walk(tree.span(ROOT), is_skipped) {
                if tags.len() == MAX_TAGS || page.budget.is_out_of_time() {
                    break;
                }
                if has_digits(tree[node].text())
                    && let Some(tag) = tag_around(view, node, page)
                    && tags.last().is_none_or(|last| last.node != tag.node)
                    && !is_on_card(view, tag.node, headline)
                {
                    tags.push(tag);
                }
            }
        }
        Self {
            view,
            headline,
            tags,
        }
    }

    /// The tags that show `price` in the smallest block that has both it and the headline.
    fn showing(&self, price: f64) -> Vec<&Tag> {
        let tree = self.view.tree;
        let has_price = |tag: &&Tag| !tag.is_former && in_cents(tag.amount) == in_cents(price);
        for block in self
            .headline
            .into_iter()
            .flat_map(|node| tree.ancestors(node))
        {
            let inside = self
                .tags
                .iter()
                .filter(|tag| tree.span(block).contains(&tag.node));
            let found: Vec<&Tag> = inside.filter(has_price).collect();
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    /// The tags in the smallest block around `tag` that has others, if that is a short one.
    fn beside(&self, tag: &Tag) -> Vec<&Tag> {
        let view = self.view;
        let blocks = std::iter::once(tag.node).chain(view.tree.ancestors(tag.node));
        let is_short = |block: &usize| view.lengths[*block] <= MAX_PRICE_BLOCK_BYTES;
        for block in blocks.take(MAX_WRAPPERS + 1).take_while(is_short) {
            let is_other = |other: &&Tag| {
                view.tree.span(block).contains(&other.node) && other.amount != tag.amount
            };
            let others: Vec<&Tag> = self.tags.iter().filter(is_other).collect();
            if !others.is_empty() {
                return others;
            }
        }
        Vec::new()
    }

    /// What `price` was reduced from, if just one higher amount beside it is marked so.
    pub(super) fn former_price(&self, price: f64) -> Option<f64> {
        let neighbours = self
            .showing(price)
            .into_iter()
            .flat_map(|tag| self.beside(tag));
        // Pass over one that stands closer to another price than to this one: it is that price's.
        let is_of_this_price = |former: &Tag| {
            let closest = self.beside(former);
            let is_price_or_saving = |other: &&Tag| {
                [price, former.amount - price]
                    .map(in_cents)
                    .contains(&in_cents(other.amount))
            };
            closest.iter().any(is_price_or_saving) || closest.iter().all(|other| other.is_former)
        };
        let mut former =
            neighbours.filter(|tag| tag.is_former && tag.amount > price && is_of_this_price(tag));
        let first = former.next()?.amount;
        former.all(|other| other.amount == first).then_some(first)
    }

    /// Whether the page shows `price` only as a former one.
    pub(super) fn strike_out(&self, price: f64) -> bool {
        let is_struck = |tag: &Tag| tag.is_former && in_cents(tag.amount) == in_cents(price);
        self.tags.iter().any(is_struck) && self.showing(price).is_empty()
    }

    /// Whether the prices nearest to the headline say that `list_price` is not what is asked.
    pub(super) fn ask_other_than(&self, list_price: f64) -> bool {
        let tree = self.view.tree;
        let is_same = |tag: &Tag| in_cents(tag.amount) == in_cents(list_price);
        let is_asked = |tag: &&Tag| {
            let lead = self.lead(tag);
            let is_only_listed = is_same(tag) && has_word(&lead, WORDS_FOR_LIST);
            let is_no_price =
                has_word(&lead, WORDS_FOR_OTHER_AMOUNTS) || has_word(&lead, WORDS_FOR_ADVICE);
            !tag.is_former && !is_only_listed && !is_no_price
        };
        let is_reduced =
            |tag: &&Tag| tag.amount < list_price && has_word(&self.lead(tag), WORDS_FOR_REDUCED);
        let Some(headline) = self.headline else {
            return false;
        };
        for block in tree.ancestors(headline) {
            let is_inside = |tag: &&Tag| tree.span(block).contains(&tag.node);
            let inside: Vec<&Tag> = self.tags.iter().filter(is_inside).collect();
            let asked: Vec<&Tag> = inside.iter().copied().filter(is_asked).collect();
            if !asked.is_empty() {
                return !asked.iter().any(|tag| is_same(tag)) || asked.iter().any(is_reduced);
            }
            // Look no further than the product's own block: amounts beyond it are of other things.
            if inside.iter().any(|tag| is_same(tag)) {
                break;
            }
        }
        false
    }

    /// The words before a tag's amount on its line, back to any other figure. In lower case.
    fn lead(&self, tag: &Tag) -> String {
        let tree = self.view.tree;
        let parent = tree[tag.node].parent;
        let mut before = String::new();
        if !tree[tag.node].is_block && self.view.lengths[parent] <= MAX_PRICE_BLOCK_BYTES {
            before = self.view.lines(parent + 1..tag.node).to_lowercase();
        }
        let outside = before.rsplit(|c: char| c.is_numeric() || c == '\n').next();
        let inside = tag.text.split(char::is_numeric).next();
        format!(
            "{} {}",
            outside.unwrap_or_default(),
            inside.unwrap_or_default()
        )
    }

    /// Whether the page shows `price` as the only one, and not as the lowest of several.
    pub(super) fn is_only_price(&self, price: f64) -> bool {
        let is_plain = |tag: &&Tag| {
            let line = self.view.tree.ancestors(tag.node).take(1).chain([tag.node]);
            let mut short = line.filter(|&node| self.view.lengths[node] <= MAX_TAG_BYTES);
            let has_lead = short.any(|node| {
                let text = self.view.lines(self.view.tree.span(node)).to_lowercase();
                has_word(&text, WORDS_FOR_LOWEST)
            });
            let is_range = tag.text.contains(['–', '—', '-']) || has_word(&tag.text, "bis to");
            !has_lead && !is_range && self.beside(tag).iter().all(|other| other.is_former)
        };
        let tags = self.showing(price);
        !tags.is_empty() && tags.iter().all(is_plain)
    }
}

/// Shops hide a price from screen readers, and spell it out for them elsewhere.
fn is_only_for_eyes(view: &View<'_>, node: usize) -> bool {
    let tree = view.tree;
    let blocks = std::iter::once(node).chain(tree.ancestors(node));
    let unseen = blocks
        .take(MAX_WRAPPERS + 2)
        .take_while(|&block| !view.is_seen(block));
    let outermost = unseen.last().unwrap_or(node);
    let is_unstyled = |name: &str| tree[outermost].attr(name).is_none();
    tree[outermost].attr_has("aria-hidden", "true")
        && view.is_seen(tree[outermost].parent)
        && tree.span(outermost).len() <= MAX_TAG_NODES
        && ["hidden", "style"].into_iter().all(is_unstyled)
        && (tree[outermost].is_struck() || is_unstyled("class"))
}

/// The smallest element around a text with figures that also has a currency.
fn tag_around(view: &View<'_>, text: usize, page: &PageInfo<'_>) -> Option<Tag> {
    let tree = view.tree;
    let is_marked = |node: usize| !tree[node].is_text() && is_former_price(&view.element(node));
    let wrappers = || {
        let is_short = |node: &usize| {
            view.lengths[*node] <= MAX_TAG_BYTES && tree.span(*node).len() <= MAX_TAG_NODES
        };
        tree.ancestors(text).take(MAX_WRAPPERS).take_while(is_short)
    };
    let (node, shown) = wrappers().find_map(|node| {
        let is_other_price = |inner: usize| !tree.span(inner).contains(&text) && is_marked(inner);
        let shown = if view.is_seen(text) {
            view.lines_without(tree.span(node), is_other_price)
        } else {
            tree.text(node, is_other_price)
        };
        names_money(&shown).then_some((node, shown))
    })?;
    let amount = amount_in(&shown, page)?;
    let shown = shown.to_lowercase();
    let is_advice = |node: usize| {
        let mut words = tree[node]
            .classes()
            .flat_map(|class| class.split(['-', '_']));
        words.any(|word| is_among(word, WORDS_FOR_ADVICE))
    };
    let is_named_so = wrappers().any(is_marked) || has_word(&shown, WORDS_FOR_FORMER);
    let is_former = wrappers().any(|node| tree[node].is_struck())
        || (is_named_so && !wrappers().any(is_advice) && !has_word(&shown, WORDS_FOR_ADVICE));
    Some(Tag {
        node,
        amount,
        is_former,
        text: shown,
    })
}
