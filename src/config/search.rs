//! The `[search]` table.

use serde::Deserialize;

use super::EmbeddingsConfig;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SearchConfig {
    /// The words and phrases of each group find one another.
    #[serde(deserialize_with = "super::synonyms::groups")]
    pub(crate) synonyms: Vec<Vec<String>>,
    pub(crate) embeddings: EmbeddingsConfig,
}
