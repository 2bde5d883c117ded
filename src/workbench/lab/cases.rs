//! The cases that the owner has saved. They are kept in the state folder, since the site's scripts
//! share the browser's storage with the lab, and may clear it.

use std::fs;
use std::io::ErrorKind;
use std::sync::{Arc, Mutex, PoisonError};

use axum::Json;
use axum::extract::State;
use axum::response::Response;

use super::{Lab, with_files};
use crate::replace_file::replace_file;

const FILE: &str = "evals.json";
const NO_CASES: &str = "[]";

/// Saves take turns, since they share one draft. It is static, because a reload makes a new lab.
static SAVING: Mutex<()> = Mutex::new(());

pub(super) async fn read(State(lab): State<Arc<Lab>>) -> Response {
    let file = lab.folder.join(FILE);
    with_files(
        "the saved cases cannot be read",
        move || match fs::read_to_string(file) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(NO_CASES.to_owned()),
            read => read,
        },
    )
    .await
}

/// Takes any text, so that an edit that is half done is not lost.
pub(super) async fn save(State(lab): State<Arc<Lab>>, Json(text): Json<String>) -> Response {
    let file = lab.folder.join(FILE);
    with_files("the cases cannot be written", move || {
        let _turn = SAVING.lock().unwrap_or_else(PoisonError::into_inner);
        replace_file(&file, text.as_bytes())
    })
    .await
}
