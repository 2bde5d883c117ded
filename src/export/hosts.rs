//! Header settings for static hosts, added to those that the site has: `_headers` for Netlify and
//! Cloudflare Pages, and `vercel.json`.

use serde_json::{Value, json};

use super::OUR_FOLDER;
use crate::config::Config;

pub(super) const HEADERS_FILE: &str = "_headers";
pub(super) const VERCEL_FILE: &str = "vercel.json";
const POLICY: &str = "Content-Security-Policy";

/// A header for the paths that match `pattern`, in which `*` stands for anything.
pub(super) struct Rule {
    pattern: String,
    name: &'static str,
    value: String,
}

/// `typed` lists files whose name does not tell their media type.
pub(super) fn rules(config: &Config, typed: &[(String, &'static str)]) -> Vec<Rule> {
    let rule = |route: &str, name, value: &str| Rule {
        pattern: config.site.base_path.join(route),
        name,
        value: value.into(),
    };
    let tokens: Vec<&str> = config
        .browser
        .origin_trial_tokens
        .iter()
        .map(|token| token.trim())
        .collect();
    let tokens = Some(tokens.join(", "))
        .filter(|tokens| !tokens.is_empty() && !tokens.contains(char::is_control));
    let mut rules = vec![rule("*", "Origin-Agent-Cluster", "?1")];
    rules.extend(tokens.map(|tokens| rule("*", "Origin-Trial", &tokens)));
    rules.push(rule("*.md", "Content-Type", "text/markdown; charset=utf-8"));
    rules.extend(
        typed
            .iter()
            .map(|(route, media_type)| rule(route, "Content-Type", media_type)),
    );
    rules.push(rule(
        &format!("{OUR_FOLDER}data-*"),
        "Cache-Control",
        "public, max-age=31536000, immutable",
    ));
    rules
}

/// The site's settings for one host.
pub(super) trait Settings {
    /// Each header as its path pattern, its name and its value.
    fn headers(&mut self) -> Vec<(String, String, &mut String)>;

    fn append(&mut self, rule: &Rule);

    fn to_text(&self) -> String;

    fn policies(&mut self) -> Vec<&mut String> {
        self.headers()
            .into_iter()
            .filter(|(_, name, _)| name.eq_ignore_ascii_case(POLICY))
            .map(|found| found.2)
            .collect()
    }

    /// Hosts join or override the values of rules that meet, so ours yield to any of the site's
    /// that may reach the same paths. Origin trials are the exception: their tokens add up.
    fn merge(&mut self, rules: &[Rule]) {
        let theirs: Vec<(String, String, String)> = self
            .headers()
            .into_iter()
            .map(|(pattern, name, value)| (pattern, name, value.clone()))
            .collect();
        for rule in rules {
            let is_set = theirs
                .iter()
                .filter(|(_, name, _)| name.eq_ignore_ascii_case(rule.name))
                .any(|(pattern, _, value)| {
                    may_meet(pattern, &rule.pattern)
                        && (rule.name != "Origin-Trial" || value.contains(&rule.value))
                });
            if !is_set {
                self.append(rule);
            }
        }
    }

    /// The site's own headers that keep WebMCP from working.
    fn obstacles(&mut self) -> Vec<String> {
        let blocks = |name: &str, value: &str| match name.to_ascii_lowercase().as_str() {
            "origin-agent-cluster" => value.contains("?0"),
            "permissions-policy" => value.split(',').any(|rule| rule.trim() == "tools=()"),
            _ => false,
        };
        let blocking = self
            .headers()
            .into_iter()
            .filter(|(_, name, value)| blocks(name, value));
        blocking
            .map(|(pattern, name, value)| {
                format!("`{name}: {value}` switches WebMCP off on {pattern}")
            })
            .collect()
    }
}

/// Judges by the fixed text at both ends of two patterns, in either host's syntax.
fn may_meet(theirs: &str, ours: &str) -> bool {
    let path = theirs
        .split_once("://")
        .and_then(|(_, rest)| rest.find('/').map(|at| &rest[at..]))
        .unwrap_or(theirs);
    let ends = |pattern: &str| {
        let start = pattern
            .split(['*', ':', '('])
            .next()
            .unwrap_or_default()
            .to_owned();
        let end = pattern
            .rsplit(['*', ')'])
            .next()
            .filter(|end| !end.contains(':'))
            .unwrap_or_default();
        (start, end.replace('\\', ""))
    };
    let ((their_start, their_end), (our_start, our_end)) = (ends(path), ends(ours));
    (their_start.starts_with(&our_start) || our_start.starts_with(&their_start))
        && (their_end.ends_with(&our_end) || our_end.ends_with(&their_end))
}

/// `_headers`, line by line, so that comments and layout stay.
pub(super) struct HeadersFile(Vec<Line>);

enum Line {
    Header {
        pattern: String,
        indented_name: String,
        value: String,
    },
    Other(String),
}

impl HeadersFile {
    pub(super) fn parse(text: &str) -> Self {
        let mut pattern = "";
        let lines = text.lines().map(|line| {
            let bare = line.trim();
            let is_pattern = bare.starts_with('/')
                || bare.starts_with("https://")
                || bare.starts_with("http://");
            pattern = if is_pattern { bare } else { pattern };
            match line
                .split_once(':')
                .filter(|_| !is_pattern && !bare.starts_with('#'))
            {
                Some((name, value)) => Line::Header {
                    pattern: pattern.into(),
                    indented_name: name.into(),
                    value: value.trim().into(),
                },
                None => Line::Other(line.into()),
            }
        });
        Self(lines.collect())
    }
}

impl Settings for HeadersFile {
    fn headers(&mut self) -> Vec<(String, String, &mut String)> {
        let headers = self.0.iter_mut().filter_map(|line| match line {
            Line::Header {
                pattern,
                indented_name,
                value,
            } => Some((pattern.clone(), indented_name.trim().into(), value)),
            Line::Other(_) => None,
        });
        headers.collect()
    }

    /// A pattern that is there already gets the header, since a second block for it could replace the first.
    fn append(&mut self, rule: &Rule) {
        let (pattern, value) = (rule.pattern.clone(), rule.value.clone());
        let header = Line::Header {
            pattern,
            indented_name: format!("  {}", rule.name),
            value,
        };
        match self
            .0
            .iter()
            .rposition(|line| matches!(line, Line::Other(text) if text.trim() == rule.pattern))
        {
            Some(block) => self.0.insert(block + 1, header),
            None => {
                let gap = (!self.0.is_empty()).then(|| Line::Other(String::new()));
                self.0.extend(
                    gap.into_iter()
                        .chain([Line::Other(rule.pattern.clone()), header]),
                );
            }
        }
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

pub(super) struct VercelFile(Value);

impl VercelFile {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let settings: Value =
            serde_json::from_str(text).map_err(|error| format!("it is not JSON ({error})"))?;
        if !settings.is_object()
            || !(settings["headers"].is_null() || settings["headers"].is_array())
        {
            return Err("it must be an object whose \"headers\" is a list".into());
        }
        Ok(Self(settings))
    }

    /// Vercel refuses a file that has both `routes` and `headers`.
    pub(super) fn has_routes(&self) -> bool {
        self.0.get("routes").is_some() && self.0.get("headers").is_none()
    }
}

impl Settings for VercelFile {
    fn headers(&mut self) -> Vec<(String, String, &mut String)> {
        let mut found = Vec::new();
        for rule in self
            .0
            .get_mut("headers")
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten()
        {
            let source = rule["source"].as_str().unwrap_or_default().to_owned();
            for header in rule
                .get_mut("headers")
                .and_then(Value::as_array_mut)
                .into_iter()
                .flatten()
            {
                let name = header["key"].as_str().unwrap_or_default().to_owned();
                if let Some(Value::String(value)) = header.get_mut("value") {
                    found.push((source.clone(), name, value));
                }
            }
        }
        found
    }

    fn append(&mut self, rule: &Rule) {
        let entry = json!({"source": rule.pattern.replace('*', "(.*)"), "headers": [{"key": rule.name, "value": rule.value}]});
        match &mut self.0["headers"] {
            Value::Array(rules) => rules.push(entry),
            none => *none = json!([entry]),
        }
    }

    fn to_text(&self) -> String {
        format!("{:#}\n", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_meet_unless_their_fixed_ends_differ() {
        for theirs in [
            "/*",
            "/(.*)",
            "/:path*",
            "/docs/*",
            "https://example.com/*",
            "/a/:name",
            "/(.*)\\.md",
        ] {
            assert!(may_meet(theirs, "/*.md"), "{theirs}");
        }
        assert!(!may_meet("/*.wasm", "/*.md") && !may_meet("/feed", "/*.md"));
        assert!(!may_meet("/assets/*", "/_sitetools/data-*"));
    }

    #[test]
    fn merging_keeps_every_line_of_any_file_and_adds_nothing_twice() {
        let mut rng = fastrand::Rng::with_seed(8);
        let lines = [
            "/*",
            "/a/:b",
            "# note: x",
            "",
            "  X-A: b: c",
            "\tCache-Control: no-store",
            "  ! X-B",
            "https://a.example/*",
        ];
        let rules = rules(&Config::default(), &[]);
        let merged = |text: &str| {
            let mut file = HeadersFile::parse(text);
            file.merge(&rules);
            file.to_text()
        };
        for _ in 0..500 {
            let site: Vec<&str> = (0..rng.usize(..8))
                .map(|_| rng.choice(lines).unwrap())
                .collect();
            let once = merged(
                &site
                    .iter()
                    .map(|line| format!("{line}\r\n"))
                    .collect::<String>(),
            );
            let mut kept = once.lines();
            assert!(
                site.iter().all(|line| kept.any(|found| found == *line)),
                "{once}"
            );
            assert!(once.contains("  Origin-Agent-Cluster: ?1\n"), "{once}");
            assert_eq!(merged(&once), once);
        }
    }
}
