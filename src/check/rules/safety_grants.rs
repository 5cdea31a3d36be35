use super::{Fault, Level, Rule, Subject};
use crate::agent::Agent;
use crate::check::tools;
use crate::text::{Node, shorten};

pub const HOOKS: Rule = Rule {
    id: "safety.hooks",
    level: Level::Note,
    summary: "the skill installs hooks",
    explanation: r"
Once the skill has loaded, Claude Code runs the commands under `hooks` by itself, with your rights. Read
them before you install a stranger's skill. This is not a malware scan.
",
    fixes: false,
    check: hooks,
};

pub const TOOL_GRANT: Rule = Rule {
    id: "safety.tool_grant",
    level: Level::Note,
    summary: "the skill approves any shell command",
    explanation: r"
`allowed-tools` does not limit a skill: it lets those tools run without asking you. `Bash`,
`Bash(*)` or a whole interpreter, as in `Bash(python3 *)`, approves anything. Name the commands that
the skill needs.
",
    fixes: false,
    check: tool_grant,
};

const RUN_ANYTHING: [&str; 13] = [
    "", "bash", "env", "eval", "node", "npx", "perl", "python", "python3", "ruby", "sh", "sudo",
    "zsh",
];

fn hooks(subject: &Subject) -> Vec<Fault> {
    let hooks = subject.skill.frontmatter.fields.entry("hooks");
    let fault = hooks.filter(|hooks| hooks.value.entries().is_some()).map(|hooks| {
        let message = match commands(&hooks.value).join("`, `") {
            commands if commands.is_empty() => "the skill installs hooks in Claude Code".into(),
            commands => {
                format!("the skill's hooks have Claude Code run `{}`", shorten(&commands, 160))
            }
        };
        let fault = Fault::new(message, "read them before you install the skill");
        fault.at(subject.at(hooks.key_span.clone())).affecting([Agent::Claude])
    });
    fault.into_iter().collect()
}

fn commands(node: &Node) -> Vec<&str> {
    let values = node.entries().unwrap_or_default().iter().map(|entry| &entry.value);
    let inner = values.chain(node.items().unwrap_or_default()).flat_map(commands);
    node.get("command").and_then(Node::text).into_iter().chain(inner).collect()
}

fn tool_grant(subject: &Subject) -> Vec<Fault> {
    let is_blanket = |entry: &&str| {
        let program = tools::shell_pattern(entry).and_then(|pattern| pattern.strip_suffix('*'));
        *entry == "*"
            || program
                .is_some_and(|start| RUN_ANYTHING.contains(&start.trim_end_matches([' ', ':'])))
    };
    let fault =
        tools::listed(subject.skill, "allowed-tools").into_iter().find(is_blanket).map(|entry| {
            let message = format!(
                "`{entry}` in `allowed-tools` lets the skill run any command without asking you"
            );
            let fault =
                Fault::new(message, "name the commands that it needs, as in `Bash(git diff *)`");
            fault.at(subject.at_field("allowed-tools")).affecting([Agent::Claude])
        });
    fault.into_iter().collect()
}
