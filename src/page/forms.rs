//! A page's forms and schema.org types, from which `init` proposes tools.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use dom_query::{Document, Selection};
use regex::Regex;
use serde_json::Value;

use super::{PageError, document};
use crate::config::Limits;

const LONGEST_LABEL: usize = 80;
const NOT_FILLED: [&str; 7] = [
    "hidden", "password", "file", "submit", "button", "reset", "image",
];

static SECRET: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)passw|pwd|\bcc(-|_?num)|one-time|(credit|debit).?card|card.?(n(um|o)|code|cv)|(security|verification).?code|(\b|_)(cv[cv]2?|t?otp(code)?)(\b|_)").expect("a valid expression")
});
static SEARCH_BUTTON: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)^\W*$|search|find|go\b|such|busc|cherch|cerca|[検搜]")
        .expect("the pattern is valid")
});
static TRAP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("(?i)honeypot|bot.?field|gotcha|captcha").expect("a valid expression")
});

pub(crate) struct Markup {
    pub(crate) forms: Vec<Form>,
    /// The types at the top of the page's JSON-LD.
    pub(crate) types: BTreeSet<String>,
}

pub(crate) struct Form {
    pub(crate) kind: FormKind,
    /// Each finds this form first on its page. The sturdiest comes first.
    pub(crate) selectors: Vec<String>,
    /// What the page calls the form, best first.
    pub(crate) labels: Vec<String>,
    /// The names of the fields that a tool would fill, each with its label.
    pub(crate) fields: Vec<(String, String)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FormKind {
    Search,
    /// The site gave it a `toolname`.
    Declared,
    /// It asks for a password, a card or a one-time code.
    Secret,
    Other,
}

impl Markup {
    pub(crate) fn read(
        html: &[u8],
        content_type: Option<&str>,
        limits: &Limits,
    ) -> Result<Self, PageError> {
        let document = document::parse(html, content_type, limits)?;
        let forms = document
            .select("form")
            .iter()
            .map(|form| read_form(&form, &document))
            .collect();
        let mut types = BTreeSet::new();
        for script in document.select("script[type='application/ld+json']").iter() {
            collect_types(
                &serde_json::from_str(&script.text()).unwrap_or_default(),
                &mut types,
            );
        }
        Ok(Self { forms, types })
    }
}

fn collect_types(value: &Value, types: &mut BTreeSet<String>) {
    match value {
        Value::String(name) => types.extend(name.rsplit(['/', ':']).next().map(String::from)),
        Value::Array(values) => values.iter().for_each(|value| collect_types(value, types)),
        Value::Object(_) => ["@type", "@graph"]
            .iter()
            .for_each(|key| collect_types(&value[key], types)),
        _ => {}
    }
}

fn attribute(element: &Selection, name: &str) -> String {
    element.attr(name).unwrap_or_default().to_string()
}

fn tidy(text: &str) -> String {
    text.split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .chars()
        .take(LONGEST_LABEL)
        .collect()
}

fn read_form(form: &Selection, document: &Document) -> Form {
    let controls: Vec<Selection> = form.select("input, select, textarea").iter().collect();
    let mut fields: Vec<(String, String)> = Vec::new();
    for control in controls.iter().filter(|control| is_filled(control)) {
        let name = attribute(control, "name");
        if !name.is_empty() && fields.iter().all(|(known, _)| *known != name) {
            fields.push((name, field_label(control, form)));
        }
    }
    let button = form
        .select("button:not([type=button], [type=reset]), input[type=submit]")
        .first();
    let heading = form
        .select("legend, h1, h2, h3, h4")
        .first()
        .text()
        .to_string();
    let labels = [
        attribute(form, "aria-label"),
        heading,
        button.text().to_string(),
        attribute(&button, "value"),
    ];
    let labels = labels
        .iter()
        .map(|label| tidy(label))
        .filter(|label| !label.is_empty())
        .collect();
    Form {
        kind: kind(form, &controls),
        selectors: selectors(form, &fields, document),
        labels,
        fields,
    }
}

fn identity(control: &Selection) -> String {
    ["name", "id", "type", "autocomplete"]
        .map(|name| attribute(control, name))
        .join(" ")
}

fn is_filled(control: &Selection) -> bool {
    !NOT_FILLED.contains(&attribute(control, "type").to_lowercase().as_str())
        && !TRAP.is_match(&identity(control))
        && !control
            .is("[disabled], [readonly], [hidden], [tabindex='-1'], form [aria-hidden=true] *")
}

fn field_label(control: &Selection, form: &Selection) -> String {
    let id = control.attr("id");
    let label = form
        .select("label[for]")
        .iter()
        .find(|label| label.attr("for") == id);
    let around = control.ancestors(None).filter("label").immediate_text();
    let texts = [
        label.map(|label| label.text()),
        Some(around),
        control.attr("aria-label"),
        control.attr("placeholder"),
    ];
    texts
        .iter()
        .flatten()
        .map(|text| tidy(text))
        .find(|text| !text.is_empty())
        .unwrap_or_default()
}

/// Search forms are told by the same signs as in the runtime, which makes `search_form` of them.
fn kind(form: &Selection, controls: &[Selection]) -> FormKind {
    let is_search_field = |control: &Selection| {
        let name = attribute(control, "name").to_lowercase();
        let is_named_so = ["q", "s", "query", "keyword", "keywords"].contains(&&*name)
            || name.starts_with("search");
        control.is("[type=search]") || (is_named_so && control.is("input:not([type]), [type=text]"))
    };
    let is_marked = form.is("[role=search], [role=search] *, search *");
    let (is_typed, has_field) = (
        form.select("[type=search]").exists(),
        controls.iter().any(is_search_field),
    );
    let button = form
        .select("button:not([type=button], [type=reset]), input[type=submit]")
        .first();
    let says_search =
        SEARCH_BUTTON.is_match(&format!("{}{}", button.text(), attribute(&button, "value")));
    let has_action = form.is("[action]:not([action=''], [action^='#'])");
    let is_search = match form.is("[method=post i]") {
        _ if form
            .select("select[name=action], select[name$=_action]")
            .exists() =>
        {
            false
        }
        true => is_marked && (is_typed || (has_field && form.is("[role=search]"))),
        false => is_marked || (has_field && (has_action || (is_typed && says_search))),
    };
    if form.has_attr("toolname") {
        FormKind::Declared
    } else if controls
        .iter()
        .any(|control| SECRET.is_match(&identity(control)))
    {
        FormKind::Secret
    } else if is_search
        && !controls
            .iter()
            .any(|control| control.is("textarea, [type=email], [type=file]"))
    {
        FormKind::Search
    } else {
        FormKind::Other
    }
}

fn selectors(form: &Selection, fields: &[(String, String)], document: &Document) -> Vec<String> {
    let is_word = |text: &str| {
        text.starts_with(|c: char| c.is_ascii_alphabetic())
            && text
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
    };
    let mut selectors = Vec::new();
    selectors.extend(
        form.attr("id")
            .filter(|id| is_word(id))
            .map(|id| format!("form#{id}")),
    );
    for name in ["id", "name", "action"] {
        let value = form.attr(name).filter(|value| !value.is_empty());
        selectors.extend(value.map(|value| format!("form[{name}={}]", css_string(&value))));
    }
    let classes = attribute(form, "class");
    selectors.extend(
        classes
            .split_whitespace()
            .filter(|class| is_word(class))
            .map(|class| format!("form.{class}")),
    );
    selectors.extend(
        fields
            .iter()
            .map(|(name, _)| format!("form:has([name={}])", css_string(name))),
    );
    let first_id = |selection: &Selection| selection.nodes().first().map(|node| node.id);
    selectors.retain(|selector| {
        document
            .try_select(selector)
            .is_some_and(|found| first_id(&found) == first_id(form))
    });
    selectors
}

fn css_string(text: &str) -> String {
    let escaped = |c: char| match c {
        c if c.is_control() || matches!(c, '"' | '\\') => format!("\\{:x} ", u32::from(c)),
        c => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}
