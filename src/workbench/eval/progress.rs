//! Following calls through a case's `ordered`, `unordered` and `optional` ones.
//!
//! One call can fit several expected ones, and only later calls tell which was meant, so every
//! reading is kept.

use std::collections::BTreeSet;

use serde_json::Value;

use super::cases::{Expected, Node};
use super::matching;

/// The keys by which an expected result asks for a failure.
const FAILURE_KEYS: [&str; 3] = ["isError", "code", "error"];

/// Steps as bits, in the order of the file.
type StepSet = u64;

struct Step<'a> {
    call: &'a Expected,
    /// The set of only this step.
    bit: StepSet,
    /// The steps that come before this one.
    earlier: StepSet,
}

pub(super) struct Progress<'a> {
    steps: Vec<Step<'a>>,
    required: StepSet,
    /// For each way to read the calls so far, the steps that are made or passed over.
    readings: BTreeSet<StepSet>,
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

    /// Adds `nodes` after the steps in `outer`, and gives the steps that it added.
    fn add(
        &mut self,
        nodes: &'a [Node],
        is_ordered: bool,
        outer: StepSet,
    ) -> Result<StepSet, String> {
        let mut added = 0;
        for node in nodes {
            let earlier = if is_ordered { outer | added } else { outer };
            added |= match node {
                Node::Ordered(nodes) => self.add(nodes, true, earlier)?,
                Node::Unordered(nodes) => self.add(nodes, false, earlier)?,
                Node::Call(call) => self.add_call(call, earlier)?,
            };
        }
        Ok(added)
    }

    fn add_call(&mut self, call: &'a Expected, earlier: StepSet) -> Result<StepSet, String> {
        if let Some(arguments) = &call.arguments {
            matching::check(arguments, "arguments")?;
        }
        if let Some(result) = &call.result {
            matching::check(result, "result")?;
        }
        let bit = StepSet::checked_shl(1, self.steps.len() as u32)
            .ok_or("a case can expect at most 64 calls")?;
        if !call.optional {
            self.required |= bit;
        }
        self.steps.push(Step { call, bit, earlier });
        Ok(bit)
    }

    /// In the order of the file, which is always an allowed one.
    pub(super) fn calls(&self) -> impl Iterator<Item = &'a Expected> {
        self.steps.iter().map(|step| step.call)
    }

    pub(super) fn is_complete(&self) -> bool {
        self.readings
            .iter()
            .any(|&done| is_subset(self.required, done))
    }

    /// Each call that may come next, with the reading that it leads to.
    fn moves(&self) -> Vec<(&'a Expected, StepSet)> {
        let mut moves = Vec::new();
        for &done in &self.readings {
            for step in &self.steps {
                let is_due = is_subset(step.earlier & self.required, done);
                if is_due && !is_subset(step.bit, done) {
                    // Count the optional steps before it as passed over: they cannot come later.
                    moves.push((step.call, done | step.earlier | step.bit));
                }
            }
        }
        moves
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
        let readings: BTreeSet<StepSet> = self
            .moves()
            .into_iter()
            .filter(|(call, _)| fits(call))
            .map(|(_, done)| done)
            .collect();
        if readings.is_empty() {
            return false;
        }
        self.readings = readings;
        true
    }
}

fn is_subset(part: StepSet, whole: StepSet) -> bool {
    part & whole == part
}

impl Expected {
    pub(super) fn accepts(&self, name: &str, arguments: &Value) -> Result<(), String> {
        if name != self.function_name {
            return Err(format!("called {name} instead of {}", self.function_name));
        }
        match &self.arguments {
            Some(expected) => matching::compare(expected, arguments, "arguments"),
            None => Ok(()),
        }
    }

    /// A failure is a miss, unless the case asks for one or supplies it as a mock.
    pub(super) fn accepts_result(&self, result: &Value) -> Result<(), String> {
        // Count a request for confirmation as success, since nobody is there to give it.
        let is_failure = result["isError"] == true && result["code"] != "confirmation_required";
        let is_mock = self.mock_output.as_ref() == Some(result);
        if is_failure && !is_mock && !self.asks_for_failure() {
            let cause = matching::quoted(result.get("error").unwrap_or(result));
            return Err(format!("{} failed: {cause}", self.function_name));
        }
        match &self.result {
            Some(expected) => matching::compare(expected, result, "result"),
            None => Ok(()),
        }
    }

    fn asks_for_failure(&self) -> bool {
        let Some(expected) = &self.result else {
            return false;
        };
        FAILURE_KEYS.iter().any(|key| expected.get(key).is_some())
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
        let call = |name: &str| json!({"functionName": name});
        let nodes = json!([
            {"functionName": "o", "optional": true},
            {"unordered": [call("a"), {"ordered": [call("b"), call("c")]}]},
            call("d"),
        ]);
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
