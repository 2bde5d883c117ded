//! Following calls through a case's `ordered`, `unordered` and `optional` ones.
//!
//! One call can fit several expected ones, and only later calls tell which was meant, so every reading is kept.

use std::collections::BTreeSet;

use serde_json::Value;

use super::cases::{Expected, Node};
use super::matching;

/// Expected calls, as bits in the order of the file.
type Set = u64;

struct Step<'a> {
    call: &'a Expected,
    /// The calls that come before this one.
    earlier: Set,
}

pub(super) struct Progress<'a> {
    steps: Vec<Step<'a>>,
    required: Set,
    /// For each way to read the calls so far, the steps that are made or passed over.
    readings: BTreeSet<Set>,
}

impl<'a> Progress<'a> {
    pub(super) fn new(nodes: &'a [Node]) -> Result<Self, String> {
        let mut progress = Self {
            steps: Vec::new(),
            required: 0,
            readings: [0].into(),
        };
        progress.add(nodes, true, 0)?;
        Ok(progress)
    }

    fn add(&mut self, nodes: &'a [Node], is_ordered: bool, outer: Set) -> Result<Set, String> {
        let mut added = 0;
        for node in nodes {
            let earlier = if is_ordered { outer | added } else { outer };
            added |= match node {
                Node::Ordered(nodes) => self.add(nodes, true, earlier)?,
                Node::Unordered(nodes) => self.add(nodes, false, earlier)?,
                Node::Call(call) => {
                    for (at, value) in [("arguments", &call.arguments), ("result", &call.result)] {
                        value
                            .iter()
                            .try_for_each(|value| matching::check(value, at))?;
                    }
                    let bit = Set::checked_shl(1, self.steps.len() as u32)
                        .ok_or("a case can expect at most 64 calls")?;
                    self.required |= if call.optional { 0 } else { bit };
                    self.steps.push(Step { call, earlier });
                    bit
                }
            };
        }
        Ok(added)
    }

    /// In the order of the file, which is always an allowed one.
    pub(super) fn calls(&self) -> impl Iterator<Item = &'a Expected> {
        self.steps.iter().map(|step| step.call)
    }

    pub(super) fn is_complete(&self) -> bool {
        self.readings.iter().any(|done| self.required & !done == 0)
    }

    /// Each call that may come next, with the reading that it leads to.
    fn moves(&self) -> impl Iterator<Item = (&'a Expected, Set)> {
        self.readings.iter().flat_map(move |&done| {
            let is_next = move |(at, step): &(usize, &Step)| {
                done & (1 << at) == 0 && step.earlier & self.required & !done == 0
            };
            self.steps
                .iter()
                .enumerate()
                .filter(is_next)
                .map(move |(at, step)| (step.call, done | step.earlier | 1 << at))
        })
    }

    pub(super) fn awaited(&self) -> Vec<&'a Expected> {
        let mut awaited = Vec::new();
        for (call, _) in self.moves() {
            if !awaited.contains(&call) {
                awaited.push(call);
            }
        }
        awaited
    }

    /// Takes one call, if it `fits` some awaited one.
    pub(super) fn advance(&mut self, fits: impl Fn(&Expected) -> bool) -> bool {
        let readings: BTreeSet<Set> = self
            .moves()
            .filter(|(call, _)| fits(call))
            .map(|(_, done)| done)
            .collect();
        let is_taken = !readings.is_empty();
        if is_taken {
            self.readings = readings;
        }
        is_taken
    }
}

impl Expected {
    pub(super) fn accepts(&self, name: &str, arguments: &Value) -> Result<(), String> {
        if name != self.function_name {
            return Err(format!("called {name} instead of {}", self.function_name));
        }
        self.arguments
            .iter()
            .try_for_each(|expected| matching::compare(expected, arguments, "arguments"))
    }

    /// A failure is a miss unless the case asks for one. Nobody is there to confirm a call, so getting that far counts.
    pub(super) fn accepts_result(&self, result: &Value) -> Result<(), String> {
        let asks_for_failure = |expected: &Value| {
            ["isError", "code", "error"]
                .iter()
                .any(|key| expected.get(key).is_some())
        };
        let is_failure = result["isError"] == true && result["code"] != "confirmation_required";
        if is_failure
            && !self.result.as_ref().is_some_and(asks_for_failure)
            && self.mock_output.as_ref() != Some(result)
        {
            return Err(format!(
                "{} failed: {}",
                self.function_name,
                matching::quoted(result.get("error").unwrap_or(result))
            ));
        }
        self.result
            .iter()
            .try_for_each(|expected| matching::compare(expected, result, "result"))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn passes(nodes: &Value, calls: &[Value]) -> bool {
        let nodes: Vec<Node> = serde_json::from_value(nodes.clone()).unwrap();
        let mut progress = Progress::new(&nodes).unwrap();
        let mut take = |call: &Value| {
            progress.advance(|next| next.accepts(call[0].as_str().unwrap(), &call[1]).is_ok())
        };
        calls.iter().all(&mut take) && progress.is_complete()
    }

    #[test]
    fn groups_nest_and_optional_calls_keep_their_place() {
        let [a, b, c, d] = ["a", "b", "c", "d"].map(|name| json!({"functionName": name}));
        let nodes = json!([{"functionName": "o", "optional": true}, {"unordered": [a, {"ordered": [b, c]}]}, d]);
        let tried = |names: &str| {
            passes(
                &nodes,
                &names
                    .chars()
                    .map(|name| json!([name, {}]))
                    .collect::<Vec<_>>(),
            )
        };
        assert!(["abcd", "bcad", "bacd", "oabcd"].into_iter().all(tried));
        assert!(
            !["", "abc", "acbd", "abdc", "aobcd", "abcdd", "ooabcd"]
                .into_iter()
                .any(tried)
        );
    }

    #[test]
    fn a_loose_expectation_does_not_use_up_the_call_that_a_strict_one_needs() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let size = rng.usize(1..7);
            let mut calls: Vec<Value> = (0..size).map(|n| json!(["f", {"n": n}])).collect();
            let mut nodes: Vec<Value> = (0..size)
                .map(|n| json!({"functionName": "f", "arguments": {"n": {"$gte": n}}}))
                .collect();
            rng.shuffle(&mut calls);
            rng.shuffle(&mut nodes);
            assert!(passes(&json!([{"unordered": nodes}]), &calls));
        }
    }
}
