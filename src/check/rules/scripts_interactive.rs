use super::{Fault, Level, Rule, Subject};
use crate::check::bundle::{Language, Script, opens_comment};
use crate::check::passage::{Cue, line_around};
use crate::check::rule::Location;

pub const RULE: Rule = Rule {
    id: "scripts.interactive",
    level: Level::Warning,
    summary: "a bundled script waits for someone to type",
    explanation: r"
An agent runs scripts with no terminal, so `input()`, `getpass`, `read -p`, `select`, `gets`,
`Read-Host` or a readline question fails or hangs. Take arguments instead. A script that reads piped
input, or first checks for a terminal, is fine. Each script is reported once.
",
    fixes: false,
    check,
};

static PYTHON: Cue = Cue::new(r"(?-i)\b(input|raw_input|getpass|click\.prompt|click\.confirm)\(");
static SHELL: Cue = Cue::new(r"(?-i)\b(read( |\r?\n)|select [a-z_A-Z]+ in )");
static JAVASCRIPT: Cue = Cue::new(r"(?-i)(\.question|\binquirer\.prompt|\bprompt)\(");
static RUBY: Cue = Cue::new(r"(?-i)\b(STDIN\.)?gets\b");
static POWERSHELL: Cue = Cue::new(r"\bRead-Host\b");
static CHECKS_FOR_TERMINAL: Cue = Cue::new(r"(?-i)isatty\(|isTTY|\.tty\?|-t [01] ");
/// The end of what stands before a call, as opposed to a definition, a method or a sentence.
static STARTS_CALL: Cue =
    Cue::new(r"(?-i)(^|[=(\[,:;{+]|\b(if|elif|while|not|return|await|or|and|in))\s*(getpass\.)?$");
static STARTS_COMMAND: Cue = Cue::new(r"(^|;|&&|\b(then|do|else|if))\s*$");

fn check(subject: &Subject) -> Vec<Fault> {
    subject.bundle().scripts.iter().filter_map(fault).collect()
}

fn fault(script: &Script) -> Option<Fault> {
    let text = &script.text;
    let prompts = match script.language {
        Language::Python => &PYTHON,
        Language::Shell => &SHELL,
        Language::JavaScript => &JAVASCRIPT,
        Language::Ruby => &RUBY,
        Language::PowerShell => &POWERSHELL,
        Language::Sql => return None,
    };
    let prompt = prompts.regex().find_iter(text).find(|found| {
        let line = line_around(text, found.start());
        let (before, rest) = (&text[line.start..found.start()], &text[found.start()..line.end]);
        let is_call = match script.language {
            Language::Shell => {
                STARTS_COMMAND.is_in(before) && (!rest.contains('<') || rest.contains("/dev/tty"))
            }
            _ => rest.starts_with('.') || STARTS_CALL.is_in(before),
        };
        is_call && !opens_comment(before)
    })?;
    let call = prompt.as_str().trim_matches(['.', '(', ' ', '\r', '\n']);
    let message = format!("`{}` is interactive: an agent cannot answer its `{call}`", script.name);
    let fault = Fault::new(message, "take the answer as an argument or a flag");
    (!CHECKS_FOR_TERMINAL.is_in(text))
        .then(|| fault.at(Location::of(script.file.clone(), text, prompt.range())))
}
