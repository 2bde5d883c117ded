//! Collectors for the best rows with ties broken by path, and for groups.

use std::collections::{BinaryHeap, HashMap};
use std::io;

use tantivy::collector::{Collector, SegmentCollector};
use tantivy::columnar::{Column, MonotonicallyMappableToU64, StrColumn};
use tantivy::{DocAddress, DocId, Score, SegmentOrdinal, SegmentReader};

use super::{ORDER, number_field};
use crate::index::query::Order;

/// Counts the matches and keeps the first `wanted` of them.
pub(super) struct Best<'a> {
    pub(super) order: &'a Order,
    pub(super) wanted: usize,
}

/// Smaller comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Hit {
    rank: u64,
    path: String,
    pub(super) address: DocAddress,
}

enum Ranking {
    Even,
    Score,
    Number {
        column: Option<Column<f64>>,
        descending: bool,
    },
}

pub(super) struct BestInSegment {
    segment: SegmentOrdinal,
    ranking: Ranking,
    paths: Option<StrColumn>,
    wanted: usize,
    total: usize,
    /// Rank, then the path's place in this segment's sorted dictionary. The worst is on top.
    kept: BinaryHeap<(u64, u64, DocId)>,
}

impl Collector for Best<'_> {
    type Fruit = (usize, Vec<Hit>);
    type Child = BestInSegment;

    fn for_segment(
        &self,
        segment: SegmentOrdinal,
        reader: &SegmentReader,
    ) -> tantivy::Result<BestInSegment> {
        let ranking = match self.order {
            Order::Path => Ranking::Even,
            Order::Relevance => Ranking::Score,
            Order::Number { name, descending } => {
                let column = reader.fast_fields().column_opt(&number_field(name))?;
                Ranking::Number {
                    column,
                    descending: *descending,
                }
            }
        };
        let paths = reader.fast_fields().str(ORDER)?;
        Ok(BestInSegment {
            segment,
            ranking,
            paths,
            wanted: self.wanted,
            total: 0,
            kept: BinaryHeap::new(),
        })
    }

    fn requires_scoring(&self) -> bool {
        matches!(self.order, Order::Relevance)
    }

    fn merge_fruits(&self, segments: Vec<io::Result<Self::Fruit>>) -> tantivy::Result<Self::Fruit> {
        let (mut total, mut hits) = (0, Vec::new());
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
        let rank = match &self.ranking {
            Ranking::Even => 0,
            Ranking::Score => (-f64::from(score)).to_u64(),
            Ranking::Number { column, descending } => {
                let number = column.as_ref().and_then(|column| column.first(doc));
                number.map_or(u64::MAX, |number| {
                    if *descending { -number } else { number }.to_u64()
                })
            }
        };
        if self.kept.len() == self.wanted && self.kept.peek().is_none_or(|worst| rank > worst.0) {
            return;
        }
        let place = self
            .paths
            .as_ref()
            .and_then(|paths| paths.ords().first(doc))
            .unwrap_or_default();
        if self.kept.len() < self.wanted {
            self.kept.push((rank, place, doc));
        } else if let Some(mut worst) = self
            .kept
            .peek_mut()
            .filter(|worst| (rank, place, doc) < **worst)
        {
            *worst = (rank, place, doc);
        }
    }

    fn harvest(self) -> Self::Fruit {
        let mut kept = self.kept.into_vec();
        kept.sort_unstable_by_key(|(_, place, _)| *place);
        let paths = texts(self.paths.as_ref(), kept.iter().map(|(_, place, _)| *place))?;
        let hits = kept
            .into_iter()
            .zip(paths)
            .map(|((rank, _, doc), path)| Hit {
                rank,
                path,
                address: DocAddress::new(self.segment, doc),
            });
        Ok((self.total, hits.collect()))
    }
}

/// Reads ascending `places` of a column's dictionary in one pass.
fn texts(column: Option<&StrColumn>, places: impl Iterator<Item = u64>) -> io::Result<Vec<String>> {
    let mut texts = Vec::new();
    if let Some(column) = column {
        let places: Vec<u64> = places.collect();
        column
            .dictionary()
            .sorted_ords_to_term_cb(&places, |text| {
                texts.push(String::from_utf8_lossy(text).into_owned())
            })?;
    }
    Ok(texts)
}

/// Counts the matches for each value of the named field.
pub(super) struct LabelCounts(pub(super) String);

pub(super) struct LabelCountsInSegment {
    column: Option<StrColumn>,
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
        for place in self.column.iter().flat_map(|column| column.term_ords(doc)) {
            self.counts[place as usize] += 1;
        }
    }

    fn harvest(self) -> Self::Fruit {
        let used = || {
            (0..)
                .zip(self.counts.iter().copied())
                .filter(|(_, count)| *count > 0)
        };
        let labels = texts(self.column.as_ref(), used().map(|(place, _)| place))?;
        Ok(labels
            .into_iter()
            .zip(used().map(|(_, count)| count))
            .collect())
    }
}
