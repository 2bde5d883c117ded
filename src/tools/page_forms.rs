//! What the tab needs to make tools of the forms in a page's main content.
//!
//! Only the tab can find them, since a script may draw a form, or only a signed-in visitor see it.
//! `web/src/runtime/page-forms.ts` does that by the rules from here.

use serde_json::{Value, json};

use crate::address::SitePath;
use crate::config::Config;
use crate::page::form_purpose::{PAYMENT_FIELDS, PAYMENT_FRAMES, Purpose, START_OF_A_TITLE};

/// A dialog counts, since it stands in front of the content when it is open.
const CONTENT: &str = "main,[role=main],dialog,[role=dialog],body:not(:has(main,[role=main]))";
/// An element that is named so but holds the page's heading is the page's wrapper.
const BESIDE_CONTENT: &str = ":is(nav,aside,header,footer,search,[role=search],[role=navigation],\
    [role=banner],[role=contentinfo],[role=complementary],#header,[id*=footer],.footer,\
    [id^=sidebar],.sidebar):not(body,:has(h1,main))";

/// A form that deletes, buys or signs in may say so only in a field.
const RESERVED_BY_FIELD: &str = "[type=hidden][value^=delete i],[name=add-to-cart],\
    [autocomplete~=username],[placeholder*=DELETE]";
const NEWSLETTER: &str = "newsletter|subscri|mailing.?list|list-manage";
/// Its button may stand outside it, and name it by its id.
const WITH_A_BUTTON: &str = ":has(button,[type=submit],[type=image]),body:has(button[form]) [id]";

/// A `PageForms` of `web/src/types.ts`. `everywhere` has the signatures of the template's forms.
pub(super) fn for_tab(config: &Config, page: Option<&SitePath>, everywhere: &[String]) -> Value {
    let mut words = Purpose::ALL.map(Purpose::words).to_vec();
    let mut fields = vec![PAYMENT_FIELDS.to_owned()];
    if !page.is_some_and(is_about_the_newsletter) {
        words.push(NEWSLETTER);
        let exactly = |signature: &String| format!("^{}$", regex::escape(signature));
        fields.extend(everywhere.iter().map(exactly));
    }
    json!({
        "tool": {
            "name": format!("{}fill_", config.tools.prefix),
            "description": "Fill in a form for the person to send.",
            "annotations": {"consequentialHint": true},
            "run": {"kind": "form"},
        },
        "selector": selector(config),
        "refusedWords": format!("(?<!{START_OF_A_TITLE}[\\w-]*)({})", words.join("|")),
        "refusedFields": fields.join("|"),
    })
}

/// A `Payment` of `web/src/types.ts`: no tool sends a form that pays, whoever has declared it.
pub(super) fn payment() -> Value {
    json!({"words": Purpose::Payment.words(), "frames": PAYMENT_FRAMES})
}

/// There the box that other pages repeat is the content.
fn is_about_the_newsletter(page: &SitePath) -> bool {
    let path = page.without_query().trim_end_matches('/').to_lowercase();
    let last = path.rsplit('/').next().unwrap_or_default();
    last.starts_with("newsletter") || last.starts_with("subscribe")
}

/// Puts the owner's selectors in `:is()`, which passes over one that the browser cannot read.
fn selector(config: &Config) -> String {
    let mut inside = vec![CONTENT];
    inside.extend(config.content.keep.iter().map(|one| one.as_str()));
    let mut outside = vec![BESIDE_CONTENT];
    outside.extend(config.content.drop.iter().map(|one| one.as_str()));
    let inside = inside.join(",");
    let outside = outside.join(",");
    let unwanted = format!(":is({outside}) *,:has({RESERVED_BY_FIELD},{PAYMENT_FRAMES})");
    format!(":is({inside}) form:is({WITH_A_BUTTON}):not({unwanted})")
}
