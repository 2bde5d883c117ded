//! One crawl, from the first request to a published index.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use futures_util::StreamExt as _;
use futures_util::stream::FuturesOrdered;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;
use url::Url;

use super::client::Client;
use super::frontier::Frontier;
use super::hosts::Hosts;
use super::items::Ledger;
use super::report::Skip;
use super::robots::Robots;
use super::rules::Rules;
use super::visit::{Outcome, PageLoader, Visited};
use super::{CrawlError, Event, Listener, Renderer, digest, sitemap};
use crate::address::{self, SitePath};
use crate::config::Config;
use crate::index::entry::PageRecord;
use crate::index::{Draft, Index, Report, Store};
use crate::page::Page;
use crate::site::Site;

const REMEMBERED_PAGES: usize = 10_000;
const MOST_REDIRECTS: usize = 10;

#[derive(Clone)]
pub(crate) struct Crawler {
    pub(crate) config: Arc<Config>,
    pub(crate) site: Site,
    pub(crate) store: Store,
    pub(crate) listener: Listener,
    pub(crate) renderer: Option<Arc<dyn Renderer>>,
}

impl Crawler {
    /// Makes and publishes the next index, or gives `None` for a folder that has not changed.
    pub(crate) async fn crawl(
        &self,
        previous: Option<Arc<Index>>,
    ) -> Result<Option<Index>, CrawlError> {
        let crawler = self.clone();
        let stop = CancellationToken::new();
        let _stop_if_dropped = stop.clone().drop_guard();
        // Writing the index blocks, so the crawl is led from a thread that serves no pages.
        let lead = move || {
            tokio::runtime::Handle::current()
                .block_on(stop.run_until_cancelled(crawler.run(previous)))
        };
        tokio::task::spawn_blocking(lead)
            .await
            .ok()
            .flatten()
            .unwrap_or(Err(CrawlError::Stopped))
    }

    async fn run(&self, previous: Option<Arc<Index>>) -> Result<Option<Index>, CrawlError> {
        let config = &self.config;
        let limits = (
            config.limits.page_bytes,
            config.limits.page_depth,
            config.limits.crawl_pages,
        );
        let extractor = format!(
            "{} {:x}",
            env!("CARGO_PKG_VERSION"),
            digest((limits, &config.site.public_url, config.crawl.render))
        );
        let previous = previous.filter(|index| index.summary.report.extractor == extractor);
        let folder_stamp = self.site.folder().map(folder_stamp);
        let is_folder_unchanged = folder_stamp.is_some()
            && previous
                .as_ref()
                .is_some_and(|index| index.summary.report.folder_stamp == folder_stamp);
        // Crawl an unchanged folder all the same if it is rendered: its scripts may fetch new data.
        if is_folder_unchanged && self.renderer.is_none() {
            return Ok(None);
        }

        let draft = self.store.draft()?;
        let mut client = Client::new(self.site.clone());
        let robots = Robots::read(&client, &config.site.base_path).await?;
        if self.site.folder().is_none() {
            client.delay = robots.delay();
        }
        let mut crawl = Crawl {
            config,
            hosts: Hosts::new(self.site.clone(), config.site.base_path.clone()),
            frontier: Frontier::default(),
            follows_links: false,
            ledger: Ledger::new(&draft)?,
            rules: Rules::new(config, robots),
            contents: HashMap::new(),
            deferred: Vec::new(),
            redirects: HashMap::new(),
            honours_canonical: true,
            visited: 0,
            report: Report {
                extractor,
                folder_stamp,
                ..Report::default()
            },
            draft,
        };
        crawl.seed(&client, previous.as_deref()).await?;
        let had_pages = previous
            .as_ref()
            .is_some_and(|index| index.catalog().pages > 0);
        let rendering = match &self.renderer {
            Some(renderer) => Some(
                renderer
                    .start(self.site.clone())
                    .await
                    .map_err(CrawlError::Render)?,
            ),
            None => None,
        };
        let loader = Arc::new(PageLoader {
            client,
            config: config.clone(),
            previous,
            rendering,
        });
        crawl.visit_all(&loader, &self.listener).await?;
        if crawl.queue_second_pass() {
            crawl.visit_all(&loader, &self.listener).await?;
        }
        // Keep the last index if all pages are gone, as in the middle of a deploy. A site that now
        // withholds its pages must lose it, though.
        if had_pages && crawl.contents.is_empty() && !crawl.rules.has_ruled_out_any() {
            return Err(CrawlError::Emptied);
        }
        crawl
            .rules
            .warn_of_narrow_exclusions(crawl.contents.values(), &mut crawl.report);
        crawl
            .ledger
            .settle(config, &crawl.hosts, &crawl.rules, &mut crawl.draft)?;
        Ok(Some(crawl.draft.publish(crawl.report)?))
    }
}

/// Changes when any page or robots.txt does.
fn folder_stamp(folder: &Path) -> String {
    let visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let matters = |path: &Path| {
        path.extension().is_none_or(|extension| {
            ["html", "htm", "xhtml", "txt"]
                .iter()
                .any(|page| extension.eq_ignore_ascii_case(page))
        })
    };
    let files = walkdir::WalkDir::new(folder)
        .follow_links(true)
        .into_iter()
        .filter_entry(visible)
        .flatten();
    let stamps = files
        .filter(|file| file.file_type().is_file() && matters(file.path()))
        .map(|file| {
            digest((
                file.path(),
                file.metadata()
                    .ok()
                    .map(|metadata| (metadata.len(), metadata.modified().ok())),
            ))
        });
    format!("{:x}", stamps.fold(0, u64::wrapping_add))
}

struct Crawl<'a> {
    config: &'a Config,
    rules: Rules<'a>,
    hosts: Hosts,
    frontier: Frontier,
    follows_links: bool,
    ledger: Ledger,
    /// By a digest of its text and its address less the query, each indexed page.
    contents: HashMap<u64, SitePath>,
    /// Pages that name another as canonical, which may turn out not to be indexed.
    deferred: Vec<Deferred>,
    honours_canonical: bool,
    /// How many redirects in a row led to a path.
    redirects: HashMap<SitePath, usize>,
    visited: usize,
    report: Report,
    draft: Draft,
}

struct Deferred {
    path: SitePath,
    canonical: SitePath,
    /// `None` for a page about an item, which is the canonical's whatever else it shows.
    content: Option<u64>,
}

/// How the crawl came by an address.
#[derive(Clone, Copy, PartialEq)]
enum Lead {
    /// A link on a page, which may be one of an endless series.
    Link,
    /// A file, a sitemap, a redirect or a canonical address.
    Named,
}

impl Crawl<'_> {
    fn is_of_a_folder(&self) -> bool {
        self.report.folder_stamp.is_some()
    }

    async fn seed(&mut self, client: &Client, previous: Option<&Index>) -> Result<(), CrawlError> {
        let pages = match client.site.pages() {
            Some(files) => files.map_err(CrawlError::Folder)?,
            None => self.first_pages_of_origin(client, previous).await?,
        };
        for path in pages {
            self.offer(path, Lead::Named);
        }
        Ok(())
    }

    /// The home page and what the sitemaps list. Links are followed too if those are not enough.
    async fn first_pages_of_origin(
        &mut self,
        client: &Client,
        previous: Option<&Index>,
    ) -> Result<Vec<SitePath>, CrawlError> {
        let mut sitemaps = sitemap::read(
            client,
            &self.rules.robots,
            self.config,
            &mut self.hosts,
            &mut self.report,
        )
        .await;
        let base = &self.config.site.base_path;
        sitemaps
            .pages
            .retain(|path| base.strip(path.without_query()).is_some());
        self.follows_links = sitemaps.is_partial || sitemaps.pages.len() <= 1;

        let mut pages = sitemaps.pages;
        if let Some(home) = SitePath::parse(base.as_str()) {
            pages.insert(0, home);
        }
        // Add the pages of the last index: what an unread sitemap lists may have no link to it.
        if sitemaps.is_partial
            && let Some(index) = previous
        {
            let known = index.top_pages(REMEMBERED_PAGES)?;
            pages.extend(known.into_iter().map(|page| page.path));
        }
        Ok(pages)
    }

    fn offer(&mut self, path: SitePath, lead: Lead) {
        if !self.frontier.is_new(&path) {
            return;
        }
        let objection = if let Some(why) = self.rules.objection(&path) {
            Some(why)
        } else if self.visited + self.frontier.waiting() >= self.config.limits.crawl_pages {
            Some(Skip::CrawlLimit)
        } else if lead == Lead::Link {
            self.frontier.objection(&path)
        } else {
            None
        };
        match objection {
            Some(why) => self.skip(&path, why),
            None => self.frontier.push(path),
        }
    }

    fn skip(&mut self, path: &SitePath, why: Skip) {
        self.report.skip(path, why);
        if why.is_deliberate() {
            self.rules.rule_out(path);
        } else if why == Skip::Missing {
            self.ledger.note_missing(path.clone());
        }
    }

    /// Outcomes are taken in the order of the requests, so the same site gives the same index.
    async fn visit_all(
        &mut self,
        loader: &Arc<PageLoader>,
        listener: &Listener,
    ) -> Result<(), CrawlError> {
        let mut visits = FuturesOrdered::new();
        loop {
            while visits.len() < self.config.crawl.concurrency.get()
                && let Some(path) = self.frontier.pop()
            {
                self.visited += 1;
                let visit =
                    AbortOnDropHandle::new(tokio::spawn(loader.clone().visit(path.clone())));
                visits.push_back(async move { (path, visit.await) });
            }
            let Some((path, outcome)) = visits.next().await else {
                return Ok(());
            };
            match outcome.map_err(|_| CrawlError::Stopped)?? {
                Outcome::Read(visited) => self.take_page(*visited)?,
                Outcome::Redirect(target) => self.take_redirect(path, &target),
                Outcome::Skipped(why, cause) => {
                    if let Some(cause) = cause {
                        self.report.warn(format!("{path}: {cause}"));
                    }
                    self.skip(&path, why);
                }
            }
            listener(Event::Progress {
                visited: self.visited - visits.len(),
                known: self.visited + self.frontier.waiting(),
            });
        }
    }

    fn take_redirect(&mut self, path: SitePath, target: &Url) {
        self.report.skip(&path, Skip::Redirect);
        let local = self.hosts.local(target).filter(|local| *local != path);
        if path.as_str() == self.config.site.base_path.as_str() && local.is_none() {
            self.report.warn(format!(
                "the home page redirects to {target}; serve that origin, or set \
                 site.public_url to it"
            ));
        }
        if let Some(target) = local {
            let target = address::without_tracking(&target);
            let hops = self.redirects.get(&path).map_or(1, |hops| hops + 1);
            if hops <= MOST_REDIRECTS {
                self.redirects.insert(target.clone(), hops);
                self.offer(target.clone(), Lead::Named);
            }
            self.ledger.note_alias(path, target);
        }
    }

    fn take_page(&mut self, visited: Visited) -> Result<(), CrawlError> {
        let Visited {
            record,
            document,
            wording,
        } = visited;
        let PageRecord { path, page, .. } = &record;
        if let Some(canonical) = &page.canonical
            && SitePath::of(canonical)
                .is_some_and(|named| address::stem(&named) == address::stem(path))
        {
            self.hosts.learn(canonical);
        }
        let main_item = page.items.iter().find(|item| item.main);
        let has_main_item = main_item.is_some();
        self.frontier.note_page(wording, main_item);
        self.offer_links(page);

        if page.noindex {
            self.skip(path, Skip::Noindex);
            return Ok(());
        }
        if page.needs_javascript && !has_main_item {
            // Pass on the warnings of a rendered page, which may say why it stayed empty.
            if self.config.crawl.render {
                self.pass_on_warnings(path, page);
            }
            self.skip(path, Skip::NeedsJavascript);
            return Ok(());
        }
        let text = digest((&page.title, &page.markdown));
        if let Some(canonical) = page
            .canonical
            .as_ref()
            .and_then(|url| self.other_canonical(path, url))
        {
            if !self.is_of_a_folder() {
                self.offer(canonical.clone(), Lead::Named);
            }
            self.deferred.push(Deferred {
                path: path.clone(),
                canonical,
                content: (!has_main_item).then_some(text),
            });
            return Ok(());
        }
        // Compare pages that are about an item by the item alone, since their text may echo the
        // query in a link.
        let main_items: Vec<_> = page
            .items
            .iter()
            .filter(|item| item.main)
            .map(|item| (&item.title, &item.description, &item.values))
            .collect();
        let essence = if has_main_item {
            digest(serde_json::to_string(&main_items).ok())
        } else {
            text
        };
        let content = digest((essence, address::stem(path)));
        if let Some(first) = self.contents.get(&content).cloned() {
            self.report.skip(path, Skip::Duplicate);
            self.ledger.note_alias(path.clone(), first);
            return Ok(());
        }
        self.contents.insert(content, path.clone());

        self.pass_on_warnings(path, page);
        if self.is_home(path) || self.report.site_name.is_none() {
            self.report.site_name = page
                .site_name
                .clone()
                .or_else(|| Some(page.title.clone()).filter(|title| !title.is_empty()));
            self.report.site_description.clone_from(&page.description);
        }
        self.ledger.note_page(
            &record,
            document.body(),
            self.config,
            &self.hosts,
            &mut self.draft,
        )?;
        Ok(self.draft.add(document)?)
    }

    fn offer_links(&mut self, page: &Page) {
        let mut links: Vec<&Url> = Vec::new();
        if self.follows_links {
            links.extend(&page.links);
            links.extend(page.alternates.iter().map(|(_, url)| url));
        }
        // Follow an item's address in any case, since a sitemap may leave its page out. A folder
        // has no pages but its files.
        if !self.is_of_a_folder() {
            links.extend(page.items.iter().filter_map(|item| item.url.as_ref()));
        }
        for link in links {
            if let Some(path) = self.hosts.local(link) {
                let path = address::without_sorting(&address::without_tracking(&path));
                self.offer(path, Lead::Link);
            }
        }
    }

    fn pass_on_warnings(&mut self, path: &SitePath, page: &Page) {
        for warning in &page.warnings {
            self.report.warn(format!("{path}: {warning}"));
        }
    }

    fn is_home(&self, path: &SitePath) -> bool {
        path.query().is_none()
            && address::stem(path) == self.config.site.base_path.as_str().trim_end_matches('/')
    }

    /// The page that this one is a copy of. A canonical link to the home page is ignored, since
    /// templates often put it on every page.
    fn other_canonical(&self, path: &SitePath, canonical: &Url) -> Option<SitePath> {
        if !self.honours_canonical {
            return None;
        }
        let canonical = self
            .hosts
            .local(canonical)
            .filter(|canonical| canonical != path)?;
        let is_respelling = address::stem(&canonical) == address::stem(path);
        let is_same_file = is_respelling && self.is_of_a_folder();
        (!is_same_file && (is_respelling || !self.is_home(&canonical))).then_some(canonical)
    }

    /// Files away the copies of pages that are indexed or withheld. The others have a canonical
    /// address that leads nowhere, so they are visited again to stand for themselves.
    fn queue_second_pass(&mut self) -> bool {
        self.honours_canonical = false;
        for Deferred {
            path,
            canonical,
            content,
        } in std::mem::take(&mut self.deferred)
        {
            let original = self.ledger.locate(&canonical);
            if original.is_none()
                && self
                    .ledger
                    .hops(&canonical)
                    .any(|hop| self.rules.withholds(hop))
            {
                self.report.skip(&path, Skip::Duplicate);
                self.rules.rule_out(&path);
                continue;
            }
            // Ignore a canonical link from an item to a listing: some templates put it on every
            // page.
            let Some(original) = original
                .filter(|original| content.is_some() || self.ledger.has_main_item(original))
                .cloned()
            else {
                self.frontier.push(path);
                continue;
            };
            self.report.skip(&path, Skip::Duplicate);
            // Make it an alias only if it has the same content: page 2 of a list may name page 1,
            // and to read one for the other would mislead.
            if content.is_none_or(|text| {
                self.contents
                    .contains_key(&digest((text, address::stem(&original))))
            }) {
                self.ledger.note_alias(path, original);
            }
        }
        self.frontier.waiting() > 0
    }
}
