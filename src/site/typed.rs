//! From an address as someone types or pastes it to the origin that serves the site, for `dev`.

use std::path::Path;
use std::time::Duration;

use axum::response::Response;
use http::{HeaderMap, StatusCode};
use url::{Host, Position, Url};

use super::origin::{is_live, www_twin};
use super::{FetchError, Fetched, Site};
use crate::config::Config;

/// Enough for HTTP to HTTPS and then to `www`, with some to spare.
const MOST_MOVES: usize = 4;
/// A slower origin is taken as it was typed, so that any stored index is soon in service.
const LONGEST_WAIT: Duration = Duration::from_secs(5);
const TOO_SLOW: &str = "no answer came in time";
/// A name with one of these endings is a mistaken file or folder, and is not looked up as a host.
const FILE_ENDINGS: [&str; 7] = ["htm", "html", "toml", "xml", "json", "txt", "old"];

#[derive(Clone)]
pub(crate) struct Located {
    pub(crate) origin: Url,
    /// Any path, query and fragment that came with the address.
    pub(crate) page: Option<String>,
    /// It is not the origin that was typed.
    pub(crate) has_moved: bool,
    pub(crate) has_answered: bool,
    /// Why the site will not be indexed well, and what to do about it.
    pub(crate) warning: Option<String>,
}

impl Located {
    pub(crate) fn is_live(&self) -> bool {
        is_live(&self.origin)
    }

    /// Without a closing `/`.
    pub(crate) fn address(&self) -> String {
        self.origin.origin().ascii_serialization()
    }
}

/// `None` for a folder, and for an address so wrong that [`Site::open`] will say why.
pub(crate) async fn locate(typed: &str, config: &Config) -> Option<Located> {
    let has_scheme = typed.contains("://");
    let url = if has_scheme {
        Url::parse(typed).ok()?
    } else {
        as_host(typed)?
    };
    let has_credentials = !url.username().is_empty() || url.password().is_some();
    if !matches!(url.scheme(), "http" | "https") || has_credentials {
        return None;
    }
    let page = &url[Position::BeforePath..];
    let is_below_base = config.site.base_path.strip(url.path()).is_some();
    let page = (is_below_base && page != config.site.base_path.as_str()).then(|| page.to_owned());

    let mut origin = url.join("/").ok()?;
    let mut answer = ask(&origin, config).await;
    // Try HTTP only where nothing speaks TLS. A bad certificate is for the owner to hear of.
    if !has_scheme && answer.as_ref().is_err_and(|cause| !is_untrusted(cause)) {
        let plain = Url::parse(&format!("http://{typed}"))
            .ok()?
            .join("/")
            .ok()?;
        let plain_answer = ask(&plain, config).await;
        // Stay with HTTPS if that was merely slow, and HTTP is no better.
        let was_slow = answer.as_ref().is_err_and(|cause| cause == TOO_SLOW);
        if plain_answer.is_ok() || !(was_slow || is_live(&plain)) {
            origin = plain;
            answer = plain_answer;
        }
    }

    let mut has_moved = !has_scheme;
    for _ in 0..MOST_MOVES {
        let target = answer.as_ref().ok().and_then(|home| home.redirect(&origin));
        let Some(next) = target.and_then(|target| move_within_site(&origin, &target)) else {
            break;
        };
        let next_answer = ask(&next, config).await;
        // Stay with an application that only believes that it is behind HTTPS.
        if next_answer.is_err() && !is_live(&origin) {
            break;
        }
        origin = next;
        answer = next_answer;
        has_moved = true;
    }
    Some(Located {
        warning: answer.as_ref().ok().and_then(|home| warning(&origin, home)),
        has_answered: answer.is_ok(),
        origin,
        page,
        has_moved,
    })
}

/// `typed` with `https://`, if it is no folder and starts as the name of a host does.
fn as_host(typed: &str) -> Option<Url> {
    let first = typed.split(['/', '?', '#']).next()?;
    if first.is_empty() || Path::new(first).exists() {
        return None;
    }
    let url = Url::parse(&format!("https://{typed}")).ok()?;
    let has_port = first
        .rsplit_once(':')
        .is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    let is_host = match url.host()? {
        Host::Domain(name) => has_port || name == "localhost" || has_top_level_domain(name),
        // Compare with the text, since a folder named `2024` or `1.2` parses as an address too.
        Host::Ipv4(address) => first.starts_with(&address.to_string()),
        Host::Ipv6(_) => true,
    };
    is_host.then_some(url)
}

fn has_top_level_domain(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(front, ending)| {
        !front.is_empty() && ending.len() > 1 && !FILE_ENDINGS.contains(&ending)
    })
}

/// The origin of `target`, if it differs from the typed one only by HTTPS or by `www.`. No other is
/// followed: what a site answers may not choose the host that we ask.
fn move_within_site(origin: &Url, target: &Url) -> Option<Url> {
    let is_twin = www_twin(origin).is_some_and(|twin| twin.host() == target.host());
    let is_upgrade = origin.scheme() == "http" && target.scheme() == "https";
    let is_same_service = origin.scheme() == target.scheme() && origin.port() == target.port();
    let is_within = if is_twin {
        is_upgrade || is_same_service
    } else {
        is_upgrade && origin.host() == target.host()
    };
    if !is_within {
        return None;
    }
    Url::parse(&target.origin().ascii_serialization()).ok()
}

/// The status and headers of the home page, or why there are none.
async fn ask(origin: &Url, config: &Config) -> Result<Fetched, String> {
    let mut config = config.clone();
    config.site.source = Some(origin.to_string());
    let site = Site::open(&config).map_err(|error| error.to_string())?;
    let without_body = async |response: Response| {
        let (parts, _) = response.into_parts();
        Ok::<_, FetchError>(Fetched {
            status: parts.status,
            headers: parts.headers,
            body: bytes::Bytes::new(),
        })
    };
    let home = config.site.base_path.home();
    let answer = site.fetch_with(&home, HeaderMap::new(), without_body);
    match tokio::time::timeout(LONGEST_WAIT, answer).await {
        Ok(answer) => answer.map_err(|error| error.to_string()),
        Err(_) => Err(TOO_SLOW.into()),
    }
}

pub(super) fn is_untrusted(cause: &str) -> bool {
    cause.contains("certificate")
}

fn warning(origin: &Url, home: &Fetched) -> Option<String> {
    let status = home.status;
    if let Some(target) = home.redirect(origin)
        && target.origin() != origin.origin()
        && is_live(origin)
    {
        let other = target.origin().ascii_serialization();
        return Some(format!(
            "the home page redirects to {other}, and sitetools asks no other host by itself; if \
             the site is there, run `sitetools dev {other}`"
        ));
    }
    let may_be_bot_wall = matches!(
        status,
        StatusCode::FORBIDDEN
            | StatusCode::NOT_ACCEPTABLE
            | StatusCode::TOO_MANY_REQUESTS
            | StatusCode::SERVICE_UNAVAILABLE
    );
    if status == StatusCode::UNAUTHORIZED {
        Some(format!(
            "the home page answers {status}, and only what anonymous visitors see is indexed; let \
             this machine in without a password, or try a copy that needs none"
        ))
    } else if may_be_bot_wall && is_live(origin) {
        Some(format!(
            "the home page answers {status} to sitetools; if a firewall or bot protection guards \
             the site, let the user agent `sitetools` through from this machine, or try a staging \
             copy"
        ))
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_host_is_told_from_a_missing_folder() {
        for typed in ["shop.example", "shop.example/a?b", "app:3000", "10.0.0.1"] {
            assert!(as_host(typed).is_some(), "{typed}");
        }
        for typed in [
            "pubic",
            "./shop.example",
            "/srv/shop.example",
            "src/shop.example",
            ".output/public",
            "index.html",
            "Cargo.lock",
            "2024",
            "v1.2",
        ] {
            assert!(as_host(typed).is_none(), "{typed}");
        }
    }

    #[test]
    fn only_https_and_www_are_followed() {
        for (from, to, is_followed) in [
            ("http://a.example", "https://a.example", true),
            ("http://a.example", "https://www.a.example", true),
            ("https://a.example", "https://www.a.example", true),
            ("https://www.a.example", "https://a.example", true),
            ("https://a.example", "http://www.a.example", false),
            ("https://a.example", "https://a.example:8443", false),
            ("https://a.example", "https://shop.a.example", false),
            ("http://a.example", "https://b.example", false),
            ("https://a.example", "https://a.example", false),
        ] {
            let target = format!("{to}/en/?b").parse().unwrap();
            let moved = move_within_site(&from.parse().unwrap(), &target);
            assert_eq!(
                moved,
                is_followed.then(|| to.parse().unwrap()),
                "{from} {to}"
            );
        }
    }
}
