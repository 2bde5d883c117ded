//! Fetching single pages now, because the owner or a tool says that they have changed.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;
use std::time::Duration;

use super::CrawlError;
use super::crawl::{self, spread};
use super::fetch::{Loader, Visited, Visits};
use super::inbox::Batch;
use super::incident::{self, Census, Change, WITNESSES};
use super::keeper::Job;
use super::record::{Answer, Content, Links, Record, Skip};
use super::rules::{Lead, Rules};
use crate::address::{self, SitePath};
use crate::index::Effort;

const MOST_REDIRECTS: usize = 10;
/// Answers are published after this long, without those that are still to come.
const LONGEST_GATHERING: Duration = Duration::from_millis(500);
/// Further new pages wait for the next crawl.
const MOST_NEW_LINKS: usize = 100;

type Answers = BTreeMap<SitePath, (Record, Option<Content>)>;

impl Job<'_> {
    /// Takes paths from the inbox. They wait there until a first crawl has ended.
    pub(super) async fn take_pushes(&mut self) -> Result<(), CrawlError> {
        if self.store.notes.crawled_at.is_none() {
            return Ok(());
        }
        let keeper = self.keeper;
        let mut batches = vec![keeper.inbox.take_paths()];
        let mut awaited = self.addresses_in(&batches[0]);
        if !awaited.is_empty() {
            let loader = self.loader(self.rules()).await?;
            let mut visits = Visits::new(loader.clone());
            let mut open = 0;
            let mut new_paths = awaited.clone();
            while !new_paths.is_empty() || open > 0 {
                open += new_paths.len();
                for path in std::mem::take(&mut new_paths) {
                    let known = self.store.record(&path);
                    visits.add(path, known);
                }
                let visited = visits.gather(LONGEST_GATHERING).await?;
                open -= visited.len();
                for visited in &visited {
                    awaited.remove(&visited.path);
                    keeper.inbox.note_try(&visited.path, visited.has_failed());
                }
                self.push(visited, &loader).await?;
                // Let later pushes pass a slow page, but then end, so that a crawl gets its turn.
                if !awaited.is_empty() && keeper.inbox.has_paths() {
                    let batch = keeper.inbox.take_paths();
                    new_paths = self.addresses_in(&batch);
                    batches.push(batch);
                }
            }
        }
        batches.into_iter().for_each(Batch::finish);
        Ok(())
    }

    fn addresses_in(&self, batch: &Batch<'_>) -> BTreeSet<SitePath> {
        let rules = self.rules();
        let paths = batch.pushed.iter().chain(&batch.noticed);
        paths
            .flat_map(|path| self.addresses_meant_by(path, &rules))
            .collect()
    }

    /// The spellings of `path` that are known, or else the new page that it names.
    fn addresses_meant_by(&self, path: &SitePath, rules: &Rules) -> Vec<SitePath> {
        let path = address::without_tracking(&rules.config.site.base_path.place(path));
        let mut meant = address::spellings(&path);
        meant.retain(|spelling| self.store.record(spelling).is_some());
        let has_page = meant.iter().any(|known| {
            self.store
                .record(known)
                .is_some_and(|record| record.outline().is_some())
        });
        if rules.is_folder {
            meant.extend(self.subject().site.page_at(&path));
        } else if !has_page {
            meant.push(path);
        }
        meant.retain(|path| self.may_fetch(path, rules, Lead::Listing));
        meant
    }

    fn may_fetch(&self, path: &SitePath, rules: &Rules, lead: Lead) -> bool {
        let has_room = self.store.len() < rules.config.limits.crawl_pages;
        let has_read_robots = self.store.notes.robots.is_some();
        let is_known = self.store.record(path).is_some();
        (is_known || (has_room && has_read_robots))
            && rules.objection_to_asking(path, lead).is_none()
    }

    async fn push(
        &mut self,
        visited: Vec<Visited>,
        loader: &Arc<Loader>,
    ) -> Result<(), CrawlError> {
        if visited.is_empty() {
            return Ok(());
        }
        let pushed = self.answers_of(visited);
        let paths: Vec<SitePath> = pushed.keys().cloned().collect();
        let mut answers = self.follow_references(pushed, loader).await?;
        if !self.is_site_sound(&answers, loader).await? {
            return self.leave_to_crawl(answers.keys());
        }
        for path in &paths {
            let old = self.store.record(path);
            if let Some((record, _)) = answers.get_mut(path) {
                record.is_pushed = old.is_none_or(|old| old.is_pushed || old.open_page().is_none());
            }
        }
        let new_links = self.new_links(&answers, &loader.rules)?;
        self.apply(answers, &loader.rules)?;
        if !new_links.is_empty() {
            let answers = self.fetch(new_links, loader).await?;
            let answers = self.follow_references(answers, loader).await?;
            self.apply(answers, &loader.rules)?;
        }
        Ok(())
    }

    async fn fetch(
        &self,
        paths: impl IntoIterator<Item = SitePath>,
        loader: &Arc<Loader>,
    ) -> Result<Answers, CrawlError> {
        let mut visits = Visits::new(loader.clone());
        for path in paths {
            let known = self.store.record(&path);
            visits.add(path, known);
        }
        Ok(self.answers_of(visits.finish().await?))
    }

    /// Leaves out an answer that a later one has overtaken.
    fn answers_of(&self, mut visited: Vec<Visited>) -> Answers {
        visited.sort_by_key(|visited| visited.asked_at);
        let mut answers = Answers::new();
        for visited in visited {
            let path = visited.path.clone();
            let known = self.store.record(&path);
            if !visited.is_overtaken_by(known) {
                answers.insert(path, visited.into_record(known));
            }
        }
        answers
    }

    /// Adds where the pages redirect to, and those that they say they are copies of.
    async fn follow_references(
        &self,
        mut answers: Answers,
        loader: &Arc<Loader>,
    ) -> Result<Answers, CrawlError> {
        let rules = &loader.rules;
        for _ in 0..MOST_REDIRECTS {
            let references: BTreeSet<SitePath> = (answers.iter())
                .filter_map(|(path, (record, _))| crawl::reference(path, record, rules))
                .filter(|path| {
                    !answers.contains_key(*path) && self.may_fetch(path, rules, Lead::Reference)
                })
                .cloned()
                .collect();
            if references.is_empty() {
                break;
            }
            answers.extend(self.fetch(references, loader).await?);
        }
        Ok(answers)
    }

    /// A page that is gone or has become another may be the first sign of an incident. Other pages
    /// tell.
    async fn is_site_sound(
        &self,
        answers: &Answers,
        loader: &Arc<Loader>,
    ) -> Result<bool, CrawlError> {
        let rules = &loader.rules;
        let is_suspect = answers
            .iter()
            .any(|(path, (new, _))| incident::has_fallen(self.store.record(path), new));
        if !is_suspect {
            return Ok(true);
        }
        let others: Vec<&SitePath> = (self.store.records())
            .filter(|(path, record)| {
                rules.admitted(path, record).is_some() && !answers.contains_key(*path)
            })
            .map(|(path, _)| path)
            .collect();
        let mut witnesses: BTreeSet<SitePath> = spread(&others, WITNESSES)
            .map(|path| (*path).clone())
            .collect();
        witnesses.extend(
            others
                .iter()
                .filter(|path| rules.is_home(path))
                .map(|path| (*path).clone()),
        );
        witnesses.retain(|path| rules.objection_to_asking(path, Lead::Listing).is_none());
        let testimony = self.fetch(witnesses, loader).await?;

        let pushed = self.changes(answers);
        let both = [pushed.clone(), self.changes(&testimony)].concat();
        let together = Census::of(&both, rules);
        let lost_witnesses = together
            .lost()
            .saturating_sub(Census::of(&pushed, rules).lost());
        Ok(together.after > 0 && lost_witnesses < WITNESSES)
    }

    fn changes<'a>(&'a self, answers: &'a Answers) -> Vec<Change<'a>> {
        let change = |(path, (record, _)): (&'a SitePath, &'a (Record, _))| Change {
            path,
            before: self.store.record(path),
            after: Some(record),
        };
        answers.iter().map(change).collect()
    }

    /// Has a crawl judge the site as a whole, and ask for `paths` whatever the sitemap says.
    fn leave_to_crawl<'p>(
        &mut self,
        paths: impl Iterator<Item = &'p SitePath>,
    ) -> Result<(), CrawlError> {
        for path in paths {
            if let Some(record) = self.store.record(path).cloned() {
                self.store.put(
                    path,
                    Record {
                        stamp: None,
                        ..record
                    },
                    None,
                )?;
            }
        }
        self.store.notes.needs_crawl = true;
        Ok(self.store.save()?)
    }

    /// The unknown addresses that the pages did not lead to before. Links with a query are left to
    /// a crawl, which has the guards against filters and calendars.
    fn new_links(
        &self,
        answers: &Answers,
        rules: &Rules,
    ) -> Result<BTreeSet<SitePath>, CrawlError> {
        let mut found = BTreeSet::new();
        for (path, (record, content)) in answers {
            let (Some(page), Some(content)) = (record.outline(), content) else {
                continue;
            };
            let old_links = match self.store.record(path) {
                Some(old) => self.store.links(old)?,
                None => Links::default(),
            };
            let old_links: HashSet<&str> = old_links.iter().map(|(_, path)| path).collect();
            found.extend(crawl::item_links(page, rules));
            if rules.config.crawl.follow_links != Some(false) {
                for (host, link) in content.links().iter() {
                    if rules.is_local(host, link)
                        && !link.contains('?')
                        && !old_links.contains(link)
                    {
                        found.insert(SitePath::from_stored(link.into()));
                    }
                }
            }
        }
        let is_wanted = |path: &SitePath| {
            // A page that was missing may be the very one that has just been published.
            let is_unknown =
                self.store.record(path).is_none_or(is_missing) && !answers.contains_key(path);
            is_unknown
                && crawl::objection_to_link(path, Lead::Link).is_none()
                && self.may_fetch(path, rules, Lead::Link)
        };
        Ok(found
            .into_iter()
            .filter(is_wanted)
            .take(MOST_NEW_LINKS)
            .collect())
    }

    fn apply(&mut self, answers: Answers, rules: &Rules) -> Result<(), CrawlError> {
        let mut has_changed = false;
        for (path, (record, content)) in answers {
            has_changed |= self
                .store
                .record(&path)
                .is_none_or(|old| old.answer != record.answer);
            // A folder has no addresses but its files.
            if rules.is_folder && is_missing(&record) {
                self.store.forget(&path)?;
            } else {
                self.store.put(&path, record, content)?;
            }
        }
        self.store.save()?;
        if has_changed {
            self.publish(Effort::Quick)?;
        }
        Ok(())
    }
}

fn is_missing(record: &Record) -> bool {
    matches!(record.answer, Answer::Skipped(Skip::Missing, _))
}
