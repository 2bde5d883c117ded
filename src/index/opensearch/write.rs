//! Filling an OpenSearch index in bulk.

use http::{Method, StatusCode};
use serde_json::{Value, json};

use super::client::{FOR_WRITING, is_passing};
use super::read::Reader;
use crate::index::IndexError;
use crate::index::query::{Backend, Document, Query, TEXT_FIELDS, Writer};

const BATCH_BYTES: usize = 4 << 20;

pub(super) struct Bulk {
    reader: Reader,
    /// Each is an action line and a document line.
    batch: Vec<String>,
    batch_bytes: usize,
    added: usize,
}

impl Bulk {
    pub(super) fn new(reader: Reader) -> Self {
        Self {
            reader,
            batch: Vec::new(),
            batch_bytes: 0,
            added: 0,
        }
    }

    fn flush(&mut self) -> Result<(), IndexError> {
        self.batch_bytes = 0;
        let batch = std::mem::take(&mut self.batch);
        self.send(batch)
    }

    /// A bulk request answers 200 even when some of its documents failed, so each is looked at.
    fn send(&self, mut batch: Vec<String>) -> Result<(), IndexError> {
        let path = format!(
            "{}/_bulk?filter_path=errors,items.*.status,items.*.error.reason",
            self.reader.index
        );
        for tries in 1.. {
            if batch.is_empty() {
                break;
            }
            let answer = match self.reader.client.send_bytes(
                Method::POST,
                &path,
                batch.concat().into(),
                FOR_WRITING,
            ) {
                Err(failure)
                    if failure.status == Some(StatusCode::PAYLOAD_TOO_LARGE) && batch.len() > 1 =>
                {
                    let second_half = batch.split_off(batch.len() / 2);
                    return self.send(batch).and_then(|()| self.send(second_half));
                }
                answer => answer?,
            };
            let mut refused = Vec::new();
            for (entry, outcome) in batch
                .into_iter()
                .zip(answer["items"].as_array().into_iter().flatten())
            {
                match outcome["index"]["status"].as_u64().unwrap_or_default() as u16 {
                    200..300 => {}
                    status if is_passing(status) && tries < FOR_WRITING.tries => {
                        refused.push(entry)
                    }
                    status => {
                        let reason = outcome["index"]["error"]["reason"]
                            .as_str()
                            .unwrap_or_default();
                        return Err(IndexError::Cluster(format!(
                            "OpenSearch refused a document with {status}: {reason}"
                        )));
                    }
                }
            }
            if !refused.is_empty() {
                FOR_WRITING.pause_after(tries);
            }
            batch = refused;
        }
        Ok(())
    }
}

impl Writer for Bulk {
    fn add(&mut self, document: Document) -> Result<(), IndexError> {
        let mut source = json!({
            "order": document.order,
            "keys": document.keys,
            "spellings": document.spellings,
            "numbers": document.numbers.into_iter().collect::<Value>(),
            "labels": {},
            "stored": document.stored,
        });
        for ((name, _), terms) in TEXT_FIELDS.iter().zip(document.texts) {
            source[*name] = terms.into();
        }
        for (name, label) in document.labels {
            match &mut source["labels"][name] {
                Value::Array(labels) => labels.push(label.into()),
                none => *none = json!([label]),
            }
        }
        // With an id, a request that is repeated after a lost answer adds nothing twice.
        let entry = format!("{{\"index\":{{\"_id\":\"{}\"}}}}\n{source}\n", self.added);
        (self.added, self.batch_bytes) = (self.added + 1, self.batch_bytes + entry.len());
        self.batch.push(entry);
        if self.batch_bytes < BATCH_BYTES {
            Ok(())
        } else {
            self.flush()
        }
    }

    fn finish(&mut self) -> Result<Box<dyn Backend>, IndexError> {
        self.flush()?;
        self.reader.client.send_patiently(
            Method::POST,
            &format!("{}/_refresh", self.reader.index),
            None,
        )?;
        match self.reader.count(&Query::default())? {
            stored if stored == self.added => Ok(Box::new(self.reader.clone())),
            stored => Err(IndexError::Cluster(format!(
                "OpenSearch holds {stored} of the {} documents that were sent",
                self.added
            ))),
        }
    }
}
