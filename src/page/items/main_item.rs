//! Which item a page is about.
//!
//! Each collection is judged by itself, once the descriptions of each item have been merged:
//!
//! 1. [`RULES`] are tried in order on the items from JSON-LD and microdata.
//! 2. Open Graph and the buy box then complete the chosen item. If there is none, they may point
//!    one out or become one: see [`add_page_level`].
//!
//! A page for which neither finds one, such as a list, has no main item. The rules use these words:
//!
//! | An item is | If |
//! |---|---|
//! | standalone | it is in no list, sidebar or recommendation ([`super::graph::Placement`]) |
//! | listed | it is not standalone |
//! | eligible | it is standalone, and its address is missing, this page's or the home page's |
//! | addressed here | its address is this page's, and has no anchor if it is listed |
//! | well named | its title is like the page's title or a top heading ([`super::likeness`]) |

use super::candidate::Candidate;
use super::graph::MarkupKind;
use super::likeness::{PageNames, SAME_WORDS, WordSet};
use super::{PageInfo, identity, merge};

/// Gives the position of the main item, or `None` to leave the choice to the next rule.
type Rule = fn(&Contest<'_>) -> Option<usize>;

/// The surest evidence comes first, and the first rule that finds an item decides.
const RULES: [Rule; 8] = [
    declared_as_main_entity,
    only_one_addressed_here,
    best_named_of_those_addressed_here,
    only_eligible_one,
    best_named_of_the_eligible,
    standalone_with_the_pages_name,
    microdata_with_the_pages_name,
    only_standalone_one_despite_its_address,
];

// How like the page's name a title must be. The less else speaks for an item, the more it takes.
const MIN_LIKENESS_IF_ADDRESSED_HERE: f64 = 0.7;
const MIN_LIKENESS_IF_ELIGIBLE: f64 = 0.8;
const MIN_LIKENESS_IF_ADDRESSED_TO_ANOTHER_PAGE: f64 = 0.8;
/// Low, since an address on another site is seldom a rival page, and often an application form.
const MIN_LIKENESS_IF_ADDRESSED_TO_ANOTHER_SITE: f64 = 0.3;

/// Takes the one item that the page names as its `mainEntity`.
fn declared_as_main_entity(contest: &Contest<'_>) -> Option<usize> {
    contest.only(|candidate| candidate.is_declared_main)
}

/// Takes the one item that has this page's address. A listed one gives way to any eligible item,
/// since a template may put the page's address on what it recommends.
fn only_one_addressed_here(contest: &Contest<'_>) -> Option<usize> {
    let position = contest.only(|candidate| contest.is_addressed_here(candidate))?;
    let is_listed = !contest.candidates[position].is_standalone();
    if is_listed
        && contest
            .candidates
            .iter()
            .any(|other| other.is_eligible(contest.page))
    {
        return None;
    }
    Some(position)
}

/// Lets the title decide among the items that have this page's address.
fn best_named_of_those_addressed_here(contest: &Contest<'_>) -> Option<usize> {
    contest.best_named(MIN_LIKENESS_IF_ADDRESSED_HERE, |candidate| {
        contest.is_addressed_here(candidate)
    })
}

/// Takes the one eligible item. Beside other standalone items its title must be somewhat like the
/// page's, since it may only be the entry of a list that lacks its link.
fn only_eligible_one(contest: &Contest<'_>) -> Option<usize> {
    let position = contest.only(|candidate| candidate.is_eligible(contest.page))?;
    let is_alone = contest.only(Candidate::is_standalone).is_some();
    (is_alone || contest.likeness(position) > 0.0).then_some(position)
}

/// Lets the title decide among the eligible items.
fn best_named_of_the_eligible(contest: &Contest<'_>) -> Option<usize> {
    contest.best_named(MIN_LIKENESS_IF_ELIGIBLE, |candidate| {
        candidate.is_eligible(contest.page)
    })
}

/// Takes a standalone item with the very name of the page, whatever its address: shops show one
/// product under several paths.
fn standalone_with_the_pages_name(contest: &Contest<'_>) -> Option<usize> {
    contest.best_named(SAME_WORDS, Candidate::is_standalone)
}

/// Takes a microdata item with the very name of the page and no address, even if it is listed.
/// Its placement is guessed from the class names around it, so it may be wrong.
fn microdata_with_the_pages_name(contest: &Contest<'_>) -> Option<usize> {
    contest.best_named(SAME_WORDS, |candidate| {
        candidate.markup == MarkupKind::Microdata && candidate.item.url.is_none()
    })
}

/// Takes the one standalone item although its address leads away, if it is well named. A posting
/// often gives the address of its application form.
fn only_standalone_one_despite_its_address(contest: &Contest<'_>) -> Option<usize> {
    let position = contest.only(Candidate::is_standalone)?;
    let link = contest.candidates[position].item.url.as_ref()?;
    let min_likeness = if contest.page.shares_host_with(link) {
        MIN_LIKENESS_IF_ADDRESSED_TO_ANOTHER_PAGE
    } else {
        MIN_LIKENESS_IF_ADDRESSED_TO_ANOTHER_SITE
    };
    (contest.likeness(position) >= min_likeness).then_some(position)
}

/// One collection's items, and the page that one of them may be the main item of.
struct Contest<'a> {
    page: &'a PageInfo<'a>,
    names: &'a PageNames,
    candidates: &'a [Candidate],
}

impl Contest<'_> {
    /// A listed item with an anchor, as in `/jobs#cook`, is only one place on the page.
    fn is_addressed_here(&self, candidate: &Candidate) -> bool {
        let Some(link) = &candidate.item.url else {
            return false;
        };
        self.page.is_at(link) && (candidate.is_standalone() || link.fragment().is_none())
    }

    fn title(&self, position: usize) -> &str {
        &self.candidates[position].item.title
    }

    fn likeness(&self, position: usize) -> f64 {
        self.names.likeness(self.title(position))
    }

    fn positions(&self, qualifies: impl Fn(&Candidate) -> bool) -> impl Iterator<Item = usize> {
        (0..self.candidates.len()).filter(move |&position| qualifies(&self.candidates[position]))
    }

    /// The candidate that qualifies, if exactly one does.
    fn only(&self, qualifies: impl Fn(&Candidate) -> bool) -> Option<usize> {
        let mut positions = self.positions(qualifies);
        let first = positions.next()?;
        positions.next().is_none().then_some(first)
    }

    /// Of the candidates that qualify, the one whose title is most like the page's name.
    fn best_named(
        &self,
        min_likeness: f64,
        qualifies: impl Fn(&Candidate) -> bool,
    ) -> Option<usize> {
        let mut best = min_likeness;
        let mut leaders = Vec::new();
        for position in self.positions(qualifies) {
            let likeness = self.likeness(position);
            if likeness > best {
                best = likeness;
                leaders.clear();
            }
            if likeness == best {
                leaders.push(position);
            }
        }
        // A tie has no winner, unless all have one title and it is the page's very name. Those are
        // variants or dates of one item, and the first stands for them.
        let (&first, tied) = leaders.split_first()?;
        let are_variants = best == SAME_WORDS
            && tied
                .iter()
                .all(|&other| self.title(other) == self.title(first));
        (tied.is_empty() || are_variants).then_some(first)
    }
}

/// Marks the main item among `candidates`, if the page has one. `page_level` has the descriptions
/// from Open Graph and the buy box.
pub(super) fn mark(
    page: &PageInfo<'_>,
    names: &PageNames,
    candidates: &mut Vec<Candidate>,
    page_level: Vec<Candidate>,
) {
    let contest = Contest {
        page,
        names,
        candidates,
    };
    let mut main = RULES.iter().find_map(|rule| rule(&contest));
    for description in page_level {
        main = add_page_level(description, main, candidates);
    }
    let Some(position) = main else {
        return;
    };
    let item = &mut candidates[position].item;
    item.main = true;
    // Forget a link to the home page: templates put the site's address where the item's belongs.
    if let Some(link) = &item.url
        && link.path() == "/"
        && !page.is_at(link)
    {
        item.url = None;
    }
}

/// Takes in a description of the page as a whole, which can only be of its main item, and returns
/// that item's position.
fn add_page_level(
    description: Candidate,
    main: Option<usize>,
    candidates: &mut Vec<Candidate>,
) -> Option<usize> {
    if let Some(position) = main.or_else(|| find_by_title(&description.item.title, candidates)) {
        merge::complete(&mut candidates[position], description);
        return Some(position);
    }
    // Make no item of a bare name: shops call their category pages products too, without a price.
    if description.item.values.is_empty() {
        return None;
    }
    candidates.push(description);
    Some(candidates.len() - 1)
}

/// The first item that has this title, or else the only item if it is standalone and its title
/// resembles this one.
fn find_by_title(title: &str, candidates: &[Candidate]) -> Option<usize> {
    let name = identity::title_key(title);
    let is_namesake = |candidate: &Candidate| identity::title_key(&candidate.item.title) == name;
    if let Some(position) = candidates.iter().position(is_namesake) {
        return Some(position);
    }
    let [only] = candidates else {
        return None;
    };
    let is_alike = WordSet::of(&only.item.title).resembles(&WordSet::of(title));
    (only.is_standalone() && is_alike).then_some(0)
}
