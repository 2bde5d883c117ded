//! Collectors for the best rows with ties broken by path, and for groups.

use std::collections::{BinaryHeap, HashMap};
use std::io;

use tantivy::collector::{Collector, SegmentCollector};
use tantivy::columnar::{MonotonicallyMappableToU64, StrColumn};
use tantivy::{DocAddress, DocId, Score, SegmentOrdinal, SegmentReader};

use super::columns::{Columns, Numbers};
use super::parts::PartFinder;
use crate::index::query::Order;

/// Counts the matches and keeps the first `wanted` of them.
pub(super) struct Best<'a> {
    pub(super) order: &'a Order,
    pub(super) wanted: usize,
    /// By segment.
    pub(super) columns: &'a [Columns],
}

/// Smaller comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Hit {
    rank: u64,
    pub(super) path: String,
    pub(super) address: DocAddress,
}

enum Ranking {
    /// All rank the same, so the path decides.
    Even,
    Score,
    Number {
        numbers: Numbers,
        descending: bool,
    },
    NumberOfPart {
        parts: PartFinder,
        name: String,
        descending: bool,
    },
}

impl Ranking {
    /// Smaller comes first.
    fn rank(&mut self, doc: DocId, score: Score) -> u64 {
        let by_number = |number: Option<f64>, descending: bool| match number {
            Some(number) if descending => (-number).to_u64(),
            Some(number) => number.to_u64(),
            None => u64::MAX,
        };
        match self {
            Self::Even => 0,
            Self::Score => (-f64::from(score)).to_u64(),
            Self::Number {
                numbers,
                descending,
            } => by_number(numbers.of(doc), *descending),
            Self::NumberOfPart {
                parts,
                name,
                descending,
            } => by_number(
                parts.first_of(doc).and_then(|part| part.number(name)),
                *descending,
            ),
        }
    }
}

/// A [`Hit`] within one segment, whose path has not been read yet. Smaller comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SegmentHit {
    rank: u64,
    /// The path's place in the segment's sorted dictionary.
    path_ordinal: u64,
    doc: DocId,
}

pub(super) struct BestInSegment {
    segment: SegmentOrdinal,
    ranking: Ranking,
    paths: Option<StrColumn>,
    wanted: usize,
    total: usize,
    /// The worst is on top.
    kept: BinaryHeap<SegmentHit>,
}

impl Collector for Best<'_> {
    type Fruit = (usize, Vec<Hit>);
    type Child = BestInSegment;

    fn for_segment(
        &self,
        segment: SegmentOrdinal,
        reader: &SegmentReader,
    ) -> tantivy::Result<BestInSegment> {
        let columns = &self.columns[segment as usize];
        let ranking = match self.order {
            Order::Path => Ranking::Even,
            Order::Relevance => Ranking::Score,
            Order::Number { name, descending } => Ranking::Number {
                numbers: columns.numbers(reader, name)?,
                descending: *descending,
            },
            Order::NumberOfPart {
                name,
                descending,
                part,
            } => Ranking::NumberOfPart {
                parts: PartFinder::new(reader, part)?,
                name: name.clone(),
                descending: *descending,
            },
        };
        Ok(BestInSegment {
            segment,
            ranking,
            paths: columns.paths.clone(),
            wanted: self.wanted,
            total: 0,
            kept: BinaryHeap::new(),
        })
    }

    fn requires_scoring(&self) -> bool {
        matches!(self.order, Order::Relevance)
    }

    fn merge_fruits(&self, segments: Vec<io::Result<Self::Fruit>>) -> tantivy::Result<Self::Fruit> {
        let mut total = 0;
        let mut hits = Vec::new();
        for segment in segments {
            let (count, best) = segment?;
            total += count;
            hits.extend(best);
        }
        hits.sort_unstable();
        hits.truncate(self.wanted);
        Ok((total, hits))
    }
}

impl SegmentCollector for BestInSegment {
    type Fruit = io::Result<(usize, Vec<Hit>)>;

    fn collect(&mut self, doc: DocId, score: Score) {
        self.total += 1;
        let rank = self.ranking.rank(doc, score);
        let is_full = self.kept.len() == self.wanted;
        // Most matches lose on their rank alone, which saves looking up their path.
        if is_full && self.kept.peek().is_none_or(|worst| rank > worst.rank) {
            return;
        }
        let path_ordinal = self
            .paths
            .as_ref()
            .and_then(|paths| paths.ords().first(doc))
            .unwrap_or_default();
        let hit = SegmentHit {
            rank,
            path_ordinal,
            doc,
        };
        if !is_full {
            self.kept.push(hit);
        } else if let Some(mut worst) = self.kept.peek_mut()
            && hit < *worst
        {
            *worst = hit;
        }
    }

    fn harvest(self) -> Self::Fruit {
        let mut kept = self.kept.into_vec();
        kept.sort_unstable_by_key(|hit| hit.path_ordinal);
        let ordinals: Vec<u64> = kept.iter().map(|hit| hit.path_ordinal).collect();
        let paths = texts(self.paths.as_ref(), &ordinals)?;
        let hits = kept.into_iter().zip(paths).map(|(hit, path)| Hit {
            rank: hit.rank,
            path,
            address: DocAddress::new(self.segment, hit.doc),
        });
        Ok((self.total, hits.collect()))
    }
}

/// Reads ascending `ordinals` of a column's dictionary in one pass.
fn texts(column: Option<&StrColumn>, ordinals: &[u64]) -> io::Result<Vec<String>> {
    let mut texts = Vec::new();
    if let Some(column) = column {
        column
            .dictionary()
            .sorted_ords_to_term_cb(ordinals, |text| {
                texts.push(String::from_utf8_lossy(text).into_owned());
            })?;
    }
    Ok(texts)
}

/// Counts the matches for each value of the named field.
pub(super) struct LabelCounts(pub(super) String);

pub(super) struct LabelCountsInSegment {
    column: Option<StrColumn>,
    /// By the label's place in the column's dictionary.
    counts: Vec<usize>,
}

impl Collector for LabelCounts {
    type Fruit = HashMap<String, usize>;
    type Child = LabelCountsInSegment;

    fn for_segment(
        &self,
        _: SegmentOrdinal,
        reader: &SegmentReader,
    ) -> tantivy::Result<LabelCountsInSegment> {
        let column = reader.fast_fields().str(&self.0)?;
        Ok(LabelCountsInSegment {
            counts: vec![0; column.as_ref().map_or(0, |column| column.num_terms())],
            column,
        })
    }

    fn requires_scoring(&self) -> bool {
        false
    }

    fn merge_fruits(
        &self,
        segments: Vec<io::Result<Vec<(String, usize)>>>,
    ) -> tantivy::Result<Self::Fruit> {
        let mut counts = HashMap::new();
        for segment in segments {
            for (label, count) in segment? {
                *counts.entry(label).or_default() += count;
            }
        }
        Ok(counts)
    }
}

impl SegmentCollector for LabelCountsInSegment {
    type Fruit = io::Result<Vec<(String, usize)>>;

    fn collect(&mut self, doc: DocId, _: Score) {
        let Some(column) = &self.column else { return };
        for ordinal in column.term_ords(doc) {
            self.counts[ordinal as usize] += 1;
        }
    }

    fn harvest(self) -> Self::Fruit {
        let (ordinals, counts): (Vec<u64>, Vec<usize>) = (0..)
            .zip(self.counts)
            .filter(|(_, count)| *count > 0)
            .unzip();
        let labels = texts(self.column.as_ref(), &ordinals)?;
        Ok(labels.into_iter().zip(counts).collect())
    }
}
