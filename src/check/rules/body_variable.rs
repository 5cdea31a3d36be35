use std::ops::Range;

use memchr::memchr_iter;

use super::{Fault, Level, Rule, Subject};
use crate::agent::Agent;
use crate::check::passage::{Passage, Setting, line_around};
use crate::check::rule::MAX_FAULTS;
use crate::skill::agent_folder;

pub const RULE: Rule = Rule {
    id: "body.variable",
    level: Level::Warning,
    summary: "a variable is not replaced",
    explanation: r"
Claude Code replaces exactly `${CLAUDE_SKILL_DIR}` and `${CLAUDE_PROJECT_DIR}`, and in a plugin
`${CLAUDE_PLUGIN_ROOT}` and `${CLAUDE_PLUGIN_DATA}`. They are not set in its shell, so a form with
no braces or with a `:-` default leads to the wrong place. No other agent replaces any of them. That
is only a note, unless `--agent` names such an agent.
",
    fixes: false,
    check,
};

const VARIABLES: [&str; 4] =
    ["CLAUDE_SKILL_DIR", "CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA"];

const LONGEST_DEFAULT: usize = 400;

struct Use {
    name: &'static str,
    span: Range<usize>,
    is_exact: bool,
}

fn check(subject: &Subject) -> Vec<Fault> {
    let text = &*subject.skill.text;
    let mut uses: Vec<_> = uses(subject).take(MAX_FAULTS).collect();
    uses.dedup_by_key(|found| (line_around(text, found.span.start).start, found.is_exact));
    let mut faults: Vec<_> = uses.iter().filter_map(|found| in_claude(subject, found)).collect();
    faults.extend(uses.iter().find(|found| found.is_exact).map(|found| {
        let others: Vec<_> =
            Agent::ALL.into_iter().filter(|agent| *agent != Agent::Claude).collect();
        let message =
            format!("only Claude Code replaces `${{{}}}`; in other agents it is empty", found.name);
        let fault = Fault::new(message, "for other agents, write the path from the skill's folder");
        fault.at(subject.at(found.span.clone())).affecting(others).graded(Level::IfNamed)
    }));
    faults
}

/// The variables that start a path or stand in a command. Hooks do get them, so theirs are left out.
fn uses(subject: &Subject) -> impl Iterator<Item = Use> {
    let (text, start) = (&*subject.skill.text, subject.skill.frontmatter.body_start);
    memchr_iter(b'$', &text.as_bytes()[start..]).filter_map(move |at| {
        let rest = &text[start + at + 1..];
        let inside = rest.strip_prefix('{').unwrap_or(rest);
        let name = VARIABLES.into_iter().find(|name| inside.starts_with(name))?;
        let after = &inside[name.len()..];
        let length = match inside.len() < rest.len() {
            true if after.starts_with(['}', ':', '-']) => {
                2 + name.len()
                    + after.bytes().take(LONGEST_DEFAULT).position(|byte| b"}\n".contains(&byte))?
                    + 1
            }
            false if !after.starts_with(|c: char| c.is_alphanumeric() || c == '_') => {
                1 + name.len()
            }
            _ => return None,
        };
        let span = start + at..start + at + length;
        let passage = Passage::new(text, subject.outline(), span.clone());
        let starts_path = text[span.end..].trim_start_matches('"').starts_with('/');
        let is_used = match passage.setting {
            Setting::Block(block) => block.is_shell() && !passage.block_text().contains("#!/"),
            Setting::Comment => false,
            _ => starts_path,
        };
        let mut context = passage.headings().chain([passage.lead_in(), passage.before()]);
        let is_of_hook = context.any(|words| words.to_lowercase().contains("hook"));
        (is_used && !is_of_hook).then(|| Use { name, span, is_exact: after.starts_with('}') })
    })
}

fn in_claude(subject: &Subject, Use { name, span, is_exact }: &Use) -> Option<Fault> {
    let (skill, typed) = (subject.skill, &subject.skill.text[span.clone()]);
    let fault = if name.contains("PLUGIN")
        && skill.plugin.is_none()
        && agent_folder(&skill.dir).is_some()
    {
        let message =
            format!("this skill is in no plugin, so Claude Code does not replace `{name}`");
        Fault::new(message, "use `${CLAUDE_SKILL_DIR}`")
    } else if *is_exact {
        return None;
    } else {
        let message = match typed.starts_with("${") {
            true => format!(
                "Claude Code does not replace `{name}` in this form, so the default is always used"
            ),
            false => {
                format!("Claude Code does not replace `{typed}`, and its shell does not have it")
            }
        };
        // The project's folder is the working directory, which is what such a default says.
        let is_harmless = *name == "CLAUDE_PROJECT_DIR" && typed.starts_with("${");
        Fault::new(message, format!("write `${{{name}}}`")).noted_if(is_harmless)
    };
    Some(fault.at(subject.at(span.clone())).affecting([Agent::Claude]))
}
