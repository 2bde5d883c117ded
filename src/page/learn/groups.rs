//! Sorting pages into groups that are likely to share a template.
//!
//! Pages start together if they have the same frame, language, depth and folder. Then:
//!
//! | These | Become one group |
//! |---|---|
//! | Many folders side by side, as `/shop/hats/*` and `/shop/bags/*` | always |
//! | A folder with too few pages, and its largest neighbour | if they have one frame |
//! | What is still too small | if it has one frame |

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::words;
use crate::address::{self, SitePath};
use crate::digest::digest;
use crate::page::items::has_digits;

/// Fewer pages cannot tell a template from a coincidence.
pub(super) const MIN_PAGES: usize = 4;
pub(super) const SAMPLE_PAGES: usize = 24;
/// Of the largest groups. With these two, learning reads no more than about 1,000 pages.
const MAX_GROUPS: usize = 40;
/// Of the shallowest pages that are in no group, which may have a table or be a listing.
const MAX_LONE_PAGES: usize = 100;
/// With so many folders side by side, the folder is a property of its pages, such as a category.
const MIN_LIKE_FOLDERS: usize = 4;
/// At the top of a site, a few folders are more often different kinds of thing.
const MIN_LIKE_TOP_FOLDERS: usize = 8;
const MAX_PATTERNS: usize = 12;

#[derive(Clone, Copy)]
pub(crate) struct Member<'a> {
    pub(crate) path: &'a SitePath,
    pub(crate) frame: Option<u64>,
    pub(crate) language: Option<&'a str>,
}

#[derive(Debug, Clone)]
pub(crate) struct Group {
    pub(super) when: Vec<String>,
    /// The part of the addresses that says what the pages are, as `issues` does.
    pub(super) folder: Option<String>,
    pub(super) language: Option<String>,
    pub(super) size: usize,
    pub(crate) sample: Vec<SitePath>,
}

impl Group {
    /// Changes when anything does that [`super::study`] takes from the group itself.
    pub(crate) fn digest(&self) -> u64 {
        digest((&self.when, self.is_too_small(), &self.sample))
    }

    pub(crate) fn size(&self) -> usize {
        self.size
    }

    pub(super) fn is_too_small(&self) -> bool {
        self.size < MIN_PAGES
    }
}

/// What pages must have in common to be neighbours.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Kin<'a> {
    frame: Option<u64>,
    language: Option<&'a str>,
    depth: usize,
    /// The last segment and the parameter, of an address such as `/book.php?id=1`.
    query: Option<(&'a str, &'a str)>,
}

/// Pages that one pattern describes.
type Folder<'a> = Vec<Member<'a>>;

/// Largest first.
pub(crate) fn groups<'a>(members: impl Iterator<Item = Member<'a>>) -> Vec<Group> {
    let mut by_kin: BTreeMap<Kin<'a>, BTreeMap<&str, Folder<'a>>> = BTreeMap::new();
    for member in members {
        let name = folder_names(member).next_back().unwrap_or_default();
        let folders = by_kin.entry(kin(member)).or_default();
        folders.entry(name).or_default().push(member);
    }
    let mut sets: Vec<Vec<Folder<'a>>> = Vec::new();
    let mut pools: BTreeMap<_, Vec<Folder<'a>>> = BTreeMap::new();
    for (kin, folders) in by_kin {
        let folders = merge_like_folders(folders.into_values());
        let (mut large, mut small): (Vec<_>, Vec<_>) = folders
            .into_iter()
            .partition(|folder| folder.len() >= MIN_PAGES);
        // Join no tags or categories to a neighbour: themes give them the frame of a post.
        let indexes = small.extract_if(.., |folder| is_of_kinds(&pattern(folder)));
        sets.extend(indexes.map(|folder| vec![folder]));
        large.sort_by_key(|folder| Reverse(folder.len()));
        let largest = sets.len();
        sets.extend(large.into_iter().map(|folder| vec![folder]));
        if kin.frame.is_none() {
            sets.extend(small.into_iter().map(|folder| vec![folder]));
        } else if let Some(largest) = sets.get_mut(largest) {
            largest.extend(small);
        } else {
            pools
                .entry((kin.frame, kin.language))
                .or_default()
                .extend(small);
        }
    }
    sets.extend(pools.into_values());
    most_useful(sets)
}

fn most_useful(mut sets: Vec<Vec<Folder<'_>>>) -> Vec<Group> {
    let size = |set: &[Folder<'_>]| set.iter().map(Vec::len).sum::<usize>();
    sets.sort_by_key(|set| Reverse(size(set)));
    let mut lone = sets.split_off(sets.partition_point(|set| size(set) >= MIN_PAGES));
    sets.truncate(MAX_GROUPS);
    lone.sort_by_key(|set| {
        (
            set[0][0].path.query().is_some(),
            segments(set[0][0]).count(),
        )
    });
    let mut pages = 0;
    sets.extend(lone.into_iter().take_while(|set| {
        pages += size(set);
        pages <= MAX_LONE_PAGES
    }));
    sets.iter().map(|set| group(set)).collect()
}

fn kin(member: Member<'_>) -> Kin<'_> {
    let pairs = member
        .path
        .query()
        .into_iter()
        .flat_map(|query| query.split('&'));
    let mut names = pairs.map(|pair| pair.split('=').next().unwrap_or_default());
    let parameter = names.find(|name| is_plain(name) && !address::is_paging(name));
    let last = segments(member).next_back().unwrap_or_default();
    Kin {
        frame: member.frame,
        language: member.language,
        depth: segments(member).count(),
        query: parameter.map(|parameter| (last, parameter)),
    }
}

fn segments(member: Member<'_>) -> impl DoubleEndedIterator<Item = &str> {
    address::stem(member.path)
        .split('/')
        .filter(|segment| !segment.is_empty())
}

/// The segments before the last, less the dates, the numbers and the language.
fn folder_names(member: Member<'_>) -> impl DoubleEndedIterator<Item = &str> {
    let path = address::without_language(address::stem(member.path), member.language);
    let (folders, _) = path.rsplit_once('/').unwrap_or_default();
    folders
        .split('/')
        .filter(|name| !name.is_empty() && !has_digits(name))
}

/// Whether each page is that of a tag, a category or the like, as at `/tags/*`.
pub(super) fn is_of_kinds(pattern: &str) -> bool {
    let mut segments = pattern.rsplit('/');
    segments.next() == Some("*") && segments.next().is_some_and(words::is_telling)
}

fn is_plain(text: &str) -> bool {
    !text.is_empty() && !text.contains(['*', '?', '#', '&']) && !text.to_lowercase().contains("%2a")
}

fn merge_like_folders<'a>(folders: impl Iterator<Item = Folder<'a>>) -> Vec<Folder<'a>> {
    let mut by_parent: BTreeMap<Option<&str>, Vec<Folder<'a>>> = BTreeMap::new();
    for folder in folders {
        let parent = folder_names(folder[0]).nth_back(1);
        by_parent.entry(parent).or_default().push(folder);
    }
    let mut merged = Vec::new();
    for (parent, folders) in by_parent {
        let needed = if parent.is_some() {
            MIN_LIKE_FOLDERS
        } else {
            MIN_LIKE_TOP_FOLDERS
        };
        // Without a frame, only single pages below like folders are alike, as `/*/reviews` are.
        let are_alike = folders[0][0].frame.is_some() || folders.iter().all(|one| one.len() == 1);
        if folders.len() >= needed && are_alike {
            merged.push(folders.concat());
        } else {
            merged.extend(folders);
        }
    }
    merged
}

fn group(set: &[Folder<'_>]) -> Group {
    let mut members = set.concat();
    let mut when: BTreeSet<String> = set.iter().map(pattern).collect();
    if when.len() > MAX_PATTERNS {
        let mut by_kin: BTreeMap<Kin<'_>, Folder<'_>> = BTreeMap::new();
        for &member in &members {
            by_kin.entry(kin(member)).or_default().push(member);
        }
        when = by_kin.values().map(pattern).collect();
    }
    let size = members.len();
    // Sample by a digest of the address, so that new pages seldom change the sample, and so that
    // each language's sample has the same items.
    members.sort_by_cached_key(|member| {
        digest(address::without_language(
            member.path.as_str(),
            member.language,
        ))
    });
    members.truncate(SAMPLE_PAGES);
    members.sort_by_key(|member| member.path);
    Group {
        when: when.into_iter().collect(),
        folder: name(&set[0]),
        language: members[0].language.map(String::from),
        size,
        sample: members.iter().map(|member| member.path.clone()).collect(),
    }
}

/// The last folder that all the pages are in, or the script that shows them.
fn name(folder: &Folder<'_>) -> Option<String> {
    if let Some((script, _)) = kin(folder[0]).query {
        return script.split('.').next().map(String::from);
    }
    let is_shared = |name: &&str| {
        let mut members = folder.iter();
        members.all(|&member| folder_names(member).any(|own| own == *name))
    };
    folder_names(folder[0]).rfind(is_shared).map(String::from)
}

fn pattern(folder: &Folder<'_>) -> String {
    let mut shared: Vec<Option<&str>> = segments(folder[0]).map(Some).collect();
    for &member in &folder[1..] {
        for (common, own) in shared.iter_mut().zip(segments(member)) {
            if *common != Some(own) {
                *common = None;
            }
        }
    }
    // Leave a number open although all have the same: next year's posts belong too.
    let is_lasting = |segment: &&str| {
        let is_number = segment.bytes().all(|byte| byte.is_ascii_digit());
        is_plain(segment) && !is_number
    };
    let parts = shared
        .iter()
        .map(|segment| segment.filter(is_lasting).unwrap_or("*"));
    let path = parts.collect::<Vec<_>>().join("/");
    match kin(folder[0]).query {
        Some((_, parameter)) => format!("/{path}?{parameter}=*"),
        None => format!("/{path}"),
    }
}
