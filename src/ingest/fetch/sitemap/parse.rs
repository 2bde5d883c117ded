//! Reading one sitemap: XML, an RSS or Atom feed, or one address a line.

use std::io::Read as _;

use quick_xml::events::{BytesStart, Event};

/// The protocol's own limit.
pub(super) const LARGEST_FILE: usize = 50 << 20;
const GZIP_SIGNATURE: [u8; 2] = [0x1f, 0x8b];

#[derive(Debug, Default, PartialEq)]
pub(super) struct Entries {
    pub(super) pages: Vec<Entry>,
    pub(super) sitemaps: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub(super) struct Entry {
    pub(super) address: String,
    pub(super) modified: Option<String>,
}

impl Entry {
    fn at(address: String) -> Self {
        Self {
            address,
            modified: None,
        }
    }
}

/// The bytes tell whether it is compressed; names do not.
pub(super) fn parse(body: &[u8]) -> Result<Entries, String> {
    let mut unpacked = Vec::new();
    if body.starts_with(&GZIP_SIGNATURE) {
        flate2::read::MultiGzDecoder::new(body)
            .take(LARGEST_FILE as u64 + 1)
            .read_to_end(&mut unpacked)
            .map_err(|error| error.to_string())?;
    }
    if unpacked.len() > LARGEST_FILE {
        return Err(format!("it unpacks to more than {LARGEST_FILE} bytes"));
    }
    let (text, _, _) =
        encoding_rs::UTF_8.decode(if unpacked.is_empty() { body } else { &unpacked });
    if text.trim_start().starts_with('<') {
        return parse_xml(&text).map_err(|error| format!("it is not XML ({error})"));
    }
    let addresses = text
        .lines()
        .map(str::trim)
        .filter(|line| line.contains("://"));
    Ok(Entries {
        pages: addresses.map(|address| Entry::at(address.into())).collect(),
        sitemaps: Vec::new(),
    })
}

fn parse_xml(text: &str) -> Result<Entries, quick_xml::Error> {
    let mut reader = quick_xml::Reader::from_str(text);
    reader.config_mut().allow_dangling_amp = true;
    let mut entries = Entries::default();
    let mut open: Vec<String> = Vec::new();
    // Those of the `<url>`, `<item>` or `<entry>` that is open.
    let mut own_page = None;
    let mut modified = None;
    let mut twins = Vec::new();
    loop {
        let (element, is_empty) = match reader.read_event()? {
            Event::Start(element) => (element, false),
            Event::Empty(element) => (element, true),
            Event::End(_) => {
                if matches!(open.pop().as_deref(), Some("url" | "item" | "entry")) {
                    let modified = modified.take();
                    if let Some(address) = own_page.take() {
                        entries.pages.push(Entry { address, modified });
                    }
                }
                continue;
            }
            Event::Eof => break,
            _ => continue,
        };
        let name = element.local_name().as_ref().to_ascii_lowercase();
        let mut text = || -> Result<String, quick_xml::Error> {
            Ok(unescaped(&reader.read_text(element.name())?.into_inner()))
        };
        // Go by the parent too, since images and videos also have a `loc`.
        match (open.last().map_or("", String::as_str), name.as_str()) {
            ("url", "loc") | ("item", "link") if !is_empty => own_page = Some(text()?),
            ("url", "lastmod") | ("entry", "updated") if !is_empty => modified = Some(text()?),
            ("sitemap", "loc") if !is_empty => entries.sitemaps.push(text()?),
            (parent, _) => {
                match alternate_link(&name, &element) {
                    Some(address) if parent == "entry" => own_page = Some(address),
                    Some(address) if parent == "url" => twins.push(Entry::at(address)),
                    _ => {}
                }
                if !is_empty {
                    open.push(name);
                }
            }
        }
    }
    // Put the twins last, so that one with an entry of its own keeps its date.
    entries.pages.extend(twins);
    Ok(entries)
}

/// The address of an Atom entry's page, or of a page's translation.
fn alternate_link(name: &str, element: &BytesStart<'_>) -> Option<String> {
    let attribute = |name: &str| Some(unescaped(&element.try_get_attribute(name).ok()??.value));
    if name != "link" || attribute("rel").is_some_and(|relation| relation != "alternate") {
        return None;
    }
    attribute("href")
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
                    pages: pages.into_iter().map(Entry::at).collect(),
                    sitemaps: Vec::new()
                })
            );
        }
    }

    #[test]
    fn feeds_and_translations_list_pages_too() {
        for (text, expected) in [
            (
                "<rss><channel><link>/</link><item><link>/a</link><pubDate>x</pubDate></item>\
                 </channel></rss>",
                vec![("/a", None)],
            ),
            (
                "<feed><link href='/'/><entry><updated>2026-01-02</updated><link href='/a?b&amp;c'/>\
                 <link rel='edit' href='/edit'/></entry></feed>",
                vec![("/a?b&c", Some("2026-01-02"))],
            ),
            (
                "<urlset><url><lastmod>2026</lastmod><loc>/a</loc>\
                 <xhtml:link rel='alternate' hreflang='de' href='/de/a'></xhtml:link></url>\
                 <url><loc>/b</loc><lastmod/></url></urlset>",
                vec![("/a", Some("2026")), ("/b", None), ("/de/a", None)],
            ),
        ] {
            let pages = parse(text.as_bytes()).unwrap().pages;
            let found = pages
                .iter()
                .map(|page| (page.address.as_str(), page.modified.as_deref()));
            assert_eq!(found.collect::<Vec<_>>(), expected);
        }
    }

    #[test]
    fn a_packed_file_past_the_limit_is_refused_for_its_size() {
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        packer.write_all(&vec![b'<'; 1 << 20]).unwrap();
        let problem = parse(&packer.finish().unwrap().repeat(51)).unwrap_err();
        assert!(problem.contains("unpacks to more than"), "{problem}");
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
