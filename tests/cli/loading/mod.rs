//! What an agent finds of skills where they lie: in its folders, in plugins and in a user's home.
//! Each layout is also put before the real agent, which must agree.

mod installed;
mod places;
mod plugins;

use serde_json::{Value, json};

use crate::support::{Project, agent_bin};

/// Writes a sound skill in each of these folders, and a command in each of these `.md` files.
/// No two have the same description.
fn lay(project: &Project, paths: &str) {
    for path in paths.split_whitespace() {
        match path.strip_suffix(".md") {
            Some(_) => {
                project.write(path, format!("---\ndescription: Runs {path}.\n---\nGo.\n"));
            }
            None => named(project, path, path.rsplit('/').next().unwrap(), ""),
        }
    }
}

fn named(project: &Project, dir: &str, name: &str, more: &str) {
    let mark: String = dir.chars().filter(char::is_ascii_alphanumeric).collect();
    let text =
        format!("---\nname: {name}\ndescription: Use for {mark}.\n{more}---\nSee to {mark}.\n");
    project.write(&format!("{dir}/SKILL.md"), text);
}

fn manifest(project: &Project, dir: &str, name: &str, mut fields: Value) {
    fields["name"] = name.into();
    project.write(&format!("{dir}/.claude-plugin/plugin.json"), format!("{fields:#}"));
}

fn marketplace(project: &Project, dir: &str, plugins: Value) {
    let fields = json!({"name": "orchard", "owner": {"name": "Sample"}, "plugins": plugins});
    project.write(&format!("{dir}/.claude-plugin/marketplace.json"), format!("{fields:#}"));
}

fn link(project: &Project, at: &str, target: &str) {
    std::fs::create_dir_all(project.path(at).parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(target, project.path(at)).unwrap();
}

fn listing(project: &Project, args: &[&str]) -> Value {
    project.run(&[&["listing", "-f", "json"], args].concat()).exits(0).json()
}

/// A line for each skill, by its path: the name that the model sees, and why it sees less.
fn fates(listing: &Value) -> Vec<String> {
    let fate = |skill: &Value| {
        let path = skill["path"].as_str().unwrap().trim_end_matches("/SKILL.md");
        let words = ["listed_as", "cause"].into_iter().filter_map(|key| skill[key].as_str());
        // That an agent lists no descriptions says nothing of where a skill lies.
        let words = words.filter(|word| *word != "names_only");
        format!("{path}: {}", words.collect::<Vec<_>>().join(" "))
    };
    let mut fates: Vec<_> = listing["skills"].as_array().unwrap().iter().map(fate).collect();
    fates.sort();
    fates
}

/// The listing by the rules, once the real agent has sent the same one.
#[track_caller]
fn agreed(project: &Project, agent: &str, args: &[&str]) -> Value {
    let program = agent_bin(agent);
    let args = [&["--agent", agent], args].concat();
    let captured = listing(
        project,
        &[&args[..], &["--capture", "--agent-bin", program.to_str().unwrap()]].concat(),
    );
    assert_eq!(captured["capture"]["differences"], json!([]), "{agent}");
    listing(project, &args)
}

/// What `check` fails or warns of, as `SEVERITY RULE FILE:LINE`.
fn findings(project: &Project, args: &[&str]) -> Vec<String> {
    let report = project.run(&[&["check", "-f", "json"], args].concat()).json();
    let lists = report["skills"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|one| [&one["failures"], &one["warnings"]]);
    let all = lists.chain([&report["other_findings"]]).flat_map(|list| list.as_array().unwrap());
    let line = |one: &Value| {
        let [severity, rule, file] =
            ["severity", "check", "file"].map(|key| one[key].as_str().unwrap());
        (severity != "note").then(|| format!("{severity} {rule} {file}:{}", one["line"]))
    };
    let mut lines: Vec<_> = all.filter_map(line).collect();
    lines.sort();
    lines
}

const NONE: [&str; 0] = [];
