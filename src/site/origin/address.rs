//! What an origin's address says about it.

use std::net::IpAddr;

use url::{Host, Url};

/// The endings of names that resolve only inside a machine or a cluster.
const PRIVATE_DOMAINS: [&str; 4] = [".localhost", ".internal", ".svc", ".cluster.local"];
/// Those that developers give to the sites on their own machines.
const DEVELOPMENT_DOMAINS: [&str; 4] = [".test", ".local", ".ddev.site", ".lndo.site"];

/// Whether the origin is an application behind us, such as `127.0.0.1:3000` or `app:8080`. That
/// builds its links from `Host`, so it needs the visitor's. A site with a public name of its own
/// answers only to that name.
pub(super) fn is_backend(url: &Url) -> bool {
    let has_public_name = url
        .domain()
        .is_some_and(|name| name.contains('.') && !has_ending(name, &PRIVATE_DOMAINS));
    url.scheme() == "http" && !has_public_name
}

/// Whether the origin is taken for a site in public use. HTTPS counts even at a private address:
/// to spare a development server costs less than to burden a live site. `localhost` never counts,
/// since several frameworks develop over HTTPS there.
pub(in crate::site) fn is_live(url: &Url) -> bool {
    let is_secure = url.scheme() == "https";
    match url.host() {
        Some(Host::Domain(name)) => {
            let is_private = name == "localhost"
                || has_ending(name, &PRIVATE_DOMAINS)
                || has_ending(name, &DEVELOPMENT_DOMAINS);
            !is_private && (is_secure || name.contains('.'))
        }
        Some(Host::Ipv4(address)) => is_secure || is_public(address.into()),
        Some(Host::Ipv6(address)) => is_secure || is_public(address.into()),
        None => false,
    }
}

fn has_ending(name: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| name.ends_with(ending))
}

fn is_public(address: IpAddr) -> bool {
    let is_in_own_network = match address {
        IpAddr::V4(address) => address.is_private() || address.is_link_local(),
        IpAddr::V6(address) => address.is_unique_local() || address.is_unicast_link_local(),
    };
    !(is_in_own_network || address.is_loopback() || address.is_unspecified())
}

/// The same address with `www.` if it has none, and without if it has.
pub(in crate::site) fn www_twin(url: &Url) -> Option<Url> {
    let name = url.domain().filter(|name| name.contains('.'))?;
    let other = match name.strip_prefix("www.") {
        Some(bare) => bare.to_owned(),
        None => format!("www.{name}"),
    };
    let mut twin = url.clone();
    twin.set_host(Some(&other)).ok()?;
    Some(twin)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_public_address_or_https_is_live() {
        for (address, expected) in [
            ("https://shop.example", true),
            ("http://shop.example", true),
            ("http://203.0.113.7", true),
            ("https://10.0.0.7", true),
            ("https://localhost:5001", false),
            ("http://localhost:3000", false),
            ("http://127.0.0.1:3000", false),
            ("http://[::1]:3000", false),
            ("http://192.168.1.4", false),
            ("http://app:3000", false),
            ("https://shop.test", false),
            ("https://shop.localhost", false),
        ] {
            assert_eq!(is_live(&address.parse().unwrap()), expected, "{address}");
        }
    }
}
