//! The files that pages load from `_sitetools/`.

use std::io::Write as _;
use std::sync::OnceLock;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine as _};
use bytes::Bytes;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

use crate::config::Polyfill;

macro_rules! bundles {
    ($($name:literal,)*) => { &[$(($name, include_bytes!(concat!("../../web/dist/", $name)))),*] };
}

/// Every file in `web/dist`. The lab serves its own, and `static/` is for the static build.
const BUNDLES: &[(&str, &[u8])] = bundles![
    "call.js",
    "client.d.ts",
    "client.js",
    "markdown.js",
    "parse.js",
    "polyfill-call.js",
    "polyfill-forms.js",
    "polyfill.js",
    "runtime.js",
    "validate.js",
];
const RELOAD_ON_CHANGE: &[u8] = include_bytes!("reload.js");
const LOADER: &[u8] = include_bytes!("loader.js");
pub(super) const LOADER_NAME: &str = "loader.js";

pub(crate) struct Assets(Vec<Asset>);

pub(crate) struct Asset {
    pub(crate) name: &'static str,
    pub(crate) body: Bytes,
    etag: OnceLock<String>,
    gzipped: OnceLock<Bytes>,
}

impl Assets {
    pub(crate) fn new(polyfill: Polyfill, is_dev: bool) -> Self {
        let early = BUNDLES
            .iter()
            .find(|(name, _)| *name == "polyfill.js" && polyfill == Polyfill::Early);
        let asset = |&(name, source): &(&'static str, &'static [u8])| {
            let body = if matches!(name, "runtime.js" | LOADER_NAME) {
                let reload = (is_dev && name != LOADER_NAME).then_some(RELOAD_ON_CHANGE);
                let parts = [early.map(|(_, source)| *source), Some(source), reload];
                parts
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join(&b";\n"[..])
                    .into()
            } else {
                Bytes::from_static(source)
            };
            Asset {
                name,
                body,
                etag: OnceLock::new(),
                gzipped: OnceLock::new(),
            }
        };
        Self(
            BUNDLES
                .iter()
                .chain(&[(LOADER_NAME, LOADER)])
                .map(asset)
                .collect(),
        )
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

    /// Weak, because it stands for the compressed body too.
    pub(crate) fn etag(&self) -> &str {
        self.etag.get_or_init(|| {
            format!(
                "W/\"{}\"",
                BASE64_URL_SAFE_NO_PAD.encode(&Sha256::digest(&self.body)[..12])
            )
        })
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
