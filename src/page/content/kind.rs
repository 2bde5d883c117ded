//! The kinds of page whose content is told from its surroundings by rules of their own.

use url::Url;

use crate::page::tree::Tree;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Comments are its content.
    Discussion,
    /// Cards for other products are not its content.
    Product,
    /// The boxes beside its text are its content.
    Vacancy,
    Other,
}

impl Kind {
    pub(super) fn of(tree: &Tree<'_>, url: &Url) -> Self {
        let words = url
            .domain()
            .unwrap_or_default()
            .split('.')
            .take(1)
            .chain(url.path().split(['/', '.']));
        let by_address = || words.into_iter().find_map(Self::named);
        (0..tree.len())
            .find_map(|node| Self::declared(tree, node))
            .or_else(by_address)
            .unwrap_or(Self::Other)
    }

    #[rustfmt::skip]
    fn named(word: &str) -> Option<Self> {
        match word {
            "forum" | "forums" | "topic" | "thread" | "threads" | "discussion" | "discussions" | "questions"
            | "comments" | "viewtopic" | "showthread" => Some(Self::Discussion),
            "job" | "jobs" | "careers" | "vacancy" | "vacancies" | "positions" => Some(Self::Vacancy),
            _ => None,
        }
    }

    fn declared(tree: &Tree<'_>, index: usize) -> Option<Self> {
        let node = &tree[index];
        let types = [
            ("JobPosting", Self::Vacancy),
            ("DiscussionForumPosting", Self::Discussion),
            ("QAPage", Self::Discussion),
        ];
        let named_in = |text: &str| {
            types
                .iter()
                .find(|(name, _)| text.contains(name))
                .map(|(_, kind)| *kind)
        };
        match node.tag() {
            "meta" if node.attr("property") == Some("og:type") => matches!(
                node.attr("content")?,
                "product" | "og:product" | "product.item"
            )
            .then_some(Self::Product),
            "script" if node.attr_has("type", "application/ld+json") => {
                named_in(tree[tree.children(index).next()?].text())
            }
            _ if node.classes().any(|class| class.starts_with("job-desc")) => Some(Self::Vacancy),
            _ => named_in(node.attr("itemtype")?),
        }
    }
}
