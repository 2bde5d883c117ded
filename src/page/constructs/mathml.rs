//! MathML as TeX, for a formula that comes without its source. Symbols stay as they are.

use crate::page::tree::{Node, Tree, one_line};

/// What is still to be written. A stack of these takes the place of recursion.
enum Step {
    Node(usize),
    Tex(&'static str),
    /// Text of the page, which must be escaped.
    Symbols(String),
}
use Step::{Symbols, Tex};

pub(super) fn to_tex(tree: &Tree<'_>, math: usize) -> String {
    let mut tex = String::new();
    let mut stack = vec![Step::Node(math)];
    while let Some(step) = stack.pop() {
        match step {
            Step::Node(node) => stack.extend(steps(tree, node).into_iter().rev()),
            Tex(markup) => tex.push_str(markup),
            Symbols(text) => push_symbols(&mut tex, &text),
        }
    }
    one_line(&tex)
}

/// Text of the page as TeX that means the same.
pub(super) fn escaped(text: &str) -> String {
    let mut tex = String::new();
    push_symbols(&mut tex, text);
    tex
}

fn push_symbols(tex: &mut String, text: &str) {
    // Keep two numbers apart: side by side they would read as one.
    let is_digit = |c: char| c.is_ascii_digit();
    if tex.ends_with(is_digit) && text.starts_with(is_digit) {
        tex.push_str("\\,");
    }
    for c in text.chars() {
        match c {
            '{' | '}' | '$' | '%' | '#' | '&' | '_' => tex.extend(['\\', c]),
            '\\' => tex.push_str("\\backslash "),
            '^' => tex.push_str("\\wedge "),
            '~' => tex.push_str("\\sim "),
            // The invisible operators: function application, times, separator and plus.
            '\u{2061}' | '\u{2062}' => {}
            '\u{2063}' => tex.push(','),
            '\u{2064}' => tex.push('+'),
            _ => tex.push(c),
        }
    }
}

/// The child elements.
fn parts(tree: &Tree<'_>, node: usize) -> Vec<usize> {
    let children = tree.children(node);
    children.filter(|&child| !tree[child].is_text()).collect()
}

fn steps(tree: &Tree<'_>, index: usize) -> Vec<Step> {
    let node = &tree[index];
    if node.is_text() {
        return vec![Symbols(one_line(node.text()))];
    }
    let all = || tree.children(index).map(Step::Node).collect();
    let parts = parts(tree, index);
    let one = |part: usize| vec![Step::Node(part)];
    match (node.tag(), &parts[..]) {
        ("annotation" | "annotation-xml" | "mphantom" | "script" | "style", _) => Vec::new(),
        ("semantics" | "maction", &[first, ..]) => one(first),
        ("mi" | "mo", []) if is_name(tree, index) => within("\\operatorname{", all(), "}"),
        ("mtext" | "ms", []) => words(tree, index),
        ("mspace", _) => vec![Tex("\\ ")],
        ("mfrac", &[above, below]) if has_no_bar(node) => pair("{", above, " \\atop ", below),
        ("mfrac", &[above, below]) => pair("\\frac{", above, "}{", below),
        ("msqrt", _) => within("\\sqrt{", all(), "}"),
        ("mroot", &[base, degree]) => pair("\\sqrt[", degree, "]{", base),
        ("msub", &[base, below]) => scripted(tree, base, &[("_{", below)]),
        ("msup", &[base, above]) => scripted(tree, base, &[("^{", above)]),
        ("msubsup" | "munderover", &[base, below, above]) => {
            scripted(tree, base, &[("_{", below), ("^{", above)])
        }
        ("munder", &[base, below]) if is_token(&tree[base]) => {
            scripted(tree, base, &[("_{", below)])
        }
        ("munder", &[base, below]) => pair("\\underset{", below, "}{", base),
        ("mover", &[base, above]) => match accent(tree, above) {
            Some(command) => within(command, one(base), "}"),
            None => pair("\\overset{", above, "}{", base),
        },
        ("mmultiscripts", &[base, ref scripts @ ..]) => multiscripts(tree, base, scripts),
        ("mfenced", _) => fenced(node, &parts),
        ("menclose", _) => within(enclosure(node), all(), "}"),
        ("mtable", _) => within(
            "\\begin{matrix} ",
            joined(&parts, " \\\\ "),
            " \\end{matrix}",
        ),
        ("mtr", cells) | ("mlabeledtr", [_, cells @ ..]) => joined(cells, " & "),
        // Content MathML names its operator by a tag: `<apply><plus/>…` becomes `plus(a, b)`.
        ("apply", &[operator, ref operands @ ..]) => applied(tree, operator, operands),
        _ => all(),
    }
}

fn within(open: &'static str, mut steps: Vec<Step>, close: &'static str) -> Vec<Step> {
    steps.insert(0, Tex(open));
    steps.push(Tex(close));
    steps
}

fn pair(open: &'static str, first: usize, between: &'static str, second: usize) -> Vec<Step> {
    within(open, joined(&[first, second], between), "}")
}

fn joined(parts: &[usize], between: &'static str) -> Vec<Step> {
    let steps = parts
        .iter()
        .flat_map(|&part| [Tex(between), Step::Node(part)]);
    steps.skip(1).collect()
}

/// The text that a token starts with.
fn token_text<'t>(tree: &'t Tree<'_>, token: usize) -> &'t str {
    let first = tree.children(token).next();
    first.map_or("", |text| tree[text].text())
}

/// As `sin` is, which would otherwise read as a product of three letters.
fn is_name(tree: &Tree<'_>, token: usize) -> bool {
    let text = token_text(tree, token).trim();
    text.len() > 1 && text.bytes().all(|byte| byte.is_ascii_alphabetic())
}

/// Keeps the spaces at the ends of a text, which part it from the symbols beside it.
fn words(tree: &Tree<'_>, token: usize) -> Vec<Step> {
    let text = Symbols(token_text(tree, token).to_owned());
    within("\\text{", vec![text], "}")
}

fn is_token(node: &Node<'_>) -> bool {
    matches!(node.tag(), "mi" | "mn" | "mo" | "mtext")
}

/// As a binomial coefficient has none.
fn has_no_bar(fraction: &Node<'_>) -> bool {
    let thickness = fraction.attr("linethickness").unwrap_or_default();
    thickness.trim_end_matches(char::is_alphabetic).parse() == Ok(0.0)
}

/// Puts a base of several parts in braces, so that the scripts apply to all of it.
fn scripted(tree: &Tree<'_>, base: usize, scripts: &[(&'static str, usize)]) -> Vec<Step> {
    let mut steps = vec![Step::Node(base)];
    if !is_token(&tree[base]) {
        steps = within("{", steps, "}");
    }
    for &(open, script) in scripts {
        steps.extend([Tex(open), Step::Node(script), Tex("}")]);
    }
    steps
}

/// The scripts come in pairs of lower and upper, and those after `<mprescripts>` precede the base.
fn multiscripts(tree: &Tree<'_>, base: usize, scripts: &[usize]) -> Vec<Step> {
    let written = |scripts: &[usize]| {
        let mut steps = Vec::new();
        for lower_and_upper in scripts.chunks(2) {
            steps.push(Tex("{}"));
            for (open, &script) in ["_{", "^{"].into_iter().zip(lower_and_upper) {
                if tree[script].tag() != "none" {
                    steps.extend([Tex(open), Step::Node(script), Tex("}")]);
                }
            }
        }
        steps
    };
    let mut sides = scripts.splitn(2, |&script| tree[script].tag() == "mprescripts");
    let after = written(sides.next().unwrap_or_default());
    let mut steps = written(sides.next().unwrap_or_default());
    steps.extend(scripted(tree, base, &[]));
    steps.extend(after);
    steps
}

fn accent(tree: &Tree<'_>, mark: usize) -> Option<&'static str> {
    match token_text(tree, mark).trim() {
        "^" | "ˆ" | "\u{302}" => Some("\\hat{"),
        "¯" | "‾" | "―" | "ˉ" | "_" | "\u{304}" | "\u{305}" => Some("\\overline{"),
        "→" | "\u{20d7}" => Some("\\vec{"),
        "~" | "˜" | "\u{303}" => Some("\\tilde{"),
        "˙" | "." | "\u{307}" => Some("\\dot{"),
        "¨" | "\u{308}" => Some("\\ddot{"),
        _ => None,
    }
}

fn fenced(node: &Node<'_>, parts: &[usize]) -> Vec<Step> {
    let attribute = |name: &str, default: &'static str| node.attr(name).unwrap_or(default);
    let mut separators = attribute("separators", ",").matches(|c: char| !c.is_whitespace());
    let mut separator = "";
    let mut steps = vec![Symbols(attribute("open", "(").into())];
    for &part in parts {
        steps.extend([Symbols(separator.into()), Step::Node(part)]);
        // The last separator repeats.
        separator = separators.next().unwrap_or(separator);
    }
    steps.push(Symbols(attribute("close", ")").into()));
    steps
}

fn enclosure(node: &Node<'_>) -> &'static str {
    match node.attr("notation").unwrap_or_default() {
        "radical" => "\\sqrt{",
        "top" => "\\overline{",
        "bottom" => "\\underline{",
        notation if notation.contains("strike") => "\\cancel{",
        _ => "\\boxed{",
    }
}

fn applied(tree: &Tree<'_>, operator: usize, operands: &[usize]) -> Vec<Step> {
    let name = if tree.span(operator).len() == 1 {
        Symbols(tree[operator].tag().into())
    } else {
        Step::Node(operator)
    };
    let mut steps = within("\\operatorname{", vec![name], "}");
    steps.extend(within("(", joined(operands, ", "), ")"));
    steps
}
