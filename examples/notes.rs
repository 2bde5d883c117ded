//! An axum application with tools that use the visitor's session. Its data is invented.
//!
//! Run `cargo run --example notes`, open the address that it prints, and sign in under any name.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::{Form, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use axum::response::{Html, IntoResponse, Redirect};
use axum::routing::{get, post};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use sitetools::{SiteTools, Tool, ToolError};

/// By session id.
type Accounts = Arc<Mutex<HashMap<String, Account>>>;

struct Account {
    name: String,
    notes: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Nothing {}

#[derive(Deserialize, JsonSchema)]
struct Note {
    /// What to remember.
    #[schemars(length(min = 1, max = 500))]
    text: String,
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let accounts = Accounts::default();
    let pages = Router::new()
        .route("/", get(home))
        .route("/sign-in", post(sign_in))
        .route("/notes", get(notes_page))
        .with_state(accounts.clone());

    let count_tool = Tool::public(
        "count_members",
        "How many people keep notes here.",
        accounts.clone(),
        count_members,
    );
    let list_tool = Tool::session(
        "my_notes",
        "List the signed-in visitor's notes.",
        accounts.clone(),
        my_notes,
    );
    let add_tool = Tool::changing(
        "add_note",
        "Add a note for the signed-in visitor.",
        accounts,
        add_note,
    );
    let app = SiteTools::new()?
        .tool(count_tool)?
        .tool(list_tool)?
        .tool(add_tool.when("/notes"))?
        .wrap(pages);

    let address = std::env::args()
        .nth(1)
        .unwrap_or_else(|| "127.0.0.1:3000".into());
    let listener = tokio::net::TcpListener::bind(address).await?;
    println!("Listening on http://{}/", listener.local_addr()?);
    // The client's address is needed to limit each client's calls.
    let service = app.into_make_service_with_connect_info::<SocketAddr>();
    axum::serve(listener, service).await?;
    Ok(())
}

async fn count_members(accounts: Accounts, _: Nothing) -> Result<Value, ToolError> {
    Ok(json!({"members": accounts.lock().unwrap().len()}))
}

async fn my_notes(accounts: Accounts, request: Parts, _: Nothing) -> Result<Value, ToolError> {
    with_account(
        &accounts,
        &request.headers,
        |account| json!({"owner": account.name, "notes": account.notes}),
    )
}

async fn add_note(accounts: Accounts, request: Parts, note: Note) -> Result<Value, ToolError> {
    with_account(&accounts, &request.headers, |account| {
        account.notes.push(note.text);
        json!({"total": account.notes.len()})
    })
}

fn with_account<T>(
    accounts: &Accounts,
    headers: &HeaderMap,
    work: impl FnOnce(&mut Account) -> T,
) -> Result<T, ToolError> {
    let cookies = headers
        .get(header::COOKIE)
        .and_then(|cookies| cookies.to_str().ok())
        .unwrap_or_default();
    let session = cookies
        .split("; ")
        .find_map(|cookie| cookie.strip_prefix("session="))
        .unwrap_or_default();
    match accounts.lock().unwrap().get_mut(session) {
        Some(account) => Ok(work(account)),
        None => Err(ToolError::not_found(
            "nobody is signed in; ask the person to sign in at /",
        )),
    }
}

fn page(title: &str, body: &str) -> Html<String> {
    let start = r#"<!doctype html><html lang="en"><meta charset="utf-8">"#;
    let icon = r#"<link rel="icon" href="data:,">"#;
    Html(format!(
        "{start}{icon}<title>{title}</title><main><h1>{title}</h1>{body}</main>"
    ))
}

async fn home() -> Html<String> {
    let body = concat!(
        r#"<p>Keep <a href="/notes">private notes</a> that only you and your agent can read.</p>"#,
        r#"<form method="post" action="/sign-in">"#,
        r#"<label>Name <input name="name" required></label> <button>Sign in</button>"#,
        "</form>",
    );
    page("Notebook", body)
}

#[derive(Deserialize)]
struct SignIn {
    name: String,
}

/// A real application would check a password here, and take its sessions from a library.
async fn sign_in(
    State(accounts): State<Accounts>,
    Form(SignIn { name }): Form<SignIn>,
) -> impl IntoResponse {
    let session = format!("{:x}", RandomState::new().hash_one(&name));
    let cookie = format!("session={session}; HttpOnly; SameSite=Lax; Path=/");
    let account = Account {
        name,
        notes: Vec::new(),
    };
    accounts.lock().unwrap().insert(session, account);
    ([(header::SET_COOKIE, cookie)], Redirect::to("/notes"))
}

async fn notes_page(
    State(accounts): State<Accounts>,
    headers: HeaderMap,
) -> Result<Html<String>, Redirect> {
    let item = |note: &String| format!("<li>{}</li>", html_escape::encode_text(note));
    let items: String = with_account(&accounts, &headers, |account| {
        account.notes.iter().map(item).collect()
    })
    .map_err(|_| Redirect::to("/"))?;
    Ok(page("Your notes", &format!("<ul>{items}</ul>")))
}
