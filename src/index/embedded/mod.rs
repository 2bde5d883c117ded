//! The default back end: a tantivy index in the state folder.

mod collect;
mod columns;
mod document_set;
mod filter;
mod folders;
mod forms;
mod lockless;
mod parts;
mod read;
mod search;
mod statistics;
mod stored;
mod tokenizer;
mod write;

pub(super) use folders::Folders;
use read::Reader;
use write::Builder;

// The names of tantivy's fields, beside those of `TEXT_FIELDS`.
const ID: &str = "id";
const ORDER: &str = "order";
const KEYS: &str = "keys";
const PARTS: &str = "parts";
const SPELLINGS: &str = "spellings";
const STORED: &str = "stored";
/// Also the name of its tokenizer.
const WORDING: &str = "wording";

fn number_field(name: &str) -> String {
    format!("number_{name}")
}

/// The number of terms in a text field.
fn length_field(name: &str) -> String {
    format!("length_{name}")
}

fn label_field(name: &str) -> String {
    format!("label_{name}")
}
