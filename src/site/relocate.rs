//! Keeping the visitor on the public address when the origin's headers name its own.

use http::header::{CONTENT_LOCATION, LINK, LOCATION, REFRESH, SET_COOKIE};
use http::{HeaderMap, HeaderName, HeaderValue};
use url::Url;

use super::Visitor;

pub(super) struct Relocation<'a> {
    pub(super) origin: &'a Url,
    pub(super) visitor: &'a Visitor,
    /// The origin was told that the visit is over HTTPS, so it may write its address that way.
    pub(super) told_secure: bool,
}

impl Relocation<'_> {
    pub(super) fn apply(&self, headers: &mut HeaderMap) {
        for (name, value) in headers.iter_mut() {
            if let Some(changed) = self.header(name, value.as_bytes())
                && let Ok(changed) = HeaderValue::try_from(changed)
            {
                *value = changed;
            }
        }
    }

    fn header(&self, name: &HeaderName, value: &[u8]) -> Option<Vec<u8>> {
        match *name {
            LOCATION | CONTENT_LOCATION => self.address(value),
            REFRESH => self.refresh(value),
            LINK => Some(self.links(value)),
            SET_COOKIE => self.cookie(value),
            _ => None,
        }
    }

    /// `text` with the public address in place of the origin's, if it starts with that.
    fn address(&self, text: &[u8]) -> Option<Vec<u8>> {
        let slashes = text
            .iter()
            .position(|byte| *byte == b'/')
            .filter(|at| text[*at..].starts_with(b"//"))?;
        let length = text[slashes + 2..]
            .iter()
            .take_while(|byte| !b"/?#>'\"\\".contains(byte))
            .count();
        let (start, rest) = text.split_at(slashes + 2 + length);
        let scheme = &text[..slashes];
        if !["", "http:", "https:"]
            .iter()
            .any(|known| scheme.eq_ignore_ascii_case(known.as_bytes()))
        {
            return None;
        }
        let url = self.origin.join(str::from_utf8(start).ok()?).ok()?;

        // A move from the origin's HTTP to its HTTPS is not ours to undo: the visitor would go round in a loop.
        let same_scheme =
            url.scheme() == self.origin.scheme() || (self.told_secure && url.scheme() == "https");
        // nginx and Apache join the forwarded host's name to their own port.
        let same_host = url.host() == self.origin.host()
            || (is_loopback(&url) && is_loopback(self.origin))
            || (url.port().is_some() && url.host_str() == Some(self.public_name()));
        (same_scheme && same_host && url.port() == self.origin.port())
            .then(|| [self.visitor.origin().as_bytes(), rest].concat())
    }

    /// `5; url=…`, where `url=` and quotes are optional.
    fn refresh(&self, value: &[u8]) -> Option<Vec<u8>> {
        let mut rest =
            value[value.iter().position(|byte| b";, ".contains(byte))? + 1..].trim_ascii_start();
        if rest
            .get(..3)
            .is_some_and(|word| word.eq_ignore_ascii_case(b"url"))
        {
            rest = rest[3..]
                .trim_ascii_start()
                .strip_prefix(b"=")?
                .trim_ascii_start();
        }
        let address = rest
            .strip_prefix(b"'")
            .or_else(|| rest.strip_prefix(b"\""))
            .unwrap_or(rest);
        Some(
            [
                &value[..value.len() - address.len()],
                &self.address(address)?,
            ]
            .concat(),
        )
    }

    fn links(&self, value: &[u8]) -> Vec<u8> {
        let parts = value
            .split(|byte| *byte == b'<')
            .map(|part| self.address(part).unwrap_or_else(|| part.to_vec()));
        parts.collect::<Vec<_>>().join(&b'<')
    }

    /// Drops a `Domain` that covers the origin but not the public host, which browsers would refuse.
    fn cookie(&self, value: &[u8]) -> Option<Vec<u8>> {
        let is_origin_domain = |attribute: &[u8]| {
            let Some((key, domain)) = str::from_utf8(attribute)
                .ok()
                .and_then(|text| text.split_once('='))
            else {
                return false;
            };
            let domain = domain.trim().trim_start_matches('.');
            key.trim().eq_ignore_ascii_case("domain")
                && is_within(self.origin.host_str().unwrap_or_default(), domain)
                && !is_within(self.public_name(), domain)
        };
        let mut parts = value.split(|byte| *byte == b';');
        let pair = parts.next()?;
        let kept: Vec<&[u8]> = std::iter::once(pair)
            .chain(parts.filter(|part| !is_origin_domain(part)))
            .collect();
        Some(kept.join(&b';'))
    }

    fn public_name(&self) -> &str {
        let host = self.visitor.host();
        host.rsplit_once(':')
            .filter(|(_, port)| !port.ends_with(']'))
            .map_or(host, |(name, _)| name)
    }
}

fn is_loopback(url: &Url) -> bool {
    matches!(
        url.host_str(),
        Some("localhost" | "127.0.0.1" | "[::1]" | "0.0.0.0")
    )
}

fn is_within(host: &str, domain: &str) -> bool {
    let host = host.to_ascii_lowercase();
    host.strip_suffix(&domain.to_ascii_lowercase())
        .is_some_and(|front| front.is_empty() || front.ends_with('.'))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;

    fn relocated(origin: &str, name: HeaderName, value: &str) -> String {
        let public = "https://jobs.example".parse().unwrap();
        let visitor = Visitor::of(
            &http::Request::new(()),
            None,
            Some(&public),
            &Config::default(),
        );
        let mut headers = HeaderMap::from_iter([(name.clone(), value.parse().unwrap())]);
        Relocation {
            origin: &origin.parse().unwrap(),
            visitor: &visitor,
            told_secure: false,
        }
        .apply(&mut headers);
        headers[name].to_str().unwrap().into()
    }

    #[test]
    fn every_spelling_of_the_origin_becomes_the_public_address() {
        for own in [
            "http://127.0.0.1:3000",
            "HTTP://LOCALHOST:3000",
            "//127.0.0.1:3000",
            "http://jobs.example:3000",
        ] {
            assert_eq!(
                relocated("http://127.0.0.1:3000", LOCATION, &format!("{own}/a?b")),
                "https://jobs.example/a?b"
            );
        }
    }

    #[test]
    fn other_addresses_stay() {
        for other in [
            "https://app.example/",
            "http://app.example.org/",
            "http://app.example@b.example/",
            "/a//b",
            "?//app.example",
        ] {
            assert_eq!(relocated("http://app.example", LOCATION, other), other);
        }
    }

    #[test]
    fn a_header_that_does_not_name_the_origin_is_never_changed() {
        let pieces = [
            "http://",
            "//",
            "/",
            "b.example",
            ":80",
            "<",
            ">",
            ";",
            ",",
            " ",
            "url=",
            "'",
            "domain=",
            "0",
            "@",
            "#",
        ];
        let mut rng = fastrand::Rng::with_seed(5);
        for _ in 0..500 {
            let value: String = (0..rng.usize(..8))
                .map(|_| rng.choice(pieces).unwrap())
                .collect();
            for name in [LOCATION, REFRESH, LINK, SET_COOKIE] {
                assert_eq!(relocated("http://app.example", name, &value), value);
            }
        }
    }
}
