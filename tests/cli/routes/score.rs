//! `--prompt`.

use serde_json::{Value, json};

use super::{column, example, report, with_routes};

#[test]
fn ties_go_to_index_keys_and_then_to_the_first() {
    for (other, winner, loser) in
        [("doc", "pdf", "doc"), ("404", "404", "pdf"), ("007", "pdf", "007")]
    {
        let project = with_routes(&format!(r#""pdf": "a", "{other}": "b""#));
        let found = report(&project, &["--prompt", &format!("pdf {other}")]);
        assert_eq!((&found["intent"], &found["score"]), (&json!(winner), &json!(9)));
        assert_eq!(column(&found["ties"], "intent"), [loser]);
    }
}

#[test]
fn a_repeated_key_keeps_its_first_place_and_its_last_value() {
    let project = with_routes(r#""pdf": "a", "doc": "b", "pdf": {"skill": "c"}"#);
    assert_eq!(report(&project, &["--prompt", "doc pdf"])["routed_to"], "c");
}

#[test]
fn no_match_is_null_and_a_low_score_is_not() {
    let project = with_routes(r#""ui": "design""#);
    assert_eq!(
        project.run(&["routes", "--prompt", "-x", "-f", "json"]).exits(0).json(),
        Value::Null
    );
    let found = report(&project, &["--prompt", "build it"]);
    assert_eq!((&found["score"], &found["reaches_threshold"]), (&json!(5), &json!(false)));
}

#[test]
fn flags_override_settings_and_the_threshold_follows_the_scorer() {
    let project = with_routes(r#""root-cause/trace": "debug""#);
    let scored = |flags: &[&str]| {
        let found = report(&project, &[&["--prompt", "the root cause"], flags].concat());
        json!([found["score"], found["threshold"]])
    };
    assert_eq!(scored(&[]), json!([23, 6]));
    assert_eq!(scored(&["--scorer", "hook"]), json!([52.5, 3]));
    project.write("skillcue.toml", "[routes]\nscorer = 'hook'\nthreshold = 4\n");
    assert_eq!(scored(&[]), json!([52.5, 4]));
    assert_eq!(scored(&["--scorer", "mtest", "--threshold", "7.5"]), json!([23, 7.5]));
    project.run(&["routes", "--threshold", "-1"]).exits(2).says("from 0 up");
    project.write("skillcue.toml", "[routes]\nthreshold = nan\n");
    project.run(&["routes"]).exits(2).says("skillcue.toml:2");
}

#[test]
fn each_part_shows_its_share_and_quirks_get_a_warning() {
    let project = example();
    insta::assert_snapshot!(project.run(&["routes", "--prompt", "I want to eat lunch"]));
    project.run(&["routes", "--prompt", "the invoice, please"]).says("would score 17");
}
