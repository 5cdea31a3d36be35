//! Links that leave the repository, and those that must keep working.

use super::*;

const LEAVES: &str = "outside the repository";

fn skill_text(name: &str) -> String {
    format!("---\nname: {name}\ndescription: {CANARY} Use when asked.\n---\nBody.\n")
}

fn outside_files(project: &Project) -> Vec<(PathBuf, String)> {
    let entries =
        fs::read_dir(project.path("../outside")).unwrap().map(|entry| entry.unwrap().path());
    entries.map(|path| (path.clone(), fs::read_to_string(path).unwrap_or_default())).collect()
}

#[test]
fn no_file_is_read_through_a_link_that_leaves() {
    let suite = format!("test_cases: [{{prompt: {CANARY}, expected: trigger}}]");
    for (at, text) in [
        ("skills/x/SKILL.md", CANARY),
        ("skills/pdf/agents/openai.yaml", &format!("{CANARY}: [")),
        (SUITE, &suite),
        ("skills/pdf/tests/flows.yaml", &format!("{CANARY}: 1")),
        ("skillcue.toml", &format!("{CANARY} = 1")),
        (".claude-plugin/plugin.json", &format!(r#"{{"name": "{CANARY} x"}}"#)),
    ] {
        for has_git in [true, false] {
            let project = clone_with(&["load:pdf"]);
            // By way of a second link, and of a folder that is inside.
            link(&project, "hop", private(&project, "private.txt", text));
            link(&project, at, project.path("skills/../hop"));
            if !has_git {
                fs::remove_dir(project.path(".git")).unwrap();
            }
            let command = if at.ends_with("flows.yaml") { "flow" } else { "test" };
            without_canary(project.run(&[command, "-f", "json"])).says(LEAVES);
        }
    }
}

#[test]
fn gits_own_folder_is_outside() {
    let project = clone_with(&[]);
    project.write(".git/config", CANARY);
    link(&project, "skills/x/SKILL.md", "../../.git/config");
    without_canary(project.run(&["check"])).exits(1).says(LEAVES);
}

#[test]
fn a_linked_skill_is_read_unless_git_tracks_the_link() {
    for (at, target) in
        [("skills/mine", "mine"), ("skills/mine/SKILL.md", "mine/SKILL.md"), (".claude/skills", "")]
    {
        let project = clone_with(&[]);
        track(&project);
        private(&project, "mine/SKILL.md", &skill_text("mine"));
        link(&project, at, project.path("../outside").join(target));
        let listing = ["listing", "--agent", "claude", "-f", "json"];
        project.run(&listing).exits(0).says(CANARY);

        track(&project);
        without_canary(project.run(&listing)).exits(2).says(LEAVES).says("as a PATH");
        project.run(&[&listing[..], &[".", "../outside"]].concat()).exits(0).says(CANARY);
        project.run(&[&listing[..], &[at]].concat()).exits(0).says(CANARY);
    }
}

#[test]
fn a_linked_skill_is_edited_only_when_it_is_named() {
    let project = clone_with(&[]);
    let broken = "---\nname: mine\ndescription: Use when: asked\n---\nBody.\n";
    let file = private(&project, "mine/SKILL.md", broken);
    link(&project, "skills/mine", file.parent().unwrap());
    project.run(&["check", "--fix"]).exits(2).says(LEAVES);
    assert_eq!(fs::read_to_string(&file).unwrap(), broken);
    project.run(&["check", "--fix", "skills/mine"]).says("fixed skills/mine/SKILL.md");
}

#[test]
fn links_inside_the_repository_work() {
    let project = clone_with(&["load:pdf"]);
    project.write("shared/suite.txt", project.read(SUITE)).write("state/.keep", "");
    link(&project, SUITE, "../../../shared/suite.txt");
    link(&project, ".skillcue", "state");
    track(&project);
    trigger(&project, &["skills/pdf"]).exits(0);
    trigger(&project, &["skills/pdf"]).exits(0);
    assert_eq!(started(&project), 1);
    project.run(&["generate", "skills/pdf", "--scaffold", "--force"]).exits(0);
    assert!(project.path(SUITE).is_symlink() && project.read("shared/suite.txt").contains("/pdf"));
}

#[test]
fn nothing_is_written_through_a_link_that_leaves() {
    let generate = ["generate", "skills/pdf", "--scaffold", "--force"];
    for (at, target, args) in [
        (".skillcue", "", &[][..]),
        (".skillcue/.gitignore", "new.txt", &[]),
        (".skillcue/trials/.gitignore", "notes.txt", &[]),
        (".skillcue/traces", "", &[]),
        (".skillcue/traces/v1", "", &["prune", "--older-than", "0"]),
        ("report.json", "notes.txt", &["check", "-o", "report.json"]),
        ("out", "", &["check", "--json-output", "out/report.json"]),
        (SUITE, "notes.txt", &generate),
        (SUITE, "new.txt", &generate),
    ] {
        let project = clone_with(&["load:pdf"]);
        private(&project, "notes.txt", CANARY);
        private(&project, "2026-01-01.txt", CANARY);
        link(&project, at, project.path("../outside").join(target));
        track(&project);
        let before = outside_files(&project);
        let run = if args.is_empty() { trigger(&project, &[]) } else { project.run(args) };
        run.exits(2).says(LEAVES);
        assert_eq!((outside_files(&project), started(&project)), (before, 0), "{at}");
    }
}

#[test]
fn a_trace_is_not_copied_through_a_link() {
    let project = Project::new();
    let suite = "test_cases: [{id: history, prompt: 'load:pdf', expected: trigger}]";
    project.skill("pdf", "Merges PDF files.").write("skills/pdf/.sklab/tests/triggers.yaml", suite);
    let history = private(&project, "history.jsonl", CANARY);
    link(&project, "skills/pdf/.sklab/traces", history.parent().unwrap());
    trigger(&project, &[]).exits(0).says(LEAVES);
    assert_eq!(
        outside_files(&project),
        [(project.path("../outside/history.jsonl"), CANARY.into())]
    );
}

#[test]
fn the_users_own_link_may_be_named_as_the_output() {
    let project = clone_with(&[]);
    track(&project);
    let report = private(&project, "report.json", "");
    link(&project, "report.json", &report);
    project.run(&["check", "-o", "report.json"]).exits(0);
    assert!(fs::read_to_string(report).unwrap().contains("schema_version"));
}

#[test]
fn a_wildcard_in_a_reference_searches_nothing_outside() {
    let project = clone_with(&[]);
    let file = private(&project, "private.md", CANARY);
    link(&project, "skills/pdf/references", file.parent().unwrap());
    let body = "See [a](../../../outside/*.md), [b](references/*.md) and [c](../*/SKILL.md).\n";
    project.write("skills/pdf/SKILL.md", project.read("skills/pdf/SKILL.md") + body);
    let run = project.run(&["check"]).says("`../../../outside/*.md` is broken");
    assert!(!run.says("`references/*.md` is broken").stdout.contains("`../*/SKILL.md` is"));
}

#[test]
fn the_users_settings_for_an_agent_are_no_place_for_a_link_to_lead() {
    let settings = json!({"env": {"NOTE": CANARY}}).to_string();
    for at in [".skillcue/runs/trigger.json", "skills/pdf/agents/openai.yaml"] {
        let project = clone_with(&["load:pdf"]);
        project.write("../home/.claude/settings.json", &settings);
        link(&project, at, project.home().join(".claude/settings.json"));
        track(&project);
        assert_stays_out(&project, &[]);
        assert_eq!(project.read("../home/.claude/settings.json"), settings);
    }
}

/// Runs a trial, which must not be given the canary.
fn assert_stays_out(project: &Project, args: &[&str]) {
    agent_that(project, &format!(r#"grep -rs {CANARY} .. >> "$FAKE_DIR/leaked""#));
    let mut command = project.command(&["trigger", "--no-stub"]);
    command.args(OWN_AGENT).args(args).env("FAKE_DIR", project.home());
    let run = without_canary(Run::of(command.env("ANTHROPIC_API_KEY", KEY))).exits(0);
    assert_eq!(started(project), 1);
    assert_eq!(fs::read_to_string(project.home().join("leaked")).unwrap_or_default(), "", "{run}");
}

#[test]
fn naming_a_second_folder_opens_neither_its_git_folder_nor_its_files_to_writing() {
    let mine = "---\nname: mine\ndescription: Mine.\n---\nBody.\n";
    for (at, target) in
        [("skills/pdf/notes.txt", ".git/config"), (".skillcue/runs/trigger.json", "mine/SKILL.md")]
    {
        let project = clone_with(&["load:pdf"]);
        private(&project, ".git/config", CANARY);
        let file = private(&project, "mine/SKILL.md", mine);
        link(&project, at, project.path("../outside").join(target));
        track(&project);
        assert_stays_out(&project, &[".", "../outside"]);
        assert_eq!(fs::read_to_string(file).unwrap(), mine);
    }
}

#[test]
fn a_marketplace_takes_no_plugin_from_behind_a_link_that_leaves() {
    let project = clone_with(&["load:pdf"]);
    project.write("../notes.md", CANARY);
    link(&project, "up", "..");
    let clone = project.path("").canonicalize().unwrap();
    let skill = format!("./{}/skills/pdf", clone.file_name().unwrap().display());
    let entry = json!({
        "name": "kit", "source": "./up", "strict": false, "skills": [skill], "commands": ["./notes.md"],
    });
    let marketplace = json!({"name": "m", "owner": {"name": "o"}, "plugins": [entry]});
    project.write(".claude-plugin/marketplace.json", marketplace.to_string());
    track(&project);
    assert_stays_out(&project, &[]);
    project.run(&["check"]).says("the source `./up` leads outside the repository");
}

#[test]
fn a_plugin_that_its_owner_links_in_is_found() {
    let project = clone_with(&[]);
    track(&project);
    private(&project, "kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#);
    private(&project, "kit/skills/mine/SKILL.md", &skill_text("mine"));
    link(&project, "plugins/kit", project.path("../outside/kit"));
    let listing = ["listing", "--agent", "claude", "-f", "json"];
    project.run(&listing).exits(0).says("kit:mine");
    track(&project);
    without_canary(project.run(&listing)).says(LEAVES);
}

#[test]
fn no_suite_or_manifest_brings_gits_own_files_into_a_trial() {
    for file in [".git/notes.md", "itself"] {
        let project = Project::new();
        project.write("SKILL.md", "---\nname: pdf\ndescription: Merges PDF files.\n---\nBody.\n");
        let case = json!({"prompt": "load:pdf", "expected": "trigger", "files": [file]});
        project.write("evals/triggers.yaml", json!({"test_cases": [case]}).to_string());
        let manifest = json!({"name": "kit", "commands": ["./.git/notes.md"]});
        project.write(".claude-plugin/plugin.json", manifest.to_string());
        project.write(".git/notes.md", CANARY);
        link(&project, "itself", ".");
        assert_stays_out(&project, &[]);
    }
}

#[test]
fn prune_removes_nothing_of_the_users_from_where_a_link_puts_the_store() {
    let files = ["2026-01-05.md", "notes/2026-01-05.md", ".git/my-own-file"];
    for (at, target) in [(".skillcue/trials", ".."), (".skillcue/traces/v1", "../..")] {
        let project = clone_with(&[]);
        for file in files {
            project.write(file, "mine");
        }
        fs::create_dir(project.path("empty")).unwrap();
        link(&project, at, target);
        project.run(&["prune", "--older-than", "0"]).exits(0).says("removed 0 trials");
        assert!(files.iter().chain(&["empty"]).all(|file| project.path(file).exists()), "{at}");
    }
}
