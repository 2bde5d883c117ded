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

/// The bits of an input's first byte.
const IS_EARLY: u8 = 1;
const HAS_HIGH_LIMIT: u8 = 2;
const IS_FOR_SCRIPT: u8 = 4;

static EARLY: LazyLock<Arc<Script>> = LazyLock::new(|| script(true));
static DEFERRED: LazyLock<Arc<Script>> = LazyLock::new(|| script(false));

fn script(is_early: bool) -> Arc<Script> {
    let assets = Assets::new(config::Polyfill::Off, false);
    Script::new("/_sitetools/".into(), &assets, is_early)
}

fn injector(flags: u8) -> Injector {
    let is_set = |flag: u8| flags & flag != 0;
    let script = if is_set(IS_EARLY) { &EARLY } else { &DEFERRED };
    let tag = Tag::new(Arc::clone(script), "https", ["site.example"]);
    let limit = if is_set(HAS_HIGH_LIMIT) { 4096 } else { 64 };
    Injector::new(tag, limit, is_set(IS_FOR_SCRIPT))
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    // `step` sets the chunks' length, and each bit of `stalls` is a pause after one chunk in eight.
    let [flags, step, stalls, page @ ..] = input else {
        return;
    };
    let mut injector = injector(*flags);
    let mut pieces = Pieces::new();
    for (index, chunk) in page.chunks(usize::from(*step) + 1).enumerate() {
        injector.push(Bytes::copy_from_slice(chunk), &mut pieces);
        if stalls & (1 << (index % 8)) != 0 {
            injector.flush(&mut pieces);
        }
    }
    injector.finish(&mut pieces);
    let output = pieces.make_contiguous().concat();

    // Only a policy in the page may be edited.
    let has_policy =
        memchr::memmem::find(&page.to_ascii_lowercase(), b"content-security-policy").is_some();
    let Some(Outcome::Injected(growth)) = injector.outcome() else {
        assert!(has_policy || output == page);
        return;
    };
    assert_eq!(Some(output.len()), page.len().checked_add_signed(*growth));
    let is_tag = |at: usize| {
        let before = &output[..at];
        let after = output.get(at + growth.unsigned_abs()..);
        page.starts_with(before) && page.get(at..) == after
    };
    assert!(has_policy || memchr::memmem::find_iter(&output, b"<script src=").any(is_tag));
});
