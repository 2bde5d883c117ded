//! Fetching robots.txt.

use http::StatusCode;

use super::client::{self, File};
use crate::address::SitePath;
use crate::config::BasePath;
use crate::index::Report;
use crate::ingest::CrawlError;
use crate::ingest::rules::RobotsFile;
use crate::site::Site;

const LARGEST_FILE: usize = 4 << 20;
const AT_ROOT: &str = "/robots.txt";

/// The file as it is now. Only a 404 or 410 lifts the `last` rules, which an earlier crawl read:
/// any other answer without rules is a fault of the moment, and not the owner's word.
pub(in crate::ingest) async fn read(
    site: &Site,
    base: &BasePath,
    last: Option<&RobotsFile>,
    report: &mut Report,
) -> Result<RobotsFile, CrawlError> {
    // Look under the base path too: a site there may have only its own file, as a folder does.
    let mut places = vec![AT_ROOT.to_owned(), base.join("robots.txt")];
    places.dedup();
    for path in places.iter().filter_map(|place| SitePath::parse(place)) {
        let is_below_base = path.as_str() != AT_ROOT;
        let fault = match client::get_file(site, &path, LARGEST_FILE).await {
            Ok(file) if file.fetched.status.is_success() && !file.is_html() => {
                let (text, _, _) = encoding_rs::UTF_8.decode(&file.fetched.body);
                return Ok(RobotsFile {
                    text: text.into(),
                    is_below_base,
                });
            }
            Ok(file) => fault(&file),
            Err(trouble) if last.is_none() => return Err(CrawlError::Robots(trouble.to_string())),
            Err(trouble) => Some(trouble.to_string()),
        };
        if let Some(fault) = fault
            && let Some(last) = last
            && last.is_below_base == is_below_base
            && !last.text.is_empty()
        {
            report.warn(format!(
                "{path} cannot be read ({fault}), so its last rules stay"
            ));
            return Ok(last.clone());
        }
    }
    Ok(RobotsFile::default())
}

/// Why `file` has no rules, unless it plainly does not exist.
fn fault(file: &File) -> Option<String> {
    match file.fetched.status {
        _ if file.has_left_site => Some("it redirects to another host".into()),
        StatusCode::NOT_FOUND | StatusCode::GONE => None,
        status if status.is_success() => Some("it is a page of HTML".into()),
        status => Some(format!("it answered {status}")),
    }
}
