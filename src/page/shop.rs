//! What one page shows of a shop: a way to buy, and the way to the cart.

use dom_query::{Document, NodeRef};
use serde::{Deserialize, Serialize};
use url::Url;

use super::items::markup::is_buy_control;
use super::links::web_address;
use super::tree::{Node, Tree};
use crate::address::{self, Acts, SitePath};

#[rustfmt::skip]
const CARTS: [&str; 16] = [
    "cart", "warenkorb", "carrito", "carrello", "carrinho", "winkelwagen", "winkelmand",
    "winkelmandje", "koszyk", "varukorg", "handlekurv", "ostoskori", "kosik", "košík", "korzina",
    "корзина",
];
/// Shops sell things of these names too, so a link to one counts for less.
const CARTS_OR_GOODS: [&str; 7] = [
    "basket", "bag", "trolley", "panier", "cesta", "kurv", "sepet",
];
/// What may stand around the word, as in "View your cart" and "Basket: 2 items".
#[rustfmt::skip]
const FILLERS: [&str; 15] = [
    "view", "show", "open", "go", "to", "my", "your", "shopping", "item", "items", "empty", "mon",
    "mein", "mi", "zum",
];
const CHECKOUTS: [&str; 5] = ["checkout", "kasse", "afrekenen", "kassa", "commande"];
const COUPONS: [&str; 6] = [
    "coupon",
    "voucher",
    "gutschein",
    "promo code",
    "promocode",
    "discount code",
];
const PAGE_ENDINGS: [&str; 6] = ["php", "html", "htm", "asp", "aspx", "jsp"];
/// A caption is a few words, perhaps with an icon and a count.
const MOST_CAPTION_NODES: usize = 16;
const LONGEST_CAPTION: usize = 40;
const PERHAPS: u8 = 1;
const SURELY: u8 = 2;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ShopSigns {
    /// Something on it puts a thing in the cart.
    pub(crate) sells: bool,
    /// `None` if only a script opens the cart.
    pub(crate) cart: Option<Url>,
    pub(crate) checkout: Option<Url>,
    /// Its markup or scripts speak of coupons. The crawl's cart is empty, so it seldom has a field.
    pub(crate) mentions_coupons: bool,
}

/// `None` for a page that has no way to a cart.
pub(super) fn signs(
    document: &Document,
    tree: &Tree<'_>,
    url: &Url,
    base: &Url,
) -> Option<ShopSigns> {
    // Count the cart's own page too, which may have no link to itself.
    let is_cart = || cart_weight(address_words(url.as_str())) == SURELY;
    let cart = way_to_cart(tree, base)
        .or_else(|| cart_of_form(tree, base).map(Some))
        .or_else(|| is_cart().then(|| Some(url.clone())))?;
    Some(ShopSigns {
        sells: controls(tree).any(|control| buys(document, tree, control)),
        cart,
        checkout: controls(tree).find_map(|control| checkout(&tree[control], base)),
        mentions_coupons: tree.nodes().any(mentions_coupons),
    })
}

fn controls(tree: &Tree<'_>) -> impl Iterator<Item = usize> {
    (0..tree.len()).filter(|&node| matches!(tree[node].tag(), "a" | "button" | "input"))
}

/// The likeliest control that opens the cart, with its address if it has one.
fn way_to_cart(tree: &Tree<'_>, base: &Url) -> Option<Option<Url>> {
    let mut best: Option<(u8, Option<Url>)> = None;
    for control in controls(tree) {
        let href = tree[control].attr("href").unwrap_or_default();
        let evidence = cart_weight(address_words(href)) + caption_weight(tree, control);
        if evidence == 0 {
            continue;
        }
        let cart = page_address(base, href);
        if cart.as_ref().is_some_and(acts) {
            continue;
        }
        // Prefer any link to a button, since only a link tells where the cart is.
        let rank = |(evidence, cart): &(u8, Option<Url>)| (cart.is_some(), *evidence);
        let found = (evidence, cart);
        if best.as_ref().is_none_or(|best| rank(&found) > rank(best)) {
            best = Some(found);
        }
    }
    best.map(|(_, cart)| cart)
}

/// Where a form posts to, if that is the cart: some shops link to theirs only once it has lines.
fn cart_of_form(tree: &Tree<'_>, base: &Url) -> Option<Url> {
    let forms = tree.nodes().filter(|node| node.tag() == "form");
    forms
        .filter_map(|form| form.attr("action"))
        .filter(|action| cart_weight(address_words(action)) > 0)
        .filter_map(|action| page_address(base, action))
        .find(|url| !acts(url))
}

fn page_address(base: &Url, href: &str) -> Option<Url> {
    if href.is_empty() || href.starts_with('#') {
        return None;
    }
    web_address(base, href)
}

fn acts(url: &Url) -> bool {
    SitePath::of(url).is_none_or(|path| address::acts(&path) != Acts::No)
}

/// The parts of an address that may name its page: the last of its path, and the last of each value
/// in its query, as in `/index.php?route=checkout/cart`.
fn address_words(href: &str) -> impl Iterator<Item = &str> {
    href.split(['?', '&']).filter_map(|part| {
        let mut words = part.rsplit(['/', '=', '.']);
        words.find(|word| !word.is_empty() && !PAGE_ENDINGS.contains(word))
    })
}

fn is_in(list: &[&str], word: &str) -> bool {
    if word.is_ascii() {
        return list.iter().any(|known| known.eq_ignore_ascii_case(word));
    }
    let letters = || word.chars().flat_map(char::to_lowercase);
    list.iter().any(|known| known.chars().eq(letters()))
}

/// How surely one of `names` is that of the cart, from 0 to [`SURELY`].
fn cart_weight<'a>(names: impl Iterator<Item = &'a str>) -> u8 {
    let weight = |name: &str| {
        let mut words = name
            .split(|c: char| !c.is_alphabetic())
            .map(|word| word.strip_prefix("shopping").unwrap_or(word))
            .filter(|word| !word.is_empty() && !is_in(&FILLERS, word));
        match (words.next(), words.next()) {
            (Some(word), None) if is_in(&CARTS, word) => SURELY,
            (Some(word), None) if is_in(&CARTS_OR_GOODS, word) => PERHAPS,
            _ => 0,
        }
    };
    let short = names.filter(|name| name.len() <= LONGEST_CAPTION);
    short.map(weight).max().unwrap_or(0)
}

fn caption_weight(tree: &Tree<'_>, control: usize) -> u8 {
    let node = &tree[control];
    let labels = ["aria-label", "title"]
        .into_iter()
        .filter_map(|name| node.attr(name));
    let texts = tree
        .span(control)
        .take(MOST_CAPTION_NODES)
        .map(|inner| tree[inner].text().trim());
    cart_weight(labels.chain(texts))
}

fn buys(document: &Document, tree: &Tree<'_>, control: usize) -> bool {
    let node = &tree[control];
    if node.is_link() {
        return tree.span(control).len() <= MOST_CAPTION_NODES
            && address::is_basket_caption(&tree.text(control, |_| false));
    }
    is_buy_control(&NodeRef::new(node.source, &document.tree))
}

fn checkout(node: &Node<'_>, base: &Url) -> Option<Url> {
    let href = node.attr("href")?;
    if !address_words(href).any(|word| is_in(&CHECKOUTS, word)) {
        return None;
    }
    page_address(base, href).filter(|url| !acts(url))
}

fn mentions_coupons(node: &Node<'_>) -> bool {
    let mentions = |text: &str| {
        let text = text.to_ascii_lowercase();
        COUPONS.iter().any(|word| text.contains(word))
    };
    if node.tag() == "input" {
        return node.attributes().any(|(_, value)| mentions(value));
    }
    mentions(node.text())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;
    use crate::page::Page;

    fn signs_of(body: &str) -> Option<ShopSigns> {
        let url = Url::parse("https://shop.example/mugs/blue").unwrap();
        let page = Page::parse(body.as_bytes(), None, &url, &Config::default());
        page.unwrap().shop
    }

    fn cart_of(body: &str) -> Option<String> {
        let cart = signs_of(body)?.cart?;
        Some(SitePath::of(&cart)?.to_string())
    }

    #[test]
    fn the_cart_is_found_by_its_address_or_its_caption() {
        for (href, caption) in [
            ("/cart/", "$0.00"),
            ("/de/Warenkorb", ""),
            ("/shopping_cart.php", ""),
            ("/index.php?route=checkout/cart&language=en", ""),
            ("/?page=basket", ""),
            ("/s?v=3", "View your cart (2 items)"),
        ] {
            let body = format!("<a href='/about'>About</a><a href='{href}'>{caption}</a>");
            assert_eq!(cart_of(&body).as_deref(), Some(href));
        }
    }

    #[test]
    fn a_form_tells_of_a_cart_that_nothing_links_to() {
        let body = "<form action='/fr/panier'><input type=image alt='Ajouter au panier'></form>";
        assert_eq!(cart_of(body).as_deref(), Some("/fr/panier"));
        assert!(signs_of(body).unwrap().sells);
    }

    #[test]
    fn goods_and_actions_are_not_the_cart() {
        for body in [
            "<a href='/golf-cart'>Golf cart</a>",
            "<a href='/cart/add?id=3'>Add to cart</a>",
            "<a href='/cart?remove_item=3'>Remove</a>",
            "<a href='/cartography'>Cartography</a>",
        ] {
            assert_eq!(signs_of(body), None, "{body}");
        }
        let both = "<a href='/bag'>Bag</a><a href='/cart'>Cart</a>";
        assert_eq!(cart_of(both).as_deref(), Some("/cart"));
    }

    #[test]
    fn a_page_sells_by_a_button_or_a_link() {
        let sells = |more: &str| {
            signs_of(&format!("<button>Cart</button>{more}"))
                .unwrap()
                .sells
        };
        assert!(sells("<button>Add to basket</button>"));
        assert!(sells("<a href='/?add=3'>Add to cart</a>"));
        assert!(!sells("<a href='/?add=3'>Add to wishlist</a>"));
    }
}
