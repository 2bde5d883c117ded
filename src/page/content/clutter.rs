//! Marking the elements whose tag, role or names say that they are not content.
//!
//! An element's mark is the strongest that any of these gives it:
//!
//! | Source | Example | Rule |
//! |---|---|---|
//! | Its tag | `<nav>`, `<cookie-banner>` | [`by_tag`] |
//! | Its role | `role="dialog"`, `aria-modal="true"` | [`by_role`] |
//! | A class, its id or its `data-testid` | `class="site-footer"` | [`by_name`], [`by_word`] |
//!
//! The exceptions are [`is_code`], [`is_never_clutter`], [`id_is_made_from_text`] and
//! [`is_in_sentence`]. A mark omits nothing by itself: [`super::overlays`] and [`super::declutter`]
//! weigh it against what the element holds.

use super::Content;
use super::names::{starts_modifier, words};
use crate::page::tree::{Node, ROOT};

/// The marks, from the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Clutter {
    No,
    /// The site's, unless it is inside the content.
    HeaderOrFooter,
    /// Omitted if it is mostly links.
    TableOfContents,
    /// Beside the content. Kept if it is a note or states facts.
    Aside,
    /// Readers' comments and reviews, which on a forum are the content.
    Comments,
    /// On a forum, what surrounds each post: its author's record and its buttons.
    AroundPost,
    /// What filters, sorts or pages a listing. Kept if the listing is in it.
    Controls,
    /// Kept if it is most of the page, since sites also give such names to wrappers.
    Likely,
    /// Navigation. Kept only if it has most of the prose: a menu may well be most of the page.
    Menu,
    /// A dialog by its name. Omitted however long, where the page has something else to show.
    Overlay,
    /// Omitted however long, unless it wraps the page.
    Certain,
}

pub(super) fn by_node(content: &Content<'_>) -> Vec<Clutter> {
    let tree = content.tree;
    let mut clutter = vec![Clutter::No; tree.len()];
    let skip = |node: usize| content.omitted[node] || is_code(&tree[node]);
    for node in tree.walk(tree.span(ROOT), skip) {
        if is_never_clutter(&tree[node]) {
            continue;
        }
        let mark = by_tag(tree[node].tag()).max(by_attributes(&tree[node]));
        if mark == Clutter::Certain || !is_in_sentence(content, node) {
            clutter[node] = mark;
        }
    }
    clutter
}

/// Mark nothing in code: highlighters use classes such as `comment`.
fn is_code(node: &Node<'_>) -> bool {
    node.is_code_block() || node.tag() == "code"
}

/// Never mark the elements that hold the page, whose classes describe its layout and state. Nor a
/// footnote, which is part of the text though it is written as an `<aside>`.
fn is_never_clutter(node: &Node<'_>) -> bool {
    match node.tag() {
        "html" | "body" | "main" => true,
        "aside" => node.classes().any(|class| class.starts_with("footnote")),
        _ => node.is_text(),
    }
}

/// Mark an inline element in a paragraph of prose, or a link in a line of text, only if it is
/// certain clutter: omitting a `<span class="tooltip">` would take words out of a sentence.
fn is_in_sentence(content: &Content<'_>, index: usize) -> bool {
    let node = &content.tree[index];
    let own = &content.measures[index];
    let around = &content.measures[node.parent];
    match content.tree[node.parent].tag() {
        "p" => !node.is_block && around.prose > own.text,
        "li" => node.is_link() && around.blocks == 1 && around.unlinked() > 0,
        _ => false,
    }
}

fn by_tag(tag: &str) -> Clutter {
    match tag {
        "dialog" => Clutter::Certain,
        "nav" | "search" => Clutter::Menu,
        "aside" => Clutter::Aside,
        "header" | "footer" => Clutter::HeaderOrFooter,
        custom if custom.contains('-') => by_name(custom),
        _ => Clutter::No,
    }
}

fn by_attributes(node: &Node<'_>) -> Clutter {
    let marks = node.attributes().map(|(name, value)| match name {
        "role" => by_role(value),
        "aria-modal" if value == "true" => Clutter::Certain,
        "class" => by_classes(value),
        "id" if !id_is_made_from_text(node) => by_name(value),
        "data-testid" => by_name(value),
        _ => Clutter::No,
    });
    marks.max().unwrap_or(Clutter::No)
}

fn by_role(role: &str) -> Clutter {
    match role {
        "dialog" | "alertdialog" | "tooltip" => Clutter::Certain,
        "navigation" | "search" | "menu" | "menubar" | "toolbar" | "listbox" | "banner"
        | "contentinfo" => Clutter::Menu,
        "complementary" => Clutter::Aside,
        _ => Clutter::No,
    }
}

fn by_classes(classes: &str) -> Clutter {
    let marks = classes.split_ascii_whitespace().map(by_name);
    marks.max().unwrap_or(Clutter::No)
}

/// Ignore the ids of headings, sections, terms and link targets: generators make them from the
/// text, so `id="cookies"` is a chapter about cookies.
fn id_is_made_from_text(node: &Node<'_>) -> bool {
    node.heading_level().is_some()
        || matches!(node.tag(), "dt" | "a" | "span" | "p" | "dl" | "table")
        || (node.tag() == "section" && node.attr("class").is_none())
        || node.attr_has("class", "section")
}

/// Only this much of a name is read, so that it fits on the stack: every class of every element
/// comes through here.
const MAX_NAME_BYTES: usize = 96;

/// Marks one name by each of its [`words`], each pair of neighbouring words, and all of them joined.
/// For `siteFooter__links` those are `site`, `footer`, `links`, `sitefooter`, `footerlinks` and
/// `sitefooterlinks`.
fn by_name(name: &str) -> Clutter {
    let name = &name[..name.floor_char_boundary(MAX_NAME_BYTES)];
    let mut joined = [0; MAX_NAME_BYTES];
    let mut previous_start = 0;
    let mut end = 0;
    let mut mark = Clutter::No;
    for written in words(name) {
        let start = end;
        end += written.len();
        joined[start..end].copy_from_slice(written);
        joined[start..end].make_ascii_lowercase();

        let word = &joined[start..end];
        if starts_modifier(word) {
            return mark;
        }
        let pair = &joined[previous_start..end];
        mark = mark.max(by_word(word)).max(by_word(pair));
        previous_start = start;
    }
    mark.max(by_whole_name(&joined[..end]))
}

/// Count these only as the whole name: `header` is the site's, but `card-header` is content.
fn by_whole_name(joined: &[u8]) -> Clutter {
    match joined {
        b"header" | b"pageheader" | b"masthead" => Clutter::HeaderOrFooter,
        _ => Clutter::No,
    }
}

/// Each entry is one word, or two joined, in lower case: `sitefooter` matches `site-footer`.
fn by_word(word: &[u8]) -> Clutter {
    match word {
        // Cookie banners, and the products that make them.
        b"cookiebanner" | b"cookiebar" | b"cookienotice" | b"cookieconsent" | b"cookielaw"
        | b"cookiedialog" | b"cookiepopup" | b"consentbanner" | b"cookiebot" | b"onetrust"
        | b"cky" | b"cmplz" | b"didomi" => Clutter::Certain,
        // Links for getting about, under names that no site gives to a wrapper.
        b"breadcrumb" | b"breadcrumbs" | b"navheader" | b"navfooter" | b"skiplink" | b"skipto"
        | b"editsection" => Clutter::Certain,

        b"modal" | b"popup" | b"cookie" | b"cookies" | b"consent" | b"gdpr" => Clutter::Overlay,

        // Navigation.
        b"nav" | b"navbar" | b"navigation" | b"subnav" | b"topnav" | b"sidenav" | b"megamenu"
        | b"submenu" | b"mainmenu" | b"mobilemenu" | b"dropdownmenu" | b"tableofcontents"
        | b"ofcontents" | b"backtotop" => Clutter::Menu,
        // The bars around every page, and what the site itself would not print.
        b"topbar" | b"toolbar" | b"siteheader" | b"sitefooter" | b"globalheader"
        | b"announcementbar" | b"noprint" => Clutter::Menu,
        // What opens over the page.
        b"offcanvas" | b"drawer" | b"minicart" | b"popover" | b"lightbox" | b"quickview"
        | b"popper" | b"tooltip" => Clutter::Likely,
        // Invitations to act.
        b"share" | b"sharing" | b"sharedaddy" | b"social" | b"socials" | b"newsletter"
        | b"subscribe" | b"signup" | b"login" | b"feedback" | b"wishlist" | b"respond"
        | b"commentform" | b"disqus" => Clutter::Likely,
        // Advertisements.
        b"ad" | b"ads" | b"advert" | b"advertisement" | b"adsbygoogle" | b"outbrain"
        | b"taboola" => Clutter::Likely,
        // Suggestions.
        b"related" | b"relatedposts" | b"similar" | b"recommended" | b"recommendations"
        | b"upsell" | b"upsells" | b"crosssell" | b"recentlyviewed" | b"recentposts"
        | b"popularposts" | b"readnext" | b"trending" => Clutter::Likely,
        // About the author.
        b"authorbio" | b"authorbox" | b"aboutauthor" | b"signature" => Clutter::Likely,
        // The controls of a listing.
        b"filters" | b"filter" | b"facet" | b"facets" | b"sortby" | b"pagination" | b"pager"
        | b"filtering" => Clutter::Controls,
        // A product's swatches, and the bar that repeats its name and price as the page scrolls.
        b"swatches" | b"stickybar" | b"stickyproduct" | b"stickyadd" => Clutter::Likely,

        b"userextras" | b"userstats" | b"authorstats" | b"userinfo" | b"postprofile"
        | b"authorpane" | b"usertitle" | b"userbanner" | b"reactions" | b"actionbar"
        | b"actions" | b"controls" | b"badges" | b"flair" | b"postmenu" | b"avatar" => {
            Clutter::AroundPost
        }

        b"comments" | b"comment" | b"commentlist" | b"reviews" | b"reviewlist" | b"yotpo"
        | b"jdgm" => Clutter::Comments,

        b"sidebar" | b"sphinxsidebar" | b"aside" | b"rail" | b"menu" => Clutter::Aside,

        b"toc" => Clutter::TableOfContents,

        b"footer" => Clutter::HeaderOrFooter,

        _ => Clutter::No,
    }
}

#[cfg(test)]
mod tests {
    use super::{Clutter, by_name};

    #[test]
    fn a_name_is_marked_by_its_words() {
        for (name, mark) in [
            ("footer", Clutter::HeaderOrFooter),
            ("siteFooter__links", Clutter::Menu),
            ("ad-300x250", Clutter::Likely),
            ("_5c13ad42", Clutter::No),
            ("COOKIE-BANNER", Clutter::Certain),
            ("download", Clutter::No),
            ("page-header", Clutter::HeaderOrFooter),
            ("card-header", Clutter::No),
            ("layout-with-sidebar", Clutter::No),
            ("sidebar-with-ads", Clutter::Aside),
            ("tag-social", Clutter::No),
            ("is-menu-open", Clutter::No),
        ] {
            assert_eq!(by_name(name), mark, "{name}");
        }
    }
}
