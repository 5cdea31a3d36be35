//! Which skills a PATH stands for.

use crate::support::{Project, Run};

/// Writes a skill at `dir`, named after it, with a suite of one case.
fn add(project: &Project, dir: &str, description: &str) {
    let name = dir.rsplit('/').next().unwrap();
    project
        .write(
            &format!("{dir}/SKILL.md"),
            format!("---\nname: {name}\ndescription: {description}\n---\n{description}\n"),
        )
        .write(&format!("{dir}/evals/triggers.yaml"), "test_cases: [{prompt: anything}]");
}

/// A repository with a different skill in each of these folders.
fn with_skills(dirs: &[&str]) -> Project {
    let project = Project::new();
    for dir in dirs {
        add(&project, dir, &format!("The skill in {dir}"));
    }
    project
}

fn run_in(project: &Project, dir: &str, args: &[&str]) -> Run {
    let mut command = project.command(&["trigger", "--runtime", "offline", "-f", "json"]);
    Run::of(command.args(args).current_dir(project.path(dir)))
}

/// The tested skills, and how many rivals each has: `a b vs 1`.
fn summary(run: &Run) -> String {
    let report = run.json();
    let skills = report["skills"].as_array().unwrap();
    let names: Vec<_> = skills.iter().map(|skill| skill["name"].as_str().unwrap()).collect();
    assert_eq!(report["tests_run"], names.len(), "each suite counts once");
    format!("{} vs {}", names.join(" "), skills[0]["competitors"])
}

#[track_caller]
fn roster(project: &Project, args: &[&str]) -> String {
    summary(&run_in(project, "", &[args, &["--no-builtins"]].concat()).exits(0))
}

fn marketplace() -> Project {
    let project = with_skills(&[
        "plugins/one/skills/a",
        "plugins/one/skills/review",
        "plugins/two/skills/review",
    ]);
    let plugins =
        r#"[{"name": "docs", "source": "./plugins/one"}, {"name": "code", "source": "two"}]"#;
    project.write(
        ".claude-plugin/marketplace.json",
        format!(r#"{{"metadata": {{"pluginRoot": "./plugins"}}, "plugins": {plugins}}}"#),
    );
    project
}

#[test]
fn the_whole_repository_is_one_roster_with_hidden_agent_folders() {
    let project = with_skills(&[
        "skills/a",
        ".claude/skills/b",
        ".agents/skills/c",
        "apps/web/.codex/skills/d",
    ]);
    assert_eq!(roster(&project, &[]), "a b c d vs 3");
    assert_eq!(roster(&project, &["skills"]), "a vs 0");
    assert_eq!(roster(&project, &["skills", ".claude", "skills/a"]), "a b vs 1");
}

#[test]
fn a_single_skills_siblings_are_its_rivals_unless_it_is_isolated() {
    let project = with_skills(&["skills/a", "skills/b", "skills/c", "elsewhere/d"]);
    for path in [
        "skills/a",
        "skills/a/",
        "./skills/a/SKILL.md",
        "skills/b/../a",
        project.path("skills/a").to_str().unwrap(),
    ] {
        assert_eq!(roster(&project, &[path]), "a vs 2", "{path}");
        assert_eq!(roster(&project, &[path, "--isolated"]), "a vs 0", "{path}");
    }
    for args in [&["--no-builtins"][..], &["--no-builtins", "SKILL.md"]] {
        assert_eq!(summary(&run_in(&project, "skills/a", args)), "a vs 2");
    }
    assert_eq!(roster(&project, &["skills/a", "skills/b"]), "a b vs 2");
}

#[test]
fn skill_tests_some_and_keeps_the_rest_as_rivals() {
    let project = with_skills(&["skills/merge", "skills/split", "skills/zip"]);
    assert_eq!(roster(&project, &["--skill", "merge", "--skill", "zip"]), "merge zip vs 2");
    run_in(&project, "", &["--skill", "mrege"]).exits(2).says("did you mean `merge`?");
}

#[test]
fn different_skills_with_one_name_stay_apart() {
    let project = marketplace();
    assert_eq!(roster(&project, &[]), "a code:review docs:review vs 2");
    assert_eq!(roster(&project, &["--skill", "code:review"]), "code:review vs 2");
    assert_eq!(roster(&with_skills(&["x/skills/a", "y/skills/a"]), &[]), "x:a y:a vs 1");
}

#[test]
fn plugin_narrows_a_marketplace() {
    let project = marketplace();
    assert_eq!(roster(&project, &["--plugin", "docs"]), "a review vs 1");
    run_in(&project, "", &["--plugin", "doc"]).exits(2).says("did you mean `docs`?");

    let project = with_skills(&["skills/a", "skills/b", "skills/c"]);
    let plugins = r#"[{"name": "x", "source": "./", "skills": ["./skills/a", "./skills/b"]}, {"name": "y", "source": "./", "skills": ["./skills/c"]}]"#;
    project.write(".claude-plugin/marketplace.json", format!(r#"{{"plugins": {plugins}}}"#));
    assert_eq!(roster(&project, &["--plugin", "x"]), "a b vs 1");
}

#[test]
fn a_skill_knows_its_plugin_when_the_manifest_lies_above_the_path() {
    let project = marketplace();
    assert_eq!(
        roster(&project, &["plugins/one/skills/review", "plugins/two"]),
        "code:review docs:review vs 2"
    );

    let project = with_skills(&["kit/skills/a", "kit/skills/b"]);
    project.write("kit/.claude-plugin/plugin.json", r#"{"name": "tools"}"#);
    assert_eq!(
        summary(&run_in(&project, "kit/skills/a", &["--no-builtins", "--plugin", "tools"])),
        "a vs 1"
    );
    std::fs::remove_dir(project.path(".git")).unwrap();
    assert_eq!(roster(&project, &["kit/skills", "--skill", "tools:b"]), "b vs 1");
}

#[test]
fn copies_in_several_agents_folders_count_once() {
    let project = with_skills(&["skills/b"]);
    for dir in ["skills/a", ".claude/skills/a", ".codex/skills/a", ".cursor/skills/a"] {
        add(&project, dir, "The same everywhere");
    }
    assert_eq!(roster(&project, &[]), "a b vs 1");
}

#[test]
fn a_copy_whose_description_has_drifted_is_pointed_out() {
    let project = with_skills(&["skills/a"]);
    let stale = project.read("skills/a/SKILL.md").replacen("The skill", "An old skill", 1);
    project.write(".claude/skills/a/SKILL.md", stale);
    let run = run_in(&project, "", &["--no-builtins"])
        .says(".claude/skills/a/SKILL.md is a copy of skills/a/SKILL.md");
    assert_eq!(summary(&run), "a vs 0");
}

#[cfg(unix)]
#[test]
fn links_are_followed_once() {
    use std::os::unix::fs::symlink;
    let project = with_skills(&["skills/a", "../shared/b"]);
    project.write(".claude/settings.json", "{}");
    symlink("../skills", project.path(".claude/skills")).unwrap();
    symlink("../../shared/b", project.path("skills/b")).unwrap();
    symlink("..", project.path("skills/a/skills")).unwrap();
    assert_eq!(roster(&project, &[]), "a b vs 1");
}

#[test]
fn built_in_skills_compete_unless_left_out() {
    let project = with_skills(&["skills/a"]);
    let listed = |args: &[&str]| {
        let report = project.run(&[&["listing", "-f", "json"], args].concat()).json();
        report["used"].as_u64().unwrap()
    };
    assert!(listed(&[]) > listed(&["--no-builtins"]));
}

#[test]
fn test_data_dependencies_and_ignored_builds_are_left_out() {
    let project = with_skills(&[
        "skills/a",
        "skills/a/tests/sample",
        "skills/a/evals/files/broken",
        "skills/a/skills/nested",
        "tests/fixtures/demo",
        "node_modules/pkg/skills/dep",
        "dist/skills/built",
        ".claude/skills/local",
        ".claude/worktrees/branch/skills/old",
    ]);
    project.write(".gitignore", "dist/\n.claude/\n");
    assert_eq!(roster(&project, &[]), "a local nested vs 2");
    assert_eq!(roster(&project, &["dist"]), "built vs 0");
    assert_eq!(roster(&project, &["skills/a/tests/sample"]), "sample vs 0");
}

#[test]
fn one_unreadable_skill_is_reported_and_the_rest_still_run() {
    let project = with_skills(&["skills/a", "skills/big"]);
    project.write("skills/big/SKILL.md", "a".repeat((2 << 20) + 1));
    let run = run_in(&project, "", &["--no-builtins"])
        .exits(2)
        .says("skills/big/SKILL.md: is larger than the limit of 2 MiB");
    assert_eq!(summary(&run), "a vs 0");
}

#[test]
fn a_path_with_nothing_to_test_says_where_it_looked() {
    let project = Project::new();
    project.write("docs/a.txt", "");
    run_in(&project, "", &["docs"]).exits(2).says("found no skill under docs");
    run_in(&project, "", &["nowhere"]).exits(2).says("nowhere: cannot be read");
    project.skill("a", "No suite");
    run_in(&project, "", &[]).exits(2).says("evals/triggers.yaml");
}

#[test]
fn ignore_rules_spare_a_skill_among_skills_and_never_hide_them_all() {
    let project = with_skills(&["skills/a", "skills/build", "build/b"]);
    project.write(".gitignore", "build/\n");
    assert_eq!(roster(&project, &[]), "a build vs 1");
    project.write(".gitignore", "*\n");
    assert_eq!(roster(&project, &[]), "a b build vs 2");
}

#[test]
fn other_checkouts_snapshots_and_environments_are_left_out_but_submodules_are_not() {
    let dirs = ["skills/a", "trees/next/skills/b", "a-workspace/skill-snapshot", "env/c", "lib/d"];
    let project = with_skills(&dirs);
    project
        .write(
            "trees/next/.git",
            format!("gitdir: {}\n", project.path(".git/worktrees/next").display()),
        )
        .write("lib/.git", "gitdir: ../.git/modules/lib\n")
        .write("env/pyvenv.cfg", "");
    assert_eq!(roster(&project, &[]), "a d vs 1");
    assert_eq!(roster(&project, &["trees/next"]), "b vs 0");
}

#[test]
fn a_copy_in_the_folder_of_an_unknown_agent_counts_once() {
    let project = Project::new();
    add(&project, "skills/a", "Same");
    project.write(".newcomer/skills/a/SKILL.md", project.read("skills/a/SKILL.md") + "Adapted.");
    assert_eq!(roster(&project, &[]), "a vs 0");
}

#[test]
fn a_manifest_stands_for_its_marketplace_and_a_remote_plugin_owns_nothing_here() {
    let project = marketplace();
    let manifest = ".claude-plugin/marketplace.json";
    assert_eq!(roster(&project, &[manifest, "--plugin", "docs"]), "a review vs 1");
    let remote = r#"{"source": "git-subdir", "url": "far/away", "path": "plugins/one"}"#;
    project.write(manifest, format!(r#"{{"plugins": [{{"name": "far", "source": {remote}}}]}}"#));
    run_in(&project, "", &["--plugin", "far"]).exits(2).says("no plugin is named `far`");
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_up_is_not_followed_and_a_pipe_is_not_opened() {
    let project = with_skills(&["inner/skills/a", "outer/b"]);
    std::os::unix::fs::symlink("..", project.path("inner/tests")).unwrap();
    let mkfifo =
        std::process::Command::new("mkfifo").arg(project.path("inner/.gitignore")).status();
    assert!(mkfifo.unwrap().success());
    assert_eq!(roster(&project, &["inner"]), "a vs 0");
}

#[test]
fn a_misnamed_skill_file_is_pointed_out() {
    let project = Project::new();
    project.write("a/skill.md", "---\ndescription: A skill\n---\n");
    run_in(&project, "", &[]).exits(2).says("rename a/skill.md");
}
