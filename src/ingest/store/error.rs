//! Why the store cannot be used.

use rusqlite::ErrorCode;

#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error("another sitetools is indexing this site; wait for it to finish")]
    Busy,
    #[error("the store is damaged ({0})")]
    Damaged(String),
    #[error(
        "the store has format {0}, which a newer sitetools wrote; upgrade, or choose another \
         folder with --state-dir"
    )]
    NewerFormat(u32),
    #[error(
        "the store in the state folder failed: {0}; the disk may be full, the folder read-only or \
         the file too large for it, so make room or choose another folder with --state-dir"
    )]
    Failed(String),
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        if crate::sqlite::is_damage(&error) {
            Self::Damaged(error.to_string())
        } else if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) {
            Self::Busy
        } else {
            Self::Failed(error.to_string())
        }
    }
}

impl From<serde_json::Error> for StoreError {
    fn from(error: serde_json::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

impl From<std::io::Error> for StoreError {
    fn from(error: std::io::Error) -> Self {
        Self::Failed(error.to_string())
    }
}
