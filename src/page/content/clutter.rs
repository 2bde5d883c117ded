//! What an element's tag, role and names say about whether it is part of the page's content.

use crate::page::tree::Node;

/// Ordered by how much content it takes to overrule the verdict.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Clutter {
    No,
    /// The site's header or footer, unless it is inside the content.
    Frame,
    /// A table of contents, if it is mostly links.
    Contents,
    /// Beside the content, unless it states facts about it.
    Aside,
    /// Readers' comments, which on a forum are the content.
    Comments,
    /// On a forum, what surrounds each post: its author's record and its buttons.
    Poster,
    /// By a name that sites also give to wrappers of their content.
    Likely,
    /// A dialog by its name, however long, where the page has something else to show.
    Overlay,
    /// However long it is.
    Certain,
}

pub(super) fn classify(node: &Node<'_>) -> Clutter {
    let by_tag = match node.tag() {
        "" | "html" | "body" | "main" => return Clutter::No,
        "nav" | "search" => Clutter::Likely,
        "dialog" => Clutter::Certain,
        "aside" if node.classes().any(|class| class.starts_with("footnote")) => return Clutter::No,
        "aside" => Clutter::Aside,
        "header" | "footer" => Clutter::Frame,
        _ => Clutter::No,
    };
    // The ids of headings, sections and terms are made from their text, so they tell nothing of their job.
    let id_is_text = node.heading_level().is_some()
        || matches!(node.tag(), "dt" | "a" | "span" | "p" | "dl" | "table")
        || (node.tag() == "section" && node.attr("class").is_none())
        || node.attr_has("class", "section");
    let by_attribute = node.attributes().map(|(name, value)| match name {
        "role" => by_role(value),
        "aria-modal" if value == "true" => Clutter::Certain,
        "class" => value
            .split_ascii_whitespace()
            .map(by_name)
            .max()
            .unwrap_or(Clutter::No),
        "id" if !id_is_text => by_name(value),
        "data-testid" => by_name(value),
        _ => Clutter::No,
    });
    let by_custom_tag = if node.tag().contains('-') {
        by_name(node.tag())
    } else {
        Clutter::No
    };
    by_attribute.fold(by_tag.max(by_custom_tag), Clutter::max)
}

fn by_role(role: &str) -> Clutter {
    match role {
        "dialog" | "alertdialog" | "tooltip" => Clutter::Certain,
        "navigation" | "search" | "menu" | "menubar" | "toolbar" | "listbox" | "banner"
        | "contentinfo" => Clutter::Likely,
        "complementary" => Clutter::Aside,
        _ => Clutter::No,
    }
}

/// Judges one class or id by its words and pairs of words: `siteFooter`, `site-footer__links`.
fn by_name(name: &str) -> Clutter {
    // Utility classes with variants or values, and the tags of a post, describe no part of the page.
    let is_label = ["tag-", "category-", "_cat-", "_type-"]
        .iter()
        .any(|label| name.contains(label));
    if is_label || name.contains([':', '[']) || name.starts_with("is-") {
        return Clutter::No;
    }
    let mut buffer = [0; 96];
    let (mut length, mut word_start, mut pair_start) = (0, 0, 0);
    let mut verdict = Clutter::No;
    let mut previous = b' ';
    for byte in name.bytes().take(buffer.len()).chain([b' ']) {
        let ends_word = !byte.is_ascii_alphabetic()
            || (byte.is_ascii_uppercase() && previous.is_ascii_lowercase());
        if ends_word && length > word_start {
            if matches!(
                &buffer[word_start..length],
                b"with" | b"has" | b"no" | b"without"
            ) {
                return verdict;
            }
            verdict = verdict
                .max(by_word(&buffer[word_start..length]))
                .max(by_word(&buffer[pair_start..length]));
            (pair_start, word_start) = (word_start, length);
        }
        if byte.is_ascii_alphabetic() {
            buffer[length] = byte.to_ascii_lowercase();
            length += 1;
        }
        previous = byte;
    }
    match &buffer[..length] {
        b"header" | b"pageheader" | b"masthead" => verdict.max(Clutter::Frame),
        _ => verdict,
    }
}

#[rustfmt::skip]
fn by_word(word: &[u8]) -> Clutter {
    match word {
        b"cookiebanner" | b"cookiebar" | b"cookienotice" | b"cookieconsent" | b"cookielaw" | b"cookiedialog"
        | b"cookiepopup" | b"cookiebot" | b"onetrust" | b"cky" | b"cmplz" | b"didomi" | b"consentbanner"
        | b"breadcrumb" | b"breadcrumbs" | b"navheader" | b"navfooter" | b"skiplink" | b"skipto" | b"editsection" => Clutter::Certain,

        b"nav" | b"navbar" | b"navigation" | b"subnav" | b"topnav" | b"sidenav" | b"megamenu" | b"submenu"
        | b"mainmenu" | b"mobilemenu" | b"topbar" | b"toolbar" | b"siteheader" | b"sitefooter" | b"globalheader"
        | b"announcementbar" | b"dropdownmenu" | b"offcanvas" | b"drawer" | b"minicart"
        | b"popover" | b"lightbox"
        | b"share" | b"sharing" | b"sharedaddy" | b"social" | b"socials" | b"newsletter" | b"subscribe" | b"signup" | b"login"
        | b"ad" | b"ads" | b"advert" | b"advertisement" | b"adsbygoogle"
        | b"related" | b"relatedposts" | b"similar" | b"recommended" | b"recommendations" | b"upsell" | b"upsells"
        | b"crosssell" | b"recentlyviewed" | b"recentposts" | b"popularposts" | b"readnext" | b"trending"
        | b"authorbio" | b"authorbox" | b"aboutauthor" | b"signature" | b"respond" | b"commentform" | b"disqus"
        | b"tableofcontents" | b"ofcontents" | b"backtotop" | b"noprint" | b"feedback"
        | b"quickview" | b"wishlist" | b"popper" | b"tooltip" | b"swatches"
        | b"filters" | b"filter" | b"facet" | b"facets" | b"sortby" | b"pagination" | b"pager" => Clutter::Likely,

        b"modal" | b"popup" | b"cookie" | b"cookies" | b"consent" | b"gdpr" => Clutter::Overlay,
b"comments" | b"comment" | b"commentlist" | b"reviews" | b"reviewlist" | b"yotpo" | b"jdgm" => Clutter::Comments,
        b"userextras" | b"userstats" | b"authorstats" | b"userinfo" | b"postprofile" | b"authorpane" | b"usertitle"
        | b"userbanner" | b"reactions" | b"actionbar" | b"actions" | b"controls" | b"badges" | b"flair"
        | b"postmenu" | b"avatar" => Clutter::Poster,
        b"toc"  => Clutter::Contents,
        b"sidebar" | b"sphinxsidebar" | b"aside" | b"rail" | b"menu" => Clutter::Aside,
        
 b"footer" => Clutter::Frame,
        _ => Clutter::No,
    }
}
