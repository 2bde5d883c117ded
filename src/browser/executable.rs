//! Finding Chrome, Chromium or Edge.

use std::path::{Path, PathBuf};

use super::BrowserError;

const ON_PATH: [&str; 7] = [
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "chrome",
    "microsoft-edge",
    "msedge",
];
const MACOS_APPLICATIONS: [&str; 3] = ["Google Chrome", "Chromium", "Microsoft Edge"];
const WINDOWS_PROGRAMS: [&str; 3] = [
    r"Google\Chrome\Application\chrome.exe",
    r"Chromium\Application\chrome.exe",
    r"Microsoft\Edge\Application\msedge.exe",
];

pub(super) fn find(named: Option<&Path>) -> Result<PathBuf, BrowserError> {
    if let Some(named) = named {
        return which::which(named).map_err(|_| BrowserError::NotAProgram(named.into()));
    }
    let mut candidates = ON_PATH.into_iter().map(PathBuf::from).chain(installed());
    candidates
        .find_map(|candidate| which::which(candidate).ok())
        .ok_or(BrowserError::NotFound)
}

/// Where installers put a browser without adding it to `PATH`.
fn installed() -> Vec<PathBuf> {
    if cfg!(target_os = "macos") {
        let mut folders = vec![PathBuf::from("/")];
        if let Some(home) = std::env::home_dir() {
            folders.push(home);
        }
        let inside = |name| format!("Applications/{name}.app/Contents/MacOS/{name}");
        folders
            .iter()
            .flat_map(|folder| MACOS_APPLICATIONS.map(|name| folder.join(inside(name))))
            .collect()
    } else if cfg!(windows) {
        let folders = ["ProgramFiles", "ProgramFiles(x86)", "LocalAppData"]
            .into_iter()
            .filter_map(std::env::var_os);
        folders
            .flat_map(|folder| WINDOWS_PROGRAMS.map(|program| Path::new(&folder).join(program)))
            .collect()
    } else {
        vec![
            "/opt/google/chrome/chrome".into(),
            "/snap/bin/chromium".into(),
            "/opt/microsoft/msedge/msedge".into(),
        ]
    }
}
