//! Any bytes as an agent's output: how the pipe happens to cut them up changes nothing.
#![no_main]

use std::io::Read;

use libfuzzer_sys::fuzz_target;
use skillcue::internals::{AGENTS, IndexedSkill, SkillIndex, TraceReader};

fuzz_target!(|bytes: &[u8]| {
    let skill = IndexedSkill {
        id: "merge".into(),
        name: "merge".into(),
        folder: "merge".into(),
        file: "project/skills/merge/SKILL.md".into(),
        head: "---\nname: merge\n---".into(),
        ..IndexedSkill::default()
    };
    let index = SkillIndex { skills: vec![skill], ..SkillIndex::default() };
    let (start, rest) = bytes.split_at(bytes.len() / 3);
    for &agent in AGENTS {
        for prompt in ["join these", "/merge with $merge"] {
            let reader = || TraceReader::new(agent, prompt, &index);
            let whole = reader().read_whole(bytes, bytes);
            assert_eq!(whole, reader().read_whole(start.chain(rest), start.chain(rest)));
        }
    }
});
