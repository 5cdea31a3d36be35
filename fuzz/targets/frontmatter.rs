//! Any bytes as a SKILL.md: every span can be cut from the text, and decoding loses nothing.
#![no_main]

use std::path::Path;

use libfuzzer_sys::fuzz_target;
use skillcue::internals::{Decoded, Skill};

fuzz_target!(|bytes: &[u8]| {
    let Some(decoded) = Decoded::from_bytes(bytes.to_vec()) else { return };
    assert_eq!(decoded.encoding.encode(&decoded.text), bytes);

    let skill = Skill::parse(Path::new("demo/SKILL.md"), decoded);
    let frontmatter = &skill.frontmatter;
    let entries = frontmatter.fields.entries().unwrap_or_default();
    let fields = entries.iter().flat_map(|entry| [&entry.key_span, &entry.value.span]);
    for span in fields.chain(frontmatter.flaws.iter().map(|flaw| &flaw.span)) {
        assert!(skill.text.get(span.clone()).is_some(), "{span:?} is no part of the text");
    }
    assert!(skill.text.ends_with(skill.body()));
});
