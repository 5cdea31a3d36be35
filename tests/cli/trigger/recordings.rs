//! Recorded traces of the real agents, replayed through the binary.

use super::*;

const TRACES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/traces");

#[test]
fn every_recorded_verdict_holds() {
    let table = fs::read_to_string(format!("{TRACES}/verdicts.tsv")).unwrap();
    let rows = table.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>());
    let mut checked = 0;
    for row in rows.filter(|row| row[0].starts_with("claude") || row[0].starts_with("codex")) {
        let [file, skill, expected, exit_code, why] = row[..] else { panic!("{row:?}") };
        let (runtime, name) = file.split_once('/').unwrap();
        let prompt = match name.split('-').next().unwrap() {
            "slash" => "/pdf read report.pdf",
            "dollar" => "$pdf read report.pdf",
            _ => "read report.pdf",
        };
        let project = Project::new();
        for name in ["pdf", "pdf-tools", "pdff"] {
            project.skill(name, "A skill.");
        }
        suite(&project, skill, json!([positive(prompt)]));
        project.script("agent", &format!("#!/bin/sh\ncat '{TRACES}/{file}'\nexit {exit_code}\n"));
        let run = project.run(&[
            "trigger",
            "-r",
            runtime,
            "--agent-bin",
            "./agent",
            "--retries",
            "0",
            "-f",
            "json",
        ]);
        let verdict = match run.json()["results"][0]["verdict"].as_str().unwrap() {
            "pass" => "fired",
            "fail" => "not_fired",
            _ => "error",
        };
        assert_eq!(verdict, expected, "{file}, {skill}: {why}\n{run}");
        checked += 1;
    }
    assert_eq!(checked, 37);
}
