//! Everything that is proposed for one operation.

use serde_json::{Map, Value};

use super::document::{Document, is_true};
use super::operation::Operation;
use super::request::Request;
use super::schema::{self, Input};
use super::{effect, result, security};
use crate::site::Site;

pub(super) struct Tool<'a> {
    pub(super) name: String,
    pub(super) operation: &'a Operation<'a>,
    pub(super) request: Request<'a>,
    pub(super) input: Input,
    pub(super) result: Map<String, Value>,
    pub(super) only_reads: bool,
    /// What the tool cannot express, or the owner should check.
    pub(super) warnings: Vec<String>,
    /// The fields of the answer that `result` leaves out.
    pub(super) other_fields: Vec<String>,
}

impl<'a> Tool<'a> {
    /// Fails with the reason why the operation cannot be a tool.
    pub(super) fn new(
        name: &str,
        document: &'a Document,
        operation: &'a Operation<'a>,
        site: Option<&Site>,
    ) -> Result<Self, String> {
        let request = Request::of(document, operation, site)?;
        let input = schema::input(document, &request.arguments);
        let answer = result::propose(document, operation);
        let is_acting_get = operation.is_get() && effect::seems_to_act(operation);

        let mut warnings = Vec::from_iter(security::remark(document, operation));
        if is_true(&operation.fields["deprecated"]) {
            warnings.push("The document calls it deprecated.".into());
        }
        if is_acting_get {
            let warning = "It is a GET that seems to change something, so the visitor confirms \
                           each call. If it only reads, remove read_only = false.";
            warnings.push(warning.into());
        }
        for remark in request
            .remarks
            .iter()
            .chain(&input.remarks)
            .chain(&answer.remarks)
        {
            if !warnings.contains(remark) {
                warnings.push(remark.clone());
            }
        }
        Ok(Self {
            name: name.into(),
            operation,
            request,
            input,
            result: answer.result,
            only_reads: operation.is_get() && !is_acting_get,
            warnings,
            other_fields: answer.other_fields,
        })
    }
}
