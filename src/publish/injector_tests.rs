use std::sync::{Arc, LazyLock};

use bytes::Bytes;
use dom_query::Document;

use super::{Assets, Injector, Outcome, Pieces, Script, Tag};
use crate::config::Polyfill;

const TAG: &str = r#"<script src="/_sitetools/runtime.js" defer></script>"#;
const EARLY_TAG: &str = r#"<script src="/_sitetools/runtime.js"></script>"#;
const LIMIT: usize = 4096;

fn script(is_early: bool) -> Arc<Script> {
    let assets = Assets::new(Polyfill::Deferred, false);
    Script::new("/_sitetools/".into(), &assets, is_early)
}

fn tag(is_early: bool) -> Tag {
    static EARLY: LazyLock<Arc<Script>> = LazyLock::new(|| script(true));
    static DEFERRED: LazyLock<Arc<Script>> = LazyLock::new(|| script(false));
    let script = if is_early { &EARLY } else { &DEFERRED };
    Tag::new(Arc::clone(script), "https", ["site.example"])
}

/// One piece of a page as it arrives.
struct Chunk {
    length: usize,
    /// The next one is slow in coming.
    stalls: bool,
}

fn chunks_of(length: usize) -> impl FnMut() -> Chunk {
    move || Chunk {
        length,
        stalls: false,
    }
}

fn at_once() -> impl FnMut() -> Chunk {
    chunks_of(usize::MAX)
}

fn run(
    mut injector: Injector,
    page: &[u8],
    mut next_chunk: impl FnMut() -> Chunk,
) -> (Vec<u8>, Outcome) {
    let mut rest = Bytes::copy_from_slice(page);
    let mut output = Pieces::new();
    while !rest.is_empty() {
        let Chunk { length, stalls } = next_chunk();
        injector.push(rest.split_to(length.min(rest.len())), &mut output);
        if stalls {
            injector.flush(&mut output);
        }
    }
    injector.finish(&mut output);
    let outcome = injector.outcome().unwrap().clone();
    (output.make_contiguous().concat(), outcome)
}

/// The page with `@` for the plain tag.
fn inject(page: &str, is_early: bool) -> String {
    let injector = Injector::new(tag(is_early), LIMIT, false);
    let (output, _) = run(injector, page.as_bytes(), at_once());
    String::from_utf8(output)
        .unwrap()
        .replace(if is_early { EARLY_TAG } else { TAG }, "@")
}

fn assert_placed(expected: &str, is_early: bool) {
    assert_eq!(inject(&expected.replace('@', ""), is_early), expected);
}

#[test]
fn the_tag_ends_the_head() {
    for expected in [
        "<!doctype html><html><head><title>a</title>@</head><body>",
        "\u{feff}<!DOCTYPE HTML>\r\n<HTML><HEAD><BASE HREF=/a/>@</HEAD>",
        "<!doctype html><title></head></title>@<p>no head tag",
        "<!-- <head></head> --><html><!-->@<p>-->",
        "<html><!-- a --!>@<body>",
        "<html><head><link title='</head>' a=\">\"></link>@</head>",
        "<html><head><script><!-- <script> </script> </head> --></script>@</head>",
        "<html><head><noscript><img src=a></noscript>@<template></head></template>",
        "<?xml version='1.0'?><!doctype html>@text",
        "<meta charset=utf-8>@<h1>a",
        "<!doctype html>@<style>never closed",
    ] {
        assert_placed(expected, false);
    }
}

#[test]
fn fragments_and_pages_that_have_the_tag_are_left_alone() {
    for page in [
        "",
        "<li>a</li>",
        "text",
        "<!-- a --><tr>",
        "<style>a{}</style><div>",
        "<header><head>",
        "{\"a\":1}",
    ] {
        assert_eq!(inject(page, false), page);
    }
    assert_eq!(
        inject(&format!("<html><head>{TAG}</head>"), false),
        "<html><head>@</head>"
    );
    let titled = b"<title>a</title><main>b</main>";
    let (_, outcome) = run(Injector::new(tag(false), LIMIT, true), titled, chunks_of(7));
    assert_eq!(outcome, Outcome::NotNeeded);
}

#[test]
fn output_before_the_doctype_is_reported_and_left_alone() {
    let page = b"<br />\n<b>Notice</b>: Undefined index<br />\n<!DOCTYPE html><html><head></head>";
    let (output, outcome) = run(Injector::new(tag(false), LIMIT, false), page, at_once());
    assert_eq!(output, page);
    assert!(
        matches!(outcome, Outcome::Forbidden(reason) if reason.contains("before its doctype")),
        "{outcome:?}"
    );
}

#[test]
fn the_tag_precedes_a_foreign_base_and_when_early_the_first_script() {
    assert_placed(
        "<html><head><meta charset=utf-8>@<base href='https://other.example/'>\
         <title>a</title></head>",
        false,
    );
    assert_placed("<html><head>@<base href=//other.example></head>", false);
    assert_placed(
        "<html><head><title>a</title>@<script>a()</script><link></head>",
        true,
    );
}

#[test]
fn the_encoding_stays_within_the_first_1024_bytes() {
    let padding = format!("<!--{}-->", "x".repeat(940));
    assert_placed(
        &format!("<html><head><script></script>{padding}<meta charset=latin1>@<link></head>"),
        true,
    );
    assert_placed(
        &format!("<html><body>{padding}<meta charset=latin1>@<p>"),
        false,
    );
    let based = inject(
        &format!("<html><base href=//a.example>{padding}<meta charset=latin1>"),
        false,
    );
    assert!(
        based.ends_with(
            r#"latin1><script src="//site.example/_sitetools/runtime.js" defer></script>"#
        ),
        "{based}"
    );
}

#[test]
fn no_more_than_the_limit_is_held() {
    let filler = "x".repeat(3 * LIMIT);
    let cut = |page: String| {
        run(
            Injector::new(tag(false), LIMIT, false),
            page.as_bytes(),
            chunks_of(1000),
        )
    };
    let page = format!("<!doctype html><!--{filler}--><head>");
    assert_eq!(cut(page.clone()), (page.into_bytes(), Outcome::TooFar));
    let (output, _) = cut(format!("<head><style>{filler}</style>"));
    assert!(output.starts_with(format!("<head>{TAG}<style>").as_bytes()));
}

#[test]
fn a_policy_in_the_page_gives_its_nonce_or_gets_our_folder() {
    let page = |content: &str| {
        inject(
            &format!("<head><meta http-equiv=Content-Security-Policy content={content}></head>"),
            false,
        )
    };
    assert!(
        page("\"script-src &#x27;nonce-k1&#x27;\"")
            .contains("&#x27;\"><script src=\"/_sitetools/runtime.js\" defer nonce=\"k1\">")
    );
    assert!(page("\"default-src 'self'\"").ends_with("\"default-src 'self'\">@</head>"));
    assert!(
        page("'script-src cdn.example'")
            .ends_with("=\"script-src cdn.example site.example/_sitetools/\">@</head>")
    );
}

#[test]
fn a_policy_gets_the_narrowest_addition() {
    for (policy, expected) in [
        ("default-src 'self'", None),
        ("script-src 'nonce-k1' 'strict-dynamic'", None),
        (
            "img-src 'none'; script-src https:; connect-src https://site.example",
            None,
        ),
        ("script-src 'sha256-a'", Some("script-src 'sha256-a' @")),
        (
            "script-src 'unsafe-inline'",
            Some("script-src 'unsafe-inline' @"),
        ),
        (
            "script-src 'self'; connect-src 'NONE'",
            Some("script-src 'self'; connect-src @"),
        ),
        (
            "default-src 'none'",
            Some("default-src 'none'; script-src @; connect-src @"),
        ),
        (
            "script-src 'self'; script-src-elem a.example",
            Some("script-src 'self'; script-src-elem a.example @"),
        ),
        (
            "script-src 'nonce-a', script-src 'nonce-b' 'strict-dynamic'",
            Some("script-src 'nonce-a' @, script-src 'nonce-b' 'strict-dynamic'"),
        ),
        (
            "script-src 'nonce-\"><b>'",
            Some("script-src 'nonce-\"><b>' @"),
        ),
    ] {
        let mut tag = tag(false);
        tag.choose_nonce([policy].into_iter());
        let amended = tag
            .admit_in_header(policy)
            .unwrap()
            .map(|text| text.replace("site.example/_sitetools/", "@"));
        assert_eq!(amended.as_deref(), expected, "{policy}");
    }
    assert!(tag(false).admit_in_header("sandbox allow-scripts").is_err());
}

const SNIPPETS: [&str; 40] = [
    "<!doctype html>",
    "<html lang=es>",
    "<head>",
    "</head>",
    "<body>",
    "<title>",
    "</title>",
    "<script>",
    "</script>",
    "</SCRIPT ",
    "<style>",
    "</style>",
    "<noscript>",
    "</noscript>",
    "<!--",
    "-->",
    "--!>",
    "-",
    "<!",
    "<?",
    "</",
    "<",
    ">",
    "<meta charset=x>",
    "<link a=",
    "<link b=\"a>\"",
    "\"",
    "'",
    "=",
    "/",
    " ",
    "\r\n",
    "<base href=//b>",
    "<template>",
    "<p>",
    "</p>",
    "</meta>",
    "Año",
    "日本語ソ表",
    "Привет",
];

fn random_page(rng: &mut fastrand::Rng) -> String {
    let start = rng
        .choice([
            "<!doctype html>",
            "<html><head>",
            "<html><head><script>",
            "",
        ])
        .unwrap();
    let mut page = start.to_owned();
    for _ in 0..rng.usize(..14) {
        page.push_str(rng.choice(SNIPPETS).unwrap());
    }
    page
}

fn without(output: &[u8], tag: &str) -> Vec<u8> {
    match memchr::memmem::find(output, tag.as_bytes()) {
        Some(at) => [&output[..at], &output[at + tag.len()..]].concat(),
        None => output.to_vec(),
    }
}

#[test]
fn the_output_less_the_tag_is_the_input_however_it_is_cut_and_encoded() {
    let encodings = [
        encoding_rs::UTF_8,
        encoding_rs::WINDOWS_1252,
        encoding_rs::SHIFT_JIS,
        encoding_rs::GBK,
        encoding_rs::KOI8_R,
        encoding_rs::ISO_2022_JP,
    ];
    let mut injected = 0;
    for seed in 0..3000 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let text = random_page(&mut rng);
        let is_early = rng.bool();
        let page = match rng.u8(..8) {
            0 => format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect(),
            1 => format!("\u{feff}{text}").into_bytes(),
            _ => rng.choice(encodings).unwrap().encode(&text).0.into_owned(),
        };
        let injector = || Injector::new(tag(is_early), LIMIT, false);
        let (whole, outcome) = run(injector(), &page, at_once());
        let (cut, _) = run(injector(), &page, || Chunk {
            length: rng.usize(1..12),
            stalls: rng.bool(),
        });
        assert_eq!(
            without(&cut, if is_early { EARLY_TAG } else { TAG }),
            page,
            "seed {seed}"
        );
        assert_eq!(cut, whole, "seed {seed}");
        if let Outcome::Injected(growth) = outcome {
            assert_eq!(
                whole.len(),
                page.len() + growth.cast_unsigned(),
                "seed {seed}"
            );
            injected += 1;
        }
    }
    assert!(injected > 1500, "{injected}");
}

#[test]
fn an_html_parser_finds_one_more_script_and_nothing_else_changed() {
    // Avoid `noscript`: dom_query reads it as a browser without scripts would, and we do not.
    for seed in 0..3000 {
        let page = random_page(&mut fastrand::Rng::with_seed(seed)).replace("noscript", "noframes");
        let output = inject(&page, false);
        let before = Document::from(page.as_str());
        let after = Document::from(output.replace('@', TAG));
        let ours = after.select("head > script[src$='runtime.js']");
        assert_eq!(ours.length(), output.matches('@').count(), "{output}");
        ours.remove();
        let markup = |document: &Document| {
            document
                .select("head > *, body")
                .iter()
                .map(|node| node.html().to_string())
                .collect::<String>()
        };
        assert_eq!(markup(&after), markup(&before), "{output}");
    }
}
