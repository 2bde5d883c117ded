//! Putting one address in place of another, in a text of any kind that comes in pieces.

use axum::body::Body;
use bytes::Bytes;
use futures_util::{StreamExt as _, stream};
use url::{Position, Url};

/// How `/` is written in HTML, and in JSON as PHP and as JavaScript frameworks escape it.
const SLASHES: [&str; 3] = ["/", r"\/", r"\u002F"];
/// This many bytes after an address tell whether its host or port goes on.
const LOOKAHEAD: usize = 2;
/// The globals in which pages pass on React's server components. That data gives the length of each
/// long text, so the rest of such a script must stay as it is.
const COUNTED_DATA: [&str; 2] = ["__next_f", "__FLIGHT_DATA"];
const END_OF_SCRIPT: [&str; 1] = ["</script"];

/// What is looked for, each with what takes its place.
pub(super) struct Replacements(Vec<(String, String)>);

enum Found<'a> {
    /// Its length, and what takes its place.
    Address(usize, &'a str),
    /// The start or the end of [`COUNTED_DATA`].
    Boundary,
    /// The text ends too soon to tell.
    Undecided,
    Nothing,
}

impl Replacements {
    /// Leaves a percent-encoded address alone: it is a value for the site, or for another one.
    pub(super) fn to_us(site_hosts: &[String], our_host: &str) -> Self {
        let schemes = [
            ("https:", "http:"),
            ("http:", "http:"),
            ("wss:", "ws:"),
            ("ws:", "ws:"),
            ("", ""),
        ];
        let mut pairs = Vec::new();
        for host in site_hosts {
            for slash in SLASHES {
                for (theirs, ours) in schemes {
                    pairs.push((
                        format!("{theirs}{slash}{slash}{host}"),
                        format!("{ours}{slash}{slash}{our_host}"),
                    ));
                }
            }
        }
        Self(pairs)
    }

    pub(super) fn to_site(our_host: &str, site: &Url) -> Self {
        let host = &site[Position::BeforeHost..Position::AfterPort];
        let scheme = format!("{}:", site.scheme());
        let encoded = |text: &str| url::form_urlencoded::byte_serialize(text.as_bytes()).collect();
        let mut pairs = Vec::new();
        for slash in SLASHES {
            for (ours, theirs) in [("http:", scheme.as_str()), ("", "")] {
                let ours = format!("{ours}{slash}{slash}{our_host}");
                let theirs = format!("{theirs}{slash}{slash}{host}");
                pairs.push((encoded(&ours), encoded(&theirs)));
                pairs.push((ours, theirs));
            }
        }
        Self(pairs)
    }

    pub(super) fn in_text(&self, text: &[u8]) -> Vec<u8> {
        self.replace(text, true, &mut false).0
    }

    /// Holds back only what may be the start of an address, so that a page still streams.
    pub(super) fn in_body(self, body: Body) -> Body {
        let mut held = Vec::new();
        let mut is_in_counted_data = false;
        let pieces = body.into_data_stream().map(Some);
        let replaced = pieces.chain(stream::iter([None])).map(move |piece| {
            let is_last = piece.is_none();
            if let Some(piece) = piece {
                held.extend_from_slice(&piece?);
            }
            let (output, taken) = self.replace(&held, is_last, &mut is_in_counted_data);
            held.drain(..taken);
            Ok::<_, axum::Error>(Bytes::from(output))
        });
        Body::from_stream(replaced)
    }

    /// Gives the new text, and how much of the old one it stands for.
    fn replace(
        &self,
        text: &[u8],
        is_last: bool,
        is_in_counted_data: &mut bool,
    ) -> (Vec<u8>, usize) {
        let mut may_start = [false; 256];
        for (address, _) in &self.0 {
            may_start[usize::from(address.as_bytes()[0])] = true;
        }
        let mut output = Vec::with_capacity(text.len());
        let mut position = 0;
        while let Some(&byte) = text.get(position) {
            let rest = &text[position..];
            let found = if *is_in_counted_data {
                boundary_at_start_of(rest, &END_OF_SCRIPT, is_last)
            } else if may_start[usize::from(byte)] {
                self.at_start_of(rest, is_last)
            } else {
                boundary_at_start_of(rest, &COUNTED_DATA, is_last)
            };
            match found {
                Found::Address(length, other) => {
                    output.extend_from_slice(other.as_bytes());
                    position += length;
                }
                Found::Boundary => *is_in_counted_data = !*is_in_counted_data,
                Found::Undecided => break,
                Found::Nothing => {
                    output.push(byte);
                    position += 1;
                }
            }
        }
        (output, position)
    }

    fn at_start_of(&self, text: &[u8], is_last: bool) -> Found<'_> {
        for (address, other) in &self.0 {
            let address = address.as_bytes();
            let may_yet_match = address.starts_with(text) || text.starts_with(address);
            if !is_last && may_yet_match && text.len() < address.len() + LOOKAHEAD {
                return Found::Undecided;
            }
            if text.strip_prefix(address).is_some_and(ends_host) {
                return Found::Address(address.len(), other);
            }
        }
        Found::Nothing
    }
}

fn boundary_at_start_of(text: &[u8], boundaries: &[&str], is_last: bool) -> Found<'static> {
    for boundary in boundaries {
        if text.starts_with(boundary.as_bytes()) {
            return Found::Boundary;
        }
        if !is_last && boundary.as_bytes().starts_with(text) {
            return Found::Undecided;
        }
    }
    Found::Nothing
}

/// Whether a host ends before `rest`. `shop.example.org` and `shop.example:8443` are other sites.
fn ends_host(rest: &[u8]) -> bool {
    match rest {
        [b'.' | b':', next, ..] => !next.is_ascii_alphanumeric(),
        [next, ..] => !next.is_ascii_alphanumeric() && !b"-_@".contains(next),
        [] => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const THEIRS: &str = r#"<a href="https://shop.example/a">http://shop.example. //shop.example
        {"url":"https:\/\/shop.example\/b","n":"https:\u002F\u002Fshop.example"} wss://shop.example
        https://shop.example.org https://shop.example:8443/ https://cdn.shop.example/
        <script>self.__next_f.push([1,"1:T14,https://shop.example"])</script>
        ?u=https%3A%2F%2Fshop.example%2F me@shop.example https://shop.example"#;
    const OURS: &str = r#"<a href="http://localhost:80/a">http://localhost:80. //localhost:80
        {"url":"http:\/\/localhost:80\/b","n":"http:\u002F\u002Flocalhost:80"} ws://localhost:80
        https://shop.example.org https://shop.example:8443/ https://cdn.shop.example/
        <script>self.__next_f.push([1,"1:T14,https://shop.example"])</script>
        ?u=https%3A%2F%2Fshop.example%2F me@shop.example http://localhost:80"#;

    #[tokio::test]
    async fn only_the_sites_address_changes_however_the_text_is_cut() {
        for size in 1..=THEIRS.len() {
            let pieces = THEIRS.as_bytes().chunks(size).map(Ok::<_, axum::Error>);
            let body = Body::from_stream(stream::iter(pieces));
            let replacements = Replacements::to_us(&["shop.example".into()], "localhost:80");
            let changed = axum::body::to_bytes(replacements.in_body(body), usize::MAX).await;
            assert_eq!(changed.unwrap(), OURS, "in pieces of {size}");
        }
    }

    #[test]
    fn the_site_gets_its_own_address_back() {
        let back = Replacements::to_site("localhost:80", &"https://shop.example".parse().unwrap());
        let sent =
            "to=http%3A%2F%2Flocalhost%3A80%2Fa&b=http://localhost:80&c=http://localhost:801";
        let expected =
            "to=https%3A%2F%2Fshop.example%2Fa&b=https://shop.example&c=http://localhost:801";
        assert_eq!(back.in_text(sent.as_bytes()), expected.as_bytes());
    }
}
