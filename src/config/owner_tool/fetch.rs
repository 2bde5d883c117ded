//! `fetch`: the request that a tool sends, and where its arguments go.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::answer::AnswerRules;
use super::csrf::Csrf;
use super::headers::{HeaderText, RequestHeader};
use super::path::LocalPath;
use crate::config::BasePath;
use crate::config::values::any_case;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fetch {
    #[serde(default, deserialize_with = "any_case")]
    pub(super) method: Method,
    pub(crate) path: LocalPath,
    #[serde(default, deserialize_with = "any_case")]
    body: Encoding,
    /// The argument that is the whole body.
    #[serde(skip_serializing_if = "Option::is_none")]
    body_from: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) headers: BTreeMap<RequestHeader, HeaderText>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    arguments: BTreeMap<String, Argument>,
    #[serde(skip_serializing_if = "Option::is_none")]
    csrf: Option<Csrf>,
    /// The owner writes these beside `fetch`, and the tab reads them as part of it.
    #[serde(skip_deserializing)]
    pub(crate) answer: AnswerRules,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all(serialize = "UPPERCASE", deserialize = "lowercase"))]
pub(super) enum Method {
    #[default]
    Get,
    Post,
    Put,
    Patch,
    Delete,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Encoding {
    #[default]
    Json,
    Form,
    Multipart,
}

/// How one argument is sent.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Argument {
    #[serde(rename = "in", skip_serializing_if = "Option::is_none")]
    place: Option<Place>,
    /// The name that the site knows it by.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    /// Joins a list into one value.
    #[serde(skip_serializing_if = "Option::is_none")]
    separator: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Place {
    Query,
    Body,
    Header,
}

impl Fetch {
    /// Where an argument goes that neither the path nor `body_from` takes, and under which name.
    pub(crate) fn destination<'a>(&'a self, argument: &'a str) -> (Place, &'a str) {
        let written = self.arguments.get(argument);
        let place = written.and_then(|written| written.place);
        let name = written.and_then(|written| written.name.as_deref());
        let usual_place = if self.has_room_in_body() {
            Place::Body
        } else {
            Place::Query
        };
        (place.unwrap_or(usual_place), name.unwrap_or(argument))
    }

    pub(crate) fn separator(&self, argument: &str) -> Option<&str> {
        self.arguments.get(argument)?.separator.as_deref()
    }

    pub(super) fn rebase(&mut self, base: &BasePath) {
        self.path.rebase(base);
        if let Some(csrf) = &mut self.csrf
            && let Some(source) = &mut csrf.from_response
        {
            source.path.rebase(base);
        }
    }

    fn has_room_in_body(&self) -> bool {
        self.method != Method::Get && self.body_from.is_none()
    }

    pub(crate) fn is_in_path(&self, argument: &str) -> bool {
        self.path.placeholders().any(|name| name == argument)
    }

    fn is_whole_body(&self, argument: &str) -> bool {
        self.body_from.as_deref() == Some(argument)
    }

    /// Checks the keys against each other, and against the tool's `input`.
    pub(super) fn check(&self, input: &Value) -> Result<(), String> {
        if let Some(csrf) = &self.csrf {
            csrf.check()?;
        }
        if let Some(argument) = &self.body_from {
            self.check_whole_body(argument, input)?;
        }
        for (argument, written) in &self.arguments {
            self.check_argument(argument, written, input)?;
        }
        self.check_names_differ(input)
    }

    fn check_whole_body(&self, argument: &str, input: &Value) -> Result<(), String> {
        require_property("body_from", argument, input)?;
        if self.method == Method::Get {
            return Err("body_from needs another method, since a GET has no body".into());
        }
        if self.is_in_path(argument) {
            return Err(format!("{argument} is both in the path and body_from"));
        }
        if self.csrf.as_ref().is_some_and(Csrf::is_sent_as_parameter) {
            return Err("body_from leaves no room for csrf's token; send it as a header".into());
        }
        Ok(())
    }

    fn check_argument(
        &self,
        argument: &str,
        written: &Argument,
        input: &Value,
    ) -> Result<(), String> {
        require_property("arguments", argument, input)?;
        if self.is_whole_body(argument) {
            return Err(format!(
                "{argument} is the whole body, so leave out arguments.{argument}"
            ));
        }
        if self.is_in_path(argument) && (written.place.is_some() || written.name.is_some()) {
            return Err(format!(
                "{argument} is in the path, so arguments.{argument} takes only separator"
            ));
        }
        match self.destination(argument) {
            (_, "") => Err(format!("the name of arguments.{argument} is empty")),
            (Place::Body, _) if !self.has_room_in_body() => Err(format!(
                "arguments.{argument} cannot go in the body of a GET, or beside body_from"
            )),
            (Place::Header, name) => RequestHeader::try_from(name.to_owned()).map(|_| ()),
            (Place::Query | Place::Body, _) => Ok(()),
        }
    }

    fn check_names_differ(&self, input: &Value) -> Result<(), String> {
        let Some(properties) = input["properties"].as_object() else {
            return Ok(());
        };
        let mut taken = HashMap::new();
        for argument in properties.keys() {
            if self.is_in_path(argument) || self.is_whole_body(argument) {
                continue;
            }
            let (place, name) = self.destination(argument);
            let compared = match place {
                Place::Header => name.to_ascii_lowercase(),
                Place::Query | Place::Body => name.to_owned(),
            };
            if let Some(other) = taken.insert((place, compared), argument) {
                return Err(format!(
                    "{other} and {argument} would both be sent as {name}, in the same place"
                ));
            }
        }
        Ok(())
    }

    /// Checks that the server can send this for anyone.
    pub(super) fn check_needs_no_session(&self) -> Result<(), &'static str> {
        if self.method != Method::Get {
            return Err("the server sends only a GET");
        }
        if self.csrf.is_some() {
            return Err("csrf needs a visitor's session");
        }
        let passes_credentials = self.arguments.keys().any(|argument| {
            let (place, name) = self.destination(argument);
            place == Place::Header && name.eq_ignore_ascii_case("authorization")
        });
        if passes_credentials {
            return Err("the server does not pass on a caller's Authorization");
        }
        Ok(())
    }
}

fn require_property(key: &str, argument: &str, input: &Value) -> Result<(), String> {
    if input["properties"].get(argument).is_none() {
        return Err(format!(
            "{key} names {argument}, which is not among the input's properties"
        ));
    }
    Ok(())
}
