//! Omits what a site sets around a story and between its paragraphs.

use url::Url;

use super::kind::{PageKind, has_slug};
use super::names::has_word;
use super::share::Share;
use super::story::Story;
use super::teasers::Teasers;
use super::{Content, links};

/// An element with more than this is the story itself, whatever it looks like.
const MAX_INSERT_SHARE_OF_STORY: Share = Share::one_in(3);

pub(super) fn omit(content: &mut Content<'_>, story: &Story, kind: PageKind, url: &Url) {
    let teasers = Teasers::find(content, url);
    let length = content.measures[story.home].text;
    let cards_are_content = cards_are_content(content, story, &teasers);
    // Keep the links of a manual: its "See also" is its author's.
    let is_news = kind == PageKind::Article && content.measures[story.home].code_blocks == 0;
    content.omit(|content, node| {
        let own = &content.measures[node];
        if own.is_empty() || content.tree[node].is_text() || story.needs(content, node) {
            return false;
        }
        if !content.holds(story.home, node) && teasers.is_teaser(node) {
            return true;
        }
        if !is_news || own.states_facts() || Share::of(own.text, length) > MAX_INSERT_SHARE_OF_STORY
        {
            return false;
        }
        let is_card = teasers.is_teaser(node) && is_more_than_bullet(content, node);
        (is_card && !cards_are_content)
            || is_show(content, node)
            || is_credited_photo(content, node)
            || is_pointer(content, node, url)
    });
}

/// Keep the cards of "Our ten best soups": they are what the story is about.
fn cards_are_content(content: &Content<'_>, story: &Story, teasers: &Teasers) -> bool {
    let cards = teasers.length_in(content, story.home);
    let headline = story.headline.or(content.top_heading());
    let headline = headline.map(|node| content.text(node).to_lowercase());
    let is_roundup = headline.is_some_and(|text| {
        let mut words = text.split_whitespace();
        words.any(|word| matches!(word, "best" | "top" | "ideas") || word.parse::<u8>().is_ok())
    });
    let share = Share::of(cards, content.measures[story.home].text);
    story.only_introduces(cards) || (is_roundup && share > MAX_INSERT_SHARE_OF_STORY)
}

/// An author's own list of links has neither pictures nor headings.
fn is_more_than_bullet(content: &Content<'_>, teaser: usize) -> bool {
    let own = &content.measures[teaser];
    own.images > 0 || own.headings > 0 || (own.blocks > 1 && content.tree[teaser].tag() != "li")
}

const SHOW_WORDS: &[&str] = &[
    "gallery",
    "slideshow",
    "video",
    "rollover",
    "hovercard",
    "promo",
    "cta",
    "tags",
    "recirculation",
];

/// Omit players, galleries, cards that open under the pointer and promotions. Keep what quotes
/// someone: sites name any embedded post a `video`.
fn is_show(content: &Content<'_>, node: usize) -> bool {
    let element = &content.tree[node];
    !matches!(element.tag(), "tr" | "td" | "th" | "li" | "code")
        && has_word(element, SHOW_WORDS)
        && !content.has_tag(node, &["blockquote"])
}

const MAX_CAPTION_LENGTH: u32 = 400;
const CREDITS: &[&str] = &[
    "©",
    "credit:",
    "photo:",
    "photos:",
    "photo by",
    "photo/",
    "photograph:",
    "image:",
    "picture:",
    "foto:",
    "getty",
    "reuters",
    "afp",
    "/ap",
    "ap photo",
    "shutterstock",
    "unsplash",
    "alamy",
];

/// Omit a picture whose caption credits a photographer or an agency: it decorates the story. A
/// chart stays, and so does the author's own picture.
fn is_credited_photo(content: &Content<'_>, node: usize) -> bool {
    let tree = content.tree;
    let own = &content.measures[node];
    if own.text > MAX_CAPTION_LENGTH || own.headings > 0 {
        return false;
    }
    let is_figure = own.images > 0 && matches!(tree[node].tag(), "figure" | "div");
    let is_caption = tree[node].tag() == "figcaption" || has_word(&tree[node], &["caption"]);
    if !is_figure && !is_caption {
        return false;
    }
    let text = content.text(node).to_lowercase();
    let is_named_credit =
        |inner: usize| has_word(&tree[inner], &["credit", "credits", "copyright"]);
    CREDITS.iter().any(|credit| text.contains(credit)) || content.present(node).any(is_named_credit)
}

const POINTER_LABELS: &[&str] = &[
    "related",
    "read more",
    "read also",
    "also read",
    "see more",
    "more:",
    "read:",
    "watch:",
    "read next",
    "don't miss",
    "click here",
];
const MAX_POINTER_LENGTH: u32 = 300;
const MIN_LABELLED_POINTER_LINK_SHARE: Share = Share::percent(40);
const MIN_BARE_POINTER_LINK_SHARE: Share = Share::percent(90);

/// Omit a line or a list that only points to other stories: by a label such as "Read more", or by
/// being nothing but their linked headlines.
fn is_pointer(content: &Content<'_>, node: usize, url: &Url) -> bool {
    let tree = content.tree;
    let own = &content.measures[node];
    let is_line_or_list = matches!(
        tree[node].tag(),
        "p" | "div" | "ul" | "aside" | "blockquote"
    );
    if !is_line_or_list || own.text > MAX_POINTER_LENGTH || own.links == 0 {
        return false;
    }
    if own.link_share() < MIN_LABELLED_POINTER_LINK_SHARE {
        return false;
    }
    let text = content.text(node).to_lowercase();
    if POINTER_LABELS.iter().any(|label| text.starts_with(label)) {
        return true;
    }
    let mut targets = content
        .present(node)
        .filter_map(|inner| links::target(&tree[inner]));
    own.link_share() >= MIN_BARE_POINTER_LINK_SHARE
        && targets.all(|href| links::is_on_site(href, url) && has_slug(href))
}
