//! The request that a tool makes for an operation, or why none can be made.

use std::collections::BTreeMap;

use super::document::Document;
use super::names::argument_name;
use super::operation::Operation;
use super::path::Template;
use super::security::{Withheld, required_within, withheld};
use super::servers::Server;
use super::shape::{Shape, Shapes};
use super::text::{is_writable, listed, quoted};
use super::unique::UniqueNames;
use super::{body, parameters};
use crate::site::Site;

const SENDABLE_METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];
/// Optional arguments beyond this many are left out.
const MOST_ARGUMENTS: usize = 100;

/// In the order in which they get to keep a name that they share.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    Path,
    Query,
    Body,
    Header,
}

impl Place {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Path => "path",
            Self::Query => "query",
            Self::Body => "body",
            Self::Header => "header",
        }
    }
}

#[derive(Clone)]
pub(super) struct Argument<'a> {
    /// What the agent calls it. Given once all the arguments are known.
    pub(super) name: String,
    /// What the API calls it.
    pub(super) wire_name: String,
    pub(super) place: Place,
    pub(super) shape: Shape<'a>,
    pub(super) is_required: bool,
    pub(super) description: &'a str,
    /// What we add to the description.
    pub(super) note: &'static str,
    /// What joins the items of a list. Without one, the name is repeated.
    pub(super) separator: Option<&'static str>,
    pub(super) is_whole_body: bool,
}

impl<'a> Argument<'a> {
    pub(super) fn new(wire_name: &str, place: Place, shape: Shape<'a>, is_required: bool) -> Self {
        Self {
            name: String::new(),
            wire_name: wire_name.into(),
            place,
            shape,
            is_required,
            description: "",
            note: "",
            separator: None,
            is_whole_body: false,
        }
    }
}

pub(super) struct Request<'a> {
    /// Its placeholders have the arguments' names.
    pub(super) path: String,
    pub(super) arguments: Vec<Argument<'a>>,
    /// `fetch.body`, unless it is the default.
    pub(super) encoding: Option<&'static str>,
    pub(super) headers: BTreeMap<String, String>,
    pub(super) remarks: Vec<String>,
}

/// A request whose arguments are being collected.
pub(super) struct Draft<'a> {
    pub(super) document: &'a Document,
    pub(super) shapes: Shapes<'a>,
    /// For looking inside arguments. It has its own budget, since a schema that is too large
    /// there is only cut.
    inner_shapes: Shapes<'a>,
    pub(super) request: Request<'a>,
    /// Names, by why they are left out.
    left_out: BTreeMap<&'static str, Vec<String>>,
}

impl<'a> Request<'a> {
    /// Fails with the reason why the operation cannot be a tool.
    pub(super) fn of(
        document: &'a Document,
        operation: &Operation<'a>,
        site: Option<&Site>,
    ) -> Result<Self, String> {
        if !SENDABLE_METHODS.contains(&operation.method.as_str()) {
            return Err(format!("a tool cannot send {}", operation.method));
        }
        let server = Server::of(document, operation, site);
        let template = Template::new(&server.base_path, operation.path)?;
        let mut draft = Draft {
            document,
            shapes: Shapes::new(document),
            inner_shapes: Shapes::new(document),
            request: Self {
                path: String::new(),
                arguments: Vec::new(),
                encoding: None,
                headers: BTreeMap::new(),
                remarks: Vec::from_iter(server.remark(site)),
            },
            left_out: BTreeMap::new(),
        };
        let declared = parameters::declared(document, operation)?;
        parameters::add(&mut draft, &declared, &template)?;
        body::add(&mut draft, operation, &declared)?;
        if draft.shapes.is_exhausted() {
            return Err("its schemas are too large, or refer to each other too often".into());
        }
        Ok(draft.finish(&template))
    }
}

impl<'a> Draft<'a> {
    /// Adds the argument unless it must not be offered. Fails if the API cannot do without it.
    pub(super) fn offer(&mut self, argument: Argument<'a>) -> Result<(), String> {
        let name = &argument.wire_name;
        if name.is_empty() || !is_writable(name) {
            return self.leave_out(&argument, "a name that cannot be written");
        }
        if let Some(what) = withheld(&self.shapes, "", name, &argument.shape) {
            // Go on without a credential, since the visitor's cookies may serve in its place.
            let is_authentication = matches!(argument.place, Place::Query | Place::Header);
            if what == Withheld::Credential && is_authentication {
                self.do_without(name, what.noun());
                return Ok(());
            }
            return self.leave_out(&argument, what.noun());
        }
        if argument.is_required
            && let Some((path, what)) =
                required_within(&self.inner_shapes, name, &argument.shape, 1)
        {
            return Err(needs(&path, what.noun()));
        }
        self.request.arguments.push(argument);
        Ok(())
    }

    /// Fails if the argument is required.
    pub(super) fn leave_out(
        &mut self,
        argument: &Argument,
        what: &'static str,
    ) -> Result<(), String> {
        if argument.is_required {
            return Err(needs(&argument.wire_name, what));
        }
        self.do_without(&argument.wire_name, what);
        Ok(())
    }

    pub(super) fn do_without(&mut self, name: &str, what: &'static str) {
        self.left_out.entry(what).or_default().push(name.into());
    }

    fn finish(mut self, template: &Template) -> Request<'a> {
        let mut arguments = std::mem::take(&mut self.request.arguments);
        arguments.sort_by_key(|argument| argument.place);
        let required = arguments.iter().filter(|it| it.is_required).count();
        let mut room = MOST_ARGUMENTS.saturating_sub(required);
        arguments.retain(|argument| {
            if argument.is_required {
                return true;
            }
            if room == 0 {
                self.do_without(&argument.wire_name, "more than an agent can choose from");
                return false;
            }
            room -= 1;
            true
        });
        give_names(&mut arguments);

        let mut request = self.request;
        request.path = template.fill(|placeholder| {
            let is_it = |it: &&Argument| it.place == Place::Path && it.wire_name == placeholder;
            let name = arguments
                .iter()
                .find(is_it)
                .map_or(placeholder, |it| &it.name);
            format!("{{{name}}}")
        });
        request.arguments = arguments;
        for (what, names) in &self.left_out {
            let remark = format!("Not offered, as {what}: {}.", listed(names));
            request.remarks.push(remark);
        }
        let broken = self.shapes.broken_references();
        request
            .remarks
            .extend(broken.iter().map(|cause| unchecked(cause)));
        request
    }
}

fn needs(name: &str, what: &str) -> String {
    format!("it needs {}, which is {what}", quoted(name))
}

/// The remark for a schema behind a `$ref` that could not be followed.
pub(super) fn unchecked(cause: &str) -> String {
    format!("A value is not fully described, because {cause}.")
}

/// Names that can stay as they are come first. The others are told apart by their place.
fn give_names(arguments: &mut [Argument]) {
    let mut names = UniqueNames::default();
    for argument in arguments.iter_mut() {
        let name = &argument.wire_name;
        if argument_name(name) == *name && names.is_free(name) {
            argument.name = names.claim(name);
        }
    }
    for argument in arguments.iter_mut().filter(|it| it.name.is_empty()) {
        let mut name = argument_name(&argument.wire_name);
        if !names.is_free(&name) {
            name = argument_name(&format!("{}_{name}", argument.place.name()));
        }
        argument.name = names.claim(&name);
    }
}
