//! What a tool call in Codex's session file asked for, and what came of it.

use serde_json::Value;

use crate::provider::{Failure, FailureKind};
use crate::text::Order;
use crate::transcript::fields::{list, text};
use crate::transcript::{CallStatus, unwrap_shell};

/// How the first words start that each system's sandbox prints when it cannot be set up.
const SANDBOX_ERRORS: [&str; 3] = ["bwrap: ", "sandbox-exec: ", "windows sandbox"];

/// The shell commands of a call: its argument, or each that its JavaScript spells out.
pub fn commands_in(call: &Value) -> Vec<String> {
    if let Some(code) = call["input"].as_str().filter(|_| call["name"] == "exec") {
        let keys = code.match_indices("cmd").chain(code.match_indices("command"));
        let values = keys.filter_map(|(at, key)| {
            let rest = code[at + key.len()..].trim_start_matches(['"', '\'']).trim_start();
            Some((at, literal(rest.strip_prefix(':')?.trim_start())?))
        });
        let mut values: Vec<_> = values.collect();
        values.order();
        return values.into_iter().map(|(_, command)| command).collect();
    }
    let arguments: Value = serde_json::from_str(text(&call["arguments"])).unwrap_or_default();
    arguments.get("cmd").or(arguments.get("command")).map(command_line).into_iter().collect()
}

/// A command is given as a line, or as the words that start a shell on one.
pub fn command_line(command: &Value) -> String {
    let words = || shlex::try_join(list(command).iter().map(text)).unwrap_or_default();
    command.as_str().map_or_else(|| unwrap_shell(&words()), str::to_owned)
}

/// The JavaScript string at the start of `code`.
fn literal(code: &str) -> Option<String> {
    let mut characters = code.chars();
    let quote = characters.next().filter(|c| matches!(c, '"' | '\'' | '`'))?;
    let mut value = String::new();
    loop {
        match characters.next()? {
            '\\' => value.push(match characters.next()? {
                'n' => '\n',
                't' => '\t',
                'u' => {
                    let digits: String = characters.by_ref().take(4).collect();
                    let code = u32::from_str_radix(&digits, 16).ok();
                    code.and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER)
                }
                other => other,
            }),
            c if c == quote => return Some(value),
            c => value.push(c),
        }
    }
}

/// What the commands printed, without Codex's header and the JSON of code mode.
pub fn outcome(output: &Value) -> (String, CallStatus) {
    let pieces =
        std::iter::once(text(output)).chain(list(output).iter().map(|part| text(&part["text"])));
    let (mut printed, mut failed) = (String::new(), false);
    for piece in pieces {
        let (header, body) = match piece.split_once("Output:\n") {
            Some((header, body)) if header.contains("Wall time") => (header, body),
            _ => ("", piece),
        };
        failed |= header.starts_with("Script failed")
            || header
                .split_once("exited with code ")
                .is_some_and(|(_, code)| !code.starts_with('0'));
        let parsed: Value = serde_json::from_str(body).unwrap_or_default();
        let results = std::iter::once(&parsed).chain(list(&parsed));
        let results: Vec<_> = results.filter(|result| result["output"].is_string()).collect();
        failed |=
            results.iter().any(|result| result["exit_code"].as_i64().is_some_and(|code| code != 0));
        printed.extend(results.iter().map(|result| text(&result["output"])));
        if results.is_empty() {
            printed += body;
        }
    }
    let is_refused = printed.contains("Rejected(") || printed.contains("blocked by policy");
    let status = match failed {
        _ if is_refused => CallStatus::Denied,
        true => CallStatus::Failed,
        false => CallStatus::Done,
    };
    (printed, status)
}

/// With no sandbox Codex can read no skill, so no trial on this machine would say anything.
pub fn sandbox_failure(command: &str, output: &str) -> Option<Failure> {
    let start = SANDBOX_ERRORS.iter().find(|start| output.starts_with(**start))?;
    let line =
        output.lines().next().filter(|_| !command.contains(start.trim_end_matches([':', ' '])))?;
    let help = "let it create user namespaces: on Ubuntu 24.04, run `sudo sysctl -w \
        kernel.apparmor_restrict_unprivileged_userns=0`; in a container, allow them there";
    let failure = Failure::new(FailureKind::Setup, format!("Codex's sandbox cannot start: {line}"));
    Some(failure.with_help(match *start {
        // Codex starts its own program in the sandbox, and a wrapper hides where that is.
        "bwrap: " if line.contains("execvp") && line.contains("/codex:") => {
            "give `--agent-bin` Codex itself and not a wrapper, or name its folder with `--allow-read`"
        }
        "bwrap: " => help,
        _ => "check that `codex exec ls` works here, outside any other sandbox",
    }))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn commands_are_read_from_arguments_and_from_javascript() {
        let code = r#"await tools.exec_command({cmd: 'cat "a b"'}); tools.shell_command({"command":"x\ny \u00e9"});
            tools.exec_command({cmd: `ls`}); tools.exec_command({cmd: computed}); "cmd"#;
        assert_eq!(
            commands_in(&json!({"name": "exec", "input": code})),
            ["cat \"a b\"", "x\ny é", "ls"]
        );
        for arguments in [json!({"cmd": "cat a"}), json!({"command": ["bash", "-lc", "cat a"]})] {
            assert_eq!(commands_in(&json!({"arguments": arguments.to_string()})), ["cat a"]);
        }
        assert!(commands_in(&json!({"name": "apply_patch", "input": "cmd: 'x'"})).is_empty());
    }

    #[test]
    fn only_the_sandboxes_own_words_are_its_failure() {
        assert!(sandbox_failure("ls", "bwrap: loopback: Failed RTM_NEWADDR\n").is_some());
        assert!(sandbox_failure("cat notes", "We saw\nbwrap: loopback: Failed\n").is_none());
        assert!(sandbox_failure("bwrap --nope", "bwrap: Unknown option\n").is_none());
    }

    #[test]
    fn a_program_that_the_sandbox_hides_is_not_blamed_on_user_namespaces() {
        let output = "bwrap: execvp /home/a/.volta/bin/codex: No such file or directory\n";
        assert!(sandbox_failure("ls", output).unwrap().help.contains("--allow-read"));
    }
}
