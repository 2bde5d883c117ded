//! Puts the late parts of a streamed React page in their places, as its scripts would.
//!
//! React sends `<template id="B:1">` and a fallback where a part is not ready, or `P:1` with no
//! fallback. The part follows at the end of the page, in a hidden element with the id `S:1`.

use dom_query::{Document, NodeData, NodeRef};
use foldhash::{HashMap, HashMapExt};
use memchr::memmem;

/// `html` is the document's source.
pub(super) fn assemble(document: &Document, html: &str) {
    if memmem::find(html.as_bytes(), b"<template id=").is_none() {
        return;
    }
    let mut places = HashMap::new();
    let mut moves = Vec::new();
    for node in document.root().descendants_it() {
        let Some(id) = node.id_attr() else { continue };
        if node.has_name("template") {
            if let Some(key) = key(&id, "B:") {
                places.insert(key, (node, Fallback::Follows));
            } else if let Some(key) = key(&id, "P:") {
                places.insert(key, (node, Fallback::None));
            }
        } else if let Some(key) = key(&id, "S:")
            // Take only a place that came earlier, so that no part is moved into itself.
            && let Some(place) = places.remove(&key)
        {
            moves.push((node, place));
        }
    }
    for (part, (place, fallback)) in moves {
        // A place has no parent if it was in a fallback that is gone.
        if place.parent().is_some() {
            if fallback == Fallback::Follows {
                remove_fallback(&place);
            }
            for child in part.children() {
                place.insert_before(&child);
            }
            place.remove_from_parent();
        }
        part.remove_from_parent();
    }
}

#[derive(PartialEq)]
enum Fallback {
    Follows,
    None,
}

/// What a place and its part share: the app's own prefix, and a number.
fn key(id: &str, kind: &str) -> Option<(String, u32)> {
    let (prefix, number) = id.rsplit_once(kind)?;
    Some((prefix.to_owned(), u32::from_str_radix(number, 16).ok()?))
}

/// A fallback runs from `<!--$?-->` to its `<!--/$-->`, and may hold further such pairs.
fn remove_fallback(place: &NodeRef<'_>) {
    if place.prev_sibling().and_then(|node| boundary(&node)) != Some(Boundary::Start) {
        return;
    }
    let mut depth = 0usize;
    while let Some(node) = place.next_sibling() {
        match boundary(&node) {
            Some(Boundary::End) if depth == 0 => return,
            Some(Boundary::End) => depth -= 1,
            Some(Boundary::Start) => depth += 1,
            None => {}
        }
        node.remove_from_parent();
    }
}

#[derive(PartialEq)]
enum Boundary {
    Start,
    End,
}

fn boundary(node: &NodeRef<'_>) -> Option<Boundary> {
    node.query_or(None, |node| {
        let NodeData::Comment { contents } = &node.data else {
            return None;
        };
        match &**contents {
            "$" | "$?" | "$!" | "$~" => Some(Boundary::Start),
            "/$" => Some(Boundary::End),
            _ => None,
        }
    })
}
