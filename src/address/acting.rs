//! Addresses that change something when they are requested, though GET should not.
//!
//! A word counts only where it stands alone, as a whole segment, parameter or value. So
//! `/post/1/delete` acts, and `/blog/how-to-delete-an-account` does not.

use std::ops::RangeInclusive;

use percent_encoding::percent_decode_str;

use super::SitePath;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Acts {
    No,
    /// It has a verb, but a page may be named so too.
    Likely,
    Surely,
}

// All words are in lower case, without `-`, `_` or spaces.

/// These need no object, since they act on the visitor.
#[rustfmt::skip]
const ACTIONS_ON_THE_VISITOR: [&str; 15] = [
    "logout", "logoff", "signout", "signoff", "unsubscribe", "abmelden", "ausloggen",
    "deconnexion", "déconnexion", "cerrarsesion", "uitloggen", "emptycart", "clearcart",
    "emptybasket", "markallread",
];
#[rustfmt::skip]
const VERBS: [&str; 47] = [
    "delete", "del", "destroy", "remove", "trash", "purge", "erase", "revoke", "deactivate",
    "disable", "enable", "activate", "approve", "unapprove", "reject", "accept", "decline", "cancel",
    "confirm", "publish", "unpublish", "restore", "revert", "reopen", "toggle", "ban", "unban",
    "unlock", "upvote", "downvote", "unlike", "unfollow", "unstar", "unwatch", "markread",
    "markasread", "buynow", "removeitem", "undoitem", "loeschen", "löschen", "entfernen",
    "supprimer", "eliminar", "borrar", "excluir", "verwijderen",
];
/// These count anywhere in a path, since their object may be a path: `/delete/notes/old/a.md`.
const VERBS_THAT_DESTROY: [&str; 5] = ["delete", "destroy", "remove", "purge", "erase"];
/// The letters of a noun that is joined to such a verb. `deleted` has fewer, and a title more.
const NOUN_LETTERS: RangeInclusive<usize> = 4..=10;
/// These are nouns and topics too, so they count only after their object's number, as in
/// `/post/1/like`, or as the value of a command.
#[rustfmt::skip]
const VERBS_AFTER_AN_OBJECT: [&str; 20] = [
    "add", "archive", "block", "bookmark", "buy", "clear", "close", "favorite", "favourite", "flag",
    "follow", "hide", "like", "lock", "pin", "reset", "star", "subscribe", "vote", "watch",
];
/// As a command's value, these show a page as often as they act.
const ALSO_VIEWS: [&str; 4] = ["archive", "block", "pin", "watch"];
const BASKETS: [&str; 7] = [
    "cart",
    "basket",
    "bag",
    "wishlist",
    "compare",
    "favorites",
    "favourites",
];
const BASKET_VERBS: [&str; 8] = [
    "add",
    "addto",
    "remove",
    "removefrom",
    "update",
    "change",
    "clear",
    "empty",
];
/// Parameters whose value is a command.
#[rustfmt::skip]
const COMMANDS: [&str; 14] = [
    "action", "act", "a", "do", "op", "cmd", "command", "task", "mode", "method", "route", "func",
    "controller", "wcajax",
];
/// Only a request that changes something needs a guard against forgery.
const GUARD_ENDINGS: [&str; 6] = [
    "nonce",
    "csrf",
    "csrftoken",
    "authenticitytoken",
    "sesskey",
    "formkey",
];
/// Below these, a verb is the name of a page about it.
#[rustfmt::skip]
const TOPIC_FOLDERS: [&str; 16] = [
    "doc", "docs", "documentation", "reference", "apireference", "manual", "man", "guide", "guides",
    "help", "faq", "commands", "glossary", "dictionary", "howto", "kb",
];
/// Here only the next segment is such a name: `/tags/delete` is a page, and `/tags/a/delete` acts.
const TOPIC_LISTS: [&str; 3] = ["tag", "tags", "category"];
/// These open a form, which the page that links to it says all about.
const EDITORS: [&str; 2] = ["add", "edit"];
/// With fewer segments, as in `/cli/add`, such a word more likely names a page.
const FEWEST_SEGMENTS_OF_EDITOR: usize = 3;
const SCRIPT_ENDINGS: [&str; 6] = [".php", ".asp", ".aspx", ".jsp", ".cgi", ".do"];
#[rustfmt::skip]
const SIGN_IN: [&str; 14] = [
    "login", "logon", "signin", "wplogin", "auth", "authenticate", "authorize", "sso", "saml",
    "anmelden", "connexion", "iniciarsesion", "inloggen", "accedi",
];
const SIGN_IN_HOSTS: [&str; 5] = ["account", "accounts", "id", "idp", "oauth"];
/// Those of OAuth and SAML.
const SIGN_IN_PARAMETERS: [&str; 3] = ["redirecturi", "responsetype", "samlrequest"];

pub(crate) fn acts(path: &SitePath) -> Acts {
    let segments = segments(path);
    let query = path.query().unwrap_or_default();
    let mut names_an_object = false;
    for (name, value) in url::form_urlencoded::parse(query.as_bytes()) {
        if parameter_acts(&word(&name), &value) {
            return Acts::Surely;
        }
        names_an_object |= word(&name).ends_with("id") && !value.is_empty();
    }
    segments_act(&segments, names_an_object)
}

/// Whether a link with this text is a button that acts, such as "Delete" or "Add to cart".
pub(crate) fn is_action_caption(text: &str) -> bool {
    is_action(&word(text))
}

/// Whether a link with this text puts a thing in a shop's cart.
pub(crate) fn is_basket_caption(text: &str) -> bool {
    let basket = word(text);
    matches!(
        basket.strip_prefix("addto"),
        Some("cart" | "basket" | "bag")
    )
}

/// Whether the address opens a form for changing something. That is harmless, but no page to index.
pub(crate) fn opens_editor(path: &SitePath) -> bool {
    let segments = segments(path);
    let is_editor = |word: &String| EDITORS.contains(&word.as_str());
    let is_topic = (segments.iter()).any(|segment| TOPIC_FOLDERS.contains(&segment.as_str()));
    let is_deep = segments.len() >= FEWEST_SEGMENTS_OF_EDITOR;
    let mut parameters = url::form_urlencoded::parse(path.query().unwrap_or_default().as_bytes());
    (is_deep && !is_topic && segments.last().is_some_and(is_editor))
        || parameters.any(|(name, value)| {
            COMMANDS.contains(&word(&name).as_str()) && is_editor(&word(&value))
        })
}

/// Whether the address is that of a sign-in page, on any host.
pub(crate) fn is_sign_in(path: &SitePath) -> bool {
    let segments = segments(path);
    let is_new_session = matches!(segments.as_slice(), [.., kind, new] if kind.starts_with("session") && new == "new");
    let mut parameters = url::form_urlencoded::parse(path.query().unwrap_or_default().as_bytes());
    is_new_session
        || parameters.any(|(name, _)| SIGN_IN_PARAMETERS.contains(&word(&name).as_str()))
        || segments
            .iter()
            .any(|segment| SIGN_IN.contains(&segment.as_str()))
}

/// Whether the host is one that signs visitors in, as `login.example.com` is.
pub(crate) fn is_sign_in_host(host: &str) -> bool {
    let first_label = host.split('.').next().unwrap_or_default();
    SIGN_IN.contains(&first_label) || SIGN_IN_HOSTS.contains(&first_label)
}

fn segments(path: &SitePath) -> Vec<String> {
    let decoded = percent_decode_str(path.without_query()).decode_utf8_lossy();
    let segments = decoded.split('/').filter(|segment| !segment.is_empty());
    segments.map(word).collect()
}

/// `logout` for `Log-Out`, `log out` and `logout.php`.
fn word(text: &str) -> String {
    let mut word = text.to_lowercase();
    word.retain(|c| !matches!(c, '-' | '_' | ' '));
    if let Some(ending) = SCRIPT_ENDINGS.iter().find(|end| word.ends_with(*end)) {
        word.truncate(word.len() - ending.len());
    }
    word
}

fn is_action(word: &str) -> bool {
    VERBS.contains(&word) || ACTIONS_ON_THE_VISITOR.contains(&word) || changes_a_basket(word)
}

/// As `deletepost` and `commentremove` do.
fn destroys_a_thing(word: &str) -> bool {
    VERBS_THAT_DESTROY.iter().any(|verb| {
        let noun = word.strip_prefix(verb).or(word.strip_suffix(verb));
        noun.is_some_and(|noun| NOUN_LETTERS.contains(&noun.chars().count()))
    })
}

/// As `addtocart` and `cartadd` do.
fn changes_a_basket(word: &str) -> bool {
    BASKETS.iter().any(|basket| {
        let verb = word.strip_suffix(basket).or(word.strip_prefix(basket));
        verb.is_some_and(|verb| BASKET_VERBS.contains(&verb))
    })
}

fn parameter_acts(name: &str, value: &str) -> bool {
    if is_action(name) || GUARD_ENDINGS.iter().any(|end| name.ends_with(end)) {
        return true;
    }
    let is_verb = VERBS_AFTER_AN_OBJECT.contains(&name) && !ALSO_VIEWS.contains(&name);
    if is_verb || name.strip_suffix("id").is_some_and(is_action) {
        return is_number(value);
    }
    if !COMMANDS.contains(&name) {
        return false;
    }
    // A command may have several words, as `delete_post` and `checkout/cart/add` do.
    is_action(&word(value))
        || destroys_a_thing(&word(value))
        || value.split(['/', '.', '_', '-']).map(word).any(|part| {
            let is_verb = VERBS_AFTER_AN_OBJECT.contains(&part.as_str());
            is_action(&part) || (is_verb && !ALSO_VIEWS.contains(&part.as_str()))
        })
}

fn segments_act(segments: &[String], query_names_an_object: bool) -> Acts {
    let mut verdict = Acts::No;
    let mut is_below_topics = false;
    for (position, segment) in segments.iter().enumerate() {
        let segment = segment.as_str();
        let before = position
            .checked_sub(1)
            .map_or("", |before| &segments[before]);
        let rest = &segments[position + 1..];
        let is_last = rest.is_empty();
        is_below_topics |= TOPIC_FOLDERS.contains(&before);
        let is_topic = is_below_topics || TOPIC_LISTS.contains(&before);

        let follows_object = is_last && is_number(before);
        let precedes_object =
            matches!(rest, [next] if is_number(next)) || (is_last && query_names_an_object);
        let has_object = follows_object || precedes_object;
        let needs_no_object = ACTIONS_ON_THE_VISITOR.contains(&segment)
            || changes_a_basket(segment)
            || (BASKETS.contains(&before) && BASKET_VERBS.contains(&segment));
        // A blog's `/2024/05/like` has a date before it, and no object.
        let mut earlier = segments[..position].windows(2);
        let follows_date = earlier.any(|pair| is_year(&pair[0]) && is_number(&pair[1]));
        let is_title = follows_object && follows_date;
        if is_action(segment) && has_object && !is_title {
            return Acts::Surely;
        }
        if is_topic {
            continue;
        }
        if needs_no_object {
            return Acts::Surely;
        }
        let may_be_verb = VERBS_AFTER_AN_OBJECT.contains(&segment) && has_object;
        let is_verb =
            VERBS_THAT_DESTROY.contains(&segment) || (is_action(segment) && rest.len() <= 1);
        // A number before a slug is the page's own, as in `/questions/7/remove-stains`.
        let is_compound = destroys_a_thing(segment) && precedes_object;
        if is_verb
            || is_compound
            || (may_be_verb && !is_view(segment, follows_object && !is_year(before)))
        {
            verdict = Acts::Likely;
        }
    }
    verdict
}

/// `/2024/archive` and `/watch/17` show a page, while `/thread/17/watch` acts.
fn is_view(verb: &str, follows_object: bool) -> bool {
    ALSO_VIEWS.contains(&verb) && !follows_object
}

/// A thing's number, or a UUID.
fn is_number(text: &str) -> bool {
    const UUID_DIGITS: usize = 32;
    let is_uuid = text.len() == UUID_DIGITS && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_uuid || (!text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()))
}

fn is_year(text: &str) -> bool {
    text.parse()
        .is_ok_and(|year: u32| (1990..2100).contains(&year))
}
