//! Formulas, and where each kind of page keeps their TeX.

use super::tex::{is_named_for_math, undelimited};
use super::{Construct, Found, mathml, sample};
use crate::page::tree::{Node, Tree};

/// `class` is the element's attribute.
pub(super) fn at(tree: &Tree<'_>, index: usize, class: &str) -> Option<Found> {
    let node = &tree[index];
    let is_drawing = node.tag() == "mjx-container" || names_drawing(class);
    if is_drawing && precedes_its_script(tree, index) {
        return Some(Found::mark(index, Construct::Twin));
    }
    let source = match node.tag() {
        "math" => Some(of_math(tree, index)),
        "script" if is_tex_script(node) => Some(of_script(own_text(tree, index)?)),
        "img" => of_image(tree, index).map(str::to_owned),
        _ if is_drawing => of_drawing(tree, index),
        _ => in_attribute(tree, index)
            .or_else(|| as_bare_text(tree, index, class))
            .map(str::to_owned)
            .or_else(|| in_words(tree, index)),
    }?;
    let (tex, is_delimited_for_display) = undelimited(&source).unwrap_or((&source, false));
    let tex = without_style(tex.trim());
    if tex.is_empty() {
        return None;
    }
    let is_displayed = is_delimited_for_display || is_displayed(tree, index);
    let construct = Construct::Formula { is_displayed };
    Some(Found::with_text(index, construct, tex.to_owned()))
}

/// What KaTeX, MathJax and MediaWiki wrap a typeset formula in.
fn names_drawing(class: &str) -> bool {
    if !class.starts_with(['k', 'm', 'M']) {
        return false;
    }
    let first = class.split(' ').next().unwrap_or_default();
    matches!(
        first,
        "katex" | "katex-display" | "mwe-math-element" | "mjx-chtml" | "MathJax"
    ) || first.starts_with("MathJax_")
}

/// MathJax 2 puts a preview and a drawing before the script that has the TeX.
const MAX_DRAWINGS_BEFORE_SCRIPT: usize = 2;

fn precedes_its_script(tree: &Tree<'_>, drawing: usize) -> bool {
    // Leave alone a drawing that has its own TeX: the script is then the next formula.
    if tree[drawing]
        .classes()
        .any(|name| name.starts_with("katex"))
    {
        return false;
    }
    let later = std::iter::successors(tree.next_beside(drawing), |&node| tree.next_beside(node));
    later
        .take(MAX_DRAWINGS_BEFORE_SCRIPT)
        .map(|node| &tree[node])
        .find(|node| !names_drawing(node.attr("class").unwrap_or_default()))
        .is_some_and(is_tex_script)
}

fn is_tex_script(node: &Node<'_>) -> bool {
    let kind = node.attr("type").unwrap_or_default();
    node.tag() == "script" && (kind.starts_with("math/tex") || kind.starts_with("math/asciimath"))
}

/// Kramdown wraps the TeX in comments that open and close a CDATA section.
fn of_script(text: &str) -> String {
    text.replace("% <![CDATA[", "").replace("%]]>", "")
}

/// The text of an element that holds nothing else.
fn own_text<'t>(tree: &'t Tree<'_>, node: usize) -> Option<&'t str> {
    let has_only_text = tree.span(node).len() == 2 && tree[node + 1].is_text();
    has_only_text.then(|| tree[node + 1].text())
}

const SIGNS_OF_TEX: [char; 3] = ['\\', '^', '_'];

/// Prefer the author's TeX to what can be made of the MathML.
fn of_math(tree: &Tree<'_>, math: usize) -> String {
    let is_tex = |&node: &usize| {
        let encoding = tree[node].attr("encoding").unwrap_or_default();
        matches!(encoding, "application/x-tex" | "TeX" | "LaTeX")
    };
    let annotation = tree
        .only_element(math)
        .and_then(|semantics| tree.children(semantics).find(is_tex))
        .and_then(|annotation| own_text(tree, annotation));
    // Take `alttext` only where it looks like TeX: it may also be the formula in spoken words.
    let alternative = tree[math]
        .attr("alttext")
        .filter(|text| text.contains(SIGNS_OF_TEX));
    match annotation.or(alternative) {
        Some(tex) if !tex.trim().is_empty() => tex.to_owned(),
        _ => mathml::to_tex(tree, math),
    }
}

/// How deep in a drawing its MathML may be.
const MAX_SOURCE_LEVELS: usize = 3;

fn of_drawing(tree: &Tree<'_>, drawing: usize) -> Option<String> {
    if let Some(tex) = in_attribute(tree, drawing) {
        return Some(tex.to_owned());
    }
    let mut level = vec![drawing];
    for _ in 0..MAX_SOURCE_LEVELS {
        level = level.iter().flat_map(|&node| tree.children(node)).collect();
        for &node in &level {
            if tree[node].tag() == "math" {
                return Some(of_math(tree, node));
            }
            // MathJax 4 has the TeX on the root of its drawing.
            if let Some(tex) = tree[node].attr("data-latex") {
                return Some(tex.to_owned());
            }
        }
    }
    without_source(tree, drawing)
}

const UNREAD: &str = "\\text{(formula)}";
/// Only a drawing this small is read, so that nested ones do not take quadratic time.
const MAX_FLAT_NODES: usize = 200;

/// Read KaTeX's drawing only if it is one row of symbols: what it stacks is out of order in the
/// page. Of any other, say that there is a formula, or the sentence would seem whole without it.
fn without_source(tree: &Tree<'_>, drawing: usize) -> Option<String> {
    let node = &tree[drawing];
    let is_katex = node.attr_has("class", "katex");
    let is_drawn = node.tag() == "mjx-container"
        || (is_katex && sample(tree, drawing).any(|inner| inner.attr_has("class", "katex-html")));
    if !is_drawn {
        return None;
    }
    let is_stacked =
        |inner: usize| tree[inner].attr_has("class", "vlist") || tree[inner].tag() == "svg";
    let nodes = tree.span(drawing);
    if is_katex && nodes.len() <= MAX_FLAT_NODES && !nodes.clone().any(is_stacked) {
        return Some(mathml::escaped(&tree.text(drawing, |_| false)));
    }
    Some(node.attr("aria-label").map_or(UNREAD.into(), as_words))
}

/// What a screen reader is told of a formula that has no MathML.
fn in_words(tree: &Tree<'_>, index: usize) -> Option<String> {
    let node = &tree[index];
    if node.attr("role") != Some("math") || sample(tree, index).any(|inner| inner.tag() == "math") {
        return None;
    }
    node.attr("aria-label").map(as_words)
}

fn as_words(label: &str) -> String {
    if label.contains(SIGNS_OF_TEX) {
        return label.to_owned();
    }
    format!("\\text{{{}}}", mathml::escaped(label))
}

fn in_attribute<'t>(tree: &'t Tree<'_>, index: usize) -> Option<&'t str> {
    let node = &tree[index];
    let (_, tex) = node.attributes().find(|&(name, _)| match name {
        "data-math" | "data-tex" | "data-latex" => true,
        // Calculators and spreadsheets use these names too.
        "data-formula" | "data-equation" | "data-expr" => {
            is_named_for_math(node)
                || sample(tree, index).any(|inner| inner.attr_has("class", "katex"))
        }
        "data-value" => is_named_for_math(node),
        _ => false,
    })?;
    // Such an attribute may also switch typesetting on, for all the text in its element.
    let is_switch = matches!(tex, "true" | "false" | "inline" | "block" | "display");
    let holds_text = sample(tree, index)
        .skip(1)
        .any(|inner| inner.tag() == "p" || inner.heading_level().is_some());
    (!is_switch && !holds_text).then_some(tex)
}

/// Pandoc and remark leave TeX without delimiters, in an element that says how to display it.
fn as_bare_text<'t>(tree: &'t Tree<'_>, index: usize, class: &str) -> Option<&'t str> {
    let text = own_text(tree, index)?;
    let says_how = class.split_ascii_whitespace().any(|name| match name {
        "math-inline" | "math-display" | "katex-eq" => true,
        "inline" | "display" => tree[index].attr_has("class", "math"),
        _ => false,
    });
    says_how.then_some(text)
}

const IMAGE_CLASS_STARTS: [&str; 3] = ["mwe-math-fallback", "ql-img-", "equation_image"];
const RENDERER_PATHS: [&str; 3] = ["/latex.php?", ".latex?", "/math/render/"];
/// Sphinx puts a displayed image in a paragraph in a `<div class="math">`.
const MAX_IMAGE_WRAPPERS: usize = 2;

fn of_image<'t>(tree: &'t Tree<'_>, image: usize) -> Option<&'t str> {
    let node = &tree[image];
    let alt = node.attr("alt")?;
    let is_formula_class = |class: &str| IMAGE_CLASS_STARTS.iter().any(|s| class.starts_with(s));
    // Leave out the data of a `data:` address, which may be megabytes long.
    let address = node.attr("src").filter(|src| !src.starts_with("data:"));
    let is_rendered = address.is_some_and(|src| RENDERER_PATHS.iter().any(|p| src.contains(p)));
    let is_named = is_named_for_math(node)
        || tree
            .ancestors(image)
            .take(MAX_IMAGE_WRAPPERS)
            .any(|wrapper| tree[wrapper].attr_has("class", "math"));
    let is_formula = is_rendered || is_named || node.classes().any(is_formula_class);
    (is_formula && !is_description(alt)).then_some(alt)
}

const MIN_WORD_LETTERS: usize = 4;

/// Take an `alt` with a plain word and no sign of TeX for a description: `latex` is also a rubber.
fn is_description(alt: &str) -> bool {
    let is_word =
        |word: &str| word.chars().filter(|c| c.is_alphabetic()).count() >= MIN_WORD_LETTERS;
    !alt.contains(['\\', '^', '_', '=', '(', '+']) && alt.split_whitespace().any(is_word)
}

/// MediaWiki wraps each formula in `{\displaystyle …}`.
fn without_style(tex: &str) -> &str {
    let inner = ["{\\displaystyle", "{\\textstyle"]
        .iter()
        .find_map(|style| tex.strip_prefix(style)?.strip_suffix('}'));
    match inner {
        Some(inner) if is_one_group(inner) => inner.trim(),
        _ => tex,
    }
}

/// False for what is between the outer braces of `{a}+{b}`.
fn is_one_group(inner: &str) -> bool {
    let depth = inner.chars().try_fold(0usize, |depth, c| match c {
        '{' => Some(depth + 1),
        '}' => depth.checked_sub(1),
        _ => Some(depth),
    });
    depth.is_some()
}

fn is_displayed(tree: &Tree<'_>, formula: usize) -> bool {
    let says_so = |node: &Node<'_>| {
        let is_display_class = |class: &str| class.ends_with("display") || class == "math-block";
        matches!(node.attr("display"), Some("block" | "true"))
            || node
                .attr("type")
                .is_some_and(|kind| kind.contains("display"))
            || node.classes().any(is_display_class)
    };
    let node = &tree[formula];
    let is_sphinx_display = node.tag() == "img" && {
        let wrapper = &tree[tree[node.parent].parent];
        wrapper.tag() == "div" && wrapper.attr_has("class", "math")
    };
    let mut outer = sample(tree, formula).take(MAX_SOURCE_LEVELS + 1);
    node.is_block || is_sphinx_display || outer.any(says_so)
}
