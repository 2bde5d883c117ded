//! The pages that a site's sitemaps list.

use std::collections::{HashSet, VecDeque};
use std::io::Read as _;

use http::StatusCode;
use quick_xml::events::Event;
use url::Url;

use super::client::Client;
use super::hosts::Hosts;
use super::robots::Robots;
use crate::address::SitePath;
use crate::config::Config;
use crate::index::Report;

/// The protocol's own limits.
const LARGEST_FILE: usize = 50 << 20;
const MOST_FILES: usize = 50_000;
const GZIP_SIGNATURE: [u8; 2] = [0x1f, 0x8b];
/// How much of a file is searched for the start of an HTML page.
const SNIFFED_BYTES: usize = 512;

#[derive(Default)]
pub(super) struct SitemapPages {
    pub(super) pages: Vec<SitePath>,
    /// A sitemap exists but could not be read, so pages are missing here.
    pub(super) is_partial: bool,
}

/// Only the paths of addresses are used: a sitemap names the public host, which we never ask.
pub(super) async fn read(
    client: &Client,
    robots: &Robots,
    config: &Config,
    hosts: &mut Hosts,
    report: &mut Report,
) -> SitemapPages {
    let resolve = |from: &SitePath, addresses: &[String]| -> Vec<Url> {
        let base = client.site.url(from);
        addresses
            .iter()
            .filter_map(|address| base.join(address).ok())
            .collect()
    };
    let Some(usual) = SitePath::parse(&config.site.base_path.join("sitemap.xml")) else {
        return SitemapPages::default();
    };
    let declared = resolve(&usual, robots.sitemaps());
    let mut waiting: VecDeque<SitePath> = declared.iter().filter_map(SitePath::of).collect();
    let is_guess = waiting.is_empty();
    if is_guess {
        waiting.push_back(usual.clone());
    }

    let mut found = SitemapPages::default();
    let mut seen = HashSet::new();
    while found.pages.len() <= config.limits.crawl_pages
        && seen.len() < MOST_FILES
        && let Some(path) = waiting.pop_front()
    {
        if !seen.insert(path.clone()) {
            continue;
        }
        let mut warn =
            |problem: String| report.warn(format!("the sitemap {path} was skipped: {problem}"));
        let entries = match client.get_following(&path, LARGEST_FILE).await {
            Ok(fetched) => {
                let is_there = fetched.status == StatusCode::OK;
                // Pass over a wrong guess in silence. That includes a page of HTML, since
                // single-page apps answer every path with their shell.
                if is_guess && path == usual && !(is_there && may_be_sitemap(&fetched.body)) {
                    continue;
                }
                if !is_there {
                    warn(format!("it answered {}", fetched.status));
                    continue;
                }
                parse(&fetched.body)
            }
            Err(trouble) => Err(trouble.to_string()),
        };
        match entries {
            Ok(entries) => {
                let pages = resolve(&path, &entries.pages);
                if let Some(typical) = pages.get(pages.len() / 2) {
                    hosts.learn(typical);
                }
                found.pages.extend(pages.iter().filter_map(SitePath::of));
                waiting.extend(
                    resolve(&path, &entries.sitemaps)
                        .iter()
                        .filter_map(SitePath::of),
                );
            }
            Err(problem) => {
                found.is_partial = true;
                warn(problem);
            }
        }
    }
    found
}

fn may_be_sitemap(body: &[u8]) -> bool {
    !body[..body.len().min(SNIFFED_BYTES)]
        .to_ascii_lowercase()
        .windows(5)
        .any(|bytes| bytes == b"<html" || bytes == b"<!doc")
}

#[derive(Debug, Default, PartialEq)]
struct Entries {
    pages: Vec<String>,
    sitemaps: Vec<String>,
}

/// Reads XML or one address a line. The bytes tell whether it is compressed; names do not.
fn parse(body: &[u8]) -> Result<Entries, String> {
    let mut unpacked = Vec::new();
    if body.starts_with(&GZIP_SIGNATURE) {
        flate2::read::MultiGzDecoder::new(body)
            .take(LARGEST_FILE as u64)
            .read_to_end(&mut unpacked)
            .map_err(|error| error.to_string())?;
    }
    let (text, _, _) =
        encoding_rs::UTF_8.decode(if unpacked.is_empty() { body } else { &unpacked });
    if !text.trim_start().starts_with('<') {
        let pages = text
            .lines()
            .map(str::trim)
            .filter(|line| line.contains("://"))
            .map(String::from)
            .collect();
        return Ok(Entries {
            pages,
            sitemaps: Vec::new(),
        });
    }
    parse_xml(&text).map_err(|error| format!("it is not XML ({error})"))
}

fn parse_xml(text: &str) -> Result<Entries, quick_xml::Error> {
    let mut reader = quick_xml::Reader::from_str(text);
    reader.config_mut().allow_dangling_amp = true;
    let mut entries = Entries::default();
    let mut open = Vec::new();
    loop {
        match reader.read_event()? {
            Event::Start(element) => {
                let name = element.local_name().as_ref().to_ascii_lowercase();
                // Go by the parent too, since images and videos also have a `loc`.
                let list = match (open.last().map(String::as_str), name.as_str()) {
                    (Some("url"), "loc") => &mut entries.pages,
                    (Some("sitemap"), "loc") => &mut entries.sitemaps,
                    _ => {
                        open.push(name);
                        continue;
                    }
                };
                let written = reader.read_text(element.name())?.into_inner();
                list.push(unescaped(&written));
            }
            Event::End(_) => {
                open.pop();
            }
            Event::Eof => return Ok(entries),
            _ => {}
        }
    }
}

/// An element's text, which is either escaped or wrapped in CDATA.
fn unescaped(written: &str) -> String {
    let wrapped = written.trim().strip_prefix("<![CDATA[");
    match wrapped.and_then(|rest| rest.strip_suffix("]]>")) {
        Some(literal) => literal.trim().to_owned(),
        None => html_escape::decode_html_entities(written).trim().to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write as _;

    use super::*;

    #[test]
    fn addresses_survive_every_way_of_writing_a_sitemap() {
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..200 {
            let pages: Vec<String> = (0..rng.usize(1..6))
                .map(|_| format!("https://site.example/é{}?a=1&b={}", rng.u8(..), rng.u8(..)))
                .collect();
            let mut text = String::from(
                rng.choice(["", "\u{feff}", "\n<?xml version=\"1.0\"?>"])
                    .unwrap(),
            ) + "<urlset>";
            for page in &pages {
                let written = [
                    format!("<![CDATA[{page}]]>"),
                    page.replace('&', "&amp;"),
                    format!("\r\n {page} "),
                ];
                text += &format!(
                    "<url><image:image><image:loc>x</image:loc></image:image>\
                     <loc>{}</loc></url>",
                    rng.choice(written).unwrap()
                );
            }
            let mut bytes = (text + "</urlset>").into_bytes();
            if rng.bool() {
                let mut packer =
                    flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
                packer.write_all(&bytes).unwrap();
                bytes = packer.finish().unwrap();
            }
            assert_eq!(
                parse(&bytes),
                Ok(Entries {
                    pages,
                    sitemaps: Vec::new()
                })
            );
        }
    }

    #[test]
    fn a_text_file_is_a_sitemap_too() {
        assert_eq!(
            parse(b"https://a.example/1\r\n\r\nhttps://a.example/2")
                .unwrap()
                .pages
                .len(),
            2
        );
    }
}
