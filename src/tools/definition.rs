//! The one definition of each tool, made from the configuration and what the index holds.

use serde_json::json;

use super::arguments::Schema;
use super::parameters::Parameters;
use super::{Kind, Tool, output, owner, page_forms, shop, title};
use crate::config::built_in_tools::{self, BuiltInTool, Effect, Needs, Runs};
use crate::config::{Config, FormTool, Learned, PathPatterns};
use crate::index::{Catalog, Certainty, Index, Shop};

/// Every tool that the site has. Without an index there are no collections yet.
pub(crate) fn definitions(config: &Config, index: Option<&Index>) -> Vec<Tool> {
    let no_catalog = Catalog::default();
    let catalog = index.map_or(&no_catalog, Index::catalog);
    let shop = shop(config, index);
    let mut tools = Vec::new();
    let mut offer = |own_name: &str, tool: Tool| {
        if config.is_enabled(own_name) {
            tools.push(with_overrides(tool, own_name, config));
        }
    };
    for row in built_in_tools::table(&config.collections) {
        // Let an owner's tool keep a name that the cart or a learned collection would take.
        if config.declares(&config.built_in_name(&row.name)) {
            continue;
        }
        let Some(certainty) = is_met(row.needs, config, catalog, shop.as_ref()) else {
            continue;
        };
        let mut tool = built_in_tool(&row, config, index);
        if certainty == Certainty::Possible {
            tool.await_in_tab();
        }
        offer(&row.name, tool);
    }
    for form in &config.forms {
        offer(form.name.as_str(), form_tool(form, config));
    }
    for (position, tool) in config.owner_tools.iter().enumerate() {
        offer(
            tool.name.as_str(),
            owner::definition(tool, position, config),
        );
    }
    tools
}

/// How sure it is that the site has what a tool needs. `None` if it does not.
fn is_met(
    needs: Needs,
    config: &Config,
    catalog: &Catalog,
    shop: Option<&Shop>,
) -> Option<Certainty> {
    match needs {
        Needs::Nothing | Needs::PageNotExcluded => Some(Certainty::Found),
        Needs::Items(position) | Needs::PageOfItem(position) => {
            let name = &config.collections[position].name;
            (catalog.collections.contains_key(name)).then_some(Certainty::Found)
        }
        Needs::Cart => shop.map(|shop| shop.cart),
        Needs::CouponField => shop.map(|shop| shop.coupons),
    }
}

pub(super) fn built_in_tool(row: &BuiltInTool, config: &Config, index: Option<&Index>) -> Tool {
    let no_catalog = Catalog::default();
    let catalog = index.map_or(&no_catalog, Index::catalog);
    let nothing_learned = Learned::default();
    let learned = index.map_or(&nothing_learned, |index| &index.summary.learned);
    let parameters = Parameters::of(&row.arguments, config, catalog);
    let (runner, accepted) = match row.runs {
        Runs::OnServer { in_tab_first, .. } => {
            let accepted = Schema::new(parameters.accepted_schema())
                .expect("the schemas of built-in tools are valid");
            (in_tab_first.unwrap_or("server"), Some(accepted))
        }
        Runs::InTab(runner) => (runner, None),
    };
    let runs_on_server = accepted.is_some();
    Tool {
        kind: Kind::BuiltIn(row.id),
        name: config.built_in_name(&row.name),
        title: title::of_name(&row.name),
        description: row.description.clone(),
        input_schema: parameters.shown_schema(),
        accepted,
        output_schema: output::of_built_in(row.result, config, learned),
        effect: row.effect,
        gives_site_text: true,
        is_public: runs_on_server && row.effect == Effect::Reads && !row.needs.is_about_a_tab(),
        needs: row.needs,
        when: PathPatterns::default(),
        run: json!({"kind": runner}),
    }
}

fn form_tool(form: &FormTool, config: &Config) -> Tool {
    let mut run = json!({
        "kind": "form",
        "selector": form.selector,
        "readOnly": form.read_only,
        "declarative": form.declarative,
        "fields": form.fields,
    });
    if form.confirms() {
        run["confirms"] = true.into();
        run["payment"] = page_forms::payment();
    }
    // The tab adds the form's fields.
    let mut input_schema = json!({"type": "object", "properties": {}});
    if form.read_only {
        let paging = [built_in_tools::TEXT_OFFSET];
        input_schema = Parameters::of(&paging, config, &Catalog::default()).shown_schema();
    }
    Tool {
        kind: Kind::Form,
        name: config.declared_name(form.name.as_str()),
        title: title::of_name(form.name.as_str()),
        description: form.description.0.clone(),
        input_schema,
        accepted: None,
        output_schema: output::of_form(form),
        effect: if form.read_only {
            Effect::Reads
        } else {
            Effect::Changes
        },
        // Only these forms are sent and their answer read. Any other is just filled.
        gives_site_text: form.read_only || form.confirms(),
        is_public: false,
        needs: Needs::Nothing,
        when: form.when.clone(),
        run,
    }
}

fn with_overrides(mut tool: Tool, own_name: &str, config: &Config) -> Tool {
    let Some(change) = config.tools.overrides.get(own_name) else {
        return tool;
    };
    if let Some(title) = &change.title {
        tool.title = title.0.clone();
    } else if let Some(name) = &change.name {
        tool.title = title::of_name(name.as_str());
    }
    if let Some(description) = &change.description {
        tool.description = description.0.clone();
    }
    if let Some(when) = &change.when {
        tool.when = when.clone();
    }
    tool
}
