//! Trying a shop's product form as far as the dialog, which changes no cart.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::Trial;
use super::finding::{self, Finding};
use crate::browser::{Answer, BrowserError, NOBODY_TO_ASK, Tab, Tool};

/// Gives [`OurTools`], or nothing where sitetools offers no cart.
const ASK_FOR_OUR_TOOLS: &str = r#"(async () => {
    const tag = document.querySelector("script[src*='/_sitetools/']");
    const address = new URL("tools.json", location.origin + new URL(tag.src).pathname);
    const { tools, site } = await (await fetch(address)).json();
    const { name, description } = tools.find((tool) => tool.run.kind === "add_to_cart");
    return { name, description, list: site.shop.list };
})().catch(() => null)"#;
/// Each shows that the form was found and read: it asked the person, or for a choice, or refused.
const SOUND_OUTCOMES: [&str; 3] = ["confirmation_required", "invalid_argument", "rejected"];

/// The tool that adds to the cart, and the name of the one that lists products.
#[derive(Deserialize)]
struct OurTools {
    name: String,
    description: String,
    list: Option<String>,
}

/// Tries only our own tool. A site's tool of the same name might add without asking.
pub(super) async fn examine(
    tab: &Tab,
    tools: &[Tool],
    trials: &mut [Trial],
) -> Result<Option<Finding>, BrowserError> {
    if !tools.iter().any(|tool| tool.consequential) {
        return Ok(None);
    }
    let Ok(ours) = OurTools::deserialize(tab.evaluate(ASK_FOR_OUR_TOOLS).await?) else {
        return Ok(None);
    };
    let is_ours = |tool: &Tool| tool.name == ours.name && tool.description == ours.description;
    let Some(position) = tools.iter().position(is_ours) else {
        return Ok(None);
    };
    let add = &tools[position];
    let list = (tools.iter()).find(|tool| Some(&tool.name) == ours.list.as_ref());
    let Some(path) = a_product(tab, list).await? else {
        return Ok(Some(
            finding::SHOP_UNPROVEN.on(add, "no product is listed to try it on"),
        ));
    };
    // Refuse the dialog even with a window, where a person could allow the change.
    tab.evaluate(NOBODY_TO_ASK).await?;
    if !tab.has(add) {
        return Ok(None);
    }
    let Answer { value, .. } = tab.run(add, arguments(json!({"path": path}))).await?;
    let trial = &mut trials[position];
    trial.calls += 1;
    trial.answered = SOUND_OUTCOMES.iter().any(|code| value["code"] == *code);
    if trial.answered {
        return Ok(None);
    }
    let cause = value["error"].as_str().unwrap_or_default();
    let message = format!("on {path} it fails: {cause}");
    Ok(Some(finding::SHOP_FORM.on(add, message)))
}

/// The path of one that is in stock, or else of any.
async fn a_product(tab: &Tab, list: Option<&Tool>) -> Result<Option<String>, BrowserError> {
    let Some(list) = list.filter(|list| list.only_reads()) else {
        return Ok(None);
    };
    for filters in [json!({"in_stock": true}), json!({})] {
        let answer = tab.run(list, arguments(filters)).await?;
        if let Some(path) = answer.value["items"][0]["path"].as_str() {
            return Ok(Some(path.into()));
        }
    }
    Ok(None)
}

fn arguments(object: Value) -> Map<String, Value> {
    object.as_object().cloned().unwrap_or_default()
}
