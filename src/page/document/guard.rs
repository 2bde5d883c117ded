//! Stands between the tokenizer and the tree, and stops a page at the token that passes a limit.
//!
//! It looks at each token, because a few bytes can make the tree builder copy hundreds of elements.

use std::cell::{Cell, RefCell};

use dom_query::{Document, NodeId};
use html5ever::tokenizer::{Tag, TagKind, Token, TokenSink, TokenSinkResult};
use html5ever::tree_builder::{Tracer, TreeBuilder, TreeBuilderOpts, TreeSink};
use html5ever::{Attribute, local_name};

use super::attributes::MAX_ATTRIBUTES;
use crate::config::Limits;
use crate::page::PageError;
use crate::page::budget::Budget;

/// While parsing, allow this many levels too many: the parser also holds a few nodes that are not
/// levels. The exact depth is checked on the finished tree.
const DEPTH_SLACK: usize = 16;
/// A page may have a node for every so many bytes of `limits.page_bytes`. A node takes some 300
/// bytes while the page is converted.
const PAGE_BYTES_PER_NODE: usize = 5;
/// Nodes that any page may have, however small it or `limits.page_bytes` is.
const NODE_SLACK: usize = 4096;
/// Later `<html>` and `<body>` tags are ignored. They could only add attributes to the first, and
/// each is compared with all that it has by then.
const MAX_ROOT_TAGS: usize = 64;
/// The rest of a longer `class` is ignored: rules read an element's classes for each thing in it.
const MAX_CLASS_BYTES: usize = 4096;

pub(super) struct Guard<'a> {
    builder: TreeBuilder<NodeId, Document>,
    budget: &'a Budget,
    max_depth: usize,
    max_nodes: usize,
    html_bytes: usize,
    refusal: RefCell<Option<PageError>>,
    has_seen_token: Cell<bool>,
    root_tags: Cell<usize>,
    root_attributes: Cell<usize>,
    copied_bytes: Cell<usize>,
    /// The newest element whose attributes are counted in `copied_bytes`.
    last_counted: Cell<Option<NodeId>>,
}

impl<'a> Guard<'a> {
    pub(super) fn new(html_bytes: usize, limits: &Limits, budget: &'a Budget) -> Self {
        // Switch scripting off, so that what is in `<noscript>` is parsed as elements, not text.
        let options = TreeBuilderOpts {
            scripting_enabled: false,
            ..TreeBuilderOpts::default()
        };
        Self {
            builder: TreeBuilder::new(Document::default(), options),
            budget,
            max_depth: limits.page_depth,
            max_nodes: (limits.page_bytes / PAGE_BYTES_PER_NODE).max(NODE_SLACK),
            html_bytes,
            refusal: RefCell::new(None),
            has_seen_token: Cell::new(false),
            root_tags: Cell::new(0),
            root_attributes: Cell::new(0),
            copied_bytes: Cell::new(0),
            last_counted: Cell::new(None),
        }
    }

    /// Whether a token has come since this was last asked. If not, the tokenizer is in a long one.
    pub(super) fn take_progress(&self) -> bool {
        self.has_seen_token.take()
    }

    /// Called after each piece of the page.
    pub(super) fn check(&self) -> Result<(), PageError> {
        if let Some(refusal) = self.refusal.take() {
            return Err(refusal);
        }
        // Forget the parser's complaints: nothing reads them, and there can be one for each byte.
        self.builder.sink.errors.borrow_mut().clear();
        if self.open_elements().len() > self.max_depth.saturating_add(DEPTH_SLACK) {
            return Err(PageError::TooDeep(self.max_depth));
        }
        self.budget.check_time()
    }

    pub(super) fn finish(self) -> Result<Document, PageError> {
        self.check()?;
        Ok(self.builder.sink.finish())
    }

    fn build(&self, mut token: Token, line: u64) -> Result<TokenSinkResult<NodeId>, PageError> {
        let mut own_nodes = 1;
        if let Token::TagToken(tag) = &mut token {
            if tag.kind == TagKind::EndTag {
                own_nodes = 0;
            } else if is_root(tag) && !self.take_root_tag(tag)? {
                return Ok(TokenSinkResult::Continue);
            }
            if tag.attrs.len() > MAX_ATTRIBUTES {
                return Err(PageError::TooManyAttributes(MAX_ATTRIBUTES));
            }
            shorten_class(tag);
        }
        let nodes_before = self.builder.sink.tree.len();
        let result = self.builder.process_token(token, line);
        let nodes = self.builder.sink.tree.len();
        if nodes > self.max_nodes {
            return Err(PageError::TooManyNodes(self.max_nodes));
        }
        if nodes > nodes_before + own_nodes {
            self.count_copies(nodes)?;
        }
        Ok(result)
    }

    /// Counts an `<html>` or `<body>` tag, and says whether it is still heeded.
    fn take_root_tag(&self, tag: &Tag) -> Result<bool, PageError> {
        if self.root_tags.get() == MAX_ROOT_TAGS {
            return Ok(false);
        }
        self.root_tags.update(|tags| tags + 1);
        self.root_attributes.update(|count| count + tag.attrs.len());
        if self.root_attributes.get() > MAX_ATTRIBUTES {
            return Err(PageError::TooManyAttributes(MAX_ATTRIBUTES));
        }
        Ok(true)
    }

    /// Refuses a page that multiplies itself: the parser copies unclosed formatting tags, with
    /// their attributes, into every later block.
    fn count_copies(&self, nodes: usize) -> Result<(), PageError> {
        for id in self.open_elements() {
            if Some(id) > self.last_counted.get() {
                self.last_counted.set(Some(id));
                self.copied_bytes
                    .update(|bytes| bytes + self.attribute_bytes(id));
            }
        }
        let has_more_nodes_than_bytes = nodes > self.html_bytes + NODE_SLACK;
        let copies_too_much = self.copied_bytes.get() > self.budget.copied_attribute_bytes();
        if has_more_nodes_than_bytes || copies_too_much {
            return Err(PageError::Multiplies);
        }
        Ok(())
    }

    fn attribute_bytes(&self, id: NodeId) -> usize {
        let node = self.builder.sink.tree.get_unchecked(&id);
        let Some(element) = node.element_ref() else {
            return 0;
        };
        let sizes = element.attrs.iter().map(|attribute| {
            size_of::<Attribute>() + attribute.name.local.len() + attribute.value.len()
        });
        sizes.sum()
    }

    /// Those that the parser still holds, oldest first.
    fn open_elements(&self) -> Vec<NodeId> {
        let held = HeldNodes::default();
        self.builder.trace_handles(&held);
        let mut open = held.0.into_inner();
        open.sort_unstable();
        open.dedup();
        open
    }
}

impl TokenSink for Guard<'_> {
    type Handle = NodeId;

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<NodeId> {
        if !matches!(token, Token::ParseError(_)) {
            self.has_seen_token.set(true);
        }
        if self.refusal.borrow().is_some() || self.budget.is_out_of_time() {
            return TokenSinkResult::Continue;
        }
        self.build(token, line).unwrap_or_else(|refusal| {
            self.refusal.replace(Some(refusal));
            TokenSinkResult::Continue
        })
    }

    fn end(&self) {
        self.builder.end();
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.builder
            .adjusted_current_node_present_but_not_in_html_namespace()
    }
}

fn is_root(tag: &Tag) -> bool {
    tag.name == local_name!("html") || tag.name == local_name!("body")
}

fn shorten_class(tag: &mut Tag) {
    for attribute in &mut tag.attrs {
        if attribute.value.len() > MAX_CLASS_BYTES && attribute.name.local == local_name!("class") {
            let end = attribute.value.floor_char_boundary(MAX_CLASS_BYTES);
            attribute.value = attribute.value[..end].into();
        }
    }
}

#[derive(Default)]
struct HeldNodes(RefCell<Vec<NodeId>>);

impl Tracer for HeldNodes {
    type Handle = NodeId;

    fn trace_handle(&self, node: &NodeId) {
        self.0.borrow_mut().push(*node);
    }
}
