//! Explicit cases, which each agent spells in its own way.

use crate::agent::Agent;
use crate::skill::Skill;

/// The prompt as a call of the skill in `agent`, whichever way it called the skill before.
pub fn as_call(prompt: &str, skill: &Skill, agent: Agent) -> String {
    spelled(prompt, &skill.name, &skill.folder_name, agent)
}

fn spelled(prompt: &str, name: &str, folder: &str, agent: Agent) -> String {
    let ends_name = |rest: &&str| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '-');
    let mention = format!("${name}");
    let mut mentions = prompt.match_indices(&mention).map(|(at, _)| at);
    let mentioned = mentions.find(|&at| ends_name(&&prompt[at + mention.len()..]));
    let task = match mentioned {
        Some(_) if agent == Agent::Codex => return prompt.into(),
        Some(0) => prompt[mention.len()..].to_owned(),
        Some(at) => [&prompt[..at], &prompt[at + 1..]].concat(),
        None => prompt.strip_prefix(&format!("/{name}")).filter(ends_name).unwrap_or(prompt).into(),
    };
    let call = agent.call_of_skill(name, folder);
    format!("{call} {}", task.trim_start_matches([' ', ',', ':'])).trim_end().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_explicit_prompt_calls_this_skill_as_the_agent_spells_it() {
        for (prompt, agent, expected) in [
            ("use $pdf, please", Agent::Codex, "use $pdf, please"),
            ("/pdf fill it in", Agent::Codex, "$pdf fill it in"),
            ("/pdfs/a.pdf is torn", Agent::Codex, "$pdf /pdfs/a.pdf is torn"),
            ("$pdf-split failed", Agent::Codex, "$pdf $pdf-split failed"),
            ("$pdf: fill it in", Agent::Claude, "/pdf fill it in"),
            ("use $pdf, please", Agent::Claude, "/pdf use pdf, please"),
            ("$pdf fill it in", Agent::Pi, "/skill:pdf fill it in"),
            ("fill it in", Agent::Gemini, "Use the pdf skill: fill it in"),
        ] {
            assert_eq!(spelled(prompt, "pdf", "pdf", agent), expected);
        }
    }
}
