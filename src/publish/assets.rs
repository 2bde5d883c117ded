//! The files that pages load from `_sitetools/`.

use std::io::Write as _;
use std::sync::OnceLock;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine as _};
use bytes::Bytes;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

use crate::config::Polyfill;

macro_rules! bundles {
    ($($name:literal,)*) => {
        &[$(($name, include_bytes!(concat!("../../web/dist/", $name)))),*]
    };
}

/// Every file in `web/dist`. The lab serves its own, and `static/` is for the static build.
const BUNDLES: &[(&str, &[u8])] = bundles![
    "call.js",
    "cart.js",
    "client.d.ts",
    "client.js",
    "dialog.js",
    "markdown.js",
    "parse.js",
    "polyfill-call.js",
    "polyfill-forms.js",
    "polyfill.js",
    "runtime.js",
    "send.js",
    "validate.js",
];
const RELOAD_ON_CHANGE: &[u8] = include_bytes!("reload.js");
const STAY_ON_OUR_ADDRESS: &str = include_str!("stay.js");
const HOSTS_PLACEHOLDER: &str = r#"["SITE_HOSTS"]"#;
const LOADER: &[u8] = include_bytes!("loader.js");
pub(super) const LOADER_NAME: &str = "loader.js";
pub(crate) const RUNTIME_NAME: &str = "runtime.js";
const POLYFILL_NAME: &str = "polyfill.js";
/// How much of a body's SHA-256 digest goes into its `ETag`.
const ETAG_BYTES: usize = 12;

pub(crate) struct Assets(Vec<Asset>);

pub(crate) struct Asset {
    pub(crate) name: &'static str,
    pub(crate) body: Bytes,
    etag: OnceLock<String>,
    gzipped: OnceLock<Bytes>,
}

impl Assets {
    pub(crate) fn new(polyfill: Polyfill, is_dev: bool) -> Self {
        let sources = BUNDLES.iter().chain(&[(LOADER_NAME, LOADER)]);
        let assets = sources.map(|&(name, source)| Asset {
            name,
            body: body(name, source, polyfill, is_dev),
            etag: OnceLock::new(),
            gzipped: OnceLock::new(),
        });
        Self(assets.collect())
    }

    /// Has the runtime keep the page's scripts from these `hosts`, if there are any.
    pub(crate) fn standing_in_for(mut self, hosts: &[String]) -> Self {
        if !hosts.is_empty()
            && let Some(runtime) = self.0.iter_mut().find(|asset| asset.name == RUNTIME_NAME)
        {
            let hosts = serde_json::json!(hosts).to_string();
            let script = STAY_ON_OUR_ADDRESS.replace(HOSTS_PLACEHOLDER, &hosts);
            runtime.body = [&runtime.body, script.as_bytes()].concat().into();
        }
        self
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Asset> {
        self.0.iter().find(|asset| asset.name == name)
    }

    #[cfg(feature = "cli")]
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Asset> {
        self.0.iter()
    }

    pub(super) fn loader(&self) -> &Asset {
        self.get(LOADER_NAME).expect("the loader is always there")
    }
}

impl Asset {
    pub(crate) fn content_type(&self) -> &'static str {
        match self.name.rsplit('.').next() {
            Some("js") => "text/javascript; charset=utf-8",
            _ => "text/plain; charset=utf-8",
        }
    }

    pub(crate) fn etag(&self) -> &str {
        self.etag.get_or_init(|| content_etag(&self.body))
    }

    pub(crate) fn gzipped(&self) -> Bytes {
        let compress = || {
            let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::best());
            encoder
                .write_all(&self.body)
                .and_then(|()| encoder.finish())
                .expect("writing to memory")
                .into()
        };
        self.gzipped.get_or_init(compress).clone()
    }
}

/// The file as it is served. The two that a script tag can name take on what must run with them.
fn body(name: &str, source: &'static [u8], polyfill: Polyfill, is_dev: bool) -> Bytes {
    if name != RUNTIME_NAME && name != LOADER_NAME {
        return Bytes::from_static(source);
    }
    let mut parts = Vec::new();
    if polyfill == Polyfill::Early
        && let Some((_, polyfill)) = BUNDLES.iter().find(|(name, _)| *name == POLYFILL_NAME)
    {
        parts.push(*polyfill);
    }
    parts.push(source);
    if is_dev && name == RUNTIME_NAME {
        parts.push(RELOAD_ON_CHANGE);
    }
    parts.join(b";\n".as_slice()).into()
}

/// An `ETag` made from `body`. It is weak, because it stands for the compressed body too.
pub(crate) fn content_etag(body: &[u8]) -> String {
    let digest = BASE64_URL_SAFE_NO_PAD.encode(&Sha256::digest(body)[..ETAG_BYTES]);
    format!("W/\"{digest}\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_bundle_is_served() {
        let assets = Assets::new(Polyfill::Deferred, true);
        for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/web/dist")).unwrap() {
            let name = file.unwrap().file_name().into_string().unwrap();
            let is_elsewhere = name.starts_with("lab.") || name == "static";
            assert!(
                assets.get(&name).is_some() || is_elsewhere,
                "{name} is missing from BUNDLES"
            );
        }
    }
}
