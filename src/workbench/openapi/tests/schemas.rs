use serde_json::{Value, json};

use super::{Converted, json_content, one, reference};

fn posting(body: Value, schemas: Value) -> Converted {
    one(
        "post /a",
        json!({"requestBody": json_content(body)}),
        schemas,
    )
}

fn written(schema: &Value) -> Value {
    let body = json!({"required": ["it"], "properties": {"it": schema}});
    posting(body, json!({})).tool()["input"]["properties"]["it"].clone()
}

#[test]
fn a_schema_becomes_one_that_providers_accept() {
    let text = json!({"type": "string"});
    #[rustfmt::skip]
    let cases = [
        (json!({"type": "array"}), json!({"type": "array", "items": {}})),
        (json!({"type": "string", "nullable": true}), json!({"anyOf": [text, {"type": "null"}]})),
        (json!({"type": ["string", "null"]}), json!({"anyOf": [text, {"type": "null"}]})),
        (json!({"type": "number", "minimum": 0, "exclusiveMinimum": true}),
            json!({"type": "number", "exclusiveMinimum": 0})),
        (json!({"type": "integer", "maximum": u64::MAX}), json!({"type": "integer"})),
        (json!({"type": "integer", "minimum": 2, "maximum": 1}), json!({"type": "integer"})),
        (json!({"type": "string", "enum": [1, "a", null, "a"]}),
            json!({"type": "string", "enum": ["1", "a"]})),
        (json!({"oneOf": [{"const": "a"}, {"const": "b"}]}),
            json!({"type": "string", "enum": ["a", "b"]})),
        (json!({"type": "integer", "default": "5"}), json!({"type": "integer", "default": 5})),
        (json!({"type": "integer", "minimum": 1, "default": 0}),
            json!({"type": "integer", "minimum": 1})),
        (json!({"type": "string", "format": "date", "default": "today"}),
            json!({"type": "string", "format": "date"})),
        (json!({"type": "string", "default": null, "format": "uri", "example": 1}), text.clone()),
        (json!({"allOf": [text, {"maxLength": 3}]}), json!({"type": "string", "maxLength": 3})),
    ];
    for (schema, expected) in cases {
        assert_eq!(written(&schema), expected, "{schema}");
    }
}

#[test]
fn only_a_pattern_that_works_everywhere_is_kept() {
    let is_kept = |pattern: &str| {
        written(&json!({"type": "string", "pattern": pattern}))["pattern"] == pattern
    };
    for pattern in [r"^[a-z\-]{2,8}$", r"^(?:\d+|v\.\w*?)$"] {
        assert!(is_kept(pattern), "{pattern}");
    }
    #[rustfmt::skip]
    let unsound = [
        "[", "(a", "a**", "a{", r"a\-b", r"[\w-.]", "[z-a]", "(?i)a", "(?=a)", "[[:alpha:]]",
        r"\Aa\z", "/^a$/i",
    ];
    for pattern in unsound {
        assert!(!is_kept(pattern), "{pattern}");
    }
}

#[test]
fn the_default_of_an_optional_argument_is_not_sent() {
    let state = json!({"type": "string", "default": "open", "description": "The state"});
    let converted = posting(json!({"properties": {"state": state}}), json!({}));
    let expected = json!({"type": "string", "description": "The state. Default: \"open\"."});
    assert_eq!(converted.tool()["input"]["properties"]["state"], expected);
}

#[test]
fn the_forms_of_a_body_are_merged_into_one_object() {
    let form = |kind: &str, own: &str| {
        let properties = json!({"kind": {"enum": [kind]}, own: {"type": "integer"}});
        json!({"allOf": [reference("Base"), {"required": [own], "properties": properties}]})
    };
    let base = json!({
        "required": ["id", "kind"],
        "properties": {"id": {"readOnly": true}, "kind": {"type": "string"}},
    });
    let body = json!({"oneOf": [form("text", "words"), form("list", "rows")]});
    let expected = json!({
        "type": "object",
        "required": ["kind"],
        "properties": {
            "kind": {"type": "string", "enum": ["text", "list"]},
            "words": {"type": "integer"},
            "rows": {"type": "integer"},
        },
    });
    assert_eq!(
        posting(body, json!({"Base": base})).tool()["input"],
        expected
    );
}

#[test]
fn descriptions_are_plain_and_short() {
    let markup = "<p>Use **one** [id](https://a.example) &amp; `<id>`.</p>\n\u{1b}[2J";
    let description = &written(&json!({"type": "string", "description": markup}))["description"];
    assert_eq!(description, "Use one id & <id>. [2J");

    let long = "This sentence has forty characters, yes. ".repeat(40);
    let description = &written(&json!({"type": "string", "description": long}))["description"];
    assert_eq!(description, long[..3 * 41].trim_end());
    let operation = json!({"summary": "Add", "description": long});
    let converted = one("get /a", operation, json!({}));
    let expected = format!("Add. {}", long[..12 * 41].trim_end());
    assert_eq!(converted.tool()["description"], expected);
}
