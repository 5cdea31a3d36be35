//! The layout of the help. `-h` fits a screen, and `--help` has every flag, in groups.

mod guides;

use std::ffi::OsString;

use anstyle::Style;
use clap::{Arg, ArgAction, Command};

use guides::{GUIDES, Guide, OVERVIEW_EXAMPLES};

const HEADING: Style = Style::new().bold().underline();
const BOLD: Style = Style::new().bold();

/// The commands under the question that they answer. The others come last.
const QUESTIONS: [(&str, &[&str]); 5] = [
    ("Start here", &["test"]),
    ("Does it load?", &["check", "listing"]),
    ("Does it fire?", &["trigger", "which", "show", "add", "generate", "optimize"]),
    ("Does it help?", &["eval"]),
    ("Is it used?", &["usage"]),
];

/// The groups of `--help` in order, with the flags that are moved into each from wherever they are
/// declared. The one with no name stands for all the groups that are not named here.
const GROUPS: [(&str, &str); 7] = [
    (
        "What to test",
        "skill plugin isolated changed suite type case failed install-set plugin-dir hooks shard",
    ),
    ("Output", "format output verbose"),
    ("Gates", "strict baseline"),
    ("", ""),
    ("Spending", ""),
    ("The skills' own code", ""),
    (
        "For scripts that were written for other tools",
        "provider skills-dir json-output markdown-output out",
    ),
];

/// `program` with the help that `words` would print. It parses them alike either way.
pub fn for_words(program: Command, words: &[OsString]) -> Command {
    let is_short =
        |word: &str| word.starts_with('-') && !word.starts_with("--") && word.ends_with('h');
    let mut texts = words.iter().filter_map(|word| word.to_str());
    if words.len() <= 1 || texts.any(is_short) { short(program) } else { full(program) }
}

pub fn full(program: Command) -> Command {
    let template = overview(&program, true);
    program.help_template(template).mut_subcommands(|command| {
        let Some(guide) = guide(&command) else { return command };
        let notes = command.get_after_help().map(|notes| format!("\n\n{notes}"));
        let after = examples(guide.examples) + &notes.unwrap_or_default();
        grouped(command).after_help(after)
    })
}

fn short(program: Command) -> Command {
    // The line that points to `--help` stands in for this flag's own.
    let help = || Arg::new("help").short('h').long("help").action(ArgAction::HelpShort).hide(true);
    let template = overview(&program, false);
    program.help_template(template).disable_help_flag(true).arg(help()).mut_subcommands(|command| {
        let Some(guide) = guide(&command) else { return command.arg(help()) };
        let more = format!("`skillcue {} --help` has all the options.", guide.command);
        let after = format!("{}\n\n{more}", examples(guide.examples));
        command.mut_args(|arg| everyday(arg, guide)).arg(help()).after_help(after)
    })
}

fn guide(command: &Command) -> Option<&'static Guide> {
    GUIDES.iter().find(|guide| guide.command == command.get_name())
}

/// With the guide's few words for it, or hidden if the guide has none.
fn everyday(arg: Arg, guide: &Guide) -> Arg {
    let name = arg.get_long().unwrap_or(arg.get_id().as_str());
    let takes_values = arg.get_action().takes_values();
    match guide.everyday.iter().position(|(everyday, _)| *everyday == name) {
        Some(at) => arg
            .help(guide.everyday[at].1)
            .display_order(at)
            .help_heading(None)
            .hide_possible_values(takes_values)
            .hide_default_value(takes_values)
            .hide_env(true),
        None => arg.hide(true),
    }
}

fn grouped(mut command: Command) -> Command {
    let group_of = |arg: &Arg| {
        let long = arg.get_long()?;
        let named = |heading| GROUPS.iter().position(|(group, _)| *group == heading);
        let moved = GROUPS.iter().position(|(_, flags)| flags.split(' ').any(|flag| flag == long));
        moved.or_else(|| named(arg.get_help_heading()?).or(named("")))
    };
    let flags =
        command.get_arguments().filter_map(|arg| Some((group_of(arg)?, arg.get_id().clone())));
    let flags: Vec<_> = flags.collect();
    for (at, &(group, _)) in GROUPS.iter().enumerate() {
        // Groups are printed in the order of their first flags, and changing a flag moves it last.
        for (_, id) in flags.iter().filter(|(of, _)| *of == at) {
            command = command
                .mut_arg(id, |arg| if group.is_empty() { arg } else { arg.help_heading(group) });
        }
    }
    command
}

fn examples(examples: [&str; 2]) -> String {
    let [first, second] = examples;
    format!("{HEADING}Examples:{HEADING:#}\n  skillcue {first}\n  skillcue {second}")
}

/// The program's own help, as a template. Unless it `has_all`, the lesser commands are only named.
fn overview(program: &Command, has_all: bool) -> String {
    let rows = |question: &str, names: &[&str]| -> String {
        let rows = names.iter().enumerate().map(|(at, name)| {
            let about = program.find_subcommand(name).and_then(Command::get_about);
            let about = about.map(ToString::to_string).unwrap_or_default();
            let question = if at == 0 { question } else { "" };
            format!("{question:15}{BOLD}{name:13}{BOLD:#}{about}\n")
        });
        rows.collect()
    };
    let is_placed = |name: &&str| QUESTIONS.iter().any(|(_, names)| names.contains(name));
    let others = program.get_subcommands().map(Command::get_name).filter(|name| !is_placed(name));
    let others: Vec<_> = others.collect();
    let (others, ending) = match has_all {
        true => (rows("More", &others), "`skillcue --version` prints the version.\n"),
        false => (format!("{:15}{}\n", "More", others.join(", ")), ""),
    };
    format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{}{others}\n{}\n\n\
         `skillcue COMMAND -h` shows the everyday options, and `--help` all of them.\n{ending}",
        QUESTIONS.map(|(question, names)| rows(question, names)).concat(),
        examples(OVERVIEW_EXAMPLES),
    )
}
