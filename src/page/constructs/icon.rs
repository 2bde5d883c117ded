//! Icons in the cells of tables, where a tick or a cross is often all that a cell says.

use super::{Construct, Found, MAX_SAMPLED_NODES, sample, task};
use crate::page::tree::{Node, Tree, is_invisible, one_line};

pub(super) struct Cell {
    start: usize,
    pub(super) end: usize,
    has_text: bool,
}

impl Cell {
    pub(super) fn of(tree: &Tree<'_>, cell: usize) -> Self {
        Self {
            start: cell,
            end: tree[cell].end,
            has_text: has_text(tree, cell),
        }
    }
}

/// What is too large to be sampled counts as having text.
fn has_text(tree: &Tree<'_>, node: usize) -> bool {
    let is_picture = |inner: usize| tree[inner].tag() == "svg" || is_ligature(&tree[inner]);
    let mut nodes = tree.walk(tree.span(node), is_picture);
    let is_words = |inner: usize| {
        let mut chars = tree[inner].text().chars();
        chars.any(|c| !c.is_whitespace() && !is_invisible(c))
    };
    nodes.by_ref().take(MAX_SAMPLED_NODES).any(is_words) || nodes.next().is_some()
}

/// A Material icon, whose text is a name such as `arrow_back` that the font draws.
pub(in crate::page) fn is_ligature(node: &Node<'_>) -> bool {
    node.classes()
        .any(|class| class.starts_with("material-icons") || class.starts_with("material-symbols"))
}

/// An icon is looked for this many levels into its cell. Deeper ones are in a column of the page.
const MAX_LEVELS_IN_CELL: usize = 5;

pub(super) fn at(tree: &Tree<'_>, index: usize, cell: &Cell) -> Option<Found> {
    let node = &tree[index];
    let can_be_icon = matches!(
        node.tag(),
        "svg" | "i" | "span" | "div" | "em" | "img" | "input"
    ) || node.tag().ends_with("-icon");
    if !can_be_icon || !stands_for_value(tree, index, cell) {
        return None;
    }
    let text = if has_text(tree, index) {
        unspoken_sign(tree, index)?.to_owned()
    } else if node.tag() == "input" {
        task::shows_value(node).then(|| task::text(node))?
    } else {
        meaning(tree, index, cell)?
    };
    Some(Found::with_text(index, Construct::Icon, text))
}

const SIGN_CHARACTERS: [char; 10] = ['✓', '✔', '✅', '☑', '✗', '✘', '✕', '✖', '❌', '×'];
const EMOJI_SELECTORS: [char; 2] = ['\u{fe0e}', '\u{fe0f}'];

/// Take a tick or a cross that is hidden from screen readers for an icon: the eye reads it.
fn unspoken_sign<'t>(tree: &'t Tree<'_>, index: usize) -> Option<&'t str> {
    if tree.span(index).len() != 2 {
        return None;
    }
    let text = tree[index + 1].text().trim();
    let rest = text.strip_prefix(SIGN_CHARACTERS)?;
    let node = &tree[index];
    let is_unspoken = |node: &Node<'_>| node.attr("aria-hidden") == Some("true");
    let is_icon = rest.trim_start_matches(EMOJI_SELECTORS).is_empty()
        && (is_unspoken(node) || is_unspoken(&tree[node.parent]))
        && !node.attr_has("class", "opacity-0");
    is_icon.then_some(text)
}

/// An icon in a control says what the control does: there, a cross removes the row.
fn stands_for_value(tree: &Tree<'_>, icon: usize, cell: &Cell) -> bool {
    let is_control = |node: &Node<'_>| {
        matches!(node.tag(), "a" | "button" | "label") || node.attr_has("role", "button")
    };
    let mut holders = std::iter::once(icon)
        .chain(tree.ancestors(icon))
        .take(MAX_LEVELS_IN_CELL + 1);
    holders.find(|&node| node == cell.start || is_control(&tree[node])) == Some(cell.start)
}

/// Beside text, read only an icon that says yes or no: the others there are decoration.
fn meaning(tree: &Tree<'_>, icon: usize, cell: &Cell) -> Option<String> {
    let node = &tree[icon];
    let is_more_than_icon = |inner: &Node<'_>| matches!(inner.tag(), "a" | "button" | "input");
    if node.attr_has("class", "opacity-0") || sample(tree, icon).any(is_more_than_icon) {
        return None;
    }
    // The cell may have the label, but may also be labelled with the name of its column.
    let label_of_cell =
        || label(tree, cell.start).filter(|text| !cell.has_text && is_verdict(text));
    let Some(label) = label(tree, icon).or_else(label_of_cell) else {
        let sign = sign_of_icon(tree, icon)?;
        if sign == CROSS && cell.has_text && multiplies(tree, icon, cell) {
            return Some(TIMES.into());
        }
        // Leave out a dash beside text, which would read as the sign of a number.
        let is_misleading = cell.has_text && sign == DASH;
        return (!is_misleading).then(|| sign.into());
    };
    // Leave any other image to be written as an image.
    let is_all_of_cell = !cell.has_text && node.tag() != "img";
    if is_all_of_cell || is_verdict(&label) {
        return Some(label);
    }
    sign_of_name(&label).map(str::to_owned)
}

/// Whether a cross follows text and has a number beside it, as in "2 × 500 ml" and "Mug × 2".
fn multiplies(tree: &Tree<'_>, cross: usize, cell: &Cell) -> bool {
    let Some(before) = first_words(tree, (cell.start..cross).rev()) else {
        return false;
    };
    let after = first_words(tree, tree[cross].end..cell.end).unwrap_or_default();
    before.ends_with(char::is_numeric) || after.starts_with(char::is_numeric)
}

/// The first text among `nodes`, unless the line ends before it.
fn first_words<'t>(tree: &'t Tree<'_>, nodes: impl Iterator<Item = usize>) -> Option<&'t str> {
    nodes
        .take(MAX_SAMPLED_NODES)
        .map(|node| &tree[node])
        .take_while(|node| !node.is_block && node.tag() != "br")
        .map(|node| node.text().trim())
        .find(|text| !text.is_empty())
}

/// A longer text explains the icon, and does not name it.
const MAX_LABEL_BYTES: usize = 80;

fn label(tree: &Tree<'_>, icon: usize) -> Option<String> {
    let node = &tree[icon];
    let title = || {
        let mut children = tree.children(icon).take(MAX_SAMPLED_NODES);
        let title = children.find(|&child| tree[child].tag() == "title")?;
        Some(tree[tree.children(title).next()?].text())
    };
    let attributes = ["aria-label", "alt", "title"].map(|name| node.attr(name));
    let mut labels = attributes.into_iter().chain([title()]).flatten();
    let label = labels.find(|label| (1..=MAX_LABEL_BYTES).contains(&label.trim().len()));
    label.map(one_line)
}

fn is_verdict(label: &str) -> bool {
    let label = label.to_lowercase();
    matches!(
        label.strip_prefix("not ").unwrap_or(&label),
        "yes" | "no" | "included" | "available" | "unavailable" | "supported" | "unsupported"
    )
}

const NAMING_ATTRIBUTES: [&str; 6] = [
    "class",
    "data-icon",
    "data-lucide",
    "data-testid",
    "icon",
    "name",
];

fn sign_of_icon(tree: &Tree<'_>, icon: usize) -> Option<&'static str> {
    let node = &tree[icon];
    if is_ligature(node) {
        // These are signs only here: as classes, they name a layout and a box that may be empty.
        return match sample(tree, icon).nth(1)?.text().trim() {
            "clear" => Some(CROSS),
            "check_box" => Some(TICK),
            name => sign_of_name(name),
        };
    }
    // Go by a wrapper's name only if it is empty: `check` may name a column of ticks and crosses.
    let is_wrapper = node.tag() != "svg" && tree.children(icon).any(|c| !tree[c].is_text());
    if is_wrapper {
        return None;
    }
    let names = NAMING_ATTRIBUTES
        .iter()
        .filter_map(|attribute| node.attr(attribute))
        .flat_map(str::split_ascii_whitespace);
    let files = sample(tree, icon).filter_map(|inner| match inner.tag() {
        "use" => inner.attr("href"),
        // Old pages lay themselves out with an empty `x.gif`.
        "img" => inner.attr("src").filter(|src| file_name(src) != "x"),
        _ => None,
    });
    let mut signs = names.chain(files.map(file_name)).filter_map(sign_of_name);
    let Some(first) = signs.next() else {
        return sign_of_outline(tree, icon);
    };
    signs.all(|sign| sign == first).then_some(first)
}

/// How the paths of Material Design Icons, Octicons and Heroicons start. MkDocs and Tailwind sites
/// put these in the page without any name.
const OUTLINES: [(&str, &str); 14] = [
    ("M21 7 9 19l-5.5-5.5 1.41-1.41", TICK),
    ("m9 20.42-6.21-6.21 2.83-2.83", TICK),
    ("M13.78 4.22a.75.75 0 0 1 0 1.06l-7.25", TICK),
    ("M21.03 5.72a.75.75 0 0 1 0 1.06l-11.5", TICK),
    ("m4.5 12.75 6 6 9-13.5", TICK),
    ("M16.704 4.153a.75.75 0 0 1 .143 1.052", TICK),
    ("M9 12.75 11.25 15 15 9.75M21 12a9 9", TICK),
    ("M19 6.41 17.59 5 12 10.59 6.41 5", CROSS),
    ("M20 6.91 17.09 4 12 9.09 6.91 4", CROSS),
    ("M3.72 3.72a.75.75 0 0 1 1.06 0L8 6.94", CROSS),
    ("M5.72 5.72a.75.75 0 0 1 1.06 0L12 10.94", CROSS),
    ("M6 18 18 6M6 6l12 12", CROSS),
    ("M6.28 5.22a.75.75 0 0 0-1.06 1.06L8.94", CROSS),
    ("m9.75 9.75 4.5 4.5m0-4.5-4.5 4.5M21 12", CROSS),
];

fn sign_of_outline(tree: &Tree<'_>, icon: usize) -> Option<&'static str> {
    let outline = tree[tree.only_element(icon)?].attr("d")?;
    let known = OUTLINES
        .iter()
        .find(|(start, _)| outline.starts_with(start));
    known.map(|&(_, sign)| sign)
}

/// `tick` in `/i/tick.png?v=2` and in `/sprite.svg#tick`.
fn file_name(address: &str) -> &str {
    let last = address.rsplit(['/', '#']).next().unwrap_or_default();
    last.split(['.', '?']).next().unwrap_or_default()
}

const TICK: &str = "✓";
const CROSS: &str = "✗";
const TIMES: &str = "×";
const DASH: &str = "–";
const MAX_NAME_BYTES: usize = 48;

/// Read a name only if all its other words tell of the set or the style: `calendar-check` and
/// `translate-x-1` are no signs.
fn sign_of_name(name: &str) -> Option<&'static str> {
    if name.len() > MAX_NAME_BYTES {
        return None;
    }
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_ascii_uppercase() {
            spaced.push(' ');
        }
        spaced.push(c.to_ascii_lowercase());
    }
    let mut words = spaced
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty() && !is_set_or_style(word));
    let sign = match words.next()? {
        "check" | "checkmark" | "tick" | "done" | "yes" | "ok" => TICK,
        "x" | "xmark" | "times" | "close" | "cross" | "cancel" | "ban" => CROSS,
        // Not in `no-icon`.
        "no" if spaced.trim_end_matches("-alt").ends_with("no") => CROSS,
        // Other sets draw this name as a dash.
        "remove" if name.starts_with("fa-") || name.starts_with("glyphicon-") => CROSS,
        "minus" | "dash" | "remove" => DASH,
        _ => return None,
    };
    words.next().is_none().then_some(sign)
}

#[rustfmt::skip]
fn is_set_or_style(word: &str) -> bool {
    matches!(
        word,
        "icon" | "icons" | "fa" | "bi" | "mdi" | "ti" | "ri" | "bx" | "ph" | "pi" | "ion" | "lucide"
            | "feather" | "tabler" | "octicon" | "glyphicon" | "dashicons" | "heroicon" | "svg"
            | "circle" | "square" | "mark" | "fill" | "filled" | "solid" | "outline" | "outlined"
            | "rounded" | "line" | "bold" | "lg" | "big" | "small" | "alt" | "o" | "green" | "red"
            | "eicon"
    )
}
