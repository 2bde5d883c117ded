//! Answering queries from an OpenSearch index.

use std::ops::Range;
use std::sync::Arc;

use http::Method;
use serde_json::{Value, json};

use super::client::Client;
use crate::index::IndexError;
use crate::index::query::{Backend, Condition, Order, Query, Rows, TEXT_FIELDS, Word};

/// `from` plus `size` may not pass `index.max_result_window`, which is this by default.
const RESULT_WINDOW: usize = 10_000;
const GROUPS_PER_REQUEST: usize = 5_000;

#[derive(Clone)]
pub(super) struct Reader {
    pub(super) client: Arc<Client>,
    /// Asked by name, so that the several queries of one call see the same documents, and never
    /// those of an index with other exclusions.
    pub(super) index: String,
}

impl Reader {
    /// An answer from only some shards would be a wrong one, so that is asked to fail.
    fn search(&self, body: &Value) -> Result<Value, IndexError> {
        let path = format!("{}/_search?allow_partial_search_results=false", self.index);
        Ok(self.client.send(Method::POST, &path, Some(body))?)
    }
}

impl Backend for Reader {
    fn rows(&self, query: &Query, order: &Order, window: Range<usize>) -> Result<Rows, IndexError> {
        let mut body =
            json!({"query": translate(query), "sort": sort(order), "track_total_hits": true});
        let mut to_skip = window.start;
        // Past the window, `search_after` walks all the way to the offset, since it allows no `from`.
        // The index never changes, so no point in time is needed.
        while window.end > RESULT_WINDOW && to_skip > 0 {
            let step = to_skip.min(RESULT_WINDOW);
            let mut probe = body.clone();
            (probe["size"], probe["_source"]) = (step.into(), false.into());
            let answer = self.search(&probe)?;
            match entries(&answer["hits"]["hits"])
                .get(step - 1)
                .filter(|_| total(&answer) > window.start)
            {
                Some(last) => body["search_after"] = last["sort"].clone(),
                None => {
                    return Ok(Rows {
                        total: total(&answer),
                        stored: Vec::new(),
                    });
                }
            }
            to_skip -= step;
        }
        (body["from"], body["size"]) = (to_skip.into(), window.len().into());
        let answer = self.search(&body)?;
        let stored = entries(&answer["hits"]["hits"])
            .iter()
            .filter_map(|hit| hit["_source"]["stored"].as_str());
        Ok(Rows {
            total: total(&answer),
            stored: stored.map(String::from).collect(),
        })
    }

    fn count(&self, query: &Query) -> Result<usize, IndexError> {
        Ok(total(&self.search(
            &json!({"query": translate(query), "size": 0, "track_total_hits": true}),
        )?))
    }

    /// A composite aggregation is exact across shards, and comes in pages, unlike `terms`.
    fn labels(&self, query: &Query, label: &str) -> Result<Vec<(String, usize)>, IndexError> {
        let sources = json!([{"label": {"terms": {"field": format!("labels.{label}")}}}]);
        let mut body = json!({"query": translate(query), "size": 0, "aggs": {"groups": {"composite": {"size": GROUPS_PER_REQUEST, "sources": sources}}}});
        let mut counts = Vec::new();
        loop {
            let answer = self.search(&body)?;
            let groups = &answer["aggregations"]["groups"];
            let buckets = entries(&groups["buckets"]);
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

    fn spellings(&self, word: &str, edits: u8) -> Result<Vec<(String, usize)>, IndexError> {
        let term = json!({"field": "spellings", "max_edits": edits, "prefix_length": 0, "size": 20, "suggest_mode": "always"});
        let answer =
            self.search(&json!({"size": 0, "suggest": {"near": {"text": word, "term": term}}}))?;
        Ok(entries(&answer["suggest"]["near"][0]["options"])
            .iter()
            .filter_map(|option| counted(&option["text"], &option["freq"]))
            .collect())
    }
}

fn entries(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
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
            // `_last` would come back as an infinity, which JSON cannot hand to `search_after`.
            let (direction, missing) = if *descending {
                ("desc", f64::MIN)
            } else {
                ("asc", f64::MAX)
            };
            json!([{format!("numbers.{name}"): {"order": direction, "missing": missing}}, "order"])
        }
    }
}

fn translate(query: &Query) -> Value {
    let words = |required: bool| {
        query
            .words
            .iter()
            .filter(|word| word.required == required)
            .map(word)
            .collect::<Vec<_>>()
    };
    let (must, should) = (words(true), words(false));
    let least = usize::from(must.is_empty() && !should.is_empty());
    json!({"bool": {"filter": conditions(&query.conditions), "must": must, "should": should, "minimum_should_match": least}})
}

fn word(word: &Word) -> Value {
    let fields = TEXT_FIELDS.map(|(field, weight)| {
        let terms: Vec<Value> = word
            .terms
            .iter()
            .map(|term| json!({"term": {field: term}}))
            .collect();
        json!({"dis_max": {"queries": terms, "boost": weight}})
    });
    if word.terms.is_empty() {
        json!({"match_none": {}})
    } else {
        json!({"bool": {"should": fields}})
    }
}

fn conditions(all: &[Condition]) -> Vec<Value> {
    let one = |condition: &Condition| match condition {
        Condition::Key(key) => json!({"term": {"keys": key}}),
        Condition::Range { number, min, max } => {
            json!({"range": {format!("numbers.{number}"): {"gte": min, "lte": max}}})
        }
        Condition::All(all) => json!({"bool": {"filter": conditions(all)}}),
        // An empty `bool` would match everything.
        Condition::Any(any) if any.is_empty() => json!({"match_none": {}}),
        Condition::Any(any) => {
            json!({"bool": {"should": conditions(any), "minimum_should_match": 1}})
        }
        Condition::Not(inner) => {
            json!({"bool": {"must_not": conditions(std::slice::from_ref(inner))}})
        }
    };
    all.iter().map(one).collect()
}
