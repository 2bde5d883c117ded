//! The back end for a cluster. Each crawl fills an index of its own, and one alias names the one
//! in service. That index carries its summary, so replicas need no files.

mod client;
mod read;
mod write;

use std::sync::Arc;

use http::{Method, StatusCode};
use serde_json::{Value, json};

use super::IndexError;
use super::query::{Backend, Columns, TEXT_FIELDS, Writer};
use super::store::{Generation, GenerationStorage};
use crate::config::IndexConfig;
use client::Client;

pub(super) struct Cluster {
    client: Arc<Client>,
    alias: String,
}

impl Cluster {
    /// `site` names the alias, unless the configuration does.
    pub(super) fn new(url: &url::Url, config: &IndexConfig, site: &str) -> Self {
        let alias = config
            .name
            .clone()
            .unwrap_or_else(|| format!("sitetools-{}", site.to_lowercase()));
        Self {
            client: Arc::new(Client::new(url, config)),
            alias,
        }
    }

    /// The answer's keys are the names of indices. A missing alias gives none.
    fn indices(&self, path: &str) -> Result<serde_json::Map<String, Value>, IndexError> {
        match self.client.send(Method::GET, path, None) {
            Err(failure) if failure.status == Some(StatusCode::NOT_FOUND) => {
                Ok(serde_json::Map::new())
            }
            answer => Ok(answer?.as_object().cloned().unwrap_or_default()),
        }
    }

    fn in_service(&self) -> Result<Option<String>, IndexError> {
        Ok(self
            .indices(&format!("{}/_alias", self.alias))?
            .into_iter()
            .map(|(name, _)| name)
            .max())
    }

    /// Generations are named by the time at which they began, so their names are in order.
    fn remove_before(&self, generation: &str, spared: Option<&str>) -> Result<(), IndexError> {
        let is_generation = |name: &str| {
            let time = name
                .strip_prefix(&self.alias)
                .and_then(|rest| rest.strip_prefix('-'));
            time.is_some_and(|time| {
                time.len() == 20 && time.bytes().all(|digit| digit.is_ascii_digit())
            })
        };
        for (name, _) in self.indices(&format!("{}-*/_alias", self.alias))? {
            if is_generation(&name) && *name < *generation && Some(name.as_str()) != spared {
                self.client.send(Method::DELETE, &name, None)?;
            }
        }
        Ok(())
    }
}

impl GenerationStorage for Cluster {
    fn summary(&self, known: Option<&str>) -> Result<Option<Vec<u8>>, IndexError> {
        let Some(generation) = self
            .in_service()?
            .filter(|generation| Some(generation.as_str()) != known)
        else {
            return Ok(None);
        };
        let mapping = self.client.send(
            Method::GET,
            &format!("{generation}/_mapping?filter_path=*.mappings._meta"),
            None,
        )?;
        Ok(mapping[&generation]["mappings"]["_meta"]["summary"]
            .as_str()
            .map(Vec::from))
    }

    fn open(&self, generation: &str) -> Result<Box<dyn Backend>, IndexError> {
        Ok(Box::new(read::Reader {
            client: self.client.clone(),
            index: generation.into(),
        }))
    }

    fn create(&self, _: Option<&str>, columns: &Columns) -> Result<Generation, IndexError> {
        let name = format!(
            "{}-{:020}",
            self.alias,
            jiff::Timestamp::now().as_microsecond()
        );
        self.client
            .send_patiently(Method::PUT, &name, Some(&definition(columns)))?;
        let reader = read::Reader {
            client: self.client.clone(),
            index: name.clone(),
        };
        let writer: Box<dyn Writer> = Box::new(write::Bulk::new(reader));
        Ok(Generation { name, writer })
    }

    fn put_in_service(&self, generation: &str, summary: &str) -> Result<(), IndexError> {
        self.client.send_patiently(
            Method::PUT,
            &format!("{generation}/_mapping"),
            Some(&json!({"_meta": {"summary": summary}})),
        )?;
        let previous = self.in_service()?;
        let leave = previous
            .iter()
            .map(|index| json!({"remove": {"index": index, "alias": self.alias}}));
        let actions: Vec<Value> = leave
            .chain([json!({"add": {"index": generation, "alias": self.alias}})])
            .collect();
        self.client
            .send_patiently(Method::POST, "_aliases", Some(&json!({"actions": actions})))?;
        // The previous one stays, for the replicas that have yet to notice the switch.
        if let Err(error) = self.remove_before(generation, previous.as_deref()) {
            tracing::warn!(%error, "old indices could not be deleted");
        }
        Ok(())
    }

    fn discard(&self, generation: &str) {
        // A switch whose answer was lost may have taken effect.
        if self
            .in_service()
            .is_ok_and(|current| current.as_deref() != Some(generation))
        {
            let _ = self.client.send(Method::DELETE, generation, None);
        }
    }
}

/// Terms arrive analysed, so the cluster only splits them at spaces.
fn definition(columns: &Columns) -> Value {
    let named = |names: &std::collections::BTreeSet<String>, kind: &str| -> Value {
        json!({"properties": names.iter().map(|name| (name.as_str(), json!({"type": kind}))).collect::<Value>()})
    };
    let mut properties = json!({
        "order": {"type": "keyword", "index": false},
        "keys": {"type": "keyword", "doc_values": false},
        "spellings": {"type": "text", "analyzer": "whitespace", "index_options": "docs", "norms": false},
        "numbers": named(&columns.numbers, "double"),
        "labels": named(&columns.labels, "keyword"),
        "stored": {"type": "object", "enabled": false},
    });
    for (name, _) in TEXT_FIELDS {
        properties[name] =
            json!({"type": "text", "analyzer": "whitespace", "index_options": "freqs"});
    }
    json!({
        "settings": {"refresh_interval": "-1"},
        "mappings": {"dynamic": "strict", "_source": {"includes": ["stored"]}, "properties": properties},
    })
}
