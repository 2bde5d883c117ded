//! Mending never panics or blows a block up, and valid JSON is read as it is.
#![no_main]

#[path = "../../src/page/items/markup/mend.rs"]
mod mend;

libfuzzer_sys::fuzz_target!(|block: &str| {
    assert!(mend::mend(block).len() <= 6 * block.len() + 16);
    let read = mend::parse(block);
    if let Ok(valid) = serde_json::from_str::<serde_json::Value>(block) {
        assert_eq!(read.ok(), Some(valid));
    }
});
