use std::ops::Range;

use super::{Fault, Level, Rule, Subject};
use crate::check::destructive::is_warned_off;
use crate::check::passage::{Cue, line_around, lines_around};
use crate::check::rule::{Location, MAX_FAULTS};

pub const RULE: Rule = Rule {
    id: "safety.remote_code",
    level: Level::Warning,
    summary: "a download or decoded text is piped to a shell",
    explanation: r"
The agent would run code that no reviewer of the skill has seen, as in `curl URL | sh`,
`bash <(curl URL)`, `irm URL | iex` or `base64 -d | sh`, or a script that is saved and run with no check
between. This looks in SKILL.md, its references and its scripts. One that the text forbids is a note.
This is not a malware scan: it finds only the plain forms.
",
    fixes: false,
    check,
};

/// The first group is a download; without it, the text is decoded.
static PIPED: Cue = Cue::new(
    r#"(?x)\b(?:(curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)(?:\.exe)?\ |base64\ (?:-d|--decode)|xxd\ -r|openssl\ (?:enc|base64)\ [^|]*-d)
      [^`;]*?\|\ *(?:sudo\ (?:-u\ \S+\ |-\S+\ )*)?(?:env\ )?(?:[a-z_]+=\S*\ )*(?:/usr)?(?:/bin/)?
      (?:(?:ba|z|da)?sh(?:\ +-[eluvx]+)*|iex|invoke-expression|pwsh|powershell|python[0-9.]*|node|perl|ruby)
      (?:\ +-[s-]?(?:\ |$)|\ +/dev/stdin|["']|[.,](?:\ |$)|\ *(?:$|[`|;&)\#>])|\ (?:to|and|if|first|before|then|when)\ )"#,
);
static SUBSTITUTED: Cue = Cue::new(
    r#"(?x)(?:\b(?:(?:ba|z)?sh|source|eval|python[0-9.]*|ruby)(?:\ +-[a-z]+)*\ +["']?[<$]\(|(?:^|\ )\.\ +<\(|\[scriptblock\]::create\(+|\b(?:iex|invoke-expression)\ *\(+)
      \ *(?:(curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod|new-object\ [a-z.]*webclient)\b[^`]*|[^`)]*base64\ (?:-d|--decode))"#,
);
/// How many lines backslashes may join to one command.
const MAX_LINES: usize = 20;
/// How many lines below a download are searched for the command that runs it.
const SOON: usize = 4;

fn check(subject: &Subject) -> Vec<Fault> {
    let mut faults = Vec::new();
    for (file, text) in subject.texts() {
        for line in suspect_lines(text) {
            if faults.len() == MAX_FAULTS {
                break;
            }
            // A backslash joins lines, and must not shift the offsets.
            let code = text[line.clone()].replace(['\\', '\r', '\n'], " ");
            let found = [&PIPED, &SUBSTITUTED].iter().find_map(|cue| cue.regex().captures(&code));
            let found = found.map(|found| (found.get_match().range(), found.get(1).is_some()));
            let saved =
                || Some((saved_and_run(&code, lines_around(&text[line.end..], 0, SOON))?, true));
            let Some((whole, is_download)) = found.or_else(saved) else { continue };
            let command = code[whole.clone()].trim();
            // With no address, it is only the name of the habit.
            if is_download && !command.replace("...", "").contains(['.', '$', '/']) {
                continue;
            }
            let span = line.start + whole.start..line.start + whole.end;
            let fault = match is_download {
                true => Fault::new(
                    "this runs a download that nobody has reviewed",
                    "bundle the script, or pin its version and check its hash before it runs",
                ),
                false => Fault::new(
                    "this runs decoded text, which a reviewer cannot read",
                    "write the commands out in plain text",
                ),
            };
            let fault = fault.noted_if(is_warned_off(text, span.clone())).evidence(command);
            faults.push(fault.at(Location::of(file.clone(), text, span)));
        }
    }
    faults
}

/// The download in `code`, if the next thing done with its file, there or `below`, is to run it.
fn saved_and_run(code: &str, below: &str) -> Option<Range<usize>> {
    static DOWNLOAD: Cue =
        Cue::new(r"\b(curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)(\.exe)? [^`;&|]*");
    static SAVED_AS: Cue = Cue::new(
        r#"(?-i)(?:^curl.* -[a-zA-Z]*o|^wget.* -[a-zA-Z]*O| --output(?:-document)?| -(?i:outfile)| >)[ =]*["']?([^\s"'-][^\s"']*)"#,
    );
    static NAMED_BY_URL: Cue =
        Cue::new(r#"(?-i)^(?:wget|curl.* -[a-zA-Z]*O\b).*://[^\s"']*/([^\s"'/?]+)"#);
    static RUNS: Cue = Cue::new(
        r#"^(?:sudo (?:-\S+ )*)?(((ba|z)?sh|source|\.|python[0-9.]*|node|perl|ruby|pwsh|powershell)( -[a-z]+)* +)?["']?(\.[/\\])?$"#,
    );
    static VERIFIES: Cue =
        Cue::new(r"sha[0-9]*sum|\b(gpgv?|cosign|minisign|review|inspect|verify)\b");
    let download = DOWNLOAD.regex().find(code)?;
    let named = [&SAVED_AS, &NAMED_BY_URL]
        .iter()
        .find_map(|cue| cue.regex().captures(download.as_str()))?;
    let file = named.get(1)?.as_str().trim_start_matches("./");
    let commands = [&code[download.end()..], below]
        .into_iter()
        .flat_map(|rest| rest.split(['\n', '&', ';', '`']));
    let mut commands = commands.map(str::trim).take_while(|command| !VERIFIES.is_in(command));
    let next = commands.find(|command| command.contains(file) && !command.contains("chmod "))?;
    let (runner, rest) = next.split_once(file)?;
    // `report.py` is not the download `report`.
    if !rest.is_empty() && !rest.starts_with([' ', '"', '\'', ')']) {
        return None;
    }
    // A program that is downloaded and started is an ordinary installation.
    let has_interpreter = RUNS.regex().captures(runner)?.get(1).is_some();
    (has_interpreter || file.ends_with(".sh") || file.ends_with(".ps1")).then(|| download.range())
}

/// The commands that download or decode something, each with all of its lines.
fn suspect_lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    // Plain literals, so that the search runs at the speed of memory.
    static FETCHES: Cue = Cue::new(
        "(?-i)curl|wget|[Ii]rm |IRM |[Ii]wr |IWR |[Ii]nvoke-|[Ww]eb[Cc]lient|base64 -|xxd -|openssl ",
    );
    let mut searched_until = 0;
    FETCHES.regex().find_iter(text).filter_map(move |word| {
        let joins_word = text[..word.start()].ends_with(|c: char| c.is_ascii_alphabetic());
        if joins_word || word.start() < searched_until {
            return None;
        }
        let mut line = line_around(text, word.start());
        for _ in 0..MAX_LINES {
            let Some(above) = text[..line.start].trim_end().strip_suffix('\\') else { break };
            line.start = line_around(text, above.len()).start;
        }
        for _ in 0..MAX_LINES {
            let (code, rest) = (text[line.clone()].trim(), text[line.end..].trim_ascii_start());
            let is_table_row = code.starts_with('|');
            if rest.is_empty() || is_table_row || !code.ends_with(['\\', '|']) {
                break;
            }
            line.end = line_around(text, text.len() - rest.len()).end;
        }
        searched_until = line.end;
        Some(line)
    })
}
