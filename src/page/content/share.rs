//! Fractions, for the thresholds of rules.

use std::cmp::Ordering;

/// A part of a whole. Shares are compared by cross-multiplying, so nothing is rounded.
///
/// A share of nothing, 0 of 0, is level with any threshold: `<=` and `>=` hold, `<` and `>` do not.
#[derive(Clone, Copy, Debug)]
pub(super) struct Share {
    part: u64,
    whole: u64,
}

impl Share {
    pub(super) fn of<T: Into<u64>>(part: T, whole: T) -> Self {
        Self {
            part: part.into(),
            whole: whole.into(),
        }
    }

    pub(super) const fn percent(part: u64) -> Self {
        Self { part, whole: 100 }
    }

    pub(super) const fn one_in(whole: u64) -> Self {
        Self { part: 1, whole }
    }
}

impl PartialEq for Share {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Share {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        (self.part * other.whole).partial_cmp(&(other.part * self.whole))
    }
}

#[cfg(test)]
mod tests {
    use super::Share;

    #[test]
    fn shares_are_compared_without_rounding() {
        assert_eq!(Share::of(100u32, 300), Share::one_in(3));
        assert!(Share::of(100u32, 301) < Share::one_in(3));
        assert!(Share::of(100u32, 301) > Share::percent(33));
    }

    #[test]
    fn a_share_of_nothing_is_level_with_any_threshold() {
        assert_eq!(Share::of(0u32, 0), Share::percent(20));
        assert_eq!(Share::of(0u32, 0), Share::percent(90));
    }
}
