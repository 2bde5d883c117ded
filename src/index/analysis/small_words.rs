//! The words that make a sentence, and say nothing of its subject.

/// Our own list: the usual ones either lack the words of a question, or have some that tell pages
/// apart, such as `down`, `over` and `before`.
#[rustfmt::skip]
const ENGLISH: &[&str] = &[
    "a", "about", "also", "am", "an", "and", "are", "as", "at", "be", "been", "being", "but", "by",
    "can", "could", "did", "didn", "do", "does", "doesn", "doing", "don", "for", "from", "had",
    "has", "have", "having", "he", "her", "him", "his", "how", "i", "if", "in", "into", "is",
    "isn", "it", "its", "just", "ll", "may", "me", "might", "must", "my", "no", "not", "of", "on",
    "or", "our", "please", "s", "shall", "she", "should", "so", "such", "t", "than", "that", "the",
    "their", "them", "then", "there", "these", "they", "this", "those", "to", "too", "us", "ve",
    "very", "was", "we", "were", "what", "when", "where", "which", "who", "whom", "whose", "why",
    "will", "with", "would", "you", "your",
];

/// In lower case, for a primary language tag. Pages that name no language are taken to be English.
pub(crate) fn small_words(language: &str) -> &'static [&'static str] {
    match language {
        "" | "en" => ENGLISH,
        "nb" | "nn" => small_words("no"),
        other => stop_words::lookup(other).unwrap_or_default(),
    }
}

#[rustfmt::skip]
const VAGUE_IN_ENGLISH: &[&str] = &[
    "all", "any", "anything", "available", "bad", "best", "better", "find", "get", "gets",
    "getting", "give", "go", "goes", "going", "good", "got", "know", "like", "long", "look",
    "looking", "make", "makes", "many", "more", "most", "much", "need", "needs", "now", "often",
    "one", "out", "possible", "see", "show", "some", "something", "take", "takes", "tell", "thing",
    "things", "today", "up", "use", "used", "using", "want", "way", "ways",
];

/// Words that are searched for, but that a question on any subject may have.
pub(crate) fn vague_words(language: &str) -> &'static [&'static str] {
    match language {
        "" | "en" => VAGUE_IN_ENGLISH,
        _ => &[],
    }
}
