//! `--shard`, and `report` putting the shards together.

use super::*;

fn sharded() -> Project {
    let cases = (0..10).map(|n| {
        if n < 6 { positive(&format!("load:pdf {n}")) } else { positive(&format!("miss {n}")) }
    });
    let project = roster(cases.chain([negative("quiet")]).collect());
    for shard in 1..=3 {
        let gate = ["--min-recall", "1", "--min-prompts", "1", "--min-distance", "0"];
        fake(
            &project,
            &[&gate[..], &["--shard", &format!("{shard}/3"), "-o", &format!("{shard}.json")]]
                .concat(),
        )
        .exits(0);
    }
    project
}

#[test]
fn merged_shards_are_what_one_run_reports() {
    let project = sharded();
    let size =
        |file| serde_json::from_str::<Value>(&project.read(file)).unwrap()["tests_run"].clone();
    assert_eq!(["1.json", "2.json", "3.json"].map(size), [4, 4, 3]);
    let mut merged =
        project.run(&["report", "3.json", "1.json", "2.json", "-f", "json"]).exits(1).json();
    assert_eq!(merged["usage"]["trials_run"], 11);
    let mut whole = fake(&project, &[]).exits(1).json();
    for report in [&mut merged, &mut whole] {
        report
            .as_object_mut()
            .unwrap()
            .retain(|field, _| !["timestamp", "duration_ms", "usage"].contains(&field.as_str()));
        report["results"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .for_each(|result| result["trials_cached"] = json!(0));
    }
    assert_eq!(merged, whole);
    project.run(&["report", "1.json", "2.json", "3.json", "--min-recall", "0.6"]).exits(0);
    project.run(&["report", "1.json", "2.json", "3.json", "--min-recall", "0.7"]).exits(1);
}

#[test]
fn missing_repeated_and_mismatched_shards_are_refused() {
    let project = sharded();
    project.run(&["report", "1.json", "3.json"]).exits(2).says("missing shard 2/3");
    project
        .run(&["report", "1.json", "2.json", "2.json", "3.json"])
        .exits(2)
        .says("shard 2/3 is repeated");
    Run::of(
        fake_command(&project, &["--shard", "3/3", "-o", "new.json"]).env("FAKE_VERSION", "2.0.0"),
    );
    project
        .run(&["report", "1.json", "2.json", "new.json"])
        .exits(2)
        .says("another version or model");
    project.skill("pdf-tools", "Another description.");
    fake(&project, &["--shard", "3/3", "-o", "3.json"]);
    project.run(&["report", "1.json", "2.json", "3.json"]).exits(2).says("mismatched shards");
    fake(&project, &["--shard", "4/3"]).exits(2).says("K from 1 to N");
}
