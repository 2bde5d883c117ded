//! Running a tool with `public = true`: a GET to the site alone, as an anonymous visitor.

use serde_json::{Map, Value, json};

use super::answer::{Answer, refuse_failed};
use super::fit::how_to_narrow;
use super::request::Request;
use crate::address::{self, Acts, SitePath};
use crate::config::Fetch;
use crate::page::Page;
use crate::site::{FetchError, Fetched};
use crate::tools::arguments::Arguments;
use crate::tools::room::{Share, Unread};
use crate::tools::{Asker, ToolError, Toolbox, paging};

const MOST_REDIRECTS: usize = 5;

impl Toolbox {
    /// Takes no [`Caller`](crate::tools::Caller), so nothing of theirs can reach the site.
    pub(in crate::tools) async fn run_public(
        &self,
        fetch: &Fetch,
        input: &Value,
        arguments: Arguments,
    ) -> Result<Value, ToolError> {
        let request = Request::new(fetch, with_defaults(input, arguments))?;
        let (path, fetched, mut share) = self.follow(&request).await?;
        let read = {
            let path = path.clone();
            move || (Answer::new(&path, &fetched), fetched)
        };
        let (answer, fetched) = share.converters.run(read).await?;
        let rules = fetch.answer.clone();
        let is_read_as_json =
            answer.json.is_some() && (rules.result.is_some() || rules.error_when.is_some());
        if fetched.is_html() && !answer.text.is_empty() && !is_read_as_json {
            let page = self.convert(fetched, &mut share, &path, Asker::Anonymous);
            let page = page.await?;
            return share
                .converters
                .run(move || excerpt(&answer, &page))
                .await?;
        }
        let advice = how_to_narrow(input);
        let shape = move || answer.result(&rules, &advice);
        share.converters.run(shape).await?
    }

    /// The answer at the end of the redirects, each of which is judged before it is followed.
    async fn follow(&self, request: &Request) -> Result<(SitePath, Fetched, Share), ToolError> {
        let asked = request.path.without_query();
        let mut path = request.path.clone();
        for _ in 0..=MOST_REDIRECTS {
            self.refuse_forbidden(&path)?;
            let download = |response| self.download(response);
            let (fetched, share) = self
                .site
                .fetch_with(&path, request.headers.clone(), download)
                .await
                .map_err(unanswered)?;
            let Some(target) = fetched.redirect(&self.site.url(&path)) else {
                return Ok((path, fetched, share));
            };
            path = self.site.local(&target).ok_or_else(|| {
                ToolError::unavailable(format!("{asked} redirects to another site"))
            })?;
            if address::is_sign_in(&path) && !address::is_sign_in(&request.path) {
                return Err(needs_sign_in(asked));
            }
        }
        Err(ToolError::unavailable(format!(
            "{asked} redirects more than {MOST_REDIRECTS} times"
        )))
    }

    fn refuse_forbidden(&self, path: &SitePath) -> Result<(), ToolError> {
        let shown = path.without_query();
        if self.config.site.exclude.covers(path.as_str()) {
            let message = format!("{shown} is excluded from this site's tools");
            return Err(ToolError::not_found(message));
        }
        if self.site.folder().is_none() && address::acts(path) == Acts::Surely {
            return Err(ToolError::invalid_argument(format!(
                "this request for {shown} looks like an action, and the tool only reads"
            )));
        }
        Ok(())
    }
}

/// The defaults come first, as in the tab, so that both make the same query.
fn with_defaults(input: &Value, given: Arguments) -> Map<String, Value> {
    let mut arguments = Map::new();
    for (name, schema) in input["properties"].as_object().into_iter().flatten() {
        if let Some(default) = schema.get("default") {
            arguments.insert(name.clone(), default.clone());
        }
    }
    arguments.extend(given.0);
    arguments
}

fn excerpt(answer: &Answer, page: &Page) -> Result<Value, ToolError> {
    if page.is_sign_in {
        return Err(needs_sign_in(&answer.path));
    }
    refuse_failed(&answer.path, answer.status, page.markdown.trim())?;
    let part = paging::part(page, None, None)?;
    let mut result =
        json!({"path": answer.path, "title": page.title, "markdown": part["markdown"]});
    if part.contains_key("next_offset") {
        result["truncated"] = true.into();
    }
    Ok(result)
}

fn unanswered(error: Unread) -> ToolError {
    match error {
        Unread::Site(FetchError::TooLarge(most)) => ToolError::invalid_argument(format!(
            "the site's answer is larger than {most} bytes; narrow the call"
        )),
        Unread::NoRoom => ToolError::unavailable(error.to_string()),
        // Keep the cause from the agent, since it names the origin's address.
        Unread::Site(FetchError::Unreachable(cause)) => {
            tracing::warn!(cause, "a public tool got no answer");
            ToolError::unavailable("the site does not answer; try again later")
        }
    }
}

fn needs_sign_in(path: &str) -> ToolError {
    ToolError::not_found(format!(
        "{path} asks visitors to sign in, and this tool sees only what anyone may"
    ))
}
