use super::{Fault, Level, Rule, Subject};
use crate::agent::{Agent, Cause};

pub const RULE: Rule = Rule {
    id: "agent.loading",
    level: Level::Portability,
    summary: "some agents do not load the skill",
    explanation: r"
The file follows the specification, and yet an agent skips it:

- Codex does not follow a SKILL.md that is a symbolic link. A linked folder works.
- Claude Code and Gemini CLI look only one level below a skills folder, so they miss
  `.claude/skills/group/pdf/SKILL.md`.
- Claude Code reserves the folder name `synced`.
- Some agents' YAML libraries refuse what others accept, such as a number for a name.
",
    fixes: false,
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let impact = subject.impact();
    let unclaimed = impact.causes().into_iter().filter(|cause| !has_own_rule(subject, cause));
    let faults = unclaimed.map(|cause| {
        let mut fault = Fault::of_cause(cause);
        fault.location = match cause {
            Cause::WrongType { key, .. } => Some(subject.at_field(key)),
            Cause::InvalidYaml { key: Some(key) } => Some(subject.at_field(key)),
            _ => None,
        };
        let fault = impact.explain(fault, |other| other == cause);
        // Copilot CLI refuses forms that Claude Code's own documents use, such as `argument-hint: [file]`.
        let is_for_copilot = subject.shared.options.agents.contains(&Agent::Copilot)
            || subject.skill.dirs().any(|dir| dir.iter().any(|part| part == ".github"));
        if fault.agents == [Agent::Copilot] && !is_for_copilot {
            fault.graded(Level::Note)
        } else {
            fault
        }
    });
    faults.collect()
}

/// Any cause that no other rule reports comes here, so that none is ever lost.
fn has_own_rule(subject: &Subject, cause: &Cause) -> bool {
    let frontmatter = &subject.skill.frontmatter;
    let has_flaw =
        |key: Option<&String>| frontmatter.flaws.iter().any(|flaw| flaw.key.as_ref() == key);
    match cause {
        Cause::InvalidYaml { key } => has_flaw(key.as_ref()),
        Cause::DuplicateKey { key } => has_flaw(Some(key)),
        Cause::NoFrontmatter | Cause::UnclosedFrontmatter | Cause::TabIndent => {
            !frontmatter.flaws.is_empty()
        }
        Cause::WrongType { key: key @ ("name" | "description"), .. } => {
            frontmatter.text(key).is_none()
        }
        Cause::NoName => frontmatter.text("name").is_none(),
        Cause::NoDescription => subject.description().is_none(),
        Cause::NotUtf8
        | Cause::ByteOrderMark
        | Cause::LeadingBlankLines
        | Cause::Comment
        | Cause::Marker
        | Cause::Dashes
        | Cause::NameTooLong { .. }
        | Cause::DescriptionTooLong { .. }
        | Cause::ManualOnly
        | Cause::NoImplicitInvocation
        | Cause::OtherProducts
        | Cause::Paths => true,
        _ => false,
    }
}
