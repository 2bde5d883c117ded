//! Header settings for static hosts, added to those that the site has: `_headers` for Netlify and
//! Cloudflare Pages, and `vercel.json`.

pub(super) mod cloudflare;
mod headers_file;
mod vercel;

use super::OUR_FOLDER;
use crate::config::Config;
use crate::publish::Tag;
pub(super) use headers_file::HeadersFile;
pub(super) use vercel::VercelFile;

pub(super) const HEADERS_FILE: &str = "_headers";
pub(super) const VERCEL_FILE: &str = "vercel.json";
const POLICY: &str = "Content-Security-Policy";
const ORIGIN_TRIAL: &str = "Origin-Trial";
const TOKEN_SEPARATOR: &str = ", ";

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
    let mut rules = vec![rule("*", "Origin-Agent-Cluster", "?1")];
    if let Some(tokens) = origin_trial_tokens(config) {
        rules.push(rule("*", ORIGIN_TRIAL, &tokens));
    }
    rules.push(rule("*.md", "Content-Type", "text/markdown; charset=utf-8"));
    for (route, media_type) in typed {
        rules.push(rule(route, "Content-Type", media_type));
    }
    rules.push(rule(
        &format!("{OUR_FOLDER}data-*"),
        "Cache-Control",
        "public, max-age=31536000, immutable",
    ));
    rules
}

/// As one header's value, unless they could not be one.
fn origin_trial_tokens(config: &Config) -> Option<String> {
    let tokens = &config.browser.origin_trial_tokens;
    let tokens: Vec<&str> = tokens.iter().map(|token| token.trim()).collect();
    let value = tokens.join(TOKEN_SEPARATOR);
    if value.is_empty() || value.contains(char::is_control) {
        return None;
    }
    Some(value)
}

/// A header in a host's file, with its pattern in that host's syntax.
pub(super) struct Header<'a> {
    pattern: String,
    name: String,
    value: &'a mut String,
    /// The start of its line, if that line has to stay within Cloudflare's limit.
    limited_label: Option<&'a str>,
}

impl Header<'_> {
    /// Sets the value, unless the host would then ignore the header. The error is the length that
    /// its line would have had.
    fn amend(&mut self, value: String) -> Result<(), usize> {
        if let Some(label) = self.limited_label {
            let line = format!("{label}{value}");
            if !cloudflare::fits(&line) {
                return Err(cloudflare::length(&line));
            }
        }
        *self.value = value;
        Ok(())
    }

    /// Amends this policy so that our script may run, or gives the warning for the owner.
    fn admit(&mut self, mut tag: Tag) -> Result<(), String> {
        let amended = tag
            .admit_in_header(self.value)
            .map_err(|reason| format!("the script cannot run where {reason}"))?;
        let Some(amended) = amended else {
            return Ok(());
        };
        let sources = added_sources(self.value, &amended);
        self.amend(amended).map_err(|length| {
            format!(
                "the policy for {} is left as it is, and stops the tools. Allowing them would make \
                 its line {length} characters long, and Cloudflare Pages ignores a line of over \
                 {}. Shorten the policy, or add {sources} to the directives that govern its \
                 scripts and connections (script-src and connect-src, or else default-src). If \
                 the host is Netlify, build with NETLIFY=true instead",
                self.pattern,
                cloudflare::LONGEST_LINE
            )
        })
    }

    fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// Our rule yields to a header of the site that may reach the same paths, because hosts would
    /// join or override their values. Origin trials are the exception: their tokens add up.
    fn overrules(&self, ours: &Rule) -> bool {
        let adds_tokens = ours.name == ORIGIN_TRIAL && !self.value.contains(&ours.value);
        self.is(ours.name) && may_meet(&self.pattern, &ours.pattern) && !adds_tokens
    }

    fn blocks_webmcp(&self) -> bool {
        let shares_agent_cluster = self.is("Origin-Agent-Cluster") && self.value.contains("?0");
        let forbids_tools = self.is("Permissions-Policy")
            && self.value.split(',').any(|rule| rule.trim() == "tools=()");
        shares_agent_cluster || forbids_tools
    }
}

/// The sources that amending `policy` added, for an owner who has to add them.
fn added_sources(policy: &str, amended: &str) -> String {
    fn sources(policy: &str) -> impl Iterator<Item = &str> {
        policy
            .split([';', ','])
            .flat_map(|directive| directive.split_ascii_whitespace().skip(1))
    }
    let mut added: Vec<&str> = Vec::new();
    for source in sources(amended) {
        let is_new = !sources(policy).any(|theirs| theirs == source);
        // Our folder counts even if it is not new: the site may name it in one directive only.
        let is_ours = is_new || source.ends_with(OUR_FOLDER);
        if is_ours && !added.contains(&source) {
            added.push(source);
        }
    }
    added.join(" ")
}

/// The site's settings for one host.
pub(super) trait Settings {
    fn headers(&mut self) -> Vec<Header<'_>>;

    /// The error says why the host has no room for the rule.
    fn append(&mut self, rule: &Rule) -> Result<(), String>;

    /// The ways in which the site's own file is over the host's limits.
    fn excesses(&self) -> Vec<String> {
        Vec::new()
    }

    fn to_text(&self) -> String;

    /// The values of the site's content security policies.
    fn policies(&mut self) -> Vec<String> {
        self.headers()
            .into_iter()
            .filter(|header| header.is(POLICY))
            .map(|header| header.value.clone())
            .collect()
    }

    /// Amends the policies so that the script of `tag` may run. Warns of each where it cannot.
    fn admit_script(&mut self, tag: &dyn Fn() -> Tag) -> Vec<String> {
        self.headers()
            .into_iter()
            .filter(|header| header.is(POLICY))
            .filter_map(|mut policy| policy.admit(tag()).err())
            .collect()
    }

    /// Appends the rules that the site's own headers do not overrule. Warns of each that the host
    /// has no room for.
    fn merge(&mut self, rules: &[Rule]) -> Vec<String> {
        let theirs = self.headers();
        let missing: Vec<&Rule> = rules
            .iter()
            .filter(|rule| !theirs.iter().any(|header| header.overrules(rule)))
            .collect();
        let mut warnings = Vec::new();
        for rule in missing {
            if let Err(reason) = self.append(rule) {
                warnings.push(format!(
                    "{} for {} is left out, because {reason}",
                    rule.name, rule.pattern
                ));
            }
        }
        warnings
    }

    /// The site's own headers that keep WebMCP from working.
    fn obstacles(&mut self) -> Vec<String> {
        self.headers()
            .into_iter()
            .filter(Header::blocks_webmcp)
            .map(
                |Header {
                     pattern,
                     name,
                     value,
                     ..
                 }| {
                    format!("`{name}: {value}` switches WebMCP off on {pattern}")
                },
            )
            .collect()
    }
}

/// Whether some path could match both patterns, judged by the fixed text at their two ends.
fn may_meet(theirs: &str, ours: &str) -> bool {
    let theirs = without_origin(theirs);
    let their_start = fixed_start(theirs);
    let our_start = fixed_start(ours);
    let starts_agree = their_start.starts_with(our_start) || our_start.starts_with(their_start);
    let their_end = fixed_end(theirs);
    let our_end = fixed_end(ours);
    let ends_agree = their_end.ends_with(&our_end) || our_end.ends_with(&their_end);
    starts_agree && ends_agree
}

fn without_origin(pattern: &str) -> &str {
    if let Some((_scheme, rest)) = pattern.split_once("://")
        && let Some(path_start) = rest.find('/')
    {
        return &rest[path_start..];
    }
    pattern
}

/// The text before the first `*`, `:name` or `(group)`.
fn fixed_start(pattern: &str) -> &str {
    pattern.split(['*', ':', '(']).next().unwrap_or_default()
}

/// The text after the last `*` or `(group)`, without escapes. None of it counts if it has a
/// `:name`.
fn fixed_end(pattern: &str) -> String {
    let end = pattern.rsplit(['*', ')']).next().unwrap_or_default();
    if end.contains(':') {
        return String::new();
    }
    end.replace('\\', "")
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
            let mut file = HeadersFile::parse(text, true);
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
