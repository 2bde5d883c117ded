//! Changing an OpenSearch index in bulk.

use std::sync::Arc;

use http::{Method, StatusCode};
use serde_json::{Value, json};

use super::client::{FOR_WRITING, is_temporary};
use super::read::Reader;
use crate::index::IndexError;
use crate::index::parts::{Part, Parts};
use crate::index::query::{Backend, BackendWriter, Document, DocumentId, TEXT_FIELDS, Writer};
use crate::json::members;

const BATCH_BYTES: usize = 4 << 20;

pub(super) struct Bulk {
    reader: Reader,
    /// Each is an action line, and any document line.
    batch: Vec<String>,
    batch_bytes: usize,
}

impl Bulk {
    pub(super) fn new(reader: Reader) -> Self {
        Self {
            reader,
            batch: Vec::new(),
            batch_bytes: 0,
        }
    }

    pub(super) fn queue(&mut self, entry: String) -> Result<(), IndexError> {
        self.batch_bytes += entry.len();
        self.batch.push(entry);
        if self.batch_bytes >= BATCH_BYTES {
            self.flush()?;
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<(), IndexError> {
        self.batch_bytes = 0;
        let batch = std::mem::take(&mut self.batch);
        self.send(batch)
    }

    /// Sends `batch`, and again those of its documents that the cluster was too busy for.
    fn send(&self, mut batch: Vec<String>) -> Result<(), IndexError> {
        let Reader { client, index } = &self.reader;
        let path = format!("{index}/_bulk?filter_path=errors,items.*.status,items.*.error.reason");
        let mut tries = 0;
        while !batch.is_empty() {
            if tries > 0 {
                FOR_WRITING.pause_after(tries);
            }
            tries += 1;
            let sent = client.send_bytes(Method::POST, &path, batch.concat().into(), FOR_WRITING);
            let is_too_large = sent
                .as_ref()
                .is_err_and(|failure| failure.status == Some(StatusCode::PAYLOAD_TOO_LARGE));
            if is_too_large && batch.len() > 1 {
                let second_half = batch.split_off(batch.len() / 2);
                self.send(batch)?;
                return self.send(second_half);
            }
            let may_retry = tries < FOR_WRITING.tries;
            batch = left_to_send(batch, &sent?, may_retry)?;
        }
        Ok(())
    }
}

/// Looks at each document's outcome: a bulk request answers 200 even when some of them failed.
fn left_to_send(
    batch: Vec<String>,
    answer: &Value,
    may_retry: bool,
) -> Result<Vec<String>, IndexError> {
    let mut left = Vec::new();
    for (entry, item) in batch.into_iter().zip(members(&answer["items"])) {
        let deletion = item.get("delete");
        let outcome = deletion.unwrap_or(&item["index"]);
        match outcome["status"].as_u64().unwrap_or_default() as u16 {
            200..300 => {}
            // An earlier try, whose answer was lost, has deleted it.
            404 if deletion.is_some() && outcome["error"].is_null() => {}
            status if may_retry && is_temporary(status) => left.push(entry),
            status => {
                let reason = outcome["error"]["reason"].as_str().unwrap_or_default();
                return Err(IndexError::Cluster(format!(
                    "OpenSearch refused a document with {status}: {reason}"
                )));
            }
        }
    }
    Ok(left)
}

fn translate(document: Document) -> Value {
    let mut source = json!({
        "order": document.order,
        "keys": document.keys,
        "spellings": document.spellings,
        "wording": document.wording,
        "numbers": document.numbers.into_iter().collect::<Value>(),
        "labels": {},
        "stored": document.stored,
    });
    for ((name, _), terms) in TEXT_FIELDS.iter().zip(document.texts) {
        source[*name] = terms.into();
    }
    let Parts { shared, each } = document.parts;
    if !each.is_empty() {
        let nested = |part: Part| {
            let keys: Vec<&String> = shared.iter().chain(&part.keys).collect();
            json!({"keys": keys, "numbers": part.numbers.into_iter().collect::<Value>()})
        };
        source["parts"] = each.into_iter().map(nested).collect();
    }
    for (name, label) in document.labels {
        match &mut source["labels"][name] {
            Value::Array(labels) => labels.push(label.into()),
            missing => *missing = json!([label]),
        }
    }
    source
}

impl Writer for Bulk {
    fn put(&mut self, id: DocumentId, document: Document) -> Result<(), IndexError> {
        let action = json!({"index": {"_id": id.to_string()}});
        self.queue(format!("{action}\n{}\n", translate(document)))
    }

    fn delete(&mut self, id: DocumentId) -> Result<(), IndexError> {
        self.queue(format!("{}\n", json!({"delete": {"_id": id.to_string()}})))
    }
}

impl BackendWriter for Bulk {
    fn finish(&mut self) -> Result<Arc<dyn Backend>, IndexError> {
        self.flush()?;
        let refresh = format!("{}/_refresh", self.reader.index);
        self.reader
            .client
            .send_patiently(Method::POST, &refresh, None)?;
        Ok(Arc::new(self.reader.clone()))
    }
}
