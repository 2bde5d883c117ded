//! What every back end is given, and the questions that it answers.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::IndexError;
use super::parts::Parts;
use super::search::{Form, Found, Search};

#[derive(Debug, Clone, Default)]
pub(crate) struct Query {
    pub(crate) words: Vec<Word>,
    /// All must hold.
    pub(crate) conditions: Vec<Condition>,
}

/// One word of a query. It matches where any of its terms does.
#[derive(Debug, Clone)]
pub(crate) struct Word {
    pub(crate) terms: Vec<String>,
    /// Optional words only add to the score, unless no word is required: then one must match.
    pub(crate) required: bool,
}

#[derive(Debug, Clone)]
pub(crate) enum Condition {
    /// The document has this key.
    Key(String),
    /// The document has this number, within inclusive bounds.
    Range {
        number: String,
        min: Option<f64>,
        max: Option<f64>,
    },
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Not(Box<Condition>),
    /// One of the document's parts meets this.
    Part(Box<Condition>),
}

/// Ties break by [`Document::order`].
#[derive(Debug, Clone)]
pub(crate) enum Order {
    Path,
    Relevance,
    /// Documents without the number come last.
    Number {
        name: String,
        descending: bool,
    },
    /// By the number of each document's first part that meets `part`.
    NumberOfPart {
        name: String,
        descending: bool,
        part: Condition,
    },
}

#[derive(Debug, Default)]
pub(crate) struct Rows {
    pub(crate) total: usize,
    /// Each document's [`Document::stored`].
    pub(crate) stored: Vec<String>,
}

/// What a document is replaced and deleted by.
pub(crate) type DocumentId = u64;

/// What a back end is given to index.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Document {
    /// Unique, and ordered as the paths are.
    pub(crate) order: String,
    /// An item's terms, separated by spaces, for each of [`TEXT_FIELDS`].
    pub(crate) texts: [String; 3],
    /// A page's [wording](super::wording).
    pub(crate) wording: String,
    /// The document's words as they are spelled, separated by spaces, for mending typos.
    pub(crate) spellings: String,
    pub(crate) keys: Vec<String>,
    pub(crate) numbers: Vec<(String, f64)>,
    /// Values to group by. A name may repeat.
    pub(crate) labels: Vec<(String, String)>,
    pub(crate) parts: Parts,
    pub(crate) stored: String,
}

/// The texts of an item and their weights. `headings` has the words of its fields.
pub(crate) const TEXT_FIELDS: [(&str, f32); 3] = [("title", 3.0), ("headings", 1.5), ("body", 1.0)];

/// The names that documents use for their numbers and labels.
#[derive(Debug, Default)]
pub(crate) struct Columns {
    pub(crate) numbers: BTreeSet<String>,
    pub(crate) labels: BTreeSet<String>,
}

/// One whole set of documents. Calls block.
pub(crate) trait Backend: Send + Sync {
    fn rows(&self, query: &Query, order: &Order, window: Range<usize>) -> Result<Rows, IndexError>;

    fn count(&self, query: &Query) -> Result<usize, IndexError>;

    /// Whether some document is known to have `key`. Unlike the others, this must not block.
    fn is_known_to_have_key(&self, _key: &str) -> bool {
        false
    }

    /// How many matching documents have each value of `label`, in any order.
    fn labels(&self, query: &Query, label: &str) -> Result<Vec<(String, usize)>, IndexError>;

    /// How many pages have each of the `forms`.
    fn pages_with(&self, forms: &[Form]) -> Result<Vec<usize>, IndexError>;

    /// The candidates are those in `window`, by their rough scores and then their paths.
    fn find_pages(&self, search: &Search, window: Range<usize>) -> Result<Found, IndexError>;

    /// The spellings within `edits` of `word`, each with the number of documents that use it.
    fn spellings(&self, word: &str, edits: u8) -> Result<Vec<(String, usize)>, IndexError>;
}

/// Takes changes to a set of documents. Calls block.
pub(crate) trait Writer: Send {
    /// Adds a document, or replaces the one that has this id.
    fn put(&mut self, id: DocumentId, document: Document) -> Result<(), IndexError>;

    fn delete(&mut self, id: DocumentId) -> Result<(), IndexError>;
}

/// The writer of a back end that answers queries. No reader sees its changes until they are whole.
pub(crate) trait BackendWriter: Writer {
    fn finish(&mut self) -> Result<Arc<dyn Backend>, IndexError>;
}

/// How long a change may take.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Effort {
    /// Someone waits for it, so tidying up is left for later.
    Quick,
    Thorough,
}

impl Query {
    pub(crate) fn of(conditions: impl IntoIterator<Item = Condition>) -> Self {
        Self {
            words: Vec::new(),
            conditions: conditions.into_iter().collect(),
        }
    }

    pub(crate) fn and(&self, conditions: impl IntoIterator<Item = Condition>) -> Self {
        let mut narrower = self.clone();
        narrower.conditions.extend(conditions);
        narrower
    }
}

impl std::ops::Not for Condition {
    type Output = Self;

    fn not(self) -> Self {
        Self::Not(Box::new(self))
    }
}
