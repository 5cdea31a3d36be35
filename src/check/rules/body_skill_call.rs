use memchr::memmem;

use super::{Fault, Level, Rule, Subject};
use crate::agent::Agent;
use crate::check::passage::{Cue, Passage, Setting};
use crate::check::rule::MAX_FAULTS;

pub const RULE: Rule = Rule {
    id: "body.skill_call",
    level: Level::Warning,
    summary: "the body calls a skill that only people may call",
    explanation: r"
The other skill has `disable-model-invocation: true`, so Claude Code refuses the model's call and tells
it not to do that work another way. Have the agent ask the user to run it, or remove that field.
",
    fixes: false,
    check,
};

/// Just before a skill's name, with or without its plugin's.
static CALLS: Cue = Cue::new(
    r#"(?x)(\bSkill\((skill\ ?[:=]\ ?)?|\b(invoke|call|load|dispatch|delegate\ to|hand\ (off|over)\ to)\ (the\ )?(skill\ )?[`*/]+
        |\bskill\ tool\b[^.]*\ [`*/]*|(^[^a-z]*|\b(then|and|first|now),?\ )(run|use|execute)\ [`*]*/)["']?([a-z0-9-]+:)?$"#,
);
/// Just before a name that the word "skill" follows.
static USES: Cue = Cue::new(
    r"\b(invoke|call|load|run|use|using|dispatch|delegate to|hand (off|over) to) (the )?[`*/]*([a-z0-9-]+:)?$",
);
/// Around a call: it is the user who is to make it, or nobody.
static NOT_THE_MODEL: Cue = Cue::new(
    r"\b(users?|them|they|suggest|recommend|offer|tell|remind|print|output|never|not|manually|next steps?|related|usage|see also)\b|n['’]t\b",
);

fn check(subject: &Subject) -> Vec<Fault> {
    let (skill, start) = (subject.skill, subject.skill.frontmatter.body_start);
    let text = &*skill.text;
    let others =
        subject.shared.manual_only_beside(skill).iter().filter(|other| other.id != skill.id);
    let calls = others.flat_map(|other| {
        let name = &other.folder_name;
        let mentions = memmem::find_iter(&text.as_bytes()[start..], name).take(MAX_FAULTS);
        mentions.map(move |at| start + at..start + at + name.len())
    });
    let faults = calls.filter_map(|span| {
        let passage = Passage::new(text, subject.outline(), span.clone());
        let (before, after) = (passage.before(), passage.after());
        let is_call = match passage.setting {
            _ if after.starts_with(|c: char| c.is_alphanumeric() || "-_/".contains(c)) => false,
            Setting::Block(_) => before.contains("Skill(") && CALLS.is_in(before),
            Setting::Comment => false,
            _ => {
                CALLS.is_in(before)
                    || (after.trim_start_matches(['`', '*']).starts_with(" skill")
                        && USES.is_in(before))
            }
        };
        let clause = before.rsplit(", ").next().unwrap_or(before);
        let mut context = passage.headings().take(1).chain([passage.lead_in(), clause]);
        if !is_call || context.any(|words| NOT_THE_MODEL.is_in(words)) {
            return None;
        }
        let name = &text[span.clone()];
        let message = format!("only people may call `{name}`, so Claude Code refuses this call");
        let help = format!("have the user run `/{name}`, or remove its `disable-model-invocation`");
        Some(Fault::new(message, help).at(subject.at(span)).affecting([Agent::Claude]))
    });
    faults.map(|fault| fault.noted_if(!subject.may_reach_claude())).collect()
}
