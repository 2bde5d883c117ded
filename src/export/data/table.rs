//! A map from keys to JSON, spread over files so that a browser fetches little besides what it
//! needs.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::export::ExportError;
use crate::export::output::write_file;

const FNV_OFFSET_BASIS: u32 = 0x811c_9dc5;
const FNV_PRIME: u32 = 0x0100_0193;

/// The key's hash picks its shard, `<number>.json`. A long value has a file of its own, and the
/// shard holds that file's name, so no value may itself be a string.
pub(super) struct Table {
    folder: PathBuf,
    shard_bytes: usize,
    entries: BTreeMap<String, String>,
    own_files: usize,
    digest: Sha256,
}

impl Table {
    pub(super) fn new(folder: PathBuf, shard_bytes: usize) -> Self {
        Self {
            folder,
            shard_bytes,
            entries: BTreeMap::new(),
            own_files: 0,
            digest: Sha256::new(),
        }
    }

    pub(super) fn insert(
        &mut self,
        key: String,
        value: &impl Serialize,
    ) -> Result<(), ExportError> {
        let mut json = serde_json::to_string(value).expect("entries have only string keys");
        let is_long = json.len() > self.shard_bytes / 2;
        if is_long {
            let name = format!("v{}.json", self.own_files);
            self.own_files += 1;
            self.write(&name, &json)?;
            json = format!("\"{name}\"");
        }
        self.entries.insert(key, json);
        Ok(())
    }

    /// Writes the shards, adds all that the table holds to `digest`, and says how many shards
    /// there are.
    pub(super) fn finish(mut self, digest: &mut Sha256) -> Result<usize, ExportError> {
        let bytes: usize = self
            .entries
            .iter()
            .map(|(key, json)| key.len() + json.len())
            .sum();
        let mut shards = vec![Vec::new(); bytes / self.shard_bytes + 1];
        for (key, json) in std::mem::take(&mut self.entries) {
            let number = hash(&key) as usize % shards.len();
            shards[number].push(format!("{}:{json}", serde_json::Value::from(key)));
        }
        for (number, members) in shards.iter().enumerate() {
            self.write(
                &format!("{number}.json"),
                &format!("{{{}}}", members.join(",")),
            )?;
        }
        digest.update(self.digest.finalize());
        Ok(shards.len())
    }

    fn write(&mut self, name: &str, json: &str) -> Result<(), ExportError> {
        self.digest.update(json);
        write_file(&self.folder.join(name), json.as_bytes())
    }
}

/// FNV-1a, which `web/src/static/data.ts` computes too.
fn hash(key: &str) -> u32 {
    key.bytes().fold(FNV_OFFSET_BASIS, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(FNV_PRIME)
    })
}
