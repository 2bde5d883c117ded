//! Why search by meaning is not to be had.

use super::endpoint::Failure;
use crate::index::IndexError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum MeaningError {
    #[error(transparent)]
    Endpoint(#[from] Failure),
    #[error(transparent)]
    Index(#[from] IndexError),
    #[error("another sitetools is embedding this site")]
    Busy,
    #[error("the index has changed meanwhile, or is out of service")]
    Outdated,
    #[error("embedding was stopped")]
    Stopped,
    #[error("the stored vectors are damaged ({0})")]
    Damaged(String),
    #[error(
        "the stored vectors have format {0}, which a newer sitetools wrote; upgrade, or choose \
         another folder with --state-dir"
    )]
    NewerFormat(u32),
    #[error("the vectors in the state folder failed: {0}; the disk may be full, or read-only")]
    Storage(String),
    #[error(
        "the endpoint's model is not the one that made the vectors; give each process the same \
         search.embeddings, or wait until the pages are embedded again"
    )]
    OtherModel,
}

impl MeaningError {
    /// For `ready`, which anyone may ask, so it names no host or file.
    pub(super) fn in_public(&self) -> String {
        match self {
            Self::Endpoint(_) => "the embeddings endpoint fails; the log says how".into(),
            Self::Index(_) | Self::Damaged(_) | Self::NewerFormat(_) | Self::Storage(_) => {
                "the vectors cannot be stored or searched; the log says why".into()
            }
            Self::Busy | Self::Outdated | Self::Stopped | Self::OtherModel => self.to_string(),
        }
    }
}

impl From<rusqlite::Error> for MeaningError {
    fn from(error: rusqlite::Error) -> Self {
        if crate::sqlite::is_damage(&error) {
            return Self::Damaged(error.to_string());
        }
        Self::Storage(error.to_string())
    }
}

impl From<serde_json::Error> for MeaningError {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

impl From<std::io::Error> for MeaningError {
    fn from(error: std::io::Error) -> Self {
        Self::Storage(error.to_string())
    }
}
