//! Path patterns: `*` matches within one segment and `**` across segments.

use percent_encoding::percent_decode_str;
use regex::{RegexSet, RegexSetBuilder};
use serde::Deserialize;

use super::BasePath;
use crate::address;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub(crate) struct PathPatterns {
    globs: Vec<String>,
    set: RegexSet,
}

impl PathPatterns {
    pub(crate) fn is_empty(&self) -> bool {
        self.globs.is_empty()
    }

    pub(crate) fn globs(&self) -> &[String] {
        &self.globs
    }

    /// The patterns as regular expressions that JavaScript reads too. They are meant for a
    /// decoded path without its query, and for the flags `is`.
    pub(crate) fn expressions(&self) -> &[String] {
        self.set.patterns()
    }

    /// Whether a percent-encoded path matches, in any letter case and whatever its query.
    pub(crate) fn matches(&self, path: &str) -> bool {
        let path = path.split(['?', '#']).next().unwrap_or_default();
        self.set
            .is_match(&percent_decode_str(path).decode_utf8_lossy())
    }

    /// Like [`Self::matches`], and also true for the spellings that some servers take for a
    /// matching path (`//a`, `/a;x/`, `/b/..%2Fa`, `/a.html`). For patterns that forbid.
    pub(crate) fn covers(&self, path: &str) -> bool {
        if self.is_empty() {
            return false;
        }
        address::lookalikes(path)
            .iter()
            .any(|lookalike| self.set.is_match(lookalike))
    }

    /// Reads `/admin/` as `/admin/**`, as robots.txt does. For patterns that forbid.
    pub(super) fn with_whole_folders<'de, D: serde::Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Self, D::Error> {
        let widened = |glob: String| {
            if glob.len() > 1 && glob.ends_with('/') {
                glob + "**"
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

impl TryFrom<Vec<String>> for PathPatterns {
    type Error = String;

    fn try_from(globs: Vec<String>) -> Result<Self, String> {
        let expressions = globs
            .iter()
            .map(|glob| expression(glob))
            .collect::<Result<Vec<_>, _>>()?;
        let set = RegexSetBuilder::new(expressions)
            .case_insensitive(true)
            .dot_matches_new_line(true)
            .build()
            .map_err(|error| error.to_string())?;
        Ok(Self { globs, set })
    }
}

fn expression(glob: &str) -> Result<String, String> {
    if !glob.starts_with('/') && !glob.starts_with("**") {
        return Err(format!(
            "the path pattern {glob:?} must start with /, as in \"/admin/**\""
        ));
    }
    if glob.contains(['?', '#']) {
        return Err(format!(
            "the path pattern {glob:?} has a query or anchor, but patterns match only the path"
        ));
    }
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
    Ok(format!("{expression}{}$", address::page_ending_pattern()))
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
