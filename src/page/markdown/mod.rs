//! A page's main content as Markdown, with its sections.

mod blocks;
mod code;
mod escape;
mod formula;
mod image;
mod image_source;
mod inline;
mod links;
mod lists;
mod outline;
mod plain;
mod table;
mod writer;

use std::cell::OnceCell;
use std::rc::Rc;

use super::constructs::Construct;
use super::content::Content;
use super::tree::{ROOT, Tree};
use super::{PageError, Section};
pub(super) use links::LinkResolver;
use outline::Outline;
pub(crate) use plain::plain_text;
use writer::{Gap, Style, Writer};

const TOO_MANY_ADDRESSES: &str = "the addresses of the page's links and images are out of \
                                  proportion to it, so the later ones were left out";

pub(super) fn write<'a>(
    content: &'a Content<'a>,
    links: &'a LinkResolver<'a>,
    warnings: &mut Vec<String>,
) -> Result<(String, Vec<Section>), PageError> {
    let budget = content.budget;
    let mut converter = Converter {
        content,
        tree: content.tree,
        links,
        writer: Writer::within(budget.markdown_bytes(), budget.address_bytes()),
        outline: Outline::default(),
        lists: Vec::new(),
        card_link: None,
        last_alt: String::new(),
        has_typesetter: OnceCell::new(),
        takes_single_dollars: OnceCell::new(),
    };
    converter.convert(ROOT);
    budget.check_time()?;
    if converter.writer.is_full() {
        return Err(PageError::TooMuchMarkdown(budget.markdown_bytes()));
    }
    if !converter.writer.takes_addresses() {
        warnings.push(TOO_MANY_ADDRESSES.into());
    }
    let markdown = converter.writer.finish();
    let sections = converter.outline.finish(&markdown);
    Ok((markdown, sections))
}

/// `text` as a top heading.
pub(super) fn title(text: &str) -> String {
    let mut writer = Writer::within(usize::MAX, 0);
    writer.one_line = true;
    writer.set_lead("# ".into());
    writer.text(text);
    writer.finish()
}

struct Converter<'a> {
    content: &'a Content<'a>,
    tree: &'a Tree<'a>,
    links: &'a LinkResolver<'a>,
    writer: Writer,
    outline: Outline<'a>,
    /// The lists that are open, outermost first.
    lists: Vec<lists::List>,
    card_link: Option<CardLink>,
    /// The description of the last image that was written.
    last_alt: String,
    /// Whether a script typesets the TeX in the page's text.
    has_typesetter: OnceCell<bool>,
    /// Whether that script also typesets `$x$`.
    takes_single_dollars: OnceCell<bool>,
}

/// A link around several blocks, until the one node inside it that carries it is reached.
struct CardLink {
    carrier: usize,
    target: Rc<str>,
}

/// An element that has been entered and not yet left.
struct OpenElement {
    /// The index after its last descendant.
    end: usize,
    exit: Exit,
    /// The style to go back to.
    outer_style: Style,
}

/// What is left to do when an element ends.
enum Exit {
    /// The element was written whole, or has nothing to write.
    Skip,
    Gap(Gap),
    /// The end of a heading or a term, and the gap after it.
    Line(Gap),
    List,
    /// The end of a list item or a quote, and the gap after it.
    Indent(Gap),
}

impl Converter<'_> {
    /// Recurses only into the cells of data tables, which hold no further tables.
    fn convert(&mut self, root: usize) {
        let mut open: Vec<OpenElement> = Vec::new();
        let mut index = root;
        loop {
            while let Some(element) = open.pop_if(|element| element.end <= index) {
                self.leave(element.exit);
                self.writer.style = element.outer_style;
            }
            if index >= self.tree[root].end || self.is_over_budget() {
                return;
            }
            let node = &self.tree[index];
            if self.content.omitted[index] || self.content.tabs.moved_labels.contains(&index) {
                self.pass_over(index);
                index = node.end;
                continue;
            }
            let outer_style = self.writer.style.clone();
            if let Some(link) = self.card_link.take_if(|link| link.carrier == index) {
                self.writer.style.link = Some(link.target);
            }
            self.writer.style.struck |= node.is_struck() && !self.writer.style.code;
            self.note_ids(index);
            self.title_of_tab(index);
            let exit = self.enter(index);
            index = if matches!(exit, Exit::Skip) {
                node.end
            } else {
                index + 1
            };
            open.push(OpenElement {
                end: node.end,
                exit,
                outer_style,
            });
        }
    }

    fn enter(&mut self, index: usize) -> Exit {
        let node = &self.tree[index];
        let text = || self.tree[index + 1].text();
        match node.construct {
            Some(Construct::Formula { is_displayed }) => self.formula(text(), is_displayed),
            Some(Construct::Icon) => self.icon(text()),
            Some(Construct::Checkbox) => self.checkbox(text()),
            Some(Construct::LineNumbers | Construct::Twin) => {}
            Some(Construct::CodeBlock) | None if node.is_block => return self.enter_block(index),
            Some(Construct::CodeBlock) | None => return self.enter_inline(index),
        }
        Exit::Skip
    }

    fn is_over_budget(&self) -> bool {
        self.writer.is_full() || self.content.budget.is_out_of_time()
    }

    /// How `href` is written as the target of a link or an image, if it is.
    fn target(&self, href: &str) -> Option<String> {
        if !self.writer.takes_addresses() {
            return None;
        }
        self.links.target(href)
    }

    /// Keeps the words on both sides of an omitted node apart.
    fn pass_over(&mut self, index: usize) {
        let node = &self.tree[index];
        let takes_room = node.is_text()
            || matches!(
                node.tag(),
                "input" | "select" | "textarea" | "button" | "svg"
            );
        if node.is_block {
            self.writer.gap(Gap::Space);
        } else if takes_room {
            self.writer.gap(Gap::Seam);
        }
    }

    /// Passes the node's ids to the outline. The id of a section, an anchor or an empty element may
    /// become the anchor of a heading that follows: pages put it there as often as on the heading.
    fn note_ids(&mut self, index: usize) {
        let node = &self.tree[index];
        let is_empty = self.content.measures[index].text == 0;
        for (name, value) in node.attributes() {
            if name == "id" || (name == "name" && node.tag() == "a") {
                let is_section = matches!(node.tag(), "section" | "article" | "a")
                    || node.attr_has("class", "section");
                self.outline.note_id(value, is_section || is_empty);
            }
        }
    }

    fn leave(&mut self, exit: Exit) {
        match exit {
            Exit::Skip => {}
            Exit::Gap(gap) => self.writer.gap(gap),
            Exit::Line(gap) => {
                self.writer.one_line = false;
                self.writer.set_lead(String::new());
                self.writer.gap(gap);
            }
            Exit::List => self.leave_list(),
            Exit::Indent(gap) => {
                // Drop the checkbox of a task that had no text.
                self.writer.set_lead(String::new());
                self.writer.outdent();
                self.writer.gap(gap);
            }
        }
    }
}
