//! Reading the words of a class or an id, such as `siteFooter__links`.

use crate::page::tree::Node;

/// The words that say what the element is, as they are written. There are none in a name that
/// says something else.
pub(super) fn words(name: &str) -> impl Iterator<Item = &[u8]> {
    let says_what_it_is = !is_topic(name) && !is_style_or_state(name);
    let name = if says_what_it_is { name } else { "" };
    let is_same_word = |a: &u8, b: &u8| !(a.is_ascii_lowercase() && b.is_ascii_uppercase());
    name.as_bytes()
        .split(|byte| !byte.is_ascii_alphanumeric())
        .filter(|part| !is_hash(part))
        .flat_map(|part| part.split(u8::is_ascii_digit))
        .flat_map(move |letters| letters.chunk_by(is_same_word))
}

/// Whether one of the element's classes has one of the words, which are in lower case.
pub(super) fn has_word(node: &Node<'_>, wanted: &[&str]) -> bool {
    let is_wanted = |word: &[u8]| {
        wanted
            .iter()
            .any(|other| word.eq_ignore_ascii_case(other.as_bytes()))
    };
    node.classes().any(|class| {
        words(class)
            .take_while(|word| !starts_modifier(word))
            .any(is_wanted)
    })
}

/// Stop reading a name at these words: `layout-with-sidebar` is not a sidebar.
pub(super) fn starts_modifier(word: &[u8]) -> bool {
    let modifiers: [&[u8]; 4] = [b"with", b"has", b"no", b"without"];
    modifiers
        .iter()
        .any(|modifier| word.eq_ignore_ascii_case(modifier))
}

const TOPIC_MARKERS: [&str; 4] = ["tag-", "category-", "_cat-", "_type-"];

/// Ignore a name such as `tag-social`: blogs and shops list a post's topics among its classes.
pub(in crate::page) fn is_topic(name: &str) -> bool {
    TOPIC_MARKERS.iter().any(|marker| name.contains(marker))
}

/// Ignore `md:sidebar`, `top-[--nav]` and `is-menu-open`: they say how an element looks, not what
/// it is.
fn is_style_or_state(name: &str) -> bool {
    name.contains([':', '[']) || name.starts_with("is-")
}

const MIN_HASH_BYTES: usize = 4;

/// Ignore a part such as `9ad3e1`: it is a generated number, and its letters spell `ad` by chance.
fn is_hash(part: &[u8]) -> bool {
    part.len() >= MIN_HASH_BYTES
        && part.iter().all(u8::is_ascii_hexdigit)
        && part.iter().any(u8::is_ascii_digit)
}
