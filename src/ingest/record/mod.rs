//! What is kept of one address: what the site answered, and what was read from that. No I/O.

mod link;
mod outline;
mod packed;
mod read;
mod served;
mod skip;
mod stamp;

use serde::{Deserialize, Serialize};

use crate::index::Validators;
pub(super) use link::{Link, Links};
pub(super) use outline::{ItemOutline, Outline, ShopOutline};
pub(super) use packed::Packed;
pub(super) use read::{Content, Reader, Reading};
pub(super) use served::{RenderedPage, Served};
pub(super) use skip::Skip;
pub(super) use stamp::Stamp;

/// The small part, which is held in memory for every address.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) answer: Answer,
    /// When the site was last asked, in milliseconds of Unix time.
    pub(super) checked_at: i64,
    /// The [`Stamp`] that the answer is known to go with.
    pub(super) stamp: Option<u64>,
    pub(super) validators: Validators,
    /// A digest of what was served, if that is kept.
    pub(super) served: Option<u64>,
    /// The row that holds its [`Content`].
    pub(super) content: Option<i64>,
    /// It was pushed, and no crawl has come by it since.
    pub(super) is_pushed: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Answer {
    Page(Box<Outline>),
    Redirect(Link),
    /// With a warning for the owner, if the reason does not say it all.
    Skipped(Skip, Option<String>),
}

impl Record {
    pub(super) fn new(answer: Answer, checked_at: i64) -> Self {
        Self {
            answer,
            checked_at,
            stamp: None,
            validators: Validators::default(),
            served: None,
            content: None,
            is_pushed: false,
        }
    }

    /// Makes the next crawl fetch it in full.
    pub(super) fn doubt(&mut self) {
        self.stamp = None;
        self.validators = Validators::default();
    }

    pub(super) fn outline(&self) -> Option<&Outline> {
        match &self.answer {
            Answer::Page(outline) => Some(outline),
            Answer::Redirect(_) | Answer::Skipped(..) => None,
        }
    }

    /// The page, unless it has nothing for the index by its own account.
    pub(super) fn open_page(&self) -> Option<&Outline> {
        self.outline().filter(|outline| outline.objection.is_none())
    }
}
