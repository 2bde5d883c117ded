//! The paths that the owner keeps from agents.

use std::collections::HashSet;

use super::digest;
use super::report::Skip;
use super::robots::Robots;
use crate::address::{self, SitePath};
use crate::config::Config;
use crate::index::Report;

pub(super) struct Rules<'a> {
    config: &'a Config,
    pub(super) robots: Robots,
    /// What turned out to be guarded or marked `noindex`, in any spelling.
    ruled_out: HashSet<u64>,
}

impl<'a> Rules<'a> {
    pub(super) fn new(config: &'a Config, robots: Robots) -> Self {
        Self {
            config,
            robots,
            ruled_out: HashSet::new(),
        }
    }

    /// Why `path` may not even be asked for.
    pub(super) fn objection(&self, path: &SitePath) -> Option<Skip> {
        if self.config.site.exclude.covers(path.as_str()) {
            return Some(Skip::Excluded);
        }
        (!self.robots.allows(path)).then_some(Skip::Robots)
    }

    pub(super) fn rule_out(&mut self, path: &SitePath) {
        self.ruled_out.insert(digest(address::page_key(path)));
    }

    pub(super) fn has_ruled_out_any(&self) -> bool {
        !self.ruled_out.is_empty()
    }

    pub(super) fn withholds(&self, path: &SitePath) -> bool {
        self.objection(path).is_some() || self.ruled_out.contains(&digest(address::page_key(path)))
    }

    /// Warns where `/admin` is excluded and pages below it are not. In robots.txt it would cover
    /// them, and owners expect the same here.
    pub(super) fn warn_of_narrow_exclusions<'p>(
        &self,
        indexed: impl Iterator<Item = &'p SitePath> + Clone,
        report: &mut Report,
    ) {
        for glob in self.config.site.exclude.globs() {
            if glob.contains('*') || glob == "/" {
                continue;
            }
            let folder = format!("{glob}/");
            if let Some(below) = indexed
                .clone()
                .filter(|path| path.as_str().starts_with(&folder))
                .min()
            {
                report.warn(format!(
                    "site.exclude has {glob:?}, which leaves {below} indexed; write \"{glob}/**\" \
                     for all below it"
                ));
            }
        }
    }
}
