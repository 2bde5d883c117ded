//! `_headers`, for Netlify and Cloudflare Pages.

use percent_encoding::percent_decode_str;

use super::cloudflare::{self, LONGEST_LINE, MOST_RULES};
use super::{Header, ORIGIN_TRIAL, Rule, Settings, TOKEN_SEPARATOR};

pub(in crate::export) struct HeadersFile {
    /// Kept one by one, so that comments and layout stay.
    lines: Vec<Line>,
    /// Whether Cloudflare's limits bind what we add.
    is_limited: bool,
}

enum Line {
    /// It opens a block, which Cloudflare calls a rule.
    Pattern(String),
    Header {
        pattern: String,
        /// All before the value, as written: one more space could take the line over the limit.
        label: String,
        value: String,
    },
    /// A comment, an empty line or anything else.
    Other(String),
}

impl Line {
    fn to_text(&self) -> String {
        match self {
            Self::Header { label, value, .. } => format!("{label}{value}"),
            Self::Pattern(text) | Self::Other(text) => text.clone(),
        }
    }

    /// Compares decoded text, since Cloudflare takes `/café/*` and `/caf%C3%A9/*` for one pattern.
    fn opens_block_for(&self, pattern: &str) -> bool {
        matches!(self, Self::Pattern(text)
            if percent_decode_str(text.trim()).eq(percent_decode_str(pattern)))
    }
}

impl HeadersFile {
    pub(in crate::export) fn parse(text: &str, is_limited: bool) -> Self {
        let mut lines = Vec::new();
        let mut pattern = "";
        for line in text.lines() {
            let bare = line.trim();
            if is_pattern(bare) {
                pattern = bare;
                lines.push(Line::Pattern(line.into()));
            } else if !bare.starts_with('#')
                && let Some((_name, rest)) = line.split_once(':')
            {
                let (label, value) = line.split_at(line.len() - rest.trim_start().len());
                lines.push(Line::Header {
                    pattern: pattern.into(),
                    label: label.into(),
                    value: value.trim_end().into(),
                });
            } else {
                lines.push(Line::Other(line.into()));
            }
        }
        Self { lines, is_limited }
    }

    fn blocks(&self) -> usize {
        self.lines
            .iter()
            .filter(|line| matches!(line, Line::Pattern(_)))
            .count()
    }

    /// Cloudflare does not count a block that sets nothing.
    fn is_empty_block(&self, block: usize) -> bool {
        self.lines[block + 1..]
            .iter()
            .take_while(|line| !matches!(line, Line::Pattern(_)))
            .all(|line| !matches!(line, Line::Header { .. }))
    }

    /// Says why Cloudflare has no room for `headers`, in `block` or else in a new one.
    fn check_room(
        &self,
        rule: &Rule,
        headers: &[Line],
        block: Option<usize>,
    ) -> Result<(), String> {
        let are_lines_short = cloudflare::fits(&rule.pattern)
            && headers.iter().all(|line| cloudflare::fits(&line.to_text()));
        if !are_lines_short {
            return Err(format!(
                "Cloudflare Pages ignores a line of over {LONGEST_LINE} characters; set it in the \
                 host's own settings"
            ));
        }
        let is_full = match block {
            // Filling an empty block would push the site's last rule out.
            Some(block) => self.blocks() > MOST_RULES && self.is_empty_block(block),
            // A file that is over the limit already loses nothing to one more block at its end, and
            // is likely meant for Netlify.
            None => self.blocks() == MOST_RULES,
        };
        if is_full {
            return Err(format!(
                "Cloudflare Pages reads only {MOST_RULES} rules; join some of yours to make room"
            ));
        }
        Ok(())
    }
}

fn is_pattern(line: &str) -> bool {
    line.starts_with('/') || line.starts_with("https://") || line.starts_with("http://")
}

/// One line, or one for each origin-trial token if they are too long together. Both hosts join the
/// values again.
fn header_lines(rule: &Rule) -> Vec<Line> {
    let line = |value: &str| Line::Header {
        pattern: rule.pattern.clone(),
        label: format!("  {}: ", rule.name),
        value: value.into(),
    };
    let whole = line(&rule.value);
    if rule.name == ORIGIN_TRIAL && !cloudflare::fits(&whole.to_text()) {
        return rule.value.split(TOKEN_SEPARATOR).map(line).collect();
    }
    vec![whole]
}

impl Settings for HeadersFile {
    fn headers(&mut self) -> Vec<Header<'_>> {
        let mut headers = Vec::new();
        for line in &mut self.lines {
            let is_lost_anyway = cloudflare::ignores(&line.to_text());
            if let Line::Header {
                pattern,
                label,
                value,
            } = line
            {
                let must_fit = self.is_limited && !is_lost_anyway;
                headers.push(Header {
                    pattern: pattern.clone(),
                    name: label.trim().trim_end_matches(':').trim_end().into(),
                    value,
                    limited_label: must_fit.then_some(label),
                });
            }
        }
        headers
    }

    /// Adds to the pattern's block if there is one: a second block could replace the first.
    fn append(&mut self, rule: &Rule) -> Result<(), String> {
        let headers = header_lines(rule);
        let block = self
            .lines
            .iter()
            .rposition(|line| line.opens_block_for(&rule.pattern));
        if self.is_limited {
            self.check_room(rule, &headers, block)?;
        }
        if let Some(block) = block {
            self.lines.splice(block + 1..block + 1, headers);
            return Ok(());
        }
        if !self.lines.is_empty() {
            self.lines.push(Line::Other(String::new()));
        }
        self.lines.push(Line::Pattern(rule.pattern.clone()));
        self.lines.extend(headers);
        Ok(())
    }

    fn excesses(&self) -> Vec<String> {
        let mut excesses = Vec::new();
        if !self.is_limited {
            return excesses;
        }
        for (number, line) in (1..).zip(&self.lines) {
            if cloudflare::ignores(&line.to_text()) {
                excesses.push(format!(
                    "your line {number} has over {LONGEST_LINE} characters, so Cloudflare Pages \
                     ignores it; shorten it"
                ));
            }
        }
        if self.blocks() > MOST_RULES {
            excesses.push(format!(
                "you have {} rules and the build adds its own after them, but Cloudflare Pages \
                 reads only {MOST_RULES}; join some",
                self.blocks()
            ));
        }
        excesses
    }

    fn to_text(&self) -> String {
        self.lines
            .iter()
            .map(|line| line.to_text() + "\n")
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;
    use crate::export::hosts::rules;

    /// The file with our rules, and the warnings about those that were left out.
    fn merged(text: &str, config: &Config) -> (HeadersFile, Vec<String>) {
        let mut file = HeadersFile::parse(text, true);
        let warnings = file.merge(&rules(config, &[]));
        (file, warnings)
    }

    fn blocks(count: usize) -> String {
        (0..count)
            .map(|number| format!("/page-{number}\n  X-Page: {number}\n"))
            .collect()
    }

    #[test]
    fn our_rules_never_take_a_file_over_the_limit() {
        for (theirs, left_out) in [(97, 0), (98, 1), (99, 2), (100, 3)] {
            let site = blocks(theirs);
            let (file, warnings) = merged(&site, &Config::default());
            assert!(file.to_text().starts_with(&site));
            assert_eq!(file.blocks(), MOST_RULES);
            assert_eq!(warnings.len(), left_out, "{warnings:?}");
        }
    }

    #[test]
    fn a_full_file_still_takes_headers_in_the_blocks_that_it_has() {
        let site = format!("/*\n  X-All: 1\n{}", blocks(99));
        let (file, _) = merged(&site, &Config::default());
        assert!(
            file.to_text()
                .starts_with("/*\n  Origin-Agent-Cluster: ?1\n")
        );
    }

    #[test]
    fn a_file_that_is_over_the_limit_gets_rules_only_after_its_own() {
        let site = format!("/*\n# Nothing yet\n{}", blocks(100));
        let excesses = HeadersFile::parse(&site, true).excesses();
        assert!(excesses[0].contains("you have 101 rules"), "{excesses:?}");
        let (file, _) = merged(&site, &Config::default());
        let text = file.to_text();
        assert!(text.starts_with(&site) && text.contains("\n/*.md\n"));
    }

    #[test]
    fn tokens_that_are_too_long_together_get_a_line_each() {
        let mut config = Config::default();
        let tokens = ["a".repeat(1_200), "b".repeat(1_200)];
        config.browser.origin_trial_tokens = tokens.to_vec();
        let (file, warnings) = merged("", &config);
        assert_eq!(warnings, [""; 0]);
        for token in tokens {
            assert!(
                file.to_text()
                    .contains(&format!("  Origin-Trial: {token}\n"))
            );
        }

        config.browser.origin_trial_tokens = vec!["a".repeat(LONGEST_LINE)];
        let (file, warnings) = merged("", &config);
        assert!(!file.to_text().contains("Origin-Trial"));
        assert!(warnings[0].contains("Origin-Trial"), "{warnings:?}");
    }

    #[test]
    fn a_value_grows_up_to_the_limit_unless_its_line_is_lost_anyway() {
        let grows = |from: usize, to: usize, is_limited: bool| {
            let value = |line_length: usize| "é".repeat(line_length - "  X:".len());
            let text = format!("/*\n  X:{}\n", value(from));
            let mut file = HeadersFile::parse(&text, is_limited);
            assert_eq!(file.to_text(), text);
            file.headers()[0].amend(value(to)).is_ok()
        };
        assert!(grows(100, 2_000, true));
        assert!(!grows(100, 2_001, true));
        assert!(grows(100, 2_001, false));
        // Without its indentation this line has 2,000 characters, and Cloudflare reads it.
        assert!(!grows(2_002, 2_100, true));
        assert!(grows(2_003, 2_100, true));
    }

    #[test]
    fn a_pattern_in_another_spelling_gets_no_second_block() {
        let mut file = HeadersFile::parse("/café/*\n  X-A: b\n", true);
        let rule = Rule {
            pattern: "/caf%C3%A9/*".into(),
            name: "X-C",
            value: "d".into(),
        };
        file.append(&rule).unwrap();
        assert_eq!(file.to_text(), "/café/*\n  X-C: d\n  X-A: b\n");
    }
}
