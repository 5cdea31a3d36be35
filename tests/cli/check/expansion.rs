//! What Claude Code does to a body before the model sees it.

use serde_json::json;

use super::{NONE, check, faults, findings, ids, ledger, ledger_and, plugin, texts};
use crate::support::{Project, Run, ScriptedModel, agent_bin, oldest_agent_bin};

#[test]
fn a_command_that_can_stop_the_load_warns_at_its_line() {
    for (fields, text, words) in [
        ("", "```markdown\nTotals: !`python3 totals.py`\n```", "even in an example"),
        ("", "PR: !`gh pr view`", "unless it is approved"),
        ("", "```!\nls\nnpm test\n```", "unless it is approved"),
        ("allowed-tools: Bash(git *)", "PR: !`git log | jq .`", "unless it is approved"),
        ("", "Balance: !`cat no-book.csv`", "`no-book.csv` is missing"),
    ] {
        let report = check(&ledger_and(fields, text), &[]);
        assert_eq!(ids(&report, "warnings"), ["body.command"], "{text}");
        assert!(texts(&report, "warnings", "message")[0].contains(words), "{report:#}");
        assert!(
            findings(&report, "warnings")[0]["snippet"]["marked"]
                .as_str()
                .unwrap()
                .starts_with('!')
        );
    }
    for (fields, text) in [
        ("", "Branch: !`git branch --show-current 2>&1 | head -1` !`cat a.csv || echo none`"),
        ("allowed-tools: Read, Bash(gh pr:*)", "PR: !`gh pr view`"),
        ("", "Use `!` or `#REF!`, wow!`npm x`, and \\!`npm test`."),
    ] {
        assert_eq!(faults(&ledger_and(fields, text), &[]), NONE, "{text}");
    }
}

#[test]
fn a_parameter_in_code_warns_unless_it_is_meant_as_an_argument() {
    let hint = "argument-hint: \"<file>\"";
    for (fields, text, help) in [
        (hint, "```sh\nawk -F, '{ sum[$1] += $2 }' book.csv\n```", "`$(1)`"),
        (hint, "```bash\ntotal() {\n  wc -l \"$1\"\n}\n```", "`${1}`"),
        ("", "```bash\nwc -l \"$1\"\n```", "`${1}`"),
        ("", "Run `ps | awk 'NR > 1 {print $2}'`.", "`$(2)`"),
        ("", "```sql\nSELECT * FROM books WHERE id = $1;\n```", "`\\$1`"),
    ] {
        let report = check(&ledger_and(fields, text), &[]);
        assert_eq!(ids(&report, "warnings"), ["body.arguments"], "{text}");
        assert!(texts(&report, "warnings", "recommendation")[0].contains(help), "{report:#}");
        assert_eq!(faults(&ledger_and(fields, text), &["--agent", "codex"]), NONE);
    }
    for text in [
        "Open $0.\n```sh\nwc -l $0\n```",
        "```sh\nawk '{print $(1), \\$2}' ${3}\n```",
        "```\nARR: $3M\n```",
    ] {
        assert_eq!(faults(&ledger_and(hint, text), &[]), NONE, "{text}");
    }
}

#[test]
fn what_the_current_claude_code_leaves_alone_warns_only_for_an_older_one() {
    for text in [
        "Run `ps | awk '{print $2}'`.",
        "```sh\nawk -F ',' '{ print $1, $2 }' book.csv\n```",
        "It costs $1.00.",
        "It costs $1,000 a year.",
    ] {
        let project = ledger(text);
        assert_eq!(faults(&project, &[]), NONE, "{text}");
        let older = ["--agent", "claude", "--agent-version", "2.1.328"];
        assert_eq!(faults(&project, &older), ["body.arguments"], "{text}");
    }
}

#[test]
fn only_the_exact_form_of_a_variable_is_replaced_and_only_by_claude_code() {
    let forms = ["${CLAUDE_PLUGIN_ROOT:-.}", "$CLAUDE_PLUGIN_ROOT", "${CLAUDE_PLUGIN_ROOT}"];
    let lines = forms.map(|form| format!("sh \"{form}/total.sh\"\n")).concat();
    let project = plugin(&format!("```sh\n{lines}```\n\n## Hooks\n\n`$CLAUDE_PROJECT_DIR/a.sh`"));
    project.write("total.sh", "");
    let report = check(&project, &[]);
    let marked: Vec<_> =
        findings(&report, "warnings").iter().map(|found| &found["snippet"]["marked"]).collect();
    assert_eq!(marked, forms[..2]);

    let project = ledger("Run `sh ${CLAUDE_SKILL_DIR}/total.sh`.");
    project.write("ledger/total.sh", "");
    assert_eq!(ids(&check(&project, &[]), "notes"), ["body.variable"]);
    assert_eq!(faults(&project, &["--agent", "claude"]), NONE);
    assert_eq!(faults(&project, &["--agent", "codex"]), ["body.variable"]);
}

#[test]
fn the_model_cannot_call_a_skill_that_is_for_people() {
    for (text, is_call) in [
        ("Then invoke the `post` skill.", true),
        ("3. Run `/post` with the totals.", true),
        ("```\nSkill(skill: \"kit:post\")\n```", true),
        ("Tell the user to run `/post`.", false),
        ("Then post the totals, and invoke `/post-all`.", false),
        ("Never invoke `/post` yourself.", false),
    ] {
        let project = ledger(text);
        project.write(
            "post/SKILL.md",
            "---\nname: post\ndescription: Posts.\ndisable-model-invocation: true\n---\n",
        );
        assert_eq!(faults(&project, &[]), ["body.skill_call"][..usize::from(is_call)], "{text}");
    }
}

/// The model is scripted, so this shows only what the agent does with a body.
#[test]
fn the_real_claude_code_mangles_or_refuses_just_the_bodies_that_warn() {
    mangles_just_what_warns(agent_bin("claude"), &["--agent", "claude"]);
    let older = ["--agent", "claude", "--agent-version", "2.1.328"];
    mangles_just_what_warns(oldest_agent_bin("claude"), &older);
}

fn mangles_just_what_warns(program: impl AsRef<std::ffi::OsStr>, args: &[&str]) {
    // Each with the text that the model gets if nothing goes wrong.
    let bodies = [
        ("A !`echo ran` A", "A ran A"),
        ("```markdown\nB !`python3 -c 'print(2)'` B\n```", "B 2 B"),
        ("C \\!`python3 x.py` C", "!`python3 x.py` C"),
        ("```sh\nawk '{print $1}' d\n```", "{print $1}"),
        ("```sh\nawk '{print $(1)}' ${1}\n```", "{print $(1)}' ${1}"),
        ("Run `ls $CLAUDE_SKILL_DIR/`.", "skills/s5/`"),
        ("Run `ls ${CLAUDE_SKILL_DIR}/`.", "skills/s6/`"),
        ("```sh\nawk '{s += $1}' e\n```", "{s += $1}"),
        ("It costs $1.00 a day.", "$1.00 a day"),
        ("It costs $1,50 a week.", "$1,50 a week"),
    ];
    let (project, mut steps) = (Project::new(), Vec::new());
    for (number, (body, _)) in bodies.iter().enumerate() {
        let text = format!("---\nname: s{number}\ndescription: Topic{number}.\n---\n{body}\n");
        project.write(&format!(".claude/skills/s{number}/SKILL.md"), text);
        steps.push(
            json!({"tool": "Skill", "input": {"skill": format!("s{number}"), "args": "x y"}}),
        );
    }
    let model = ScriptedModel::start(json!([{"steps": steps}]));
    let mut claude = std::process::Command::new(program);
    claude.args(["-p", "go", "--permission-mode", "default", "--allowedTools", "Skill"]);
    claude.current_dir(project.path("")).stdin(std::process::Stdio::null()).env_clear();
    claude
        .env("HOME", project.home())
        .env("TMPDIR", project.tmp())
        .env("ANTHROPIC_BASE_URL", model.url());
    claude.envs([
        ("PATH", "/usr/bin:/bin"),
        ("ANTHROPIC_API_KEY", "dummy"),
        ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
        ("DISABLE_AUTOUPDATER", "1"),
        ("DISABLE_TELEMETRY", "1"),
    ]);
    Run::of(&mut claude).exits(0);
    let sent = model.requests().last().unwrap()["body"]["messages"].to_string();
    let report = check(&project, args);
    for (skill, (body, meant)) in report["skills"].as_array().unwrap().iter().zip(bodies) {
        assert_eq!(skill["status"] == "pass", sent.contains(meant), "{body}");
    }
}
