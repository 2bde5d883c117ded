//! Chunks in an index of their own beside the alias, searched by the cluster's k-NN plugin.

use std::path::Path;

use http::{Method, StatusCode};
use serde_json::{Value, json};

use super::Cluster;
use super::read::Reader;
use super::write::Bulk;
use crate::config::Config;
use crate::index::IndexError;
use crate::index::query::{BackendWriter as _, Writer as _};
use crate::index::vectors::{Chunk, ChunkId, Neighbour, Vector, VectorSummary};
use crate::json::members;

/// Calls block. Whoever writes must hold the lock of the site's vectors.
pub(crate) struct ClusterVectors(Reader);

impl ClusterVectors {
    /// `None` if the site's index is not in a cluster.
    pub(crate) fn of(config: &Config, folder: &Path) -> Option<Self> {
        let cluster = Cluster::new(config.index.url.as_ref()?, &config.index, folder);
        Some(Self(cluster.reader(&format!("{}-vectors", cluster.alias))))
    }

    pub(crate) fn summary(&self) -> Result<Option<VectorSummary>, IndexError> {
        let Reader { client, index } = &self.0;
        let path = format!("{index}/_mapping?filter_path=*.mappings._meta");
        let mapping = match client.send(Method::GET, &path, None) {
            Err(failure) if failure.status == Some(StatusCode::NOT_FOUND) => return Ok(None),
            answer => answer?,
        };
        // Refuse an index that we did not make, so that it is never deleted.
        let Some(summary) = mapping[index]["mappings"]["_meta"]["vectors"].as_str() else {
            return Err(IndexError::Cluster(format!(
                "OpenSearch has an index {index} that is not this site's; choose another index.name"
            )));
        };
        VectorSummary::parse(summary).map(Some)
    }

    /// Replaces any index of vectors with an empty one.
    pub(crate) fn create(&self, summary: &VectorSummary) -> Result<(), IndexError> {
        let Reader { client, index } = &self.0;
        if self.summary()?.is_some() {
            client.send_patiently(Method::DELETE, index, None)?;
        }
        match client.send_patiently(Method::PUT, index, Some(&definition(summary)?)) {
            Ok(_) => Ok(()),
            Err(failure) if failure.status == Some(StatusCode::BAD_REQUEST) => {
                Err(IndexError::Cluster(format!(
                    "{}; search by meaning needs its k-NN plugin, so install that or remove \
                     search.embeddings",
                    IndexError::from(failure)
                )))
            }
            Err(failure) => Err(failure.into()),
        }
    }

    pub(crate) fn change(&self, gone: &[ChunkId], new: &[Chunk]) -> Result<(), IndexError> {
        let mut bulk = Bulk::new(self.0.clone());
        for id in gone {
            bulk.delete(*id)?;
        }
        for chunk in new {
            let action = json!({"index": {"_id": chunk.id.to_string()}});
            let vector = serde_json::to_string(&chunk.vector)?;
            let language = json!(chunk.language);
            let spot = json!(chunk.spot);
            // Write the numbers directly: in a `Value` each would get twice the digits.
            bulk.queue(format!(
                "{action}\n{{\"vector\":{vector},\"language\":{language},\"spot\":{spot}}}\n"
            ))?;
        }
        bulk.finish().map(drop)
    }

    pub(crate) fn restate(&self, summary: &VectorSummary) -> Result<(), IndexError> {
        let Reader { client, index } = &self.0;
        let mapping = json!({"_meta": meta(summary)?});
        client.send_patiently(Method::PUT, &format!("{index}/_mapping"), Some(&mapping))?;
        Ok(())
    }

    /// The nearest chunks in any of `languages`, or in all if that is `None`.
    pub(crate) fn nearest(
        &self,
        vector: &Vector,
        languages: Option<&[&str]>,
        most: usize,
    ) -> Result<Vec<Neighbour>, IndexError> {
        let mut knn = json!({"vector": vector, "k": most});
        if let Some(languages) = languages {
            knn["filter"] = json!({"terms": {"language": languages}});
        }
        let query = json!({"size": most, "_source": ["spot"], "query": {"knn": {"vector": knn}}});
        let answer = self.0.search(&query)?;
        let mut neighbours = Vec::new();
        for hit in members(&answer["hits"]["hits"]) {
            // The score is (1 + cosine) / 2.
            let score = hit["_score"].as_f64().unwrap_or_default() as f32;
            neighbours.push(Neighbour {
                spot: serde_json::from_value(hit["_source"]["spot"].clone())?,
                similarity: 2.0 * score - 1.0,
            });
        }
        Ok(neighbours)
    }
}

fn meta(summary: &VectorSummary) -> Result<Value, IndexError> {
    Ok(json!({"vectors": serde_json::to_string(summary)?}))
}

/// Chooses Lucene's engine: it filters while it searches, and needs no native library.
fn definition(summary: &VectorSummary) -> Result<Value, IndexError> {
    Ok(json!({
        "settings": {"index.knn": true},
        "mappings": {
            "dynamic": "strict",
            "_meta": meta(summary)?,
            "properties": {
                "vector": {
                    "type": "knn_vector",
                    "dimension": summary.dimensions(),
                    "method": {"name": "hnsw", "engine": "lucene", "space_type": "cosinesimil"},
                },
                "language": {"type": "keyword"},
                "spot": {"type": "object", "enabled": false},
            },
        },
    }))
}
