//! What the sample of one group shows.

use std::collections::BTreeMap;

use dom_query::Document;
use url::Url;

use super::column::{Column, Draft};
use super::groups::{Group, MIN_PAGES};
use super::listing::{self, Listing};
use super::rows::{self, Rows};
use super::share::{MOST, SOME, median, share, share_of};
use super::sheet::{Sheet, Unit};
use super::{closing, columns, layout, title};
use crate::address::SitePath;
use crate::config::{Config, Layout, Locator, PathPatterns, Selector};
use crate::page::budget::Budget;
use crate::page::content::{self, Content};
use crate::page::items::Item;
use crate::page::items::markup::{PRICE_FROM_BUY_BOX, is_buy_control};
use crate::page::ruby::{self, Readings};
use crate::page::tree::{ROOT, Tree};
use crate::page::{Page, document, frame, metadata, sessions};

/// Of the HTML of one sample, all of whose pages are in memory at once.
const MAX_SAMPLE_BYTES: usize = 6 << 20;
/// A text this long is a sentence.
const MIN_PROSE_LENGTH: u32 = 40;
const INVITATIONS_TO_APPLY: [&str; 4] = ["apply", "bewerben", "jetzt bewerben", "postuler"];

/// One page of a sample, as it was served.
pub(crate) struct Specimen {
    pub(crate) path: SitePath,
    pub(crate) url: Url,
    pub(crate) html: bytes::Bytes,
    pub(crate) content_type: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Findings {
    pub(super) pages: Vec<PageFacts>,
    pub(super) layout: Option<Layout>,
    pub(super) requires: Option<Selector>,
    pub(super) title: Option<Locator>,
    /// The pages have names of their own.
    pub(super) may_be_items: bool,
    /// Their texts are by page.
    pub(super) columns: Vec<Column>,
    pub(super) listings: Vec<Listing>,
}

#[derive(Debug, Clone)]
pub(super) struct PageFacts {
    pub(super) path: SitePath,
    pub(super) url: Url,
    pub(super) language: Option<String>,
    /// What the markup and the owner's rules give.
    pub(super) main_item: Option<Item>,
    /// That item is only a guess from a buy button.
    pub(super) is_guessed: bool,
    /// The page lists items already.
    pub(super) has_listed_items: bool,
    pub(super) has_buy_control: bool,
    pub(super) invites_applications: bool,
    pub(super) says_it_is_closed: bool,
    pub(super) is_in_article: bool,
    pub(super) prose_length: usize,
}

/// `config` is the owner's, with nothing learned.
pub(crate) fn study(group: &Group, specimens: &[Specimen], config: &Config) -> Findings {
    let Ok(when) = PathPatterns::try_from(group.when.clone()) else {
        return Findings::default();
    };
    let documents = parse(specimens, config);
    // Give the whole sample one allowance, since its pages are worked on by turns.
    let budget = Budget::for_page(MAX_SAMPLE_BYTES * 2);
    let mut trees = Vec::new();
    for (specimen, document) in &documents {
        if let Ok(tree) = Tree::new(document, config.limits.page_depth) {
            trees.push((specimen, document, tree));
        }
    }
    let mut sheets: Vec<Sheet<'_>> = (trees.iter())
        .filter_map(|(specimen, document, tree)| sheet(specimen, document, tree, config, &budget))
        .collect();

    let rows: Vec<Option<Rows>> = sheets.iter().map(rows::on_page).collect();
    let mut findings = Findings {
        pages: sheets.iter().map(page_facts).collect(),
        listings: listing::find(&sheets, &rows),
        ..Findings::default()
    };
    if group.is_too_small() || sheets.len() < MIN_PAGES {
        return findings;
    }
    for (sheet, rows) in sheets.iter_mut().zip(&rows) {
        sheet.mark_cards(&when);
        if let Some(rows) = rows.as_ref().filter(|rows| rows.are_items(sheet)) {
            sheet.mark_as_of_others(&rows.nodes);
        }
    }
    compare(&sheets, &when, &mut findings);
    findings
}

/// As many as there is room for.
fn parse<'a>(specimens: &'a [Specimen], config: &Config) -> Vec<(&'a Specimen, Document)> {
    let mut bytes = 0;
    let mut documents = Vec::new();
    for specimen in specimens {
        let html = &specimen.html;
        if bytes + html.len() > MAX_SAMPLE_BYTES {
            continue;
        }
        bytes += html.len();
        let content_type = specimen.content_type.as_deref();
        let budget = Budget::for_page(html.len());
        if let Ok(document) = document::parse(html, content_type, &config.limits, &budget) {
            sessions::remove_from_links(&document);
            ruby::take_readings(&document);
            documents.push((specimen, document));
        }
    }
    documents
}

fn sheet<'a>(
    specimen: &'a Specimen,
    document: &'a Document,
    tree: &'a Tree<'a>,
    config: &Config,
    budget: &'a Budget,
) -> Option<Sheet<'a>> {
    let Specimen {
        path, url, html, ..
    } = specimen;
    let own_budget = Budget::for_page(html.len());
    let readings = Readings::default();
    let page = Page::read(document, tree, &readings, url, config, &own_budget).ok()?;
    let base = metadata::base(tree, url);
    let (content, view) = Content::seen(tree, document, config, budget);
    let headline = frame::headline(&view, &metadata::read(tree, url, &base).title);
    let mut sheet = Sheet {
        path,
        url,
        base,
        budget,
        zones: content::zones(&content, headline, url),
        view,
        page,
        headline,
        is_of_another: Vec::new(),
        texts: Vec::new(),
        by_name: foldhash::HashMap::default(),
    };
    sheet.index();
    Some(sheet)
}

fn page_facts(sheet: &Sheet<'_>) -> PageFacts {
    let view = &sheet.view;
    let tree = view.tree;
    let is_control = |&node: &usize| matches!(tree[node].tag(), "button" | "input");
    let mut controls = tree.span(ROOT).filter(is_control);
    let says_apply = |&text: &usize| {
        let start = tree[text].text().trim_start().to_lowercase();
        let mut invitations = INVITATIONS_TO_APPLY.iter();
        view.lengths[text] < MIN_PROSE_LENGTH && invitations.any(|word| start.starts_with(word))
    };
    let texts = sheet.own_texts();
    let prose = texts.filter(|&text| view.lengths[text] >= MIN_PROSE_LENGTH);
    let mut warnings = sheet.page.warnings.iter();
    PageFacts {
        path: sheet.path.clone(),
        url: sheet.url.clone(),
        language: sheet.page.language.clone(),
        main_item: sheet.page.items.iter().find(|item| item.main).cloned(),
        is_guessed: warnings.any(|warning| warning == PRICE_FROM_BUY_BOX),
        has_listed_items: sheet.page.items.iter().any(|item| !item.main),
        has_buy_control: controls.any(|node| is_buy_control(&view.element(node))),
        invites_applications: sheet.texts.iter().any(says_apply),
        says_it_is_closed: closing::is_shown(sheet),
        is_in_article: !sheet.named("article").is_empty(),
        prose_length: sheet.length_of(prose),
    }
}

/// Adds what only a comparison of the pages shows.
fn compare(sheets: &[Sheet<'_>], when: &PathPatterns, findings: &mut Findings) {
    let mut units: Vec<Unit<'_>> = sheets
        .iter()
        .map(|sheet| Unit {
            sheet,
            root: ROOT,
            title: None,
        })
        .collect();
    let title = title::of_pages(&mut units);
    let drafts = columns::find(&units, Vec::new());
    let first = &sheets[0];
    let frame = first
        .headline
        .map(|headline| frame::selector(&first.view, headline));
    findings.requires = frame.and_then(|frame| frame.try_into().ok());

    let stays_in_content = |draft: &&Draft| {
        let column = &draft.column;
        let is_known =
            column.label().is_some() || column.meaning().is_some() || column.kind().is_ordered();
        is_known && column.presence() >= SOME
    };
    let kept: Vec<&Draft> = drafts.iter().filter(stays_in_content).collect();
    findings.layout = Some(layout::find(&units, &kept, when, findings.requires.clone()));

    let titles: Vec<String> = units.iter().map(Unit::title_text).collect();
    let page_titles = sheets.iter().map(|sheet| &sheet.page.title);
    let have_names = columns::are_distinct(&titles) || columns::are_distinct(page_titles);
    findings.may_be_items = have_names && share_of(&units, is_named_after_another_page) < MOST;
    findings.columns = drafts.into_iter().map(|draft| draft.column).collect();
    findings.title =
        title.map(|selector| title::locator(selector, &units, &titles, &findings.columns));
}

/// As an archive is whose only headline is that of its first post.
fn is_named_after_another_page(unit: &Unit<'_>) -> bool {
    let sheet = unit.sheet;
    let texts = unit.title.map_or(&[][..], |title| sheet.texts_in(title));
    let leads_away = |&text: &usize| {
        let link = sheet.link_around(text);
        link.is_some_and(|link| sheet.target(link).is_some())
    };
    !texts.is_empty() && texts.iter().all(leads_away)
}

impl Findings {
    /// The collection that the markup or the owner gives a fair part of the pages.
    pub(super) fn marked_up_as(&self) -> Option<&str> {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for item in self.pages.iter().filter_map(|page| page.main_item.as_ref()) {
            *counts.entry(&item.collection).or_default() += 1;
        }
        let (name, count) = counts.into_iter().max_by_key(|(_, count)| *count)?;
        (share(count, self.pages.len()) >= SOME).then_some(name)
    }

    /// A buy button alone is no markup.
    pub(super) fn has_real_markup(&self) -> bool {
        self.share_of_pages(|page| page.main_item.is_some() && !page.is_guessed) >= SOME
    }

    pub(super) fn share_of_pages(&self, holds: impl Fn(&PageFacts) -> bool) -> f64 {
        share_of(&self.pages, holds)
    }

    pub(super) fn usual_prose_length(&self) -> usize {
        median(self.pages.iter().map(|page| page.prose_length))
    }
}
