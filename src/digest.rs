//! A short stand-in for a value, for comparing many of them in little memory.

use std::hash::{BuildHasher as _, BuildHasherDefault, DefaultHasher, Hash};

/// Has no random seed, so that the same site gives the same index on every crawl.
pub(crate) fn digest(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
