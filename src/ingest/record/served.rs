//! A page as the site served it, with all that is needed to read it again.

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::address::SitePath;
use crate::ingest::RENDERED_TYPE;
use crate::page::learn::Specimen;
use crate::site::Fetched;

/// Text has next to no control characters. Random bytes have one in ten.
const SNIFFED_BYTES: usize = 1024;
const BYTES_PER_CONTROL_IN_BINARY: usize = 32;

#[derive(Debug, Hash, Serialize, Deserialize)]
pub(in crate::ingest) struct Served {
    pub(super) content_type: Option<String>,
    /// The lines of `X-Robots-Tag`.
    pub(super) robots: Vec<String>,
    pub(in crate::ingest) rendered: Option<RenderedPage>,
    #[serde(skip)]
    pub(super) body: Bytes,
}

#[derive(Debug, Hash, Serialize, Deserialize)]
pub(in crate::ingest) struct RenderedPage {
    pub(in crate::ingest) html: String,
    pub(in crate::ingest) url: Url,
    pub(in crate::ingest) warnings: Vec<String>,
}

impl Served {
    pub(in crate::ingest) fn of(fetched: &Fetched) -> Self {
        Self {
            content_type: fetched.content_type().map(String::from),
            robots: fetched.robots_lines(),
            rendered: None,
            body: fetched.body.clone(),
        }
    }

    /// One line of JSON, and then the body.
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = serde_json::to_vec(self).expect("only text");
        bytes.push(b'\n');
        bytes.extend_from_slice(&self.body);
        bytes
    }

    pub(in crate::ingest) fn from_bytes(bytes: Vec<u8>) -> serde_json::Result<Self> {
        let end = memchr::memchr(b'\n', &bytes).unwrap_or_default();
        let head = serde_json::from_slice(&bytes[..end])?;
        Ok(Self {
            body: Bytes::from(bytes).slice(end + 1..),
            ..head
        })
    }

    /// The page as it is read, which is after rendering if it was rendered.
    pub(in crate::ingest) fn into_specimen(self, path: &SitePath, url: Url) -> Specimen {
        let path = path.clone();
        match self.rendered {
            Some(rendered) => Specimen {
                path,
                url: rendered.url,
                html: rendered.html.into(),
                content_type: Some(RENDERED_TYPE.into()),
            },
            None => Specimen {
                path,
                url,
                html: self.body,
                content_type: self.content_type,
            },
        }
    }

    pub(in crate::ingest) fn len(&self) -> usize {
        self.body.len()
            + self
                .rendered
                .as_ref()
                .map_or(0, |rendered| rendered.html.len())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.body.trim_ascii().is_empty()
    }

    /// Whether the body is an image, an archive or the like, whatever it is called.
    pub(super) fn is_binary(&self) -> bool {
        let start = &self.body[..self.body.len().min(SNIFFED_BYTES)];
        // UTF-16 is full of zero bytes, and starts with a mark or with its first tag.
        let is_marked_as_text = encoding_rs::Encoding::for_bom(start).is_some()
            || start.trim_ascii_start().starts_with(b"<")
            || start.starts_with(b"\0<");
        let is_control = |byte: &&u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
        let controls = start.iter().filter(is_control).count();
        !is_marked_as_text && controls * BYTES_PER_CONTROL_IN_BINARY > start.len()
    }
}
