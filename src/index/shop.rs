//! What the crawl has found of a shop. It is part of an index's summary.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shop {
    pub(crate) cart: Certainty,
    pub(crate) coupons: Certainty,
    /// Paths, commonest first. None if only a script opens the cart.
    pub(crate) carts: Vec<String>,
    pub(crate) checkout: Option<String>,
}

/// The crawl runs no scripts and fills no cart, so it cannot rule a part of a shop out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Certainty {
    Found,
    /// Its tools wait until a tab has seen it.
    #[default]
    Possible,
}

impl Certainty {
    pub(crate) fn found_if(is_found: bool) -> Self {
        if is_found {
            Self::Found
        } else {
            Self::Possible
        }
    }
}
