//! Text to search terms. Every back end gets its terms from here, so all of them match alike.
//!
//! `web/src/static` makes the terms of a static build's queries by these rules.

mod names;
mod pieces;
mod small_words;
mod synonyms;
mod words;

use std::cell::RefCell;

use foldhash::HashMap;
use tantivy::tokenizer::{Language, RawTokenizer, Stemmer, TextAnalyzer};
use unicode_normalization::UnicodeNormalization;

use super::wording::{self, BESIDE, GAP};
pub(crate) use crate::page::items::fold;
pub(crate) use names::{Name, as_one_word, names};
pub(crate) use pieces::pieces;
pub(crate) use small_words::{small_words, vague_words};
pub(crate) use synonyms::{Marker, Synonyms};
pub(crate) use words::{document_words, is_unspaced, query_word_ranges, query_words};

pub(crate) const SENTENCE_ENDS: [&str; 4] = [". ", "! ", "? ", "。"];

/// A word of up to this length is its own term.
pub(crate) const LONGEST_UNSTEMMED_BYTES: usize = 3;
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

    /// The term of a word as people type it, without its accents.
    pub(crate) fn term(&mut self, word: &str) -> String {
        without_spaces(self.stem(&fold(word)))
    }

    /// A word's terms. Stemmers need the accents that people leave out when they type, so an
    /// accented word is stemmed both with and without them.
    pub(crate) fn terms(&mut self, word: &str) -> impl Iterator<Item = String> + use<> {
        let plain = self.term(word);
        let accented = self.accented_term(word).filter(|term| *term != plain);
        std::iter::once(plain).chain(accented)
    }

    /// Stems first and folds afterwards.
    fn accented_term(&mut self, word: &str) -> Option<String> {
        if word.is_ascii() {
            return None;
        }
        let composed: String = word.to_lowercase().nfc().collect();
        Some(without_spaces(fold(&self.stem(&composed))))
    }

    /// The terms of `text` as a [wording](super::wording), with one position for each of its
    /// [`document_words`].
    pub(crate) fn wording_of(&mut self, text: &str) -> String {
        let words = document_words(text);
        let mut names = names(text, &words).into_iter().peekable();
        let mut wording = String::with_capacity(text.len());
        REMEMBERED.with_borrow_mut(|languages| {
            let known = languages.entry(self.language).or_default();
            for (position, range) in words.iter().enumerate() {
                self.push_terms(&text[range.clone()], known, &mut wording);
                while let Some(name) = names.next_if(|name| name.words.start == position) {
                    self.push_name(&name, &mut wording);
                }
                wording.push(' ');
            }
        });
        wording
    }

    /// Adds the terms of the word, and of its parts.
    fn push_terms(&mut self, word: &str, known: &mut TermsByWord, wording: &mut String) {
        if let Some(found) = known.get(word) {
            wording.push_str(found);
            return;
        }
        let mut terms: Vec<String> = self.terms(word).filter(|term| !term.is_empty()).collect();
        if terms.is_empty() {
            terms.push(GAP.into());
        }
        terms.extend(initials(word));
        self.add_parts(pieces::parts(word), &mut terms);
        let found = terms.join(&BESIDE.to_string());
        wording.push_str(&found);
        if known.len() < REMEMBERED_WORDS {
            known.insert(word.into(), found.into());
        }
    }

    fn push_name(&mut self, name: &Name, wording: &mut String) {
        let mut terms = vec![self.term(&name.joined)];
        terms.extend(initials(&name.joined));
        self.add_parts(pieces::parts_of_name(&name.joined), &mut terms);
        for term in terms {
            wording.push(BESIDE);
            wording.push_str(&term);
        }
    }

    fn add_parts(&mut self, parts: Vec<&str>, terms: &mut Vec<String>) {
        for part in parts {
            let term = wording::part(&self.term(part));
            if !terms.contains(&term) {
                terms.push(term);
            }
        }
    }

    /// Whether the language writes a compound as one word, however long it gets.
    pub(crate) fn joins_compounds(&self) -> bool {
        use Language::{Danish, Dutch, Finnish, German, Hungarian, Norwegian, Swedish};
        matches!(
            self.language,
            Some(Danish | Dutch | Finnish | German | Hungarian | Norwegian | Swedish)
        )
    }
}

/// All that [`Analyzer::wording_of`] stems: the words of `text`, their parts, and its names.
#[cfg(feature = "cli")]
pub(crate) fn stemmed_words(text: &str) -> Vec<String> {
    let ranges = document_words(text);
    let mut words: Vec<String> = (names(text, &ranges).into_iter())
        .map(|name| name.joined)
        .collect();
    for word in ranges.into_iter().map(|range| &text[range]) {
        words.push(word.into());
        words.extend(pieces::parts(word).into_iter().map(String::from));
    }
    words
}

/// A further term for two capitals, which keeps `IT` and `U.S.` apart from `it` and `us`.
pub(crate) fn initials(word: &str) -> Option<String> {
    let are_initials = word.len() == 2 && word.bytes().all(|byte| byte.is_ascii_uppercase());
    are_initials.then(|| word.into())
}

/// Folding spells out a few signs as several words, and a term has to fit one position.
fn without_spaces(mut term: String) -> String {
    term.retain(|c| c != ' ');
    term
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
        let indexed = analyzer.wording_of(text);
        query_words(query).all(|word| {
            analyzer
                .terms(word)
                .any(|term| wording::terms(&indexed).any(|(_, found)| found == term))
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
    fn names_and_parts_share_the_position_of_their_word() {
        let wording = |text| Analyzer::new(None).wording_of(text);
        assert_eq!(wording("Use Node.js"), "use node|nodej js ");
        assert_eq!(wording("v3.1.2"), "v3|3.1.2|~3.1 1 2 ");
        assert_eq!(
            wording("maxRetryDelay"),
            "maxretrydelay|~max|~maxretri|~retri|~retrydelay|~delay "
        );
        assert_eq!(wording("TLS1.3"), "tls1|~tls|tls1.3|~1.3 3 ");
        assert_eq!(wording("U.S."), "u|us|US s ");
        assert_eq!(wording("T480s"), "t480s|~t480|~480|~480s|~t48 ");
    }

    #[test]
    fn any_text_finds_itself_and_has_a_position_for_each_word() {
        let mut rng = fastrand::Rng::with_seed(3);
        let alphabet: Vec<char> = "abé İß東京がｶ한ก\u{301}\u{ad}+#'\":[1ﬁ._-|~Aﷺ"
            .chars()
            .collect();
        for _ in 0..2000 {
            let text: String = (0..rng.usize(..12))
                .map(|_| rng.choice(&alphabet).unwrap())
                .collect();
            assert!(finds("en", &text, &text), "{text:?}");
            let wording = Analyzer::new(None).wording_of(&text);
            let positions = wording.split_ascii_whitespace().count();
            assert_eq!(positions, document_words(&text).len(), "{text:?}");
        }
    }
}
