//! Letting our script through a Content Security Policy, and nothing else.
//!
//! The script loads its other parts from our folder and calls the routes there. A policy that would
//! stop either gets that one folder added. Unlike a nonce or a hash, an address leaves
//! `'unsafe-inline'` in force and is as safe in a cached page as in a fresh one.

use std::borrow::Cow;

/// The directives that govern one kind of request.
struct Directives {
    /// The first of these that a policy has is in force.
    by_precedence: &'static [&'static str],
    /// The one to create when only `default-src` is there.
    specific: &'static str,
    /// Whether a source of `default-src` has any effect there, and so belongs in the copy.
    heeds: fn(&str) -> bool,
}

const SCRIPTS: Directives = Directives {
    by_precedence: &["script-src-elem", "script-src", "default-src"],
    specific: "script-src",
    heeds: |_| true,
};
const CONNECTIONS: Directives = Directives {
    by_precedence: &["connect-src", "default-src"],
    specific: "connect-src",
    heeds: |source| !is_for_code_only(source),
};

/// Each directive as its name followed by its sources.
pub(super) struct Policy<'a>(Vec<Vec<Cow<'a, str>>>);

/// The ways in which a policy can name our script.
pub(super) struct Addition<'a> {
    pub(super) scheme: &'a str,
    pub(super) hosts: &'a [String],
    pub(super) folder: &'a str,
    pub(super) hash: &'a str,
    pub(super) nonce: Option<&'a str>,
}

#[derive(Default)]
pub(super) struct Admission {
    pub(super) is_changed: bool,
    pub(super) needs_integrity: bool,
}

impl<'a> Policy<'a> {
    pub(super) fn parse(text: &'a str) -> Self {
        let directives = text
            .split(';')
            .map(|directive| directive.split_ascii_whitespace().map(Cow::from).collect())
            .filter(|words: &Vec<_>| !words.is_empty());
        Self(directives.collect())
    }

    /// The nonces that admit a script.
    pub(super) fn nonces(&self) -> impl Iterator<Item = &'a str> {
        let sources = self.sources(SCRIPTS.by_precedence).unwrap_or_default();
        sources.iter().filter_map(|source| match *source {
            Cow::Borrowed(written) => nonce(written),
            // Only what we added is owned, and that is never a nonce.
            Cow::Owned(_) => None,
        })
    }

    /// Whether addresses count for nothing in admitting a script.
    pub(super) fn is_strict(&self) -> bool {
        self.sources(SCRIPTS.by_precedence)
            .is_some_and(|sources| has(sources, "'strict-dynamic'"))
    }

    /// Whether the page may run no script, or has no origin from which to call our routes.
    pub(super) fn is_sandbox(&self) -> bool {
        self.sources(&["sandbox"])
            .is_some_and(|flags| !has(flags, "allow-scripts") || !has(flags, "allow-same-origin"))
    }

    /// Adds the least that lets our script load and call its routes, or says why nothing would.
    pub(super) fn admit(&mut self, ours: &Addition<'_>) -> Result<Admission, &'static str> {
        let mut admission = Admission::default();
        let has_our_nonce = self.nonces().any(|nonce| Some(nonce) == ours.nonce);
        if !has_our_nonce {
            if self.is_strict() {
                admission.is_changed = self.admit_by_hash(ours)?;
                admission.needs_integrity = true;
            } else {
                admission.is_changed = self.admit_folder(&SCRIPTS, ours)?;
            }
        }
        admission.is_changed |= self.admit_folder(&CONNECTIONS, ours)?;
        Ok(admission)
    }

    /// Only for a strict policy. Elsewhere a hash would switch `'unsafe-inline'` off and break the
    /// site's own scripts, but `'strict-dynamic'` has done that already. Says whether the policy
    /// changed.
    fn admit_by_hash(&mut self, ours: &Addition<'_>) -> Result<bool, &'static str> {
        let forbids_loader = self
            .sources(&["trusted-types"])
            .is_some_and(|names| !has(names, "sitetools") && !has(names, "*"));
        if forbids_loader {
            return Err(
                "its policy has 'strict-dynamic' without a nonce; add sitetools to its \
                 trusted-types",
            );
        }
        let hash = format!("'{}'", ours.hash);
        let sources = self.sources(SCRIPTS.by_precedence).unwrap_or_default();
        if sources.iter().any(|source| *source == hash) {
            return Ok(false);
        }
        self.add(&SCRIPTS, hash);
        Ok(true)
    }

    /// Adds our folder where `directives` would stop it, and says whether the policy changed.
    fn admit_folder(
        &mut self,
        directives: &Directives,
        ours: &Addition<'_>,
    ) -> Result<bool, &'static str> {
        let Some(sources) = self.sources(directives.by_precedence) else {
            return Ok(false);
        };
        let Some(missing) = ours.missing_from(sources)? else {
            return Ok(false);
        };
        self.add(directives, missing);
        Ok(true)
    }

    /// Where the directive in force is. An earlier one of `names` beats a later one, and of two
    /// directives with one name the first counts.
    fn position(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| {
            self.0
                .iter()
                .position(|words| words[0].eq_ignore_ascii_case(name))
        })
    }

    fn sources(&self, names: &[&str]) -> Option<&[Cow<'a, str>]> {
        Some(&self.0[self.position(names)?][1..])
    }

    /// `default-src` also governs images, frames and more, so it is copied, never widened.
    fn add(&mut self, directives: &Directives, source: String) {
        let Some(mut position) = self.position(directives.by_precedence) else {
            return;
        };
        if self.0[position][0].eq_ignore_ascii_case("default-src") {
            let mut copy = self.0[position].clone();
            copy[0] = directives.specific.into();
            copy.retain(|word| (directives.heeds)(word));
            position = self.0.len();
            self.0.push(copy);
        }
        self.0[position].retain(|word| !word.eq_ignore_ascii_case("'none'"));
        self.0[position].push(source.into());
    }
}

impl std::fmt::Display for Policy<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let directives: Vec<String> = self.0.iter().map(|words| words.join(" ")).collect();
        formatter.write_str(&directives.join("; "))
    }
}

impl Addition<'_> {
    /// The sources that have to be added for our folder. They name no scheme and so take the
    /// page's, which a load balancer may have hidden from us.
    fn missing_from(&self, sources: &[Cow<'_, str>]) -> Result<Option<String>, &'static str> {
        let mut is_any_allowed = false;
        let mut added = Vec::new();
        for host in self.hosts {
            if sources.iter().any(|source| self.is_within(source, host)) {
                is_any_allowed = true;
            } else if can_be_named(host) {
                added.push(format!("{host}{}", self.folder));
            }
        }
        if added.is_empty() && !is_any_allowed {
            return Err(
                "its policy needs our folder added, but cannot name this host; set site.public_url",
            );
        }
        Ok((!added.is_empty()).then(|| added.join(" ")))
    }

    /// Whether `source` surely covers our folder on `host`. A wrong "no" only adds what was allowed
    /// anyway.
    fn is_within(&self, source: &str, host: &str) -> bool {
        // A host's case does not matter, but a path's does.
        let ends_in_folder = source.ends_with(self.folder);
        let source = source.to_ascii_lowercase();
        let address = source
            .strip_prefix(self.scheme)
            .and_then(|rest| rest.strip_prefix(':'));
        let address = address.map_or(source.as_str(), |rest| rest.trim_start_matches('/'));
        let covers = |path: &str| {
            let is_folder = ends_in_folder && path.eq_ignore_ascii_case(self.folder);
            path.is_empty() || path == "/" || is_folder
        };
        let is_scheme_alone = address.is_empty();
        matches!(source.as_str(), "'self'" | "*")
            || is_scheme_alone
            || address.strip_prefix(host).is_some_and(covers)
    }
}

/// Whether `source` is a hash, a nonce or a keyword for scripts and styles. A connection is judged
/// by its address alone. Other keywords are kept, since we cannot know what a later one will mean.
fn is_for_code_only(source: &str) -> bool {
    const STARTS: [&str; 10] = [
        "'sha256-",
        "'sha384-",
        "'sha512-",
        "'nonce-",
        "'unsafe-inline'",
        "'unsafe-eval'",
        "'unsafe-hashes'",
        "'wasm-unsafe-eval'",
        "'strict-dynamic'",
        "'report-sample'",
    ];
    let source = source.to_ascii_lowercase();
    STARTS.iter().any(|start| source.starts_with(start))
}

/// The value of a `'nonce-…'` source. One that is not Base64 is ignored, as browsers ignore it, and
/// so cannot carry markup into our tag.
fn nonce(source: &str) -> Option<&str> {
    const START: &str = "'nonce-";
    let (start, rest) = source.split_at_checked(START.len())?;
    if !start.eq_ignore_ascii_case(START) {
        return None;
    }
    let nonce = rest.strip_suffix('\'')?;
    let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || b"+/-_=".contains(&byte);
    (!nonce.is_empty() && nonce.bytes().all(is_base64)).then_some(nonce)
}

/// A policy's grammar has no place for an IPv6 address or an underscore.
fn can_be_named(host: &str) -> bool {
    !host.contains(['[', '_'])
}

fn has(sources: &[Cow<'_, str>], keyword: &str) -> bool {
    sources
        .iter()
        .any(|source| source.eq_ignore_ascii_case(keyword))
}
