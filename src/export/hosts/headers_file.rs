//! `_headers`, for Netlify and Cloudflare Pages.

use super::{Header, Rule, Settings};

/// Kept line by line, so that comments and layout stay.
pub(in crate::export) struct HeadersFile(Vec<Line>);

enum Line {
    Header {
        pattern: String,
        indented_name: String,
        value: String,
    },
    /// A pattern, a comment, an empty line or anything else.
    Other(String),
}

impl HeadersFile {
    pub(in crate::export) fn parse(text: &str) -> Self {
        let mut lines = Vec::new();
        let mut pattern = "";
        for line in text.lines() {
            let bare = line.trim();
            if is_pattern(bare) {
                pattern = bare;
                lines.push(Line::Other(line.into()));
            } else if !bare.starts_with('#')
                && let Some((name, value)) = line.split_once(':')
            {
                lines.push(Line::Header {
                    pattern: pattern.into(),
                    indented_name: name.into(),
                    value: value.trim().into(),
                });
            } else {
                lines.push(Line::Other(line.into()));
            }
        }
        Self(lines)
    }
}

fn is_pattern(line: &str) -> bool {
    line.starts_with('/') || line.starts_with("https://") || line.starts_with("http://")
}

impl Settings for HeadersFile {
    fn headers(&mut self) -> Vec<Header<'_>> {
        let mut headers = Vec::new();
        for line in &mut self.0 {
            if let Line::Header {
                pattern,
                indented_name,
                value,
            } = line
            {
                headers.push(Header {
                    pattern: pattern.clone(),
                    name: indented_name.trim().into(),
                    value,
                });
            }
        }
        headers
    }

    /// Adds to the pattern's block if there is one: a second block could replace the first.
    fn append(&mut self, rule: &Rule) {
        let header = Line::Header {
            pattern: rule.pattern.clone(),
            indented_name: format!("  {}", rule.name),
            value: rule.value.clone(),
        };
        let opens_block =
            |line: &Line| matches!(line, Line::Other(text) if text.trim() == rule.pattern);
        if let Some(block) = self.0.iter().rposition(opens_block) {
            self.0.insert(block + 1, header);
            return;
        }
        if !self.0.is_empty() {
            self.0.push(Line::Other(String::new()));
        }
        self.0.push(Line::Other(rule.pattern.clone()));
        self.0.push(header);
    }

    fn to_text(&self) -> String {
        let lines = self.0.iter().map(|line| match line {
            Line::Header {
                indented_name,
                value,
                ..
            } => format!("{indented_name}: {value}\n"),
            Line::Other(text) => format!("{text}\n"),
        });
        lines.collect()
    }
}
