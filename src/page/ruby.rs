//! Ruby: the readings that stand above Japanese or Chinese words. In the markup they stand within
//! the words, so they are taken out of the document before anything reads it.
//!
//! `web/src/markdown/ruby.ts` does the same in a tab. Both are tested against
//! `tests/cases/markdown`.

use std::borrow::Cow;
use std::sync::LazyLock;

use dom_query::{Document, NodeId, NodeRef};
use foldhash::HashMap;
use regex::Regex;

use super::content::Content;
use super::tree::{ROOT, one_line};

/// By `<ruby>`, the reading that it had.
#[derive(Default)]
pub(super) struct Readings(HashMap<NodeId, String>);

/// Leaves each word whole: without readings, and without the white space that laid them out.
pub(super) fn take_readings(document: &Document) -> Readings {
    let rubies = outermost(document.root(), &["ruby"]);
    let mut readings = Readings::default();
    for ruby in &rubies {
        readings.0.insert(ruby.id, take_reading(ruby));
        trim_base(ruby);
    }
    for ruby in &rubies {
        for beside in [ruby.prev_sibling(), ruby.next_sibling()].iter().flatten() {
            close_gaps(beside);
        }
    }
    let mut words: Vec<NodeRef<'_>> = Vec::new();
    for ruby in rubies {
        match words.last() {
            Some(word) if continues(&ruby, word) => readings.merge(&ruby, word),
            _ => words.push(ruby),
        }
    }
    for word in words {
        word.normalize();
    }
    readings
}

impl Readings {
    /// Makes one element of a word that has one for each character, since a label or a title is
    /// looked for in one text.
    fn merge(&mut self, ruby: &NodeRef<'_>, word: &NodeRef<'_>) {
        for child in ruby.children() {
            word.append_child(&child);
        }
        ruby.remove_from_parent();
        let reading = self.0.remove(&ruby.id).unwrap_or_default();
        append_syllables(self.0.entry(word.id).or_default(), &reading);
    }

    /// Those of the main content, as words. The kana that end a word are added to its reading, so
    /// that 食べる gives たべる.
    pub(super) fn within(&self, content: &Content<'_>) -> String {
        let mut words = String::new();
        if self.0.is_empty() {
            return words;
        }
        let tree = content.tree;
        for node in content.present(ROOT) {
            let Some(reading) = self.0.get(&tree[node].source) else {
                continue;
            };
            append_syllables(&mut words, reading);
            let next = tree[node].end;
            let has_sibling = next < tree[tree[node].parent].end;
            if has_sibling && tree[next].tag() == "ruby" {
                continue;
            }
            if has_sibling {
                words.extend(tree[next].text().chars().take_while(is_hiragana));
            }
            words.push(' ');
        }
        one_line(&words)
    }
}

/// A text that holds HTML, such as a title in JSON-LD, with only the base of each ruby.
pub(super) fn without_markup(text: &str) -> Cow<'_, str> {
    // A reading ends at the next of ruby's tags, since its own end tag is optional.
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        let name = "(?:ruby|rb|rtc|rt|rp)";
        let rest = r"(?:\s[^<>]*)?>";
        let reading = format!("<(?:rtc|rt|rp){rest}(?:[^<]|</?[^r/<>][^<>]*>)*");
        Regex::new(&format!("(?i){reading}|</?{name}{rest}")).expect("the pattern is valid")
    });
    // Ask for a whole element, so that a title such as `The <rt> element` stays.
    if !text.contains("</ruby>") && !text.contains("</RUBY>") {
        return text.into();
    }
    MARKUP.replace_all(text, "")
}

/// The elements of these names under `root` that are in no other, in reading order.
fn outermost<'d>(root: NodeRef<'d>, names: &[&str]) -> Vec<NodeRef<'d>> {
    let mut found = Vec::new();
    let mut pending = Vec::from_iter(root.first_element_child());
    while let Some(element) = pending.pop() {
        pending.extend(element.next_element_sibling());
        if names.iter().any(|name| element.has_name(name)) {
            found.push(element);
        } else {
            pending.extend(element.first_element_child());
        }
    }
    found
}

fn take_reading(ruby: &NodeRef<'_>) -> String {
    for bracket in outermost(*ruby, &["rp"]) {
        bracket.remove_from_parent();
    }
    let mut reading = String::new();
    for annotation in outermost(*ruby, &["rt", "rtc"]) {
        append_syllables(&mut reading, annotation.text().trim());
        annotation.remove_from_parent();
    }
    reading
}

/// Kana run on, and the syllables of pinyin stand apart.
fn append_syllables(reading: &mut String, more: &str) {
    let runs_on = reading.ends_with(is_unspaced) && more.starts_with(is_unspaced);
    if !runs_on && !reading.is_empty() {
        reading.push(' ');
    }
    reading.push_str(more);
}

/// Keeps the spaces in a base of another script, where they part words.
fn trim_base(ruby: &NodeRef<'_>) {
    let base = ruby.text();
    let base = base.trim_ascii();
    if !base.starts_with(is_unspaced) || !base.ends_with(is_unspaced) {
        return;
    }
    for node in ruby.descendants().iter().filter(|node| node.is_text()) {
        node.set_text(node.text().trim_ascii());
    }
}

/// Removes the white space at either end of a text that only lays out the source.
fn close_gaps(node: &NodeRef<'_>) {
    if !node.is_text() {
        return;
    }
    let before = base_of(node.prev_sibling());
    let after = base_of(node.next_sibling());
    let text = node.text();
    let words = text.trim_ascii();
    if words.is_empty() {
        if is_layout(&before, &text, &after) {
            node.remove_from_parent();
        }
        return;
    }
    let mut leading = &text[..text.len() - text.trim_ascii_start().len()];
    let mut trailing = &text[text.trim_ascii_end().len()..];
    if is_layout(&before, leading, words) {
        leading = "";
    }
    if is_layout(words, trailing, &after) {
        trailing = "";
    }
    node.set_text(format!("{leading}{words}{trailing}"));
}

/// Empty for anything but a `<ruby>`.
fn base_of(node: Option<NodeRef<'_>>) -> String {
    match node {
        Some(ruby) if ruby.has_name("ruby") => ruby.text().to_string(),
        _ => String::new(),
    }
}

/// A line break is layout, and so is a space between single characters, which makes room for their
/// pinyin. Any other space is meant, as between a person's two names.
fn is_layout(before: &str, gap: &str, after: &str) -> bool {
    let is_single = |text: &str| text.chars().nth(1).is_none();
    let parts_characters = is_single(before) && is_single(after);
    before.ends_with(is_unspaced)
        && after.starts_with(is_unspaced)
        && (gap.contains('\n') || parts_characters)
}

/// Keeps an element with attributes apart, since a selector or a link may name it.
fn continues(ruby: &NodeRef<'_>, word: &NodeRef<'_>) -> bool {
    let is_adjacent = ruby.prev_sibling().is_some_and(|node| node.id == word.id);
    is_adjacent && ruby.attrs().is_empty() && word.attrs().is_empty()
}

/// Chinese and Japanese characters and punctuation, which have no spaces between them.
fn is_unspaced(c: char) -> bool {
    matches!(
        c,
        '\u{3001}'..='\u{312f}'
            | '\u{3400}'..='\u{9fff}'
            | '\u{f900}'..='\u{faff}'
            | '\u{ff01}'..='\u{ff9f}'
            | '\u{20000}'..='\u{3ffff}'
    )
}

fn is_hiragana(c: &char) -> bool {
    ('\u{3041}'..='\u{309f}').contains(c)
}
