//! However a page is cut, it comes out as it went in, plus at most one tag.
#![no_main]
#![allow(
    dead_code,
    reason = "the modules are compiled here without their other users"
)]

#[path = "../../src/publish/assets.rs"]
mod assets;
#[path = "../../src/publish/csp.rs"]
mod csp;
#[path = "../../src/publish/injector.rs"]
mod injector;
#[path = "../../src/publish/tag.rs"]
mod tag;
#[path = "../../src/publish/tokens.rs"]
mod tokens;

/// All that the modules above need of the configuration.
mod config {
    #[derive(Clone, Copy, PartialEq)]
    pub(crate) enum Polyfill {
        Early,
        Off,
    }
}

use std::sync::{Arc, LazyLock};

use assets::Assets;
use bytes::Bytes;
use injector::{Injector, Outcome, Pieces};
use tag::{Script, Tag};

static SCRIPTS: LazyLock<[Arc<Script>; 2]> = LazyLock::new(|| {
    [false, true].map(|is_early| {
        Script::new(
            "/_sitetools/".into(),
            &Assets::new(config::Polyfill::Off, false),
            is_early,
        )
    })
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [flags, step, stalls, page @ ..] = input else {
        return;
    };
    let tag = Tag::new(
        SCRIPTS[usize::from(flags & 1)].clone(),
        "https",
        ["site.example"],
    );
    let mut injector = Injector::new(tag, if flags & 2 == 0 { 64 } else { 4096 }, flags & 4 != 0);
    let mut pieces = Pieces::new();
    for (index, chunk) in page.chunks(usize::from(*step) + 1).enumerate() {
        injector.push(Bytes::copy_from_slice(chunk), &mut pieces);
        if stalls >> (index % 8) & 1 == 1 {
            injector.flush(&mut pieces);
        }
    }
    injector.finish(&mut pieces);
    let output = pieces.make_contiguous().concat();

    // Only a policy in the page may be edited.
    let has_policy =
        memchr::memmem::find(&page.to_ascii_lowercase(), b"content-security-policy").is_some();
    let Some(Outcome::Injected(growth)) = injector.outcome() else {
        return assert!(has_policy || output == page);
    };
    assert_eq!(Some(output.len()), page.len().checked_add_signed(*growth));
    let is_tag = |at: usize| {
        let (before, after) = (&output[..at], output.get(at + growth.unsigned_abs()..));
        page.starts_with(before) && page.get(at..) == after
    };
    assert!(has_policy || memchr::memmem::find_iter(&output, b"<script src=").any(is_tag));
});
