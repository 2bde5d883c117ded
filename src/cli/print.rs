//! Writing to the terminal. A site's text stays text there, and a closed pipe is no error.

use std::io::{IsTerminal as _, Write as _};

use miette::{Diagnostic, GraphicalReportHandler, GraphicalTheme};

/// Spells out the characters that could move the cursor, retitle the window or reorder a line.
fn harmless(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        let is_command = c.is_control() && !matches!(c, '\n' | '\t');
        let sets_direction = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if is_command || sets_direction {
            shown.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            shown.push(c);
        }
    }
    shown
}

pub(super) fn line(text: &str) {
    let _ = writeln!(std::io::stdout(), "{}", harmless(text));
}

/// Indented for people and compact for programs. The escapes of [`harmless`] are valid JSON.
pub(super) fn json(value: &serde_json::Value) {
    if std::io::stdout().is_terminal() {
        line(&format!("{value:#}"));
    } else {
        line(&value.to_string());
    }
}

pub(super) fn error(text: &str) {
    let _ = writeln!(std::io::stderr(), "error: {}", harmless(text.trim()));
}

/// The message, the lines that it points at, and the remedy.
pub(super) fn diagnostic(error: &dyn Diagnostic) -> String {
    let mut theme = GraphicalTheme::unicode_nocolor();
    theme.characters.error = String::new();
    let mut text = String::new();
    let rendered = GraphicalReportHandler::new_themed(theme)
        .with_wrap_lines(false)
        .render_report(&mut text, error);
    match rendered {
        Ok(()) => text,
        Err(_) => error.to_string(),
    }
}

/// `1 page`, `2 pages`.
pub(super) fn counted(count: usize, singular: &str, plural: &str) -> String {
    format!("{count} {}", if count == 1 { singular } else { plural })
}

#[cfg(test)]
mod tests {
    #[test]
    fn escape_sequences_are_spelled_out() {
        assert_eq!(
            super::harmless("a\u{1b}[2J\u{9b}\rb\n"),
            "a\\u001b[2J\\u009b\\u000db\n"
        );
    }
}
