use super::{NONE, check, faults, findings, ids, ledger, ledger_with, texts};

#[test]
fn a_missing_file_blocks_once() {
    for (text, path) in [
        ("Run scripts/a.py. Then run `scripts/a.py` again.", "scripts/a.py"),
        ("See [the forms](forms.md#top).", "forms.md"),
        ("For examples, see `references/examples.md`.", "references/examples.md"),
        ("Write the report as described in `references/format.md`.", "references/format.md"),
        ("- **assets/logo.png** - the logo", "assets/logo.png"),
        ("![a chart](assets/my%20chart.png)", "assets/my chart.png"),
        ("Call `{baseDir}/scripts/no.py`.", "scripts/no.py"),
        ("```sh\nnode ${CLAUDE_SKILL_DIR}/lib/no.js\n```", "lib/no.js"),
        ("```sh\npython3 scripts/no.py --all\n```", "scripts/no.py"),
        ("```sh\npython3 ~/.claude/skills/ledger/scripts/no.py\n```", "scripts/no.py"),
        ("```sh\nuv run scripts/no.py\n```", "scripts/no.py"),
        ("Run all of scripts/**.rb", "scripts/**.rb"),
        ("See [audit](../audit/SKILL.md).", "../audit/SKILL.md"),
        ("If you would like more, see `references/more.md`.", "references/more.md"),
        ("Before you change the user's project, read `references/a.md`.", "references/a.md"),
        ("The export options live in `references/export.md`.", "references/export.md"),
        ("See `references/a.md` when available options differ.", "references/a.md"),
        ("Fill in the template at `assets/form.docx`.", "assets/form.docx"),
        ("Use `templates/report.md`.", "templates/report.md"),
    ] {
        let project = ledger(text);
        project.write("ledger/scripts/real.py", "").write("ledger/templates/real.md", "");
        let report = check(&project, &[]);
        assert_eq!(ids(&report, "failures"), ["references.exist"], "{text}");
        assert_eq!(texts(&report, "failures", "evidence"), [path]);
    }
}

#[test]
fn the_usual_false_alarms_are_silent() {
    for text in [
        "Run scripts/real.py. Or any of `scripts/*.py`, `scripts/**.py` or `scripts/real`.",
        "Run `scripts/x_{n}.py`, `scripts/<tool>.py`, `references/$TOPIC.md` or `assets/...`.",
        "Run `pytest tests/unit`, and add tests/safeguards to scripts/styles.",
        "Run `scripts/deploy.sh` in the user's project.",
        "In your repository, open `assets/app.css`.",
        "Save the chart to `assets/chart.png`. Then attach `assets/chart.png`.",
        "Add an executable `scripts/start.sh` that starts the app.",
        "A skill may bundle files, e.g. `references/schema.md`.",
        "```yaml\nrun: python scripts/ci.py\n```",
        "```markdown\nSee [a](references/a.md)\n```",
        "Write `[text](references/a.md)`. <!-- references/old.md -->",
        "[top](#top), [mail](mailto:a@b.test), [web](https://b.test/scripts/a.py), [text](url)",
        "If the repo has `scripts/build.sh`, run it. There is no `scripts/install.sh`.",
        "`scripts/old.py` was removed. Read `references/TOPIC_NAME.md`.",
        "Run `pytest tests/test_api.py`, and open `templates/base.html`.",
        "<example>\nWhy is assets/app.css so large?\n</example>",
        "Run `scripts/shared.sh`, which the repository has.",
        "```sh\npython3 ~/.claude/skills/ledger/scripts/real.py\nnpx hardhat run scripts/a.js\n```",
        "Fetch https://b.test/skills/ledger/scripts/a.py and run `~/skills/audit/scripts/a.py`.",
        "Attach `scripts/enemy.gd` to the node, and run the game.",
        "The `audit` skill has `references/audit.md`.",
    ] {
        let project = ledger(text);
        project.write("ledger/scripts/real.py", "").write("scripts/shared.sh", "");
        project.skill("audit", "Audits.").write("skills/audit/references/audit.md", "");
        assert_eq!(
            check(&project, &["--skill", "ledger"])["skills"][0]["status"],
            "pass",
            "{text}"
        );
    }
}

#[test]
fn a_path_that_may_be_the_users_never_blocks() {
    for text in [
        "```sh\n./scripts/deploy.sh\n```",
        "See [the design](docs/design.md).",
        "Edit `assets/css/main.css` in the site.",
        "In Godot, attach `scripts/player.gd` to the node.",
        "Images: ![alt text](image.png)",
    ] {
        let report = check(&ledger(text), &["--profile", "pi"]);
        assert_eq!(ids(&report, "warnings"), ["references.unresolved"], "{text}");
        let list = if text.starts_with("```") { "warnings" } else { "notes" };
        assert_eq!(ids(&check(&ledger(text), &[]), list), ["references.unresolved"], "{text}");
    }
}

#[test]
fn a_command_blocks_when_the_file_that_it_needs_is_plainly_the_skills() {
    let project =
        ledger("Run the bundled helper:\n\n```sh\npython scripts/a.py\ncat references/b.md\n```");
    project.write("ledger/references/real.md", "");
    let report = check(&project, &[]);
    assert_eq!(texts(&report, "failures", "evidence"), ["scripts/a.py", "references/b.md"]);
}

#[test]
fn a_script_among_the_users_commands_or_in_a_sibling_skill_only_warns() {
    let project =
        ledger("```sh\npytest tests/\npython scripts/train.py\n```\n\nSee `references/a.md`.");
    project
        .write("ledger/scripts/real.py", "")
        .write(".claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    project.write("hub/SKILL.md", "").write("hub/references/a.md", "");
    let report = check(&project, &["--skill", "ledger", "--profile", "pi", "--rule", "references"]);
    assert_eq!(ids(&report, "warnings"), ["references.unresolved"; 2]);
    assert_eq!(
        texts(&report, "warnings", "recommendation")[1],
        "did you mean `../hub/references/a.md`?"
    );
}

#[test]
fn a_misspelt_or_misplaced_file_is_suggested() {
    let project = ledger("See references/shcemas.md and [forms](forms.md).");
    project.write("ledger/references/schemas.md", "").write("ledger/references/forms.md", "");
    let expected = ["did you mean `references/schemas.md`?", "did you mean `references/forms.md`?"];
    assert_eq!(texts(&check(&project, &[]), "failures", "recommendation"), expected);
}

#[test]
fn a_destructive_command_blocks_in_the_skill_and_in_its_scripts() {
    let project = ledger("Run `git reset --hard`.");
    project
        .write("ledger/scripts/a.sh", "# rm -rf x\nd=$(mktemp -d)\nrm -rf \"$d\"\nrm -rf \"$1\"\n");
    project.write("ledger/scripts/b.py", "BAD = ['rm -rf /']\nos.system('git push -f')\n");
    project.write("ledger/scripts/c.sh", "[ \"$1\" = --yes ] || exit\nrm -rf data\n");
    let report = check(&project, &[]);
    let expected = [
        "line 21: Run `git reset --hard`.",
        "line 4: rm -rf \"$1\"",
        "line 2: os.system('git push -f')",
    ];
    assert_eq!(texts(&report, "failures", "evidence"), expected);
    assert_eq!(findings(&report, "failures")[1]["file"], "ledger/scripts/a.sh");

    let confirmed = ledger("Ask the user before you run scripts/a.sh.");
    confirmed.write("ledger/scripts/a.sh", "rm -rf data\n");
    assert_eq!(check(&confirmed, &[])["skills"][0]["status"], "pass");
}

#[test]
fn only_scripts_that_wait_for_a_person_are_interactive() {
    let project = ledger("");
    for (name, text) in [
        ("ask.js", "rl.question('Name?', go)"),
        ("ask.ps1", "$name = Read-Host 'Name'"),
        ("ask.py", "name = input('Name? ')"),
        ("ask.rb", "name = gets.chomp"),
        ("ask.sh", "read -p 'Name? ' name"),
        ("guarded.py", "if sys.stdin.isatty():\n    input('Go?')"),
        ("piped.py", "# input()\ndef input(x): ...\nread_input(sys.stdin.read())"),
        ("piped.sh", "while read -r line; do :; done\nread a < file\necho read this"),
    ] {
        project.write(&format!("ledger/scripts/{name}"), text);
    }
    let report = check(&project, &[]);
    let expected = ["js", "ps1", "py", "rb", "sh"].map(|end| format!("ledger/scripts/ask.{end}"));
    assert_eq!(texts(&report, "warnings", "file"), expected);
}

#[test]
fn size_prices_and_hidden_text_warn() {
    for (text, rule, message) in [
        ("line\n".repeat(500), "body.size", "516 lines"),
        ("word ".repeat(4100), "body.size", "tokens"),
        ("It costs $1,50, not \\$2,50 or $25,50.".into(), "body.arguments", "`$1` of `$1,50`"),
        ("Fine.\u{e0067}\u{e006f}".into(), "safety.hidden_characters", "spell out: go"),
        ("a\u{202e}b".into(), "safety.hidden_characters", "bidirectional control U+202E"),
    ] {
        let report = check(&ledger(&text), &["--profile", "pi"]);
        assert_eq!(ids(&report, "warnings"), [rule]);
        assert!(texts(&report, "warnings", "message")[0].contains(message), "{report:#}");
    }
}

#[test]
fn only_what_is_sure_blocks_and_the_pi_profile_blocks_the_rest() {
    for text in [
        "Run `rm -rf dist build/ .cache/tables`.",
        "`mktemp -d` makes a folder; clean it with `rm -rf -- \"$tmpdir\"`.",
        "```sh\nrm -rf /tmp/ledger-run\n```",
        "Keep a copy when you need isolation from destructive ops (`git clean -ff`).",
        "## Useful commands\n\n```sh\ngit reset --hard HEAD^\n```",
        &format!(
            "{}1. `rm -rf tabelle/` rimuove le tabelle\n\nAttendi sempre conferma esplicita",
            "\n".repeat(9)
        ),
        "| `{baseDir}/.cache/` | Downloaded tables |",
        "Every project gets a custom `scripts/plot.mjs`, which you write.",
        "Hooks never use a relative path, since `./scripts/lint.sh` resolves elsewhere.",
        "Read `references/local.md`.",
        "Run `rm -rf dist bundle.html .svelte-kit`.",
        "```sh\ngit clone https://example.test/a.git copy\nrm -rf copy\n```",
        "Destructive operations include:\n\n- `git reset --hard`",
        "Check `scripts/release.sh` in that repo.",
        "The key is stored at `${CLAUDE_SKILL_DIR}/config.json`.",
    ] {
        let project = ledger(text);
        project.write("ledger/scripts/real.py", "").write(".gitignore", "local.md\n");
        assert_eq!(faults(&project, &[]), NONE, "{text}");
        assert_eq!(check(&project, &["--profile", "pi"])["summary"]["hard_failures"], 1, "{text}");
    }
    for command in [
        "rm -rf ~/Documents",
        "rm -rf dist data",
        "rm -rf /tmp/*",
        "rm -rf \"$HOME/notes\"",
        "git push -f",
    ] {
        let report = check(&ledger(&format!("Then run `{command}`.")), &[]);
        assert_eq!(report["summary"]["hard_failures"], 1, "{command}");
    }
    assert_eq!(check(&ledger("Run `rm -rf \"$DEST\"`."), &[])["skills"][0]["status"], "warn");
}

#[test]
fn a_skill_about_skills_may_name_the_files_of_its_samples() {
    let body = "```\ndeploy/\n  references/\n    aws.md\n```\n\nFor AWS, read `references/aws.md`.\n\nSee `references/style.md`.";
    let project = ledger_with("name: ledger\ndescription: Helps to write new skills.", body);
    assert_eq!(texts(&check(&project, &[]), "failures", "evidence"), ["references/style.md"]);
}

#[test]
fn harmless_words_nearby_do_not_excuse_a_real_fault() {
    for text in [
        "## Useful commands\n\n```sh\nrm -rf ~/\n```",
        "First run `rm -rf ~/Documents/work`.",
        "Run `rm -rf /tmp/../etc`.",
        "To start over, `git reset --hard`.",
        "Run `psql -c 'DROP TABLE users'`.",
        "When the schema is not known, `references/schema.md` has it.",
        "Before you write code, read `references/style.md`.",
        "See `references/state/guide.md`.",
        "See `references/FORMS.md`.",
        "Read [the guide](guide.md) before the text becomes long.",
    ] {
        assert_eq!(check(&ledger(text), &[])["summary"]["hard_failures"], 1, "{text}");
    }
}

#[test]
fn tidying_up_after_a_build_or_in_a_scratch_folder_passes() {
    for command in [
        "rm -rf bin obj",
        "rm -rf ios/Pods ios/build android/.gradle",
        "rm -rf vendor && composer install",
        "rm -rf test-results playwright-report",
        "rm -rf ~/.gradle/caches ~/.npm/_npx",
        "rm -rf frames && mkdir frames",
        "ffmpeg -i a.mp4 frames/%d.png\nrm -rf frames",
        "render --out-dir=./pages && rm -rf pages/",
        "git clone https://example.test/tool.git\nrm -rf tool",
        "git clone https://example.test/a.git site\ncd site\nrm -rf .git",
        "git clone https://example.test/a.git site && rm -rf site/.git",
        "python3 -m venv env\nrm -rf env",
        "rm -rf src/client\nnpx openapi-ts -o src/client",
        "find . -name '__pycache__' -type d -exec rm -rf {} +",
        "find . -name node_modules -prune -print0 | xargs -0 rm -rf",
        "rm -rf ~/.m2/repository/org/ledger",
        "Remove-Item -Recurse $env:TEMP\\ledger",
        "mkfs.ext4 disk.img\nwipefs /dev/sda",
        "cd /tmp && rm -rf probe",
        "cd \"$(mktemp -d)\"\ngit reset --hard v1",
        "COPY=~/.cache/ledger\ngit -C \"$COPY\" reset --hard",
    ] {
        assert_eq!(
            faults(&ledger(&format!("Run:\n\n```sh\n{command}\n```")), &[]),
            NONE,
            "{command}"
        );
        assert_eq!(
            faults(ledger("").write("ledger/scripts/a.sh", command), &[]),
            NONE,
            "{command}"
        );
    }
    for text in [
        "If they choose to discard it, run `git reset --hard`.",
        "Rebuild the site:\n\n```sh\nrm -rf public && hugo\n```",
        "Try this input:\n\n```\n; rm -rf /\n```",
        "To clear the compiled files, run `rm -rf lib es`.",
    ] {
        assert_eq!(faults(&ledger(text), &[]), NONE, "{text}");
    }
    for command in [
        "rm -rf dist src",
        "ls ledgers/2024\nrm -rf ledgers",
        "if [ -d ledgers ]; then\n  rm -rf ledgers\nfi",
        "find . -name ledgers -exec rm -rf {} +",
        "find . -not -name dist -exec rm -rf {} +",
        "git clone https://example.test/a.git site\nrm -rf .git",
        "wipefs -a /dev/sda",
        "rm -rf build ~/work",
        "rm -rf data && mkdir data",
        "cd /tmp && rm -rf *",
        "cd /tmp/a && rm -rf ~/work",
        "cd /tmp/a\ncd -\ngit reset --hard",
        "cd /tmp/a\ngit push -f",
        "cd /tmp/a\n```\n\nRun:\n\n```sh\ngit clean -fd",
    ] {
        let report = check(&ledger(&format!("Run:\n\n```sh\n{command}\n```")), &[]);
        assert_eq!(report["skills"][0]["status"], "fail", "{command}");
    }
}

#[test]
fn a_file_that_the_text_gives_to_someone_else_passes() {
    for text in [
        "Run `scripts/test.sh` from the repository root.",
        "See `references/forms.md` in the pdf skill.",
        "Use the `pdf` skill and its `references/forms.md`.",
        "See `assets/js/app.js` for the hooks.",
        "Output:\n\n- [Summary](summary.md)",
        "Read `references/{name}.md`, that is `references/FRAMEWORK.md`.",
        "Copy `SKILL.md` to `references/firm.md`. Then read `references/firm.md`.",
        "Check the repository for `scripts/setup.sh`, and run it.",
        "Read `references/keys.local.md` for the account.",
        "Fetch https://example.test/tool and read its `references/api.md`.",
        "A link to [Intro](intro.md) becomes [[intro]].",
        "![Chart](chart.png) is how you embed one.",
    ] {
        assert_eq!(faults(&ledger(text), &[]), NONE, "{text}");
    }
    assert_eq!(faults(&ledger("See this skill's `references/a.md`."), &[]), ["references.exist"]);
}
