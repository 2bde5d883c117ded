//! Tests that parse whole pages. All sample text is invented.

mod budget;
pub(super) mod cases;
mod content;
mod document;
mod markdown;
mod metadata;
mod properties;
mod ruby;
mod sections;

use super::{Page, PageError};
use crate::config::Config;

const ADDRESS: &str = "https://example.com/docs/page.html";

fn parse_with(html: &[u8], content_type: Option<&str>, config: &Config) -> Result<Page, PageError> {
    Page::parse(html, content_type, &ADDRESS.parse().unwrap(), config)
}

fn page(html: &str) -> Page {
    parse_with(html.as_bytes(), None, &Config::default()).unwrap()
}

fn markdown(html: &str) -> String {
    page(html).markdown
}
