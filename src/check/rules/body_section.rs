use super::{Fault, Level, Rule, Subject};
use crate::check::passage::Cue;

pub const TRIGGERS: Rule = Rule {
    id: "body.section.triggers",
    level: Level::Style,
    summary: "there is no section on when to use the skill",
    explanation: r#"
No heading has "when to use", "trigger", "activation", "routing" or "use this skill". Such a section
lets an agent back out when it has loaded the skill by mistake.
"#,
    fixes: false,
    check: |subject| {
        static HEADING: Cue = Cue::new(
            "when[-_*` ]+to[-_*` ]+use|trigger|activation|routing|use[-_*` ]+this[-_*` ]+skill",
        );
        check(subject, &HEADING, TRIGGERS.summary, "add a `## When to use` section")
    },
};

pub const WORKFLOW: Rule = Rule {
    id: "body.section.workflow",
    level: Level::Style,
    summary: "there is no section on the steps to take",
    explanation: r#"
No heading has "workflow", "steps", "procedure", "process", "usage" or "instructions". Agents follow
numbered steps better than an essay.
"#,
    fixes: false,
    check: |subject| {
        static HEADING: Cue = Cue::new("workflow|steps|procedure|process|usage|instructions");
        check(subject, &HEADING, WORKFLOW.summary, "add a `## Workflow` section")
    },
};

pub const VERIFICATION: Rule = Rule {
    id: "body.section.verification",
    level: Level::Style,
    summary: "there is no section on how to verify the result",
    explanation: r#"
No heading has "verification", "validation", "checks", "testing", "tests", "acceptance" or "quality
gate". Without one, an agent may report success without checking.
"#,
    fixes: false,
    check: |subject| {
        static HEADING: Cue =
            Cue::new("verification|validation|checks|testing|tests|acceptance|quality[-_*` ]+gate");
        check(subject, &HEADING, VERIFICATION.summary, "add a `## Verification` section")
    },
};

pub const SAFETY: Rule = Rule {
    id: "body.section.safety",
    level: Level::Style,
    summary: "there is no section on risks and limits",
    explanation: r#"
No heading has "safety", "failure", "risk", "security", "boundaries", "guardrails" or "caveats". It
is the place to say what the agent must not do.
"#,
    fixes: false,
    check: |subject| {
        static HEADING: Cue =
            Cue::new("safety|failure|risk|security|boundaries|guardrails|caveats");
        check(subject, &HEADING, SAFETY.summary, "add a `## Safety` section")
    },
};

fn check(
    subject: &Subject,
    heading: &Cue,
    message: &'static str,
    help: &'static str,
) -> Vec<Fault> {
    let has_section = heading.is_in(subject.heading_lines());
    if has_section { Vec::new() } else { vec![Fault::new(message, help)] }
}
