//! `sitetools build`: what it writes, what it leaves out, and what it refuses.

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};

use crate::support::{Finished, Workspace, html, html_with, json_ld};

const TAG: &str = r#"<script src="/_sitetools/runtime.js" defer></script>"#;

fn site() -> Workspace {
    let workspace = Workspace::new();
    let job = json_ld(
        &json!({"@context": "https://schema.org", "@type": "JobPosting", "title": "Keeper"}),
    );
    workspace
        .write("site/index.html", html("Home", "<p>Welcome.</p>"))
        .write(
            "site/guide/index.html",
            html("Guide", "<p>Otters swim.</p>"),
        )
        .write(
            "site/café.html",
            html_with("Keeper", &job, "<p>Keeps the light.</p>"),
        )
        .write("site/logo.png", b"\x89PNG\0\xff");
    workspace
}

async fn build(workspace: &Workspace, more: &[&str]) -> Finished {
    let finished = workspace
        .run(&[&["build", "site", "--out", "out"], more].concat())
        .await;
    assert_eq!(finished.code, Some(0), "{}", finished.stderr);
    finished
}

async fn assert_refused(workspace: &Workspace, arguments: &[&str], message: &str) {
    let before = files(workspace, "");
    let finished = workspace.run(&[&["build"], arguments].concat()).await;
    assert_eq!(finished.code, Some(2), "{arguments:?}: {}", finished.stderr);
    assert!(
        finished.stderr.contains(message),
        "{arguments:?}: {}",
        finished.stderr
    );
    assert!(
        files(workspace, "") == before,
        "{arguments:?} changed files"
    );
}

fn files(workspace: &Workspace, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let root = workspace.path(folder);
    let entries = walkdir::WalkDir::new(&root)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    let name = |path: &std::path::Path| {
        path.strip_prefix(&root)
            .unwrap()
            .to_string_lossy()
            .replace('\\', "/")
    };
    entries
        .map(|entry| (name(entry.path()), fs::read(entry.path()).unwrap()))
        .collect()
}

fn text(workspace: &Workspace, name: &str) -> String {
    fs::read_to_string(workspace.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

#[tokio::test]
async fn the_copy_differs_only_by_the_tag_and_is_the_same_every_time() {
    let workspace = site();
    workspace.write(
        "site/latin.html",
        b"<!doctype html><meta charset=windows-1252><title>A\xf1o</title><p>A\xf1o</p>",
    );
    let input = files(&workspace, "");
    let said = build(&workspace, &[]).await.stdout;
    assert!(
        said.contains("4 pages, 1 job") && said.contains("need a server") && said.contains("MCP"),
        "{said}"
    );
    let first = files(&workspace, "out");
    for (name, original) in files(&workspace, "site") {
        let mut copy = first[&name].clone();
        let tag = memchr::memmem::find(&copy, TAG.as_bytes());
        assert_eq!(tag.is_some(), name.ends_with(".html"), "{name}");
        if let Some(at) = tag {
            copy.drain(at..at + TAG.len());
        }
        assert_eq!(copy, original, "{name}");
    }
    assert!(first.contains_key(".nojekyll"));

    build(&workspace, &[]).await;
    assert!(files(&workspace, "out") == first);
    fs::remove_dir_all(workspace.path("out")).unwrap();
    assert!(
        files(&workspace, "") == input,
        "the input changed, or state was left behind"
    );
    build(&workspace, &[]).await;
    assert!(files(&workspace, "out") == first);
}

#[tokio::test]
async fn twins_and_discovery_files_follow_the_base_path_and_yield_to_the_sites_own() {
    let workspace = site();
    workspace
        .write("site/guide.md", "Mine.")
        .write("site/.well-known/ard.json", "{}");
    workspace.config("site.public_url = \"https://pages.example/project/\"");
    build(&workspace, &["--base-path", "project"]).await;
    assert!(text(&workspace, "out/index.html").contains(r#"src="/project/_sitetools/runtime.js""#));
    assert_eq!(
        text(&workspace, "out/guide/index.md"),
        "# Guide\n\nOtters swim.\n"
    );
    assert_eq!(
        text(&workspace, "out/café.md"),
        text(&workspace, "out/café.html.md")
    );
    assert_eq!(
        text(&workspace, "out/guide.md") + &text(&workspace, "out/.well-known/ard.json"),
        "Mine.{}"
    );
    assert!(
        text(&workspace, "out/llms.txt").contains("(https://pages.example/project/guide/index.md)")
    );
    assert!(!text(&workspace, "out/.well-known/webmcp").contains("endpoint"));
    assert!(!workspace.path("out/.well-known/mcp").exists());
    assert!(
        text(&workspace, "out/_headers")
            .contains("/project/.well-known/webmcp\n  Content-Type: application/json")
    );
}

#[tokio::test]
async fn nothing_is_generated_from_what_is_ruled_out_and_nothing_private_is_copied() {
    let workspace = site();
    let secret = html("Zanzibar", "<p>zanzibar</p>");
    workspace
        .write("site/admin/zanzibar.html", &secret)
        .write("site/drafts/zanzibar.html", &secret)
        .write(
            "site/zanzibar.html",
            html_with(
                "Zanzibar",
                "<meta name=robots content=noindex>",
                "<p>zanzibar</p>",
            ),
        )
        .write("site/robots.txt", "User-agent: *\nDisallow: /p/drafts/\n")
        .write(
            "site/settings.toml",
            "site.exclude = [\"/admin/**\"]\nserver.state_dir = \"state\"",
        );
    for name in [
        ".env",
        ".git/config",
        "guide/.htpasswd",
        "guide/Sitetools.toml",
        "state/calls.html",
        "../outside/a.html",
    ] {
        workspace.write(&format!("site/{name}"), &secret);
    }
    #[cfg(unix)]
    for (link, target) in [
        ("a.html", "../outside/a.html"),
        ("b", "../outside"),
        ("c", ".env"),
        ("d", "."),
        ("e", "no"),
        ("f", "guide"),
    ] {
        std::os::unix::fs::symlink(target, workspace.path("site").join(link)).unwrap();
    }
    let report = build(
        &workspace,
        &[
            "--config",
            "site/settings.toml",
            "--base-path",
            "/p/",
            "--json",
        ],
    )
    .await
    .json();
    let built = files(&workspace, "out");
    let telling = built.iter().filter(|(_, content)| {
        String::from_utf8_lossy(content)
            .to_lowercase()
            .contains("zanzibar")
    });
    let telling: Vec<&String> = telling.map(|(name, _)| name).collect();
    assert_eq!(
        telling,
        [
            "admin/zanzibar.html",
            "drafts/zanzibar.html",
            "zanzibar.html"
        ]
    );
    assert!(
        !built.contains_key("settings.toml") && built.contains_key("f/index.html") == cfg!(unix)
    );
    assert!(
        report["build"]["left_out"]
            .as_array()
            .unwrap()
            .contains(&json!(".env (hidden)")),
        "{report}"
    );
}

#[tokio::test]
async fn a_second_build_removes_only_what_the_first_made() {
    let workspace = site();
    build(&workspace, &[]).await;
    workspace
        .write("out/CNAME", "pages.example")
        .write("out/.git/HEAD", "main");
    fs::remove_dir_all(workspace.path("site/guide")).unwrap();
    build(&workspace, &[]).await;
    assert!(!workspace.path("out/guide").exists());
    assert!(
        files(&workspace, "out")
            .values()
            .all(|content| !String::from_utf8_lossy(content).contains("Otters"))
    );
    assert_eq!(
        text(&workspace, "out/CNAME") + &text(&workspace, "out/.git/HEAD"),
        "pages.examplemain"
    );

    workspace.write("site/CNAME", "other.example");
    assert_refused(
        &workspace,
        &["site", "--out", "out"],
        "CNAME, which sitetools did not make",
    )
    .await;
    assert_refused(
        &workspace,
        &["out", "--out", "again"],
        "the result of a build",
    )
    .await;
}

#[tokio::test]
async fn bad_input_is_refused_and_nothing_is_lost() {
    let workspace = site();
    workspace
        .write("mine/notes.txt", "Keep.")
        .write("sources/index.md", "# Not built yet");
    for (arguments, message) in [
        (["site", "--out", "mine"], "sitetools did not make it"),
        (["site", "--out", "mine/notes.txt"], "it is a file"),
        (["site", "--out", "site"], "overlaps"),
        (["site", "--out", "new/../site/out"], "overlaps"),
        (["site", "--out", "."], "overlaps"),
        (["missing", "--out", "out"], "build the site first"),
        (["sources", "--out", "out"], "has no HTML file"),
        (["http://127.0.0.1:1", "--out", "out"], "not a running site"),
        (
            ["site", "--out=out", "--base-path=/a b/"],
            "is not a base path",
        ),
    ] {
        assert_refused(&workspace, &arguments, message).await;
    }
    workspace.write("site/vercel.json", "{\"headers\": [}");
    assert_refused(
        &workspace,
        &["site", "--out", "out"],
        "vercel.json: it is not JSON",
    )
    .await;
    assert!(!workspace.path("out").exists());
}

#[tokio::test]
async fn a_folder_behind_a_password_has_to_be_excluded() {
    let workspace = site();
    workspace.write("site/guide/.htaccess", "# AuthType Basic\nOptions -Indexes");
    build(&workspace, &[]).await;
    workspace.write(
        "site/guide/.htaccess",
        "\u{feff}authtype Basic\r\nRequire valid-user\r\n",
    );
    assert_refused(
        &workspace,
        &["site", "--out", "out"],
        r#"add "/guide/**" to site.exclude"#,
    )
    .await;
    build(workspace.config("site.exclude = ['/guide/**']"), &[]).await;
    assert!(!workspace.path("out/guide/index.md").exists());
}

#[tokio::test]
async fn header_settings_are_merged_and_policies_admit_the_script() {
    let workspace = site();
    let rule = |key: &str, value: &str| json!({"source": "/(.*)", "headers": [{"key": key, "value": value}]});
    let vercel = json!({"cleanUrls": true, "headers": [rule("origin-agent-cluster", "?0"), rule("Content-Security-Policy", "connect-src 'none'")]});
    workspace
        .write(
            "site/_headers",
            "\u{feff}# Mine\r\n/*\r\n  content-security-policy: script-src 'none'\r\n  Cache-Control: no-cache\r\n",
        )
        .write("site/vercel.json", format!("\u{feff}{vercel}"))
        .config("site.public_url = \"https://pages.example\"\nbrowser.origin_trial_tokens = [\"abc\"]");
    let said = build(&workspace, &[]).await.stdout;
    assert!(
        said.contains("vercel.json: `origin-agent-cluster: ?0` switches WebMCP off"),
        "{said}"
    );

    let headers = text(&workspace, "out/_headers");
    let merged = "# Mine\n/*\n  Origin-Trial: abc\n  Origin-Agent-Cluster: ?1\n  \
                  content-security-policy: script-src pages.example/_sitetools/\n  Cache-Control: no-cache\n";
    assert!(
        headers.starts_with(merged) && !headers.contains("immutable"),
        "{headers}"
    );
    let vercel: Value = serde_json::from_str(&text(&workspace, "out/vercel.json")).unwrap();
    assert_eq!(vercel["cleanUrls"], true);
    let policy = rule(
        "Content-Security-Policy",
        "connect-src pages.example/_sitetools/",
    );
    assert_eq!(
        vercel["headers"].as_array().unwrap()[..3],
        [
            rule("origin-agent-cluster", "?0"),
            policy,
            rule("Origin-Trial", "abc")
        ]
    );
}

/// A site whose `_headers` has one policy for all pages. Gives that policy's line too.
fn site_with_policy(policy: &str) -> (Workspace, String) {
    let workspace = site();
    let line = format!("  Content-Security-Policy: {policy}\n");
    workspace
        .write("site/_headers", format!("/*\n{line}"))
        .config("site.public_url = \"https://pages.example\"");
    (workspace, line)
}

/// Enough hosts that a policy fits on one of Cloudflare's lines once, but not twice.
fn many_hosts() -> String {
    let hosts: Vec<String> = (0..44)
        .map(|number| format!("https://cdn-{number:02}.example"))
        .collect();
    hosts.join(" ")
}

#[tokio::test]
async fn a_policy_that_cloudflare_would_drop_is_left_alone_and_the_advice_works() {
    let policy = format!("default-src {}", many_hosts());
    let (workspace, line) = site_with_policy(&policy);
    let said = build(&workspace, &[]).await.stdout;
    assert!(text(&workspace, "out/_headers").contains(&line));
    for expected in [
        "_headers: the policy for /* is left as it is, and stops the tools",
        "add pages.example/_sitetools/ to",
    ] {
        assert!(said.contains(expected), "{said}");
    }

    let (workspace, line) = site_with_policy(&format!("{policy} pages.example/_sitetools/"));
    let said = build(&workspace, &[]).await.stdout;
    assert!(text(&workspace, "out/_headers").contains(&line));
    assert!(!said.contains("warning"), "{said}");
}

#[test]
fn a_build_on_netlify_has_no_limit_on_a_policy() {
    let hosts = many_hosts();
    let (workspace, _) = site_with_policy(&format!("default-src {hosts}"));
    let mut command = workspace.command(&["build", "site", "--out", "out"]);
    let output = command.env("NETLIFY", "true").output().unwrap();
    assert!(output.status.success());
    let widened = format!("{hosts} pages.example/_sitetools/");
    let amended = format!("default-src {hosts}; script-src {widened}; connect-src {widened}\n");
    assert!(text(&workspace, "out/_headers").contains(&amended));
}

#[tokio::test]
async fn what_only_scripts_heed_is_not_copied_for_connections() {
    let sources = "'sha256-AAAA' 'UNSAFE-EVAL' https://api.example wss: 'unknown'";
    let (workspace, _) = site_with_policy(&format!("default-src {sources}"));
    build(&workspace, &[]).await;
    let amended = format!(
        "default-src {sources}; script-src {sources} pages.example/_sitetools/; \
         connect-src https://api.example wss: 'unknown' pages.example/_sitetools/\n"
    );
    let headers = text(&workspace, "out/_headers");
    assert!(headers.contains(&amended), "{headers}");
}

#[tokio::test]
async fn a_policy_that_already_admits_the_script_does_not_grow() {
    for policy in ["default-src 'strict-dynamic'", "default-src 'none'"] {
        let (workspace, line) = site_with_policy(policy);
        let arguments = ["--base-path", "/Docs/"];
        build(&workspace, &arguments).await;
        let once = text(&workspace, "out/_headers");
        assert!(!once.contains(&line), "{once}");
        workspace.write("site/_headers", &once);
        build(&workspace, &arguments).await;
        assert_eq!(text(&workspace, "out/_headers"), once);
    }
}

#[tokio::test]
async fn the_owner_hears_of_cloudflares_limits_on_lines_and_rules() {
    let workspace = site();
    let mut headers = format!("/long\n  Link: {}\n", "a".repeat(2_000));
    for number in 1..100 {
        headers += &format!("/page-{number}\n  X-Page: {number}\n");
    }
    let said = build(workspace.write("site/_headers", &headers), &[])
        .await
        .stdout;
    assert_eq!(text(&workspace, "out/_headers"), headers);
    for expected in [
        "your line 2 has over 2000 characters",
        "Origin-Agent-Cluster for /* is left out, because Cloudflare Pages reads only 100 rules",
    ] {
        assert!(said.contains(expected), "{said}");
    }
}

#[tokio::test]
async fn the_owner_hears_what_cannot_work() {
    let workspace = site();
    let strict = html_with(
        "Strict",
        "<meta http-equiv=content-security-policy content=\"default-src 'none'\">",
        "<p>Text.</p>",
    );
    workspace
        .write("site/index.html.gz", "stale")
        .write("site/ngsw.json", "{}");
    workspace.write("site/self.html", strict.replace("'none'", "'self'"));
    workspace
        .write("site/strict.html", &strict)
        .write("site/vercel.json", "{\"routes\": []}");
    workspace.config(
        "[[tool]]\nname = \"save\"\ndescription = \"Saves.\"\nfetch = { method = \"POST\", path = \"/api/save\" }",
    );
    let said = build(&workspace, &[]).await.stdout;
    for expected in [
        "strict.html gets no script",
        "set site.public_url",
        "not copied: index.html.gz",
        "run ngsw-config",
        "has \"routes\"",
        "save, unless your host answers POST /api/save",
    ] {
        assert!(said.contains(expected), "{said}");
    }
    assert_eq!(text(&workspace, "out/strict.html"), strict);
    assert!(text(&workspace, "out/self.html").contains(TAG));
    assert_eq!(text(&workspace, "out/vercel.json"), "{\"routes\": []}");
}

#[tokio::test]
async fn the_most_usual_spelling_gets_the_address_without_an_ending() {
    let workspace = site();
    workspace
        .write("site/a.htm", html("Old", "<p>Closed.</p>"))
        .write("site/a.html", html("New", "<p>Open.</p>"));
    build(&workspace, &[]).await;
    assert!(text(&workspace, "out/a.md").contains("Open."));
    assert!(text(&workspace, "out/a.htm.md").contains("Closed."));

    let written = files(&workspace, "out/_sitetools").into_values();
    let addresses = written
        .map(|content| String::from_utf8_lossy(&content).into_owned())
        .find(|content| content.contains(r#""address":"/a.htm""#))
        .unwrap();
    let position = |address: &str| {
        addresses
            .find(&format!(r#""address":"{address}""#))
            .unwrap()
    };
    assert!(position("/a.html") < position("/a.htm"), "{addresses}");
}
