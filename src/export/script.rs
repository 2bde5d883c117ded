//! Our scripts in a build, and the tag that loads them.

use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;

use super::output::write_file;
use super::{ExportError, OUR_FOLDER};
use crate::config::{Config, Polyfill};
use crate::publish::{Assets, Injector, Outcome, Pieces, Script, Tag};

macro_rules! stemmers {
    ($($code:literal)*) => {
        &[$(($code, include_bytes!(concat!("../../web/dist/static/stem-", $code, ".js")))),*]
    };
}

/// Stands in for the site's host when it is unknown. `'self'` covers it, and no policy names it.
const UNKNOWN_HOST: &str = "unknown_host.invalid";
/// The runtime that reads files where the served one asks a server.
const RUNTIME: &[u8] = include_bytes!("../../web/dist/static/runtime.js");
const TOOLS: &[u8] = include_bytes!("../../web/dist/static/tools.js");
const STEMMERS: &[(&str, &[u8])] = stemmers!(
    "ar" "da" "de" "el" "en" "es" "fi" "fr" "hu" "it" "nl" "no" "pt" "ro" "ru" "sv" "ta" "tr"
);

pub(super) struct Scripts<'a> {
    config: &'a Config,
    assets: Assets,
    script: Arc<Script>,
    /// The policies in the site's header settings. Which pages they reach is the host's business,
    /// so every tag satisfies them all.
    pub(super) header_policies: Vec<String>,
}

impl<'a> Scripts<'a> {
    pub(super) fn new(config: &'a Config) -> Self {
        let assets = Assets::new(config.browser.polyfill, false);
        let is_early = config.browser.polyfill == Polyfill::Early;
        let script = Script::new(config.site.base_path.join(OUR_FOLDER), &assets, is_early);
        Self {
            config,
            assets,
            script,
            header_policies: Vec::new(),
        }
    }

    /// Writes the scripts, with the stemmers for `languages`. Gives each language's stemmer file.
    pub(super) fn write(
        &self,
        our_folder: &Path,
        languages: &[String],
    ) -> Result<Vec<Option<String>>, ExportError> {
        let mut runtime = Vec::new();
        if self.config.browser.polyfill == Polyfill::Early
            && let Some(polyfill) = self.assets.get("polyfill.js")
        {
            runtime.extend_from_slice(&polyfill.body);
            runtime.extend_from_slice(b";\n");
        }
        runtime.extend_from_slice(RUNTIME);
        for asset in self
            .assets
            .iter()
            .filter(|asset| asset.name != "runtime.js")
        {
            write_file(&our_folder.join(asset.name), &asset.body)?;
        }
        write_file(&our_folder.join("runtime.js"), &runtime)?;
        write_file(&our_folder.join("tools.js"), TOOLS)?;
        let write_stemmer = |language: &String| {
            let code = match language.as_str() {
                "" => "en",
                "nb" | "nn" => "no",
                code => code,
            };
            let Some((_, stemmer)) = STEMMERS.iter().find(|(known, _)| *known == code) else {
                return Ok(None);
            };
            let name = format!("stem-{code}.js");
            write_file(&our_folder.join(&name), stemmer).map(|()| Some(name))
        };
        languages.iter().map(write_stemmer).collect()
    }

    /// Without `site.public_url` the host is unknown, and a policy that would have to name it is
    /// left alone.
    pub(super) fn tag(&self) -> Tag {
        let address = self.config.site.public_url.as_ref();
        let scheme = if address.is_some_and(|url| url.scheme() == "http") {
            "http"
        } else {
            "https"
        };
        let host = address.map_or(UNKNOWN_HOST, |url| {
            &url[url::Position::BeforeHost..url::Position::AfterPort]
        });
        let mut tag = Tag::new(self.script.clone(), scheme, [host]);
        // Use a nonce only if all policies are the same, since any of them may reach any page.
        let policies = &self.header_policies;
        if policies.iter().all(|policy| *policy == policies[0]) {
            tag.choose_nonce(self.header_policies.iter().map(String::as_str));
        }
        tag
    }

    /// The page with our tag, or as it was and with the reason, if it needs one.
    pub(super) fn inject(&self, page: Bytes) -> (Vec<u8>, Option<&'static str>) {
        let mut tag = self.tag();
        for policy in &self.header_policies {
            // A refusal is reported with the header settings.
            let _ = tag.admit_in_header(policy);
        }
        let mut injector = Injector::new(tag, usize::MAX, false);
        let mut pieces = Pieces::new();
        let is_utf_16 = page.starts_with(b"\xff\xfe") || page.starts_with(b"\xfe\xff");
        injector.push(page, &mut pieces);
        injector.finish(&mut pieces);
        let problem = match injector.outcome() {
            Some(Outcome::Forbidden(reason)) => Some(*reason),
            Some(Outcome::NotNeeded) if is_utf_16 => Some("it is in UTF-16; save it as UTF-8"),
            _ => None,
        };
        (pieces.make_contiguous().concat(), problem)
    }
}
