//! The delimiters that set TeX apart from text.

use crate::page::tree::{Node, Tree};

/// What opens a formula, what closes it, and whether it is then displayed on a line of its own.
const DELIMITERS: [(&str, &str, bool); 4] = [
    ("\\(", "\\)", false),
    ("\\[", "\\]", true),
    ("$$", "$$", true),
    ("$", "$", false),
];

#[derive(Debug, PartialEq)]
pub(in crate::page) enum Piece<'a> {
    Text(&'a str),
    Formula { tex: &'a str, is_displayed: bool },
}

/// The TeX and whether it is displayed, if all of `text` is one formula in its delimiters.
pub(in crate::page) fn undelimited(text: &str) -> Option<(&str, bool)> {
    let text = text.trim();
    if text.starts_with("\\begin{") && text.ends_with('}') {
        return Some((text, true));
    }
    DELIMITERS.iter().find_map(|&(open, close, is_displayed)| {
        let tex = text.strip_prefix(open)?.strip_suffix(close)?;
        let is_one_formula = !tex.contains(close);
        is_one_formula.then_some((tex, is_displayed))
    })
}

/// Splits running text at its formulas. Single dollars must be asked for: prices have them too.
pub(in crate::page) fn split(text: &str, takes_single_dollars: bool) -> Vec<Piece<'_>> {
    let mut delimiters = DELIMITERS.to_vec();
    if !takes_single_dollars {
        delimiters.retain(|&(open, ..)| open != "$");
    }
    let mut pieces = Vec::new();
    let mut taken = 0;
    for (at, _) in text.match_indices(['\\', '$']) {
        let opening = delimiters
            .iter()
            .position(|(open, ..)| text[at..].starts_with(open));
        let Some(opening) = opening else { continue };
        if at < taken {
            continue;
        }
        let (open, close, is_displayed) = delimiters[opening];
        let start = at + open.len();
        let Some(length) = text[start..].find(close) else {
            // Do not look for it again: that would take quadratic time.
            delimiters.remove(opening);
            continue;
        };
        let tex = &text[start..start + length];
        let end = start + length + close.len();
        let is_formula = match open {
            "$$" => is_formula_in_double_dollars(&text[..at], tex, &text[end..]),
            "$" => is_formula_in_single_dollars(&text[..at], tex, &text[end..]),
            _ => true,
        };
        if !is_formula {
            continue;
        }
        pieces.push(Piece::Text(&text[taken..at]));
        pieces.push(Piece::Formula { tex, is_displayed });
        taken = end;
    }
    pieces.push(Piece::Text(&text[taken..]));
    pieces
}

/// Without a sign of TeX, take only what fits its dollars closely or stands alone: guides rate
/// prices as in "cafe $$, bistro $$$".
fn is_formula_in_double_dollars(before: &str, tex: &str, after: &str) -> bool {
    if tex.contains(['\\', '^', '_', '=']) {
        return true;
    }
    let has_third_dollar = before.ends_with('$') || tex.starts_with('$') || after.starts_with('$');
    if has_third_dollar || !tex.contains(char::is_alphanumeric) {
        return false;
    }
    let fits_closely =
        tex.starts_with(char::is_alphanumeric) && !tex.ends_with(char::is_whitespace);
    fits_closely || (before.trim_end().is_empty() && after.trim_start().is_empty())
}

/// Ask for no space inside the dollars and no digit after them, which rules out "$4 and $9".
fn is_formula_in_single_dollars(before: &str, tex: &str, after: &str) -> bool {
    let fits_closely = !tex.is_empty() && tex.trim().len() == tex.len();
    let is_escaped = before.ends_with('\\') || tex.ends_with('\\');
    let is_price = before.ends_with('$') || after.starts_with(|c: char| c == '$' || c.is_numeric());
    fits_closely && !is_escaped && !is_price
}

/// Whether the page's configuration of MathJax lists `$` as a delimiter.
pub(in crate::page) fn takes_single_dollars(tree: &Tree<'_>) -> bool {
    let lists_dollar = |script: &str| {
        let setting = script.split_once("inlineMath");
        setting.is_some_and(|(_, rest)| rest.contains("'$'") || rest.contains("\"$\""))
    };
    tree.nodes()
        .any(|node| tree[node.parent].tag() == "script" && lists_dollar(node.text()))
}

/// Whether the element's name says that it holds a formula.
pub(in crate::page) fn is_named_for_math(node: &Node<'_>) -> bool {
    node.tag() == "math-renderer" || node.classes().any(is_math_class)
}

#[rustfmt::skip]
fn is_math_class(class: &str) -> bool {
    matches!(
        class,
        "math" | "math-inline" | "math-display" | "math-block" | "math-container" | "math-tex"
            | "arithmatex" | "equation" | "katex" | "katex-eq" | "latex" | "tex" | "ql-formula"
            | "stemblock" | "texhtml"
    )
}

/// A script that typesets the TeX in the page's text.
pub(in crate::page) fn is_typesetter(node: &Node<'_>) -> bool {
    node.tag() == "script"
        && node.attr("src").is_some_and(|address| {
            let address = address.to_ascii_lowercase();
            address.contains("mathjax") || address.contains("katex")
        })
}
