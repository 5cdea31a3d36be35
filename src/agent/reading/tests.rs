use std::path::Path;

use proptest::prelude::*;

use super::*;
use crate::text::Decoded;

fn skill_at(file: &str, text: &str) -> Skill {
    Skill::parse(Path::new(file), Decoded::from_bytes(text.into()).unwrap())
}

/// What Claude Code, Codex, Gemini CLI, opencode, pi and Copilot CLI make of a file, in that order.
fn seen(text: &str) -> [String; 6] {
    let skill = skill_at("nowhere/x/SKILL.md", text);
    Agent::ALL.map(|agent| match agent.read(&skill) {
        Reading { state: State::Whole, .. } => "ok".into(),
        Reading { state: State::Cut, description, .. } => format!("={description}"),
        Reading { state, .. } => state.title().into(),
    })
}

fn file(yaml: &str) -> String {
    format!("---\n{yaml}\n---\n# Title\n")
}

#[test]
fn each_agent_forgives_its_own_set_of_mistakes() {
    let (ok, drop, title) = ("ok", "dropped", "=Title");
    let rows = [
        ("Use when: asked", [ok, ok, ok, ok, drop, drop]),
        ("Use when: asked\n  twice", [title, drop, ok, ok, drop, drop]),
        ("\"Quoted\" then more", [title, drop, ok, drop, drop, drop]),
        ("[beta] text", [ok, ok, ok, drop, drop, drop]),
        ("See issue #12", ["=See issue"; 6]),
        ("a --- b", ["=a", ok, ok, ok, ok, ok]),
        (">\n  Folded\n  text", [ok; 6]),
        ("&anchor Text\nsummary: *anchor", [ok; 6]),
        ("Text\nmetadata:\n\tkey: value", [ok, drop, ok, ok, drop, drop]),
        ("First\ndescription: Second", [ok, drop, ok, drop, drop, drop]),
        ("Text\nlicense: \"a\" b", [title, drop, ok, drop, drop, drop]),
        ("Text\ndisable-model-invocation: true", ["hidden", ok, ok, ok, "hidden", "hidden"]),
        ("Text\nuser-invocable: false", [ok; 6]),
        ("Text\npaths: src/**", ["hidden", ok, ok, ok, ok, ok]),
        ("Text\nwhen_to_use: For #general", ["=Text - For", ok, ok, ok, ok, ok]),
    ];
    for (description, expected) in rows {
        let text = file(&format!("name: x\ndescription: {description}"));
        assert_eq!(seen(&text), expected, "{description}");
    }

    let sound = file("name: x\ndescription: Text");
    assert_eq!(seen(&sound.replace('\n', "\r\n")), [ok; 6]);
    assert_eq!(seen(&format!("\u{feff}{sound}")), [ok, drop, ok, ok, ok, ok]);
    assert_eq!(seen(&format!("\n{sound}")), ["=---", drop, drop, drop, drop, drop]);
    assert_eq!(seen(&file("description: Text")), [ok, ok, drop, drop, ok, ok]);
    assert_eq!(seen(&file("name: x")), [ok, drop, drop, drop, drop, "name only"]);
    let long_name = file(&format!("name: {}\ndescription: Text", "n".repeat(65)));
    assert_eq!(seen(&long_name), [ok, drop, ok, ok, ok, drop]);
}

#[test]
fn caps_count_the_ellipsis() {
    let skill = skill_at("x/SKILL.md", &file(&format!("description: {}", "é".repeat(2000))));
    assert_eq!(Agent::Claude.read(&skill).description, "é".repeat(1535) + "…");
    assert_eq!(Agent::Codex.read(&skill).description, "é".repeat(1021) + "...");
    assert_eq!(Agent::Pi.read(&skill).state, State::Whole);
}

#[test]
fn a_subfolder_matters_only_inside_an_agents_folder() {
    let text = file("name: x\ndescription: Text");
    let causes = |path| Agent::ALL.map(|agent| agent.read(&skill_at(path, &text)).cause);
    let nested = Some(Cause::Nested);
    assert_eq!(
        causes(".agents/skills/group/x/SKILL.md"),
        [nested.clone(), None, nested, None, None, None]
    );
    assert_eq!(causes(".claude/skills/x/SKILL.md"), [const { None }; 6]);
    assert_eq!(causes("engineering/group/x/SKILL.md"), [const { None }; 6]);
}

proptest! {
    #![proptest_config(crate::testing::seeded(256))]

    #[test]
    fn any_frontmatter_gets_a_reading_that_explains_itself(
        parts in prop::collection::vec(
            "(name|description|paths|when_to_use): ?|[\n\t \r]|\n  |---|[]\"'#:&*!|>{}\\[]|é|数|word",
            0..24,
        )
    ) {
        let skill = skill_at("x/SKILL.md", &file(&parts.concat()));
        for agent in Agent::ALL {
            let reading = agent.read(&skill);
            prop_assert!(reading.state == State::Whole || reading.cause.is_some());
            let has_text = matches!(reading.state, State::Whole | State::Cut);
            prop_assert_eq!(has_text, !reading.description.is_empty());
        }
    }
}
