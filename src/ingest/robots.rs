//! What the site asks crawlers to leave alone.

use std::time::Duration;

use http::{HeaderMap, StatusCode};
use texting_robots::Robot;

use super::CrawlError;
use super::client::Client;
use crate::address::{self, SitePath};
use crate::config::BasePath;

const AGENT: &str = "sitetools";
const LARGEST_FILE: usize = 4 << 20;
/// The operator runs this crawl on their own site, so a delay meant for strangers is cut short.
const LONGEST_DELAY: f32 = 1.0;

#[derive(Default)]
pub(super) struct Robots {
    rules: Option<Robot>,
    /// Where the file was found, if not at the root. Its rules may start at either.
    base: Option<BasePath>,
    /// A folder serves one file under several spellings, and a rule for any of them means the file.
    is_folder: bool,
}

impl Robots {
    pub(super) async fn read(client: &Client, base: &BasePath) -> Result<Self, CrawlError> {
        // Look under the base path too: a site there may have only its own file, as a folder does.
        let mut places = vec!["/robots.txt".to_owned(), base.join("robots.txt")];
        places.dedup();
        for path in places.iter().filter_map(|place| SitePath::parse(place)) {
            let fetched = client
                .get_following(&path, LARGEST_FILE)
                .await
                .map_err(|trouble| CrawlError::Robots(trouble.to_string()))?;
            if fetched.status == StatusCode::OK {
                let (text, _, _) = encoding_rs::UTF_8.decode(&fetched.body);
                return Robot::new(AGENT, text.as_bytes())
                    .map(|rules| Self {
                        rules: Some(rules),
                        base: (path.as_str() != "/robots.txt").then(|| base.clone()),
                        is_folder: client.site.folder().is_some(),
                    })
                    .map_err(|error| CrawlError::Robots(error.to_string()));
            }
        }
        Ok(Self::default())
    }

    pub(super) fn allows(&self, path: &SitePath) -> bool {
        if self.is_folder
            && let Some(alias) = address::folder_alias(path)
            && !self.allows_spelling(&alias)
        {
            return false;
        }
        self.allows_spelling(path.as_str())
    }

    fn allows_spelling(&self, path: &str) -> bool {
        let Some(rules) = &self.rules else {
            return true;
        };
        let below_base = self.base.as_ref().and_then(|base| base.strip(path));
        rules.allowed(path) && below_base.is_none_or(|rest| rules.allowed(&format!("/{rest}")))
    }

    pub(super) fn sitemaps(&self) -> &[String] {
        self.rules.as_ref().map_or(&[], |rules| &rules.sitemaps)
    }

    pub(super) fn delay(&self) -> Duration {
        let seconds = self
            .rules
            .as_ref()
            .and_then(|rules| rules.delay)
            .unwrap_or(0.0);
        Duration::try_from_secs_f32(seconds.min(LONGEST_DELAY)).unwrap_or_default()
    }
}

/// Whether `X-Robots-Tag` says `noindex`, to everyone or to us.
pub(crate) fn forbids_indexing(headers: &HeaderMap) -> bool {
    headers.get_all("x-robots-tag").iter().any(|line| {
        line_forbids_indexing(&String::from_utf8_lossy(line.as_bytes()).to_ascii_lowercase())
    })
}

/// The name of a crawler, as in `otherbot: nofollow, noindex`, holds for the rest of the line.
fn line_forbids_indexing(line: &str) -> bool {
    let mut is_for_us = true;
    for directive in line.split(',') {
        let mut rule = directive;
        if let Some((name, rest)) = directive.split_once(':') {
            let name = name.trim();
            if !names_a_crawler(name) {
                continue;
            }
            is_for_us = [AGENT, "*", "robots"].contains(&name);
            rule = rest;
        }
        if is_for_us
            && rule
                .split([' ', ';'])
                .any(|word| matches!(word, "noindex" | "none"))
        {
            return true;
        }
    }
    false
}

/// A colon also follows a directive that takes a value, and stands within the time of a date.
fn names_a_crawler(before_colon: &str) -> bool {
    let takes_a_value = before_colon.starts_with("max-") || before_colon == "unavailable_after";
    !takes_a_value && !before_colon.contains(' ')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_header_binds_unless_it_names_another_crawler() {
        let forbids = |line: &str| {
            forbids_indexing(&HeaderMap::from_iter([(
                "x-robots-tag".parse().unwrap(),
                line.parse().unwrap(),
            )]))
        };
        assert!(
            forbids("NoIndex")
                && forbids("nofollow, noindex")
                && forbids("none")
                && forbids("sitetools: noindex")
        );
        assert!(
            forbids("max-snippet: 20, noindex")
                && forbids("unavailable_after: Fri, 25 Jun 2010 15:00:00 PST, noindex")
        );
        assert!(
            !forbids("otherbot: nofollow, noindex")
                && !forbids("max-image-preview: none")
                && !forbids("index")
        );
    }
}
