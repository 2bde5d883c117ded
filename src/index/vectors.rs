//! What a back end needs in order to find the chunks that are nearest to a vector.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::IndexError;
use crate::address::SitePath;

/// The form of [`VectorSummary`], and of the tables and documents that go with it.
pub(crate) const VECTORS_FORMAT: u32 = 1;

/// The number of a chunk: a section, or a piece of a long one.
/// It is never given to another, so what it stands for cannot change.
pub(crate) type ChunkId = u64;

/// A direction: its length is 1, or else 0.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Vector(Vec<f32>);

impl Vector {
    pub(crate) fn new(mut numbers: Vec<f32>) -> Self {
        let squares: f64 = numbers.iter().map(|x| f64::from(*x).powi(2)).sum();
        let length = squares.sqrt();
        if length > 0.0 {
            for number in &mut numbers {
                *number = (f64::from(*number) / length) as f32;
            }
        }
        Self(numbers)
    }

    pub(crate) fn numbers(&self) -> &[f32] {
        &self.0
    }

    /// It points nowhere, so nothing is near it.
    pub(crate) fn is_blank(&self) -> bool {
        self.0.iter().all(|number| *number == 0.0)
    }

    /// A byte for each number, which moves a similarity by less than 0.001.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let sizes = self.0.iter().map(|number| number.abs());
        let scale = f32::from(i8::MAX) / sizes.fold(f32::EPSILON, f32::max);
        let to_byte = |number: &f32| ((number * scale).round() as i8).cast_unsigned();
        self.0.iter().map(to_byte).collect()
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Self {
        Self::new(bytes.iter().map(|byte| byte.cast_signed().into()).collect())
    }
}

/// Where a chunk begins.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spot {
    pub(crate) path: SitePath,
    /// Its section's. `None` for the text before the first heading.
    pub(crate) anchor: Option<String>,
    /// The byte of the section's plain text.
    pub(crate) start: usize,
}

pub(crate) struct Chunk {
    pub(crate) id: ChunkId,
    pub(crate) spot: Spot,
    /// Its page's primary language, or empty if that names none.
    pub(crate) language: String,
    pub(crate) vector: Vector,
}

#[derive(Debug, Clone)]
pub(crate) struct Neighbour {
    pub(crate) spot: Spot,
    /// The cosine.
    pub(crate) similarity: f32,
}

/// The model that made some vectors.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Model {
    /// Tells models of one name apart. It is the time at which this one was first met.
    pub(crate) id: i64,
    pub(crate) name: String,
    /// Its vector for one fixed text, by which it is recognised.
    pub(crate) fingerprint: Vector,
}

/// What is stored beside the chunks. Replicas know them from this alone.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct VectorSummary {
    pub(crate) format: u32,
    pub(crate) model: Model,
    /// Counts the changes.
    pub(crate) revision: u64,
    /// The highest number so far.
    pub(crate) last_chunk: ChunkId,
    /// How many pages have their vectors.
    pub(crate) pages: usize,
    /// [`super::Summary::changed_at`] of the last index whose pages were all embedded.
    pub(crate) covers: Option<Timestamp>,
    /// How near a query that has nothing to do with the site gets to it, once that is measured.
    pub(crate) chance_similarity: Option<f32>,
}

impl VectorSummary {
    pub(crate) fn empty(model: Model) -> Self {
        Self {
            format: VECTORS_FORMAT,
            model,
            revision: 0,
            last_chunk: 0,
            pages: 0,
            covers: None,
            chance_similarity: None,
        }
    }

    /// Whether `later` came from this by changes, and not from another model or a restored backup.
    pub(crate) fn leads_to(&self, later: &Self) -> bool {
        self.model.id == later.model.id
            && self.revision <= later.revision
            && self.last_chunk <= later.last_chunk
    }

    pub(crate) fn parse(text: &str) -> Result<Self, IndexError> {
        #[derive(Deserialize)]
        struct Stamp {
            format: u32,
        }
        let Stamp { format } = serde_json::from_str(text)?;
        if format > VECTORS_FORMAT {
            return Err(IndexError::NewerFormat(format));
        }
        Ok(serde_json::from_str(text)?)
    }

    pub(crate) fn dimensions(&self) -> usize {
        self.model.fingerprint.numbers().len()
    }
}
