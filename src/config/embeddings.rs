//! `search.embeddings`: the endpoint that search by meaning asks.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use url::Url;

use super::{Interval, values};

/// Every key has a default, since variables of the environment arrive one at a time.
/// [`Self::check`] then asks for those that are needed.
#[derive(Clone, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "a table such as { url = \"http://localhost:11434/v1\", model = \"all-minilm\" }"
)]
pub(crate) struct EmbeddingsConfig {
    /// Unset, search goes by words alone.
    #[serde(deserialize_with = "address")]
    pub(crate) url: Option<Url>,
    pub(crate) model: String,
    #[serde(deserialize_with = "values::bearer_token")]
    pub(crate) key: Option<String>,
    /// Some models were trained with a word before each text that says which kind it is.
    pub(crate) query_prefix: String,
    pub(crate) document_prefix: String,
    /// How long a request for sections may take.
    #[serde(deserialize_with = "time_limit")]
    pub(crate) timeout: Interval,
    /// How long a search waits for its query's vector.
    #[serde(deserialize_with = "time_limit")]
    pub(crate) query_timeout: Interval,
}

impl Default for EmbeddingsConfig {
    fn default() -> Self {
        Self {
            url: None,
            model: String::new(),
            key: None,
            query_prefix: String::new(),
            document_prefix: String::new(),
            timeout: Interval::from_secs(60),
            query_timeout: Interval::from_secs(1),
        }
    }
}

/// Leaves out the key, and the address, whose query may hold one.
impl std::fmt::Debug for EmbeddingsConfig {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("EmbeddingsConfig")
            .field("model", &self.model)
            .finish_non_exhaustive()
    }
}

impl EmbeddingsConfig {
    /// Accepts a key alone: an environment may hold one for sites that do not use it.
    pub(super) fn check(&self) -> Result<(), String> {
        let has_model = !self.model.trim().is_empty();
        if self.url.is_some() && !has_model {
            return Err(
                "search.embeddings needs a model; add one, as model = \"all-minilm\"".into(),
            );
        }
        if self.url.is_none() && has_model {
            return Err(
                "search.embeddings needs a url; add one, as url = \"http://localhost:11434/v1\""
                    .into(),
            );
        }
        Ok(())
    }
}

fn address<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Url>, D::Error> {
    let url = values::web_address(deserializer)?;
    let has_credentials = |url: &Url| !url.username().is_empty() || url.password().is_some();
    if url.as_ref().is_some_and(has_credentials) {
        return Err(D::Error::custom(
            "leave the user name and password out of this address, and put the key in \
             SITETOOLS_SEARCH__EMBEDDINGS__KEY",
        ));
    }
    Ok(url)
}

fn time_limit<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Interval, D::Error> {
    let limit = Interval::deserialize(deserializer)?;
    if limit.0.is_zero() {
        return Err(D::Error::custom(
            "this limit cannot be switched off; write it as \"500ms\" or \"30s\"",
        ));
    }
    Ok(limit)
}
