use std::ops::Range;

use memchr::memchr2_iter;

use super::{Fault, Level, Rule, Subject};
use crate::check::destructive::is_warned_off;
use crate::check::passage::{Cue, line_around};
use crate::check::rule::{Location, MAX_FAULTS};

pub const RULE: Rule = Rule {
    id: "safety.remote_code",
    level: Level::Warning,
    summary: "a download or decoded text is piped to a shell",
    explanation: r"
The agent would run code that no reviewer of the skill has seen, as in `curl URL | sh`,
`bash <(curl URL)`, `irm URL | iex` or `base64 -d | sh`. This looks in SKILL.md, its references and its
scripts. One that the text forbids is a note. This is no malware scan: it finds only the plain forms.
",
    fixes: false,
    check,
};

/// The first group is a download; without it, the text is decoded.
static PIPED: Cue = Cue::new(
    r#"(?x)\b(?:(curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)\ |base64\ (?:-d|--decode)|xxd\ -r|openssl\ (?:enc|base64)\ [^|]*-d)
      [^`;]*?\|\ *(?:sudo\ (?:-\S+\ )*)?(?:env\ )?(?:[a-z_]+=\S*\ )*(?:/usr)?(?:/bin/)?
      (?:(?:ba|z|da)?sh(?:\ +-[eluvx]+)*|iex|invoke-expression|pwsh|powershell|python[0-9.]*|node|perl|ruby)
      (?:\ +-s?(?:\ |$)|\ +/dev/stdin|["']|[.,](?:\ |$)|\ *(?:$|[`|;&)\#>])|\ (?:to|and|if|first|before|then|when)\ )"#,
);
static SUBSTITUTED: Cue = Cue::new(
    r#"(?x)(?:\b(?:(?:ba|z)?sh|source|eval|python[0-9.]*|ruby)(?:\ +-[a-z]+)*\ +["']?[<$]\(|\b(?:iex|invoke-expression)\ *\(+)
      \ *(?:(curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod|new-object\ [a-z.]*webclient)\b[^`]*|[^`)]*base64\ (?:-d|--decode))"#,
);
/// One of these follows the pipe, or stands before the bracket, of every such command.
const RUNNERS: [&str; 15] = [
    "sh",
    "bash",
    "zsh",
    "dash",
    "sudo",
    "env",
    "iex",
    "invoke-expression",
    "pwsh",
    "powershell",
    "python",
    "python3",
    "node",
    "perl",
    "ruby",
];
/// How many lines backslashes may join to one command.
const MAX_LINES: usize = 20;

fn check(subject: &Subject) -> Vec<Fault> {
    let mut faults = Vec::new();
    for (file, text) in subject.texts() {
        for line in suspect_lines(text).take(MAX_FAULTS) {
            // A backslash joins lines, and must not shift the offsets.
            let code = text[line.clone()].replace(['\\', '\r', '\n'], " ");
            let Some(found) =
                [&PIPED, &SUBSTITUTED].iter().find_map(|cue| cue.regex().captures(&code))
            else {
                continue;
            };
            let (whole, is_download) = (found.get_match(), found.get(1).is_some());
            // With no address, it is only the name of the habit.
            if is_download && !whole.as_str().replace("...", "").contains(['.', '$', '/']) {
                continue;
            }
            let span = line.start + whole.start()..line.start + whole.end();
            let fault = match is_download {
                true => Fault::new(
                    "this runs whatever a download holds, unseen",
                    "bundle the script, or pin its version and check its hash before it runs",
                ),
                false => Fault::new(
                    "this runs decoded text, which a reviewer cannot read",
                    "write the commands out in plain text",
                ),
            };
            let fault =
                fault.noted_if(is_warned_off(text, span.clone())).evidence(whole.as_str().trim());
            faults.push(fault.at(Location::of(file.clone(), text, span)));
        }
    }
    faults
}

/// The lines that are worth a pattern, each with those that it continues.
fn suspect_lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut searched_until = 0;
    memchr2_iter(b'|', b'(', text.as_bytes()).filter_map(move |at| {
        let (before, rest) = (&text[..at], &text[at + 1..]);
        let mut last = at;
        let is_suspect = match text.as_bytes()[at] {
            _ if at < searched_until => false,
            b'(' => {
                before.ends_with(['<', '$'])
                    || ["iex", "IEX", "iex ", "IEX ", "-Expression "]
                        .iter()
                        .any(|end| before.ends_with(end))
            }
            _ => {
                let rest = rest.trim_ascii_start();
                let rest = rest.strip_prefix('\\').map_or(rest, str::trim_ascii_start).as_bytes();
                last = text.len() - rest.len();
                let length = rest
                    .iter()
                    .take(24)
                    .take_while(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte))
                    .count();
                rest.starts_with(b"/")
                    || rest.get(length) == Some(&b'=')
                    || RUNNERS
                        .iter()
                        .any(|name| name.as_bytes().eq_ignore_ascii_case(&rest[..length]))
            }
        };
        let mut line =
            is_suspect.then(|| line_around(text, at).start..line_around(text, last).end)?;
        for _ in 0..MAX_LINES {
            let Some(above) = text[..line.start].trim_end().strip_suffix('\\') else { break };
            line.start = line_around(text, above.len()).start;
        }
        searched_until = line.end;
        let lowered = text[line.clone()].to_ascii_lowercase();
        let is_fetched = |word: &&str| lowered.contains(*word);
        ["curl", "wget", "irm", "iwr", "invoke-", "webclient", "base64", "xxd", "openssl"]
            .iter()
            .any(is_fetched)
            .then_some(line)
    })
}
