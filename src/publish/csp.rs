//! Letting our script through a Content Security Policy, and nothing else.
//!
//! The script loads its other parts from our folder and calls the routes there. A policy that would
//! stop either gets that one folder added. Unlike a nonce or a hash, an address leaves
//! `'unsafe-inline'` in force and is as safe in a cached page as in a fresh one.

use std::borrow::Cow;

const SCRIPT_DIRECTIVES: [&str; 3] = ["script-src-elem", "script-src", "default-src"];
const CONNECT_DIRECTIVES: [&str; 2] = ["connect-src", "default-src"];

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
            .map(|directive| directive.split_ascii_whitespace().map(Cow::from).collect());
        Self(
            directives
                .filter(|words: &Vec<_>| !words.is_empty())
                .collect(),
        )
    }

    /// The nonces that admit a script. Browsers ignore one with other characters, and so do we.
    pub(super) fn nonces(&self) -> impl Iterator<Item = &'a str> {
        self.sources(&SCRIPT_DIRECTIVES)
            .unwrap_or_default()
            .iter()
            .filter_map(|source| {
                let Cow::Borrowed(source) = *source else {
                    return None;
                };
                let nonce = source
                    .get(7..)?
                    .strip_suffix('\'')
                    .filter(|_| source[..7].eq_ignore_ascii_case("'nonce-"))?;
                let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || b"+/-_=".contains(&byte);
                (!nonce.is_empty() && nonce.bytes().all(is_base64)).then_some(nonce)
            })
    }

    /// Whether addresses count for nothing in admitting a script.
    pub(super) fn is_strict(&self) -> bool {
        self.sources(&SCRIPT_DIRECTIVES)
            .is_some_and(|sources| has(sources, "'strict-dynamic'"))
    }

    pub(super) fn is_sandbox(&self) -> bool {
        self.sources(&["sandbox"])
            .is_some_and(|flags| !has(flags, "allow-scripts") || !has(flags, "allow-same-origin"))
    }

    pub(super) fn admit(&mut self, ours: &Addition<'_>) -> Result<Admission, &'static str> {
        let mut admission = Admission::default();
        if let Some(sources) = self.sources(&SCRIPT_DIRECTIVES)
            && !self.nonces().any(|nonce| Some(nonce) == ours.nonce)
        {
            if self.is_strict() {
                if self
                    .sources(&["trusted-types"])
                    .is_some_and(|names| !has(names, "sitetools") && !has(names, "*"))
                {
                    return Err(
                        "its policy has 'strict-dynamic' without a nonce; add sitetools to its trusted-types",
                    );
                }
                // 'strict-dynamic' has switched 'unsafe-inline' off already, so a hash takes nothing away.
                self.add(&SCRIPT_DIRECTIVES, format!("'{}'", ours.hash));
                admission = Admission {
                    is_changed: true,
                    needs_integrity: true,
                };
            } else if let Some(missing) = ours.missing_from(sources)? {
                self.add(&SCRIPT_DIRECTIVES, missing);
                admission.is_changed = true;
            }
        }
        if let Some(sources) = self.sources(&CONNECT_DIRECTIVES)
            && let Some(missing) = ours.missing_from(sources)?
        {
            self.add(&CONNECT_DIRECTIVES, missing);
            admission.is_changed = true;
        }
        Ok(admission)
    }

    /// The directive in force: the first one that has the first of `names` to occur.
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
    fn add(&mut self, names: &[&'a str], source: String) {
        let Some(mut position) = self.position(names) else {
            return;
        };
        if self.0[position][0].eq_ignore_ascii_case("default-src") {
            let mut copy = self.0[position].clone();
            copy[0] = names[names.len() - 2].into();
            position = self.0.len();
            self.0.push(copy);
        }
        self.0[position].retain(|word| !word.eq_ignore_ascii_case("'none'"));
        self.0[position].push(source.into());
    }
}

impl std::fmt::Display for Policy<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(
            &self
                .0
                .iter()
                .map(|words| words.join(" "))
                .collect::<Vec<_>>()
                .join("; "),
        )
    }
}

impl Addition<'_> {
    /// The sources that have to be added for our folder. Without a scheme they take the page's, which
    /// a load balancer may have hidden from us.
    fn missing_from(&self, sources: &[Cow<'_, str>]) -> Result<Option<String>, &'static str> {
        let is_allowed = |host: &&String| sources.iter().any(|source| self.is_within(source, host));
        let missing: Vec<&String> = self.hosts.iter().filter(|host| !is_allowed(host)).collect();
        let can_be_named = |host: &&&String| !host.contains(['[', '_']);
        let added: Vec<String> = missing
            .iter()
            .filter(can_be_named)
            .map(|host| format!("{host}{}", self.folder))
            .collect();
        if added.is_empty() && missing.len() == self.hosts.len() {
            return Err(
                "its policy needs our folder added, but cannot name this host; set site.public_url",
            );
        }
        Ok((!added.is_empty()).then(|| added.join(" ")))
    }

    /// Whether `source` surely covers our folder on `host`. A wrong "no" only adds what was allowed anyway.
    fn is_within(&self, source: &str, host: &str) -> bool {
        let source = source.to_ascii_lowercase();
        let address = source
            .strip_prefix(self.scheme)
            .and_then(|rest| rest.strip_prefix(':'));
        let address = address.map_or(source.as_str(), |rest| rest.trim_start_matches('/'));
        let covers = |path: &str| path.is_empty() || path == "/" || path == self.folder;
        matches!(source.as_str(), "'self'" | "*")
            || address.is_empty()
            || address.strip_prefix(host).is_some_and(covers)
    }
}

fn has(sources: &[Cow<'_, str>], keyword: &str) -> bool {
    sources
        .iter()
        .any(|source| source.eq_ignore_ascii_case(keyword))
}
