//! The `offset` at which a call takes up a page: a position, and a digest of the text there.
//!
//! The digest finds that text again if the page above it changes between calls.

use crate::tools::error::{ToolError, quoted};

const DIGESTED_BYTES: usize = 48;
/// The largest prime that has five hexadecimal digits.
const DIGEST_MODULUS: u32 = 0xf_fffd;

/// The offset of the byte `position` of `text`.
pub(super) fn at(text: &str, position: usize) -> String {
    format!("{position}-{}", digest(&text[position..]))
}

/// The byte of `text` that `offset` leads to: of the places with its digest, the nearest.
pub(super) fn position(text: &str, offset: &str) -> Result<usize, ToolError> {
    if matches!(offset, "" | "0") {
        return Ok(0);
    }
    let Some((position, expected)) = parse(offset) else {
        return Err(ToolError::invalid_argument(format!(
            "offset must be the next_offset of the last call, got {}; leave it out to start",
            quoted(offset)
        )));
    };
    let line_starts = text.match_indices('\n').map(|(at, _)| at + 1);
    let nearest = std::iter::once(position)
        .chain(line_starts)
        .filter(|at| text.get(*at..).is_some_and(|rest| digest(rest) == expected))
        .min_by_key(|at| at.abs_diff(position));
    nearest.ok_or_else(|| {
        ToolError::invalid_argument(
            "offset does not fit this path, or the page has changed; leave offset out to start \
             again",
        )
    })
}

fn parse(offset: &str) -> Option<(usize, &str)> {
    let (position, digest) = offset.split_once('-')?;
    Some((position.parse().ok()?, digest))
}

fn digest(text: &str) -> String {
    let sum = text.bytes().take(DIGESTED_BYTES).fold(0u32, |sum, byte| {
        sum.wrapping_mul(31).wrapping_add(byte.into())
    });
    format!("{:05x}", sum % DIGEST_MODULUS)
}
