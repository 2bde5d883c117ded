//! A set of the documents of one segment.

use tantivy::DocId;

/// One bit for each document, in blocks of 64.
#[derive(Clone)]
pub(super) struct DocumentSet(Vec<u64>);

impl DocumentSet {
    /// None of a segment's `count` documents.
    pub(super) fn none(count: u32) -> Self {
        Self(vec![0; count.div_ceil(64) as usize])
    }

    /// All of a segment's `count` documents.
    pub(super) fn all(count: u32) -> Self {
        let mut blocks = vec![u64::MAX; count as usize / 64];
        let left_over = count % 64;
        if left_over > 0 {
            blocks.push((1 << left_over) - 1);
        }
        Self(blocks)
    }

    pub(super) fn insert(&mut self, doc: DocId) {
        self.0[doc as usize / 64] |= 1 << (doc % 64);
    }

    pub(super) fn contains(&self, doc: DocId) -> bool {
        self.0[doc as usize / 64] & (1 << (doc % 64)) != 0
    }

    pub(super) fn count(&self) -> usize {
        self.0.iter().map(|block| block.count_ones() as usize).sum()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().all(|block| *block == 0)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(self.0.as_slice())
    }

    pub(super) fn for_each(&self, mut visit: impl FnMut(DocId)) {
        for (position, block) in (0..).zip(&self.0) {
            for bit in set_bits(*block) {
                visit(position * 64 + bit);
            }
        }
    }

    /// Those that pass `test`.
    pub(super) fn keeping(mut self, mut test: impl FnMut(DocId) -> bool) -> Self {
        for (position, block) in (0..).zip(&mut self.0) {
            for bit in set_bits(*block) {
                *block ^= u64::from(!test(position * 64 + bit)) << bit;
            }
        }
        self
    }

    pub(super) fn intersection(self, other: &Self) -> Self {
        self.combined(other, |ours, theirs| ours & theirs)
    }

    pub(super) fn union(self, other: &Self) -> Self {
        self.combined(other, |ours, theirs| ours | theirs)
    }

    pub(super) fn difference(self, other: &Self) -> Self {
        self.combined(other, |ours, theirs| ours & !theirs)
    }

    fn combined(mut self, other: &Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        for (ours, theirs) in self.0.iter_mut().zip(&other.0) {
            *ours = combine(*ours, *theirs);
        }
        self
    }
}

fn set_bits(mut block: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        if block == 0 {
            return None;
        }
        let lowest = block.trailing_zeros();
        // Clear the lowest bit that is set.
        block &= block - 1;
        Some(lowest)
    })
}
