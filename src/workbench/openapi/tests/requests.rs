use serde_json::{Value, json};

use super::{convert, json_content, one};

fn parameter(name: &str, place: &str) -> Value {
    json!({"name": name, "in": place, "schema": {"type": "string"}})
}

#[test]
fn names_that_clash_or_are_illegal_are_told_apart() {
    let operation = json!({
        "parameters": [
            parameter("id", "header"), parameter("id", "query"), parameter("id", "path"),
            parameter("filter[state]", "query"), parameter("$top", "query"),
            parameter("top", "query"), parameter("note id", "path"),
        ],
        "requestBody": json_content(json!({"properties": {"id": {"type": "integer"}}})),
    });
    let converted = one("put /a/{id}/{note id}", operation, json!({}));
    let expected = json!({
        "method": "PUT",
        "path": "/a/{id}/{note_id}",
        "arguments": {
            "query_id": {"in": "query", "name": "id"},
            "filter_state": {"in": "query", "name": "filter[state]"},
            "query_top": {"in": "query", "name": "$top"},
            "top": {"in": "query"},
            "body_id": {"name": "id"},
            "header_id": {"in": "header", "name": "id"},
        },
    });
    assert_eq!(converted.tool()["fetch"], expected);
    converted.assert_says("# fetch.csrf");
    assert!(!converted.tables.text.contains("public"));
}

#[test]
fn swagger_has_its_own_bodies_and_lists() {
    let converted = convert(
        "swagger: 2.0
host: api.notes.example
basePath: /v1/
parameters:
  tags: {name: tags, in: query, type: array, items: {type: string}, collectionFormat: tsv}
paths:
  /notes/{ids}:
    parameters:
      - {name: ids, in: path, type: array, items: {type: integer}}
      - {name: limit, in: query, type: string}
    get:
      parameters: [{$ref: '#/parameters/tags'}, {name: limit, in: query, type: integer}]
    post:
      consumes: [multipart/form-data]
      parameters:
        - {name: title, in: formData, type: string}
        - {name: scan, in: formData, type: file}
    put:
      parameters: [{name: rows, in: body, required: true, schema: {type: array}}]",
    );
    let [get, post, put] = converted.tools.as_slice() else {
        panic!("{}", converted.tables.text);
    };
    assert_eq!(get["fetch"]["path"], "/v1/notes/{ids}");
    let separators = json!({"ids": {"separator": ","}, "tags": {"separator": "\t"}});
    assert_eq!(get["fetch"]["arguments"], separators);
    assert_eq!(get["input"]["properties"]["limit"]["type"], "integer");
    assert_eq!(post["fetch"]["body"], "multipart");
    assert_eq!(put["fetch"]["body_from"], "body");
    converted.assert_says("Not offered, as a file upload: scan.");
    converted.assert_says("For each tool: The document puts the API at api.notes.example.");
}

#[test]
fn the_nearest_server_gives_the_base_path() {
    let variables = json!({"host": {"default": "a.example"}, "v": {"default": 2}});
    for (address, expected) in [
        ("https://{host}/api/v{v}/", "/api/v2/notes"),
        ("{scheme}://{tenant}.example:{port}", "/notes"),
        ("//a.example/api", "/api/notes"),
        ("a.example/api", "/api/notes"),
        ("/{shop}/api", "/{shop}/api/notes"),
        ("v1", "/docs/v1/notes"),
        ("../api", "/api/notes"),
    ] {
        let operation = json!({"servers": [{"url": address, "variables": variables}]});
        let converted = one("get /notes", operation, json!({}));
        assert_eq!(converted.tool()["fetch"]["path"], expected, "{address}");
    }
}

#[test]
fn references_are_followed_with_their_escapes_and_siblings() {
    let converted = convert(
        "openapi: 3.1.0
paths:
  /a~b/{id}:
    parameters: [{name: id, in: path, description: Far, schema: {type: integer}}]
  /notes/{id}: {$ref: '#/components/pathItems/note'}
components:
  pathItems:
    note:
      get:
        parameters: [{$ref: '#/paths/~1a~0b~1%7Bid%7D/parameters/0', description: Near}]",
    );
    let expected = json!({"id": {"type": "integer", "description": "Near"}});
    assert_eq!(converted.tool()["input"]["properties"], expected);
}

#[test]
fn an_object_in_a_query_becomes_its_properties() {
    let filter = json!({"properties": {"state": {"type": "string"}, "ids": {"type": "array"}}});
    let operation = json!({"parameters": [
        {"name": "filter", "in": "query", "style": "deepObject", "schema": filter},
        {"name": "any", "in": "query", "style": "deepObject", "schema": {"type": "object"}},
        {"name": "X-Version", "in": "header", "required": true, "schema": {"enum": ["2"]}},
    ]});
    let converted = one("get /notes", operation, json!({}));
    let fetch = &converted.tool()["fetch"];
    let expected = json!({
        "filter_state": {"name": "filter[state]"},
        "filter_ids": {"name": "filter[ids][]"},
    });
    assert_eq!(fetch["arguments"], expected);
    assert_eq!(fetch["headers"], json!({"X-Version": "2"}));
    converted.assert_says("a deepObject without named properties: any.");
}

#[test]
fn secrets_and_credentials_are_never_offered() {
    let converted = convert(
        "openapi: 3.0.3
security: [{key: []}]
components: {securitySchemes: {key: {type: apiKey, in: query, name: k}}}
paths:
  /profile:
    patch:
      parameters:
        - {name: k, in: query, required: true}
        - {name: api_key, in: query, required: true}
        - {name: page_token, in: query}
        - {name: Authorization, in: header}
        - {name: sid, in: cookie}
      requestBody:
        content:
          application/json:
            schema:
              properties:
                newPassword: {type: string}
                word: {type: string, format: password}
                otp: {type: integer}
                reset_password: {type: boolean}
                card: {properties: {number: {}, cvc: {}, holder: {type: string}}}",
    );
    assert_eq!(
        converted.arguments(),
        ["page_token", "reset_password", "card"]
    );
    let card = &converted.tool()["input"]["properties"]["card"];
    assert_eq!(card["properties"], json!({"holder": {"type": "string"}}));
    assert_eq!(card["additionalProperties"], false);
    converted.assert_says("asks for authentication (query k)");
    converted.assert_says("a cookie, which only the browser sets: sid.");
}

#[test]
fn an_operation_that_cannot_be_a_tool_says_why() {
    let body = |media_type: &str, schema: Value| {
        let content = json!({media_type: {"schema": schema}});
        json!({"requestBody": {"required": true, "content": content}})
    };
    let user = json!({"required": ["password"], "properties": {"password": {}}});
    let sign_in = json!({"required": ["user"], "properties": {"user": user}});
    let upload = json!({"properties": {"scan": {"type": "string", "format": "binary"}}});
    let referring = |target: &str| json!({"parameters": [{"$ref": target}]});
    #[rustfmt::skip]
    let cases = [
        ("head /a", json!({}), "cannot send HEAD"),
        ("get /a/../b", json!({}), "not a usable path"),
        ("get /a/{b", json!({}), "not a usable path"),
        ("get /{api_key}/a", json!({}), "api_key, which is a key or token"),
        ("get /a", body("application/json", json!({})), "cannot send with GET"),
        ("post /a", body("application/xml", json!({})), "its body is application/xml"),
        ("post /a", body("application/json", sign_in), "user.password, which is a password"),
        ("post /a", body("multipart/form-data", upload), "only file uploads"),
        ("get /a", referring("https://b.example/a#/b"), "another host, and is not fetched"),
        ("get /a", referring("#/nowhere"), "#/nowhere points at nothing"),
        ("get /a", referring("#/paths/~1a/get/parameters/0"), "leads in a circle"),
    ];
    for (route, operation, expected) in cases {
        let converted = one(route, operation, json!({}));
        assert!(converted.tools.is_empty(), "{expected}");
        converted.assert_says(expected);
    }
}

#[test]
fn a_get_that_acts_needs_the_dialog() {
    for (path, id, summary, acts) in [
        ("/logout", "", "", true),
        ("/notes/{id}/delete", "", "", true),
        ("/#Action=DeleteNote", "", "", true),
        ("/a", "userLogOut", "", true),
        ("/a", "deleteList", "", true),
        ("/a", "sendInvoice", "", true),
        ("/a", "", "Removes a note", true),
        ("/a", "listDeletedNotes", "", false),
        ("/a", "book_list", "Book titles", false),
        ("/notes/{id}", "getNote", "Get a note", false),
    ] {
        let operation = json!({"operationId": id, "summary": summary});
        let converted = one(&format!("get {path}"), operation, json!({}));
        assert_eq!(converted.tool()["read_only"] == false, acts, "{path} {id}");
        assert_eq!(converted.tables.text.contains("# public"), !acts);
    }
}

#[test]
fn tool_names_are_legal_short_and_our_own() {
    let long = "organisations.departments.employees.timesheets.approvals.reminders.list";
    for (path, id, summary, expected) in [
        ("/a", "listHTTPRoutes", "", "list_http_routes"),
        ("/a", "searchSite", "", "api_search_site"),
        ("/a", "listProducts", "", "api_list_products"),
        ("/a", "3dModels", "", "api_3d_models"),
        (
            "/a",
            "NoteController_findArchivedUsingGET",
            "",
            "note_find_archived",
        ),
        ("/a", long, "List the reminders", "list_reminders"),
        (
            "/a",
            long,
            "",
            "organisations_timesheets_approvals_reminders_list",
        ),
        (
            "/v1/shops/{shop}/notes/{id}",
            "",
            "",
            "get_shops_notes_by_id",
        ),
        ("/notes", "一覧", "", "get_notes"),
    ] {
        let operation = json!({"operationId": id, "summary": summary});
        let converted = one(&format!("get {path}"), operation, json!({}));
        assert_eq!(converted.tool()["name"], expected);
    }
}
