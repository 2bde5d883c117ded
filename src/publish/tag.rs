//! The script tag, and what each page's policies ask of it.

use std::fmt::Write as _;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use bytes::Bytes;
use sha2::{Digest, Sha256};

use super::assets::{Assets, LOADER_NAME};
use super::csp::{Addition, Policy};

/// What is the same for all pages of a site.
pub(crate) struct Script {
    /// Our files and routes, such as `/docs/_sitetools/`.
    folder: String,
    is_early: bool,
    /// Of the loader, which stands in for the runtime where only a hash can admit a script.
    hash: String,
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
        script.plain_tag = script.to_html("", "runtime.js", "");
        Arc::new(script)
    }

    /// Changes whenever a page that was cached with the tag has to be fetched anew.
    pub(crate) fn fingerprint(&self) -> String {
        let digest = Sha256::new()
            .chain_update(&self.plain_tag)
            .chain_update(&self.hash)
            .finalize();
        format!(
            "{:06x}",
            u32::from_be_bytes([0, digest[0], digest[1], digest[2]])
        )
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
}

impl Tag {
    /// `scheme` and `hosts` are those that the visitor may see the page at, the likeliest first. They must be valid.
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
        }
    }

    /// Picks the nonce from the header that has no other way to admit a script, if there is one.
    pub(crate) fn choose_nonce<'a>(&mut self, headers: impl Iterator<Item = &'a str>) {
        let policies = headers
            .flat_map(|header| header.split(','))
            .map(Policy::parse);
        let nonces =
            policies.filter_map(|policy| Some((policy.nonces().next()?, policy.is_strict())));
        self.nonce = nonces
            .min_by_key(|(_, is_strict)| !is_strict)
            .map(|(nonce, _)| nonce.into());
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
        Ok(is_changed.then(|| {
            policies
                .iter()
                .map(Policy::to_string)
                .collect::<Vec<_>>()
                .join(", ")
        }))
    }

    /// The same for a `<meta>` tag, where browsers ignore `sandbox`.
    pub(super) fn admit_in_page(&mut self, content: &str) -> Result<Option<String>, &'static str> {
        let mut policy = Policy::parse(content);
        if self.nonce.is_none() {
            self.nonce = policy.nonces().next().map(String::from);
        }
        Ok(self.admit(&mut policy)?.then(|| policy.to_string()))
    }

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

    pub(super) fn is_source(&self, source: &[u8]) -> bool {
        let folder = source
            .strip_suffix(b"runtime.js")
            .or_else(|| source.strip_suffix(LOADER_NAME.as_bytes()));
        folder.is_some_and(|folder| folder.ends_with(self.script.folder.as_bytes()))
    }

    /// After a `<base>` on another host, the address has to name ours.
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
        let host = self
            .hosts
            .first()
            .filter(|_| names_host)
            .map(|host| format!("//{host}"))
            .unwrap_or_default();
        self.script.to_html(
            &host,
            if self.has_integrity {
                LOADER_NAME
            } else {
                "runtime.js"
            },
            &attributes,
        )
    }
}
