//! Records of invented pages, for the tests that need no socket.

use std::collections::BTreeSet;
use std::sync::Arc;

use http::{HeaderMap, StatusCode};

use super::record::{Answer, Content, Reader, Reading, Record, Served, Skip};
use super::rules::{Robots, RobotsFile, Rules};
use crate::address::SitePath;
use crate::config::Config;
use crate::site::{Fetched, Site};

pub(super) fn path(text: &str) -> SitePath {
    SitePath::parse(text).unwrap()
}

pub(super) fn html(title: &str, head: &str, body: &str) -> String {
    format!("<!doctype html><title>{title}</title>{head}<main><h1>{title}</h1>{body}</main>")
}

pub(super) fn links(targets: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let link = |target: &str| format!("<a href='{target}'>link</a> ");
    let targets = targets.into_iter();
    targets.map(|target| link(target.as_ref())).collect()
}

pub(super) struct Samples {
    pub(super) rules: Rules,
    reader: Reader,
}

impl Samples {
    pub(super) fn under(settings: &str) -> Self {
        let config = Arc::new(Config::parse(settings));
        let robots = Robots::parse(&RobotsFile::default(), &config.site.base_path);
        Self {
            reader: Reader {
                site: Site::from_service(axum::Router::new(), &config),
                config: config.clone(),
            },
            rules: Rules {
                config,
                robots: Arc::new(robots),
                is_folder: false,
                hosts: BTreeSet::new(),
            },
        }
    }

    /// `None` is a page that is not found.
    pub(super) fn read(&self, path: &SitePath, html: Option<String>) -> (Record, Content) {
        let Some(html) = html else {
            let missing = Answer::Skipped(Skip::Missing, None);
            return (Record::new(missing, 0), Content::default());
        };
        let served = Served::of(&Fetched {
            status: StatusCode::OK,
            headers: HeaderMap::new(),
            body: html.into(),
        });
        let Reading { answer, content } = self.reader.read(path, &served);
        (Record::new(answer, 0), content.unwrap_or_default())
    }

    pub(super) fn redirect_to(&self, target: &str) -> Record {
        let url = self.reader.site.url(&path(target));
        Record::new(self.reader.redirect(&url), 0)
    }
}
