//! How alike two titles are, from 0 to 1.
//!
//! | One title | The other | Likeness |
//! |---|---|---|
//! | `Head cook` | `Cook, head` | 1: case, order and punctuation do not count |
//! | `Head cook` | `Head cook in Oslo` | 0.5: two words of four are shared |
//! | `Head cook` | `Head waiter` | 0: too little of the shorter one is shared |

use std::collections::HashSet;

/// The likeness of two titles that have the same words.
pub(super) const SAME_WORDS: f64 = 1.0;
/// The share of the shorter title's words that the longer must have, or they are not alike at all.
const MIN_SHARE_OF_SHORTER: f64 = 0.75;
/// What stands between a page's own title and the site's name.
const SITE_SEPARATORS: [&str; 5] = [" | ", " - ", " – ", " — ", " · "];

/// The words of a title. `C++` and `C#` keep their signs, which are all that tells them apart.
pub(super) fn title_words(title: &str) -> impl Iterator<Item = &str> {
    title
        .split(|c: char| !c.is_alphanumeric() && c != '+' && c != '#')
        .filter(|word| !word.is_empty())
}

/// The words of a title, in lower case.
pub(super) struct WordSet(HashSet<String>);

impl WordSet {
    pub(super) fn of(title: &str) -> Self {
        Self(title_words(title).map(str::to_lowercase).collect())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the two are alike at all.
    pub(super) fn resembles(&self, other: &Self) -> bool {
        self.likeness(other) > 0.0
    }

    /// The words that both have, as a share of the words that either has.
    fn likeness(&self, other: &Self) -> f64 {
        let shared = self.0.intersection(&other.0).count();
        let shorter = self.0.len().min(other.0.len());
        if shared == 0 || (shared as f64) < shorter as f64 * MIN_SHARE_OF_SHORTER {
            return 0.0;
        }
        let in_either = self.0.len() + other.0.len() - shared;
        shared as f64 / in_either as f64
    }
}

/// What a page calls itself: its top headings, and its title with and without its last part,
/// which may be the site's name.
pub(super) struct PageNames(Vec<WordSet>);

impl PageNames {
    pub(super) fn new(title: &str, headings: &[String]) -> Self {
        let mut names = vec![WordSet::of(title)];
        for separator in SITE_SEPARATORS {
            if let Some((own_title, _site)) = title.rsplit_once(separator) {
                names.push(WordSet::of(own_title));
            }
        }
        names.extend(headings.iter().map(|heading| WordSet::of(heading)));
        Self(names)
    }

    /// How like an item's title is to the nearest of the names.
    pub(super) fn likeness(&self, title: &str) -> f64 {
        let title = WordSet::of(title);
        self.0
            .iter()
            .map(|name| name.likeness(&title))
            .fold(0.0, f64::max)
    }
}
