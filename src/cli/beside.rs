//! What `serve --beside` tells the owner to add to the site.

use std::net::{Ipv4Addr, SocketAddr};

use html_escape::encode_double_quoted_attribute;

use crate::config::{Config, Polyfill};
use crate::publish::RUNTIME_NAME;
use crate::server::{Beside, OUR_FOLDER};

/// `async` keeps the page's own scripts from waiting for us, and `crossorigin` keeps the site's
/// cookies from a server on one of its subdomains.
const ATTRIBUTES: &str = "defer async crossorigin";
/// An early polyfill is of use only if it runs before the page's own scripts.
const EARLY_ATTRIBUTES: &str = "crossorigin";

pub(super) fn instructions(config: &Config, site: &Beside, listening: SocketAddr) -> String {
    let site = site.site_origin();
    let base_path = &config.site.base_path;
    let folder = own_origin(config, listening) + &base_path.join(OUR_FOLDER);
    let mut paragraphs = vec![
        format!("Add this to the <head> of the pages of {site}:"),
        markup(config, &folder),
        "If they have a Content-Security-Policy, it must allow:".into(),
        format!("  script-src {folder}\n  connect-src {folder}"),
        "Under 'strict-dynamic', give the tag the page's nonce in place of the first.".into(),
    ];
    if config.browser.polyfill == Polyfill::Early {
        paragraphs.push(
            "Note: with browser.polyfill = \"early\", a new visitor's page waits for this server."
                .into(),
        );
    }
    if config.server.url.is_none() {
        paragraphs.push(
            "Note: that is the address that sitetools listens on. Set server.url to the https:// \
             address at which visitors reach it."
                .into(),
        );
    } else if site.starts_with("https:") && folder.starts_with("http:") {
        paragraphs.push(
            "Note: browsers block an http:// script on an https:// page, unless it is on their \
             own machine. Put TLS in front of sitetools, and change server.url."
                .into(),
        );
    }
    let home = base_path.as_str();
    paragraphs.push(format!("Then try it: sitetools check {site}{home}"));
    format!("\n{}\n", paragraphs.join("\n\n"))
}

fn own_origin(config: &Config, mut listening: SocketAddr) -> String {
    if let Some(url) = &config.server.url {
        return url.origin().ascii_serialization();
    }
    // Name loopback in place of `0.0.0.0`, which browsers refuse to ask.
    if listening.ip().is_unspecified() {
        listening.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    format!("http://{listening}")
}

/// The tag, after a line for each origin trial: beside a site, we cannot send those as headers.
fn markup(config: &Config, folder: &str) -> String {
    let mut lines = Vec::new();
    for token in &config.browser.origin_trial_tokens {
        let token = encode_double_quoted_attribute(token.trim());
        lines.push(format!(
            r#"  <meta http-equiv="origin-trial" content="{token}">"#
        ));
    }
    let attributes = match config.browser.polyfill {
        Polyfill::Early => EARLY_ATTRIBUTES,
        Polyfill::Deferred | Polyfill::Off => ATTRIBUTES,
    };
    let folder = encode_double_quoted_attribute(folder);
    lines.push(format!(
        r#"  <script src="{folder}{RUNTIME_NAME}" {attributes}></script>"#
    ));
    lines.join("\n")
}
