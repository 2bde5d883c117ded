//! What Cloudflare Pages reads of a `_headers` file. It skips the rest and deploys the site anyway,
//! so a policy that grew too long would be gone without an error.

pub(super) const LONGEST_LINE: usize = 2_000;
pub(super) const MOST_RULES: usize = 100;

/// Cloudflare's parser is JavaScript, which counts UTF-16 units.
pub(super) fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// Whether we may write this line. Its indentation counts, as Cloudflare's manual says.
pub(super) fn fits(line: &str) -> bool {
    length(line) <= LONGEST_LINE
}

/// Whether the line is surely lost. Its indentation does not count here: the parser trims a line
/// first, so it reads some that the manual rules out.
pub(super) fn ignores(line: &str) -> bool {
    let line = line.trim();
    !line.starts_with('#') && !fits(line)
}

/// Whether the build may be for Cloudflare. Netlify reads the same file without limits, and sets
/// this variable in its builds.
pub(in crate::export) fn may_be_the_host() -> bool {
    !std::env::var("NETLIFY").is_ok_and(|value| value == "true")
}
