//! Answering queries from an OpenSearch index.

use std::ops::Range;
use std::sync::Arc;

use http::Method;
use serde_json::{Value, json};

use super::client::Client;
use super::search;
use crate::index::IndexError;
use crate::index::query::{Backend, Condition, Order, Query, Rows, TEXT_FIELDS, Word};
use crate::index::search::{Form, Found, Search};
use crate::json::members;

/// `from` plus `size` may not pass `index.max_result_window`, which is this by default.
const RESULT_WINDOW: usize = 10_000;
const GROUPS_PER_REQUEST: usize = 5_000;
const MOST_SPELLINGS: usize = 20;
/// Stands before the names of the fields of a document's parts.
const IN_PART: &str = "parts.";

#[derive(Clone)]
pub(super) struct Reader {
    pub(super) client: Arc<Client>,
    /// The generation's own name, not the alias, so that no query sees the documents of an index
    /// with fewer exclusions.
    pub(super) index: String,
}

impl Reader {
    /// Fails if any shard does: an answer from only some would be a wrong one.
    pub(super) fn search(&self, body: &Value) -> Result<Value, IndexError> {
        let path = format!("{}/_search?allow_partial_search_results=false", self.index);
        Ok(self.client.send(Method::POST, &path, Some(body))?)
    }

    /// The answer to `body` with the hits in `window`, each with this `field` of its source.
    pub(super) fn search_window(
        &self,
        mut body: Value,
        field: &str,
        window: Range<usize>,
    ) -> Result<Value, IndexError> {
        body["track_total_hits"] = true.into();
        let mut to_skip = window.start;
        // Past the result window, walk all the way to the offset with `search_after`, which allows
        // no `from`. Each document has a place of its own in the order, so no point in time is needed.
        while window.end > RESULT_WINDOW && to_skip > 0 {
            let step = to_skip.min(RESULT_WINDOW);
            let mut probe = body.clone();
            probe["size"] = step.into();
            probe["_source"] = false.into();
            let mut answer = self.search(&probe)?;
            if total(&answer) > window.start
                && let Some(last) = members(&answer["hits"]["hits"]).get(step - 1)
            {
                body["search_after"] = last["sort"].clone();
                to_skip -= step;
            } else {
                answer["hits"]["hits"] = json!([]);
                return Ok(answer);
            }
        }
        body["from"] = to_skip.into();
        body["size"] = window.len().into();
        body["_source"] = field.into();
        self.search(&body)
    }
}

impl Backend for Reader {
    fn rows(&self, query: &Query, order: &Order, window: Range<usize>) -> Result<Rows, IndexError> {
        let body = json!({"query": translate(query), "sort": sort(order)});
        let answer = self.search_window(body, "stored", window)?;
        let stored = members(&answer["hits"]["hits"])
            .iter()
            .filter_map(|hit| hit["_source"]["stored"].as_str());
        Ok(Rows {
            total: total(&answer),
            stored: stored.map(String::from).collect(),
        })
    }

    fn count(&self, query: &Query) -> Result<usize, IndexError> {
        let body = json!({"query": translate(query), "size": 0, "track_total_hits": true});
        Ok(total(&self.search(&body)?))
    }

    /// Uses a composite aggregation: unlike `terms`, it is exact across shards and comes in pages.
    fn labels(&self, query: &Query, label: &str) -> Result<Vec<(String, usize)>, IndexError> {
        let sources = json!([{"label": {"terms": {"field": format!("labels.{label}")}}}]);
        let mut body = json!({
            "query": translate(query),
            "size": 0,
            "aggs": {"groups": {"composite": {"size": GROUPS_PER_REQUEST, "sources": sources}}},
        });
        let mut counts = Vec::new();
        loop {
            let answer = self.search(&body)?;
            let groups = &answer["aggregations"]["groups"];
            let buckets = members(&groups["buckets"]);
            counts.extend(
                buckets
                    .iter()
                    .filter_map(|bucket| counted(&bucket["key"]["label"], &bucket["doc_count"])),
            );
            if buckets.len() < GROUPS_PER_REQUEST {
                return Ok(counts);
            }
            body["aggs"]["groups"]["composite"]["after"] = groups["after_key"].clone();
        }
    }

    fn pages_with(&self, forms: &[Form]) -> Result<Vec<usize>, IndexError> {
        search::pages_with(self, forms)
    }

    fn find_pages(&self, search: &Search, window: Range<usize>) -> Result<Found, IndexError> {
        search::find_pages(self, search, window)
    }

    fn spellings(&self, word: &str, edits: u8) -> Result<Vec<(String, usize)>, IndexError> {
        let term = json!({
            "field": "spellings",
            "max_edits": edits,
            "prefix_length": 0,
            "size": MOST_SPELLINGS,
            "suggest_mode": "always",
        });
        let answer =
            self.search(&json!({"size": 0, "suggest": {"near": {"text": word, "term": term}}}))?;
        let options = members(&answer["suggest"]["near"][0]["options"]).iter();
        let near: Vec<&Value> = options.map(|option| &option["text"]).collect();
        if near.is_empty() {
            return Ok(Vec::new());
        }
        // Count their uses ourselves, since the suggester also counts deleted documents.
        let filters = near.iter().map(|text| json!({"term": {"spellings": text}}));
        let uses = json!({"filters": {"filters": filters.collect::<Value>()}});
        let answer = self.search(&json!({"size": 0, "aggs": {"uses": uses}}))?;
        let buckets = members(&answer["aggregations"]["uses"]["buckets"]);
        Ok((near.into_iter().zip(buckets))
            .filter_map(|(text, bucket)| counted(text, &bucket["doc_count"]))
            .filter(|(_, uses)| *uses > 0)
            .collect())
    }
}

fn total(answer: &Value) -> usize {
    answer["hits"]["total"]["value"]
        .as_u64()
        .unwrap_or_default() as usize
}

fn counted(text: &Value, count: &Value) -> Option<(String, usize)> {
    Some((text.as_str()?.into(), count.as_u64()? as usize))
}

fn sort(order: &Order) -> Value {
    match order {
        Order::Path => json!(["order"]),
        Order::Relevance => json!(["_score", "order"]),
        Order::Number { name, descending } => {
            json!([{format!("numbers.{name}"): direction(*descending)}, "order"])
        }
        Order::NumberOfPart {
            name,
            descending,
            part,
        } => {
            let mut rule = direction(*descending);
            // Let only the first part that meets the condition count, as in the row.
            let filter = condition_clause(part, IN_PART);
            rule["nested"] = json!({"path": "parts", "filter": filter, "max_children": 1});
            json!([{format!("{IN_PART}numbers.{name}"): rule}, "order"])
        }
    }
}

/// Puts missing values last with an extreme number: `_last` would come back as an infinity, which
/// JSON cannot hand to `search_after`.
fn direction(descending: bool) -> Value {
    if descending {
        json!({"order": "desc", "missing": f64::MIN})
    } else {
        json!({"order": "asc", "missing": f64::MAX})
    }
}

fn translate(query: &Query) -> Value {
    let mut must = Vec::new();
    let mut should = Vec::new();
    for word in &query.words {
        if word.required {
            must.push(word_clause(word));
        } else {
            should.push(word_clause(word));
        }
    }
    let all_are_optional = must.is_empty() && !should.is_empty();
    let fewest_optional = if all_are_optional { 1 } else { 0 };
    json!({"bool": {
        "filter": condition_clauses(&query.conditions, ""),
        "must": must,
        "should": should,
        "minimum_should_match": fewest_optional,
    }})
}

/// A word scores the weighted sum of its fields, and in each field the best of its terms.
fn word_clause(word: &Word) -> Value {
    if word.terms.is_empty() {
        return json!({"match_none": {}});
    }
    let fields = TEXT_FIELDS.map(|(field, weight)| {
        let terms: Vec<Value> = word
            .terms
            .iter()
            .map(|term| json!({"term": {field: term}}))
            .collect();
        json!({"dis_max": {"queries": terms, "boost": weight}})
    });
    json!({"bool": {"should": fields}})
}

pub(super) fn condition_clauses(conditions: &[Condition], prefix: &str) -> Vec<Value> {
    let clause = |condition| condition_clause(condition, prefix);
    conditions.iter().map(clause).collect()
}

/// `prefix` stands before the name of each field.
fn condition_clause(condition: &Condition, prefix: &str) -> Value {
    match condition {
        Condition::Key(key) => json!({"term": {format!("{prefix}keys"): key}}),
        Condition::Range { number, min, max } => {
            json!({"range": {format!("{prefix}numbers.{number}"): {"gte": min, "lte": max}}})
        }
        Condition::All(all) => json!({"bool": {"filter": condition_clauses(all, prefix)}}),
        // Say "none" outright: an empty `bool` would match everything.
        Condition::Any(any) if any.is_empty() => json!({"match_none": {}}),
        Condition::Any(any) => {
            json!({"bool": {"should": condition_clauses(any, prefix), "minimum_should_match": 1}})
        }
        Condition::Not(inner) => json!({"bool": {"must_not": [condition_clause(inner, prefix)]}}),
        Condition::Part(inner) => {
            json!({"nested": {"path": "parts", "query": condition_clause(inner, IN_PART)}})
        }
    }
}
