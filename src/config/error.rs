//! Mistakes in the configuration, told with their line and a remedy.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use miette::{Diagnostic, NamedSource, SourceSpan};

/// The Jaro-Winkler likeness above which a known key is suggested for an unknown one.
const TYPO_LIKENESS: f64 = 0.8;

#[derive(Debug, thiserror::Error, Diagnostic)]
pub(crate) enum ConfigError {
    #[error("cannot read the configuration {}: {cause}", path.display())]
    #[diagnostic(help("check the path, or leave it out to run with the defaults"))]
    Unreadable {
        path: PathBuf,
        cause: std::io::Error,
    },
    #[error("{}, line {line}: {message}", file.name())]
    Invalid {
        message: String,
        line: usize,
        #[source_code]
        file: Arc<NamedSource<String>>,
        #[label]
        span: SourceSpan,
        #[help]
        help: Option<String>,
    },
    #[error("the environment variable {name} is wrong: {message}")]
    Environment { name: String, message: String },
    #[error("{0}")]
    Conflict(String),
}

impl ConfigError {
    /// A mistake at `span` of `text`, which is the content of the file `name`.
    pub(super) fn in_file(name: &str, text: &str, message: &str, span: Range<usize>) -> Self {
        let before = text.get(..span.start).unwrap_or_default();
        let lines_before = before.matches('\n').count();
        let written = text.lines().nth(lines_before).unwrap_or_default();
        Self::Invalid {
            help: remedy(message, written),
            message: in_plain_words(message),
            line: lines_before + 1,
            file: Arc::new(NamedSource::new(name, without_secrets(text))),
            span: span.into(),
        }
    }
}

/// Advice for a mistyped key, or for what comes along when a line is pasted from a web page.
fn remedy(message: &str, line: &str) -> Option<String> {
    if let Some(key) = nearest_key(message) {
        Some(format!("did you mean `{key}`?"))
    } else if line.contains('\u{a0}') {
        Some("this line has a no-break space; type an ordinary one instead".into())
    } else if line.starts_with("```") {
        Some("remove the lines of backticks that came with the text".into())
    } else {
        None
    }
}

/// Hides passwords, tokens and keys, since an error shows the lines around it. Each byte keeps its
/// place, so that the span still fits.
fn without_secrets(text: &str) -> String {
    let secret =
        regex::Regex::new(r"(?i)((?:password|token|key)\s*=)([^\r\n]*)|(://[^\s:]*:)(\S*@)")
            .expect("a valid pattern");
    let hide = |found: &regex::Captures<'_>| {
        let (_, [label, value]) = found.extract();
        format!("{label}{}", "*".repeat(value.len()))
    };
    secret.replace_all(text, hide).into_owned()
}

/// Replaces serde's terms with those of the manual.
pub(super) fn in_plain_words(message: &str) -> String {
    let words = [
        ("unknown field", "unknown key"),
        ("expected usize", "expected a whole number, with no unit"),
        ("expected u32", "expected a whole number"),
        ("a nonzero usize", "a whole number above 0"),
        ("expected a sequence", "expected a list in [brackets]"),
    ];
    words
        .into_iter()
        .fold(message.into(), |message, (theirs, ours)| {
            message.replace(theirs, ours)
        })
}

/// Picks from serde's "unknown field `x`, expected one of `a`, `b`".
fn nearest_key(message: &str) -> Option<&str> {
    let mut quoted = message
        .strip_prefix("unknown ")?
        .split('`')
        .skip(1)
        .step_by(2);
    let written = quoted.next()?.to_lowercase();
    quoted
        .map(|key| (strsim::jaro_winkler(key, &written), key))
        .filter(|(likeness, _)| *likeness > TYPO_LIKENESS)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, key)| key)
}
