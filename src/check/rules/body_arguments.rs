use std::ops::Range;
use std::sync::LazyLock;

use memchr::memchr_iter;
use regex::Regex;

use super::{Fault, Level, Rule, Subject};
use crate::agent::Agent;
use crate::check::passage::{Cue, Passage, Setting, line_around};
use crate::check::rule::MAX_FAULTS;

pub const RULE: Rule = Rule {
    id: "body.arguments",
    level: Level::Warning,
    summary: "a `$1` in code or in a price will be replaced by an argument",
    explanation: r"
When a person or the model passes arguments, Claude Code puts them in place of `$0` to `$9`, in code
too. So `awk '{s += $1}'` can reach the model as `awk '{s += march}'`, and `$1,50` as `march,50`.
Write `${1}` in shell, `$(1)` in awk and `\$1` elsewhere. Each code block is reported once, and so
is the first price. A plain `$1` is not reported in a skill that declares arguments. Claude Code
2.1.358 leaves `$1.00`, `$1,000` and an awk program that only prints fields alone, so those are
reported only with `--agent-version 2.1.328` or older.
",
    fixes: false,
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let (text, start) = (&*subject.skill.text, subject.skill.frontmatter.body_start);
    let (mut faults, mut has_price, mut reported_until) = (Vec::new(), false, 0);
    let is_current = subject.shared.options.edition(Agent::Claude).is_current();
    let printers = if is_current { printing_awk(text) } else { Vec::new() };
    for at in memchr_iter(b'$', &text.as_bytes()[start..]).map(|at| start + at) {
        if !text[at + 1..].starts_with(|c: char| c.is_ascii_digit()) || text[..at].ends_with('\\') {
            continue;
        }
        let printer = printers.get(printers.partition_point(|span| span.end <= at));
        if printer.is_some_and(|span| span.start < at) || (is_current && is_spared_price(text, at))
        {
            continue;
        }
        if let Some(span) = price(text, at).filter(|_| !has_price) {
            has_price = !subject.is_silenced(&RULE, at);
            let price = &text[span.clone()];
            let message =
                format!("Claude Code takes the `{}` of `{price}` for an argument", &price[..2]);
            faults.push(Fault::new(message, format!("write `\\{price}`")).at(subject.at(span)));
        } else if at >= reported_until
            && !subject.is_graded_as_pi()
            && let Some((fault, end)) = in_code(subject, at)
        {
            reported_until =
                if subject.is_silenced(&RULE, at) { line_around(text, at).end } else { end };
            faults.push(fault);
        }
        if faults.len() == MAX_FAULTS {
            break;
        }
    }
    let is_unread = !subject.is_graded_as_pi() && !subject.may_reach_claude();
    faults.into_iter().map(|fault| fault.affecting([Agent::Claude]).noted_if(is_unread)).collect()
}

/// The awk commands that only print fields, which the current Claude Code leaves alone.
fn printing_awk(text: &str) -> Vec<Range<usize>> {
    static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
        let separator = r#"-F *(?:'[^'\n]*'|"[^"\n]*"|[^ \n'"]+)"#;
        let command = format!(r"awk +(?:{separator} +)?'\{{ *print(?:[ ,]+\$[0-9])+ *\}}'");
        Regex::new(&command).expect("the pattern is valid")
    });
    // Few skills have any, and the others need not pay for the pattern.
    if !text.contains("awk ") {
        return Vec::new();
    }
    COMMAND.find_iter(text).map(|found| found.range()).collect()
}

/// The current Claude Code knows a price by its decimal point or its thousands, but not `$1,50`.
fn is_spared_price(text: &str, dollar: usize) -> bool {
    price(text, dollar)
        .is_some_and(|span| text[span.clone()].contains('.') || span.len() == "$1,000".len())
}

/// A single digit with cents or thousands.
fn price(text: &str, dollar: usize) -> Option<Range<usize>> {
    let rest = text[dollar + 2..].strip_prefix(['.', ','])?;
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    ((2..=3).contains(&digits) && !rest[digits..].starts_with(continues_word))
        .then(|| dollar..dollar + 3 + digits)
}

fn continues_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The fault for a parameter in code, and where that code ends.
fn in_code(subject: &Subject, dollar: usize) -> Option<(Fault, usize)> {
    static OWN_PARAMETERS: Cue = Cue::new(r"\(\) *\{|\bfunction |#!/|\bshift\b|\b(ba|z)?sh -c ");
    let text = &*subject.skill.text;
    let (parameter, rest) = (&text[dollar..dollar + 2], &text[dollar + 2..]);
    let is_amount = rest
        .strip_prefix(['.', ',', '-'])
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    if is_amount || rest.starts_with(continues_word) {
        return None;
    }
    let passage = Passage::new(text, subject.outline(), dollar..dollar + 2);
    let (code, is_shell, end) = match passage.setting {
        Setting::Block(block) if !block.is_in(&["markdown", "md", "text", "txt"]) => {
            (passage.block_text(), block.is_shell() && !block.language.is_empty(), block.span.end)
        }
        Setting::Span(code) if code.contains("awk ") => (code, true, line_around(text, dollar).end),
        _ => return None,
    };
    let before = passage.line_before();
    let is_awk = before.contains("awk")
        || code.starts_with("```awk")
        || (code.contains("awk") && !before.contains('"'));
    let is_unlabelled =
        matches!(passage.setting, Setting::Block(block) if block.language.is_empty());
    let is_script = OWN_PARAMETERS.is_in(code);
    let is_comment = before.trim_start().starts_with(['#', '/']) || before.contains(" # ");
    let is_plain = !is_awk && !is_script && (is_shell || is_unlabelled);
    if is_comment
        || is_plain && (takes_arguments(subject) || is_unlabelled && !before.ends_with('"'))
    {
        return None;
    }
    let digit = &parameter[1..];
    let (language, instead) = match (is_awk, is_shell || is_unlabelled) {
        (true, _) => ("awk", format!("$({digit})")),
        (false, true) => ("shell", format!("${{{digit}}}")),
        (false, false) => ("this", format!("\\{parameter}")),
    };
    let message = format!(
        "Claude Code puts an argument of the skill in place of `{parameter}` in {language} code"
    );
    let fault = Fault::new(message, format!("write `{instead}`, or move the code to a script"));
    Some((fault.at(subject.at(dollar..dollar + 2)), end))
}

fn takes_arguments(subject: &Subject) -> bool {
    let fields = &subject.skill.frontmatter.fields;
    ["argument-hint", "arguments"].iter().any(|key| fields.get(key).is_some())
        || subject.skill.body().contains("$ARGUMENTS")
}
