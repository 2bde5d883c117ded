//! Finding the main content of a page whose owner has not said where it is.

use std::collections::HashMap;

use url::Url;

use super::clutter::{self, Clutter};
use super::kind::Kind;
use super::{Content, trim};

// Lengths of text, in bytes other than white space.
/// A label is shorter than this.
const LABEL: u32 = 30;
/// With less prose than this beside its comments, a page consists of them.
const STUB: u32 = 100;
/// An aside shorter than this is a note in the text.
const NOTE: u32 = 400;
/// Prose of this length may be the content even with much else around it.
const LONG_TEXT: u32 = 800;

pub(super) fn omit_surroundings(content: &mut Content<'_>, url: &Url) {
    let tree = content.tree;
    let mut clutter = vec![Clutter::No; tree.len()];
    // Highlighted code has classes such as `comment`.
    for node in tree.walk(0..tree.len(), |node| {
        content.omitted[node] || matches!(tree[node].tag(), "pre" | "code")
    }) {
        let verdict = clutter::classify(&tree[node]);
        let parent = tree[node].parent;
        let is_in_sentence = || {
            !tree[node].is_block
                && tree[parent].tag() == "p"
                && content.measures[parent].prose > content.measures[node].text
        };
        clutter[node] = if verdict == Clutter::Certain || !is_in_sentence() {
            verdict
        } else {
            Clutter::No
        };
    }
    let kind = Kind::of(tree, url);
    omit_overlays(content, &clutter);
    narrow_to_main(content);
    omit_clutter(content, &clutter, kind);
    trim::omit_suggestions(content, kind);
    narrow_to_body(content, kind);
    trim::omit_link_lists(content, kind);
    trim::omit_copies(content);
}

/// Dialogs go first, because a long one would pass for the content of a short page.
fn omit_overlays(content: &mut Content<'_>, clutter: &[Clutter]) {
    let tree = content.tree;
    let title = content
        .title()
        .map(|title| content.text(title).to_lowercase())
        .unwrap_or_default();
    let is_policy = ["cookie", "consent", "gdpr", "privacy"]
        .iter()
        .any(|word| title.contains(word));
    content.omit(|content, node| {
        let (own, page) = (&content.measures[node], &content.measures[0]);
        let is_all = || {
            page.unlinked().saturating_sub(own.unlinked()) < 40
                && page.mains + page.top_headings == 0
        };
        match clutter[node] {
            Clutter::Certain | Clutter::Overlay if own.mains > 0 => false,
            Clutter::Certain => {
                own.top_headings == 0
                    || own.top_headings < page.top_headings
                    || page.mains > 0 && tree[node].attr("role").is_some()
            }
            Clutter::Overlay => own.top_headings == 0 && !is_policy && !is_all(),
            _ => is_control(content, node),
        }
    });
}

/// Buttons and labels, other than those that open a part of the text.
fn is_control(content: &Content<'_>, index: usize) -> bool {
    let (node, own) = (&content.tree[index], &content.measures[index]);
    match node.tag() {
        "button" => {
            let is_question = own.text > 20
                && (node.attr("aria-expanded").is_some() || content.text(index).ends_with('?'));
            own.headings == 0 && !is_question && content.tree[node.parent].heading_level().is_none()
        }
        "label" | "legend" => own.text < LABEL && own.headings == 0,
        // Material's icon fonts spell out each icon's name.
        "i" | "span" => node.classes().any(|class| {
            class.starts_with("material-icons") || class.starts_with("material-symbols")
        }),
        _ => false,
    }
}

fn narrow_to_main(content: &mut Content<'_>) {
    let (tree, measures) = (content.tree, &content.measures);
    let mains = content
        .present(0)
        .filter(|&node| measures[node].mains > 0 && tree[node].is_main());
    let Some(main) = mains.max_by_key(|&node| measures[node].unlinked()) else {
        return;
    };
    let (own, has_title) = (&measures[main], measures[main].top_headings > 0);
    if own.text > 0
        && (own.prose * 5 >= measures[0].prose
            || has_title && (own.text > 100 || measures[0].prose < LONG_TEXT))
    {
        let mut kept = vec![false; tree.len()];
        kept[main] = true;
        if let Some(title) = content
            .title()
            .filter(|&title| !has_title && title < main && !is_logo(content, title))
        {
            kept[title] = true;
        }
        content.keep_only(&kept);
    }
}

fn is_logo(content: &Content<'_>, heading: usize) -> bool {
    content.measures[heading].links > 0 || content.tree[content.tree[heading].parent].is_link()
}

fn omit_clutter(content: &mut Content<'_>, clutter: &[Clutter], kind: Kind) {
    let tree = content.tree;
    let page = content.measures[0];
    let mut in_content = vec![false; tree.len()];
    for node in 1..tree.len() {
        let parent = tree[node].parent;
        in_content[node] = in_content[parent]
            || matches!(
                tree[parent].tag(),
                "article" | "section" | "blockquote" | "li" | "a"
            )
            || tree[parent].is_main();
    }
    let title = content.title().filter(|&title| !is_logo(content, title));
    // Where one kind of clutter is nearly all that a page has, it is what the page is about.
    let prose_outside = |class: Clutter| {
        let outermost = tree.walk(1..tree.len(), |node| {
            content.omitted[node] || clutter[tree[node].parent] == class
        });
        page.prose
            - outermost
                .filter(|&node| clutter[node] == class)
                .map(|node| content.measures[node].prose)
                .sum::<u32>()
    };
    let keeps_comments =
        kind == Kind::Discussion || prose_outside(Clutter::Comments) < STUB.min(page.prose / 2);
    // The cards of a list are judged together: a page of `job-ad`s is not a page of advertisements.
    let mut alike: HashMap<(usize, Option<&str>), (u32, u32)> = HashMap::new();
    let make = |node: usize| (tree[node].parent, tree[node].classes().next());
    for node in content
        .present(0)
        .filter(|&node| clutter[node] != Clutter::No)
    {
        let (count, text) = alike.entry(make(node)).or_default();
        (*count, *text) = (*count + 1, *text + content.measures[node].unlinked());
    }
    content.omit(|content, node| {
        let own = &content.measures[node];
        if clutter[node] == Clutter::No
            || own.mains > 0
            || own.text == page.text
            || title.is_some_and(|title| tree.span(node).contains(&title))
        {
            return false;
        }
        let is_card = alike
            .get(&make(node))
            .is_some_and(|&(count, text)| count > 1 && text * 2 > page.unlinked());
        let is_most = is_card || (own.prose * 2 > page.prose && own.text * 3 > page.text);
        match clutter[node] {
            Clutter::No | Clutter::Certain => false,
            // Pay, place and benefits stand in boxes of any name.
            Clutter::Aside | Clutter::Likely
                if kind == Kind::Vacancy && is_box_of_facts(content, node) =>
            {
                false
            }
            Clutter::Frame => !(in_content[node] || (is_most && tree[node].tag() == "div")),
            Clutter::Aside => {
                let is_note = in_content[node] && own.linked * 5 < own.text && own.text < NOTE;
                !(is_most || is_note || states_facts(content, node))
            }
            Clutter::Contents => own.linked * 2 > own.text && own.text * 2 < page.text,
            Clutter::Comments => !keeps_comments,
            Clutter::Poster => kind == Kind::Discussion && !is_most,
            Clutter::Likely | Clutter::Overlay => !is_most,
        }
    });
}

/// Descends to the element that holds nearly all the text, and keeps what lies from the title to its end.
fn narrow_to_body(content: &mut Content<'_>, kind: Kind) {
    let (tree, measures) = (content.tree, &content.measures);
    let weight =
        |node: usize| 3 * u64::from(measures[node].prose) + u64::from(measures[node].unlinked());
    let mut body = 0;
    while let Some(child) = content.children(body).max_by_key(|&child| weight(child)) {
        let is_container = measures[child].blocks > 3
            && !matches!(
                tree[child].tag(),
                "ul" | "ol" | "dl" | "table" | "pre" | "blockquote"
            );
        let is_long =
            measures[child].prose >= LONG_TEXT && matches!(kind, Kind::Product | Kind::Other);
        let percent = if is_long { 65 } else { 90 };
        // Links weigh nothing, but a page that is half links is a list of them.
        let is_most = weight(child) * 100 >= weight(0) * percent
            && measures[child].text * 2 > measures[0].text;
        // A sibling of the same make is another part of the same text, however short.
        let has_peer = || {
            content.children(body).any(|other| {
                other != child && measures[other].text > 0 && are_alike(content, other, child)
            })
        };
        if !is_container || !is_most || has_peer() {
            break;
        }
        body = child;
    }
    let end = tree[body].end;
    let start = content
        .title()
        .filter(|&title| title < body)
        .unwrap_or(body);
    let is_outside = |node: usize| tree[node].end <= start || node >= end;
    content.omit(|content, node| {
        let continues = || {
            node >= end && (is_list_of_points(content, node) || is_list_of_entries(content, node))
        };
        is_outside(node)
            && !is_outside(tree[node].parent)
            && !states_facts(content, node)
            && !continues()
    });
}

/// Links that are too long for a menu and too many for an afterthought: a listing under its introduction.
fn is_list_of_entries(content: &Content<'_>, node: usize) -> bool {
    let own = &content.measures[node];
    own.links >= 5 && own.linked >= 15 * own.links && own.linked * 5 > content.measures[0].text
}

/// Whether the node has a table, code or a definition list, and is not mostly links.
fn states_facts(content: &Content<'_>, node: usize) -> bool {
    let own = &content.measures[node];
    own.definitions + own.tables + own.listings > 0 && own.linked * 2 <= own.text
}

fn is_box_of_facts(content: &Content<'_>, node: usize) -> bool {
    let (tree, own) = (content.tree, &content.measures[node]);
    own.blocks > 1
        && own.linked * 3 < own.text
        && !tree
            .span(node)
            .take(200)
            .any(|inner| matches!(tree[inner].tag(), "input" | "select" | "nav"))
}

/// Requirements, benefits and features are too short to weigh as prose.
fn is_list_of_points(content: &Content<'_>, node: usize) -> bool {
    let own = &content.measures[node];
    own.items > 1 && own.linked * 10 < own.text && own.links < 3 && own.prose * 2 < own.text
}

fn are_alike(content: &Content<'_>, one: usize, other: usize) -> bool {
    let (one, other) = (&content.tree[one], &content.tree[other]);
    one.tag() == other.tag()
        && one.attr("class") == other.attr("class")
        && (one.tag() != "div" || one.attr("class").is_some())
}
