//! Path patterns: `*` matches within one segment and `**` across segments. After a `?`, a pattern
//! may name parameters.
//!
//! `web/src/patterns.ts` matches them in the tab. Both are tested against
//! `tests/cases/patterns.json`.

mod query;

use std::collections::HashSet;
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::{RegexSet, RegexSetBuilder};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::BasePath;
use crate::address;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub(crate) struct PathPatterns {
    globs: Vec<String>,
    paths: RegexSet,
    /// For each of `paths`, the parameters that an address must have as well, if any.
    queries: Vec<Option<RegexSet>>,
}

impl Default for PathPatterns {
    fn default() -> Self {
        // Share one empty set: even that takes time to compile, and each setting has its own.
        static NOTHING: LazyLock<RegexSet> = LazyLock::new(RegexSet::empty);
        Self {
            globs: Vec::new(),
            paths: NOTHING.clone(),
            queries: Vec::new(),
        }
    }
}

impl PathPatterns {
    pub(crate) fn is_empty(&self) -> bool {
        self.globs.is_empty()
    }

    pub(crate) fn globs(&self) -> &[String] {
        &self.globs
    }

    /// The patterns as regular expressions that JavaScript reads too, with the flags `is`. Each is
    /// a `Pattern` of `web/src/patterns.ts`.
    pub(crate) fn expressions(&self) -> Vec<Value> {
        let mut expressions = Vec::new();
        for (path, query) in self.paths.patterns().iter().zip(&self.queries) {
            expressions.push(match query {
                Some(query) => std::iter::once(path)
                    .chain(query.patterns())
                    .cloned()
                    .collect(),
                None => path.as_str().into(),
            });
        }
        expressions
    }

    /// Whether a percent-encoded path, with its query, matches in any letter case. Parameters that
    /// a pattern does not name make no difference.
    pub(crate) fn matches(&self, address: &str) -> bool {
        let path = address.split(['?', '#']).next().unwrap_or_default();
        let path = percent_decode_str(path).decode_utf8_lossy();
        self.has_match(&path, || query::parameters(address))
    }

    /// Like [`Self::matches`], but `/blog/index.html` is `/blog`, and so no match for `/blog/*`.
    pub(crate) fn matches_page(&self, page: &address::SitePath) -> bool {
        let path = percent_decode_str(address::stem(page)).decode_utf8_lossy();
        self.has_match(&path, || query::parameters(page.as_str()))
    }

    /// Like [`Self::matches`], and also true for the spellings that some servers take for a
    /// matching path (`//a`, `/a;x/`, `/b/..%2Fa`, `/a.html`). For patterns that forbid.
    pub(crate) fn covers(&self, address: &str) -> bool {
        if self.is_empty() {
            return false;
        }
        address::lookalikes(address)
            .iter()
            .any(|lookalike| self.has_match(lookalike, || query::lookalikes(address)))
    }

    /// `parameters` is called only for a pattern that names some, which few do.
    fn has_match(&self, path: &str, parameters: impl Fn() -> Vec<String>) -> bool {
        if !self.paths.is_match(path) {
            return false;
        }
        let mut fitting = self.paths.matches(path).into_iter();
        fitting.any(|position| match &self.queries[position] {
            Some(wanted) => finds_all(wanted, &parameters()),
            None => true,
        })
    }

    /// Reads `/admin/` as `/admin/**`, as robots.txt does. For patterns that forbid.
    pub(super) fn with_whole_folders<'de, D: serde::Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Self, D::Error> {
        let widened = |glob: String| {
            let (path, query) = glob.split_at(glob.find('?').unwrap_or(glob.len()));
            if path.len() > 1 && path.ends_with('/') {
                format!("{path}**{query}")
            } else {
                glob
            }
        };
        let globs: Vec<String> = Vec::<String>::deserialize(deserializer)?
            .into_iter()
            .map(widened)
            .collect();
        globs.try_into().map_err(serde::de::Error::custom)
    }

    /// Lets patterns be written with or without the site's base path.
    pub(crate) fn rebase(&mut self, base: &BasePath) {
        if base.as_str() == "/" {
            return;
        }
        let mut globs = self.globs.clone();
        for glob in &self.globs {
            globs.push(base.join(glob.trim_start_matches('/')));
        }
        if let Ok(both) = Self::try_from(globs) {
            *self = both;
        }
    }
}

impl PartialEq for PathPatterns {
    fn eq(&self, other: &Self) -> bool {
        self.globs == other.globs
    }
}

impl From<PathPatterns> for Vec<String> {
    fn from(patterns: PathPatterns) -> Self {
        patterns.globs
    }
}

impl TryFrom<Vec<String>> for PathPatterns {
    type Error = String;

    fn try_from(globs: Vec<String>) -> Result<Self, String> {
        let mut paths = Vec::new();
        let mut queries = Vec::new();
        for glob in &globs {
            check(glob)?;
            let Some((path, query)) = glob.split_once('?') else {
                paths.push(expression(glob));
                queries.push(None);
                continue;
            };
            let parameters = query::expressions(query).ok_or_else(|| {
                format!(
                    "the path pattern {glob:?} must name a parameter after each ? and &, as in \
                     \"/**?sort=*\""
                )
            })?;
            paths.push(expression(path));
            queries.push(Some(compile(&parameters)?));
        }
        Ok(Self {
            globs,
            paths: compile(&paths)?,
            queries,
        })
    }
}

fn finds_all(wanted: &RegexSet, parameters: &[String]) -> bool {
    let found: HashSet<usize> = parameters
        .iter()
        .flat_map(|parameter| wanted.matches(parameter))
        .collect();
    found.len() == wanted.len()
}

fn compile(expressions: &[String]) -> Result<RegexSet, String> {
    RegexSetBuilder::new(expressions)
        .case_insensitive(true)
        .dot_matches_new_line(true)
        .build()
        .map_err(|error| error.to_string())
}

fn check(glob: &str) -> Result<(), String> {
    if !glob.starts_with('/') && !glob.starts_with("**") {
        return Err(format!(
            "the path pattern {glob:?} must start with /, as in \"/admin/**\""
        ));
    }
    if glob.contains('#') {
        return Err(format!(
            "the path pattern {glob:?} has an anchor, but patterns match only the path and query"
        ));
    }
    Ok(())
}

/// The expression for a pattern's path.
fn expression(glob: &str) -> String {
    let decoded = percent_decode_str(glob).decode_utf8_lossy();
    let mut expression = String::from("^");
    for segment in decoded.split('/').filter(|segment| !segment.is_empty()) {
        match segment {
            "**" => expression.push_str("(/.*)?"),
            "*" => expression.push_str("/[^/]+"),
            _ => {
                let escaped = regex::escape(segment);
                expression.push('/');
                expression.push_str(&escaped.replace(r"\*\*", ".*").replace(r"\*", "[^/]*"));
            }
        }
    }
    // Allow any ending, since `/a`, `/a.html` and `/a/index.html` are the same page.
    format!("{expression}{}$", address::page_ending_pattern())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn patterns(glob: &str) -> PathPatterns {
        vec![glob.to_owned()].try_into().unwrap()
    }

    #[test]
    fn one_star_stays_within_a_segment() {
        let jobs = patterns("/jobs/*");
        assert!(
            jobs.matches("/jobs/a") && jobs.matches("/jobs/a/") && jobs.matches("/jobs/a?x=/y")
        );
        assert!(
            !jobs.matches("/jobs/a/b") && !jobs.matches("/jobs/") && !jobs.matches("/x/jobs/a")
        );
    }

    #[test]
    fn two_stars_take_the_folder_and_all_below_it() {
        let admin = patterns("/admin/**");
        assert!(
            admin.matches("/admin") && admin.matches("/admin/a/b") && !admin.matches("/administer")
        );
        assert!(patterns("**/*.pdf").matches("/a/b/c.pdf"));
        assert!(patterns("/a").matches("/a.html") && patterns("/a/").matches("/a/index.html"));
        assert!(patterns("/").matches("/") && !patterns("/").matches("/a"));
    }

    #[derive(Deserialize)]
    struct Case {
        pattern: String,
        expressions: Value,
        matches: Vec<String>,
        only_covers: Vec<String>,
        spares: Vec<String>,
    }

    #[test]
    fn a_pattern_finds_its_parameters_in_any_position() {
        let cases: Vec<Case> = crate::shared_cases::read("patterns");
        for case in cases {
            let patterns = patterns(&case.pattern);
            assert_eq!(patterns.expressions(), [case.expressions]);
            for (addresses, expected) in [
                (case.matches, [true, true]),
                (case.only_covers, [false, true]),
                (case.spares, [false, false]),
            ] {
                for address in addresses {
                    let found = [patterns.matches(&address), patterns.covers(&address)];
                    assert_eq!(found, expected, "{} {address}", case.pattern);
                }
            }
        }
    }

    #[test]
    fn a_query_must_name_its_parameters() {
        for glob in ["/a?", "/a?=1", "/a?b&", "/a?b#c"] {
            assert!(
                PathPatterns::try_from(vec![glob.to_owned()]).is_err(),
                "{glob}"
            );
        }
    }

    #[test]
    fn an_excluded_folder_keeps_its_query() {
        let globs = serde_json::json!(["/shop/?sort", "/?s=/"]);
        let patterns = PathPatterns::with_whole_folders(globs).unwrap();
        assert_eq!(patterns.globs(), ["/shop/**?sort", "/?s=/"]);
    }

    #[test]
    fn exclusions_cover_other_spellings() {
        let admin = patterns("/admin/**");
        for path in [
            "/%61dmin/x",
            "//admin/x",
            "/ADMIN",
            "/admin;v=1/x",
            "/a/..%2Fadmin/x",
            "/admin.html",
            "/admin\\x",
        ] {
            assert!(admin.covers(path), "{path}");
        }
        assert!(patterns("/secret.html").covers("/secret"));
        assert!(patterns("/café/**").covers("/caf%C3%A9/menu"));
        assert!(!admin.covers("/jobs/admin"));
    }

    #[test]
    fn any_path_matches_itself_and_the_folders_above_it() {
        let mut rng = fastrand::Rng::with_seed(1);
        let alphabet: Vec<char> = "ab.+()[]{}^$|é-_~&".chars().collect();
        for _ in 0..200 {
            let segment = |rng: &mut fastrand::Rng| {
                (0..rng.usize(1..5))
                    .map(|_| rng.choice(&alphabet).unwrap())
                    .collect::<String>()
            };
            let folder = segment(&mut rng);
            let leaf = segment(&mut rng);
            let path = format!("/{folder}/{leaf}");
            for glob in [
                path.clone(),
                format!("/{folder}/*"),
                format!("/{folder}/**"),
                format!("/*/{leaf}"),
            ] {
                assert!(patterns(&glob).matches(&path), "{glob} {path}");
            }
            assert!(!patterns(&path).matches(&format!("{path}z")), "{path}");
        }
    }
}
