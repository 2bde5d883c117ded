//! Filters, which combine without end, whether they are in the query or in the path.
//!
//! A list offers `red` and `large`. If its `red` page offers `large` as well, that link is a
//! combination. Languages and versions of real pages combine too, so combinations are held until a
//! few have been tried. They are refused if those are mere views that offer still more.

use std::collections::{BTreeMap, HashMap, HashSet};

use percent_encoding::percent_decode_str;

use super::spread;
use crate::address::{self, SitePath};
use crate::digest::digest;
use crate::index::Report;
use crate::ingest::record::{Outline, Skip};

const TRIED: usize = 3;
/// A tried page that offers this many new combinations shows that they multiply.
const FEWEST_FURTHER: usize = 2;
/// Real pages vary in a few ways at most, so what multiplies after this many trials is filters.
const MOST_ROUNDS: usize = 2;
/// For filters that we do not recognise, one path gets this many thin pages with several parameters.
const MOST_VIEWS: usize = 2000;

#[derive(Default)]
pub(super) struct Facets {
    /// Digests of a list, and of a choice that it offers.
    offered: HashSet<u64>,
    /// By a digest of its address, how we came to each page that a link led to.
    trails: HashMap<u64, Trail>,
    /// By list.
    groups: BTreeMap<u64, Group>,
    views_by_path: HashMap<u64, usize>,
}

struct Trail {
    list: u64,
    /// The words that the link added to its page's address.
    choice: Vec<u64>,
    source_title: u64,
    is_tried: bool,
}

#[derive(Default)]
struct Group {
    held: Vec<SitePath>,
    trial: Option<Trial>,
    rounds: usize,
    is_refused: bool,
}

#[derive(Default)]
struct Trial {
    /// Those that the verdict is on. What the tried pages offer waits for the next.
    waiting: Vec<SitePath>,
    multiplies: bool,
    has_item: bool,
}

impl Facets {
    /// Gives those of a page's new `links` that are not held or refused.
    pub(super) fn sift(
        &mut self,
        path: &SitePath,
        page: &Outline,
        links: Vec<SitePath>,
        report: &mut Report,
    ) -> Vec<SitePath> {
        let trail = self.trails.remove(&digest(path));
        if page.is_thin && has_several_parameters(path) {
            *self
                .views_by_path
                .entry(digest(path.without_query()))
                .or_default() += 1;
        }
        if links.is_empty() && trail.is_none() {
            return links;
        }
        let title = digest(&page.folded_title);
        let own_words = words(path);
        let mut free = Vec::new();
        let mut combinations = 0;
        for link in links {
            let link_words = words(&link);
            let (list, choice) = choice(path, &own_words, &link, &link_words);
            let combined = trail
                .as_ref()
                .filter(|trail| self.combines(trail, &link, &link_words, &choice));
            let is_combination = combined.is_some();
            let list = combined.map_or(list, |trail| trail.list);
            let is_refused = is_combination && self.groups.entry(list).or_default().is_refused;
            if is_refused || self.has_too_many_views(&link) {
                report.skip(&link, Skip::Filtered);
                continue;
            }
            if !is_combination {
                self.note_offer(list, &link, &choice);
            }
            self.trails.insert(
                digest(&link),
                Trail {
                    list,
                    choice,
                    source_title: title,
                    is_tried: false,
                },
            );
            if is_combination {
                combinations += 1;
                self.groups.entry(list).or_default().held.push(link);
            } else {
                free.push(link);
            }
        }
        if let Some(trail) = trail.filter(|trail| trail.is_tried)
            && let Some(Group {
                trial: Some(trial),
                rounds,
                ..
            }) = self.groups.get_mut(&trail.list)
        {
            let is_view = page.is_thin || title == trail.source_title || *rounds > MOST_ROUNDS;
            trial.multiplies |= is_view && combinations >= FEWEST_FURTHER;
            trial.has_item |= page.has_main_item();
        }
        free
    }

    /// Whether `link` keeps the choice that led to its page, and adds another of the same list.
    fn combines(&self, trail: &Trail, link: &SitePath, link_words: &[u64], choice: &[u64]) -> bool {
        let is_kept = |word: &u64| link_words.contains(word);
        let is_offered = |word: &u64| self.offered.contains(&digest((trail.list, word)));
        if choice.is_empty() || trail.choice.is_empty() {
            false
        } else if link.query().is_some() {
            // Go word by word, since links often spell out every default too.
            trail.choice.iter().any(is_kept) && choice.iter().all(is_offered)
        } else {
            trail.choice.iter().all(is_kept) && is_offered(&sum(choice))
        }
    }

    fn note_offer(&mut self, list: u64, link: &SitePath, choice: &[u64]) {
        // Keep a path's last word by itself too: `color-red` may become `color-blue-red`.
        let singles = if link.query().is_some() {
            choice
        } else {
            &choice[choice.len().saturating_sub(1)..]
        };
        for word in singles.iter().chain([&sum(choice)]) {
            self.offered.insert(digest((list, word)));
        }
    }

    fn has_too_many_views(&self, link: &SitePath) -> bool {
        let views = || self.views_by_path.get(&digest(link.without_query()));
        has_several_parameters(link) && views().is_some_and(|views| *views > MOST_VIEWS)
    }

    /// Called when all other pages are done. Ends the trials and starts new ones, and gives the
    /// addresses to go to.
    pub(super) fn next_round(&mut self, report: &mut Report) -> Vec<SitePath> {
        let mut released = Vec::new();
        for group in self.groups.values_mut() {
            if let Some(trial) = group.trial.take() {
                group.is_refused = trial.multiplies && !trial.has_item;
                if group.is_refused {
                    for path in trial.waiting.iter().chain(&std::mem::take(&mut group.held)) {
                        report.skip(path, Skip::Filtered);
                    }
                } else if !trial.waiting.is_empty() {
                    released.extend(trial.waiting);
                    continue;
                }
            }
            let mut waiting = std::mem::take(&mut group.held);
            if waiting.is_empty() {
                continue;
            }
            let tried: Vec<SitePath> = spread(&waiting, TRIED).cloned().collect();
            waiting.retain(|path| !tried.contains(path));
            for path in tried {
                if let Some(trail) = self.trails.get_mut(&digest(&path)) {
                    trail.is_tried = true;
                }
                released.push(path);
            }
            group.rounds += 1;
            group.trial = Some(Trial {
                waiting,
                ..Trial::default()
            });
        }
        released
    }
}

/// The list that `link` is a choice of, and that choice. Any page may link to a filtered list, so
/// a first query counts for its path, wherever it was found.
fn choice(
    page: &SitePath,
    page_words: &[u64],
    link: &SitePath,
    link_words: &[u64],
) -> (u64, Vec<u64>) {
    let is_first_query = link.query().is_some()
        && (link.without_query() != page.without_query() || query_words(page).is_empty());
    if is_first_query {
        return (digest(link.without_query()), query_words(link));
    }
    let added = link_words.iter().filter(|word| !page_words.contains(word));
    (digest(page), added.copied().collect())
}

/// A digest of each word of an address, without those that pick a page of the list.
fn words(path: &SitePath) -> Vec<u64> {
    let bare =
        percent_decode_str(address::without_page_number(path.without_query())).decode_utf8_lossy();
    let mut words: Vec<u64> = split(&bare).map(digest).collect();
    words.extend(query_words(path));
    words
}

fn query_words(path: &SitePath) -> Vec<u64> {
    let mut words = Vec::new();
    for (name, value) in url::form_urlencoded::parse(path.query().unwrap_or_default().as_bytes()) {
        // `f[0]` and `f[1]` are one parameter.
        let name = name.split('[').next().unwrap_or_default().to_lowercase();
        if !address::is_paging(&name) {
            words.extend(split(&value).map(|word| digest((&name, word))));
        }
    }
    words
}

fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

fn sum(words: &[u64]) -> u64 {
    words.iter().copied().fold(0, u64::wrapping_add)
}

fn has_several_parameters(path: &SitePath) -> bool {
    path.query().is_some_and(|query| query.contains('&'))
}
