//! The index as files that a browser queries. `web/src/static/data.ts` has the types of what is
//! written here.

mod documents;
mod inverted_index;
mod parts;
mod table;
mod vocabulary;
mod wordings;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::ExportError;
use super::output::write_file;
use crate::address::{self, SitePath};
use crate::config::built_in_tools::Needs;
use crate::config::{Collection, Config};
use crate::index::analysis::{Analyzer, small_words, vague_words};
use crate::index::entry::{ItemRow, PageRecord};
use crate::index::{Document, Index, IndexError, TEXT_FIELDS, keys};
use crate::page::plain_text;
use crate::tools::{Tool, prepared};
pub(crate) use documents::Documents;
use inverted_index::InvertedIndex;
use parts::PartsIndex;
use table::Table;
use vocabulary::Vocabulary;
use wordings::Wordings;

/// The browser compares this with its own.
const FORMAT: u32 = 2;
/// No collection can have this name.
const PAGES: &str = "@pages";
const ROWS_PER_ENTRY: usize = 32;
const SHARD_BYTES: usize = 24 << 10;
/// A page view fetches one of these.
const ADDRESS_SHARD_BYTES: usize = 8 << 10;

/// Takes the pages one by one, in the order of their paths, and then the items.
pub(super) struct Data<'a> {
    index: &'a Index,
    config: &'a Config,
    /// `_sitetools/` in the output.
    our_folder: &'a Path,
    entries: Table,
    vocabulary: Vocabulary,
    pages: InvertedIndex,
    wordings: Wordings,
    page_numbers: HashMap<SitePath, usize>,
    collections: Vec<Listed<'a>>,
}

struct Listed<'a> {
    collection: &'a Collection,
    rows: Vec<ItemRow>,
    inverted: InvertedIndex,
    /// Only if some item has variants.
    parts: Option<PartsIndex>,
}

impl<'a> Data<'a> {
    pub(super) fn new(index: &'a Index, config: &'a Config, our_folder: &'a Path) -> Self {
        Self {
            index,
            config,
            our_folder,
            entries: Table::new(our_folder.join("data/entries"), SHARD_BYTES),
            vocabulary: Vocabulary::new(&index.catalog().languages),
            pages: InvertedIndex::default(),
            wordings: Wordings::default(),
            page_numbers: HashMap::new(),
            collections: Vec::new(),
        }
    }

    /// Gives the page that the document was made from.
    pub(super) fn add_page(&mut self, mut document: Document) -> Result<PageRecord, ExportError> {
        let record: PageRecord =
            serde_json::from_str(&document.stored).map_err(IndexError::from)?;
        let page = &record.page;
        let number = self.pages.count;
        document
            .keys
            .retain(|key| *key != keys::page_at(&record.path));
        self.pages.add(&document);
        self.wordings.add(&document.wording);
        self.page_numbers.insert(record.path.clone(), number);
        self.entries
            .insert(format!("text/{number}"), &prepared::searchable(&record))?;
        self.entries.insert(
            format!("page/{number}"),
            &prepared::readable(&record, self.config),
        )?;

        self.vocabulary.add_text(&page.title);
        self.vocabulary.add_text(&plain_text(&page.markdown));
        self.vocabulary.add_spellings(&document.spellings);
        Ok(record)
    }

    pub(super) fn add_items(&mut self, documents: &mut Documents) -> Result<(), ExportError> {
        for collection in &self.config.collections {
            let facts = self.index.catalog().collections.get(&collection.name);
            let has_variants = facts.is_some_and(|facts| facts.has_variants);
            let mut listed = Listed {
                collection,
                rows: Vec::new(),
                inverted: InvertedIndex::default(),
                parts: has_variants.then(PartsIndex::default),
            };
            for document in documents.take_with(&keys::collection(&collection.name)) {
                let row: ItemRow =
                    serde_json::from_str(&document.stored).map_err(IndexError::from)?;
                let item = &row.item;
                self.vocabulary.add_text(&format!(
                    "{}\n{}\n{}\n{}",
                    item.title,
                    item.description,
                    json!(item.values),
                    json!(item.assortment.options)
                ));
                listed.inverted.add(&document);
                if let Some(parts) = &mut listed.parts {
                    parts.add(document.parts);
                }
                listed.rows.push(row);
            }
            if !listed.rows.is_empty() {
                self.collections.push(listed);
            }
        }
        Ok(())
    }

    /// `files` are the addresses of all HTML files, of which some only lead to a page. Gives what
    /// `tools.json` has to say about the data.
    pub(super) fn finish(
        mut self,
        files: &[SitePath],
        tools: &[Tool],
    ) -> Result<Value, ExportError> {
        let mut indexes = vec![(PAGES, &self.pages)];
        for Listed {
            collection,
            rows,
            inverted,
            parts,
        } in &self.collections
        {
            indexes.push((&collection.name, inverted));
            if let Some(parts) = parts {
                parts.write(collection, rows, &mut self.entries)?;
            }
            for (number, chunk) in rows.chunks(ROWS_PER_ENTRY).enumerate() {
                let rows = chunk
                    .iter()
                    .map(|row| row.item.to_json(collection, row.path.as_str(), false));
                self.entries.insert(
                    format!("{}/rows/{number}", collection.name),
                    &rows.collect::<Vec<_>>(),
                )?;
            }
        }
        let all: Vec<&InvertedIndex> = indexes.iter().map(|(_, inverted)| *inverted).collect();
        for (name, inverted) in &indexes {
            inverted.write(name, &all, &mut self.entries)?;
        }

        let config = self.config;
        let catalog = self.index.catalog();
        let mut rules = Vec::new();
        let mut compounds_are_joined = false;
        for code in &catalog.languages {
            let mut analyzer = Analyzer::new(Some(code));
            compounds_are_joined |= analyzer.joins_compounds();
            rules.push(json!({
                "smallWords": small_words(code),
                "vagueWords": vague_words(code),
                "joinsCompounds": analyzer.joins_compounds(),
                "synonyms": self.index.synonyms().analysed(&mut analyzer),
            }));
        }
        self.wordings
            .write(compounds_are_joined, &mut self.entries)?;
        self.vocabulary.write(&mut self.entries)?;
        let mut texts = Vec::new();
        let mut items = 0;
        for (position, (_, weight)) in TEXT_FIELDS.iter().enumerate() {
            let lengths = all.iter().map(|inverted| inverted.total_lengths[position]);
            texts.push(json!({"weight": weight, "length": lengths.sum::<u64>()}));
            items = items.max(
                all.iter()
                    .map(|inverted| inverted.with_text[position])
                    .sum(),
            );
        }
        let documents_by_index: Value = indexes
            .iter()
            .map(|(name, inverted)| (*name, inverted.count))
            .collect();
        let site = json!({
            "tools": prepared::rules(tools, config, catalog),
            "search": config.search_name(),
            "languages": catalog.languages,
            "languageRules": rules,
            "wordingLength": self.wordings.total_length,
            "items": items,
            "texts": texts,
            "documents": documents_by_index,
            "rowsPerEntry": ROWS_PER_ENTRY,
        })
        .to_string();
        let staged = self.our_folder.join("data");
        write_file(&staged.join("site.json"), site.as_bytes())?;

        // The folder is named for its content, so caches may keep it and never mix two builds.
        let mut digest = Sha256::new_with_prefix(&site);
        let addresses = self.addresses(files)?.finish(&mut digest)?;
        let shards = json!({"addresses": addresses, "entries": self.entries.finish(&mut digest)?});
        let folder = format!("data-{}", super::hex(&digest.finalize()[..6]));
        std::fs::rename(&staged, self.our_folder.join(&folder))
            .map_err(ExportError::writing(&staged))?;

        let mut when = Map::new();
        let mut subjects = Map::new();
        for tool in tools {
            if !tool.when.is_empty() {
                when.insert(tool.name.clone(), json!(tool.when.expressions()));
            }
            if let Needs::PageOfItem(position) = tool.needs {
                subjects.insert(tool.name.clone(), json!(config.collections[position].name));
            }
        }
        Ok(json!({
            "format": FORMAT,
            "folder": folder,
            "shards": shards,
            "when": when,
            "subjects": subjects,
        }))
    }

    /// Files addresses under their stem, so that one request finds all spellings of a page. The
    /// most usual comes first, since the tab takes the first where none is exact.
    fn addresses(&self, files: &[SitePath]) -> Result<Table, ExportError> {
        let mut by_stem: BTreeMap<&str, BTreeMap<_, Value>> = BTreeMap::new();
        let aliases = files
            .iter()
            .filter(|path| !self.page_numbers.contains_key(*path));
        let allowed = aliases.filter(|path| !self.config.site.exclude.covers(path.as_str()));
        for address in self.page_numbers.keys().chain(allowed) {
            let Some(location) = self.index.locate(address)? else {
                continue;
            };
            let entry = json!({
                "address": address,
                "path": location.path,
                "title": prepared::shown_title(&location.title),
                "subjects": location.subjects,
                "number": self.page_numbers.get(&location.path),
            });
            by_stem
                .entry(address::stem(address))
                .or_default()
                .insert((address::spelling_rank(address), address), entry);
        }
        let mut table = Table::new(self.our_folder.join("data/addresses"), ADDRESS_SHARD_BYTES);
        for (stem, entries) in by_stem {
            table.insert(stem.into(), &entries.into_values().collect::<Value>())?;
        }
        Ok(table)
    }
}
