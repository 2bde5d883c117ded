use serde_json::{Value, json};

use super::{json_content, one, reference};

fn object(names: &str) -> Value {
    let mut properties = json!({});
    for name in names.split(' ') {
        properties[name] = json!({"type": "string"});
    }
    json!({"type": "object", "properties": properties})
}

fn list_of(row: Value) -> Value {
    json!({"type": "array", "items": row})
}

fn result_for(answer: Value) -> Value {
    let mut ticket = object("body number title state html_url url");
    ticket["properties"]["user"] = object("id login avatar_url");
    ticket["properties"]["labels"] = list_of(object("id name color"));
    let operation = json!({"responses": {"200": json_content(answer)}});
    one("get /a", operation, json!({"Ticket": ticket})).tool()["result"].clone()
}

#[test]
fn a_list_keeps_what_tells_its_rows_apart() {
    let tickets = list_of(reference("Ticket"));
    let fields = json!([
        "number",
        "title",
        "state",
        "user.login",
        "labels.name",
        "html_url"
    ]);
    assert_eq!(result_for(tickets.clone()), json!({"fields": fields}));

    let page = json!({"properties": {"total_count": {"type": "integer"}, "tickets": tickets}});
    assert_eq!(
        result_for(page.clone()),
        json!({"items": "tickets", "fields": fields})
    );
    let wrapped = json!({"properties": {"ok": {"type": "boolean"}, "data": page}});
    assert_eq!(result_for(wrapped)["items"], "data.tickets");
}

#[test]
fn a_cursor_is_kept_beside_the_rows() {
    let tickets = list_of(reference("Ticket"));
    let result =
        result_for(json!({"properties": {"data": tickets, "meta": object("next_cursor")}}));
    let fields = result["fields"].as_array().unwrap();
    assert_eq!(result["items"], Value::Null);
    assert_eq!(fields[0], "data.number");
    assert_eq!(fields[fields.len() - 1], "meta.next_cursor");
}

#[test]
fn one_thing_keeps_its_text_and_is_not_taken_for_its_list() {
    #[rustfmt::skip]
    let fields = [
        "body", "number", "title", "state", "html_url", "url", "user.login", "labels.name",
    ];
    assert_eq!(result_for(reference("Ticket")), json!({"fields": fields}));
}

#[test]
fn small_rows_and_records_stay_whole() {
    assert_eq!(result_for(list_of(object("id name color"))), Value::Null);
    assert_eq!(
        result_for(list_of(object("id a b c d e f g h i j k"))),
        Value::Null
    );
}
