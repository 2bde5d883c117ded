//! The script tag, and what each page's policies ask of it.

use std::fmt::Write as _;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use bytes::Bytes;
use sha2::{Digest, Sha256};

use super::assets::{Assets, LOADER_NAME, RUNTIME_NAME};
use super::csp::{Addition, Policy};

/// What is the same for all pages of a site.
pub(crate) struct Script {
    /// Our files and routes, such as `/docs/_sitetools/`.
    folder: String,
    is_early: bool,
    /// The hash of the loader, which stands in for the runtime where only a hash admits a script.
    hash: String,
    /// The tag that most pages get, made once.
    plain_tag: Bytes,
}

impl Script {
    /// An early script runs before the page's own.
    pub(crate) fn new(folder: String, assets: &Assets, is_early: bool) -> Arc<Self> {
        let hash = format!(
            "sha256-{}",
            BASE64_STANDARD.encode(Sha256::digest(&assets.loader().body))
        );
        let mut script = Self {
            folder,
            is_early,
            hash,
            plain_tag: Bytes::new(),
        };
        script.plain_tag = script.to_html("", RUNTIME_NAME, "");
        Arc::new(script)
    }

    /// Changes whenever a page that was cached with the tag has to be fetched anew.
    pub(crate) fn fingerprint(&self) -> String {
        let digest = Sha256::new()
            .chain_update(&self.plain_tag)
            .chain_update(&self.hash)
            .finalize();
        format!("{:02x}{:02x}{:02x}", digest[0], digest[1], digest[2])
    }

    fn to_html(&self, host: &str, name: &str, attributes: &str) -> Bytes {
        let defer = if self.is_early { "" } else { " defer" };
        format!(
            r#"<script src="{host}{}{name}"{defer}{attributes}></script>"#,
            self.folder
        )
        .into()
    }
}

/// The tag for one page.
pub(crate) struct Tag {
    script: Arc<Script>,
    scheme: &'static str,
    hosts: Vec<String>,
    nonce: Option<String>,
    has_integrity: bool,
    outruns_other_servers: bool,
}

impl Tag {
    /// `scheme` and `hosts` are those that the visitor may see the page at, the likeliest first.
    /// They must be valid, because they are written into the page and its policies unescaped.
    pub(crate) fn new<'a>(
        script: Arc<Script>,
        scheme: &'static str,
        hosts: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        Self {
            script,
            scheme,
            hosts: hosts.into_iter().map(String::from).collect(),
            nonce: None,
            has_integrity: false,
            outruns_other_servers: false,
        }
    }

    /// Goes in front of a tag that names another sitetools server, where it would else leave the
    /// page to that one. Under `dev` that server refuses the page, which is not at its site's origin.
    pub(crate) fn outrun_other_servers(&mut self) {
        self.outruns_other_servers = true;
    }

    pub(super) fn outruns_other_servers(&self) -> bool {
        self.outruns_other_servers
    }

    /// Picks the nonce of the first strict policy, since no address can admit a script there, or
    /// else the first nonce of all.
    pub(crate) fn choose_nonce<'a>(&mut self, headers: impl Iterator<Item = &'a str>) {
        let mut chosen = None;
        for text in headers.flat_map(|header| header.split(',')) {
            let policy = Policy::parse(text);
            let Some(nonce) = policy.nonces().next() else {
                continue;
            };
            if policy.is_strict() {
                chosen = Some(nonce);
                break;
            }
            chosen = chosen.or(Some(nonce));
        }
        self.nonce = chosen.map(String::from);
    }

    /// A policy header with the least that lets our script run, or `None` if it runs as it is.
    pub(crate) fn admit_in_header(&mut self, header: &str) -> Result<Option<String>, &'static str> {
        let mut policies: Vec<Policy<'_>> = header.split(',').map(Policy::parse).collect();
        if policies.iter().any(Policy::is_sandbox) {
            return Err(
                "its policy has a sandbox without both allow-scripts and allow-same-origin",
            );
        }
        let mut is_changed = false;
        for policy in &mut policies {
            is_changed |= self.admit(policy)?;
        }
        if !is_changed {
            return Ok(None);
        }
        let amended: Vec<String> = policies.iter().map(Policy::to_string).collect();
        Ok(Some(amended.join(", ")))
    }

    /// The same for a `<meta>` tag, where browsers ignore `sandbox`.
    pub(super) fn admit_in_page(&mut self, content: &str) -> Result<Option<String>, &'static str> {
        let mut policy = Policy::parse(content);
        if self.nonce.is_none() {
            self.nonce = policy.nonces().next().map(String::from);
        }
        let is_changed = self.admit(&mut policy)?;
        Ok(is_changed.then(|| policy.to_string()))
    }

    /// Amends `policy` as needed, and says whether it changed.
    fn admit(&mut self, policy: &mut Policy<'_>) -> Result<bool, &'static str> {
        let addition = Addition {
            scheme: self.scheme,
            hosts: &self.hosts,
            folder: &self.script.folder,
            hash: &self.script.hash,
            nonce: self.nonce.as_deref(),
        };
        let admission = policy.admit(&addition)?;
        self.has_integrity |= admission.needs_integrity;
        Ok(admission.is_changed)
    }

    pub(super) fn is_early(&self) -> bool {
        self.script.is_early
    }

    /// Whether a script with this `src` is ours.
    pub(super) fn is_source(&self, source: &[u8]) -> bool {
        let folder = source
            .strip_suffix(RUNTIME_NAME.as_bytes())
            .or_else(|| source.strip_suffix(LOADER_NAME.as_bytes()));
        folder.is_some_and(|folder| folder.ends_with(self.script.folder.as_bytes()))
    }

    /// Set `names_host` after a `<base>` on another host, which would otherwise supply the script.
    pub(super) fn to_html(&self, names_host: bool) -> Bytes {
        if self.nonce.is_none() && !self.has_integrity && !names_host {
            return self.script.plain_tag.clone();
        }
        let mut attributes = String::new();
        if let Some(nonce) = &self.nonce {
            let _ = write!(attributes, r#" nonce="{nonce}""#);
        }
        if self.has_integrity {
            let _ = write!(attributes, r#" integrity="{}""#, self.script.hash);
        }
        let host = match self.hosts.first() {
            Some(host) if names_host => format!("//{host}"),
            _ => String::new(),
        };
        let name = if self.has_integrity {
            LOADER_NAME
        } else {
            RUNTIME_NAME
        };
        self.script.to_html(&host, name, &attributes)
    }
}
