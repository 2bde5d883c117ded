//! robots.txt, as RFC 9309 defines it.

use std::time::Duration;

use percent_encoding::{percent_decode_str, percent_encode_byte};
use serde::{Deserialize, Serialize};

use crate::config::BasePath;

const AGENT: &str = "sitetools";

/// The file as it was last read.
#[derive(Debug, Clone, Default, PartialEq, Hash, Serialize, Deserialize)]
pub(in crate::ingest) struct RobotsFile {
    pub(in crate::ingest) text: String,
    /// It was found below the base path, so its rules may start there or at the root.
    pub(in crate::ingest) is_below_base: bool,
}

#[derive(Default)]
pub(in crate::ingest) struct Robots {
    group: AgentRules,
    base: Option<BasePath>,
    pub(in crate::ingest) sitemaps: Vec<String>,
}

/// All groups for one crawler, combined.
#[derive(Default)]
struct AgentRules {
    rules: Vec<Rule>,
    delay_seconds: f32,
}

struct Rule {
    /// The texts between its wildcards.
    pieces: Vec<String>,
    is_anchored: bool,
    length: usize,
    allows: bool,
}

impl Robots {
    pub(in crate::ingest) fn parse(file: &RobotsFile, base: &BasePath) -> Self {
        let mut sitemaps = Vec::new();
        let mut for_us: Option<AgentRules> = None;
        let mut for_all = AgentRules::default();
        let mut agents: Vec<String> = Vec::new();
        let mut has_rules = false;
        for (key, value) in file.text.split(['\n', '\r']).filter_map(key_and_value) {
            match key.as_str() {
                "sitemap" => sitemaps.push(value.into()),
                "user-agent" => {
                    if std::mem::take(&mut has_rules) {
                        agents.clear();
                    }
                    agents.push(product_token(value));
                    if agents.last().is_some_and(|agent| agent == AGENT) {
                        for_us.get_or_insert_default();
                    }
                }
                "allow" | "disallow" | "crawl-delay" => {
                    // Only a rule ends a list of agents (2.2.4).
                    has_rules |= key != "crawl-delay";
                    if agents.iter().any(|agent| agent == AGENT) {
                        for_us.get_or_insert_default().add(&key, value);
                    } else if agents.iter().any(|agent| agent == "*") {
                        for_all.add(&key, value);
                    }
                }
                _ => {}
            }
        }
        Self {
            group: for_us.unwrap_or(for_all),
            base: file.is_below_base.then(|| base.clone()),
            sitemaps,
        }
    }

    pub(in crate::ingest) fn is_empty(&self) -> bool {
        self.group.rules.is_empty()
    }

    pub(super) fn allows(&self, path: &str) -> bool {
        if self.is_empty() {
            return true;
        }
        let below_base = self.base.as_ref().and_then(|base| base.strip(path));
        self.group.allows(path)
            && below_base.is_none_or(|rest| self.group.allows(&format!("/{rest}")))
    }

    /// `Crawl-delay`, up to `longest`.
    pub(in crate::ingest) fn delay(&self, longest: Duration) -> Duration {
        let seconds = self.group.delay_seconds.min(longest.as_secs_f32());
        Duration::try_from_secs_f32(seconds).unwrap_or_default()
    }
}

impl AgentRules {
    fn add(&mut self, key: &str, value: &str) {
        if key == "crawl-delay" {
            self.delay_seconds = value.parse().unwrap_or_default();
        } else if !value.is_empty() {
            self.rules.push(Rule::new(value, key == "allow"));
        }
    }

    /// The longest rule that matches decides, and of two as long the one that allows.
    fn allows(&self, path: &str) -> bool {
        let path = comparable(path);
        let matching = self.rules.iter().filter(|rule| rule.matches(&path));
        let decisive = matching.max_by_key(|rule| (rule.length, rule.allows));
        decisive.is_none_or(|rule| rule.allows)
    }
}

impl Rule {
    fn new(pattern: &str, allows: bool) -> Self {
        let unanchored = pattern.strip_suffix('$');
        let pieces: Vec<String> = unanchored
            .unwrap_or(pattern)
            .split('*')
            .map(comparable)
            .collect();
        let marks = pieces.len() - 1 + usize::from(unanchored.is_some());
        Self {
            length: pieces.iter().map(String::len).sum::<usize>() + marks,
            is_anchored: unanchored.is_some(),
            pieces,
            allows,
        }
    }

    fn matches(&self, path: &str) -> bool {
        let Some(mut rest) = path.strip_prefix(&self.pieces[0]) else {
            return false;
        };
        let Some((last, middle)) = self.pieces[1..].split_last() else {
            return !self.is_anchored || rest.is_empty();
        };
        for piece in middle {
            match rest.split_once(piece.as_str()) {
                Some((_, after)) => rest = after,
                None => return false,
            }
        }
        if self.is_anchored {
            rest.ends_with(last)
        } else {
            rest.contains(last)
        }
    }
}

fn key_and_value(line: &str) -> Option<(String, &str)> {
    let (key, value) = line.split('#').next()?.split_once(':')?;
    Some((key.trim().to_ascii_lowercase(), value.trim()))
}

/// `sitetools` in `SiteTools/0.1.0`.
fn product_token(agent: &str) -> String {
    let is_in_token = |c: &char| c.is_ascii_alphabetic() || matches!(c, '-' | '_' | '*');
    agent
        .chars()
        .take_while(is_in_token)
        .collect::<String>()
        .to_ascii_lowercase()
}

/// One spelling for each character, escaped or not. An escaped slash stays apart from a real one.
fn comparable(text: &str) -> String {
    if text.is_ascii() && !text.contains('%') {
        return text.into();
    }
    let mut spelled = String::new();
    for (position, segment) in text.split('/').enumerate() {
        if position > 0 {
            spelled.push('/');
        }
        for byte in percent_decode_str(segment) {
            if byte.is_ascii() && !matches!(byte, b'/' | b'%') {
                spelled.push(char::from(byte));
            } else {
                spelled.push_str(percent_encode_byte(byte));
            }
        }
    }
    spelled
}

#[cfg(test)]
mod tests {
    use super::*;

    fn robots(text: &str) -> Robots {
        let file = RobotsFile {
            text: text.into(),
            is_below_base: false,
        };
        Robots::parse(&file, &BasePath::default())
    }

    #[test]
    fn rules_bind_as_the_rfc_says() {
        for (text, path, expected) in [
            (
                "User-agent: *\nDisallow: /caf%c3%a9/",
                "/caf%C3%A9/menu",
                false,
            ),
            ("User-agent: *\rDisallow: /café/", "/caf%C3%A9/menu", false),
            ("User-agent: *\nDisallow: /%7Ejoe/", "/~joe/a", false),
            ("User-agent: *\nDisallow: /a%2Fb", "/a/b", true),
            (
                "User-agent: *\nDisallow: /a\nUser-agent: *\nDisallow:",
                "/a",
                false,
            ),
            (
                "User-agent: SiteTools/0.1.0\nDisallow: /a\nUser-agent: *\nAllow: /",
                "/a",
                false,
            ),
            (
                "User-agent: *\nDisallow: /\n\nUser-agent: sitetools\nDisallow:",
                "/a",
                true,
            ),
            ("User-agent: site\nDisallow: /", "/a", true),
            (
                "user-agent: other\n\nUSER-AGENT: *\r\ndisallow: /a # why",
                "/a",
                false,
            ),
            ("User-agent: *\nDisallow: /a\nAllow: /a/b", "/a/b/c", true),
            ("User-agent: *\nDisallow: /a\nAllow: /a", "/a", true),
            (
                "User-agent: *\nDisallow: /*?*sort=",
                "/a?x=1&sort=up",
                false,
            ),
            ("Disallow: /a", "/a", true),
        ] {
            assert_eq!(robots(text).allows(path), expected, "{text}");
        }
    }

    #[test]
    fn a_pattern_matches_what_its_regular_expression_does() {
        let mut rng = fastrand::Rng::with_seed(9);
        let mut text = |letters: &[char]| -> String {
            (0..rng.usize(..6))
                .map(|_| *rng.choice(letters).unwrap())
                .collect()
        };
        for _ in 0..300 {
            let pattern = format!("/{}", text(&['a', 'b', '/', '*']));
            for end in ["", "$"] {
                let expression = format!("^{}{end}", pattern.replace('*', ".*"));
                let expression = regex::Regex::new(&expression).unwrap();
                let rules = robots(&format!("User-agent: *\nDisallow: {pattern}{end}"));
                for _ in 0..10 {
                    let path = format!("/{}", text(&['a', 'b', '/']));
                    assert_eq!(
                        rules.allows(&path),
                        !expression.is_match(&path),
                        "{pattern}{end} {path}"
                    );
                }
            }
        }
    }
}
