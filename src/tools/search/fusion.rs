//! One score for a page, from its words and from its meaning. Pure.
//!
//! Each of the two counts as a share of the best page's. That keeps how far ahead a page is, which
//! a fusion of ranks would lose.

/// The share of a page's score that its meaning decides.
const MEANING_SHARE: f64 = 0.5;
/// A query that comes no closer to any page has nothing to do with the site, as far as the model
/// can tell.
const LEAST_CLOSENESS: f64 = 0.2;
/// A page that only its meaning speaks for is left out under this share of the best closeness.
const LEAST_SHARE_OF_CLOSEST: f64 = 0.5;

/// What speaks for one page.
#[derive(Clone, Copy)]
pub(super) struct Evidence {
    pub(super) word_score: f64,
    /// As in [`crate::meaning::NearPage`].
    pub(super) closeness: f64,
}

/// Whether a page may be given for its meaning alone. `closest` is the best of any page.
pub(super) fn is_meant(closeness: f64, closest: f64) -> bool {
    closest >= LEAST_CLOSENESS && closeness >= LEAST_SHARE_OF_CLOSEST * closest
}

/// The score of each page. Some page must be [meant](is_meant).
///
/// Words count only by the `known_share` of them that the site has: the best page for one stray
/// word of a question is no good answer to it.
pub(super) fn fuse(pages: &[Evidence], known_share: f64) -> Vec<f64> {
    let best = |of: fn(&Evidence) -> f64| pages.iter().map(of).fold(f64::EPSILON, f64::max);
    let best_score = best(|page| page.word_score);
    let closest = best(|page| page.closeness);
    let fused = |page: &Evidence| {
        let by_words = known_share * page.word_score / best_score;
        let by_meaning = page.closeness / closest;
        (1.0 - MEANING_SHARE) * by_words + MEANING_SHARE * by_meaning
    };
    pages.iter().map(fused).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fused<const N: usize>(pages: [(f64, f64); N], known_share: f64) -> Vec<f64> {
        let to_evidence = |(word_score, closeness)| Evidence {
            word_score,
            closeness,
        };
        fuse(&pages.map(to_evidence), known_share)
    }

    #[test]
    fn words_count_for_less_if_the_site_lacks_most_of_them() {
        let pages = [(3.0, 0.1), (0.0, 0.4)];
        assert!(fused(pages, 1.0)[0] > fused(pages, 1.0)[1]);
        assert!(fused(pages, 0.3)[0] < fused(pages, 0.3)[1]);
    }

    #[test]
    fn a_page_that_is_good_by_both_beats_the_best_by_either() {
        let scores = fused([(10.0, 0.05), (8.0, 0.4), (0.0, 0.5)], 1.0);
        assert!(scores[1] > scores[0] && scores[1] > scores[2]);
    }

    #[test]
    fn meaning_alone_orders_pages_that_have_none_of_the_words() {
        let scores = fused([(0.0, 0.3), (0.0, 0.5)], 0.0);
        assert!(scores[1] > scores[0]);
    }

    #[test]
    fn a_page_must_be_close_in_itself_and_beside_the_closest() {
        assert!(is_meant(0.3, 0.3));
        assert!(!is_meant(0.1, 0.1));
        assert!(!is_meant(0.25, 0.9));
    }
}
