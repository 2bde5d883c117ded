//! Keeping the visitor on the public address when the origin's headers name its own.

use http::header::{CONTENT_LOCATION, LINK, LOCATION, REFRESH, SET_COOKIE};
use http::{HeaderMap, HeaderName, HeaderValue};
use url::Url;

use crate::site::Visitor;

/// What follows a host and port: the rest of the address, or what a header encloses it in.
const ENDS_AUTHORITY: &[u8] = b"/?#\\>'\"";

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
        let (server, rest) = split_after_authority(text)?;
        let url = self.origin.join(str::from_utf8(server).ok()?).ok()?;
        if !self.is_origin(&url) {
            return None;
        }
        Some([self.visitor.origin().as_bytes(), rest].concat())
    }

    fn is_origin(&self, url: &Url) -> bool {
        // Leave a redirect from the origin's HTTP to its HTTPS alone: undoing it would send the
        // visitor round in a loop.
        let is_same_scheme =
            url.scheme() == self.origin.scheme() || (self.told_secure && url.scheme() == "https");
        // Take the public name with the origin's port for the origin too: nginx and Apache join the
        // forwarded host's name to their own port.
        let is_same_host = url.host() == self.origin.host()
            || (is_loopback(url) && is_loopback(self.origin))
            || (url.port().is_some() && url.host_str() == Some(self.public_name()));
        is_same_scheme && is_same_host && url.port() == self.origin.port()
    }

    fn refresh(&self, value: &[u8]) -> Option<Vec<u8>> {
        let target = refresh_target(value)?;
        let before = &value[..value.len() - target.len()];
        Some([before, &self.address(target)?].concat())
    }

    fn links(&self, value: &[u8]) -> Vec<u8> {
        let parts = value
            .split(|byte| *byte == b'<')
            .map(|part| self.address(part).unwrap_or_else(|| part.to_vec()));
        parts.collect::<Vec<_>>().join(&b'<')
    }

    /// Drops a `Domain` that covers the origin but not the public host: browsers would refuse the
    /// cookie.
    fn cookie(&self, value: &[u8]) -> Option<Vec<u8>> {
        let mut parts = value.split(|byte| *byte == b';');
        let name_and_value = parts.next()?;
        let attributes = parts.filter(|attribute| !self.is_origin_only_domain(attribute));
        let kept: Vec<&[u8]> = std::iter::once(name_and_value).chain(attributes).collect();
        Some(kept.join(&b';'))
    }

    fn is_origin_only_domain(&self, attribute: &[u8]) -> bool {
        let attribute = str::from_utf8(attribute).unwrap_or_default();
        let Some((key, domain)) = attribute.split_once('=') else {
            return false;
        };
        let domain = domain.trim().trim_start_matches('.');
        key.trim().eq_ignore_ascii_case("domain")
            && is_within(self.origin.host_str().unwrap_or_default(), domain)
            && !is_within(self.public_name(), domain)
    }

    /// The public host without its port.
    fn public_name(&self) -> &str {
        let host = self.visitor.host();
        match host.rsplit_once(':') {
            // The last colon of `[::1]` starts no port.
            Some((name, port)) if !port.ends_with(']') => name,
            _ => host,
        }
    }
}

/// Splits `http://host:80/a` or `//host/a` in front of `/a`. Any other text gives `None`.
fn split_after_authority(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let (scheme, rest) = text.split_at(text.iter().position(|byte| *byte == b'/')?);
    let is_web_scheme = scheme.is_empty()
        || scheme.eq_ignore_ascii_case(b"http:")
        || scheme.eq_ignore_ascii_case(b"https:");
    if !is_web_scheme {
        return None;
    }
    let rest = rest.strip_prefix(b"//")?;
    let authority = rest
        .iter()
        .take_while(|byte| !ENDS_AUTHORITY.contains(byte));
    Some(text.split_at(text.len() - rest.len() + authority.count()))
}

/// The end of a `Refresh` header, from its address on. In `5; url='…'`, both `url=` and the quotes
/// are optional.
fn refresh_target(value: &[u8]) -> Option<&[u8]> {
    let delay_end = value.iter().position(|byte| b";, ".contains(byte))?;
    let mut target = value[delay_end + 1..].trim_ascii_start();
    if let Some((word, rest)) = target.split_at_checked("url".len())
        && word.eq_ignore_ascii_case(b"url")
    {
        target = rest
            .trim_ascii_start()
            .strip_prefix(b"=")?
            .trim_ascii_start();
    }
    match target {
        [b'\'' | b'"', unquoted @ ..] => Some(unquoted),
        _ => Some(target),
    }
}

fn is_loopback(url: &Url) -> bool {
    matches!(
        url.host_str(),
        Some("localhost" | "127.0.0.1" | "[::1]" | "0.0.0.0")
    )
}

/// Whether `host` is `domain` or one of its subdomains.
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
