//! Text to search terms. Every back end gets its terms from here, so all of them match alike.
//!
//! `web/src/static/text.ts` folds and splits the words of a static build's queries by these rules.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;

use tantivy::tokenizer::{Language, RawTokenizer, Stemmer, StopWordFilter, TextAnalyzer};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

pub(crate) use crate::page::items::fold;

/// Longer runs are hashes and encoded data, which nobody types.
const LONGEST_WORD_BYTES: usize = 64;
/// A word of up to this length is its own term.
pub(crate) const LONGEST_UNSTEMMED_BYTES: usize = 3;
const SOFT_HYPHEN: char = '\u{ad}';
/// For each language and thread.
const REMEMBERED_WORDS: usize = 28_000;

type TermsByWord = HashMap<Box<str>, Box<str>>;

thread_local! {
    /// The terms of words already seen: stemming is much of a crawl's work, and words repeat.
    static REMEMBERED: RefCell<HashMap<Option<Language>, TermsByWord>> = RefCell::default();
}

/// `pt` for `pt-BR`.
pub(crate) fn primary_language(tag: &str) -> Option<String> {
    let primary = tag.trim().split(['-', '_']).next()?;
    let is_code = matches!(primary.len(), 2 | 3)
        && primary.bytes().all(|letter| letter.is_ascii_alphabetic());
    let is_undetermined = primary.eq_ignore_ascii_case("und");
    if !is_code || is_undetermined {
        return None;
    }
    Some(primary.to_ascii_lowercase())
}

/// Scripts that are written without spaces between words, and Korean, which glues particles on.
fn is_unspaced(c: char) -> bool {
    matches!(
        c,
        '\u{e00}'..='\u{eff}' // Thai and Lao
        | '\u{1780}'..='\u{17ff}' // Khmer
        | '\u{3005}' // The mark that repeats an ideograph
        | '\u{3040}'..='\u{30ff}' // Hiragana and katakana
        | '\u{3400}'..='\u{9fff}' // Ideographs
        | '\u{ac00}'..='\u{d7af}' // Hangul
        | '\u{f900}'..='\u{faff}' // Compatibility ideographs
        | '\u{ff66}'..='\u{ff9f}' // Half-width katakana
        | '\u{20000}'..='\u{323af}' // Rare ideographs
    )
}

fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || (!c.is_ascii() && (is_combining_mark(c) || c == SOFT_HYPHEN))
}

/// Where the words of `text` are. Unspaced scripts give each pair of neighbouring characters, and
/// with `singles` each character too, so that a one-character query finds them.
fn word_ranges(text: &str, singles: bool) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut from = 0;
    while let Some((skipped, first)) = text[from..]
        .char_indices()
        .find(|(_, c)| c.is_alphanumeric())
    {
        let start = from + skipped;
        let unspaced = is_unspaced(first);
        let length = text[start..].find(|c| !is_word_part(c) || is_unspaced(c) != unspaced);
        from = length.map_or(text.len(), |length| start + length);
        if unspaced {
            push_character_pairs(&mut ranges, text, start..from, singles);
        } else if from - start <= LONGEST_WORD_BYTES {
            let is_one_letter = from - start == 1 && first.is_alphabetic();
            if is_one_letter {
                from += signs_of_a_name(&text[from..]).len();
            }
            ranges.push(start..from);
        }
    }
    ranges
}

fn push_character_pairs(
    ranges: &mut Vec<Range<usize>>,
    text: &str,
    run: Range<usize>,
    singles: bool,
) {
    let edges: Vec<usize> = text[run.clone()]
        .char_indices()
        .map(|(at, _)| run.start + at)
        .chain([run.end])
        .collect();
    let characters = edges.len() - 1;
    for position in 0..characters {
        let start = edges[position];
        if singles || characters == 1 {
            ranges.push(start..edges[position + 1]);
        }
        if let Some(&pair_end) = edges.get(position + 2) {
            ranges.push(start..pair_end);
        }
    }
}

/// The signs that belong to the letter before them: C, C++ and C# are three words.
fn signs_of_a_name(after_letter: &str) -> &'static str {
    ["++", "#"]
        .into_iter()
        .find(|signs| after_letter.starts_with(signs))
        .unwrap_or_default()
}

/// The words of a document, by position.
pub(crate) fn document_words(text: &str) -> Vec<Range<usize>> {
    word_ranges(text, true)
}

/// The words of a query. It has no syntax: quotes, colons and brackets only separate words.
pub(crate) fn query_words(text: &str) -> impl Iterator<Item = &str> {
    word_ranges(text, false)
        .into_iter()
        .map(|range| &text[range])
}

/// Stems words by the rules of one language.
pub(crate) struct Analyzer {
    stemmer: Option<TextAnalyzer>,
    language: Option<Language>,
}

impl Analyzer {
    /// Pages that name no language are taken to be English.
    pub(crate) fn new(tag: Option<&str>) -> Self {
        let language = stemmed_language(tag.and_then(primary_language).as_deref().unwrap_or("en"));
        let stemmer = language.map(|language| {
            TextAnalyzer::builder(RawTokenizer::default())
                .filter(Stemmer::new(language))
                .build()
        });
        Self { stemmer, language }
    }

    /// The term of a word that is already folded.
    pub(crate) fn stem(&mut self, folded: &str) -> String {
        if folded.len() > LONGEST_UNSTEMMED_BYTES
            && let Some(stemmer) = &mut self.stemmer
            && let Some(stem) = stemmer.token_stream(folded).next()
            && !stem.text.is_empty()
        {
            return stem.text.clone();
        }
        folded.to_owned()
    }

    /// A word's terms. Stemmers need the accents that people leave out when they type, so an
    /// accented word is stemmed both with and without them.
    pub(crate) fn terms(&mut self, word: &str) -> impl Iterator<Item = String> + use<> {
        let plain = self.stem(&fold(word));
        let accented = self.accented_term(word).filter(|term| *term != plain);
        accented.into_iter().chain([plain])
    }

    /// Stems first and folds afterwards.
    fn accented_term(&mut self, word: &str) -> Option<String> {
        if word.is_ascii() {
            return None;
        }
        let composed: String = word.to_lowercase().nfc().collect();
        Some(fold(&self.stem(&composed)))
    }

    /// All terms of `text`, separated by spaces.
    pub(crate) fn terms_of(&mut self, text: &str) -> String {
        let mut terms = String::with_capacity(text.len());
        REMEMBERED.with_borrow_mut(|languages| {
            let known = languages.entry(self.language).or_default();
            for word in document_words(text).into_iter().map(|range| &text[range]) {
                if let Some(found) = known.get(word) {
                    terms.push_str(found);
                    continue;
                }
                let found: String = self.terms(word).map(|term| term + " ").collect();
                terms.push_str(&found);
                if known.len() < REMEMBERED_WORDS {
                    known.insert(word.into(), found.into());
                }
            }
        });
        terms
    }

    pub(crate) fn is_stop_word(&self, word: &str) -> bool {
        let Some(filter) = self.language.and_then(StopWordFilter::new) else {
            return false;
        };
        // tantivy does not show its lists, so see whether the word gets through its filter.
        let mut analyzer = TextAnalyzer::builder(RawTokenizer::default())
            .filter(filter)
            .build();
        let gets_through = analyzer.token_stream(&word.to_lowercase()).advance();
        !gets_through
    }
}

/// Whether this primary tag is that of a language whose words can be stemmed.
#[cfg(feature = "cli")]
pub(crate) fn is_known_language(primary: &str) -> bool {
    stemmed_language(primary).is_some()
}

fn stemmed_language(primary: &str) -> Option<Language> {
    Some(match primary {
        "ar" => Language::Arabic,
        "da" => Language::Danish,
        "de" => Language::German,
        "el" => Language::Greek,
        "en" => Language::English,
        "es" => Language::Spanish,
        "fi" => Language::Finnish,
        "fr" => Language::French,
        "hu" => Language::Hungarian,
        "it" => Language::Italian,
        "nb" | "nn" | "no" => Language::Norwegian,
        "nl" => Language::Dutch,
        "pt" => Language::Portuguese,
        "ro" => Language::Romanian,
        "ru" => Language::Russian,
        "sv" => Language::Swedish,
        "ta" => Language::Tamil,
        "tr" => Language::Turkish,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finds(language: &str, text: &str, query: &str) -> bool {
        let mut analyzer = Analyzer::new(Some(language));
        let indexed = analyzer.terms_of(text);
        query_words(query).all(|word| {
            analyzer
                .terms(word)
                .any(|term| indexed.split(' ').any(|found| found == term))
        })
    }

    #[test]
    fn accents_endings_and_elisions_do_not_hide_a_word() {
        assert!(finds("es", "Ingenieros en Málaga", "ingeniero malaga"));
        assert!(finds("es", "Malaga", "MÁLAGA") && finds("es", "programaciones", "programación"));
        assert!(finds("fr", "l’usine", "usine") && finds("de", "Straße", "strasse"));
        assert!(
            finds("en", "Ma\u{301}laga", "Málaga") && finds("de", "Soft\u{ad}ware", "software")
        );
    }

    #[test]
    fn words_are_found_inside_unspaced_sentences() {
        let sentence = "私たちは東京でRustエンジニアを募集しています";
        assert!(
            finds("ja", sentence, "東京")
                && finds("ja", sentence, "rust エンジニア")
                && finds("ja", sentence, "私")
        );
        assert!(!finds("ja", sentence, "京都"));
    }

    #[test]
    fn c_and_its_relatives_are_different_words() {
        assert!(
            finds("en", "C++17 and C#", "c++ c#")
                && !finds("en", "C++ and C#", "c")
                && !finds("en", "C, Go", "c++")
        );
    }

    #[test]
    fn any_text_finds_itself() {
        let mut rng = fastrand::Rng::with_seed(3);
        let alphabet: Vec<char> = "abé İß東京がｶ한ก\u{301}\u{ad}+#'\":[1ﬁ".chars().collect();
        for _ in 0..2000 {
            let text: String = (0..rng.usize(..12))
                .map(|_| rng.choice(&alphabet).unwrap())
                .collect();
            assert!(finds("en", &text, &text), "{text:?}");
        }
    }
}
