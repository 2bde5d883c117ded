use serde_json::json;

use crate::config::Config;

const TOOL: &str = "[[tool]]\nname = 'a'\ndescription = 'b'\n\
    input = { type = 'object', properties = { id = {}, q = {}, rows = {} } }\n";

#[test]
fn the_tab_is_told_how_to_send_and_how_to_read() {
    let config = Config::parse(&format!(
        "{TOOL}result = {{ items = 'data', fields = ['user.login'] }}\nerror_when = 'error'\n\
         [tool.fetch]\nmethod = 'put'\npath = '/a/{{id}}'\nbody_from = 'rows'\n\
         headers = {{ X-Version = '2' }}\narguments.q = {{ in = 'header', name = 'X-Q' }}\n\
         csrf.from_response = {{ path = '/cart', header = 'Nonce' }}"
    ));
    let expected = json!({
        "kind": "fetch",
        "method": "PUT",
        "path": "/a/{id}",
        "body": "json",
        "body_from": "rows",
        "headers": {"X-Version": "2"},
        "arguments": {"q": {"in": "header", "name": "X-Q"}},
        "csrf": {"from_response": {"path": "/cart", "header": "Nonce"}},
        "answer": {"result": {"items": "data", "fields": ["user.login"]}, "error_when": "error"},
    });
    assert_eq!(json!(config.owner_tools[0].action), expected);
}

#[test]
fn keys_that_cannot_work_say_why() {
    let get = "fetch.path = '/a/{id}'\n";
    let post = "fetch.path = '/a/{id}'\nfetch.method = 'POST'\n";
    let navigate = "navigate = '/a'\n";
    #[rustfmt::skip]
    let cases = [
        (navigate, "public = true", "has no fetch"),
        (get, "result.fields = ['a..b']", "not a dotted path"),
        (get, "result.fields = ['labels[].name']", "needs no brackets"),
        (post, "public = true", "only a GET"),
        (get, "public = true\nread_only = false", "read_only = false"),
        (get, "public = true\nfetch.csrf.field = 't'", "a visitor's session"),
        (get, "public = true\nfetch.arguments.q = { in = 'header', name = 'Authorization' }",
            "a caller's Authorization"),
        (get, "fetch.headers.Cookie = 'a=b'", "set the header Cookie"),
        (get, "fetch.headers.Sec-Fetch-Site = 'a'", "set the header Sec-Fetch-Site"),
        (get, "fetch.headers.'a b' = 'c'", "not a header's name"),
        (get, "fetch.headers.A = \"b\\nc\"", "one line"),
        (get, "fetch.arguments.q = { in = 'header', name = 'Host' }", "set the header Host"),
        (get, "fetch.arguments.z.in = 'query'", "names z, which is not among"),
        (get, "fetch.arguments.id.in = 'query'", "is in the path"),
        (get, "fetch.arguments.q.in = 'body'", "the body of a GET"),
        (get, "fetch.arguments.q.name = 'rows'", "both be sent as rows"),
        (get, "fetch.body_from = 'rows'", "a GET has no body"),
        (post, "fetch.body_from = 'rows'\nfetch.csrf.field = 't'", "send it as a header"),
        (post, "fetch.csrf.global = 'config.token'", "needs header or param"),
        (post, "fetch.csrf = { global = 'a', meta = 'b', header = 'c' }", "exactly one of"),
        (post, "fetch.csrf.from_response = { path = '/{id}', header = 'N' }", "an argument"),
    ];
    for (action, keys, expected) in cases {
        let text = format!("{TOOL}{action}{keys}");
        let error = Config::from_text("test", &text, std::iter::empty()).unwrap_err();
        assert!(error.to_string().contains(expected), "{keys}: {error}");
    }
}
