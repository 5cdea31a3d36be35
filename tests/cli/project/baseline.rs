//! Failing only on new findings, and the grades of the other parts' problems.

use std::fs;

use serde_json::{Value, json};

use super::changed::{commit, committed, git};
use super::{MERGE, with_flow, with_table};
use crate::support::{Project, Run};

const TAXES: &str = "skills/taxes/SKILL.md";

fn append(project: &Project, file: &str, text: &str) {
    project.write(file, project.read(file) + text);
}

/// Two old faults in `taxes`, committed and saved as `old.json`.
fn with_old_faults() -> Project {
    let project = committed();
    append(&project, TAXES, "\nSee [rates](rates.md).\n\nThen run `git push --force`.\n");
    commit(&project);
    project.run(&["check", "-o", "old.json"]).exits(1);
    project
}

/// The new, old and fixed findings.
fn counts(project: &Project, baseline: &str) -> Value {
    let run = project.run(&["check", "--baseline", baseline, "-f", "json"]);
    let found = run.json()["baseline"].clone();
    run.exits(i32::from(found["new"] != 0));
    json!([found["new"], found["old"], found["fixed"]])
}

#[test]
fn only_new_findings_fail_however_lines_move() {
    for baseline in ["old.json", "main"] {
        let project = with_old_faults();
        project.write(TAXES, project.read(TAXES).replace("\nSee [", "\nMore.\n\nAlso see ["));
        assert_eq!(counts(&project, baseline), json!([0, 2, 0]));

        project.write(TAXES, project.read(TAXES).replace("rates.md", "bands.md"));
        assert_eq!(counts(&project, baseline), json!([1, 1, 1]));
        append(&project, TAXES, "\nAt last, run `git push --force`.\n");
        let run = project.run(&["check", "--baseline", baseline]).exits(1);
        assert!(!run.stdout.contains("Then run"), "{}", run.stdout);
        run.says("At last").says("2 new findings, 1 old and 1 fixed");
    }
}

#[test]
fn a_skill_with_only_old_findings_is_not_said_to_have_passed() {
    let project = Project::new();
    project.skill("pdf", "Merges PDF files. Use when asked to join scans.");
    project.write(TAXES, "---\nname: taxes\n---\nFile them.\n");
    git(&project, &["init", "-qb", "main"]);
    commit(&project);
    let run =
        |command, format| project.run(&[command, "--baseline", "HEAD", "-f", format]).exits(0);
    assert_eq!(run("check", "json").json()["summary"]["passed"], 2);
    let shares = "2 skills: 1 passed, 1 has only old findings";
    run("test", "console").says(shares).says("Passed: no new failures in 2 skills");
    run("test", "markdown").says(shares).says("no new failures");
    run("check", "console").says("Checked 2 skills: 1 has only old findings, 1 passed\n");
    run("check", "markdown").says("## taxes: only old findings\n\nNo new findings.");
    run("check", "html").says("<b>1</b> <span>has only old findings</span>");
}

#[test]
fn strict_mode_fails_only_on_offline_hints_that_are_new() {
    let project = Project::new();
    let suite = "skills/pdf/evals/triggers.yaml";
    project.skill("pdf", "Merges PDF files. Use when asked to join scans.");
    project.write(suite, "should_trigger:\n- water the tulips\n");
    git(&project, &["init", "-qb", "main"]);
    commit(&project);
    project.run(&["test", "--strict", "-o", "../old.json"]).exits(1);
    for baseline in ["HEAD", "../old.json"] {
        project.run(&["test", "--strict", "--baseline", baseline]).exits(0);
    }
    append(&project, suite, "- feed the goldfish\n");
    project.run(&["test", "--strict", "--baseline", "../old.json"]).exits(1).says("1 offline hint");
}

#[test]
fn a_file_does_not_take_the_place_of_a_ref() {
    let project = committed();
    append(&project, TAXES, "\nSee [rates](rates.md).\n");
    project.run(&["check", "-f", "json", "-o", "main"]).exits(1);
    assert_eq!(counts(&project, "main"), json!([1, 0, 0]));
    assert_eq!(counts(&project, "./main"), json!([0, 1, 0]));
}

#[test]
fn a_link_that_stood_for_a_path_at_the_ref_is_not_followed() {
    let project = Project::new();
    let broken = "---\nname: taxes\ndescription: Files taxes.\n---\nSee [rates](rates.md).\n";
    project.write("../outside/taxes/SKILL.md", broken);
    std::os::unix::fs::symlink(project.path("../outside"), project.path("skills")).unwrap();
    git(&project, &["init", "-qb", "main"]);
    commit(&project);
    fs::remove_file(project.path("skills")).unwrap();
    project.write(TAXES, broken);
    project.run(&["check", "skills", "--baseline", "main"]).exits(1).says("1 new finding, 0 old");
}

#[test]
fn a_moved_skill_keeps_its_old_findings_and_a_report_can_be_the_next_baseline() {
    let project = with_old_faults();
    project.run(&["check", "--baseline", "old.json", "-o", "next.json"]).exits(0);
    fs::create_dir(project.path("money")).unwrap();
    fs::rename(project.path("skills/taxes"), project.path("money/taxes")).unwrap();
    for baseline in ["next.json", "HEAD"] {
        assert_eq!(counts(&project, baseline), json!([0, 2, 0]));
    }
}

#[test]
fn test_takes_a_ref_and_takes_a_files_findings_only_when_asked() {
    let project = with_old_faults();
    project.run(&["test", "-o", "test.json"]).exits(1);
    project.run(&["test", "--baseline", "test.json"]).exits(1);
    for file in ["test.json", "old.json"] {
        project.run(&["test", "--baseline", file, "--new-findings"]).exits(0).says("2 old");
    }
    project.write(
        "skills/taxes/evals/more-triggers.json",
        r#"[{"query": "a", "should_trigger": true"#,
    );
    project.run(&["test", "--baseline", "main"]).exits(2);
    commit(&project);
    project.run(&["test", "--baseline", "main"]).exits(0);
    append(&project, TAXES, "\nSee [bands](bands.md).\n");
    project.run(&["test", "--baseline", "main"]).exits(1).says("skillcue check --baseline main");
}

#[cfg(unix)]
#[test]
fn routes_and_flows_that_already_failed_are_old() {
    let project = committed();
    with_flow(&project, false);
    with_table(&project, "pdf-merge");
    project.run(&["test", "--baseline", "main", "-o", "old.json"]).exits(1);
    commit(&project);
    project.run(&["test", "--baseline", "main", "-o", "next.json"]).exits(0);
    for baseline in
        [&["main"][..], &["old.json", "--new-findings"], &["next.json", "--new-findings"]]
    {
        let arguments = [&["test", "--baseline"], baseline].concat();
        project.run(&arguments).exits(0).says("beside 1 old problem");
        let report = project.run(&[&arguments[..], &["-f", "json"]].concat()).json();
        let set_aside = report["set_aside"].as_array().unwrap();
        assert_eq!(set_aside.iter().filter(|old| old[0] == "flow_case").count(), 1);
        assert!(set_aside.iter().any(|old| old[0] == "failed_prompt"));
    }

    // Findings, trigger cases, routes and flows all need the ref, and share one copy of it.
    let spy = r#"#!/bin/sh
        echo "$*" >>"$HOME/calls" && PATH=${PATH#*:} exec git "$@""#;
    project.script("../home/bin/git", spy);
    let path = format!("{}/bin:{}", project.home().display(), std::env::var("PATH").unwrap());
    Run::of(project.command(&["test", "--baseline", "main"]).env("PATH", path)).exits(0);
    assert_eq!(project.read("../home/calls").matches("checkout-index").count(), 1);
    assert_eq!(fs::read_dir(project.tmp()).unwrap().count(), 0);

    project.write("skills/taxes/notes.md", "Notes.");
    project.run(&["test", "--changed", "main"]).exits(0);

    append(
        &project,
        "skills/taxes/tests/flows.yaml",
        "  - {name: new, expect: {output: {ok: 1}}}\n",
    );
    let run = project.run(&["test", "--baseline", "main"]).exits(1).says("taxes, new");
    assert!(!run.stdout.contains("ends well"), "{run}");
}

#[test]
fn the_comment_tells_of_fixed_routes_and_flows_and_not_of_removed_ones() {
    let project = committed();
    with_flow(&project, false);
    append(&project, "skills/taxes/tests/flows.yaml", "  - {name: gone, expect: {output: 1}}\n");
    with_table(&project, "pdf-merge");
    commit(&project);
    project.run(&["test", "-o", "../old.json"]).exits(1);
    with_flow(&project, true);
    let table = json!({"routes": {"merge/combine/join/pdf": "pdf-merge"}});
    project.write("hooks/scripts/lib/intent-routes.json", table.to_string());
    for baseline in [&["main"][..], &["../old.json", "--new-findings"]] {
        project.run(&[&["test", "-o", "../new.json", "--baseline"], baseline].concat());
        let comment = project.run(&["report", "../new.json", "-f", "changes"]);
        assert!(!comment.stdout.contains("“gone”"), "{comment}");
        // At a ref, a flow may fail only because git does not hold its build.
        let tells_of_flow =
            comment.stdout.contains("**taxes**: the flow case “ends well” now passes");
        assert_eq!(tells_of_flow, baseline != ["main"], "{comment}");
        comment.says("is now routed as expected");
    }
}

#[test]
fn a_finding_about_a_suite_is_known_by_its_subject() {
    let project = Project::new();
    project.skill("pdf", MERGE);
    let suite = |text: &str| _ = project.write("skills/pdf/evals/triggers.yaml", text);
    let both_ways = |word| {
        let prompts = json!([format!("say \"{word}\" zzz")]);
        suite(&json!({"should_trigger": prompts, "should_not_trigger": prompts}).to_string());
    };
    let check = ["check", "--rule", "suite,routing", "--profile", "pi", "-f", "json"];
    let new_and_old = |saved: &Value| {
        project.write("../old.json", saved.to_string());
        let now = project.run(&[&check[..], &["--baseline", "../old.json"]].concat()).json();
        json!([now["baseline"]["new"], now["baseline"]["old"]])
    };
    both_ways("a");
    let mut saved = project.run(&check).json();
    let count = saved["summary"]["warnings"].as_u64().unwrap();
    assert!(count >= 3, "{saved}");
    let reword = |saved: &mut Value, change: &dyn Fn(&mut Value)| {
        saved["skills"][0]["warnings"].as_array_mut().unwrap().iter_mut().for_each(change);
    };
    reword(&mut saved, &|finding| finding["message"] = "other words".into());
    assert_eq!(new_and_old(&saved), json!([0, count]));

    // As release 0.1.0 saved them.
    reword(&mut saved, &|finding| {
        let subject = finding.as_object_mut().unwrap().remove("subject").unwrap();
        finding["message"] = match subject.as_str().unwrap() {
            "should fire" => "the `should_trigger` side has 1 prompt, and wants 3".into(),
            "should not fire" => "the `should_not_trigger` side has 1 prompt, and wants 3".into(),
            prompt => format!("\"{prompt}\" must not trigger here, and must at a.yaml:1").into(),
        };
    });
    assert_eq!(new_and_old(&saved), json!([0, count]));
    both_ways("b");
    assert_eq!(new_and_old(&saved), json!([count - 2, 2]));

    suite("test_cases: [{id: a, expected: trigger}, {prompt: b, expected: trigger}]");
    let saved = project.run(&check).exits(1).json();
    suite("test_cases: [");
    assert_eq!(new_and_old(&saved), json!([1, 0]));
}

#[test]
fn a_plugin_that_the_ref_lacks_has_no_baseline() {
    let project = committed();
    project.write("plugins/new/.claude-plugin/plugin.json", r#"{"name": "new"}"#);
    let skill = "---\nname: boats\ndescription: Plan a sailing trip.\n---\n\nSail.\n";
    project.write("plugins/new/skills/boats/SKILL.md", skill);
    project.run(&["test", "--plugin", "new", "--baseline", "main"]).exits(0);
}

#[test]
fn sarif_keeps_the_old_findings_so_that_their_alerts_stay_open() {
    let project = with_old_faults();
    append(&project, TAXES, "\nSee [bands](bands.md).\n");
    let log = project.run(&["check", "--baseline", "main", "-f", "sarif"]).json();
    let results = log["runs"][0]["results"].as_array().unwrap().iter();
    let states: Vec<_> = results.map(|result| result["baselineState"].as_str()).collect();
    assert_eq!(states, [None, Some("unchanged"), Some("unchanged")]);
}

#[test]
fn a_bad_baseline_is_refused_and_the_repository_is_left_alone() {
    let project = with_old_faults();
    project.write("other.json", "[]");
    for (baseline, words) in
        [("mian", "not a branch"), ("gone.json", "gone.json"), ("other.json", "no findings")]
    {
        project.run(&["check", "--baseline", baseline]).exits(2).says(words);
    }
    project.write(".gitattributes", "* filter=spy\n");
    commit(&project);
    project.script(".git/spy", "#!/bin/sh\ntouch \"$HOME/ran\"\ncat\n");
    git(&project, &["config", "filter.spy.smudge", &project.path(".git/spy").to_string_lossy()]);
    let index = fs::read(project.path(".git/index")).unwrap();
    assert_eq!(counts(&project, "HEAD"), json!([0, 2, 0]));
    assert!(!project.home().join("ran").exists());
    assert_eq!(fs::read(project.path(".git/index")).unwrap(), index);
    assert_eq!(fs::read_dir(project.tmp()).unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn a_contract_test_that_already_failed_is_old() {
    let project = committed();
    project.write("skills/taxes/tests/test_a.py", "def test_a():\n    assert False\n");
    assert_eq!(counts(&project, "main"), json!([1, 0, 0]));
    commit(&project);
    assert_eq!(counts(&project, "main"), json!([0, 1, 0]));
}

#[test]
fn changed_does_not_fail_on_an_old_fault_in_an_untouched_file() {
    let project = with_old_faults();
    append(&project, "skills/pdf-merge/SKILL.md", "\nSee [a](a.md).\n");
    append(&project, TAXES, "\nSee [the form](form.md).\n");
    project.write("skills/taxes/form.md", "A form.");
    commit(&project);
    project.skill("pdf-split", &format!("{MERGE} Also splits."));
    project.write("skills/taxes/notes.md", "Notes.");
    for command in ["check", "test"] {
        project.run(&[command, "--changed", "main"]).exits(0);
    }
    // What the change itself breaks still counts.
    fs::remove_file(project.path("skills/taxes/form.md")).unwrap();
    let run = project.run(&["test", "--changed", "main"]).exits(1).says("form.md");
    assert!(!run.stdout.contains("rates.md"), "{}", run.stdout);
    run.says("skillcue check --changed main").says("--changed main --runtime claude");
}

#[cfg(unix)]
#[test]
fn every_printed_id_is_explained_and_can_be_graded() {
    let project = committed();
    with_flow(&project, false);
    with_table(&project, "pdf-merge");
    let log = project.run(&["test", "-f", "sarif"]).exits(1).json();
    let rules = log["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap();
    let ids: Vec<_> = rules.iter().map(|rule| rule["id"].as_str().unwrap()).collect();
    assert!(ids.contains(&"flow.fail") && ids.contains(&"routes.table"), "{ids:?}");
    let mut settings = String::from("[check.rules]\n");
    for id in ids {
        project.run(&["check", "--explain", id]).exits(0).says(id);
        settings += &format!("\"{id}\" = \"warn\"\n");
    }
    project.write("skillcue.toml", &settings);
    project.run(&["check"]).exits(0);
    project.run(&["test", "-o", "graded.json"]).exits(0);
    project.run(&["report", "graded.json"]).exits(0).says("flow.fail");
    project.run(&["test", "--strict"]).exits(1);
    project.write("skillcue.toml", "[check.rules]\n\"routes.misrout\" = \"off\"");
    project.run(&["check"]).exits(2).says("did you mean `routes.misroute`?");
}
