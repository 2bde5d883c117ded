//! A document as a flat list in reading order, so that every pass is a loop and none recurses.

use std::cell::Ref;
use std::ops::{Index, Range};

use dom_query::{Document, Element, NodeData, NodeId, NodeRef};
use html5ever::tendril::StrTendril;

use super::PageError;
use super::constructs::{self, Construct};

/// The index of `<html>`, which is its own parent.
pub(super) const ROOT: usize = 0;

/// Elements and text. A node's descendants follow it directly.
pub(super) struct Tree<'a> {
    nodes: Vec<Node<'a>>,
}

pub(super) struct Node<'a> {
    pub(super) source: NodeId,
    pub(super) parent: usize,
    /// The index after the last descendant.
    pub(super) end: usize,
    pub(super) is_block: bool,
    pub(super) construct: Option<Construct>,
    data: Data<'a>,
}

enum Data<'a> {
    Element(Ref<'a, Element>),
    Text(StrTendril),
}

impl<'a> Tree<'a> {
    pub(super) fn new(document: &'a Document, max_depth: usize) -> Result<Self, PageError> {
        let mut tree = Self::as_written(document, max_depth)?;
        let mut texts = Vec::new();
        for found in constructs::find(&tree) {
            let node = &mut tree.nodes[found.node];
            node.construct = Some(found.construct);
            node.is_block |= found.construct == Construct::CodeBlock;
            if let Some(text) = found.text {
                texts.push((found.node, text));
            }
        }
        if !texts.is_empty() {
            tree.replace_contents(texts, document.root().id);
        }
        Ok(tree)
    }

    /// Makes each text all that is in its element. The texts come in reading order, and get
    /// `source`, which no selector must match.
    fn replace_contents(&mut self, texts: Vec<(usize, String)>, source: NodeId) {
        let old = std::mem::take(&mut self.nodes);
        self.nodes.reserve(old.len() + texts.len());
        let mut texts = texts.into_iter().peekable();
        let mut new_index = Vec::with_capacity(old.len() + 1);
        let mut replaced_until = 0;
        for (index, node) in old.into_iter().enumerate() {
            new_index.push(self.nodes.len());
            if index < replaced_until {
                continue;
            }
            let end = node.end;
            self.nodes.push(node);
            if let Some((_, text)) = texts.next_if(|(element, _)| *element == index) {
                replaced_until = end;
                self.nodes.push(Node {
                    source,
                    parent: index,
                    end,
                    is_block: false,
                    construct: None,
                    data: Data::Text(text.into()),
                });
            }
        }
        new_index.push(self.nodes.len());
        for node in &mut self.nodes {
            node.parent = new_index[node.parent];
            node.end = new_index[node.end];
        }
    }

    fn as_written(document: &'a Document, max_depth: usize) -> Result<Self, PageError> {
        let mut nodes: Vec<Node<'a>> = Vec::with_capacity(document.tree.len());
        // The elements that the walk is inside, outermost first.
        let mut open: Vec<(usize, NodeRef<'a>)> = Vec::new();
        let mut next = document.root().first_element_child();
        loop {
            let Some(source) = next else {
                let Some((index, finished)) = open.pop() else {
                    return Ok(Self { nodes });
                };
                nodes[index].end = nodes.len();
                next = finished.next_sibling();
                continue;
            };
            let index = nodes.len();
            let parent = open.last().map_or(ROOT, |(parent, _)| *parent);
            let node = |data, is_block| Node {
                source: source.id,
                parent,
                end: index + 1,
                is_block,
                construct: None,
                data,
            };
            if let Some(element) = source.element_ref() {
                if open.len() >= max_depth {
                    return Err(PageError::TooDeep(max_depth));
                }
                let is_block = is_block(&element.name.local);
                nodes.push(node(Data::Element(element), is_block));
                next = source.first_child();
                open.push((index, source));
            } else {
                if let Some(text) = text_of(&source) {
                    nodes.push(node(Data::Text(text), false));
                }
                next = source.next_sibling();
            }
        }
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Every node, in reading order.
    pub(super) fn nodes(&self) -> impl Iterator<Item = &Node<'a>> {
        self.nodes.iter()
    }

    /// The node and its descendants.
    pub(super) fn span(&self, index: usize) -> Range<usize> {
        index..self[index].end
    }

    pub(super) fn children(&self, index: usize) -> impl Iterator<Item = usize> {
        let end = self[index].end;
        let within = move |child: usize| (child < end).then_some(child);
        std::iter::successors(within(index + 1), move |&child| within(self[child].end))
    }

    /// The child element, if there is exactly one.
    pub(super) fn only_element(&self, index: usize) -> Option<usize> {
        let mut elements = self.children(index).filter(|&child| !self[child].is_text());
        let first = elements.next();
        if elements.next().is_some() {
            None
        } else {
            first
        }
    }

    /// The first child that is neither white space nor a style sheet, if it is among the first few.
    pub(super) fn first_content(&self, index: usize) -> Option<usize> {
        const MAX_CHILDREN: usize = 4;
        let mut children = self.children(index).take(MAX_CHILDREN);
        children.find(|&child| !self[child].is_blank() && self[child].tag() != "style")
    }

    /// The next sibling that is more than white space.
    pub(super) fn next_beside(&self, index: usize) -> Option<usize> {
        let siblings_end = self[self[index].parent].end;
        (self[index].end..siblings_end).find(|&next| !self[next].is_blank())
    }

    /// Nearest first.
    pub(super) fn ancestors(&self, index: usize) -> impl Iterator<Item = usize> {
        let parent = |node: usize| (node != ROOT).then(|| self[node].parent);
        std::iter::successors(parent(index), move |&node| parent(node))
    }

    /// The nodes of `range`, less the subtrees whose root `skip` accepts.
    pub(super) fn walk(
        &self,
        range: Range<usize>,
        skip: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = usize> {
        let mut next = range.start;
        std::iter::from_fn(move || {
            while next < range.end && skip(next) {
                next = self[next].end;
            }
            if next >= range.end {
                return None;
            }
            let node = next;
            next += 1;
            Some(node)
        })
    }

    /// The text under a node on one line, less the subtrees that `skip` accepts.
    pub(super) fn text(&self, index: usize, skip: impl Fn(usize) -> bool) -> String {
        let mut text = String::new();
        for inner in self.walk(self.span(index), skip) {
            let node = &self[inner];
            if node.is_block || node.tag() == "br" {
                text.push(' ');
            } else {
                text.push_str(node.text());
            }
        }
        one_line(&text)
    }
}

/// `None` for a comment, or anything else that is not a text node.
fn text_of(source: &NodeRef<'_>) -> Option<StrTendril> {
    source.query_or(None, |node| match &node.data {
        NodeData::Text { contents } => Some(contents.clone()),
        _ => None,
    })
}

impl<'a> Index<usize> for Tree<'a> {
    type Output = Node<'a>;

    fn index(&self, index: usize) -> &Node<'a> {
        &self.nodes[index]
    }
}

impl Node<'_> {
    /// Empty for text.
    #[inline]
    pub(super) fn tag(&self) -> &str {
        match &self.data {
            Data::Element(element) => &element.name.local,
            Data::Text(_) => "",
        }
    }

    /// Empty for an element.
    pub(super) fn text(&self) -> &str {
        match &self.data {
            Data::Element(_) => "",
            Data::Text(text) => text,
        }
    }

    pub(super) fn is_text(&self) -> bool {
        matches!(self.data, Data::Text(_))
    }

    /// Text that is only white space.
    pub(super) fn is_blank(&self) -> bool {
        self.is_text() && self.text().trim_start().is_empty()
    }

    pub(super) fn is_code_block(&self) -> bool {
        self.construct == Some(Construct::CodeBlock) || self.tag() == "pre"
    }

    pub(super) fn attributes(&self) -> impl Iterator<Item = (&str, &str)> {
        let attributes = match &self.data {
            Data::Element(element) => element.attrs.as_slice(),
            Data::Text(_) => &[],
        };
        attributes
            .iter()
            .map(|attribute| (&*attribute.name.local, &*attribute.value))
    }

    #[inline]
    pub(super) fn attr(&self, name: &str) -> Option<&str> {
        self.attributes()
            .find(|(found, _)| *found == name)
            .map(|(_, value)| value.trim_ascii())
    }

    /// Whether the attribute is a list of words that has `word`, in any letter case.
    pub(super) fn attr_has(&self, name: &str, word: &str) -> bool {
        self.attr(name).is_some_and(|words| {
            words
                .split_ascii_whitespace()
                .any(|found| found.eq_ignore_ascii_case(word))
        })
    }

    pub(super) fn classes(&self) -> impl Iterator<Item = &str> {
        self.attr("class")
            .unwrap_or_default()
            .split_ascii_whitespace()
    }

    pub(super) fn heading_level(&self) -> Option<u8> {
        match self.tag().as_bytes() {
            [b'h', digit @ b'1'..=b'6'] => Some(digit - b'0'),
            _ => None,
        }
    }

    pub(super) fn is_main(&self) -> bool {
        self.tag() == "main" || self.attr_has("role", "main")
    }

    pub(super) fn is_struck(&self) -> bool {
        super::struck::is_struck(self.tag(), self.attr("class"), self.attr("style"))
    }

    pub(super) fn is_link(&self) -> bool {
        self.tag() == "a" && self.attr("href").is_some()
    }
}

#[rustfmt::skip]
fn is_block(tag: &str) -> bool {
    matches!(
        tag,
        "address" | "article" | "aside" | "blockquote" | "body" | "caption" | "center" | "dd"
            | "details" | "dialog" | "div" | "dl" | "dt" | "fieldset" | "figcaption" | "figure"
            | "footer" | "form" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "header" | "hgroup"
            | "hr" | "html" | "legend" | "li" | "main" | "menu" | "nav" | "ol" | "p" | "pre"
            | "search" | "section" | "summary" | "table" | "tbody" | "td" | "tfoot" | "th"
            | "thead" | "tr" | "ul"
    )
}

/// Characters that show nothing: controls, and those that can smuggle text past a reader.
pub(super) fn is_invisible(c: char) -> bool {
    match c {
        // The soft hyphen, and the spaces and joiners of no width.
        '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}' => true,
        // Changes of writing direction.
        '\u{202a}'..='\u{202e}' => true,
        // The private use area, where icon fonts keep their pictures.
        '\u{e000}'..='\u{f8ff}' => true,
        // Tags, which are an unseen copy of ASCII.
        '\u{e0000}'..='\u{e007f}' => true,
        _ => c.is_control() && !c.is_whitespace(),
    }
}

/// `text` with single spaces and nothing invisible.
pub(super) fn one_line(text: &str) -> String {
    text.replace(is_invisible, "")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}
