//! The parts of a document, such as a product's variants. [`Condition::Part`] asks that one and
//! the same part meets a whole condition.
//!
//! OpenSearch has nested documents for this. Elsewhere they are packed, and tested here.

use std::hash::Hasher as _;

use fnv::FnvHasher;
use serde::{Deserialize, Serialize};

use super::query::Condition;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Parts {
    /// The keys that every part has.
    pub(crate) shared: Vec<String>,
    /// Of those that meet a condition, the first stands for the document.
    pub(crate) each: Vec<Part>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Part {
    pub(crate) keys: Vec<String>,
    pub(crate) numbers: Vec<(String, f64)>,
}

/// FNV-1a. It is stored, so unlike `digest` it must not change with the compiler.
fn code(text: &str) -> u64 {
    let mut hasher = FnvHasher::default();
    hasher.write(text.as_bytes());
    hasher.finish()
}

impl Parts {
    /// A block for the shared keys, and one for each part. A block has its counts of keys and of
    /// numbers, the keys' codes, and then the code and the bits of each number.
    pub(super) fn packed(&self) -> Vec<u64> {
        let mut words = Vec::new();
        if self.each.is_empty() {
            return words;
        }
        let mut add_block = |keys: &[String], numbers: &[(String, f64)]| {
            words.extend([keys.len() as u64, numbers.len() as u64]);
            words.extend(keys.iter().map(|key| code(key)));
            for (name, number) in numbers {
                words.extend([code(name), number.to_bits()]);
            }
        };
        add_block(&self.shared, &[]);
        for part in &self.each {
            add_block(&part.keys, &part.numbers);
        }
        words
    }

    /// The position of the first part that meets `condition`.
    pub(crate) fn first_meeting(&self, condition: &Condition) -> Option<usize> {
        let words = self.packed();
        let (position, _) = PartTest::of(condition).first_in(&words)?;
        Some(position)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    keys: &'a [u64],
    numbers: &'a [u64],
}

impl<'a> Block<'a> {
    /// Takes it off the front of `words`.
    fn next_in(words: &mut &'a [u64]) -> Option<Self> {
        let (&[key_count, number_count], rest) = words.split_first_chunk()?;
        let (keys, rest) = rest.split_at_checked(key_count as usize)?;
        let (numbers, rest) = rest.split_at_checked(number_count as usize * 2)?;
        *words = rest;
        Some(Self { keys, numbers })
    }

    pub(super) fn number(self, name: &str) -> Option<f64> {
        self.number_by_code(code(name))
    }

    fn number_by_code(self, name: u64) -> Option<f64> {
        let pair = self.numbers.chunks(2).find(|pair| pair[0] == name)?;
        Some(f64::from_bits(pair[1]))
    }
}

/// A [`Condition`] with its names as codes.
pub(super) enum PartTest {
    Key(u64),
    Range(u64, std::ops::RangeInclusive<f64>),
    All(Vec<Self>),
    Any(Vec<Self>),
    Not(Box<Self>),
}

impl PartTest {
    pub(super) fn of(condition: &Condition) -> Self {
        match condition {
            Condition::Key(key) => Self::Key(code(key)),
            Condition::Range { number, min, max } => Self::Range(
                code(number),
                min.unwrap_or(f64::MIN)..=max.unwrap_or(f64::MAX),
            ),
            Condition::All(all) => Self::All(all.iter().map(Self::of).collect()),
            Condition::Any(any) => Self::Any(any.iter().map(Self::of).collect()),
            Condition::Not(inner) => Self::Not(Box::new(Self::of(inner))),
            // A part has no parts.
            Condition::Part(_) => Self::Any(Vec::new()),
        }
    }

    /// The first of the packed parts that passes, with its position.
    pub(super) fn first_in<'a>(&self, mut words: &'a [u64]) -> Option<(usize, Block<'a>)> {
        let shared = Block::next_in(&mut words)?.keys;
        let parts = std::iter::from_fn(|| Block::next_in(&mut words));
        parts
            .enumerate()
            .find(|(_, part)| self.holds(shared, *part))
    }

    fn holds(&self, shared: &[u64], part: Block<'_>) -> bool {
        match self {
            Self::Key(key) => part.keys.contains(key) || shared.contains(key),
            Self::Range(name, bounds) => part
                .number_by_code(*name)
                .is_some_and(|number| bounds.contains(&number)),
            Self::All(all) => all.iter().all(|test| test.holds(shared, part)),
            Self::Any(any) => any.iter().any(|test| test.holds(shared, part)),
            Self::Not(inner) => !inner.holds(shared, part),
        }
    }
}
