use crate::support::Project;

#[test]
fn a_bare_call_prints_short_help() {
    let run = Project::new().run(&[]).exits(0);
    assert!(run.stdout.contains("Usage: skillcue"), "{run}");
    assert!(run.stdout.lines().count() < 40, "{run}");
}
