//! The roster that the inputs speak of.

use std::path::PathBuf;

use skillcue::internals::{Decoded, Roster, Skill};

/// `merge` and `split`, which are on no disk.
pub fn roster() -> Roster {
    let skill = |name| {
        let text = format!("---\nname: {name}\ndescription: PDF tool\n---\n");
        let decoded = Decoded::from_bytes(text.into()).expect("it is UTF-8");
        Skill::parse(&PathBuf::from(format!("/nowhere/{name}/SKILL.md")), decoded)
    };
    Roster { skills: vec![skill("merge"), skill("split")], ..Roster::default() }
}
