use serde_json::{Value, json};

use super::{convert_all, json_content, list, one, read, reference};

const NOTES: &str = include_str!("../../../../tests/cases/openapi/notes.yaml");

fn posting(schemas: Value) -> super::Converted {
    let operation = json!({
        "requestBody": json_content(reference("0")),
        "responses": {"200": json_content(reference("0"))},
    });
    one("post /a", operation, schemas)
}

/// Schemas named 0 to 39, each made of a reference to the next.
fn chain(link: impl Fn(Value) -> Value) -> Value {
    let mut schemas = json!({"40": {"type": "string"}});
    for number in 0..40 {
        schemas[number.to_string()] = link(reference(&(number + 1).to_string()));
    }
    schemas
}

#[test]
fn a_schema_that_holds_itself_is_cut_there() {
    let children = json!({"type": "array", "items": reference("0")});
    let converted = posting(json!({"0": {"properties": {"children": children}}}));
    let inner = &converted.tool()["input"]["properties"]["children"]["items"];
    assert_eq!(
        inner["properties"]["children"]["items"],
        json!({"type": "object"})
    );
    converted.assert_says("where it holds itself: children.children.");

    for circle in [
        reference("0"),
        json!({"allOf": [reference("0")]}),
        json!({"oneOf": [reference("0"), reference("0")]}),
        json!({"type": "array", "items": reference("0")}),
        json!({"additionalProperties": reference("0")}),
    ] {
        assert_eq!(posting(json!({"0": circle})).arguments(), ["body"]);
    }
}

#[test]
fn references_that_multiply_are_cut_at_a_stated_level() {
    posting(chain(|next| json!({"properties": {"a": next}}))).assert_says("below level 5");
    let wide = chain(|next| {
        let names = ('a'..='z').map(|name| (name.to_string(), next.clone()));
        json!({"properties": Value::from_iter(names)})
    });
    posting(wide).assert_says("below level 1");
    let all_required = chain(|next| {
        let names = Vec::from_iter(('a'..='z').map(String::from));
        let properties = Value::from_iter(names.iter().map(|name| (name.clone(), next.clone())));
        json!({"required": names, "properties": properties})
    });
    assert_eq!(posting(all_required).arguments().len(), 26);
    posting(chain(|next| json!({"allOf": [next]}))).assert_says("more than 64 schemas");
    for keyword in ["allOf", "oneOf", "prefixItems"] {
        let converted = posting(chain(|next| json!({keyword: vec![next; 9]})));
        assert!(converted.tables.text.len() < 10_000, "{keyword}");
    }
}

#[test]
fn a_document_that_cannot_be_read_names_the_cause() {
    let mut bomb = "a0: &a0 [x, x]\n".to_owned();
    for level in 1..40 {
        bomb += &format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1);
    }
    let long_bomb = format!("a: &a {}\nb: [{}]", "x".repeat(1 << 20), "*a,".repeat(1000));
    for (text, expected) in [
        (" \n", "it is empty"),
        ("<!doctype html>", "an HTML or XML page"),
        ("{\"openapi\": ", "not valid JSON"),
        ("a: b\n c: d", "line 2"),
        ("name: a", "not an OpenAPI document"),
        ("swaggerVersion: '1.2'", "its version is 1.2"),
        ("openapi: 3.1.0\nwebhooks: {}", "no `paths`"),
        (&"[".repeat(100_000), "nested more than"),
        (&format!("a: {}", "[".repeat(100_000)), "nested more than"),
        (&"- ".repeat(100_000), "nested more than"),
        (&bomb, "aliases repeat too much"),
        (&long_bomb, "aliases repeat too much"),
    ] {
        let problem = read(text.as_bytes()).err().unwrap();
        assert!(problem.contains(expected), "{expected}: {problem}");
    }
}

#[test]
fn a_document_reads_alike_however_it_was_saved() {
    let converted = convert_all(&read(NOTES.as_bytes()).unwrap());
    let language = &converted.tool()["input"]["properties"]["country"];
    assert_eq!(language["enum"], json!(["NO", "on", "007"]));
    assert_eq!(converted.tool()["result"]["items"], "data");

    let as_json = read(NOTES.as_bytes()).unwrap().root().to_string();
    for text in [NOTES, &as_json] {
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [marked.as_bytes(), &little, &big] {
            let again = convert_all(&read(bytes).unwrap());
            assert_eq!(again.tables.text, converted.tables.text);
        }
    }
}

/// The JSON pointer of every value.
fn pointers(value: &Value, here: String, all: &mut Vec<String>) {
    for (key, inner) in crate::workbench::openapi::document::entries(value) {
        let step = key.replace('~', "~0").replace('/', "~1");
        pointers(inner, format!("{here}/{step}"), all);
    }
    for (position, inner) in value.as_array().into_iter().flatten().enumerate() {
        pointers(inner, format!("{here}/{position}"), all);
    }
    all.push(here);
}

fn mutate(document: &mut Value, random: &mut fastrand::Rng) {
    #[rustfmt::skip]
    const WORDS: [&str; 28] = [
        "", " ", "{", "{}", "/{a}/{a}", "\"\n[[tool]]\u{0}", "é", "a.b", "a[]", "$ref", "id",
        "body", "array", "object", "file", "null", "path", "header", "formData", "required",
        "enum", "items", "oneOf", "allOf", "default", "pattern", "content", "get",
    ];
    let mut all = Vec::new();
    pointers(document, String::new(), &mut all);
    let other = random.choice(&all).unwrap();
    let word = random.choice(WORDS).unwrap();
    let replacement = match random.u8(..6) {
        0 => json!({"$ref": format!("#{other}")}),
        1 => document.pointer(other).unwrap().clone(),
        2 => random
            .choice([json!(null), json!(true), json!([]), json!({})])
            .unwrap(),
        3 => random
            .choice([json!(-1), json!(u64::MAX), json!(1e300), json!(0.5)])
            .unwrap(),
        _ => word.into(),
    };
    match document.pointer_mut(random.choice(&all).unwrap()).unwrap() {
        Value::Object(table) if random.bool() => {
            table.insert(random.choice(WORDS).unwrap().into(), replacement);
        }
        Value::Object(table) if !table.is_empty() && random.bool() => {
            let key = random.choice(table.keys()).unwrap().clone();
            let moved = table.remove(&key).unwrap();
            table.insert(word.into(), moved);
        }
        target => *target = replacement,
    }
}

#[test]
fn whatever_is_written_from_a_damaged_document_loads() {
    const ROUNDS: u64 = 400;
    let sound = read(NOTES.as_bytes()).unwrap().root().clone();
    let mut tools = 0;
    for seed in 0..ROUNDS {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut damaged = sound.clone();
        if random.bool() {
            damaged["openapi"] = "2.0".into();
        }
        for _ in 0..random.u8(1..16) {
            mutate(&mut damaged, &mut random);
        }
        if let Ok(document) = read(damaged.to_string().as_bytes())
            && !list(&document).operations.is_empty()
        {
            tools += convert_all(&document).tools.len();
        }
    }
    assert!(tools > ROUNDS as usize, "{tools}");
}
