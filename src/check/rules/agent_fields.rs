use super::{Fault, Level, Rule, Subject};
use crate::agent::{Agent, Cause};
use crate::check::impact::names;

pub const RULE: Rule = Rule {
    id: "agent.fields",
    level: Level::Note,
    summary: "a vendor's field works in only some agents",
    explanation: r"
These fields are valid, and the note says which agents honour them. It warns only when
`disable-model-invocation` and `user-invocable: false` are both set, since nobody can then load the
skill.

| Field | Effect |
|---|---|
| `when_to_use` | Claude Code adds it to the description; the others ignore it |
| `disable-model-invocation` | Claude Code, pi and Copilot CLI hide the skill; the others list it |
| `user-invocable: false` | Claude Code refuses `/name`; all list the skill |
| `paths` | Claude Code hides the skill until a matching file is read |
| `allow_implicit_invocation: false` in `agents/openai.yaml` | Codex hides the skill; the others list it |
",
    fixes: false,
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let is_for_model_only = subject.skill.frontmatter.flag("user-invocable") == Some(false);
    if is_for_model_only && subject.skill.is_manual_only() && !subject.is_graded_as_pi() {
        let message =
            "nobody can load this skill in Claude Code: neither the model nor the user may call it";
        let fault = Fault::new(message, "remove `disable-model-invocation` or `user-invocable`");
        return vec![
            fault
                .at(subject.at_field("user-invocable"))
                .affecting([Agent::Claude])
                .graded(Level::Warning),
        ];
    }
    let hiding = subject.impact().causes().into_iter().filter_map(|cause| hidden(subject, cause));
    let mut faults: Vec<_> = hiding.collect();
    if subject.skill.when_to_use.is_some() {
        let fault = Fault::new(
            "only Claude Code shows `when_to_use` to the model",
            "keep the main triggers in the description",
        );
        faults.push(fault.at(subject.at_field("when_to_use")).affecting(all_but(&[Agent::Claude])));
    }
    if is_for_model_only {
        let message = "`user-invocable` is off: Claude Code refuses `/name`, and every agent still lists the skill";
        let fault =
            Fault::new(message, "to hide it from the model, set `disable-model-invocation`");
        faults.push(fault.at(subject.at_field("user-invocable")).affecting([Agent::Claude]));
    }
    faults
}

fn hidden(subject: &Subject, cause: &Cause) -> Option<Fault> {
    let (key, help) = match cause {
        Cause::ManualOnly => (
            "disable-model-invocation",
            "for Codex, set `policy.allow_implicit_invocation: false` in agents/openai.yaml",
        ),
        Cause::NoImplicitInvocation => {
            ("name", "for Claude Code, pi and Copilot CLI, set `disable-model-invocation: true`")
        }
        Cause::Paths => ("paths", "say in the description which files it is for"),
        _ => return None,
    };
    let fault = Fault::new(cause.to_string(), help).at(subject.at_field(key));
    let mut fault = subject.impact().explain(fault, |other| other == cause);
    fault.message =
        format!("{}; it has no effect in {}", fault.message, names(&all_but(&fault.agents))).into();
    Some(fault)
}

fn all_but(agents: &[Agent]) -> Vec<Agent> {
    Agent::ALL.into_iter().filter(|agent| !agents.contains(agent)).collect()
}
