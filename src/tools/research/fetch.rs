//! `fetch`: a page's whole text, or a part that says how to get the rest.
//!
//! | `id` | A page that fits | A longer page |
//! |---|---|---|
//! | `/guide` | All of it | Its first part |
//! | `/guide#setup` | All of it | That section, since a search found its words there |
//! | `/guide:~:from=OFFSET` | From there on | The part from there |

use serde_json::{Map, Value, json};

use crate::page::Page;
use crate::tools::arguments::Arguments;
use crate::tools::budget::characters;
use crate::tools::error::quoted;
use crate::tools::pages::shown_title;
use crate::tools::{ErrorCode, ToolError, Toolbox, paging};

/// About 25,000 tokens. Few pages are longer, and one of megabytes would fill a model's context.
const MOST_CHARACTERS: usize = 100_000;
/// `fetch` takes no other argument, so an `id` has to say where the text goes on.
const BEFORE_OFFSET: &str = ":~:from=";

struct Part {
    text: String,
    /// The section that the text is taken from, if not the whole page.
    anchor: Option<String>,
    next_offset: Option<String>,
}

impl Toolbox {
    pub(super) async fn fetch_document(
        &self,
        arguments: &Arguments,
        origin: &str,
    ) -> Result<Value, ToolError> {
        let id = arguments.text("id").unwrap_or_default();
        let (address, offset) = id.rsplit_once(BEFORE_OFFSET).unwrap_or((id, ""));
        let target = self.target(address).map_err(|error| about_id(error, id))?;
        let reading = self.read_named(&target.path).await;
        let reading = reading.map_err(|error| about_id(error, id))?;

        let anchor = target.anchor.map(String::from);
        let from = offset.to_owned();
        let part = self.with_page(&reading, move |page| part(page, anchor, &from));
        let mut part = part.await?.ok_or_else(|| {
            ToolError::invalid_argument(format!(
                "the page has no such part, or has changed; fetch {} to start again",
                quoted(reading.path.as_str())
            ))
        })?;

        let mut metadata = Map::new();
        if offset.is_empty()
            && let Some(item) = self.main_item(&reading, None)
        {
            metadata.insert("item".into(), item);
        }
        let page_id = reading.path.as_str();
        let path = match &part.anchor {
            Some(anchor) => format!("{page_id}#{anchor}"),
            None => page_id.to_owned(),
        };
        // Say what is missing in the text as well, since a client need not show `metadata`.
        if part.anchor.is_some() {
            part.text.push_str(&format!(
                "\n\n[This is one section of a long page. For all of it, fetch \"{page_id}\".]"
            ));
            metadata.insert("page_id".into(), page_id.into());
        }
        if let Some(next_offset) = &part.next_offset {
            let next_id = format!("{path}{BEFORE_OFFSET}{next_offset}");
            part.text.push_str(&format!(
                "\n\n[The text goes on. For the next part, fetch \"{next_id}\".]"
            ));
            metadata.insert("next_id".into(), next_id.into());
        }
        Ok(json!({
            "id": id,
            "title": shown_title(&reading.page.title),
            "text": part.text,
            "url": format!("{origin}{path}"),
            "metadata": metadata,
        }))
    }
}

/// `None` if `offset` leads nowhere.
fn part(page: &Page, anchor: Option<String>, offset: &str) -> Option<Part> {
    let mut text = page.markdown.as_str();
    let mut shown_anchor = None;
    // Pass over an anchor that is no section: links to a page have all kinds.
    if characters(text) > MOST_CHARACTERS
        && let Some(anchor) = anchor
        && let Ok(section) = paging::section(page, &anchor)
    {
        text = text.get(section.range.clone())?;
        shown_anchor = Some(anchor);
    }
    let (text, next_offset) = paging::long_part(text, offset, MOST_CHARACTERS).ok()?;
    Some(Part {
        text: text.to_owned(),
        anchor: shown_anchor,
        next_offset,
    })
}

/// Rewords an error of `read_page`, which names an argument and a tool that this caller lacks.
fn about_id(error: ToolError, id: &str) -> ToolError {
    if !matches!(error.code, ErrorCode::NotFound | ErrorCode::InvalidArgument) {
        return error;
    }
    let message = format!(
        "id {} is not a public page of this site; use an id from a search",
        quoted(id)
    );
    ToolError::new(error.code, message)
}
