//! The back end for a cluster. One alias names the index in service. Changes go into that index,
//! and a new start fills another. It carries its summary, so replicas need no files.

mod client;
mod read;
mod search;
mod vectors;
mod write;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use http::{Method, StatusCode};
use serde_json::{Value, json};

use super::IndexError;
use super::generations::{Generation, GenerationStorage};
use super::query::{Backend, Columns, Effort, TEXT_FIELDS};
use super::search::{LENGTH_EFFECT, SATURATION};
use super::wording::BESIDE;
use crate::config::IndexConfig;
use client::Client;
pub(crate) use vectors::ClusterVectors;

/// A generation's name ends in the time at which it began, padded so that the names sort by age.
const TIME_DIGITS: usize = 20;
/// The tokenizer would cut one at 255 characters, which would shift all that follow.
const LONGEST_POSITION: usize = 100_000;

pub(super) struct Cluster {
    client: Arc<Client>,
    alias: String,
}

impl Cluster {
    /// The site's `folder` names the alias, unless the configuration does.
    pub(super) fn new(url: &url::Url, config: &IndexConfig, folder: &Path) -> Self {
        let site = folder.file_name().unwrap_or_default().to_string_lossy();
        let alias = config
            .name
            .clone()
            .unwrap_or_else(|| format!("sitetools-{}", site.to_lowercase()));
        Self {
            client: Arc::new(Client::new(url, config)),
            alias,
        }
    }

    /// The names of the indices that an alias or a pattern stands for. A missing alias gives none.
    fn indices(&self, pattern: &str) -> Result<Vec<String>, IndexError> {
        match self
            .client
            .send(Method::GET, &format!("{pattern}/_alias"), None)
        {
            Ok(Value::Object(by_name)) => Ok(by_name.keys().cloned().collect()),
            Ok(_) => Ok(Vec::new()),
            Err(failure) if failure.status == Some(StatusCode::NOT_FOUND) => Ok(Vec::new()),
            Err(failure) => Err(failure.into()),
        }
    }

    fn in_service(&self) -> Result<Option<String>, IndexError> {
        Ok(self.indices(&self.alias)?.into_iter().max())
    }

    /// Whether `create` could have given this name. Another site's alias may begin with ours.
    fn is_generation(&self, index: &str) -> bool {
        let time = index
            .strip_prefix(&self.alias)
            .and_then(|rest| rest.strip_prefix('-'));
        time.is_some_and(|time| {
            time.len() == TIME_DIGITS && time.bytes().all(|digit| digit.is_ascii_digit())
        })
    }

    fn remove_before(&self, generation: &str, spared: Option<&str>) -> Result<(), IndexError> {
        for name in self.indices(&format!("{}-*", self.alias))? {
            let is_older = self.is_generation(&name) && name.as_str() < generation;
            if is_older && Some(name.as_str()) != spared {
                self.client.send(Method::DELETE, &name, None)?;
            }
        }
        Ok(())
    }

    fn reader(&self, generation: &str) -> read::Reader {
        read::Reader {
            client: self.client.clone(),
            index: generation.into(),
        }
    }
}

impl GenerationStorage for Cluster {
    fn summary(&self) -> Result<Option<Vec<u8>>, IndexError> {
        let Some(generation) = self.in_service()? else {
            return Ok(None);
        };
        let path = format!("{generation}/_mapping?filter_path=*.mappings._meta");
        let mapping = self.client.send(Method::GET, &path, None)?;
        let summary = &mapping[&generation]["mappings"]["_meta"]["summary"];
        Ok(summary.as_str().map(Vec::from))
    }

    fn open(&self, generation: &str) -> Result<Arc<dyn Backend>, IndexError> {
        Ok(Arc::new(self.reader(generation)))
    }

    /// The cluster keeps checksums and copies of its own.
    fn verify(&self, _: &str) -> Result<(), IndexError> {
        Ok(())
    }

    fn amend(&self, in_service: &str, _: Effort) -> Result<Generation, IndexError> {
        Ok(Generation {
            name: in_service.into(),
            writer: Box::new(write::Bulk::new(self.reader(in_service))),
        })
    }

    fn create(&self, _: Option<&str>, columns: &Columns) -> Result<Generation, IndexError> {
        let time = jiff::Timestamp::now().as_microsecond();
        let name = format!("{}-{time:0TIME_DIGITS$}", self.alias);
        self.client
            .send_patiently(Method::PUT, &name, Some(&definition(columns)))?;
        let writer = Box::new(write::Bulk::new(self.reader(&name)));
        Ok(Generation { name, writer })
    }

    fn put_in_service(&self, generation: &str, summary: &str) -> Result<(), IndexError> {
        self.client.send_patiently(
            Method::PUT,
            &format!("{generation}/_mapping"),
            Some(&json!({"_meta": {"summary": summary}})),
        )?;
        let previous = self.in_service()?;
        if previous.as_deref() == Some(generation) {
            return Ok(());
        }
        let mut actions = Vec::new();
        if let Some(previous) = &previous {
            actions.push(json!({"remove": {"index": previous, "alias": self.alias}}));
        }
        actions.push(json!({"add": {"index": generation, "alias": self.alias}}));
        self.client
            .send_patiently(Method::POST, "_aliases", Some(&json!({"actions": actions})))?;
        // Spare the previous generation, for the replicas that have yet to notice the switch.
        if let Err(error) = self.remove_before(generation, previous.as_deref()) {
            tracing::warn!(%error, "old indices could not be deleted");
        }
        Ok(())
    }

    fn discard(&self, generation: &str) {
        // Delete only what is known to be out of service: a switch whose answer was lost may have
        // taken effect.
        if let Ok(current) = self.in_service()
            && current.as_deref() != Some(generation)
        {
            let _ = self.client.send(Method::DELETE, generation, None);
        }
    }
}

/// Terms arrive analysed, so the cluster only splits them.
fn definition(columns: &Columns) -> Value {
    let mut properties = json!({
        "order": {"type": "keyword", "index": false},
        "keys": {"type": "keyword", "doc_values": false},
        "spellings": {
            "type": "text",
            "analyzer": "whitespace",
            "index_options": "docs",
            "norms": false,
        },
        "wording": {"type": "text", "analyzer": "wording", "similarity": "wording"},
        "numbers": object_mapping(&columns.numbers, "double"),
        "labels": object_mapping(&columns.labels, "keyword"),
        "parts": {
            "type": "nested",
            "properties": {
                "keys": {"type": "keyword", "doc_values": false},
                "numbers": object_mapping(&columns.numbers, "double"),
            },
        },
        "stored": {"type": "object", "enabled": false},
    });
    for (name, _) in TEXT_FIELDS {
        properties[name] =
            json!({"type": "text", "analyzer": "whitespace", "index_options": "freqs"});
    }
    json!({
        "settings": settings(),
        "mappings": {
            "dynamic": "strict",
            "_source": {"includes": ["stored", "wording"]},
            "properties": properties,
        },
    })
}

fn settings() -> Value {
    json!({
        // Refresh only when asked, so that the changes of one step show together.
        "refresh_interval": "-1",
        "analysis": {
            "analyzer": {"wording": {"tokenizer": "positions", "filter": ["terms"]}},
            "tokenizer": {
                "positions": {"type": "whitespace", "max_token_length": LONGEST_POSITION},
            },
            "filter": {"terms": {
                "type": "pattern_capture",
                "preserve_original": false,
                "patterns": [format!("([^{BESIDE}]+)")],
            }},
        },
        "similarity": {"wording": {
            "type": "BM25",
            "k1": SATURATION,
            "b": LENGTH_EFFECT,
            "discount_overlaps": false,
        }},
    })
}

/// An object whose properties are all of one type.
fn object_mapping(names: &BTreeSet<String>, kind: &str) -> Value {
    let properties: Value = names
        .iter()
        .map(|name| (name.as_str(), json!({"type": kind})))
        .collect();
    json!({"properties": properties})
}
