//! `sitetools init --openapi`.

use std::fs;

use axum::response::{IntoResponse as _, Redirect};
use serde_json::{Value, json};

use crate::support::{Finished, Origin, Workspace, html, page};

const NOTES: &str = include_str!("../cases/openapi/notes.yaml");

fn with_notes() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("api.yaml", NOTES);
    workspace
}

async fn init(workspace: &Workspace, document: &str, more: &[&str]) -> Finished {
    workspace
        .run(&[&["init", "--openapi", document], more].concat())
        .await
}

fn written(workspace: &Workspace) -> Value {
    toml::from_str(&fs::read_to_string(workspace.path("sitetools.toml")).unwrap()).unwrap()
}

fn names(rows: &Value) -> Vec<&str> {
    let rows = rows.as_array().unwrap().iter();
    rows.map(|row| row["name"].as_str().unwrap()).collect()
}

#[tokio::test]
async fn without_operations_it_lists_them_and_writes_nothing() {
    let workspace = Workspace::new();
    workspace.write(
        "api.yaml",
        NOTES.replace("Add a note", r#""Add\e[2J\n a note""#),
    );
    let shown = init(&workspace, "api.yaml", &[]).await.stdout;
    assert!(shown.contains("POST   /notes  Add [2J a note\n"), "{shown}");
    assert!(shown.contains("cannot be a tool: it needs scan, which is a file upload"));
    assert!(shown.contains("4 operations, of which 3 can be tools"));

    let listing = init(&workspace, "api.yaml", &["--json"]).await.json();
    let expected = ["listNotes", "addNote", "delete_notes_by_id", "uploadScan"];
    assert_eq!(names(&listing["operations"]), expected);
    assert_eq!(fs::read_dir(workspace.path("")).unwrap().count(), 1);
}

#[tokio::test]
async fn only_the_named_operations_are_written() {
    let workspace = with_notes();
    let chosen = "LISTNOTES, delete /notes/{id},uploadScan,listNotes,";
    let report = init(&workspace, "api.yaml", &["--operations", chosen, "--json"])
        .await
        .json();
    assert_eq!(report["added"], json!(["list_notes", "delete_notes_by_id"]));
    assert_eq!(report["openapi"]["skipped"][0]["operation"], "uploadScan");
    let file = written(&workspace);
    assert_eq!(
        Vec::from_iter(file.as_object().unwrap().keys()),
        ["version", "tool"]
    );
    assert!(!workspace.path(".sitetools").exists());

    workspace.write("site/index.html", html("Home", "<p>Welcome.</p>"));
    let server = workspace.serve("site").await;
    let manifest = server.get("/_sitetools/tools.json", &[]).await.text();
    assert!(manifest.contains("/api/v1/notes/{id}"), "{manifest}");
}

#[tokio::test]
async fn nothing_is_written_for_a_wrong_name_or_without_a_tool() {
    let workspace = with_notes();
    workspace.write("twice.yaml", NOTES.replace("addNote", "listNotes"));
    for (document, chosen, code, expected) in [
        ("api.yaml", "addNote,listNote", 2, "did you mean listNotes"),
        ("api.yaml", "", 2, "names no operation"),
        ("api.yaml", "uploadScan", 1, "a file upload"),
        (
            "twice.yaml",
            "listNotes",
            2,
            "name one of get_notes, post_notes",
        ),
        ("absent.yaml", "listNotes", 2, "cannot read absent.yaml"),
    ] {
        let finished = init(&workspace, document, &["--operations", chosen]).await;
        assert_eq!(finished.code, Some(code), "{}", finished.stderr);
        assert!(finished.stderr.contains(expected), "{}", finished.stderr);
        assert!(!workspace.path("sitetools.toml").exists());
    }
}

#[tokio::test]
async fn printed_tables_can_be_added_to_a_configuration() {
    let workspace = with_notes();
    let own = "[[tool]]\nname = 'list_notes'\ndescription = 'Mine.'\nnavigate = '/notes'\n";
    workspace.config(own);
    let refusal = init(&workspace, "api.yaml", &["--operations", "listNotes"]).await;
    assert!(refusal.stderr.contains("--print"), "{}", refusal.stderr);

    let printed = init(
        &workspace,
        "api.yaml",
        &["--operations", "listNotes", "--print"],
    )
    .await;
    assert_eq!(names(&written(&workspace)["tool"]), ["list_notes"]);
    workspace.config(&format!("{own}{}", printed.stdout));
    assert_eq!(
        names(&written(&workspace)["tool"]),
        ["list_notes", "api_list_notes"]
    );
}

#[tokio::test]
async fn with_a_site_the_document_may_be_a_path_on_it() {
    let origin = Origin::answering(|path, _| match path {
        "/" => page("Home", "<p>Welcome.</p>"),
        "/openapi" => Some(Redirect::temporary("/docs/api.yaml").into_response()),
        "/docs/api.yaml" => Some(NOTES.into_response()),
        _ => None,
    })
    .await;
    let workspace = Workspace::new();
    let missing = init(&workspace, &format!("{}/absent", origin.url), &[]).await;
    assert_eq!(missing.code, Some(1));
    assert!(missing.stderr.contains("404"), "{}", missing.stderr);

    let finished = init(
        &workspace,
        "/openapi",
        &[&origin.url, "--operations", "addNote"],
    )
    .await;
    assert!(
        finished.stdout.contains("Indexed 1 page"),
        "{}",
        finished.stderr
    );
    let file = written(&workspace);
    assert_eq!(file["site"]["source"], origin.url);
    assert_eq!(names(&file["tool"]), ["add_note"]);
}

#[tokio::test]
async fn only_files_in_the_documents_folder_are_read() {
    let elsewhere = Origin::answering(|_, _| Some("get: {}".into_response())).await;
    let document = format!(
        "openapi: 3.1.0\npaths:\n  /a: {{$ref: paths/a.yaml}}\n  /b: {{$ref: ../b.yaml}}\n  \
         /c: {{$ref: '{}/c.yaml'}}\n  /d: {{$ref: absent.yaml}}\n\
         components: {{parameters: {{q: {{name: q, in: query}}}}}}",
        elsewhere.url
    );
    let item = "get: {parameters: [{$ref: '#/x-page'}, \
                {$ref: '../api.yaml#/components/parameters/q'}]}\nx-page: {name: page, in: query}";
    let workspace = Workspace::new();
    workspace
        .write("my api/api.yaml", document)
        .write("my api/paths/a.yaml", item)
        .write("b.yaml", "get: {}");
    let listing = init(&workspace, "my api/api.yaml", &["--json"])
        .await
        .json();
    assert_eq!(names(&listing["operations"]), ["get_a"]);
    let remarks = listing["remarks"].to_string();
    for expected in [
        "../b.yaml is outside",
        "is not fetched",
        "absent.yaml cannot be read",
    ] {
        assert!(remarks.contains(expected), "{remarks}");
    }
    assert!(elsewhere.take_requests().is_empty());

    init(&workspace, "my api/api.yaml", &["--operations", "get_a"]).await;
    let expected = json!({"page": {"type": "string"}, "q": {"type": "string"}});
    assert_eq!(
        written(&workspace)["tool"][0]["input"]["properties"],
        expected
    );
}

#[tokio::test]
async fn an_oversized_document_is_refused_with_the_limit() {
    let workspace = Workspace::new();
    let file = fs::File::create(workspace.path("api.json")).unwrap();
    file.set_len((64 << 20) + 1).unwrap();
    let finished = init(&workspace, "api.json", &[]).await;
    assert_eq!(finished.code, Some(2));
    assert!(finished.stderr.contains("64 MiB"), "{}", finished.stderr);
}
