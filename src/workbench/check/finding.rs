//! What `check` can find, and what to do about it.

use serde::Serialize;

use crate::browser::Tool;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    Error,
    Warning,
    Note,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct Rule {
    pub(crate) id: &'static str,
    pub(crate) level: Level,
    pub(crate) remedy: &'static str,
}

#[derive(Debug, Serialize)]
pub(crate) struct Finding {
    #[serde(flatten)]
    pub(crate) rule: Rule,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) tool: Option<String>,
    pub(crate) message: String,
}

impl Rule {
    pub(super) fn on_page(self, message: impl Into<String>) -> Finding {
        Finding {
            rule: self,
            tool: None,
            message: message.into(),
        }
    }

    pub(super) fn on(self, tool: &Tool, message: impl Into<String>) -> Finding {
        Finding {
            tool: Some(tool.name.clone()),
            ..self.on_page(message)
        }
    }
}

/// Declares a constant for each rule, and a list of them all for the test below.
macro_rules! rules {
    ($($name:ident $id:literal $level:ident $remedy:literal)*) => {
        $(pub(super) const $name: Rule = Rule { id: $id, level: Level::$level, remedy: $remedy };)*

        #[cfg(test)]
        const ALL: &[Rule] = &[$($name),*];
    };
}

rules! {
    PAGE_STATUS "page-status" Error
        "Check the address, or sign in with --show and --profile."
    INSECURE_PAGE "insecure-page" Error
        "Serve the page over HTTPS; plain HTTP works only on localhost."
    AGENT_CLUSTER "origin-agent-cluster" Error
        "Remove the header, or send `Origin-Agent-Cluster: ?1`."
    PERMISSIONS_POLICY "permissions-policy" Error
        "Take `tools` out of Permissions-Policy, or write `tools=(self)`."
    OPAQUE_ORIGIN "sandboxed-page" Error
        "Add `allow-same-origin` to the `sandbox` directive of the page's policy."
    BLOCKED "content-security-policy" Warning
        "If tools depend on it, allow it in the page's Content-Security-Policy."
    NO_TOOLS "no-tools" Error
        "Register one with document.modelContext.registerTool, put `sitetools serve` in front, or \
         add the tag that `sitetools serve --beside` prints."
    TAG_INERT "tag-inert" Error
        "Put the tag in the page's own HTML as it was printed, and exempt it from whatever \
         rewrites scripts."
    TAG_POLICY "tag-policy" Error
        "Change the Content-Security-Policy, in its header or its <meta> tag."
    TAG_SERVER "tag-server" Error
        "Run `sitetools serve --beside` at that address, behind HTTPS, or correct the tag."
    TAG_ORIGIN "tag-origin" Error
        "If that is `sitetools serve --beside`, set its site.public_url to the page's origin. If \
         not, correct the tag."
    TAG_TWICE "tag-twice" Warning
        "Keep one: whichever runs first has the page."
    TAG_ATTRIBUTES "tag-attributes" Note
        "Add the attribute to the tag."
    FORM_MARKUP "form-markup" Warning
        "Give the form a valid, unique toolname and a tooldescription, and each field a name and \
         a label."
    NAME_LENGTH "name-length" Warning
        "Shorten it to 30 characters."
    NAME_STYLE "name-style" Warning
        "Start with a letter and use only letters, digits, _ and -, which every model provider \
         accepts."
    NAME_CLASH "name-clash" Warning
        "Give each tool a name of its own, across frames and letter case."
    DESCRIPTION_MISSING "description-missing" Error
        "Say what the tool does and when to use it."
    DESCRIPTION_LENGTH "description-length" Warning
        "Keep a tool's description to 500 characters, and a parameter's to 150."
    SCHEMA_INVALID "schema-invalid" Error
        "Make inputSchema a valid JSON Schema of type \"object\"; the browser does not check it."
    HINT_MISSING "hint-missing" Warning
        "Set readOnlyHint on a tool that only reads, and consequentialHint on one that changes \
         something."
    HINT_CONFLICT "hint-conflict" Error
        "Set readOnlyHint only on a tool that changes nothing."
    HINT_UNTRUSTED "hint-untrusted" Note
        "Set untrustedContentHint if the result holds text that others wrote."
    AUTOSUBMIT_SENSITIVE "autosubmit-sensitive" Error
        "Remove toolautosubmit, so that the person reviews the form and submits it."
    AUTOSUBMIT_POST "autosubmit-post" Warning
        "Remove toolautosubmit unless the form only looks something up."
    FORM_ONLY "form-only" Warning
        "Register it from a script as well, or with a [[form]] entry in sitetools.toml."
    FRAME_ONLY "frame-only" Warning
        "Register it in the top page."
    CALL_THROWS "call-throws" Error
        "Fix the tool, and return failures as values: browsers drop a thrown message."
    CALL_FAILS "call-fails" Error
        "Fix the tool. If it needs other arguments, give some under `examples` in its schema."
    CALL_HANGS "call-hangs" Error
        "Make the tool answer, if only with a failure."
    CALL_UNPROVEN "call-unproven" Warning
        "Give arguments that work under `examples` in its schema."
    SHOP_FORM "shop-form" Error
        "Try that product in the lab. If this is no shop, set `shop.enabled = false`."
    SHOP_UNPROVEN "shop-unproven" Note
        "Try a product with `sitetools call --allow-changes`."
    RESULT_EMPTY "result-empty" Warning
        "Return what was found, or say that nothing was."
    RESULT_SIZE "result-size" Warning
        "Return less, and offer the rest through an offset."
    INVALID_ACCEPTED "invalid-accepted" Warning
        "Validate arguments in the tool, and return {isError: true, error} naming the wrong one."
    INVALID_THROWS "invalid-throws" Warning
        "Return {isError: true, error} instead: browsers drop a thrown message."
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_lists_every_finding() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/checking.md");
        let manual = std::fs::read_to_string(path).unwrap();
        for rule in super::ALL {
            let id = rule.id;
            let level = format!("{:?}", rule.level).to_lowercase();
            assert!(manual.contains(&format!("| `{id}` | {level} |")), "{id}");
        }
    }
}
