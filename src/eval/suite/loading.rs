//! Keeps "used the skill" out of the score, however a suite spells it. No baseline could pass it.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use super::load_inputs;
use super::sentence::about_loading;
use crate::eval::case::{AT_LEAST_ONCE, Call, Case, Check, NEVER, Target};
use crate::skill::{SKILL_FILE, Skill};
use crate::text::Pattern;

/// `skills` are those under test.
pub fn set_aside(case: &mut Case, skills: &[&Skill]) {
    let inputs: Vec<_> = case.inputs.iter().map(|input| input.to.as_str()).collect();
    for assertion in &mut case.assertions {
        separate(&mut assertion.check, skills, &inputs);
        assertion.is_scored &= !assertion.check.is_about_loading();
    }
}

/// Marks what is about loading, and takes it out of a check that is also about the work.
fn separate(check: &mut Check, skills: &[&Skill], inputs: &[&str]) {
    let mark = |call: &mut Call| {
        call.reads_skill = skills.iter().any(|skill| reads_skill(call, skill, inputs));
    };
    match check {
        Check::Tool { call, .. } => mark(call),
        Check::ToolOrder { before, after } => [before, after].into_iter().for_each(mark),
        Check::Text { target: Target::Trace, pattern, times }
            if [AT_LEAST_ONCE, NEVER].contains(times) =>
        {
            if let Some(skill) = skills.iter().find(|skill| finds_load(pattern, skill)) {
                let skill = Some(skill.id.clone()).filter(|_| skills.len() == 1);
                *check = Check::Loaded { skill, is_wanted: *times != NEVER };
            }
        }
        // Only the skills' names tell "Invokes /ledger" from "Invokes /api".
        Check::Judged(statement) => {
            let lower = statement.to_lowercase().replace('`', "");
            let call = skills.iter().find_map(|skill| {
                let (before, after) = lower.split_once(&format!(" /{}", skill.name))?;
                about_loading(&format!("{before} {} skill{after}", skill.name))
            });
            if let Some(loaded) = call {
                *check = loaded;
            }
        }
        Check::All(parts) | Check::Share(parts) | Check::Any(parts) => {
            parts.iter_mut().for_each(|part| separate(part, skills, inputs));
            if !parts.iter().all(Check::is_about_loading) {
                parts.retain(|part| !part.is_about_loading());
            }
        }
        _ => {}
    }
}

/// Whether the call's pattern finds a read of the skill's instructions, and no read of the work.
fn reads_skill(call: &Call, skill: &Skill, inputs: &[&str]) -> bool {
    let tool = call.tool.to_lowercase();
    let writes = ["write", "edit", "create"].iter().any(|word| tool.contains(word));
    let Some(pattern) = call.input.as_ref().filter(|_| !writes) else { return false };
    let finds = |path: &str| {
        let reads = [json!({"file_path": path}), json!({"command": format!("cat {path}")})];
        reads.iter().any(|input| pattern.is_in(&input.to_string()) == Ok(true))
    };
    let folder = &skill.folder_name;
    let finds_in = |folder: &str, file: &str| {
        [".claude", ".agents"].iter().any(|top| finds(&format!("/{top}/skills/{folder}/{file}")))
    };
    // A mere word of the path is no sign: `ls` is in `skills`, and `git` in `references/git.md`.
    // Nor is the name of a sample such as `config.yaml`, which the work may have too.
    let finds_reference = |file: PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        finds_in(folder, &format!("references/{name}"))
            && !finds(name.strip_suffix(".md").unwrap_or(&name))
    };
    let references = fs::read_dir(skill.dir.join("references")).into_iter().flatten().flatten();
    (finds_in(folder, SKILL_FILE) || references.map(|it| it.path()).any(finds_reference))
        && !finds_in("x", "x.md")
        && !finds(&format!("/{folder}/x.md"))
        && !inputs.iter().any(|path| finds(&format!("/{path}")))
}

/// Whether a pattern for the trace finds a call of the Skill tool, and not just the skill's name.
fn finds_load(pattern: &Pattern, skill: &Skill) -> bool {
    let finds = |tool: &str, input: &str| {
        let line = format!(r#"{{"type":"tool_use","name":"{tool}","input":{input}}}"#);
        pattern.is_in(&line) == Ok(true)
    };
    load_inputs(skill).iter().any(|input| finds("Skill", input))
        && !finds("Bash", &json!({"command": skill.name}).to_string())
}
