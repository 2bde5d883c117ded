//! Which of the site's languages a call is about, and its words as terms of those.

use super::Caller;
use super::arguments::{Arguments, one_of};
use super::error::{ToolError, quoted};
use super::parameters::ANY_LANGUAGE;
use crate::index::analysis::{Analyzer, primary_language};
use crate::index::{Catalog, Condition, keys};

/// The `language` argument, else the tab's. `None` stands for all.
pub(super) fn chosen(
    arguments: &Arguments,
    caller: &Caller,
    catalog: &Catalog,
) -> Result<Option<String>, ToolError> {
    let choices = catalog.language_choices();
    let offered = |code: &String| choices.contains(&code.as_str());
    let Some(asked) = arguments.text("language") else {
        let of_tab = caller.language.as_deref().and_then(primary_language);
        return Ok(of_tab.filter(offered));
    };
    let is_known = |code: &String| code == ANY_LANGUAGE || catalog.languages.contains(code);
    let Some(code) = primary_language(asked).filter(is_known) else {
        return Err(unknown_language(asked, catalog));
    };
    // Both "any" and the only language of a site leave nothing to choose between.
    if !offered(&code) {
        return Ok(None);
    }
    Ok(Some(code))
}

fn unknown_language(asked: &str, catalog: &Catalog) -> ToolError {
    let known = catalog
        .languages
        .iter()
        .map(String::as_str)
        .filter(|code| !code.is_empty())
        .chain([ANY_LANGUAGE]);
    ToolError::invalid_argument(format!(
        "language must be {}, got {}",
        one_of(known),
        quoted(asked)
    ))
}

/// Includes pages and items that name no language: they may be in any.
pub(super) fn written_in(code: &str) -> Condition {
    Condition::Any(vec![
        Condition::Key(keys::language(code)),
        Condition::Key(keys::NO_LANGUAGE.into()),
    ])
}

/// One for each language that the site's text was stemmed in.
pub(super) fn analyzers(catalog: &Catalog) -> Vec<Analyzer> {
    catalog
        .languages
        .iter()
        .map(|code| Analyzer::new(Some(code)))
        .collect()
}

/// The word's terms in all of the site's languages.
pub(super) fn terms(word: &str, analyzers: &mut [Analyzer]) -> Vec<String> {
    let mut terms: Vec<String> = analyzers
        .iter_mut()
        .flat_map(|analyzer| analyzer.terms(word))
        .collect();
    terms.sort_unstable();
    terms.dedup();
    terms
}
